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
from designkit.core.state import UNFINISHED
from designkit.core.words import capital, counted, number, percent, spoken
from designkit.draw.palette import ACCENT, BASELINE
from designkit.draw.plots import Plot, Series
from designkit.lab import openings, run_charts
from designkit.lab.contrast import own_charts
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

    def _weight(self, metric: Metric) -> float:
        """Whether a game ends matters most, then who wins and how long it takes. Fewer seats each win more, which is no news."""
        if metric.kind == "category" and metric.of == "ending" and metric.category in (UNFINISHED, "stalemate"):
            return 5
        if metric.is_wins:
            return 3 if self.a.game.players == self.b.game.players else 0
        return 2.5 if metric == "turns" else 1.5 if metric == "score" or metric.of == "ending" else 1

    @cached_property
    def _ranked(self) -> list[Metric]:
        """The clear changes, the one that matters most first. Of two that mirror each other, the one that rose."""
        clear = [metric for metric in self.metrics if self.table.clear[metric]]
        return sorted(
            clear,
            key=lambda each: (-round(self._weight(each) * self._effect(each), 6), self.table.difference[each] < 0),
        )

    @property
    def headline(self) -> Metric | None:
        """The metric whose change matters most, or None if none is clear."""
        return next(iter(self._ranked), None)

    @property
    def _length(self) -> str:
        """Nothing, where the change has no say in it."""
        turns = self.table.loc["turns"]
        if turns.clear:
            low, high = sorted((abs(turns.low), abs(turns.high)))
            doubt = f" (probably {number(low)} to {number(high)})" * (number(low) != number(high))
            return (
                f"a game is {number(abs(turns.difference))} turns "
                f"{'longer' if turns.difference > 0 else 'shorter'}{doubt}: "
                f"{number(turns.b)} against {number(turns.a)}{self._in_rounds}"
            )
        missed = f"no difference in length was found; one of up to {number(max(-turns.low, turns.high))} turns could have been missed"
        return missed if self.differences("turns").any() else ""

    def _headline(self, metric: Metric | None) -> str:
        if metric is None:
            is_same = not any(np.nan_to_num(self.differences(each)).any() for each in self.metrics)
            found = (
                "every game comes out just as before"
                if is_same
                else f"none of {len(self.metrics)} measures clearly changes"
            )
            return f"With {self.change}, {found}."
        if metric == "turns":
            return f"With {self.change}, {self._length}."
        row, is_share = self.table.loc[metric], self._pairs[metric][2]
        after, before = figure(row.b, is_share), figure(row.a, is_share)
        words = f"the main change is in {spoken(metric)}, from {before} to {after}"
        if metric.kind in ("seat wins", "bot wins"):
            words = f"{metric} {after} of games, against {before}"
        elif metric.kind == "category" and metric.of == "ending":
            words = f'{after} of games end "{metric.category}", against {before}'
        return f"With {self.change}, {words} (by {signed(row.low, is_share)} to {gap(row.high, is_share, True)})."

    @property
    def verdict(self) -> str:
        top, rest = self.headline, self._ranked[1:]
        lines = [self._headline(top)]
        if top != "turns" and (length := self._length):
            lines.append(capital(length) + ".")
        if clear := [metric for metric in rest if metric != "turns"]:
            more = f", and {len(clear) - 4} more in the table" if len(clear) > 4 else ""
            lines.append(f"Other clear changes: {'; '.join(map(self._moved, clear[:4]))}{more}.")
        others = self.table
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
        charts = {"turns": standard["turns"], "differences": self._differences} | standard
        first = self._chart_of(self.headline)
        first = first if first in charts else "differences"
        return (
            {first: charts[first]}
            | charts
            | {"openings": partial(openings.chart, self.b)}
            | own_charts(self.a, self.b, self.change)
        )

    def _chart_of(self, metric: Metric | None) -> str:
        if metric is None or metric.kind == "category":
            return "differences" if metric is None else "endings" if metric.of == "ending" else str(metric.of)
        return {"seat wins": "wins", "bot wins": "bots", "seat score": "score_by_seat"}.get(
            metric.kind, "scores" if metric == "score" else metric
        )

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
