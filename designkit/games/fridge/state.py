from typing import Literal

from designkit.rules.declarations import per_seat, private
from designkit.rules.state import State

Candies = dict[str, int]


class FridgeState(State):
    fridge: Candies
    bowls: list[Candies] = per_seat()
    eaten: int = 0
    phase: Literal["swap", "replace", "bite"] = "swap"
    to_replace: int = 0
    """In a mixed swap, how many candies are still to go in."""
    swapped_colour: str | None = None
    swaps: int = 0
    turns_without_a_swap: int = 0


class ClosedBowlsState(FridgeState):
    bowls: list[Candies] = private()
