"""The Workbench's history: each variant tried, to restore, compare with, name and save."""

import contextlib
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from designkit.charts import figure_data
from designkit.core.errors import DesignkitError, FileError, explain
from designkit.core.files import user_path
from designkit.core.words import capital, counted, spoken
from designkit.files.history import History, load_history
from designkit.lab.runs import Runs
from designkit.ui.panel import COPIES, Panel, cell_being_run, module_text, stylesheet

if TYPE_CHECKING:
    from designkit.ui.workbench import Workbench

_keepers: dict[Any, int] = {}
"""Which tab writes each copy. One that a re-run has replaced may still be finishing its games."""


class HistoryTab(Panel):
    """In a notebook it keeps a copy, which the same cell takes up again after a re-run or a restart."""

    _esm = module_text("history.js")
    _css = stylesheet("history.css")

    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self.bench, kind = bench, type(bench.game)
        self.lock = bench.charts.lock  # A run's thread measures while a click restores.
        self.history, self._metric, self._notice = History(kind.__name__), "", ""
        self._file = f"my-{kind.__name__.lower()}-history.toml"
        self._written: dict[Path, bytes] = {}
        cell = cell_being_run()
        self._copy = cell and Path.cwd() / COPIES / re.sub(r"[^\w.-]", "_", f"history-{kind.__name__}-{cell}.toml")
        _keepers[self._copy] = id(self)
        if self._copy and self._copy.is_file():
            try:
                self.history.add(load_history(self._copy, kind))
                self._notice = (
                    "Variants from the last time that this cell was run are here too, "
                    "with their old figures struck out. Restore one to measure it again."
                )
            except DesignkitError as error:  # It may be of a newer version, so it is left as it is.
                self._notice, self._copy = f"No copy of this history is being kept. {explain(error)}", None

    def follow(self) -> None:
        with self.lock:
            for game in (self.bench.baseline, self.bench.game):
                self.history.entry(game)
            self._draw()

    def measure(self, *runs: Runs) -> None:
        """A run that was cut short does not take the place of a longer one."""
        with self.lock:
            for each in runs:
                entry = self.history.entry(each.game)
                if len(each) >= min(entry.games, each.job.wanted) or entry.source != each.lineup:
                    entry.measure(each)
            self._draw()

    def act(self, action: str, arguments: dict[str, Any]) -> None:
        self._notice = ""
        super().act(action, arguments)
        self._draw()

    def on_restore(self, at: int) -> None:
        self.bench.game = self.history[at]

    def on_compare(self, at: int) -> None:
        self.bench.pin(self.history[at])
        self.bench.show_tab("Charts")

    def on_write(self, at: int, part: str, words: str) -> None:
        setattr(self.history.entries[at], "name" if part == "name" else "note", words.strip())

    def on_metric(self, name: str) -> None:
        self._metric = name

    def on_save(self, path: str, overwrite: bool) -> None:
        self._file = path.strip()
        file = user_path(self._file).absolute()
        is_own = file in self._written and file.is_file() and file.read_bytes() == self._written[file]
        if file.is_file() and not (is_own or overwrite):
            raise FileError(
                f"{self._file} already exists. Open it first to keep both, or tick “Replace a file of that name”."
            )
        self._written[file] = self.history.save(self._file, True).read_bytes()
        self._notice = f"Saved as {self._file}."

    def on_open(self, path: str) -> None:
        self._file, before = path.strip(), len(self.history)
        opened = load_history(self._file, type(self.bench.game))
        if opened.kind.casefold() != self.history.kind.casefold():
            raise FileError(f"{self._file} is a history of {opened.kind}, and this is {self.history.kind}.")
        self.history.add(opened)
        self._written[user_path(self._file).absolute()] = user_path(self._file).read_bytes()
        self._notice = f"Opened {self._file}, which added {counted(len(self.history) - before, 'variant')}."

    def _draw(self) -> None:
        history, bench = self.history, self.bench
        main, metrics = history.main_metrics, history.metrics
        chosen = self._metric if self._metric in metrics else next(iter(metrics), None)
        rows = [
            {
                "name": entry.name,
                "note": entry.note,
                "change": entry.change,
                "figures": [history.said(entry, metric) for metric in main],
                "source": f"{counted(entry.games, 'game')} with {entry.source}" if entry.games else "Not measured",
                "old": entry.is_old,
                "fits": entry.game is not None,
                "current": entry.game == bench.game,
                "baseline": entry.game == bench.baseline,
            }
            for entry in history.entries
        ]
        self.frame = {
            "rows": rows,
            "heads": [capital(spoken(metric)) for metric in main],
            "metrics": [[metric, capital(spoken(metric))] for metric in metrics],
            "metric": chosen,
            "figure": chosen and len(rows) > 1 and figure_data(history.chart(chosen)),
            "file": self._file,
            "notice": self._notice,
        }
        has_work = len(rows) > 1 or rows[0]["name"] or rows[0]["note"]
        if self._copy and _keepers[self._copy] == id(self) and (has_work or self._copy.is_file()):
            with contextlib.suppress(
                DesignkitError, OSError
            ):  # A folder that cannot be written must not stop the work.
                self._copy.parent.mkdir(parents=True, exist_ok=True)
                history.save(self._copy, True)
