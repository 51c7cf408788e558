"""Hands out work in short stretches, here or to workers, and takes back what comes of it."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from designkit.base.errors import SimulationError
from designkit.engine.backends import Backend, LocalBackend, Lost
from designkit.engine.job import Job
from designkit.engine.packing import Unfit
from designkit.engine.repeat_check import play_again
from designkit.engine.worker import Stretch, Task
from designkit.play.batch import Batch, Fate
from designkit.play.match import Match
from designkit.rules.referee import stuck_message


class Games:
    """The games that jobs have yet to play. Batches are kept in order, so a stopped run is a shorter run."""

    depth = 2
    """Each worker has a second stretch waiting, so that it never waits for us."""

    def __init__(self, jobs: Sequence[Job], is_over: Callable[[], bool]) -> None:
        self.jobs, self.is_over, self.is_failing = jobs, is_over, False
        self.matches = [job.derived[0] if job.derived else job.match for job in jobs]
        self.arrived: dict[tuple[int, int], Batch] = {}

    def stretches(self, backend: Backend) -> Iterator[Stretch]:
        """The job that is furthest behind goes next."""
        behind = sorted((job.played / job.wanted, at, job.played) for at, job in enumerate(self.jobs))
        left = sum(max(0, job.wanted - job.played) for job in self.jobs)
        while behind and behind[0][0] < 1 and not self.is_failing and not self.is_over():
            job = self.jobs[at := behind[0][1]]
            start = behind[0][2]
            end = start + min(job.batch_size(backend.batch_seconds), job.wanted - start, -(-left // backend.size))
            left -= end - start
            heapq.heapreplace(behind, (end / job.wanted, at, end))
            yield Stretch(at, start, end, derive=job.derived and job.derived[1])

    def keep(self, at: int, batch: Batch, is_cut_off: Callable[[], bool], is_remote: bool) -> None:
        self.arrived[at, batch.start], job = batch, self.jobs[at]
        self.is_failing |= bool(batch.failure or batch.interrupted)
        while (due := self.arrived.pop((at, job.played), None)) is not None:
            # A game that fails only on a worker is no fault of the game's: the worker lacks something that is here.
            if is_remote and due.failure and not due.fate and not due.outside_chance:
                again = play_again(job, number := due.start + len(due), is_cut_off)
                if again:
                    raise Unfit(
                        f"game {number} fails there, and not here ({due.failure.strip().splitlines()[-1]:.200})"
                    )
                due.failure *= again is not None
            due.interrupted &= not is_cut_off()
            job.add(due)

    def failure(self, number: int, fate: Fate) -> Batch:
        return Batch(number, failure="No trace.", fate=fate)


class Tasks:
    """Other work on a match, such as training. Each is a function of the match, and leaves its arguments as they are."""

    depth = 1

    def __init__(self, match: Match, tasks: Sequence[Task], results: dict[int, Any]) -> None:
        self.matches, self.tasks, self.results = [match] * len(tasks), tasks, results

    def stretches(self, _backend: Backend) -> Iterator[Stretch]:
        return (Stretch(at, 0, 1, task) for at, task in enumerate(self.tasks) if at not in self.results)

    def keep(self, at: int, result: Any, _is_cut_off: Callable[[], bool], _is_remote: bool) -> None:
        self.results[at] = result

    def failure(self, _number: int, fate: Fate) -> Any:
        game = self.matches[0].game
        cause = stuck_message(game) if fate == "frozen" else "It ended its worker process twice."
        raise SimulationError(f"A game of {game} failed. {cause}", 0)


def dispatch(work: Games | Tasks, backend: Backend, is_cut_off: Callable[[], bool]) -> Iterator[None]:
    """A stretch that is lost is handed out again, up to any game in it that cannot be played."""
    fresh, again, deaths = work.stretches(backend), list[Stretch](), Counter[tuple[int, int]]()
    is_remote, out = not isinstance(backend, LocalBackend), 0
    while not is_cut_off():
        room = backend.size * work.depth if is_remote else 1
        while out < room and (stretch := again.pop(0) if again else next(fresh, None)):
            backend.submit(stretch, work.matches[stretch.place])
            out += 1
        if not out:
            return
        for stretch, result in backend.reports():
            out, (at, start, end, *_) = out - 1, stretch
            if isinstance(lost := result, Lost):
                result, game = None, start if lost.unseen else lost.suspect
                if lost.unseen and end - start > 1:
                    again.append(stretch._replace(start=(end := (start + end) // 2)))
                elif game is not None:
                    deaths[at, game] += 1
                    if lost.unseen or lost.stuck or deaths[at, game] == 2:
                        result, end = work.failure(game, "frozen" if lost.stuck else "fatal"), game
                again += [stretch._replace(end=end)] * (end > start)
            try:
                if result is not None:
                    work.keep(at, result, is_cut_off, is_remote)
            except (SimulationError, KeyboardInterrupt):
                yield  # So that the games ahead of it are seen.
                raise
        yield
