"""The one reader of component tables: cards, tiles and pieces that a designer keeps in a spreadsheet."""

import dataclasses
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from designkit.core.errors import FileError, suggest
from designkit.core.files import PathLike
from designkit.core.sheets import Rows, as_text, frame_rows, readings, write_sheet
from designkit.core.words import counted, listed

if TYPE_CHECKING:
    import pandas as pd

MOST_ROWS = 10_000
MOST_CHARACTERS = 2_000
_HEADER_WITHIN = 200


class Column(NamedTuple):
    """A column of text or of whole numbers. With a `default`, it or any of its cells may be left out."""

    name: str
    kind: type = str
    default: Any = None
    between: tuple[int, int] | None = None
    among: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    unique: bool = False
    unsigned: bool = False
    """A penalty may be written as 3 or as -3."""


class Row(dict[str, Any]):
    """A row's cells by column, and the way to blame one of them."""

    place = ""

    def fault(self, column: str, problem: str) -> FileError:
        return FileError(f'{self.place}, column "{column}": {problem}')

    def items_in(self, column: str) -> list[str]:
        """A cell that lists several things."""
        return [item.strip() for item in re.split(r"[,;|\n]", self[column]) if item.strip()]


@dataclasses.dataclass(frozen=True, repr=False)
class Components:
    """A table that has been read. Two are equal if their cells are."""

    header: tuple[str, ...]
    cells: tuple[tuple[Any, ...], ...]
    source: str = dataclasses.field(default="the table", compare=False)
    row_numbers: tuple[int, ...] = dataclasses.field(default=(), compare=False)
    path: str = dataclasses.field(default="", compare=False)

    def __iter__(self) -> Iterator[Row]:
        for number, cells in zip(self.row_numbers, self.cells, strict=True):
            row = Row(zip(self.header, cells, strict=True))
            row.place = f"{self.source}, row {number}"
            yield row

    def __len__(self) -> int:
        return len(self.cells)

    def __str__(self) -> str:
        return counted(len(self), "row") + (f" from {Path(self.path).name}" if self.path else "")

    def __repr__(self) -> str:
        """Python that makes this table again, where a rule takes it."""
        return repr(self.path or self.as_data())

    def as_data(self) -> list[dict[str, Any]]:
        return [dict(row) for row in self]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(list(self.cells), columns=list(self.header))

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Writes .csv or .xlsx."""
        return write_sheet(path, [self.header, *self.cells], overwrite)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(index=False, max_rows=70, border=0)


def folded(name: str) -> str:
    """What two spellings of one name have in common."""
    return " ".join(name.casefold().replace("\u2019", "'").split())


class Schema:
    """The columns of one kind of table. Call it on a path, a DataFrame or a list of dicts to read one."""

    def __init__(self, *columns: Column) -> None:
        self.columns = columns

    def __call__(self, source: Any) -> Components:
        if isinstance(source, Components) and source.header == tuple(column.name for column in self.columns):
            return source
        if isinstance(source, str | os.PathLike):
            file = Path(source).expanduser()
            stamp = (file.resolve(), file.stat().st_mtime_ns, file.stat().st_size) if file.is_file() else None
            return _read_file(self, os.fspath(source), stamp)
        if hasattr(source, "itertuples"):
            return self.read([("the table", frame_rows(source))])
        rows = list(source) if isinstance(source, Components | list | tuple) else [source]
        if not all(isinstance(row, Mapping) for row in rows):
            raise FileError(f"A table is a .csv or .xlsx path, a DataFrame or a list of dicts, not {source!r:.60}.")
        header = list(dict.fromkeys(name for row in rows for name in row))
        cells = [[str(name) for name in header], *([as_text(row.get(name)) for name in header] for row in rows)]
        return self.read([("the table", enumerate(cells, 1))])

    def read(self, ways: Iterable[tuple[str, Rows]]) -> Components:
        """Takes the first way of reading that shows a header with every needed column."""
        needed = [column.name for column in self.columns if column.default is None]
        nearest: tuple[int, str, list[str], list[str]] = (-1, "the table", needed, [])
        broken = None
        for source, rows in ways:
            header = None
            nearest = nearest if nearest[0] >= 0 else (-1, source, needed, [])
            try:
                for number, cells in islice((row for row in rows if "".join(row[1]).strip()), _HEADER_WITHIN):
                    named = [self._column_named(cell) for cell in cells]
                    missing = [name for name in needed if name not in named]
                    if not missing:
                        header = (number, cells, named)
                        break
                    if (found := len(set(named) - {None})) > nearest[0]:
                        nearest = (found, f"{source}, row {number}", missing, cells)
            except FileError as error:  # Quotation marks make sense under the right separator alone.
                broken = broken or error
            if header:
                return self._body(source, *header, rows)
        _, place, missing, cells = nearest
        seen = f"It has {listed(map(repr, cells), most=12)}." if cells else "It is empty."
        raise broken or FileError(f"{place}: the header needs {listed(map(repr, missing or needed))}. {seen}")

    def _column_named(self, cell: str) -> str | None:
        heading = re.sub(r"[\W_]+", "", cell.casefold())
        for column in self.columns:
            if heading in (re.sub(r"[\W_]+", "", name) for name in (column.name, *column.aliases)):
                return column.name
        return None

    def _is_sum(self, texts: dict[str, str], table: dict[int, tuple[Any, ...]]) -> bool:
        """A spreadsheet's "Total" row, which is known by adding up."""
        if not any(folded(text).rstrip(":") in ("total", "totals", "sum") for text in texts.values()):
            return False
        figures = {at: texts[c.name] for at, c in enumerate(self.columns) if c.kind is int and texts.get(c.name)}
        sums = (
            re.fullmatch(rf"-?{abs(sum(row[at] for row in table.values()))}([.,]0*)?", text)
            for at, text in figures.items()
        )
        return bool(table and figures) and all(sums)

    def _body(self, source: str, at: int, header: list[str], named: list[str | None], rows: Rows) -> Components:
        for column in self.columns:
            if named.count(column.name) > 1:
                raise FileError(f'{source}, row {at}: two columns are both "{column.name}". Remove or rename one.')
        table: dict[int, tuple[Any, ...]] = {}
        seen: dict[tuple[str, str], int] = {}
        for number, cells in rows:
            texts = {name: _tidy(cell) for name, cell in zip(named, cells, strict=False) if name}
            filled = [text for text in texts.values() if text]
            if not filled or cells == header or (len(filled) == 1 and cells[0].startswith("# ")):
                continue
            if self._is_sum(texts, table):
                continue
            if len(table) == MOST_ROWS:
                raise FileError(f"{source} has more than {MOST_ROWS:,} rows, the most that a table may have.")
            row = Row()
            row.place = f"{source}, row {number}"
            if "".join(cells[len(header) :]).strip() and "sheet" not in source:
                raise FileError(f"{row.place} has more cells than the header. Put quotation marks round a list.")
            for column in self.columns:
                row[column.name] = value = _value(row, column, texts.get(column.name, ""))
                if column.unique and (first := seen.setdefault((column.name, folded(str(value))), number)) != number:
                    raise row.fault(column.name, f'"{value}" is already on row {first}. Each needs its own.')
            table[number] = tuple(row.values())
        if not table:
            raise FileError(f"{source} has a header and no rows under it.")
        return Components(tuple(column.name for column in self.columns), tuple(table.values()), source, tuple(table))


@lru_cache(maxsize=64)
def _read_file(schema: Schema, path: str, _version: object) -> Components:
    return dataclasses.replace(schema.read(readings(path)), path=path)


def _tidy(cell: str) -> str:
    lines = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff\x00-\x08\x0e-\x1b]", "", cell)).strip().splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)


def _value(row: Row, column: Column, text: str) -> Any:
    if not text:
        if column.default is None:
            raise row.fault(column.name, "this cell is empty.")
        return column.default
    if len(text) > MOST_CHARACTERS:
        raise row.fault(column.name, f"a cell holds at most {MOST_CHARACTERS:,} characters.")
    if column.kind is int:
        return _whole_number(row, column, text)
    return one_of(row, column.name, text, column.among) if column.among else text


def one_of(row: Row, column: str, text: str, names: Sequence[str]) -> str:
    """The name that `text` spells, whatever its case."""
    for name in names:
        if folded(name) == folded(text):
            return name
    raise row.fault(column, f'"{text}" is not known. {suggest(text, names)}')


def _whole_number(row: Row, column: Column, text: str) -> int:
    digits = re.sub("[\u2212\u2013]", "-", text).removeprefix("'").replace(" ", "")
    digits = re.sub(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", digits)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", digits):
        raise row.fault(column.name, f'"{text}" could be thousands or decimals. Write it without the separator.')
    is_number = re.fullmatch(r"[+-]?\d{1,15}([.,]\d*)?([eE][+-]?\d)?([eE][+-]?0\d)?", digits)
    amount = Decimal(digits.replace(",", ".")) if is_number and digits.lower().count("e") < 2 else None
    if amount is None or amount != amount.to_integral_value():
        raise row.fault(column.name, f'"{text}" is not a whole number.')
    value = abs(int(amount)) if column.unsigned else int(amount)
    if column.between and not column.between[0] <= value <= column.between[1]:
        raise row.fault(column.name, f"{value} is not from {column.between[0]} to {column.between[1]}.")
    return value
