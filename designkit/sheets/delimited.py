"""CSV, and text with tabs, semicolons or bars between its cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

from designkit.base.errors import FileError
from designkit.sheets.cells import Cell, Grid
from designkit.sheets.columns import ERROR

GUARDED = re.compile(r"'*([=+\-@\t\r]|#[ A-Z]|Err:)")
"""Text that could be taken for a formula, a comment or an error is saved with an apostrophe before it."""
_MOST_LINES = 200_000


def _separator(text: str) -> str:
    """The one that splits the most rows, and then the one that splits them most evenly."""

    def fit(separator: str) -> tuple[int, int, int]:
        lines = io.StringIO(text[:100_000])
        widths = [len(row) for row in islice(csv.reader(lines, delimiter=separator), 200) if len(row) > 1]
        width, rows = Counter(widths).most_common(1)[0] if widths else (0, 0)
        return (len(widths), rows, width * (separator != ",")) if len(widths) > 1 else (0, 0, 0)

    return max(",\t;|", key=fit)


def _rows(name: str, text: str, separator: str, **dialect: Any) -> dict[int, list[str]]:
    rows: dict[int, list[str]] = {}
    try:
        for cells in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True, **dialect):
            rows[len(rows) + 1] = cells
    except csv.Error as error:
        raise FileError(
            f"{name}, row {len(rows) + 1}: a quotation mark opens a cell and nothing closes it at the cell's end "
            f"({error}). Put the whole cell in quotation marks, and double those inside it."
        ) from None
    return rows


def _tabbed_rows(name: str, text: str, cautions: list[str]) -> dict[int, list[str]]:
    """Excel quotes some cells between tabs, and doubles the marks inside them. Google Sheets never quotes."""
    literal = _rows(name, text, "\t", quoting=csv.QUOTE_NONE)
    try:
        rows = _rows(name, text, "\t")
    except FileError:
        return literal
    if any("\t" in cell or ('"' in cell and '""' not in text) for cells in rows.values() for cell in cells):
        return literal
    if rows != literal and len(rows) == len(literal) and '""' not in text and not text.startswith('"'):
        number = next(number for number in rows if rows[number] != literal[number])
        cautions.append(
            f"{name}, row {number}: the quotation marks round a cell were taken off. "
            "If they are part of the text, save the table as .xlsx or CSV."
        )
    return rows


def _cell(text: str) -> str:
    if text.startswith("'") and GUARDED.match(text):
        return Cell(text[1:])
    return Cell(text, "error") if ERROR.fullmatch(text.strip()) else text


def delimited_grid(name: str, text: str) -> Grid:
    end = text.find("\n", len(text.rstrip(",;\t| \n")))  # A spreadsheet may export a million empty rows.
    text, cautions = text if end < 0 else text[:end], list[str]()
    if text.count("\n") >= _MOST_LINES:
        raise FileError(f"{name} has more than {_MOST_LINES:,} lines, the most that designkit reads of a table.")
    stated = re.match(r'"?sep=(.)"?(?=\n)', text)
    separator, text = (stated[1], text[stated.end() :]) if stated else (_separator(text), text)
    rows = _tabbed_rows(name, text, cautions) if separator == "\t" else _rows(name, text, separator)
    return Grid(name, {at: list(map(_cell, row)) for at, row in rows.items()}, separator=separator, cautions=cautions)
