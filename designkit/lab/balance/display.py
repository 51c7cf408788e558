"""Which rows lie on view to be taken, whether or not the seat can pay for them.

Luck decides that. What a seat can afford is its own doing, and is part of what a row is worth.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from designkit.lab.balance.names import Names
from designkit.rules.game import Move
from designkit.rules.parts import parts_of
from designkit.rules.state import State


class Place(NamedTuple):
    field: str
    is_by_seat: bool = False
    is_hidden: bool = False

    def rows(self, names: Names, state: State) -> list[str]:
        """For the seat to move."""
        value = getattr(state, self.field, None)
        return names.within(dict(parts_of(value) or ()).get(state.seat) if self.is_by_seat else value)


class Offer(NamedTuple):
    state: State
    moves: Sequence[Move]
    rows: set[str]


class Display(NamedTuple):
    places: tuple[Place, ...] = ()
    always: frozenset[str] = frozenset()
    """Those that the rules offer straight from the table."""
    verbs: frozenset[str] = frozenset()
    """Of all the moves that a seat has when it takes its pick."""
    decks: tuple[frozenset[str], ...] = ()
    """The rows of each face-down pile from which a shared place is filled again."""
    may_hide: bool = False
    """A face-down pile names no rows. It may hold them by number, and then those that seem `always` on view are not."""

    def rows(self, names: Names, state: State, moves: Sequence[Move]) -> set[str]:
        """Empty unless it is the seat's moment to pick."""
        if not all(names.in_move(move)[0] in self.verbs for move in moves):
            return set()
        return set(self.always).union(*(place.rows(names, state) for place in self.places))


def display_of(names: Names, places: Iterable[Place], offers: list[Offer], seen: set[str]) -> Display:
    """The fewest open places that held every row offered. `seen` are the rows that lay in any place at any time."""
    holders = list[tuple[str, set[Place]]]()
    for offer in offers:
        held = {place: set(place.rows(names, offer.state)) for place in places}
        holders += [(row, {place for place in held if row in held[place]}) for row in sorted(offer.rows)]
    if any(where and all(place.is_hidden for place in where) for _, where in holders):
        return Display()  # Only the moves tell which of a face-down pile are to be had.
    always, chosen = {row for row, where in holders if not where}, list[Place]()
    left = [where for row, where in holders if row not in always]
    while left:
        counts = Counter(place for where in left for place in where if not place.is_hidden)
        chosen.append(max(sorted(counts), key=counts.__getitem__))
        left = [where for where in left if chosen[-1] not in where]
    always |= set(names.names) - seen if always else set()
    verbs = frozenset(names.in_move(move)[0] for offer in offers for move in offer.moves)
    return Display(tuple(chosen), frozenset(always), verbs)
