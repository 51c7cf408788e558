"""What a driver knows of a town before play: usual distances, busy streets, and side streets worth having."""

from collections import Counter
from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from designkit.games.hot_and_fresh.roads import Distances, Roads
from designkit.games.hot_and_fresh.state import NEXT_LIGHT, Exit
from designkit.games.hot_and_fresh.town import Space
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer
from designkit.rules.grids import OPPOSITE

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

_LONGEST_SHORTCUT, _NEAR_THE_SHOP, _SHORTCUTS_KEPT, _ADDRESSES_STUDIED = 3, 10, 24, 30


class Shortcut(NamedTuple):
    spaces: tuple[tuple[Space, str], ...]
    """Each space, and the two sides that must be open."""
    savings: tuple[float, ...]
    """Points saved on the way to each address, times the share of orders that go there."""


class Survey:
    def __init__(self, game: "HotAndFresh") -> None:
        self.game, self.town = game, game.map
        self.memo: dict[Any, Any] = {}
        """For the bots: answers that depend on their keys alone."""
        self.roads = Roads(game, game.setup(SeededDealer(stream(b"survey", 0, 0))), 0)
        self.roads_follow_the_turn = bool(game.car_delay) or game.has_house_rule(
            "is_open", "exits", "penalty", "light_seen", "building_delay"
        )
        self._usual_light = self._mean_light()
        self._to: dict[Space, Distances] = {}
        orders = Counter(card.space for card in game.cards.values())
        self.demand = {space: count / len(game.cards) for space, count in orders.most_common(_ADDRESSES_STUDIED)}
        self.shortcuts = self._shortcuts()
        self.busyness = self._busyness()
        trips = [
            (card.tips, self.distance(self.town.shop, card.space))
            for card in game.cards.values()
            if card.space in self.demand
        ]
        self.point_worth = max(0.05, 0.85 * sum(tips for tips, _ in trips) / sum(distance for _, distance in trips))
        """Roughly the tips that a movement point earns."""

    def _mean_light(self) -> float:
        state, delay = self.roads.state.copy(), 0
        for light in list(self.town.lights)[:1]:
            for colour in NEXT_LIGHT.values():
                state.lights[0] = colour
                delay += self.game.penalty(state, light, "light", "east")[0]
        return delay / len(NEXT_LIGHT)

    def _usual(self, way: Exit) -> float:
        return way.cost + (self._usual_light if way.to in self.town.lights else way.delay) + 6 * way.wrong_way

    def distance(self, start: Space, end: Space) -> float:
        if end not in self._to:
            self._to[end] = Distances(self.roads, end, self._usual, inwards=True)
        return self._to[end][start]

    def _chains(self, chain: tuple[tuple[Space, str], ...], space: Space, side: str) -> Iterator[tuple[Any, Space]]:
        """Runs of empty spaces from one that is entered by `side`, each with the street that it comes out on."""
        for heading, to in self.town.neighbours[space]:
            if heading != side:
                longer = (*chain, (space, side[0] + heading[0]))
                if to in self.town.streets:
                    yield longer, to
                elif len(longer) < _LONGEST_SHORTCUT:
                    yield from self._chains(longer, to, OPPOSITE[heading])

    def _shortcuts(self) -> list[Shortcut]:
        shop, found = self.town.shop, []
        for start, approach in Distances(self.roads, shop, self._usual).within(_NEAR_THE_SHOP).items():
            for heading, first in self.town.neighbours[start]:
                for chain, end in (
                    self._chains((), first, OPPOSITE[heading]) if first in self.town.neighbourhood else ()
                ):
                    entry = min(
                        (
                            self._usual(way._replace(wrong_way=False))
                            for out in self.roads[end]
                            for way in self.roads[out.to]
                            if way.to == end
                        ),
                        default=inf,
                    )
                    through = approach + len(chain) + entry
                    if entry < inf and through < self.distance(shop, end):
                        gains = (self.distance(shop, to) - through - self.distance(end, to) for to in self.demand)
                        savings = tuple(
                            max(0.0, gain) * share for gain, share in zip(gains, self.demand.values(), strict=True)
                        )
                        found.append(Shortcut(chain, savings))
        return sorted(found, key=lambda shortcut: -sum(shortcut.savings) / len(shortcut.spaces))[:_SHORTCUTS_KEPT]

    def _busyness(self) -> dict[Space, float]:
        """The share of orders whose usual way passes each street space."""
        busyness: dict[Space, float] = {}
        for address, share in self.demand.items():
            space = self.town.shop
            while space != address and self.distance(space, address) < inf:
                space = min(self.roads[space], key=lambda way: self._usual(way) + self.distance(way.to, address)).to
                busyness[space] = busyness.get(space, 0) + share
        return busyness
