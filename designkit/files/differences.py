"""Two variants side by side."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import pandas as pd

from designkit.base.errors import SettingError
from designkit.base.files import PathLike
from designkit.files.load import load
from designkit.lab.variants.variations import shown
from designkit.rules.game import Game
from designkit.sheets.components import Components

Row = tuple[str, str, Any, Any]
ABSENT = "(absent)"


def _in_tables(name: str, a: Components, b: Components) -> Iterator[Row]:
    """Cell by cell where the first column names each row, and otherwise row by row."""
    named = [{row[0]: row for row in table.cells} for table in (a, b)]
    if a.header == b.header and (len(named[0]), len(named[1])) == (len(a), len(b)):
        for key in named[0] | named[1]:
            old, new = (rows.get(key) for rows in named)
            if old and new:
                cells = zip(a.header, old, new, strict=True)
                yield from ((name, f"{key}: {column}", was, now) for column, was, now in cells if was != now)
            else:
                yield name, str(key), *(shown(row[1:]) if row else ABSENT for row in (old, new))  # type: ignore[misc]
    else:
        counts = [Counter(table.cells) for table in (a, b)]
        for row in counts[0] | counts[1]:
            if counts[0][row] != counts[1][row]:
                yield name, f"copies of {shown(row)}", counts[0][row], counts[1][row]
    if a != b and sorted(map(repr, a.cells)) == sorted(map(repr, b.cells)):
        yield name, "order of rows", shown(tuple(named[0])[:3]) + "…", shown(tuple(named[1])[:3]) + "…"


def _rows(a: Game, b: Game) -> Iterator[Row]:
    if type(a).__name__ != type(b).__name__:
        yield "game", "", type(a).__name__, type(b).__name__
    for name in {**a.rules, **b.rules}:
        old, new = (game.table(name) if name in game.rules else ABSENT for game in (a, b))
        if isinstance(old, Components) and isinstance(new, Components):
            yield from _in_tables(name, old, new)
        elif hasattr(old, "as_data") and hasattr(new, "as_data"):
            lines = enumerate(zip_longest(old.as_data(), new.as_data(), fillvalue=ABSENT), 1)
            yield from ((name, f"row {number}", was, now) for number, (was, now) in lines if was != now)
        elif old != new:
            yield name, "", old, new
    if a.author_note != b.author_note:
        yield "note", "", a.author_note, b.author_note


def differences(a: Game | PathLike, b: Game | PathLike) -> pd.DataFrame:
    """A row for each rule, or part of a component table, in which `a` and `b` differ. Each is a variant or its file."""
    first, second = (each if isinstance(each, Game) else load(each) for each in (a, b))
    if not isinstance(first, Game) or not isinstance(second, Game):
        raise SettingError("differences() takes two games, or two variant files.")
    return pd.DataFrame(list(_rows(first, second)), columns=["rule", "part", "a", "b"], dtype=object)
