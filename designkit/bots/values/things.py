"""What there is to say of one thing in a position: its name, and its traits."""

from collections.abc import Hashable, Mapping
from enum import Enum
from typing import Any

from designkit.bots.facts import TableFacts, fields_in, is_number, name_in
from designkit.rules.parts import parts_of

Traits = dict[str, Any]
"""Each is a number or a word."""
_MOST_TRAITS, _LONGEST_WORD = 24, 30


def _as_it_compares(value: Any) -> Any:
    """True, 1 and 1.0 are one key in a memo, so they must be read alike, or the first that was met would decide."""
    if type(value) is tuple:
        return tuple(map(_as_it_compares, value))
    return int(value) if type(value) is bool or (type(value) is float and value.is_integer()) else value


def word(value: Any) -> str:
    if isinstance(value, set | frozenset):  # Its own order differs between processes.
        return str(sorted(map(word, value)))
    return str(_as_it_compares(value))


def is_atom(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float | Enum)


def plain_data(value: Any) -> Any:
    """Arrays as lists, and objects as dicts."""
    if is_atom(value):
        return value
    if hasattr(value, "tolist"):
        return value.tolist()
    if (fields := value if isinstance(value, dict) else fields_in(value)) is not None:
        return {key: plain_data(part) for key, part in fields.items()}
    parts = parts_of(value)
    items = [plain_data(part) for _, part in parts or ()]
    return None if parts is None else tuple(items) if isinstance(value, tuple) else items


def name_of(thing: Any) -> str:
    is_named_within = isinstance(thing, dict) or (not isinstance(thing, tuple) and fields_in(thing) is not None)
    return word(name_in(thing) if is_named_within else thing)


def traits_of(thing: Any, tables: TableFacts, name_parts: Mapping[str, Mapping[str, Any]]) -> Traits:
    if is_number(thing := _as_it_compares(thing)):
        return {"number": thing}
    found: Traits = {}
    if is_atom(thing):
        found = {"": word(thing), **name_parts.get(word(thing), {})}
        for column, cell in tables.rows.get(thing, {}).items():
            if is_number(cell) or (cell not in (None, "") and len(word(cell)) < _LONGEST_WORD):
                found[column] = cell if is_number(cell) else word(cell)
        return found
    for key, part in parts_of(thing) or ():
        for name, value in traits_of(part, tables, name_parts).items():
            found[f"{key} {name}".removesuffix(" number").strip()] = value
    return dict(list(found.items())[:_MOST_TRAITS])


def sets_and_runs(numbers: list[Any]) -> dict[Hashable, float]:
    distinct = sorted(set(numbers))
    run = longest = 1
    for low, high in zip(distinct, distinct[1:], strict=False):
        longest = max(longest, run := run + 1 if high == low + 1 else 1)
    return {"most alike": max(map(numbers.count, distinct)), "kinds": len(distinct), "longest run": longest}
