"""Looking for what tells a seat more than it may know."""

from collections.abc import Callable

from designkit.play.leaks.events import leaks_in_events
from designkit.play.leaks.moves import leaks_in_a_move
from designkit.play.leaks.positions import leaks_in_a_position, leaks_in_the_redeal
from designkit.play.leaks.telltales import leaks_by_telltales
from designkit.play.leaks.undeclared import undeclared_choices, undeclared_secrets
from designkit.rules.game import Game, Move, has_secrets
from designkit.rules.redeal import plan_for
from designkit.rules.sampling import sample_positions
from designkit.rules.state import State


class LeakFinder:
    """`note` takes a kind of problem and its message."""

    def __init__(self, game: Game, note: Callable[[str, str], None]) -> None:
        self.game, self.note, self.looks = game, note, 0
        self.guessed: list[str] = []
        """The secret fields that bots can only guess from random play."""
        self._met_a_secret_move = False

    def look(self, state: State, move: Move) -> None:
        """At a position, and the move that is about to be made in it."""
        game, self.looks = self.game, self.looks + 1
        if has_secrets(game, state):
            rival = (state.seat + 1 + self.looks % max(1, game.players - 1)) % game.players
            found = [
                leak
                for seat in {state.seat, rival}
                for leak in leaks_in_a_position(game, state, move, seat, self.looks)
            ]
        else:
            found = list(undeclared_secrets(game, state, move))
        if game.players > 1:
            found += leaks_in_a_move(game, state, move, is_first=not self._met_a_secret_move)
            self._met_a_secret_move |= game.public_label(state, move) != game.label(state, move)
        for leak in found:
            self.note(*leak)

    def finish(self) -> None:
        """Looks for what shows only over many positions."""
        game, state = self.game, next(sample_positions(self.game, 1, 0), None)
        if state is None:
            return
        found = list(undeclared_choices(game))
        if has_secrets(game, state):
            found += [*leaks_in_events(game), *leaks_in_the_redeal(game, state)]
        if state._keeps_secrets and game.players > 1 and not game._has_own_redeal:
            found += leaks_by_telltales(game)
        if state._keeps_secrets and not game._has_own_redeal:
            self.guessed = plan_for(game, state).guessed
        for leak in found:
            self.note(*leak)
