"""Arithmetic on a figure for each game, with NaN for none: by numpy, or in a shared page, which lacks it, on lists."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

np: Any
try:
    import numpy as np
except ImportError:
    np = None

Array = Any


def floats(values: Iterable[Any]) -> Array:
    if np is None:
        return [math.nan if value is None else float(value) for value in values]
    return np.asarray(values, dtype=float) if hasattr(values, "__len__") else np.fromiter(values, float)


def each(rule: Callable[..., Any], *arrays: Array) -> Array:
    """`rule` may use only operators and `abs`, which work on a number and on a whole array alike."""
    return floats(map(rule, *arrays) if np is None else rule(*arrays))


def minus(first: Array, second: Array) -> Array:
    return each(lambda one, other: one - other, first, second)


def known(values: Any) -> Array:
    array = floats(values)
    return list(filter(math.isfinite, array)) if np is None else array[np.isfinite(array)]


def total(values: Array) -> float:
    return math.fsum(values) if np is None else float(values.sum())


def mean(values: Array) -> float:
    return total(found) / len(found) if len(found := known(values)) else math.nan


def squares(values: Array, about: float = 0.0) -> float:
    """The sum of the known values' squared distances from a centre."""
    return total(each(lambda value: (value - about) ** 2, known(values)))


def largest_at(values: Array) -> int:
    if np is None:
        return max((at for at, value in enumerate(values) if value == value), key=values.__getitem__)
    return int(np.nanargmax(values))


def row_means(rows: Array, width: int) -> Array:
    """Of the known values in each stretch of that many."""
    if np is None:
        return [mean(rows[at : at + width]) for at in range(0, len(rows), width)]
    table = rows.reshape(-1, width)
    with np.errstate(invalid="ignore"):
        return np.nansum(table, axis=1) / (table == table).sum(axis=1)


def tallied(values: Array) -> list[tuple[float, int, int]]:
    """Each known value, the least first, with how often it comes and where it first does."""
    if np is None:
        first = {value: at for at, value in reversed(list(enumerate(values)))}
        counted = Counter[float](known(values))
        return [(value, counted[value], first[value]) for value in sorted(counted)]
    found, first, counts = np.unique(values, return_index=True, return_counts=True)
    return [row for row in zip(found.tolist(), counts.tolist(), first.tolist(), strict=True) if math.isfinite(row[0])]
