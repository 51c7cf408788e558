"""What becomes of ingredients and recipes, over many games.

Libraries are imported where they are used, since playing needs none.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from designkit.core.words import number, percent
from designkit.draw.palette import ACCENT, BASELINE, WARNING, mix
from designkit.draw.plots import Flow, Heat, Link, Network, Node, Plot, Series

if TYPE_CHECKING:
    import networkx as nx

    from designkit.stats import Estimate

_AMBER = "#f0a020"
_MOST_ROWS = 40


def _first(events: Any) -> int | None:
    return int(events.game.iloc[0]) if len(events) else None


def _rate(hits: Any, trials: Any, games: int) -> "Estimate":
    """Hits a trial. Trials in one game hang together, so the interval is widened by how much games differ."""
    import numpy as np

    from designkit import stats

    top, bottom = (np.bincount(events.game.astype(int), minlength=games) for events in (hits, trials))
    if not bottom.sum():
        return stats.wilson(0, 0)
    share = top.sum() / bottom.sum()
    effect = max(1.0, ((top - share * bottom) ** 2).sum() / (bottom.sum() * share * (1 - share) or 1))
    return stats.wilson(top.sum() / effect, bottom.sum() / effect)


def ingredient_life(runs: Any) -> Flow:
    bought, taken, binned = runs.events("buy"), runs.events("take", "off", "owner"), runs.events("bin")
    links, games = [], runs.charted
    for cook, some in (
        ("Taken by its owner", taken[taken.owner == taken.seat]),
        ("Taken by a housemate", taken[taken.owner != taken.seat]),
    ):
        links.append(Link("Bought", cook, len(some) / games, game=_first(some)))
        for side, off in (("Cooked fresh", False), ("Cooked off", True)):
            links.append(Link(cook, side, (some.off == off).sum() / games, game=_first(some[some.off == off])))
    links.append(Link("Bought", "Binned", len(binned) / games, game=_first(binned)))
    links.append(Link("Bought", "Still in the fridge", (len(bought) - len(taken) - len(binned)) / games))
    colours = {
        "Cooked fresh": "#48b25a",
        "Cooked off": _AMBER,
        "Binned": WARNING,
        "Taken by its owner": ACCENT,
        "Taken by a housemate": "#8e5bc7",
    }
    cooked, wasted = (percent(len(some) / max(1, len(bought))) for some in (taken, binned))
    title = f"Of what is bought, {cooked} is cooked and {wasted} is binned"
    return Flow(
        title, f"{runs.charted_caption} · widths are tiles a game; cooked takes in unfinished recipes", links, colours
    )


def _series(name: str, rows: Mapping[str, tuple["Estimate", int | None]], order: list[str], colour: str) -> Series:
    estimates = [rows[key][0] for key in order]
    ends = ([getattr(estimate, part) for estimate in estimates] for part in ("value", "low", "high"))
    return Series(name, order, next(ends), next(ends), next(ends), [rows[key][1] for key in order], colour)


def _ranked(rows: Mapping[str, tuple["Estimate", int | None]]) -> list[str]:
    """Highest first; of a very long table, both ends."""
    import numpy as np

    order = sorted(rows, key=lambda name: -np.nan_to_num(rows[name][0].value))
    return order if len(order) <= _MOST_ROWS else order[: _MOST_ROWS // 2] + order[-_MOST_ROWS // 2 :]


def _rates(runs: Any, hits: Any, trials: Any, key: str) -> dict[str, tuple["Estimate", int | None]]:
    by_name = dict(list(hits.groupby(key)))
    found = ((name, by_name.get(name, hits[:0]), some) for name, some in trials.groupby(key))
    return {name: (_rate(hit, some, runs.charted), _first(hit)) for name, hit, some in found}


def rot(runs: Any) -> Plot:
    rows = _rates(runs, runs.events("bin", "ingredient"), runs.events("buy", "ingredient"), "ingredient")
    order = _ranked(rows)
    title = f"{order[0]} rots most: {percent(rows[order[0]][0].value)} of those bought are binned"
    return Plot(
        title, runs.charted_caption, "ranges", [_series("", rows, order, WARNING)], "", "Share of those bought", True
    )


def fridge_heat(runs: Any) -> Heat:
    import numpy as np

    game, sinks = runs.game, runs.events("sink", "squares")
    rows = game.shelves + game.bin_depth
    filled = np.array(
        [[int(mask) >> bit & 1 for bit in range(rows * game.width)] for mask in sinks.squares]
        or [[0] * rows * game.width]
    )
    shares = filled.mean(axis=0).reshape(rows, game.width)
    examples = [int(sinks.game.iloc[column.argmax()]) if column.any() else None for column in filled.T]
    zones = ["fresh"] * game.fresh_shelves + ["on the turn"] * game.turning_shelves + ["off"] * game.off_shelves
    names = [f"Shelf {at}, {zone}" for at, zone in enumerate(zones, 1)] + [
        f"Bin, row {at}" for at in range(1, game.bin_depth + 1)
    ]
    title = f"The left column is full {percent(shares[:, 0].mean())} of the time, and the right {percent(shares[:, -1].mean())}"
    games = [examples[row * game.width : (row + 1) * game.width] for row in range(rows)]
    return Heat(
        title,
        f"{runs.charted_caption} · just after each round's sinking",
        shares.tolist(),
        range(1, game.width + 1),
        names,
        "Column",
        "",
        True,
        games,
    )


def recipes(runs: Any) -> Plot:
    held, offered = runs.events("recipe", "recipe", "dealt"), runs.events("offer", "recipe")
    finished = _rates(runs, runs.events("finish", "recipe"), held, "recipe")
    taken = _rates(runs, held[held.dealt.eq(False)], offered, "recipe")
    order = _ranked(finished)
    series = [
        _series("Finished, when held", finished, order, ACCENT),
        _series("Taken, once on offer", taken, [name for name in order if name in taken], _AMBER),
    ]
    title = f"{order[-1]} is finished least, {percent(finished[order[-1]][0].value)} of the times that it is held"
    return Plot(title, runs.charted_caption, "ranges", series, "", "Share", True)


def recipe_worth(runs: Any) -> Plot:
    from designkit import stats

    held = runs.events("recipe", "recipe").merge(runs.seats[["game", "seat", "won"]])
    rows = {name: (stats.share(some.won), int(some.game[some.won.idxmax()])) for name, some in held.groupby("recipe")}
    order = _ranked(rows)
    most, least = (percent(rows[order[end]][0].value) for end in (0, -1))
    title = f"Whoever holds {order[0]} wins {most} of games; with {order[-1]}, {least}"
    subtitle = f"{runs.charted_caption} · among so many, the extremes are partly chance"
    return Plot(
        title,
        subtitle,
        "ranges",
        [_series("", rows, order, ACCENT)],
        "",
        "Share of games won by its holder",
        True,
        (float(held.won.mean()), "any recipe"),
    )


def recipe_graph(game: Any) -> "nx.Graph":
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(
        (("ingredient", name), {"kind": "ingredient", "size": kind.size}) for name, kind in game.larder.items()
    )
    for name, card in game.cookbook.items():
        graph.add_node(("recipe", name), kind="recipe", score=card.score)
        graph.add_edges_from((("recipe", name), ("ingredient", need)) for need in card.needs)
    return graph


def contested(runs: Any) -> Network:
    """Ingredients in one column and recipes in the other, each recipe near what it needs."""
    import numpy as np
    import pandas as pd

    taken, bought = runs.events("take", "ingredient", "owner"), runs.events("buy", "ingredient")
    stolen = _rates(runs, taken[taken.owner != taken.seat], bought, "ingredient")
    order, graph = _ranked(stolen), recipe_graph(runs.game)
    heights = {("ingredient", name): (at + 0.5) / len(order) for at, name in enumerate(order)}
    pulls = pd.Series(
        {node[1]: np.mean([heights.get(other, 1) for other in graph[node]]) for node in graph if node[0] == "recipe"}
    )
    cards = [("recipe", name) for name in pulls.sort_values().index[:_MOST_ROWS]]
    most, least = stolen[order[0]][0].value, stolen[order[-1]][0].value
    nodes, colours = [], {}
    for node, y in heights.items():
        rate, game = stolen[node[1]]
        colours[node] = mix(BASELINE, WARNING, (rate.value - least) / (most - least or 1))
        note = f"{node[1]}: in {graph.degree[node]} recipes; {percent(rate.value)} go to a housemate"
        nodes.append(
            Node(
                node,
                0,
                y,
                8 + 16 * rate.value / (most or 1),
                colours[node],
                node[1],
                note,
                game=game,
                side="middle left",
            )
        )
    nodes += [
        Node(
            card,
            1,
            (at + 0.5) / len(cards),
            7,
            ACCENT,
            card[1],
            f"{card[1]}: {number(graph.nodes[card]['score'])} points",
            shape="square",
            side="middle right",
        )
        for at, card in enumerate(cards)
    ]
    nodes += [Node(x, x, 0.5, 0.01) for x in (-0.2, 1.35)]  # room for the labels
    links = [
        Link(need, card, 1, mix(colours[need], "#ffffff", 0.35))
        for card in cards
        for need in graph[card]
        if need in heights
    ]
    title = f"{order[0]} is fought over most: {percent(most)} of those bought go to a housemate"
    return Network(
        title,
        f"{runs.charted_caption} · larger and redder is taken more by others",
        nodes,
        links,
        to_scale=False,
        height=620,
    )
