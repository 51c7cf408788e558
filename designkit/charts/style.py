"""The house style: the finding as the title, quiet axes, and the boards' paper and ink."""

import math
import textwrap
from collections.abc import Iterable
from html import escape
from typing import Any

from designkit.draw.palette import CARD, FAINT, INK
from designkit.draw.plots import Chart, Flow, Network
from designkit.draw.svg import FONT

GRID = "#ebe6da"
DARK = {CARD: "#1f232b", INK: "#e4e6eb", FAINT: "#a3a9b6", GRID: "#343945", "#565d6b": "#c5cad4"}
DARK |= {"#cfd3da": "#4a505c", "#b9dedb": "#245c5e"}
"""Each colour that gives way to another in a dark theme."""


def safe(words: object) -> str:
    """plotly reads some HTML in labels, and MathJax between dollar signs."""
    return escape(str(words), quote=False).replace("$", "&#36;").replace("\n", "<br>")


def wrapped(words: object, letters: int) -> str:
    return safe("\n".join(part for line in str(words).split("\n") for part in textwrap.wrap(line, letters)))


def numbers(values: Iterable[Any]) -> list[float | None]:
    """JSON has no NaN or infinity."""
    return [round(float(value), 6) if value is not None and math.isfinite(value) else None for value in values]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = (int(colour[at : at + 2], 16) for at in (1, 3, 5))
    return f"rgba({red},{green},{blue},{opacity})"


def hover(note: str, game: int | None, side: str = "") -> str:
    where = f" of {side}" if side else ""
    return wrapped(note, 60) + ("" if game is None else f"<br><i>For example, game {game}{safe(where)}</i>")


def axis(title: str, percent: bool = False, grid: bool = True, **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": safe(title), "font": {"size": 12, "color": FAINT}, "standoff": 8},
        "showgrid": grid,
        "gridcolor": GRID,
        "zeroline": False,
        "automargin": True,
        "tickformat": ".3~%" if percent else ",~r",
        "ticklabelstandoff": 4,
    } | more


def layout(chart: Chart, own: dict[str, Any]) -> dict[str, Any]:
    title, subtitle = wrapped(chart.title, 84), wrapped(chart.subtitle, 113)
    head = 26 + 21 * (title.count("<br>") + 1) + 16 * (subtitle.count("<br>") + 1)
    legend_rows = own.pop("legend_rows", 1) if own.get("showlegend") else 0
    top = head + 8 + 22 * legend_rows
    height = own.pop("height", 270) + top + 20
    # The subtitle is a line of the title, so that it keeps its distance from a title of several lines.
    heading = {
        "text": f'<span style="font-size:16px"><b>{title}</b></span><br><span style="font-size:12px;color:{FAINT}">{subtitle}</span>',
        "font": {"size": 15},
        "x": 0.018,
        "xanchor": "left",
        "y": 1 - 30 / height,
        "yanchor": "top",
    }
    return {
        "title": heading,
        # Our widgets and shared pages set the heading as HTML, which wraps to any width.
        "meta": {
            "title": escape(chart.title),
            "subtitle": escape(chart.subtitle),
            "head": head,
            "wide": isinstance(chart, Network | Flow),
            "dark": DARK,
        },
        "font": {"family": FONT, "size": 12, "color": INK},
        "paper_bgcolor": CARD,
        "plot_bgcolor": CARD,
        "height": height,
        "margin": {"l": 56, "r": 24, "t": top, "b": 44},
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": INK, "bordercolor": INK, "font": {"color": "#ffffff"}, "align": "left"},
    } | {key: value for key, value in own.items() if key != "legend_rows"}
