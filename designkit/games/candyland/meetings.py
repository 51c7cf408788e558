"""Meeting, allying, fighting and winning, as a graph weighted from a run."""

from typing import TYPE_CHECKING, Any

from designkit.base.errors import SettingError

if TYPE_CHECKING:
    import networkx as nx

    from designkit.games.candyland.game import Candyland

START = "Start"
_STAGES = {
    "reach": "Met",
    "ally": "Allied with",
    "battle": "Fought",
    "victory": "Beat",
    "yield": "Yielded to",
    "wait": "Waited at",
}


def encounter_graph(game: "Candyland", runs: Any) -> "nx.DiGraph":
    import networkx as nx

    if getattr(runs, "game", None) != game:
        raise SettingError(f"encounters needs a run of this game, as from dk.simulate({game!r}).")
    graph = nx.DiGraph(games=runs.charted, bots=runs.lineup)
    graph.add_node(START, stage="start", ruler="", weight=float(game.players))
    for number, story in enumerate(runs.stories() if game.mode != "classic" else ()):
        last = dict.fromkeys(range(game.players), START)
        for kind, actor, facts in (event for event in story if event[0] in _STAGES):
            ruler = facts.get("ruler") or graph.nodes[last[actor]]["ruler"]
            is_shared = kind == "victory" and game.mode == "coop" and ruler in (gate.name for gate in game.land.gates)
            node = f"{_STAGES[kind]} {ruler}"
            for seat in [seat for seat in last if last[seat] == f"Fought {ruler}"] if is_shared else [actor]:
                if node not in graph:
                    graph.add_node(node, stage=_STAGES[kind].split()[0].lower(), ruler=ruler, weight=0.0)
                if not graph.has_edge(last[seat], node):
                    graph.add_edge(last[seat], node, weight=0.0, game=number)
                graph.nodes[node]["weight"] += 1 / runs.charted
                graph.edges[last[seat], node]["weight"] += 1 / runs.charted
                last[seat] = node
    for start, _, edge in graph.edges(data=True):
        edge["share"] = edge["weight"] / graph.nodes[start]["weight"]
    return graph
