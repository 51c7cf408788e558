"""The one way to take a state, or any value in it, apart."""

import dataclasses
from collections import deque
from collections.abc import Iterator
from typing import Any

Parts = list[tuple[Any, Any]]

ATOMS = frozenset({int, float, bool, str, type(None)})


def is_record(kind: type) -> bool:
    return dataclasses.is_dataclass(kind) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))


def fields_of(record: Any) -> dict[str, Any]:
    if isinstance(record, tuple):
        return record._asdict()  # type: ignore[attr-defined]
    declared = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    return declared | getattr(record, "__dict__", {})


def parts_of(value: Any) -> Parts | None:
    """Each part under its key, its field's name or its place; None for a value that has none."""
    if isinstance(value, dict):
        return list(value.items())
    if is_record(type(value)):
        return list(fields_of(value).items())
    if isinstance(value, set | frozenset):
        return list(enumerate(sorted(value, key=repr)))
    return list(enumerate(value)) if isinstance(value, list | tuple | deque) else None


def with_parts(value: Any, parts: Parts) -> Any:
    """A value of the same kind, with these parts."""
    items = [item for _, item in parts]
    if isinstance(value, dict):
        twin = value.copy()
        twin.clear()
        dict.update(twin, parts)
        return twin
    if isinstance(value, tuple):
        return tuple.__new__(type(value), items)
    if is_record(type(value)):
        record = object.__new__(type(value))
        for name, item in parts:
            object.__setattr__(record, name, item)
        return record
    return deque(items, value.maxlen) if isinstance(value, deque) else type(value)(items)


def walk(value: Any) -> Iterator[Any]:
    """The value and everything within it, a dict's keys included."""
    yield value
    for key, item in parts_of(value) or ():
        if isinstance(value, dict):
            yield from walk(key)
        yield from walk(item)
