"""A game's positions, and every step between them with its chance. `exact` and `solve` both list a game with this."""

import marshal
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from designkit.base.errors import SettingError
from designkit.bots.recall import digest, position_text, text_of
from designkit.rules.branching import ExhaustiveDealer, branches
from designkit.rules.dealer import Event
from designkit.rules.game import Game, Move
from designkit.rules.payoff import end_of
from designkit.rules.referee import check_outcome, opening
from designkit.rules.state import UNFINISHED, Outcome, State
from designkit.solving.tripwires import HiddenTurn, TurnWasRead

_NO_TURN_YET = HiddenTurn()
_MOST_RECENT_BYTES = 150_000_000


class Way(NamedTuple):
    chance: float
    result: Any
    passed: int
    """Turns. A game's length is the turn of its last decision."""
    events: Sequence[Event]


class Transitions:
    """A position has choices, one for each move that is followed, and a choice has steps, one for each way of its chance."""

    def __init__(self, game: Game, with_turn: bool, widest: int) -> None:
        self.game, self.with_turn, self.widest = game, with_turn, widest
        self.known: dict[int, int] = {}
        """Each position's number, by its key."""
        self._recent, self._recent_bytes = dict[bytes, int](), 0
        self.moves: dict[Move, int] = {}
        self.choice_from, self.choice_move = array("i"), array("i")
        self.step_choice, self.step_to, self.step_passed, self.step_chance = (
            array("i"),
            array("i"),
            array("i"),
            array("d"),
        )

    def key_of(self, state: State) -> int:
        return digest(position_text(state, self.with_turn))

    def found(self, state: State, chance: float) -> None:
        """A new position, which is the last in `known`. `chance` is that of the way to it."""

    def number_of(self, state: State, chance: float) -> int:
        """Most steps lead to a position that is known, and its bytes find it several times as fast as its key does."""
        fields, turn = vars(state), state.turn
        fields["turn"] = turn * self.with_turn
        try:
            quick = marshal.dumps([*fields.values()], 2)
        except ValueError:  # It holds something other than the built-in types.
            quick = b""
        fields["turn"] = turn
        if (number := self._recent.get(quick)) is not None:
            return number
        known, size = self.known, len(self.known)
        if (number := known.setdefault(self.key_of(state), size)) == size:
            if state.outcome is not None:
                check_outcome(state.outcome, self.game.players)
            self.found(state, chance)
        if quick:
            self._recent_bytes += len(quick) + 100
            if self._recent_bytes > _MOST_RECENT_BYTES:
                self._recent, self._recent_bytes = {}, 0
            self._recent[quick] = number
        return number

    def openings(self) -> Iterator[Way]:
        def set_up(dealer: Any) -> tuple[State, Sequence[Event]]:
            return opening(self.game, dealer), dealer.events

        for chance, (state, events), _ in branches(set_up, self.widest):
            yield Way(chance, state, state.turn, events)

    def as_read(self, state: State) -> State:
        """A copy to give to the rules or a bot, which shows whether they read its turn."""
        twin: Any = state.copy()
        twin.turn = state.turn if self.with_turn else _NO_TURN_YET
        return twin

    def ways(self, state: State, move: Move) -> list[Way]:
        """This is the solver's innermost loop, so it drives the dealer itself."""
        play, turn, with_turn, found = self.game.play, state.turn, self.with_turn, list[Way]()
        for dealer in ExhaustiveDealer(self.widest).each_way():
            result: Any = state.copy()
            if not with_turn:
                result.turn = _NO_TURN_YET
            play(result, move, dealer)
            if not with_turn:
                if type(result.turn) is not HiddenTurn:
                    raise TurnWasRead
                if result.outcome is not None and self.game._has_own_payoff:
                    end_of(self.game, result)  # It may read the turn too.
                result.turn = turn + result.turn.passed
            passed = 0 if result.outcome else result.turn - turn
            if passed < 0:
                raise SettingError("A game can be listed only if state.turn never goes down.")
            if with_turn and result.outcome is None and result.turn > self.game.max_turns:
                result.outcome, passed = Outcome(UNFINISHED), self.game.max_turns - turn
            found.append(tuple.__new__(Way, (dealer.chance, result, passed, dealer.events)))
        return found

    def add_choice(self, source: int, move: Move, ways: list[Way], chance: float = 1.0) -> None:
        choice = len(self.choice_from)
        for odds, result, passed, _ in ways:
            self.step_to.append(self.number_of(result, chance * odds))
            self.step_choice.append(choice)
            self.step_passed.append(passed)
            self.step_chance.append(odds)
        self.choice_from.append(source)
        self.choice_move.append(self.moves.setdefault(move, len(self.moves)))

    def forget_choices_from(self, choice: int, step: int) -> None:
        del self.choice_from[choice:], self.choice_move[choice:]
        for column in (self.step_choice, self.step_to, self.step_passed, self.step_chance):
            del column[step:]

    @property
    def move_texts(self) -> list[str]:
        return list(map(text_of, self.moves))
