"""Which metrics a run will have, found before it is played."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from designkit.base.errors import SettingError, suggest
from designkit.engine.job import Job
from designkit.engine.watchdog import Watch
from designkit.play.batch import measure
from designkit.play.observers import trial_games
from designkit.results.metrics import ROUNDS, Metric
from designkit.rules.game import Game, overrides

SECONDS_TO_LOOK = 2
"""A result that looks at a few positions must stay readable even if the rules hang."""
_TRIALS = 6


def _own_metrics(game: Game) -> list[set[str]]:
    """The names in each of a few games; or none, if those fail, which the run will explain."""
    if not overrides(game, "metrics") and not overrides(game, "seat_metrics"):
        return [set()]
    try:
        with Watch(game):
            figures = [measure(game, end) for end, _, _ in trial_games(game, _TRIALS)]
    except Exception:
        return []
    return [{str(name) for each in (metrics, *by_seat) for name in each} for metrics, by_seat in figures]


def require_metric(metric: str, jobs: Sequence[Job]) -> None:
    """Refuses a name that no run of these could have, before they are played."""
    known = ["turns", ROUNDS, "score", *(f"{bot} {what}" for bot in jobs[0].bot_names for what in ("wins", "score"))]
    if metric in known or re.fullmatch(r"Seat \d+ (wins|score)|ending: .*|.* events", str(metric), re.DOTALL):
        return
    seen = [
        names
        for job in {id(job): job for job in (jobs[0], jobs[-1])}.values()
        for names in _own_metrics(job.match.game)
    ]
    own = sorted(set().union(*seen))
    if not seen or any(re.fullmatch(rf"{re.escape(name)}(: .*| a seat| \(yours\))?", str(metric)) for name in own):
        return
    known = [*known[:3], *map(Metric.seat_wins, range(jobs[0].match.game.players)), *own]
    if get_close_matches(str(metric), known) or all(names == seen[0] for names in seen):
        raise SettingError(f'There is no metric "{metric}". {suggest(metric, known)}')
