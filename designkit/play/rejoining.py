"""A table's rows as a file holds them, and the way back from those to the designer's whole table."""

import dataclasses
from hashlib import sha256
from typing import Any

from designkit.draw.photos import from_sheets, is_a_picture
from designkit.play.outgoing import STAND_INS, count_column, cut, withheld
from designkit.rules.game import Game
from designkit.sheets.components import Components

_SPARE = "(no copies)"


def _spare(title: Any) -> dict[str, str]:
    """Marks the place of a row with no copies, so that the designer's own table can fill it again."""
    return {_SPARE: sha256(str(title).encode(errors="replace")).hexdigest()[:8]}


def outgoing_rows(game: Game, name: str) -> list[dict[str, Any]]:
    table, kept = getattr(game, name), withheld(game)[name]
    rows = iter(cut(table, kept).as_written())
    return [_spare(row[table.name_column]) if at in kept.rows else next(rows) for at, row in enumerate(table)]


def rejoined(rows: Any, usual: Game | None, name: str) -> Any:
    """Rows from a file, with what the designer's own table, in `usual`, would have kept back of them."""
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        return rows
    if usual is None or (kept := withheld(usual).get(name)) is None:
        return [row for row in rows if _SPARE not in row]
    table = getattr(usual, name)
    from_sheets.update(cell for row in table.cells for cell in row if isinstance(cell, str) and is_a_picture(cell))
    if rows in (outgoing_rows(usual, name), cut(table, kept).as_written(), table.as_data(), table.as_written()):
        return table
    title, count = table.name_column, count_column(usual, name)
    own: dict[str, list[tuple[int, dict[str, Any], dict[str, Any]]]] = {}
    every = cut(table, kept._replace(rows=frozenset())).as_written()
    for number, whole, sent in zip(table.row_numbers, table.as_written(), every, strict=True):
        own.setdefault(_spare(_value(whole[title]))[_SPARE], []).append((number, whole, sent))
    joined, numbers = [], []
    for row in rows:
        namesakes = own.get(str(row.get(_SPARE)) if _SPARE in row else _spare(_value(row.get(title)))[_SPARE])
        number, whole, sent = namesakes.pop(0) if namesakes else (0, {}, {})
        if _SPARE in row and not (whole and count):
            continue
        restored = {
            key: cell
            for key, cell in whole.items()
            if (row[key] in (_value(cell), _value(sent.get(key)), sent.get(key)) if key in row else key in kept.columns)
        }
        joined.append(whole | {count: 0} if _SPARE in row else row | restored)
        numbers.append(number)
    read = usual.rules[name].accept(name, _with_every_column(joined, table, kept.columns))
    # Namesakes go by their numbers in the sheet, in saved positions too.
    return dataclasses.replace(read, row_numbers=tuple(numbers)) if all(numbers) and len(numbers) == len(read) else read


def _with_every_column(rows: list[dict[str, Any]], table: Components, private: frozenset[str]) -> list[dict[str, Any]]:
    """A card that the sheet no longer has gets blanks. Where a column takes none, every row goes without it."""
    for column in table.schema.columns if table.schema else ():
        if column.name in private and not all(column.name in row for row in rows):
            is_fussy = column.default is None and (column.unique or column.between or column.among)
            blank = STAND_INS[column.kind] if column.default is None else column.default
            rows = [{column.name: blank} | row for row in rows]
            rows = [{key: cell for key, cell in row.items() if key != column.name or not is_fussy} for row in rows]
    return [{key: row[key] for key in table.header if key in row} | row for row in rows]


def _value(cell: Any) -> Any:
    return cell.get("value") if isinstance(cell, dict) else cell
