"""What every result has: a verdict in words, charts and a table."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import pandas as pd

from designkit.base.errors import SettingError, look_up
from designkit.charts import plot
from designkit.draw.plots import Chart
from designkit.results.findings import Verdict

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from designkit.play.playthrough import Playthrough

Charts = Mapping[str, Callable[[], Chart]]


def html_of(frame: pd.DataFrame) -> str:
    with pd.option_context("display.max_colwidth", None):
        table = frame.to_html(index=False, border=0, justify="left", max_rows=60)
    # These classes keep MathJax off a designer's dollar signs.
    aligned = table.replace("<td>", '<td style="text-align:left">').replace("<th>", '<th style="text-align:left">')
    return f'<div class="tex2jax_ignore mathjax_ignore">{aligned}</div>'


class Result(Verdict):
    _details_in_sight = 2
    """In a widget, the rest of the details are one click down."""

    def charts(self) -> Charts:
        """The charts that `plot` can draw, by name; the first is the default."""
        raise NotImplementedError

    def readable(self) -> pd.DataFrame:
        """The table in words and rounded figures."""
        raise NotImplementedError

    def open(self, game: int, side: str = "") -> "Playthrough":
        """The game behind a dot or bar of a chart."""
        raise SettingError("This result has no games to open.")

    def chart(self, name: str | None = None) -> Chart:
        charts = self.charts()
        return look_up("chart", next(iter(charts)) if name is None else name, charts)()

    def plot(self, name: str | None = None) -> "Figure":
        """A plotly figure. `list(result.charts())` has the names."""
        return plot(self.chart(name))

    def table_html(self) -> str:
        return html_of(self.readable())

    def _repr_html_(self) -> str:
        return self.verdict_html() + self.table_html()

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/html": self.verdict_html(), "text/plain": self.verdict}, raw=True)
        display(self.plot())
        display({"text/html": self.table_html(), "text/plain": self.readable().to_string(index=False)}, raw=True)

    def __repr__(self) -> str:
        return self.verdict
