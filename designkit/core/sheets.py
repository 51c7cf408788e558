"""Cells of text from a CSV file, a workbook or a DataFrame, and back, as spreadsheets really have them."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from designkit.core.errors import FileError
from designkit.core.files import MEGABYTE, PathLike, decode, read_bytes, write_atomically

MOST_MEGABYTES = 20
MOST_COLUMNS = 500
_MOST_SHEET_ROWS = 100_000
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")

Rows = Iterator[tuple[int, list[str]]]
"""Each row's number, as its editor shows it, and its cells."""


def readings(path: PathLike) -> Iterator[tuple[str, Rows]]:
    """Every way to read a file, with a name for errors: one a separator for text, one a sheet for a workbook."""
    name, content = Path(path).name, read_bytes(path, MOST_MEGABYTES)
    if content.startswith(b"PK\x03\x04"):
        yield from _workbook(name, content)
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError(f"{name} is an old or password-protected workbook. Save it as a plain .xlsx or as CSV.")
    else:
        text = decode(content, name)
        for separator in ",;\t|":
            yield name, _separated(name, text, separator)


def _separated(name: str, text: str, separator: str) -> Rows:
    lines = text.split("\n")
    reader = csv.reader((line + "\n" for line in [*lines, "\0"]), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == ["\0"]:
                return
            if reader.line_num > len(lines):  # The row swallowed the end mark.
                raise FileError(f"{name}, row {line}: a quotation mark opens a cell and nothing closes it.")
            yield line, [cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(f"{name}, row {line}: {error}. Is a quotation mark left open?") from None


def _workbook(name: str, content: bytes) -> Iterator[tuple[str, Rows]]:
    import openpyxl

    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > 5 * MOST_MEGABYTES * MEGABYTE:
            raise FileError(f"{name} unpacks to more than {5 * MOST_MEGABYTES} MB, the most that designkit reads.")
        values, formulas = (
            openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
            for computed in (True, False)
        )
    except FileError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise FileError(f"{name} is not a readable .xlsx workbook ({error}). Save it as .xlsx or CSV.") from None
    for sheet in sorted(values.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
        yield f'{name}, sheet "{sheet.title}"', _sheet_rows(name, sheet, formulas[sheet.title])


def _sheet_rows(name: str, values: Any, formulas: Any) -> Rows:
    values.reset_dimensions()  # Some programs write a wrong size, which read-only mode would trust.
    formulas.reset_dimensions()
    try:
        for number, (computed, typed) in enumerate(zip(values.values, formulas.values, strict=True), 1):
            if number > _MOST_SHEET_ROWS and any(cell is not None for cell in typed):
                raise FileError(f"{name} has cells below row {_MOST_SHEET_ROWS:,}, the last that designkit reads.")
            # A formula that was never calculated has no value; it is read as it was typed.
            cells = zip(computed[:MOST_COLUMNS], typed, strict=False)
            yield number, [as_text(raw if value is None else value) for value, raw in cells]
    except (zipfile.BadZipFile, SyntaxError) as error:
        raise FileError(f"{name} is damaged ({error}). Save it again.") from None


def frame_rows(frame: Any) -> Rows:
    """A DataFrame's rows, numbered as a spreadsheet would show them under their header."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    yield 1, [str(column) for column in frame.columns]
    cells = frame.astype(object).where(frame.notna(), None)
    for number, row in enumerate(cells.itertuples(index=False, name=None), 2):
        yield number, [as_text(value) for value in row]


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def write_sheet(path: PathLike, rows: Iterable[Sequence[Any]], overwrite: bool = False) -> Path:
    """Writes CSV, or a workbook if the name ends in .xlsx. Text never becomes a formula."""
    content = _workbook_bytes(rows) if Path(path).suffix.lower() == ".xlsx" else csv_text(rows).encode()
    return write_atomically(path, content, overwrite)


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    def guarded(cell: Any) -> Any:
        risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if risky else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([guarded(cell) for cell in row] for row in rows)
    return text.getvalue()


def _workbook_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = book.active.cell(number, column, value)
            if isinstance(value, str):
                cell.data_type = "s"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
