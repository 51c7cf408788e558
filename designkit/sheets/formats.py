"""Cells of text from a CSV file, a workbook or a DataFrame, and back, as spreadsheets really have them."""

import csv
import datetime
import io
import math
import os
import re
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from designkit.base.errors import FileError
from designkit.base.files import PathLike, decode, require_ending, user_path, write_atomically, writing
from designkit.base.words import plain
from designkit.sheets.cells import Cell, Grid, cell_of, letters
from designkit.sheets.delimited import GUARDED, delimited_grid
from designkit.sheets.numbers import amount_in, format_like
from designkit.sheets.workbooks import workbook_grids

MOST_MEGABYTES = 20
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


def grids_in(name: str, content: bytes, sheet: str = "", usual_sheet: str = "") -> list[Grid]:
    """The sheets of a file that may hold its table."""
    if name.startswith("~$") and len(content) < 200:
        raise FileError(f"{name} is the mark that Excel leaves while a workbook is open. Use {name[2:]}.")
    if content.startswith(_WORKBOOK_STARTS):
        return workbook_grids(name, content, sheet, usual_sheet)
    if sheet:
        raise FileError(f'{name} is not a workbook, so it has no sheet "{sheet}".')
    return [delimited_grid(name, decode(content, name))]


def frame_grid(frame: Any) -> Grid:
    """A DataFrame's rows, numbered as a spreadsheet would show them under their header."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    rows = [frame.columns, *frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)]
    return Grid("the table", {number: list(map(cell_of, row)) for number, row in enumerate(rows, 1)})


def write_sheet(
    path: PathLike, rows: Iterable[Sequence[Any]], overwrite: bool = False, hidden: Sequence[int] = ()
) -> Path:
    """Writes a workbook for .xlsx, with its `hidden` columns; tabs for .tsv; or CSV. Text never becomes a formula."""
    ending = require_ending(path, "A table", ".csv", ".tsv", ".xlsx", ".txt", ".tab")
    if ending == ".xlsx":
        with writing(path):
            return write_atomically(path, _workbook_bytes(list(rows), hidden), overwrite)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if ending in (".tsv", ".tab") else ",", lineterminator="\n")
    writer.writerows(map(_for_text, row) for row in rows)
    return write_atomically(path, text.getvalue().encode("utf-8-sig", "replace"), overwrite)  # Excel needs the mark.


def _for_text(value: Any) -> Any:
    value = value.shows if isinstance(value, Cell) else value
    return (
        f"'{value}"
        if isinstance(value, str) and GUARDED.match(value) and amount_in(value.replace("'", "?")) is None
        else value
    )


def _for_workbook(value: Any) -> Any:
    """A workbook holds flags, dates, finite numbers, and text that XML allows."""
    if isinstance(value, Cell):
        return float(value)
    value = value.tolist() if type(value).__module__ == "numpy" else value
    if value is None or isinstance(value, bool | datetime.date | datetime.time) and not getattr(value, "tzinfo", None):
        return value
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) <= 2**53 else str(value)
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    text = value if isinstance(value, str) else plain(list(value) if isinstance(value, tuple) else value)
    text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)  # Or _x0041_ would be read as an escaped A.
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)


def _workbook_bytes(table: list[Sequence[Any]], hidden: Sequence[int]) -> bytes:
    import openpyxl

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
            elif shows := getattr(row[column - 1], "shows", None):
                cell.number_format = format_like(shows)
    for at in hidden:
        book.active.column_dimensions[letters(at)].hidden = True
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
