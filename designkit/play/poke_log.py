"""What a poke changed, in words."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from designkit.base.words import listed, plain, seat_name, spoken
from designkit.play.log import Line
from designkit.rules.game import Game
from designkit.rules.parts import is_record, parts_of
from designkit.rules.secrets import NOBODY, Hidden, seat_fields, seen_by
from designkit.rules.state import State, frozen

_SHORT, _MOST_CHANGES = 60, 4


def title_of(value: Any) -> str:
    """A record that is longer than a card goes by its first field, which is usually its name."""
    parts = parts_of(value) if is_record(type(value)) else None
    return parts[0][1] if parts and len(parts) > 2 and isinstance(parts[0][1], str) else plain(value)


def _worded(value: Any) -> str:
    words = plain(value) if isinstance(value, Hidden) else title_of(value)
    return words if len(words) <= _SHORT else f"{words[:_SHORT]}…"


def _gained_and_lost(place: str, old: list[Any], new: list[Any]) -> Iterator[str]:
    by_mark = {frozen(item): item for item in old + new}
    before, after = Counter(map(frozen, old)), Counter(map(frozen, new))
    for verb, marks in (("gains", after - before), ("loses", before - after)):
        if marks:
            yield f"{place} {verb} {listed((_worded(by_mark[mark]) for mark in marks.elements()), most=4)}"
    if before == after:
        yield f"{place} into another order"


def _changes(place: str, old: Any, new: Any, by_seat: bool = False) -> Iterator[str]:
    if frozen(old) == frozen(new):
        return
    before, after = parts_of(old), parts_of(new)
    if before is None or after is None or type(old) is not type(new) or type(new) in (tuple, Hidden):
        yield f"{place} to {_worded(new)}"
        return
    were, are = dict(before), dict(after)
    differing = [key for key in are if key in were and frozen(were[key]) != frozen(are[key])]
    is_keyed = isinstance(new, dict) or is_record(type(new))
    if not is_keyed and not by_seat and (len(were) != len(are) or len(differing) > 2 or isinstance(new, set)):
        yield from _gained_and_lost(place, list(were.values()), list(are.values()))
        return
    if were.keys() != are.keys():
        yield from _gained_and_lost(place, list(were), list(are))
    for key in differing:
        name = spoken(plain(key)) if is_keyed else key + 1
        yield from _changes(f"{seat_name(key)}'s {place}" if by_seat else f"{place} {name}", were[key], are[key])


def changes_between(old: dict[str, Any], new: dict[str, Any], names: list[str], by_seat: set[str]) -> str:
    """As in "Seat 2's hands loses rum; pot to 4", for the fields with those `names`."""
    changes = [words for name in names for words in _changes(spoken(name), old[name], new[name], name in by_seat)]
    if len(changes) > _MOST_CHANGES:
        changes[_MOST_CHANGES:] = [f"and {len(changes) - _MOST_CHANGES:,} more"]
    return "; ".join(changes) or listed(map(spoken, names))


def _sentence(names: list[str], old: dict[str, Any], new: dict[str, Any], by_seat: set[str]) -> str:
    whole = "; ".join(f"{spoken(name)} to {plain(new[name])}" for name in names)
    within = [part for name in names for _, part in parts_of(new[name]) or ()]
    is_flat = all(parts_of(part) is None for part in within) and not any(
        isinstance(new[name], Hidden) for name in names
    )
    if len(whole) < _SHORT and is_flat and not by_seat & set(names):
        return f"Poked {whole}"
    return f"Poked {changes_between(old, new, names, by_seat)}"


def poke_line(game: Game, old: State, new: State, names: list[str]) -> Line:
    by_seat = seat_fields(game, new)
    public = _sentence(names, seen_by(game, old, NOBODY), seen_by(game, new, NOBODY), by_seat)
    return Line.of(_sentence(names, vars(old), vars(new), by_seat), public)
