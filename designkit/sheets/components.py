"""The one reader of component tables: cards, tiles and pieces that a designer keeps in a spreadsheet."""

import dataclasses
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from html import escape
from itertools import chain, count, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from designkit.base.cautions import caution, gathered_cautions
from designkit.base.errors import DesignkitError, FileError, MissingRowError, SettingError, suggest
from designkit.base.files import PathLike, read_bytes
from designkit.base.words import counted, listed
from designkit.sheets.cells import Cell, Grid, cell_of, folded
from designkit.sheets.columns import Column, Row, one_of
from designkit.sheets.formats import MOST_MEGABYTES, file_and_sheet, frame_grid, grids_in, write_sheet
from designkit.sheets.headers import HEADER_WITHIN, declared_header, inferred_header
from designkit.sheets.headings import heads
from designkit.sheets.inference import columns_of_data, doubt_column, doubt_layout, inferred_columns
from designkit.sheets.numbers import amount_in, is_ambiguous, plain_text
from designkit.sheets.report import Account, changes_between, naming_column, row_names, spans
from designkit.sheets.rows import Body
from designkit.sheets.values import account_of, values_of

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Column", "Components", "Row", "Schema", "folded", "one_of"]


@dataclasses.dataclass(frozen=True, repr=False)
class Components:
    """A table that has been read. Two are equal if their cells are."""

    header: tuple[str, ...]
    cells: tuple[tuple[Any, ...], ...]
    source: str = dataclasses.field(default="the table", compare=False)
    row_numbers: tuple[int, ...] = dataclasses.field(default=(), compare=False)
    path: str = dataclasses.field(default="", compare=False)
    """As it was given, with any #sheet."""
    file: Path | None = dataclasses.field(default=None, compare=False)
    """In full, so that it is found from any folder."""
    account: Account = dataclasses.field(default=Account(), compare=False)
    schema: "Schema | None" = dataclasses.field(default=None, compare=False)
    edited_from: "Components | None" = dataclasses.field(default=None, compare=False)
    """The table that it was before any of its cells were changed."""
    texts: tuple[Mapping[str, tuple[Any, str]], ...] = dataclasses.field(default=(), compare=False)
    """For each row, the numbers that show as something else, each with its text. `row.text` gives any cell's."""
    hidden_columns: tuple[str, ...] = dataclasses.field(default=(), compare=False)
    """Those that are hidden in the workbook. Rules can read them, and cards do not show them."""

    @cached_property
    def names(self) -> list[str]:
        """What each row goes by, as in "cards.Witch.cost"."""
        return row_names(self.header, self.cells, self.row_numbers)

    @property
    def name_column(self) -> str:
        return self.header[naming_column(self.header, self.cells, self.cells)]

    @property
    def notes_columns(self) -> tuple[str, ...]:
        """Those whose headings say that they are not for the players. "Bank notes" over numbers is not one."""
        return tuple(
            name
            for at, name in enumerate(self.header)
            if heads("notes", name)
            and (at or name != self.name_column)
            and (isinstance(self.cells[0][at], str) or heads("private", name))
        )

    @property
    def sheet(self) -> str:
        return self.account.sheet

    @property
    def rows_left_out(self) -> dict[int, str]:
        """Why, by the row's number in the sheet. Empty rows are not listed."""
        return dict(self.account.rows_left_out)

    @property
    def columns_left_out(self) -> tuple[str, ...]:
        return self.account.columns_left_out

    @property
    def cautions(self) -> tuple[str, ...]:
        """What was warned of as it was read."""
        return self.account.cautions

    @property
    def summary(self) -> list[str]:
        """Sentences that say what was read, and what was not."""
        rows = counted(len(self), "row")
        lead = f"{rows} from {self.source} (its {'rows' if len(self) > 1 else 'row'} {spans(self.row_numbers)})."
        stale = ["The file no longer holds this table."] if self.path and not self.is_as_saved else []
        origin = self.edited_from and self.edited_from.path and f"edited from {self.edited_from.source}"
        return [lead if self.path else f"{rows}, {origin or 'from no file'}.", *stale, *self.account.lines()]

    @property
    def is_as_saved(self) -> bool:
        """Whether its path would give this table now."""
        try:
            with gathered_cautions():
                return bool(self.path) and (self.schema is None or self.schema(self.path) == self)
        except DesignkitError:
            return False

    def __iter__(self) -> Iterator[Row]:
        for number, cells, texts in zip(self.row_numbers, self.cells, chain(self.texts, repeat({})), strict=False):
            row = Row(zip(self.header, cells, strict=True))
            row.place, row.texts = f"{self.source}, row {number}", texts
            yield row

    @cached_property
    def _by_name(self) -> dict[Any, Row]:
        """Namesakes are here only under the names that tell them apart."""
        rows, column = list(self), self.name_column if self.cells else ""
        namesakes = Counter(row[column] for row in rows)
        own = {row[column]: row for row in rows if namesakes[row[column]] == 1}
        return dict(zip(self.names if rows else (), rows, strict=True)) | own

    def __getitem__(self, name: Any) -> Row:
        """The row of that name, as in `cards["Spark"]["cost"]`. Changing it does not change the table."""
        try:
            found = self._by_name[name]
        except (KeyError, TypeError):
            raise MissingRowError(self._not_found(name)) from None
        row = Row(found)
        row.place, row.texts = found.place, found.texts
        return row

    def _not_found(self, name: Any) -> str:
        if not isinstance(name, str):
            return (
                f"A row of {self.source} is found by its name, not by {name!r:.40}. For rows in order, use list(table)."
            )
        if twins := [each for each in self._by_name if str(each).startswith(f"{name} (row ")]:
            return f'Several rows of {self.source} are called "{name}". Rename one, or ask for {listed(map(repr, twins), "or")}.'
        return f'No row of {self.source} is called "{name}". {suggest(name, self._by_name)}'

    def __contains__(self, name: Any) -> bool:
        """Of a row's name, or of a row."""
        return name in list(self) if isinstance(name, dict) else name in self._by_name

    def __len__(self) -> int:
        return len(self.cells)

    def __str__(self) -> str:
        origin = f" from {'' if self.is_as_saved else 'an earlier '}{Path(self.path).name}" if self.path else ""
        return counted(len(self), "row") + origin

    def __repr__(self) -> str:
        """Python that makes this table again, where a rule takes it."""
        return repr(self.path if self.is_as_saved else self.as_written())

    def changes_from(self, old: Any, rule: str) -> str | None:
        """What sets it apart from another version of the same table, as the value of `rule`."""
        if not isinstance(old, Components) or old.header != self.header or old == self:
            return None
        two_sheets = self.file and old.file and (self.file, self.sheet) != (old.file, old.sheet)
        return None if two_sheets else changes_between(rule, self.header, old.cells, self.cells, self.row_numbers)

    def as_data(self) -> list[dict[str, Any]]:
        return [dict(row) for row in self]

    def as_written(self) -> list[dict[str, Any]]:
        """Data from which its schema makes it again, with what each cell shows and which columns are hidden."""

        def written(row: Row, name: str) -> Any:
            more: dict[str, Any] = {"hidden": True} if name in self.hidden_columns else {}
            more |= {"shows": row.text(name)} if row.text(name) != plain_text(row[name]) else {}
            return {"value": row[name], **more} if more else row[name]

        return [{name: written(row, name) for name in row} for row in self]

    def as_typed(self) -> list[list[Any]]:
        """Its rows for saving or editing. A number has the text that it shows, where that gives the same number."""

        def typed(value: Any, text: str) -> Any:
            amount = amount_in(text) if text != plain_text(value) and not is_ambiguous(text) else None
            if amount is not None and float(amount) == value:
                return Cell(str(value), "number", text)
            return "" if text == "" and not value else value

        return [[typed(value, row.text(name)) for name, value in row.items()] for row in self]

    def only(self, columns: Iterable[str], rows: Iterable[int] | None = None) -> "Components":
        """A fresh table of those columns, and of the rows at those places from 0. It holds nothing else of the sheet."""
        wanted, every = set(columns), list(self)
        for name in wanted - set(self.header):
            raise SettingError(f'The table has no column "{name}". {suggest(name, self.header)}')
        header = tuple(name for name in self.header if name in wanted)
        places = range(len(self)) if rows is None else list(rows)
        kept = [every[at] for at in places]
        return Components(
            header,
            tuple(tuple(row[name] for name in header) for row in kept),
            row_numbers=tuple(self.row_numbers[at] for at in places),
            schema=self.schema and Schema(*(column for column in self.schema.columns if column.name in wanted)),
            texts=tuple({name: (row[name], row.text(name)) for name in header if name in row.texts} for row in kept),
            hidden_columns=tuple(name for name in self.hidden_columns if name in wanted),
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame(list(self.cells), columns=list(self.header))
        frame.attrs["private"] = [*self.hidden_columns, *self.notes_columns]
        return frame

    def as_shown(self) -> "pd.DataFrame":
        """Like `to_frame`, with the text of each cell."""
        frame = self.to_frame().astype(object)
        frame.loc[:] = [[row.text(column) for column in self.header] for row in self]
        return frame

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Writes .csv, .tsv or .xlsx."""
        rows, is_book = self.as_typed(), str(path).lower().endswith(".xlsx")
        for row in rows if is_book else ():
            row[0] = f"'{row[0]}" if str(row[0]).lstrip("'").startswith("# ") else row[0]
        if self.hidden_columns and not is_book:
            caution(f"Only .xlsx can hide a column, so cards from {path} will show {listed(self.hidden_columns)}.")
        return write_sheet(path, [self.header, *rows], overwrite, list(map(self.header.index, self.hidden_columns)))

    def _repr_html_(self) -> str:
        lines = [*map(escape, self.summary), *(f"<b>{escape(line)}</b>" for line in self.cautions)]
        table = self.as_shown().to_html(index=False, max_rows=70, border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{"<br>".join(lines)}</p>{table}</div>'


class Schema:
    """The `columns` of one kind of table. Call it on a path, a DataFrame or a list of dicts to read one."""

    inferred_from = ""
    """The name of the file that `Schema.of` took the columns from."""
    _sheet = ""
    """The sheet that it took them from, which is then the one to read in that file."""
    _declared: frozenset[str] = frozenset()

    def __init__(self, *columns: Column) -> None:
        for at, column in enumerate(columns):
            if not isinstance(column, Column):
                raise SettingError(f"A Schema takes dk.Column(...)s, not {column!r:.60}. For a file, use Schema.of.")
            if any(column.name == earlier.name for earlier in columns[:at]):
                raise SettingError(f'A Schema cannot have two columns called "{column.name}".')
        self.columns = columns

    @classmethod
    def of(cls, file: PathLike, *columns: Column) -> "Schema":
        """A column for each heading of a file, of the kind that its cells are. `columns` overrule what is inferred."""
        (path, sheet), declared = file_and_sheet(file), cls(*columns)
        with gathered_cautions():  # The reading at the end gives them all.
            header = inferred_header(grids_in(path.name, read_bytes(path, MOST_MEGABYTES), sheet))
            optional = [folded(column.name) for column in declared.columns if column.default is not None]
            schema = cls(*inferred_columns(Body(header, optional), declared.columns))
        schema.inferred_from, schema._sheet = path.name, header.grid.title
        schema._declared = frozenset(column.name for column in columns)
        try:
            schema(file)
        except FileError as error:
            raise FileError(str(error).partition(" Schema.of took")[0]) from None
        return schema

    def __repr__(self) -> str:
        """Python that declares these columns."""

        def declaration(column: Column) -> str:
            settings = list(zip(column._fields, column, Column(column.name), strict=True))[2:]
            changed = [f"{name}={value!r}" for name, value, usual in settings if value != usual]
            return f"dk.Column({', '.join([repr(column.name), column.kind.__name__, *changed])})"

        return f"dk.Schema({', '.join(map(declaration, self.columns))})"

    def __call__(self, source: Any) -> Components:
        if isinstance(source, Components) and self._takes_as_it_is(source):
            return source
        if isinstance(source, str | os.PathLike):
            table = self._read_path(source)
            for message in table.cautions:
                caution(message)
            return table
        if hasattr(source, "itertuples"):
            return self._read([frame_grid(source)])
        if isinstance(source, Components):  # Namesakes go by their rows' numbers.
            return dataclasses.replace(self(source.as_written()), row_numbers=source.row_numbers)
        rows = list(source) if isinstance(source, list | tuple) else [source]
        if not all(isinstance(row, Mapping) for row in rows):
            raise FileError(f"A table is a spreadsheet's path, a DataFrame or a list of dicts, not {source!r:.60}.")
        # Saved games hold their tables as data, and must outlive changes to the sheet that the columns came from.
        values = [{name: _part(cell, "value", cell) for name, cell in row.items()} for row in rows]
        own = (
            Schema(*columns_of_data(self.columns, values, self.inferred_from, self._declared))
            if self.inferred_from
            else self
        )
        header = list(dict.fromkeys(name for row in rows for name in row))
        return own.read_cells([header, *([row.get(name) for name in header] for row in rows)])

    def _takes_as_it_is(self, table: Components) -> bool:
        if self.inferred_from and table.schema and set(table.header) & {column.name for column in self.columns}:
            return True
        kinds = [column.kind for column in (table.schema or self).columns]
        return list(zip(table.header, kinds, strict=False)) == [(column.name, column.kind) for column in self.columns]

    def _read_path(self, path: PathLike) -> Components:
        file, sheet = file_and_sheet(path)
        content = _Content(read_bytes(file, MOST_MEGABYTES))
        try:
            return _read_file(self, os.fspath(path), file.absolute(), sheet, content)
        finally:
            content.data = b""

    def read_cells(self, rows: Iterable[Sequence[Any]], numbers: Iterable[int] = ()) -> Components:
        """From a header and the rows under it. `numbers` are those rows' numbers, if they are not 2 and on."""
        header, *below = rows
        cells = [[cell_of(_part(cell, "value", cell), _part(cell, "shows")) for cell in row] for row in below]
        grid = Grid(
            "the table", {1: list(map(str, header)), **dict(zip(list(numbers) or count(2), cells, strict=False))}
        )
        grid.hidden_columns = {at for row in below for at, cell in enumerate(row) if _part(cell, "hidden")}
        return self._read([grid], is_data=True)

    def _read(self, grids: Sequence[Grid], is_data: bool = False) -> Components:
        inferred = [column for column in self.columns if self.inferred_from and column.name not in self._declared]
        # A column that has gone from the sheet is not to be filled with blanks.
        needed = [column._replace(default=None) if column in inferred else column for column in self.columns]
        advice = "run the cell with Schema.of again" if inferred else "change its dk.Column, or use dk.Schema.of(file)"
        header = declared_header(needed, grids, f"If a column was renamed, {advice}.", 1 if is_data else HEADER_WITHIN)
        body = Body(header, [folded(column.name) for column in needed if column.default is not None], is_data)
        read = {each.name: values_of(body, each, self.inferred_from * (each in inferred)) for each in self.columns}
        for message in header.grid.cautions:
            caution(message)
        if inferred and not is_data:
            doubt_layout(body)
            for column in inferred:
                doubt_column(body, column)
        rows = list(zip(*read.values(), strict=True))
        return Components(
            tuple(read),
            tuple(tuple(value for value, _ in row) for row in rows),
            header.grid.place,
            tuple(body.rows),
            account=account_of(body, self.columns),
            schema=self,
            texts=tuple(
                {name: cell for name, cell in zip(read, row, strict=True) if cell[1] is not None} for row in rows
            ),
            hidden_columns=tuple(name for name in read if header.places.get(name) in header.grid.hidden_columns),
        )


def _part(cell: Any, key: str, otherwise: Any = None) -> Any:
    """Of a cell that `as_written` gave."""
    return cell.get(key) if isinstance(cell, Mapping) and "value" in cell else otherwise


class _Content:
    """A file's bytes, known to the cache by their digest: a file's date can miss a quick second save."""

    def __init__(self, data: bytes) -> None:
        self.data, self.digest = data, sha256(data).digest()

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Content) and other.digest == self.digest


@lru_cache(maxsize=64)
def _read_file(schema: Schema, path: str, file: Path, sheet: str, content: _Content) -> Components:
    with gathered_cautions() as doubts:
        table = schema._read(
            grids_in(file.name, content.data, sheet, schema._sheet * (file.name == schema.inferred_from))
        )
    account = dataclasses.replace(table.account, cautions=tuple(dict.fromkeys(doubts)))
    return dataclasses.replace(table, path=path, file=file, account=account)
