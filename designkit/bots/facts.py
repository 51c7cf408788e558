"""What a learned bot makes of one small thing in a position or a move: facts in words, and their features."""

import enum
import re
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from designkit.base.words import plain, spoken
from designkit.rules.game import Game
from designkit.rules.parts import fields_of, is_record
from designkit.sheets.components import Components

_KNOTS = (0, 1, 2, 3, 4, 6, 8, 11, 16, 22, 32, 45, 64, 90, 128, 256, 512, 1024, 4096, 16384, 131072)
_OWNERS = ("seat", "owner", "player")
_A_TALLY, _MOST_COLUMNS = 0.3, 20


class Fact(NamedTuple):
    name: str
    value: float = 1
    kind: str = "flag"
    """A "flag" holds or does not. An "amount" is one number. A "tally" is added up over the things in a pile."""


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool | enum.Enum) and value == value


@lru_cache(maxsize=65536)
def features_of(fact: Fact) -> tuple[tuple[str, float], ...]:
    """An amount is a ramp for each stretch that it has passed, so that any curve of it can be learnt, at any scale."""
    name, value, kind = fact
    if kind != "amount":
        return ((name, value * _A_TALLY if kind == "tally" else value),)
    size, sign = abs(value), ">" if value > 0 else "<-"
    stretches = zip(_KNOTS, _KNOTS[1:], strict=False)
    return tuple((f"{name} {sign}{low}", min(1, (size - low) / (high - low))) for low, high in stretches if size > low)


def fields_in(thing: Any) -> dict[str, Any] | None:
    """Of a record, or of an object of a plain class."""
    if is_record(type(thing)):
        return fields_of(thing)
    return None if isinstance(thing, enum.Enum | dict | str) or callable(thing) else getattr(thing, "__dict__", None)


def name_in(thing: Any) -> Any:
    """A record, or a card that is a dict, goes by its first piece of text."""
    fields = thing if isinstance(thing, dict) else fields_in(thing)
    if fields is None:
        return thing if isinstance(thing, Hashable) else None
    return next((part for part in fields.values() if isinstance(part, str | enum.Enum)), None)


def owner_of(thing: Any) -> Any:
    return next((getattr(thing, name) for name in _OWNERS if hasattr(thing, name)), None)


def piece_in(thing: Any) -> tuple[Any, Any]:
    """What stays the same about a record as it is moved."""
    return name_in(thing), owner_of(thing)


class TableFacts:
    """What a game's component tables say of each name in them."""

    def __init__(self, game: Game) -> None:
        tables = [game.table(name) for name, rule in game.rules.items() if rule.read]
        rows = [dict(row) for table in tables if isinstance(table, Components) for row in table]
        self.rows: dict[Any, dict[str, Any]] = {}
        for row in rows:
            if title := next((column for column, cell in row.items() if isinstance(cell, str)), None):
                name = row.pop(title)
                self.rows.setdefault(name, dict(list(row.items())[:_MOST_COLUMNS]))
        self.links = {name: linked for name, row in self.rows.items() if (linked := self._named_in(row))}
        """The other names that a row lists, as a recipe lists its ingredients."""

    def _named_in(self, row: dict[str, Any]) -> list[str]:
        cells = [re.split(r"[,;|\n]", cell) for cell in row.values() if isinstance(cell, str)]
        return [name for cell in cells for piece in cell if (name := piece.strip()) in self.rows]

    def of_value(self, place: str, value: Any, seat: int) -> Iterator[Fact]:
        """One value that stands alone."""
        if is_number(value) and place.endswith(_OWNERS):
            yield Fact(f"{place} is {'its own' if value == seat else 'a rival'}")
        elif is_number(value):
            yield Fact(place, value, "amount")
        elif is_record(type(value)) or type(value) is tuple:
            parts = fields_of(value).items() if is_record(type(value)) else enumerate(value, 1)
            for key, part in parts:
                yield from self.of_value(f"{place} {spoken(key)}", part, seat)
        else:
            yield Fact(f"{place} is {plain(value)}")
            for column, cell in self.rows.get(value, {}).items() if isinstance(value, str) else ():
                if is_number(cell):
                    yield Fact(f"{place} {spoken(column)}", cell, "amount")
                elif len(str(cell)) < 20:
                    yield Fact(f"{place} {spoken(column)} is {plain(cell)}")

    def of_item(self, place: str, item: Any, seat: int) -> Iterator[Fact]:
        """One thing in a pile."""
        if is_record(type(item)):
            owner = owner_of(item)
            place += "" if owner is None else " (its own)" if owner == seat else " (a rival's)"
        yield Fact(f"{plain(name_in(item))} in {place}", 1, "tally")
        for name, value, kind in self.of_value(place, item, seat):
            if kind == "amount":
                yield Fact(f"total {name}", max(-3, min(3, value / 4)), "tally")
            elif not name.startswith(f"{place} is "):
                yield Fact(name, 1, "tally")


def verb_and_parts(move: Any) -> tuple[str, tuple[Any, ...]]:
    """("buy", "Gold") and "buy Gold" are both a verb and one part. A move such as a card or a square is only a part."""
    if isinstance(move, str) and len(words := re.split(r"[ :_]+", move.strip(), maxsplit=1)) == 2:
        return words[0], (int(words[1]) if words[1].isdecimal() else words[1],)
    if type(move) is tuple and move and isinstance(move[0], str):
        return move[0], move[1:]
    return "choose", move if type(move) is tuple else (move,)
