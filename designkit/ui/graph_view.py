"""A graph that the designer holds, to unfold in a notebook."""

import ipywidgets as widgets

from designkit.base.errors import SettingError
from designkit.lab.graphs.moves import MoveGraph
from designkit.lab.graphs.openings import Openings
from designkit.play.playthrough import Playthrough
from designkit.ui.result_view import ResultView
from designkit.ui.table import Table


class GraphView(widgets.VBox):
    """Shows the `graph` from `dk.move_graph` or `runs.openings`. A click unfolds a position, and pointing shows its board."""

    def __init__(self, graph: MoveGraph | Openings) -> None:
        if not isinstance(graph, MoveGraph | Openings):
            raise SettingError(f"GraphView shows dk.move_graph(game) or runs.openings(), not a {type(graph).__name__}.")
        self.graph, self.view = graph, ResultView(self._show_game)
        self.table: Table | None = None
        super().__init__([self.view])
        self.view.show(graph)

    def _show_game(self, play: Playthrough, notice: str) -> None:
        if self.table is None:
            self.table = Table(play)
            self.children = [self.view, self.table]
        self.table.show(play, notice)
