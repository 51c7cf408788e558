"""Charts in the house style, drawn by plotly."""

from typing import TYPE_CHECKING, Any

from designkit.charts.networks import flow, network
from designkit.charts.scales import heat, values
from designkit.charts.style import layout
from designkit.draw.plots import Chart, Flow, Heat, Network, Plot

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_DRAWERS: dict[type, Any] = {Plot: values, Heat: heat, Flow: flow, Network: network}


def figure_data(chart: Chart) -> dict[str, Any]:
    """A figure as JSON data, which is many times quicker to make."""
    traces, own = _DRAWERS[type(chart)](chart)
    return {"data": traces, "layout": layout(chart, own)}


def plot(chart: Chart) -> "Figure":
    from plotly.graph_objects import Figure

    data = figure_data(chart)
    return Figure(data["data"], data["layout"] | {"template": "none"})
