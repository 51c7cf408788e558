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

    def __missing__(self, space: Space) -> list[Exit]:
        self[space] = ways = self.game.exits(self.state, self.seat, space)
        return ways

    def lawful(self, way: Exit) -> float:
        """A delay that no turn has the points for cannot be passed lawfully."""
        return inf if way.wrong_way or way.cost + way.delay > self.game.movement_points else way.cost + way.delay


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
            for way in roads[space]:
                if (other := way.to) not in self:
                    if self.inwards:  # Roads join both ways, though at different prices.
                        for way in roads[other]:  # noqa: B020
                            if way.to == space:
                                break
                    if (step := price(way)) < inf:
                        heappush(frontier, (distance + step, other))
            if space == wanted:
                return
