"""A cell of a component table as a rule, named by its table, row and column: "cards.Witch.cost"."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from designkit.base.errors import FileError, RuleError, suggest
from designkit.base.words import listed, spoken
from designkit.rules.rule import Rule, rule
from designkit.sheets.cells import cell_of, folded
from designkit.sheets.columns import Column, Row, value_in
from designkit.sheets.components import Components
from designkit.sheets.numbers import amount_in, format_like, formatted
from designkit.sheets.report import cell_change

if TYPE_CHECKING:
    from designkit.rules.game import Game

_MOST_WRITTEN = 12
"""A table with more changed cells than this is written out whole."""


class CellRule(NamedTuple):
    rule: str
    table: Components
    row: int
    at: int
    """Its column's place."""

    @property
    def row_name(self) -> str:
        return self.table.names[self.row]

    @property
    def name(self) -> str:
        return f"{self.rule}.{self.row_name}.{self.column.name}"

    @property
    def title(self) -> str:
        return f"{self.row_name}: {spoken(self.column.name)}"

    @property
    def value(self) -> Any:
        return self.table.cells[self.row][self.at]

    @property
    def column(self) -> Column:
        name, declared = self.table.header[self.at], self.table.schema.columns if self.table.schema else ()
        return next((column for column in declared if column.name == name), Column(name, type(self.value)))

    @property
    def usual_range(self) -> tuple[Any, Any]:
        """Of a number: its column's values and half as much again, within the column's bounds."""
        values = [cells[self.at] for cells in self.table.cells]
        low, high = min(0, *values), max(0, *values)
        margin = (high - low) / 2 or 1
        margin = round(margin) + 1 if self.column.kind is int else margin
        least, most = self.column.between or (-float("inf"), float("inf"))
        return max(least, low - margin * (low < 0)), min(most, high + margin)

    def worded(self, value: Any) -> str:
        return cell_change(self.row_name, self.column.name, value)

    def accept(self, value: Any) -> Any:
        value = value.tolist() if hasattr(value, "tolist") else value
        try:
            return value_in(Row(), self.column, cell_of(value), "")
        except FileError as error:
            raise RuleError(f"{self.name} cannot be {value!r}: {str(error).partition(': ')[2]}") from None

    def as_rule(self, of: Rule) -> Rule:
        """`of` is its table's rule."""
        column, sentence = self.column, f"The {spoken(self.column.name)} of {self.row_name}"
        between = column.between and (column.kind(column.between[0]), column.kind(column.between[1]))
        among = tuple(map(self.accept, column.among)) or None
        return rule(self.value, sentence, between=None if among else between, among=among, mark=of.mark)


def is_cell(name: object) -> bool:
    return isinstance(name, str) and "." in name


def tables_of(game: "Game") -> dict[str, Components]:
    tables = {name: game.table(name) for name, each in game.rules.items() if each.read}
    return {name: table for name, table in tables.items() if isinstance(table, Components)}


def table_named(game: "Game", name: str) -> tuple[str, Components]:
    tables = tables_of(game)
    if (found := _place(name, list(tables))) is None:
        raise RuleError(f'{type(game).__name__} has no component table "{name}". {suggest(name, tables)}')
    return list(tables.items())[found]


def _place(name: str, names: list[str] | tuple[str, ...]) -> int | None:
    if name in names:
        return names.index(name)
    return next((at for at, each in enumerate(names) if folded(spoken(each)) == folded(spoken(name))), None)


def cell_named(game: "Game", name: str) -> CellRule:
    first, *rest = str(name).split(".")
    if len(rest) < 2:
        raise RuleError(f'A cell is named by its table, row and column, as in "cards.Witch.cost", not "{name}".')
    title, table = table_named(game, first)
    # A row's name may hold a full stop, as "Mr. Mint" does, and so may a column's.
    ways = [(".".join(rest[:cut]), ".".join(rest[cut:])) for cut in range(len(rest) - 1, 0, -1)]
    numbered = [f"row {number}" for number in table.row_numbers]
    for row, column in ways:
        if (at := _place(column, table.header)) is None:
            continue
        for names in (table.names, numbered):
            if (found := _place(row, names)) is not None:
                return CellRule(title, table, found, at)
        if namesakes := [f'"{each}"' for each in table.names if folded(each).startswith(f"{folded(row)} (row ")]:
            raise RuleError(
                f'The table {title} has {len(namesakes)} rows called "{row}". Write {listed(namesakes, "or", 6)}.'
            )
        raise RuleError(f'The table {title} has no row "{row}". {suggest(row, table.names)}')
    raise RuleError(f'The table {title} has no column "{rest[-1]}". {suggest(rest[-1], table.header)}')


def number_cells(game: "Game") -> Iterator[CellRule]:
    for title, table in tables_of(game).items():
        for row, cells in enumerate(table.cells):
            yield from (CellRule(title, table, row, at) for at, cell in enumerate(cells) if type(cell) in (int, float))


def tables_with(game: "Game", changes: Mapping[str, Any]) -> dict[str, Components]:
    """The tables that those cells are in, with their new values."""
    rows: dict[str, list[tuple[Any, ...]]] = {}
    for name, value in changes.items():
        cell = cell_named(game, name)
        cells, value = rows.setdefault(cell.rule, list(cell.table.cells)), cell.accept(value)
        if cell.column.unique and any(row[cell.at] == value for at, row in enumerate(cells) if at != cell.row):
            raise RuleError(f"{cell.name} cannot be {value!r}, since another row has that {cell.column.name}.")
        cells[cell.row] = (*cells[cell.row][: cell.at], value, *cells[cell.row][cell.at + 1 :])
    return {title: edited(game.table(title), tuple(cells)) for title, cells in rows.items()}


def _restyled(row: Row, cells: tuple[Any, ...]) -> dict[str, tuple[Any, str]]:
    """A number that has changed is written as it was before, so that 25% becomes 30%, unless that would round it."""
    texts = dict(row.texts)
    for name, value in zip(row, cells, strict=True):
        text = name in texts and value != row[name] and formatted(value, format_like(row.text(name)))
        if text and value in (float(amount_in(text, mark) or 0) for mark in ".,"):
            texts[name] = value, text
    return texts


def edited(table: Components, cells: tuple[tuple[Any, ...], ...], texts: tuple[Any, ...] = ()) -> Components:
    origin = table.edited_from or table
    if cells == origin.cells and texts in ((), origin.texts):
        return origin
    texts = texts or tuple(map(_restyled, table, cells))
    return dataclasses.replace(table, cells=cells, texts=texts, path="", file=None, edited_from=origin)


def changed_cells(title: str, old: Any, new: Components) -> dict[str, Any] | None:
    """The arguments that turn one table into the other, if a few cells are all that differ."""
    if not isinstance(old, Components) or old.header != new.header or len(old) != len(new):
        return None
    changes = {
        f"{title}.{name}.{column}": value
        for name, before, after in zip(old.names, old.cells, new.cells, strict=True)
        if before != after
        for column, earlier, value in zip(old.header, before, after, strict=True)
        if earlier != value
    }
    return changes if len(changes) <= _MOST_WRITTEN else None
