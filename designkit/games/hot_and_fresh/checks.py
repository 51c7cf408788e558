"""What can be wrong with a poked position."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from designkit.base.errors import suggest
from designkit.base.words import seat_name
from designkit.games.hot_and_fresh.parts import ROTATIONS
from designkit.games.hot_and_fresh.state import HotAndFreshState, SideStreet

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

_OPENINGS = [*chain.from_iterable(ROTATIONS.values())]


def faults(game: "HotAndFresh", state: HotAndFreshState) -> Iterator[str]:
    town = game.map
    if len(state.lights) != len(town.lights):
        yield f"The map has {len(town.lights)} lights, not {len(state.lights)}."
    if not 0 <= state.points_left <= game.movement_points:
        yield f"points_left must be from 0 to {game.movement_points}."
    counts = chain(
        state.tips, state.demerits, state.danger, state.traffic_left, *(held.values() for held in state.carried)
    )
    if min(state.unpaid, state.supply, *counts) < 0:
        yield "Tips, demerits, cubes and tiles cannot be negative."
    for space, count in Counter([*state.side_streets, *state.buildings]).items():
        if space not in town.neighbourhood or count > 1:
            yield f"A tile or building is at {space}, which is not an empty neighbourhood space."
    for space, tile in state.side_streets.items():
        if not isinstance(tile, SideStreet) or tile.openings not in _OPENINGS or tile.seat not in range(game.players):
            yield f"The tile at {space} needs a seat, and openings among {', '.join(_OPENINGS)}."
    for kind in state.buildings.values():
        if kind not in game.building_kinds:
            yield f'There is no building "{kind}". {suggest(kind, game.building_kinds)}'
    for space in [*state.traffic, *state.last_stop]:
        if space not in town.streets:
            yield f"Traffic tiles and last stops are on main streets, and {space} is not one."
    for seat, car in enumerate(state.cars):
        if not game.is_road(state, seat, car):
            yield f"{seat_name(seat)}'s car is at {car}, which is no road that it may use."
        if len(state.carried[seat]) > game.carry_limit:
            yield f"{seat_name(seat)} carries more than {game.carry_limit} orders."
        for tile_name in state.hands[seat]:
            if tile_name not in game.tile_set:
                yield f'There is no tile "{tile_name}". {suggest(tile_name, game.tile_set)}'
    for order, count in Counter(
        chain(state.deck, state.display, state.expired, *state.carried, *state.delivered)
    ).items():
        if order not in game.cards or count > 1:
            yield f"Order {order} must be one of 1 to {len(game.cards)}, and in one place only."
    if state.phase in ("site", "rotate") and state.holding not in state.hands[state.seat]:
        yield "The tile that is being laid must be in the hand."
    if state.phase == "build" and state.holding not in game.building_kinds:
        yield "In the build phase, holding must name a building."
