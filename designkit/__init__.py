"""designkit: play a tabletop game, change a rule, and see what that does.

Writing and playing a game needs the standard library alone; everything heavier loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from designkit import aliases, draw  # The aliases come first, since they watch later imports.
from designkit.bots import kept as _kept
from designkit.bots.search import Search
from designkit.core import grids, piles, tracks
from designkit.core.components import Column, Schema
from designkit.core.dealer import Dealer, Event
from designkit.core.declarations import hidden, per_seat, private, sealed, shown
from designkit.core.errors import (
    BrokenGameError,
    DesignkitError,
    DrawError,
    EndlessTurnError,
    FileError,
    IllegalMoveError,
    NoMovesError,
    NotebookError,
    PositionError,
    RuleError,
    SettingError,
    SimulationError,
    TooLargeError,
)
from designkit.core.face import Face
from designkit.core.game import Bot, Game, View
from designkit.core.rule import rule
from designkit.core.secret_moves import seal
from designkit.core.secrets import Hidden, seen_by
from designkit.core.state import Outcome, State
from designkit.play.playthrough import Playthrough

if TYPE_CHECKING:
    from designkit.charts import plot
    from designkit.export.cards import export_cards
    from designkit.export.printing import print_and_play
    from designkit.export.zoo import to_pettingzoo
    from designkit.files.differences import differences
    from designkit.files.load import load, save
    from designkit.files.playtests import playtests
    from designkit.graphs.chain import exact
    from designkit.graphs.moves import move_graph
    from designkit.lab.balance.price import price
    from designkit.lab.balance.report import balance
    from designkit.lab.chances import chances, odds
    from designkit.lab.check import check
    from designkit.lab.diagnosis.report import diagnose
    from designkit.lab.learn import learn
    from designkit.lab.outcomes import outcomes
    from designkit.lab.probability import probability
    from designkit.lab.sensitivity import sensitivity
    from designkit.lab.simulate import compare, simulate
    from designkit.lab.sweep import sweep
    from designkit.lab.tournament import tournament
    from designkit.lab.tune import tune
    from designkit.share.notebook import share_game, share_notebook
    from designkit.ui.explorer import Explorer
    from designkit.ui.graph_view import GraphView
    from designkit.ui.prose import say
    from designkit.ui.table import Table
    from designkit.ui.workbench import Workbench

__version__ = "0.2.0"
__all__ = [
    "Bot",
    "BrokenGameError",
    "Column",
    "Dealer",
    "DesignkitError",
    "DrawError",
    "EndlessTurnError",
    "Event",
    "Explorer",
    "Face",
    "FileError",
    "Game",
    "GraphView",
    "Hidden",
    "IllegalMoveError",
    "NoMovesError",
    "NotebookError",
    "Outcome",
    "Playthrough",
    "PositionError",
    "RuleError",
    "Schema",
    "Search",
    "SettingError",
    "SimulationError",
    "State",
    "Table",
    "TooLargeError",
    "View",
    "Workbench",
    "balance",
    "chances",
    "check",
    "compare",
    "diagnose",
    "differences",
    "draw",
    "exact",
    "export_cards",
    "grids",
    "hidden",
    "learn",
    "load",
    "move_graph",
    "odds",
    "outcomes",
    "per_seat",
    "piles",
    "playtests",
    "plot",
    "price",
    "print_and_play",
    "private",
    "probability",
    "rule",
    "save",
    "say",
    "seal",
    "sealed",
    "seen_by",
    "sensitivity",
    "share_game",
    "share_notebook",
    "shown",
    "simulate",
    "sweep",
    "to_pettingzoo",
    "tournament",
    "tracks",
    "tune",
]

_HOMES = {
    "Explorer": "ui.explorer",
    "GraphView": "ui.graph_view",
    "Table": "ui.table",
    "Workbench": "ui.workbench",
    "balance": "lab.balance.report",
    "chances": "lab.chances",
    "check": "lab.check",
    "compare": "lab.simulate",
    "diagnose": "lab.diagnosis.report",
    "differences": "files.differences",
    "exact": "graphs.chain",
    "export_cards": "export.cards",
    "learn": "lab.learn",
    "load": "files.load",
    "move_graph": "graphs.moves",
    "odds": "lab.chances",
    "outcomes": "lab.outcomes",
    "plot": "charts",
    "price": "lab.balance.price",
    "print_and_play": "export.printing",
    "probability": "lab.probability",
    "save": "files.load",
    "say": "ui.prose",
    "sensitivity": "lab.sensitivity",
    "playtests": "files.playtests",
    "share_game": "share.notebook",
    "share_notebook": "share.notebook",
    "simulate": "lab.simulate",
    "sweep": "lab.sweep",
    "to_pettingzoo": "export.zoo",
    "tournament": "lab.tournament",
    "tune": "lab.tune",
}


_kept.school = lambda: import_module("designkit.learning.shelf")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'designkit' has no attribute {name!r}")
    return getattr(import_module(f"designkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
