"""The workers of one run: processes from our pool, or a Dask cluster. Both take stretches and give back reports."""

import contextlib
import queue
import secrets
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from designkit.engine import pool, worker
from designkit.engine.packing import PackedMatch, Unfit

_POLL_SECONDS, _GRACE_SECONDS = 0.1, 0.5
_MOST_FALSE_STARTS = 4


class Stretch(NamedTuple):
    job: int
    start: int
    end: int


class Lost(NamedTuple):
    """A stretch that did not come back."""

    suspect: int | None = None
    """The game that was in hand when its worker ended."""
    stuck: bool = False
    unseen: bool = False
    """It kills workers again and again, and which of its games does is not known."""


Report = tuple[Stretch, bytes | Lost]


@dataclass
class _Hand:
    worker: pool.Worker
    futures: deque[tuple[Stretch, Future[bytes]]] = field(default_factory=deque)
    pulse: tuple[int, ...] = ()
    silence: float = 0.0


class PoolBackend:
    batch_seconds = 0.1

    def __init__(self, packed_matches: Sequence[PackedMatch], size: int, patience: float) -> None:
        self.packed_matches, self.size, self.run = packed_matches, size, secrets.token_hex(8)
        self.patience = patience + 3  # The worker's own watchdog gets the first try, since it can name the line.
        self.surroundings = worker.Surroundings.here()
        self.hands: list[_Hand] = []
        self.false_starts = 0

    @property
    def has_room(self) -> bool:
        """Each worker has a second stretch waiting, so that it never waits for us."""
        return len(self.hands) < self.size or any(len(hand.futures) < 2 for hand in self.hands)

    @property
    def is_busy(self) -> bool:
        return any(hand.futures for hand in self.hands)

    def submit(self, stretch: Stretch, task: worker.Task | None = None) -> None:
        if len(self.hands) < self.size and all(hand.futures for hand in self.hands):
            try:
                self.hands.append(_Hand(pool.borrow()))
            except (OSError, NotImplementedError) as error:
                raise Unfit(f"no process can be started ({error})") from None
            self.hands[-1].worker.submit(worker.settle_in, self.surroundings)
        hand = min(self.hands, key=lambda hand: len(hand.futures))
        future = hand.worker.submit(worker.play_in_pool, self.packed_matches[stretch.job], self.run, *stretch[1:], task)
        hand.futures.append((stretch, future))

    def reports(self) -> Iterator[Report]:
        began = time.perf_counter()
        wait([hand.futures[0][1] for hand in self.hands if hand.futures], _POLL_SECONDS, FIRST_COMPLETED)
        waited = min(time.perf_counter() - began, 2 * _POLL_SECONDS)  # A laptop may have slept.
        for hand in list(self.hands):
            while hand.futures and hand.futures[0][1].done():
                if error := hand.futures[0][1].exception():
                    yield from self._dismiss(hand, error)
                else:
                    stretch, future = hand.futures.popleft()
                    self.false_starts = 0
                    yield stretch, future.result()
            pulse = hand.worker.pulse
            hand.silence = hand.silence + waited if pulse == hand.pulse and pulse[worker.GAME] >= 0 else 0
            hand.pulse = pulse
            if hand.futures and hand.silence > self.patience:
                yield from self._dismiss(hand, None)
            elif hand.futures and waited >= _POLL_SECONDS:
                hand.worker.notice_death()

    def _dismiss(self, hand: _Hand, error: BaseException | None) -> Iterator[Report]:
        """With no error, it is stuck where its own watchdog cannot reach."""
        self.hands.remove(hand)
        hand.worker.kill()
        game, (first, _) = hand.worker.pulse[worker.GAME], hand.futures.popleft()
        suspect = game if first.start <= game < first.end and not isinstance(error, Unfit) else None
        if suspect is None and not hand.worker.used:  # An old worker may hold old code, or have died while idle.
            self.false_starts += 1
            if isinstance(error, Unfit):
                raise error
            if self.false_starts > _MOST_FALSE_STARTS * self.size:
                raise Unfit("they end before they play a game")
        yield first, Lost(suspect, stuck=error is None)
        while hand.futures:
            yield hand.futures.popleft()[0], Lost()

    def close(self) -> None:
        """Those that finish in a moment stay warm, and the rest are killed."""
        try:
            wait([future for hand in self.hands for _, future in hand.futures], _GRACE_SECONDS)
        finally:
            free = [
                hand
                for hand in self.hands
                if all(future.done() and not future.exception() for _, future in hand.futures)
            ]
            for hand in self.hands:
                if hand not in free:
                    hand.worker.kill()
            pool.give_back([hand.worker for hand in free])


class ClusterBackend:
    batch_seconds = 0.5

    def __init__(self, packed_matches: Sequence[PackedMatch], client: Any) -> None:
        self.packed_matches, self.client, self.run = packed_matches, client, secrets.token_hex(8)
        self.size = max(2, sum(client.nthreads().values()))
        self.futures: dict[Any, Stretch] = {}
        self.finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

    @property
    def has_room(self) -> bool:
        return len(self.futures) < 2 * self.size

    @property
    def is_busy(self) -> bool:
        return bool(self.futures)

    def submit(self, stretch: Stretch, task: worker.Task | None = None) -> None:
        packed_match = self.packed_matches[stretch.job]
        future = self.client.submit(worker.play_in_cluster, packed_match, self.run, *stretch[1:], task, pure=False)
        self.futures[future] = stretch
        future.add_done_callback(self.finished.put)

    def reports(self) -> Iterator[Report]:
        from distributed import KilledWorker

        try:
            future = self.finished.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            if self.client.status == "closed":
                raise Unfit("the cluster's client is closed") from None
            return
        stretch = self.futures.pop(future)
        try:
            content = future.result()
        except KilledWorker:  # Dask has already tried it on other workers.
            content = Lost(unseen=True)
        except Unfit:
            raise
        except Exception as error:
            raise Unfit(f"the cluster failed ({type(error).__name__}: {error})") from None
        yield stretch, content

    def close(self) -> None:
        if self.futures:
            threading.Thread(target=self._call_off, daemon=True).start()

    def _call_off(self) -> None:
        with contextlib.suppress(Exception):  # The cluster may be gone, and then nothing is running.
            self.client.cancel(list(self.futures))
            self.client.run(worker.stop_in_cluster, self.run)


def cluster_client(workers: Any) -> Any:
    """A Dask client, given as `workers` or by `joblib.parallel_config("dask")`; or else None."""
    if hasattr(workers, "scheduler_info"):
        return workers
    if workers is None and "joblib" in sys.modules:
        return getattr(sys.modules["joblib"].parallel.get_active_backend()[0], "client", None)
    return None
