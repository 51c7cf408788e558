"""What every kind of spreadsheet is turned into: numbered rows of text."""

import dataclasses
import re
import unicodedata
from typing import Any, Self

MOST_COLUMNS = 500


class Cell(str):
    """A cell that is more than its text."""

    nature: str
    """A "number", "date", "error" or "formula" that was never calculated; otherwise "text"."""
    shows: str | None
    """What the spreadsheet displays, where a format makes that differ."""
    merged: str
    """Where a merged cell's text comes from: "above" or "left"."""

    def __new__(cls, text: str, nature: str = "text", shows: str | None = None, merged: str = "") -> Self:
        cell = super().__new__(cls, text)
        cell.nature, cell.shows, cell.merged = nature, shows, merged
        return cell


@dataclasses.dataclass
class Grid:
    """The cells of one sheet, of a text file, or of data from Python."""

    place: str
    """What errors call it."""
    rows: dict[int, list[str]]
    """Those that hold anything, by their numbers in a spreadsheet."""
    title: str = ""
    separator: str = ""
    other_sheets: tuple[str, ...] = ()
    hidden_rows: set[int] = dataclasses.field(default_factory=set)
    hidden_columns: set[int] = dataclasses.field(default_factory=set)
    sums: set[tuple[int, int]] = dataclasses.field(default_factory=set)
    """The row's number and the column's place of each formula that sums its own column."""
    cautions: list[str] = dataclasses.field(default_factory=list)

    def __post_init__(self) -> None:
        self.rows = {number: cells for number, cells in self.rows.items() if "".join(cells).strip()}


def nature_of(cell: str) -> str:
    return getattr(cell, "nature", "text")


def merged_from(cell: str) -> str:
    return getattr(cell, "merged", "")


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)


def cell_of(value: Any, shows: str | None = None) -> str:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return Cell(as_text(value), "number", shows if isinstance(shows, str) else None) if is_number else as_text(value)


def tidy(cell: str) -> str:
    if cell.isascii() and cell.isalnum():
        return str(cell)
    lines = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff\x00-\x08\x0e-\x1b]", "", cell)).strip().splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)


def folded(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(name.casefold().replace("\u2019", "'").split())


def letters(column: int) -> str:
    """A spreadsheet's name for a column, which code counts from 0."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
