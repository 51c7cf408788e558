"""Square grids and hex grids, whose spaces can hold things and be clicked."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from designkit.base.words import plain
from designkit.draw.lettering import fitted
from designkit.draw.palette import ACCENT, CARD, LINE, SEATS, ink_on, mix
from designkit.draw.svg import Box, Svg, clickable, element, group, rect
from designkit.sheets.face import paint_of

Click = Callable[[Any, Svg], Svg | None]
"""Given a space and its drawing, makes it clickable; or gives None."""
LEAST_SIDE = 26
"""A space is never shrunk below this, so that it can be read and tapped."""
_WIDEST, _EMPTY = 720, (None, "", " ", ".", "-")


def named_paint(words: str) -> str | None:
    return next(filter(None, map(paint_of, words.split())), None)


class Painted(str):
    """Words whose colour has been chosen elsewhere."""

    paint: str


def usual_paint(words: str) -> str | None:
    """The colour that they name, or that of what they name, as blue for a lake."""
    return named_paint(words) or _USUAL.get(words.lower())


def paint_for(thing: object) -> str:
    """Its own colour, if it names one; otherwise one that is always the same for that name."""
    words = plain(thing)
    if isinstance(thing, Painted):
        return thing.paint
    return usual_paint(words) or SEATS[zlib.crc32(words.encode()) % len(SEATS)]


_USUAL = {"x": SEATS[0], "o": SEATS[1]} | {
    word: paint
    for words, paint in (
        ("water sea lake river pond ocean", "#3f8fd6"),
        ("forest tree wood woods grass meadow", "#3f8f4f"),
        ("desert sand field wheat grain coin coins", "#d9a814"),
        ("mountain stone rock ore wall", "#6b7180"),
        ("fire lava brick", "#c8433b"),
    )
    for word in words.split()
}


def space(outline: Callable[..., Svg], content: Any, side: float, is_lit: object) -> Svg:
    if isinstance(content, Box):
        shrink = min(1.0, side * 0.86 / max(content.width, content.height, 1))
        content = group(content, at=(-content.width * shrink / 2, -content.height * shrink / 2), scale=shrink)
    is_words = not isinstance(content, Svg) and content is not False and content not in _EMPTY
    fill = (
        mix(paint_for(content), CARD, 0.45)
        if is_words and not isinstance(content, int | float)
        else "#d2f1ec"
        if is_lit
        else CARD
    )
    if is_words:
        content = fitted(plain(content), side * 0.8, side * 0.7, side * 0.42, True).drawn(0, 0, fill=ink_on(fill))
    edge = {"stroke": ACCENT if is_lit else LINE, "stroke_width": 2 if is_lit else 1}
    return group(outline(fill=fill, **edge), isinstance(content, Svg) and content)


def by_moves(moves: Mapping[Any, Any] | Click | None) -> Click:
    if callable(moves):
        return moves
    return lambda key, drawn: (
        clickable(drawn, move=moves[key], tip=plain(moves[key])) if moves and key in moves else None
    )


def _laid_out(
    centres: Mapping[Any, tuple[float, float]],
    cells: Mapping[Any, Any],
    outline: Any,
    side: float,
    moves: Any,
) -> Box:
    xs, ys = ([centre[axis] for centre in centres.values()] or [0] for axis in (0, 1))
    click, parts, margin = by_moves(moves), [], side * 0.58
    for key, centre in centres.items():
        lit = click(key, Svg("")) and click(key, space(outline, cells.get(key), side, True))
        parts.append(group(lit or space(outline, cells.get(key), side, False), at=centre))
    width, height = max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin
    shrink = min(1.0, max(_WIDEST / max(width, height), LEAST_SIDE / side))
    return Box(
        group(group(parts, at=(margin - min(xs), margin - min(ys))), scale=shrink), width * shrink, height * shrink
    )


def squares(cells: Sequence[Sequence[Any]] | Mapping[tuple[int, int], Any], moves: Any = None, side: float = 60) -> Box:
    """A grid of squares, each `side` across.

    Args:
        cells: Rows of what the spaces hold, or a dict of it by (row, column). Each is text, a `Box`, a drawing round the origin, or None.
        moves: For each (row, column) that can be clicked, its move. Such a space is drawn even if `cells` lacks it.
        side: In the picture's units.
    """
    if not isinstance(cells, Mapping):
        cells = {(y, x): cell for y, line_of_cells in enumerate(cells) for x, cell in enumerate(line_of_cells)}
    centres = {(y, x): (x * side, y * side) for y, x in [*cells, *(moves if isinstance(moves, Mapping) else ())]}
    return _laid_out(
        centres,
        cells,
        lambda **style: rect(2 - side / 2, 2 - side / 2, side - 4, side - 4, rx=side / 9, **style),
        side,
        moves,
    )


def hexes(cells: Mapping[tuple[int, int], Any], moves: Any = None, side: float = 66) -> Box:
    """A grid of hexes with a point at the top. `cells`, `moves` and `side` are as for `squares`, but by axial (q, r).

    Going east adds 1 to q, and going south-east adds 1 to r.
    """
    spaces = [*cells, *(moves if isinstance(moves, Mapping) else ())]
    centres = {(q, r): ((q + r / 2) * side, r * side * math.sqrt(3) / 2) for q, r in spaces}
    reach = side / math.sqrt(3) - 2
    corners = " ".join(
        f"{reach * math.sin(at * math.pi / 3):.1f},{reach * math.cos(at * math.pi / 3):.1f}" for at in range(6)
    )
    return _laid_out(centres, cells, lambda **style: element("polygon", points=corners, **style), side, moves)
