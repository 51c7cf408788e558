"""On the Turn on paper: its rules in words, the fridge, two-sided tiles, and recipe cards with sockets that fit them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from designkit import draw as d
from designkit.core import grids
from designkit.core.words import counted, percent
from designkit.games.on_the_turn import art
from designkit.games.on_the_turn.board import SQUARE, cabinet

if TYPE_CHECKING:
    from designkit.games.on_the_turn.game import OnTheTurn

MILLIMETRES = 18 / SQUARE
Socket = tuple[str, grids.Shape, int, int]


def steps(game: "OnTheTurn") -> Iterator[str]:
    turning = "turned as you like" if game.rotate else "the right way up"
    yield f"A tile goes into the fridge {turning}, in the highest place where it fits, and the leftmost of those."
    yield (
        "Shuffle your tiles into a row, with your trolley before it. In turn, place your first tile, until the top "
        f"{counted(game.stocked_shelves, 'shelf is', 'shelves are')} full and all have placed as many. "
        f"Deal {counted(game.recipes_in_hand, 'recipe')} each, and lay out {game.recipes_on_offer}."
    )
    loop = " The row is a loop." if game.shop_wraps else ""
    yield f"Shop: place one of the {counted(game.shop_reach, 'tile')} after your trolley, and move it to the gap.{loop}"
    whose = "of any colour" if game.take_any_colour else "of your own colour"
    yield (
        f"Cook: choose one of your recipes, and take every tile {whose} that it lacks. A tile with a square on the "
        f"turn is off with a chance of {percent(game.spoil_chance)}. Set a full recipe aside, and take a new one."
    )
    yield (
        "After each round, pass the wok left and move every tile down a row. A tile that is wholly below the turn "
        "is off. One that leaves the fridge falls as far down the bin as it can."
    )
    sold_out = ", or when nobody can shop and the fridge is empty" if game.sold_out_ends else ""
    begun = f" A recipe begun and not finished scores {game.unfinished_score}." if game.unfinished_score else ""
    yield (
        f"The game ends when the bin stops a tile from moving down{sold_out}. Score your finished recipes, less the "
        f"penalties of their off tiles, less {game.bin_penalty} for each of your squares in the bin.{begun}"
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
