"""The checked values of a table's rows, and an account of what was made of the sheet."""

from collections.abc import Sequence
from typing import Any

from designkit.base.cautions import caution
from designkit.base.errors import FileError
from designkit.sheets.cells import folded, letters, nature_of, tidy
from designkit.sheets.columns import KINDS, Column, Row, is_date, value_in
from designkit.sheets.numbers import decimal_mark, is_ambiguous, plain_text
from designkit.sheets.report import Account, spans
from designkit.sheets.rows import Body


def _shown(cell: str, value: Any) -> str | None:
    """What a number's cell shows, unless that is the plain number. An empty one shows any default but 0."""
    if type(value) not in (int, float):
        return None
    text = getattr(cell, "shows", None) if nature_of(cell) == "number" else tidy(cell).lstrip("'") or None
    return "" if not tidy(cell) and not value else None if text == plain_text(value) else text


def values_of(body: Body, column: Column, inferred_from: str) -> list[tuple[Any, Any]]:
    """Each row's value, and what it shows if that is not the plain value."""
    cells, row, seen, values = body.column(body.header.places.get(column.name)), Row(), dict[str, int](), []
    typed = [tidy(cell) for cell in cells.values() if nature_of(cell) != "number" and column.kind in (int, float)]
    mark = decimal_mark(typed)
    if not mark and column.kind is float and body.header.grid.separator in ",|" and not body.header.grid.title:
        mark = "." * all("." in text for text in typed if is_ambiguous(text))  # Between commas, a point is decimal.
    if column.kind is str and (dates := [number for number in cells if is_date(cells[number])]):
        caution(
            f'{body.place}, row {dates[0]}, column "{column.name}": the spreadsheet holds a date or a time, '
            f"{cells[dates[0]]}. If you typed something like 1-2, format the column as text, and type it again."
        )
    for number, cell in cells.items():
        row.place = f"{body.place}, row {number}"
        try:
            value = value_in(row, column, cell, mark)
        except FileError as error:
            if not inferred_from:
                raise
            raise FileError(
                f"{error} Schema.of took this column to hold {KINDS[column.kind]}, from {inferred_from} as it "
                "was then. If the cell is right, save it there, and run the cell with Schema.of again."
            ) from None
        if column.unique and (first := seen.setdefault(folded(str(value)), number)) != number:
            raise row.fault(column.name, f'"{value}" is already on row {first}. Each needs its own.')
        values.append((value, _shown(cell, value)))
    return values


def account_of(body: Body, columns: Sequence[Column]) -> Account:
    header, grid, notes = body.header, body.header.grid, []
    for column in columns:
        empty = [number for number, cell in body.column(header.places.get(column.name)).items() if not tidy(cell)]
        if column.name not in header.places:
            notes.append(f'There is no column "{column.name}", so every row has {column.default!r}.')
        elif empty and column.default != "":
            notes.append(f'"{column.name}" is empty in row {spans(empty)}, and read as {column.default!r}.')
    if hidden := sorted(grid.hidden_rows & body.rows.keys()):
        notes.append(f"Hidden in the sheet, and read all the same: row {spans(hidden)}.")
        caution(f'{grid.place}: row {spans(hidden)} is hidden, but is in play. To leave a row out, begin it with "# ".')
    notes += [f'"{name}" is hidden in the sheet.' for name, at in header.places.items() if at in grid.hidden_columns]
    unheaded = [at for at, each in enumerate(header.headings) if not each and "".join(body.column(at).values()).strip()]
    unread = (*header.unread, *(f"{letters(at)} (no heading)" for at in unheaded))
    return Account(grid.title, grid.other_sheets, tuple(sorted(body.left_out.items())), unread, tuple(notes))
