"""The one reader of component tables: cards, tiles and pieces that a designer keeps in a spreadsheet."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from hashlib import sha256
from html import escape
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from designkit.core.cautions import caution, gathered_cautions
from designkit.core.errors import DesignkitError, FileError, SettingError
from designkit.core.files import PathLike, read_bytes
from designkit.core.sheets import (
    MOST_MEGABYTES,
    file_and_sheet,
    frame_rows,
    only_sheet,
    readings,
    ways_to_read,
    write_sheet,
)
from designkit.core.tables.body import COMMENT, MOST_ROWS, body_under, too_long
from designkit.core.tables.cells import Cell, Rows, as_text
from designkit.core.tables.columns import (
    MOST_CHARACTERS,
    Column,
    Row,
    folded,
    one_of,
)
from designkit.core.tables.headers import Header, best_headers, check_headings
from designkit.core.tables.inference import columns_of_data, inferred_columns, several_sheets
from designkit.core.tables.report import Account, changes_between, naming_column, row_names, spans
from designkit.core.tables.totals import leave_out_totals
from designkit.core.tables.values import account_of, values_of
from designkit.core.words import counted

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["MOST_CHARACTERS", "MOST_ROWS", "Column", "Components", "Row", "Schema", "folded", "one_of"]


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

    @cached_property
    def names(self) -> list[str]:
        """What each row goes by, as in "cards.Witch.cost"."""
        return row_names(self.header, self.cells, self.row_numbers)

    @property
    def name_column(self) -> str:
        return self.header[naming_column(self.header, self.cells, self.cells)]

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
        for number, cells in zip(self.row_numbers, self.cells, strict=True):
            row = Row(zip(self.header, cells, strict=True))
            row.place = f"{self.source}, row {number}"
            yield row

    def __len__(self) -> int:
        return len(self.cells)

    def __str__(self) -> str:
        origin = f" from {'' if self.is_as_saved else 'an earlier '}{Path(self.path).name}" if self.path else ""
        return counted(len(self), "row") + origin

    def __repr__(self) -> str:
        """Python that makes this table again, where a rule takes it."""
        return repr(self.path if self.is_as_saved else self.as_data())

    def changes_from(self, old: Any, rule: str) -> str | None:
        """What sets it apart from another version of the same table, as the value of `rule`."""
        if not isinstance(old, Components) or old.header != self.header or old == self:
            return None
        two_sheets = self.file and old.file and (self.file, self.sheet) != (old.file, old.sheet)
        return None if two_sheets else changes_between(rule, self.header, old.cells, self.cells, self.row_numbers)

    def as_data(self) -> list[dict[str, Any]]:
        return [dict(row) for row in self]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(list(self.cells), columns=list(self.header))

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Writes .csv, .tsv or .xlsx."""
        rows = [(f"'{first}" if COMMENT.match(str(first)) else first, *rest) for first, *rest in self.cells]
        return write_sheet(path, [self.header, *rows], overwrite)

    def _repr_html_(self) -> str:
        lines = [*map(escape, self.summary), *(f"<b>{escape(line)}</b>" for line in self.cautions)]
        table = self.to_frame().to_html(index=False, max_rows=70, border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{"<br>".join(lines)}</p>{table}</div>'


class Schema:
    """The `columns` of one kind of table. Call it on a path, a DataFrame or a list of dicts to read one."""

    inferred_from = ""
    """The name of the file that `Schema.of` took the columns from."""
    _sheet = ""
    """The sheet that it took them from, which is then the one to read in that file."""
    _declared: frozenset[str] = frozenset()
    _doubts: tuple[object, tuple[str, ...]] = ((), ())
    """The cells that the columns were inferred from, and what was doubtful in that."""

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
        name = file_and_sheet(file)[0].name
        with gathered_cautions() as doubts:
            schema = cls(*inferred_columns(name, readings(file), cls(*columns).columns))
        schema.inferred_from, schema._declared = name, frozenset(column.name for column in columns)
        table = schema._read_path(file)
        schema._sheet, schema._doubts = table.sheet, (table.cells, tuple(doubts))
        schema(file)  # This warns of them all.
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
            if table.cells == self._doubts[0]:
                cautions = tuple(dict.fromkeys(self._doubts[1] + table.cautions))
                table = dataclasses.replace(table, account=dataclasses.replace(table.account, cautions=cautions))
            for message in table.cautions:
                caution(message)
            return table
        if hasattr(source, "itertuples"):
            return self.read([("the table", frame_rows(source))])
        rows = list(source) if isinstance(source, Components | list | tuple) else [source]
        if not all(isinstance(row, Mapping) for row in rows):
            raise FileError(f"A table is a spreadsheet's path, a DataFrame or a list of dicts, not {source!r:.60}.")
        # Saved games hold their tables as data, and must outlive changes to the sheet that the columns came from.
        own = columns_of_data(self.columns, rows, self.inferred_from, self._declared) if self.inferred_from else None
        header = list(dict.fromkeys(name for row in rows for name in row))
        return (Schema(*own) if own else self).read_cells(
            [header, *([row.get(name) for name in header] for row in rows)]
        )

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
        cells: Iterable[list[str]] = ([Cell(as_text(cell), "data") for cell in row] for row in rows)
        return self.read([("the table", zip(chain([1], list(numbers) or count(2)), cells, strict=False))])

    def read(self, ways: Iterable[tuple[str, Rows]]) -> Components:
        """Takes the way of reading whose header has every needed column, and the most of the others."""
        needed = self.columns
        if self.inferred_from:  # A column that has gone from the sheet is not to be filled with blanks.
            needed = tuple(each if each.name in self._declared else each._replace(default=None) for each in needed)
        headers = best_headers(needed, ways, bool(self.inferred_from))
        if len(headers) == 1:
            return self._table_under(headers[0])
        file = headers[0].source.removesuffix(f', sheet "{headers[0].source.sheet}"')
        try:
            with gathered_cautions() as doubts:
                tables = [self._table_under(header) for header in headers]
        except FileError:
            raise several_sheets(file, headers) from None
        if len(set(tables)) > 1:
            raise several_sheets(file, headers)
        for message in doubts:
            caution(message)
        return tables[0]

    def _table_under(self, header: Header) -> Components:
        source = header.source
        check_headings(self.columns, header)
        body = body_under(header, self.columns)
        leave_out_totals(header, body, [column.name for column in self.columns if column.kind in (int, float)])
        if len(body.rows) > MOST_ROWS:
            raise too_long(source)
        if not body.rows:
            raise FileError(f"{source} has a header and no rows under it.")
        earlier = self.inferred_from if self._doubts[0] else ""  # While Schema.of runs, there is no "earlier".
        columns = [
            values_of(header, body, column, "" if column.name in self._declared else earlier) for column in self.columns
        ]
        cells = tuple(zip(*columns, strict=True))
        for message in source.cautions:
            caution(message)
        names = tuple(column.name for column in self.columns)
        return Components(
            names, cells, str(source), tuple(body.rows), account=account_of(header, body, self.columns), schema=self
        )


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
        ways = ways_to_read(file.name, content.data)
        if not sheet and file.name == schema.inferred_from and any(source.sheet == schema._sheet for source, _ in ways):
            sheet = schema._sheet
        table = schema.read(only_sheet(ways, file.name, sheet))
    others = tuple(source.sheet for source, _ in ways if source.sheet != table.sheet)
    account = dataclasses.replace(table.account, other_sheets=others, cautions=tuple(dict.fromkeys(doubts)))
    return dataclasses.replace(table, path=path, file=file, account=account)
