"""What a state's field may say of itself: whose it is, and who may see it."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Literal

from designkit.core.errors import BrokenGameError, suggest

NO_DEFAULT: Any = ...


@dataclasses.dataclass(frozen=True)
class Declaration:
    kind: Literal["hidden", "private", "per_seat", "sealed"]
    default: Any = NO_DEFAULT
    dealt_from: str | None = None
    among: tuple[Any, ...] | None = None
    ordered: bool = True
    reveal: bool | None = None

    @property
    def is_secret(self) -> bool:
        return self.kind != "per_seat"


def _secret(kind: Any, default: Any, dealt_from: str | None, among: Iterable[Any] | None, ordered: bool = True) -> Any:
    if dealt_from is not None and among is not None:
        raise BrokenGameError(f"dk.{kind}() takes dealt_from= or among=, not both.")
    values = None if among is None else tuple(sorted(among, key=repr) if isinstance(among, set) else among)
    if values == ():
        raise BrokenGameError(f"dk.{kind}(among=...) needs at least one value.")
    return Declaration(kind, default, dealt_from, values, ordered)


def hidden(
    *,
    default: Any = NO_DEFAULT,
    dealt_from: str | None = None,
    among: Iterable[Any] | None = None,
    ordered: bool = True,
) -> Any:
    """Nobody sees what is in this field, and all see its size: a deck, several piles, a card set aside, a code.

    `dealt_from` names the hidden pile that it came out of; `among` lists what it, or each thing in it, can be.
    `ordered=False` says that it is only ever drawn from at random, which saves shuffling it for bots.
    """
    return _secret("hidden", default, dealt_from, among, ordered)


def private(*, default: Any = NO_DEFAULT, dealt_from: str | None = None, among: Iterable[Any] | None = None) -> Any:
    """One entry a seat, as a list or a dict by seat. Each sees its own, and the size of the others'.

    `dealt_from` names the hidden pile that they came out of, or the field with a pile a seat; `among` lists what an
    entry, or each thing in it, can be, as for dice.
    """
    return _secret("private", default, dealt_from, among)


def per_seat(*, default: Any = NO_DEFAULT) -> Any:
    """One entry a seat, as a list or a dict by seat, open to all."""
    return Declaration("per_seat", default)


def sealed(*, reveal: bool | None = None) -> Any:
    """Where `dk.seal` keeps the choices that are made at once. It starts empty.

    `reveal` says whether the log shows them when all have chosen. By default it does, unless the state has a private
    field, in which they might stay secret.
    """
    return Declaration("sealed", {}, reveal=reveal)


def check_declarations(title: str, declared: dict[str, Declaration]) -> None:
    piles = [name for name, each in declared.items() if each.kind == "hidden" and not each.dealt_from]
    for name, each in declared.items():
        if each.dealt_from is not None and each.dealt_from not in piles:
            raise BrokenGameError(
                f'{title}.{name} is dealt from "{each.dealt_from}", which must be a field declared as dk.hidden(). '
                + suggest(each.dealt_from, piles)
            )
    if sum(each.kind == "sealed" for each in declared.values()) > 1:
        raise BrokenGameError(f"{title} has two sealed fields. One serves for every choice that is made at once.")
