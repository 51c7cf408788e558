"""Three drivers who plan alike, and differ in what they make of the law."""

from collections.abc import Sequence
from functools import partial
from math import inf
from random import Random
from typing import TYPE_CHECKING, Any

from designkit.base.cache import remembered
from designkit.bots import never_peeks
from designkit.games.hot_and_fresh import planning
from designkit.games.hot_and_fresh.roads import Distances, Roads
from designkit.games.hot_and_fresh.state import Exit
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.town import Space
from designkit.rules.game import Move

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

END = ("end",)
_NEVER = 1000.0
_MEMO_SIZE = 3000
_MOST_CUBES_A_DRIVE = 12


@never_peeks
def lawful(game: "HotAndFresh", state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Pays every delay, unless there is no other way at all."""
    return _decide(game, state, moves, rng, _NEVER)


@never_peeks
def reckless(game: "HotAndFresh", state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Pays no delay."""
    return _decide(game, state, moves, rng, 0.0)


@never_peeks
def calculating(game: "HotAndFresh", state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Breaks the law when the points saved are worth more than the risk."""
    return _decide(game, state, moves, rng, weighed_fine(game, state))


def weighed_fine(game: "HotAndFresh", state: State, nerve: float = 1) -> float:
    """What a bust would cost, in movement points."""
    seat = state.seat
    nth = state.demerits[seat] + 1
    turns_left = planning.points_to_come(game, state) / game.movement_points
    # A cheap demerit is dearer than it looks, since it brings on the next.
    fine = game.demerit_cost(nth) + 0.4 * min(1, turns_left / 8) * max(
        0, game.demerit_cost(nth + 1) - game.demerit_cost(nth)
    )
    if game.bust_expires_orders:
        fine += sum(game.cards[order].tips for order in state.carried[seat])
    return round(2 * fine / game.survey.point_worth / nerve) / 2


def _decide(game: "HotAndFresh", state: State, moves: Sequence[Move], rng: Random, fine: float) -> Move:
    """`fine` is what this driver thinks a bust costs, in movement points."""
    move = _choice(game, state, moves, rng, fine)
    return move if move in moves else END if END in moves else rng.choice(moves)  # A house rule may forbid it.


def _choice(game: "HotAndFresh", state: State, moves: Sequence[Move], rng: Random, fine: float) -> Move:
    if len((survey := game.survey).memo) > _MEMO_SIZE:
        survey.memo = {}
    if state.phase == "build":
        site = planning.building_site(game, state, rng)
        return ("build", site) if site else ("decline",)
    if state.phase == "traffic":
        return max(moves, key=lambda move: survey.busyness.get(move[1], 0) - _passes_mine(game, state, move[1]))
    if state.phase != "drive":
        work = planning.best_roadwork(game, state)
        return work and (("site", work.space) if state.phase == "site" else ("rotate", work.openings))
    if moves[0][0] == "deliver":
        return moves[0]
    can_lay = any(move[0] == "tile" for move in moves[-3:])
    # Tips cool in the car, so tiles go down while it is empty, or with points that would be wasted.
    idle = (
        can_lay
        and not state.carried[state.seat]
        and (moves[0][0] == "pick up" or state.points_left == game.movement_points)
    )
    if idle and (work := planning.best_roadwork(game, state)) and work.gain > 1:
        return ("tile", work.tile)
    if (
        moves[0][0] == "pick up"
        and (state.points_left or state.carried[state.seat])
        and (order := planning.best_order(game, state))
    ):
        return ("pick up", order)
    if drive := state.points_left and _best_drive(game, state, moves, fine):
        return drive
    if can_lay and (work := planning.best_roadwork(game, state)) and work.gain + game.tile_cost > 0.5:
        return ("tile", work.tile)
    return ("traffic",) if ("traffic",) in moves else END


def _passes_mine(game: "HotAndFresh", state: State, space: Space) -> bool:
    shop, stop, distance = game.map.shop, planning.next_stop(game, state), game.survey.distance
    return space == shop or distance(shop, space) + distance(space, stop) <= distance(shop, stop) + 1


def distances(game: "HotAndFresh", state: State, goal: Space, fine: float) -> Distances:
    """Points to the goal from each space, for a driver who fears a bust this much. Reused while nothing changes."""
    survey = game.survey
    game, seat, memo = (
        survey.game,
        state.seat,
        survey.memo,
    )  # What the memo holds must not keep the caller's game alive.
    turn = state.turn if survey.roads_follow_the_turn else 0
    layout = (turn, *state.lights, *state.side_streets.items(), *state.buildings.items(), *state.traffic)
    known: Any = memo.get(seat)
    if not known or known[0] != layout:
        known = memo[seat] = (layout, Roads(game, state.copy(), seat), {})
    roads: Roads = known[1]
    fields: dict[Any, Distances] = known[2]
    outlook = (fine, state.danger[seat], min(game.danger_to_be_had(state), _MOST_CUBES_A_DRIVE))
    if (goal, outlook) not in fields:
        if ("price", outlook) not in memo:
            memo["price", outlook] = remembered(partial(_price, survey.roads, *outlook))
        fields[goal, outlook] = Distances(roads, goal, memo["price", outlook], inwards=True)
    return fields[goal, outlook]


def _price(roads: Roads, fine: float, danger: int, supply: int, way: Exit) -> float:
    """The cheaper of keeping the law and of paying nothing."""
    game = roads.game
    if not game.is_offence(way, 0):
        return way.cost
    cubes, draws = game.risk(way, 0)
    risk = fine if fine == _NEVER else fine * game.bust_chance(danger + min(cubes, supply), draws)
    return min(roads.lawful(way), way.cost + risk + 0.01 * draws)


def _best_drive(game: "HotAndFresh", state: State, moves: Sequence[Move], fine: float) -> Move | None:
    """The best next space and payment; None if it is better to wait for the next turn."""
    car, goal = state.cars[state.seat], planning.next_stop(game, state)
    if car == goal:
        return None
    ahead = distances(game, state, goal, fine)
    danger, left, remaining = state.danger[state.seat], state.points_left, ahead[car]
    already = game.bust_chance(danger, state.unpaid) if state.unpaid else 0
    to_come = planning.points_to_come(game, state)
    carried = state.carried[state.seat]
    if not carried and remaining > to_come and fine:
        fine = _NEVER  # No order can be reached in time, so no point is worth a risk.
    best, least, point_worth = None, inf, game.survey.point_worth
    for way in ahead.roads[car]:
        if (onward := ahead[way.to]) >= remaining:
            continue
        for paid in game.payments(way, game.movement_points):
            cubes, draws = game.risk(way, paid)
            waits = way.cost + paid > left
            cost = onward + way.cost + paid
            if waits:  # What is left of this turn is lost, and so is a tip from each order.
                cost += left + (0.5 * len(carried) / point_worth if to_come > left else _NEVER / 2)
            if fine == _NEVER:
                cost += _NEVER * bool(draws)
            elif draws:
                risk = game.bust_chance(
                    danger + min(cubes, game.danger_to_be_had(state)), draws + (0 if waits else state.unpaid)
                )
                cost += fine * (risk - (0 if waits else already))
            if cost < least:
                best, least = None if waits else ("drive", way.heading, paid), cost
    return best
