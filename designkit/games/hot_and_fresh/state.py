from typing import Literal, NamedTuple

from designkit.games.hot_and_fresh.town import Space
from designkit.rules.declarations import hidden, per_seat, private, shown
from designkit.rules.state import State

Light = Literal["green", "yellow", "red"]
NEXT_LIGHT: dict[str, Light] = {"green": "yellow", "yellow": "red", "red": "green"}


class SideStreet(NamedTuple):
    seat: int
    openings: str
    obstacle: str = ""


class Exit(NamedTuple):
    """One space's drive."""

    heading: str
    to: Space
    cost: int
    """Points that must be paid."""
    delay: int
    """Points that may be left unpaid."""
    cubes: int
    """Danger cubes for paying less than all of the delay."""
    wrong_way: bool


class HotAndFreshState(State):
    """Orders go by their number in the deck, from 1. Spaces are (column, row), from 1."""

    points_left: int
    lights: list[Light]
    cars: list[Space] = per_seat()
    tips: list[int] = per_seat()
    demerits: list[int] = per_seat()
    danger: list[int] = per_seat()
    """Danger cubes in each bag."""
    unpaid: int = 0
    """Cubes to draw at the end of this turn."""
    supply: int
    carried: list[dict[int, int]] = per_seat()
    """Each seat's orders, and the tips left on them."""
    display: list[int]
    hands: list[list[str]] = private(dealt_from="tile_piles")
    side_streets: dict[Space, SideStreet] = {}
    buildings: dict[Space, str] = {}
    traffic: list[Space] = []
    traffic_left: list[int] = per_seat()
    phase: Literal["drive", "site", "rotate", "traffic", "build"] = "drive"
    holding: str | None = None
    """The tile or building that is being placed."""
    site: Space | None = None
    deck: list[int]
    tile_piles: list[list[str]] = hidden(ordered=False)
    delivered: list[list[int]] = per_seat()
    expired: list[int] = []
    last_stop: list[Space] = per_seat()
    infractions: list[int] = per_seat()
    tile_drives: dict[Space, int] = {}
    houses_due: int = shown("nothing", default=0)
    peak_tips: int = shown("nothing", default=0)
    peak_danger: int = shown("nothing", default=0)


class OpenHandsState(HotAndFreshState):
    hands: list[list[str]] = per_seat()
