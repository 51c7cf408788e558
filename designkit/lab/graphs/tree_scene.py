"""A graph of moves, seen as a tree that opens small and unfolds by clicks."""

from collections.abc import Sequence
from typing import Any

from designkit.base.words import number, percent
from designkit.draw.plots import Control, Drawing
from designkit.draw.scenes import Scene
from designkit.draw.svg import Svg
from designkit.draw.trees import UNKNOWN, Twig, shade, tree

Way = tuple[int, ...]
"""The nodes from the start to one that is on show. A position that two ways reach is shown on both."""
BY = (("decision", "By decisions"), ("turn", "By whole turns"))
_FIRST_MOVES, _FIRST_RESULTS, _MORE, _COLUMNS_AT_FIRST = 5, 3, 6, 3


class TreeScene(Scene):
    """The graph starts at node 0. Nodes have a `kind`, a `seat` and perhaps a `worth`; edges a `label` and a `share` or `probability`."""

    fair, is_share = 0.5, True
    """The worth that is neither good nor bad, and whether it is a share of wins."""
    sign = 1
    """-1 where a lower worth is better."""

    def __init__(self, graph: Any) -> None:
        self.graph = graph
        self.open_small()

    def open_small(self) -> None:
        """Along the main line."""
        self.shown: dict[Way, int] = {}
        """How many branches of each unfolded node."""
        self.chosen: Way = (0,)
        way: Way = self.chosen
        while len(way) <= _COLUMNS_AT_FIRST and self.can_unfold(way[-1]):
            self._unfold(way)
            if len(way) > 1 and self.shown[way] > 2:  # Or the first choice would be pushed off the screen.
                self.shown[way] = 1
            way = (*way, self.branches(way[-1], self.shown[way])[0])

    def can_unfold(self, node: int) -> bool:
        return self.graph.out_degree(node) > 0

    def count(self, node: int) -> int:
        """Of its branches, on show or not."""
        return self.graph.out_degree(node)

    def branches(self, node: int, most: int) -> list[int]:
        edges = self.graph[node]
        return sorted(edges, key=lambda to: -edges[to].get("share", edges[to].get("probability", 0)))[:most]

    def _unfold(self, way: Way) -> None:
        first = _FIRST_RESULTS if self.graph.nodes[way[-1]]["kind"] == "chance" else _FIRST_MOVES
        count = self.count(way[-1])
        self.shown[way] = count if count <= first + 3 else first

    def on_fold(self, key: Sequence[int]) -> None:
        self.chosen = way = tuple(key)
        if self.shown.pop(way, None) is None and self.can_unfold(way[-1]):
            self._unfold(way)

    def on_more(self, key: Sequence[int]) -> None:
        self.shown[tuple(key)] = self.shown.get(tuple(key), 0) + _MORE

    def on_show(self, way: Way = (0,)) -> list[int]:
        """The nodes."""
        below = self.branches(way[-1], self.shown[way]) if way in self.shown else []
        return [way[-1], *(node for to in below for node in self.on_show((*way, to)))]

    def edge_label(self, edge: dict[str, Any]) -> str:
        if "probability" not in edge:
            return edge["label"]
        chance = "about " * (edge["low"] < edge["high"]) + percent(edge["probability"])
        return f"{edge['label']} ({chance})"

    def _twig(self, way: Way, reach: float) -> Twig:
        facts, edge = self.graph.nodes[way[-1]], self.graph.edges[way[-2:]] if len(way) > 1 else {}
        worth = facts.get("worth")
        twig = Twig(list(way), facts["kind"], edge and self.edge_label(edge) or "", seat=facts.get("seat"))
        twig.share, twig.is_luck = edge.get("share", edge.get("probability", 0)), "probability" in edge
        twig.can_unfold, twig.is_chosen = self.can_unfold(way[-1]), way == self.chosen
        if worth is not None:
            room = reach if not self.is_share else 1 - self.fair if worth > self.fair else self.fair
            twig.figure = f"{worth:.0%}" if self.is_share else number(round(worth, 2))
            twig.colour = shade(self.sign * (worth - self.fair) / (room or 1)) if self.is_telling(facts) else UNKNOWN
        elif facts["kind"] == "end":
            twig.figure = "End"
        if way in self.shown:
            below = self.branches(way[-1], self.shown[way])
            twig.twigs = [self._twig((*way, to), reach) for to in below]
            if left := self.count(way[-1]) - len(below):
                twig.twigs.append(Twig(list(way), "more", f"{left:,} more…", is_luck=facts["kind"] == "chance"))
        return twig

    def is_telling(self, facts: dict[str, Any]) -> bool:
        """Whether its worth is known well enough to colour it."""
        return True

    def picture(self, scale: Sequence[str] = (), width: str = "", **key: str) -> Svg:
        worths = [self.graph.nodes[node].get("worth") for node in self.on_show()]
        reach = max((abs(worth - self.fair) for worth in worths if worth is not None), default=0)
        return tree(self._twig((0,), reach), scale, width, **key)

    def drawing(self, title: str, subtitle: str, svg: Svg, *controls: Control) -> Drawing:
        return Drawing(title, subtitle, svg, controls=controls, is_a_diagram=True, scene=self)

    def route(self, way: Sequence[int]) -> str:
        return " → ".join(self.graph.edges[step]["label"] for step in zip(way, way[1:], strict=False)) or "The start"
