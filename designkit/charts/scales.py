"""Bars, lines, dots and heat maps."""

import math
from itertools import pairwise
from numbers import Real
from typing import Any

from designkit.base.words import number, percent
from designkit.charts.labels import labels
from designkit.charts.style import axis, hover, numbers, safe, translucent, wrapped
from designkit.draw.palette import ACCENT, FAINT, SEATS
from designkit.draw.plots import Chart, Heat, Plot, Series

Drawn = tuple[list[dict[str, Any]], dict[str, Any]]
_HEAT = [[0, "#f4f1e6"], [0.35, "#a5d8cf"], [0.7, "#2fa3a0"], [1, "#0b5563"]]


def _shown(value: float, as_percent: bool) -> str:
    return percent(value) if as_percent and value == value else number(value)


def _are_well_apart(ticks: set[Any]) -> bool:
    """So that each has room for a label of its own."""
    return all(12 * (high - low) > max(ticks) - min(ticks) for low, high in pairwise(sorted(ticks)))


def _is_scale(plot: Plot) -> bool:
    places = [x for series in plot.series for x in series.x]
    return plot.kind in ("histogram", "lines", "dots") and all(
        isinstance(x, Real) and not isinstance(x, bool) for x in places
    )


def _trace(plot: Plot, series: Series, colour: Any) -> dict[str, Any]:
    """What every kind has: places, values, hover text and the games behind them."""
    games = [None] * len(series.y) if series.games is None else series.games
    sides = [series.side] * len(series.y) if series.sides is None else series.sides
    notes = []
    for at, value in enumerate(series.y):
        note = f"{series.x[at] if series.notes is None else series.notes[at]}: {_shown(value, plot.percent)}"
        if series.low is not None and series.high is not None:
            note += f" ({_shown(series.low[at], plot.percent)} to {_shown(series.high[at], plot.percent)})"
        notes.append(hover(f"{series.name}\n{note}".strip(), games[at], sides[at]))
    across, up = ("y", "x") if plot.kind in ("rows", "ranges") else ("x", "y")
    trace: dict[str, Any] = {
        across: numbers(series.x) if _is_scale(plot) else [wrapped(x, 42 if across == "y" else 18) for x in series.x],
        up: numbers(series.y),
        "name": safe(series.name if len(series.name) < 50 else series.name[:48] + "…"),
        "hovertext": notes,
        "hoverinfo": "text",
        "customdata": [[None if game is None else int(game), side] for game, side in zip(games, sides, strict=True)],
        "marker": {"color": colour if isinstance(colour, str) else list(colour)},
    }
    if series.low is not None and series.high is not None and plot.kind != "lines":
        trace[f"error_{up}"] = {
            "array": numbers(high - value for high, value in zip(series.high, series.y, strict=True)),
            "arrayminus": numbers(value - low for low, value in zip(series.low, series.y, strict=True)),
            "color": colour if plot.kind in ("ranges", "dots") and isinstance(colour, str) else "#565d6b",
            "thickness": 1.6,
            "width": 3,
        }
    return trace


def _band(trace: dict[str, Any], series: Series, colour: str) -> list[dict[str, Any]]:
    if series.low is None or series.high is None:
        return []
    known = [at for at, end in enumerate(numbers(series.low)) if end is not None]
    outline = {
        "x": [trace["x"][at] for at in known + known[::-1]],
        "y": numbers([*(series.high[at] for at in known), *(series.low[at] for at in reversed(known))]),
    }
    style = {"mode": "lines", "fill": "toself", "fillcolor": translucent(colour, 0.16), "line": {"width": 0}}
    return [{"type": "scatter", "hoverinfo": "skip", "showlegend": False} | outline | style]


def _stubs(bars: dict[str, Any]) -> list[dict[str, Any]]:
    """A dot for each bar that is too short to click."""
    longest = max((abs(length) for length in bars["x"] if length), default=1)
    short = [at for at, length in enumerate(bars["x"]) if length is not None and abs(length) < longest / 50]
    dots = {name: [bars[name][at] for at in short] for name in ("x", "y", "hovertext", "customdata")}
    style = {"type": "scatter", "mode": "markers", "hoverinfo": "text", "showlegend": False, "cliponaxis": False}
    colour = bars["marker"]["color"]
    colour = colour if isinstance(colour, str) else [colour[at] for at in short]
    return [dots | style | {"marker": {"size": 11, "color": colour}}] * bool(short)


def is_blank(chart: Chart) -> bool:
    return isinstance(chart, Plot) and not any(len(series.y) for series in chart.series)


def values(plot: Plot) -> Drawn:
    if is_blank(plot):  # Its heading says why.
        return [], {"xaxis": {"visible": False}, "yaxis": {"visible": False}, "height": 30}
    traces = []
    sideways = plot.kind in ("rows", "ranges")
    for at, series in enumerate(plot.series):
        colour = series.colour or (ACCENT if len(plot.series) == 1 else SEATS[at % len(SEATS)])
        trace = _trace(plot, series, colour)
        if series.marks:
            trace |= {"type": "scatter", "mode": "markers", "cliponaxis": False}
            trace["marker"] |= {"size": 17, "symbol": "circle-open", "line": {"width": 2.5}}
        elif plot.kind == "lines":
            traces += _band(trace, series, str(colour))
            trace |= {"type": "scatter", "mode": "lines+markers", "line": {"color": colour, "width": 2.4}}
            trace["marker"]["size"] = 7 if len(series.x) < 30 else 3
        elif plot.kind in ("ranges", "dots"):
            trace |= {"type": "scatter", "mode": "markers"}
            trace["marker"]["size"] = 9
        else:
            overlaid = plot.kind == "histogram" and len(plot.series) > 1
            trace |= {"type": "bar", "orientation": "h" if sideways else "v", "opacity": 0.72 if overlaid else 1}
        traces.append(trace)
        if plot.kind == "rows" and series.sides and any(series.sides):
            traces += _stubs(trace)
    places = axis(plot.x_title, grid=plot.kind == "ranges", type="linear" if _is_scale(plot) else "category")
    amounts = axis(plot.y_title, plot.percent)
    rows = len({str(x) for series in plot.series for x in series.x})
    own: dict[str, Any] = {
        "xaxis": amounts if sideways else places,
        "yaxis": places | {"autorange": "reversed", "dtick": 1} if sideways else amounts,
        "showlegend": len(plot.series) > 1,
        "barmode": "overlay" if plot.kind in ("histogram", "rows") else "group",
        "bargap": 0.08 if plot.kind == "histogram" else 0.3 if rows > 2 else 0.55,
        "barcornerradius": 3,
        "height": max(120, 50 + 24 * rows) if sideways else 290,
    }
    ticks = {x for series in plot.series for x in series.x}
    if plot.kind == "lines" and _is_scale(plot) and _are_well_apart(ticks):
        places["tickvals"] = numbers(sorted(ticks))
    if (
        plot.percent
        and plot.kind in ("lines", "dots")
        and {y for each in plot.series for y in _reach(each)} in ({0}, {1})
    ):
        amounts["range"] = [-0.05, 1.05]  # Plotly would set a lone value in the middle, of 0% to 200%.
    if plot.band:
        own |= _shading(*plot.band, [y for each in plot.series for y in _reach(each) if y is not None], sideways)
    own |= _reference(*plot.reference, sideways) if plot.reference else {}
    if plot.kind == "bars" and plot.reference and plot.reference[1]:  # Beside its line, the name would lie over a bar.
        own["shapes"][0] |= {"name": safe(plot.reference[1]), "showlegend": True}
        traces = [trace | {"showlegend": len(plot.series) > 1} for trace in traces]
        own |= {"annotations": [], "showlegend": True}
    if any(series.labels for series in plot.series):
        own |= {"height": 380, "annotations": [*own.get("annotations", ()), *labels(plot, 340)]}
    return traces, own


def _reach(series: Series) -> list[Any]:
    return [y for values in (series.y, series.low, series.high) if values is not None for y in numbers(values)]


def _shading(low: float, high: float, name: str, amounts: list[float], sideways: bool) -> dict[str, Any]:
    """An open end reaches as far as the values and their intervals do."""
    ends = [*amounts, *(end for end in (low, high) if math.isfinite(end))]
    low, high = max(low, min(ends)), min(high, max(ends))
    marked = _reference(high, name, sideways)
    style = {"type": "rect", "layer": "below", "fillcolor": translucent(ACCENT, 0.14), "line": {"width": 0}}
    marked["shapes"][0] |= style | {"x0" if sideways else "y0": low}
    for label in marked["annotations"] if sideways else ():
        label["x"] = (low + high) / 2
    return marked


def _reference(value: float, name: str, sideways: bool) -> dict[str, Any]:
    at, along = ("x", "y") if sideways else ("y", "x")
    ends = {f"{at}0": value, f"{at}1": value, f"{along}0": 0, f"{along}1": 1, f"{along}ref": "paper"}
    label = {"text": safe(name), at: value, along: 1, f"{along}ref": "paper", "showarrow": False}
    anchors = {"yanchor": "bottom"} if sideways else {"xanchor": "right", "yanchor": "bottom"}
    return {
        "shapes": [{"type": "line", "line": {"color": FAINT, "width": 1.2, "dash": "dot"}} | ends],
        "annotations": [label | anchors | {"font": {"color": FAINT, "size": 11}}] if name else [],
    }


def heat(chart: Heat) -> Drawn:
    cells = [numbers(row) for row in chart.values]
    games = chart.games or [[None] * len(row) for row in cells]
    words = [["" if value is None else _shown(value, chart.percent) for value in row] for row in cells]
    notes = [
        [
            hover(f"{chart.y_title} {row}, {chart.x_title} {column}: {words[y][x]}", games[y][x])
            for x, column in enumerate(chart.columns)
        ]
        for y, row in enumerate(chart.rows)
    ]
    sides = chart.sides or [[""] * len(row) for row in cells]
    trace = {
        "type": "heatmap",
        "z": cells,
        "x": [safe(column) for column in chart.columns],
        "y": [safe(row) for row in chart.rows],
        "text": words,
        "texttemplate": "%{text}" if len(chart.columns) <= 14 else "",
        "hovertext": notes,
        "hoverinfo": "text",
        "customdata": [
            [[game, side] for game, side in zip(*row, strict=True)] for row in zip(games, sides, strict=True)
        ],
        "colorscale": _HEAT,
        "showscale": len(chart.columns) > 14,
        "xgap": 3,
        "ygap": 3,
    }
    return [trace], {
        "xaxis": axis(chart.x_title, grid=False, type="category"),
        "yaxis": axis(chart.y_title, grid=False, type="category", autorange="reversed"),
        "height": min(620, 70 + 34 * max(4, len(chart.rows))),
    }
