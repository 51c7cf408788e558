"""What every kind of spreadsheet is turned into: numbered rows of text."""

from collections.abc import Iterator
from typing import Any, Self

MOST_COLUMNS = 500

Rows = Iterator[tuple[int, list[str]]]
"""Each row's number, as its editor shows it, and its cells."""


class Cell(str):
    """A cell that is more than its text."""

    nature: str
    """A "number", "date", "error" or "formula" that was never calculated; "data" from Python; otherwise "text"."""
    merged: str
    """Where a merged cell's text comes from: "above" or "left"."""

    def __new__(cls, text: str, nature: str = "text", merged: str = "") -> Self:
        cell = super().__new__(cls, text)
        cell.nature, cell.merged = nature, merged
        return cell


def nature_of(cell: str) -> str:
    return getattr(cell, "nature", "text")


def merged_from(cell: str) -> str:
    return getattr(cell, "merged", "")


class Source(str):
    """One way to read a file, as errors name it: a sheet of a workbook, or text with one separator."""

    def __new__(cls, name: str, *, sheet: str = "", separator: str = "", hidden: bool = False) -> Self:
        source = super().__new__(cls, name)
        source.sheet, source.separator, source.hidden = sheet, separator, hidden
        source.hidden_rows, source.cautions = set(), []
        return source

    sheet: str
    separator: str
    hidden: bool
    hidden_rows: set[int]
    cautions: list[str]
    """Filled as the rows are read. They count only if this way is the one taken."""

    @property
    def is_file(self) -> bool:
        return bool(self.sheet or self.separator)


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def letters(column: int) -> str:
    """A spreadsheet's name for a column, which code counts from 0."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
