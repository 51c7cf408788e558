"""What can be wrong with a poked position."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from designkit.base.errors import suggest
from designkit.base.words import seat_name
from designkit.games.on_the_turn.state import OnTheTurnState, Tile
from designkit.rules import grids

if TYPE_CHECKING:
    from designkit.games.on_the_turn.game import OnTheTurn


def _bought(state: OnTheTurnState) -> list[Tile]:
    return [
        *state.fridge,
        *state.bin,
        *(tile for cards in (*state.hands, *state.cooked) for tiles in cards.values() for tile in tiles),
    ]


def tidy(game: "OnTheTurn", state: OnTheTurnState) -> None:
    """A tile may be a plain tuple. What a poke puts into play leaves the shop or the deck."""
    state.fridge, state.bin = ([Tile(*tile) for tile in tiles] for tiles in (state.fridge, state.bin))
    for cards in (*state.hands, *state.cooked):
        cards.update({name: [Tile(*tile) for tile in tiles] for name, tiles in cards.items()})
    bought = {(tile.name, tile.seat) for tile in _bought(state)}
    for seat, shop in enumerate(state.shops):
        state.trolleys[seat] -= sum((name, seat) in bought for name in shop[: state.trolleys[seat]])
        shop[:] = [name for name in shop if (name, seat) not in bought]
    held = set(chain(*state.hands, *state.cooked))
    state.offer = [name for name in state.offer if name not in held]
    state.next_recipe = None if state.next_recipe in {*held, *state.offer} else state.next_recipe
    state.deck = [name for name in state.deck if name not in {*held, *state.offer, state.next_recipe}]


def faults(game: "OnTheTurn", state: OnTheTurnState) -> Iterator[str]:
    tiles = Counter(
        [
            *((tile.name, tile.seat) for tile in _bought(state)),
            *((name, seat) for seat, shop in enumerate(state.shops) for name in shop),
        ]
    )
    for (name, seat), count in tiles.items():
        if name not in game.larder:
            yield f'There is no ingredient "{name}". {suggest(name, game.larder)}'
        if count > 1 or seat not in range(game.players):
            yield f"Each seat has one {name} tile, and it must be in one place."
    for name, count in Counter(
        chain(*state.hands, *state.cooked, state.offer, state.deck, filter(None, [state.next_recipe]))
    ).items():
        if name not in game.cookbook or count > 1:
            yield (
                f'The recipe "{name}" is in two places.'
                if count > 1
                else f'There is no recipe "{name}". {suggest(name, game.cookbook)}'
            )
    for name, sockets in chain(*(hand.items() for hand in state.hands)):
        if Counter(tile.name for tile in sockets) - Counter(game.cookbook[name].needs):
            yield f"{name} has no socket for one of the tiles on it."
    filled = 0
    for tile in (*state.fridge, *state.bin):
        shapes, whose = game.larder[tile.name].shapes, f"{seat_name(tile.seat)}'s {tile.name}"
        high, wide = grids.extent(shapes[tile.turned % len(shapes)])
        inside = (
            1 <= tile.column <= game.width - wide + 1 and 1 <= tile.shelf <= game.shelves + game.bin_depth - high + 1
        )
        if not inside or tile.turned not in range(len(shapes)) or (tile.shelf > game.shelves) != (tile in state.bin):
            yield f"{whose} does not lie inside the {'bin' if tile in state.bin else 'fridge'}."
        elif filled & game.mask(tile):
            yield f"{whose} overlaps another tile."
        else:
            filled |= game.mask(tile)
    if state.wok not in range(game.players) or not all(
        0 <= at <= len(shop) for at, shop in zip(state.trolleys, state.shops, strict=True)
    ):
        yield "The wok must be with a seat, and each trolley within its row."
