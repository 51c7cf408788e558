"""What becomes of ingredients and recipes, over many games.

Libraries are imported where they are used, since playing needs none.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from designkit import stats
from designkit.base.words import percent
from designkit.draw.palette import ACCENT, WARNING
from designkit.draw.plots import Flow, Heat, Link, Plot, Series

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
        links.append(Link(cook, "On a recipe", len(some) / games, game=_first(some)))
    dishes = runs.events("finish", "recipe")
    served = sum(len(runs.game.cookbook[name].needs) for name in dishes.recipe)
    links.append(Link("On a recipe", "Served", served / games, game=_first(dishes)))
    links.append(Link("On a recipe", "Never finished", max(0, len(taken) - served) / games))
    links.append(Link("Bought", "Binned", len(binned) / games, game=_first(binned)))
    links.append(Link("Bought", "Still in the fridge", (len(bought) - len(taken) - len(binned)) / games))
    colours = {
        "Served": "#48b25a",
        "Never finished": _AMBER,
        "Binned": WARNING,
        "Taken by its owner": ACCENT,
        "Taken by a housemate": "#8e5bc7",
    }
    eaten, wasted = (percent(count / max(1, len(bought))) for count in (served, len(binned)))
    title = f"Of what is bought, {eaten} is served in a dish and {wasted} is binned"
    return Flow(title, f"{runs.charted_caption} · widths are tiles a game", links, colours)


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


def contested(runs: Any) -> Plot:
    taken, bought = runs.events("take", "ingredient", "owner"), runs.events("buy", "ingredient")
    stolen = _rates(runs, taken[taken.owner != taken.seat], bought, "ingredient")
    order = _ranked(stolen)
    title = f"{order[0]} is fought over most: {percent(stolen[order[0]][0].value)} of those bought go to a housemate"
    return Plot(
        title, runs.charted_caption, "ranges", [_series("", stolen, order, ACCENT)], "", "Share of those bought", True
    )
