"""Estimates with 95% intervals, and the tests behind every verdict."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import special

ALPHA = 0.05
Z = float(special.ndtri(1 - ALPHA / 2))


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    p: float = 1.0
    """The chance of a value this far from zero, if the truth were zero."""

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def anytime_z(games: int) -> float:
    """Standard errors for a 95% interval that holds whenever and why ever a run is stopped.

    This is Robbins's normal mixture boundary, set to be tightest near a thousand games.
    """
    spread = 1 + max(1, games) / 120
    return float(np.sqrt(spread / (spread - 1) * np.log(spread / ALPHA**2)))


def strict_z(tests: int, alpha: float) -> float:
    """Standard errors at which that many tests together raise a false alarm with a chance of at most `alpha`."""
    return float(special.ndtri(1 - alpha / (2 * max(1, tests))))


def beyond(z: float) -> float:
    """The chance of falling more than `z` standard errors above the truth."""
    return float(special.ndtr(-z))


def _known(values: Any) -> Any:
    array = np.asarray(values, dtype=float)
    return array[np.isfinite(array)]


def wilson(hits: float, trials: float, z: float = Z) -> Estimate:
    """A share. Part-hits, from tied wins, vary less than whole ones, so the interval errs on the wide side."""
    if not trials:
        return Estimate(np.nan, 0.0, 1.0)
    share = hits / trials
    centre = (hits + z * z / 2) / (trials + z * z)
    margin = z * np.sqrt(max(0.0, trials * share * (1 - share)) + z * z / 4) / (trials + z * z)
    return Estimate(
        float(share), float(max(0, min(share, centre - margin))), float(min(1, max(share, centre + margin)))
    )


def share(values: Any, z: float = Z) -> Estimate:
    known = _known(values)
    return wilson(known.sum(), len(known), z)


def mean(values: Any, z: float = Z) -> Estimate:
    """Student's interval. A larger `z` widens it, and weakens the test to match."""
    known = _known(values)
    if len(known) < 2:
        return Estimate(float(known[0]) if len(known) else np.nan, -np.inf, np.inf)
    centre, error, freedom = known.mean(), known.std(ddof=1) / np.sqrt(len(known)) * z / Z, len(known) - 1
    margin = error * special.stdtrit(freedom, 1 - ALPHA / 2)
    # With no spread there is only the sign test to go on.
    p = (
        2 * special.stdtr(freedom, -abs(centre) / error)
        if error
        else min(1.0, 2 * 0.5 ** len(known))
        if centre
        else 1.0
    )
    return Estimate(float(centre), float(centre - margin), float(centre + margin), float(p))


def share_difference(differences: Any, z: float = Z) -> Estimate:
    """Paired shares, by Agresti and Min's interval: two imagined pairs keep it honest for rare events."""
    known = _known(differences)
    if not len(known):
        return Estimate(np.nan, -1.0, 1.0)
    pairs = len(known) + 2
    centre = known.sum() / pairs
    error = np.sqrt(((known**2).sum() + 1) / pairs - centre**2) / np.sqrt(pairs)
    value = float(known.mean())
    low, high = max(-1.0, min(value, centre - z * error)), min(1.0, max(value, centre + z * error))
    return Estimate(value, float(low), float(high), float(2 * special.ndtr(-abs(centre) / error * Z / z)))


def holm(p_values: Sequence[float]) -> list[bool]:
    """Which of many tests stand, so that the chance of any false alarm among them is at most ALPHA."""
    stands = [False] * len(p_values)
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[at] > ALPHA / (len(p_values) - rank):
            break
        stands[at] = True
    return stands


def across_groups(
    estimate: Estimate, values: Any, groups: Any, z: float = Z, bounds: tuple[float, float] = (-np.inf, np.inf)
) -> Estimate:
    """Widened, where Student's interval of the groups' own means is wider. Games of one trained bot are a group."""
    values = np.asarray(values, dtype=float)
    if groups is None or len(values) != len(groups):
        return estimate
    known = np.isfinite(values)
    means = [values[known & (groups == group)].mean() for group in np.unique(groups[known])]
    if len(means) < 2 or not np.ptp(means):
        return estimate
    apart = mean(means, z)
    low, high = min(estimate.low, estimate.value - apart.margin), max(estimate.high, estimate.value + apart.margin)
    return Estimate(estimate.value, max(bounds[0], low), min(bounds[1], high), max(estimate.p, apart.p))


def cycle_in(beats: Iterable[tuple[Any, Any]]) -> tuple[Any, Any, Any] | None:
    """Three of which each beats the next, from pairs of winner and loser."""
    pairs = dict.fromkeys(beats)
    return next(((a, b, c) for a, b in pairs for other, c in pairs if other == b and (c, a) in pairs), None)
