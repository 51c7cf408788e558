"""Any result, live: its verdict, a choice of charts and its table. A click on a chart opens a game."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from designkit.base.errors import SimulationError, explain
from designkit.base.words import capital, spoken
from designkit.charts import figure_data
from designkit.charts.scales import is_blank
from designkit.draw.plots import Chart
from designkit.lab.result import Result
from designkit.lab.study import Study
from designkit.lab.traffic.report import Traffic
from designkit.lab.traffic.scene import TrafficScene
from designkit.lab.variants.contrast import BEFORE, DIFFERENCE
from designkit.play.playthrough import Playthrough
from designkit.results.charts import minor_charts
from designkit.results.findings import Finding, verdict_frame
from designkit.rules.game import Game
from designkit.rules.naming import game_in_words
from designkit.ui.background import Background, Frame
from designkit.ui.panel import Panel, module_text, stylesheet


class Advice(NamedTuple):
    """A button beside a finding."""

    label: str
    follow: Callable[[], None]


def _figure(chart: Chart, verdict: list[dict[str, Any]]) -> dict[str, Any] | None:
    """A picture does not repeat the answer that stands above it, and one with nothing else to show is left out."""
    said = [line["text"].rstrip(".") for line in verdict]
    if is_blank(chart) and chart.title.rstrip(".") in said:
        return None
    if chart.title.rstrip(".") in said[:1]:
        rest = " · ".join(part for part in chart.subtitle.split(" · ") if part not in said)
        chart = replace(chart, title="", subtitle=capital(rest))
    return figure_data(chart)


def frame_of(result: Result, drawn: Iterable[str], is_live: bool = False, can_change: bool = False) -> Frame:
    """What the browser shows of a result, with the figures of the charts named."""
    table, charts = result.readable(), result.charts()
    phases = [name + phase for name in charts for phase in (BEFORE, DIFFERENCE) if name + phase in charts]
    names = [name for name in charts if all(charts[name] is not charts[phase] for phase in phases)]
    verdict = verdict_frame(findings := result.all_findings(), is_live, can_change)
    details = [
        at for at, each in enumerate(findings) if at and each.kind == "detail" and not (each.severity or each.change)
    ]
    for at in details[result._details_in_sight :] if len(details) > result._details_in_sight + 1 else ():
        verdict[at]["folded"] = True
    return {
        "verdict": verdict,
        "charts": [[name, capital(spoken(name))] for name in names],
        "phases": phases,
        "minor": minor_charts(names, getattr(result, "metrics", ())),
        "figures": {name: _figure(result.chart(name), verdict) for name in drawn},
        "table": [[str(cell) for cell in row] for row in [table.columns, *table.head(100).itertuples(index=False)]],
    }


class ResultView(Panel):
    _esm = module_text("result.js")
    _css = stylesheet("result.css")

    def __init__(
        self,
        show_game: Callable[[Playthrough, str], None],
        empty: str = "",
        use: Callable[[Game], None] | None = None,
        advice: Callable[[Result, Finding], Advice | None] | None = None,
    ) -> None:
        super().__init__()
        self.bring_plotly()
        self._use, self._advice = use, advice
        self._scene: Any = None
        self.result: Result | None = None
        """Of the latest study alone."""
        self.failure: BaseException | None = None
        self._in_view: Result | None = None
        """An earlier study's result stays on screen, dimmed, until there is a new one."""
        self._show_game, self._empty = show_game, empty
        self._chart: str | None = None
        self._failed: Playthrough | None = None
        self.work = Background(self.lock, self._frame, self._show, self._fail)
        self.frame = self._frame(None, None)

    def start(self, study: Study[Any], waiting: str = "", dims: bool = True) -> None:
        """`waiting` is shown until there is a result, in place of the last one, which otherwise `dims`."""
        with self.lock:
            self.error, self._failed = "", None
            self.result = self.failure = None
            shown = (
                {"verdict": [], "empty": waiting} if waiting else self.frame | {"stale": True} if dims else self.frame
            )
            self.frame = shown | {"progress": 0.0, "failed": False}
            self.work.start(study)

    def _show(self, result: Result | None, frame: Frame) -> None:
        self.result = self._in_view = result
        self._scene, self.frame = frame.pop("scene", None), frame

    def show(self, result: Result | None) -> None:
        """One that is finished, in place of any that is under way."""
        with self.lock:
            self.work.abandon()
            self._show(result, self._frame(result, None))

    def receive(self, message: dict[str, Any]) -> None:
        if message.get("do") == "peek":
            self.answer_peek(self._scene, message)
        else:
            super().receive(message)

    def on_scene(self, name: str, value: Any = None) -> None:
        self._scene.act(name, value)
        if play := getattr(self._scene, "wanted", None):
            self._scene.wanted, usual = (
                None,
                f"This is game {play.number} of {game_in_words(play.game)}, at the position that you ringed.",
            )
            self._show_game(play, getattr(self._scene, "notice", usual))
        elif isinstance(self._in_view, Traffic):  # A filter changes its words and its table too.
            self.on_chart(self.frame["chart"])
        else:
            self.frame = self.frame | {
                "figures": {self.frame["chart"]: _figure(self._scene.chart(), self.frame["verdict"])}
            }

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, SimulationError):
            self._failed, error.result = error.playthrough, self.result
        self.failure = error
        self.error = explain(error)
        self.frame = self.frame | {"progress": None, "failed": bool(self._failed), "empty": ""}

    def _frame(self, result: Result | None, progress: float | None) -> Frame:
        if result is None:
            empty = "It was stopped before there was anything to show." if self.work.is_stopped else self._empty
            return {"verdict": [], "empty": empty, "progress": progress}
        names = list(result.charts())
        chosen = self._chart if self._chart in names else names[0]
        earlier = self._scene if isinstance(self._scene, TrafficScene) else None
        result = earlier.narrowing(result) if earlier and isinstance(result, Traffic) else result
        chart = result.chart(chosen)
        scene = getattr(chart, "scene", None)
        if earlier and isinstance(scene, TrafficScene) and scene.traffic.chosen != earlier.traffic.chosen:
            chart = TrafficScene(earlier.narrowing(scene.traffic), scene.phase).chart()
        frame = frame_of(result, [], True, bool(self._use))
        for line, finding in zip(frame["verdict"], result.all_findings(), strict=True) if self._advice else ():
            if progress is None and self._advice and (advice := self._advice(result, finding)):
                line |= {"advice": advice.label, "folded": False}
        return frame | {
            "figures": {chosen: _figure(chart, frame["verdict"])},
            "scene": getattr(chart, "scene", None),
            "progress": progress,
            "chart": chosen,
        }

    def on_chart(self, name: str) -> None:
        self._chart, self.error = name, explain(self.failure) if self.failure else ""
        frame = self.frame | self._frame(self._in_view, self.frame.get("progress"))
        self._scene, self.frame = frame.pop("scene", None), frame

    def on_stop(self) -> None:
        self.work.stop()

    def on_open(self, game: int, side: str) -> None:
        if self._in_view is not None:
            play = self._in_view.open(game, side)
            self._show_game(
                play, f"This is game {game} of {game_in_words(play.game)}. Drag the timeline to go through it."
            )

    def on_use(self, line: int) -> None:
        if self._use and self._in_view is not None and (change := self._in_view.all_findings()[line].change):
            self._use(change)

    def on_advice(self, line: int) -> None:
        result = self._in_view if self.frame.get("progress") is None else None  # A double click is followed once.
        if self._advice and result is not None and (advice := self._advice(result, result.all_findings()[line])):
            advice.follow()

    def on_failure(self) -> None:
        if self._failed:
            self._show_game(self._failed, "This is the game that failed, just before it did.")
