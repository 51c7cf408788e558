"""What a learning bot could not work out for itself: how far things are, and what a tile would save."""

from typing import TYPE_CHECKING

from designkit.games.hot_and_fresh import planning
from designkit.games.hot_and_fresh.bots import distances
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.rules.game import Move

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

_A_FINE, _FAR = 8.0, 40


def _drive(game: "HotAndFresh", state: State, heading: str, paid: int) -> dict[str, float]:
    car, ahead = state.cars[state.seat], distances(game, state, planning.next_stop(game, state), _A_FINE)
    way = next((way for way in ahead.roads[car] if way.heading == heading), None)
    if way is None or ahead[car] > 10 * _FAR:
        return {}
    cubes, draws = game.risk(way, paid)
    danger = state.danger[state.seat]
    risk = game.bust_chance(danger + min(cubes, game.danger_to_be_had(state)), state.unpaid + draws) if draws else 0
    ways = [ahead[each.to] + each.cost + each.delay for each in ahead.roads[car]]
    return {
        "nearer to its next stop": ahead[way.to] < ahead[car],
        "points of detour": round(min(_FAR, ahead[way.to] + way.cost + way.delay - min(ways))),
        "points of delay left unpaid": way.delay - paid,
        "tenths of a chance of a bust": round(10 * risk, 1),
        "points that the risk may cost": round(risk * game.demerit_cost(state.demerits[state.seat] + 1), 1),
    }


def features(game: "HotAndFresh", state: State, move: Move) -> dict[str, float]:
    shop, distance = game.map.shop, game.survey.distance
    match move:
        case ("drive", heading, paid):
            return _drive(game, state, heading, paid)
        case ("pick up", order):
            card = game.cards[order]
            trip = min(_FAR, distance(shop, card.space))
            others = [distance(game.cards[other].space, card.space) for other in state.carried[state.seat]]
            return {
                "tips for ten points of the way": round(10 * card.tips / max(1, trip)),
                "points from an order in the car": round(min([trip, *others])),
                "orders in the car": len(others),
                "points to spare before the end": round(
                    max(-_FAR, min(_FAR, planning.points_to_come(game, state) - trip))
                ),
            }
        case ("tile" | "site" | "rotate", choice):
            work = planning.best_roadwork(game, state)
            is_part = work and choice in (work.tile, work.space, work.openings)
            return {"points that its shortcut would save": round(work.gain) if work and is_part else -1}
        case ("jam" | "build", space):
            return {"points from the shop": sum(abs(a - b) for a, b in zip(space, shop, strict=True))}
    return {}
