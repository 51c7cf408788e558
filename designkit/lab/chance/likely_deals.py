"""What a rival's latest moves give away: deals of the unseen cards in which its bot would have made just those moves."""

import time
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from designkit.bots import ask
from designkit.play.playthrough import Position
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer
from designkit.rules.game import Bot, Game, Move
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_dealer
from designkit.rules.secrets import seen_by
from designkit.rules.state import State

_MOST_MOVES, _TRIES, _ENOUGH, _SECONDS, _MOST_DEALS = 8, 300, 8, 1.0, 2000


class _Seen(NamedTuple):
    seat: int
    move: Move
    words: str
    is_secret: bool


class Reading(NamedTuple):
    """The position before some moves in which nothing was left to chance, and those moves."""

    before: State
    moves: list[_Seen]
    now: State
    bots: Sequence[Bot]

    def _try(self, game: Game, dealer: Any) -> State | None:
        seat, guess, rng = self.now.seat, self.before.copy(), Random(dealer.numbers())
        game.redeal(guess, seat, dealer)
        for seen in self.moves:
            if guess.outcome is not None or guess.seat != seen.seat:
                return None
            offered = legal_moves(game, guess)
            move = seen.move if seen.seat == seat else ask(self.bots[seen.seat], game, guess, offered, rng)
            is_alike = str(game.public_label(guess, move)) == seen.words if seen.is_secret else move == seen.move
            if move not in offered or not is_alike:
                return None
            game.play(guess, move, dealer)
        return guess if repr(seen_by(game, guess, seat)) == repr(seen_by(game, self.now, seat)) else None

    def deal(self, game: Game, dealer: Any) -> State:
        own = SeededDealer(stream(b"reading", dealer.numbers(), 0))
        for _ in range(_MOST_DEALS):
            if guess := self._try(game, own):
                return guess
        game.redeal(guess := self.now.copy(), guess.seat, own)
        return guess

    def is_practical(self, game: Game) -> bool:
        """Whether such deals come often enough, and quickly enough, to play hundreds of games from."""
        dealer, found, until = sample_dealer(), 0, time.perf_counter() + _SECONDS
        for _ in range(_TRIES):
            found += self._try(game, dealer) is not None
            if found == _ENOUGH or time.perf_counter() > until:
                break
        return found == _ENOUGH


def rivals_have_moved(history: Sequence[Position], seat: int) -> bool:
    return any(step.kind == "move" and step.label.seat != seat for step in history)


def reading_of(history: Sequence[Position], bots: Sequence[Bot]) -> tuple[Reading | None, bool]:
    """The longest that can be made, and whether it takes in every move of the rivals'."""
    here, steps = history[-1], list[Position]()
    for step in reversed(history[1:]):
        if step.kind != "move" or step.parent is None or step.drawn != step.parent.drawn or len(steps) == _MOST_MOVES:
            break
        steps.insert(0, step)
    for at, first in enumerate(steps):
        if first.parent and first.label.seat != here.state.seat:
            moves = [
                _Seen(step.label.seat or 0, step.move, step.label.public or "", step.label.public is not None)
                for step in steps[at:]
            ]
            if (reading := Reading(first.parent.state, moves, here.state, bots)).is_practical(here.game):
                return reading, not rivals_have_moved(history[: history.index(first)], here.state.seat)
    return None, False
