"""What seats remember of secret places, as the state keeps it. `knowledge` adds to it, and keeps it true."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from designkit.rules.state import State

Place = tuple[str, Any]
"""A field, and the key of a seat's entry or of a pile in it; or None for the whole field."""
EVERYONE = -1


class Memory(NamedTuple):
    """The `viewer` knows that the things with these `names` lie in a place, but for `gone` of them that left unseen."""

    viewer: int
    field: str
    key: Any
    names: tuple[Hashable, ...]
    gone: int = 0

    @property
    def place(self) -> Place:
        return self.field, self.key

    def follows_from(self, other: "Memory") -> bool:
        is_alike = other.viewer in (self.viewer, EVERYONE) and other[1:3] == self[1:3]
        return is_alike and (Counter(self.names) - Counter(other.names)).total() + other.gone <= self.gone


def memories(state: State) -> list[Memory]:
    return [Memory(*each) for each in sorted(state._memory, key=repr)]


def memories_of(state: State, seat: int, place: Place) -> list[Memory]:
    found = (each for each in state._memory if each[1:3] == place and each[0] in (seat, EVERYONE))
    return [Memory(*each) for each in sorted(found, key=repr)]


def sure_of(state: State, seat: int, place: Place) -> Counter[Hashable]:
    """The things that must be there, whichever have gone."""
    sure: Counter[Hashable] = Counter()
    for each in memories_of(state, seat, place):
        sure |= Counter({name: count - each.gone for name, count in Counter(each.names).items()})
    return sure


def store(state: State, remembered: Iterable[Memory]) -> None:
    """As plain tuples, which any saved game can hold. With none, the state is as if it had never had any."""
    vars(state).pop("_memory", None)
    if kept := frozenset(tuple(each) for each in remembered if len(each.names) > each.gone):
        vars(state)["_memory"] = kept


def keep_only(state: State, keeps: Callable[[Memory], bool]) -> None:
    store(state, filter(keeps, memories(state)))
