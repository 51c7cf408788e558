"""Components that are strong only together."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from designkit import stats
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import FAIR, STRONG_MARK
from designkit.lab.balance.bench import Bench
from designkit.lab.balance.experiment import Experiment
from designkit.lab.balance.orders import FREE, Order

_MOST_PAIRS, _FIRST_GAMES, _FINALISTS, _ALONE, _ALPHA = 600, 12, 3, 0.25, 0.02
Pair = tuple[str, str]


class Synergy(NamedTuple):
    first: str
    second: str
    together: stats.Estimate
    alone: tuple[float, float]
    order: Order


def _orders(pair: Pair) -> tuple[list[Order], list[list[Order]], Order]:
    """The ways to have both; to have each without the other; and to have neither."""
    alone = [[Order((other,)), Order.pair(one, without=[other])] for one, other in (pair, pair[::-1])]
    return [Order.pair(*pair), FREE], alone, Order(pair)


class PairSearch:
    """Presses every pair on a seat for a few games, and the most promising for more. The last few are then taken apart."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.finalists = experiment, list[Pair]()
        self.tried = self.possible = 0

    def run(self, session: Session, most: int) -> Iterator[None]:
        experiment, bench = self.experiment, self.experiment.bench
        found = experiment.appraisals()
        names = sorted(
            (name for name in experiment.plans if found[name].worth.value == found[name].worth.value),
            key=lambda name: -found[name].worth.value,
        )
        everyone = list(combinations(names, 2))
        self.possible, pairs, games = len(everyone), everyone[:_MOST_PAIRS], _FIRST_GAMES
        # Bots that have found a pair for themselves need each of the two, and gain nothing from being pressed.
        needed = [
            name for name in names if found[name].having == FREE and found[name].worth.low > STRONG_MARK * bench.spread
        ]
        pairs = [pair for pair in pairs if not set(pair) <= set(needed)]
        settled = len(needed) * (len(needed) - 1) // 2
        needed = [name for name in needed if found[name].finding != FAIR]  # Everything needs the staples.
        for rounds_left in (4, 3, 2):
            if len(pairs) > 1 and session.left:
                yield from bench.play(
                    session.part(1 / rounds_left), [Order.pair(*pair) for pair in pairs], min(most, games)
                )
                pairs = [pair for pair in pairs if bench.played(Order.pair(*pair)) >= min(most, _FIRST_GAMES) // 2]
                self.tried = self.tried or len(pairs)
                pairs = sorted(pairs, key=lambda pair: -self._promise(pair))[: max(_FINALISTS, len(pairs) // 4)]
                games *= 4
        promising = [pair for pair in pairs[:_FINALISTS] if not bench.gain(Order.pair(*pair), FREE).high < 0]
        self.finalists = [*promising, *list(combinations(needed, 2))[:_FINALISTS]]
        self.tried = min(self.possible, max(self.tried, len(pairs)) + settled)
        orders = [
            order
            for both, alone, neither in map(_orders, self.finalists)
            for order in (*both, *alone[0], *alone[1], neither)
        ]
        yield from bench.play(session, orders, min(most, 400))

    def _promise(self, pair: Pair) -> float:
        bench, order = self.experiment.bench, Order.pair(*pair)
        margin, spread = stats.mean(bench.differences(order, FREE, 1)).value, bench.results(FREE).margins.std()
        return bench.gain(order, FREE).value / bench.spread + (
            margin / spread if margin == margin and spread > 0 else 0
        )

    def synergies(self, bench: Bench) -> list[Synergy]:
        found, z = [], stats.strict_z(self.possible, _ALPHA)
        for pair in self.finalists:
            both, alone, neither = _orders(pair)
            if min(map(bench.played, [*both, *alone[0], *alone[1], neither])) < 4 * _FIRST_GAMES:
                continue
            together = bench.best_gain(both, [neither])
            first, second = (bench.best_gain(orders, [neither]).value for orders in alone)
            beyond = bench.best_gain(both, [*alone[0], *alone[1], neither], z)
            if (
                beyond.low > 0
                and beyond.value > STRONG_MARK * bench.spread
                and max(first, second) < _ALONE * together.value
            ):
                # A seat that hardly ever wins may still be doing far better with one of them than with neither.
                gains = [
                    max(stats.mean(bench.differences(order, neither, 1)).value for order in each)
                    for each in (both, *alone)
                ]
                if max(gains[1:]) > 2 * _ALONE * gains[0]:
                    continue
                best = max(both, key=lambda order: bench.gain(order, neither).value)
                found.append(Synergy(*pair, together, (first, second), best))
        return sorted(found, key=lambda each: -each.together.value)
