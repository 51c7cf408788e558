"""The Workbench's history: each variant tried, to restore, compare with, name and save."""

import re
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Any

from designkit.base.errors import DesignkitError, FileError, explain
from designkit.base.files import user_path, writing
from designkit.base.words import capital, counted, spoken
from designkit.charts import figure_data
from designkit.files.history import History, load_history
from designkit.lab.runs import Runs
from designkit.rules.game import Game
from designkit.rules.naming import changes_in_words
from designkit.table.recovery import COPIES
from designkit.ui.panel import Panel, cell_being_run, module_text, stylesheet

if TYPE_CHECKING:
    from designkit.ui.workbench import Workbench


class _Copy:
    """A history on disk. Two kernels can have one cell's id, so one that finds another's writing moves to a file of its own."""

    def __init__(self, file: Path) -> None:
        self._first = self._file = file
        self._known: dict[Path, bytes] = {}
        """What each file held when it was last read or written here."""
        self._made: list[Any] = []

    def take_up(self, history: History, kind: type[Game]) -> str:
        """Adds all of the cell's copies to the history, and returns a notice."""
        notices = {}
        for file in [self._first, *sorted(self._first.parent.glob(f"{self._first.stem}~*.toml"))]:
            try:
                if content := _content(file):
                    history.add(load_history(file, kind))
                    self._known[file] = content
                    notices[self._first] = (
                        "Variants from the last time that this cell was run are here too, "
                        "with their old figures struck out. Restore one to measure it again."
                    )
            except (DesignkitError, OSError) as error:  # It may be of a newer version.
                notices[file.with_suffix("")] = f"An earlier copy of this history is left as it is. {explain(error)}"
        return " ".join(notices.values())

    def keep(self, history: History) -> str:
        """Returns why it could not."""
        made = [(entry.rules, entry.name, entry.note) for entry in history.entries]
        if not (self._known or len(made) > 1 or any(made[0][1:])):
            return ""
        try:
            if _content(self._file) not in (None, self._known.get(self._file)):
                if made == self._made:  # Only figures are new, as when a re-run has replaced this Workbench.
                    return ""
                self._file = self._first.with_stem(f"{self._first.stem}~{secrets.token_hex(4)}")
            with writing(self._file.parent):
                self._file.parent.mkdir(parents=True, exist_ok=True)
            history.save(self._file, True)
            for file, content in self._known.items():
                if file != self._file and _content(file) == content:  # All that it holds is in the new copy.
                    file.unlink(missing_ok=True)
            self._known, self._made = {self._file: history.as_text().encode()}, made
        except (DesignkitError, OSError) as error:
            return f"No copy of this history is being kept, so a restart would lose it. {error}"
        return ""


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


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
        self._copy: _Copy | None = None
        if cell:
            name = re.sub(r"[^\w.-]", "_", f"history-{kind.__name__}-{cell}.toml")
            self._copy = _Copy(Path.cwd() / COPIES / name)
            self._notice = self._copy.take_up(self.history, kind)

    def follow(self) -> None:
        with self.lock:
            for game in (self.bench.baseline, self.bench.game):
                self.history.entry(game)
            self._draw()

    def measure(self, *runs: Runs) -> None:
        with self.lock:
            for each in runs:
                self.history.measure(each)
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
        failure = self._copy.keep(history) if self._copy else ""
        main, metrics = history.main_metrics, history.metrics
        chosen = self._metric if self._metric in metrics else next(iter(metrics), None)
        rows = [
            {
                "name": entry.name,
                "note": entry.note,
                "change": capital(entry.game and changes_in_words(entry.game) or entry.change),
                "figures": [history.said(entry, metric) for metric in main],
                "source": f"{counted(entry.games, 'game')} with {entry.source}" if entry.games else "Not measured",
                "bots": entry.source if history.has_many_sources else "",
                "old": entry.is_old,
                "fits": entry.game is not None,
                "current": entry.game == bench.game and not entry.superseded,
                "baseline": entry.game == bench.baseline and not entry.superseded,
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
            "notice": self._notice or failure,
        }
        self.bench.warn(failure)
