"""On the Turn on paper: its rules in words, the fridge, two-sided tiles, and recipe cards with sockets that fit them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from designkit import draw as d
from designkit.base.words import counted, percent
from designkit.games.on_the_turn import art
from designkit.games.on_the_turn.board import SQUARE, cabinet
from designkit.rules import grids

if TYPE_CHECKING:
    from designkit.games.on_the_turn.game import OnTheTurn

MILLIMETRES = 18 / SQUARE
Socket = tuple[str, grids.Shape, int, int]


def steps(game: "OnTheTurn") -> Iterator[str]:
    turning = "turned as you like" if game.rotate else "the right way up"
    yield (
        f"A tile goes into the fridge {turning}, in the highest place where it fits, and the leftmost of those. It goes in "
        "fresh side up, unless it lies wholly on the off shelves. One that fits nowhere cannot be bought."
    )
    early = ", or a tile has had to go lower," * game.stocking_stops_early
    yield (
        "Shuffle your tiles into a row, your shop, with your trolley before it. Seat 1 takes the wok. In turn, place your first tile, "
        f"until the top {counted(game.stocked_shelves, 'shelf is', 'shelves are')} full{early} and all have placed as many. "
        f"Deal {counted(game.recipes_in_hand, 'recipe')} each, face up, and lay out {game.recipes_on_offer} beside the face-up deck."
    )
    yield (
        "Whoever has the wok starts the round, and play passes left. On your turn, shop and then cook."
        + " With nothing to buy or take, you are passed over." * game.skip_empty_turns
    )
    loop = " The row is a loop." if game.shop_wraps else " Tiles that you pass are gone for good."
    yield (
        f"Shop: place one of the {counted(game.shop_reach, 'tile')} after your trolley, and move it to the gap.{loop} "
        "You must buy if you can."
    )
    whose = "of any colour" if game.take_any_colour else "of your own colour"
    yield (
        f"Cook: choose one of your recipes, and take from the fridge every tile {whose} that it lacks, choosing between copies. "
        f"Other tiles stay where they are. A tile with a square on the turn is off with a chance of {percent(game.spoil_chance)}; "
        "any other keeps its side. Set a full recipe aside, take one of those laid out, and replace that from the deck."
    )
    squeeze = " A tile that the bin would stop goes instead to the lowest place in the bin where it fits." * (
        game.bin_is_full == "no_room"
    )
    yield (
        "After each round, pass the wok left and move every tile down a row. A tile that is wholly below the turn "
        f"is off. One that has wholly left the fridge falls straight down the bin as far as it can, the lowest first.{squeeze}"
    )
    other = (
        ", or after the round in which the last shop runs out. Once the shops are bare, all that is in the fridge counts as in the bin"
        if game.ends_with_shops
        else ", or when nobody can shop and the fridge is empty"
        if game.sold_out_ends
        else ". If the food runs out first, nobody wins"
    )
    yield f"The game ends when the bin stops a tile from moving down{other}."
    yield (
        f"Score your finished recipes, less the penalties of their off tiles, less {game.bin_penalty} for each of your squares "
        f"in the bin. A recipe begun and not finished scores {game.unfinished_score}. The highest score wins, and a tie is shared."
    )


def _sockets(game: "OnTheTurn", needs: tuple[str, ...], width: int) -> list[Socket]:
    """Packed as the fridge packs them, largest first."""
    filled, sockets = 0, []
    for name in sorted(needs, key=lambda name: -game.larder[name].size):
        shape = game.larder[name].shapes[0]
        rows = filled.bit_length() // width + 1 + grids.extent(shape)[0]
        mask, row, column = next(place for place in grids.placements(shape, rows, width) if not place[0] & filled)
        filled |= mask
        sockets.append((name, shape, row, column))
    return sockets


def _recipe_cards(game: "OnTheTurn") -> list[d.Piece]:
    across = max(5, *(grids.extent(kind.shapes[0])[1] for kind in game.larder.values()))
    packed = {name: _sockets(game, card.needs, across) for name, card in game.cookbook.items()}
    rows = max(row + grids.extent(shape)[0] for sockets in packed.values() for _, shape, row, _ in sockets)
    width, height, cards = across * SQUARE + 5, rows * SQUARE + 34, []
    for name, sockets in packed.items():
        face = [
            d.rect(0, 0, width, height, fill=d.CARD, stroke=d.LINE),
            d.text(7, 15, name, 13, anchor="start", bold=True, fit=width - 42),
            d.badge(width - 17, 15, game.cookbook[name].score, "#f5c518", 11),
        ]
        for need, shape, row, column in sockets:
            x, y = SQUARE * (shape[0][1] + 0.5), SQUARE * (shape[0][0] + 0.5)
            socket = [art.outline(shape, SQUARE, 1, fill=d.LINE), art.outline(shape, SQUARE, 2, fill=d.PAPER)]
            socket += [
                d.group(art.icon(game.larder[need].icon), at=(x, y - 4), scale=0.8),
                d.text(x, y + 12, need, 6.5, fit=34),
            ]
            face.append(d.group(socket, at=(2.5 + column * SQUARE, 30 + row * SQUARE)))
        cards.append(d.Piece(face, width, height))
    return cards


def _tile(game: "OnTheTurn", name: str, seat: int) -> d.Piece:
    """Both sides, the off side mirrored, so that they meet when it is folded."""
    kind = game.larder[name]
    shape, (high, wide) = kind.shapes[0], grids.extent(kind.shapes[0])
    mirrored, fold = grids.shape_of((row, -column) for row, column in shape), wide * SQUARE
    face = [
        art.tile(shape, kind.icon, seat, False, kind.penalty),
        d.text(SQUARE * (shape[0][1] + 0.5), 7.5, name, 5.5, fit=31),
        d.group(art.tile(mirrored, kind.icon, seat, True, kind.penalty), at=(fold, 0)),
        d.line(fold, 0, fold, high * SQUARE, d.FAINT, stroke_width=0.5, stroke_dasharray="3 2"),
    ]
    return d.Piece(face, 2 * fold, high * SQUARE)


def sheets(game: "OnTheTurn") -> Iterator[d.Sheet]:
    size = (game.width * SQUARE + 80, (game.shelves + game.bin_depth) * SQUARE + 50)
    yield d.Sheet("The fridge and bin", [d.Piece(d.group(cabinet(game), at=(55, 33)), *size)], MILLIMETRES)
    tiles = [_tile(game, name, seat) for seat in range(game.players) for name in game.larder]
    yield d.Sheet("Ingredients", tiles, MILLIMETRES, "Fold on the dashed line, glue, and trim to the shape.")
    yield d.Sheet("Recipes", _recipe_cards(game), MILLIMETRES)
    tokens = [d.Piece(d.group(art.trolley(seat), at=(20, 20)), 40, 40) for seat in range(game.players)]
    yield d.Sheet("Trolleys and the wok", [*tokens, d.Piece(d.group(art.wok(), at=(15, 20)), 40, 40)], MILLIMETRES)
