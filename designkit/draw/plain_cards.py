"""Cards and tiles that are in no table: a rank and a suit, a colour, or a few words."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from designkit.base.words import labelled, plain
from designkit.draw.lettering import breadth, fitted
from designkit.draw.palette import CARD, INK, SEATS, ink_on, mix
from designkit.draw.spaces import named_paint, paint_for, usual_paint
from designkit.draw.svg import Box, element, group, path, rect, text
from designkit.rules.parts import fields_of, is_record, parts_of
from designkit.rules.piece_names import own_fields

RANKED, SHORT, WORDED, WORDY, TILE = (46, 66), (58, 72), (76, 84), (100, 116), (34, 34)
_SIGNS = {"♥♡": "hearts", "♦♢": "diamonds", "♠♤": "spades", "♣♧": "clubs"}
_SUITS = {
    "hearts": ("#c8433b", "M0 9C-13 0-10-9-4.5-9C-2-9 0-7 0-5C0-7 2-9 4.5-9C10-9 13 0 0 9Z"),
    "diamonds": ("#c8433b", "M0-10L8 0 0 10-8 0Z"),
    "spades": (INK, "M0-10C-13 0-9 6-4.5 6Q-2 6-1 4L-3 10H3L1 4Q2 6 4.5 6C9 6 13 0 0-10Z"),
    "clubs": (INK, "M-3-2A4.6 4.6 0 1 1 3-2A4.6 4.6 0 1 1 1 4L3 10H-3L-1 4A4.6 4.6 0 1 1-3-2Z"),
}
_PAINTS = (*SEATS[:5], "#0f8b8d", "#c8433b", *SEATS[5:])


def words_for(value: Any) -> str:
    """A named tuple has its fields named, as a dataclass does, unless it has wording of its own."""
    if isinstance(value, tuple) and hasattr(value, "_fields") and type(value).__str__ is tuple.__str__:
        return labelled(fields_of(value))
    if isinstance(value, list) and value and is_record(type(value[0])):
        return ", ".join(map(words_for, value))
    return plain(value)


def _french(suit: str) -> str | None:
    word = suit.lower().rstrip("\ufe0f")
    return next((name for signs, name in _SIGNS.items() if word in (*signs, name, name[:-1])), None)


def _is_known(suit: str) -> bool:
    return bool(_french(suit) or named_paint(suit))


def rank_and_suit(piece: Any) -> tuple[str, str] | None:
    """Of a card such as ("9", "clubs"), ("red", 5), "Q♠" or "9 of cups"."""
    if isinstance(piece, str):
        word = piece.replace("\ufe0f", "")
        if len(word) > 1 and (_french(word[-1]) or _french(word[0])):
            return (word[:-1].strip(), word[-1]) if _french(word[-1]) else (word[1:].strip(), word[0])
        parts: list[Any] = word.replace(" of ", " ").split()
        if len(parts) != 2 or not any(part.isdigit() or _french(part) for part in parts):
            return None
    elif (type(piece) is tuple or is_record(type(piece))) and not own_fields(piece):
        parts = [part for _, part in parts_of(piece) or ()]
    else:
        return None
    if len(parts) != 2 or not all(isinstance(part, int | str | Enum) for part in parts):
        return None
    rank, suit = sorted(
        map(plain, parts), key=lambda word: (_is_known(word), not word.lstrip("-").isdigit(), len(word) > 2)
    )
    return None if suit.lstrip("-").isdigit() else (rank, suit)


def _title(piece: Any) -> str:
    return own_fields(piece).get("name") or words_for(piece)


def family_of(piece: Any) -> str:
    """What gives a piece its colour."""
    return found[1] if (found := rank_and_suit(piece)) else _title(piece)


def paints_for(pieces: Iterable[Any]) -> dict[str, str]:
    """A colour for each suit, or each name: its own if it has one, and otherwise one that no other has, while they last."""
    families = sorted({family_of(piece) for piece in pieces if not isinstance(piece, int | float)})
    paints = {name: _SUITS[suit][0] if (suit := _french(name)) else usual_paint(name) for name in families}
    free = [paint for paint in _PAINTS if paint not in paints.values()] or list(_PAINTS)
    others = [name for name in families if not paints[name]]
    return {name: paint for name, paint in paints.items() if paint} | {
        name: free[at % len(free)] for at, name in enumerate(others)
    }


def size_for(pieces: Iterable[Any]) -> tuple[int, int]:
    """The least that suits them all."""

    def needed(piece: Any) -> tuple[int, int]:
        words = found[0] if (found := rank_and_suit(piece)) else _title(piece)
        if breadth(words, True) < 2.3 and (found or not words.isalpha() or len(words) < 3):
            return RANKED
        longest = max(map(breadth, words.split()), default=0)
        return SHORT if len(words) < 12 and longest < 3.9 else WORDED if len(words) < 22 and longest < 6.6 else WORDY

    return max(map(needed, pieces), default=RANKED)


def _paint(piece: Any, paints: dict[str, str]) -> str:
    family = family_of(piece)
    if suit := _french(family):
        return _SUITS[suit][0]
    return paints.get(family) or (INK if isinstance(piece, int | float) else paint_for(family))


def plain_card(piece: Any, size: tuple[float, float], paints: dict[str, str]) -> Box:
    """A rank is at the top, where it shows when cards overlap."""
    (width, height), paint, found = size, _paint(piece, paints), rank_and_suit(piece)
    ink, is_a_colour = mix(paint, INK, 0.55 if ink_on(paint) == INK else 0.15), bool(named_paint(family_of(piece)))
    ground = paint if is_a_colour else CARD if not found or _french(found[1]) else mix(paint, CARD, 0.88)
    ink = ink_on(paint) if is_a_colour else ink
    drawn = [rect(0.5, 0.5, width - 1, height - 1, rx=6, fill=ground, stroke=mix(paint, INK, 0.3), stroke_opacity=0.7)]
    if found:
        drawn.append(fitted(found[0], width - 8, 25, 19, True).drawn(width / 2, 14, fill=ink))
        if suit := _french(found[1]):
            drawn.append(group(path(_SUITS[suit][1], fill=paint), at=(width / 2, height / 2 + 11), scale=1.35))
        else:
            drawn.append(fitted(found[1], width - 5, height - 34, 12).drawn(width / 2, height / 2 + 13, fill=ink))
    elif size == RANKED:
        drawn.append(fitted(_title(piece), width - 8, 30, 22, True).drawn(width / 2, height / 2, fill=ink))
    else:
        band = 0 if is_a_colour or isinstance(piece, int | float) else 14
        drawn += [rect(4, 4, width - 8, band, rx=3, fill=paint)] * bool(band)
        words = fitted(_title(piece), width - 6, height - band - 12, 16, True)
        drawn.append(words.drawn(width / 2, (height + band) / 2, fill=ink))
    return Box(group(element("title", words_for(piece)), drawn), width, height)


def tile(piece: Any, paints: dict[str, str]) -> Box:
    """Its words are on it too, for those who cannot tell its colour."""
    (side, _), paint, found = TILE, _paint(piece, paints), rank_and_suit(piece)
    words = found[0] if found else _title(piece)
    if max(map(breadth, words.split()), default=0) > 4.2 or len(words) > 14:
        face = text(side / 2, side / 2, words[:3] + "…", 11, fill=ink_on(paint))
    else:
        face = fitted(words, side - 2, side - 4, 17 if len(words) < 3 else 10, len(words) < 3).drawn(
            side / 2, side / 2, fill=ink_on(paint)
        )
    square = rect(0.5, 0.5, side - 1, side - 1, rx=5, fill=paint, stroke=mix(paint, INK, 0.4))
    return Box(group(element("title", words_for(piece)), square, face), side, side)
