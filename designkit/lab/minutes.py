"""How long a game would take at the table."""

import math
from collections import Counter
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import SettingError, suggest
from designkit.base.words import counted, listed, number, percent
from designkit.draw.plots import Plot, Series
from designkit.engine.job import Job
from designkit.lab.rerun import observed_again
from designkit.lab.result import Charts, Result
from designkit.play.match import Match
from designkit.results.findings import Finding, findings_of
from designkit.rules.dealer import Dealer
from designkit.rules.game import Move
from designkit.rules.naming import game_in_words
from designkit.rules.sealing import picks_in
from designkit.rules.secret_moves import verb_of
from designkit.rules.state import UNFINISHED

SECONDS, OTHER = 12, "other"
_A_BREAK = 600
"""Seconds beyond which a pause is not thought."""


class MoveCount:
    """By kind. Sealed choices are made at the same time, so a round of them counts as one."""

    def __init__(self, match: Match, _number: int) -> None:
        self.game, self.counts = match.game, Counter[str]()

    def play(self, state: Any, move: Move, dealer: Dealer) -> None:
        word = move[0] if isinstance(move, tuple) and len(move) == 1 else move
        self.counts[verb_of(move) or (word if isinstance(word, str) else OTHER)] += not picks_in(state)
        self.game.play(state, move, dealer)

    def report(self, _state: Any) -> Counter[str]:
        return self.counts


def _pace_in(playtests: Any) -> tuple[stats.Estimate, str]:
    """Seconds a move. Each person counts once, since one person's moves are alike."""
    if (pauses := playtests.pauses).empty:
        raise SettingError("These playtests have no timings. A shared page records them; until then, give seconds=12.")
    paces = pauses.seconds.clip(upper=_A_BREAK).groupby(pauses.game.map(playtests.table.player)).mean()
    pace = stats.mean(paces.to_numpy())
    whose = f"the pace of {counted(len(paces), 'playtester')} on a screen"
    doubt = " That is one person or one group, so others may be much faster or slower." * (len(paces) == 1)
    return pace._replace(low=max(0.0, pace.low)), f"A move takes {_rounded(pace.value)} seconds, {whose}.{doubt}"


def _seconds_for(kinds: list[str], seconds: Any) -> list[float]:
    given = seconds if isinstance(seconds, Mapping) else {OTHER: seconds}
    for kind, each in given.items():
        if isinstance(each, bool) or not isinstance(each, Real) or not 0 <= float(each) < math.inf:
            raise SettingError(
                f"seconds takes a number, a dict of them by kind of move, or playtests: not {each!r:.40}."
            )
        if kind not in (*kinds, OTHER):
            raise SettingError(f'No move in these games was of the kind "{kind}". {suggest(kind, kinds)}')
    if OTHER not in given and (missing := [f'"{kind}"' for kind in kinds if kind not in given]):
        raise SettingError(f'seconds has no time for {listed(missing, most=12)}. Add each, or "{OTHER}" for them all.')
    return [float(given[kind if kind in given else OTHER]) for kind in kinds]


def _rounded(minutes: float, whole_from: float = 10) -> str:
    return (
        f"{minutes:,.0f}"
        if minutes >= whole_from
        else f"{minutes:.1f}".removesuffix(".0")
        if minutes >= 0.1
        else f"{minutes:.1g}"
    )


class Minutes(Result):
    """What `runs.minutes` returns: the mean as `value`, `low` and `high`; `games`, each one's minutes; and a `table` by kind of move."""

    def __init__(self, job: Job, games: int, seconds: Any) -> None:
        counts = pd.DataFrame(observed_again(job, games, MoveCount)).fillna(0)
        pace, self._basis = None, "It rests on the seconds that you gave for each kind of move."
        if hasattr(type(seconds), "pauses"):
            pace, self._basis = _pace_in(seconds)
        each = _seconds_for(list(counts.columns), pace.value if pace else seconds)
        if not pace and not isinstance(seconds, Mapping):
            self._basis = f"It supposes that a move takes {float(seconds):g} seconds."
        self.games = counts @ np.array(each) / 60
        mean = stats.mean(self.games.to_numpy())
        margin = math.hypot(mean.margin, (pace.high / pace.value - 1) * mean.value if pace and pace.value else 0)
        self.value, self.low, self.high = mean.value, max(0.0, mean.value - margin), mean.value + margin
        table = pd.DataFrame({"moves": counts.mean(), "seconds": each}).rename_axis("kind")
        self.table = table.assign(minutes=table.moves * table.seconds / 60).sort_values("minutes", ascending=False)
        self._game, self._bots = job.match.game, listed(dict.fromkeys(job.bot_names))
        self._unfinished = sum(job.record(at)[2] == UNFINISHED for at in range(len(counts))) / len(counts)

    @property
    def _lead(self) -> str:
        name = game_in_words(self._game)
        return f"{name} would take about {(time := _rounded(self.value, 2))} minute{'s' * (time != '1')} at the table"

    def found(self) -> list[Finding]:
        short, long = map(_rounded, self.games.quantile([0.05, 0.95]))
        low, high = map(_rounded, (self.low, self.high))
        span = f"The average is between {low} and {high} minutes. " * (low != high and self.high < math.inf)
        cut = f"{percent(self._unfinished)} of these games were unfinished, so the true time is longer."
        return findings_of(
            f"{self._lead}.",
            span + f"Nine games in ten take from {short} to {long} minutes." * (short != long),
            f"{self._basis} Setting up and teaching are not counted.",
            source=f"From {counted(len(self.games), 'game')} with {self._bots} bots.",
            cautions=[cut * bool(self._unfinished)],
        )

    def readable(self) -> pd.DataFrame:
        rows = [(kind, *map(number, figures)) for kind, *figures in self.table.itertuples()]
        return pd.DataFrame(rows, columns=["Kind of move", "Moves a game", "Seconds each", "Minutes a game"])

    def _chart(self) -> Plot:
        top = self.table[:20]
        return Plot(
            self._lead, self._basis, "rows", [Series("", list(top.index), list(top.minutes))], "", "Minutes a game"
        )

    def charts(self) -> Charts:
        return {"minutes": self._chart}
