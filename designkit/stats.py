"""Estimates with 95% intervals, and the tests behind every verdict."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

from designkit.base import arrays, student

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    p: float = 1.0
    """The chance of a value this far from zero, if the truth were zero."""

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def anytime_z(games: int, z: float = Z) -> float:
    """Standard errors that hold at every look at a run, and whenever it is stopped, as surely as `z` does at one look.

    This is Robbins's normal mixture boundary, set to be tightest near a thousand games.
    """
    spread = 1 + max(1, games) / 120
    return math.sqrt(spread / (spread - 1) * math.log(spread / (2 * beyond(z)) ** 2))


def strict_z(tests: int, alpha: float) -> float:
    """Standard errors at which that many tests together raise a false alarm with a chance of at most `alpha`."""
    return -NormalDist().inv_cdf(alpha / (2 * max(1, tests)))


def beyond(z: float) -> float:
    """The chance of falling more than `z` standard errors above the truth."""
    return math.erfc(z / math.sqrt(2)) / 2


def wilson(hits: float, trials: float, z: float = Z) -> Estimate:
    """A share. Part-hits, from tied wins, vary less than whole ones, so the interval errs on the wide side."""
    if not trials:
        return Estimate(math.nan, 0.0, 1.0)
    share = hits / trials
    centre = (hits + z * z / 2) / (trials + z * z)
    margin = z * math.sqrt(max(0.0, trials * share * (1 - share)) + z * z / 4) / (trials + z * z)
    return Estimate(
        float(share), float(max(0, min(share, centre - margin))), float(min(1, max(share, centre + margin)))
    )


def share(values: Any, z: float = Z) -> Estimate:
    known = arrays.known(values)
    return wilson(arrays.total(known), len(known), z)


def mean(values: Any, z: float = Z) -> Estimate:
    """Student's interval. A larger `z` widens it, and weakens the test to match."""
    known = arrays.known(values)
    if len(known) < 2:
        return Estimate(float(known[0]) if len(known) else math.nan, -math.inf, math.inf)
    centre, freedom = arrays.mean(known), len(known) - 1
    error = math.sqrt(arrays.squares(known, centre) / freedom / len(known)) * z / Z
    margin = error * student.reach(ALPHA, freedom)
    sign_test = min(1.0, 2 * 0.5 ** len(known)) if centre else 1.0  # With no spread there is only this to go on.
    p = student.two_tails(centre / error, freedom) if error else sign_test
    return Estimate(float(centre), float(centre - margin), float(centre + margin), float(p))


def share_difference(differences: Any, z: float = Z) -> Estimate:
    """Paired shares, by Agresti and Min's interval: two imagined pairs keep it honest for rare events."""
    known = arrays.known(differences)
    if not len(known):
        return Estimate(math.nan, -1.0, 1.0)
    pairs = len(known) + 2
    centre, value = arrays.total(known) / pairs, arrays.mean(known)
    error = math.sqrt(((arrays.squares(known) + 1) / pairs - centre**2) / pairs)
    low, high = max(-1.0, min(value, centre - z * error)), min(1.0, max(value, centre + z * error))
    return Estimate(value, float(low), float(high), 2 * beyond(abs(centre) / error * Z / z))


def holm(p_values: Sequence[float]) -> list[bool]:
    """Which of many tests stand, so that the chance of any false alarm among them is at most ALPHA."""
    stands = [False] * len(p_values)
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[at] > ALPHA / (len(p_values) - rank):
            break
        stands[at] = True
    return stands


def across_groups(
    estimate: Estimate, values: Any, groups: Any, z: float = Z, bounds: tuple[float, float] = (-math.inf, math.inf)
) -> Estimate:
    """Widened, where Student's interval of the groups' own means is wider. Games of one trained bot are a group."""
    if groups is None or len(values) != len(groups):
        return estimate
    values = arrays.floats(values)
    means = arrays.known([arrays.mean(values[groups == group]) for group, _, _ in arrays.tallied(groups)])
    if len(set(means)) < 2:
        return estimate
    apart = mean(means, z)
    low, high = min(estimate.low, estimate.value - apart.margin), max(estimate.high, estimate.value + apart.margin)
    return Estimate(estimate.value, max(bounds[0], low), min(bounds[1], high), max(estimate.p, apart.p))


def cycle_in(beats: Iterable[tuple[Any, Any]]) -> tuple[Any, Any, Any] | None:
    """Three of which each beats the next, from pairs of winner and loser."""
    pairs = dict.fromkeys(beats)
    return next(((a, b, c) for a, b in pairs for other, c in pairs if other == b and (c, a) in pairs), None)
