"""Square grids, hex grids and maps, whose spaces can hold things and be clicked."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from designkit.base.words import plain
from designkit.draw.lettering import fitted
from designkit.draw.palette import ACCENT, CARD, FAINT, LINE, SEATS, ink_on, mix
from designkit.draw.svg import Box, Svg, circle, clickable, element, group, line, rect, text
from designkit.sheets.face import paint_of

Click = Callable[[Any, Svg], Svg | None]
"""Given a space and its drawing, makes it clickable; or gives None."""
_WIDEST, _EMPTY = 720, (None, "", " ", ".", "-")


def paint_for(thing: object) -> str:
    """Its own colour, if it names one; otherwise one that is always the same for that name."""
    words = plain(thing)
    named = next(filter(None, map(paint_of, words.split())), None)
    return named or _USUAL.get(words.lower()) or SEATS[zlib.crc32(words.encode()) % len(SEATS)]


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


def _space(outline: Callable[..., Svg], content: Any, side: float, is_lit: bool) -> Svg:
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


def _by_moves(moves: Mapping[Any, Any] | Click | None) -> Click:
    if callable(moves):
        return moves
    return lambda space, drawn: (
        clickable(drawn, move=moves[space], tip=plain(moves[space])) if moves and space in moves else None
    )


def _laid_out(
    centres: Mapping[Any, tuple[float, float]],
    cells: Mapping[Any, Any],
    outline: Any,
    side: float,
    moves: Any,
    under: Any = None,
) -> Box:
    xs, ys = ([centre[axis] for centre in centres.values()] or [0] for axis in (0, 1))
    click, parts, margin = _by_moves(moves), [under], side * 0.58
    for space, centre in centres.items():
        lit = click(space, Svg("")) and click(space, _space(outline, cells.get(space), side, True))
        parts.append(group(lit or _space(outline, cells.get(space), side, False), at=centre))
    width, height = max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin
    shrink = min(1.0, _WIDEST / max(width, height))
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


@lru_cache(maxsize=16)
def _found_places(nodes: tuple[Any, ...], edges: tuple[Any, ...]) -> dict[Any, Any]:
    import networkx as nx

    (graph := nx.Graph()).add_nodes_from(nodes)
    graph.add_edges_from(edges)
    return nx.kamada_kawai_layout(graph) if nx.is_connected(graph) else nx.spring_layout(graph, seed=1)


def network(
    graph: Any, cells: Mapping[Any, Any] | None = None, moves: Any = None, places: Mapping[Any, Any] | None = None
) -> Box:
    """A networkx `graph` as a map, with each node's name under it. `cells` and `moves` are as for `squares`, but by node.

    `places` gives each node an (x, y), in any unit. By default they are the nodes' "pos", or are found for you.
    """
    edges, side = tuple(edge[:2] for edge in graph.edges), 50
    if places is None:
        given = {node: facts["pos"] for node, facts in graph.nodes(data=True) if "pos" in facts}
        places = given if len(given) == len(graph) else _found_places(tuple(graph), edges)
    points = [tuple(map(float, places[node])) for node in graph]
    nearest = min(
        filter(None, (math.dist(one, other) for at, one in enumerate(points) for other in points[:at])), default=1
    )
    centres = {node: (x * 96 / nearest, y * 96 / nearest) for node, (x, y) in zip(graph, points, strict=True)}
    under = [line(*centres[start], *centres[end], mix(LINE, FAINT, 0.3), stroke_width=5) for start, end in edges]
    halo: dict[str, Any] = {"stroke": CARD, "stroke_width": 4, "paint_order": "stroke"}
    under += [text(x, y + side * 0.72, plain(node), 13, bold=True, fit=92, **halo) for node, (x, y) in centres.items()]
    drawn = _laid_out(centres, cells or {}, lambda **style: circle(0, 0, side / 2, **style), side, moves, under)
    return Box(group(drawn, at=(20, 0)), drawn.width + 40, drawn.height + 18)
