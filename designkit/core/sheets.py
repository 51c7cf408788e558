"""Cells of text from a CSV file, a workbook or a DataFrame, and back, as spreadsheets really have them."""

import csv
import datetime
import io
import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from designkit.core.errors import FileError, suggest
from designkit.core.files import PathLike, decode, read_bytes, require_ending, user_path, write_atomically
from designkit.core.tables.cells import MOST_COLUMNS as MOST_COLUMNS
from designkit.core.tables.cells import Rows, Source, as_text
from designkit.core.tables.columns import folded
from designkit.core.tables.delimited import FORMULA, delimited_rows, without_empty_foot
from designkit.core.words import plain

MOST_MEGABYTES = 20
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767


def file_and_sheet(path: PathLike) -> tuple[Path, str]:
    """ "deck.xlsx#Storms" names a sheet, unless there is a file of that very name."""
    file, text = user_path(path), os.fspath(path)
    if not file.exists():
        for mark in reversed(list(re.finditer("(?<=.)#", text))):
            if (book := user_path(text[: mark.start()])).is_file():
                return book, text[mark.end() :]
        if named := re.fullmatch(r"(?i)(.+\.(?:xls[xm]?|ods))#(.*)", text):
            return user_path(named[1]), named[2]
    return file, ""


def readings(path: PathLike) -> Iterator[tuple[str, Rows]]:
    """Every way to read a file, with a name for errors: one a separator for text, one a sheet for a workbook."""
    file, sheet = file_and_sheet(path)
    yield from only_sheet(ways_to_read(file.name, read_bytes(file, MOST_MEGABYTES)), file.name, sheet)


def ways_to_read(name: str, content: bytes) -> list[tuple[Source, Rows]]:
    if name.startswith("~$") and len(content) < 200:
        raise FileError(f"{name} is the mark that Excel leaves while a workbook is open. Use {name[2:]}.")
    if content.startswith(_WORKBOOK_STARTS):
        from designkit.core.tables.workbooks import workbook_sheets

        return list(workbook_sheets(name, content))
    text = without_empty_foot(name, decode(content, name))
    sources = [Source(name, separator=separator) for separator in ",;\t|"]
    return [(source, delimited_rows(source, text)) for source in sources]


def only_sheet(ways: list[tuple[Source, Rows]], name: str, sheet: str) -> list[tuple[Source, Rows]]:
    if not sheet:
        return ways
    titles = [source.sheet for source, _ in ways]
    if not any(titles):
        raise FileError(f'{name} is not a workbook, so it has no sheet "{sheet}".')
    named = [way for way in ways if way[0].sheet == sheet] or [
        way for way in ways if folded(way[0].sheet) == folded(sheet)
    ]
    if not named:
        raise FileError(f'{name} has no sheet "{sheet}". {suggest(sheet, titles)}')
    return named


def frame_rows(frame: Any) -> Rows:
    """A DataFrame's rows, numbered as a spreadsheet would show them under their header."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    yield 1, [str(column) for column in frame.columns]
    cells = frame.astype(object).where(frame.notna(), None)
    for number, row in enumerate(cells.itertuples(index=False, name=None), 2):
        yield number, [as_text(value) for value in row]


def write_sheet(path: PathLike, rows: Iterable[Sequence[Any]], overwrite: bool = False) -> Path:
    """Writes a workbook for .xlsx, tabs for .tsv, and otherwise CSV. Text never becomes a formula."""
    ending = require_ending(path, "A table", ".csv", ".tsv", ".xlsx", ".txt", ".tab")
    if ending == ".xlsx":
        return write_atomically(path, _workbook_bytes(rows), overwrite)
    text = csv_text(rows, "\t" if ending in (".tsv", ".tab") else ",")
    return write_atomically(path, text.encode(errors="replace"), overwrite)


def csv_text(rows: Iterable[Sequence[Any]], separator: str = ",") -> str:
    def guarded(cell: Any) -> Any:
        risky = isinstance(cell, str) and FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if risky else cell

    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows([guarded(cell) for cell in row] for row in rows)
    return text.getvalue()


def _for_workbook(value: Any) -> Any:
    """A workbook holds flags, dates, finite numbers, and text that XML allows."""
    value = value.tolist() if type(value).__module__ == "numpy" else value
    if value is None or isinstance(value, bool | datetime.date | datetime.time) and not getattr(value, "tzinfo", None):
        return value
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) <= 2**53 else str(value)
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    text = value if isinstance(value, str) else plain(list(value) if isinstance(value, tuple) else value)
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def _workbook_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    import openpyxl

    table = list(rows)
    if len(table) > _EXCEL_ROWS or any(len(row) > _EXCEL_COLUMNS for row in table):
        raise FileError(
            f"A workbook holds {_EXCEL_ROWS:,} rows of {_EXCEL_COLUMNS:,} cells at most. Save this as .csv."
        )
    book = openpyxl.Workbook()
    for number, row in enumerate(table, 1):
        for column, value in enumerate(map(_for_workbook, row), 1):
            if isinstance(value, str) and len(value) > _EXCEL_CHARACTERS:
                raise FileError(f"Row {number} has a cell that is too long for a workbook. Save this as .csv.")
            cell = book.active.cell(number, column, value)
            if isinstance(value, str):
                cell.data_type = "s"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
