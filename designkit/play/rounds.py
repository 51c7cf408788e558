"""How many rounds a game took: by its own `round`, or else by its turns, if the seats take those in rotation."""

import contextlib
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from designkit.base.errors import EndlessTurnError
from designkit.rules.dealer import SeededDealer
from designkit.rules.game import Game
from designkit.rules.sampling import sample_positions

ROUNDS_PLAYED = "(rounds)"
"""Among a game's counts of events, the count of its rounds."""


def counting_rounds(play: Callable[..., None]) -> Callable[..., None]:
    """For one game whose state has a `round`. It counts those that are played, whichever number they start from."""
    current: Any = None

    def counting(state: Any, move: Any, dealer: SeededDealer) -> None:
        nonlocal current
        if state.round != current and not getattr(state, "_is_setting_up", False):
            current = state.round
            dealer.counts[ROUNDS_PLAYED] = dealer.counts.get(ROUNDS_PLAYED, 0) + 1
        play(state, move, dealer)

    return counting


def turns_a_round(game: Game, watch: Any = None) -> int | None:
    """One a seat; or just one, where the seats that are still in mostly act within the same turn.

    It is None if the game counts its own rounds, or if a seat has a second turn before the others have had one.
    """
    acting: dict[int, list[int]] = {}
    with contextlib.suppress(EndlessTurnError), watch or contextlib.nullcontext():
        if game._numbers_its_rounds:
            return None
        for state in sample_positions(game, 1, 120):
            if state.outcome is None:
                acting.setdefault(state.turn, []).append(state.seat)
    backwards = [set(seats) for seats in reversed(acting.values())]
    still_in = accumulate(backwards, lambda later, seats: later | seats)
    if sum(1 < len(seats) == len(rest) for seats, rest in zip(backwards, still_in, strict=True)) > 0.75 * len(acting):
        return 1
    turns = {((turn - 1) // game.players, seats[0]) for turn, seats in acting.items()}
    return game.players if len(turns) == len(acting) else None
