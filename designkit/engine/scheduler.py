"""Plays runs in short batches, here or on workers. Batches are kept in order, so a stopped run is a shorter run."""

import contextlib
import math
import threading
import time
import warnings
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any

from designkit.base.errors import SimulationError, whole_number
from designkit.engine import pool
from designkit.engine.backends import ClusterBackend, Lost, PoolBackend, Stretch, cluster_client
from designkit.engine.caches import empty_caches
from designkit.engine.job import Job
from designkit.engine.packing import Unfit, pack_matches, read_batch
from designkit.engine.repeat_check import audit
from designkit.engine.watchdog import Watch
from designkit.play.batch import Batch, Stopped, play_batch

_TRIAL_SECONDS = 0.12
_WORTH_COLD_WORKERS, _WORTH_WARM_WORKERS = 1.5, 0.15
Over = Callable[[], bool]
"""Whether to begin no more batches."""


def _stretches(jobs: Sequence[Job], seconds: float, workers: int, over: Over) -> Iterator[Stretch]:
    """Which job to play next, and which of its games. The jobs advance together."""
    reached = [job.played for job in jobs]
    while not over():
        at = min(range(len(jobs)), key=lambda at: reached[at] / jobs[at].wanted)
        start, left = reached[at], jobs[at].wanted - reached[at]
        if left <= 0:
            return
        reached[at] += min(jobs[at].batch_size(seconds), -(-left // workers))
        yield Stretch(at, start, reached[at])


def _seconds_left(jobs: Sequence[Job]) -> float:
    pace = sum(job.seconds for job in jobs) / max(1, sum(job.timed for job in jobs))
    return pace * sum(max(0, job.wanted - job.played) for job in jobs)


def _keep(job: Job, batch: Batch) -> Iterator[None]:
    """Yields before a failure or an interrupt goes on up, so that the games ahead of it are seen."""
    try:
        job.add(batch)
    except (SimulationError, KeyboardInterrupt):
        yield
        raise
    yield


def _keep_from_worker(job: Job, batch: Batch, stop: threading.Event) -> Iterator[None]:
    """A game that fails only on a worker is no fault of the game's: the worker lacks something that is here."""
    if batch.failure and not batch.fate and not batch.outside_chance:
        number = batch.start + len(batch)
        with Watch(job.match.game, stop):
            again = play_batch(job.match, number, number + 1)
        if len(again):
            raise Unfit(f"game {number} fails there, and not here ({batch.failure.strip().splitlines()[-1]:.200})")
        if again.interrupted:
            batch.failure, batch.interrupted = "", not stop.is_set()
    yield from _keep(job, batch)


def _here(jobs: Sequence[Job], seconds: float, stop: threading.Event, over: Over) -> Iterator[None]:
    for at, start, end in _stretches(jobs, seconds, 1, over):
        try:
            with Watch(jobs[at].match.game, stop):
                batch = play_batch(jobs[at].match, start, end)
        except Stopped:  # It came just as the batch was ending.
            return
        batch.interrupted &= not stop.is_set()
        yield from _keep(jobs[at], batch)


class _Dispatch:
    """Hands stretches to a backend, hands out again those that are lost, and puts the batches back in order."""

    def __init__(
        self, jobs: Sequence[Job], backend: PoolBackend | ClusterBackend, classes: list[list[type]], over: Over
    ):
        self.jobs, self.backend, self.classes = jobs, backend, classes
        self.fresh = _stretches(jobs, backend.batch_seconds, backend.size, lambda: self.failing or over())
        self.again: list[Stretch] = []
        self.arrived: dict[tuple[int, int], Batch] = {}
        self.deaths: Counter[tuple[int, int]] = Counter()
        self.failing = False

    def run(self, stop: threading.Event) -> Iterator[None]:
        backend = self.backend
        while not stop.is_set() and not pool.exiting.is_set():
            while backend.has_room and (stretch := self.again.pop(0) if self.again else next(self.fresh, None)):
                backend.submit(stretch)
            if not backend.is_busy:
                return
            for stretch, content in backend.reports():
                if isinstance(content, Lost):
                    self._make_good(stretch, content)
                else:
                    self._arrive(stretch.job, read_batch(content, self.classes[stretch.job]))
                job = self.jobs[stretch.job]
                while (batch := self.arrived.pop((stretch.job, job.played), None)) is not None:
                    yield from _keep_from_worker(job, batch, stop)

    def _arrive(self, job: int, batch: Batch) -> None:
        self.arrived[job, batch.start] = batch
        self.failing |= bool(batch.failure or batch.interrupted)

    def _make_good(self, stretch: Stretch, lost: Lost) -> None:
        job, start, end = stretch
        if lost.unseen and end - start > 1:
            self.again += [Stretch(job, start, (start + end) // 2), Stretch(job, (start + end) // 2, end)]
            return
        game = start if lost.unseen else lost.suspect
        if game is not None:
            self.deaths[job, game] += 1
            if lost.unseen or lost.stuck or self.deaths[job, game] == 2:
                self._arrive(job, Batch(game, failure="No trace.", fate="frozen" if lost.stuck else "fatal"))
                end = game
        self.again += [Stretch(job, start, end)] * (end > start)


def _on_workers(jobs: Sequence[Job], count: int, client: Any, stop: threading.Event, over: Over) -> Iterator[None]:
    try:
        packed_matches, classes = zip(*pack_matches([job.match for job in jobs]), strict=True)
    except Exception as error:  # Pickling raises whatever it trips over.
        raise Unfit(error) from None
    patience = max(job.match.game.stuck_after for job in jobs)
    backend = ClusterBackend(packed_matches, client) if client else PoolBackend(packed_matches, count, patience)
    with contextlib.closing(backend):
        yield from _Dispatch(jobs, backend, list(classes), over).run(stop)


def advance(
    jobs: Sequence[Job], workers: Any = None, stop: threading.Event | None = None, seconds: float = math.inf
) -> Generator[None, None, None]:
    """Plays the jobs, and yields after each batch. With `workers=None`, a cell's short runs stay in this process.

    After `seconds` no batch is begun, but those under way are kept.
    """
    stop, client = stop or threading.Event(), cluster_client(workers)
    for job in jobs:
        job.seat_learned_bots(workers, stop)
    began = time.perf_counter()
    count = pool.cores() if client or workers in (None, -1) else whole_number("workers", workers)

    def over() -> bool:
        return stop.is_set() or pool.exiting.is_set() or time.perf_counter() - began > seconds

    empty_caches([job.match for job in jobs if not job.timed])
    # Behind a widget nothing can interrupt the kernel, so games go where they can be killed.
    behind_widget = workers is None and seconds == math.inf and threading.current_thread().daemon
    if workers is None and not client and not behind_widget:
        for _ in _here(jobs, _TRIAL_SECONDS / 4, stop, over):
            yield
            worth = _WORTH_WARM_WORKERS if pool.is_warm() else _WORTH_COLD_WORKERS
            if time.perf_counter() - began > _TRIAL_SECONDS and _seconds_left(jobs) > worth:
                break
    if (count > 1 or client or behind_widget) and not over() and any(job.played < job.wanted for job in jobs):
        try:
            yield from _on_workers(jobs, count, client, stop, over)
        except Unfit as error:
            warnings.warn(f"Playing on one core, since the game or a bot cannot go to others: {error}.", stacklevel=2)
    yield from _here(jobs, PoolBackend.batch_seconds, stop, over)
    for job in jobs:
        if not over():
            audit(job, stop)
