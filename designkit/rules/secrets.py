"""What a seat may see. Boards, logs, the poke form, graphs and observations all ask `seen_by`."""

import contextlib
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from designkit.base.errors import BrokenGameError
from designkit.base.words import plain
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer
from designkit.rules.declarations import source_of
from designkit.rules.memory import memories_of, sure_of
from designkit.rules.parts import parts_of
from designkit.rules.pieces import name_of
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.state import State, copied, fields_in, frozen

if TYPE_CHECKING:
    from designkit.rules.game import Game

NOBODY = -1
"""A viewer who has no seat, and sees only what all see."""
_PROBES, _FEW_PROBES = 24, 2
Unseen = set[tuple[str, Any]]
"""Fields, each with the key of the part that is out of sight, or None for all of it."""


@dataclass(frozen=True)
class Hidden:
    """Stands for what a seat may not see. `size` is None for a single thing. `known` are things sure to be among them."""

    size: int | None = None
    known: tuple[Any, ...] = field(default=(), repr=False, hash=False)

    def __str__(self) -> str:
        if self.known and self.size:
            rest = self.size - len(self.known)
            return ", ".join(map(plain, self.known)) + (f" and {rest} hidden" if rest else ", in a hidden order")
        return "hidden" if self.size is None else f"{self.size} hidden" if self.size else "empty"


def is_counts(value: Any) -> bool:
    return isinstance(value, dict) and all(type(count) is int and count >= 0 for count in value.values())


def size_of(value: Any) -> int | None:
    if is_counts(value):
        return sum(value.values())
    return len(value) if isinstance(value, list | set | frozenset | deque) else None


def is_piles(value: Any) -> bool:
    """Several piles in one field, as a list or a dict of them. A dict that is not of counts is one card."""
    piles = value if isinstance(value, list) else value.values() if isinstance(value, dict) else ()
    for pile in piles:
        if type(pile) is not list and (type(pile) is str or not (isinstance(pile, deque) or is_counts(pile))):
            return False
    return bool(piles)


def things_in(value: Any) -> list[Any]:
    """The cards of a pile, a hand or a dict of counts; or the one card that it is."""
    if type(value) is list:
        return value
    if is_counts(value):
        return list(Counter(value).elements())
    return [] if value is None else [value] if size_of(value) is None else list(value)


def entries(state: State, name: str) -> list[tuple[Any, Any]]:
    """Those of a field that is declared to have one a seat."""
    value = getattr(state, name)
    if isinstance(value, list) or (isinstance(value, dict) and all(type(seat) is int for seat in value)):
        return parts_of(value) or []
    raise BrokenGameError(
        f"state.{name} is declared as dk.{state._declared[name].kind}(), so it needs an entry a seat: a list, or a "
        f"dict by seat number. It is {value!r:.60}."
    )


def has_entry_a_seat(value: Any, players: int) -> bool:
    if isinstance(value, dict):
        return value.keys() == set(range(players))
    return isinstance(value, list) and len(value) == players


def guess_seat_fields(game: "Game") -> frozenset[str]:
    """Those that open with an entry a seat, and do so for another number of seats too."""
    variants = [game]
    for players in (game.players + 1, game.players - 1) if "players" in game.rules else ():
        with contextlib.suppress(Exception):  # The game may not be for that many.
            variants[1:] = [game.but(players=players)]
    found = []
    for variant in variants:
        with contextlib.suppress(Exception):
            fields = vars(variant.setup(sample_dealer()))
            found.append({name for name, value in fields.items() if has_entry_a_seat(value, variant.players)})
    return frozenset(set.intersection(*found) if found else ())


def seat_fields(game: "Game", state: State) -> set[str]:
    """The fields that have an entry a seat. Unless the state declares one as `per_seat`, open ones are inferred."""
    declared = state._declared
    names = {name for name, each in declared.items() if each.kind != "hidden"}
    names |= {pile for name in names if declared[name].kind == "private" and (pile := source_of(declared, name))}
    names -= {name for name in names if declared[name].kind == "hidden" and not is_piles(getattr(state, name))}
    if not any(each.kind == "per_seat" for each in declared.values()):
        guessed = game._seat_fields - declared.keys()
        names |= {name for name in guessed if has_entry_a_seat(getattr(state, name, None), game.players)}
    return names


def places_in(state: State, name: str) -> dict[Any, Any]:
    """A declared field's entries or piles by key; or else the whole of it, under None."""
    value = getattr(state, name)
    if state._declared[name].kind != "hidden":
        return dict(entries(state, name))
    return dict(parts_of(value) or ()) if is_piles(value) else {None: value}


def secret_places(state: State) -> dict[tuple[str, Any], Any]:
    """Each part of the hidden and private fields, by field and key."""
    names = (name for name, each in state._declared.items() if each.kind in ("hidden", "private"))
    return {(name, key): part for name in names for key, part in places_in(state, name).items()}


def open_fields(state: State) -> dict[str, Any]:
    """Those of the designer's own that all can see."""
    skipped = {"seat", "turn", "outcome", *getattr(state, "_FLOW", ())}
    skipped.update(name for name, each in state._declared.items() if each.is_secret)
    return {name: value for name, value in fields_in(state).items() if name not in skipped}


def declared_unseen(state: State, seat: int) -> Unseen:
    unseen: Unseen = set()
    for name, each in state._declared.items():
        parts = [(key, part) for key, part in places_in(state, name).items() if not each.shows(key, seat)]
        # That a place is empty is there for all to see, unless None is one of the things that it can hold.
        shows_none = each.kind != "sealed" and None not in (each.among or ())
        unseen |= {(name, key) for key, part in parts if part is not None or not shows_none}
    if state._memory:
        unseen -= {place for place, part in secret_places(state).items() if knows_whole(state, seat, place, part)}
    return unseen


def knows_whole(state: State, seat: int, place: tuple[str, Any], part: Any) -> bool:
    """Whether the seat remembers all that is there: and of a hidden pile, its order too."""
    names, is_pile = [name_of(thing) for thing in things_in(part)], state._declared[place[0]].kind == "hidden"
    return any(
        not each.gone and (list(each.names) == names if is_pile else Counter(each.names) == Counter(names))
        for each in memories_of(state, seat, place)
    )


def _known(state: State, seat: int, place: tuple[str, Any], part: Any) -> tuple[Any, ...]:
    sure, things = sure_of(state, seat, place), {name_of(thing): thing for thing in things_in(part)}
    there = Counter(map(name_of, things_in(part)))
    return tuple(sorted((copied(things[name]) for name in (sure & there).elements()), key=str))


def is_same(one: Any, other: Any) -> bool:
    with contextlib.suppress(ValueError):  # An array has no one answer.
        if one == other:
            return True
    return frozen(one) == frozen(other)


def differing(one: dict[str, Any], other: dict[str, Any]) -> list[str]:
    return [name for name, value in one.items() if name != "_memory" and not is_same(value, other.get(name))]


def redeals_undeclared_fields(game: "Game") -> bool:
    """Whether the game's own `redeal` is seen, in random play, to change a field that declares nothing."""
    with contextlib.suppress(Exception):
        positions = enumerate(sample_positions(game, 3, 120))
        return any(_probed_unseen(game, state, at // 3 % game.players, 1) for at, state in positions if at % 3 == 0)
    return True


def _probed_unseen(game: "Game", state: State, seat: int, probes: int) -> Unseen:
    """For fields that declare nothing: the parts that the game's own `redeal` is seen to change."""
    unseen: Unseen = set()
    fields = {name: value for name, value in fields_in(state).items() if name not in state._declared}
    for attempt in range(probes):
        guess = state.copy()
        game.redeal(guess, seat, SeededDealer(stream(b"secrets", attempt, 0)))
        for name, value in fields.items():
            if is_same(other := getattr(guess, name), value):
                continue
            if _goes_by_seat(game, name, value) and _keys(other) == _keys(value):
                unseen |= {(name, key) for key in _keys(value) if frozen(value[key]) != frozen(other[key])}
            else:
                unseen.add((name, None))
    return unseen


def _keys(value: Any) -> list[Any]:
    return [key for key, _ in parts_of(value) or ()]


def _goes_by_seat(game: "Game", name: str, value: Any) -> bool:
    by_number = isinstance(value, dict) and value.keys() <= set(range(game.players))
    return by_number or (name in game._seat_fields and has_entry_a_seat(value, game.players))


def unseen_by(game: "Game", state: State, seat: int | None) -> Unseen:
    if seat is None:
        return set()
    unseen = declared_unseen(state, seat)
    if game._has_own_redeal:
        # A designer's redeal expects a real seat, so a bystander is kept from what any seat is kept from.
        for one in range(game.players) if seat == NOBODY else [seat]:
            is_likely = not state._keeps_secrets or game._redeals_undeclared_fields
            if is_likely or _probed_unseen(game, state, one, _FEW_PROBES):
                unseen |= _probed_unseen(game, state, one, _PROBES)
    return unseen


def masked(state: State, unseen: Unseen, seat: int = NOBODY) -> dict[str, Any]:
    fields = fields_in(state.copy())
    for name, key in unseen:
        value, is_pick = getattr(state, name), name in state._declared and state._declared[name].kind == "sealed"
        part = value if (name, None) in unseen else value[key]
        known = _known(state, seat, (name, key), part) if state._memory else ()
        if (name, None) in unseen:
            fields[name] = Hidden(size_of(part), known)
        else:
            fields[name][key] = Hidden(None if is_pick else size_of(part), known)
    return fields


def seen_by(game: "Game", state: State, seat: int | None) -> dict[str, Any]:
    """The position's fields, with a `Hidden` for each part that the seat may not see. None sees everything.

    `state` is a position of the `game`, and `seat` counts from 0.
    """
    return masked(state, unseen_by(game, state, seat), NOBODY if seat is None else seat)
