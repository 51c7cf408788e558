"""Ways to begin a game of a run from a position. Workers import this, so it needs the standard library alone."""

from designkit.rules.dealer import Dealer
from designkit.rules.game import Game, Move
from designkit.rules.state import State


def from_position(state: State, seat: int | None, moves: tuple[Move, ...], game: Game, dealer: Dealer) -> State:
    """With what `seat` cannot see dealt again, and those moves then made."""
    start = state.copy()
    if seat is not None:
        game.redeal(start, seat, dealer)
    for move in moves:
        game.play(start, move, dealer)
    return start
