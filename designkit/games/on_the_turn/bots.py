"""The chef."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING

from designkit.bots.simple import best
from designkit.core.game import Move
from designkit.core.grids import Grid
from designkit.games.on_the_turn.state import OnTheTurnState as State
from designkit.games.on_the_turn.state import Tile

if TYPE_CHECKING:
    from designkit.games.on_the_turn.game import OnTheTurn


def chef(game: "OnTheTurn", state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Shops for its recipes, rescues its own tiles before they fall, and takes what rivals need."""
    if len(moves) == 1:
        return moves[0]
    kitchen = _Kitchen(game, state)
    worths: dict[str, Callable[..., float]] = {
        "shop": kitchen.buying,
        "rotate": kitchen.turning,
        "cook": kitchen.cooking,
        "take": kitchen.taking,
        "recipe": kitchen.starting,
    }
    return best(moves, lambda move: worths[state.phase](*move[1:]), rng)


class _Kitchen:
    """What each kind of move is worth to the deciding seat, in points."""

    def __init__(self, game: "OnTheTurn", state: State) -> None:
        self.game, self.state, self.seat = game, state, state.seat
        self.lacking = {name: game.lacking(name, tiles) for name, tiles in state.hands[state.seat].items()}
        self.wanted_by_rivals: set[str] = set()
        for seat, hand in enumerate(state.hands):
            for name, tiles in hand.items() if seat != state.seat else ():
                self.wanted_by_rivals.update(game.lacking(name, tiles))
        self.needed: set[str] = set().union(*self.lacking.values())
        self.stock: dict[str, float] = {}
        """The worth of taking the best copy of each ingredient."""
        for name in self.needed if state.phase in ("shop", "cook") else ():
            if tiles := game.copies(state, name):
                self.stock[name] = max(-99.0, *map(self._tile, tiles))

    def _tile(self, tile: Tile) -> float:
        game, kind = self.game, self.game.larder[tile.name]
        rescue = game.bin_penalty * kind.size * (0.25 + 0.6 * tile.shelf / game.shelves)
        spoilt = 1 if tile.off else game.spoil_chance if tile.shelf > game.fresh_shelves else 0
        denial = 0.6 * (tile.name in self.wanted_by_rivals)
        return (
            (rescue if tile.seat == self.seat else -0.7 * rescue / (game.players - 1))
            - 0.8 * spoilt * kind.penalty
            + denial
        )

    def cooking(self, recipe: str, bought: str = "", worth_of_bought: float = 0.0) -> float:
        card, lacking = self.game.cookbook[recipe], self.lacking[recipe]
        worths = []
        for name in lacking:
            if name == bought:
                worths.append(worth_of_bought)
            elif name in self.stock:
                worths.append(self.stock[name])
        finished = 3 + 0.3 * card.score if len(worths) == len(lacking) else 0
        return sum(worths) + 0.7 * card.score * len(worths) / len(card.needs) + finished

    def buying(self, name: str) -> float:
        """The best turn that the purchase allows. A tile left in the fridge may rot, the less so if it is wanted."""
        game, kind = self.game, self.game.larder[name]
        chance_of_rot = 0.25 if name in self.needed else 0.4 if name in self.wanted_by_rivals else 0.6
        liability = game.bin_penalty * kind.size * chance_of_rot
        return max((self.cooking(recipe, name, liability) for recipe in self.lacking), default=0) - 0.7 * liability

    def turning(self, turned: int) -> float:
        tile = self.game.landing(self.game.filled(self.state.fridge), self.state.buying or "", self.seat, turned)
        return -Grid(self.game.width).depth(self.game.mask(tile)) if tile else 0

    def taking(self, name: str, owner: int) -> float:
        return self._tile(next(tile for tile in self.game.copies(self.state, name) if tile.seat == owner))

    def starting(self, recipe: str) -> float:
        game, state, card = self.game, self.state, self.game.cookbook[recipe]
        covered, worth, to_be_had = self.needed, 0.0, 1.0
        for name in game.lacking(recipe, []):
            tiles = game.copies(state, name)
            worth += max(map(self._tile, tiles), default=0) * (0.4 if name in covered else 1)
            worth += (
                0.15
                * game.bin_penalty
                * game.larder[name].size
                * (name in state.shops[self.seat] and name not in covered)
            )
            to_be_had *= 0.95 if tiles else 0.8 if any(name in shop for shop in state.shops) else 0.05
        return worth + card.score * to_be_had
