"""Reading a map of routes: how far a seat is from joining the places that its cards name, and what that will take."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from designkit.base.cache import Answers
from designkit.bots.values.network import EVERY, Block, View, amount
from designkit.bots.values.spots import Glossary, main_view

_FAR, _MOST_KEPT = 12, 5000


class Journeys:
    """`plan` names the `field` from route to seat, the columns of the routes' `ends` and `length`, and those of `goals`.

    That is the field in which seats hold them, the columns of their ends, and that of their points.
    """

    def __init__(self, glossary: Glossary, plan: Mapping[str, Any], viewer: int) -> None:
        self.glossary, self.plan, self.viewer, self.rows = glossary, plan, viewer, glossary.tables.rows
        self._from: dict[Any, list[tuple[str, Any, float]]] = defaultdict(list)
        for name in plan["routes"]:
            if row := self.rows.get(name):
                ends, length = [row.get(end) for end in plan["ends"]], row.get(plan["length"]) or 1
                self._from[ends[0]].append((name, ends[1], length))
                self._from[ends[1]].append((name, ends[0], length))
        self._codes, self._facts = Answers(self._read), Answers(self._fact)

    def codes(self, fields: Mapping[str, Any]) -> list[int]:
        if len(self._codes) > _MOST_KEPT:
            self._codes.clear()
        return self._codes[tuple(fields[self.plan["field"]].items()), tuple(fields[self.plan["goals"]][self.viewer])]

    def rows_near(self, base: Mapping[str, Any]) -> Callable[[Mapping[str, Any]], int]:
        row = self.glossary.network.rows.__getitem__
        return lambda fields: sum(map(row, self.codes(fields)))

    def _way(self, start: Any, end: Any, owners: Mapping[Any, Any], planned: Mapping[str, float]) -> Any:
        """The routes still to be taken on the shortest way, with their lengths; None if it is cut off."""
        heap, seen, count = [(0.0, 0, start, tuple[Any, ...]())], set(), 0
        while heap:
            cost, _, place, way = heapq.heappop(heap)
            if place == end:
                return dict(way)
            if place in seen:
                continue
            seen.add(place)
            for route, to, length in self._from[place]:
                if to not in seen and (owner := owners.get(route)) in (None, self.viewer):
                    step = 0 if owner is not None else length / 2 if route in planned else length
                    more = way if owner is not None else (*way, (route, length))
                    heapq.heappush(heap, (cost + step, count := count + 1, to, more))
        return None

    def _read(self, key: tuple[Any, Any]) -> list[int]:
        owners, figures, planned = dict(key[0]), defaultdict[Any, float](int), dict[str, float]()
        for goal in filter(None, map(self.rows.get, key[1])):
            start, end = map(goal.get, self.plan["goal_ends"])
            way = self._way(start, end, owners, planned)
            points = goal.get(self.plan["points"]) or 1
            left = _FAR if way is None else sum(way.values())
            planned |= way or {}
            figures[None, "points cut off" if way is None else "points to come" if way else "points won"] += points
            figures[None, f"points {min(len(way or ()), 4)} routes off"] += points * bool(way)
            figures[None, "points in reach"] += round(points * max(0, 1 - left / _FAR))
        for route, length in planned.items():
            figures[EVERY, "length to go"] += length
            figures[None, "routes to go"] += 1
            for block in filter(None, map(self.glossary.blocks.get, self.rows[route].values())):
                figures[block, "needed"] += length
                figures[block, "shortest needed"] = min(figures[block, "shortest needed"] or length, length)
        return [self._facts[fact] for fact in figures.items()]

    def _fact(self, fact: tuple[tuple[Any, str], float]) -> int:
        (where, name), figure = fact
        field, network = self.plan["field"], self.glossary.network
        views = [main_view(field)] if where in (None, EVERY) else [View(where, field)]
        views += [View(Block(kind, EVERY), field) for kind in network.kinds[1:] if where == EVERY]
        return network.code(amount(views, name, figure))
