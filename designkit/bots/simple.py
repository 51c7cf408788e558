"""The two bots that need to know nothing about a game."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from designkit.bots.playouts import leads
from designkit.rules.chance import BITS
from designkit.rules.dealer import Dealer, SeededDealer
from designkit.rules.game import Game, Move, is_judged_by_score
from designkit.rules.referee import legal_moves
from designkit.rules.secret_moves import picks_in, sealed_field
from designkit.rules.state import State

_DECISIVE = 1e9


def scratch_dealer(rng: Random) -> Dealer:
    """For trying moves out: it knows nothing of what the real dealer will do."""
    # `exact` hands bots an rng with a dealer of its own, to list their chances too.
    return getattr(rng, "dealer", None) or SeededDealer(partial(rng.getrandbits, BITS))


def best(moves: Sequence[Move], worth: Callable[[Move], float], rng: Random) -> Move:
    """The move that is worth most, with ties broken at random."""
    if len(moves) == 1:
        return moves[0]
    worths = [worth(move) for move in moves]
    most = max(worths)
    return rng.choice([move for move, value in zip(moves, worths, strict=True) if value == most])


def random(game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Any legal move."""
    return rng.choice(moves)


def greedy(game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Tries each move once, and takes a win or else the best `standing` straight after it.

    In a game that is judged by score, an ending is worth its score.

    A sealed pick is judged once the round is over, so that choosing first is no different from choosing last.
    """
    dealer, seat, may_seal = scratch_dealer(rng), state.seat, sealed_field(state)
    by_score, guesses = is_judged_by_score(game), dict[int, Move]()

    def finish_the_round(after: State) -> None:
        for _ in range(game.players):
            if after.outcome is not None or seat not in picks_in(after) or after.seat in picks_in(after):
                return
            offered = legal_moves(game, after)
            if after.seat not in guesses or guesses[after.seat] not in offered:
                guesses[after.seat] = dealer.choose(offered)
            game.play(after, guesses[after.seat], dealer)

    def worth(move: Move) -> float:
        after = state.copy()
        game.play(after, move, dealer)
        if may_seal:
            finish_the_round(after)
        if by_score and after.outcome is not None and after.outcome.scores:
            return leads(after.outcome.scores)[seat]
        if after.outcome is not None and after.outcome.winners:
            return _DECISIVE / len(after.outcome.winners) if seat in after.outcome.winners else -_DECISIVE
        standing = game.standing(after)
        return 0.0 if standing is None else leads(standing)[seat]

    return best(moves, worth, rng)
