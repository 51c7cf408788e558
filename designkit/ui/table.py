"""A table to play at: any game, any mix of people and bots."""

from collections.abc import Sequence
from typing import Any, Literal

from designkit.bots import BotChoice, bot_name, find_bot, named_bots, one_a_seat
from designkit.core.errors import IllegalMoveError, PositionError, SettingError
from designkit.core.game import Game, View, has_secrets
from designkit.core.words import plain, seat_name
from designkit.draw.palette import seat_colour
from designkit.host import history, poke_form
from designkit.play.playthrough import Playthrough
from designkit.play.saved import load_playthrough
from designkit.ui.lenses import Lenses
from designkit.ui.panel import Panel, module_text, stylesheet

HUMAN = "human"
Viewer = int | Literal["auto", "all"]


class Table(Panel):
    """Plays a game, or shows a Playthrough. `table.play` is the Playthrough, and the table follows it.

    `seats` has "human" or a bot for each seat; by default you take the first, against the game's best bot.
    `view` is a seat whose secrets alone are shown, "all", or "auto" for the human who is deciding.
    """

    _esm = module_text("table.js")
    _css = stylesheet("table.css")

    def __init__(
        self,
        game: Game | Playthrough,
        seed: int | None = None,
        seats: Sequence[BotChoice] | BotChoice | None = None,
        *,
        view: Viewer = "auto",
    ) -> None:
        play = game if isinstance(game, Playthrough) else Playthrough(game, seed)
        chosen = [] if seats is None else one_a_seat(play.game, seats)
        for choice in chosen:
            if choice != HUMAN:
                find_bot(play.game, choice)
        if view not in ("auto", "all", *range(play.game.players)):
            raise SettingError(f'view must be "auto", "all" or a seat from 0 to {play.game.players - 1}, not {view!r}.')
        super().__init__()
        self.play, self.seats, self.view = play, chosen, view
        self.earlier: list[Playthrough] = []
        """Games that this table showed before, the latest last."""
        self.overlay: str | None = None
        self._own_bots = {bot_name(choice): choice for choice in chosen if callable(choice)}
        self._tab, self._notice, self._acting, self._drawn = "Log", "", False, 0
        self._focus: Any = None
        self.lenses = Lenses(self)
        self._mode: Literal["paused", "answering", "playing"] = "paused"
        self._seat_at(play)
        if isinstance(game, Game) and HUMAN in self.seats:
            self._mode = "answering"
        self._draw()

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

    def show(self, play: Playthrough, notice: str = "") -> None:
        """Shows another game. The one on the table is kept, for the "Previous game" button."""
        with self.lock:
            if len(self.play.positions) > 1:
                self.earlier.append(self.play)
            self._seat_at(play)
            self._notice = notice
            self._mode = "answering" if len(play.positions) == 1 and HUMAN in self.seats else "paused"
            self._draw()

    def change_rules(self, game: Game) -> None:
        """Carries on from this position under other rules; where it does not fit them, deals a new game."""
        with self.lock:
            notice = ""
            if len(self.play.positions) > 1:
                try:
                    mode = self._mode
                    self.play.change_rules(game)
                    self._mode = mode
                    self._draw()
                    return
                except PositionError as error:
                    notice = f"{str(error).removesuffix(' Start a new game.')} A new game has been dealt."
            self.show(Playthrough(game, self.play.seed), notice)

    def _seat_at(self, play: Playthrough) -> None:
        if self._follow in self.play.watchers:
            self.play.watchers.remove(self._follow)
        self.play, self._focus = play, None
        play.watchers.append(self._follow)
        bots = list(named_bots(play.game))
        seats = [seat if callable(seat) or seat in (HUMAN, *bots) else bots[0] for seat in self.seats or [HUMAN]]
        self.seats = (seats + [bots[0]] * play.game.players)[: play.game.players]
        if self.view not in ("auto", "all", *range(play.game.players)):
            self.view = "auto"

    def _follow(self) -> None:
        with self.lock:
            self._focus = None
            if not self._acting:
                self._mode, self.error, self._notice = "paused", "", ""
                self._draw()

    # What the browser asks for.

    def act(self, action: str, arguments: dict[str, Any]) -> None:
        # A second click, or a second view's timer, may come from a picture that is already out of date.
        if arguments.pop("on", self._drawn) != self._drawn:
            return
        self._acting, self._notice = True, ""
        try:
            super().act(action, arguments)
        except Exception:
            self._mode = "paused"
            raise
        finally:
            self._acting = False
            self._draw()

    def on_move(self, moves: list[str]) -> None:
        for written in moves:
            offered = {repr(move): move for move in self.play.moves}
            if written not in offered:
                raise IllegalMoveError(f"{written} is not on offer in this position.")
            self.play.step(offered[written])
        self._mode = "answering"

    def on_choose(self, index: int) -> None:
        self.play.step(self.play.moves[index])
        self._mode = "answering"

    def on_focus(self, focus: Any) -> None:
        self._focus = focus

    def on_step(self) -> None:
        """One decision by the seat's bot; for a human's seat, by the game's best."""
        choice = self.seats[self.play.here.state.seat]
        self.play.step(self.play.advice(next(iter(named_bots(self.game))) if choice == HUMAN else choice))
        if choice == HUMAN:
            self._mode = "answering"

    def on_tick(self) -> None:
        if self._mode == "playing" and self.play.here.ahead:
            self.play.redo()
        elif self._running:
            self.on_step()

    def on_play(self, playing: bool) -> None:
        self._mode = "playing" if playing else "paused"
        if playing and not self._running and self.play.outcome is None:
            self._notice = "It is your decision. Play moves the bots; to watch a whole game, seat a bot here too."

    def on_undo(self) -> None:
        """Back to before the last thing that a person did, since bots would only answer again."""
        steps = self.play.history[1:]
        by_people = [step for step in steps if step.kind != "move" or self.seats[step.label.seat or 0] == HUMAN]
        self.on_go((by_people or steps)[-1].parent.id if steps else 0)  # type: ignore[union-attr]

    def on_redo(self) -> None:
        self.play.redo()
        while HUMAN in self.seats and self.play.here.ahead and not self._humans_turn:
            self.play.redo()
        self._mode = "paused"

    def on_go(self, position: int) -> None:
        self.play.go_to(position)
        self._mode = "paused"

    def on_poke(self, edits: list[tuple[list[int], Any]]) -> None:
        if not edits:
            raise PositionError("Change a box first, then apply it.")
        self.on_set(poke_form.changes_from(self.state, edits))

    def on_set(self, fields: dict[str, Any]) -> None:
        focus = self._focus
        self.play.poke(**fields)
        self._mode, self._focus = "paused", focus

    def on_force(self, index: int | None) -> None:
        self.play.force(*([] if index is None else [self._possible_draws()[index]]))
        self._mode = "paused"

    def on_seat(self, seat: int, choice: str) -> None:
        self.seats[seat] = self._own_bots.get(choice, choice)

    def on_view(self, view: Viewer) -> None:
        self.view, self._focus = view, None

    def on_overlay(self, overlay: str) -> None:
        self.overlay = overlay or None

    def on_tab(self, tab: str) -> None:
        self._tab = tab

    def on_lens(self, name: str | None) -> None:
        self.lenses.chosen = name or ""

    def on_stop(self) -> None:
        self.lenses.work.stop()

    def on_pick(self, picked: Any) -> None:
        if self.lenses.chosen and picked not in (None, ""):
            self.lenses.follow(picked)
            self._mode = "paused"

    def on_pin(self, note: str) -> None:
        self.play.pin(note)

    def on_new(self) -> None:
        self.show(Playthrough(self.game, self.play.seed + 1))

    def on_back(self) -> None:
        self._seat_at(self.earlier.pop())
        self._mode = "paused"

    def on_save(self, path: str, overwrite: bool) -> None:
        self._notice = f"Saved as {self.play.save(path.strip(), overwrite)}."

    def on_load(self, path: str) -> None:
        self.show(load_playthrough(path.strip()), f"Opened {path}.")

    # What the browser is sent.

    @property
    def _humans_turn(self) -> bool:
        return self.seats[self.play.here.state.seat % len(self.seats)] == HUMAN

    @property
    def _running(self) -> bool:
        if self._mode == "playing" and self.play.here.ahead:
            return True
        return self._mode != "paused" and self.play.outcome is None and not self._humans_turn

    @property
    def viewer(self) -> int | None:
        """The seat whose eyes the table is seen through, or None for everything."""
        if isinstance(self.view, int):
            return self.view
        if self.view == "all" or not has_secrets(self.game) or HUMAN not in self.seats:
            return None
        deciders = (position.state.seat for position in reversed(self.play.history))
        return next((seat for seat in deciders if self.seats[seat] == HUMAN), self.seats.index(HUMAN))

    def _possible_draws(self) -> list[Any]:
        draw = poke_form.coming_draw(self.game, self.state)
        distinct = list({repr(value): value for value in draw.options}.values()) if draw else []
        return sorted(distinct, key=lambda value: (len(text := plain(value)) * text.isdigit(), text))[:200]

    def _draw(self) -> None:
        play, viewer = self.play, self.viewer
        state, timeline = play.here.state, play.timeline
        self._drawn += 1
        frame: dict[str, Any] = {
            "drawn": self._drawn,
            "title": type(self.game).__name__,
            "turn": state.turn,
            "who": str(state.outcome or seat_name(state.seat)),
            "colour": None if state.outcome else seat_colour(state.seat),
            "timeline": [position.id for position in timeline],
            "at": timeline.index(play.here),
            "running": self._running,
            "notice": self._notice,
            "note": play.here.note,
            "overlays": list(self.game.overlays),
            "overlay": self.overlay or "",
            "tab": self._tab,
            "earlier": bool(self.earlier),
        }
        # Each part on its own: a board that fails to draw must leave the way back open.
        with self.showing_errors():
            frame["board"] = str(play.picture(viewer, self.overlay, self._focus))
        with self.showing_errors():
            frame |= self._decision(viewer)
        with self.showing_errors():
            frame["side"] = self._side(viewer)
        with self.showing_errors():
            frame |= self.lenses.frame(View(viewer, self._focus, self.overlay), paused=not self._running)
        self.frame = frame

    def _decision(self, viewer: int | None) -> dict[str, Any]:
        state, moves = self.state, self.play.moves
        if not moves:
            return {"prompt": "The game is over.", "moves": []}
        bot = None if self._humans_turn else bot_name(self.seats[state.seat])
        if bot and self._running:
            return {"prompt": f"The bot {bot} is playing.", "moves": []}
        paused = f"The bot {bot} is paused. Press Play or Step"
        if viewer not in (None, state.seat) and has_secrets(self.game):
            return {"prompt": f"{paused}." if bot else "Their choices are hidden from this view.", "moves": []}
        prompt = f"{paused}, or move for it." if bot else self.game.prompt(state)
        return {"prompt": prompt, "moves": [str(self.game.label(state, move)) for move in moves]}

    def _side(self, viewer: int | None) -> Any:
        if self._tab == "Log":
            return history.log(self.play, viewer)
        if self._tab == "Branches":
            return history.branches(self.play, viewer)
        if self._tab == "Poke":
            return {
                "boxes": poke_form.form(self.game, self.state, viewer),
                # What is left to draw would give hidden hands away.
                "draws": [plain(value) for value in self._possible_draws()] if viewer is None else None,
                "forced": [plain(value) for value in self.play.here.forced],
            }
        return {
            "seats": [
                {"name": seat_name(at), "colour": seat_colour(at), "choice": bot_name(seat)}
                for at, seat in enumerate(self.seats)
            ],
            "choices": list(dict.fromkeys([HUMAN, *self._own_bots, *named_bots(self.game)])),
            "view": self.view if has_secrets(self.game) else None,
            "file": f"{type(self.game).__name__.lower()}-{self.play.seed}.json",
            "rules": f"{self.game}, seed {self.play.seed}",
        }

    def close(self) -> None:
        if hasattr(self, "lenses"):
            self.lenses.work.abandon()
        super().close()

    def __repr__(self) -> str:
        return f"<Table of {self.game}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Where there are no widgets, the board is a picture."""
        data, metadata = super()._repr_mimebundle_(**options)  # type: ignore[misc]
        return data | {"image/svg+xml": self.frame.get("board", ""), "text/plain": repr(self)}, metadata
