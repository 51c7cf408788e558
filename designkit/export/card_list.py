"""Which cards are to be made, and whether they will come out as they should."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from designkit.base.cautions import caution
from designkit.base.errors import SettingError, TooLargeError
from designkit.base.words import listed
from designkit.draw import faces, photos
from designkit.draw.decks import Deck, decks_of
from designkit.draw.svg import Svg
from designkit.rules.game import Game
from designkit.sheets.components import Row

MOST_CARDS, MOST_BLEED = 20_000, 10
_SMALLEST_POINTS, _POINTS_A_UNIT = 5, 72 / 25.4 / faces.UNITS_A_MILLIMETRE


class Wanted(NamedTuple):
    row: Row
    name: str
    copies: int
    title: str
    """What its face calls it. `name` may come from a column that is not shown."""


def _beyond(deck: Deck, other: Game | None) -> list[Wanted]:
    """How many more of each face the deck has than that game's has, which may be none or fewer."""
    twin = next((each for each in decks_of(other) if each.rule == deck.rule), None) if other else None
    owned = (
        {twin.card(row)._replace(paint=""): twin.copies(row) for row in twin.rows.values()}
        if twin and twin.size == deck.size
        else {}
    )
    return [
        Wanted(row, name, deck.copies(row) - owned.get(deck.card(row)._replace(paint=""), 0), deck.card(row).name)
        for name, row in deck.rows.items()
    ]


def outdated(game: Game, since: Game) -> list[Wanted]:
    """The cards of an earlier printing that are not in this game."""
    return [card for deck in decks_of(since) for card in _beyond(deck, game) if card.copies > 0]


def wanted_from(deck: Deck, since: Game | None = None) -> list[Wanted]:
    """With `since`, only those whose face differs from that game's, and any further copies of the rest."""
    cards = _beyond(deck, since)
    if (total := sum(max(0, card.copies) for card in cards)) > MOST_CARDS:
        raise TooLargeError(
            f"{deck.rule} comes to {total:,} cards, and at most {MOST_CARDS:,} are made. Look at its column of counts."
        )
    return [card for card in cards if card.copies > 0]


def bleed_in_units(bleed: float) -> float:
    if isinstance(bleed, bool) or not isinstance(bleed, int | float) or not 0 <= bleed <= MOST_BLEED:
        raise SettingError(
            f"bleed is in millimetres, from 0 to {MOST_BLEED}, not {bleed!r}. Printers usually ask for 3."
        )
    return bleed * faces.UNITS_A_MILLIMETRE


def fronts(deck: Deck, cards: Sequence[Wanted], bleed: float) -> Iterable[Svg]:
    tiny = []
    for card in cards:
        drawn = faces.front(deck, card.row, photos.IN_PRINT, bleed_in_units(bleed))
        tiny += [card.name] * (drawn.smallest * _POINTS_A_UNIT < _SMALLEST_POINTS)
        yield drawn.svg
    if tiny:
        caution(
            f"The words on {listed(tiny, most=5)} had to be under {_SMALLEST_POINTS} points to fit. Shorten them, or use a larger size."
        )
