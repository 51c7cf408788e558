"""The cross-entropy method: plans are drawn round a mean, play a game each, and the mean moves towards the best."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from designkit.bots.learned import GAIN
from designkit.learning.network import Network
from designkit.learning.practice import Effort, Practice
from designkit.rules.game import Bot

SCALE = 5 / GAIN
"""Of a gene, in the network's weights."""
_FEWEST_PLANS, _PLANS, _ELITE = 24, 160, 0.2
_GENERATIONS = 16
"""A short lesson has fewer plans in each, so as to have this many."""
_SPREAD, _NARROWING, _PULL = 0.9, 0.5, 1.9


class Breeding:
    """`mean` has a column of genes for each thing that has been met, and may grow during a game."""

    mean: Any

    def __init__(self, practice: Practice, network: Network) -> None:
        self.practice, self.network, self.reader = practice, network, practice.reader
        self.rng = np.random.default_rng(practice.match.seed)

    def plan(self, genes: Any) -> Bot:
        raise NotImplementedError

    def write(self) -> None:
        """Makes the network play as the mean plan does."""
        raise NotImplementedError

    def between_generations(self, spent: float, effort: Effort, rival: Bot | None) -> None:
        pass

    def evolve(self, effort: Effort, rivals: Sequence[Bot | None], stage: tuple[float, float]) -> None:
        with self.practice.no_longer_than(effort):
            for spent in self.practice.meter(effort):
                self.between_generations(spent, effort, rivals[0])
                progress = stage[0] + spent * (stage[1] - stage[0])
                self._generation(effort.times(1 / _GENERATIONS), rivals[0], progress)
        self.write()

    def _generation(self, effort: Effort, rival: Bot | None, progress: float) -> None:
        practice, aim, game, mean = self.practice, self.practice.aim, self.practice.game, self.mean
        spread, meter = _SPREAD - _NARROWING * progress**0.5, practice.meter(effort)
        genes, wins, leads = list[Any](), list[float](), list[float]()
        while len(genes) < _PLANS and (next(meter, None) is not None or len(genes) < _FEWEST_PLANS):
            drawn = mean + spread * self.rng.standard_normal((game.players, *mean.shape))
            bots: list[Bot] = [self.plan(each) for each in drawn]
            seats: Sequence[int] = range(game.players)
            if rival or aim.is_together:
                seat, bots = practice.seats_for(bots[practice.played % game.players], rival)
                seats = [seat]
            end = practice.play(bots)
            genes += [drawn[seat] for seat in seats]
            wins += [aim.win(game, end, seat) for seat in seats]
            leads += [aim.lead(game, end, seat) for seat in seats]
        fitness = np.array(wins) * (not aim.by_score) + np.array(leads) / (np.std(leads) or 1)
        # Plans that did alike count alike, so that with wins alone to go by, it is the winners that breed.
        elite = np.array(genes)[fitness >= np.quantile(fitness, 1 - _ELITE)]
        pull = _PULL * (1 - progress / 2) * (len(genes) / _PLANS) ** 0.5
        self.mean[:, : mean.shape[1]] += pull * (elite.mean(axis=0) - np.mean(genes, axis=0))
