"""The one face of a card, for the board, the printer and the image files. Lengths are quarters of a millimetre."""

from functools import partial
from typing import NamedTuple

from designkit.base.errors import FileError, SettingError, suggest
from designkit.draw import photos
from designkit.draw.decks import Card, Deck
from designkit.draw.lettering import breadth, fitted, letters_in
from designkit.draw.palette import CARD, FAINT, INK, ink_on, mix
from designkit.draw.pieces import SYMBOLS, symbol
from designkit.draw.svg import Svg, circle, element, group, rect
from designkit.sheets.components import Row

UNITS_A_MILLIMETRE = 4
BACK, _GOLD = "#35506b", "#f2c14e"
_EDGE, _HEAD, _TYPE, _FIGURES, _LEAST_ART = 12, 56, 26, 58, 46
_SYMBOL_PAINTS = {
    "heart": "#d1495b",
    "star": "#e0a11f",
    "drop": "#2f74d0",
    "moon": "#8e5bc7",
    "cross": "#1c9366",
    "diamond": "#0f8b8d",
}


class Drawn(NamedTuple):
    svg: Svg
    smallest: float
    """The size of its title or body, whichever is less."""


def extent(deck: Deck) -> tuple[float, float]:
    return deck.size[0] * UNITS_A_MILLIMETRE, deck.size[1] * UNITS_A_MILLIMETRE


def _ground(width: float, height: float, paint: str, bleed: float | None) -> Svg:
    """With no bleed given, it has the round corners of a finished card."""
    over = bleed or 0
    return rect(-over, -over, width + 2 * over, height + 2 * over, rx=14 if bleed is None else None, fill=paint)


def _photo(address: str, x: float, y: float, width: float, height: float, fills: bool = True) -> Svg:
    fit = "xMidYMid slice" if fills else "xMidYMid meet"
    return element("image", href=address, x=x, y=y, width=width, height=height, preserveAspectRatio=fit)


def _icons(deck: Deck) -> dict[str, str]:
    return {name: name for name in (*SYMBOLS, "coin")} | {
        word.casefold(): icon for word, icon in deck.face.icons.items()
    }


def _icon(deck: Deck, pixels: int, word: str, x: float, y: float, size: float) -> Svg:
    if photos.is_a_picture(name := _icons(deck)[word]):
        return _photo(photos.picture_named(name, pixels, deck.folder), x - size / 2, y - size / 2, size, size, False)
    if name == "coin":
        return circle(x, y, size * 0.44, fill=_GOLD, stroke=mix(_GOLD, INK, 0.4), stroke_width=size / 12)
    if name not in SYMBOLS:
        raise SettingError(
            f'The icon for "{word}" is "{name}", which is no picture\'s file. {suggest(name, [*SYMBOLS, "coin"])}'
        )
    return symbol(x, y, name, size, _SYMBOL_PAINTS.get(name, INK))


def _emblem(card: Card, width: float, top: float, height: float) -> Svg:
    """In place of a picture: an initial, by which to tell it across a table. It has no symbol, which might be read as a rule."""
    middle, size = top + height / 2, min(height * 0.72, 104)
    beside = [
        rect(_EDGE, middle + way * size * 0.16 - 1.5, width - 2 * _EDGE, 3, fill=mix(card.paint, CARD, 0.6))
        for way in (-1, 0, 1)
    ]
    return group(
        rect(_EDGE, top, width - 2 * _EDGE, height, fill=mix(card.paint, CARD, 0.8)),
        beside,
        circle(width / 2, middle, size / 2, fill=mix(card.paint, CARD, 0.25)),
        fitted("".join(letters_in(card.name)[:1]).upper(), size, size, size * 0.58, True).drawn(
            width / 2, middle, fill=ink_on(mix(card.paint, CARD, 0.25))
        ),
    )


def _figures(card: Card, width: float, bottom: float) -> tuple[list[Svg], float]:
    """And their height."""
    rows = -(-len(card.numbers) // 4)
    across, height = -(-len(card.numbers) // max(1, rows)), min(_FIGURES, 130 / max(1, rows))
    parts = []
    for at, (name, value) in enumerate(card.numbers):
        cell = min(110.0, (width - 2 * _EDGE - 8) / across)
        x = width / 2 + cell * (at % across + 0.5 - min(across, len(card.numbers) - at // across * across) / 2)
        y = bottom - (rows - at // across) * height
        ground = _GOLD if name in card.changed else mix(card.paint, CARD, 0.86)
        parts += [
            rect(x - cell / 2 + 2, y, cell - 4, height - 5, rx=9, fill=ground),
            fitted(value, cell - 10, height * 0.6, 27, True).drawn(x, y + height * 0.31),
            fitted(name, cell - 8, height * 0.38, 17).drawn(x, y + height * 0.71),
        ]
    return parts, rows * height


def _front(deck: Deck, card: Card, pixels: int, bleed: float | None) -> Drawn:
    (width, height), ink = extent(deck), ink_on(card.paint)
    disc = min(max(44.0, 15 * breadth(card.cost, True) + 10), width * 0.4)  # It grows to hold 1,250,000.
    inner, left = width - 2 * _EDGE, _EDGE + (disc + 6) * bool(card.cost)
    icon, icons = partial(_icon, deck, pixels), _icons(deck)
    title = fitted(card.name, width - _EDGE - left, _HEAD - 8, 26, True)
    figures, foot = _figures(card, width, height - _EDGE)
    top, bottom = _HEAD + 6.0, height - _EDGE - foot
    room = bottom - top - _TYPE * bool(card.type) - 12
    flavour = fitted(card.flavour, inner - 16, room * 0.22, 12)
    art = room * 0.45 if card.picture else _LEAST_ART
    body = fitted(card.text, inner - 16, room - art - flavour.height, 21, icons=icons)
    if body.size < 12:  # The words come first.
        art = room * 0.25 * bool(card.picture)
        body = fitted(card.text, inner - 16, room - art - flavour.height, 12, icons=icons)
    words = body.height + flavour.height
    art = art and room - words - 12 * bool(words) + 6
    parts = [_ground(width, height, card.paint, bleed), rect(_EDGE, top, inner, height - top - _EDGE, rx=4, fill=CARD)]
    parts.append(title.drawn((left + width - _EDGE) / 2, _HEAD / 2 + 5, fill=ink))
    if card.cost:
        parts.append(rect(_EDGE, _HEAD / 2 - 17, disc, 44, rx=22, fill=_GOLD, stroke=CARD, stroke_width=3))
        parts.append(fitted(card.cost, disc - 10, 36, 27, True, icons).drawn(_EDGE + disc / 2, _HEAD / 2 + 5, icon))
    if card.picture:
        parts.append(rect(_EDGE, top, inner, art, fill=mix(card.paint, CARD, 0.8)))
        parts.append(
            _photo(photos.picture_named(card.picture, pixels, deck.folder), _EDGE, top, inner, art, deck.face.crop)
        )
    elif art:
        parts.append(_emblem(card, width, top, art))
    top += art
    if card.type:
        parts.append(rect(_EDGE, top, inner, _TYPE, fill=mix(card.paint, INK, 0.35)))
        parts.append(fitted(card.type, inner - 12, _TYPE, 17, True).drawn(width / 2, top + _TYPE / 2, fill="#ffffff"))
        top += _TYPE
    start = (top + bottom - words) / 2
    parts.append(body.drawn(width / 2, start + body.height / 2, icon))
    parts.append(
        flavour.drawn(width / 2, start + body.height + flavour.height / 2 + 2, fill=FAINT, font_style="italic")
    )
    return Drawn(group(parts, figures), min(title.size, body.size))


def front(
    deck: Deck, row: Row, pixels: int = photos.ON_A_BOARD, bleed: float | None = None, card: Card | None = None
) -> Drawn:
    """From the origin to `extent(deck)`, and `bleed` beyond. On a board, a card whose picture cannot be had goes without.

    `card` is what it shows now, if play has changed that.
    """
    card = card or deck.card(row)
    try:
        return _front(deck, card, pixels, bleed)
    except FileError as error:
        if pixels == photos.ON_A_BOARD and card.picture:
            return _front(deck, card._replace(picture=""), pixels, bleed)
        raise FileError(f"{row.place} ({card.name}): {error}") from None


def plain_back(width: float, height: float, words: str = "", bleed: float | None = None) -> Svg:
    pale, edge = mix(BACK, CARD, 0.3), min(width, height) / 14
    stars = [symbol(width / 2, height / 2 + way * height * 0.3, "diamond", width / 7, pale) for way in (-1, 1)]
    return group(
        _ground(width, height, BACK, bleed),
        rect(
            edge,
            edge,
            width - 2 * edge,
            height - 2 * edge,
            rx=edge / 2,
            fill="none",
            stroke=pale,
            stroke_width=edge / 5,
        ),
        stars if words else symbol(width / 2, height / 2, "diamond", width / 3, pale),
        fitted(words, width * 0.72, height * 0.36, width / 7, True).drawn(width / 2, height / 2, fill=CARD),
    )


def back(deck: Deck, pixels: int = photos.ON_A_BOARD, bleed: float | None = None) -> Svg:
    (width, height), over = extent(deck), bleed or 0
    if not photos.is_a_picture(deck.back):
        return plain_back(width, height, deck.back, bleed)
    try:
        return _photo(
            photos.picture_named(deck.back, pixels, deck.folder), -over, -over, width + 2 * over, height + 2 * over
        )
    except FileError as error:
        raise FileError(f"The back of {deck.rule}: {error}") from None
