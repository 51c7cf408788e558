"""The worth of components that chance hands out. The deal is itself an experiment: results are set against luck."""

import math
from collections.abc import Sequence

import numpy as np

from designkit import stats
from designkit.lab.balance.appraisal import (
    FAIR,
    NEVER_DEALT,
    STRONG,
    STRONG_MARK,
    TOO_FEW,
    UNDECIDED,
    UNKNOWN,
    WEAK,
    Appraisal,
)
from designkit.lab.balance.bench import Bench, results_of
from designkit.lab.balance.orders import FREE
from designkit.lab.balance.usage import Usage

_FEWEST_DEALS, _GAMES_TO_SEE_ALL, _SEARCHED = 8, 96, 200


def appraised_by_luck(names: Sequence[str], bench: Bench, usage: Usage, z: float) -> dict[str, Appraisal]:
    """Being dealt one is never a seat's own doing, so unlike owning one, it cannot be a sign of winning already."""
    results = results_of(bench.jobs[FREE], bench.aim, usage.games).counted
    results, place = results - results.mean(axis=0), {name: at for at, name in enumerate(names)}
    sums, spreads = np.zeros((2, len(names), usage.games))
    for game, report in enumerate(usage.reports):
        for (seat, name), (surprise, spread) in report.luck.items():
            if name in place:
                sums[place[name], game] += surprise * results[game, seat]
                spreads[place[name], game] += spread
    found, mark = {}, STRONG_MARK * bench.spread
    for name, own, weights in zip(names, sums, spreads, strict=True):
        if weights.sum() < _FEWEST_DEALS:
            is_never = not weights.any() and usage.games >= _GAMES_TO_SEE_ALL
            found[name] = Appraisal(UNKNOWN, UNDECIDED, NEVER_DEALT if is_never else TOO_FEW)
            continue
        value = float(own.sum() / weights.sum())
        error = float(np.linalg.norm(own - value * weights) / weights.sum())
        worth = stats.Estimate(value, value - stats.Z * error, value + stats.Z * error)
        if abs(value) - z * error > mark:
            found[name] = Appraisal(worth, STRONG if value > 0 else WEAK)
        else:
            found[name] = (
                Appraisal(worth, FAIR) if max(worth.high, -worth.low) < mark else Appraisal(worth, UNDECIDED, TOO_FEW)
            )
    return found


def game_with(name: str, way: int, bench: Bench, usage: Usage) -> int:
    """A free game in which a seat came by it, and did well or, with a `way` of -1, badly."""
    results = results_of(bench.jobs[FREE], bench.aim, min(_SEARCHED, usage.games)).counted

    def shows(game: int) -> tuple[float, int]:
        luck = usage.reports[game].luck.items()
        lucky = [way * results[game, seat] for (seat, each), (surprise, _) in luck if each == name and surprise > 0]
        return max(lucky, default=-math.inf), usage.reports[game].taken[name]

    return max(range(len(results)), key=shows, default=0)
