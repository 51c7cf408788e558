"""What a state's field may say of itself: whose it is, and who may see it."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Literal

from designkit.base.errors import BrokenGameError, suggest

NO_DEFAULT: Any = ...
LOOKS = ("cards", "pile", "market", "dice", "track", "grid", "hexes", "map", "words", "nothing")
"""How the default board may be told to draw a field."""


@dataclasses.dataclass(frozen=True)
class Declaration:
    kind: Literal["hidden", "private", "per_seat", "sealed", "shown"]
    default: Any = NO_DEFAULT
    dealt_from: str | None = None
    among: tuple[Any, ...] | None = None
    ordered: bool | None = None
    reveal: bool | None = None
    looks: str | None = None
    of: str | None = None
    ends: tuple[str, ...] | None = None
    seen_by: str = "owner"

    def __post_init__(self) -> None:
        call = f"dk.{self.kind}()"
        if self.looks is not None and self.looks not in LOOKS:
            raise BrokenGameError(f"A field cannot look like {self.looks!r}. {suggest(self.looks, LOOKS)}")
        if self.of is not None and not (isinstance(self.of, str) and self.of):
            raise BrokenGameError(
                f'In {call}, of= is the name of a kind of piece, as in of="cards": not {self.of!r:.40}.'
            )
        if self.dealt_from is not None and self.among is not None:
            raise BrokenGameError(f"{call} takes dealt_from= or among=, not both.")
        if self.among == ():
            raise BrokenGameError(f"dk.{self.kind}(among=...) needs at least one value.")
        if self.seen_by not in ("owner", "others"):
            raise BrokenGameError(f'In {call}, seen_by= is "owner" or "others", not {self.seen_by!r:.40}.')
        is_a_map = self.looks == "map"
        if is_a_map != (self.ends is not None) or (is_a_map and (not self.of or len(self.ends or ()) != 2)):
            raise BrokenGameError(
                "A map names its table of routes, and the two columns that hold their ends: "
                'dk.shown("map", of="routes", ends=("a", "b")).'
            )

    @property
    def is_secret(self) -> bool:
        return self.kind not in ("per_seat", "shown")

    def shows(self, owner: Any, viewer: int) -> bool:
        """Whether a seat's entry in this field is in sight of a viewer. One with no seat could tell any player."""
        if self.kind == "hidden":
            return False
        if self.seen_by == "others":
            return viewer >= 0 and owner != viewer
        return not self.is_secret or owner == viewer


def _values(among: Iterable[Any] | None) -> tuple[Any, ...] | None:
    return None if among is None else tuple(sorted(among, key=repr) if isinstance(among, set) else among)


def hidden(
    *,
    default: Any = NO_DEFAULT,
    dealt_from: str | None = None,
    among: Iterable[Any] | None = None,
    ordered: bool | None = None,
    looks: str | None = None,
    of: str | None = None,
) -> Any:
    """Nobody sees what is in this field, and all see its size: a deck, several piles, a card set aside, a code.

    `dealt_from` names the hidden pile that it came out of; `among` lists what it, or each thing in it, can be.
    `ordered` says whether the order of a pile matters. By default it does, unless the rules draw from it at random.
    `default`, `looks` and `of` are as for `shown`.
    """
    return Declaration("hidden", default, dealt_from, _values(among), ordered, looks=looks, of=of)


def private(
    *,
    default: Any = NO_DEFAULT,
    dealt_from: str | None = None,
    among: Iterable[Any] | None = None,
    looks: str | None = None,
    of: str | None = None,
    seen_by: Literal["owner", "others"] = "owner",
) -> Any:
    """One entry a seat, as a list or a dict by seat. Each sees its own, and the size of the others'.

    `dealt_from` names the secret field that they came out of: a deck, a deck a seat, or the hands; `among` lists what
    an entry, or each thing in it, can be, as for dice. With `seen_by="others"` a seat sees every entry but its own.
    `default`, `looks` and `of` are as for `shown`.
    """
    return Declaration("private", default, dealt_from, _values(among), looks=looks, of=of, seen_by=seen_by)


def per_seat(*, default: Any = NO_DEFAULT, looks: str | None = None, of: str | None = None) -> Any:
    """One entry a seat, as a list or a dict by seat, open to all. `default`, `looks` and `of` are as for `shown`."""
    return Declaration("per_seat", default, looks=looks, of=of)


def shown(
    looks: str | None = None, *, default: Any = NO_DEFAULT, of: str | None = None, ends: Iterable[str] | None = None
) -> Any:
    """A field that is open to all. `default` is its value if `setup` gives none.

    `looks` tells the default board how to draw it: "cards", "pile", "market", "dice", "track", "grid", "hexes", "map",
    "words" or "nothing". `of` names the kind of piece that it holds, which is the name of their table if they have one.
    A map is a dict from route to seat, and `ends` are the two columns of its table that say where a route runs.
    """
    return Declaration("shown", default, looks=looks, of=of, ends=None if ends is None else tuple(ends))


def sealed(*, reveal: bool | None = None) -> Any:
    """Where `dk.seal` keeps the choices that are made at once. It starts empty.

    `reveal` says whether the log shows them when all have chosen. By default it does, unless the state has a private
    field, in which they might stay secret.
    """
    return Declaration("sealed", {}, reveal=reveal)


def source_of(declared: dict[str, Declaration], name: str) -> str | None:
    """Where a field's things first came from, as a card laid face down came from the deck by way of a hand."""
    source = None
    for _ in declared:
        source = declared[source or name].dealt_from or source
    return source


def check_declarations(title: str, declared: dict[str, Declaration]) -> None:
    piles = [name for name, each in declared.items() if each.kind in ("hidden", "private")]
    for name, each in declared.items():
        if each.dealt_from is not None and each.dealt_from not in piles:
            raise BrokenGameError(
                f'{title}.{name} is dealt from "{each.dealt_from}", which must be a field declared as dk.hidden() '
                "or dk.private(). " + suggest(each.dealt_from, piles)
            )
    for name in declared:
        if (source := source_of(declared, name)) and declared[source].dealt_from:
            raise BrokenGameError(
                f"{title}.{name} is dealt from fields that go round in a circle. Leave the deck's out."
            )
    if sum(each.kind == "sealed" for each in declared.values()) > 1:
        raise BrokenGameError(f"{title} has two sealed fields. One serves for every choice that is made at once.")
