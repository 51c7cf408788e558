"""Choices made at once."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from designkit.base.errors import BrokenGameError
from designkit.base.words import listed, seat_name
from designkit.rules.dealer import in_order
from designkit.rules.state import State

if TYPE_CHECKING:
    from designkit.rules.game import Game


def sealed_field(state: State) -> str | None:
    return state._sealed_field


def seal(game: "Game", state: Any, move: Any, seats: Iterable[int] | None = None) -> dict[int, Any] | None:
    """Keeps the deciding seat's move secret, and asks the next of `seats`, which is all of them by default.

    It returns None until the last has chosen, and then every pick by seat. `state.seat` is then back at the seat
    that chose first, and a turn has been counted.
    Give it the `game`, and the `state` and `move` that `play` was given.
    """
    if (name := sealed_field(state)) is None:
        raise BrokenGameError(
            f"dk.seal needs somewhere to keep the choices. Give {type(state).__name__} a field: picks: dict = dk.sealed()"
        )
    picks, choosing = getattr(state, name), list(range(game.players)) if seats is None else in_order(seats)
    if state.seat not in choosing or not set(choosing) <= set(range(game.players)):
        raise BrokenGameError(
            f"dk.seal was given seats={choosing} while state.seat is {state.seat}. They must be seats from 0 to "
            f"{game.players - 1}, and state.seat must be one of them before they are asked."
        )
    picks[state.seat] = move
    at = choosing.index(state.seat)
    for seat in choosing[at + 1 :] + choosing[:at]:
        if seat not in picks:
            state.seat = seat
            return None
    state.seat, state.turn = next(iter(picks)), state.turn + 1
    setattr(state, name, {})
    return dict(sorted(picks.items()))


def picks_in(state: State) -> dict[int, Any]:
    return getattr(state, name) if (name := sealed_field(state)) else {}


def pick_again(game: "Game", state: State, seat: int, choose: Callable[[list[Any]], Any]) -> None:
    """Each rival's sealed pick becomes one of those open to it. While `choose` is asked, `state.seat` is that rival."""
    if not (picks := picks_in(state)):
        return
    deciding, made = state.seat, picks.copy()
    picks.clear()
    for chooser, move in made.items():
        state.seat = chooser
        picks[chooser] = move if chooser == seat else choose(in_order(game.moves(state)))
    state.seat = deciding


def revealed(before: State, after: State, labels: dict[int, str]) -> str | None:
    """The log's line for a round of sealed choices that this step has completed, if they are to be shown."""
    if not picks_in(before) or picks_in(after):
        return None
    reveal = before._declared[sealed_field(before) or ""].reveal
    if reveal is None:
        reveal = not any(each.kind == "private" for each in before._declared.values())
    choosers = sorted({*picks_in(before), before.seat} & labels.keys())
    return f"Revealed: {listed(f'{labels[seat]} by {seat_name(seat)}' for seat in choosers)}." if reveal else None
