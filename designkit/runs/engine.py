"""Plays runs in short batches, here or on all cores. Batches arrive in order, so a stopped run is a shorter run."""

import contextlib
import math
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import joblib

from designkit.bots import Lineup, find_bot, one_a_seat, seat_names
from designkit.core.errors import SettingError, whole_number
from designkit.core.game import Game
from designkit.core.referee import require_game
from designkit.play.batch import Batch, play_batch, play_parcel, prepare_worker
from designkit.play.match import Match
from designkit.play.playthrough import fresh_seed
from designkit.play.replay import explain_failure
from designkit.runs.parcel import pack

MOST_GAMES = 20_000_000
_BATCH_SECONDS, _CLUSTER_BATCH_SECONDS = 0.1, 0.5
_TRIAL_SECONDS = 0.12
_WORTH_COLD_WORKERS, _WORTH_WARM_WORKERS = 1.5, 0.15
_IDLE_SECONDS = 3600
_warm = threading.Event()
Over = Callable[[], bool]
"""Whether to begin no more batches."""


@dataclass
class Job:
    """A run in the making."""

    match: Match
    bot_names: list[str]
    wanted: int
    batches: list[Batch] = field(default_factory=list)
    played: int = 0
    seconds: float = 0.0
    timed: int = 0
    """The games that took those seconds; not the ones read from a file."""

    @classmethod
    def of(
        cls, game: Game, games: int, bots: Lineup, seed: int | None, max_turns: int | None = None, rotate: bool = False
    ) -> "Job":
        choices = one_a_seat(require_game(game), bots)
        if whole_number("games", games) > MOST_GAMES:
            raise SettingError(f"A run holds at most {MOST_GAMES:,} games, not {games:,}.")
        limit = whole_number("max_turns", game.max_turns if max_turns is None else max_turns)
        match = Match(game, [find_bot(game, choice) for choice in choices], fresh_seed(seed), limit, rotate)
        return cls(match, seat_names(choices), int(games))

    @property
    def size(self) -> int:
        """The games that count. A resumed file may hold more than are wanted."""
        return min(self.played, self.wanted)

    def copy(self) -> "Job":
        return replace(self, batches=list(self.batches))

    def add(self, batch: Batch) -> None:
        if len(batch):
            self.batches.append(batch)
            self.timed += len(batch) if batch.seconds else 0
            self.played, self.seconds = batch.start + len(batch), self.seconds + batch.seconds
        if batch.interrupted:
            raise KeyboardInterrupt
        if batch.failure:
            raise explain_failure(self.match, self.played, batch.failure)

    def batch_size(self, seconds: float) -> int:
        """About that long, but never many times what has been timed so far."""
        return max(1, min(int(seconds * self.timed / self.seconds), 8 * self.timed)) if self.seconds else 1


def _pool(workers: int) -> Any:
    return joblib.Parallel(
        n_jobs=workers,
        backend="loky",
        return_as="generator",
        batch_size=1,
        idle_worker_timeout=_IDLE_SECONDS,
        initializer=prepare_worker,
    )


def warm_workers() -> None:
    """Starts the workers in the background, so that the first run need not wait for them."""

    def start() -> None:
        cores = joblib.cpu_count()
        deque(_pool(cores)(joblib.delayed(Batch)(0) for _ in range(2 * cores)), maxlen=0)
        _warm.set()

    if not _warm.is_set() and joblib.cpu_count() > 1:
        threading.Thread(target=start, daemon=True).start()


def _stretches(jobs: Sequence[Job], seconds: float, workers: int, over: Over) -> Iterator[tuple[int, int, int]]:
    """Which job to play next, and which of its games. The jobs advance together."""
    reached = [job.played for job in jobs]
    while not over():
        at = min(range(len(jobs)), key=lambda at: reached[at] / jobs[at].wanted)
        start, left = reached[at], jobs[at].wanted - reached[at]
        if left <= 0:
            return
        reached[at] += min(jobs[at].batch_size(seconds), -(-left // workers))
        yield at, start, reached[at]


def _seconds_left(jobs: Sequence[Job]) -> float:
    pace = sum(job.seconds for job in jobs) / max(1, sum(job.timed for job in jobs))
    return pace * sum(max(0, job.wanted - job.played) for job in jobs)


def _here(jobs: Sequence[Job], seconds: float, over: Over) -> Iterator[None]:
    for at, start, end in _stretches(jobs, seconds, 1, over):
        jobs[at].add(play_batch(jobs[at].match, start, end))
        yield


def _cluster(workers: Any) -> Any:
    """joblib's backend for a Dask client, given as `workers` or by `joblib.parallel_config("dask")`."""
    is_client = hasattr(workers, "scheduler_info")
    with joblib.parallel_config("dask", client=workers) if is_client else contextlib.nullcontext():
        backend, _ = joblib.parallel.get_active_backend()
    return backend if hasattr(backend, "client") and (is_client or workers is None) else None


def advance(
    jobs: Sequence[Job], workers: Any = None, stop: threading.Event | None = None, seconds: float = math.inf
) -> Generator[None, None, None]:
    """Plays the jobs, and yields after each batch. With `workers=None`, short runs stay in this process.

    After `seconds` no batch is begun, but those under way are kept.
    """
    stop, began = stop or threading.Event(), time.perf_counter()

    def over() -> bool:
        return stop.is_set() or time.perf_counter() - began > seconds

    if cluster := _cluster(workers):
        count = max(2, cluster.effective_n_jobs(-1))
    else:
        count = joblib.cpu_count() if workers in (None, -1) else whole_number("workers", workers)
    if workers is None and count > 1 and not cluster:
        for _ in _here(jobs, _TRIAL_SECONDS / 4, over):
            yield
            worth = _WORTH_WARM_WORKERS if _warm.is_set() else _WORTH_COLD_WORKERS
            if time.perf_counter() - began > _TRIAL_SECONDS and _seconds_left(jobs) > worth:
                break
    if over() or all(job.played >= job.wanted for job in jobs):
        return
    try:
        parcels = pack([job.match for job in jobs]) if count > 1 else []
    except Exception as error:
        warnings.warn(f"Playing on one core, since the game or a bot cannot be sent to others: {error}.", stacklevel=2)
        parcels = []
    yield from _on_workers(jobs, parcels, count, cluster, stop, over) if parcels else _here(jobs, _BATCH_SECONDS, over)


def _on_workers(
    jobs: Sequence[Job], parcels: list[bytes], workers: int, cluster: Any, stop: threading.Event, over: Over
) -> Iterator[None]:
    sent: deque[int] = deque()
    abandoned = threading.Event()

    def tasks() -> Iterator[Any]:
        seconds = _CLUSTER_BATCH_SECONDS if cluster else _BATCH_SECONDS
        for at, start, end in _stretches(jobs, seconds, workers, lambda: abandoned.is_set() or over()):
            sent.append(at)
            yield joblib.delayed(play_parcel)(parcels[at], start, end)

    pool = joblib.Parallel(-1, cluster, return_as="generator", batch_size=1) if cluster else _pool(workers)
    results = pool(tasks())
    try:
        for batch in results:
            if not cluster:
                _warm.set()
            if stop.is_set():
                return
            jobs[sent.popleft()].add(batch)
            yield
    finally:
        # Closing joblib's generator would kill the workers. Letting the last batches finish keeps them warm.
        abandoned.set()
        threading.Thread(target=_drain, args=(results,), daemon=True).start()


def _drain(results: Iterator[Batch]) -> None:
    with contextlib.suppress(Exception):  # Nobody is waiting for these games.
        deque(results, maxlen=0)
