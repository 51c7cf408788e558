"""What trial games showed of a game's state and moves. It is saved with a bot, so that the bot always reads alike."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

SIZE, CONTENTS, ORDER = range(3)
"""How much of a field a seat can know."""


class Outline(NamedTuple):
    """A path is a field's name, and then a key for each dict and a * for each list on the way in."""

    fields: Mapping[str, Sequence[int]]
    """What a seat knows of each: one figure, or for a field with an entry a seat, of its own and of the others'."""
    opaque: Sequence[str]
    """Fields whose values cannot be compared as they are, such as arrays."""
    places: Sequence[str]
    """The paths of lists that always have the same places. Any other list is a pile."""
    ordered: Sequence[str]
    """The paths of piles whose order matters."""
    tuple_piles: Sequence[str]
    """The paths of tuples that are piles, and not single things."""
    traits: Mapping[str, Mapping[str, Any]]
    """The parts of names such as "Q♠"."""
    families: Mapping[str, Sequence[str]]
    """Labels that the rules may treat alike, such as suits. What is learnt of one is learnt of all."""
    indexed: Mapping[str, str]
    """The family of each list whose places are such labels."""
    seat_numbers: Sequence[str]
    """Fields that hold numbers which may be seats."""
    grids: Mapping[str, Mapping[str, Any]]
    maps: Sequence[Mapping[str, Any]]
    partners: Sequence[int]
    """How far round the table a seat's partners sit."""
    has_chance: bool
    finished: Sequence[str] = ()
    """Kinds of move that go on to do more after their first random draw."""
    risky: Sequence[str] = ()
    """Kinds of move whose result depends on a secret."""
    followed: Sequence[str] = ()
    """Kinds of move after which there is often no real choice."""
    usual: Sequence[str] = ()
    """Moves that are often a rival's only answer."""
    ladders: Sequence[Mapping[str, Any]] = ()
    kept: Sequence[Mapping[str, Any]] = ()
    """Piles of which a move chooses what to keep, such as dice."""
    prospects: Mapping[str, Any] | None = None
    """Piles that seats build from their hands, and that make up `standing`. Their fields are read in no other way."""
