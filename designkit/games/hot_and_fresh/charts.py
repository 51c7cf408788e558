"""The town as a graph: its choke points and side streets, over many games.

Libraries are imported where they are used, since playing needs none.
"""

from collections import Counter
from typing import Any

from designkit import stats
from designkit.base.words import capital, number, percent
from designkit.draw.palette import ACCENT, BASELINE, FAINT, INK
from designkit.draw.plots import Link, Network, Node, Plot, Series
from designkit.games.hot_and_fresh.town import Space, Town

_FAINT_STREET, _AMBER = "#cfd3da", "#f0a020"


def _landmarks(town: Town) -> list[Node]:
    nodes = [
        Node(
            ("address", name),
            space[0],
            space[1],
            5,
            FAINT,
            name if len(name) == 1 else "",
            f"Address {name}",
            side="middle right" if (space[0], space[1] - 1) in town.arrows else "top right",
        )
        for name, space in town.addresses.items()
    ]
    return [*nodes, Node("shop", town.shop[0], town.shop[1], 17, INK, "Shop", shape="star", side="top center")]


def _points(links: list[Link]) -> list[Node]:
    return [
        Node(space, space[0], space[1], 0)
        for space in dict.fromkeys(end for link in links for end in (link.start, link.end))
    ]


def _plain_streets(town: Town) -> list[Link]:
    pairs = (
        (space, to) for space in town.streets for _, to in town.neighbours[space] if to in town.streets and space < to
    )
    return [Link(start, end, 1, _FAINT_STREET) for start, end in pairs]


def choke_points(runs: Any) -> Plot:
    """Betweenness is what the map alone predicts: the share of all shortest trips that pass through."""
    import networkx as nx
    import numpy as np

    town = runs.game.map
    graph = nx.Graph((link.start, link.end) for link in _plain_streets(town))
    crossings = [space for space in graph if space in town.lights or graph.degree[space] > 2] or list(graph)
    between = nx.betweenness_centrality(graph, k=200 if len(graph) > 1000 else None, seed=1)
    drives = runs.events("drive", "end")
    entered = Counter(zip(drives.end, drives.game, strict=True))
    totals = Counter(drives.end)
    crossings = sorted(crossings, key=lambda space: -totals[space])[:20]
    by_game = np.array([[entered[space, game] for game in range(runs.charted)] for space in crossings])
    scale, predicted = by_game.mean(axis=1).sum() or 1, np.array([between[space] for space in crossings])
    value, low, high, _ = zip(*(stats.mean(row / scale) for row in by_game), strict=True)
    names = [capital(town.name_of(space)) for space in crossings]
    series = [
        Series(
            "Betweenness: what the map alone predicts", names, list(predicted / (predicted.sum() or 1)), colour=BASELINE
        ),
        Series("Simulated traffic", names, value, low, high, [int(row.argmax()) for row in by_game], ACCENT),
    ]
    title = f"{names[0]} takes {percent(value[0])} of the crossings; the map alone predicts {percent(series[0].y[0])}"
    return Plot(
        title, runs.charted_caption, "ranges", series, "", "Share of crossings at these intersections", percent=True
    )


def side_streets(runs: Any) -> Network:
    """Where tiles are laid, and how often each is then driven."""
    import numpy as np

    town, drives, laid = runs.game.map, runs.events("drive", "end"), runs.events("lay", "space")
    driven = Counter(zip(drives.game, drives.end, strict=True))
    uses: dict[Space, list[tuple[int, int]]] = {}
    for game, space in zip(laid.game, laid.space, strict=True):
        uses.setdefault(space, []).append((driven[game, space], int(game)))
    links, nodes = _plain_streets(town), []
    for space, counts in uses.items():
        mean, share = float(np.mean([count for count, _ in counts])), len(counts) / runs.charted
        kind, colour = ("Driven 3 times or more", ACCENT) if mean >= 3 else ("Driven less", _AMBER)
        note = f"{capital(town.name_of(space))}: laid in {percent(share)} of games, then driven {number(mean)} times"
        nodes.append(
            Node(
                ("tile", space),
                space[0],
                space[1],
                6 + 11 * share**0.5,
                colour,
                f"{mean:.1f}" * (share > 0.1),
                note,
                kind,
                "square",
                max(counts)[1],
                "middle center",
                amount=share,
            )
        )
    every = [count for counts in uses.values() for count, _ in counts]
    title = f"A tile is driven {number(float(np.mean(every)))} times on average" if every else "No tile is ever laid"
    return Network(
        title,
        f"{runs.charted_caption} · size is how often it is laid; the figure, how often then driven",
        _points(links) + _landmarks(town) + nodes,
        links,
        height=500,
    )
