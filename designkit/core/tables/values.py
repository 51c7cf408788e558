"""The checked values of a table's rows, and an account of what was made of the sheet."""

from collections.abc import Iterator, Sequence
from typing import Any

from designkit.core.cautions import caution
from designkit.core.errors import FileError
from designkit.core.tables.body import Body
from designkit.core.tables.cells import letters
from designkit.core.tables.columns import KINDS, Column, Row, decimal_marks, folded, is_date, spoilt, tidy, value_in
from designkit.core.tables.headers import Header, headings
from designkit.core.tables.report import Account, spans


def values_of(header: Header, body: Body, column: Column, inferred_from: str) -> Iterator[Any]:
    cells = {number: row.get(column.name, "") for number, row in body.rows.items()}
    source, row, seen = header.source, Row(), dict[str, int]()
    marks = decimal_marks(cells.values(), source.separator) if column.kind is float and source.is_file else "."
    if source.is_file and column.kind is str and (dates := [number for number in cells if is_date(cells[number])]):
        caution(
            f'{source}, row {dates[0]}, column "{column.name}": the spreadsheet holds a date or a time, '
            f"{cells[dates[0]]}. If you typed something like 1-2, format the column as text, and type it again."
        )
    for number, cell in cells.items():
        row.place = f"{source}, row {number}"
        if source.is_file and (why := spoilt(cell)):
            raise row.fault(column.name, why)
        try:
            value = value_in(row, column, cell, marks)
        except FileError as error:
            if not inferred_from:
                raise
            raise FileError(
                f"{error} Schema.of took this column to hold {KINDS[column.kind]}, from {inferred_from} as it "
                "was then. If the cell is right, save it there, and run the cell with Schema.of again."
            ) from None
        if column.unique and (first := seen.setdefault(folded(str(value)), number)) != number:
            raise row.fault(column.name, f'"{value}" is already on row {first}. Each needs its own.')
        yield value


def account_of(header: Header, body: Body, columns: Sequence[Column]) -> Account:
    titles = dict(enumerate(map(tidy, headings(header.cells))))
    spare = body.unused | {at for at, name in enumerate(header.named) if titles[at] and not name}
    notes = []
    for column in columns:
        blank = [number for number, cells in body.rows.items() if not tidy(cells.get(column.name, ""))]
        if column.name not in header.named:
            notes.append(f'There is no column "{column.name}", so every row has {column.default!r}.')
        elif blank and column.default != "":
            notes.append(f'"{column.name}" is empty in row {spans(blank)}, and read as {column.default!r}.')
    if hidden := sorted(header.source.hidden_rows & body.rows.keys()):
        notes.append(f"Hidden in the sheet, and read all the same: row {spans(hidden)}.")
    if header.source.hidden:
        notes.append("This sheet is hidden in the workbook.")
    return Account(
        sheet=header.source.sheet,
        rows_left_out=tuple(sorted(body.left_out.items())),
        columns_left_out=tuple(titles.get(at) or f"{letters(at)} (no heading)" for at in sorted(spare)),
        notes=tuple(notes),
    )
