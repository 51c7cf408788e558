"""The people at a live table, and what each of their messages asks of the host. It knows no transport."""

import time
from collections.abc import Iterator
from typing import Any

from designkit.base.errors import IllegalMoveError, explain
from designkit.base.words import listed
from designkit.live import messages
from designkit.live.guest import LOG_PAGE, TABS, WATCHER, Guest, Question
from designkit.live.messages import RefusedError
from designkit.live.phone_frames import PhoneFrames
from designkit.live.records import Records
from designkit.play.playtest import Sitting
from designkit.rules.game import Move
from designkit.rules.referee import legal_moves
from designkit.table.early_picks import start_of_round
from designkit.table.host import DESIGNER, HUMAN, Host

_LONGEST_LOG = 1000
_FAILED = "The game's rules failed on that. The designer has been told why."


class Room:
    """Its caller holds the host's lock."""

    def __init__(self, host: Host, records: Records, names: dict[int, str], questions: list[str]) -> None:
        self.host, self.records, self.names, self.questions = host, records, names, questions
        self.present: list[Guest] = []
        self.trouble = ""
        """The latest fault in the game's own code. It may quote a secret, so it is for the designer alone."""
        self._seated: dict[int, Guest] = {}
        self._frames = PhoneFrames(host, names, self.fail)
        self._showing: tuple[Any, list[Any]] = (None, [])
        self._last_finished: Sitting | None = None
        self.awaited: list[int] = []

    @property
    def leaks(self) -> dict[str, str]:
        return self._frames.rulebook.leaks

    def join(self, seat: int) -> Guest:
        guest = Guest(seat) if seat == WATCHER else self._seated.setdefault(seat, Guest(seat))
        self.present.append(guest)
        return guest

    def leave(self, guest: Guest) -> None:
        self.present.remove(guest)

    def forget(self, seat: int) -> None:
        """Whoever has its next link may be someone else."""
        self.names.pop(seat, None)
        if seat in self._seated:
            self._seated[seat].notes.clear()

    def fail(self, error: BaseException) -> None:
        self.trouble = explain(error)

    def receive(self, guest: Guest, text: str | bytes) -> dict[str, Any]:
        """The reply. What is typed has a number, and the phone sends it again until that comes back."""
        reply: dict[str, Any] = {}
        try:
            action, arguments = messages.read(text)
            if "number" in arguments:
                reply["kept"] = arguments.pop("number")
            if guest.seat == WATCHER and action not in ("tab", "overlay", "earlier", "screen"):
                raise RefusedError("A watcher's link only watches.")
            self.catch_up()
            getattr(self, f"_on_{action}")(guest, **arguments)
        except RefusedError as refusal:
            reply["error"] = str(refusal)
        except (Exception, SystemExit) as error:
            self.fail(error)
            reply["error"] = _FAILED
        return reply

    def tick(self) -> None:
        try:
            self.host.tick(DESIGNER)
        except (Exception, SystemExit) as error:
            self.fail(error)

    def catch_up(self) -> None:
        """With whatever has happened at the table, by whoever's hand."""
        host = self.host
        (play, seats), self._showing = self._showing, (host.play, list(host.seats))
        # An old game that is opened part of the way through is there to be looked at.
        if seats != host.seats if play is host.play else host.play.here.ahead is None:
            host.let_bots_answer()
        try:
            while pick := host.early.take_due(host.play.here):
                self._play(host.deciding, [repr(pick.move)], pick.seconds)
        except (Exception, SystemExit) as error:  # That seat is then asked again.
            self.fail(error)
        try:
            choosers = host.early.choosers(here := host.play.here)
            self.awaited = list(choosers)
            for seat, guest in self._seated.items():
                if seat in choosers and host.seats[seat] == HUMAN and (guest.question or guest in self.present):
                    moves = legal_moves(host.game, choosers[seat].copy())
                    guest.ask(Question((start_of_round(here), moves), choosers[seat], moves))
                else:
                    guest.ask(None)
        except (Exception, SystemExit) as error:
            self.fail(error)
            for guest in self._seated.values():
                guest.ask(None)
        sitting = self.records.follow(host.play, self.names)
        self._last_finished = sitting if host.play.outcome else self._last_finished

    def frames(self) -> Iterator[tuple[Guest, dict[str, Any]]]:
        self.catch_up()
        seats = {guest.seat for guest in self.present}
        for guest in dict.fromkeys(self.present):
            yield guest, {**self._frames.frame(guest, self.awaited, seats), "playtest": self._form(guest)}

    def _form(self, guest: Guest) -> dict[str, Any] | None:
        """The questions stay those of the last game that ended, since the next is often dealt while people type."""
        if guest.seat == WATCHER:
            return None
        ended = self._last_finished
        is_asked = ended is not None and any(step.label.seat == guest.seat for step in ended.choices)
        given = ended.seat_answers.get(guest.seat, {}) if ended else {}
        return {
            "player": self.names.get(guest.seat, ""),
            "game": self.records.sitting(self.host.play).id,
            "ended": ended.id if ended and is_asked else None,
            "answers": [[question, given.get(question, "")] for question in self.questions] * is_asked,
        }

    # Moves.

    def _question(self, guest: Guest, on: int) -> Question:
        if on != guest.drawn:
            raise RefusedError("The table had moved on, so that tap did nothing.")
        if guest.question is None:
            raise RefusedError("The game is over." if self.host.play.outcome else "It is not your turn.")
        return guest.question

    def _on_choose(self, guest: Guest, on: int, index: int) -> None:
        question = self._question(guest, on)
        if index not in range(len(question.moves)):
            raise RefusedError("That move is not on offer.")
        self._answer(guest, question, [repr(question.moves[index])])

    def _on_move(self, guest: Guest, on: int, moves: list[str]) -> None:
        question = self._question(guest, on)
        if {"moves": moves} not in guest.clicks or moves[0] not in map(repr, question.moves):
            raise RefusedError("That move is not on offer.")
        self._answer(guest, question, moves)

    def _answer(self, guest: Guest, question: Question, written: list[str]) -> None:
        seconds, self.trouble = time.monotonic() - question.since, ""
        if guest.seat == self.host.deciding:
            self._play(guest.seat, written, seconds)
        else:
            move: Move = next(move for move in question.moves if repr(move) == written[0])
            try:
                self.host.pick_early(guest.seat, move, seconds)
            except IllegalMoveError:
                raise RefusedError("That move is not a sealed choice, so it must wait for your turn.") from None
        guest.ask(None)

    def _play(self, seat: int, written: list[str], seconds: float) -> None:
        sitting, before = self.records.sitting(self.host.play), self.host.play.here
        try:
            self.host.move_as_written(seat, written)
        finally:
            sitting.thought(before, seconds)
            self.host.let_bots_answer()

    # Looking.

    def _on_focus(self, guest: Guest, focus: Any) -> None:
        """The game's own code draws it, so it must be one that the board offered."""
        offered = [click["focus"] for click in guest.clicks if click == {"focus": focus}]
        if not offered:
            raise RefusedError("The table had moved on, so that tap did nothing.")
        guest.focus = offered[0]

    def _on_overlay(self, guest: Guest, overlay: str) -> None:
        if overlay and overlay not in self.host.game.overlays:
            raise RefusedError("This game has no such overlay.")
        guest.overlay = overlay or None

    def _on_tab(self, guest: Guest, tab: str) -> None:
        if tab not in TABS:
            raise RefusedError(f"A phone has only the tabs {listed(TABS)}.")
        guest.tab = tab

    def _on_earlier(self, guest: Guest) -> None:
        guest.log_length = min(_LONGEST_LOG, guest.log_length + 4 * LOG_PAGE)

    def _on_screen(self, guest: Guest, is_wide: bool) -> None:
        guest.is_wide = is_wide

    # Words.

    def _on_name(self, guest: Guest, words: str) -> None:
        self.names[guest.seat] = "".join(filter(str.isprintable, " ".join(words.split())))

    def _on_note(self, guest: Guest, game: str, position: int, words: str) -> None:
        """One that was typed during a restart may have no position to go to, and is then kept as an answer."""
        sitting = self.records.by_id(game)
        if sitting is None or position not in range(len(sitting.play.positions)):
            self._keep_answer(guest, game, f"Note at position {position}", words)
        else:
            at = sitting.play.positions[position]
            others = at.notes.get(guest.seat, "").removesuffix(guest.notes.get(at, "")).strip()
            guest.notes[at] = words.strip()
            self.host.pin_at(guest.seat, at, f"{others}\n{guest.notes[at]}".strip())
            self.records.changed(sitting)

    def _on_answer(self, guest: Guest, game: str, question: str, words: str) -> None:
        if question not in self.questions:
            raise RefusedError("This table did not ask that question.")
        self._keep_answer(guest, game, question, words)

    def _keep_answer(self, guest: Guest, game: str, question: str, words: str) -> None:
        if not self.records.add_answer(game, guest.seat, question, words):
            raise RefusedError("That game is no longer at this table, so your words were not kept.")
