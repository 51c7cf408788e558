"""Which phase a game is in, and whom it is waiting for."""

import contextlib

from designkit.base.words import listed, seat_name
from designkit.rules.dealer import in_order
from designkit.rules.flow import whereabouts
from designkit.rules.game import Game
from designkit.rules.sampling import sample_dealer
from designkit.rules.sealing import picks_in
from designkit.rules.state import State


def waiting_for(game: Game, state: State) -> list[int]:
    """The deciding seat; or, where choices are sealed, all who have yet to choose, found by playing on in a copy."""
    seats = [state.seat]
    if state._sealed_field:
        trial = state.copy()
        with contextlib.suppress(Exception):  # A fault in the rules is reported when the move is really made.
            for _ in range(game.players):
                game.play(trial, in_order(game.moves(trial))[0], sample_dealer())
                if trial.outcome or seats[-1] not in picks_in(trial) or trial.seat in seats:
                    break
                seats.append(trial.seat)
    return sorted(seats)


def whereabouts_of(game: Game, state: State) -> str:
    """As in "Round 2, market. Waiting for Seat 1."; or nothing, where there is only the one seat's turn to tell."""
    if state.outcome is not None:
        return ""
    phase, seats = whereabouts(state), waiting_for(game, state)
    if not phase and len(seats) < 2 and not picks_in(state):
        return ""
    return f"{phase}{'. ' * bool(phase)}Waiting for {listed(map(seat_name, seats))}."
