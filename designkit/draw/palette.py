"""One palette for boards and charts. A board brings its own paper, so it reads the same in any theme."""

INK = "#2b2f3a"
FAINT = "#6b7180"
LINE = "#d9d2c3"
PAPER = "#f6f1e7"
CARD = "#fffdf8"
ACCENT = "#0f8b8d"
PICKED = "#e0a11f"
BASELINE = "#98a0ae"
WARNING = "#d1495b"
SEATS = ("#2f74d0", "#e0701f", "#1c9366", "#8e5bc7", "#d14d8b", "#9c8412", "#8c5a3c", "#55708a")


def seat_colour(seat: int) -> str:
    """The colour of a `seat`, on boards and charts alike."""
    return SEATS[seat % len(SEATS)]


def _channels(colour: str) -> list[int]:
    return [int(colour[at : at + 2], 16) for at in (1, 3, 5)]


def mix(colour: str, other: str, amount: float) -> str:
    """`colour` moved an `amount` of the way, from 0 to 1, to `other`; both are written #rrggbb."""
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + "".join(f"{round(start + (end - start) * amount):02x}" for start, end in pairs)


def ink_on(colour: str) -> str:
    """Dark or white, whichever reads better on a `colour` written #rrggbb."""
    red, green, blue = _channels(colour)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 160 else "#ffffff"
