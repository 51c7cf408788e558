"""The parts of the town's picture. Each is drawn round the origin, to fit one space."""

from functools import cache

from designkit import draw as d
from designkit.draw.palette import WARNING
from designkit.rules.grids import HEADINGS

CELL = 34
ASPHALT, GRASS, WATER, KERB = "#555b68", "#d3e6bd", "#a9d3e8", "#e9e4d6"
LAMPS = {"red": "#f0483e", "yellow": "#ffd23f", "green": "#35d07f"}
ANGLES = {"north": 0, "east": 90, "south": 180, "west": 270}
_ROOFS = {"house": "#c9705a", "school": "#e3a72f", "church": "#9a8cc4", "police station": "#3d6bb3", "mall": "#d9679c"}
_OUTLINES = {
    "house": "M-11 12V-2H-14L0-13 14-2H11V12Z",
    "school": "M-14 12V-3H-7L0-10 7-3H14V12ZM0-10V-16H7L4-14 7-12H1",
    "church": "M-11 12V1L-5-4V-7L-1-10V-12H-3V-14H-1V-16H1V-14H3V-12H1V-10L5-7V-4L11 1V12Z",
    "police station": "M-13 12V-8H-4V-12H4V-8H13V12Z",
    "mall": "M-14 12V-3H-15L-12-10H12L15-3H14V12Z",
}


@cache
def building(kind: str) -> d.Svg:
    colour = _ROOFS.get(kind, "#7b8794")
    front = d.text(0, 4, kind[0].upper(), 11, fill="#ffffff", bold=True)
    door = [d.rect(-3, 3, 6, 9, fill="#fff3dc"), d.rect(-3, -5, 6, 5, fill="#fff3dc")]
    outline = d.path(
        _OUTLINES.get(kind, _OUTLINES["mall"]), fill=colour, stroke=d.mix(colour, d.INK, 0.45), stroke_linejoin="round"
    )
    return d.group(outline, door if kind == "house" else front)


@cache
def obstacle(kind: str, upright: bool) -> d.Svg:
    if kind == "crosswalk":
        return d.group([d.rect(-7, y, 14, 3.4, fill="#ffffff") for y in (-12.5, -7, -1.7, 3.6, 9)], turn=90 * upright)
    octagon = d.path("M-4-10H4L10-4V4L4 10H-4L-10 4V-4Z", fill="#d33a35", stroke="#ffffff", stroke_width=1.5)
    return d.group(octagon, d.text(0, 0, "STOP", 6, fill="#ffffff", bold=True))


@cache
def light(colour: str, number: int | None) -> d.Svg:
    """The lit lamp is larger, and red is always on top, so the colour can be read from its place."""
    lamps = [
        d.circle(-4, at * 8.6 - 8.6, 4.6 if lamp == colour else 2.2, fill=paint if lamp == colour else "#565b66")
        for at, (lamp, paint) in enumerate(LAMPS.items())
    ]
    housing = d.rect(-10.5, -15, 13, 30, rx=5, fill="#1b1e25", stroke=LAMPS.get(colour), stroke_width=1.2)
    return d.group(housing, lamps, number and d.text(10, 0, number, 9, fill="#ffffff", bold=True))


def arrow(heading: str) -> d.Svg:
    return d.group(d.path("M0-12L7-3H2.5V11H-2.5V-3H-7Z", fill="#ffffff"), turn=ANGLES[heading])


def address(name: str) -> d.Svg:
    shown = name if len(name) == 1 else "@"
    return d.group(d.rect(-10, -10, 20, 20, rx=5, fill=d.CARD, stroke=d.INK), d.text(0, 0, shown, 13, bold=True))


def shop() -> d.Svg:
    toppings = [d.circle(x, y, 2.4, fill="#c8372d") for x, y in ((-5, -5), (5, -4), (0, 1), (-6, 5), (5, 6))]
    return d.group(
        d.circle(0, 0, 15.5, fill="#d99a4e", stroke="#ffffff", stroke_width=1.5),
        d.circle(0, 0, 12, fill="#ffd96a"),
        toppings,
    )


def cone() -> d.Svg:
    return d.group(
        d.path("M-9 10H9V7H6L2-10H-2L-6 7H-9Z", fill="#ff8a2a", stroke="#ffffff"),
        d.rect(-3.8, -2, 7.6, 3.4, fill="#ffffff"),
    )


@cache
def tile(seat: int, openings: str, hindrance: str) -> d.Svg:
    colour, half = d.seat_colour(seat), CELL / 2
    arms = "".join(f"M0 0L{dx * half} {dy * half}" for heading, (dx, dy) in HEADINGS.items() if heading[0] in openings)
    return d.group(
        d.rect(1 - half, 1 - half, CELL - 2, CELL - 2, rx=4, fill=d.mix(colour, "#ffffff", 0.75)),
        d.path(arms, stroke=colour, stroke_width=13),
        d.circle(0, 0, 6.5, fill=colour),
        hindrance and d.group(obstacle(hindrance, "n" in openings), scale=0.75 if hindrance == "stop sign" else 0.5),
        d.text(-11.5, -11, seat + 1, 8, fill=d.mix(colour, d.INK, 0.3), bold=True),
    )


@cache
def car(seat: int) -> d.Svg:
    return d.group(
        [d.rect(x, -10, 6, 20, rx=2, fill="#15171c") for x in (-10, 4)],
        d.rect(-14, -8, 28, 16, rx=6, fill=d.seat_colour(seat), stroke="#ffffff", stroke_width=1.6),
        d.path("M5-5.5Q10 0 5 5.5L8 6Q12 0 8-6Z", fill="#dff1fb"),
        d.text(-2, 0, seat + 1, 12, fill="#ffffff", bold=True),
    )


def cube(x: float, y: float, dangerous: bool) -> d.Svg:
    mark = d.text(x, y, "!", 9, fill="#ffffff", bold=True) if dangerous else None
    return d.group(d.rect(x - 5.5, y - 5.5, 11, 11, rx=2, fill=WARNING if dangerous else "#3aa047"), mark)
