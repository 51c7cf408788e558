"""One study's workers, deadline, Stop and progress."""

import contextlib
import copy
import math
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from numbers import Real
from typing import Any, TypeVar

from designkit.base import clock
from designkit.base.errors import SettingError, whole_number
from designkit.engine import pool
from designkit.engine.backends import Backend, ClusterBackend, LocalBackend, PoolBackend, cluster_client
from designkit.engine.caches import empty_caches
from designkit.engine.job import Job
from designkit.engine.packing import PackedMatches, Unfit
from designkit.engine.repeat_check import audit
from designkit.engine.scheduler import Games, Tasks, dispatch
from designkit.engine.strengths import strength_of, strengths_of
from designkit.engine.watchdog import Watch
from designkit.engine.worker import Task
from designkit.play.match import Match
from designkit.rules.game import Game

T = TypeVar("T")
_MOST_SECONDS = 7 * 24 * 3600
_TRIAL_SECONDS, _WORTH_COLD_WORKERS, _WORTH_WARM_WORKERS = 0.12, 1.5, 0.15
_SHORT_BUDGET = 5
"""Workers that have yet to start would take too much of it."""


class Session:
    """At the deadline no more work is begun. Work in hand may go on until the cut-off, and is then broken into."""

    def __init__(self, workers: Any = None) -> None:
        self.client = cluster_client(workers)
        self.workers = -1 if self.client else workers if workers in (None, -1) else whole_number("workers", workers)
        self.began, self.deadline, self.cut_off = clock.now(), math.inf, math.inf
        self.is_finished = False
        """Until it is, a result may be looked at again, and needs a test that allows for that."""
        self.questions: list[str] = []
        """About the game's declarations, for the end of the verdict."""
        self.strengths: dict[str, bool] = {}
        """How good each learned bot that has played is, and whether that is too weak to trust."""
        self._stop, self._packed = threading.Event(), PackedMatches()

    def limit(self, budget: Any) -> None:
        """Starts a budget of so many seconds."""
        if isinstance(budget, bool) or not isinstance(budget, Real) or not 0 < float(budget) <= _MOST_SECONDS:
            raise SettingError(f"budget is in seconds, above 0 and up to a week, not {budget!r}.")
        self.began = clock.now()
        self.deadline = self.began + float(budget)
        self.cut_off = self.deadline + float(budget) / 25 + 0.1
        if self.workers is None and budget < _SHORT_BUDGET and not pool.is_warm():
            self.workers = 1

    def limit_unless(self, games: int | None, budget: float | None, usual: float) -> None:
        """For a study that takes either a number of games or a budget."""
        if games is None:
            self.limit(usual if budget is None else budget)
        elif budget is not None:
            raise SettingError("Give budget= in seconds, or games=, and not both.")

    def part(self, share: float) -> "Session":
        """A share of the time that is left."""
        return self.within(share * self.left)

    def within(self, seconds: float) -> "Session":
        """A part of at most that long. Its work in hand may take a quarter of what the later parts would have."""
        part = copy.copy(self)
        part.began = clock.now()
        part.deadline = min(self.deadline, part.began + seconds)
        if self.is_timed:
            part.cut_off -= 0.75 * (self.deadline - part.deadline)
        return part

    def here(self) -> "Session":
        """The same, in this process alone."""
        alone = copy.copy(self)
        alone.workers, alone.client = 1, None
        return alone

    def stop(self) -> None:
        self._stop.set()

    @property
    def is_stopped(self) -> bool:
        return self._stop.is_set() or pool.exiting.is_set()

    @property
    def is_timed(self) -> bool:
        return self.deadline < math.inf

    @property
    def left(self) -> float:
        """Seconds until the deadline; none after Stop."""
        return 0.0 if self.is_stopped else max(0.0, self.deadline - clock.now())

    @property
    def spent(self) -> float:
        return clock.now() - self.began

    @property
    def progress(self) -> float:
        """From 0 to 1. With no deadline, it only creeps towards 1."""
        return self.spent / (self.spent + (self.left if self.is_timed else 10) or 1)

    @property
    def hands(self) -> int:
        """How many tasks run at once."""
        if self.client:
            return max(2, sum(self.client.nthreads().values()))
        return pool.cores() if self.workers in (None, -1) else self.workers

    def is_cut_off(self) -> bool:
        return self.is_stopped or clock.now() > self.cut_off

    def run(self, steps: Iterable[T], game: Game | None = None) -> Generator[T, None, None]:
        """Takes steps of work in this process until the cut-off, which also breaks into the step in hand."""
        remaining = iter(steps)
        with contextlib.closing(remaining) if isinstance(remaining, Generator) else contextlib.nullcontext():
            while not self.is_cut_off():
                taken: list[T] = []
                with Watch(game, self.is_cut_off), contextlib.suppress(StopIteration):
                    taken.append(next(remaining))
                if not taken:
                    return
                yield taken[0]

    def note_strength(self, bot: Any) -> None:
        self.strengths |= strength_of(bot)

    def play(self, jobs: Sequence[Job]) -> Iterator[None]:
        """Plays the jobs side by side until the deadline, and yields several times a second and at the end.

        With `workers=None`, a cell's short runs stay in this process.
        """
        if all(job.seat_learned_bots(self) for job in jobs) and self.left:
            for job in jobs:
                job.strengths = strengths_of(job.match.bots, job.bot_names, job.match.game)
                self.strengths |= job.strengths
            empty_caches([job.match for job in jobs if not job.timed and not job.derived])
            if self.workers is None and not (self._is_behind_a_widget() and not self.is_timed):
                yield from self._try_here(jobs)
            if self.left and any(job.played < job.wanted for job in jobs):
                yield from self._dispatch(lambda: Games(jobs, lambda: not self.left))
            for job in jobs:
                if self.left:
                    audit(job, self.is_cut_off)
        yield

    def map(self, match: Match, tasks: Sequence[Task], results: dict[int, Any]) -> Iterator[None]:
        """Puts what each task makes of the match under its place in `results`. The cut-off leaves some out."""
        yield from self._dispatch(lambda: Tasks(match, tasks, results))
        yield

    def _is_behind_a_widget(self) -> bool:
        """There nothing can interrupt the kernel, so games go where they can be killed."""
        return self.workers is None and threading.current_thread().daemon

    def _try_here(self, jobs: Sequence[Job]) -> Iterator[None]:
        """Until it is plain that the rest is worth sending to workers."""
        began, backend = clock.now(), LocalBackend(self.is_cut_off, _TRIAL_SECONDS / 4)

        def is_over() -> bool:
            if clock.now() - began < _TRIAL_SECONDS:
                return not self.left
            pace = sum(job.seconds for job in jobs) / max(1, sum(job.timed for job in jobs))
            to_come = min(self.left, pace * sum(max(0, job.wanted - job.played) for job in jobs))
            return not self.left or to_come > (_WORTH_WARM_WORKERS if pool.is_warm() else _WORTH_COLD_WORKERS)

        return dispatch(Games(jobs, is_over), backend, self.is_cut_off)

    def _dispatch(self, remaining: Callable[[], Games | Tasks]) -> Iterator[None]:
        if (self.hands > 1 or self._is_behind_a_widget()) and not self.is_cut_off():
            try:
                self._packed.add((work := remaining()).matches)
                backend: Backend = (
                    ClusterBackend(self._packed, self.hands, self.client)
                    if self.client
                    else PoolBackend(self._packed, self.hands, max(each.game.stuck_after for each in work.matches))
                )
                with contextlib.closing(backend):
                    yield from dispatch(work, backend, self.is_cut_off)
                return
            except Unfit as why:
                warnings.warn(f"Playing on one core, since the game or a bot cannot go to others: {why}.", stacklevel=2)
        yield from dispatch(remaining(), LocalBackend(self.is_cut_off), self.is_cut_off)
