"""Widgets as plain data, for a file that has no Python behind it. This runs in the kernel of the notebook being shared."""

import warnings
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd
import plotly.io
from IPython import get_ipython
from IPython.display import display

from designkit.base.words import listed
from designkit.sheets.components import Components
from designkit.sheets.headings import heads
from designkit.ui import on_screen
from designkit.ui.explorer import Explorer
from designkit.ui.graph_view import GraphView
from designkit.ui.page_parts import bench_parts, result_parts, table_parts
from designkit.ui.table import Table
from designkit.ui.workbench import Workbench
from designkit.web.document import PARTS, TOLD, WIDGET, Part

_displayed: list[Any] = []


def _public_columns(table: Any) -> dict[str, str] | None:
    """A component table with no word of its sheet, and none of its notes, hidden columns or rows with no copies."""
    frame = table.as_shown() if isinstance(table, Components) else table
    if "private" not in frame.attrs:
        return None
    frame = frame.drop(columns=frame.attrs["private"], errors="ignore")
    for column in (column for column in list(frame.columns) if heads("count", str(column))):
        frame = frame[~frame[column].isin([0, "0"])]
    html = frame.to_html(index=not isinstance(table, Components), max_rows=70, border=0)
    return {"text/html": f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>', "text/plain": repr(frame)}


def _tell_the_sender(message: object, *_where: Any, **_more: Any) -> None:
    """A warning may name files, sheets and cells that are not for the reader."""
    display({TOLD: {"words": str(message)}}, raw=True)


def begin(notebook: str = "", cells: Sequence[str] = ()) -> None:
    """From now on, a widget shows as its number in a list. `cells` are the ids of those that will be run."""

    def numbered(widget: Any) -> dict[str, Any]:
        _displayed.append(widget)
        return {WIDGET: len(_displayed) - 1, "text/plain": ""}

    plotly.io.renderers.default = "plotly_mimetype"
    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(widgets.Widget, numbered)
    for kind in (Components, pd.DataFrame):
        shell.display_formatter.mimebundle_formatter.for_type(kind, _public_columns)
    warnings.showwarning = _tell_the_sender
    on_screen.follow_a_shared_run(notebook, cells)


def finish(live: bool, play: bool = False) -> None:
    """Each widget as the last cell leaves it, and then as the designer left it on screen."""
    for widget in _displayed:
        try:
            parts = [*(("told", words) for words in on_screen.restore(widget)), *parts_of(widget, live, play)]
        except Exception as error:
            parts = [("failure", f"{type(error).__name__}: {error}")]
        display({PARTS: parts}, raw=True)


def parts_of(widget: Any, live: bool, play: bool = False) -> Iterator[Part]:
    if isinstance(widget, Table):
        yield from table_parts(widget, live, play)
    elif isinstance(widget, Workbench):
        yield from bench_parts(widget, live, play)
    elif isinstance(widget, GraphView):
        yield from result_parts(widget.graph, live)
    elif isinstance(widget, Explorer):
        controls = widget.frame["controls"]
        if live:
            yield "explorer", widget.frame
        else:
            yield (
                "html",
                f"<p><i>When run, this has controls for {escape(listed(c['name'] for c in controls))}.</i></p>",
            )
            yield from result_parts(list(widget.results.values())[-1], live)
    elif widget.comm is None or type(widget).__name__ == "TqdmHBox":
        return
    elif isinstance(widget, widgets.Box):
        for child in widget.children:
            yield from parts_of(child, live, play)
    elif isinstance(widget, widgets.Output):
        yield from (("output", output) for output in widget.outputs)
    elif hasattr(widget, "to_plotly_json"):
        yield "figure", plotly.io.json.from_json_plotly(widget.to_json())
    elif isinstance(widget, widgets.HTML):
        yield "html", widget.value
    else:
        setting = f"{getattr(widget, 'description', '')} {getattr(widget, 'value', '')!s:.200}".strip()
        yield "html", f"<p>{escape(setting)} <i>(works when the notebook is run)</i></p>"
        if isinstance(widget, widgets.ValueWidget):
            yield "told", f"The control {setting} has the value that the code gives it, wherever you have moved it."
