"""Work on a match other than playing its numbered games, such as training, done by the same workers."""

import threading
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from designkit.base.errors import SimulationError, whole_number
from designkit.engine import pool
from designkit.engine.backends import ClusterBackend, Lost, PoolBackend, Stretch, cluster_client
from designkit.engine.packing import Unfit, pack_matches, read_batch
from designkit.engine.watchdog import Watch
from designkit.engine.worker import Task
from designkit.play.batch import Stopped
from designkit.play.match import Match
from designkit.rules.referee import stuck_message


class Tasks:
    """Each must be a function of the match alone, and leave its own arguments as they are."""

    def __init__(self, match: Match, workers: Any, stop: threading.Event) -> None:
        self.match, self.stop = match, stop
        self.backend: PoolBackend | ClusterBackend | None = None
        client = cluster_client(workers)
        count = pool.cores() if client or workers in (None, -1) else whole_number("workers", workers)
        if count > 1 or client or (workers is None and threading.current_thread().daemon):
            try:
                [(packed_match, self._classes)] = pack_matches([match])
            except Exception as error:  # Pickling raises whatever it trips over.
                self._give_up(error)
            else:
                patience = match.game.stuck_after
                self.backend = (
                    ClusterBackend([packed_match], client) if client else PoolBackend([packed_match], count, patience)
                )

    @property
    def hands(self) -> int:
        return self.backend.size if self.backend else 1

    def run(self, tasks: Sequence[Task], results: dict[int, Any]) -> Iterator[None]:
        """Puts each result under its task's place, and yields several times a second. A stop leaves some out."""
        if self.backend:
            try:
                yield from self._on_workers(self.backend, tasks, results)
            except Unfit as error:
                self._give_up(error)
        for at, task in enumerate(tasks):
            if at not in results and not self.stop.is_set():
                try:
                    with Watch(self.match.game, self.stop):
                        results[at] = task(self.match)
                except Stopped:
                    return
                yield

    def _on_workers(
        self, backend: PoolBackend | ClusterBackend, tasks: Sequence[Task], results: dict[int, Any]
    ) -> Iterator[None]:
        waiting, out, deaths = list(range(len(tasks))), 0, Counter[int]()
        while (waiting or out) and not self.stop.is_set() and not pool.exiting.is_set():
            while waiting and out < backend.size:  # They are long, so none is queued behind another.
                at, out = waiting.pop(0), out + 1
                backend.submit(Stretch(0, at, at + 1), tasks[at])
            for (_, at, _), content in backend.reports():
                out -= 1
                if not isinstance(content, Lost):
                    results[at] = read_batch(content, self._classes)
                    continue
                deaths[at] += content.suspect is not None
                if content.stuck or content.unseen or deaths[at] == 2:
                    cause = stuck_message(self.match.game) if content.stuck else "It ended its worker process twice."
                    raise SimulationError(f"A game of {self.match.game} failed. {cause}", 0)
                waiting.append(at)
            yield
        if pool.exiting.is_set():
            self.stop.set()

    def _give_up(self, error: Exception) -> None:
        self.close()
        warnings.warn(f"Playing on one core, since the game or a bot cannot go to others: {error}.", stacklevel=2)

    def close(self) -> None:
        backend, self.backend = self.backend, None
        if backend:
            backend.close()
