"""Candyland on paper: its rules in words, the path, the deck, the rulers and the pawns."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from designkit import draw as d
from designkit.games.candyland import art, board
from designkit.games.candyland.land import COLOURS, RANK, Ruler
from designkit.sheets.components import folded

if TYPE_CHECKING:
    from designkit.games.candyland.game import Candyland


def steps(game: "Candyland") -> Iterator[str]:
    yield (
        "A card moves you to the next space of its colour, a double to the second, and a picture to its own space, "
        "even backwards. Landing at the foot of a bridge takes you over it. The castle takes every colour. Pawns start before space 1."
    )
    if "sticky" in game.land.hazards.values():
        yield "A ringed space holds you until a card of its colour comes."
    if game.reshuffle == "always":
        yield "Shuffle each used card straight back into the deck."
    else:
        yield "When the deck runs out, shuffle the used cards into a new one."
    if game.mode == "classic":
        licorice = " Licorice costs your next turn." * bool(game.land.licorice)
        yield f"On your turn, draw a card and move.{licorice} The first to the castle wins."
        return
    yield from _with_rulers(game)
    if game.mode == "coop":
        yield from _together(game)
    else:
        yield f"The first to {'beat King Candy at' if game.king_slots else 'reach'} the castle wins."


def _with_rulers(game: "Candyland") -> Iterator[str]:
    yield (
        f"Colours rank {', '.join(COLOURS)}, from low to high. Draw a card each for the order of play, the lowest first: a double goes "
        "before a single, a picture is drawn again, and rock-paper-scissors settles a tie. Reshuffle, and deal "
        f"{'open' if game.open_hands else 'hidden'} hands of {game.hand_size}."
    )
    duty = "you must, even backwards" if game.must_move else "or discard a card and stay"
    yield f"On your turn, play a card and move; {duty}. With no card, only draw."
    ways = (("A bridge", game.shortcuts_skip_rulers), ("A picture card", game.pictures_skip_rulers))
    skips = " ".join(
        f"{way} {'passes the rulers on its way' if skips else 'is stopped in the same way'}." for way, skips in ways
    )
    yield f"Stop at any ruler whom you have not met, if you land on their space or would pass it going forwards. {skips}"
    if game.rulers_stop_again:
        yield "If a card sends you back past a ruler, you must meet that ruler again."
    yield (
        f"If you hold that ruler's picture card, you may {'discard' if game.alliance_spends_card else 'show'} it to ally: you gain no "
        f"slot, and {'finish your move' if game.alliance_carries_on else 'stay there'}. Arriving by that "
        f"card, you {'must' if game.own_card_forces_alliance else 'may also'} ally. Otherwise a battle starts "
        f"{'at once' if game.battle_starts == 'at_once' else 'on your next turn'}, against the slots on the ruler's card."
    )
    second = "two such slots" if game.double_second_slot == "any" else "one such slot and a lower one"
    yield (
        "In battle, play any cards on slots and discard any others, turn after turn. A card beats a slot of its own rank or lower, a "
        f"double beats {second}, and a picture beats any one. When all are beaten, gain a card slot, shuffle the battle's cards "
        "into the deck, and end your turn."
        + " Players at one ruler fight separately."
        * (game.mode != "coop" or not game.shared_battles)
    )
    refill = " While you are in a battle, draw up to that limit." * game.battle_refills_hand
    yield (
        "End each turn by drawing one card, and one more for each slot gained, but never past your hand's limit, which is "
        f"{game.hand_size} and one more for each slot gained.{refill}"
    )
    if game.land.licorice and game.land.licorice_levels:
        as_rulers_do = ", or would pass it in any way that a ruler stops" * (game.licorice_stops == "passing")
        level = "each time that you meet him" if game.licorice_levels == "encounter" else "on each later space"
        yield (
            f"Lord Licorice stops you if you land on his space{as_rulers_do}. Choose: fight him, as "
            "any ruler; lose your next turn; or, unless your limit is one, lose a slot and move at once by the deck's top card. "
            f"Use his next card {level}, up to the last."
        )


def _together(game: "Candyland") -> Iterator[str]:
    yield "In this game together, every ruler has twice the slots, as these cards show. One of you, with no pawn, is the Candy Master."
    if game.shared_battles:
        alone = (
            " Lord Licorice is fought alone."
            if game.licorice_fought_alone
            else " A fight with Lord Licorice is shared too."
        )
        yield f"Those at one ruler share the battle and all gain the slot, and a beaten ruler counts as met by all.{alone}"
    yield "The Candy Master speaks for the rulers, as their cards describe them." + (
        " After each round he turns up a card for each battle. It restores a beaten slot of just its colour, or two for a double."
        * game.restores_slots
    )
    race = " After each round he also moves Lord Licorice's pawn by the top card, past every ruler, and you lose if it arrives first."
    king = "beat King Candy as any other ruler, and then " * bool(game.king_slots)
    yield f"At the castle, {king}discard your hand. You win together when all are there.{race * game.usurper_race}"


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
    path = d.group(board.scenery(land, with_rulers, 2 if game.mode == "coop" else 1), at=(10, 4))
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
        rulers += [
            _ruler_card(game, ruler, f"{ruler.name}, {at}")
            for at, ruler in enumerate(land.licorice_levels, 1)
            if land.licorice
        ]
        yield d.Sheet("Rulers", rulers, 0.5, "Cover beaten slots with coins.")
    pawns = [d.Piece(d.pawn(18, 19, seat), 36, 36) for seat in range(game.players)]
    usurper = [d.Piece(d.group(art.sweet("licorice"), at=(18, 18)), 36, 36)] * (
        game.mode == "coop" and game.usurper_race
    )
    yield d.Sheet("Pawns", pawns + usurper, 0.42)
