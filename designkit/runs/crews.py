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

from designkit.runs import pool, worker
from designkit.runs.parcel import Parcel, Unfit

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
    tasks: deque[tuple[Stretch, Future[bytes]]] = field(default_factory=deque)
    pulse: tuple[int, ...] = ()
    silence: float = 0.0


class PoolCrew:
    batch_seconds = 0.1

    def __init__(self, parcels: Sequence[Parcel], size: int, patience: float) -> None:
        self.parcels, self.size, self.run = parcels, size, secrets.token_hex(8)
        self.patience = patience + 3  # The worker's own watchdog gets the first try, since it can name the line.
        self.surroundings = worker.Surroundings.here()
        self.hands: list[_Hand] = []
        self.false_starts = 0

    @property
    def has_room(self) -> bool:
        """Each worker has a second stretch waiting, so that it never waits for us."""
        return len(self.hands) < self.size or any(len(hand.tasks) < 2 for hand in self.hands)

    @property
    def is_busy(self) -> bool:
        return any(hand.tasks for hand in self.hands)

    def submit(self, stretch: Stretch, errand: worker.Errand | None = None) -> None:
        if len(self.hands) < self.size and all(hand.tasks for hand in self.hands):
            try:
                self.hands.append(_Hand(pool.borrow()))
            except (OSError, NotImplementedError) as error:
                raise Unfit(f"no process can be started ({error})") from None
            self.hands[-1].worker.submit(worker.settle_in, self.surroundings)
        hand = min(self.hands, key=lambda hand: len(hand.tasks))
        task = hand.worker.submit(worker.play_in_pool, self.parcels[stretch.job], self.run, *stretch[1:], errand)
        hand.tasks.append((stretch, task))

    def reports(self) -> Iterator[Report]:
        began = time.perf_counter()
        wait([hand.tasks[0][1] for hand in self.hands if hand.tasks], _POLL_SECONDS, FIRST_COMPLETED)
        waited = min(time.perf_counter() - began, 2 * _POLL_SECONDS)  # A laptop may have slept.
        for hand in list(self.hands):
            while hand.tasks and hand.tasks[0][1].done():
                if error := hand.tasks[0][1].exception():
                    yield from self._dismiss(hand, error)
                else:
                    stretch, task = hand.tasks.popleft()
                    self.false_starts = 0
                    yield stretch, task.result()
            pulse = hand.worker.pulse
            hand.silence = hand.silence + waited if pulse == hand.pulse and pulse[worker.GAME] >= 0 else 0
            hand.pulse = pulse
            if hand.tasks and hand.silence > self.patience:
                yield from self._dismiss(hand, None)
            elif hand.tasks and waited >= _POLL_SECONDS:
                hand.worker.notice_death()

    def _dismiss(self, hand: _Hand, error: BaseException | None) -> Iterator[Report]:
        """With no error, it is stuck where its own watchdog cannot reach."""
        self.hands.remove(hand)
        hand.worker.kill()
        game, (first, _) = hand.worker.pulse[worker.GAME], hand.tasks.popleft()
        suspect = game if first.start <= game < first.end and not isinstance(error, Unfit) else None
        if suspect is None and not hand.worker.used:  # An old worker may hold old code, or have died while idle.
            self.false_starts += 1
            if isinstance(error, Unfit):
                raise error
            if self.false_starts > _MOST_FALSE_STARTS * self.size:
                raise Unfit("they end before they play a game")
        yield first, Lost(suspect, stuck=error is None)
        while hand.tasks:
            yield hand.tasks.popleft()[0], Lost()

    def close(self) -> None:
        """Those that finish in a moment stay warm, and the rest are killed."""
        try:
            wait([task for hand in self.hands for _, task in hand.tasks], _GRACE_SECONDS)
        finally:
            free = [hand for hand in self.hands if all(task.done() and not task.exception() for _, task in hand.tasks)]
            for hand in self.hands:
                if hand not in free:
                    hand.worker.kill()
            pool.give_back([hand.worker for hand in free])


class ClusterCrew:
    batch_seconds = 0.5

    def __init__(self, parcels: Sequence[Parcel], client: Any) -> None:
        self.parcels, self.client, self.run = parcels, client, secrets.token_hex(8)
        self.size = max(2, sum(client.nthreads().values()))
        self.tasks: dict[Any, Stretch] = {}
        self.finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

    @property
    def has_room(self) -> bool:
        return len(self.tasks) < 2 * self.size

    @property
    def is_busy(self) -> bool:
        return bool(self.tasks)

    def submit(self, stretch: Stretch, errand: worker.Errand | None = None) -> None:
        parcel = self.parcels[stretch.job]
        task = self.client.submit(worker.play_in_cluster, parcel, self.run, *stretch[1:], errand, pure=False)
        self.tasks[task] = stretch
        task.add_done_callback(self.finished.put)

    def reports(self) -> Iterator[Report]:
        from distributed import KilledWorker

        try:
            task = self.finished.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            if self.client.status == "closed":
                raise Unfit("the cluster's client is closed") from None
            return
        stretch = self.tasks.pop(task)
        try:
            content = task.result()
        except KilledWorker:  # Dask has already tried it on other workers.
            content = Lost(unseen=True)
        except Unfit:
            raise
        except Exception as error:
            raise Unfit(f"the cluster failed ({type(error).__name__}: {error})") from None
        yield stretch, content

    def close(self) -> None:
        if self.tasks:
            threading.Thread(target=self._call_off, daemon=True).start()

    def _call_off(self) -> None:
        with contextlib.suppress(Exception):  # The cluster may be gone, and then nothing is running.
            self.client.cancel(list(self.tasks))
            self.client.run(worker.stop_in_cluster, self.run)


def cluster_client(workers: Any) -> Any:
    """A Dask client, given as `workers` or by `joblib.parallel_config("dask")`; or else None."""
    if hasattr(workers, "scheduler_info"):
        return workers
    if workers is None and "joblib" in sys.modules:
        return getattr(sys.modules["joblib"].parallel.get_active_backend()[0], "client", None)
    return None
