"""What a table says of where it came from, and of how it differs from another."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from designkit.base.words import counted, listed, plain, spoken

_MOST_CHANGES, _LONGEST_NAME = 3, 40
_NAME = re.compile(r"(?i)((card|tile|item)[ _]?)?(name|title)|card|tile")
Cells = Sequence[tuple[Any, ...]]


@dataclasses.dataclass(frozen=True)
class Account:
    """What was made of a sheet, besides its cells."""

    sheet: str = ""
    other_sheets: tuple[str, ...] = ()
    rows_left_out: tuple[tuple[int, str], ...] = ()
    columns_left_out: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()

    def lines(self) -> list[str]:
        reasons: dict[str, list[int]] = {}
        for number, why in self.rows_left_out:
            reasons.setdefault(why, []).append(number)
        left_out = {
            "Rows left out": [f"{spans(numbers)} ({why})" for why, numbers in reasons.items()],
            "Columns left out": self.columns_left_out,
            "Sheets left out": self.other_sheets,
        }
        return [*(f"{what}: {listed(items, most=20)}." for what, items in left_out.items() if items), *self.notes]


def spans(numbers: Iterable[int]) -> str:
    """As in "2 to 5 and 9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return listed((f"{run[0]} to {run[-1]}" if len(run) > 1 else run[0] for run in runs), most=8)


def _brief(value: Any) -> str:
    text = f"{value:g}" if isinstance(value, float) else plain(value) if isinstance(value, bool) else str(value)
    text = " ".join(text.split())
    text = text if len(text) <= 30 else f"{text[:29]}…"
    return f'"{text}"' if isinstance(value, str) else text


def _is_key(at: int, *tables: Cells) -> bool:
    return all(len({row[at] for row in cells}) == len(cells) for cells in tables)


def naming_column(header: Sequence[str], old: Cells, new: Cells) -> int:
    """The one that says so, or else the short text that best tells the rows apart, or else the first."""
    rows = [*old, *new]
    texts = [at for at in range(len(header)) if all(isinstance(row[at], str) for row in rows)]
    if named := [at for at in texts if _NAME.fullmatch(header[at])]:
        return named[0]
    short = [at for at in texts if all(0 < len(row[at]) <= _LONGEST_NAME for row in rows)]
    keys = [at for at in dict.fromkeys([*short, 0]) if _is_key(at, old, new)]
    kinds = {
        at: len({row[at] for row in new}) for at in short if any(map(str.isalpha, "".join(row[at] for row in new)))
    }
    return keys[0] if keys else next((at for at in kinds if 3 * kinds[at] >= 2 * max(kinds.values())), 0)


def row_names(header: Sequence[str], cells: Cells, numbers: Sequence[int] = (), column: int | None = None) -> list[str]:
    """A different name for each row. Its number in the sheet tells namesakes apart."""
    at = naming_column(header, cells, cells) if column is None else column
    namesakes = Counter(row[at] for row in cells)

    def name(key: Any, number: int) -> str:
        if namesakes[key] == 1 and key != "":
            return key if isinstance(key, str) else f"{header[at]} {key}"
        return f"{key} (row {number})" if key and isinstance(key, str) else f"row {number}"

    return [name(row[at], number) for row, number in zip(cells, numbers or range(2, len(cells) + 2), strict=True)]


def cell_change(row: str, column: str, value: Any) -> str:
    """As in "Witch: cost 6"."""
    return f"{row}: {spoken(column)} {_brief(value)}"


def _cell_changes(header: Sequence[str], pairs: Iterable[tuple[str, Any, Any]]) -> list[str]:
    return [
        cell_change(name, column, value)
        for name, before, after in pairs
        for column, earlier, value in zip(header, before, after, strict=True)
        if earlier != value
    ]


def changes_between(rule: str, header: Sequence[str], old: Cells, new: Cells, numbers: Sequence[int] = ()) -> str:
    """What is so of `new` and not of `old`, by each row's name. `numbers` tell apart new rows of one name."""
    name = naming_column(header, old, new)
    if _is_key(name, old, new):
        was, now = (dict(zip(row_names(header, cells, (), name), cells, strict=True)) for cells in (old, new))
        changes = _cell_changes(header, ((key, was[key], now[key]) for key in now if key in was))
        gone = [key for key in was if key not in now]
        for key in (key for key in now if key not in was):
            alike = (
                each
                for each in gone
                if was[each][:name] + was[each][name + 1 :] == now[key][:name] + now[key][name + 1 :]
            )
            if (earlier := next(alike, None) if len(header) > 2 and len(gone) <= _MOST_CHANGES else None) is None:
                changes.append(f"{rule} with {_brief(key)}")
            else:
                gone.remove(earlier)
                changes.append(f"{_brief(earlier)} renamed {_brief(key)}")
        changes += [f"{rule} without {_brief(key)}" for key in gone]
    elif len(old) == len(new):
        changes = _cell_changes(header, zip(row_names(header, old, numbers, name), old, new, strict=True))
    else:
        gained, lost = Counter(new) - Counter(old), Counter(old) - Counter(new)
        changes = [f"{rule}={counted(len(new), 'row')} ({gained.total()} added, {lost.total()} taken out)"]
    if not changes:
        at = next(at for at, row in enumerate(new) if row != old[at])
        return f"{rule} with {_brief(new[at][name])} before {_brief(old[at][name])}"
    return first_few(changes)


def first_few(changes: list[str]) -> str:
    if len(changes) <= _MOST_CHANGES:
        return ", ".join(changes)
    return f"{', '.join(changes[: _MOST_CHANGES - 1])} and {len(changes) - _MOST_CHANGES + 1:,} more changes"
