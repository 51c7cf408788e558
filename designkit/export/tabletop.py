"""A deck as a saved object of Tabletop Simulator, after the classes in its makers' "Save File Format"."""

from collections.abc import Sequence
from typing import Any, NamedTuple

ACROSS, DOWN = 10, 7
"""The most cards on a sheet. It takes no fewer than two either way."""


class DeckSheet(NamedTuple):
    address: str
    across: int
    down: int
    cards: Sequence[tuple[str, str, int]]
    """Name, description and copies, in reading order."""


def sheet_shape(cards: int) -> tuple[int, int]:
    across = max(2, min(ACROSS, -(-cards // 2)))
    return across, max(2, -(-cards // across))


def deck_object(name: str, sheets: Sequence[DeckSheet], back: str, first_key: int, place: int) -> dict[str, Any]:
    """A card's id is a hundred times its sheet's key, and its place on the sheet. With BackIsHidden, the last place is a card too."""
    face_down = {"posX": 3.0 * place, "posY": 1.0, "posZ": 0.0, "rotX": 0.0, "rotY": 180.0, "rotZ": 180.0}
    common = {
        "Transform": face_down | dict.fromkeys(("scaleX", "scaleY", "scaleZ"), 1.0),
        "ColorDiffuse": dict.fromkeys("rgb", 0.713),
    }
    custom, cards = {}, []
    for key, sheet in enumerate(sheets, first_key):
        images = {"FaceURL": sheet.address, "BackURL": back, "NumWidth": sheet.across, "NumHeight": sheet.down}
        custom[str(key)] = images | {"BackIsHidden": True, "UniqueBack": False}
        for at, (title, words, copies) in enumerate(sheet.cards):
            card = {"Name": "Card", "Nickname": title, "Description": words, "CardID": 100 * key + at, "Hands": True}
            cards += [card | common | {"CustomDeck": {str(key): custom[str(key)]}}] * copies
    if len(cards) == 1:  # A deck holds at least two.
        return cards[0]
    ids = [card["CardID"] for card in cards]
    return {
        "Name": "DeckCustom",
        "Nickname": name,
        **common,
        "DeckIDs": ids,
        "CustomDeck": custom,
        "ContainedObjects": cards,
    }
