"""The words that a game's own code could use to ask for a column or a row."""

import dis
import re
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any

from designkit.play.fingerprint import Reader, is_own_module
from designkit.rules.rule import Rule
from designkit.sheets.components import Components, folded

_BOOKKEEPING = re.compile("__|_field|_declared$|rules$")
"""Members of a class that only list the names of its fields or rules."""


def are_rows(items: Iterable[Any]) -> bool:
    return bool(items) and all(isinstance(item, dict) for item in items)


def _words(code: CodeType) -> Iterator[Any]:
    """Its text, and the attributes that it reads, since a row may have been made into an object."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_CONST", "LOAD_ATTR"):
            yield from _words(step.argval) if isinstance(step.argval, CodeType) else [step.argval]


class _WordReader(Reader):
    """It leaves out the tables themselves: that a column is there does not mean that it is read."""

    def follows(self, module: str | None) -> bool:
        return (module or "").startswith("designkit.games") or is_own_module(module)

    def parts(self, value: Any) -> Iterable[Any]:
        if isinstance(value, Rule | Components):
            return ()
        if isinstance(value, FunctionType) and self.follows(value.__module__):
            is_generated = value.__name__ in ("__eq__", "__hash__", "__repr__", "__lt__", "__le__", "__gt__", "__ge__")
            return () if is_generated else [*_words(value.__code__), *super().parts(value)]
        if isinstance(value, type) and self.follows(value.__module__):
            members = (each for name, each in vars(value).items() if callable(each) or not _BOOKKEEPING.match(name))
            return [value.__bases__, *members]
        if isinstance(value, list | tuple | dict) and are_rows(
            rows := value.values() if isinstance(value, dict) else value
        ):
            return [cell for row in rows for cell in row.values()]
        if isinstance(value, set | frozenset):
            return list(value)
        return super().parts(value)


def words_in_code(things: Iterable[Any]) -> set[str]:
    return {folded(each) for each in _WordReader(set()).walk(things) if isinstance(each, str)}
