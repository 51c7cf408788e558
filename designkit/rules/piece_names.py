"""A move may hold a piece's id. People know the piece by its card."""

import contextlib
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

from designkit.base.words import capital, plain
from designkit.rules.dealer import in_order
from designkit.rules.parts import ATOMS, fields_of, is_record, parts_of, with_parts
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.secrets import NOBODY, seen_by
from designkit.rules.state import State, fields_in

if TYPE_CHECKING:
    from designkit.rules.game import Game

Slot = tuple[Hashable, int]
"""A kind of move, and a place in it."""
_GAMES, _STEPS = 4, 150


def own_fields(piece: Any) -> dict[str, Any]:
    """Those of a piece that has a state of its own, which is a record or a dict with a name. Any other has none."""
    fields = fields_of(piece) if is_record(type(piece)) else piece if isinstance(piece, dict) else {}
    return fields if isinstance(fields.get("name"), str) else {}


def id_of(piece: Any) -> int | str | None:
    found = own_fields(piece).get("id")
    return found if type(found) in (int, str) else None


def kind_of(move: Any) -> Hashable:
    """Moves of one kind have the same verb and length."""
    if not isinstance(move, tuple):
        return type(move).__name__
    return move[0] if len(move) > 1 and isinstance(move[0], str) else None, len(move)


def _parts(move: Any) -> tuple[Any, ...]:
    return move if isinstance(move, tuple) else (move,)


def _with_ids(value: Any) -> Iterator[Any]:
    if id_of(value) is not None:
        yield value
        return
    items = value if isinstance(value, list | deque) else [item for _, item in parts_of(value) or ()]
    if not ATOMS.issuperset(map(type, items)):
        for item in items:
            yield from _with_ids(item)


def names_by_id(fields: dict[str, Any]) -> dict[Any, str]:
    """What each piece in these fields goes by. One that has a namesake among them also has its id, as in "Grub #7"."""
    names: dict[Any, set[str]] = defaultdict(set)
    for piece in _with_ids(list(fields.values())):
        names[id_of(piece)].add(own_fields(piece)["name"])
    copies: dict[str, list[Any]] = defaultdict(list)
    for number, (name, *others) in names.items():
        copies[name] += [] if others else [number]  # An id that two pieces share names neither.
    return {number: f"{name} #{number}" if len(ids) > 1 else name for name, ids in copies.items() for number in ids}


def _renumbered(value: Any) -> Any:
    if (parts := parts_of(value)) is None:
        return value
    if (number := id_of(value)) is not None:
        other = f"{number}'" if isinstance(number, str) else number + 1_000_003
        return with_parts(value, [(key, other if key == "id" else part) for key, part in parts])
    return with_parts(value, [(key, _renumbered(part)) for key, part in parts])


def _offered_under_other_ids(game: "Game", state: State) -> set[tuple[Slot, Any]]:
    twin = state.copy()
    with contextlib.suppress(Exception):  # The rules may look a piece up by an id that is kept elsewhere.
        vars(twin).update({name: _renumbered(value) for name, value in fields_in(twin).items() if name != "outcome"})
        return {((kind_of(move), at), part) for move in game.moves(twin) for at, part in enumerate(_parts(move))}
    return set()


def id_slots(game: "Game") -> frozenset[Slot]:
    """The places in moves that always held an id in sample play, and that followed the pieces when they were renumbered.

    A word, such as "hero", may stand in for a number there.
    """
    held, refuted = set[Slot](), set[Slot]()
    with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
        for state in sample_positions(game, _GAMES, _STEPS):
            if state.outcome is not None:
                continue
            ids = set(map(id_of, _with_ids(list(fields_in(state).values()))))
            regardless = _offered_under_other_ids(game, state) if ids else set()
            for move in in_order(game.moves(state)):
                for at, part in enumerate(_parts(move)):
                    slot = kind_of(move), at
                    if type(part) in (int, str) and part in ids:
                        (refuted if (slot, part) in regardless else held).add(slot)
                    elif type(part) is int:
                        refuted.add(slot)
    return frozenset(held - refuted)


def _slots_with_ids(game: "Game", state: State, move: Any) -> list[int]:
    ids = set(map(id_of, _with_ids(list(fields_in(state).values()))))
    slots = [at for at, part in enumerate(_parts(move)) if ids and type(part) in (int, str) and part in ids]
    return [at for at in slots if (kind_of(move), at) in game._id_slots]


def _secret_ids(game: "Game", state: State) -> set[Any]:
    return names_by_id(fields_in(state)).keys() - names_by_id(seen_by(game, state, NOBODY)).keys()


def without_secret_names(game: "Game", state: State, move: Any) -> str | None:
    """What the others are told, if the move holds the id of a piece that is out of sight both before and after it."""
    if not state._keeps_secrets or not (slots := _slots_with_ids(game, state, move)):
        return None
    if secret := {_parts(move)[at] for at in slots} & _secret_ids(game, state):
        with contextlib.suppress(Exception):  # Until the fault is reported, nothing is given away.
            game.play(after := state.copy(), move, sample_dealer())
            secret &= _secret_ids(game, after)
    if not secret:
        return None
    return capital(
        " ".join(
            "a hidden piece" if at in slots and part in secret else plain(part) for at, part in enumerate(_parts(move))
        )
    )


def move_in_words(game: "Game", state: State, move: Any) -> str:
    """With a name for each id of a piece that the mover sees. All read the log, so only open copies are told apart."""
    if not (slots := _slots_with_ids(game, state, move)):
        return plain(move)
    names = names_by_id(seen_by(game, state, state.seat)) | names_by_id(seen_by(game, state, NOBODY))
    words = [names.get(part, plain(part)) if at in slots else plain(part) for at, part in enumerate(_parts(move))]
    first = slots[0] + 1
    return " ".join(words[:first]) + "".join(
        f" → {each}" if (kind_of(move), at) in game._id_slots else f" {each}"
        for at, each in enumerate(words[first:], first)
    )
