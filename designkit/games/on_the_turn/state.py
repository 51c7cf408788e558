from typing import Literal, NamedTuple

from designkit.rules.declarations import per_seat
from designkit.rules.state import State


class Tile(NamedTuple):
    """`shelf` and `column` are of its top left corner, from 1; the bin's rows follow on from the shelves."""

    name: str
    seat: int
    shelf: int = 1
    column: int = 1
    off: bool = False
    turned: int = 0
    """Quarter turns clockwise."""


Recipes = dict[str, list[Tile]]
"""Recipe cards, and the tiles in their sockets."""


class OnTheTurnState(State):
    fridge: list[Tile] = []
    bin: list[Tile] = []
    shops: list[list[str]] = per_seat()
    trolleys: list[int] = per_seat()
    """How many tiles of each row lie behind the trolley."""
    hands: list[Recipes] = per_seat()
    cooked: list[Recipes] = per_seat()
    offer: list[str] = []
    next_recipe: str | None = None
    deck: list[str]
    wok: int = 0
    phase: Literal["shop", "rotate", "cook", "take", "recipe"] = "shop"
    buying: str | None = None
    cooking: str | None = None
