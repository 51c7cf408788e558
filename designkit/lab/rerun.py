"""Playing a run's games again, for something that its records do not hold."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from designkit.base.errors import BrokenGameError
from designkit.engine.job import Job
from designkit.lab.result import Result
from designkit.lab.study import Study, together
from designkit.play.batch import listed_field
from designkit.play.match import Match, Observer


def observed_again(played: Job, games: int, observer: Callable[[Match, int], Observer]) -> list[Any]:
    """What that observer makes of each of the first `games`."""
    if played.doubt:
        raise BrokenGameError(played.doubt)
    job = Job(replace(played.match, observer=observer), played.bot_names, games)
    again: Any = Study(lambda session: together(session, [job], lambda _: Result()), game=played.match.game)
    again.complete()
    for number in (number for number in range(job.size) if job.record(number) != played.record(number)):
        raise BrokenGameError(
            f"Game {number} went differently when played again, so its code has changed since the run."
        )
    return listed_field(job.batches, "reports", job.size)
