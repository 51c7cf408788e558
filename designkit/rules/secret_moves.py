"""Choices made at once, and other moves that the rest of the table may not learn of."""

import contextlib
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any

from designkit.base.errors import BrokenGameError
from designkit.base.words import capital, listed, seat_name, spoken
from designkit.rules.dealer import ScriptedDealer, in_order
from designkit.rules.parts import walk
from designkit.rules.sampling import sample_dealer
from designkit.rules.secrets import NOBODY, seen_by
from designkit.rules.state import State, frozen

if TYPE_CHECKING:
    from designkit.rules.game import Game

_MOST_ALTERNATIVES = 8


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


def tried(game: "Game", state: State, move: Any) -> tuple[State, ScriptedDealer]:
    """What would come of a move, under fixed luck."""
    after, dealer = state.copy(), ScriptedDealer(sample_dealer().numbers)
    game.play(after, move, dealer)
    return after, dealer


def _in_public(game: "Game", after: State, dealer: ScriptedDealer, with_events: bool) -> Hashable:
    return frozen([seen_by(game, after, NOBODY), [event.seen_by(NOBODY) for event in dealer.events if with_events]])


def verb_of(move: Any) -> str | None:
    return move[0] if isinstance(move, tuple) and len(move) > 1 and isinstance(move[0], str) else None


def lookalike(game: "Game", state: State, move: Any, with_events: bool = True) -> Any:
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


def public_wording(game: "Game", state: State, move: Any) -> str | None:
    """What the others are told of a secret move; None for a move that is made in the open."""
    if not state._keeps_secrets or game.players == 1:
        return None
    with contextlib.suppress(Exception):  # A fault in the rules is reported when the move is really made.
        if sealed_field(state) and picks_in(tried(game, state, move)[0]) != picks_in(state):
            return "Chooses in secret"
        if any(each.kind in ("private", "hidden") for each in state._declared.values()):
            if lookalike(game, state, move) is None:
                return None
            verb = verb_of(move)
            # In a move such as ("hearts", 7), the first word is part of the secret.
            is_card = any(frozen(move) == frozen(part) for part in walk(vars(state)))
            return f"{capital(spoken(verb))}, in secret" if verb and not is_card else "Chooses in secret"
    return None
