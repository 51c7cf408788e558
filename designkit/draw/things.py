"""Cards, piles, dice, tokens and tracks, each as a `Box`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from designkit.base.words import labelled, plain
from designkit.draw import faces
from designkit.draw.decks import Card, Deck
from designkit.draw.lettering import breadth, fitted
from designkit.draw.palette import ACCENT, CARD, FAINT, INK, LINE, PAPER, ink_on, mix
from designkit.draw.pieces import badge, die, pawn
from designkit.draw.spaces import paint_for
from designkit.draw.svg import Box, Svg, element, group, rect, text
from designkit.rules.parts import fields_of, is_record
from designkit.rules.secrets import Hidden

CARD_WIDTH, SMALL = 116, (58, 82)
_SUITS = {"♥": "#c8433b", "♦": "#c8433b", "hearts": "#c8433b", "diamonds": "#c8433b"}


def words_for(value: Any) -> str:
    """A named tuple has its fields named, as a dataclass does, unless it has wording of its own."""
    if isinstance(value, tuple) and hasattr(value, "_fields") and type(value).__str__ is tuple.__str__:
        return labelled(fields_of(value))
    return (
        ", ".join(map(words_for, value))
        if isinstance(value, list) and value and is_record(type(value[0]))
        else plain(value)
    )


def _titled(drawing: Any, words: object, width: float, height: float) -> Box:
    return Box(group(element("title", str(words)), drawing), width, height)


@lru_cache(maxsize=512)
def _face(deck: Deck, name: str, _card: Card) -> Svg:
    return faces.front(deck, deck.by_name[name]).svg


def card_of(deck: Deck, name: str) -> Box:
    (width, height), card = faces.extent(deck), deck.card(row := deck.by_name[name])
    face = (
        faces.front(deck, row).svg if card.picture or deck.face.icons else _face(deck, name, card)
    )  # A picture's file may be saved again.
    about = "\n".join(
        filter(None, [card.name, card.type, card.text, *(f"{what} {figure}" for what, figure in card.numbers)])
    )
    return _titled(group(face, scale=CARD_WIDTH / width), about, CARD_WIDTH, height * CARD_WIDTH / width)


def plain_card(thing: Any) -> Box:
    """For one that is in no table."""
    words = words_for(thing)
    width, height = SMALL if max(map(len, words.split()), default=0) < 8 and len(words) < 16 else (86, 120)
    is_a_rank = len(words) < 4 or isinstance(thing, int)
    paint = next(
        (paint for suit, paint in _SUITS.items() if suit in words.lower()), INK if is_a_rank else paint_for(words)
    )
    drawn = [
        rect(0, 0, width, height, rx=7, fill=mix(paint, CARD, 0.35)),
        rect(3, 3, width - 6, height - 6, rx=5, fill=mix(paint, CARD, 0.94)),
        fitted(words, width - 12, height - 14, 28 if is_a_rank else 17, True).drawn(
            width / 2, height / 2, fill=mix(paint, INK, 0.35)
        ),
    ]
    return Box(drawn, width, height)


def card_back(deck: Deck | None) -> Box:
    if deck is None:
        return Box(group(faces.plain_back(SMALL[0] * 2, SMALL[1] * 2), scale=0.5), *SMALL)
    width, height = faces.extent(deck)
    return Box(group(faces.back(deck), scale=SMALL[0] / width), SMALL[0], height * SMALL[0] / width)


def resized(thing: Box, width: float) -> Box:
    return Box(group(thing, scale=width / thing.width), width, thing.height * width / thing.width)


def lit(thing: Box, is_picked_up: bool = False) -> Box:
    ring = rect(
        -3,
        -3,
        thing.width + 6,
        thing.height + 6,
        rx=9,
        fill="#d2f1ec",
        stroke="#e0a11f" if is_picked_up else ACCENT,
        stroke_width=3,
    )
    return Box([ring, thing], thing.width, thing.height)


def with_count(thing: Box, words: object, is_gone: bool = False) -> Box:
    return Box(
        [group(thing, opacity=0.35 if is_gone else None), badge(thing.width / 2, thing.height + 6, words, INK, 10)],
        thing.width,
        thing.height + 16,
    )


def stack(top: Box | None, count: int, tip: str) -> Box:
    if top is None:
        return Box(
            [
                rect(1, 1, SMALL[0], SMALL[1], rx=7, fill="none", stroke=FAINT, stroke_dasharray="4 3"),
                text(30, 42, "empty", 12, fill=FAINT),
            ],
            64,
            102,
        )
    under = [
        rect(at * 2, at * 2, top.width, top.height, rx=6, fill=PAPER, stroke=FAINT, stroke_width=0.6)
        for at in range(min(count - 1, 3), 0, -1)
    ]
    return with_count(_titled([under, top], tip, top.width + 6, top.height + 4), count)


def fan(back: Box, count: int | None) -> Box:
    """With no count, it is a single thing."""
    shown = min(count or 1, 10)
    edge = rect(0, 0, back.width, back.height, rx=5, fill="none", stroke=CARD)
    drawn = [group(back, edge, at=(16 * at, 0)) for at in range(shown)]
    whole = _titled(drawn, Hidden(count), back.width + 16 * (shown - 1), back.height)
    return with_count(whole, count) if count else whole


def a_die(value: Any) -> Box:
    """None is one under a cup."""
    if type(value) is int and value > 0:
        return _titled(die(25, 25, value), value, 50, 50)
    words = "?" if value is None else "–" if value == 0 else words_for(value)
    face = fitted(words, 42, 42, 22, True).drawn(25, 25, fill=CARD if value is None else INK)
    return Box(
        [rect(1, 1, 48, 48, rx=10, fill=faces.BACK if value is None else CARD, stroke=INK, stroke_width=2), face],
        50,
        50,
    )


def token(name: Any, count: Any) -> Box:
    words, paint = words_for(name), paint_for(name)
    width = min(200.0, 13 * breadth(words) + 48)
    drawn = [rect(0, 0, width, 32, rx=16, fill=mix(paint, CARD, 0.85)), rect(2, 2, 30, 28, rx=14, fill=paint)]
    drawn += [
        fitted(plain(count), 26, 26, 15, True).drawn(17, 16, fill=ink_on(paint)),
        fitted(words, width - 42, 30, 13).drawn(width / 2 + 14, 16),
    ]
    return Box(group(drawn, opacity=None if count else 0.45), width, 32)


def score_track(scores: Sequence[float], goal: float | None, width: float) -> Box:
    """A lane a seat. With no goal, it grows in round steps as the scores do."""
    reach = max(map(abs, scores), default=0)
    end = next(step * 10**power for power in range(1, 400) for step in (1, 2, 5) if step * 10**power >= reach)
    low, high = min(0, *scores), max(goal or end, *scores)
    pitch = next(step * 10**power for power in range(400) for step in (1, 2, 5) if 12 * step * 10**power >= high - low)
    parts, height = [], 28 * len(scores)

    def across(score: float) -> float:
        return 16 + (width - 70) * (score - low) / (high - low)

    parts += [rect(4, 28 * seat + 6, width - 46, 18, rx=9, fill=PAPER) for seat in range(len(scores))]
    for mark in range(-(-int(low) // pitch) * pitch, int(high) + 1, pitch):
        parts += [
            rect(across(mark) - 0.5, 4, 1, height, fill=LINE),
            text(across(mark), height + 12, f"{mark:,}", 11, fill=FAINT),
        ]
    for seat, score in enumerate(scores):
        parts += [
            pawn(across(score), 28 * seat + 13, seat, 25),
            text(across(score) + 15, 28 * seat + 15, f"{score:g}", 13, anchor="start", bold=True),
        ]
    return Box(parts, width, height + 20)
