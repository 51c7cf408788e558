"""A game's positions under fixed luck, for learning the shape of its state. They tell nothing of any real game."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from designkit.rules.chance import BITS, stream
from designkit.rules.dealer import ScriptedDealer, SeededDealer, in_order

if TYPE_CHECKING:
    from designkit.rules.game import Game

_GAMES, _STEPS = 4, 200


def sample_dealer(number: int = 0) -> SeededDealer:
    return SeededDealer(stream(b"sample", 0, number))


def _random_game(game: "Game", dealer: SeededDealer | ScriptedDealer, steps: int) -> Iterator[Any]:
    with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
        state = game.setup(dealer)
        yield state
        for _ in range(steps):
            if state.outcome is not None:
                break
            moves = in_order(game.moves(state))
            game.play(state, moves[dealer.numbers() * len(moves) >> BITS], dealer)
            yield state


def sample_positions(game: "Game", games: int, steps: int) -> Iterator[Any]:
    """Of that many random games, each cut off after `steps`. A position changes once the next is asked for."""
    for number in range(games):
        yield from _random_game(game, sample_dealer(number), steps)


def draws_luck(game: "Game") -> bool:
    """In a few random games."""
    dealer = ScriptedDealer(sample_dealer().numbers)
    return any(dealer.draws for _ in range(_GAMES) for _ in _random_game(game, dealer, _STEPS))
