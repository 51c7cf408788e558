"""The sheets of an .xlsx, .xls or .ods workbook, read by calamine."""

import datetime
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

from designkit.base.errors import FileError, suggest
from designkit.base.files import MEGABYTE
from designkit.sheets.cells import MOST_COLUMNS, Cell, Grid, cell_of, folded, letters, nature_of
from designkit.sheets.workbook_details import MOST_SHEET_ROWS, Survey, survey_ods, survey_xls, survey_xlsx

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


def _chosen(name: str, titles: list[str], visible: list[str], wanted: str) -> list[str]:
    if not titles:
        raise FileError(f"{name} has no sheet of cells.")
    named = [title for title in titles if title == wanted] or [
        each for each in titles if folded(each) == folded(wanted)
    ]
    if wanted and not named:
        raise FileError(f'{name} has no sheet "{wanted}". {suggest(wanted, titles)}')
    return named if wanted else visible or titles


def workbook_grids(name: str, content: bytes, wanted: str = "", usual: str = "") -> list[Grid]:
    """The sheet that is `wanted`; or else the `usual` one, if it is still there; or else all that are not hidden."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _blaming(name):
        archive = _archive(name, content) if content.startswith(b"PK") else None
        # calamine reads all the sheets of an .xls or .ods as it opens it, and those of an .xlsx one at a time.
        is_ods = archive and "content.xml" in archive.namelist()
        surveys = survey_xls(content) if archive is None else survey_ods(archive) if is_ods else {}
        for title, survey in surveys.items():
            _require_compact(f'{name}, sheet "{title}"', survey)
        if sum(survey.area for survey in surveys.values()) > 4 * _MOST_CELLS:
            raise FileError(f"{name} has more than {4 * _MOST_CELLS:,} cells, the most that designkit reads.")
        book, grids = CalamineWorkbook.from_filelike(io.BytesIO(content)), []
        sheets = {each.name: each.visible for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet}
        visible = [title for title in sheets if sheets[title] == SheetVisibleEnum.Visible]
        for title in _chosen(name, list(sheets), visible, wanted or usual * (usual in sheets)):
            survey = survey_xlsx(archive, title) if archive and not is_ods else surveys[title]
            _require_compact(place := f'{name}, sheet "{title}"', survey)
            grids.append(_grid(place, book.get_sheet_by_name(title), survey))
            grids[-1].other_sheets = tuple(other for other in sheets if other != title)
    return grids


def _cell(value: Any, shows: str | None) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Cell(str(value), "date")
    if isinstance(value, float) and float(f"{value:.15g}").is_integer():
        value = round(value)  # A spreadsheet shows 15 figures, so 0.1 * 30 is 3 there.
    return Cell(value[1:]) if isinstance(value, str) and re.match("'+# ", value) else cell_of(value, shows)


def _grid(place: str, sheet: Any, survey: Survey) -> Grid:
    height, width = survey.last_row[0] + 1, min(survey.last_column[1] + 1, MOST_COLUMNS)
    rows = [[""] * width for _ in range(height)]
    for row, values in enumerate(sheet.to_python(skip_empty_area=False)[:height]):
        rows[row][: len(values)] = [_cell(each, survey.shows.get((row, at))) for at, each in enumerate(values[:width])]
    for (row, column), cell in survey.missed.items():
        if column < width:
            rows[row][column] = cell
    for (top, left), (bottom, right) in survey.merges or sheet.merged_cell_ranges or []:
        if top < height and left < width and (first := rows[top][left]):
            below, beside = (
                Cell(first, nature_of(first), getattr(first, "shows", None), way) for way in ("above", "left")
            )
            for row in range(top, min(bottom + 1, height)):
                across = min(right + 1, width) - left - 1
                rows[row][left : left + across + 1] = [first if row == top else below, *[beside] * across]
    grid = Grid(place, dict(enumerate(rows, 1)), sheet.name, sums={(row + 1, at) for row, at in survey.sums})
    grid.hidden_rows, grid.hidden_columns = survey.hidden_rows, survey.hidden_columns
    if survey.last_column[1] >= MOST_COLUMNS:
        grid.cautions.append(f"{place} has cells beyond column {letters(MOST_COLUMNS - 1)}, which were not read.")
    if (
        spot := survey.blank_formula
    ):  # A program that cannot calculate writes the same as Excel does for a blank result.
        grid.cautions.append(
            f"{place}: the formula in {letters(spot[1])}{spot[0] + 1} is blank, and may never have been calculated. "
            "Open the file in a spreadsheet, and save it as .xlsx."
        )
    return grid
