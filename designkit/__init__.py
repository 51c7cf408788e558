"""designkit: play a tabletop game, change a rule, and see what that does.

Writing and playing a game needs the standard library alone; everything heavier loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from designkit import draw
from designkit.base.errors import (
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
from designkit.bots import kept as _kept
from designkit.bots.search import Search
from designkit.play.playthrough import Playthrough
from designkit.rules import grids, piles, tracks
from designkit.rules.dealer import Dealer, Event
from designkit.rules.declarations import hidden, per_seat, private, sealed, shown
from designkit.rules.flow import Phase, PhasedGame, PhasedState
from designkit.rules.game import Bot, Game, View
from designkit.rules.knowledge import reveal
from designkit.rules.rule import rule
from designkit.rules.sealing import seal
from designkit.rules.secrets import Hidden, seen_by
from designkit.rules.state import Outcome, State
from designkit.sheets.components import Column, Schema
from designkit.sheets.face import Face

if TYPE_CHECKING:
    from designkit.charts import plot
    from designkit.export.cards import export_cards
    from designkit.export.printing import print_and_play
    from designkit.export.zoo import to_pettingzoo
    from designkit.files.differences import differences
    from designkit.files.load import load, save
    from designkit.files.playtests import playtests
    from designkit.lab.balance.balance import balance
    from designkit.lab.balance.price import price
    from designkit.lab.chance.chances import chances, odds
    from designkit.lab.chance.outcomes import outcomes
    from designkit.lab.chance.probability import probability
    from designkit.lab.check.coverage import coverage
    from designkit.lab.check.examples import check_examples
    from designkit.lab.check.mistakes import check
    from designkit.lab.diagnosis.report import diagnose
    from designkit.lab.graphs.chain import exact
    from designkit.lab.graphs.moves import move_graph
    from designkit.lab.players.learn import learn
    from designkit.lab.players.tournament import tournament
    from designkit.lab.solve.best_play import solve
    from designkit.lab.solve.exploitability import exploitability
    from designkit.lab.traffic.traffic import traffic
    from designkit.lab.variants.sensitivity import sensitivity
    from designkit.lab.variants.simulate import compare, simulate
    from designkit.lab.variants.sweep import sweep
    from designkit.lab.variants.tune import tune
    from designkit.ui.explorer import Explorer
    from designkit.ui.graph_view import GraphView
    from designkit.ui.prose import say
    from designkit.ui.sharing import share_game, share_notebook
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
    "Phase",
    "PhasedGame",
    "PhasedState",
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
    "check_examples",
    "compare",
    "coverage",
    "diagnose",
    "differences",
    "draw",
    "exact",
    "exploitability",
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
    "reveal",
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
    "solve",
    "sweep",
    "to_pettingzoo",
    "tournament",
    "tracks",
    "traffic",
    "tune",
]

_HOMES = {
    "Explorer": "ui.explorer",
    "GraphView": "ui.graph_view",
    "Table": "ui.table",
    "Workbench": "ui.workbench",
    "balance": "lab.balance.balance",
    "chances": "lab.chance.chances",
    "check": "lab.check.mistakes",
    "check_examples": "lab.check.examples",
    "coverage": "lab.check.coverage",
    "compare": "lab.variants.simulate",
    "diagnose": "lab.diagnosis.report",
    "differences": "files.differences",
    "exact": "lab.graphs.chain",
    "exploitability": "lab.solve.exploitability",
    "export_cards": "export.cards",
    "learn": "lab.players.learn",
    "load": "files.load",
    "move_graph": "lab.graphs.moves",
    "odds": "lab.chance.chances",
    "outcomes": "lab.chance.outcomes",
    "plot": "charts",
    "price": "lab.balance.price",
    "print_and_play": "export.printing",
    "probability": "lab.chance.probability",
    "save": "files.load",
    "say": "ui.prose",
    "sensitivity": "lab.variants.sensitivity",
    "playtests": "files.playtests",
    "share_game": "ui.sharing",
    "share_notebook": "ui.sharing",
    "simulate": "lab.variants.simulate",
    "solve": "lab.solve.best_play",
    "sweep": "lab.variants.sweep",
    "to_pettingzoo": "export.zoo",
    "tournament": "lab.players.tournament",
    "traffic": "lab.traffic.traffic",
    "tune": "lab.variants.tune",
}


_kept.source = lambda: import_module("designkit.learning.bot_cache")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'designkit' has no attribute {name!r}")
    return getattr(import_module(f"designkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
