from typing import Literal, NamedTuple

from designkit.rules.declarations import hidden, per_seat, private
from designkit.rules.state import State


class Battle(NamedTuple):
    ruler: str
    space: int
    standing: list[str]
    """The slots still to beat."""
    beaten: list[str]
    cards: list[str]
    """Played and discarded in this battle."""
    seats: list[int]


class CandylandState(State):
    pawns: list[int] = per_seat()
    """Each pawn's space; 0 is before the first."""
    hands: list[list[str]] = private(dealt_from="deck")
    slots_gained: list[int] = per_seat()
    met: list[list[str]] = per_seat()
    battles: list[Battle] = []
    phase: Literal["turn", "ruler", "licorice", "second slot"] = "turn"
    played: str | None = None
    """The card whose move or strike is under way."""
    heading_for: int = 0
    first_slot: str | None = None
    waiting: list[bool] = per_seat()
    licorice_met: list[int] = per_seat()
    usurper: int = 0
    usurper_waits: bool = False
    order: list[int]
    """The seats in order of play."""
    deck: list[str] = hidden(ordered=False)
    discards: list[str] = []
    alliances: list[int] = per_seat()
    battle_turns: list[int] = per_seat()


class OpenHandsState(CandylandState):
    hands: list[list[str]] = per_seat()
