"""Screens that look inside the games which the Workbench has already played, and so need no Start button."""

from functools import partial
from typing import TYPE_CHECKING, Any

from designkit.lab.graphs.openings import of_a_moment
from designkit.lab.result import Result
from designkit.lab.runs import Runs
from designkit.lab.study import Study, at_once
from designkit.lab.traffic.traffic import traffic
from designkit.lab.variants.comparison import Comparison
from designkit.ui.calls import Call
from designkit.ui.result_view import ResultView

if TYPE_CHECKING:
    from designkit.ui.workbench import Workbench


class LookTab(ResultView):
    """It is drawn only while it is in view."""

    waiting = "Playing the first games…"

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench.show_game, self.waiting)
        self.bench = bench
        self._of: Any = None

    def look_at(self, result: Runs | Comparison) -> Result:
        raise NotImplementedError

    def wants(self, result: Any) -> bool:
        """Whether to draw it again, when there are more games of the same run."""
        raise NotImplementedError

    def forget(self) -> None:
        """A new run is starting, and its first games are worth drawing."""
        self._of = None

    def follow(self) -> None:
        charts, result = self.bench.charts, self.bench.result
        is_running = charts.frame.get("progress") is not None
        if not isinstance(result, Runs | Comparison):
            self.work.abandon()
            self._of, self.error = None, charts.error
            self.frame = self.frame | {"stale": True, "progress": None, "empty": self.waiting * is_running}
        elif result is not self._of and (self._of is None or not is_running or self.wants(result)):
            self._of = result
            self.start(Study(partial(at_once, partial(self.look_at, result))), dims=False)


class TrafficTab(LookTab):
    def look_at(self, result: Runs | Comparison) -> Result:
        return traffic(result)

    def wants(self, result: Any) -> bool:
        """Only a run's first games keep their traffic, and the picture should not shift under the pointer for nothing."""
        shown, now = (len(getattr(each, "b", each)) for each in (self._of, result))
        most = self.bench.game.charted_games
        return shown < most and now >= min(most, 1.5 * shown)

    @property
    def python(self) -> str:
        bot, seat, part = self._scene.traffic.chosen if self._scene else (None, None, None)
        return str(Call("traffic", self.bench.run_call, bot=bot, seat=seat, part=part))


class OpeningsTab(LookTab):
    def look_at(self, result: Runs | Comparison) -> Result:
        return of_a_moment(result if isinstance(result, Runs) else result.b)

    def wants(self, result: Any) -> bool:
        return False

    @property
    def python(self) -> str:
        graph: Any = self.result
        games = f"games={len(graph.nodes[0]['games'])}" if graph is not None else ""
        return f"dk.GraphView({self.bench.run_call}{'.b' * (self.bench.game != self.bench.baseline)}.openings({games}))"
