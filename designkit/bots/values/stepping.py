"""Making a move in imagination, as far as can be known before any random draw."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from designkit.base.cache import Answers
from designkit.bots.facts import verb_and_parts
from designkit.bots.values.outline import Outline
from designkit.rules.chance import stream
from designkit.rules.dealer import Dealer, in_order, pick_with
from designkit.rules.game import Game, Move
from designkit.rules.knowledge import play_in_imagination
from designkit.rules.state import State

_MOST_FOLLOWED, _EXTREME_DRAWS = 6, 6


class Chance(BaseException):
    """Not an Exception, so that no rule catches it."""


class Halting(Dealer):
    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        raise Chance


class Extreme(Dealer):
    """Gives the first option or the last, and later any, so that a rule which rolls until it is content comes to an end."""

    def __init__(self, is_high: bool) -> None:
        self.is_high, self.draws = is_high, 0

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        self.draws += 1
        if self.draws <= _EXTREME_DRAWS:
            possible = range(len(options)) if weights is None else [at for at, weight in enumerate(weights) if weight]
            return possible[-self.is_high]
        if self.draws == _EXTREME_DRAWS + 1:
            self._numbers = stream(b"extreme", 0, self.is_high)
        return pick_with(self._numbers(), len(options), weights)


HALTING = Halting()


def verb_of(move: Move) -> str:
    """Of moves that are single words, each is a kind of its own."""
    return verb_and_parts(move)[0] if type(move) is not str or not move.isalpha() else move


class Stepper:
    def __init__(self, game: Game, outline: Outline) -> None:
        self.game, self.outline, self.play = game, outline, play_in_imagination(game)
        self.verbs, self._is_usual = Answers(verb_of), Answers[Any, Any](lambda move: repr(move) in outline.usual)
        self._finished, self._followed = set(outline.finished), set(outline.followed)

    def step(self, state: State, move: Move, before: State) -> bool:
        """Changes `state`, which is a copy of `before`. It returns whether chance cut it short."""
        try:
            self._play_on(state, move, HALTING)
        except Chance:
            if self.verbs[move] in self._finished:
                vars(state).update(self.whatever_the_luck(before, move))
            return state.outcome is None
        return False

    def whatever_the_luck(self, before: State, move: Move) -> dict[str, Any]:
        """The fields that come out the same with the lowest draws and the highest, and what is kept of a pile."""
        low, high, opaque = before.copy(), before.copy(), self.outline.opaque
        play = self.play if self.outline.kept else self._play_on  # A further step might use up what was kept.
        with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
            play(low, move, Extreme(False))
            play(high, move, Extreme(True))
            other = vars(high)
            same = {name: value for name, value in vars(low).items() if name not in opaque and value == other.get(name)}
            for name in (plan["pile"] for plan in self.outline.kept if plan["pile"] not in same):
                same[name] = type(other[name])((Counter(getattr(low, name)) & Counter(other[name])).elements())
            return same
        return {}

    def _play_on(self, state: State, move: Move, dealer: Dealer) -> None:
        """With the rest of this turn's steps in which there is no real choice."""
        seat, turn = state.seat, state.turn
        self.play(state, move, dealer)
        for _ in range(_MOST_FOLLOWED if self.verbs[move] in self._followed else 0):
            if state.outcome is not None or state.turn != turn:
                return
            moves = in_order(self.game.moves(state))
            if len(moves) > 1:
                moves = [] if state.seat == seat else list(filter(self._is_usual.__getitem__, moves))
            if not moves:
                return
            self.play(state, moves[0], dealer)
