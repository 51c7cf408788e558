"""Columns worked out from a table itself, for a designer who has declared none."""

import re
from collections.abc import Collection, Container, Mapping, Sequence
from typing import Any

from designkit.base.cautions import caution
from designkit.base.words import listed
from designkit.sheets.cells import letters, nature_of, tidy
from designkit.sheets.columns import KINDS, TRUTH_WORDS, TRUTHS, Column, truth_key
from designkit.sheets.headers import columns_named
from designkit.sheets.headings import heads
from designkit.sheets.numbers import CURRENCY, amount_in, decimal_mark, fraction_in
from designkit.sheets.report import spans
from designkit.sheets.rows import Body


def _is_number(text: str) -> bool:
    return amount_in(text) is not None and not re.fullmatch(r"0\d+|\d{16,}|\d+[eE]\d+", text)  # 007 and 1e3 are codes.


def kind_of(cells: Collection[str]) -> type:
    """The kind that all of them have. N may be north, and 2/3 an attack and a defence, so each needs company."""
    texts = [text for cell in cells if (text := tidy(cell))]
    marks = set(map(truth_key, texts)) - TRUTH_WORDS.keys()
    if texts and marks <= TRUTHS.keys() - {"0", "1"} and (marks >= {"t", "f"} or not marks & {"t", "f", "x"}):
        return bool
    numbers = [text for text in texts if _is_number(text)]
    if not numbers or len(set(CURRENCY.findall("".join(texts)))) > 1:
        return str
    if len(numbers) < len(texts):
        return float if all(_is_number(text) or fraction_in(text) is not None for text in texts) else str
    mark, shown = decimal_mark(numbers) or ".", "".join(getattr(cell, "shows", None) or cell for cell in cells)
    amounts = [amount_in(text, mark) or 0 for text in numbers]
    return float if "%" in shown or any(amount != int(amount) for amount in amounts) else int


def inferred_columns(body: Body, declared: Sequence[Column]) -> list[Column]:
    own, columns, names = {column.name: column for column in declared}, [], list(body.header.places)
    for name, known in zip(names, columns_named(declared, names), strict=True):
        cells = body.column(body.header.places[name]).values()
        kind, is_full = kind_of(cells), all(map(tidy, cells))
        is_needed = is_full and (kind is not str or name == names[0] or heads("name", name))
        default = None if is_needed else 1 if kind is int and heads("count", name) else kind()
        columns.append(own.pop(known) if known in own else Column(name, kind, default))
    return [*columns, *own.values()]


def doubt_column(body: Body, column: Column) -> None:
    """Warns where the designer may have meant something else by an inferred column."""
    name, cells = column.name, body.column(body.header.places[column.name])
    texts = {number: text for number, cell in cells.items() if (text := tidy(cell))}
    settle = f'To settle it, give Schema.of dk.Column("{name}", {column.kind.__name__}'
    odd = [number for number, text in texts.items() if amount_in(text) is None]
    if column.kind is str and len(set(CURRENCY.findall("".join(texts.values())))) > 1:
        odd = odd or list(texts)[-1:]
    if column.kind is str and odd and (2 * len(odd) <= len(texts) or heads("count", name)):
        caution(f'{body.place}: "{name}" is read as text, since row {odd[0]} has "{texts[odd[0]]:.40}" in it.')
    if column.kind not in (int, float):
        return
    if amount_in(name) is not None:
        caution(f"{body.header.place} is taken as the header, though it holds numbers. If it is not, add headings.")
    if empty := [number for number in cells if number not in texts]:
        advice = f"{settle}, default={column.default})."
        caution(f'{body.place}, row {spans(empty)}: "{name}" is empty, which is read as {column.default}. {advice}')
    lists = r"|^\d,\d$" * (body.header.grid.separator != ";")  # "2,3" may be a list of two.
    for number, text in texts.items():
        if nature_of(cells[number]) != "number" and (number in odd or re.search(r"^\(|\d-$" + lists, text)):
            advice = f'{settle}) or dk.Column("{name}", str).'
            amount = float(amount_in(text) or fraction_in(text) or 0)
            caution(f'{body.place}, row {number}: "{text}" in "{name}" is read as {amount:.4g}. {advice}')
            break


def doubt_layout(body: Body) -> None:
    """Warns of a column with no heading, and of a row that may be a note or the title of a section."""
    for at in set(range(len(body.header.headings))) - set(body.headed):
        if all(tidy(cell) and not cell.isdigit() for cell in body.column(at).values()):
            caution(f"{body.header.place}: column {letters(at)} has no heading, so it is left out.")
    filled = {number: sum(bool(tidy(cells[at])) for at in body.headed) for number, cells in body.rows.items()}
    if (lone := [number for number in filled if filled[number] == 1]) and len(body.headed) > 2:
        caution(f'{body.place}, row {spans(lone)} has one cell, and is kept. If it is a note, begin it with "# ".')


def columns_of_data(
    columns: Sequence[Column], rows: Sequence[Mapping[str, Any]], file: str, declared: Container[str]
) -> Sequence[Column]:
    """The columns of a table that was saved when its file had others, or had other kinds of cell."""
    known = {column.name: column for column in columns}
    if not rows or any(row.keys() != rows[0].keys() for row in rows) or not known.keys() & rows[0].keys():
        return columns
    fitted = {column.name: column for column in columns if column.name in declared or column.name in rows[0]}
    for name in (name for name in rows[0] if name not in declared):
        kinds, now = {type(row[name]) for row in rows}, known.get(name)
        kind = float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 and kinds <= KINDS.keys() else None
        as_typed = kind_of([row[name] for row in rows]) if kind is str and now and now.kind is not str else kind
        if now and (as_typed in (None, now.kind) or (as_typed, now.kind) == (int, float)):
            fitted[name] = now._replace(default="") if now.kind is str else now
        elif kind and isinstance(name, str):
            if now and (kind, now.kind) != (float, int):
                caution(f'This table has {KINDS[kind]} for "{name}", where {file} has {KINDS[now.kind]}.')
            fitted[name] = Column(name, kind, default="" if kind is str else None)
    if lacking := [repr(name) for name in known if name not in fitted and not heads("notes", name)]:
        caution(f"This table has no {listed(lacking)}, which {file} has.")
    return list(fitted.values())
