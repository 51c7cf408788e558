"""The picture of any position: the game's own board, or else the default one."""

import contextlib
import inspect

from designkit.draw.default_board import default_board
from designkit.draw.photos import with_pictures
from designkit.draw.svg import Svg
from designkit.rules.game import Game, View
from designkit.rules.secrets import NOBODY
from designkit.rules.state import State


def picture_of(game: Game, state: State, view: View | None = None) -> Svg:
    view = view or View()
    drawn = None
    if len(inspect.signature(game.board).parameters) < 2:
        drawn = game.board(state)  # type: ignore[call-arg]
    elif view.seat != NOBODY:
        drawn = game.board(state, view)
    else:
        # As -1, a bystander would get the last seat's cards from a board that says state.hands[view.seat].
        with contextlib.suppress(LookupError):
            drawn = game.board(state, view._replace(seat=game.players))
    return default_board(game, state, view) if drawn is None else with_pictures(drawn)
