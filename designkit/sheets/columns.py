"""A declared column, and what a cell's text is worth in it."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from designkit.base.errors import FileError, SettingError, suggest
from designkit.base.words import listed
from designkit.sheets.cells import folded, nature_of, tidy
from designkit.sheets.numbers import amount_in, fraction_in, is_ambiguous, plain_text

MOST_CHARACTERS = 2_000
KINDS = {int: "whole numbers", float: "numbers", bool: "yes or no", str: "text"}
TRUTH_WORDS = dict.fromkeys(("true", "yes", "wahr", "vrai", "verdadero", "ja", "oui", "sí"), True)
TRUTH_WORDS |= dict.fromkeys(("false", "no", "falsch", "faux", "falso", "nein", "non"), False)
TRUTHS = TRUTH_WORDS | dict.fromkeys("1ytx✓✔☑✅", True) | dict.fromkeys("0nf☐", False)
ERROR = re.compile(
    r"#(REF!|N/A|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|BEZUG!|WERT!|NV|VALEUR!|NOM\?)|Err:\d{3}"
)
_MADE_A_DATE = re.compile(r"\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")


class _Declaration(NamedTuple):
    name: str
    kind: type = str
    default: Any = None
    between: tuple[float, float] | None = None
    among: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    unique: bool = False
    unsigned: bool = False
    """A penalty may be written as 3 or as -3."""


class Column(_Declaration):
    """A column of `int`, `float`, `bool` or `str`. With a `default`, it or any of its cells may be left out.

    `name` is its heading, or else one of its `aliases`, and `kind` its type. `between` bounds a number, `among` lists the
    values allowed, `unique` refuses a repeat, and `unsigned` reads -3 as 3.
    """

    __slots__ = ()

    def __new__(
        cls,
        name: str,
        kind: type = str,
        default: Any = None,
        between: tuple[float, float] | None = None,
        among: tuple[str, ...] = (),
        aliases: tuple[str, ...] = (),
        unique: bool = False,
        unsigned: bool = False,
    ) -> Self:
        if not isinstance(name, str) or not name.strip():
            raise SettingError(f"A column's name is text, not {name!r:.60}.")
        if not any(kind is known for known in KINDS):
            raise SettingError(
                f'The column "{name}" cannot hold {getattr(kind, "__name__", repr(kind))}. Choose int, float, bool or '
                "str. For a list, choose str, and read it with row.items_in(column)."
            )
        default = float(default) if kind is float and type(default) is int else default
        aliases = (aliases,) if isinstance(aliases, str) else aliases
        return super().__new__(cls, name, kind, default, between, among, aliases, unique, unsigned)


class Row(dict[str, Any]):
    """A row's cells by column, and the way to blame one of them."""

    place = ""
    texts: Mapping[str, tuple[Any, str]] = {}

    def text(self, column: str) -> str:
        """What a cell shows: "25%" where the row has 0.25, and "" for an empty one where the row has 0."""
        value, text = self.texts.get(column, (None, ""))
        return text if column in self.texts and value == self[column] else plain_text(self[column])

    def fault(self, column: str, problem: str) -> FileError:
        return FileError(f'{self.place}, column "{column}": {problem}')

    def items_in(self, column: str) -> list[str]:
        """A cell that lists several things."""
        return [item.strip() for item in re.split(r"[,;|\n]", self[column]) if item.strip()]


def one_of(row: Row, column: str, text: str, names: Sequence[str]) -> str:
    """The name that `text` spells, whatever its case."""
    for name in names:
        if folded(name) == folded(text):
            return name
    raise row.fault(column, f'"{text}" is not known. {suggest(text, names)}')


def is_date(cell: str) -> bool:
    return nature_of(cell) == "date" or bool(_MADE_A_DATE.fullmatch(cell))


def truth_key(text: str) -> str:
    return text.casefold().rstrip("\ufe0f")


def value_in(row: Row, column: Column, cell: str, decimal_mark: str = ".") -> Any:
    """With no `decimal_mark`, a number such as 1,250 is refused."""
    name, text = column.name, tidy(cell)
    if nature_of(cell) == "formula":
        raise row.fault(name, f"the formula {cell:.40} has never been calculated. Save the file from a spreadsheet.")
    if nature_of(cell) == "error":
        raise row.fault(name, f"this cell shows the error {text}. Mend its formula.")
    if not text:
        if column.default is None:
            raise row.fault(name, "this cell is empty.")
        return column.default
    if len(text) > MOST_CHARACTERS:
        raise row.fault(name, f"a cell holds at most {MOST_CHARACTERS:,} characters.")
    if column.kind is str:
        text = getattr(cell, "shows", None) or text
        return one_of(row, name, text, column.among) if column.among else text
    if is_date(cell):
        raise row.fault(name, f"the spreadsheet has made this a date or a time, {text}. Type it again.")
    if column.kind is bool:
        if truth_key(text) not in TRUTHS:
            raise row.fault(name, f'"{text}" is neither yes nor no. Write yes, no, TRUE, FALSE, 1 or 0.')
        return TRUTHS[truth_key(text)]
    return _number(row, column, text, "." if nature_of(cell) == "number" else decimal_mark)


def _number(row: Row, column: Column, text: str, decimal_mark: str) -> float:
    if not decimal_mark and is_ambiguous(text):
        advice = "Write it without the separator, or with a fourth decimal place"
        raise row.fault(column.name, f'"{text}" could be thousands or decimals. {advice}.')
    amount = amount_in(text, decimal_mark)
    if amount is None and column.kind is float:
        amount = fraction_in(text)
    if column.kind is int and (amount is None or "%" in text or abs(amount) >= 10**24 or amount != int(amount)):
        raise row.fault(column.name, f'"{text}" is not a whole number.')
    if amount is None or not math.isfinite(amount):
        raise row.fault(column.name, f'"{text}" is not a number.')
    value = column.kind(abs(amount) if column.unsigned else amount)
    if column.between and not column.between[0] <= value <= column.between[1]:
        raise row.fault(column.name, f"{value} is not from {column.between[0]} to {column.between[1]}.")
    if column.among and value not in [amount_in(str(choice)) for choice in column.among] + list(column.among):
        raise row.fault(column.name, f"{value} is not one of {listed(column.among, 'or')}.")
    return value
