"""From the results under each order to a component's worth, and its finding."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from designkit import stats
from designkit.lab.balance.bench import Bench
from designkit.lab.balance.orders import FREE, Order
from designkit.lab.balance.usage import Rows, Usage

STRONG, WEAK, FAIR, UNDECIDED = "too strong", "too weak", "fair", "undecided"
STRONG_MARK, MUST_HAVE, WEAK_MARK, FAIR_FLOOR = 0.2, 0.55, 0.06, 0.12
"""In standard deviations of a seat's result: for two seats, 10, 27.5, 3 and 6 percentage points."""
TOO_FEW, NEVER_OFFERED, RARELY_OFFERED = "too few games", "never a seat's to choose", "seldom on offer"
OUT_OF_REACH, NEVER_DEALT = "no seat ever has it, or the choice of it", "never dealt by chance"
UNKNOWN = stats.Estimate(math.nan, math.nan, math.nan)
ALPHA = 0.02
"""The chance of any false alarm in one table, for components at the very edge."""
_OUT_OF_LINE, _OFTEN, _RARE, _FEWEST_GAMES, _GAMES_TO_SEE_ALL = 2.0, 0.1, 0.3, 16, 96


class Plan(NamedTuple):
    pressing: list[Order]
    forbidding: list[Order]


class Appraisal(NamedTuple):
    worth: stats.Estimate
    finding: str
    reason: str = ""
    having: Order = FREE
    """The order under which a seat did best with it."""
    lacking: Order = FREE

    @property
    def is_open(self) -> bool:
        """Whether more games could change it."""
        return self.finding == UNDECIDED and self.reason not in (NEVER_OFFERED, RARELY_OFFERED, NEVER_DEALT)


def appraised(name: str, plan: Plan | None, bench: Bench, usage: Usage, z: float) -> Appraisal:
    if not usage.offered[name] and usage.games >= _GAMES_TO_SEE_ALL:
        is_unseen = bench.taking.gains and name not in usage.held
        return Appraisal(UNKNOWN, WEAK, OUT_OF_REACH) if is_unseen else Appraisal(UNKNOWN, UNDECIDED, NEVER_OFFERED)
    if plan is None or any(kind and bench.played(kind[0]) < _FEWEST_GAMES for kind in plan):
        return Appraisal(UNKNOWN, UNDECIDED, TOO_FEW)
    pressing, forbidding = ([order for order in kind if bench.played(order) >= _FEWEST_GAMES] for kind in plan)
    lacking, spread = forbidding or [FREE], bench.spread
    loss, pressed = bench.best_gain([FREE], lacking), bench.best_gain(pressing or [FREE], lacking, z)
    is_weak = pressed.high < 0 and pressed.value <= -WEAK_MARK * spread and loss.high < WEAK_MARK * spread
    # One that players hardly take shows its worth only when it is pressed on them.
    is_chosen = not pressing or loss.low > 0 or usage.share_taken(name) >= _OFTEN
    having = [*pressing, FREE] if not pressing or (is_chosen and not is_weak) else pressing
    worth, strict = (bench.best_gain(having, lacking, each) for each in (stats.Z, z))
    with_it, without = (max(orders, key=lambda order: bench.gain(order, FREE).value) for orders in (having, lacking))
    finding, reason = UNDECIDED, TOO_FEW
    if strict.low > STRONG_MARK * spread:
        finding, reason = STRONG, ""
    elif is_weak or (strict.high < 0 and worth.value <= -WEAK_MARK * spread and FREE in having):
        finding, reason = WEAK, ""
    elif usage.a_seat(usage.offered[name]) < _RARE:  # It is then played no more, so that must be sure.
        reason = RARELY_OFFERED if strict.high < STRONG_MARK * spread else TOO_FEW
    elif -FAIR_FLOOR * spread < worth.low and worth.high < STRONG_MARK * spread:
        finding, reason = FAIR, ""
    return Appraisal(worth, finding, reason, with_it, without)


class Market(NamedTuple):
    """Sets each component beside the others. Where several are needed, being needed is no flaw."""

    found: Mapping[str, Appraisal]
    bench: Bench
    rows: Rows
    usage: Usage

    def for_its_cost(self, name: str) -> Appraisal:
        each, found, spread = self.found[name], self.found, self.bench.spread
        staples = [other for other, one in found.items() if other != name and one.having == FREE != one.lacking]
        dearer = [other for other in staples if self.rows.cost(other) >= self.rows.cost(name)]
        if not each.worth.high >= STRONG_MARK * spread or not staples:
            return each
        if better := self._left_for(name, dearer):
            return each._replace(
                finding=FAIR, reason=f"a stepping stone, which players leave for {better} when they can"
            )
        if dearer:
            own, reason = each.worth, "much needed, but so are others" + " that cost as much" * bool(self.rows.costs)
            mark = min(MUST_HAVE * spread, _OUT_OF_LINE * max(found[other].worth.value for other in dearer))
        elif (
            sum(cost > self.rows.cost(name) for cost in self.rows.costs.values()) > 1
        ):  # It has crowded the dearer ones out.
            own, reason, mark = each.worth, "much needed, as a way to win is", MUST_HAVE * spread
        else:
            (own, spent), others = self._return_on(name), list(map(self._return_on, staples))
            usual = sum(max(0, adds.value) for adds, _ in others) / sum(paid for _, paid in others)
            mark, reason = _OUT_OF_LINE * usual * spent, "much needed, as the dearest is meant to be"
        if own.high < mark and each.worth.low > -FAIR_FLOOR * spread:
            return each._replace(finding=FAIR, reason=reason * (each.worth.value > STRONG_MARK * spread))
        if own.low > mark or each.finding != STRONG:
            return each
        return each._replace(finding=UNDECIDED, reason="much needed, and perhaps too good")

    def _left_for(self, name: str, dearer: list[str]) -> str | None:
        """A dearer one that is always taken ahead of it, and is neither what the game is played for nor broken itself."""
        each, cost, passed, mark = self.found[name], self.rows.cost, self.usage.passed, STRONG_MARK * self.bench.spread
        for other in dearer if each.having == FREE and each.worth.low > mark else ():
            is_between = cost(name) < cost(other) < max(map(cost, dearer))
            is_preferred = passed[other, name] < _OFTEN * passed[name, other]
            if is_between and is_preferred and mark < self.found[other].worth.value < 0.75 * each.worth.value:
                return other
        return None

    def _return_on(self, name: str) -> tuple[stats.Estimate, float]:
        """What it adds, in score if there is one and else in log odds; and what a seat spends on it in a game."""
        each, bench = self.found[name], self.bench
        margins = bench.differences(each.having, each.lacking, 1)
        if np.isfinite(margins).mean() > 0.9 and np.nanstd(margins):
            adds = stats.mean(margins)
        else:
            results = [bench.results(order).counted for order in (each.having, each.lacking)]
            cells = np.array([[won.sum(), len(won) - won.sum()] for won in results]) + 0.5
            odds, margin = (
                math.log(cells[0, 0] * cells[1, 1] / cells[0, 1] / cells[1, 0]),
                stats.Z * (1 / cells).sum() ** 0.5,
            )
            adds = stats.Estimate(odds, odds - margin, odds + margin)
        displaced = each.having.forbidden[0] if each.having.stand_in else name
        cheapest = min((cost for cost in self.rows.costs.values() if cost > 0), default=2)
        return adds, max(self.usage.copies(displaced), len(each.having.pressed)) * max(
            self.rows.cost(name), cheapest / 2
        )
