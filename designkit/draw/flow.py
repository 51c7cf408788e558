"""Boards that lay themselves out. Each part knows its size, so none needs coordinates."""

from collections.abc import Iterable, Iterator
from typing import Any

from designkit.base.words import seat_name
from designkit.draw.lettering import breadth, fitted
from designkit.draw.palette import CARD, FAINT, INK, LINE
from designkit.draw.pieces import seat_panel
from designkit.draw.svg import Box, Svg, group, picture, rect, text

GAP, _PADDING, _NARROWEST = 10, 12, 560


def label(words: object, size: float = 14, bold: bool = False, colour: str = INK, width: float = 700) -> Box:
    """`words` of that `size`, `bold` or not, in a `colour`, wrapped to a `width`."""
    lines = fitted(str(words), width, 1e6, size, bold).lines
    written = ["".join(run.words for run in line) for line in lines]
    drawn = [
        text(0, (at + 0.5) * size * 1.3, line, size, fill=colour, anchor="start", bold=bold)
        for at, line in enumerate(written)
    ]
    return Box(
        drawn, min(width, size * max((breadth(line, bold) for line in written), default=0)), len(written) * size * 1.3
    )


def note(words: str) -> Box:
    return label(words, 13, colour=FAINT)


def left_out(count: int, most: int, noun: str = "") -> Box | None:
    """Says how many of a `count` were not drawn."""
    return note(f"and {count - most:,} more {noun}".strip()) if count > most else None


def _boxes(parts: Iterable[Any]) -> Iterator[Box]:
    for part in parts:
        if isinstance(part, Box):
            yield part
        elif isinstance(part, Svg):
            raise TypeError("A drawing needs a size to be laid out. Give it one with Box(drawing, width, height).")
        elif isinstance(part, Iterable) and not isinstance(part, str):
            yield from _boxes(part)
        elif part is not None and part is not False:
            yield label(part)


def wrap(*parts: Any, width: float = 760, gap: float = GAP) -> Box:
    """The `parts` side by side and `gap` apart, going on to another row at that `width`.

    Here and in the other layouts, a part is a `Box`, text, a list of parts, or None or False to leave it out.
    """
    placed, x, y, widest, tallest = [], 0.0, 0.0, 0.0, 0.0
    for part in _boxes(parts):
        if x and x + part.width > width + 0.01:
            x, y, tallest = 0, y + tallest + gap, 0
        placed.append(group(part, at=(x, y)))
        x, widest, tallest = x + part.width + gap, max(widest, x + part.width), max(tallest, part.height)
    return Box(placed, widest, y + tallest)


def row(*parts: Any, gap: float = GAP) -> Box:
    """The `parts` side by side, `gap` apart."""
    return wrap(*parts, width=float("inf"), gap=gap)


def column(*parts: Any, gap: float = GAP) -> Box:
    """The `parts` one under another, `gap` apart."""
    return wrap(*(Box(part, part.width or 0.1, part.height) for part in _boxes(parts)), width=0, gap=gap)


def panel(title: object, *parts: Any, seat: int | None = None, active: bool = False, width: float = 0) -> Box:
    """The `parts` in a column, in a frame at least `width` across, under a `title`.

    With a `seat`, it is that seat's own area, with the title beside its name; `active` marks it as the one to move.
    """
    content, head = column(*parts), 38 if seat is not None else 32 if title else _PADDING
    wide = max(
        width, content.width + 2 * _PADDING, 13 * breadth(str(title), True) + (2 * _PADDING if seat is None else 112)
    )
    tall, inside = head + content.height + _PADDING * bool(content.height), group(content, at=(_PADDING, head))
    if seat is not None:
        return Box(
            seat_panel(0, 0, wide, tall, seat, str(title) * (title != seat_name(seat)), active, inside), wide, tall
        )
    heading = title and text(_PADDING, 17, title, 13, fill=FAINT, anchor="start", bold=True)
    return Box([rect(0, 0, wide, tall, rx=12, fill=CARD, stroke=LINE), heading, inside], wide, tall)


def board(*parts: Any, title: str = "Game board") -> Svg:
    """A whole picture, just large enough for the `parts` in a column. `title` names it for a screen reader."""
    content = column(*parts, gap=12)
    width = max(_NARROWEST, content.width + 28)
    return picture(
        round(width), round(content.height + 28), group(content, at=((width - content.width) / 2, 14)), title=title
    )
