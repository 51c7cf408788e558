"""The games behind a diagnosis, played in stages that share a budget of time."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from designkit import stats
from designkit.bots import BotChoice, Lineup, Search, bot_name
from designkit.bots.playouts import usual_horizon
from designkit.core.errors import SimulationError
from designkit.core.game import Game, overrides
from designkit.lab.runs import Runs
from designkit.lab.variations import other_values, shown
from designkit.play.batch import joined, listed_field
from designkit.play.observers import Probe, Watcher, tally_field
from designkit.runs.engine import advance
from designkit.runs.job import Job

RANDOM, PROBES, AS_WRITTEN = "random play", "the positions tried", "the game as written"
_DECISIONS_A_GAME = 10
"""What search may spend on one game, for each game of the budget."""


@dataclass
class RuleTrial:
    """A rule at its other values. It is `alive` once any game has gone differently."""

    values: list[Any]
    same: int = 0
    alive: bool = False
    finished: bool = False


@dataclass
class Evidence:
    game: Game
    surveys: dict[str, Runs] = field(default_factory=dict)
    """Equal bots in every seat, the weakest first."""
    duels: dict[str, Runs] = field(default_factory=dict)
    """By bot: one seat against random ones, or in a co-op, the whole table."""
    probes: Runs | None = None
    as_written: Runs | None = None
    rules: dict[str, RuleTrial] = field(default_factory=dict)
    search: str = "search"
    tally: str | None = None
    remarks: list[str] = field(default_factory=list)

    @property
    def chance(self) -> Runs:
        return self.surveys[RANDOM]

    @property
    def has_choices(self) -> bool:
        return any(course.choices for runs in self.surveys.values() for course in runs.reports)

    @property
    def sides(self) -> dict[str, Runs]:
        others = {f"{bot} against chance": runs for bot, runs in self.duels.items()}
        return (
            self.surveys
            | others
            | {name: runs for name, runs in ((PROBES, self.probes), (AS_WRITTEN, self.as_written)) if runs}
        )

    def edge(self, bot: str, z: float = stats.Z) -> stats.Estimate:
        """How much more often a bot wins than chance would."""
        runs = self.duels[bot]
        if len(set(runs.bots)) > 1:
            return stats.share_difference(runs.won_by(bot) - runs.won.mean(axis=1), z)
        games = min(len(runs), len(self.chance))
        return stats.share_difference(runs.won[:games].sum(axis=1) - self.chance.won[:games].sum(axis=1), z)


class Examination:
    def __init__(
        self, game: Game, games: int, bots: Lineup | None, seed: int, workers: Any, max_turns: int | None
    ) -> None:
        self.game, self.games, self.workers = game, games, workers
        self.new = partial(Job.of, seed=seed, max_turns=max_turns)
        self.best = bots or next(iter(game.bots()), "random")
        self.new(game, games, self.best)  # Bad settings are refused before any work.
        self.surveys: dict[str, Job] = {}
        self.duels: dict[str, Job] = {}
        self.others: dict[str, Job] = {}
        self.found = Evidence(game)
        self.stop, self.until = threading.Event(), 0.0

    def evidence(self) -> Evidence:
        """As it stands. Runs are cut to whole turns of the rotation."""

        def runs(jobs: dict[str, Job]) -> dict[str, Runs]:
            spare = {name: job.size % self.game.players * job.match.rotate for name, job in jobs.items()}
            return {name: Runs(job, job.size - spare[name]) for name, job in jobs.items() if job.size > spare[name]}

        others = runs(self.others)
        return replace(
            self.found,
            surveys=runs(self.surveys),
            duels=runs(self.duels),
            probes=others.get(PROBES),
            as_written=others.get(AS_WRITTEN),
            rules={name: replace(trial) for name, trial in self.found.rules.items()},
            remarks=list(self.found.remarks),
        )

    def run(self, budget: float, stop: threading.Event) -> Iterator[float]:
        """Yields how far it is. Time that one stage leaves over goes to the later ones."""
        stages = [(self._survey, 2), (self._skilled_survey, 3), (self._skill, 5), (self._ladder, 2), (self._rules, 3)]
        stages += [(self._moves, 3), (self._as_written, 1), (self._top_up, 1)]
        stages += [(self._search_survey, 3)] * (self.best == "random")
        self.stop, end = stop, time.perf_counter() + budget
        whole = left = sum(weight for _, weight in stages)
        for stage, weight in stages:
            began = time.perf_counter()
            allowed = max(0.05, (end - began) * weight / left)
            self.until = began + allowed
            for _ in () if stop.is_set() else stage():
                yield 1 - (left - weight * min(1.0, (time.perf_counter() - began) / allowed)) / whole
            left -= weight

    @property
    def _seconds(self) -> float:
        return self.until - time.perf_counter()

    def _play(self, *jobs: Job) -> Iterator[None]:
        return advance(jobs, self.workers, self.stop, self._seconds)

    def _watched(self, name: str, bots: Lineup, games: int) -> Job:
        job = self.surveys[name] = self.new(self.game, games, bots, rotate=isinstance(bots, list | tuple))
        job.match = replace(job.match, observer=partial(Watcher, self.found.tally))
        return job

    def _survey(self) -> Iterator[None]:
        # One game first, so that a broken rule is reported with its position.
        yield from advance([self._watched(RANDOM, "random", 1)], 1)
        self.found.tally = tally_field(self.game)
        job = self._watched(RANDOM, "random", 1)
        yield from advance([job], 1)
        job.wanted = self.games
        yield from self._play(job)

    def _skilled_survey(self) -> Iterator[None]:
        if self.best != "random" and self.evidence().has_choices:
            name = "your bots'" if isinstance(self.best, list | tuple) else bot_name(self.best)  # type: ignore[arg-type]
            yield from self._play(self._watched(f"{name} play", self.best, self.games))

    def _search(self) -> tuple[Search, float]:
        """As strong as leaves time for enough games, and about how many seconds it then spends a seat a game."""
        chance = self.evidence().chance
        choices, options = (np.mean([course[at] for course in chance.reports[:100]]) for at in (0, 1))
        length, own = np.mean(listed_field(chance.job.batches, "decisions", 100)), max(1, choices / self.game.players)
        allowance, judged = _DECISIONS_A_GAME * max(2000, self.games) / own, overrides(self.game, "standing")
        horizon = 10 if judged and allowance < 24 * min(length / 2, usual_horizon(self.game)) else None
        playout = 6 + min(length / 2, horizon or usual_horizon(self.game))
        iterations = int(
            max(16, min(allowance / playout, max(24, 12 * options / max(1, choices)) * max(1, self.games / 1000)))
        )
        pace = chance.job.seconds / max(1, chance.decisions)
        return Search(iterations, horizon), own * iterations * playout * pace

    def _duel(self, bot: BotChoice, games: int) -> Job:
        seats = self.game.players
        alone = self.evidence().chance.is_together
        lineup = [bot] * seats if alone else [bot, *["random"] * (seats - 1)]
        job = self.duels[bot_name(bot)] = self.new(self.game, -(-games // seats) * seats, lineup, rotate=not alone)
        return job

    def _skill(self) -> Iterator[None]:
        search, seconds = self._search()
        self.found.search = name = bot_name(search)
        if not self.evidence().has_choices or seconds > self._seconds:
            return
        job = self._duel(search, max(20, self.games // 8))
        yield from self._play(job)
        if name in (so_far := self.evidence()).duels and so_far.edge(name, stats.anytime_z(job.played)).low <= 0:
            job.wanted = max(job.wanted, self.games)
            yield from self._play(job)

    def _ladder(self) -> Iterator[None]:
        mine = [] if isinstance(self.best, list | tuple) else [self.best]
        bots: dict[str, Any] = {bot_name(bot): bot for bot in [*mine, *self.game.bots(), "greedy"]}  # type: ignore[arg-type]
        rungs = [bot for name, bot in bots.items() if name not in ("random", *self.duels)]
        if self.evidence().has_choices:
            yield from self._play(*(self._duel(bot, max(20, self.games // 4)) for bot in rungs))

    def _rules(self) -> Iterator[None]:
        """A rule that matters usually shows it in the first few games, so only the others are played on."""
        values = {name: other_values(self.game, name, extremes=True) for name in self.game.rules if name != "players"}
        trials = self.found.rules = {name: RuleTrial(others) for name, others in values.items() if others}
        surveys, most = list(self.surveys.values()), max(50, self.games // 4)
        jobs: dict[tuple[str, int], list[Job]] = {}
        for size in dict.fromkeys(min(size, most) for size in (2, 8, 50, most)):
            for name, trial in trials.items():
                for at, base in enumerate(surveys):
                    if not trial.alive and base.played and self._seconds > 0 and not self.stop.is_set():
                        if (name, at) not in jobs:
                            jobs[name, at] = [self._variant(base, name, value) for value in trial.values]
                        yield from self._try_rule(
                            name, base, jobs[name, at], min(base.played, size if not at else size // 4 + 1)
                        )
                played = [min(job.played for job in jobs[name, at]) for at in range(len(surveys)) if (name, at) in jobs]
                trial.same = sum(played)
                trial.finished = len(played) == len(surveys) and played[0] >= 50 and min(played) >= 10

    def _variant(self, base: Job, rule: str, value: Any) -> Job:
        variant = self.game.but(**{rule: value})
        limit = variant.max_turns if rule == "max_turns" else base.match.max_turns
        return Job(replace(base.match, game=variant, observer=None, max_turns=limit), base.bot_names, 1)

    def _try_rule(self, name: str, base: Job, jobs: list[Job], games: int) -> Iterator[None]:
        trial = self.found.rules[name]
        for job, value in zip(jobs, trial.values, strict=True):
            job.wanted = games
            try:
                yield from self._play(job)
            except SimulationError as error:
                self.found.remarks.append(f"With {name}={shown(value)} the game fails. {str(error).splitlines()[0]}")
                trial.alive = True
            if trial.alive or _story(job, job.played) != _story(base, job.played):
                trial.alive = True
                return

    def _moves(self) -> Iterator[None]:
        if self.evidence().has_choices:
            job = self.others[PROBES] = self.new(self.game, max(20, self.games // 2), self.best)
            job.match = replace(job.match, observer=Probe)
            yield from self._play(job)

    def _top_up(self) -> Iterator[None]:
        """Gives spare time to the runs that the clock cut short, the surveys first."""
        for jobs in (self.surveys, self.others, self.duels):
            if short := [job for job in jobs.values() if job.played < job.wanted]:
                yield from self._play(*short)

    def _search_survey(self) -> Iterator[None]:
        search, seconds = self._search()
        so_far = self.evidence()
        if so_far.has_choices and not so_far.chance.is_together and 20 * seconds * self.game.players < self._seconds:
            yield from self._play(self._watched(f"{bot_name(search)} play", search, max(20, self.games // 4)))

    def _as_written(self) -> Iterator[None]:
        undone = {name: rule.written for name, rule in self.game.rules.items() if rule.mark == "repaired"}
        if undone and (written := self.game.but(**undone)) != self.game:
            job = self.others[AS_WRITTEN] = self.new(written, 100, "random")
            yield from self._play(job)


def _story(job: Job, games: int) -> tuple[Any, ...]:
    batch = joined(job.batches, games, job.match.game.players)
    return [batch.record(at) for at in range(games)], repr(batch.metrics), repr(batch.seat_metrics), batch.counts
