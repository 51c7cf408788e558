"""A position as the default board takes it apart: places, the heaps in them, and the pieces in those."""

from collections import Counter, deque
from collections.abc import Container, Hashable
from typing import Any

from designkit.draw.plain_cards import rank_and_suit
from designkit.rules.game import Game
from designkit.rules.parts import parts_of
from designkit.rules.piece_names import id_of, own_fields
from designkit.rules.pieces import name_of
from designkit.rules.secrets import Hidden, is_counts, seat_fields
from designkit.rules.state import State, frozen

MOST_SEATS = 12
Place = tuple[str, int | None]
"""A field, and the seat whose entry it is."""


def seated_fields(game: Game, state: State) -> set[str]:
    """Those with an entry a seat. An open pile or grid is not one just because it is as long as there are seats."""

    def is_one_thing(name: str) -> bool:
        declared, parts = state._fields.get(name), [part for _, part in parts_of(getattr(state, name)) or ()]
        if not declared or declared.kind != "shown" or declared.looks in ("track", "words"):
            return False
        if declared.looks in ("map", "nothing"):
            return True
        if declared.looks in ("grid", "hexes"):
            return not all(is_rows(part) or isinstance(part, dict) for part in parts)
        is_a_number_each = not declared.looks and all(type(part) is int for part in parts)
        return not is_a_number_each and not all(map(is_many, parts))

    return {name for name in seat_fields(game, state) if not is_one_thing(name)}


def places_in(fields: dict[str, Any], seated: Container[str]) -> dict[Place, Any]:
    places: dict[Place, Any] = {}
    for name, held in fields.items():
        value = held.tolist() if hasattr(held, "tolist") else held
        if name in seated and (entries := parts_of(value)) is not None:
            places |= {(name, seat): entry for seat, entry in entries}
        elif name not in ("seat", "turn", "outcome"):
            places[name, None] = value
    return places


def is_many(value: Any) -> bool:
    return isinstance(value, list | set | frozenset | deque) or (isinstance(value, dict) and not own_fields(value))


def is_a_space(key: Any) -> bool:
    return type(key) is tuple and len(key) == 2 and type(key[0]) is type(key[1]) is int


def is_rows(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(type(row) in (list, tuple) for row in value)


def heaps_in(value: Any) -> dict[Any, Any] | None:
    """The several piles of one place by key, as a discard pile for each colour; None if it is a single one."""
    if not is_many(value) or not value:
        return None
    if isinstance(value, dict):
        return None if all(type(count) in (int, float) for count in value.values()) else value
    has_heaps = any(is_many(part) or (isinstance(part, Hidden) and part.size is not None) for part in value)
    return dict(parts_of(value) or ()) if has_heaps else None


def pieces_of(value: Any) -> list[Any]:
    """All that can be seen in a place or a heap. A dict of counts gives one of each."""
    if isinstance(value, Hidden):
        return list(value.known)
    if (heaps := heaps_in(value)) is not None:
        return [piece for heap in heaps.values() for piece in pieces_of(heap)]
    if isinstance(value, dict) and is_many(value):
        return list(value)
    pieces = [part for _, part in parts_of(value) or ()] if is_many(value) else [value]
    return [piece for piece in pieces if piece is not None]


def played_by(piece: Any) -> tuple[int, Any] | None:
    """A card that lies beside the seat that played it, as (2, "Q♠") or (2, ("Q", "spades"))."""
    if type(piece) is not tuple or len(piece) != 2 or type(piece[0]) is not int or not 0 <= piece[0] < MOST_SEATS:
        return None
    return piece if isinstance(piece[1], Hidden) or own_fields(piece[1]) or rank_and_suit(piece[1]) else None


def handles_of(piece: Any) -> list[Hashable]:
    """What a move may call a piece: itself, its card's name, or its id."""
    if played := played_by(piece):
        return [frozen(piece), *handles_of(played[1])]
    if not own_fields(piece):
        return [frozen(piece)]
    return [frozen(piece), name_of(piece), *([] if id_of(piece) is None else [("id", id_of(piece))])]


def piece_at(value: Any, index: Any) -> Hashable:
    """The handle of the piece at that place in a list; None if there is none."""
    is_there = type(index) is int and isinstance(value, list) and 0 <= index < len(value) and not heaps_in(value)
    return frozen(value[index]) if is_there else None


def tally(value: Any) -> Counter[Hashable]:
    if is_counts(value):
        return Counter(value)
    return Counter(handle for piece in pieces_of(value) for handle in handles_of(piece))


def cells_of(value: Any) -> dict[Any, Any]:
    """Of a grid: a dict's by their keys, those of rows by (row, column), and a flat list's by their place in it."""
    if isinstance(value, dict):
        return value
    if is_rows(value):
        return {(y, x): cell for y, row in enumerate(value) for x, cell in enumerate(row)}
    return dict(enumerate(value))
