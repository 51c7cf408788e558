"""The two bots that need to know nothing about a game."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from designkit.bots.playouts import leads, standing_leads
from designkit.rules.chance import BITS
from designkit.rules.dealer import Dealer, SeededDealer
from designkit.rules.game import Game, Move
from designkit.rules.payoff import is_paid_in_points
from designkit.rules.referee import legal_moves
from designkit.rules.sealing import picks_in, sealed_field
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

    An ending is worth its `payoff`. One that nobody wins is judged by `standing`, unless it is a declared co-op's loss.

    A sealed pick is judged once the round is over, so that choosing first is no different from choosing last.
    """
    dealer, seat, may_seal = scratch_dealer(rng), state.seat, sealed_field(state)
    guesses: dict[int, Move] = {}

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
        if (outcome := after.outcome) is not None:
            if is_paid_in_points(game, outcome):
                return leads(game, after, game.payoff(after), "scores")[seat]
            if outcome.winners or (game._has_teams and not game.payoff(after)[seat]):
                return _DECISIVE * (game.payoff(after)[seat] or -1)
        ahead = standing_leads(game, after)
        return ahead[seat] if ahead else 0.0

    return best(moves, worth, rng)
