"""Work on a match other than playing its numbered games, such as training, done by the same workers."""

import threading
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from designkit.core.errors import SimulationError, whole_number
from designkit.core.game import seconds_until_stuck
from designkit.core.referee import stuck_message
from designkit.play.batch import Stopped
from designkit.play.match import Match
from designkit.runs import pool
from designkit.runs.crews import ClusterCrew, Lost, PoolCrew, Stretch, cluster_client
from designkit.runs.parcel import Unfit, parcels_of, read_batch
from designkit.runs.watchdog import Watch
from designkit.runs.worker import Errand


class Errands:
    """Each must be a function of the match alone, and leave its own arguments as they are."""

    def __init__(self, match: Match, workers: Any, stop: threading.Event) -> None:
        self.match, self.stop = match, stop
        self.crew: PoolCrew | ClusterCrew | None = None
        client = cluster_client(workers)
        count = pool.cores() if client or workers in (None, -1) else whole_number("workers", workers)
        if count > 1 or client or (workers is None and threading.current_thread().daemon):
            try:
                [(parcel, self._classes)] = parcels_of([match])
            except Exception as error:  # Pickling raises whatever it trips over.
                self._give_up(error)
            else:
                patience = seconds_until_stuck(match.game)
                self.crew = ClusterCrew([parcel], client) if client else PoolCrew([parcel], count, patience)

    @property
    def hands(self) -> int:
        return self.crew.size if self.crew else 1

    def run(self, errands: Sequence[Errand], results: dict[int, Any]) -> Iterator[None]:
        """Puts each result under its errand's place, and yields several times a second. A stop leaves some out."""
        if self.crew:
            try:
                yield from self._on_workers(self.crew, errands, results)
            except Unfit as error:
                self._give_up(error)
        for at, errand in enumerate(errands):
            if at not in results and not self.stop.is_set():
                try:
                    with Watch(self.match.game, self.stop):
                        results[at] = errand(self.match)
                except Stopped:
                    return
                yield

    def _on_workers(
        self, crew: PoolCrew | ClusterCrew, errands: Sequence[Errand], results: dict[int, Any]
    ) -> Iterator[None]:
        waiting, out, deaths = list(range(len(errands))), 0, Counter[int]()
        while (waiting or out) and not self.stop.is_set() and not pool.exiting.is_set():
            while waiting and out < crew.size:  # They are long, so none is queued behind another.
                at, out = waiting.pop(0), out + 1
                crew.submit(Stretch(0, at, at + 1), errands[at])
            for (_, at, _), content in crew.reports():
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
        crew, self.crew = self.crew, None
        if crew:
            crew.close()
