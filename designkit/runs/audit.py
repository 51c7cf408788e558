"""Playing a few of a run's games again, since a run that does not repeat must say so."""

import threading
import warnings

from designkit.play.batch import play_batch
from designkit.runs.job import Job
from designkit.runs.watchdog import Watch

_MOST_GAMES, _ONE_GAME_IN = 5, 40
_MOST_SUSPECT_BATCHES = 5


def _chosen(job: Job) -> list[int]:
    """A few from all through the run, and all of some batches in which Python's own `random` was used."""
    count = min(_MOST_GAMES, job.timed // _ONE_GAME_IN)
    suspect = [batch for batch in job.batches if batch.outside_chance][:_MOST_SUSPECT_BATCHES]
    spread = [job.played - 1 - at * job.timed // count for at in range(count)]
    return [*(batch.start + at for batch in suspect for at in range(len(batch))), *spread]


def audit(job: Job, stop: threading.Event) -> None:
    if job.audited:
        return
    job.audited = job.timed >= _ONE_GAME_IN
    for number in _chosen(job):
        with Watch(job.match.game, stop):
            again = play_batch(job.match, number, number + 1)
        if again.interrupted:
            if stop.is_set():
                return
            raise KeyboardInterrupt
        if again.failure or again.record(0) != job.record(number):
            cause = (
                "The rules or a bot use the random module. Use the dealer in the rules, and rng in a bot."
                if any(batch.outside_chance for batch in job.batches)
                else "The rules or a bot take chance from elsewhere than the dealer and rng, keep something between "
                "games or depend on the order of a set, or the code changed as it ran. dk.check(game) may find which."
            )
            job.audited, job.doubt = (
                True,
                (
                    f"Games of {job.match.game} do not repeat, so these figures may be wrong, and none of its games can "
                    f"be opened. {cause}"
                ),
            )
            warnings.warn(job.doubt, stacklevel=2)
            return
