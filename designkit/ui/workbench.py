"""Rules, table and live charts in one widget."""

import threading
import warnings
from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets

from designkit.bots import BotChoice, bot_name, named_bots
from designkit.bots.kept import STRENGTHS, adapting
from designkit.core.cell_rules import number_cells, tables_of
from designkit.core.game import Game
from designkit.lab.comparison import Comparison
from designkit.lab.result import Result
from designkit.lab.runs import Runs
from designkit.lab.study import Stream, together
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.runs.job import Job
from designkit.runs.pool import warm_workers
from designkit.ui.lab_tabs import TOOLS
from designkit.ui.panel import close_within, stylesheet
from designkit.ui.reload_notice import ReloadNotice
from designkit.ui.result_view import ResultView
from designkit.ui.rule_panel import RulePanel
from designkit.ui.share_tab import ShareTab
from designkit.ui.table import Table
from designkit.ui.table_editor import TableEditor


class Workbench(widgets.VBox):
    """Change a rule with its control, and see what that does against a pinned baseline.

    `game` is the current variant, `baseline` what it is compared with, and `result` its figures so far, or None.
    `bots` play the simulated games; `seats` are for the table.
    """

    def __init__(
        self,
        game: Game,
        games: int = 2000,
        bots: BotChoice = "random",
        seed: int | None = 1,
        seats: Sequence[BotChoice] | None = None,
    ) -> None:
        self.seed = fresh_seed(seed)
        self._baseline_job = Job.of(game, games, bots, self.seed)
        self._game = self.baseline = game
        warm_workers()
        self.table = Table(game, self.seed, seats)
        self.table.host.keeps_rules = True
        self.rules = RulePanel(game, self._change)
        self.charts = ResultView(self.show_game, "Playing the first games…")
        choices = [
            (name, name) for name in dict.fromkeys([*named_bots(game), "learned", *[bots] * isinstance(bots, str)])
        ] + ([] if isinstance(bots, str) else [(_named(bots), bots)])
        self.bots = widgets.Dropdown(options=choices, value=bots, description="Bots")
        sizes = [(f"{size:,}", size) for size in sorted({200, 2000, 10_000, 50_000, games})]
        self.games = widgets.Dropdown(options=sizes, value=games, description="Games")
        self._code = widgets.HTML().add_class("dk-code")
        pin = widgets.Button(description="Pin as baseline", tooltip="Compare further changes with these rules")
        reset = widgets.Button(description="Back to baseline", tooltip="Put every control back")
        pin.on_click(lambda _: self.pin())
        reset.on_click(lambda _: self._change(self.baseline))
        for setting in (self.bots, self.games):
            setting.observe(lambda _: self._restart(), "value")
        self.tables = TableEditor(game, self._change)
        self.reloading = ReloadNotice(self.tables, self._files_changed)
        has_cells = next(number_cells(game), None) is not None
        left_out = ["Sensitivity", *["Sweep", "Tune"] * (not has_cells)] * (not self.rules.controls)
        left_out += ["Balance"] * (not tables_of(game))
        self.tools = {name: tool(self) for name, tool in TOOLS.items() if name not in left_out}
        """The lab's tabs, by title."""
        self.share = ShareTab(self)
        components = {"Components": self.tables} if self.tables.frame["tables"] else {}
        tabs: dict[str, Any] = {"Charts": self.charts} | self.tools | components | {"Share": self.share}
        self.tabs = widgets.Tab(list(tabs.values()), titles=list(tabs)).add_class("dk-tools")
        super().__init__(
            [
                widgets.HTML(f"<style>{stylesheet('workbench.css')}</style>"),
                self.table,
                self.reloading,
                widgets.HBox([self._code, self.bots, self.games, pin, reset]).add_class("dk-bar"),
                widgets.HBox([self.rules, self.tabs]).add_class("dk-bench"),
            ]
        )
        self.add_class("dk-workbench")
        self._restart()

    @property
    def game(self) -> Game:
        return self._game

    @game.setter
    def game(self, game: Game) -> None:
        self._change(game)

    @property
    def code(self) -> str:
        """The line of Python that makes the current variant."""
        return repr(self.game)

    @property
    def result(self) -> Result | None:
        return self.charts.result

    def wait(self, seconds: float | None = None) -> Result | None:
        """Lets the background run finish, and returns its result. If it fails, that is None, with a warning."""
        self.charts.work.wait(seconds)
        if (failure := self.charts.failure) is not None:
            warnings.warn(f"The Workbench's run failed. {failure}", stacklevel=2)
            return None
        return self.result

    def pin(self) -> None:
        """Makes the current variant the baseline."""
        self.baseline = self.game
        self._restart()

    def show_game(self, play: Playthrough, notice: str) -> None:
        self.table.show(play, notice)
        self.table.send({"reveal": True})

    def _change(self, game: Game) -> None:
        changed, self._game = game != self.game, game
        if changed:
            self._restart()
            with self.table.showing_errors():
                self.table.change_rules(game)
        self._show_rules()
        self.tables.show(game)
        for tool in self.tools.values():
            tool.follow()

    def _show_rules(self) -> None:
        self.rules.show(self.game, self.baseline)
        self._show_code()

    def _files_changed(self) -> None:
        """A file's name no longer makes the table that was read from it."""
        self._show_code()
        self.tables.show(self.tables.game)

    def _show_code(self) -> None:
        against = (
            "" if self.game == self.baseline else f" <span>against</span> <code>{escape(str(self.baseline))}</code>"
        )
        self._code.value = f"<code>{escape(self.code)}</code>{against}"

    def _restart(self) -> None:
        self._show_rules()
        is_learned = isinstance(self.bots.value, str) and self.bots.value in STRENGTHS
        waiting = (
            "The bots learn a new game in a minute, and adapt to each new variant in about 20 seconds." * is_learned
        )
        self.charts.start(partial(self._play, self.baseline, self.game, self.games.value, self.bots.value), waiting)

    def _play(self, baseline: Game, game: Game, games: int, bots: BotChoice, stop: threading.Event) -> Stream[Result]:
        lineup = bots if game == baseline else adapting(bots, baseline)
        jobs = [Job.of(variant, games, lineup, self.seed) for variant in dict.fromkeys([baseline, game])]
        for job in jobs:
            job.note_code()
        kept = self._baseline_job  # The same game and bots play otherwise once a constant or a function is edited.
        if kept.match == jobs[0].match and kept.code == jobs[0].code != "" and kept.played <= games:
            jobs[0] = kept.copy()
            jobs[0].wanted = games

        def so_far(cut: bool) -> Result:
            return Runs(jobs[0], None, cut) if len(jobs) == 1 else Comparison(jobs[0], jobs[1], cut)

        for _, result in together(jobs, so_far)(stop):
            self._baseline_job = jobs[0].copy()
            yield min(job.played for job in jobs) / games, result

    def close(self) -> None:
        if hasattr(self, "tools"):
            self.reloading.close()
            for view in (self.charts, *(tool.view for tool in self.tools.values())):
                view.work.abandon()
            close_within(self)
        super().close()

    def __repr__(self) -> str:
        return f"<Workbench of {self.game}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return super()._repr_mimebundle_(**options) | {"image/svg+xml": self.table.frame.get("board", "")}


def _named(bots: Any) -> str:
    return ", ".join(map(bot_name, bots)) if isinstance(bots, list | tuple) else bot_name(bots)
