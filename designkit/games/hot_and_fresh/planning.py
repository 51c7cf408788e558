"""The choices that all three drivers make alike: which orders, in what order, which tiles, and where to build."""

from collections.abc import Iterable, Iterator
from itertools import permutations
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from designkit.games.hot_and_fresh.parts import ROTATIONS
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.survey import Shortcut
from designkit.games.hot_and_fresh.town import Space
from designkit.rules.grids import HEADINGS, around

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

_SIDES = {heading[0]: heading for heading in HEADINGS}
_POINTS_A_PASS = 18
"""A driver leaves or comes back to the shop about once in this many points."""


def points_to_come(game: "HotAndFresh", state: State) -> int:
    return state.points_left + (game.rounds - (state.turn - 1) // game.players - 1) * game.movement_points


def tour(game: "HotAndFresh", start: Space, orders: Iterable[int]) -> list[tuple[int, float]]:
    """The orders in the best sequence, each with the points from `start` until it is delivered."""
    survey, key = game.survey, (start, *sorted(orders))
    if key not in survey.memo:
        options = []
        for sequence in permutations(sorted(orders)):
            here, points, arrivals = start, 0.0, []
            for order in sequence:
                points += survey.distance(here, here := game.cards[order].space)
                arrivals.append((order, points))
            waiting = sum(points for _, points in arrivals) / game.movement_points
            options.append((waiting + survey.point_worth * (points + survey.distance(here, game.map.shop)), arrivals))
        survey.memo[key] = min(options)[1]
    return survey.memo[key]


def _trip_worth(game: "HotAndFresh", tips: dict[int, int], time: int, saved: dict[Space, float]) -> float:
    """Tips on arrival, less what the time could have earned otherwise."""
    arrivals = [(order, points) for order, points in tour(game, game.map.shop, tips) if points <= time * 1.1]
    if not arrivals:
        return -0.01 * len(tips)
    survey = game.survey
    away = arrivals[-1][1] + survey.distance(game.cards[arrivals[-1][0]].space, game.map.shop)
    away -= sum(saved.get(game.cards[order].space, 0) for order, _ in (arrivals[0], arrivals[-1]))
    earned = sum(max(0, tips[order] - points / game.movement_points) for order, points in arrivals)
    return earned - 0.55 * survey.point_worth * min(away, time) * (time > 35) - 0.01 * len(tips)


def best_order(game: "HotAndFresh", state: State) -> int | None:
    """The order that makes the best trip, alone or with one more from the display."""
    carried, time = state.carried[state.seat], points_to_come(game, state)
    savings = zip(game.survey.demand.items(), _savings_had(_open_shortcuts(game, state)), strict=False)
    saved = {address: 1.5 * saving / share for (address, share), saving in savings}
    offers = {order: game.cards[order].tips for order in state.display}
    loads: list[tuple[int, ...]] = [(order,) for order in offers]
    if len(carried) + 2 <= min(3, game.carry_limit):
        loads += [(order, other) for order in offers for other in offers if order < other]
    worth, load = max(
        (_trip_worth(game, carried | {order: offers[order] for order in load}, time, saved), load) for load in loads
    )
    return load[0] if not carried or worth > _trip_worth(game, carried, time, saved) else None


def next_stop(game: "HotAndFresh", state: State) -> Space:
    carried = state.carried[state.seat]
    return game.cards[tour(game, state.last_stop[state.seat], carried)[0][0]].space if carried else game.map.shop


class Roadwork(NamedTuple):
    gain: float
    """Points that the whole shortcut should save, less those still to be spent on it."""
    tile: str
    space: Space
    openings: str


def _lacking(game: "HotAndFresh", state: State, shortcut: Shortcut) -> list[tuple[Space, str]] | None:
    """The spaces that still need a tile, or None if something else is in the way."""
    lacking = []
    for step in shortcut.spaces:
        space, sides = step
        if space not in state.side_streets and space not in state.buildings:
            lacking.append(step)
        elif not (
            game.is_open(state, state.seat, space, _SIDES[sides[0]])
            and game.is_open(state, state.seat, space, _SIDES[sides[1]])
        ):
            return None
    return lacking


def _open_shortcuts(game: "HotAndFresh", state: State) -> list[tuple[Shortcut, list[tuple[Space, str]]]]:
    return [
        (shortcut, lacking)
        for shortcut in game.survey.shortcuts
        if (lacking := _lacking(game, state, shortcut)) is not None
    ]


def _savings_had(shortcuts: list[tuple[Shortcut, list[tuple[Space, str]]]]) -> list[float]:
    finished = [shortcut.savings for shortcut, lacking in shortcuts if not lacking]
    return [max(column) for column in zip(*finished, strict=True)]


def _projects(game: "HotAndFresh", state: State) -> Iterator[tuple[float, list[tuple[Space, str]]]]:
    """Each unfinished shortcut: the points that it saves on a trip, beyond those finished, and what it lacks."""
    open_ones = _open_shortcuts(game, state)
    have = _savings_had(open_ones)
    for shortcut, lacking in open_ones:
        if lacking:
            gains = (
                [new - old for new, old in zip(shortcut.savings, have, strict=True) if new > old]
                if have
                else shortcut.savings
            )
            yield sum(gains), lacking


def best_roadwork(game: "HotAndFresh", state: State) -> Roadwork | None:
    passes = (points_to_come(game, state) - state.points_left) / _POINTS_A_PASS
    best = None
    for saving, lacking in _projects(game, state):
        ceiling = saving * passes - game.tile_cost * len(lacking)
        if ceiling <= (best.gain if best else -game.tile_cost):
            continue
        for space, sides in lacking:
            if game.tiles_must_connect and not set(sides) & set(game.joining_sides(state, state.seat, space)):
                continue
            for tile in dict.fromkeys(state.hands[state.seat]):
                shape, _, obstacle = tile.partition(" with ")
                fits = [openings for openings in ROTATIONS[shape] if sides[0] in openings and sides[1] in openings]
                delay = game.penalty(state, space, obstacle, "north")[0] if obstacle else 0
                gain = ceiling - 0.4 * delay * passes - 0.1 * len(ROTATIONS[shape][0])
                if fits and (best is None or gain > best.gain):
                    best = Roadwork(gain, tile, space, fits[0])
    return best


def building_site(game: "HotAndFresh", state: State, rng: Random) -> Space | None:
    """Where it slows rivals most. A building is a road for all, so it goes on no likely shortcut."""
    effect, harm = game.building_kinds[state.holding or ""], dict.fromkeys(game.empty_spaces(state), 0.0)
    targets = [
        (space, game.map.streets[space], busy)
        for space, busy in game.survey.busyness.items()
        if game.map.streets[space]
    ]
    # A main street slows everyone, which suits a driver who is ahead or has side streets.
    own_tiles = sum(tile.seat == state.seat for tile in state.side_streets.values())
    keen = (
        0.5
        if own_tiles * game.players >= len(state.side_streets) or state.tips[state.seat] == max(state.tips)
        else -0.1
    )
    targets = [(space, obstacle, busy * keen) for space, obstacle, busy in targets]
    for space, tile in state.side_streets.items():
        if tile.obstacle:
            targets.append(
                (
                    space,
                    tile.obstacle,
                    (0.3 + 0.1 * state.tile_drives.get(space, 0)) * (-3 if tile.seat == state.seat else 1),
                )
            )
    for space, obstacle, weight in targets:
        for site in around(space) if effect[obstacle] else ():
            if site in harm:
                harm[site] += weight * effect[obstacle]
    for shortcut in game.survey.shortcuts:
        for space, _ in shortcut.spaces:
            if space in harm:
                harm[space] -= 0.05
    for saving, lacking in _projects(game, state) if own_tiles else ():
        beside = (state.side_streets.get(to) for _, to in game.map.neighbours[lacking[0][0]])
        if len(lacking) == 1 and any(tile and tile.seat == state.seat for tile in beside):
            harm[lacking[0][0]] += 0.5 * saving
    most = max(harm.values(), default=-1)
    return rng.choice([site for site, value in harm.items() if value == most]) if most >= 0 else None
