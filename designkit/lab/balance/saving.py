"""Saving up for a row that the bots can seldom pay for: what to collect meanwhile."""

import contextlib
from collections.abc import Sequence
from itertools import islice
from random import Random

from designkit.lab.balance.having import Having
from designkit.rules.game import Game, Move
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.state import State

Habit = tuple[Move, ...]
"""Moves that take no row, one for each round in turn."""
_GAMES, _OPENING, _STARTS, _HABITS, _LONGEST, _MOST_STEPS = 100, 12, 4, 40, 4, 150


def by_habit(habit: Habit, game: Game, state: State, moves: Sequence[Move]) -> Sequence[Move]:
    """Just the move that is due, if it is among those."""
    due = habit[state.turn // game.players % len(habit) :][:1] if habit else ()
    return due if due and due[0] in moves else moves


def _thrifty(game: Game, having: Having, state: State, moves: Sequence[Move]) -> Sequence[Move]:
    return [move for move in moves if not having.taken_by(game, state, move)] or moves


def _steps_to(game: Game, having: Having, name: str, start: State, luck: int, habit: Habit) -> int:
    """Until the seat has the choice of it, while nobody takes anything."""
    state, dealer, rng = start.copy(), sample_dealer(luck), Random(luck)
    with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
        for step in range(_MOST_STEPS):
            if state.outcome is not None:
                break
            moves, is_ours = legal_moves(game, state), state.seat == start.seat
            if is_ours and name in having.offered(game, state, moves):
                return step
            thrifty = by_habit(habit * is_ours, game, state, _thrifty(game, having, state, moves))
            game.play(state, rng.choice(thrifty), dealer)
    return _MOST_STEPS


def habit_for(game: Game, having: Having, name: str) -> Habit:
    """The one that brings it within reach soonest, as by collecting the right colours. Empty if none is better than any."""
    positions = (state for state in sample_positions(game, _GAMES, _OPENING) if state.outcome is None)
    in_view = (state.copy() for state in positions if name in having.on_view(state, legal_moves(game, state)))
    starts = sorted(islice(in_view, _STARTS * _OPENING), key=lambda state: state.turn)[:_STARTS]
    moves = list(dict.fromkeys(m for state in starts for m in _thrifty(game, having, state, legal_moves(game, state))))
    if len(moves) < 2:
        return ()
    rng = Random(0)
    habits: list[Habit] = [(), *((move,) for move in moves[:_HABITS])]
    habits += [tuple(rng.choices(moves, k=rng.randint(2, _LONGEST))) for _ in range(_HABITS)]
    steps = {
        habit: sum(_steps_to(game, having, name, start, at, habit) for at, start in enumerate(starts))
        for habit in set(habits)
    }
    return min(habits, key=steps.__getitem__)
