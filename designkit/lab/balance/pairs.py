"""Rows that are strong only together. A pair's worth is that of the same experiment, with both or with neither."""

from collections.abc import Iterator
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from designkit import stats
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import STAPLE
from designkit.lab.balance.bench import AS_IT_IS, Bench
from designkit.lab.balance.experiment import FIRST_DEALS, Z_TO_STOP, Experiment
from designkit.lab.balance.orders import FREE, Order, Trial

_MOST_PAIRS, _SCREENING_DEALS, _FINALISTS, _COPIES, _FINAL_DEALS = 600, 8, 3, 2, 512
Pair = tuple[str, str]


class Synergy(NamedTuple):
    names: Pair
    together: stats.Estimate
    alone: tuple[float, ...]
    """What each is worth to a side that lacks the other."""
    having: Trial
    lacking: Trial


def _pressing(*names: str, without: tuple[str, ...] = ()) -> Order:
    return Order(without, names, _COPIES)


def _trials(pair: Pair, usual: Order) -> tuple[Trial, list[list[Trial]], Trial]:
    """With both; the ways to have each without the other; and with neither. `usual` is how all seats play."""
    alone = [
        [Trial(Order((other,)), usual), *[Trial(_pressing(one, without=(other,)), usual)] * (usual != FREE)]
        for one, other in (pair, pair[::-1])
    ]
    return Trial(usual, usual), alone, Trial(Order(pair), usual)


def _gain(experiment: Experiment, pair: Pair, way: Trial, neither: Trial, z: float = stats.Z) -> stats.Estimate:
    """Over the games in which both come up."""
    return experiment.bench.gain(way, neither, z, experiment.usage.came_up(*pair), is_chosen=True)


def _needs_the_other(bench: Bench, both: Trial, alone: Trial, neither: Trial) -> bool:
    """Whether it surely adds under half of what both do, on a scale with no floor: the lead in score, or the probit of wins.

    A side that lacks two staples can hardly win less than one that lacks either, which is no sign of a pair.
    """
    deals = min(map(bench.played, (both, alone, neither)))
    results = [bench.results(trial) for trial in (both, alone, neither)]
    most, some, least = (each.margins[:deals].mean(axis=1) for each in results)
    if stats.mean(most - least).low > 0 and stats.mean((most + least) / 2 - some).low > 0:
        return True
    if not bench.is_share:
        return False
    shares = [stats.share(each.counted.ravel()) for each in results]
    ends = np.clip([shares[0].low, shares[1].high, shares[2].low], 1e-9, 1 - 1e-9)
    most, some, least = map(NormalDist().inv_cdf, ends)
    return bool((most + least) / 2 > some)


class PairSearch:
    """Bots that use a pair need each of the two. One that they have missed is found by pressing every pair on a side."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.finalists: dict[Pair, Order] = {}
        """Each with how all seats play."""
        self.tried = self.possible = 0

    def _screen(self, session: Session, pairs: list[Pair]) -> Iterator[None]:
        """A few games for every pair, and more for the most promising."""
        experiment, bench, deals = self.experiment, self.experiment.bench, _SCREENING_DEALS
        self.possible, pairs = len(pairs), pairs[:_MOST_PAIRS]
        for rounds_left in (3, 2, 1):
            trials, deals = {pair: Trial(_pressing(*pair)) for pair in pairs}, min(experiment.most, deals)
            yield from bench.play(session.part(1 / rounds_left), dict.fromkeys([AS_IT_IS, *trials.values()], deals))
            pairs = [pair for pair in pairs if bench.played(trials[pair]) >= _SCREENING_DEALS // 2]
            self.tried = self.tried or len(pairs)
            pairs = [pair for pair in pairs if deals < 2 * FIRST_DEALS or self._may_pay(trials[pair])]
            pairs = sorted(pairs, key=lambda pair: -self._promise(Trial(_pressing(*pair))))
            pairs, deals = pairs[: max(_FINALISTS, len(pairs) // 4)], 4 * deals
        for pair in pairs[:_FINALISTS]:
            if experiment.beats_free_play(Trial(order := _pressing(*pair))):
                self.finalists.pop(pair[::-1], None)
                self.finalists[pair] = order

    def _meet(self, pair: Pair) -> bool:
        """Whether they come up together often enough to matter, if they were then worth a standard deviation."""
        one, other = map(self.experiment.usage.came_up, pair)
        return bool(
            (one & other).sum() * self.experiment.bench.spread > (one | other).sum() * self.experiment.band.high
        )

    def _may_pay(self, trial: Trial) -> bool:
        return self.experiment.bench.gain(trial, AS_IT_IS).high > self.experiment.band.middle

    def _promise(self, trial: Trial) -> float:
        bench = self.experiment.bench
        lead, spread = bench.differences(trial, AS_IT_IS, 1).mean(), bench.results(AS_IT_IS).margins.std()
        return bench.differences(trial, AS_IT_IS).mean() / bench.spread + (lead / spread if spread > 0 else 0)

    def _is_ruled_out(self, pair: Pair, usual: Order) -> bool:
        """Whether either is surely too strong even without the other, or both together surely are not."""
        (both, alone, neither), mark = _trials(pair, usual), self.experiment.band.high
        together, *each = (_gain(self.experiment, pair, way, neither) for way in (both, alone[0][0], alone[1][0]))
        return together.high < mark or any(worth.low > mark for worth in each)

    def run(self, session: Session) -> Iterator[None]:
        experiment, bench = self.experiment, self.experiment.bench
        found = {name: experiment.appraisal(name) for name in experiment.ways}
        names = sorted(found, key=lambda name: -np.nan_to_num(found[name].worth.value))
        needed = [name for name in names if found[name].worth.value > experiment.band.high]
        needed = [name for name in needed if found[name].finding != STAPLE]
        # Each half of a pair takes the whole of it away, so one that is surely needed vouches for the other.
        likely = [pair for pair in combinations(needed, 2) if max(found[name].worth.low for name in pair) > 0]
        for pair in sorted(likely, key=lambda pair: needed.index(pair[1]))[:_FINALISTS]:
            if pair[::-1] not in self.finalists:
                self.finalists.setdefault(pair, FREE)
        chosen = [name for name in names if experiment.usage.offered[name]]
        if len(chosen) > 1 and not self.possible:
            yield from self._screen(session.part(0.7), list(filter(self._meet, combinations(chosen, 2))))
        deals = FIRST_DEALS
        while session.left and deals <= _FINAL_DEALS:
            known = [each.names for each in self.synergies(experiment, Z_TO_STOP)]
            known += [pair for pair, usual in self.finalists.items() if self._is_ruled_out(pair, usual)]
            trials = [_trials(pair, usual) for pair, usual in self.finalists.items() if pair not in known]
            wanted = [AS_IT_IS, *(t for both, alone, neither in trials for t in (both, *alone[0], *alone[1], neither))]
            yield from bench.play(session, dict.fromkeys(wanted, min(experiment.most, deals))) if trials else ()
            deals *= 2
        for each in reversed(self.synergies(experiment)):
            for name in each.names if each.having != AS_IT_IS else ():
                if experiment.ways[name].having[0].rivals != each.having.own:
                    experiment.adopt(name, each.having.own)

    def synergies(self, experiment: Experiment, z: float = stats.Z) -> list[Synergy]:
        """Those that are too strong together, though neither is worth so much without the other."""
        found, bench, band = [], experiment.bench, experiment.band
        for pair, usual in self.finalists.items():
            both, alone, neither = _trials(pair, usual)
            if min(map(bench.played, [both, *alone[0], *alone[1], neither])) < min(experiment.most, FIRST_DEALS):
                continue
            worths = tuple(max(_gain(experiment, pair, way, neither).value for way in ways) for ways in alone)
            is_strong = _gain(experiment, pair, both, neither, z).low > band.high >= max(worths)
            if is_strong and all(_needs_the_other(bench, both, way, neither) for ways in alone for way in ways):
                found.append(Synergy(pair, _gain(experiment, pair, both, neither), worths, both, neither))
        return sorted(found, key=lambda each: -each.together.value)
