"""Charts in the house style, drawn by plotly."""

from typing import TYPE_CHECKING, Any

from designkit.charts import drawings
from designkit.charts.networks import flow, network
from designkit.charts.scales import heat, values
from designkit.charts.style import layout
from designkit.draw.plots import Chart, Drawing, Flow, Heat, Network, Plot

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_DRAWERS: dict[type, Any] = {Plot: values, Heat: heat, Flow: flow, Network: network, Drawing: drawings.still}


def figure_data(chart: Chart) -> dict[str, Any]:
    """A figure as JSON data, which is many times quicker to make."""
    if not isinstance(chart, Drawing):
        return _for_plotly(chart)
    meta = layout(chart, {})["meta"] | {"drawing": drawings.live(chart)}
    return {"data": [], "layout": {"meta": meta}}


def _for_plotly(chart: Chart) -> dict[str, Any]:
    traces, own = _DRAWERS[type(chart)](chart)
    return {"data": traces, "layout": layout(chart, own)}


def plot(chart: Chart) -> "Figure":
    """A plotly figure of a `chart` from `designkit.draw.plots`, in the house style."""
    from designkit.charts.theme import HouseFigure

    data = _for_plotly(chart)
    return HouseFigure(data["data"], data["layout"] | {"template": "none"})
