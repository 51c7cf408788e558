"""A tree from left to right. Each branch has a row for its label, so that no two labels can meet."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from designkit.draw.palette import ACCENT, BASELINE, CARD, FAINT, INK, mix, seat_colour
from designkit.draw.scenes import acting
from designkit.draw.svg import Svg, circle, group, line, path, picture, rect, text

UNKNOWN, _EVEN, _POOR, _GOOD = "#d5d9e0", "#f1ead2", "#e58a6a", "#4dbdb4"
_ON_A_NODE = "#1b1e25"
"""Not INK, which a dark theme turns pale."""
_LETTERS, _LETTER, _LINE, _NODE, _TOP, _LEAST_WIDTH = 20, 6.3, 13, 72, 52, 690


@dataclass
class Twig:
    """A node, with the branch that leads to it."""

    key: Any
    kind: Literal["position", "chance", "end", "more"]
    label: str = ""
    share: float = 0
    """How thick the branch is, from 0 to 1."""
    is_luck: bool = False
    figure: str = ""
    colour: str = UNKNOWN
    seat: int | None = None
    can_unfold: bool = False
    is_chosen: bool = False
    twigs: list["Twig"] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        return textwrap.wrap(self.label, _LETTERS, max_lines=9, placeholder=" …") or [""]


def shade(goodness: float) -> str:
    """From −1, as bad as can be, to 1."""
    return mix(_EVEN, _GOOD if goodness > 0 else _POOR, min(1, abs(goodness)) ** 0.7)


def _rows(twig: Twig, depth: int = 0) -> Iterator[list[tuple[int, Twig]]]:
    """A node shares its row with its first branch, which keeps the main line straight."""
    below = [row for each in twig.twigs for row in _rows(each, depth + 1)] or [[]]
    yield [(depth, twig), *below[0]]
    yield from below[1:]


def _node(twig: Twig, x: float, y: float) -> Svg:
    if twig.kind == "more":
        words = text(x, y, twig.label, 12, fill=ACCENT, anchor="start", bold=True)
        spot = rect(x - 4, y - 10, _LETTER * len(twig.label) + 16, 20, fill="transparent")
        return acting(spot, words, name="more", value=twig.key, tip=twig.label, tabindex=0)
    if twig.kind == "chance":
        sign = path(f"M{x + 12} {y - 8}l8 8-8 8-8-8z", fill="#ffffff", stroke=_ON_A_NODE, stroke_width=1.5)
    elif twig.kind == "end":
        sign = path(f"M{x + 8} {y + 7}v-14h10l-3 4 3 4h-10", fill=_ON_A_NODE, stroke=_ON_A_NODE, stroke_width=1.5)
    else:
        seat = twig.seat or 0
        sign = group(
            circle(x + 11, y, 8, fill=seat_colour(seat)), text(x + 11, y, seat + 1, 11, fill="#ffffff", bold=True)
        )
    ring = {"stroke": INK, "stroke_width": 2.5} if twig.is_chosen else {}
    return acting(
        rect(x, y - 11, _NODE, 22, rx=4 if twig.kind == "end" else 11, fill=twig.colour, **ring),
        sign,
        text(x + 39, y, twig.figure, 12, fill=_ON_A_NODE, bold=True, fit=40),
        twig.can_unfold and text(x + _NODE - 9, y, "−" if twig.twigs else "+", 14, fill=_ON_A_NODE),
        name="fold",
        value=twig.key,
        tip=twig.label or "The start",
        peeks=True,
        tabindex=0,
        aria_expanded=str(bool(twig.twigs)).lower() if twig.can_unfold else None,
        aria_current="true" if twig.is_chosen else None,
    )


def _key(scale: Sequence[str], width: str, mover: str) -> list[Svg]:
    parts, x = [], 12.0
    for mark, words in (
        (lambda x: group(circle(x + 14, 14, 8, fill=seat_colour(0)), text(x + 14, 14, 1, 11, fill="#fff")), mover),
        (lambda x: path(f"M{x + 14} 7l7 7-7 7-7-7z", fill="#ffffff", stroke=FAINT, stroke_width=1.5), "chance"),
        (lambda x: line(x, 14, x + 22, 14, ACCENT, stroke_width=6), width),
    ):
        parts += [mark(x), text(x + 27, 14, words, 11, fill=FAINT, anchor="start")] if words else []
        x += (38 + 5.8 * len(words)) * bool(words)
    if scale:
        parts += [rect(x + 12 * at, 8, 12, 12, fill=shade(at / 2 - 1)) for at in range(5)]
        parts.append(text(x + 66, 14, " to ".join(scale), 11, fill=FAINT, anchor="start"))
    return parts


def tree(root: Twig, scale: Sequence[str] = (), width: str = "", mover: str = "who decides") -> Svg:
    """For the key: `scale` names the ends of the colours, `width` what a thick branch means, and `mover` the numbers."""
    rows, columns = list(_rows(root)), dict[int, float]()
    for depth, twig in (cell for row in rows for cell in row):
        columns[depth] = max(columns.get(depth, 0), _LETTER * max(map(len, twig.lines)) + 30 if depth else 0)
    lefts = {depth: 12 + sum(columns[at] for at in range(depth + 1)) + depth * _NODE for depth in columns}
    y, places = _TOP - 30.0, dict[int, tuple[float, float]]()
    for row in rows:
        y += 17 + _LINE * max(len(twig.lines) for _, twig in row)
        places |= {id(twig): (lefts[depth], y) for depth, twig in row}
    branches, marks = [], [_node(root, *places[id(root)])]
    for _, parent in (cell for row in rows for cell in row):
        left, top = places[id(parent)][0] + _NODE, places[id(parent)][1]
        for twig in parent.twigs:
            x, level = places[id(twig)]
            end = left + 18 if twig.kind == "more" else x
            bend = f"q8 0 8 8V{level - 8:g}q0 8 8 8" if level > top else ""
            style = {
                "stroke": BASELINE if twig.is_luck or not twig.share else ACCENT,
                "stroke_width": 1.2 + 5 * twig.share,
            }
            dashes = "4 3" if twig.is_luck else None
            branches.append(
                (twig.share, path(f"M{left:g} {top:g}{bend}H{end:g}", fill="none", stroke_dasharray=dashes, **style))
            )
            marks.append(_node(twig, end + 4 * (twig.kind == "more"), level))
            for at, words in enumerate(reversed(twig.lines) if twig.kind != "more" else ()):
                marks.append(
                    text(
                        left + 20,
                        level - 11 - _LINE * at,
                        words,
                        12,
                        anchor="start",
                        fill=FAINT if twig.is_luck else INK,
                    )
                )
    wide = max(_LEAST_WIDTH, max(lefts.values()) + _NODE + 14)
    thinnest_first = [branch for _, branch in sorted(branches, key=lambda each: each[0])]
    return picture(wide, y + 22, _key(scale, width, mover), thinnest_first, marks, title="Tree of moves", paper=CARD)
