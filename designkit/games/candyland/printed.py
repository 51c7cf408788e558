"""Candyland on paper: its rules in words, the path, the deck, the rulers and the pawns."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from designkit import draw as d
from designkit.core.components import folded
from designkit.games.candyland import art, board
from designkit.games.candyland.land import RANK, Ruler

if TYPE_CHECKING:
    from designkit.games.candyland.game import Candyland


def steps(game: "Candyland") -> Iterator[str]:
    yield (
        "A card moves you to the next space of its colour, a double to the second, and a picture to its own space, "
        "even backwards. Landing at the foot of a bridge takes you over it."
    )
    if "sticky" in game.land.hazards.values():
        yield "A ringed space holds you until a card of its colour comes."
    if game.reshuffle == "always":
        yield "Shuffle each used card straight back into the deck."
    if game.mode == "classic":
        yield "On your turn, draw a card and move. Licorice costs your next turn. The first to the castle wins."
        return
    yield (
        "Draw for the order of play: red first and purple last, a double before a single. "
        f"Reshuffle, and deal {game.hand_size} cards each. On your turn, play a card and move."
    )
    skips = [
        name
        for name, rule in (("Bridges", game.shortcuts_skip_rulers), ("picture cards", game.pictures_skip_rulers))
        if rule
    ]
    yield (
        "Stop at any ruler whom you have not met. With that ruler's picture card you may ally and carry on; otherwise "
        "a battle starts on your next turn."
        + f" {' and '.join(skips).capitalize()} pass the rulers on their way."
        * bool(skips)
    )
    second = "two slots" if game.double_second_slot == "any" else "a slot and a lower one"
    yield (
        "In battle, play any cards on slots and discard any others. A card beats a slot of its own rank or lower, a "
        f"picture beats any, and a double beats {second}. When all are beaten, gain a card slot and shuffle those cards in."
    )
    yield "End each turn by drawing one card, and one more for each slot gained. Each slot gained also adds to your hand's size."
    level = "with each meeting" if game.licorice_levels == "encounter" else "along the path"
    yield f"On licorice, choose: lose a slot and move by the top card, lose a turn, or fight. He grows stronger {level}."
    if game.mode == "coop":
        yield (
            "Those at one ruler share the battle, and a beaten ruler is beaten for all. After each round the Candy Master "
            "draws for each ruler in battle, restoring a beaten slot of that colour, or two for a double."
        )
        race = (
            " The Candy Master also draws for Lord Licorice's pawn, and you lose if it arrives first."
            * game.usurper_race
        )
        yield f"You win together when all have reached the castle.{race}"
    else:
        yield f"The first to {'beat King Candy at' if game.king_slots else 'reach'} the castle wins."


def _ruler_card(game: "Candyland", ruler: Ruler, name: str) -> d.Piece:
    slots, persona = game.slots_of(ruler), game.cast.get(folded(ruler.name))
    sign = ruler.picture or (
        "castle" if ruler.space == game.land.castle else "licorice" if not ruler.space else ruler.name
    )
    across = 6 if len(slots) <= 12 else 8
    pitch = 168 / across
    face = [
        d.rect(0, 0, 180, 126, fill=d.CARD, stroke=d.LINE),
        d.group(art.sweet(sign), at=(24, 26), scale=0.9),
        d.text(48, 20, name, 13, anchor="start", bold=True, fit=126),
        persona
        and d.paragraph(48, 35, f"{persona['persona']}; {persona['motive']}", 126, 7, anchor="start", fill=d.FAINT),
    ]
    for at, slot in enumerate(slots):
        x, y = 6 + pitch * (at % across + 0.5), 60 + pitch * (at // across + 0.5)
        face += [
            art.chip(x, y, slot, pitch - 4),
            d.badge(x + pitch / 2 - 5, y + pitch / 2 - 5, RANK[slot] + 1, d.CARD, 4.5),
        ]
    return d.Piece(face, 180, 126)


def sheets(game: "Candyland") -> Iterator[d.Sheet]:
    land, with_rulers = game.land, game.mode != "classic"
    path = d.group(board.scenery(land, with_rulers), at=(10, 4))
    yield d.Sheet("The path", [d.Piece(path, art.WIDTH + 20, art.HEIGHT + 4)], 0.42)
    cards = [
        d.Piece(
            [d.rect(0, 0, 52, 72, fill="none", stroke=d.LINE, stroke_width=0.4), art.card_face(name, land.cards[name])],
            52,
            72,
            count,
        )
        for name, count in Counter(game.all_cards).items()
    ]
    yield d.Sheet("Cards", cards, 0.78)
    if with_rulers:
        rulers = [_ruler_card(game, ruler, ruler.name) for ruler in land.gates]
        rulers += [_ruler_card(game, ruler, f"{ruler.name}, {at}") for at, ruler in enumerate(land.licorice_levels, 1)]
        yield d.Sheet("Rulers", rulers, 0.5, "Cover beaten slots with coins.")
    pawns = [d.Piece(d.pawn(18, 19, seat), 36, 36) for seat in range(game.players)]
    usurper = [d.Piece(d.group(art.sweet("licorice"), at=(18, 18)), 36, 36)] * (
        game.mode == "coop" and game.usurper_race
    )
    yield d.Sheet("Pawns", pawns + usurper, 0.42)
