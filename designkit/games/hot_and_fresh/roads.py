"""One seat's roads in one position, and distances over them, worked out only as far as they are asked for."""

from collections.abc import Callable
from heapq import heappop, heappush
from math import inf
from typing import TYPE_CHECKING

from designkit.games.hot_and_fresh.state import Exit, HotAndFreshState
from designkit.games.hot_and_fresh.town import Space

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

Price = Callable[[Exit], float]


class Roads(dict[Space, list[Exit]]):
    """The exits of each space."""

    def __init__(self, game: "HotAndFresh", state: HotAndFreshState, seat: int) -> None:
        self.game, self.state, self.seat = game, state, seat
        self.join_both_ways = not game.has_house_rule("exits", "clear_ways")
        self._lawful: dict[Exit, float] = {}

    def __missing__(self, space: Space) -> list[Exit]:
        self[space] = ways = self.game.exits(self.state, self.seat, space)
        return ways

    def lawful(self, way: Exit) -> float:
        """The least that a drive costs with no offence. A delay that no turn has the points for cannot be so passed."""
        if way not in self._lawful:
            game = self.game
            lawful = (paid for paid in game.payments(way, game.movement_points) if not game.is_offence(way, paid))
            self._lawful[way] = way.cost + next(lawful, inf)
        return self._lawful[way]


class Distances(dict[Space, float]):
    """The least price from `origin` to each space, or with `inwards` from each space to it (Dijkstra, on demand)."""

    def __init__(self, roads: Roads, origin: Space, price: Price, inwards: bool = False) -> None:
        self.roads, self.price, self.inwards = roads, price, inwards
        self.frontier: list[tuple[float, Space]] = [(0, origin)]

    def __missing__(self, wanted: Space) -> float:
        self._spread(wanted, inf)
        return self.get(wanted, inf)

    def within(self, limit: float) -> dict[Space, float]:
        self._spread(None, limit)
        return {space: distance for space, distance in self.items() if distance <= limit}

    def _spread(self, wanted: Space | None, limit: float) -> None:
        frontier, roads, price = self.frontier, self.roads, self.price
        while frontier and frontier[0][0] <= limit:
            distance, space = heappop(frontier)
            if space in self:
                continue
            self[space] = distance
            if not self.inwards:
                for way in roads[space]:
                    if way.to not in self and (step := price(way)) < inf:
                        heappush(frontier, (distance + step, way.to))
            else:  # An exit and a neighbour both have their space second.
                for beside in roads[space] if roads.join_both_ways else roads.game.map.neighbours[space]:
                    if (other := beside[1]) not in self:
                        for way in roads[other]:
                            if way.to == space:
                                if (step := price(way)) < inf:
                                    heappush(frontier, (distance + step, other))
                                break
            if space == wanted:
                return
