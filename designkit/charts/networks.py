"""Graphs and flows."""

import math
from collections import defaultdict
from typing import Any

from designkit.base.words import number
from designkit.charts.scales import Drawn
from designkit.charts.style import hover, numbers, safe, translucent
from designkit.draw.palette import ACCENT, BASELINE, CARD, INK, ink_on
from designkit.draw.plots import Flow, Link, Network, Node

Point = tuple[float, float]


def flow(chart: Flow) -> Drawn:
    links = [link for link in chart.links if link.weight > 0]
    stages = {
        name: at for at, name in enumerate(dict.fromkeys(end for link in links for end in (link.start, link.end)))
    }
    trace = {
        "type": "sankey",
        "node": {
            "label": [safe(name) for name in stages],
            "color": [chart.colours.get(name, BASELINE) for name in stages],
            "line": {"width": 0},
            "pad": 16,
            "thickness": 14,
            "align": "left",
            "hovertemplate": "%{label}: %{value:.2f}<extra></extra>",
        },
        "link": {
            "source": [stages[link.start] for link in links],
            "target": [stages[link.end] for link in links],
            "value": numbers(link.weight for link in links),
            "color": [translucent(link.colour or chart.colours.get(link.end, BASELINE), 0.35) for link in links],
            "label": [
                hover(link.note or f"{link.start} → {link.end}: {number(link.weight)}", link.game) for link in links
            ],
            "customdata": [[link.game, link.side] for link in links],
            "hovertemplate": "%{label}<extra></extra>",
        },
        "textfont": {"color": INK, "size": 12, "shadow": "none"},
    }
    return [trace] if links else [], {"height": max(320, min(720, 22 * len(stages)))}


def _course(start: Node, end: Node, bend: float) -> list[Point]:
    """A link's points: straight, or bowed sideways by `bend` times its length."""
    dx, dy = end.x - start.x, end.y - start.y
    steps = [at / 10 for at in range(11)] if bend else [0, 0.5, 1]
    return [
        (start.x + dx * t - dy * bend * 4 * t * (1 - t), start.y + dy * t + dx * bend * 4 * t * (1 - t)) for t in steps
    ]


def _link_traces(chart: Network, named: set[str]) -> list[dict[str, Any]]:
    """plotly gives a trace one width and colour, so links are grouped by look."""
    nodes = {node.key: node for node in chart.nodes}
    looks: dict[tuple[str, str, float, bool], list[list[Point]]] = defaultdict(list)
    marks: list[tuple[Link, list[Point]]] = []
    for link in chart.links:
        course = _course(nodes[link.start], nodes[link.end], link.bend)
        looks[link.kind, link.colour or BASELINE, max(0.5, round(link.weight * 2) / 2), link.dashed].append(course)
        if link.note or link.arrow:
            marks.append((link, course))
    traces: list[dict[str, Any]] = []
    for (kind, colour, width, dashed), courses in looks.items():
        points = [point for course in courses for point in (*course, (None, None))]
        line = {"color": colour, "width": width, "dash": "dot" if dashed else "solid"}
        places = {"x": numbers(x for x, _ in points), "y": numbers(y for _, y in points)}
        traces.append(
            {"type": "scatter", "mode": "lines", "line": line, "hoverinfo": "skip"} | places | _legend(kind, named)
        )
    middles = [course[len(course) // 2] for _, course in marks]
    headings = [
        math.degrees(math.atan2(course[-1][0] - course[0][0], course[0][1] - course[-1][1])) for _, course in marks
    ]
    marker = {
        "symbol": "triangle-up",
        "angle": numbers(headings),
        "size": [7 + link.weight for link, _ in marks],
        "color": [link.colour or BASELINE for link, _ in marks],
        "opacity": [int(link.arrow) for link, _ in marks],
        "line": {"width": 0},
    }
    return traces + [
        {
            "type": "scatter",
            "mode": "markers",
            "x": numbers(x for x, _ in middles),
            "y": numbers(y for _, y in middles),
            "marker": marker,
            "hovertext": [hover(link.note, link.game) for link, _ in marks],
            "hoverinfo": "text",
            "customdata": [[link.game, link.side] for link, _ in marks],
            "showlegend": False,
        }
    ]


def _legend(kind: str, named: set[str]) -> dict[str, Any]:
    first = bool(kind) and kind not in named
    named.add(kind)
    return {"name": safe(kind), "legendgroup": safe(kind), "showlegend": first}


def _ink(node: Node) -> str:
    """A label on its own mark keeps its colour in any theme."""
    if node.side != "middle center" or not node.size:
        return INK
    return "#1b1e25" if ink_on(node.colour or ACCENT) == INK else "#ffffff"


def network(chart: Network) -> Drawn:
    named: set[str] = set()
    traces = _link_traces(chart, named)
    kinds: dict[str, list[Node]] = defaultdict(list)
    for node in chart.nodes:
        if node.size or node.label:
            kinds[node.kind].append(node)
    for kind, nodes in kinds.items():
        marker = {
            "size": numbers(node.size for node in nodes),
            "color": [node.colour or ACCENT for node in nodes],
            "symbol": [node.shape for node in nodes],
            "line": {"color": CARD, "width": 1 if len(chart.nodes) < 400 else 0.3},
            "opacity": 1,
        }
        trace = {
            "type": "scatter",
            "mode": "markers+text",
            "x": numbers(node.x for node in nodes),
            "y": numbers(node.y for node in nodes),
            "marker": marker,
            "text": [safe(node.label) for node in nodes],
            "textposition": [node.side for node in nodes],
            "textfont": {"size": 11, "color": [_ink(node) for node in nodes]},
            "cliponaxis": False,
            "hovertext": [hover(node.note or node.label, node.game) for node in nodes],
            "hoverinfo": "text",
            "customdata": [[node.game, "" if node.opens is None else node.opens] for node in nodes],
        }
        traces.append(trace | _legend(kind, named))
    upright: dict[str, Any] = {"visible": False, "autorange": "reversed"}
    return traces, {
        "xaxis": {"visible": False},
        "yaxis": upright | ({"scaleanchor": "x"} if chart.to_scale else {}),
        "showlegend": bool(named - {""}),
        "legend_rows": 1 + sum(len(kind) + 9 for kind in named) // 115,
        "height": chart.height,
    }
