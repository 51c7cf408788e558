"""Playing until an interval is narrow enough.

The rule is Chow and Robbins's: it looks at how much games vary, never at which way the estimate points, so the 95%
interval keeps its meaning. It looks at numbers of games that the data alone decide, so it stops alike everywhere.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

from designkit import stats
from designkit.base.errors import SettingError, suggest
from designkit.base.words import listed, number

Precision = float | Mapping[str, float]
FEWEST_GAMES, MOST_GAMES = 200, 1_000_000


class Goal:
    """How far each metric's interval may reach on either side. A bare number is for "turns"."""

    def __init__(self, precision: Precision) -> None:
        margins: Any = precision if isinstance(precision, Mapping) else {"turns": precision}
        if not margins or not all(
            isinstance(margin, Real) and not isinstance(margin, bool) and 0 < float(margin) < math.inf
            for margin in margins.values()
        ):
            raise SettingError(
                f'precision must be a number of turns above 0, or a dict such as {{"wins": 0.01}}, not {precision!r}.'
            )
        self.margins = {name: float(margin) for name, margin in margins.items()}

    def _metrics(self, name: str, known: Sequence[str]) -> list[str]:
        found = [metric for metric in known if metric == name or (name == "wins" and getattr(metric, "is_wins", False))]
        if not found:
            raise SettingError(f'precision names "{name}", which is no metric. {suggest(name, [*known, "wins"])}')
        return found

    def shortfalls(
        self, games: int, known: Sequence[str], estimate: Callable[[str], stats.Estimate]
    ) -> dict[str, float]:
        """For each interval that is too wide, how many times as many games it seems to need."""
        short = {}
        for name, wanted in self.margins.items():
            for metric in self._metrics(name, known):
                value, low, high, _ = estimate(metric)
                # A little is added to the variance, so that a quiet start cannot end the run.
                factor = (max(high - value, value - low) ** 2 + (stats.Z / games) ** 2) / wanted**2
                if not factor <= 1:
                    short[metric] = factor if math.isfinite(factor) else 4.0
        return short

    def caution(self, games: int, shortfalls: Mapping[str, float]) -> str:
        needed = number(float(f"{games * max(shortfalls.values()):.2g}"))
        return (
            f"The precision asked for {listed(shortfalls, most=3)} was not reached in {games:,} games. "
            f"It needs about {needed}; games= sets the most that are played."
        )


def next_size(games: int, shortfalls: Mapping[str, float]) -> int:
    return math.ceil(games * min(4.0, max(1.03, *shortfalls.values())))
