"""Where a side goes to take a card that it must do without from a face-up row, it finds another there and picks again.

Left where it lies, the card would block a place in the row, and any card at all would seem to be worth having.
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from designkit.lab.balance.having import Having
from designkit.rules.dealer import in_order
from designkit.rules.secrets import things_in
from designkit.rules.state import State, copied


def in_places(pile: Any) -> list[Any]:
    """In the order by which `put` counts."""
    return pile if isinstance(pile, list) else in_order(pile) if isinstance(pile, set) else things_in(pile)


def put(pile: Any, at: int, other: Any) -> None:
    """In place of the piece that is there."""
    if isinstance(pile, list):
        pile[at] = copied(other)
    elif isinstance(pile, set):
        pile.remove(in_order(pile)[at])
        pile.add(other)
    else:
        pile[things_in(pile)[at]] -= 1
        pile[other] = pile.get(other, 0) + 1


class Exchange(NamedTuple):
    row: list[Any]
    at: int
    stand_ins: list[tuple[Any, int]]
    """The places of the cards of its deck that the side may have."""

    def make(self, rng: Random) -> None:
        deck, number = rng.choice(self.stand_ins)
        piece = in_places(deck)[number]
        put(deck, number, self.row[self.at])
        self.row[self.at] = piece


def exchange_for(having: Having, state: State, taken: Sequence[str], lacks: Sequence[str]) -> Exchange | None:
    """Of the first of those `taken` that the side lacks. None if it is in no row, or the deck has no other."""
    name, name_of = next((name for name in taken if name in lacks), None), having.names.of_piece
    fields = [getattr(state, place.field) for place in having.display.places if not place.is_by_seat]
    if name not in having.restocked or not any(name in having.names.within(field) for field in fields):
        return None
    mates = {mate for deck in having.display.decks if name in deck for mate in deck}.difference(lacks)
    rows = [pile for field in fields for pile in having.names.piles_in(field) if isinstance(pile, list)]
    places = [(row, at) for row in rows for at, piece in enumerate(row) if name_of(piece) == name]
    decks = having.shared_piles(state)
    stand_ins = [(deck, at) for deck in decks for at, piece in enumerate(in_places(deck)) if name_of(piece) in mates]
    return Exchange(*places[0], stand_ins) if places and stand_ins else None
