"""Any result, live: its verdict, a choice of charts and its table. A click on a chart opens a game."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from designkit.charts import figure_data
from designkit.core.errors import SimulationError
from designkit.core.words import capital, spoken
from designkit.lab.result import Result
from designkit.play.playthrough import Playthrough
from designkit.ui.panel import Panel, explain, module_text, stylesheet

Update = tuple[float, Callable[[], Result]]
"""How far the work is, from 0 to 1, and how to get the result so far."""
Work = Callable[[threading.Event], Iterator[Update]]
_FIRST_AFTER, _THEN_EVERY = 0.1, 0.4


class ResultView(Panel):
    _esm = module_text("result.js")
    _css = stylesheet("result.css")

    def __init__(self, show_game: Callable[[Playthrough, str], None], empty: str = "") -> None:
        super().__init__()
        self.result: Result | None = None
        self._show_game, self._empty = show_game, empty
        self._chart: str | None = None
        self._failed: Playthrough | None = None
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._draw(None)

    def start(self, work: Work) -> None:
        """Runs `work` in the background, in place of any that is under way."""
        with self.lock:
            self._stop.set()
            self._stop = threading.Event()
            self.error, self._failed = "", None
            self.frame = self.frame | {"progress": 0.0, "stale": True, "failed": False}
            self._thread = threading.Thread(target=self._run, args=(work, self._stop), daemon=True)
            self._thread.start()

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def _run(self, work: Work, stop: threading.Event) -> None:
        due, latest = time.perf_counter() + _FIRST_AFTER, None
        try:
            for done, latest in work(stop):
                if (began := time.perf_counter()) >= due:
                    self._show(latest, done, stop)
                    # Drawing holds the interpreter, so a slow result is drawn less often.
                    due = time.perf_counter() + max(_THEN_EVERY, 4 * (time.perf_counter() - began))
            self._show(latest, None, stop)
        except Exception as error:
            with self.lock:
                if stop is self._stop:
                    self._failed = error.playthrough if isinstance(error, SimulationError) else None
                    self.error = explain(error)
                    self.frame = self.frame | {"progress": None, "stale": True, "failed": bool(self._failed)}

    def _show(self, make: Callable[[], Result] | None, progress: float | None, stop: threading.Event) -> None:
        if stop is not self._stop:
            return
        result = make() if make else None
        frame = self._frame(result, progress)
        with self.lock:
            if stop is self._stop:
                self.result, self.frame = result, frame

    def _draw(self, progress: float | None) -> None:
        self.frame = self._frame(self.result, progress)

    def _frame(self, result: Result | None, progress: float | None) -> dict[str, Any]:
        if result is None:
            return {"verdict": [self._empty], "progress": progress}
        names = list(result.charts())
        chosen = self._chart if self._chart in names else names[0]
        table = result.readable()
        return {
            "verdict": result.verdict.split("\n"),
            "progress": progress,
            "charts": [[name, capital(spoken(name))] for name in names],
            "chart": chosen,
            "figure": figure_data(result.chart(chosen), letters=62),
            "table": [[str(cell) for cell in row] for row in [table.columns, *table.head(100).itertuples(index=False)]],
        }

    def on_chart(self, name: str) -> None:
        self._chart = name
        self._draw(self.frame.get("progress"))

    def on_stop(self) -> None:
        self._stop.set()

    def on_open(self, game: int, side: str) -> None:
        if self.result is not None:
            play = self.result.open(game, side)
            self._show_game(play, f"This is game {game} of {play.game}. Drag the timeline to go through it.")

    def on_failure(self) -> None:
        if self._failed:
            self._show_game(self._failed, "This is the game that failed, just before it did.")
