"""Each field of a state, drawn as its look says."""

import math
from typing import Any

from designkit.draw import flow, maps, plain_cards, spaces, things
from designkit.draw.decks import deck_with
from designkit.draw.heaps import Heaps
from designkit.draw.holdings import (
    Place,
    is_a_space,
    is_many,
)
from designkit.draw.palette import FAINT
from designkit.draw.pieces import pawn
from designkit.draw.plain_cards import TILE, words_for
from designkit.draw.sight import OF_PIECES, Sight
from designkit.draw.svg import Box, Svg, group
from designkit.rules.parts import is_record
from designkit.rules.piece_names import own_fields
from designkit.rules.secrets import Hidden, is_counts

MOST_SPACES, MOST_LETTERS = 10_000, 600


def _click(sight: Sight, place: Place, key: Any, drawn: Svg) -> Svg | None:
    target = sight.clicks.target(place, None, key)
    return target and sight.clicks.on(target, drawn)


def _grid(sight: Sight, place: Place, width: float) -> Box:
    cells, is_by_xy = sight.cells[place], isinstance(sight.values[place], dict) and sight.looks[place] == "grid"
    side, shown = math.isqrt(len(cells)), list(cells)[:MOST_SPACES]
    keys = {key[:: -1 if is_by_xy else 1] if is_a_space(key) else divmod(key, side): key for key in shown}
    filled = [cell for cell in cells.values() if cell is not None]
    are_seats = len(filled) < len(cells) and all(
        type(cell) is int and 0 <= cell < sight.game.players for cell in filled
    )
    are_tiles = sight.kind(place) == "tiles"

    def content(cell: Any) -> Any:
        if cell is not None and are_seats:
            return pawn(0, -1, cell, 30 if are_tiles else 36)
        if deck_with(sight.game, cell, sight.kind(place)) or own_fields(cell):
            return Heaps(sight, place, width).piece(cell)
        if are_tiles and cell:
            return group(plain_cards.tile(cell, sight.paints), at=(-TILE[0] / 2, -TILE[1] / 2))
        if isinstance(cell, str) and cell in sight.paints:
            (cell := spaces.Painted(cell)).paint = sight.paints[cell]
        return words_for(cell) if is_record(type(cell)) else cell or None

    def click(space: Any, drawn: Svg) -> Svg | None:
        target = sight.clicks.target(place, None, keys[space])
        if target in sight.clicks.picked:
            drawn = group(drawn, things.picked_ring(each))
        return sight.clicks.on(target, drawn) if sight.clicks.is_lit(target) else None

    is_hexes = sight.looks[place] == "hexes"
    each = 66 if is_hexes else 42 if are_tiles and place[1] is not None else 60
    draw = spaces.hexes if is_hexes else spaces.squares
    drawn = draw({space: content(cells[key]) for space, key in keys.items()}, click, each)
    across = [x + y / 2 for x, y in keys] if is_hexes else [x for _, x in keys]
    least = spaces.LEAST_SIDE * (max(across, default=0) - min(across, default=0) + 1.16)
    drawn = things.resized(drawn, min(drawn.width, max(width, least)))
    return flow.column(flow.left_out(len(cells), MOST_SPACES, "spaces, which are too many to draw"), drawn)


def _map(sight: Sight, place: Place, width: float) -> Box:
    routes, clicks = sight.routes[place], sight.clicks
    return maps.route_map(
        list(dict.fromkeys(town for route in routes for town in route.ends)),
        routes,
        width,
        lambda name, drawn: _click(sight, place, name, drawn),
        is_lit=lambda name: clicks.is_lit(clicks.target(place, None, name)),
        picked=[target.piece for target in clicks.picked if target.place == place],
    )


def _words(value: Any, width: float) -> Box:
    if value is None or (is_many(value) and not value):
        return flow.note("none")
    words = words_for(round(value, 3) if type(value) is float else value)
    drawn = flow.label(words[:MOST_LETTERS], 17 if len(words) < 14 else 14, True, width=width)
    return flow.column(drawn, flow.left_out(len(words), MOST_LETTERS, "letters"), gap=2)


def field_drawn(sight: Sight, place: Place, width: float) -> Box:
    value, look = sight.values[place], sight.looks[place]
    if look in OF_PIECES:
        return Heaps(sight, place, width).heap(value)
    if place in sight.cells:
        return _grid(sight, place, width)
    if place in sight.routes:
        return _map(sight, place, width)
    if look == "track" and not isinstance(value, Hidden | None):
        scores = value if isinstance(value, list) else [value]
        seats = [] if place[1] is None else [place[1]] * len(scores)
        is_one_each = place[1] is None and isinstance(value, list) and len(scores) == sight.game.players
        return things.score_track(scores, sight.goal, min(width, 400), range(len(scores)) if is_one_each else seats)
    drawn = _words(value, width)
    if place[0] not in sight.state._fields and is_counts(value) and any(deck_with(sight.game, name) for name in value):
        advice = 'If these are owners, declare the field as dk.shown("map"); if they are counts, as dk.shown("market").'
        return flow.column(drawn, flow.label(advice, 12, colour=FAINT, width=width), gap=2)
    return drawn


def shared_track(sight: Sight, name: str, width: float) -> Box:
    return things.score_track(sight.tracks[name], sight.goal, width, range(sight.game.players))
