"""Icons and tiles."""

from functools import cache
from typing import Any

from designkit import draw as d
from designkit.rules.grids import Shape

_GREEN, _OFF = "#4c9a3f", "#b9b98a"
# Each icon is a few paths in a box of 28, as (outline, paint).
_ICONS = {
    "egg": [("M0-12C7-12 10 0 9 4A9 8 0 0 1-9 4C-10 0-7-12 0-12Z", "#fbe9cf")],
    "tomato": [
        ("M0-8C15-12 15 11 0 11S-15-12 0-8Z", "#e5402f"),
        ("M0-12L2-8 7-8 3-5 4-2 0-5-4-2-3-5-7-8-2-8Z", _GREEN),
    ],
    "lemon": [("M-13 3L-11-1C-8-11 6-11 10-5L13-3 11 1C8 11-6 11-10 5Z", "#f9dc3c")],
    "mushroom": [("M-4 0H4L5 12H-5Z", "#f6ead7"), ("M-13 2C-13-15 13-15 13 2Z", "#b27b4e")],
    "onion": [
        ("M0-13C1-5 12-5 11 4 10 14-10 14-11 4-12-5-1-5 0-13Z", "#c77db0"),
        ("M0-7C6 0 6 7 0 11-6 7-6 0 0-7Z", "#dfa6cd"),
    ],
    "butter": [("M-13 6H13L11 10H-11Z", "#cfe3f2"), ("M-10 6V-2L-5-6H10V2L6 6Z", "#fde98b")],
    "jar": [
        ("M-8-6H8Q10-6 10-3V10Q10 12 8 12H-8Q-10 12-10 10V-3Q-10-6-8-6Z", "#e3b322"),
        ("M-8-12H8V-6H-8Z", "#5b6270"),
        ("M-6-1H6V7H-6Z", "#fffdf8"),
    ],
    "cheese": [
        ("M-13 10V0L6-10Q13-7 13 0V10Z", "#f8c63d"),
        ("M-7 5a2 2 0 1 0 0 .1ZM7 4a2.5 2.5 0 1 0 0 .1Z", "#dd9f1e"),
    ],
    "bottle": [("M-4-10H4V-7L8-1V13H-8V-1L-4-7Z", "#ffffff"), ("M-5-13H5V-9H-5ZM-8 2H8V8H-8Z", "#4f9be0")],
    "carrot": [("M4-6L6-14 8-9 14-10 9-4Z", _GREEN), ("M-12 13L0-6Q8-9 9 0Z", "#f48a25")],
    "fish": [("M-14 0Q-3-13 7-2L14-7V7L7 2Q-3 13-14 0Z", "#7db4d6"), ("M-7-1a1 1 0 1 0 0 .1Z", "#2b2f3a")],
    "loaf": [("M-13 9V0C-13-12 13-12 13 0V9Z", "#d9a058"), ("M-7-4L-4 1M-1-5L2 0M5-4L8 1", "none")],
    "bacon": [
        ("M-13-5Q-7-11 0-5T13-5V5Q7 11 0 5T-13 5Z", "#d9605a"),
        ("M-13-1Q-7-7 0-1T13-1V2Q7 8 0 2T-13 2Z", "#fbd9cf"),
    ],
    "potato": [("M-12 4C-14-8 2-12 9-8S14 8 3 9-11 11-12 4Z", "#c9a06a"), ("M-5 0h1M4-3h1M2 4h1", "none")],
    "steak": [("M-12-2C-12-13 10-12 12-3S6 12 0 9-12 7-12-2Z", "#c2413f"), ("M7-2a3 3 0 1 0 0 .1Z", "#fbe9dc")],
    "broccoli": [
        ("M-4 13L-3 0H3L4 13Z", "#a5d17c"),
        ("M-7 3A5 5 0 0 1-8-7 6 6 0 0 1 3-10 5 5 0 0 1 9-5 4 4 0 0 1 7 3Z", "#3f8f3c"),
    ],
    "leek": [("M-3 0L-9-13-2-9 0-14 2-9 9-13 3 0Z", _GREEN), ("M-3 0H3V11Q0 15-3 11Z", "#f1f7df")],
    "drumstick": [
        ("M-2 0L-8 7A3 3 0 1 0-8 12 3 3 0 1 0-5 9L1 3Z", "#fbf3e4"),
        ("M-5 0C-4-16 16-15 12-3 10 3 4 4 0 5Z", "#dc8f4a"),
    ],
}


@cache
def icon(name: str) -> d.Svg:
    """An ingredient with no drawing of its own gets a tub with its first letters."""
    if name not in _ICONS:
        return d.group(
            d.path("M-12-8H12L10 11H-10Z", fill="#ffffff", stroke=d.INK), d.text(0, 2, name[:2].title(), 11, bold=True)
        )
    return d.group(
        [d.path(outline, fill=paint) for outline, paint in _ICONS[name]],
        stroke=d.INK,
        stroke_width=1.1,
        stroke_linejoin="round",
    )


def outline(shape: Shape, side: float, inset: float, **style: Any) -> d.Svg:
    """A polyomino as rounded bars that join its touching squares."""
    bars = [
        (row, column, high, wide)
        for row, column in shape
        for high, wide in ((1, 1), (2, 1), (1, 2))
        if (row + high - 1, column + wide - 1) in shape
    ]
    return d.group(
        [
            d.rect(
                column * side + inset, row * side + inset, wide * side - 2 * inset, high * side - 2 * inset, rx=side / 6
            )
            for row, column, high, wide in bars
        ],
        **style,
    )


@cache
def tile(shape: Shape, picture: str, seat: int, off: bool, penalty: int) -> d.Svg:
    """Drawn with squares of 40. The off side is grey-green, with fumes and its penalty; the disc names the owner."""
    colour, (row, column), (last_row, last_column) = (
        d.seat_colour(seat),
        shape[len(shape) // 2 - (len(shape) == 2)],
        shape[-1],
    )
    middle = (
        ((column + last_column) * 20 + 20, (row + last_row) * 20 + 20)
        if len(shape) == 2
        else (column * 40 + 20, row * 40 + 20)
    )
    fumes = d.path("M-13-6q-3-3 0-6t0-5M-8-9q-3-3 0-6", fill="none", stroke="#55612a", stroke_width=1.5)
    return d.group(
        outline(shape, 40, 1, fill=colour),
        outline(shape, 40, 4, fill=_OFF if off else d.mix(colour, "#ffffff", 0.84)),
        d.group(
            d.group(icon(picture), opacity=0.55 if off else None),
            off and fumes,
            at=middle,
            scale=0.92 if len(shape) == 1 else 1.08,
        ),
        d.badge(last_column * 40 + 32, last_row * 40 + 32, seat + 1, colour, 6.5),
        off and penalty > 0 and d.badge(shape[0][1] * 40 + 28, 9, f"−{penalty}", "#7d2430", 6.5),
    )


def trolley(seat: int) -> d.Svg:
    colour = d.seat_colour(seat)
    return d.group(
        d.path(
            "M-13-10H-9L-5 5H9L12-6H-8",
            fill=d.mix(colour, "#ffffff", 0.6),
            stroke=colour,
            stroke_width=2.2,
            stroke_linejoin="round",
        ),
        [d.circle(x, 10, 2.4, fill=colour) for x in (-3, 7)],
    )


def wok() -> d.Svg:
    return d.group(
        d.element("title", "The wok: this seat starts the round"),
        d.path(
            "M-12-3H12Q10 8 0 8T-12-3ZM12-3L22-8",
            fill="#3b404c",
            stroke="#3b404c",
            stroke_width=2.5,
            stroke_linejoin="round",
        ),
    )
