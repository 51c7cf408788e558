"""Sealed choices that are made out of turn. The rules ask seat by seat, so each is held until its seat is asked."""

import contextlib
from typing import Any, NamedTuple

from designkit.base.errors import IllegalMoveError
from designkit.draw.whereabouts import waiting_for
from designkit.play.playthrough import Position
from designkit.rules.flow import PhasedState
from designkit.rules.game import Game, Move
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_dealer
from designkit.rules.sealing import picks_in
from designkit.rules.secrets import differing
from designkit.rules.state import State


class Pick(NamedTuple):
    move: Move
    sealed: Any
    """What the rules keep of it."""
    seconds: float


def start_of_round(position: Position) -> Position:
    """Where the sealed round in hand began. Outside one, it is the position itself."""
    while position.parent and position.kind == "move" and picks_in(position.state):
        position = position.parent
    return position


def sealed_with(position: Position, may_be_over: bool) -> list[Position]:
    """The steps of the sealed round that has led here. Unless it `may_be_over`, only a round that is still in hand counts."""
    if not (picks_in(position.state) or (may_be_over and position.parent and picks_in(position.parent.state))):
        return []
    return position.line[len(start_of_round(position.parent or position).line) :]


def _asking(state: State, seat: int) -> State:
    asked = state.copy()
    asked.seat = seat
    if isinstance(asked, PhasedState) and asked.steps:
        name, _, arguments = asked.steps[-1]
        asked.steps[-1] = name, seat, arguments
    return asked


def _sealed(game: Game, state: State, move: Move) -> Any:
    """A move that does any more than seal a pick could tell on, or depend on, a seat that is yet to choose."""
    after = state.copy()
    game.play(after, move, sample_dealer())
    changed = set(differing(vars(state), vars(after))) - {"seat", "steps", state._sealed_field}
    if changed or state.seat not in picks_in(after):
        raise IllegalMoveError("That move is not a sealed choice, so it must wait for its turn.")
    return picks_in(after)[state.seat]


class EarlyPicks:
    """They belong to one round, and lapse when the table leaves it."""

    def __init__(self) -> None:
        self._round: Position | None = None
        self._picks: dict[int, Pick] = {}

    def held(self, here: Position) -> dict[int, Pick]:
        if (start := start_of_round(here)) is not self._round:
            self._round, self._picks = start, {}
        for seat in picks_in(here.state):  # The designer has chosen for it.
            self._picks.pop(seat, None)
        return self._picks

    def state_at(self, here: Position) -> State:
        """A copy of the position, as it looks with these picks made."""
        state = here.state.copy()
        picks_in(state).update({seat: pick.sealed for seat, pick in self.held(here).items() if seat != state.seat})
        return state

    def choosers(self, here: Position) -> dict[int, State]:
        """Each seat that may choose now, with the position as that seat is asked."""
        if here.state.outcome is not None:
            return {}
        state = self.state_at(here)
        found = {state.seat: state}
        for seat in set(waiting_for(here.game, state)) - {state.seat}:
            with contextlib.suppress(Exception):  # It is then asked in its turn, where any fault is reported.
                asked = _asking(state, seat)
                _sealed(here.game, asked, legal_moves(here.game, asked.copy())[0])
                found[seat] = asked
        return dict(sorted(found.items()))

    def hold(self, here: Position, asked: State, move: Move, seconds: float) -> None:
        self.held(here)[asked.seat] = Pick(move, _sealed(here.game, asked, move), seconds)

    def take_due(self, here: Position) -> Pick | None:
        return None if here.state.outcome else self.held(here).pop(here.state.seat, None)
