"""A part of a position, with what its type and the game's vocabulary say that it can be."""

import dataclasses
import enum
import types
import typing
from collections import deque
from typing import Any, NamedTuple

from designkit.base.errors import PositionError
from designkit.base.words import seat_name, spoken
from designkit.play.poke import field_types
from designkit.rules.parts import is_record, parts_of, with_parts
from designkit.rules.state import copied
from designkit.table.vocabulary import Place, Vocabulary, is_name, name_of, place_within

MOST_PARTS = 200
COLLECTIONS = (list, set, frozenset, deque)
_SEAT_FIELDS = ("seat", "owner", "seats")


def _options(hint: Any) -> list[Any]:
    return list(typing.get_args(hint)) if typing.get_origin(hint) in (typing.Union, types.UnionType) else [hint]


def is_coordinates(value: Any) -> bool:
    """Such as (7, 4), which is typed as 7, 4."""
    return type(value) is tuple and len(value) > 1 and all(type(each) in (int, float) for each in value)


class Part(NamedTuple):
    value: Any
    hint: Any
    place: Place
    words: Vocabulary
    players: int

    @property
    def may_be_none(self) -> bool:
        return self.value is None or type(None) in _options(self.hint)

    @property
    def kind(self) -> Any:
        """Its type, leaving None aside."""
        return next((option for option in _options(self.hint) if option is not type(None)), None)

    @property
    def field(self) -> str:
        return next(step for step in reversed(self.place) if step not in ("*", "key") and not step.isdigit())

    def within(self, key: Any, value: Any = None) -> "Part":
        """With a key of None, one of a list's or a dict's parts in general."""
        arguments = [argument for argument in typing.get_args(self.kind) if argument is not ...] or [None]
        if is_record(type(self.value)):
            hint = field_types(self.value).get(key)
        else:
            hint = arguments[min(key, len(arguments) - 1)] if type(self.value) is tuple else arguments[-1]
        return self._replace(value=value, hint=hint, place=place_within(self.place, self.value, key))

    def a_key(self) -> "Part":
        hint = next(iter(typing.get_args(self.kind)), None)
        return self._replace(value=next(iter(self.value), None), hint=hint, place=(*self.place, "key")).filled()

    def an_item(self) -> "Part":
        items = (item for _, item in parts_of(self.value) or () if item is not None)
        return self.within(None, next(items, None))

    def parts(self) -> list[tuple[Any, "Part"]] | None:
        """None for what is picked or typed whole."""
        parts = None if is_name(self.value) or is_coordinates(self.value) else parts_of(self.value)
        return None if parts is None else [(key, self.within(key, part)) for key, part in parts]

    @property
    def is_flat_list(self) -> bool:
        """Of names or numbers, such as a hand."""
        if not isinstance(self.value, COLLECTIONS):
            return False
        items = [self.an_item().filled().value, *self.value]
        return all(isinstance(item, int | float | None) or is_name(item) or is_coordinates(item) for item in items)

    @property
    def is_closed(self) -> bool:
        """Whether its choices are all that it can be."""
        return bool(self._all_it_can_be())

    def _all_it_can_be(self) -> dict[str, Any]:
        kind: Any = type(self.value) if isinstance(self.value, enum.Enum | bool) else self.kind
        if self.field in _SEAT_FIELDS and type(self.filled().value) is int and (self.value or 0) in range(self.players):
            return {seat_name(seat): seat for seat in range(self.players)}
        if typing.get_origin(kind) is typing.Literal:
            return {name_of(value): value for value in typing.get_args(kind)}
        is_enum = isinstance(kind, type) and issubclass(kind, enum.Enum)
        return {name_of(value): value for value in (kind if is_enum else (False, True) if kind is bool else ())}

    def choices(self, *others: Any) -> dict[str, Any]:
        """By the words that stand for them. `others` are values that must be among them."""
        found = self._all_it_can_be() or dict(sorted(self.words.names.get(self.place, {}).items()))
        if not found and not any(map(is_name, others)):
            return {}
        found |= {name_of(value): value for value in others if value not in found.values()}
        return ({"none": None} if type(None) in _options(self.hint) else {}) | found

    def filled(self) -> "Part":
        """Itself, or, if it is None, with some value that could stand here."""
        return self if self.value is not None else self._replace(value=self._example())

    def _example(self) -> Any:
        if self.place in self.words.examples:
            return copied(self.words.examples[self.place])
        kind = typing.get_origin(self.kind) or self.kind
        if kind is typing.Literal:
            return typing.get_args(self.kind)[0]
        if kind is tuple:
            arguments = [argument for argument in typing.get_args(self.kind) if argument is not ...]
            return tuple(
                self._replace(value=(), hint=self.kind).within(at).filled().value for at in range(len(arguments))
            )
        if isinstance(kind, type) and is_record(kind):
            return self._a_record(kind)
        if isinstance(kind, type) and issubclass(kind, enum.Enum):
            return next(iter(kind))
        return kind() if kind in (int, float, bool, str, dict, *COLLECTIONS) else None

    def _a_record(self, kind: Any) -> Any:
        is_tuple = issubclass(kind, tuple)
        blank = self._replace(value=tuple.__new__(kind) if is_tuple else object.__new__(kind))
        fields = []
        for name in kind._fields if is_tuple else [field.name for field in dataclasses.fields(kind)]:
            part = blank.within(name)
            fields.append((name, None if type(None) in _options(part.hint) else part.filled().value))
        return with_parts(blank.value, fields)

    def new_item(self) -> Any:
        """What Add puts into this list or dict."""
        item = self.an_item().filled()
        if item.value is None:
            raise PositionError(
                f"Nothing tells what {spoken(self.field)} holds. Give the field a type, as in list[Card]."
            )
        is_emptied = isinstance(item.value, (dict, *COLLECTIONS)) and not self.words.is_fixed(item.place)
        return with_parts(item.value, []) if is_emptied else copied(item.value)
