"""Which sheet or separator holds a table, which row is its header, and which heading is which column."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from designkit.core.cautions import caution
from designkit.core.errors import FileError
from designkit.core.tables.cells import MOST_COLUMNS, Rows, Source, merged_from
from designkit.core.tables.columns import Column, tidy
from designkit.core.words import listed

HEADER_WITHIN = 200
Numbered = tuple[int, list[str]]


class Header(NamedTuple):
    source: Source
    number: int
    cells: list[str]
    named: list[str | None]
    """The column that each cell names."""
    above: list[int]
    rows: Rows
    """Those below it."""

    @property
    def matches(self) -> int:
        return len(set(self.named) - {None})


@lru_cache(maxsize=4096)
def spelling(heading: str) -> tuple[str, str]:
    """A heading's letters and digits, and its symbols."""
    text = re.sub(r"(?<=[^\W\d])-(?=\w)|[\s_\ufe0f]", "", unicodedata.normalize("NFKC", tidy(heading)).casefold())
    word = "".join(sign for sign in text if unicodedata.category(sign)[0] in "LNM")
    return word, "".join(sign for sign in text if unicodedata.category(sign)[0] not in "LNM")


def headings(cells: list[str]) -> list[str]:
    return ["" if merged_from(cell) == "left" else cell for cell in cells]


def columns_named(columns: Sequence[Column], cells: list[str]) -> list[str | None]:
    """ "Cost ($)" is the column "cost", unless another heading is just that. "Cost 🪵" is never "cost 🪨"."""
    spelt = [(spelling(name), column.name) for column in columns for name in (column.name, *column.aliases)]
    exact = dict(reversed(spelt))
    cells = headings(cells)[:MOST_COLUMNS]
    literal = {column.name for column in columns}
    named = [cell if cell in literal else exact.get(spelling(cell)) if cell.strip() else None for cell in cells]
    taken = set(named)
    for at, (word, symbols) in enumerate(map(spelling, cells)):
        if word and not named[at]:
            near = {name for (letters, signs), name in spelt if letters == word and not (signs and symbols)} - taken
            named[at] = str(near.pop()) if len(near) == 1 else None
    return [name and str(name) for name in named]


def first_rows(rows: Rows) -> tuple[list[Numbered], Rows, FileError | None]:
    """The rows in which a header may be; those after them; and what stopped the reading, if anything did."""
    first: list[Numbered] = []
    try:
        for row in islice((row for row in rows if "".join(row[1]).strip()), HEADER_WITHIN):
            first.append(row)
    except FileError as error:
        return first, _raising(error), error
    return first, rows, None


def _raising(error: FileError) -> Rows:
    yield from ()
    raise error


def _best_row(columns: Sequence[Column], source: Source, first: list[Numbered], rest: Rows) -> Header:
    """The first row with every needed column, or else the nearest to one."""
    needed = {column.name for column in columns if column.default is None}
    best, best_at, best_rank = Header(source, 0, [], [], [], rest), 0, (False, -1)
    for at, (number, cells) in enumerate(first):
        # Only a title, or the upper row of a header of two, gives way to a later row.
        lower_half = at == best_at + 1 and any(merged_from(cell) == "above" for cell in cells)
        if best_rank[0] and not lower_half and sum(bool(cell.strip()) for cell in headings(best.cells)) > 1:
            break
        named = columns_named(columns, cells)
        rank = (any(named) and needed <= set(named), len(set(named) - {None}))
        if rank > best_rank:
            above = [earlier for earlier, _ in first[:at]]
            best, best_at, best_rank = (
                Header(source, number, cells, named, above, chain(first[at + 1 :], rest)),
                at,
                rank,
            )
    return best


def as_source(name: str) -> Source:
    return name if isinstance(name, Source) else Source(name)


def _spare(header: Header) -> list[str]:
    return [
        tidy(cell) for cell, name in zip(headings(header.cells), header.named, strict=False) if tidy(cell) and not name
    ]


def _after_a_rename(inferred: bool) -> str:
    if inferred:
        return "If a column was renamed, run the cell with Schema.of again."
    return "If a column was renamed, give its dk.Column the new name, or let dk.Schema.of(file) take the sheet's own."


def _mind_near_misses(chosen: Header, tried: list[Header], inferred: bool) -> None:
    """A renamed column leaves the current sheet a worse fit than an old copy of it."""
    for rival in tried:
        lacking = [name for name in chosen.named if name and name not in rival.named]
        if (
            rival.source.sheet
            and not rival.source.hidden
            and 0 < len(lacking) <= min(rival.matches, len(_spare(rival)))
        ):
            news = (
                f'The sheet "{rival.source.sheet}" nearly fits, but has {listed(map(repr, _spare(rival)), most=6)} and no '
                f"{listed(map(repr, lacking), 'or')}. {_after_a_rename(inferred)} "
                f'To choose a sheet, put "#{chosen.source.sheet}" or "#{rival.source.sheet}" after the file\'s name.'
            )
            if chosen.source.hidden:
                raise FileError(f"{chosen.source} fits, but is hidden. {news}")
            caution(f"{chosen.source} is the one read. {news}")


def best_headers(columns: Sequence[Column], ways: Iterable[tuple[str, Rows]], inferred: bool = False) -> list[Header]:
    """The ways of reading that match the most columns. Several are sheets that tie."""
    needed = [column.name for column in columns if column.default is None]
    tried, broken = [], []
    for name, rows in ways:
        first, rest, error = first_rows(rows)
        tried.append(_best_row(columns, as_source(name), first, rest))
        if error:  # Quotation marks make sense under the right separator alone.
            broken.append((tried[-1].source, error))
    fitting = [header for header in tried if header.matches and set(needed) <= set(header.named)]
    if not fitting:
        nearest = max(tried, key=lambda header: (header.matches, len(header.cells)), default=None)
        if nearest is None:
            raise FileError("The workbook has no sheet of cells.")
        if broken and not nearest.matches:
            raise broken[0][1]
        missing = [name for name in needed if name not in nearest.named]
        wanted = listed(map(repr, missing)) or listed((repr(column.name) for column in columns), "or")
        seen = f"It has {listed(map(repr, nearest.cells), most=12)}." if nearest.cells else "It is empty."
        place = f"{nearest.source}, row {nearest.number}" if nearest.cells else nearest.source
        advice = f" {_after_a_rename(inferred)}" if nearest.source.is_file and _spare(nearest) else ""
        raise FileError(f"{place}: the header needs {wanted}. {seen}{advice}")
    for source, error in broken:
        if source.sheet and not source.hidden:
            caution(f"A sheet was passed over. {error}")

    def rank(header: Header) -> tuple[bool, int, int]:
        return not header.source.hidden, header.matches, len(header.cells) if header.source.separator else 0

    best = [header for header in fitting if rank(header) == max(map(rank, fitting))]
    if len(best) == 1:
        _mind_near_misses(best[0], tried, inferred)
    return best if best[0].source.sheet else best[:1]


def check_headings(columns: Sequence[Column], header: Header) -> None:
    place = f"{header.source}, row {header.number}"
    cells = zip(headings(header.cells), header.named, strict=False)
    spare = {spelling(cell)[0]: tidy(cell) for cell, name in cells if not name and spelling(cell)[0]}
    for column in columns:
        if header.named.count(column.name) > 1:
            raise FileError(f'{place}: two columns are both "{column.name}". Remove or rename one.')
        if column.name not in header.named:
            words = [word for name in (column.name, *column.aliases) if (word := spelling(name)[0])]
            near = [match for word in words for match in get_close_matches(word, spare, 1, 0.75)]
            near += [heading for heading in spare for word in words if len(word) > 2 and word in heading]
            if near:
                caution(
                    f'{place}: "{spare[near[0]]}" is left out, and every row has {column.default!r} for '
                    f'"{column.name}". If they are the same column, call it "{column.name}".'
                )
