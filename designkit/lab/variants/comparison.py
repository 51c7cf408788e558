"""Two variants on the same deals: what changed, and how sure we are."""

from functools import cached_property, partial
from pathlib import Path

import pandas as pd

from designkit.base.files import PathLike, require_ending
from designkit.draw.plots import Chart
from designkit.engine.job import Job
from designkit.engine.run_file import save_jobs
from designkit.lab.graphs import openings
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs, cells_of, table_of
from designkit.lab.traffic.report import traffic_charts
from designkit.lab.variants.contrast import own_charts
from designkit.play.playthrough import Playthrough
from designkit.results.change import Change, Row
from designkit.sheets.formats import write_sheet


class Comparison(Change[Runs], Result):
    """What `compare` returns. `a` and `b` are the two `Runs`."""

    def __init__(self, a: Job, b: Job, interrupted: bool = False, is_earlier: bool = False) -> None:
        games = min(a.size, b.size)
        super().__init__(Runs(a, games, interrupted), Runs(b, games, interrupted))
        self._is_earlier = is_earlier
        """Whether `a` was played some time ago, perhaps by other code."""
        if is_earlier:
            is_same = a.match.game.rule_values() == b.match.game.rule_values()
            self.change = "the game as it is now" if is_same else self.change
            self._names = {"a": "Earlier", "b": "Now"}

    @cached_property
    def table(self) -> pd.DataFrame:
        """Indexed by metric: a, b, difference (b - a), its 95% interval from low to high, and `clear`.

        `clear` is True where the difference stands after allowing for how many metrics were tested.
        """
        return pd.DataFrame(list(self.rows.values()), pd.Index(list(self.rows), name="metric"), list(Row._fields))

    @property
    def _shared_code(self) -> list[str]:
        """A game that was made before an edit is no record of the code as it was then."""
        if self._is_earlier:
            are_alike = set(self.a.bots) == set(self.b.bots)
            doubts = [f"The earlier run had {self.a.lineup}, so some of the change may be the bots'."] * (not are_alike)
            doubts += ["If the code was edited since the earlier run, that counts in the change too."] * (
                self.a.game.rule_values() != self.b.game.rule_values()
            )
            return doubts + ["The learned bot may have changed since the earlier run too."] * ("learned" in self.a.bots)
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

    @property
    def _factions(self) -> list[str]:
        shared = [metric for metric in self.b.factions if metric in self.a.factions]
        pairs = [(self.a.by(metric), self.b.by(metric)) for metric in shared]
        return [f"{new.finding}. Before, {old.extremes}." for old, new in pairs if old.outliers() or new.outliers()]

    def readable(self) -> pd.DataFrame:
        header, *rows = self.in_words()
        return pd.DataFrame(rows, columns=header)

    def charts(self) -> Charts:
        return {
            **super().charts(),
            "openings": partial(openings.chart, self.b),
            **traffic_charts(self.b, self.a, self.change),
            **own_charts(self.a, self.b, self.change),
        }

    def chart(self, name: str | None = None) -> Chart:
        """A released notebook calls the change in traffic "flow"."""
        return super().chart("traffic difference" if name == "flow" and name not in self.charts() else name)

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
