"""Cards from a table, piles, dice, tokens and tracks, each as a `Box`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from designkit.base.words import plain, spoken
from designkit.draw import faces, flow, photos
from designkit.draw.decks import Card, Deck
from designkit.draw.lettering import breadth, fitted
from designkit.draw.palette import ACCENT, CARD, FAINT, INK, LINE, PAPER, PICKED, ink_on, mix
from designkit.draw.pieces import badge, die, pawn
from designkit.draw.plain_cards import RANKED, words_for
from designkit.draw.spaces import paint_for
from designkit.draw.svg import Box, Svg, circle, element, group, rect, text
from designkit.sheets.headings import heading_key

CARD_WIDTH = 118


def _titled(drawing: Any, words: object, width: float, height: float) -> Box:
    return Box(group(element("title", str(words)), drawing), width, height)


@lru_cache(maxsize=512)
def _face(deck: Deck, name: str, card: Card) -> Svg:
    return faces.front(deck, deck.by_name[name], card=card).svg


def card_size(deck: Deck) -> tuple[float, float]:
    width, height = faces.extent(deck)
    return CARD_WIDTH, height * CARD_WIDTH / width


def card_of(deck: Deck, name: str, own: dict[str, Any]) -> tuple[Box, dict[str, Any]]:
    """With a piece's `own` figures in place of the printed ones. Also gives what of its own the card does not show."""
    printed = deck.card(row := deck.by_name[name])
    columns = {heading_key(column): column for column in row}
    rest = {key: value for key, value in own.items() if row.get(columns.get(heading_key(key), ""), ...) != value}
    keys = {heading_key(key): key for key in rest}
    now = {what: plain(rest.pop(keys[heading_key(what)])) for what, _ in printed.numbers if heading_key(what) in keys}
    cost = keys.get(heading_key(deck.columns["cost"]))
    card = printed._replace(
        cost=plain(rest.pop(cost)) if cost in rest else printed.cost,
        numbers=tuple((dict(printed.numbers) | now).items()),
        changed=tuple(now),
    )
    may_be_saved_again = card.picture or deck.face.icons
    face = faces.front(deck, row, card=card).svg if may_be_saved_again else _face(deck, name, card)
    figures = [
        f"{what} {now[what]}, printed {was}" if what in now else f"{what} {was}" for what, was in printed.numbers
    ]
    about = "\n".join(filter(None, [card.name, card.type, card.text, *figures]))
    return _titled(group(face, scale=CARD_WIDTH / faces.extent(deck)[0]), about, *card_size(deck)), rest


def with_state(card: Box, state: dict[str, Any], mark: str = "") -> Box:
    """Under a card, a tag for each thing that is so of it, such as "ready" or "damage 2"."""
    tags = [mark] * bool(mark) + [
        spoken(name) + f" {words_for(value)}" * (value is not True)
        for name, value in state.items()
        if value is not False and value not in (None, "", [], (), {}, set())
    ]
    if not tags:
        return card
    labels = [flow.label(tag, 11, True, CARD, card.width - 8) for tag in tags]
    pills = [
        Box(
            [rect(0, 0, each.width + 8, each.height + 3, rx=6, fill=INK), group(each, at=(5, 1.5))],
            each.width + 8,
            each.height + 3,
        )
        for each in labels
    ]
    return flow.column(card, flow.wrap(pills, width=card.width, gap=3), gap=5)


def card_back(deck: Deck | None, size: tuple[float, float] = RANKED) -> Box:
    if deck is None or not photos.is_a_picture(deck.back):
        return Box(group(faces.plain_back(size[0] * 2, size[1] * 2), scale=0.5), *size)
    return resized(Box(faces.back(deck), *faces.extent(deck)), size[0])


def resized(thing: Box, width: float) -> Box:
    return Box(group(thing, scale=width / thing.width), width, thing.height * width / thing.width)


def lit(thing: Box, is_picked_up: bool = False) -> Box:
    paint = PICKED if is_picked_up else ACCENT
    ring = rect(
        -3, -3, thing.width + 6, thing.height + 6, rx=9, fill=mix(paint, CARD, 0.8), stroke=paint, stroke_width=2.5
    )
    return Box([ring, thing], thing.width, thing.height)


def picked_ring(side: float) -> Svg:
    """For a space whose centre is the origin."""
    return circle(0, 0, side * 0.42, fill="none", stroke=PICKED, stroke_width=4)


def with_count(thing: Box, words: object, is_gone: bool = False) -> Box:
    return Box(
        [group(thing, opacity=0.35 if is_gone else None), badge(thing.width / 2, thing.height + 6, words, INK, 10)],
        thing.width,
        thing.height + 16,
    )


def vacancy(size: tuple[float, float], words: str = "", paint: str | None = None) -> Box:
    """Where a card or a tile would lie."""
    (width, height), fill = size, mix(paint, CARD, 0.85) if paint else CARD
    outline = rect(0.5, 0.5, width - 1, height - 1, rx=6, fill=fill, stroke=paint or FAINT, stroke_dasharray="4 3")
    return Box([outline, fitted(words, width - 4, height, 12).drawn(width / 2, height / 2, fill=FAINT)], width, height)


def tray(held: Box, least: float) -> Box:
    width, height = max(least, held.width) + 14, max(least, held.height) + 14
    return Box([rect(0, 0, width, height, rx=12, fill=PAPER, stroke=LINE), group(held, at=(7, 7))], width, height)


def stack(top: Box, count: int, tip: str) -> Box:
    under = [
        rect(at * 1.5, at * 1.5, top.width, top.height, rx=6, fill=PAPER, stroke=FAINT, stroke_width=0.6)
        for at in range(min(count - 1, 3), 0, -1)
    ]
    return with_count(_titled([under, top], tip, top.width + 4, top.height + 3), f"{count:,}")


def fan(back: Box, count: int | None, tip: object) -> Box:
    """With no count, it is a single thing."""
    shown = min(count or 1, 5)
    edge = rect(0, 0, back.width, back.height, rx=5, fill="none", stroke=CARD)
    drawn = [group(back, edge, at=(8 * at, 0)) for at in range(shown)]
    whole = _titled(drawn, tip, back.width + 8 * (shown - 1), back.height)
    return with_count(whole, count) if count else whole


def cascade(cards: Sequence[Box]) -> Box:
    """One on another, with the rank of each showing."""
    drawn = [group(card, at=(0, 26 * at)) for at, card in enumerate(cards)]
    return Box(drawn, max(card.width for card in cards), 26 * (len(cards) - 1) + cards[-1].height)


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


def token(name: Any, count: Any, paints: dict[str, str]) -> Box:
    paint = paints.get(words := words_for(name)) or paint_for(name)
    width = min(200.0, 13 * breadth(words) + 48)
    drawn = [rect(0, 0, width, 32, rx=16, fill=mix(paint, CARD, 0.85)), rect(2, 2, 30, 28, rx=14, fill=paint)]
    drawn += [
        fitted(plain(count), 26, 26, 15, True).drawn(17, 16, fill=ink_on(paint)),
        fitted(words, width - 42, 30, 13).drawn(width / 2 + 14, 16),
    ]
    return Box(group(drawn, opacity=None if count else 0.45), width, 32)


def score_track(scores: Sequence[float], goal: float | None, width: float, seats: Sequence[int] = ()) -> Box:
    """A lane a score, with the pawn of its seat or else a counter. With no goal, its end must not look like a finish,
    so it points onward, and grows in round steps before anyone passes half way.
    """
    reach = 2 * max(map(abs, scores), default=0)
    end = next(step * 10**power for power in range(1, 400) for step in (1, 2, 5) if step * 10**power >= reach)
    low, high = min(0, *scores), max(goal or end, *scores)
    marks = max(3, min(12, int(width // 44)))
    pitch = next(
        step * 10**power for power in range(400) for step in (1, 2, 5) if marks * step * 10**power >= high - low
    )
    parts, height = [], 28 * len(scores)

    def across(score: float) -> float:
        return 16 + (width - 70) * (score - low) / (high - low)

    parts += [rect(4, 28 * seat + 6, width - 46, 18, rx=9, fill=PAPER) for seat in range(len(scores))]
    parts += [] if goal else [text(width - 30, 28 * seat + 15, "→", 15, fill=FAINT) for seat in range(len(scores))]
    for mark in range(-(-int(low) // pitch) * pitch, int(high) + 1, pitch):
        parts += [
            rect(across(mark) - 0.5, 4, 1, height, fill=LINE),
            text(across(mark), height + 12, f"{mark:,}", 11, fill=FAINT),
        ]
    for seat, score in enumerate(scores):
        parts += [
            pawn(across(score), 28 * seat + 13, seats[seat], 25)
            if seats
            else badge(across(score), 28 * seat + 15, "", ACCENT),
            text(across(score) + 15, 28 * seat + 15, f"{score:g}", 13, anchor="start", bold=True),
        ]
    return Box(parts, width, height + 20)
