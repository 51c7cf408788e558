"""Charts of the position, and scenes to play with, that open under the table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from designkit.base.errors import explain
from designkit.base.words import capital, spoken
from designkit.charts import figure_data
from designkit.draw.plots import Chart
from designkit.draw.scenes import Scene
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.engine.watchdog import Watch
from designkit.lab.chance.chances import chances, odds, quick_bot
from designkit.lab.graphs.unfolding import Unfolding
from designkit.lab.solve import move_worth
from designkit.lab.study import Stream, Study
from designkit.learning import bot_cache
from designkit.rules.game import View, has_secrets
from designkit.solving import kept as solved_games
from designkit.table.host import DESIGNER
from designkit.ui.background import Background, Frame

if TYPE_CHECKING:
    from designkit.ui.table import Table

MOVES_AHEAD, ODDS, CHANCES = "Moves ahead", "Odds of each move", "Chances over time"
BEST_PLAY = "Best play"
_ROUNDS = (12, 40, 120)


def _colouring(jobs: dict[int, Job], session: Session) -> Stream[Any]:
    """In rounds, so that a position that has just been unfolded catches up first."""
    most = max(job.wanted for job in jobs.values())

    def so_far() -> dict[int, Job]:
        copies = {node: job.copy() for node, job in jobs.items()}
        for job in copies.values():
            job.wanted, job.is_partial = most, job.played < most
        return copies

    for games in (*_ROUNDS, most):
        behind = [job for job in jobs.values() if job.played < games]
        for job in behind:
            job.wanted = games
        for _ in session.play(behind):
            yield sum(job.played for job in jobs.values()) / len(jobs) / most, so_far


class Lenses:
    """Some are drawn at once. Those that play games out sharpen in the background."""

    def __init__(self, table: "Table") -> None:
        self.table, self.chosen = table, BEST_PLAY if solved_games.kept(table.game) else ""
        self.work = Background(table.lock, self._draw, self._show, self._fail)
        self._studied: Any = None
        self._latest: Frame = {}
        self.scenes: dict[str, tuple[Any, Scene]] = {}
        """The last of each name, with what it is of."""

    def _charts(self, view: View) -> dict[str, Callable[[], Chart]]:
        play = self.table.play
        own = play.game.position_charts().items()
        charts = {capital(spoken(name)): partial(chart, play.game, play.state, view) for name, chart in own}
        solution = solved_games.kept(play.game)
        is_offered = solution or self.chosen == BEST_PLAY
        return {BEST_PLAY: partial(move_worth.chart, solution, play, view), **charts} if is_offered else {**charts}

    def _scenes(self, view: View) -> dict[str, Callable[[], Scene]]:
        play = self.table.play

        def own(make: Callable[..., Scene]) -> Scene:
            return make(play.game, play.state, view, [position.state for position in play.timeline])

        def unfolding() -> Scene:
            by = getattr(self.scenes.get(MOVES_AHEAD, (None, None))[1], "by", "decision")
            bot = self.table.own_bot or bot_cache.kept(play.game) or quick_bot(play.game)
            return Unfolding(play, view.seat, bot, by)

        scenes = {capital(spoken(name)): partial(own, make) for name, make in play.game.scenes().items()}
        return {**scenes, MOVES_AHEAD: unfolding}

    def _studies(self, view: View) -> dict[str, tuple[Any, Callable[[], Study[Any]]]]:
        """Each with the position that it is of."""
        play, bot, last = self.table.play, self.table.own_bot, self.table.play.timeline[-1]
        studies: dict[str, tuple[Any, Callable[[], Study[Any]]]] = {}
        if play.outcome is None and (view.sees(play.here.state.seat) or not has_secrets(play.game)):
            studies[ODDS] = (play.here, partial(odds.stream, play, 400, bot, play.seed))
        if last.state.outcome is not None:
            studies[CHANCES] = (last, partial(chances.stream, play, 400, bot, play.seed))
        return studies

    def frame(self, view: View, paused: bool) -> Frame:
        charts, scenes, studies = self._charts(view), self._scenes(view), self._studies(view)
        name, place = self.chosen if paused else "", (self.table.play.here, view.seat)
        frame: Frame = {"lenses": list({**charts, **scenes, **studies}), "lens": self.chosen}
        wanted = (name, studies[name][0]) if name in studies else (name, place) if name in scenes else None
        if wanted != self._studied:
            self.work.abandon()
            self._studied, self._latest = None, {}
            if name in studies:
                self._latest = {"progress": 0.0}
                self.work.start(studies[name][1]())
            elif name in scenes:
                self._stage(name, place, scenes[name])
            self._studied = wanted
        if name in charts and name not in scenes:
            frame["figure"] = figure_data(charts[name]())
        return frame | self._latest

    def _stage(self, name: str, place: Any, make: Callable[[], Scene]) -> None:
        was, earlier = self.scenes.get(name, (None, None))
        with Watch(self.table.game):
            if was != place:
                self.scenes[name] = place, (scene := make())
                if earlier:
                    scene.carry_on(earlier)
            self._latest = self._of_the_scene()

    @property
    def scene(self) -> Any:
        return self.scenes[self.chosen][1] if self.chosen in self.scenes else None

    def _of_the_scene(self) -> Frame:
        frame: Frame = {"figure": figure_data(self.scene.chart())}
        if isinstance(self.scene, Unfolding):
            self.work.abandon()
            frame["progress"] = 0.0 if (jobs := self.scene.unplayed()) else None
            if jobs:
                self.work.start(Study(partial(_colouring, jobs)))
        return frame

    def _draw(self, result: Any, progress: float | None) -> Frame:
        return {"progress": progress} | ({"figure": figure_data(result.chart())} if hasattr(result, "chart") else {})

    def _show(self, result: Any, frame: Frame) -> None:
        if isinstance(result, dict):
            self.scene.take(result)
            frame["figure"] = figure_data(self.scene.chart())
        self._latest = self._latest | frame
        self.table.frame = self.table.frame | frame

    def _fail(self, error: BaseException) -> None:
        self.table.error = explain(error)
        self._show(None, {"progress": None})

    def act(self, name: str, value: Any) -> None:
        """Only the scene is drawn again, unless it asks something of the table."""
        table, scene = self.table, self.scene
        if self._studied is None or scene is None:
            return
        with Watch(table.game):
            scene.act(name, value)
            variant, scene.variant = scene.variant, None
            if variant is not None:
                table.ask_for_rules(variant)
            elif isinstance(scene, Unfolding) and scene.wanted is not None:
                node, scene.wanted = scene.wanted, None
                table.act("path", {"scene": scene, "node": node})
            else:
                self._latest = {}
                self._show(None, self._of_the_scene())

    def follow(self, picked: Any) -> None:
        """Goes to the position that a clicked point stands for."""
        if self.chosen in (ODDS, BEST_PLAY):
            self.table.host.choose(self.table.asker, int(picked))
        else:
            self.table.host.go(DESIGNER, int(picked))
