"""Editing a position, and checking that the rules can carry on from it."""

import types
import typing
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from designkit.base.errors import DesignkitError, PositionError, suggest
from designkit.base.words import capital, listed, plain, seat_name, spoken
from designkit.draw.position import picture_of
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer
from designkit.rules.game import Game
from designkit.rules.memory import keep_only
from designkit.rules.naming import rule_in_words, table_in_words
from designkit.rules.referee import check_outcome, legal_moves, opening
from designkit.rules.secrets import seat_fields
from designkit.rules.state import State, copied, fields_in

_NAMES = {int: "a whole number", float: "a number", str: "text", bool: "True or False", type(None): "None"}


def field_types(state: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(type(state))
    except NameError:  # An annotation names something that is out of reach, so the fields go unchecked.
        return {}


def poked(game: Game, state: State, changes: Mapping[str, Any]) -> State:
    if not changes:
        raise PositionError(f"Say what to poke, as poke(field=value). The fields are {listed(fields_in(state))}.")
    result, fields = state.copy(), fields_in(state)
    keep_only(result, lambda memory: memory.field not in changes)
    for name, value in changes.items():
        if name not in fields:
            raise PositionError(f'The position has no field "{name}". {suggest(name, fields)}')
        setattr(result, name, copied(value))
    # Games are often looser than their annotations; only a field that kept to its type is held to it.
    hints = field_types(state)
    # With a fixed number of seats, a list of that length may be so by chance.
    by_seat = {name for name in seat_fields(game, state) if "players" in game.rules or name in state._declared}
    for name, value in changes.items():
        wrong = misfit(value, hints.get(name), spoken(name), name in by_seat)
        if wrong and not misfit(getattr(state, name), hints.get(name), name):
            raise PositionError(capital(wrong))
        if name in by_seat:
            _check_seats(game, name, getattr(state, name), value)
    game.tidy(result)
    check_position(game, result)
    return result


def _check_seats(game: Game, name: str, old: Any, new: Any) -> None:
    """A list with an entry a seat stays so."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == game.players != len(new):
        raise PositionError(f"{name} needs one entry for each of the {game.players} seats, not {len(new)}.")


def _sample(game: Game) -> State:
    return opening(game, SeededDealer(stream(b"sample", 0, 0)))


def misfit(value: Any, hint: Any, place: str, is_by_seat: bool = False) -> str | None:
    """Why a value is not of its annotated type, or None if it is. Its parts are named as the poke form has them."""
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin is typing.Literal:
        return None if value in arguments else f"{place} cannot be {value!r}. {suggest(value, arguments)}"
    if origin in (typing.Union, types.UnionType):
        reasons = [misfit(value, option, place, is_by_seat) for option in arguments]
        return reasons[0] if all(reasons) else None
    if origin is Any or not isinstance(origin, type):
        return None
    wanted = tuple if issubclass(origin, tuple) else {int: Integral, float: Real}.get(origin, origin)
    if not isinstance(value, wanted) or (isinstance(value, bool) and origin in (int, float)):
        return f"{place} must be {_NAMES.get(origin, f'a {origin.__name__}')}, not {value!r:.60}."
    parts: list[tuple[Any, Any, str]] = []

    def inside(key: Any, words: str) -> str:
        return f"{seat_name(key)}'s {place}" if is_by_seat and type(key) is int else f"{words} in {place}"

    if isinstance(value, dict) and len(arguments) == 2:
        parts += [(key, arguments[0], f"each name in {place}") for key in value]
        parts += [(item, arguments[1], inside(key, plain(key))) for key, item in value.items()]
    elif isinstance(value, list | set | frozenset) and arguments:
        parts += [(item, arguments[0], inside(at, f"item {at + 1}")) for at, item in enumerate(value)]
    return next(filter(None, (misfit(*part) for part in parts)), None)


def check_position(game: Game, state: State, earlier: Game | None = None) -> None:
    """Raises PositionError unless `game` can carry on from `state`, which `earlier` rules may have made."""
    lead = "This position does not fit the new rules. " if earlier else ""
    if earlier and earlier.players != game.players:
        raise PositionError(f"{lead}It has {earlier.players} seats, and they have {game.players}. Start a new game.")
    if (
        earlier
        and type(earlier) is not type(game)
        and (lacking := fields_in(_sample(game)).keys() - vars(state).keys())
    ):
        raise PositionError(f"{lead}It has no {listed(sorted(lacking))}. Start a new game.")
    if state.seat not in range(game.players):
        raise PositionError(f"seat must be from 0 to {game.players - 1}, not {state.seat!r}.")
    if state.turn < 1:
        raise PositionError(f"turn counts from 1, so it cannot be {state.turn}.")
    try:
        fault = next(iter(game.faults(state.copy()) or ()), None)
        if not fault:
            if state.outcome is not None:
                check_outcome(state.outcome, game.players)
            legal_moves(game, state.copy())
            picture_of(game, state.copy())
    except Exception as error:
        reason = error if isinstance(error, DesignkitError) else f"{type(error).__name__}: {error}"
        raise PositionError(f"{lead or 'The rules cannot carry on from that position. '}{reason}") from error
    if fault:
        raise PositionError(lead + fault)


def rule_changes(old: Game, new: Game) -> str:
    """How one game differs from another, in words that can follow "with"."""
    before = old.rule_values()
    changes = [
        table_in_words(name, new.table(name), old.table(name)) if new.rules[name].read else rule_in_words(name, value)
        for name, value in new.rule_values().items()
        if name in before and before[name] != value
    ]
    if type(old) is not type(new):
        changes.insert(0, type(new).__name__)
    return listed(changes) or "the same rules"
