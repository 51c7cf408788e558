"""Charts of the position that open under the table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from designkit.core.game import View, has_secrets
from designkit.core.words import capital, spoken
from designkit.draw.plots import Chart
from designkit.graphs.moves import MoveGraph, explore
from designkit.play.playthrough import Playthrough

MOVES_AHEAD = "Moves ahead"


def offered(play: Playthrough, view: View) -> dict[str, Callable[[], Chart]]:
    own = play.game.position_charts().items()
    lenses: dict[str, Callable[[], Chart]] = {
        capital(spoken(name)): partial(chart, play.game, play.state, view) for name, chart in own
    }
    if view.seat is None or not has_secrets(play.game):  # What lies ahead would give hidden hands away.
        lenses[MOVES_AHEAD] = lambda: _moves_ahead(play).chart()
    return lenses


def _moves_ahead(play: Playthrough) -> MoveGraph:
    return explore(play, depth=8, most_nodes=500, widest=24, strict=False)


def follow(lens: str, play: Playthrough, picked: Any) -> None:
    """Goes to the position that a clicked point stands for."""
    if lens != MOVES_AHEAD:
        play.go_to(picked)
        return
    for move, draws in _moves_ahead(play).nodes[picked]["path"]:
        if draws:
            play.force(*draws)
        play.step(move)
