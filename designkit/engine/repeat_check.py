"""Playing a few of a run's games again, since a run that does not repeat must say so."""

import math
import os
import warnings
from collections.abc import Callable
from typing import Any

from designkit.engine.job import Job
from designkit.engine.watchdog import Watch
from designkit.play.batch import Batch, play_batch
from designkit.play.code_check import digest

_MOST_GAMES, _ONE_GAME_IN = 5, 40
_MOST_SUSPECT_BATCHES = 5


def _chosen(job: Job) -> list[int]:
    """A few from all through the run, and all of some batches in which Python's own `random` was used."""
    count = min(_MOST_GAMES, job.timed // _ONE_GAME_IN)
    suspect = [batch for batch in job.batches if batch.outside_chance][:_MOST_SUSPECT_BATCHES]
    spread = [job.played - 1 - at * job.timed // count for at in range(count)]
    return [*(batch.start + at for batch in suspect for at in range(len(batch))), *spread]


def metrics_of(batch: Batch, number: int, players: int) -> dict[tuple[str, int], Any]:
    at = number - batch.start
    own = {(name, -1): column[at] for name, column in batch.metrics.items()}
    return own | {
        (name, seat): column[at * players + seat]
        for name, column in batch.seat_metrics.items()
        for seat in range(players)
    }


def _alike(one: Any, other: Any) -> bool:
    """A sum over a set may differ in its last place."""
    close = isinstance(one, float) and isinstance(other, float) and math.isclose(one, other, abs_tol=1e-9)
    return close or digest(one) == digest(other)


def play_again(job: Job, number: int, is_over: Callable[[], bool] = bool) -> Batch | None:
    """In this process. None if it was cut off."""
    with Watch(job.match.game, is_over):
        if not (again := play_batch(job.match, number, number + 1)).interrupted:
            return again
    if not is_over():
        raise KeyboardInterrupt
    return None


def _odd_metric(job: Job, again: Batch, is_over: Callable[[], bool]) -> str | None:
    """A metric that repeats here, and was otherwise in the run. One that reads the clock or the process id is meant to vary."""
    number, players = again.start, job.match.game.players
    kept, now = metrics_of(job.batch_of(number), number, players), metrics_of(again, number, players)
    odd = [
        key for key in kept | now if not _alike(kept.get(key), now.get(key)) and not _alike(now.get(key), os.getpid())
    ]
    if not odd or not (last := play_again(job, number, is_over)):
        return None
    third = metrics_of(last, number, players)
    return next((key[0] for key in odd if _alike(now.get(key), third.get(key))), None)


def _doubt(job: Job, number: int, is_over: Callable[[], bool]) -> str:
    if is_over() or (again := play_again(job, number, is_over)) is None:
        return ""
    if again.failure or again.record(0) != job.record(number):
        cause = (
            "The rules or a bot use the random module. Use the dealer in the rules, and rng in a bot."
            if any(batch.outside_chance for batch in job.batches)
            else "The rules or a bot take chance from elsewhere than the dealer and rng, keep something between "
            "games or depend on the order of a set, or the code changed as it ran. dk.check(game) may find which."
        )
    elif (metric := _odd_metric(job, again, is_over)) is not None:
        cause = (
            f'The metric "{metric}" comes out otherwise when game {number} is played again. It may depend on the '
            "order of a set, or on something that workers lack; if so, workers=1 gives other figures."
        )
    else:
        return ""
    return f"Games of {job.match.game} do not repeat, so these figures may be wrong, and none of its games can be opened. {cause}"


def audit(job: Job, is_over: Callable[[], bool]) -> None:
    if job.audited:
        return
    job.audited = job.timed >= _ONE_GAME_IN
    if doubt := next(filter(None, (_doubt(job, number, is_over) for number in _chosen(job))), ""):
        job.audited, job.doubt = True, doubt
        warnings.warn(doubt, stacklevel=2)
