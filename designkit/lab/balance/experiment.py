"""Which orders are played for each component, and what their results make it worth."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from designkit import stats
from designkit.core.components import Components, folded
from designkit.lab.balance.bench import Bench, results_of
from designkit.lab.balance.orders import FREE, Order
from designkit.play.batch import listed_field

STRONG, WEAK, FAIR, UNDECIDED = "too strong", "too weak", "fair", "undecided"
STRONG_MARK, MUST_HAVE, WEAK_MARK, FAIR_FLOOR = 0.2, 0.55, 0.06, 0.12
"""In standard deviations of a seat's result: for two seats, 10, 27.5, 3 and 6 percentage points."""
NEVER_OFFERED, RARELY_OFFERED = "no seat ever had the choice of it", "it is seldom on offer"
_OUT_OF_LINE = 2.0
_COST_WORDS = ("cost", "price", "mana", "energy", "kosten", "coût", "coste", "costo", "prix", "preis", "precio")
_OFTEN, _SELDOM, _A_REAL_SWAP, _RARE, _MOST_STAND_INS = 0.1, 0.02, 0.6, 0.3, 7
FIRST_GAMES, _FEWEST_GAMES, _ALPHA = 48, 16, 0.02


def cost_column(table: Components) -> str | None:
    numbers = [name for name, cell in zip(table.header, table.cells[0], strict=True) if type(cell) in (int, float)]
    return next(
        (name for word in _COST_WORDS for name in numbers if word in folded(name).replace("_", " ").split()), None
    )


class Appraisal(NamedTuple):
    taken: float
    """The share of its chances."""
    copies: float
    """Taken by a seat in a game."""
    worth: stats.Estimate
    finding: str
    reason: str = ""
    having: Order = FREE
    """The order under which a seat did best with it."""
    lacking: Order = FREE
    is_settled: bool = False
    """Whether more games would change nothing."""


class Experiment:
    def __init__(self, bench: Bench, table: Components, only: Sequence[str] | None = None) -> None:
        self.bench, self.table = bench, table
        self.names = list(bench.taking.names.names)
        self.subjects = list(only or self.names)
        column, cost = table.name_column, cost_column(table)
        self.rows = {str(row[column]): row for row in reversed(list(table))}
        self.costs: dict[str, float] = {name: self.rows[name][cost] for name in self.names} if cost else {}
        self.offered, self.taken, self.tallied = Counter[str](), Counter[str](), 0
        self.passed = Counter[tuple[str, str]]()
        self.plans: dict[str, tuple[list[Order], list[Order]]] = {}
        """For each: the orders that press it on a seat, and those that forbid it."""
        self._looked_hard: set[str] = set()
        self.z = stats.strict_z(len(self.subjects), _ALPHA)

    def copy(self) -> "Experiment":
        twin = object.__new__(Experiment)
        vars(twin).update(vars(self), bench=self.bench.copy(), plans=dict(self.plans))
        return twin

    def _reports(self) -> list[Any]:
        return list(filter(None, listed_field(self.bench.jobs[FREE].batches, "reports", self.bench.played(FREE))))

    def _count(self) -> None:
        reports = self._reports()
        self.offered, self.taken, self.tallied = Counter(), Counter(), len(reports)
        self.passed = Counter()
        for report in reports:
            self.passed.update(report.passed)
            self.offered.update(report.offered)
            self.taken.update(report.taken)

    def _a_seat(self, times: int) -> float:
        """In a game."""
        return times / max(1, self.tallied) / (1 if self.bench.aim.is_together else self.bench.game.players)

    def copies(self, name: str) -> float:
        return self._a_seat(self.taken[name])

    @cached_property
    def _ranges(self) -> dict[str, float]:
        columns = [column for column in self.table.header if column != self.table.name_column]
        cells = {column: [row[column] for row in self.rows.values()] for column in columns}
        return {
            column: (max(each) - min(each) or 1) if type(each[0]) in (int, float) else 0
            for column, each in cells.items()
        }

    def _nearest(self, name: str, among: Sequence[str]) -> list[str]:
        own = self.rows[name]

        def distance(other: str) -> float:
            row = self.rows[other]
            return sum(
                abs(own[at] - row[at]) / reach if reach else 0.5 * (own[at] != row[at])
                for at, reach in self._ranges.items()
            )

        return sorted((other for other in among if other != name), key=distance)

    def _forbidding(self, name: str, stand_ins: int = 2) -> list[Order]:
        """A bot has no second choice ready for what it always takes, so the likest that it could have had stand in too."""
        others = self._nearest(
            name, [other for other in self.names if 2 * self.passed[other, name] >= self.taken[name]]
        )
        orders = [Order((name,), other, uses_first=False) for other in (None, *others[:stand_ins])]
        return orders * (self.copies(name) >= _SELDOM)

    def _pressing(self, name: str, needed: Sequence[str]) -> list[Order]:
        """Once, early; and in place of the likest one that it could have been had for, and the likest that costs less."""
        needed = [other for other in needed if self._a_seat(self.passed[name, other]) >= _A_REAL_SWAP]
        cheaper = [other for other in needed if self.costs.get(other, 0) < self.costs.get(name, 0)]
        dearer = [other for other in needed if other not in cheaper]
        displaced = [*self._nearest(name, dearer)[:1], *self._nearest(name, cheaper)[:1]]
        swaps = [Order((other,), name, is_a_swap=True, uses_first=other in cheaper) for other in displaced]
        return [Order(pressed=(name,)), *swaps] * (self.taken[name] < _OFTEN * self.offered[name])

    def _plan(self, games: int, until: float) -> Iterator[None]:
        """Only what a seat would miss is worth displacing, so the forbidding comes first."""
        bench, usual = self.bench, [name for name in self.names if self.copies(name) >= 0.5]
        forbidding = {name: self._forbidding(name) for name in self.names if name in self.subjects or name in usual}
        yield from bench.play([orders[0] for name, orders in forbidding.items() if name in usual], games, until)
        needed = [name for name in usual if bench.gain(FREE, forbidding[name][0]).low > 0] or usual
        self.plans = {
            name: (self._pressing(name, needed), forbidding[name]) for name in self.subjects if self.offered[name]
        }

    def orders(self, name: str) -> list[Order]:
        """Those that are still worth playing. One that is surely worse than another of its kind is dropped."""
        bench, kept = self.bench, []
        for kind in self.plans.get(name, ()):
            kept += [one for one in kind if not any(bench.gain(one, other).high < 0 for other in kind)]
        return kept

    @property
    def is_dealt(self) -> bool:
        """Whether chance, and not choice, is what gives a seat most of them."""
        if self.bench.taking.gains:
            return False
        lucky = {name for report in self._reports()[:50] for (_, name), (_, spread) in report.luck.items() if spread}
        return len(lucky) > len(self.offered) / 2

    def run(self, most: int, until: float, to_the_end: bool = False) -> Iterator[None]:
        """Doubles the games of all that is undecided, up to `most` an order, until that time.

        `to_the_end` plays on at what is near even, too, to place it closely.
        """
        bench, games, waiting = self.bench, FIRST_GAMES, self.subjects
        while bench.has_time(until):
            games = min(most, games)
            early = time.perf_counter() + (until - time.perf_counter()) / 8
            yield from bench.play(
                [FREE], min(most, max(games, 4 * FIRST_GAMES)), early if games == FIRST_GAMES else until
            )
            self._count()
            if not self.is_dealt:
                if not self.plans:
                    yield from self._plan(min(most, 2 * FIRST_GAMES), min(until, 2 * early - time.perf_counter() + 1))
                yield from bench.play([order for name in waiting for order in self.orders(name)], games, until)
            yield
            found = self.appraisals()
            suspects = [name for name in self.plans if found[name].finding == STRONG and name not in self._looked_hard]
            for name in suspects:
                self.plans[name] = self.plans[name][0], self._forbidding(name, _MOST_STAND_INS)
                self._looked_hard.add(name)
            waiting = [
                name
                for name, each in found.items()
                if not each.is_settled or name in suspects or (to_the_end and each.worth.low < self._mark)
            ]
            if not waiting or (games >= most and not suspects):
                return
            games *= 2

    def appraisals(self, for_costs: bool = True) -> dict[str, Appraisal]:
        if self.is_dealt:
            return self._of_the_dealt()
        found = {name: self._of_a_choice(name) for name in self.subjects}
        return {
            name: self._for_its_cost(name, found) if for_costs and each.worth.high >= self._mark else each
            for name, each in found.items()
        }

    @property
    def _mark(self) -> float:
        return STRONG_MARK * self.bench.spread

    def _of_a_choice(self, name: str) -> Appraisal:
        bench, unknown, spread = self.bench, stats.Estimate(math.nan, math.nan, math.nan), self.bench.spread
        if not self.offered[name]:
            reason = NEVER_OFFERED if self.tallied else "too few games"
            return Appraisal(math.nan, 0, unknown, UNDECIDED, reason, is_settled=self.tallied >= 4 * FIRST_GAMES)
        taken, copies = self.taken[name] / self.offered[name], self.copies(name)
        plan = self.plans.get(name, ([], []))
        if name not in self.plans or any(kind and bench.played(kind[0]) < _FEWEST_GAMES for kind in plan):
            return Appraisal(taken, copies, unknown, UNDECIDED, "too few games")
        pressing, forbidding = ([order for order in kind if bench.played(order) >= _FEWEST_GAMES] for kind in plan)
        lacking = forbidding or [FREE]
        loss = bench.best_gain([FREE], lacking)
        having = [*pressing, FREE] if not pressing or loss.low > 0 else pressing
        worth, strict = (bench.best_gain(having, lacking, z) for z in (stats.Z, self.z))
        finding = UNDECIDED
        if strict.low > STRONG_MARK * spread:
            finding = STRONG
        elif strict.high < 0 and worth.value <= -WEAK_MARK * spread and loss.high < WEAK_MARK * spread:
            finding = WEAK
        elif -FAIR_FLOOR * spread < worth.low and worth.high < STRONG_MARK * spread:
            finding = FAIR
        if finding != STRONG and worth.high < self._mark and self._a_seat(self.offered[name]) < _RARE:
            return Appraisal(taken, copies, worth, UNDECIDED, RARELY_OFFERED, is_settled=True)
        best = (max(orders, key=lambda order: bench.gain(order, FREE).value) for orders in (having, lacking))
        return Appraisal(
            taken, copies, worth, finding, "too few games" * (finding == UNDECIDED), *best, finding != UNDECIDED
        )

    def _return_on(self, name: str, each: Appraisal) -> tuple[stats.Estimate, float]:
        """What it adds, in score if there is one and else in log odds; and what a seat spends on it in a game."""
        bench = self.bench
        margins = bench.differences(each.having, each.lacking, 1)
        if np.isfinite(margins).mean() > 0.9 and np.nanstd(margins):
            adds = stats.mean(margins)
        else:
            wins = [
                (results.sum() + 0.5, len(results) - results.sum() + 0.5)
                for results in (bench.results(order).counted for order in (each.having, each.lacking))
            ]
            odds, error = (
                math.log(wins[0][0] * wins[1][1] / wins[0][1] / wins[1][0]),
                sum(1 / n for pair in wins for n in pair) ** 0.5,
            )
            adds = stats.Estimate(odds, odds - stats.Z * error, odds + stats.Z * error)
        copies = (
            self.copies(each.having.forbidden[0])
            if each.having.stand_in
            else max(each.copies, len(each.having.pressed))
        )
        cheapest = min((cost for cost in self.costs.values() if cost > 0), default=2)
        return adds, copies * max(self.costs.get(name, 1), cheapest / 2)

    def _left_for(self, name: str, dearer: list[str], found: dict[str, Appraisal]) -> str | None:
        """A dearer one that is always taken ahead of it, and is neither what the game is played for nor broken itself."""
        worth, costs = found[name].worth, self.costs
        for other in dearer if costs and worth.low > self._mark else ():
            is_between = costs[name] < costs[other] < max(costs[each] for each in dearer)
            is_preferred = self.passed[other, name] < _OFTEN * self.passed[name, other]
            if is_between and is_preferred and self._mark < found[other].worth.value < 0.75 * worth.value:
                return other
        return None

    def _for_its_cost(self, name: str, found: dict[str, Appraisal]) -> Appraisal:
        """Where several are needed, being needed is no flaw; and the dearest is meant to be what the game is played for."""
        each, cost = found[name], self.costs.get(name, 0)
        staples = [other for other, one in found.items() if other != name and one.having == FREE != one.lacking]
        dearer = [other for other in staples if self.costs.get(other, 0) >= cost]
        if each.having == FREE and (better := self._left_for(name, dearer, found)):
            return each._replace(
                finding=FAIR,
                reason=f"a stepping stone, which players leave for {better} when they can",
                is_settled=True,
            )
        if dearer:
            own, mark = (
                each.worth,
                min(MUST_HAVE * self.bench.spread, _OUT_OF_LINE * max(found[other].worth.value for other in dearer)),
            )
            reason = "much needed, but so are others that cost as much"
        elif staples and self.costs:
            own, spent = self._return_on(name, each)
            others = [self._return_on(other, found[other]) for other in staples]
            mark = (
                _OUT_OF_LINE * spent * sum(max(0, adds.value) for adds, _ in others) / sum(paid for _, paid in others)
            )
            reason = "much needed, as the dearest is meant to be"
        else:
            return each
        if own.high < mark and each.worth.low > -FAIR_FLOOR * self.bench.spread:
            return each._replace(finding=FAIR, reason=reason * (each.worth.value > self._mark), is_settled=True)
        if own.low > mark or each.finding != STRONG:
            return each
        return each._replace(finding=UNDECIDED, reason="much needed, and perhaps too cheap", is_settled=False)

    def game_with(self, name: str, way: int) -> int:
        """A free game in which a seat came by it, and did well or, with a `way` of -1, badly."""
        reports = self._reports()
        results = results_of(self.bench.jobs[FREE], self.bench.aim, len(reports)).counted

        def shows(game: int) -> float:
            luck = [(seat, surprise) for (seat, each), (surprise, _) in reports[game].luck.items() if each == name]
            lucky = max(
                (way * (results[game, seat] - results.mean()) for seat, surprise in luck if surprise > 0),
                default=-math.inf,
            )
            return lucky if luck else reports[game].taken[name] - 1e9

        return max(range(min(200, len(reports))), key=shows, default=0)

    def _of_the_dealt(self) -> dict[str, Appraisal]:
        """The deal is itself an experiment: a seat's result is set against its luck in being dealt each."""
        bench, reports = self.bench, self._reports()
        results = results_of(bench.jobs[FREE], bench.aim, len(reports)).counted
        results, place = results - results.mean(axis=0), {name: at for at, name in enumerate(self.names)}
        sums, spreads = np.zeros((2, len(place), len(reports)))
        for game, report in enumerate(reports):
            for (seat, name), (surprise, spread) in report.luck.items():
                sums[place[name], game] += surprise * results[game, seat]
                spreads[place[name], game] += spread
        found, mark = {}, STRONG_MARK * bench.spread
        for name in self.subjects:
            own, weights = sums[place[name]], spreads[place[name]]
            taken = self.taken[name] / self.offered[name] if self.offered[name] else math.nan
            if weights.sum() < 8:
                reason = "too few games" if weights.any() else "it is never dealt by chance"
                found[name] = Appraisal(
                    taken,
                    0,
                    stats.Estimate(math.nan, math.nan, math.nan),
                    UNDECIDED,
                    reason,
                    is_settled=not weights.any(),
                )
                continue
            value = own.sum() / weights.sum()
            error = float(np.linalg.norm(own - value * weights) / weights.sum())
            is_past = abs(value) - self.z * error > mark
            finding = (
                (STRONG if value > 0 else WEAK)
                if is_past
                else FAIR
                if abs(value) + stats.Z * error < mark
                else UNDECIDED
            )
            worth = stats.Estimate(value, value - stats.Z * error, value + stats.Z * error)
            found[name] = Appraisal(
                taken,
                self.copies(name),
                worth,
                finding,
                "too few games" * (finding == UNDECIDED),
                is_settled=finding != UNDECIDED,
            )
        return found
