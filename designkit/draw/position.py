"""The picture of any position: the game's own board, or else the default one."""

import contextlib
import inspect

from designkit.draw.default_board import NARROW, WIDE, laid_out
from designkit.draw.photos import with_pictures
from designkit.draw.sight import Sight
from designkit.draw.svg import Svg
from designkit.rules.game import Game, View
from designkit.rules.secrets import NOBODY
from designkit.rules.state import State


def _own_board(game: Game, state: State, view: View) -> Svg | None:
    drawn = None
    if len(inspect.signature(game.board).parameters) < 2:
        drawn = game.board(state)  # type: ignore[call-arg]
    elif view.seat != NOBODY:
        drawn = game.board(state, view)
    else:
        # As -1, a bystander would get the last seat's cards from a board that says state.hands[view.seat].
        with contextlib.suppress(LookupError):
            drawn = game.board(state, view._replace(seat=game.players))
    return None if drawn is None else with_pictures(drawn)


def picture_of(game: Game, state: State, view: View | None = None, width: int = WIDE) -> Svg:
    drawn = _own_board(game, state, view := view or View())
    return laid_out(Sight(game, state, view), width) if drawn is None else drawn


def pictures_of(game: Game, state: State, view: View) -> tuple[str, str]:
    """For a wide screen, and for a phone. A game's own board has only the first."""
    if (drawn := _own_board(game, state, view)) is not None:
        return str(drawn), ""
    sight = Sight(game, state, view)
    return str(laid_out(sight, WIDE)), str(laid_out(sight, NARROW))
