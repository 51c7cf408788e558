"""A table to play at in a notebook: the host's screen, as a widget."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import traitlets
from IPython.display import display

from designkit.base.cautions import told_of
from designkit.base.errors import SettingError, explain
from designkit.base.files import PathLike, require_ending, write_atomically
from designkit.base.words import counted
from designkit.bots import BotChoice
from designkit.bots.kept import KeptBot
from designkit.bots.solved import SOLVED
from designkit.lab.graphs.moves import MoveGraph
from designkit.lab.graphs.unfolding import Unfolding
from designkit.lab.players.learn import learn
from designkit.lab.solve.best_play import solve
from designkit.learning.bot_cache import at_a_table, is_untrained
from designkit.live.live_table import QUESTIONS, LiveTable, stop_at
from designkit.live.records import code_played
from designkit.play.outgoing import account_of
from designkit.play.playtest import Sitting, id_of, playtest_text
from designkit.play.playthrough import Playthrough, Viewer
from designkit.play.saved import playthrough_in
from designkit.play.saving import file_content
from designkit.rules.game import Game, View
from designkit.rules.secrets import NOBODY
from designkit.solving import kept as solved_games
from designkit.table.host import DESIGNER, HUMAN, Host
from designkit.table.recovery import COPIES
from designkit.table.screen import Screen
from designkit.ui.background import Background
from designkit.ui.invite_panel import InvitePanel
from designkit.ui.lenses import MOVES_AHEAD, Lenses
from designkit.ui.on_screen import OnScreen
from designkit.ui.panel import Panel, cell_being_run, module_text, stylesheet

__all__ = ["HUMAN", "Table", "Viewer"]
_NO_WORK = ("glance", "peek", "ping", "plotly", "has_plotly", "tick", "tab", "lens", "dismiss", "invitation")


def _without_menus(boxes: list[dict[str, Any]], menus: list[list[str]]) -> list[list[str]]:
    """Leaves each box the number of its menu in place of its choices."""
    for box in boxes:
        if choices := box.pop("choices", None):
            menus += [choices] * (choices not in menus)
            box["menu"] = menus.index(choices)
        _without_menus([*box.get("parts", ()), *[box.get("add", {})] * bool(box.get("add"))], menus)
    return menus


class Table(Screen, Panel):
    """Plays a game, or shows a Playthrough. `table.play` is the Playthrough, and the table follows it.

    `seats` has "human" or a bot for each seat; by default you take the first, against the game's best bot.
    `view` is a seat whose secrets alone are shown, "all", or "auto" for the human who is deciding.
    A game that was loaded from a file has the seats and the view that it was saved with.
    `game` may be either, and `seed` fixes its deal.
    """

    _esm = module_text("table.js")
    _css = stylesheet("table.css", "poke.css")
    _menus: Any = traitlets.List().tag(sync=True)
    """The poke form's lists of names. They are long and seldom change, so they travel apart from the frames."""

    def __init__(
        self,
        game: Game | Playthrough,
        seed: int | None = None,
        seats: Sequence[BotChoice] | BotChoice | None = None,
        *,
        view: Viewer = "auto",
    ) -> None:
        host = Host(game, seed, seats)
        self.on_screen = OnScreen(self)
        for choice in host.seats:  # Here, where a cell can show how far the training is.
            if is_untrained(host.game, choice):
                at_a_table(KeptBot(), host.game)
            if choice == SOLVED and SOLVED not in host.game.bots() and not solved_games.kept(host.game):
                solve(host.game)
        saved = host.play.saved_seating
        if saved and seats is None and view == "auto" and saved.view in ("all", *range(host.game.players)):
            view = saved.view
        try:
            Screen.__init__(self, host, view)
        except Exception:
            host.close()
            raise
        Panel.__init__(self)
        self.lock = host.lock
        self.live: LiveTable | None = None
        """What `invite`, or the Invite button, last made."""
        self._invite_panel: InvitePanel | None = None
        self._is_displayed = False
        self.lenses = Lenses(self)
        self.ask_for_rules: Callable[[Game], None] = self.change_rules
        """What a scene calls to change a rule. A Workbench puts its own in."""
        self._trained: float | None = None
        self._training = Background(
            self.lock, lambda _, done: {"progress": done}, self._show_training, self._training_failed
        )
        stop_at(self.on_screen.place)
        if cell := cell_being_run():
            self.keep_copies(Path.cwd() / COPIES, cell)
        self._draw()

    def as_left(self) -> Any:
        with self.lock:
            return file_content(self.play, is_sent=False).decode()

    def leave_as(self, left: Any) -> list[str]:
        self.show(play := playthrough_in("The game", left.encode(), None))
        self.view = play.saved_seating.view if play.saved_seating else self.view
        return [f"The table is as you left it: {play.summary}."]

    def receive(self, message: dict[str, Any]) -> None:
        if message.get("do") not in _NO_WORK:
            self.on_screen.changed(by_hand=True)
        if message.get("do") == "scene":
            with self.lock, self.hold_sync(), self.showing_errors():
                self.error = ""
                self.lenses.act(message["name"], message.get("value"))
        elif message.get("do") == "peek":
            self.answer_peek(self.lenses.scene, message)
        elif message.get("do") == "invitation":
            if self._invite_panel:
                self._invite_panel.send()
        elif message.get("do") != "glance":
            super().receive(message)
        elif message["on"] == self._drawn:  # Pointing at a move changes nothing, so nothing is drawn again.
            try:
                words = self.prospects(message.get("index"), message.get("written"))
            except (Exception, SystemExit) as error:
                words = f"This move can fail. {explain(error)}"
            self.send({"glance": words, "asked": message["asked"]})

    def invite(
        self,
        host: str | None = None,
        port: int | None = None,
        *,
        tunnel: str | None = None,
        folder: PathLike = "playtests",
        ask: Sequence[str] | str = QUESTIONS,
    ) -> LiveTable:
        """Starts a server that friends join from their phones, and shows each person's seat its code.

        `host` is one of this computer's addresses, by default that on the local network, and `port` any free one.
        `tunnel` is the address of a tunnel of your own, for the links. Each game is kept in `folder`, with the answers
        to the questions that you `ask` at its end.
        """
        self.live = LiveTable(self.host, host, port, tunnel, folder, ask, self.on_screen.place, self.live)
        if self.live.is_open and not self._is_displayed and cell_being_run():
            display(self)
        self._invite_panel = InvitePanel(self.live, self.host, self.send)
        return self.live

    def on_invite(self) -> None:
        self._is_displayed = True
        if not self.host.is_live:
            self.invite()

    @property
    def _invited(self) -> LiveTable:
        if not (self.live and self.live.is_open):
            raise SettingError("Nobody is invited to this table now. Press Invite.")
        return self.live

    def on_replace_link(self, seat: int | None) -> None:
        self._invited.replace_link(seat)

    def on_listen_on(self, host: str) -> None:
        self._invited.listen_on(host)

    def on_pace(self, seconds: float) -> None:
        self._invited.pace = seconds

    def on_close_live(self) -> None:
        (live := self._invited).close()
        self._notice = f'The table is closed to phones. dk.playtests("{live.folder.name}") reads their games.'

    def on_seat(self, seat: int, choice: str) -> None:
        """A learned bot takes its seat when it has been trained, and the table can be used meanwhile."""
        self._training.abandon()
        self._trained = None
        if not is_untrained(self.game, choice):
            super().on_seat(seat, choice)
            return
        self._trained, self._coming = 0.0, (seat, choice)
        self._training.start(learn.stream(self.game))

    def _show_training(self, _result: Any, frame: dict[str, Any]) -> None:
        self._trained = frame["progress"]
        if self._trained is not None:
            self.frame = self.frame | frame
        elif is_untrained(self.game, self._coming[1]):
            self._say("The bot was stopped before it had learnt anything.")
        else:
            self.host.seat(DESIGNER, *self._coming)

    def _training_failed(self, error: BaseException) -> None:
        self._trained = None
        self._draw()
        self.error = explain(error)

    def on_lens(self, name: str | None) -> None:
        self.lenses.chosen = name or ""

    @property
    def graph(self) -> MoveGraph | None:
        """What has been unfolded under Moves ahead, as a networkx tree."""
        return getattr(self.lenses.scenes.get(MOVES_AHEAD, (None, None))[1], "graph", None)

    def save_playtest(self, path: PathLike, player: str = "", overwrite: bool = False) -> Path:
        """Writes this table's games as a shared page sends them back, for `dk.playtests`."""
        require_ending(path, "A playtest", ".json", ".txt")
        timed = self.live.records.sittings if self.live else {}
        sittings = [timed.get(play) or Sitting(id_of(play), play) for play in (*self.earlier, self.play)]
        for each in sittings:
            each.code = code_played(each.play)
        held = f"It holds {counted(sum(not each.is_blank for each in sittings), 'game')}, with every seat's notes."
        written = write_atomically(path, playtest_text(player, sittings).encode(), overwrite)
        return told_of(written, [held, *account_of(self.game)])

    def on_path(self, scene: Unfolding, node: int) -> None:
        if not (path := scene.graph.nodes[node]["path"]):
            raise SettingError("Click a position first, to ring it.")
        if not scene.is_real(node):
            notice = "This is a copy, with the hidden things as the graph guessed them. Previous game has the real one."
            self.show(scene.as_guessed(node), notice)
            return
        for move, draws in path:
            self.host.move_with_draws(self.asker, move, draws)
        self.host.run(DESIGNER, False)

    def on_stop(self) -> None:
        self.lenses.work.stop()
        self._training.stop()

    def on_pick(self, picked: Any) -> None:
        if self.lenses.chosen and picked not in (None, ""):
            self.lenses.follow(picked)
            self.host.run(DESIGNER, False)

    def _forget_errors(self) -> None:
        self.error = ""

    def _draw(self) -> None:
        frame: dict[str, Any] = dict(self.draw()) | {"live": self.host.is_live}
        if self.sight.tab == "Poke" and "side" in frame:
            self._menus = _without_menus(frame["side"]["boxes"], [])
        self.error = frame.pop("failure", self.error)
        with self.showing_errors():
            view = View(self.viewer, self.sight.focus, self.overlay)
            is_covered = self.sight.curtain or view.seat == NOBODY
            lenses = self.lenses.frame(view, paused=not self.host.running and not is_covered)
            frame |= {"lenses": []} if is_covered else lenses
        if self._trained is not None:
            frame |= {"progress": self._trained, "notice": "The bot is learning this game. That takes a minute, once."}
        self.frame = frame
        self.on_screen.changed()

    def close(self) -> None:
        if hasattr(self, "lenses"):
            if self.live:
                self.live.close()
            self.lenses.work.abandon()
            self._training.abandon()
            self.leave()
            self.host.close()
        super().close()

    def __repr__(self) -> str:
        return f"<Table of {self.game}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Where there are no widgets, the board is a picture."""
        self._is_displayed = True
        data, metadata = super()._repr_mimebundle_(**options)  # type: ignore[misc]
        return data | {"image/svg+xml": self.frame.get("board", ""), "text/plain": repr(self)}, metadata
