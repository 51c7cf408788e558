"""The chef and the gourmet, who reason alike and weigh things differently."""

from collections.abc import Callable, Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from designkit.bots.simple import best
from designkit.games.on_the_turn.state import OnTheTurnState as State
from designkit.games.on_the_turn.state import Tile
from designkit.rules.game import Move
from designkit.rules.grids import Grid

if TYPE_CHECKING:
    from designkit.games.on_the_turn.game import OnTheTurn


class Weights(NamedTuple):
    """The defaults are the chef's."""

    rescue: float = 0.25
    urgency: float = 0.6
    denial: float = 0.6
    favour: float = 0.7
    spoilage: float = 0.8
    finish: float = 3
    finish_share: float = 0.3
    progress: float = 0.7
    rot_if_needed: float = 0.25
    rot_if_wanted: float = 0.4
    rot_otherwise: float = 0.6
    liability: float = 0.7
    clearing: float = 0.15
    in_a_shop: float = 0.8
    hopeless: float = 0.0
    """How much of the worth of progress is lost on a dish that cannot be finished."""
    soon: float = 0.0
    """The worth of having a needed tile within reach on the next turn."""
    gift: float = 0.0
    patience: float = 0.0
    """How much less a tile of one's own that is still high up calls to be taken now."""
    length: float = 0.0


CHEF = Weights()
GOURMET = Weights(
    rescue=0.54,
    urgency=0.97,
    denial=1.45,
    favour=1.15,
    spoilage=1.02,
    finish=3.73,
    finish_share=0.67,
    progress=1.44,
    rot_if_needed=0.3,
    rot_if_wanted=1.17,
    rot_otherwise=0.51,
    liability=0.64,
    clearing=0.93,
    in_a_shop=0.48,
    hopeless=0.79,
    soon=0.77,
    gift=0.7,
    patience=0.02,
    length=0.16,
)
"""Found by benchmarks/tune_bots.py."""


def chef(game: "OnTheTurn", state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Shops for its recipes, rescues its own tiles before they fall, and takes what rivals need."""
    return gourmet(game, state, moves, rng, CHEF)


def gourmet(game: "OnTheTurn", state: State, moves: Sequence[Move], rng: Random, weights: Weights = GOURMET) -> Move:
    """Also gives up on dishes that cannot be finished, and minds where its trolley will stand."""
    if len(moves) == 1:
        return moves[0]
    kitchen = _Kitchen(game, state, weights)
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

    def __init__(self, game: "OnTheTurn", state: State, weights: Weights) -> None:
        self.weights = weights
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

    @cached_property
    def _to_be_had(self) -> set[str]:
        return {tile.name for tile in self.state.fridge}.union(*self.state.shops)

    def _tile(self, tile: Tile) -> float:
        game, kind, weights = self.game, self.game.larder[tile.name], self.weights
        rescue = game.bin_penalty * kind.size * (weights.rescue + weights.urgency * tile.shelf / game.shelves)
        spoilt = 1 if tile.off else game.spoil_chance if tile.shelf > game.fresh_shelves else 0
        denial = weights.denial * (tile.name in self.wanted_by_rivals)
        return (
            (rescue if tile.seat == self.seat else -weights.favour * rescue / (game.players - 1))
            - weights.spoilage * spoilt * kind.penalty
            + denial
            - weights.patience * (tile.shelf < game.fresh_shelves and tile.name not in self.wanted_by_rivals)
        )

    def cooking(self, recipe: str, bought: str = "", worth_of_bought: float = 0.0) -> float:
        card, lacking, weights = self.game.cookbook[recipe], self.lacking[recipe], self.weights
        worths = []
        for name in lacking:
            if name == bought:
                worths.append(worth_of_bought)
            elif name in self.stock:
                worths.append(self.stock[name])
        finished = weights.finish + weights.finish_share * card.score if len(worths) == len(lacking) else 0
        is_hopeless = weights.hopeless and not finished and not self._to_be_had.issuperset(lacking)
        return (
            sum(worths)
            + weights.progress * (1 - weights.hopeless * bool(is_hopeless)) * card.score * len(worths) / len(card.needs)
            + finished
        )

    def buying(self, name: str) -> float:
        """The best turn that the purchase allows. A tile left in the fridge may rot, the less so if it is wanted."""
        game, kind, weights = self.game, self.game.larder[name], self.weights
        chance_of_rot = (
            weights.rot_if_needed
            if name in self.needed
            else weights.rot_if_wanted
            if name in self.wanted_by_rivals
            else weights.rot_otherwise
        )
        liability = game.bin_penalty * kind.size * chance_of_rot
        worth = (
            max((self.cooking(recipe, name, liability) for recipe in self.lacking), default=0)
            - weights.liability * liability
        )
        if weights.soon:
            shop = self.state.shops[self.seat]
            ahead = (shop[(at := shop.index(name)) + 1 :] + shop[:at] * game.shop_wraps)[: game.shop_reach]
            worth += weights.soon * min(2, len(self.needed.intersection(ahead))) - weights.gift * (
                name in self.wanted_by_rivals
            )
        return worth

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
                self.weights.clearing
                * game.bin_penalty
                * game.larder[name].size
                * (name in state.shops[self.seat] and name not in covered)
            )
            to_be_had *= (
                0.95 if tiles else self.weights.in_a_shop if any(name in shop for shop in state.shops) else 0.05
            )
        return worth + card.score * to_be_had - self.weights.length * len(card.needs)
