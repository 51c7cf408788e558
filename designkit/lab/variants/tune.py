"""A search, by Optuna, for the rules that give a designer the game they want."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import numpy as np
import optuna

from designkit import stats
from designkit.base.errors import DesignkitError, RuleError, whole_number
from designkit.bots import Lineup
from designkit.bots.kept import adapting
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.runs import Runs
from designkit.lab.study import Stream, study
from designkit.lab.variants.targets import Target, targets_from
from designkit.lab.variants.tune_report import Measured, Tuning
from designkit.lab.variants.tune_space import Space, Vary
from designkit.lab.variants.variations import setting
from designkit.play.playthrough import fresh_seed
from designkit.rules.game import Game

_FINALISTS, _FRESH_TIMES, _REPEATS = 3, 3, 8
_CHANGE_WEIGHT = 0.1


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)


class _Tuner:
    def __init__(
        self,
        session: Session,
        space: Space,
        targets: list[Target],
        trials: int,
        model: Job,
        bots: Lineup,
        max_turns: int | None,
    ) -> None:
        self.session, self.space, self.targets, self.trials = session, space, targets, trials
        self.games, self.seed = model.wanted, model.match.seed
        self.job = partial(Job.of, bots=bots, max_turns=max_turns, rotate=model.match.rotate)
        self.rules, self.every = list(space.distributions), space.all_if_at_most(trials)
        self.tried: dict[str, Measured] = {}
        self.finalists: list[Measured] = []
        self.first = model
        """The first trial, which is all that there is to show while it plays."""

    def result(self) -> Tuning:
        whole = bool(self.every and self.finalists)
        tried = list(self.tried.values()) or [
            self._measured(Runs(replace(self.first, is_partial=True), None, self.session.is_stopped))
        ]
        return Tuning(self.rules, self.targets, tried, self.finalists, whole)

    def _measured(self, runs: Runs, repeats: Iterable[Runs] = ()) -> Measured:
        estimates, repeats = [target.estimate(runs) for target in self.targets], list(repeats)
        for at, target in enumerate(self.targets):
            value = estimates[at].value
            if repeats and np.isnan(estimates[at].low):
                # A figure of a whole run varies about as the mean of it over so many runs that are so much shorter.
                seen = [target.estimate(part).value for part in repeats]
                margin, least = stats.mean(seen).margin, 0 if target.is_share(runs) else -math.inf
                estimates[at] = stats.Estimate(value, max(least, value - margin), value + margin)
        miss = math.hypot(*(target.miss(each.value) for target, each in zip(self.targets, estimates, strict=True)))
        is_met = all(target.status(each) == "met" for target, each in zip(self.targets, estimates, strict=True))
        # One who names a value wants the nearest to it.
        change = self.space.change(runs.game) * all(target.aim is None for target in self.targets)
        return Measured(self._name(runs.game), runs, estimates, miss, is_met, change)

    def _name(self, variant: Game) -> str:
        return setting(variant, *self.rules, grid=self.space.choices, base=self.space.game)

    def _smaller_change(self) -> dict[str, Any] | None:
        """An untried step back towards the game, from the best variant that meets the targets."""
        best = min(self.tried.values(), key=Measured.rank, default=None)
        for params in self.space.nearer(best.runs.game) if best and best.is_met else ():
            with contextlib.suppress(DesignkitError):
                if self._name(self.space.variant(params)) not in self.tried:
                    return params
        return None

    def _search(self) -> Iterator[float]:
        with _quietly():
            sampler = optuna.samplers.TPESampler(seed=self.seed % 2**32, n_startup_trials=max(4, self.trials // 3))
            study = optuna.create_study(sampler=sampler)
        for params in self.every or list(self.space.single_changes())[: self.trials // 3 * (len(self.rules) > 1)]:
            study.enqueue_trial(params)
        wanted, refusal = len(self.every) if self.every else self.trials, ""
        for _ in range(wanted if self.every else 6 * wanted):  # A variant that comes up again costs no games.
            if not self.every and len(self.tried) >= 0.6 * wanted and (params := self._smaller_change() or {}):
                study.enqueue_trial(params)
            trial = study.ask(self.space.distributions)
            try:
                variant = self.space.variant(trial.params)
            except DesignkitError as error:
                loss, refusal = 30.0, str(error)
            else:
                if (name := self._name(variant)) not in self.tried:
                    job = self.job(variant, self.games, seed=self.seed)
                    self.first = self.first if self.tried else job
                    for _ in self.session.play([job]):
                        if job.played or self.tried:
                            yield (len(self.tried) + job.played / job.wanted) / wanted
                    if job.played < job.wanted:
                        return
                    self.tried[name] = self._measured(Runs(job))
                loss = math.log1p(self.tried[name].miss) + _CHANGE_WEIGHT * self.tried[name].change / len(self.rules)
            with _quietly():
                study.tell(trial, loss)
            if len(self.tried) == wanted:
                return
        if not self.tried:
            raise RuleError(f"None of the variants tried can be played. {refusal}")

    def stream(self) -> Stream[Tuning]:
        searching = self.trials / (self.trials + _FINALISTS * _FRESH_TIMES)
        for done in self._search():
            yield done * searching, self.result
        # The best of many tries is partly the luckiest, so the finalists are measured again on other deals.
        fresh = Random(f"fresh {self.seed}").sample(range(10**9, 2 * 10**9), 1 + _REPEATS)
        games = _FRESH_TIMES * self.games
        if not (ranked := sorted(self.tried.values(), key=Measured.rank)):
            return
        safest = min(ranked, key=lambda variant: variant.miss)  # The smallest changes may meet a target only by luck.
        finalists = {each.name: each for each in [*ranked[: _FINALISTS - 1], safest, *ranked]}
        for at, tried in enumerate(list(finalists.values())[:_FINALISTS]):
            jobs = [self.job(tried.runs.game, games, seed=fresh[0])]
            if any(np.isnan(estimate.low) for estimate in tried.estimates):
                jobs += [self.job(tried.runs.game, max(2, games // _REPEATS), seed=seed) for seed in fresh[1:]]
            for _ in self.session.play(jobs):
                yield searching + (1 - searching) * at / _FINALISTS, self.result
            self.finalists.append(self._measured(Runs(jobs[0]), map(Runs, jobs[1:])))


@study
def tune(
    session: Session,
    game: Game,
    vary: Vary,
    targets: Mapping[Any, Any],
    games: int = 400,
    bots: Lineup = "random",
    seed: int | None = 1,
    *,
    trials: int = 30,
    workers: Any = None,
    max_turns: int | None = None,
    rotate: bool = False,
    progress: bool = True,
) -> Stream[Tuning]:
    """Tries up to `trials` variants, then measures the best three again on fresh deals. `.best` is a game: of
    those that meet the targets, the one that changes least.

    `vary` names rules, or maps each to a list of values or a (lowest, highest) pair. `targets` maps a metric,
    "seat gap", or a function of `Runs` to a value or a (lowest, highest) pair, in which None leaves an end open.
    Each variant plays that many `games`. `game`, `bots`, `seed`, `workers`, `max_turns`, `rotate` and `progress` are as
    for `simulate`.
    """
    bots = adapting(bots, game)
    model = Job.of(game, games, bots, fresh_seed(seed), max_turns, rotate)
    return _Tuner(
        session, Space(game, vary), targets_from(targets), whole_number("trials", trials), model, bots, max_turns
    ).stream()
