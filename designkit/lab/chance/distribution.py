"""Tables of chances that are exact or sampled, in words and charts."""

import math
from collections.abc import Hashable
from functools import partial
from numbers import Real
from typing import Any

import pandas as pd

from designkit import stats
from designkit.base.errors import SettingError
from designkit.base.words import capital, number, odds_in_words, plain
from designkit.draw.palette import ACCENT
from designkit.draw.plots import Plot, Series
from designkit.lab.result import Charts, Result
from designkit.results.findings import Finding, findings_of
from designkit.rules.state import frozen

_MOST_BARS = 30


class Chanced(Result):
    """A table of chances that are exact, or else sampled."""

    table: pd.DataFrame
    exact: bool
    source: str

    def _fill(self, chances: dict[Any, float], samples: int | None, name: str, z: float = stats.Z) -> None:
        self.exact, self.samples = samples is None, samples
        rows = [
            (min(1.0, each),) * 3 if samples is None else stats.wilson(each * samples, samples, z)[:3]
            for each in chances.values()
        ]
        self.table = pd.DataFrame(
            rows, pd.Index(list(chances), name=name, tupleize_cols=False), ["chance", "low", "high"]
        )

    def _worded(self, row: Any) -> str:
        return odds_in_words(row.chance) + f" ({self._range_of(row)})" * (not self.exact)

    def _range_of(self, row: Any) -> str:
        return f"probably {odds_in_words(row.low)} to {odds_in_words(row.high)}"

    def _chance_of(self, row: Any) -> str:
        return f"{odds_in_words(row.chance)} chance" + f", {self._range_of(row)}" * (not self.exact)

    def readable(self) -> pd.DataFrame:
        rows = [(capital(plain(row.Index)), self._worded(row)) for row in self.table.itertuples()]
        return pd.DataFrame(rows, columns=[capital(self.table.index.name), "Chance"])

    def _bars(self, title: str) -> Plot:
        table = self.table.sort_values("chance", ascending=False, kind="stable")[:_MOST_BARS]
        low, high = (None, None) if self.exact else (list(table.low), list(table.high))
        labels = [f"{capital(plain(value))} · {odds_in_words(chance)}" for value, chance in table.chance.items()]
        caption = self.source + f" · the likeliest {_MOST_BARS}" * (len(self.table) > _MOST_BARS)
        return Plot(
            title,
            caption,
            "rows",
            [Series("", labels, list(table.chance), low, high, colour=ACCENT)],
            "",
            "Chance",
            True,
        )


class Distribution(Chanced):
    """What `probability` returns. `table` is by value: chance, low, high. `exact` says whether it was listed."""

    def __init__(self, chances: dict[Any, float], samples: int | None, source: str, z: float = stats.Z) -> None:
        self.source, self._z = source, z
        self._is_scale = all(isinstance(value, Real) and not isinstance(value, bool) for value in chances)
        order = sorted(chances, key=None if self._is_scale else lambda value: -chances[value])
        self._fill({value: chances[value] for value in order}, samples, "value", z)

    @property
    def mean(self) -> float:
        return sum(value * chance for value, chance in self.table.chance.items()) if self._is_scale else math.nan

    def chance(self, wanted: Any) -> float:
        """Of a value, or of any for which a function is true: `chance(lambda total: total >= 9)`."""
        if isinstance(wanted, str) and not any(isinstance(value, str) for value in self.table.index):
            raise SettingError(f'"{wanted}" is text, and no result is. Leave out the quotation marks.')
        test = wanted if callable(wanted) else partial(_is_equal, as_value(wanted))
        return float(sum(chance for value, chance in self.table.chance.items() if test(value)))

    @property
    def _lead(self) -> str:
        rows = list(self.table.itertuples())
        if all(isinstance(value, bool) for value in self.table.index.tolist()):
            if happens := [row for row in rows if row.Index]:
                return f"The chance is {self._worded(happens[0])}"
            most = odds_in_words(stats.wilson(0, self.samples or 0, self._z).high)
            return "It cannot happen" if self.exact else f"It never happened, so the chance is probably under {most}"
        top = max(rows, key=lambda row: row.chance)
        level = sum(math.isclose(row.chance, top.chance) for row in rows)
        likeliest = (
            f"the likeliest result is {plain(top.Index)}"
            if level == 1
            else f"{level:,} results are the likeliest, each"
        )
        average = (
            f"The average is {'' if self.exact else 'about '}{number(round(self.mean, 9))}, and "
            if self._is_scale
            else ""
        )
        return capital(f"{average}{likeliest} with a chance of {self._worded(top)}")

    def found(self) -> list[Finding]:
        return findings_of(f"{self._lead}.", source=f"{self.source}.")

    def readable(self) -> pd.DataFrame:
        table = super().readable()
        if self._is_scale:
            table["That or more"] = [odds_in_words(min(1, each)) for each in self.table.chance[::-1].cumsum()[::-1]]
        return table

    def _spread(self, at_least: bool) -> Plot:
        table = self.table[self.table.chance[::-1].cumsum()[::-1] > 1e-5]
        if at_least:
            series = Series("", table.index.tolist(), list(table.chance[::-1].cumsum()[::-1]))
            return Plot("The chance of each value or more", self.source, "lines", [series], "Value", "Chance", True)
        low, high = (None, None) if self.exact or len(table) > _MOST_BARS else (list(table.low), list(table.high))
        series = Series("", table.index.tolist(), list(table.chance), low, high)
        return Plot(self._lead, self.source, "histogram", [series], "Value", "Chance", True)

    def charts(self) -> Charts:
        if not self._is_scale:
            return {"chances": lambda: self._bars(self._lead)}
        return {"chances": partial(self._spread, False), "at_least": partial(self._spread, True)}


def _is_equal(one: Any, other: Any) -> bool:
    return bool(one == other)


def as_value(result: Any) -> Hashable:
    if type(result) in (int, str, bool):
        return result
    if isinstance(result, float):
        return (
            float(f"{result:.12g}") if result == result else None
        )  # Sums in another order differ in their last place.
    return tuple(sorted(result.items(), key=repr)) if isinstance(result, dict) else frozen(result)
