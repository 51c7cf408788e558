"""Which sheet holds a table, which row is its header, and which heading is which column."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice
from statistics import median_high
from typing import NamedTuple

from designkit.base.cautions import caution
from designkit.base.errors import FileError
from designkit.base.words import listed
from designkit.sheets.cells import MOST_COLUMNS, Grid, merged_from, tidy
from designkit.sheets.columns import Column
from designkit.sheets.numbers import amount_in

HEADER_WITHIN = 200


class Header(NamedTuple):
    grid: Grid
    number: int
    headings: list[str]
    places: dict[str, int]
    """Of the columns that are read."""

    @property
    def place(self) -> str:
        return f"{self.grid.place}, row {self.number}" if self.number else self.grid.place

    @property
    def unread(self) -> list[str]:
        return [heading for at, heading in enumerate(self.headings) if heading and at not in self.places.values()]


@lru_cache(maxsize=4096)
def _spelling(heading: str) -> tuple[str, str]:
    """A heading's letters and digits, and its symbols."""
    text = re.sub(r"(?<=[^\W\d])-(?=\w)|[\s_\ufe0f]", "", unicodedata.normalize("NFKC", tidy(heading)).casefold())
    word = "".join(sign for sign in text if unicodedata.category(sign)[0] in "LNM")
    return word, "".join(sign for sign in text if unicodedata.category(sign)[0] not in "LNM")


def _headings(cells: list[str]) -> list[str]:
    return ["" if merged_from(cell) == "left" else " ".join(tidy(cell).split()) for cell in cells[:MOST_COLUMNS]]


def columns_named(columns: Sequence[Column], headings: list[str]) -> list[str | None]:
    """ "Cost ($)" is the column "cost", unless another heading is just that. "Cost 🪵" is never "cost 🪨"."""
    spelt = [(_spelling(name), column.name) for column in columns for name in (column.name, *column.aliases)]
    exact, literal = dict(reversed(spelt)), {column.name for column in columns}
    named = [each if each in literal else exact.get(_spelling(each)) if each else None for each in headings]
    taken = set(named)
    for at, (word, symbols) in enumerate(map(_spelling, headings)):
        if word and not named[at]:
            near = {name for (letters, signs), name in spelt if letters == word and not (signs and symbols)} - taken
            named[at] = near.pop() if len(near) == 1 else None
    return named


def _row_that_names(columns: Sequence[Column], grid: Grid, within: int) -> Header:
    """The first of those that name the most columns."""
    best = Header(grid, 0, [], {})
    for number, cells in islice(grid.rows.items(), within):
        places = {name: at for at, name in enumerate(columns_named(columns, _headings(cells))) if name}
        if not best.number or len(places) > len(best.places):
            best = Header(grid, number, _headings(cells), places)
        if len(places) == len(columns):
            break
    return best


def _several_sheets(headers: Sequence[Header]) -> FileError:
    titles = [header.grid.title for header in headers]
    file = headers[0].grid.place.removesuffix(f', sheet "{titles[0]}"')
    sheets = listed(map(repr, titles), most=20)
    return FileError(
        f'{file} has a table that fits on each of the sheets {sheets}. Name one, as in "{file}#{titles[0]}".'
    )


def declared_header(columns: Sequence[Column], grids: Sequence[Grid], advice: str, within: int) -> Header:
    """Of the sheets that have every column with no default, the one that has the most of the others."""
    needed = [column.name for column in columns if column.default is None]
    tried = [_row_that_names(columns, grid, within) for grid in grids]
    fitting = [header for header in tried if header.places and header.places.keys() >= set(needed)]
    best = max(fitting or tried, key=lambda header: len(header.places))
    if not fitting:
        missing = [name for name in needed if name not in best.places]
        wanted = listed(map(repr, missing)) or listed((repr(column.name) for column in columns), "or")
        seen = f"It has {listed(map(repr, best.headings), most=12)}. {advice}" if best.number else "It is empty."
        raise FileError(f"{best.place}: the header needs {wanted}. {seen}".strip())
    if len(ties := [header for header in fitting if len(header.places) == len(best.places)]) > 1:
        raise _several_sheets(ties)
    for rival in tried:  # A renamed column leaves the current sheet a worse fit than an old copy of it.
        if 0 < len(lacking := best.places.keys() - rival.places.keys()) <= min(len(rival.places), len(rival.unread)):
            caution(
                f'{best.grid.place} is the one read. The sheet "{rival.grid.title}" nearly fits, but has '
                f"{listed(map(repr, rival.unread), most=6)} and no {listed(map(repr, sorted(lacking)), 'or')}. {advice} "
                f'To choose a sheet, put "#{best.grid.title}" or "#{rival.grid.title}" after the file\'s name.'
            )
    _check_headings(columns, best)
    return best


def _check_headings(columns: Sequence[Column], header: Header) -> None:
    named, spare = columns_named(columns, header.headings), {_spelling(each)[0]: each for each in header.unread}
    for column in columns:
        if named.count(column.name) > 1:
            raise FileError(f'{header.place}: two columns are both "{column.name}". Remove or rename one.')
        for word in (_spelling(name)[0] for name in (column.name, *column.aliases) if column.name not in named):
            if near := get_close_matches(word, spare, 1, 0.75) or [each for each in spare if word[2:] and word in each]:
                caution(
                    f'{header.place}: "{spare[near[0]]}" is left out, and every row has {column.default!r} for '
                    f'"{column.name}". If they are the same column, call it "{column.name}".'
                )


def _first_full_row(grid: Grid) -> Header | None:
    """The first row that is more than half as wide as the table, unless a fuller row of words soon follows."""
    rows = {number: _headings(cells) for number, cells in islice(grid.rows.items(), HEADER_WITHIN)}
    widths = {number: sum(map(bool, cells)) for number, cells in rows.items()}
    if len(rows) < 2:
        return None
    usual = max(median_high(widths.values()), min(2, sorted(widths.values())[-2]))
    comments = [number for number in rows if widths[number] == 1 and rows[number][0].startswith("# ")]
    numbers = [number for number in rows if 2 * widths[number] > usual and number not in comments]
    best, *later = numbers or list(rows)
    for number, below in zip(later[:5], later[1:], strict=False):
        figures = [[amount_in(cell) is not None for cell in rows[each]] for each in (number, below)]
        is_words = not any(figures[0]) and ("name" in map(str.lower, rows[number]) or any(figures[1]))
        if is_words and widths[number] > widths[best] and "name" not in map(str.lower, rows[best]):
            best = number
        elif "above" in map(merged_from, grid.rows[number]) and "left" in map(merged_from, grid.rows[best]):
            best = number if number == best + 1 else best  # The lower row of a header of two.
        if any(figures[0]) and widths[number] >= usual:
            break
    return Header(grid, best, rows[best], {heading: at for at, heading in enumerate(rows[best]) if heading})


def inferred_header(grids: Sequence[Grid]) -> Header:
    found = [header for grid in grids if (header := _first_full_row(grid))]
    if not found:
        raise FileError(f"{grids[0].place} needs a row of headings, and a row under it.")
    found = [header for header in found if len(header.places) > 1] or found  # A page of notes is one column.
    if len(found) > 1:
        raise _several_sheets(found)
    return found[0]
