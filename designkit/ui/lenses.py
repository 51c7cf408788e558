"""Charts of the position that open under the table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from designkit.charts import figure_data
from designkit.core.errors import explain
from designkit.core.game import View, has_secrets
from designkit.core.words import capital, spoken
from designkit.draw.plots import Chart
from designkit.graphs.moves import MoveGraph, explore
from designkit.host.host import DESIGNER
from designkit.lab.chances import stream_chances, stream_odds
from designkit.lab.result import Result
from designkit.lab.study import Study
from designkit.play.playthrough import Playthrough
from designkit.ui.background import Background, Frame

if TYPE_CHECKING:
    from designkit.ui.table import Table

MOVES_AHEAD, ODDS, CHANCES = "Moves ahead", "Odds of each move", "Chances over time"


def _moves_ahead(play: Playthrough, seat: int | None) -> MoveGraph:
    return explore(play, depth=8, most_nodes=500, widest=24, strict=False, seat=seat)


class Lenses:
    """Some are drawn at once. Those that play games out sharpen in the background."""

    def __init__(self, table: "Table") -> None:
        self.table, self.chosen = table, ""
        self.work = Background(table.lock, self._draw, self._show, self._fail)
        self._studied: Any = None
        self._latest: Frame = {}

    def _charts(self, view: View) -> dict[str, Callable[[], Chart]]:
        play = self.table.play
        own = play.game.position_charts().items()
        charts: dict[str, Callable[[], Chart]] = {
            capital(spoken(name)): partial(chart, play.game, play.state, view) for name, chart in own
        }
        if view.sees(play.here.state.seat) or not has_secrets(play.game):
            charts[MOVES_AHEAD] = lambda: _moves_ahead(play, view.seat).chart()
        return charts

    def _studies(self, view: View) -> dict[str, tuple[Any, Callable[[], Study[Any]]]]:
        """Each with the position that it is of."""
        play, bot, last = self.table.play, self.table.own_bot, self.table.play.timeline[-1]
        studies: dict[str, tuple[Any, Callable[[], Study[Any]]]] = {}
        if play.outcome is None and (view.sees(play.here.state.seat) or not has_secrets(play.game)):
            studies[ODDS] = (play.here, partial(stream_odds, play, 400, bot, play.seed))
        if last.state.outcome is not None:
            studies[CHANCES] = (last, partial(stream_chances, play, 400, bot, play.seed))
        return studies

    def frame(self, view: View, paused: bool) -> Frame:
        charts, studies = self._charts(view), self._studies(view)
        frame: Frame = {"lenses": [*charts, *studies], "lens": self.chosen}
        wanted = (self.chosen, studies[self.chosen][0]) if self.chosen in studies and paused else None
        if wanted != self._studied:
            self.work.abandon()
            self._studied, self._latest = wanted, {"progress": 0.0} if wanted else {}
            if wanted:
                self.work.start(studies[self.chosen][1]())
        if self.chosen in charts and paused:
            frame["figure"] = figure_data(charts[self.chosen]())
        return frame | self._latest

    def _draw(self, result: Result | None, progress: float | None) -> Frame:
        return {"figure": None if result is None else figure_data(result.chart()), "progress": progress}

    def _show(self, _result: Result | None, frame: Frame) -> None:
        self._latest = frame
        self.table.frame = self.table.frame | frame

    def _fail(self, error: BaseException) -> None:
        self.table.error = explain(error)
        self._show(None, {"progress": None})

    def follow(self, picked: Any) -> None:
        """Goes to the position that a clicked point stands for."""
        table, host = self.table, self.table.host
        if self.chosen == ODDS:
            host.choose(table.asker, int(picked))
        elif self.chosen != MOVES_AHEAD:
            host.go(DESIGNER, int(picked))
        else:
            for move, draws in _moves_ahead(table.play, table.viewer).nodes[picked]["path"]:
                if draws:
                    host.force(table.asker, *draws)
                host.move(table.asker, move)
