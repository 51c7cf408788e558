"""Candyland's sweets, cards and winding path."""

from functools import cache

from designkit import draw as d
from designkit.draw.layouts import Point, winding
from designkit.games.candyland.land import RANK, Card

PAINTS = {
    "red": "#e2483d",
    "orange": "#f5902a",
    "yellow": "#f7d038",
    "green": "#48b25a",
    "blue": "#3f8fe0",
    "purple": "#9560cc",
}
SHAPES = {
    "red": "heart",
    "orange": "square",
    "yellow": "star",
    "green": "triangle",
    "blue": "drop",
    "purple": "diamond",
}
PINK, LICORICE_BLACK = "#ffe3ef", "#26202b"
WIDTH, HEIGHT = 800, 580


def trail(spaces: int) -> tuple[list[list[Point]], float]:
    return winding(spaces, WIDTH, HEIGHT)


def centre(space: int, spaces: int) -> Point:
    return trail(spaces)[0][space][2]


@cache
def sweet(name: str) -> d.Svg:
    """A picture about 32 across. One that we have not drawn gets a wrapped sweet with its initial."""
    round_ends = {"fill": "none", "stroke_linecap": "round"}
    cane = "M4 14V-6A6.5 6.5 0 0 0-9-6"
    drawings = {
        "gingerbread": [
            d.path("M-10-1H10M0-4V5L-6 12M0 5L6 12", stroke="#b5733a", stroke_width=7.5, **round_ends),
            d.circle(0, -9, 6.5, fill="#b5733a"),
            [d.circle(x, y, 1.1, fill="#ffffff") for x, y in ((-2.3, -10), (2.3, -10), (0, 0), (0, 4))],
        ],
        "candy cane": [
            d.path(cane, stroke="#d8312b", stroke_width=6.5, **round_ends),
            d.path(cane, stroke="#ffffff", stroke_width=5, fill="none", stroke_dasharray="3.5 4"),
        ],
        "gumdrop": [
            d.path("M-12 11Q-11-13 0-13T12 11Q0 15-12 11Z", fill="#35b58a"),
            [d.circle(x, y, 1.1, fill="#e9fff6") for x, y in ((-4, -5), (3, -7), (5, 2), (-6, 5), (0, 0), (2, 8))],
        ],
        "peanut": [
            d.group(
                d.path("M-5 0C-12-16 12-16 5 0C13 18-13 18-5 0Z", fill="#d9a95f", stroke="#9c6b2a"),
                d.path("M-2-8v3M2-7v3M-3 5v4M2 6v4", stroke="#9c6b2a"),
                turn=30,
            )
        ],
        "lollipop": [
            d.line(0, 0, 0, 16, "#b08d63", stroke_width=2.5),
            d.circle(0, -4, 11, fill="#e9549b"),
            d.path(
                "M0-4a2 2 0 0 1 4 0a4 4 0 0 1-8 0a6 6 0 0 1 12 0a8 8 0 0 1-8 8",
                stroke="#ffffff",
                stroke_width=1.8,
                **round_ends,
            ),
        ],
        "ice cream": [
            d.path("M-8-2L0 16 8-2Z", fill="#d9a95f"),
            d.circle(0, -7, 8.5, fill="#7cc6ee"),
            [d.circle(x, -1, 3.4, fill="#7cc6ee") for x in (-6, 0, 6)],
        ],
        "licorice": [
            d.circle(0, 0, 13, fill=LICORICE_BLACK),
            d.path(
                "M0 0a2 2 0 0 1 4 0a4 4 0 0 1-8 0a6 6 0 0 1 12 0a8.5 8.5 0 0 1-17 0",
                stroke="#9a8ea6",
                stroke_width=1.4,
                **round_ends,
            ),
        ],
        "castle": [
            d.path("M-17 14V-6H-8V0H-5V-12H5V0H8V-6H17V14Z", fill="#f7a8c9", stroke="#c25b8b"),
            d.path("M-19-6L-12.5-17-6-6ZM6-6L12.5-17 19-6ZM-7-12L0-24 7-12Z", fill="#9560cc"),
            d.path("M-4 14V8A4 4 0 0 1 4 8V14Z", fill="#7a4b2a"),
        ],
    }
    wrapped = [
        d.path("M-16-7L-6 0-16 7ZM16-7L6 0 16 7Z", fill="#e9549b"),
        d.circle(0, 0, 10, fill="#c93b80"),
        d.text(0, 0, name[:1].upper(), 12, fill="#ffffff", bold=True),
    ]
    return d.group(drawings.get(name, wrapped))


def chip(x: float, y: float, colour: str, size: float) -> d.Svg:
    paint = PAINTS[colour]
    return d.group(
        d.rect(x - size / 2, y - size / 2, size, size, rx=size / 5, fill=paint),
        d.symbol(x, y, SHAPES[colour], size * 0.55, d.ink_on(paint)),
    )


def card_face(name: str, card: Card) -> d.Svg:
    """Drawn for a card of 52 by 72. The figure is its rank in battle."""
    if card.colour is None:
        return d.group(d.group(sweet(name), at=(26, 31), scale=1.2), d.text(26, 62, name, 9, fit=49, fill=d.FAINT))
    chips = [chip(26, y, card.colour, 22) for y in (18, 42)] if card.double else chip(26, 31, card.colour, 32)
    return d.group(chips, d.text(26, 62, f"{card.colour} ({RANK[card.colour] + 1})", 10, fill=d.FAINT, fit=49))
