"""Games in which one side plays under an order. Every side takes its turn at that, on the same deals."""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from designkit import stats
from designkit.base import student
from designkit.base.errors import SimulationError
from designkit.bots import bot_name
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.balance.having import Having
from designkit.lab.balance.orders import FreeMatch, Order, Trial, at_liberty, under
from designkit.lab.balance.tally import Tally
from designkit.lab.runs import Runs
from designkit.learning.aim import Aim
from designkit.play.batch import listed_field
from designkit.rules.game import Bot, Game
from designkit.rules.payoff import Sides, each_alone, has_changing_teams, opening_sides, side_means

AS_IT_IS = Trial()


class Results(NamedTuple):
    """As arrays of deals by sides."""

    counted: Any
    """The side's payoff; or its lead, where score is what counts."""
    margins: Any
    """Its lead in score, which goes on telling when it hardly ever wins. NaN in a game with no scores."""


def _results_of(job: Job, aim: Aim, games: int) -> Any:
    """The two of `Results`, by game and seat."""
    runs = Runs(job, games)
    scores = aim.sign * runs.scores
    if runs.game._has_teams:
        margins = np.array([_margins(row, teams) for row, teams in zip(scores, runs.teams, strict=True)])
    else:
        margins = scores - (0 if aim.is_together else (scores.sum(axis=1, keepdims=True) - scores) / (aim.sides - 1))
    margins, wins = margins.reshape(scores.shape), runs.shares_with_draws.reshape(scores.shape)
    return np.array([np.nan_to_num(margins) if aim.by_score else wins, margins])


def _spared(job: Job) -> Any:
    """By game. Only a trial that may be spared has reports of that."""
    reports = listed_field(job.batches, "reports", job.played) if job.derived else []
    return np.array([each is True for each in reports], bool)


def _margins(scores: Any, teams: Sides) -> Any:
    means = np.array(side_means(scores, teams))
    return means - (sum(means[team[0]] for team in teams) - means) / max(1, len(teams) - 1)


class Bench:
    def __init__(self, game: Game, having: Having, bot: Bot, aim: Aim, seed: int, max_turns: int | None) -> None:
        self.game, self.having, self.bot, self.aim, self.is_share = game, having, bot, aim, not aim.by_score
        self.sides = each_alone(game.players) if game._has_teams and has_changing_teams(game) else opening_sides(game)
        bots = [at_liberty(bot, game, having)] * game.players
        self.match = FreeMatch(game, bots, seed, max_turns or game.max_turns, having=having)
        self.free = Job(replace(self.match, observer=Tally), [bot_name(bot)] * game.players, 1, audited=True)
        self.jobs: dict[Trial, list[Job]] = {AS_IT_IS: [self.free]}
        """One for each side. Free play serves them all."""
        self.retrained: dict[Order, Bot] = {}
        """By the order that it learnt to play under."""
        self.failures: dict[tuple[str, ...], str] = {}
        """By the rows without which the rules fail."""
        self._results: dict[Trial, Results] = {}
        self.is_watched = False
        """Whether it may be looked at again, which its intervals then allow for."""

    def copy(self, is_watched: bool) -> "Bench":
        """As it stands, while this one plays on."""
        twin = copy.copy(self)
        twin.jobs = {trial: [job.copy() for job in jobs] for trial, jobs in self.jobs.items()}
        twin.free, twin._results, twin.is_watched = twin.jobs[AS_IT_IS][0], dict(self._results), is_watched
        return twin

    def _job(self, trial: Trial, side: tuple[int, ...]) -> Job:
        base, is_an_order = self.match, isinstance(trial.own, Order)
        if is_an_order and trial.own.lessons:
            base = replace(base, retrained=at_liberty(self.retrained[trial.own], self.game, self.having))
        name = "under orders" if is_an_order else bot_name(trial.own)
        names = [name if seat in side else other for seat, other in enumerate(self.free.bot_names)]
        job = Job(under(trial, side, None, base), names, 1, audited=True)
        if is_an_order:  # Its first batch is sized by the pace of free play.
            job.derived = base, partial(under, trial, side, None)
            job.timed, job.seconds = self.free.timed, self.free.seconds
        return job

    def play(self, session: Session, deals: Mapping[Trial, int]) -> Iterator[None]:
        """Brings each trial up to so many deals, side by side."""
        sparing = [trial for trial in deals if trial.may_be_spared(self.having)]
        for trial, wanted in deals.items():
            self.jobs[trial] = self.jobs.get(trial) or [self._job(trial, side) for side in self.sides]
            for job in self.jobs[trial]:
                job.wanted = wanted
        if sparing:
            yield from session.play([self.free])
            self._spare(sparing)
        trials = list(deals)
        while True:
            try:
                yield from session.play([job for trial in trials for job in self.jobs[trial]])
                return
            except SimulationError as error:
                failed = [each for each in trials if any(job.match.game is error.game for job in self.jobs[each])]
                if error.game is self.game or not failed:
                    raise
                self.failures[failed[0].own.without] = str(error).splitlines()[0]
                trials.remove(failed[0])

    def _spare(self, trials: list[Trial]) -> None:
        """Tells each job which of its coming deals free play has already settled."""
        reports = listed_field(self.free.batches, "reports", self.free.played)
        for trial in trials:
            had = {(name, name) for name in trial.own.without}
            for job, side in zip(self.jobs[trial], self.sides, strict=True):
                coming = range(job.played, min(job.wanted, len(reports)))
                spared = frozenset(n for n in coming if all(had.isdisjoint(reports[n].met[seat]) for seat in side))
                job.derived = self.match, partial(under, trial, side, spared)

    def games_to_reach(self, deals: Mapping[Trial, int]) -> float:
        """About how many more, apart from free play, if as many are spared as have been so far."""
        games = 0.0
        for trial in (trial for trial in deals if trial != AS_IT_IS):
            played, spared = self.played(trial), sum(_spared(job).sum() for job in self.jobs.get(trial, ()))
            games += max(0, deals[trial] - played) * max(1 / (1 + played), len(self.sides) - spared / (1 + played))
        return games

    def played(self, trial: Trial) -> int:
        return min((job.played for job in self.jobs.get(trial, ())), default=0)

    @property
    def games(self) -> int:
        return sum(job.played - int(_spared(job).sum()) for jobs in self.jobs.values() for job in jobs)

    @property
    def pace(self) -> float:
        """Seconds a game."""
        jobs = [job for each in self.jobs.values() for job in each]
        return sum(job.seconds for job in jobs) / max(1, sum(job.timed for job in jobs)) or 1e-6

    def job(self, trial: Trial, side: int) -> Job:
        return self.jobs[trial][side % len(self.jobs[trial])]

    def results(self, trial: Trial) -> Results:
        if not (deals := self.played(trial)):
            return Results(*np.zeros((2, 0, len(self.sides))))
        if trial not in self._results or len(self._results[trial].counted) != deals:
            each = [_results_of(job, self.aim, deals) for job in self.jobs[trial]]
            columns = [each[at % len(each)][:, :, side[0]] for at, side in enumerate(self.sides)]
            found = np.stack(columns, axis=-1)
            if trial.may_be_spared(self.having):
                at, side = np.nonzero(np.column_stack([_spared(job)[:deals] for job in self.jobs[trial]]))
                found[:, at, side] = np.array(self.results(AS_IT_IS))[:, at, side]
            self._results[trial] = Results(*found)
        return self._results[trial]

    def got(self, trial: Trial, name: str) -> Any:
        """By deal and side: whether a side that saved up for it came to have the choice of it."""
        deals = self.played(trial)
        columns = [
            [any(name in report.met[seat] for seat in side) for report in listed_field(job.batches, "reports", deals)]
            for job, side in zip(self.jobs.get(trial, ()), self.sides, strict=False)
        ]
        return np.array(columns, bool).T.reshape(deals, len(self.sides))

    def differences(self, one: Trial, other: Trial, part: int = 0) -> Any:
        """By deal and side."""
        deals = min(self.played(one), self.played(other))
        return self.results(one)[part][:deals] - self.results(other)[part][:deals]

    def gain(
        self, one: Trial, other: Trial, z: float = stats.Z, came_up: Any = None, is_chosen: bool = False
    ) -> stats.Estimate:
        """How much better a side does in the one trial than in the other.

        `came_up` says, by deal and side, where the orders had anything to bite on. Elsewhere the two are one game, and
        are left out. With `is_chosen` they were picked for another reason, and the rest are left out all the same.
        """
        if one == other:
            return stats.Estimate(0.0, 0.0, 0.0)
        gains = self.differences(one, other)
        gains = (gains[: len(came_up)] * came_up[: len(gains)] if is_chosen else gains).mean(axis=1)
        weights = np.ones(len(gains)) if came_up is None else came_up[: len(gains)].mean(axis=1)
        if len(weights) < 2 or not weights.any():
            return stats.Estimate(0.0, -math.inf, math.inf)
        gains, z = gains[: len(weights)], stats.anytime_z(len(weights), z) if self.is_watched else z
        value = float(gains.sum() / weights.sum())
        residues = gains - value * weights  # The delta method, for a ratio.
        # Most deals go alike in both trials, so a rare large difference may not have been met yet. As in Agresti and Min's
        # interval, one is imagined: of a whole win, or of two standard deviations.
        unmet = z * (1.0 if self.is_share else 2 * self.spread) / len(residues)
        of_deals = math.hypot(stats.mean(residues, z).margin, unmet)
        of_training = self._luck_of_training(residues, one, other) * z / stats.Z
        margin = math.hypot(of_deals, of_training) / float(weights.mean())
        most = 1.0 if self.is_share else math.inf
        value = max(-most, min(most, value))
        return stats.Estimate(value, max(-most, value - margin), min(most, value + margin))

    def _luck_of_training(self, residues: Any, one: Trial, other: Trial) -> float:
        """Student's margin for as much of the difference between the bots as the deals do not explain.

        A bot that had a lesson plays every deal, so its own luck is never evened out. It is taken to vary as theirs does.
        """
        members = np.arange(len(residues)) // self.game.players % self.match.panel
        groups = [residues[members == member] for member in range(self.match.panel)]
        if len(groups) < 2:
            return 0.0
        if min(map(len, groups)) < 2:
            return math.inf
        between = np.var([group.mean() for group in groups], ddof=1)
        within = np.mean([group.var(ddof=1) / len(group) for group in groups])
        ours, theirs = (self.retrained.get(each.own) if isinstance(each.own, Order) else None for each in (one, other))
        lessons = 0 if ours is theirs else (ours is not None) + (theirs is not None)
        variance = max(0.0, between - within) * (1 / len(groups) + lessons)
        return student.reach(stats.ALPHA, len(groups) - 1) * math.sqrt(variance)

    def best_gain(self, ones: Mapping[Trial, Any], others: Iterable[Trial], z: float = stats.Z) -> stats.Estimate:
        """Of the best of the ones, each with its `came_up`, over the best of the others.

        Its interval allows for not knowing which those are.
        """
        gains = np.array([[self.gain(one, other, z, came_up)[:3] for other in others] for one, came_up in ones.items()])
        return stats.Estimate(*map(float, gains.min(axis=1).max(axis=0)))

    @property
    def spread(self) -> float:
        """How much a side's result varies from game to game, which is the scale of what matters."""
        if self.is_share:
            return 0.5 if self.aim.is_together else (self.aim.sides - 1) ** 0.5 / self.aim.sides
        return (float(np.std(self.results(AS_IT_IS).counted)) if self.free.played else 0.0) or 1.0
