"""Each clan or role against each other."""

from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import SettingError
from designkit.base.words import capital, number, percent, plain, spoken
from designkit.draw.plots import Heat
from designkit.lab.players.factions import Factions, from_influence, values_of
from designkit.lab.result import Charts, Result
from designkit.play.playthrough import Playthrough
from designkit.results.figures import cycle_in_words, with_span
from designkit.results.findings import Finding, findings_of

if TYPE_CHECKING:
    from designkit.lab.runs import Runs


class Matchups(Result):
    """What `runs.matchups` returns. `table` is each row's share of the wins against each column; `low`, `high` and `games` match it.

    With more than two seats, that is of the games which one of the two won. In a game judged by score, it is the lead.
    """

    def __init__(self, runs: "Runs", metric: str) -> None:
        if runs.is_together and not runs.is_by_score:
            raise SettingError(
                f'In these games no seat won ahead of another, so there are no matchups. Use runs.by("{metric}").'
            )
        self.runs, self.metric, self.is_share = runs, metric, not runs.is_by_score
        self._places, values = values_of(runs, metric)
        self.values = list(Factions(runs, metric).table.index)
        self._even, self._unadjusted = 0.5 * self.is_share, False
        self._met = self._meetings()
        self._cells = {
            (values[a], values[b]): self._cell(rows) for (a, b), rows in self._met.groupby(["ours", "theirs"])
        }
        self.table, self.low, self.high, self.games = (self._matrix(part) for part in range(4))

    def _meetings(self) -> pd.DataFrame:
        runs, places, parts = self.runs, self._places, []
        for own, other in permutations(range(runs.game.players), 2):
            if self.is_share:
                both = runs.won[:, own] + runs.won[:, other]
                nobody = np.full(len(runs), 0.5 if runs.fair_share == 0.5 else np.nan)
                result = np.divide(runs.won[:, own], both, out=nobody, where=both > 0)
            else:
                result = runs.payoff[:, own] - runs.payoff[:, other]
            if runs.game._has_teams:
                result[[any(own in team and other in team for team in teams) for teams in runs.teams]] = np.nan
            columns = {"ours": places[:, own], "theirs": places[:, other], "own": own, "other": other, "result": result}
            parts.append(pd.DataFrame(columns).rename_axis("game").reset_index())
        met = pd.concat(parts).dropna()
        return met[(met.ours != met.theirs) & (met.ours >= 0) & (met.theirs >= 0)]

    def _cell(self, rows: pd.DataFrame) -> tuple[float, float, float, int, int, stats.Estimate]:
        """Each way of seating the two counts as much as the same seats the other way round."""
        seating = list(zip(rows.own, rows.other, strict=True))
        counts = pd.Series(seating).value_counts().to_dict()
        weights = np.array([min(counts[pair], counts.get(pair[::-1], 0)) / counts[pair] for pair in seating])
        if not weights.any():
            weights, self._unadjusted = np.ones(len(rows)), True
        weights /= weights.sum()
        surprise = rows.result - rows.groupby(["own", "other"]).result.transform("mean")
        influence, games = np.bincount(rows.game, weights * surprise, len(self.runs)), rows.game.nunique()
        tests = len(self.values) * (len(self.values) - 1) // 2
        usual, strict = (
            from_influence(self.runs, float(weights @ rows.result), influence, games, self.is_share, z)
            for z in (self.runs.z, stats.strict_z(tests, stats.ALPHA) * self.runs.z / stats.Z)
        )
        return *usual[:3], games, int(rows.game.iloc[rows.result.argmax()]), strict

    def _matrix(self, part: int) -> pd.DataFrame:
        missing = 0 if part == 3 else np.nan
        cells = [
            [self._cells[a, b][part] if (a, b) in self._cells else missing for b in self.values] for a in self.values
        ]
        return pd.DataFrame(cells, pd.Index(self.values, name=self.metric), pd.Index(self.values, name="against"))

    def _figure(self, pair: tuple[Any, Any]) -> str:
        return with_span(self._cells[pair][:3], self.is_share)

    @cached_property
    def _lopsided(self) -> list[tuple[Any, Any]]:
        clear = [pair for pair, cell in self._cells.items() if cell[5].low > self._even]
        return sorted(clear, key=lambda pair: -self._cells[pair][0])

    def _worded(self, pair: tuple[Any, Any]) -> str:
        if self.is_share:
            return f"{plain(pair[0])} takes {self._figure(pair)} of the wins against {plain(pair[1])}"
        return f"{plain(pair[0])} leads {plain(pair[1])} by {self._figure(pair)} a game"

    @property
    def _lead(self) -> str:
        if not self._cells:
            return f"No two seats of one game differed in {spoken(self.metric)}"
        if self._lopsided:
            return f"The most lopsided matchup: {self._worded(self._lopsided[0])}"
        most = self.high.max(axis=None)
        missed = f"one side winning {percent(most)}" if self.is_share else f"a lead of {number(most)}"
        return f"No matchup is clearly lopsided. These games are too few to rule out {missed}"

    def found(self) -> list[Finding]:
        lines = [self._lead + ".", *(capital(self._worded(pair)) + "." for pair in self._lopsided[1:4])]
        if cycle := stats.cycle_in(self._lopsided):
            lines.append(f"They {cycle_in_words(list(map(plain, cycle)))}.")
        seats = (
            "Some never changed seats, so their seats' advantage is still in."
            if self._unadjusted
            else "The seats' own advantage is taken out."
        )
        return findings_of(*lines, source=f"From {self.runs.caption.in_words()}. {seats}", cautions=self.runs.doubts)

    def readable(self) -> pd.DataFrame:
        rows = [
            [plain(a), *(self._figure((a, b)) if (a, b) in self._cells else "" for b in self.values)]
            for a in self.values
        ]
        return pd.DataFrame(rows, columns=[capital(spoken(self.metric)), *(f"against {plain(b)}" for b in self.values)])

    def _heat(self) -> Heat:
        names, what = list(map(plain, self.values)), "Wins of" if self.is_share else "Lead of"
        games = [[self._cells[a, b][4] if (a, b) in self._cells else None for b in self.values] for a in self.values]
        return Heat(
            self._lead, self.runs.caption, self.table.to_numpy(), names, names, "Against", what, self.is_share, games
        )

    def charts(self) -> Charts:
        return {"matchups": self._heat}

    def open(self, game: int, side: str = "") -> Playthrough:
        return self.runs.replay(game)
