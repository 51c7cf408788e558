"""Rules, table and live charts in one widget."""

import contextlib
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

import anywidget
import ipywidgets as widgets

from designkit.base.errors import DesignkitError, explain
from designkit.base.words import listed
from designkit.bots import BotChoice, bot_name, named_bots
from designkit.bots.kept import STRENGTHS, adapting
from designkit.engine.job import Job
from designkit.engine.pool import warm_workers
from designkit.engine.session import Session
from designkit.files.history import History
from designkit.lab.players.competence import best_quick_bot
from designkit.lab.result import Result
from designkit.lab.runs import Runs
from designkit.lab.study import Stream, Study, together
from designkit.lab.traffic.boards import board_names
from designkit.lab.variants.comparison import Comparison
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.play.variants import game_data, game_from
from designkit.results.findings import CARD_CHANGED, Finding
from designkit.rules.cell_rules import number_cells, tables_of
from designkit.rules.game import Game
from designkit.rules.naming import game_in_words
from designkit.rules.referee import require_game
from designkit.ui.calls import Call, Code
from designkit.ui.history_tab import HistoryTab
from designkit.ui.lab_tabs import TOOLS
from designkit.ui.look_tabs import LookTab, OpeningsTab, TrafficTab
from designkit.ui.on_screen import OnScreen
from designkit.ui.panel import close_within, module_text, stylesheet
from designkit.ui.places import Places
from designkit.ui.reload_notice import ReloadNotice
from designkit.ui.result_view import Advice, ResultView
from designkit.ui.rule_panel import RulePanel, versions_of
from designkit.ui.share_tab import ShareTab
from designkit.ui.table import Table
from designkit.ui.table_editor import TableEditor

EFFORTS = {200: (15, "15 seconds"), 2000: (60, "1 minute"), 10_000: (300, "5 minutes"), 50_000: (1800, "30 minutes")}
"""The games of a run, and the time that goes with them for a tool that searches."""


def _time_for(games: int) -> tuple[int, str]:
    return EFFORTS[min((size for size in EFFORTS if size >= games), default=max(EFFORTS))]


class _FullScreen(anywidget.AnyWidget):
    _esm = module_text("full-screen.js")


class _Keyboard(anywidget.AnyWidget):
    _esm = module_text("keyboard.js")


def _button(label: str, tip: str, action: Callable[[], None]) -> widgets.Button:
    button = widgets.Button(description=label, tooltip=tip)
    button.on_click(lambda _: action())
    return button


def _first_baseline(game: Game) -> Game:
    """A variant from a file is set against the game that it is a variant of."""
    with contextlib.suppress(DesignkitError, OSError):
        return type(game)() if "author_note" in vars(game) and game != versions_of(game).get("Recommended") else game
    return game


class Workbench(widgets.VBox):
    """Change a rule with its control, and see what that does against a pinned baseline.

    `game` is the current variant, `baseline` what it is compared with, `result` its figures so far, or None, and `history`
    every variant tried. `bots` play the simulated games, by default the best that is quick enough; `seats` are for the table.
    Each run is of that many `games`, dealt from `seed`.
    """

    def __init__(
        self,
        game: Game,
        games: int = 2000,
        bots: BotChoice | None = None,
        seed: int | None = 1,
        seats: Sequence[BotChoice] | None = None,
    ) -> None:
        self.seed = fresh_seed(seed)
        self.on_screen = OnScreen(self)
        warm_workers()
        self.usual_bot = best_quick_bot(require_game(game)) if bots is None else None
        first: Any = bots or self.usual_bot
        self._baseline_job = Job.of(game, games, first, self.seed)
        self._game = game
        self.baseline = _first_baseline(game)
        self._steps, self._step = [(self.game, self.baseline)], 0
        """Each state that the controls have been in, for Undo and Redo."""
        self.table = Table(game, self.seed, seats)
        self.table.host.keeps_rules, self.table.ask_for_rules = True, self._change
        self.rules = RulePanel(game, self._change, self._edit)
        self.charts = ResultView(self.show_game, "Playing the first games…", advice=self._advice)
        self.charts.observe(self._measure, "frame")
        self.bot_choices: list[tuple[str, Any]] = [
            (name, name) for name in dict.fromkeys([*named_bots(game), "learned", *[first] * isinstance(first, str)])
        ]
        self.bot_choices += [] if isinstance(first, str) else [(_named(first), first)]
        automatic = [] if bots else [("automatic", "")]
        self.bots = widgets.Dropdown(options=automatic + self.bot_choices, value=bots or "", description="Bots")
        sizes = [(f"{size:,} games, or {_time_for(size)[1]}", size) for size in sorted({*EFFORTS, games})]
        tip = "How many games a run plays, or how long a search for flaws, prices or strategies takes"
        self.games = widgets.Dropdown(options=sizes, value=games, description="Effort", tooltip=tip)
        for setting in (self.bots, self.games):
            setting.observe(lambda _: self._restart(), "value")
        self._code = widgets.HTML().add_class("dk-code")
        self._buttons = [
            _button("↶", "Undo the last change of rules", self.undo),
            _button("↷", "Redo the change of rules", self.redo),
            _button("Pin as baseline", "Compare further changes with these rules", self.pin),
            _button("Back to baseline", "Put every control back", lambda: self._change(self.baseline)),
        ]
        self.tables = TableEditor(game, self._change)
        self.reloading = ReloadNotice(self.tables, self._files_changed)
        has_cells = next(number_cells(game), None) is not None
        left_out = ["Sensitivity", *["Sweep", "Tune"] * (not has_cells)] * (not self.rules.controls)
        left_out += ["Balance"] * (not tables_of(game))
        self.tools = {name: tool(self) for name, tool in TOOLS.items() if name not in left_out}
        """The lab's tabs, by title."""
        self.share = ShareTab(self)
        self._warning = widgets.HTML(layout={"display": "none"})
        self.history_tab = HistoryTab(self)
        self.looks: dict[str, LookTab] = {"Traffic": TrafficTab(self)} if board_names(game) else {}
        self.looks["Openings"] = OpeningsTab(self)
        screens: dict[str, Any] = {"Charts": self.charts, "Table": self.table, "History": self.history_tab}
        screens |= {"Components": self.tables} if self.tables.frame["tables"] else {}
        self._screens = screens | self.tools | self.looks | {"Share": self.share}
        self.tabs = Places(self._screens, self._screen_opened)
        self._panes = widgets.HBox([self.rules, self.tabs]).add_class("dk-bench")
        self._python = widgets.HTML(layout={"display": "none"}).add_class("dk-python").add_class("mathjax_ignore")
        self._wants_python = widgets.ToggleButton(description="Python", tooltip="Show the code that makes this screen")
        self._wants_python.observe(self._show_python, "value")
        bar = [self._code, self.bots, self.games, *self._buttons, self._wants_python, _FullScreen()]
        super().__init__(
            [
                widgets.HTML(f"<style>{stylesheet('workbench.css')}</style>").add_class("dk-style"),
                widgets.HBox(bar).add_class("dk-bar"),
                self._python,
                self.reloading,
                self._warning,
                self._panes,
                _Keyboard(layout={"margin": "0"}),
            ]
        )
        self.add_class("dk-workbench")
        self._restart()
        self.show_tab("Charts")
        self.charts.observe(self._look_again, ["frame", "error"])
        for view in (self.charts, self.table, *self.looks.values(), *(tool.view for tool in self.tools.values())):
            view.observe(self._show_python, "frame")
        self.share.status.observe(self._show_python, "value")
        self._look_again()
        for part, name in [(self.bots, "value"), (self.games, "value"), (self.tables, "unapplied")]:
            part.observe(lambda _: self.on_screen.changed(by_hand=True), name)
        for tool in self.tools.values():
            tool.view.observe(lambda _: self.on_screen.changed(by_hand=True), "frame")

    def as_left(self) -> Any:
        """Its table keeps its own."""
        bots, tools = self.bots.value, [title for title, tool in self.tools.items() if tool.view.result is not None]
        games = {"game": game_data(self.game, False), "baseline": game_data(self.baseline, False)}
        settings = {"bots": bots if isinstance(bots, str) else None, "games": self.games.value}
        return games | settings | {"results": tools, "unapplied": list(self.tables.unapplied)}

    def leave_as(self, left: Any) -> list[str]:
        was = self.as_left()
        self.games.value, self.bots.value = left["games"], self.bots.value if left["bots"] is None else left["bots"]
        self._go(game_from(left["game"], strict=True), game_from(left["baseline"], strict=True))
        is_moved = any(was[key] != left[key] for key in ("game", "baseline", "bots", "games"))
        told = [f"The Workbench is as you left it, at {game_in_words(self.game)}."] * is_moved
        for tool in self.tools.values():
            tool.view.work.wait()
        if results := [title for title in left["results"] if title not in self.as_left()["results"]]:
            told.append(
                f"What you started under {listed(results)} is left out. Make page, under Share, takes that too."
            )
        return told + [
            f"Your edits to {name} are left out, since you have not applied them." for name in left["unapplied"]
        ]

    @property
    def history(self) -> History:
        return self.history_tab.history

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
    def lineup(self) -> Any:
        """Who plays: the menu's choice, or with "automatic" the best bot that is quick enough."""
        return self.bots.value or self.usual_bot

    @property
    def seconds(self) -> int:
        """The budget of a tool that searches."""
        return self.seconds_for(self.games.value)

    @staticmethod
    def seconds_for(games: int) -> int:
        return _time_for(games)[0]

    @property
    def run_call(self) -> Call:
        variants = dict.fromkeys([self.baseline, self.game])
        tool = "simulate" if len(variants) == 1 else "compare"
        return Call(tool, *variants, games=self.games.value, bots=self.lineup, seed=self.seed)

    @property
    def python(self) -> str:
        """The Python that makes the screen in view."""
        name, table = self.tabs.screen, self.table
        own = {"Charts": str(self.run_call), "Components": self.code, "History": "bench.history.table"}
        if name == "Table":
            deal = Call("Playthrough", table.game, seed=table.play.seed, number=table.play.number or None)
            own[name] = f"{Call('Table', deal, seats=self.seats_for_a_call)}  # this deal, from its start"
        code = own.get(name) or self._screens[name].python
        return "# bench is this Workbench\n" * ("bench." in code) + code

    @property
    def seats_for_a_call(self) -> Any:
        seats = list(self.table.seats)
        return seats if all(isinstance(each, str) for each in seats) else Code(seats, "list(bench.table.seats)")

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

    def pin(self, baseline: Game | None = None) -> None:
        """Makes the current variant, or another, the baseline."""
        self._go(self.game, self.game if baseline is None else baseline, again=True)

    def undo(self) -> None:
        """Takes back the last change of the rules or the baseline, whatever made it."""
        self._step = max(0, self._step - 1)
        self._go(*self._steps[self._step])

    def redo(self) -> None:
        self._step = min(len(self._steps) - 1, self._step + 1)
        self._go(*self._steps[self._step])

    def warn(self, words: str) -> None:
        """Above the tabs, so that it is seen from any of them."""
        self._warning.value = f'<div class="dk-error" role="alert">{escape(words)}</div>' if words else ""
        self._warning.layout.display = None if words else "none"

    def show_tab(self, title: str) -> None:
        """A place, such as "Find problems", or a screen in one, such as "Traffic"."""
        self.tabs.show(title)

    def show_game(self, play: Playthrough, notice: str) -> None:
        play.credit(["a bot"] * play.game.players)  # Not the people who sit at the table now.
        self.table.show(play, notice)
        self.show_tab("Table")

    def _screen_opened(self) -> None:
        """On a small screen, the board needs the room that the rules take."""
        name = self.tabs.screen
        (self._panes.add_class if name in ("Table", "Share") else self._panes.remove_class)("dk-at-table")
        self._measure()
        self._look_again()
        if name == "Diagnose" and self.tools[name].is_unused:
            self.tools[name].start()
        self._show_python()

    def _look_again(self, _change: Any = None) -> None:
        if look := self.looks.get(self.tabs.screen):
            look.follow()

    def _show_python(self, _change: Any = None) -> None:
        self._python.layout.display = None if self._wants_python.value else "none"
        if self._wants_python.value:
            try:
                self._python.value = f"<pre>{escape(self.python)}</pre>"
            except DesignkitError as error:
                self._python.value = f'<div class="dk-notice">{escape(explain(error))}</div>'

    def _advice(self, _result: Result, finding: Finding) -> Advice | None:
        is_apt = finding.kind == CARD_CHANGED and self.tabs.has("Balance")
        return Advice("Go there", partial(self.show_tab, "Balance")) if is_apt else None

    def _edit(self, table: str) -> None:
        if self.tabs.has("Components"):
            self.show_tab("Components")
            self.tables.send({"show": table})

    def _measure(self, change: Any = None) -> None:
        """When a run ends, or is about to be left."""
        result = self.result
        if isinstance(result, Runs | Comparison) and (change is None or change["new"].get("progress") is None):
            self.history_tab.measure(*[result] if isinstance(result, Runs) else [result.a, result.b])

    def _change(self, game: Game) -> None:
        self._go(game, self.baseline)

    def _go(self, game: Game, baseline: Game, again: bool = False) -> None:
        changed, is_new = game != self.game, (game, baseline) != (self.game, self.baseline)
        self._game, self.baseline = game, baseline
        if self._steps[self._step] != (game, baseline):
            self._step += 1
            self._steps[self._step :] = [(game, baseline)]
        if is_new or again:
            self.on_screen.changed(by_hand=True)
            self._restart()
        if changed:
            with self.table.showing_errors():
                self.table.change_rules(game)
        self._show_rules()
        self.tables.show(game)
        for tool in self.tools.values():
            tool.follow()

    def _show_rules(self) -> None:
        self.rules.show(self.game, self.baseline)
        self._show_code()
        self.history_tab.follow()
        is_idle = (not self._step, self._step == len(self._steps) - 1, *[self.game == self.baseline] * 2)
        for button, disabled in zip(self._buttons, is_idle, strict=True):
            button.disabled = disabled

    def _files_changed(self) -> None:
        """A file's name no longer makes the table that was read from it."""
        self._show_code()
        self.tables.show(self.tables.game)

    def _show_code(self) -> None:
        against = f" <span>against {escape(game_in_words(self.baseline))}</span>" * (self.game != self.baseline)
        self._code.value = f"<b>{escape(game_in_words(self.game))}</b>{against}"

    def _restart(self) -> None:
        self._show_rules()
        self._measure()
        is_learned = isinstance(self.bots.value, str) and self.bots.value in STRENGTHS
        waiting = (
            "The bots learn a new game in a minute, and adapt to each new variant in about 20 seconds." * is_learned
        )
        for look in self.looks.values():
            look.forget()
        self.charts.start(Study(partial(self._play, self.baseline, self.game, self.games.value, self.lineup)), waiting)

    def _play(self, baseline: Game, game: Game, games: int, bots: BotChoice, session: Session) -> Stream[Result]:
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

        for _, result in together(session, jobs, so_far):
            self._baseline_job = jobs[0].copy()
            yield min(job.played for job in jobs) / games, result

    def close(self) -> None:
        if hasattr(self, "tools"):
            self.reloading.close()
            self.table.ask_for_rules = self.table.change_rules
            for view in (self.charts, *self.looks.values(), *(tool.view for tool in self.tools.values())):
                view.work.abandon()
            close_within(self)
        super().close()

    def __repr__(self) -> str:
        return f"<Workbench of {self.game}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return super()._repr_mimebundle_(**options) | {"image/svg+xml": self.table.frame.get("board", "")}


def _named(bots: Any) -> str:
    return ", ".join(map(bot_name, bots)) if isinstance(bots, list | tuple) else bot_name(bots)
