"""What every result has: a verdict in words, charts and a table."""

from collections.abc import Callable, Mapping
from html import escape
from typing import TYPE_CHECKING

import pandas as pd

from designkit.base.errors import SettingError, look_up
from designkit.charts import plot
from designkit.draw.palette import BASELINE, WARNING
from designkit.draw.plots import Chart

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from designkit.play.playthrough import Playthrough
    from designkit.rules.game import Game

Charts = Mapping[str, Callable[[], Chart]]


class Result:
    @property
    def verdict(self) -> str:
        """One finding a line."""
        raise NotImplementedError

    def charts(self) -> Charts:
        """The charts that `plot` can draw, by name; the first is the default."""
        raise NotImplementedError

    def readable(self) -> pd.DataFrame:
        """The table in words and rounded figures."""
        raise NotImplementedError

    def open(self, game: int, side: str = "") -> "Playthrough":
        """The game behind a dot or bar of a chart."""
        raise SettingError("This result has no games to open.")

    def links(self) -> Mapping[int, tuple[int, str]]:
        """For lines of the verdict, by number, the arguments of `open` for a game that shows them."""
        return {}

    def offers(self) -> Mapping[int, "Game"]:
        """For lines of the verdict, by number, a variant that the line recommends."""
        return {}

    def chart(self, name: str | None = None) -> Chart:
        charts = self.charts()
        return look_up("chart", next(iter(charts)) if name is None else name, charts)()

    def plot(self, name: str | None = None) -> "Figure":
        """A plotly figure. `list(result.charts())` has the names."""
        return plot(self.chart(name))

    def verdict_html(self) -> str:
        lead, *rest = map(escape, self.verdict.split("\n"))
        more = "".join(f'<p style="margin:.3em 0;{_flag(line)}">{line}</p>' for line in rest)
        lead = f'<p style="margin:.4em 0;font-size:1.15em;font-weight:600">{lead}</p>'
        return f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em">{lead}{more}</div>'

    def table_html(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            table = self.readable().to_html(index=False, border=0, justify="left", max_rows=60)
        # These classes keep MathJax off a designer's dollar signs.
        aligned = table.replace("<td>", '<td style="text-align:left">').replace("<th>", '<th style="text-align:left">')
        return f'<div class="tex2jax_ignore mathjax_ignore">{aligned}</div>'

    def _repr_html_(self) -> str:
        return self.verdict_html() + self.table_html()

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display({"text/html": self.verdict_html(), "text/plain": self.verdict}, raw=True)
        display(self.plot())
        display({"text/html": self.table_html(), "text/plain": self.readable().to_string(index=False)}, raw=True)

    def __repr__(self) -> str:
        return self.verdict


def _flag(line: str) -> str:
    """A finding that starts with its severity gets a bar of that colour."""
    colour = {"High": WARNING, "Medium": "#e0a11f", "Low": BASELINE}.get(line.partition(". ")[0])
    return f"padding:2px 10px;border-left:4px solid {colour}" if colour else ""
