"""The way to PettingZoo, which is an optional extra."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from designkit.base.errors import whole_number
from designkit.rules.game import Game
from designkit.rules.referee import require_game

if TYPE_CHECKING:
    from designkit.export.environment import GameEnv


def to_pettingzoo(game: Game, render_mode: str | None = None, *, spare_actions: int = 0) -> "GameEnv":
    """An AEC environment with action masks. The reward comes at the end, from the game's `payoff`.

    Judged by score, it is that payoff. Judged by wins, it is 1 for a win, 0 for a draw and -1 for a loss; in a co-op or
    a game for one, a loss is 0.

    `render_mode` is PettingZoo's. `spare_actions` are kept for moves of the `game` that a sample of play never met.
    """
    if not find_spec("pettingzoo"):
        raise ImportError("dk.to_pettingzoo needs PettingZoo. In a cell, run: %pip install pettingzoo")
    from designkit.export.environment import GameEnv

    return GameEnv(require_game(game), render_mode, whole_number("spare_actions", spare_actions, 0))
