"""The town as a graph: the traffic of many games.

Libraries are imported where they are used, since playing needs none.
"""

from collections import Counter
from typing import Any

from designkit import stats
from designkit.base.words import capital, number, percent
from designkit.draw.palette import ACCENT, BASELINE, FAINT, INK, WARNING
from designkit.draw.plots import Link, Network, Node, Plot, Series
from designkit.games.hot_and_fresh.town import Space, Town

_FAINT_STREET, _SIDE, _AMBER = "#cfd3da", "#8e5bc7", "#f0a020"
_WIDEST = 13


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


def _lights(town: Town) -> list[Node]:
    """Their numbers, clear of the crossing."""
    return [
        Node(
            ("light", (x, y)), x - 0.85, y + 0.65, 0, FAINT, f"L{light + 1}", f"Light {light + 1}", side="middle center"
        )
        for (x, y), light in town.lights.items()
    ]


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


def _flows(runs: Any) -> tuple[dict[tuple[Space, Space], float], dict[tuple[Space, Space], int]]:
    """Drives a game over each pair of spaces, either way, and a game that has one."""
    drives = runs.events("drive", "start", "end")
    edges = [(start, end) if start < end else (end, start) for start, end in zip(drives.start, drives.end, strict=True)]
    return {edge: count / runs.charted for edge, count in Counter(edges).items()}, dict(
        zip(edges, map(int, drives.game), strict=True)
    )


def _bubbles(runs: Any, kind: str, colour: str, shape: str, largest: float) -> list[Node]:
    events = runs.events(kind, "space")
    counts, games = Counter(events.space), dict(zip(events.space, map(int, events.game), strict=True))
    return [
        Node(
            (kind, space),
            space[0],
            space[1],
            min(largest, largest * rate**0.5),
            colour,
            "",
            f"{capital(runs.game.map.name_of(space))}: {number(rate)} {kind}s a game",
            f"{capital(kind)}s",
            shape,
            games[space],
        )
        for space, count in counts.items()
        if (rate := count / runs.charted) >= 0.04
    ]


def traffic(runs: Any) -> Network:
    town, (flows, games) = runs.game.map, _flows(runs)
    most, links, on_side = max(flows.values(), default=1), _plain_streets(town), 0.0
    for (start, end), flow in sorted(flows.items(), key=lambda item: -item[1]):
        main = start in town.streets and end in town.streets
        on_side += flow * (not main)
        if flow >= most / 100:
            kind = "Main streets" if main else "Side streets and buildings"
            links.append(
                Link(
                    start,
                    end,
                    _WIDEST * flow / most,
                    ACCENT if main else _SIDE,
                    f"{number(flow)} drives a game",
                    kind,
                    games[start, end],
                    amount=flow,
                )
            )
    title = f"{percent(on_side / (sum(flows.values()) or 1))} of all driving is off the main streets"
    nodes = (
        _points(links)
        + _landmarks(town)
        + _lights(town)
        + _bubbles(runs, "infraction", _AMBER, "circle", 16)
        + _bubbles(runs, "bust", WARNING, "circle", 9)
    )
    return Network(
        title,
        f"{runs.charted_caption} · width is drives a game; L1 is light 1; busts are where the turn ended",
        nodes,
        links,
        height=500,
    )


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


def flow(a: Any, b: Any) -> Network:
    """The change in traffic from one variant, or map, to another."""
    (before, _), (after, games) = _flows(a), _flows(b)
    change = {edge: after.get(edge, 0) - before.get(edge, 0) for edge in before | after}
    most, links = max(map(abs, change.values()), default=0), _plain_streets(b.game.map)
    for edge, amount in sorted(change.items(), key=lambda item: -abs(item[1])):
        if abs(amount) > most / 12:
            note = f"From {number(before.get(edge, 0))} to {number(after.get(edge, 0))} drives a game"
            kind, colour = ("More traffic", ACCENT) if amount > 0 else ("Less traffic", WARNING)
            links.append(Link(*edge, 10 * abs(amount) / most, colour, note, kind, games.get(edge)))
    moved = sum(map(abs, change.values())) / (sum(before.values()) + sum(after.values()) or 1)
    title = f"{percent(moved)} of the traffic moves; the widest line is {number(most)} drives a game"
    return Network(
        title,
        f"{b.charted_caption} · small changes may be chance",
        _points(links) + _landmarks(b.game.map) + _lights(b.game.map),
        links,
        height=500,
    )
