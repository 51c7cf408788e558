"""Pawns, cards, dice and the other things that most boards need."""

from typing import Any

from designkit.base.words import seat_name
from designkit.draw.palette import ACCENT, CARD, FAINT, INK, LINE, ink_on, mix, seat_colour
from designkit.draw.svg import Svg, circle, group, path, rect, text

SYMBOLS = {
    "heart": "M0 9C-13 0-10-9-4.5-9C-2-9 0-7 0-5C0-7 2-9 4.5-9C10-9 13 0 0 9Z",
    "triangle": "M0-9L9.5 7H-9.5Z",
    "star": "M0-10L2.9-3.6 9.8-2.9 4.6 1.8 6 8.6 0 5.2-6 8.6-4.6 1.8-9.8-2.9-2.9-3.6Z",
    "square": "M-7-7H7V7H-7Z",
    "drop": "M0-10C4-4 7-1 7 3A7 7 0 0 1-7 3C-7-1-4-4 0-10Z",
    "diamond": "M0-10L8.5 0 0 10-8.5 0Z",
    "cross": "M-3-9H3V-3H9V3H3V9H-3V3H-9V-3H-3Z",
    "moon": "M3-9A9.3 9.3 0 1 0 9 4A8 8 0 0 1 3-9Z",
}
_PIPS = ("4", "26", "246", "0268", "02468", "023568")


def symbol(x: float, y: float, name: str, size: float, fill: str = "#ffffff") -> Svg:
    """A shape that tells colours apart for those who cannot: one of SYMBOLS, `size` across.

    `name` is heart, triangle, star, square, drop, diamond, cross or moon. It is centred on `x`, `y`, in that `fill`.
    """
    return group(path(SYMBOLS[name], fill=fill), at=(x, y), scale=size / 20)


def badge(x: float, y: float, words: object, fill: str = INK, radius: float = 10) -> Svg:
    """A short label on a disc, which stretches to hold it.

    `words` are centred on `x`, `y`, on a disc of that `fill` and `radius`.
    """
    width = max(2 * radius, len(str(words)) * radius * 0.68 + radius * 0.8)
    return group(
        rect(x - width / 2, y - radius, width, 2 * radius, rx=radius, fill=fill),
        text(x, y, words, radius * 1.15, fill=ink_on(fill), bold=True),
    )


def pawn(x: float, y: float, seat: int, size: float = 28) -> Svg:
    """A pawn in the seat's colour that carries the seat's number.

    It is that of `seat`, `size` high and centred on `x`, `y`.
    """
    body = "M-11 14Q-11 4-4.5-3A7 7 0 1 1 4.5-3Q11 4 11 14Z"
    return group(
        path(body, fill=seat_colour(seat), stroke="#ffffff", stroke_width=4, paint_order="stroke"),
        path(body, fill="none", stroke=mix(seat_colour(seat), INK, 0.5)),
        text(0, 7, seat + 1, 12, fill="#ffffff", bold=True),
        at=(x, y),
        scale=size / 28,
        data_piece="pawn",
    )


def die(x: float, y: float, value: int, size: float = 48) -> Svg:
    """A die that shows `value`, `size` across and centred on `x`, `y`."""
    spots = map(int, _PIPS[value - 1]) if 1 <= value <= 6 else None
    face = [circle(spot % 3 * 12 - 12, spot // 3 * 12 - 12, 4.3, fill=INK) for spot in spots or ()]
    return group(
        rect(-24, -24, 48, 48, rx=10, fill=CARD, stroke=INK, stroke_width=2),
        face or text(0, 0, value, 22, bold=True),
        at=(x, y),
        scale=size / 48,
    )


def card(x: float, y: float, width: float, height: float, *face: Any, lit: bool = False, fill: str = CARD) -> Svg:
    """A card with its top left corner at x, y; its face is drawn from that corner. `lit` marks it as playable.

    `x`, `y`, `width` and `height` place it, `face` is drawn on it, and `fill` is its colour.
    """
    return group(
        rect(0, 2, width, height, rx=7, fill=INK, opacity=0.12),
        rect(0, 0, width, height, rx=7, fill=fill, stroke=ACCENT if lit else LINE, stroke_width=2.5 if lit else 1),
        face,
        at=(x, y),
    )


def button(x: float, y: float, width: float, words: str, fill: str = ACCENT, height: float = 28) -> Svg:
    """`words` on a lozenge of that `width`, `height` and `fill`, with its top left corner at `x`, `y`."""
    return group(
        rect(x, y, width, height, rx=height / 2, fill=fill),
        text(x + width / 2, y + height / 2, words, 13, fill=ink_on(fill), bold=True, fit=width - 14),
        data_piece="button",
    )


def seat_panel(
    x: float, y: float, width: float, height: float, seat: int, note: str, active: bool, *content: Any
) -> Svg:
    """A seat's own area, headed by its name and a note. The content is drawn from its top left corner.

    `x`, `y`, `width` and `height` place it. It is that of `seat`, with a `note` and `content`; `active` marks it as the
    one to move.
    """
    colour = seat_colour(seat)
    return group(
        rect(0, 0, width, height, rx=12, fill=CARD, stroke=colour if active else LINE, stroke_width=3 if active else 1),
        rect(8, 7, 76 if active else 64, 22, rx=11, fill=colour),
        active and path("M17 13l8 5-8 5z", fill="#ffffff"),
        text(52 if active else 40, 18, seat_name(seat), 13, fill="#ffffff", bold=True),
        text(width - 10, 18, note, 12, fill=FAINT, anchor="end", fit=width - 100),
        content,
        at=(x, y),
    )
