"""Looking ahead for one seat, from a guess at what it cannot see."""

from typing import Any

from designkit.play.expand import BlindDealer
from designkit.rules.chance import stream
from designkit.rules.game import Game, Move
from designkit.rules.parts import parts_of
from designkit.rules.secrets import NOBODY, declared_unseen, masked, unseen_by
from designkit.rules.state import State, frozen


class Guess:
    """`state` is the same for any two positions that look alike to the seat."""

    def __init__(self, game: Game, state: State, seat: int) -> None:
        self.game, self.seat, self.state = game, seat, state.copy()
        self.is_possible = seat != NOBODY or not game._has_own_redeal  # A designer's redeal expects a real seat.
        if self.is_possible:
            game.redeal(self.state, seat, BlindDealer(stream(b"guess", 0, 0)))
        # Trying a redeal out on every position ahead would be slow, and they hold no real secret.
        self._undeclared = {part for part in unseen_by(game, self.state, seat) if part[0] not in state._declared}

    def _unseen(self, state: State) -> set[tuple[str, Any]]:
        return declared_unseen(state, self.seat) | {
            (name, key)
            for name, key in self._undeclared
            if key is None or key in dict(parts_of(getattr(state, name)) or ())
        }

    def seen(self, state: State) -> dict[str, Any]:
        return masked(state, self._unseen(state), self.seat)

    def label(self, state: State, move: Move) -> str:
        return (self.game.label if state.seat == self.seat else self.game.public_label)(state, move)

    def touches_secrets(self, before: State, after: State) -> bool:
        def secrets(state: State) -> dict[tuple[str, Any], Any]:
            fields = vars(state)
            return {
                (name, key): frozen(fields[name] if key is None else fields[name][key])
                for name, key in self._unseen(state)
            }

        return secrets(before) != secrets(after)
