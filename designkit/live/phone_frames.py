"""All that a phone is sent of the game. `PhoneFrame` is the list of what may go, and nothing is passed on whole."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypedDict

from designkit.base.words import listed, plain, seat_name, title_of
from designkit.draw.palette import seat_colour
from designkit.live.boards import LEAKY_BOARD, Board, board_for, leaks_in
from designkit.live.guest import WATCHER, Guest
from designkit.play.outgoing import changes_told
from designkit.rules.flow import whereabouts
from designkit.rules.game import Game, View
from designkit.rules.secrets import NOBODY
from designkit.table import history
from designkit.table.frames import heading, move_labels, rules_in_words
from designkit.table.host import HUMAN, Host

_MOST_LINES_SINCE = 40
_FAILED = "Part of the table cannot be shown. The designer has been told why."


class Person(TypedDict):
    name: str
    colour: str
    is_you: bool
    is_awaited: bool
    is_away: bool


class PhoneFrame(TypedDict):
    title: str
    changes: str
    you: str
    people: list[Person]
    turn: int
    who: str
    colour: str | None
    where: str
    prompt: str
    notice: str
    board: str
    overlays: list[str]
    overlay: str
    moves: list[str]
    drawn: int
    since: list[str]
    tab: str
    side: Any
    position: int
    note: str


class Rulebook:
    """What is worked out once for each set of rules."""

    def __init__(self, game: Game) -> None:
        self.game, self.leaks = game, leaks_in(game)
        self.changes = listed(changes_told(game).values())


class PhoneFrames:
    """`names` and `present` go by seat. `fail` takes an error that is for the designer's eyes alone."""

    def __init__(self, host: Host, names: Mapping[int, str], fail: Callable[[BaseException], None]) -> None:
        self.host, self._names, self._fail = host, names, fail
        self._rulebook = Rulebook(host.game)
        self._boards: dict[tuple[Any, ...], Board] = {}
        self._boards_of: Any = None

    @property
    def rulebook(self) -> Rulebook:
        if self._rulebook.game is not self.host.game:
            self._rulebook = Rulebook(self.host.game)
        return self._rulebook

    def viewer(self, guest: Guest) -> int:
        """A seat's link shows its secrets only while a person has the seat."""
        is_seated = guest.seat in range(len(self.host.seats)) and self.host.seats[guest.seat] == HUMAN
        return guest.seat if is_seated else NOBODY

    def frame(self, guest: Guest, awaited: Collection[int], present: Collection[int]) -> PhoneFrame:
        host, here, question = self.host, self.host.play.here, guest.question
        head = heading(here)
        frame: PhoneFrame = {
            "title": title_of(type(host.game).__name__),
            "changes": self.rulebook.changes,
            "you": "watching" if guest.seat == WATCHER else seat_name(guest.seat),
            "people": [
                {
                    "name": self._called(seat),
                    "colour": seat_colour(seat),
                    "is_you": seat == guest.seat,
                    "is_awaited": seat in awaited,
                    "is_away": choice == HUMAN and seat not in present,
                }
                for seat, choice in enumerate(host.seats)
            ],
            "turn": head["turn"],
            "who": "Your turn" if question else "Waiting" if len(awaited) > 1 else head["who"],
            "colour": seat_colour(guest.seat) if question else head["colour"] if len(awaited) < 2 else None,
            "where": f"{phase}." if (phase := whereabouts(here.state)) else "",
            "prompt": self._waiting([seat for seat in awaited if not (question and seat == guest.seat)]),
            "notice": self._notice(guest),
            "board": "",
            "overlays": list(host.game.overlays),
            "overlay": guest.overlay or "",
            "moves": [],
            "drawn": guest.drawn,
            "since": [],
            "tab": guest.tab,
            "side": None,
            "position": here.id,
            "note": guest.notes.get(here, ""),
        }
        for add in (self._add_board, self._add_decision, self._add_history):
            try:
                add(frame, guest)
            except (Exception, SystemExit) as error:
                self._fail(error)
                frame["notice"] = _FAILED
        return frame

    def _called(self, seat: int) -> str:
        name = self._names.get(seat) if self.host.seats[seat] == HUMAN else "a bot"
        return f"{seat_name(seat)} ({name})" if name else seat_name(seat)

    def _waiting(self, seats: list[int]) -> str:
        if outcome := self.host.play.outcome:
            scores = [f"{self._called(seat)} {plain(score)}" for seat, score in enumerate(outcome.scores or ())]
            return "The game is over." + f" Scores: {', '.join(scores)}." * bool(scores)
        paused = " The bots are paused." * (not self.host.humans_turn and not self.host.running)
        return f"Waiting for {listed(map(self._called, seats))}.{paused}" if seats else ""

    def _notice(self, guest: Guest) -> str:
        if guest.seat != WATCHER and self.viewer(guest) == NOBODY:
            is_a_bots = guest.seat < len(self.host.seats)
            return f"{'A bot has your seat' if is_a_bots else 'This game has no seat for you'}, so you are watching."
        return "The designer has gone back to an earlier position." if self.host.play.here.ahead else ""

    def _add_board(self, frame: PhoneFrame, guest: Guest) -> None:
        here, question = self.host.play.here, guest.question
        if self._boards_of != (showing := (here, *self.host.early.held(here))):
            self._boards_of, self._boards = showing, {}
        overlay = guest.overlay if guest.overlay in here.game.overlays else None
        view = View(self.viewer(guest), guest.focus, overlay, is_still=not question)
        key = view.seat, overlay, view.is_still, guest.is_wide
        if (board := self._boards.get(key)) is None or view.focus is not None:
            state = question.state if question else self.host.early.state_at(here)
            board = board_for(here, state, view, guest.is_wide, is_trusted=LEAKY_BOARD not in self.rulebook.leaks)
            self._boards |= {key: board} if view.focus is None else {}
        frame["board"], guest.clicks = board

    def _add_decision(self, frame: PhoneFrame, guest: Guest) -> None:
        if question := guest.question:
            game, others = self.host.game, frame["prompt"].replace("Waiting", "Also waiting", 1)
            frame["moves"] = move_labels(game, question.state, question.moves)
            frame["prompt"] = f"{game.prompt(question.state.copy())} {others}".strip()

    def _add_history(self, frame: PhoneFrame, guest: Guest) -> None:
        play = self.host.play
        log = [self._entry(entry, guest) for entry in history.log(play, self.viewer(guest), guest.log_length)]
        frame["side"] = log if guest.tab == "Log" else {"words": rules_in_words(play.game), "controls": []}
        if guest.seat == WATCHER:
            return
        lines: list[str] = []
        for entry in reversed(log):
            label = play.positions[entry["id"]].label
            is_own = label.is_move and label.seat == guest.seat
            lines[:0] = entry["lines"] if is_own else [entry["text"], *entry["lines"]]
            if is_own:
                break
        frame["since"] = lines[-_MOST_LINES_SINCE:]

    def _entry(self, entry: history.Entry, guest: Guest) -> history.Entry:
        """Other people's notes stay behind, as does the log's line on a change of rules, which may name files."""
        position = self.host.play.positions[entry["id"]]
        steps = [self._entry(step, guest) for step in entry.get("steps", ())]
        sent: history.Entry = {
            "id": entry["id"],
            "turn": entry["turn"],
            "text": {"rules": "The rules were changed.", "start": "A new game was dealt."}.get(
                position.kind, entry["text"]
            ),
            "colour": entry["colour"],
            "lines": entry["lines"],
            "note": "\n".join(step["note"] for step in steps if step["note"])
            if steps
            else guest.notes.get(position, ""),
        }
        if steps:
            sent["steps"] = steps
        return sent
