"""The sheets of an .xlsx, .xls or .ods workbook, read by calamine."""

import datetime
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from zipfile import ZipFile

from designkit.core.errors import FileError
from designkit.core.files import MEGABYTE
from designkit.core.tables.cells import MOST_COLUMNS, Cell, Rows, Source, as_text, letters, nature_of
from designkit.core.tables.survey import MOST_SHEET_ROWS, Survey, survey_ods, survey_xls, survey_xlsx

_MOST_UNPACKED_MEGABYTES = 100
_MOST_CELLS = 5_000_000


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except (FileError, KeyboardInterrupt, SystemExit, ImportError):
        raise
    except BaseException as error:  # A panic in calamine is not an Exception.
        raise FileError(
            f"{name} is not a readable workbook ({error}). Save it again as .xlsx, .ods or CSV, with no password."
        ) from None


def _require_compact(place: str, survey: Survey) -> None:
    if survey.last_row[0] >= MOST_SHEET_ROWS or survey.area > _MOST_CELLS:
        row, column = survey.last_column if survey.last_column[1] >= MOST_COLUMNS else survey.last_row
        raise FileError(
            f"{place} reaches to cell {letters(column)}{row + 1}. designkit reads {MOST_SHEET_ROWS:,} rows and "
            f"{_MOST_CELLS:,} cells at most, empty ones included. Delete what lies far from the table."
        )


def _archive(name: str, content: bytes) -> ZipFile:
    archive = ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_MEGABYTES * MEGABYTE:
        raise FileError(f"{name} unpacks to more than {_MOST_UNPACKED_MEGABYTES} MB, the most that designkit reads.")
    if not {"content.xml", "xl/workbook.xml"} & {part.lower().replace("\\", "/") for part in archive.namelist()}:
        raise ValueError("it is not .xlsx, .xls or .ods")
    return archive


def workbook_sheets(name: str, content: bytes) -> Iterator[tuple[Source, Rows]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _blaming(name):
        archive = _archive(name, content) if content.startswith(b"PK") else None
        # calamine reads all the sheets of an .xls or .ods as it opens it, and those of an .xlsx one at a time.
        surveys = survey_xls(content) if archive is None else []
        titled = survey_ods(archive) if archive and "content.xml" in archive.namelist() else {}
        for number, survey in enumerate(surveys, 1):
            _require_compact(f"{name}, sheet {number}", survey)
        for title, survey in titled.items():
            _require_compact(f'{name}, sheet "{title}"', survey)
        if sum(survey.area for survey in [*surveys, *titled.values()]) > 4 * _MOST_CELLS:
            raise FileError(f"{name} has more than {4 * _MOST_CELLS:,} cells, the most that designkit reads.")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    def surveyed(at: int, title: str) -> Survey:
        return surveys[at] if archive is None else titled[title] if titled else survey_xlsx(archive, title)

    for at, sheet in enumerate(book.sheets_metadata):
        if sheet.typ == SheetTypeEnum.WorkSheet:
            hidden = sheet.visible != SheetVisibleEnum.Visible
            source = Source(f'{name}, sheet "{sheet.name}"', sheet=sheet.name, hidden=hidden)
            yield source, _rows(source, book, partial(surveyed, at, sheet.name))


def _cell(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Cell(str(value), "date")
    if isinstance(value, float) and not value.is_integer():
        shown = float(f"{value:.15g}")  # A spreadsheet shows 15 figures, so 0.1 * 30 is 3 there.
        return Cell(as_text(shown if shown.is_integer() else value), "number")
    return as_text(value)


def _rows(source: Source, book: Any, surveyed: Callable[[], Survey]) -> Rows:
    with _blaming(source):
        survey = surveyed()
        _require_compact(source, survey)
        sheet = book.get_sheet_by_name(source.sheet)
        grid = [[_cell(value) for value in row[:MOST_COLUMNS]] for row in sheet.to_python(skip_empty_area=False)]
        merges = survey.merges or sheet.merged_cell_ranges or []
    source.hidden_rows = survey.hidden_rows
    height, width = survey.last_row[0] + 1, min(survey.last_column[1] + 1, MOST_COLUMNS)
    if survey.last_column[1] >= MOST_COLUMNS:
        source.cautions.append(f"{source} has cells beyond column {letters(MOST_COLUMNS - 1)}, which were not read.")
    if spot := survey.maybe_uncalculated:
        source.cautions.append(
            f"{source}: every formula is blank, such as that in {letters(spot[1])}{spot[0] + 1}. If they were never "
            "calculated, open the file in a spreadsheet, and save it again."
        )
    grid = [row + [""] * (width - len(row)) for row in grid + [[]] * (height - len(grid))]
    for (row, column), cell in survey.missed.items():
        if column < width:
            grid[row][column] = cell
    for (top, left), (bottom, right) in merges:
        if top < height and left < width and (first := grid[top][left]):
            below, beside = (Cell(first, nature_of(first), way) for way in ("above", "left"))
            for row in range(top, min(bottom + 1, height)):
                across = min(right + 1, width) - left - 1
                grid[row][left : left + across + 1] = [first if row == top else below, *[beside] * across]
    yield from enumerate(grid, 1)
