"""The local, who drives as the calculating driver does, and looks for a short cut on every leg."""

from collections.abc import Sequence
from math import inf
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from designkit.bots import never_peeks
from designkit.games.hot_and_fresh import bots, planning
from designkit.games.hot_and_fresh.roads import Distances
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.town import Space
from designkit.rules.game import Move
from designkit.rules.grids import OPPOSITE

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh


class Weights(NamedTuple):
    """Set by hand; benchmarks/tune_bots.py can refine them."""

    nerve: float = 1.0
    worth_building: float = 0.5
    """Points that a building must save on the next leg."""
    margin: float = 0.0
    """Points that a tile must save on this very trip, beyond its cost."""


WEIGHTS = Weights()


@never_peeks
def local(game: "HotAndFresh", state: State, moves: Sequence[Move], rng: Random, weights: Weights = WEIGHTS) -> Move:
    """Puts a building, or a tile, where it shortens the leg that it is about to drive."""
    fine, move = bots.weighed_fine(game, state, max(0.1, weights.nerve)), None
    if state.phase == "build":
        saving, space, _ = max(_cuts(game, state, fine), default=(0, None, ""))
        move = ("build", space) if saving > weights.worth_building else None
    elif state.phase in ("site", "rotate") or (state.points_left == game.movement_points and moves[0][0] == "drive"):
        move = _laying(game, state, fine, weights)
    return move if move in moves else bots._decide(game, state, moves, rng, fine)


def _cuts(game: "HotAndFresh", state: State, fine: float) -> list[tuple[float, Space, str]]:
    """Each empty space that would shorten the way to the next stop: by how much, and which sides must be open."""
    car, seat = state.cars[state.seat], state.seat
    ahead = bots.distances(game, state, planning.next_stop(game, state), fine)
    if (whole := ahead[car]) == inf:
        return []
    found = []
    for start, so_far in Distances(ahead.roads, car, ahead.price).within(whole - 2).items():
        for way_in, space in game.map.neighbours[start]:
            if space not in game.map.neighbourhood or space in state.side_streets or space in state.buildings:
                continue
            for way_out, end in game.map.neighbours[space] if game.is_open(state, seat, start, way_in) else ():
                if end != start and game.is_open(state, seat, end, OPPOSITE[way_out]):
                    obstacle = game.map.streets.get(end)
                    delay = game.penalty(state, end, obstacle, way_out)[0] if obstacle else 0
                    if (saving := whole - so_far - 2 - delay - ahead.get(end, inf)) > 0:
                        found.append((saving, space, OPPOSITE[way_in][0] + way_out[0]))
    return found


def _laying(game: "HotAndFresh", state: State, fine: float, weights: Weights) -> Move | None:
    for saving, space, sides in sorted(_cuts(game, state, fine), reverse=True):
        for tile in [state.holding] if state.holding else state.hands[state.seat]:
            delay = game.penalty(state, space, obstacle, "north")[0] if (obstacle := tile.partition(" with ")[2]) else 0
            fits = [
                way for way in game.rotations(state, state.seat, tile, space) if sides[0] in way and sides[1] in way
            ]
            if fits and saving - delay > game.tile_cost + weights.margin and state.site in (None, space):
                return {"drive": ("tile", tile), "site": ("site", space), "rotate": ("rotate", fits[0])}[state.phase]
    return None
