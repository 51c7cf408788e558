"""What a table says of where it came from, and of how it differs from another."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from designkit.core.words import counted, listed

_MOST_CHANGES = 3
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
    text = " ".join(str(value).split())
    text = text if len(text) <= 30 else f"{text[:29]}…"
    return f'"{text}"' if isinstance(value, str) else text


def changes_between(rule: str, header: Sequence[str], old: Cells, new: Cells) -> str:
    """What is so of `new` and not of `old`, by cell where the first column names each row."""
    was, now = ({row[0]: row for row in cells} for cells in (old, new))
    if (len(was), len(now)) == (len(old), len(new)):
        changes = [
            f"{rule}.{key}.{column}={_brief(value)}"
            for key in now
            if key in was
            for column, earlier, value in zip(header, was[key], now[key], strict=True)
            if earlier != value
        ]
        changes += [f"{rule} with {_brief(key)}" for key in now if key not in was]
        changes += [f"{rule} without {_brief(key)}" for key in was if key not in now]
    elif len(old) == len(new):
        changes = [
            f"{rule} row {number} {column}={_brief(value)}"
            for number, rows in enumerate(zip(old, new, strict=True), 2)
            for column, earlier, value in zip(header, *rows, strict=True)
            if earlier != value
        ]
    else:
        gained, lost = Counter(new) - Counter(old), Counter(old) - Counter(new)
        changes = [f"{rule}={counted(len(new), 'row')} ({gained.total()} added, {lost.total()} taken out)"]
    if not changes:
        at = next(at for at, row in enumerate(new) if row != old[at])
        return f"{rule} with {_brief(new[at][0])} before {_brief(old[at][0])}"
    return first_few(changes)


def first_few(changes: list[str]) -> str:
    if len(changes) <= _MOST_CHANGES:
        return ", ".join(changes)
    return f"{', '.join(changes[: _MOST_CHANGES - 1])} and {len(changes) - _MOST_CHANGES + 1:,} more changes"
