"""A move graph in layers, from left to right."""

from collections import defaultdict
from typing import Any

from designkit.base.words import counted, listed, percent, plain, seat_name
from designkit.draw.palette import BASELINE, FAINT, INK, seat_colour
from designkit.draw.plots import Link, Network, Node
from designkit.rules.payoff import side_wins, teams_in

_MOST_LABELS = 26


def _places(graph: Any) -> dict[int, tuple[float, float]]:
    """Each node stands near the middle of those that lead to it, which keeps crossings few."""
    layers: dict[float, list[int]] = defaultdict(list)
    for node, facts in graph.nodes(data=True):
        layers[facts["depth"] - 0.55 * (facts["kind"] == "chance")].append(node)
    places: dict[int, tuple[float, float]] = {}
    for x, nodes in sorted(layers.items()):
        pull = {node: [places[other][1] for other in graph.predecessors(node) if other in places] for node in nodes}
        nodes.sort(key=lambda node: sum(pull[node]) / (len(pull[node]) or 1))
        columns = 1 + len(nodes) // 80  # A crowded layer is staggered, so that its dots stay apart.
        for at, node in enumerate(nodes):
            places[node] = (x + 0.045 * (at % columns), (at + 0.5) / len(nodes))
    return places


def _note(graph: Any, node: int) -> str:
    facts = graph.nodes[node]
    if facts["kind"] == "chance":
        return f"Chance{', sampled' * facts['sampled']}: {counted(graph.out_degree(node), 'result')}"
    state = facts["state"]
    steps = (
        plain(move) + (f" ({listed(map(plain, draws), most=3)})" if draws else "") for move, draws in facts["path"]
    )
    path = " → ".join(facts.get("route", steps))
    return "\n".join([str(state.outcome or f"{seat_name(state.seat)} to decide"), path or "The start"])


def layered(graph: Any, title: str, subtitle: str) -> Network:
    places = _places(graph)
    size = 11 if len(graph) < 80 else 8 if len(graph) < 250 else 6
    first_moves = (
        {to: edge.get("label", "") for to, edge in graph[0].items()} if graph.out_degree(0) <= _MOST_LABELS else {}
    )
    nodes = []
    for node, facts in graph.nodes(data=True):
        if facts["kind"] == "chance":
            kind, colour, shape = "Chance", FAINT, "diamond"
        elif facts["kind"] == "end":
            state, game = facts["state"], getattr(graph, "game", None)
            winners = tuple(sorted(state.outcome.winners))
            is_one_side = len(winners) == 1 or winners in ((game and teams_in(game, state)) or ())
            kind = side_wins(winners) if is_one_side else "Game over"
            colour, shape = seat_colour(winners[0]) if is_one_side else INK, "star"
        else:
            kind, colour, shape = f"{seat_name(facts['seat'])} decides", seat_colour(facts["seat"]), "circle"
        x, y = places[node]
        label, opens = first_moves.get(node, "") if node else "Start", None if facts["kind"] == "chance" else node
        breadth, side = size + 3 * (shape == "star" or not node), "top left" if node else "top center"
        nodes.append(Node(node, x, y, breadth, colour, label, _note(graph, node), kind, shape, side=side, opens=opens))
    links, crowded = [], graph.number_of_edges() > 400
    for start, end, edge in graph.edges(data=True):
        back = places[end][0] <= places[start][0]
        colour = "#d9dce2" if back else "#b4bac5" if crowded else BASELINE
        if "move" in edge:
            kind, width, note = "Move", 0.5 if crowded or back else 1.5, edge["label"]
        else:
            doubt = f" ({percent(edge['low'])} to {percent(edge['high'])})" * (edge["low"] < edge["high"])
            note = f"{percent(edge['probability'])}{doubt}: {listed(map(plain, edge['draws']), most=4)}"
            kind, width, note = "Draw", 0.5 + 2 * edge["probability"], note.removesuffix(": ")
        links.append(Link(start, end, width, colour, note, kind * (not back), dashed=kind == "Draw", bend=0.02 * back))
    return Network(title, subtitle, nodes, links, to_scale=False, height=380 if len(graph) < 60 else 600)
