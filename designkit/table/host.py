"""One table's game: who sits where, who may do what, and the bots' turns."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from designkit.base.errors import IllegalMoveError, PositionError, SettingError
from designkit.base.files import PathLike
from designkit.base.words import seat_name, spoken
from designkit.bots import BotChoice, bot_name, find_bot, named_bots, one_a_seat
from designkit.play.playthrough import HUMAN as HUMAN
from designkit.play.playthrough import Playthrough, Position
from designkit.play.saving import save
from designkit.rules.game import Game, Move, has_secrets
from designkit.rules.parts import parts_of
from designkit.rules.referee import legal_moves
from designkit.rules.secrets import unseen_by
from designkit.rules.state import frozen
from designkit.table.early_picks import EarlyPicks, sealed_with
from designkit.table.vocabulary import Vocabulary

DESIGNER = None
Asker = int | None
"""A seat, or DESIGNER, who may do anything and sees everything."""


class NotAllowedError(IllegalMoveError):
    """A seat asked for what is not its to do."""


def has_work_in_it(play: Playthrough) -> bool:
    return len(play.positions) > 1 or bool(play.here.note)


class Host:
    """Every action names who asks. A seat may move for itself, take that back, poke what it sees and pin a note.

    Bots move only on `tick`, so that whoever shows the table sets the pace. `watchers` are called after each change.
    """

    def __init__(
        self, game: Game | Playthrough, seed: int | None = None, seats: Sequence[BotChoice] | BotChoice | None = None
    ) -> None:
        self.play = game if isinstance(game, Playthrough) else Playthrough(game, seed)
        self.seats = [] if seats is None else one_a_seat(self.game, seats)
        for choice in self.seats:
            if choice != HUMAN:
                find_bot(self.game, choice)
        self.own_bots = {bot_name(choice): choice for choice in self.seats if callable(choice)}
        self.earlier: list[Playthrough] = []
        """Games that this table showed before, the latest last."""
        self.rules: Game | None = None
        """What a new deal goes by, where that is not the rules of the game on the table."""
        self.keeps_rules = False
        """Whether only `change_rules` changes what is dealt, as under a Workbench's controls."""
        self.is_live = False
        """Whether people are playing from their own phones."""
        self.early = EarlyPicks()
        self.watchers: list[Callable[[], None]] = []
        self.lock = threading.RLock()
        self._mode: Literal["paused", "answering", "playing"] = "paused"
        self._acting = self._took_back = self._is_untold = False
        self._words: tuple[Game, Vocabulary] | None = None
        saved = self.play.saved_seating if seats is None else None
        self._seat_at(self.play, saved.seats if saved else self.seats)
        if isinstance(game, Game) and HUMAN in self.seats:
            self._mode = "answering"

    # How things stand.

    @property
    def game(self) -> Game:
        return self.play.game

    @property
    def has_secrets(self) -> bool:
        return has_secrets(self.game, self.play.here.state)

    @property
    def deciding(self) -> int:
        return self.play.here.state.seat

    @property
    def humans_turn(self) -> bool:
        return self.seats[self.deciding % len(self.seats)] == HUMAN

    @property
    def running(self) -> bool:
        """Whether `tick` has something to do."""
        return self._is_replaying or (self._mode != "paused" and self.play.outcome is None and not self.humans_turn)

    @property
    def vocabulary(self) -> Vocabulary:
        if self._words is None or self._words[0] is not self.game:
            self._words = self.game, Vocabulary(self.game)
        return self._words[1]

    def sees_everything(self, who: Asker) -> bool:
        return who is DESIGNER or not self.has_secrets

    @property
    def _is_replaying(self) -> bool:
        """What a person has taken back is not done again for them."""
        ahead = self.play.here.ahead
        return self._mode == "playing" and ahead is not None and not (self._took_back and self._is_by_a_person(ahead))

    def _is_by_a_person(self, step: Position) -> bool:
        return step.kind != "move" or self.seats[step.label.seat or 0] == HUMAN

    # What a seat may ask for.

    def move(self, who: Asker, *moves: Move) -> None:
        """Several moves are one click, as a route is."""
        self._click(who, moves)

    def move_as_written(self, who: Asker, moves: Iterable[str], by: str = HUMAN) -> None:
        """Each by its repr, which is how a board names it."""
        self._click(who, map(self._written, moves), by)

    def choose(self, who: Asker, index: int) -> None:
        """The move at that place among those on offer."""
        self._click(who, (self.play.moves[at] for at in [index]))

    def pick_early(self, who: int, move: Move, seconds: float) -> None:
        """A sealed choice by a seat that the rules have yet to ask. `seconds` is how long it took."""
        with self._action(who):
            asked = self.early.choosers(self.play.here).get(who)
            if asked is None or move not in legal_moves(self.game, asked.copy()):
                raise NotAllowedError(f"{seat_name(who)} cannot make that choice now.")
            self.early.hold(self.play.here, asked, move, seconds)

    def step(self, who: Asker) -> None:
        """One decision by the seat's bot; for a human's seat, by the game's best."""
        with self._action(who):
            bot = self.seats[self.deciding]
            if self.humans_turn:
                self._require_turn(who)
                bot, self._mode = next(iter(named_bots(self.game))), "answering"
            self._make(self.play.advice(bot), bot_name(bot))

    def tick(self, who: Asker) -> None:
        with self._action(who):
            if self._is_replaying:
                self.play.redo()
            elif self.running:
                self.step(who)

    def undo(self, who: Asker) -> None:
        """Back to before the last click that a person made, since bots would only answer again.

        At a live table, sealed choices are made in any order, so all those of the round are taken back together.
        """
        with self._action(who):
            steps, was_held = self.play.history[1:], self.is_live and bool(self.early.held(self.play.here))
            last = (list(filter(self._is_by_a_person, steps)) or steps or [self.play.here])[-1]
            if self.is_live and who is DESIGNER:
                self.early = EarlyPicks()
                picks = list(
                    filter(self._is_by_a_person, sealed_with(self.play.here if was_held else last, not was_held))
                )
                if was_held and not picks:
                    return
                last = picks[0] if picks else last
            if who is not DESIGNER and (last.kind != "move" or last.label.seat != who):
                raise NotAllowedError(f"{seat_name(who)} can take back only its own last move.")
            while last.joined and last.parent:
                last = last.parent
            self.play.go_to(last.parent or last)
            self._mode, self._took_back = "paused", True

    def poke(self, who: Asker, changes: dict[str, Any]) -> None:
        with self._action(who):
            state = self.play.here.state
            for name, key in unseen_by(self.game, state, who):
                if name in changes and (key is None or _differs_at(key, getattr(state, name), changes[name])):
                    raise NotAllowedError(
                        f"{seat_name(who or 0)} cannot see that part of {spoken(name)}, so cannot poke it."
                    )
            self.play.poke(**changes)
            self._mode = "paused"

    def pin(self, who: Asker, note: str) -> None:
        """A seat's note is its own. An empty note takes it away."""
        with self._action(who):
            self.play.pin(note, who)

    def pin_at(self, who: int, position: Position, note: str) -> None:
        """For a note that was begun at a position, or in a game, that the table has since left."""
        with self._action(DESIGNER):
            position.pin(note, who)

    # What only the designer may.

    def set_live(self, is_live: bool) -> None:
        with self._action(DESIGNER):
            self.is_live, self.early = is_live, EarlyPicks()

    def let_bots_answer(self) -> None:
        if self._mode == "paused":
            with self._action(DESIGNER):
                self._mode = "answering"

    def run(self, who: Asker, playing: bool) -> None:
        """Lets the bots play on, or a recorded game play out; or pauses."""
        with self._action(who, "start or pause the bots"):
            self._mode = "playing" if playing else "paused"

    def redo(self, who: Asker) -> None:
        with self._action(who, "go forward again"):
            self.play.redo()
            while (ahead := self.play.here.ahead) and (
                ahead.joined or (HUMAN in self.seats and not self._is_by_a_person(ahead))
            ):
                self.play.redo()
            self._mode = "paused"

    def go(self, who: Asker, position: int) -> None:
        with self._action(who, "go to another position"):
            self.play.go_to(position)
            self._mode, self._took_back = "paused", False

    def force(self, who: Asker, *values: Any) -> None:
        with self._action(who, "force a draw"):
            self.play.force(*values, patient=True)
            self._mode = "paused"

    def move_with_draws(self, who: Asker, move: Move, draws: Sequence[Any]) -> None:
        """The draws are forced for this move alone, so Undo takes back both."""
        with self._action(who):
            if draws:
                self.force(DESIGNER, *draws)
            self._require_turn(who)
            self._make(move, HUMAN, joined=bool(draws))

    def seat(self, who: Asker, seat: int, choice: BotChoice) -> None:
        with self._action(who, "change the seats"):
            choice = self.own_bots.get(choice, choice) if isinstance(choice, str) else choice
            if choice != HUMAN:
                find_bot(self.game, choice)
            self.seats[seat] = choice

    def show(self, who: Asker, play: Playthrough, is_old: bool = False) -> None:
        """Another game, with the seats that it had. The one on the table is kept. An old one's rules are not dealt by."""
        with self._action(who, "put another game on the table"):
            if is_back := play in self.earlier:
                self.earlier.remove(play)
            self.rules = (self.rules or self.game) if is_back or is_old or self.keeps_rules else None
            if play is not self.play:
                # After a step back it goes to the far end, so that going back again reaches every game in turn.
                self.earlier.insert(0 if is_back else len(self.earlier), self.play)
            seating = play.seating if is_back else play.saved_seating
            self._seat_at(play, seating.seats if seating else self.seats)
            self._mode = "answering" if len(play.positions) == 1 and HUMAN in self.seats else "paused"

    def deal(self, who: Asker, game: Game | None = None) -> None:
        """With a `game`, by those rules from now on."""
        used = {play.seed for play in self.earlier}
        seed = next(seed for seed in range(self.play.seed + 1, self.play.seed + len(used) + 2) if seed not in used)
        with self._action(who, "deal again"):
            play = Playthrough(game or self.rules or self.game, seed)
            self.rules = game or self.rules
            self.show(who, play)

    def change_rules(self, who: Asker, game: Game) -> str:
        """Carries on under other rules. Where the position does not fit them, it deals again, and returns why.

        A game that people are yet to move in is dealt again too, so that all of it is played by one set of rules.
        """
        with self._action(who, "change the rules"):
            reason, was, self.rules = "", self.play, game if self.keeps_rules else None
            has_begun = HUMAN not in self.seats or was.outcome or any(map(self._is_by_a_person, was.positions[1:]))
            is_worth_keeping = (has_begun and has_work_in_it(was)) or any(step.note for step in was.positions)
            if has_begun and is_worth_keeping:
                try:
                    self.play.change_rules(game)
                    return ""
                except PositionError as error:
                    reason = f"{str(error).removesuffix(' Start a new game.')} A new game has been dealt."
            self.show(who, Playthrough(game, None if self.is_live else self.play.seed))  # Phones have seen that deal.
            if not is_worth_keeping:  # It is only a deal, and another has taken its place.
                self.earlier.remove(was)
                return ""
            return reason or "The game has been dealt again. Your note is with the Previous game."

    def save(self, who: Asker, path: PathLike, overwrite: bool = False, how: str = "overwrite=True") -> Path:
        with self._action(who, "save the game, which holds every secret"):
            return save(self.play, path, overwrite, how)

    def close(self) -> None:
        self._let_go()
        self.watchers.clear()

    @contextmanager
    def together(self) -> Iterator[None]:
        """Watchers are told once, at the end, and only if there was an action."""
        with self.lock:
            self._acting, self._is_untold = True, False
            try:
                yield
            finally:
                self._acting = False
                if self._is_untold:
                    self._tell()

    # Behind the actions.

    @contextmanager
    def _action(self, who: Asker, designers_job: str = "") -> Iterator[None]:
        if who is not DESIGNER and (type(who) is not int or who not in range(self.game.players)):
            raise SettingError(f"Who asks is a seat from 0 to {self.game.players - 1}, or DESIGNER, not {who!r}.")
        if who is not DESIGNER and designers_job:
            raise NotAllowedError(f"From {seat_name(who)}'s view, you cannot {designers_job}.")
        with self.lock:
            is_outermost, self._acting, self._is_untold = not self._acting, True, True
            try:
                yield
            except NotAllowedError:
                raise
            except BaseException:
                self._mode = "paused"
                raise
            finally:
                if is_outermost:
                    self._acting = False
                    self._tell()

    def _require_turn(self, who: Asker) -> None:
        if who not in (DESIGNER, self.deciding):
            raise NotAllowedError(
                f"It is {seat_name(self.deciding)}'s decision, and {seat_name(who or 0)} cannot make it."
            )

    def _click(self, who: Asker, moves: Iterable[Move], by: str = HUMAN) -> None:
        """`moves` is read one at a time, each in its own position, and only once it is known to be the asker's turn."""
        with self._action(who):
            self._require_turn(who)
            mover = None
            for move in moves:
                self._require_turn(who)
                is_joined, mover = mover == self.deciding, self.deciding
                self._make(move, by, is_joined)
            self._mode = "answering"

    def _make(self, move: Move, by: str, joined: bool = False) -> None:
        seats = [by if at == self.deciding else bot_name(seat) for at, seat in enumerate(self.seats)]
        made = self.play.step(move, joined=joined).here
        made.seats = made.seats or tuple(seats)

    def _written(self, written: str) -> Move:
        offered = {repr(move): move for move in self.play.moves}
        if written not in offered:
            raise IllegalMoveError(f"{written} is not on offer in this position.")
        return offered[written]

    def _seat_at(self, play: Playthrough, wanted: Sequence[BotChoice]) -> None:
        self._let_go()
        self.play, self._took_back = play, False
        play.watchers.append(self._follow)
        best = next(iter(named_bots(play.game)))
        seats = [self._known(choice) or best for choice in wanted or [HUMAN]]
        self.seats = (seats + [best] * play.game.players)[: play.game.players]
        play.credit(list(map(bot_name, self.seats)))

    def _known(self, choice: BotChoice) -> BotChoice | None:
        if choice == HUMAN or callable(choice):
            return choice
        seated = [seat for seat in self.seats if isinstance(seat, str)]
        if choice in self.own_bots and choice not in seated:
            return self.own_bots[choice]
        try:
            find_bot(self.game, choice)
        except SettingError:
            return None
        return choice

    def _let_go(self) -> None:
        if self._follow in self.play.watchers:
            self.play.watchers.remove(self._follow)

    def _follow(self) -> None:
        """The playthrough was changed, perhaps by a cell."""
        with self.lock:
            if not self._acting:
                self._mode, self._took_back = "paused", False
                self.play.credit(list(map(bot_name, self.seats)))
                self._tell()

    def _tell(self) -> None:
        for watcher in list(self.watchers):
            watcher()


def _differs_at(key: Any, old: Any, new: Any) -> bool:
    return frozen(dict(parts_of(new) or ()).get(key)) != frozen(old[key])
