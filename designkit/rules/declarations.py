"""What a state's field may say of itself: whose it is, and who may see it."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Literal

from designkit.base.errors import BrokenGameError, suggest

NO_DEFAULT: Any = ...
LOOKS = ("cards", "pile", "market", "dice", "track", "grid", "hexes", "words", "nothing")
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

    def __post_init__(self) -> None:
        if self.looks is not None and self.looks not in LOOKS:
            raise BrokenGameError(f"A field cannot look like {self.looks!r}. {suggest(self.looks, LOOKS)}")

    @property
    def is_secret(self) -> bool:
        return self.kind != "per_seat"


def _secret(
    kind: Any,
    default: Any,
    dealt_from: str | None,
    among: Iterable[Any] | None,
    looks: str | None,
    ordered: bool | None = None,
) -> Any:
    if dealt_from is not None and among is not None:
        raise BrokenGameError(f"dk.{kind}() takes dealt_from= or among=, not both.")
    values = None if among is None else tuple(sorted(among, key=repr) if isinstance(among, set) else among)
    if values == ():
        raise BrokenGameError(f"dk.{kind}(among=...) needs at least one value.")
    return Declaration(kind, default, dealt_from, values, ordered, looks=looks)


def hidden(
    *,
    default: Any = NO_DEFAULT,
    dealt_from: str | None = None,
    among: Iterable[Any] | None = None,
    ordered: bool | None = None,
    looks: str | None = None,
) -> Any:
    """Nobody sees what is in this field, and all see its size: a deck, several piles, a card set aside, a code.

    `dealt_from` names the hidden pile that it came out of; `among` lists what it, or each thing in it, can be.
    `ordered` says whether the order of a pile matters. By default it does, unless the rules draw from it at random.
    `default` and `looks` are as for `shown`.
    """
    return _secret("hidden", default, dealt_from, among, looks, ordered)


def private(
    *,
    default: Any = NO_DEFAULT,
    dealt_from: str | None = None,
    among: Iterable[Any] | None = None,
    looks: str | None = None,
) -> Any:
    """One entry a seat, as a list or a dict by seat. Each sees its own, and the size of the others'.

    `dealt_from` names the secret field that they came out of: a deck, a deck a seat, or the hands; `among` lists what
    an entry, or each thing in it, can be, as for dice. `default` and `looks` are as for `shown`.
    """
    return _secret("private", default, dealt_from, among, looks)


def per_seat(*, default: Any = NO_DEFAULT, looks: str | None = None) -> Any:
    """One entry a seat, as a list or a dict by seat, open to all. `default` and `looks` are as for `shown`."""
    return Declaration("per_seat", default, looks=looks)


def shown(looks: str, *, default: Any = NO_DEFAULT) -> Any:
    """A field that is open to all, with a hint for the default board. `default` is its value if `setup` gives none.

    `looks` is "cards", "pile", "market", "dice", "track", "grid", "hexes", "words" or "nothing".
    """
    return Declaration("shown", default, looks=looks)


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
