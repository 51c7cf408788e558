"""A position: plain data that the rules change in place."""

import copy
import dataclasses
import inspect
from collections import deque
from collections.abc import Hashable, Iterable
from functools import lru_cache, partial
from itertools import chain
from typing import Any, ClassVar, Self, dataclass_transform

from designkit.base.errors import BrokenGameError
from designkit.base.words import listed, seat_name
from designkit.rules.declarations import NO_DEFAULT, Declaration, check_declarations

UNFINISHED = "unfinished"


@dataclasses.dataclass(frozen=True, init=False)
class Outcome:
    """How a game ended: the reason or `ending`, the `winners` (one, several, all or none), and `scores`, one a seat."""

    ending: str
    winners: tuple[int, ...]
    scores: tuple[float, ...] | None

    def __init__(self, ending: str, winners: Iterable[int] | int = (), scores: Iterable[float] | None = None) -> None:
        fields = self.__dict__
        fields["ending"] = ending
        fields["winners"] = (winners,) if isinstance(winners, int) else tuple(winners)
        fields["scores"] = None if scores is None else tuple(scores)

    @classmethod
    def highest(cls, ending: str, scores: Iterable[float]) -> Self:
        """The highest score wins, and ties share the win."""
        return cls._ranked(max, ending, tuple(scores))

    @classmethod
    def lowest(cls, ending: str, scores: Iterable[float]) -> Self:
        """The lowest score wins, and ties share the win."""
        return cls._ranked(min, ending, tuple(scores))

    @classmethod
    def _ranked(cls, best_of: Any, ending: str, scores: tuple[float, ...]) -> Self:
        if not scores or any(score is None or isinstance(score, str) or score != score for score in scores):
            raise BrokenGameError(f"An outcome needs a number for each seat, and cannot rank {list(scores)}.")
        best = best_of(scores)
        return cls(ending, [seat for seat, score in enumerate(scores) if score == best], scores)

    def __str__(self) -> str:
        names = listed(map(seat_name, self.winners)) or "Nobody"
        return f"{names} {'win' if len(self.winners) > 1 else 'wins'} ({self.ending})"


_UNCHANGING = frozenset({int, float, bool, str, bytes, type(None), frozenset, Outcome})


def _are_flat_tuples(items: list[Any]) -> bool:
    """As the cards of a deck often are."""
    return len(set(map(type, items))) == 1 and _UNCHANGING.issuperset(map(type, chain.from_iterable(items)))


def copied(value: Any) -> Any:
    """A deep copy, several times faster than `copy.deepcopy` on plain data."""
    kind: Any = type(value)
    if kind in _UNCHANGING:
        return value
    if kind is list:
        if _UNCHANGING.issuperset(map(type, value)) or (isinstance(value[0], tuple) and _are_flat_tuples(value)):
            return value[:]
        return [copied(item) for item in value]
    if kind is dict:
        if _UNCHANGING.issuperset(map(type, value.values())):
            return value.copy()
        return {key: copied(item) for key, item in value.items()}
    if kind is set:
        return value.copy()
    if isinstance(value, tuple):
        if _UNCHANGING.issuperset(map(type, value)):
            return value
        return tuple.__new__(kind, [copied(item) for item in value])
    if _is_a_plain_record(kind) and _UNCHANGING.issuperset(map(type, value.__dict__.values())):
        twin = object.__new__(kind)
        twin.__dict__.update(value.__dict__)
        return twin
    return copy.deepcopy(value)


@lru_cache(maxsize=256)
def _is_a_plain_record(kind: Any) -> bool:
    """A dataclass that has no say in how it is copied."""
    hooks = {"__slots__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__new__"}
    return not any(hooks & vars(base).keys() for base in kind.__mro__[:-1]) and dataclasses.is_dataclass(kind)


def frozen(value: Any) -> Hashable:
    """A hashable stand-in that is equal for equal data."""
    if type(value) in _UNCHANGING:
        return value
    if isinstance(value, list | tuple | deque):
        return tuple(value) if _UNCHANGING.issuperset(map(type, value)) else tuple(map(frozen, value))
    if isinstance(value, dict):
        return frozenset((key, frozen(item)) for key, item in value.items())
    if isinstance(value, set):
        return frozenset(value)
    if hasattr(value, "tolist"):
        return frozen(value.tolist())
    by_identity = type(value).__hash__ in (None, object.__hash__)
    return frozen(vars(value)) if by_identity and hasattr(value, "__dict__") and not callable(value) else value


def _declare(cls: Any) -> None:
    """Takes the declarations off the fields, and leaves their defaults."""
    declared: dict[str, Declaration] = {}
    for base in reversed(cls.__mro__[1:]):
        declared |= base.__dict__.get("_fields", {})
    for name, value in list(cls.__dict__.items()):
        if isinstance(value, Declaration):
            if name not in inspect.get_annotations(cls):
                raise BrokenGameError(f"{cls.__name__}.{name} needs a type, as in {name}: list = dk.{value.kind}().")
            declared[name] = value
            delattr(cls, name) if value.default is NO_DEFAULT else setattr(cls, name, value.default)
    cls._fields = declared
    declared = {name: each for name, each in declared.items() if each.kind != "shown"}
    check_declarations(cls.__name__, declared)
    cls._declared, cls._keeps_secrets = declared, any(each.is_secret for each in declared.values())
    cls._sealed_field = next((name for name, each in declared.items() if each.kind == "sealed"), None)


def _as_dataclass(cls: type) -> None:
    _declare(cls)
    for name in inspect.get_annotations(cls):
        if isinstance(default := cls.__dict__.get(name), list | dict | set):
            setattr(cls, name, dataclasses.field(default_factory=partial(copied, default)))
    dataclasses.dataclass(cls, kw_only=True)
    # A class attribute of the same name makes every read of a field slower.
    for field in dataclasses.fields(cls):
        if field.name in cls.__dict__:
            delattr(cls, field.name)


@dataclass_transform(kw_only_default=True)
class _Fields:
    # Under names that no designer's field has.
    _fields: ClassVar[dict[str, Declaration]]
    _declared: ClassVar[dict[str, Declaration]]
    """Those of `_fields` that say who has them, or who sees them."""
    _keeps_secrets: ClassVar[bool]
    _sealed_field: ClassVar[str | None]
    _memory: ClassVar[frozenset[Any]] = frozenset()
    """What seats remember of secret places. A state has its own only while there is something: see `knowledge`."""

    def __init_subclass__(cls) -> None:
        _as_dataclass(cls)


class State(_Fields):
    """Subclass it with annotated fields. `seat` decides next, `turn` counts from 1, `outcome` ends the game."""

    seat: int = 0
    turn: int = 1
    outcome: Outcome | None = None

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        fields = self.__dict__.copy()
        for name, value in fields.items():
            if type(value) not in _UNCHANGING:
                fields[name] = copied(value)
        twin.__dict__ = fields
        return twin


def fields_in(state: State) -> dict[str, Any]:
    """Without what seats remember, which would tell of their secrets."""
    return {name: value for name, value in vars(state).items() if name != "_memory"}


def whole_position(state: State) -> Hashable:
    return frozen([value for name, value in vars(state).items() if name != "turn"])
