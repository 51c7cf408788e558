"""A game's own chart in a comparison: before, after, and the difference."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from designkit.base.words import number
from designkit.draw.palette import ACCENT, WARNING
from designkit.draw.plots import Chart, Flow, Heat, Link, Network, Node, Plot, Series
from designkit.lab.runs import Runs
from designkit.results.figures import gap

BEFORE, DIFFERENCE = " before", " difference"
_MOST_ROWS, _SMALL, _LARGEST_OF_MANY = 20, 1 / 12, 1.6
_CHANCE = "small changes may be chance"


def own_charts(a: Runs, b: Runs, change: str) -> dict[str, Callable[[], Chart]]:
    """A contrast that has a chart's name is its difference."""
    earlier, shared = a.game.charts(), a.game.contrasts().keys()
    made: dict[Any, Callable[[], Chart]] = {}
    contrasts = {
        name: made.setdefault(chart, partial(chart, a, b))
        for name, chart in b.game.contrasts().items()
        if name in shared
    }
    charts: dict[str, Callable[[], Chart]] = {}
    for name, chart in b.game.charts().items():
        charts[name] = partial(_headed, chart, b, f"With {change}")
        if name in earlier:
            charts[name + BEFORE] = partial(_headed, earlier[name], a, "Before the change", True)
            charts[name + DIFFERENCE] = contrasts.pop(
                name, partial(_between, partial(earlier[name], a), partial(chart, b))
            )
    return charts | contrasts


def _headed(draw: Callable[[Runs], Chart], runs: Runs, side: str, is_baseline: bool = False) -> Chart:
    chart = _of_the_baseline(draw(runs)) if is_baseline else draw(runs)
    return replace(chart, subtitle=f"{side} · {chart.subtitle}")


def _of_the_baseline(chart: Chart) -> Chart:
    """Its marks lead to games of the other run."""
    if isinstance(chart, Plot):
        return replace(chart, series=[replace(each, side="a", sides=None) for each in chart.series])
    if isinstance(chart, Heat):
        return replace(chart, sides=[["a"] * len(row) for row in chart.values])
    if isinstance(chart, Network):
        chart = replace(chart, nodes=[replace(node, opens="a") for node in chart.nodes])
    return (
        replace(chart, links=[replace(link, side="a") for link in chart.links])
        if isinstance(chart, Network | Flow)
        else chart
    )


def _between(before: Callable[[], Chart], after: Callable[[], Chart]) -> Chart:
    old, new = before(), after()
    drawers: dict[type, Any] = {Plot: _of_plots, Heat: _of_heat, Flow: _of_flows, Network: _of_networks}
    found = drawers[type(new)](old, new) if type(old) is type(new) and type(new) in drawers else None
    return found or Plot(
        "This chart has no figures that can be set against each other. See Before and After", new.subtitle
    )


def _rows(changes: dict[str, tuple[float, float]], subtitle: str, axis: str, is_share: bool) -> Plot | None:
    """Each change has its margin, which is 0 where none is known."""
    names = sorted(
        (name for name in changes if math.isfinite(changes[name][0])), key=lambda name: -abs(changes[name][0])
    )[:_MOST_ROWS]
    if not names:
        return None
    values, margins = zip(*map(changes.__getitem__, names), strict=True)
    series = Series("", names, values, colour=[ACCENT if value > 0 else WARNING for value in values])
    if any(margins):
        series.low, series.high = (
            [value + way * margin for value, margin in zip(values, margins, strict=True)] for way in (-1, 1)
        )
    title = (
        f"The largest change is in {names[0]}: {gap(values[0], is_share, True)}"
        if values[0]
        else "Nothing in this chart changes"
    )
    is_sure = 0 < _LARGEST_OF_MANY * margins[0] < abs(values[0])
    title += "" if is_sure or not values[0] else ", which could be chance"
    return Plot(
        title,
        f"{subtitle} · {_CHANCE}",
        "rows",
        [series],
        "",
        f"After, less before{': ' * bool(axis)}{axis}",
        is_share,
        (0, ""),
    )


def _points(plot: Plot) -> dict[str, tuple[float, float]]:
    points = {}
    for series in plot.series:
        for at, (x, y) in enumerate(zip(series.x, series.y, strict=True)):
            name = x if isinstance(x, str) else f"{plot.x_title} {number(x)}".strip()
            name = series.labels[at] if series.labels is not None else name
            margin = (series.high[at] - series.low[at]) / 2 if series.low is not None and series.high is not None else 0
            points[f"{name}, {series.name}" if len(plot.series) > 1 else name] = (
                y,
                margin if math.isfinite(margin) else 0,
            )
    return points


def _of_plots(old: Plot, new: Plot) -> Plot | None:
    before = _points(old)
    changes = {
        name: (y - before[name][0], math.hypot(margin, before[name][1]))
        for name, (y, margin) in _points(new).items()
        if name in before
    }
    return _rows(changes, new.subtitle, new.y_title, new.percent)


def _of_flows(old: Flow, new: Flow) -> Plot | None:
    before, after = ({f"{link.start} → {link.end}": link.weight for link in chart.links} for chart in (old, new))
    return _rows(
        {name: (after.get(name, 0) - before.get(name, 0), 0) for name in before | after}, new.subtitle, "", False
    )


def _of_heat(old: Heat, new: Heat) -> Plot | None:
    before, after = (
        {
            f"{chart.y_title} {row}, {chart.x_title} {column}".strip(): value
            for row, values in zip(chart.rows, chart.values, strict=True)
            for column, value in zip(chart.columns, values, strict=True)
            if value is not None
        }
        for chart in (old, new)
    )
    return _rows(
        {name: (after[name] - before[name], 0) for name in after if name in before}, new.subtitle, "", new.percent
    )


def _changes(old: Sequence[Any], new: Sequence[Any], key: Callable[[Any], Any]) -> list[tuple[Any, float, str]]:
    """The marks whose amounts changed most: each with that change as a share of the greatest, and in words."""
    before, after = ({key(mark): mark for mark in marks if mark.amount is not None} for marks in (old, new))
    ends = {name: [side[name].amount if name in side else 0 for side in (before, after)] for name in before | after}
    most = max((abs(now - was) for was, now in ends.values()), default=0)
    return [
        (
            after.get(name) or replace(before[name], game=None),
            (now - was) / most,
            f"From {number(was)} to {number(now)}",
        )
        for name, (was, now) in ends.items()
        if abs(now - was) > _SMALL * most
    ]


def _of_networks(old: Network, new: Network) -> Network | None:
    every: list[Any] = [*old.links, *old.nodes, *new.links, *new.nodes]
    if all(mark.amount is None for mark in every):
        return None
    lines, marks = (
        _changes(old.links, new.links, lambda link: (link.start, link.end)),
        _changes(old.nodes, new.nodes, lambda node: node.key),
    )

    def way(change: float) -> dict[str, Any]:
        return {"colour": ACCENT if change > 0 else WARNING, "kind": "More" if change > 0 else "Less"}

    links: list[Link] = [replace(link, weight=1, colour="#cfd3da", kind="", note="") for link in new.links]
    links += [replace(link, weight=10 * abs(change), note=note, **way(change)) for link, change, note in lines]
    nodes: dict[Any, Node] = {node.key: replace(node, size=0, label="") for node in old.nodes}
    nodes |= {
        node.key: replace(node, size=min(node.size, 10)) if node.amount is None else replace(node, size=0, label="")
        for node in new.nodes
    }
    nodes |= {
        node.key: replace(node, size=15 * abs(change) ** 0.5, label="", note=note, **way(change))
        for node, change, note in marks
    }
    title = "Where there is more than before, and where less" if lines or marks else "Nothing in this chart changes"
    return replace(
        new,
        title=title,
        subtitle=f"{new.subtitle.partition(';')[0]} · {_CHANCE}",
        nodes=list(nodes.values()),
        links=links,
    )
