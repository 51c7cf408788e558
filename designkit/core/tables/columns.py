"""A declared column, and what a cell's text is worth in it."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, Self

from designkit.core.errors import FileError, SettingError, suggest
from designkit.core.tables.cells import nature_of
from designkit.core.words import listed

MOST_CHARACTERS = 2_000
KINDS = {int: "whole numbers", float: "numbers", bool: "yes or no", str: "text"}
TRUTH_WORDS = {"true": True, "yes": True, "wahr": True, "vrai": True, "verdadero": True}
TRUTH_WORDS |= {"false": False, "no": False, "falsch": False, "faux": False, "falso": False}
TRUTH_WORDS |= {"ja": True, "nein": False, "oui": True, "non": False, "sí": True}
TRUTH_MARKS = dict.fromkeys("1ytx✓✔☑✅", True) | dict.fromkeys("0nf☐", False)
_ERROR = re.compile(
    r"#(REF!|N/A|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|BEZUG!|WERT!|NV|VALEUR!|NOM\?)|Err:\d{3}"
)
_MADE_A_DATE = re.compile(r"\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_PLAIN_SIGNS = {0x2212: "-", 0x2013: "-"} | {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_AMOUNT = re.compile(r"[+-]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,3})?%?")
_FRACTION = re.compile(r"([+-]?) ?(?:(\d{1,9}) +)?(\d{1,9}) ?/ ?(\d{1,9})")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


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

    def fault(self, column: str, problem: str) -> FileError:
        return FileError(f'{self.place}, column "{column}": {problem}')

    def items_in(self, column: str) -> list[str]:
        """A cell that lists several things."""
        return [item.strip() for item in re.split(r"[,;|\n]", self[column]) if item.strip()]


def folded(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(name.casefold().replace("\u2019", "'").split())


def tidy(cell: str) -> str:
    if cell.isascii() and cell.isalnum():
        return str(cell)
    lines = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff\x00-\x08\x0e-\x1b]", "", cell)).strip().splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)


def one_of(row: Row, column: str, text: str, names: Sequence[str]) -> str:
    """The name that `text` spells, whatever its case."""
    for name in names:
        if folded(name) == folded(text):
            return name
    raise row.fault(column, f'"{text}" is not known. {suggest(text, names)}')


def is_date(cell: str) -> bool:
    return nature_of(cell) == "date" or bool(_MADE_A_DATE.fullmatch(cell))


def spoilt(cell: str) -> str | None:
    """Why a cell of a file holds nothing that could be used."""
    if nature_of(cell) == "formula":
        return f"the formula {cell:.40} has never been calculated. Open the file in a spreadsheet, and save it again."
    if nature_of(cell) == "error" or _ERROR.fullmatch(cell.strip()):
        return f"this cell shows the error {cell.strip()}. Mend its formula."
    return None


def _digits(text: str) -> str:
    if text.isascii() and text.isdigit():
        return text
    digits = text.translate(_PLAIN_SIGNS).removeprefix("'")
    digits = re.sub(r"(?<!\d) | (?!\d)", "", digits)
    digits = re.sub(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", digits)
    if both := re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*(?!\1)[.,]\d+", digits):
        return digits.replace(both[1], "")
    return digits.replace(" ", "") if re.fullmatch(r"[+-]?[1-9]\d{0,2}( \d{3})+([.,]\d*)?", digits) else digits


def amount_in(text: str) -> Decimal | None:
    """A number as spreadsheets write it, taking a point or a comma as the decimal mark."""
    digits = _digits(text)
    if not _AMOUNT.fullmatch(digits):
        return None
    amount = Decimal(digits.rstrip("%").replace(",", "."))
    return amount / 100 if digits.endswith("%") else amount


def fraction_in(text: str) -> Decimal | None:
    """As in 1/2, 1 1/2 and 1½."""
    spelt = re.sub("[¼-¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
    found = _FRACTION.fullmatch(spelt.translate(_PLAIN_SIGNS).removeprefix("'").replace("\u2044", "/").strip())
    if not found or not int(found[4]):
        return None
    amount = int(found[2] or 0) + Decimal(found[3]) / Decimal(found[4])
    return -amount if found[1] == "-" else amount


def truth_key(text: str) -> str:
    return text.casefold().rstrip("\ufe0f")


def decimal_marks(cells: Iterable[str], separator: str) -> str:
    """The marks that are surely decimal in a column, so that 1.125 can be told from a thousand and more."""
    texts = [tidy(cell) for cell in cells if nature_of(cell) != "number"]  # A workbook's numbers have no marks.
    plain = (text for text in texts if not _GROUPED.fullmatch(_digits(text)) and amount_in(text) is not None)
    seen = {mark for text in plain for mark in ".," if mark in text}
    if seen:
        return "".join(seen) if len(seen) == 1 else ""
    padded = any(_GROUPED.fullmatch(_digits(text)) and text.endswith("0") for text in texts)  # As 1.200 is.
    return "." if separator == "," or (separator in ("\t", "|") and not padded) else ""


def value_in(row: Row, column: Column, cell: str, marks: str = ".") -> Any:
    text = tidy(cell)
    if not text:
        if column.default is None:
            raise row.fault(column.name, "this cell is empty.")
        return column.default
    if len(text) > MOST_CHARACTERS:
        raise row.fault(column.name, f"a cell holds at most {MOST_CHARACTERS:,} characters.")
    if column.kind is str:
        return one_of(row, column.name, text, column.among) if column.among else text
    if is_date(cell):
        raise row.fault(column.name, f"the spreadsheet has made this a date or a time, {text}. Type it again.")
    if column.kind is bool:
        truth = (TRUTH_WORDS | TRUTH_MARKS).get(truth_key(text))
        if truth is None:
            raise row.fault(column.name, f'"{text}" is neither yes nor no. Write yes, no, TRUE, FALSE, 1 or 0.')
        return truth
    return _number(row, column, text, "." if nature_of(cell) == "number" else marks if column.kind is float else "")


def _number(row: Row, column: Column, text: str, marks: str) -> float:
    if _GROUPED.fullmatch(_digits(text)) and not any(mark in text for mark in marks):
        advice = "Write it without the separator" + ", or with a fourth decimal place" * (column.kind is float)
        raise row.fault(column.name, f'"{text}" could be thousands or decimals. {advice}.')
    amount = amount_in(text)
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
