"""Where stretches are played: in this process, by our pool, or on a Dask cluster."""

import contextlib
import queue
import secrets
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from designkit.engine import pool, worker
from designkit.engine.packing import PackedMatches, Unfit
from designkit.engine.watchdog import Watch
from designkit.engine.worker import Stretch
from designkit.play.match import Match

_POLL_SECONDS, _GRACE_SECONDS = 0.1, 0.3
_MOST_FALSE_STARTS = 4


class Lost(NamedTuple):
    """A stretch that did not come back."""

    suspect: int | None = None
    """The game that was in hand when its worker ended."""
    stuck: bool = False
    unseen: bool = False
    """It kills workers again and again, and which of its games does is not known."""


Report = tuple[Stretch, Any]
"""With what came of it: its result, `Lost`, or None if it was broken into."""


class LocalBackend:
    size = 1

    def __init__(self, is_cut_off: Callable[[], bool], batch_seconds: float = 0.1) -> None:
        self.is_cut_off, self.batch_seconds = is_cut_off, batch_seconds

    def submit(self, stretch: Stretch, match: Match) -> None:
        self.report: Report = stretch, None
        with Watch(match.game, self.is_cut_off):
            self.report = stretch, stretch.result(match)

    def reports(self) -> Iterator[Report]:
        yield self.report

    def close(self) -> None:
        pass


@dataclass
class _Hand:
    worker: pool.Worker
    futures: deque[tuple[Stretch, Match, Future[bytes]]] = field(default_factory=deque)
    pulse: tuple[int, ...] = ()
    silence: float = 0.0


class PoolBackend:
    batch_seconds = 0.1

    def __init__(self, packed: PackedMatches, size: int, patience: float) -> None:
        self.packed, self.size, self.run = packed, size, 1 + secrets.randbits(62)
        self.patience = patience + 3  # The worker's own watchdog gets the first try, since it can name the line.
        self.hands: list[_Hand] = []
        self.false_starts = 0

    def submit(self, stretch: Stretch, match: Match) -> None:
        if len(self.hands) < self.size and all(hand.futures for hand in self.hands):
            try:
                self.hands.append(_Hand(new := pool.borrow()))
            except (OSError, NotImplementedError) as error:
                raise Unfit(f"no process can be started ({error})") from None
            new.serve(self.run)
            if new.session != self.packed.session:
                new.session = self.packed.session
                new.submit(worker.settle_in, worker.Surroundings.here())
        hand = min(self.hands, key=lambda hand: len(hand.futures))
        future = hand.worker.submit(worker.play_in_pool, self.packed[match], self.run, stretch)
        hand.futures.append((stretch, match, future))

    def reports(self) -> Iterator[Report]:
        began = time.perf_counter()
        wait([hand.futures[0][2] for hand in self.hands if hand.futures], _POLL_SECONDS, FIRST_COMPLETED)
        waited = min(time.perf_counter() - began, 2 * _POLL_SECONDS)  # A laptop may have slept.
        for hand in list(self.hands):
            while hand.futures and hand.futures[0][2].done():
                if error := hand.futures[0][2].exception():
                    yield from self._dismiss(hand, error)
                else:
                    stretch, match, future = hand.futures.popleft()
                    self.false_starts = 0
                    yield stretch, self.packed.read(match, future.result())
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
        game, (first, *_) = hand.worker.pulse[worker.GAME], hand.futures.popleft()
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
        """Those that leave their game in a moment stay warm, as do those that are still starting. The rest are killed."""
        for hand in self.hands:
            hand.worker.serve(0)
        playing = [hand for hand in self.hands if hand.futures and hand.worker.pulse[worker.GAME] >= 0]
        try:
            wait([hand.futures[-1][2] for hand in playing], _GRACE_SECONDS)
        finally:
            for hand in list(self.hands):
                is_broken = any(future.done() and future.exception() for *_, future in hand.futures)
                if is_broken or (hand in playing and not hand.futures[-1][2].done()):
                    self.hands.remove(hand)
                    hand.worker.kill()
            pool.give_back([hand.worker for hand in self.hands])


class ClusterBackend:
    batch_seconds = 0.5

    def __init__(self, packed: PackedMatches, size: int, client: Any) -> None:
        self.packed, self.size, self.client, self.run = packed, size, client, secrets.token_hex(8)
        self.futures: dict[Any, tuple[Stretch, Match]] = {}
        self.finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def submit(self, stretch: Stretch, match: Match) -> None:
        future = self.client.submit(worker.play_in_cluster, self.packed[match], self.run, stretch, pure=False)
        self.futures[future] = stretch, match
        future.add_done_callback(self.finished.put)

    def reports(self) -> Iterator[Report]:
        from distributed import KilledWorker

        try:
            future = self.finished.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            if self.client.status == "closed":
                raise Unfit("the cluster's client is closed") from None
            return
        stretch, match = self.futures.pop(future)
        try:
            content = self.packed.read(match, future.result())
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


Backend = LocalBackend | PoolBackend | ClusterBackend


def cluster_client(workers: Any) -> Any:
    """A Dask client, given as `workers` or by `joblib.parallel_config("dask")`; or else None."""
    if hasattr(workers, "scheduler_info"):
        return workers
    if workers is None and "joblib" in sys.modules:
        return getattr(sys.modules["joblib"].parallel.get_active_backend()[0], "client", None)
    return None
