"""What a designer wants of a variant, and how far a run is from it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from designkit import stats
from designkit.base.errors import SettingError, suggest
from designkit.base.words import spoken
from designkit.lab.runs import Runs
from designkit.results.figures import figure
from designkit.results.metrics import SEAT_GAP, Metric

TOLERANCE = 0.05
"""A single value is met within this share of itself."""


@dataclass(frozen=True)
class Target:
    name: str
    low: float
    high: float
    aim: float | None = None
    function: Callable[[Runs], Any] | None = None

    def values(self, runs: Runs) -> Any:
        """A number for the whole run, or an array with one a game."""
        if self.function:
            value = self.function(runs)
            try:
                values = np.asarray(value, dtype=float)
            except (TypeError, ValueError):
                values = np.empty((0, 0))
            if value is None or values.ndim > 1 or (values.ndim and (not len(values) or len(values) % len(runs))):
                raise SettingError(f"{self.name}(runs) must give a number, or one a game or a seat, not {value!r:.60}.")
            return values.reshape(len(runs), -1).mean(axis=1) if values.ndim else values
        if self.name in runs.measures:
            return runs.measures[self.name][0]
        if any(
            each.kind == "category" and self.name.startswith(Metric.category_of(each.of, "")) for each in runs.measures
        ):
            return np.zeros(len(runs))  # The designer has named an ending that never came.
        raise SettingError(f'There is no metric "{self.name}". {suggest(self.name, [*runs.measures, SEAT_GAP])}')

    def is_share(self, runs: Runs) -> bool:
        if self.function:
            return np.asarray(self.function(runs)).dtype == bool
        return self.name not in runs.measures or runs.measures[self.name][1]

    def estimate(self, runs: Runs) -> stats.Estimate:
        """The designer's own figure of the whole run comes with no interval."""
        if self.name == SEAT_GAP and not self.function:
            return runs.estimate(SEAT_GAP)
        values = self.values(runs)
        if not values.ndim:
            return stats.Estimate(float(values), np.nan, np.nan)
        return runs.average(values, self.is_share(runs))

    def miss(self, value: float) -> float:
        """How far off a value is, in units of the leeway. Inside the range, farther from its ends is a little better."""
        if not math.isfinite(value):
            return 1e9
        ends = [end for end in (self.low, self.high) if math.isfinite(end)]
        unit = (self.high - self.low) / 2 if len(ends) == 2 else abs(ends[0]) * TOLERANCE
        outside = max(0.0, self.low - value, value - self.high) / (unit or 0.01)
        off_centre = abs(value - sum(ends) / 2) / (unit or 1)
        if len(ends) == 1:
            off_centre = 1 if outside else 1 / (1 + abs(value - ends[0]) / (unit or 0.01))
        return outside + 0.05 * min(1.0, off_centre)

    def status(self, estimate: stats.Estimate) -> str:
        if self.low <= estimate.value <= self.high:
            return "met"
        return "within chance" if estimate.low <= self.high and estimate.high >= self.low else "missed"

    def wanted(self, is_share: bool) -> str:
        low, high = figure(self.low, is_share), figure(self.high, is_share)
        if self.aim is not None:
            return f"about {figure(self.aim, is_share)}"
        return (
            f"at most {high}"
            if self.low == -math.inf
            else f"at least {low}"
            if self.high == math.inf
            else f"{low} to {high}"
        )

    @property
    def title(self) -> str:
        return spoken(self.name)


def _is_real(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and value == value


def targets_from(wishes: Mapping[Any, Any]) -> list[Target]:
    if not isinstance(wishes, Mapping) or not wishes:
        raise SettingError(
            f'targets says what you want, as in {{"turns": 30}} or {{"turns": (25, 35)}}, not {wishes!r}.'
        )
    targets: list[Target] = []
    for key, wish in wishes.items():
        function = key if callable(key) else None
        name = getattr(key, "__name__", "your figure").replace("<lambda>", "your figure") if function else str(key)
        name += f" {len(targets) + 1}" * any(target.name == name for target in targets)
        if _is_real(wish) and math.isfinite(wish):
            leeway = abs(wish) * TOLERANCE or (TOLERANCE if name == SEAT_GAP else 0.01)
            targets.append(Target(name, wish - leeway, wish + leeway, wish, function))
            continue
        low, high = wish if isinstance(wish, tuple | list) and len(wish) == 2 else (math.nan, math.nan)
        low, high = -math.inf if low is None else low, math.inf if high is None else high
        if not (_is_real(low) and _is_real(high) and low <= high and (math.isfinite(low) or math.isfinite(high))):
            raise SettingError(f"The target for {name} must be a number or (lowest, highest), not {wish!r}.")
        targets.append(Target(name, low, high, None, function))
    return targets
