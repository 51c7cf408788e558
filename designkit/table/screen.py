"""One screen at a table: whose eyes it shows, and what each of its controls asks of the host."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from designkit.base.cautions import gathered_cautions
from designkit.base.errors import PositionError, SettingError
from designkit.bots import BotChoice, bot_name
from designkit.play.playtest import mover
from designkit.play.playthrough import Playthrough, Position, Seating, Viewer
from designkit.play.prospects import at_a_glance
from designkit.play.saved import load_playthrough
from designkit.rules.game import Game
from designkit.rules.secrets import NOBODY
from designkit.rules.state import frozen
from designkit.table import history, poke_form
from designkit.table.draws import what_may_come
from designkit.table.frames import Frame, Jotting, Sight, drafted, frame_for, note_writer
from designkit.table.host import DESIGNER, HUMAN, Asker, Host, NotAllowedError, has_work_in_it
from designkit.table.recovery import Copy, Recovery


class Screen:
    """The designer's own screen. It moves and pokes as the seat that it shows, and does the rest as the designer.

    `act` answers a message by calling `on_<name>`, and `draw` gives the frame. A subclass shows it, in `_draw`.
    """

    def __init__(self, host: Host, view: Viewer = "auto") -> None:
        self.host, self.sight = host, Sight(view=view)
        if not self._fits(view):
            raise SettingError(f'view must be "auto", "all" or a seat from 0 to {host.game.players - 1}, not {view!r}.')
        self._notice, self._acting, self._drawn = "", False, 0
        self._recovery: Recovery | None = None
        self._offer: Copy | None = None
        self._showing, self._holder = _last_change(host.play), self._deciding_human()
        self._last_viewer = self.viewer
        self._holder = NOBODY if host.play.saved_seating else self._holder
        self._kept = self._contents()
        self._catch_up(by_hand=False)
        host.watchers.append(self._follow)

    def keep_copies(self, folder: Path, table: str) -> None:
        """From now on each game is kept in `folder`, and the last that was left on this `table` is offered."""
        self._recovery = Recovery(folder, table, self.host.lock, lambda: self._say(self._notice))
        self._offer = self._recovery.offer(self.play)

    def leave(self) -> None:
        if self._follow in self.host.watchers:
            self.host.watchers.remove(self._follow)
        if self._recovery:
            self._recovery.write()

    @property
    def play(self) -> Playthrough:
        return self.host.play

    @play.setter
    def play(self, play: Playthrough) -> None:
        self.show(play)

    @property
    def seats(self) -> list[BotChoice]:
        return self.host.seats

    @seats.setter
    def seats(self, seats: list[BotChoice]) -> None:
        self.host.seats = list(seats)
        self._follow()

    @property
    def earlier(self) -> list[Playthrough]:
        """Games that this table showed before, the latest last."""
        return self.host.earlier

    @earlier.setter
    def earlier(self, games: list[Playthrough]) -> None:
        self.host.earlier = games

    @property
    def view(self) -> Viewer:
        return self.sight.view

    @view.setter
    def view(self, view: Viewer) -> None:
        self.sight.view, self.sight.focus = view, None
        self._follow()

    @property
    def overlay(self) -> str | None:
        return self.sight.overlay

    @overlay.setter
    def overlay(self, overlay: str | None) -> None:
        self.sight.overlay = overlay
        self._follow()

    @property
    def game(self) -> Game:
        return self.play.game

    @property
    def state(self) -> Any:
        return self.play.state

    @property
    def own_bot(self) -> BotChoice | None:
        """A bot of the designer's own that has a seat. It then plays the games behind the odds."""
        return next(filter(callable, self.seats), None)

    @property
    def viewer(self) -> int | None:
        """The seat whose eyes the table is seen through, or None for everything.

        At a live table, where anyone may glance at this screen, it is nobody's unless one is asked for.
        """
        if isinstance(self.view, int):
            return self.view
        if self.view == "all" or not self.host.has_secrets:
            return None
        return NOBODY if self.host.is_live else self._deciding_human()

    @property
    def asker(self) -> Asker:
        if self.viewer == NOBODY:
            raise NotAllowedError(
                "This screen shows only what is public. Under Game, show a seat's view or Everything."
            )
        return DESIGNER if self.host.sees_everything(self.viewer) else self.viewer

    def show(self, play: Playthrough, notice: str = "") -> None:
        """Shows another game. The one on the table is kept, for the "Previous game" button."""
        self._show(play, notice, is_old=False)

    def _show(self, play: Playthrough, notice: str, is_old: bool) -> None:
        with self.host.lock:
            seating = play.seating if play in self.earlier else play.saved_seating
            is_nested, self._acting = self._acting, True  # It must not be drawn, even once, through the wrong eyes.
            try:
                self.host.show(DESIGNER, play, is_old)
            finally:
                self._acting = is_nested
            if seating:
                self._holder = NOBODY  # Any of its players may be at the screen.
                self.sight.view = self.view if isinstance(self.view, int) else seating.view
            if self.host.rules not in (None, play.game):
                notice = (
                    f"{notice} It is played by other rules than New game deals, which are {self.host.rules}.".strip()
                )
            self._say(notice)

    def change_rules(self, game: Game) -> None:
        """Carries on from this position under other rules; where it does not fit them, deals a new game."""
        with self.host.lock:
            if reason := self.host.change_rules(DESIGNER, game):
                self._say(reason)

    def act(self, action: str, arguments: dict[str, Any]) -> None:
        # A second click, or a second view's timer, may come from a picture that is already out of date.
        if arguments.pop("on", self._drawn) != self._drawn:
            return
        with self.host.lock:
            if action == "jot":  # Nothing is drawn, so that the typing is not disturbed.
                self.on_jot(**arguments)
                return
            if action not in ("tick", "pin"):
                self._stop_jotting()
            self._acting, self._notice = True, self._notice if action == "tick" else ""
            try:
                self._forget_errors()
                getattr(self, f"on_{action}")(**arguments)
            finally:
                self._acting = False
                self._catch_up(by_hand=action != "tick")
                self._draw()

    def draw(self) -> Frame:
        self._drawn += 1
        frame = frame_for(self.host, self.viewer, self.sight)
        if self._recovery and self.sight.tab == "Game" and "side" in frame:
            copies = self._recovery.copies([self.play, *self.earlier])
            frame["side"]["copies"] = [[copy.file.name, copy.about] for copy in copies]
        offer = f"A game was left on this table: {self._offer.about}." if self._offer else ""
        warning = self._recovery.failure if self._recovery else ""
        return {**frame, "drawn": self._drawn, "notice": f"{self._notice} {warning}".strip(), "offer": offer}

    def prospects(self, index: int | None = None, written: str | None = None) -> str:
        """What a move on offer can lead to, by its place or its repr; nothing, if the viewer may not know the moves."""
        with self.host.lock:
            play = self.play
            if (
                play.outcome
                or self.sight.curtain
                or not (self.viewer == play.here.state.seat or self.host.sees_everything(self.viewer))
            ):
                return ""
            moves = [move for at, move in enumerate(play.moves) if at == index or repr(move) == written]
            return at_a_glance(play.here, moves[0]) if moves else ""

    # Playing.

    def on_move(self, moves: list[str]) -> None:
        self.host.move_as_written(self.asker, moves)

    def on_choose(self, index: int) -> None:
        self.host.choose(self.asker, index)

    def on_focus(self, focus: Any) -> None:
        self.sight.focus = focus

    def on_uncover(self) -> None:
        self._holder = self._deciding_human()

    def on_step(self) -> None:
        self.host.step(DESIGNER)

    def on_tick(self) -> None:
        self.host.tick(DESIGNER)

    def on_play(self, playing: bool) -> None:
        self.host.run(DESIGNER, playing)
        if playing and not self.host.running and self.play.outcome is None:
            self._notice = "It is your decision. Play moves the bots; to watch a whole game, seat a bot here too."

    def on_undo(self) -> None:
        self.host.undo(DESIGNER)

    def on_redo(self) -> None:
        self.host.redo(DESIGNER)

    def on_go(self, position: int) -> None:
        self.host.go(DESIGNER, position)

    # Poking.

    def on_draft(self, edits: list[poke_form.Edit] | None) -> None:
        """Keeps edits that add or remove something, for the form to be drawn again. None discards them all."""
        self._redraft({} if edits is None else self._with_edits(edits))

    def on_poke(self, edits: list[poke_form.Edit]) -> None:
        fields = vars(self.play.here.state)
        changes = {name: new for name, new in self._with_edits(edits).items() if frozen(new) != frozen(fields[name])}
        if changes:
            self.on_set(changes)
        else:
            self._redraft({})
            self._notice = "No box was changed." + " The draw is forced already." * bool(self.play.here.forced)

    def on_set(self, fields: dict[str, Any]) -> None:
        focus = self.sight.focus
        self.host.poke(self.asker, fields)
        self._catch_up(by_hand=True)
        self.sight.focus = focus

    def on_force(self, index: int | None) -> None:
        self.host.force(self.asker, *([] if index is None else [what_may_come(self.game, self.state).values[index]]))

    # Looking.

    def on_view(self, view: Viewer) -> None:
        self.view, self._holder = view, self._deciding_human()

    def on_overlay(self, overlay: str) -> None:
        self.overlay = overlay or None

    def on_tab(self, tab: str) -> None:
        self.sight.tab = tab

    def on_earlier(self) -> None:
        self.sight.log_length += 4 * history.LOG_PAGE

    # Seats, notes, games and files.

    def on_seat(self, seat: int, choice: str) -> None:
        self.host.seat(DESIGNER, seat, choice)
        self._holder = self._deciding_human()

    def on_jot(self, note: str) -> None:
        """A note is pinned as it is typed, so that it cannot be lost."""
        if not self.sight.curtain:
            here, seat = self.play.here, note_writer(self.viewer)
            jotting = self.sight.jotting = self.sight.jotting or Jotting(here, seat, here.notes.get(seat, ""))
            self._pin(jotting.position, jotting.seat, note if note.strip() else "")

    def on_pin(self, note: str) -> None:
        if self.sight.curtain:
            self._notice = "Show your view first, so that the note is yours."
        elif note.strip():
            self.on_jot(note)
            if self.sight.jotting and (begun := self.sight.jotting.position) is not self.play.here:
                self._notice = f"It is pinned in turn {begun.state.turn}, where you began it."
        else:
            self._notice = "Type a note first."
        self._stop_jotting()

    def on_unpin(self) -> None:
        """The viewer's own note goes before one that all seats see."""
        here, viewer = self.play.here, self.viewer
        for seat in list(here.notes) if viewer is None else [viewer if viewer in here.notes else None]:
            self._pin(here, None if self.sight.curtain else seat, "")

    def on_new(self) -> None:
        self.host.deal(DESIGNER)

    def on_back(self, index: int = -1) -> None:
        if not self.earlier:
            raise PositionError("This table has shown no other game.")
        play = self.earlier[index]
        self.show(play, f"This is one of the table's {len(self.earlier) + 1} games: {play.summary}.")

    def on_save(self, path: str, overwrite: bool) -> None:
        self._note_the_seating()
        self._notice = f"Saved as {self.host.save(DESIGNER, path.strip(), overwrite, '“Replace a file of that name”')}."

    def on_load(self, path: str) -> None:
        self._open(partial(load_playthrough, path.strip()), f"Opened {path}.", is_old=False)

    def on_recover(self, name: str | None = None) -> None:
        copies = self._recovery.copies([self.play, *self.earlier]) if self._recovery else []
        name = name or (self._offer and self._offer.file.name)
        copy, self._offer = next((copy for copy in copies if copy.file.name == name), None), None
        if copy is None or self._recovery is None:
            raise PositionError("Another table has taken that game. Those that are kept are listed under Game.")
        self._open(partial(self._recovery.recover, copy), f"Recovered the game of {copy.about}.", is_old=True)

    def on_dismiss(self) -> None:
        if self._recovery and self._offer:
            self._recovery.pass_over(self._offer)
        self._offer, self._notice = None, "It is still kept, under Game."

    # Keeping up with the host.

    def _draw(self) -> None:
        """For a subclass, to show `draw()`."""

    def _forget_errors(self) -> None:
        """For a subclass that shows them."""

    def _fits(self, view: Viewer) -> bool:
        return view in ("auto", "all", *range(self.game.players))

    def _deciding_human(self) -> int | None:
        """The person who decides now, or who last did."""
        if HUMAN not in self.seats:
            return None
        deciders = (step.state.seat for step in reversed(self.play.history) if step.state.outcome is None)
        return next((seat for seat in deciders if self.seats[seat] == HUMAN), self.seats.index(HUMAN))

    def _pin(self, position: Position, seat: int | None, note: str) -> None:
        position.pin(note, seat)
        self._catch_up(by_hand=True)

    def _stop_jotting(self) -> None:
        self.sight.note_box += bool(self.sight.jotting)
        self.sight.jotting = None

    def _redraft(self, draft: dict[str, Any]) -> None:
        self.sight.draft = draft
        self.sight.poke_form += 1

    def _with_edits(self, edits: list[poke_form.Edit]) -> dict[str, Any]:
        state = drafted(self.host, self.sight)
        return self.sight.draft | poke_form.changes_from(state, edits, self.host.vocabulary, self.game.players)

    def _open(self, read: Callable[[], Playthrough], notice: str, is_old: bool) -> None:
        with gathered_cautions() as cautions:
            play = read()
        copies = [each for each in [*self.earlier, self.play] if _is_a_copy(each, play)]
        self._show(play, " ".join([notice, *cautions]), is_old)
        self.earlier = [each for each in self.earlier if each not in copies]
        wanted = play.saved_seating.seats if play.saved_seating else ()
        for name, seated in zip(wanted, map(bot_name, self.seats), strict=False):
            if name != seated and name not in self._notice:
                self._say(f"{self._notice} The bot {name} is not at this table, so {seated} has its seat.")

    def _say(self, notice: str) -> None:
        self._notice = notice
        if not self._acting:
            self._catch_up(by_hand=self.host.is_live and mover(self.play.here) == HUMAN)
            self._draw()

    def _follow(self) -> None:
        with self.host.lock:
            if not self._acting:
                self._forget_errors()
                self._say("")

    def _contents(self) -> tuple[Playthrough, Any, Any]:
        """The game; what has been made in it; and how it is being looked at."""
        play = self.play
        return play, [step.note for step in play.positions], (play.here, play.seating)

    def _note_the_seating(self) -> None:
        self.play.seating = Seating(tuple(map(bot_name, self.seats)), self.view)

    def _catch_up(self, by_hand: bool) -> None:
        sight, play = self.sight, self.play
        if not self._fits(sight.view):
            sight.view = "auto"
        viewer, showing = self.viewer, _last_change(play)
        if self._showing is not showing or viewer not in (None, self._last_viewer):
            sight.focus = None
            self._redraft({})
        if viewer != self._last_viewer or self._kept[0] is not play:
            self._stop_jotting()
        self._showing, self._last_viewer = showing, viewer
        if self.seats.count(HUMAN) < 2 or self._holder is None or self.host.is_live:
            self._holder = viewer
        sight.curtain = sight.view == "auto" and viewer not in (None, self._holder)
        if sight.curtain:
            self._holder = NOBODY  # Whoever has the screen now, going back to the last seat must not uncover it.
        self._note_the_seating()
        (was, made, looks), self._kept = self._kept, self._contents()
        if self._recovery and was is play:
            if made != self._kept[1] and has_work_in_it(play):
                self._recovery.keep(play, by_hand)
                self._offer = None if by_hand else self._offer
            elif looks != self._kept[2] and self._recovery.has(play):
                self._recovery.keep(play, by_hand=False)


def _last_change(play: Playthrough) -> Position:
    """A forced draw or a change of rules leaves the position as it was, and so a half-filled form still fits it."""
    position = play.here
    while position.kind in ("force", "rules") and position.parent:
        position = position.parent
    return position


def _is_a_copy(play: Playthrough, opened: Playthrough) -> bool:
    """Whether it was saved to that very file, or loaded from it, and has had nothing added since."""
    notes, others = ([step.note for step in each.positions] for each in (play, opened))
    return bool(opened.files) and opened.files.items() <= play.files.items() and notes == others
