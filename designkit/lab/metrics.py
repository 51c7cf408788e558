"""What a metric is, apart from what it is called."""

import contextlib
import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, Literal, Self

from designkit.core.errors import EndlessTurnError, SettingError, suggest
from designkit.core.game import Game, overrides
from designkit.core.sampling import sample_positions
from designkit.core.words import seat_name
from designkit.play.batch import measure
from designkit.play.observers import random_ends
from designkit.runs.job import Job
from designkit.runs.watchdog import Watch

ROUNDS = "rounds"
SECONDS_TO_LOOK = 2
"""A result that looks at a few positions must stay readable even if the rules hang."""
_TRIALS = 6
Kind = Literal["figure", "seat wins", "bot wins", "seat score", "category", "events"]


class Metric(str):
    """Its name, for people and for look-ups; and its `kind`, with what it is `of`, for the lab."""

    kind: Kind
    of: object
    """The seat, the bot, the kind of event, or the column."""
    category: str

    def __new__(cls, name: str, kind: Kind = "figure", of: object = None, category: str = "") -> Self:
        metric = super().__new__(cls, name)
        metric.kind, metric.of, metric.category = kind, name if of is None else of, category
        return metric

    @classmethod
    def seat_wins(cls, seat: int) -> Self:
        return cls(f"{seat_name(seat)} wins", "seat wins", seat)

    @classmethod
    def category_of(cls, column: str, category: str) -> Self:
        return cls(f"{column}: {category}", "category", column, category)

    def renamed(self, name: str) -> Self:
        return type(self)(name, self.kind, self.of, self.category)

    @property
    def is_wins(self) -> bool:
        return self.kind in ("seat wins", "bot wins", "seat score")

    def never_came_in(self, others: Iterable["Metric"]) -> bool:
        """Whether a run that lacks it, and has those, saw it no times, rather than did not measure it."""
        return self.kind == "events" or (self.kind == "category" and bool(categories(others, self.of)))


def categories(metrics: Iterable[Metric], column: object) -> list[Metric]:
    return [metric for metric in metrics if metric.kind == "category" and metric.of == column]


class Measures(dict[Any, Any]):
    """Each metric's entry. "rounds" is there to be asked for, but is not listed, since it only repeats the turns."""

    rounds: Callable[[], Any]

    def __missing__(self, name: str) -> Any:
        if name != ROUNDS:
            raise KeyError(name)
        return self.rounds()

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name == ROUNDS

    def get(self, name: Any, default: Any = None) -> Any:
        return self.__getitem__(name) if name in self else default


def turns_a_round(game: Game) -> int:
    """One a seat; or just one, in a game whose seats mostly act within the same turn."""
    acting: dict[int, set[int]] = {}
    with contextlib.suppress(EndlessTurnError), Watch(game, seconds=SECONDS_TO_LOOK):
        for state in sample_positions(game, 1, 120):
            if state.outcome is None:
                acting.setdefault(state.turn, set()).add(state.seat)
    shared = sum(len(seats) == game.players for seats in acting.values())
    return 1 if shared > 0.75 * len(acting) else game.players


def _own_metrics(game: Game) -> list[set[str]]:
    """The names in each of a few games; or none, if those fail, which the run will explain."""
    if not overrides(game, "metrics") and not overrides(game, "seat_metrics"):
        return [set()]
    try:
        with Watch(game):
            figures = [measure(game, end) for end, _, _ in random_ends(game, _TRIALS)]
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
