"""Charts of the position that open under the table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from designkit.core.game import View
from designkit.core.words import capital, spoken
from designkit.draw.plots import Chart
from designkit.play.playthrough import Playthrough


def offered(play: Playthrough, view: View) -> dict[str, Callable[[], Chart]]:
    own = play.game.position_charts().items()
    return {capital(spoken(name)): partial(chart, play.game, play.state, view) for name, chart in own}


def follow(lens: str, play: Playthrough, picked: Any) -> None:
    """Goes to the position that a clicked point stands for."""
    play.go_to(picked)
