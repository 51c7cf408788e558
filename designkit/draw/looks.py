"""How the default board draws a field: as it is declared, or else as what it seems to be."""

import math
import re
from typing import Any

from designkit.base.errors import BrokenGameError
from designkit.draw.decks import deck_with
from designkit.draw.holdings import Place, heaps_in, is_a_space, is_many, is_rows, pieces_of, played_by
from designkit.draw.plain_cards import rank_and_suit
from designkit.draw.survey import survey_of
from designkit.rules.game import Game
from designkit.rules.parts import is_record
from designkit.rules.piece_names import own_fields
from designkit.rules.pieces import is_counted, table_of
from designkit.rules.secrets import Hidden
from designkit.rules.state import State

_NAMES = {
    "dice": r"dice|die|rolls?|rolled|cups?",
    "track": r"scores?|points|vps?|victory|pawns?|positions?|banked|prestige|fame|glory",
    "deck": r"decks?|stock|bag|library|libraries",
    "pile": r"piles?|discards?|discarded|graveyard|trash",
    "hexes": r"hex|hexes",
    "grid": r"board|grid|cells|squares",
    "cards": r"hands?|cards|played|tableaus?|tricks?|market|row|display|offer|table|tiles",
}
_NEEDS = {
    "pile": "a list, a set or a dict of pieces",
    "market": "a dict from each thing to how many there are",
    "dice": "a face, or a list of faces",
    "track": "a number, or one a seat",
    "grid": "a list of rows, a list whose length is a square, or a dict by (x, y)",
    "hexes": "a dict by (q, r)",
    "map": "a dict from a route's name to the seat that owns it",
}


def _is_a_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _is_square(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) > 3 and math.isqrt(len(value)) ** 2 == len(value)


def _can_be(look: str, value: Any) -> bool:
    match look:
        case "pile":
            return is_many(value) or type(value) is tuple
        case "market":
            return isinstance(value, dict) and all(map(_is_a_number, value.values()))
        case "dice":
            return not isinstance(value, dict) or heaps_in(value) is not None or not value
        case "track":
            return _is_a_number(value) or (type(value) is list and bool(value) and all(map(_is_a_number, value)))
        case "grid":
            return is_rows(value) or _is_square(value) or value == [] or _can_be("hexes", value)
        case "hexes":
            return isinstance(value, dict) and all(map(is_a_space, value))
        case "map":
            return isinstance(value, dict)
    return True


def look_of(game: Game, state: State, place: Place, value: Any) -> str:
    """One of the looks that can be declared, or "deck" for a pile that lies face down."""
    declared = state._fields.get(place[0])
    if not declared or not (declared.looks or declared.of):
        return _guessed(game, state, place, value)
    look = declared.looks or _look_of_pieces(game, state, place, value)
    if value is not None and not isinstance(value, Hidden) and not _can_be(look, value):
        raise BrokenGameError(
            f'state.{place[0]} is declared to look like "{look}", which needs {_NEEDS[look]}. It is {value!r:.60}.'
        )
    return "deck" if look == "pile" and declared.kind == "hidden" else look


def _look_of_pieces(game: Game, state: State, place: Place, value: Any) -> str:
    declared = state._fields[place[0]]
    kind = declared.of or ""
    if declared.kind == "hidden":
        return "pile" if isinstance(value, Hidden) and value.size is not None or is_many(value) else "cards"
    if value and _can_be("hexes", value):
        return "grid"
    if _can_be("market", value) and value:
        return "market"
    if kind in ("cards", "tiles", "dice"):
        return kind
    are_numbers = all(map(_is_a_number, pieces_of(value)))
    return "words" if are_numbers and is_counted(state, kind) and not table_of(game, kind) else "cards"


def _guessed(game: Game, state: State, place: Place, value: Any) -> str:
    (name, seat), declared = place, state._declared.get(place[0])
    items = pieces_of(list(value) if type(value) is tuple else value)
    words = name.lower().split("_")
    called = next((look for look, names in _NAMES.items() if any(re.fullmatch(names, word) for word in words)), "")
    is_secret = bool(declared and declared.is_secret)
    if declared and declared.kind == "sealed":
        return "cards" if isinstance(value, Hidden) or deck_with(game, value) else "words"
    is_dice = called == "dice" or (declared and declared.among == tuple(range(1, 7)))
    if is_dice and all(type(item) in (int, str) for item in items) and not isinstance(value, dict):
        return "dice"
    is_a_deck = called in ("deck", "pile") or seat is None
    if isinstance(value, Hidden):
        return "deck" if value.size is not None and is_a_deck else "cards"
    if _can_be("hexes", value) and (value or called in ("grid", "hexes")):
        return "hexes" if called == "hexes" else "grid"
    if called == "grid" and _is_square(value) and not is_rows(value):
        return "grid"
    is_even = is_rows(value) and len(value) > 1 and isinstance(value[0], list) and len(set(map(len, value))) == 1
    if is_even and value[0] and called in ("", "grid") and name not in survey_of(game).trials.ragged:
        return "grid"
    if called == "track" and seat is not None and _is_a_number(value) and not is_secret:
        return "track"
    if is_many(value) and (called == "deck" or (is_secret and is_a_deck and (called == "pile" or len(items) > 4))):
        return "deck"
    if is_many(value) and called == "pile":
        return "pile"
    if _can_be("market", value) and value:
        could_be_owners = seat is None and game.players > 1 and all(n in range(game.players) for n in value.values())
        return "words" if could_be_owners and name not in survey_of(game).trials.beyond_seats else "market"
    if type(value) is bool or value is None or (isinstance(value, dict) and is_many(value) and not _has_piles(value)):
        return "words"
    if any(deck_with(game, item) or own_fields(item) or is_record(type(item)) for item in items):
        return "cards"
    if not is_many(value):
        return "cards" if declared and declared.dealt_from else "words"
    are_cards = items and all(isinstance(item, str) or rank_and_suit(item) or played_by(item) for item in items)
    return "cards" if are_cards or is_secret or called == "cards" or _has_piles(value) else "words"


def _has_piles(value: Any) -> bool:
    """Lists by name, or lists of which none holds a number."""
    heaps = heaps_in(value) or {}
    are_lists = bool(heaps) and all(isinstance(heap, list | Hidden) for heap in heaps.values())
    return are_lists and (isinstance(value, dict) or not pieces_of(value))
