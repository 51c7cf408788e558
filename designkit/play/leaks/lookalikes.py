"""Moves that leave the table seeing the same. That is a sign of a secret, which `check` asks about."""

from collections.abc import Hashable
from typing import Any

from designkit.rules.dealer import ScriptedDealer, in_order
from designkit.rules.game import Game
from designkit.rules.sampling import sample_dealer
from designkit.rules.secret_moves import verb_of
from designkit.rules.secrets import NOBODY, seen_by
from designkit.rules.state import State, frozen

_MOST_ALTERNATIVES = 8


def tried(game: Game, state: State, move: Any) -> tuple[State, ScriptedDealer]:
    """What would come of a move, under fixed luck."""
    after, dealer = state.copy(), ScriptedDealer(sample_dealer().numbers)
    game.play(after, move, dealer)
    return after, dealer


def _in_public(game: Game, after: State, dealer: ScriptedDealer, with_events: bool) -> Hashable:
    return frozen([seen_by(game, after, NOBODY), [event.seen_by(NOBODY) for event in dealer.events if with_events]])


def lookalike(game: Game, state: State, move: Any, with_events: bool = True) -> Any:
    """Another move that does something else, and yet leaves the rest of the table seeing the same; or None."""
    after, dealer = tried(game, state, move)
    shown, offered = _in_public(game, after, dealer, with_events), in_order(game.moves(state))
    guess = state.copy()  # The last card of a hand has no alternative, but the others do not know which it is.
    game.redeal(guess, (state.seat + 1) % game.players, sample_dealer(1))
    unoffered = [other for other in in_order(game.moves(guess)) if other not in offered]
    for position, moves in ((state, offered), (guess, unoffered)):
        alike = [other for other in moves if other != move and verb_of(other) == verb_of(move)]
        for other in alike[:_MOST_ALTERNATIVES]:
            result, other_dealer = tried(game, position, other)
            if _in_public(game, result, other_dealer, with_events) == shown and frozen(vars(result)) != frozen(
                vars(after)
            ):
                return other
    return None
