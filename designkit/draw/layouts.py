"""Tracks, grids and hands: the ways that most boards lay their pieces out."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from designkit.draw.palette import CARD, FAINT, LINE, ink_on
from designkit.draw.pieces import card, pawn
from designkit.draw.svg import Svg, clickable, group, polyline, rect, text

Point = tuple[float, float]


@lru_cache(maxsize=32)
def winding(spaces: int, width: float, height: float) -> tuple[list[list[Point]], float]:
    """For each space from 0, five points along it; and how wide the path is. It snakes up from the bottom left.

    `spaces` is the last one's number, and it fills a `width` and `height`.
    """
    rows = max(2, round(math.sqrt(spaces * height / width / 1.96)))
    pitch = (height - 104) / (rows - 1)
    bend = min(pitch / 2, 110)
    left, right, points = 34 + bend, width - 34 - bend, []
    for row in range(rows):
        y, (first, last) = height - 42 - row * pitch, (right, left) if row % 2 else (left, right)
        for step in range(200):
            t = step / 200
            points.append(
                (
                    first + (last - first) * t,
                    y + min(11, pitch * 0.13) * math.sin(t * math.pi * 4) * math.sin(t * math.pi) * (-1) ** row,
                )
            )
        for step in range(60 if row < rows - 1 else 0):
            angle = step / 60 * math.pi
            points.append(
                (last + math.copysign(bend, last - first) * math.sin(angle), y - pitch / 2 * (1 - math.cos(angle)))
            )
    lengths = [0.0]
    for start, end in zip(points, points[1:], strict=False):
        lengths.append(lengths[-1] + math.dist(start, end))
    marks, at = [], 0
    for quarter in range(4 * (spaces + 1) + 1):
        wanted = lengths[-1] * quarter / (4 * (spaces + 1))
        while at < len(points) - 2 and lengths[at + 1] < wanted:
            at += 1
        (x1, y1), (x2, y2), t = points[at], points[at + 1], (wanted - lengths[at]) / (lengths[at + 1] - lengths[at])
        marks.append((x1 + (x2 - x1) * t, y1 + (y2 - y1) * t))
    return [marks[4 * space : 4 * space + 5] for space in range(spaces + 1)], min(30.0, pitch * 0.4)


def pawns_on(spaces: Sequence[int], centres: Sequence[Point], size: float = 32) -> list[Svg]:
    """A pawn a seat. Those that share a space stand side by side.

    `spaces` has each seat's, `centres` where each space is, and `size` is a pawn's.
    """
    pawns = []
    for seat, space in enumerate(spaces):
        (x, y), sharing = centres[space], spaces.count(space)
        offset = spaces[:seat].count(space) - (sharing - 1) / 2
        pawns.append(pawn(x + offset * size * (0.53 if sharing < 5 else 0.38), y - size / 2, seat, size))
    return pawns


def track(
    x: float,
    y: float,
    width: float,
    height: float,
    last: int,
    pawns: Sequence[int] = (),
    paints: Mapping[int, str] | None = None,
) -> Svg:
    """A winding path of spaces from 0 to `last`, with each seat's pawn. `paints` colours some of the spaces.

    It fills a `width` and `height` from `x`, `y`, and `pawns` has each seat's space.
    """
    stretches, breadth = winding(last, width, height)
    parts = [polyline([point for stretch in stretches for point in stretch], LINE, stroke_width=breadth + 4)]
    for space, stretch in enumerate(stretches):
        paint = (paints or {}).get(space, "#dcece6" if space % 2 else CARD)
        parts.append(polyline(stretch, paint, stroke_width=breadth, stroke_linecap="butt"))
        parts.append(text(*stretch[2], space or "Start", breadth * 0.4, fill=ink_on(paint)))
    spaces = [max(0, min(last, space)) for space in pawns]
    return group(parts, pawns_on(spaces, [stretch[2] for stretch in stretches]), at=(x, y))


def grid(
    x: float, y: float, rows: Sequence[Sequence[Any]], side: float = 48, moves: Mapping[Any, Any] | None = None
) -> Svg:
    """Squares that hold text or drawings round the origin. `moves` maps (row, column) to the move that a click makes.

    `rows` has what they hold, each `side` across, from `x`, `y`.
    """
    squares = []
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            face = (
                cell
                if cell is None or isinstance(cell, Svg)
                else text(0, 0, cell, side * 0.45, bold=True, fit=side - 8)
            )
            back = rect(1.5 - side / 2, 1.5 - side / 2, side - 3, side - 3, rx=side / 9, fill=CARD, stroke=LINE)
            square = group(back, face, at=((column + 0.5) * side, (row + 0.5) * side))
            playable = moves is not None and (row, column) in moves
            tip = f"Row {row + 1}, column {column + 1}"
            squares.append(clickable(square, move=moves[row, column], tip=tip) if moves and playable else square)
    return group(squares, at=(x, y))


def hand(x: float, y: float, cards: Sequence[Any], moves: Mapping[Any, Any] | None = None, hidden: bool = False) -> Svg:
    """Cards of 52 by 72 in a row, each showing its name. `moves` maps a card to the move that a click makes.

    The `cards` start at `x`, `y`, and are face down if `hidden`.
    """
    parts = []
    for at, name in enumerate(cards):
        move = None if hidden or moves is None else moves.get(name)
        back = rect(7, 7, 38, 58, rx=4, fill=FAINT, opacity=0.35)
        face = back if hidden else text(26, 36, name, 26 if len(str(name)) < 3 else 13, bold=True, fit=46)
        drawn = card(at * 58, 0, 52, 72, face, lit=move is not None)
        parts.append(drawn if move is None else clickable(drawn, move=move, tip=f"Play {name}"))
    return group(parts, at=(x, y))
