"""The pieces that a state's fields hold, by their `of=`. The board, `check`, `balance` and the box all ask here."""

from collections import Counter, deque
from collections.abc import Container, Hashable, Iterator
from typing import TYPE_CHECKING, Any

from designkit.rules.parts import fields_of, is_record, parts_of
from designkit.rules.state import State, frozen
from designkit.sheets.components import Components

if TYPE_CHECKING:
    from designkit.rules.game import Game

_LOOKS_OF_NAMED_PIECES = ("cards", "pile", "dice", "grid", "hexes")


def kinds_in(state: State) -> dict[str, list[str]]:
    """Each kind of piece, with the fields that hold it."""
    kinds: dict[str, list[str]] = {}
    for name, each in state._fields.items():
        if each.of:
            kinds.setdefault(each.of, []).append(name)
    return kinds


def table_of(game: "Game", kind: str | None) -> Components | None:
    """The table of a kind of piece, which is the game's rule or attribute of that name."""
    table = game.table(kind) if kind and hasattr(game, kind) else None
    return table if isinstance(table, Components) else None


def name_of(piece: Any) -> Hashable:
    """A piece that carries a state of its own, such as damage, goes by its `name`."""
    if type(piece) is str or type(piece) is int:
        return piece
    fields = fields_of(piece) if is_record(type(piece)) else piece if isinstance(piece, dict) else {}
    return frozen(fields.get("name", piece))


def is_counted(state: State, kind: str) -> bool:
    """Whether a number of this kind says how many there are, as of coins, and not which it is, as of cards."""
    for name in kinds_in(state).get(kind, ()):
        each, value = state._fields[name], getattr(state, name)
        places = [part for _, part in parts_of(value) or ()] if each.kind == "private" else [value]
        is_a_secret_pile = each.is_secret and any(isinstance(place, list | set | deque) for place in places)
        if is_a_secret_pile or each.dealt_from or each.among or each.looks in _LOOKS_OF_NAMED_PIECES:
            return False
    return True


def _held(value: Any, counted: str, has_counts: bool, key: Any = None) -> Iterator[tuple[Any, Hashable, int]]:
    """The key that each piece lies under, its name, and how many. `counted` is what bare numbers count, if anything."""
    if value is None or value is False or (isinstance(value, str) and not value):
        return
    if isinstance(value, list | set | frozenset | deque):
        for item in value:
            yield from _held(item, counted, True, key)
    elif isinstance(value, dict) and "name" not in value:
        for label, item in value.items():
            if has_counts and type(item) is int and not (counted and type(label) is not str):
                yield None, frozen(label), item
            else:
                yield from _held(item, counted, True, label)
    elif counted and isinstance(value, int):
        yield None, counted, int(value)
    else:
        yield key, name_of(value), 1


def names_within(value: Any) -> Counter[Hashable]:
    """How many of each thing a value holds, whether or not it is declared to hold pieces."""
    if type(value) is list and all(type(item) is str and item for item in value):
        return Counter(value)
    found: Counter[Hashable] = Counter()
    for _, name, count in _held(value, "", True):
        found[name] += count
    return found


def pieces_in(state: State, field: str, known: Container[Hashable] = ()) -> Counter[Hashable]:
    """How many of each piece a field holds, every seat's together. Of a map, it is the routes that are taken.

    It goes by the pieces that are `known`: a 5 under the key "red" is ("red", 5), and a card paired with a seat is that card.
    """
    each, value = state._fields[field], getattr(state, field)
    if each.looks == "map":
        return Counter(route for route, owner in value.items() if owner is not None)
    counted = each.of if each.of and is_counted(state, each.of) else ""
    has_counts = each.kind in ("hidden", "shown") and each.looks not in ("grid", "hexes")
    found: Counter[Hashable] = Counter()
    for key, name, count in _held(value, counted, has_counts):
        is_by_a_seat = type(name) is tuple and len(name) == 2 and int in map(type, name) and name not in known
        readings = ((key, name), (name, key), *(name[::-1] if is_by_a_seat else ()))  # type: ignore[index]
        found[next((each for each in readings if each in known), name)] += count
    return found


def census(state: State, known: Container[Hashable] = ()) -> dict[str, Counter[Hashable]]:
    """For each kind that moves from place to place, how many there are of each piece."""
    totals: dict[str, Counter[Hashable]] = {}
    for kind, fields in kinds_in(state).items():
        if all(state._fields[name].looks != "map" for name in fields):
            totals[kind] = Counter()
            for name in fields:
                totals[kind].update(pieces_in(state, name, known))
    return totals
