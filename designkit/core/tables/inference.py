"""Columns worked out from a table itself, for a designer who has declared none."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from designkit.core.cautions import caution
from designkit.core.errors import FileError
from designkit.core.tables.body import Body, body_under
from designkit.core.tables.cells import MOST_COLUMNS, Rows, merged_from
from designkit.core.tables.columns import (
    KINDS,
    TRUTH_MARKS,
    TRUTH_WORDS,
    Column,
    amount_in,
    fraction_in,
    tidy,
    truth_key,
)
from designkit.core.tables.headers import Header, as_source, columns_named, first_rows, headings
from designkit.core.tables.totals import leave_out_totals
from designkit.core.words import listed


def _name(cell: str) -> str:
    return " ".join(tidy(cell).split())


def _width(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in headings(cells))


def _has_numbers(cells: list[str]) -> bool:
    return any(amount_in(tidy(cell)) is not None for cell in cells)


def _heads_numbers(cells: list[str], below: list[str]) -> bool:
    return not _has_numbers(cells) and _has_numbers([under for cell, under in zip(cells, below, strict=False) if cell])


def _header_in(name: str, rows: Rows) -> tuple[Header | None, int, FileError | None]:
    """The first row that is about as wide as those below, and how many rows have as many cells as it."""
    first, rest, error = first_rows(rows)
    source = as_source(name)
    plain = [at for at, (_, cells) in enumerate(first) if not re.match(r"# |sep=.?$", cells[0]) or _width(cells) > 1]
    if len(plain) < 2:
        return None, 0, error
    widths = sorted(_width(first[at][1]) for at in plain)
    usual = widths[len(widths) // 2]
    at = next(at for at in plain if _width(first[at][1]) > usual / 2 and _width(first[at][1]) >= min(2, usual))
    if _width(first[at][1]) == 1 and at + 2 < len(first) and _width(first[at + 1][1]) > 1:
        at += 1
    for later in range(at + 1, min(at + 6, len(first) - 1)):  # A title may have a date or a version beside it.
        if _width(first[later][1]) > _width(first[at][1]) and _heads_numbers(first[later][1], first[later + 1][1]):
            at = later
        if _has_numbers(first[later][1]) and _width(first[later][1]) >= usual:
            break
    below = first[at + 1][1] if at + 1 < len(first) else []
    if "above" in map(merged_from, below) and "left" in map(merged_from, first[at][1]):
        at += 1  # The lower row of a header of two.
    number, cells = first[at]
    named = [_name(cell) or None for cell in headings(cells)[:MOST_COLUMNS]]
    header = Header(source, number, cells, named, [above for above, _ in first[:at]], chain(first[at + 1 :], rest))
    return (header if at + 1 < len(first) else None), sum(len(row) == len(cells) for _, row in first[at:]), error


def _only_header(file: str, ways: Iterable[tuple[str, Rows]]) -> Header:
    tried = [_header_in(*way) for way in ways]
    errors = [error for _, _, error in tried if error]
    found = [(header, alike) for header, alike, _ in tried if header]
    if not found or (errors and found[0][0].source.sheet):
        raise errors[0] if errors else FileError(f"{file} needs a row of headings, and a row under it.")
    if not found[0][0].source.sheet:
        return max(found, key=lambda each: (each[0].matches > 1, each[1], each[0].matches))[0]
    sheets = [header for header, _ in found if not header.source.hidden] or [header for header, _ in found]
    sheets = [header for header in sheets if header.matches > 1] or sheets  # A page of notes is one column.
    if len(sheets) > 1:
        raise several_sheets(file, sheets)
    return sheets[0]


def several_sheets(file: str, headers: Sequence[Header]) -> FileError:
    titles = [header.source.sheet for header in headers]
    return FileError(
        f"{file} has a table that fits on each of the sheets {listed((f'{title!r}' for title in titles), most=20)}. "
        f'Name one, as in "{file}#{titles[0]}".'
    )


def _kind_of(text: str) -> type:
    if text.casefold() in TRUTH_WORDS:
        return bool
    amount = amount_in(text)
    if amount is None or re.fullmatch(r"0\d+|\d{16,}|\d+[eE]\d+", text):  # 007 and 1e3 are codes.
        return str
    return int if "%" not in text and amount == amount.to_integral_value() else float


def _kinds_of(texts: Sequence[str]) -> list[type]:
    """A letter or a fraction is known by its company: N may be north, and 2/3 an attack and a defence."""
    kinds, keys = list(map(_kind_of, texts)), list(map(truth_key, texts))
    marks = {key for key in keys if key in TRUTH_MARKS} - {"0", "1"}
    all_truths = all(key in TRUTH_WORDS or key in marks for key in keys)
    are_truths = {"y", "n"} <= marks or (all_truths and ({"t", "f"} <= marks or not marks & {"t", "f", "x"}))
    kinds = [bool if are_truths and key in marks else kind for key, kind in zip(keys, kinds, strict=True)]
    parts = [fraction_in(text) is not None for text in texts]
    numbers = [part or kind in (int, float) for part, kind in zip(parts, kinds, strict=True)]
    proper = all(
        int(found[1]) < int(found[2]) for text in texts if (found := re.fullmatch(r"(\d{1,9}) ?/ ?(\d{1,9})", text))
    )
    return [float] * len(texts) if any(parts) and not all(parts) and all(numbers) and proper else kinds


def _texts(body: Body, name: str) -> dict[int, str]:
    return {number: text for number, cells in body.rows.items() if (text := tidy(cells.get(name, "")))}


def _column(header: Header, body: Body, name: str) -> Column:
    texts = _texts(body, name)
    kinds = dict(zip(texts, _kinds_of(list(texts.values())), strict=True))
    found = set(kinds.values())
    kind = float if found == {int, float} else found.pop() if len(found) == 1 else str
    if kind is str:
        odd = [number for number in texts if kinds[number] is str]
        if odd and len(odd) <= len(texts) / 2 and not all(amount_in(texts[number]) is not None for number in odd):
            caution(f'{header.source}: "{name}" is read as text, since row {odd[0]} has "{texts[odd[0]]:.40}" in it.')
        return Column(
            name, default=None if name == next(filter(None, header.named)) and len(texts) == len(body.rows) else ""
        )
    if fractions := [number for number, text in texts.items() if fraction_in(text) is not None]:
        text = texts[fractions[0]]
        caution(
            f'{header.source}, row {fractions[0]}: "{text}" in "{name}" is read as {float(fraction_in(text) or 0):.4g}. '
            f'To settle it, pass dk.Column("{name}", float) or dk.Column("{name}", str) to Schema.of.'
        )
    blank = [number for number in body.rows if number not in texts]
    if blank and re.fullmatch(r"(?i)count|copies|qty\.?|quantity|amount|number|#", name):
        caution(
            f'{header.source}, row {blank[0]}: "{name}" is empty, which is read as 0. For 1, pass '
            f'dk.Column("{name}", int, default=1) to Schema.of.'
        )
    return Column(name, kind, default=kind() if blank else None)


def inferred_columns(file: str, ways: Iterable[tuple[str, Rows]], declared: Sequence[Column]) -> list[Column]:
    header = _only_header(file, ways)
    names = [name for name in header.named if name]
    place = f"{header.source}, row {header.number}"
    for name, count in Counter(names).items():
        if count > 1:
            raise FileError(f'{place}: two columns are both "{name}". Remove or rename one.')
    body = body_under(header, [])
    numeric = []
    for name in names:
        kinds = _kinds_of(list(_texts(body, name).values()))
        if kinds and kinds.count(int) + kinds.count(float) > len(kinds) / 2:
            numeric.append(name)
    if any(amount_in(name) is not None for name in numeric):
        caution(f"{place} is taken as the header, though it holds numbers. If it is not, add a row of headings.")
    leave_out_totals(header, body, numeric)
    own = {column.name: column for column in declared}
    columns = [
        own.pop(known) if known in own else _column(header, body, name)
        for name, known in zip(names, columns_named(declared, names), strict=True)
    ]
    for number, cells in body.rows.items():
        if numeric and sum(bool(tidy(cell)) for cell in cells.values()) == 1:
            caution(f'{header.source}, row {number} has one cell, and is kept. If it is a note, begin it with "# ".')
            break
    return [*columns, *own.values()]


def columns_of_data(
    columns: Sequence[Column], rows: Sequence[Mapping[str, Any]], file: str, declared: Container[str]
) -> list[Column] | None:
    """The columns of a table that was saved when its file had others, or None if the rows are not like such a table."""
    known = {column.name: column for column in columns}
    if not rows or any(row.keys() != rows[0].keys() for row in rows) or not known.keys() & rows[0].keys():
        return None
    fitted = []
    for name in rows[0]:
        kinds, now = {type(row[name]) for row in rows}, known.get(name)
        if not isinstance(name, str) or not kinds <= KINDS.keys():
            return None
        kind = float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else None
        typed_as_text = now and kind is str and set(_kinds_of([row[name] for row in rows])) <= {now.kind, int}
        if now and (name in declared or typed_as_text or kind in (None, now.kind) or (kind, now.kind) == (int, float)):
            fitted.append(now._replace(default="") if now.kind is str and name not in declared else now)
        elif kind is None:
            return None
        else:
            if now and (kind, now.kind) != (float, int):
                caution(f'This table has {KINDS[kind]} for "{name}", where {file} has {KINDS[now.kind]}.')
            fitted.append(Column(name, kind, default="" if kind is str else None))
    fitted += [column for column in columns if column.name in declared and column.name not in rows[0]]
    if lacking := [repr(name) for name in known if name not in rows[0] and name not in declared]:
        caution(f"This table has no {listed(lacking)}, which {file} has.")
    places = {name: at for at, name in enumerate(known)}
    return sorted(fitted, key=lambda column: places.get(column.name, len(places)))
