"""States and moves as JSON and back. Reading imports nothing, and calls no constructor that a file names."""

import dataclasses
import enum
import math
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from designkit.base.errors import FileError
from designkit.draw.photos import distrust
from designkit.rules.parts import fields_of, is_record, walk
from designkit.rules.state import Outcome, State, copied

MOST_NESTING = 50
_COLLECTIONS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset, "deque": deque}
_FACTORIES: dict[str, Any] = {"int": int, "float": float, "list": list, "set": set, "dict": dict}


def encode(value: Any, place: str = "the position", depth: int = 0) -> Any:
    """JSON's own types stand for themselves; anything else is an object with a "$" key that names its type."""
    if depth > MOST_NESTING:
        raise FileError(f"{place} is nested more than {MOST_NESTING} deep, or contains itself, so it cannot be saved.")

    def inner(item: Any, name: str = place) -> Any:
        return encode(item, name, depth + 1)

    kind = type(value)
    if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
        return value
    if kind in (float, Fraction):
        return {"$": kind.__name__, "text": str(value)}
    if kind is list:
        return [inner(item) for item in value]
    if kind is dict and all(type(key) is str and key != "$" for key in value):
        return {key: inner(item) for key, item in value.items()}
    if kind in (dict, Counter) or (kind is defaultdict and value.default_factory in _FACTORIES.values()):
        factory = {"of": value.default_factory.__name__} if kind is defaultdict else {}
        return {"$": kind.__name__, "items": [[inner(key), inner(item)] for key, item in value.items()], **factory}
    if kind in _COLLECTIONS.values():
        items = sorted(value, key=repr) if kind in (set, frozenset) else value
        limit = {"maxlen": value.maxlen} if kind is deque else {}
        return {"$": kind.__name__, "items": [inner(item) for item in items], **limit}
    if isinstance(value, enum.Enum):
        return {"$": "enum", "class": kind.__name__, "name": value.name}
    if kind.__module__ == "numpy" and value.ndim == 0:
        return inner(value.item())
    if is_record(kind):
        return {
            "$": "record",
            "class": kind.__name__,
            "fields": {key: inner(item, key) for key, item in fields_of(value).items()},
        }
    raise FileError(
        f'"{place}" holds a {kind.__name__}, which cannot be saved. Use numbers, text, lists, dicts, sets, tuples, '
        "named tuples, enums and dataclasses."
    )


def subclasses(base: type) -> Iterator[type]:
    """Oldest first, so that in a dict by name the latest definition wins."""
    child: type
    for child in base.__subclasses__():
        yield child
        yield from subclasses(child)


class Decoder:
    """Knows the record and enum classes that stand beside a game, or turn up in samples of its play."""

    def __init__(self, game_class: type | None = None, samples: Iterable[Any] = ()) -> None:
        modules = [sys.modules.get(base.__module__) for base in reversed(game_class.__mro__)] if game_class else []
        beside = [value for module in modules if module for value in vars(module).values() if isinstance(value, type)]
        samples = list(samples)
        self.openings = {type(each): vars(each) for each in reversed(samples) if isinstance(each, State)}
        self.added: set[str] = set()
        """The fields that a saved state lacked, and that were taken from a new game's."""
        kinds = [*subclasses(State), *beside, *map(type, walk(samples)), Outcome]
        self.classes = {kind.__name__: kind for kind in kinds if is_record(kind) or issubclass(kind, enum.Enum)}

    def __call__(self, data: Any, depth: int = 0) -> Any:
        if depth > 2 * MOST_NESTING:
            raise ValueError(f"it is nested more than {MOST_NESTING} deep")
        if isinstance(data, list):
            return [self(item, depth + 1) for item in data]
        if isinstance(data, str):
            distrust(data)
        if not isinstance(data, dict):
            return data
        if "$" not in data:
            return {key: self(item, depth + 1) for key, item in data.items()}
        tag = data["$"]
        if tag == "float":
            return float(data["text"])
        if tag == "Fraction":
            return Fraction(*map(int, data["text"].split("/")))
        if tag in ("enum", "record"):
            if data["class"] not in self.classes:
                raise FileError(f"it needs the class {data['class']}. Run the cell that defines it, then load again")
            kind: Any = self.classes[data["class"]]
            if tag == "enum":
                return kind.__members__[data["name"]]
            return _record(kind, self._with_new_fields(kind, self(data["fields"], depth + 1)))
        items = self(data["items"], depth + 1)
        if tag == "defaultdict":
            return defaultdict(_FACTORIES[data["of"]], items)
        if tag == "deque":
            return deque(items, data["maxlen"])
        return Counter(dict(items)) if tag == "Counter" else dict(items) if tag == "dict" else _COLLECTIONS[tag](items)

    def _with_new_fields(self, kind: Any, fields: dict[str, Any]) -> dict[str, Any]:
        """No default suits a field with an entry a seat, and some have none, so those begin as in a new game."""
        opening = self.openings.get(kind, {})
        for field in dataclasses.fields(kind) if opening else ():
            has_no_default = field.default is field.default_factory is dataclasses.MISSING
            if field.name not in fields and field.name in opening and (has_no_default or field.name in kind._declared):
                fields[field.name] = copied(opening[field.name])
                self.added.add(field.name)
        return fields


def _record(kind: Any, fields: dict[str, Any]) -> Any:
    """Fields that the class has gained since the file was saved take their defaults."""
    if issubclass(kind, tuple):
        fields = kind._field_defaults | fields
        return tuple.__new__(kind, [fields[name] for name in kind._fields])
    for field in dataclasses.fields(kind):
        if field.name in fields:
            continue
        if field.default_factory is not dataclasses.MISSING:
            fields[field.name] = field.default_factory()
        elif field.default is not dataclasses.MISSING:
            fields[field.name] = field.default
        else:
            raise FileError(f'{kind.__name__} now has a field "{field.name}" that it lacks. Give that field a default')
    record = object.__new__(kind)
    for name, value in fields.items():
        if name.startswith("__"):
            raise ValueError(f'a field cannot be called "{name}"')
        object.__setattr__(record, name, value)
    return record
