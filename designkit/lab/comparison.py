"""Two variants on the same deals: what changed, and how sure we are."""

from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.core.errors import SettingError, suggest
from designkit.core.files import PathLike, require_ending
from designkit.core.sheets import write_sheet
from designkit.core.words import capital, counted, number, percent, spoken
from designkit.draw.palette import ACCENT, BASELINE
from designkit.draw.plots import Plot, Series
from designkit.lab import run_charts
from designkit.lab.metrics import ROUNDS, Measures, Metric
from designkit.lab.result import Charts, Result, figure, gap, signed
from designkit.lab.runs import Runs, cells_of, table_of
from designkit.play.playthrough import Playthrough
from designkit.play.poke import rule_changes
from designkit.runs.job import Job
from designkit.runs.stored import save_jobs


def paired(a: Runs, b: Runs) -> dict[Any, tuple[Any, Any, bool]]:
    """The metrics that both runs have, game by game. A category that one run never met counts as never."""
    pairs = Measures()
    for metric in dict.fromkeys([*a.measures, *b.measures]):
        known = [runs.measures.get(metric) for runs in (a, b)]
        if all(metric in runs.measures or metric.never_came_in(runs.measures) for runs in (a, b)):
            first, second = (measure[0] if measure else np.zeros(len(a)) for measure in known)
            pairs[metric] = (first, second, all(measure[1] for measure in known if measure))
    pairs.rounds = lambda: (a.measures[ROUNDS][0], b.measures[ROUNDS][0], False)
    return pairs


class Comparison(Result):
    """What `compare` returns. `a` and `b` are the two `Runs`."""

    def __init__(self, a: Job, b: Job, interrupted: bool = False) -> None:
        games = min(a.size, b.size)
        self.a, self.b = Runs(a, games, interrupted), Runs(b, games, interrupted)
        self.remarks: list[str] = []
        self.change = rule_changes(self.a.game, self.b.game)
        undone = rule_changes(self.b.game, self.a.game)
        self._names = {"a": f"a: {undone}", "b": f"b: {self.change}"}

    @cached_property
    def _pairs(self) -> dict[Any, tuple[Any, Any, bool]]:
        return paired(self.a, self.b)

    @cached_property
    def metrics(self) -> list[Metric]:
        return [metric for metric, (a, b, _) in self._pairs.items() if np.isfinite(b - a).any()]

    def estimate(self, metric: str) -> stats.Estimate:
        """Of b less a, game by game."""
        if metric not in self._pairs:
            raise SettingError(f'There is no metric "{metric}". {suggest(metric, self.metrics)}')
        return self.b.difference(self.differences(metric), self._pairs[metric][2])

    def differences(self, metric: str) -> Any:
        a, b, _ = self._pairs[metric]
        return b - a

    @cached_property
    def table(self) -> pd.DataFrame:
        """Indexed by metric: a, b, difference (b - a), its 95% interval from low to high, and `clear`.

        `clear` is True where the difference stands after allowing for how many metrics were tested.
        """
        rows, p_values = {}, []
        for metric in self.metrics:
            a, b, _ = self._pairs[metric]
            both, difference = np.isfinite(a) & np.isfinite(b), self.estimate(metric)
            rows[metric] = (a[both].mean(), b[both].mean(), *difference[:3])
            p_values.append(difference.p)
        table = pd.DataFrame.from_dict(rows, orient="index", columns=["a", "b", "difference", "low", "high"])
        return table.rename_axis("metric").assign(clear=stats.holm(p_values))

    def _effect(self, metric: str) -> float:
        """The difference, in units of how much the metric varies from game to game."""
        a, b, _ = self._pairs[metric]
        return abs(self.table.at[metric, "difference"]) / (np.nanstd(np.concatenate([a, b])) or 1)

    @property
    def verdict(self) -> str:
        turns = self.table.loc["turns"]
        if turns.clear:
            low, high = sorted((abs(turns.low), abs(turns.high)))
            lead = (
                f"With {self.change}, a game is {number(abs(turns.difference))} turns "
                f"{'longer' if turns.difference > 0 else 'shorter'} (probably {number(low)} to {number(high)}): "
                f"{number(turns.b)} against {number(turns.a)}{self._in_rounds}."
            )
        elif turns.low == turns.high == 0:
            lead = f"With {self.change}, every game is just as long as before."
        else:
            lead = (
                f"With {self.change}, no difference in length was found; one of up to "
                f"{number(max(-turns.low, turns.high))} turns could have been missed."
            )
        others = self.table.drop("turns")
        clear = sorted(others.index[others.clear], key=self._effect, reverse=True)
        lines = [lead]
        if clear:
            more = f", and {len(clear) - 4} more in the table" if len(clear) > 4 else ""
            lines.append(f"Clear changes: {'; '.join(map(self._moved, clear[:4]))}{more}.")
        by_score = self.a.is_by_score and self.b.is_by_score
        unclear = others.loc[
            [each for each in self.metrics if each.is_wins and (each.kind == "seat score") == by_score]
        ]
        if len(unclear) and not unclear.clear.any():
            missed, what = max(-unclear.low.min(), unclear.high.max()), "who scores" if by_score else "who wins"
            lines.append(
                f"No difference in {what} was found; one of up to {gap(missed, not by_score)} could have been missed."
            )
        for metric in (metric for metric in self.b.factions if metric in self.a.factions):
            lines.append(f"{self.b.by(metric).finding}. Before, {self.a.by(metric).extremes}.")
        if (seats := self.a.game.players) != (now := self.b.game.players) and not (
            self.a.is_together and self.b.is_together
        ):
            lines.append(f"A seat's fair share of the wins goes from {percent(1 / seats)} to {percent(1 / now)} too.")
        lines.append(f"From {counted(len(self.a), 'game')} each way, on the same deals, with {self.b.lineup}.")
        return "\n".join(dict.fromkeys([*lines, *self.a.cautions, *self.b.cautions, *self._shared_code, *self.remarks]))

    @property
    def _in_rounds(self) -> str:
        after, before = (number(round(runs.estimate(ROUNDS).value, 1)) for runs in (self.b, self.a))
        return f", or {after} rounds against {before}" * (max(self.a.turns_a_round, self.b.turns_a_round) > 1)

    @property
    def _shared_code(self) -> list[str]:
        """A game that was made before an edit is no record of the code as it was then."""
        a, b = type(self.a.game), type(self.b.game)
        advice = "To compare two values, make it a rule; to compare two methods, write a subclass."
        namesakes = a is not b and (a.__module__, a.__qualname__) == (b.__module__, b.__qualname__)
        same_code = self.a.job.code == self.b.job.code != "" and self.a.game.rule_values() == self.b.game.rule_values()
        if self.a.game == self.b.game or (namesakes and same_code):
            return [
                "Both sides play the same code by the same rules. A game that was made before a cell was run again, or "
                f"a module reloaded, uses the constants and functions as they are now. {advice}"
            ]
        if namesakes:
            return [
                f"These are two definitions of {a.__name__}. Both use the constants and functions outside the class as "
                "they are now, so an edit to those is not compared."
            ]
        return []

    def _moved(self, metric: str) -> str:
        row, is_share = self.table.loc[metric], self._pairs[metric][2]
        return f"{spoken(metric)} from {figure(row.a, is_share)} to {figure(row.b, is_share)}"

    def readable(self) -> pd.DataFrame:
        rows = []
        for row in self.table.itertuples():
            is_share = self._pairs[row.Index][2]
            finding = ("Higher" if row.difference > 0 else "Lower") if row.clear else "No clear difference"
            interval = f"{signed(row.low, is_share)} to {gap(row.high, is_share, True)}"
            before, after = figure(row.a, is_share), figure(row.b, is_share)
            rows.append(
                (capital(spoken(row.Index)), before, after, gap(row.difference, is_share, True), interval, finding)
            )
        names = [name if len(name) < 40 else side for side, name in self._names.items()]
        return pd.DataFrame(rows, columns=["Metric", *names, "Difference", "95% interval", "Finding"])

    def _differences(self) -> Plot:
        """Shares move in percentage points, and everything else in per cent of its old value."""
        table = self.table
        scales = np.array([1 if self._pairs[metric][2] else abs(a) for metric, a in table.a.items()])
        table, scales = table[scales > 0], scales[scales > 0]
        series = []
        for clear, name, colour in ((True, "Clear", ACCENT), (False, "Could be chance", BASELINE)):
            rows, scale = table[table.clear == clear], scales[table.clear == clear]
            widest = [int(np.nanargmax(np.abs(self.differences(m)))) for m in rows.index]
            labels, notes = [capital(spoken(metric)) for metric in rows.index], list(map(self._moved, rows.index))
            ends = [(rows[column] / scale).tolist() for column in ("difference", "low", "high")]
            series.append(Series(name, labels, ends[0], ends[1], ends[2], widest, colour, notes, "b"))
        title = f"With {self.change}, {self.table.clear.sum()} of {len(self.table)} metrics clearly change"
        axis = "Change (for shares, in percentage points)"
        return Plot(title, run_charts.caption(self._sides), "ranges", series, "", axis, True, (0, ""))

    @property
    def _sides(self) -> dict[str, Runs]:
        return {"a": self.a, "b": self.b}

    def charts(self) -> Charts:
        standard = run_charts.standard(self._sides, self._names)
        shared = self.a.game.contrasts().keys() & self.b.game.contrasts().keys()
        own = {
            name: partial(chart, self.a, self.b) for name, chart in self.b.game.contrasts().items() if name in shared
        }
        return {"turns": standard["turns"], "differences": self._differences} | standard | own

    def open(self, game: int, side: str = "b") -> Playthrough:
        return (self.a if side == "a" else self.b).replay(game)

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Writes both runs to a Parquet file that `dk.load` opens again."""
        require_ending(path, "A comparison", ".parquet")
        return save_jobs([self.a.job, self.b.job], len(self.a), path, overwrite)

    def export(self, path: PathLike, table: str = "games", overwrite: bool = False) -> Path:
        """Writes both runs' `games` or `seats` as .csv or .xlsx. The first column, "side", is "a" or "b"."""
        frames = [table_of(runs, table) for runs in (self.a, self.b)]
        both = pd.concat([frame.astype(object) for frame in frames], ignore_index=True)
        both.insert(0, "side", ["a"] * len(frames[0]) + ["b"] * len(frames[1]), allow_duplicates=True)
        return write_sheet(path, cells_of(both), overwrite)
