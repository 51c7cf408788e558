"""designkit: play a tabletop game, change a rule, and see what that does.

Writing and playing a game needs the standard library alone; everything heavier loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from designkit.bots.search import Search
from designkit.core.components import Column, Schema
from designkit.core.dealer import Dealer, Event
from designkit.core.errors import (
    BrokenGameError,
    DesignkitError,
    DrawError,
    EndlessTurnError,
    FileError,
    IllegalMoveError,
    NoMovesError,
    PositionError,
    RuleError,
    SettingError,
    SimulationError,
    TooLargeError,
)
from designkit.core.game import Bot, Game, View
from designkit.core.rule import rule
from designkit.core.state import Outcome, State
from designkit.play.playthrough import Playthrough

if TYPE_CHECKING:
    from designkit.charts import plot
    from designkit.graphs.chain import exact
    from designkit.graphs.moves import move_graph
    from designkit.lab.simulate import compare, simulate
    from designkit.share.load import load
    from designkit.ui.prose import say
    from designkit.ui.table import Table
    from designkit.ui.workbench import Workbench

_HOMES = {
    "Table": "ui.table",
    "Workbench": "ui.workbench",
    "compare": "lab.simulate",
    "exact": "graphs.chain",
    "move_graph": "graphs.moves",
    "load": "share.load",
    "plot": "charts",
    "say": "ui.prose",
    "simulate": "lab.simulate",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'designkit' has no attribute {name!r}")
    return getattr(import_module(f"designkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
