"""Several moves by one seat, in as few words as the game has for them."""

from collections.abc import Callable, Sequence

from designkit.rules.game import Game, Move
from designkit.rules.state import State


def in_words(game: Game, states: Sequence[State], moves: Sequence[Move], label: Callable[[State, Move], str]) -> str:
    """`states` are the position before each move, and the one after the last."""
    one_action, parts, start = game.one_action, [], 0
    while start < len(moves):
        words, end = label(states[start], moves[start]), start + 1
        while end < len(moves) and (longer := one_action(states[start], moves[start : end + 1], states[end + 1])):
            words, end = longer, end + 1
        parts.append(str(words))
        start = end
    return " · ".join(parts)
