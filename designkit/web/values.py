"""The values that a page's game needs, pickled with nothing of the sheets or the disk that they came from."""

import base64
import copy
import dataclasses
import io
import pickle
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath
from types import FunctionType
from typing import Any

from designkit.base.errors import DesignkitError
from designkit.base.folders import without_folders
from designkit.base.words import spoken
from designkit.bots.learned import LearnedBot, Training
from designkit.play.code_words import are_rows, words_in_code
from designkit.play.fingerprint import Cached, is_own_module
from designkit.play.outgoing import Withheld, cut, outgoing_tables, withheld_cells
from designkit.rules.cell_rules import tables_of
from designkit.rules.game import Game
from designkit.rules.naming import usual_table
from designkit.bots.values.outline import Outline
from designkit.rules.parts import fields_of, is_record
from designkit.rules.rule import Rule
from designkit.sheets.components import Components, Row, Schema, folded
from designkit.sheets.headings import heads
from designkit.table.unpacking import path_of


class CannotTravel(DesignkitError):
    """Its message is the reason, as a clause."""


def _without(data: Any, unsaid: re.Pattern[str]) -> Any:
    """Plain data, with each text in it that must stay at home left blank."""
    if isinstance(data, dict):
        return {_without(key, unsaid): _without(value, unsaid) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_without(value, unsaid) for value in data]
    return "" if isinstance(data, str) and unsaid.search(spoken(data)) else data


def is_portable(module: str) -> bool:
    return module.partition(".")[0] in (*sys.stdlib_module_names, "designkit")


def _namespaces(game: Game) -> list[dict[str, Any]]:
    kinds = [kind for kind in type(game).__mro__ if is_own_module(kind.__module__)]
    functions = [each for kind in kinds for each in vars(kind).values() if isinstance(each, FunctionType)]
    modules = [vars(sys.modules[kind.__module__]) for kind in kinds if kind.__module__ in sys.modules]
    return [*modules, *(function.__globals__ for function in functions)]


def _words_left_behind(whole: Game, going: Game) -> set[str]:
    """The headings and text of its tables, and of the usual ones, that do not go."""

    def words(tables: Iterable[Any]) -> set[str]:
        rows = (row for table in tables if isinstance(table, Components) for row in (table.header, *table.cells))
        return {spoken(cell) for row in rows for cell in row if isinstance(cell, str)}

    said = "\n".join(words(tables_of(going).values()))
    known = words([*tables_of(whole).values(), *(usual_table(whole, name) for name in tables_of(whole))])
    return {text for text in known if text not in said and any(map(str.isalpha, text))}


class Values:
    """`game` is the one that goes: the designer's, with only what may go of its tables."""

    def __init__(self, whole: Game, bots: list[Any]) -> None:
        tables, namespaces = outgoing_tables(whole), _namespaces(whole)
        self.game = whole.but(**tables) if tables else whole
        files = {home["__file__"] for home in namespaces if isinstance(home.get("__file__"), str)}
        self.folders = [Path.cwd(), *(Path(file).parent for file in files)]
        self._in_play = {getattr(whole, name): getattr(self.game, name) for name in tables}
        self._words = words_in_code([type(whole), *bots])
        self._headings = {column for table in tables.values() for column in table.header}
        beside = [each for home in namespaces for each in home.values() if isinstance(each, Components)]
        self._private = {*withheld_cells(whole), *(column for table in beside for column in table.hidden_columns)}
        self._unsaid = _words_left_behind(whole, self.game)

    def rule_of(self, kind: type[Game], name: str) -> Rule:
        rule = kind.rules[name]
        if rule.default is None:
            value = None
        else:
            value = getattr(self.game, name) if isinstance(self.game, kind) else rule.accept(name, rule.default)
        return dataclasses.replace(rule, default=value, written=value, before=...)

    def pickled(self, value: Any, need: Callable[[Any], None]) -> str:
        """`need` is given each of the designer's classes and functions that the value refers to."""
        try:
            _Pickler(file := io.BytesIO(), self, need).dump(value)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise CannotTravel(f"it holds something that cannot be copied ({error})") from None
        return base64.b64encode(file.getvalue()).decode()

    def _stays(self, column: Any) -> bool:
        """For a table that is a constant, and not a rule."""
        if not isinstance(column, str) or folded(column) in self._words or column in self._headings:
            return False
        return column in self._private or heads("notes", column)

    def _table(self, table: Components) -> Components:
        if table in self._in_play.values():
            return cut(table, Withheld())
        private = [each for each in table.header if each != table.name_column and self._stays(each)]
        hidden = [each for each in table.hidden_columns if folded(each) not in self._words]
        return cut(
            self._in_play.get(table, table), Withheld(frozenset([*private, *hidden] * (table not in self._in_play)))
        )

    def _row(self, row: dict[Any, Any]) -> dict[Any, Any]:
        going = {column: cell for column, cell in row.items() if not self._stays(column)}
        if isinstance(row, Row):
            going = Row(going)
            going.texts = {column: text for column, text in row.texts.items() if column in going}
        return going

    def stand_in(self, thing: Any) -> Any:
        """What goes in its place, which is itself if all of it may go."""
        kind = type(thing)
        if kind is str:
            return text if (text := without_folders(thing, self.folders)) != thing else thing
        if kind is Components:
            return self._table(thing)
        if kind is LearnedBot:  # Its weights go by names, which it made of whatever tables it has met.
            unsaid = re.compile("|".join([*(rf"(?<!\w){re.escape(text)}(?!\w)" for text in self._unsaid), "(?!)"]))
            weights = {name: row for name, row in thing.weights.items() if not unsaid.search(spoken(name))}
            if foresight := thing.foresight:
                foresight = foresight._replace(outline=Outline(*_without(list(foresight.outline), unsaid)))
            training = Training(type(self.game).__name__)
            return dataclasses.replace(thing, weights=weights, training=training, foresight=foresight)
        if kind is Row:
            return self._row(thing)
        if kind is Schema and thing.inferred_from:
            schema = Schema(*(column for column in thing.columns if column.name in self._headings))
            schema.inferred_from, schema._declared = "the sheet", thing._declared & self._headings
            return schema
        if kind in (list, tuple, dict) and are_rows(rows := thing.values() if kind is dict else thing):
            if any(type(row) is dict and self._stays(column) for row in rows for column in row):
                going = list(map(self._row, rows))
                return dict(zip(thing, going, strict=True)) if kind is dict else kind(going)
        elif is_record(kind) and is_own_module(kind.__module__):
            cells = fields_of(thing).items()
            if blanks := {name: "" for name, cell in cells if isinstance(cell, str) and cell and self._stays(name)}:
                return _with(thing, blanks)
        elif dataclasses.is_dataclass(kind) and hasattr(
            thing, "is_as_saved"
        ):  # Such as a map, from a file with comments.
            return kind(**{each.name: getattr(thing, each.name) for each in dataclasses.fields(kind) if each.compare})
        return thing


def _with(record: Any, fields: dict[str, Any]) -> Any:
    if isinstance(record, tuple):
        return record._replace(**fields)  # type: ignore[attr-defined]
    record = copy.copy(record)
    for name, value in fields.items():
        object.__setattr__(record, name, value)
    return record


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, values: Values, need: Callable[[Any], None]) -> None:
        super().__init__(file, 4)
        self._values, self._need = values, need
        self._stand_ins: dict[int, tuple[Any, Any]] = {}
        """By id, each thing and what goes for it. Holding the thing keeps its id from being used again."""

    def persistent_id(self, thing: Any) -> Any:
        """The one hook that pickle calls for text, lists and dicts too."""
        if not isinstance(thing, type | FunctionType | Cached):
            if id(thing) not in self._stand_ins:
                going = self._values.stand_in(thing)
                self._stand_ins |= {id(going): (going, going), id(thing): (thing, going)}
            going = self._stand_ins[id(thing)][1]
            return None if going is thing else [going]
        module, name = thing.__module__ or "builtins", getattr(thing, "__qualname__", "")
        if module != "builtins" and is_own_module(module):
            if "<" in name:
                raise CannotTravel(f"{name} is a lambda, or is defined inside a function")
            self._need(thing)
            return module, name
        if not is_portable(module):
            raise CannotTravel(f"it needs {module.partition('.')[0]}")
        return None

    def reducer_override(self, thing: Any) -> Any:
        """A browser cannot make a Windows path."""
        if isinstance(thing, PurePath):
            return path_of, (without_folders(thing.as_posix() + "/", self._values.folders),)
        return NotImplemented
