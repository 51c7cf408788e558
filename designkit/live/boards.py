"""The boards that phones are sent, and the clicks that each allows."""

import json
import re
from html import unescape
from typing import Any, NamedTuple

from designkit.draw.default_board import NARROW, WIDE, laid_out
from designkit.draw.position import picture_of
from designkit.draw.sight import Sight
from designkit.play.leaks.positions import leaks_in_a_position
from designkit.play.outgoing import state_that_goes
from designkit.play.playthrough import Position
from designkit.rules.game import Game, View, has_secrets
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_positions
from designkit.rules.state import State

_CLICK = re.compile(r' data-click="([^"]*)"')
_GAMES_TRIED, _STEPS_TRIED, _EVERY = 2, 30, 5
LEAKY_BOARD = "leak in board"


class Board(NamedTuple):
    svg: str
    clicks: list[dict[str, Any]]


def leaks_in(game: Game) -> dict[str, str]:
    """By kind: what the game's own board or words give away in a few sample positions, as `check` would say it."""
    found: dict[str, str] = {}
    for at, state in enumerate(sample_positions(game, _GAMES_TRIED, _STEPS_TRIED) if has_secrets(game) else ()):
        if state.outcome is None and (at < 2 or at % _EVERY == 0):
            for seat in {state.seat, (state.seat + 1) % game.players}:
                try:
                    found |= leaks_in_a_position(game, state, legal_moves(game, state.copy())[0], seat, at)
                except Exception:  # A fault in the rules is reported where real play meets it.
                    continue
    return found


def board_for(here: Position, state: State, view: View, is_wide: bool, is_trusted: bool) -> Board:
    """A still board has no clicks, and none has a poke, which holds whole fields of the state."""
    game, clicks = here.game, []

    def allowed(found: re.Match[str]) -> str:
        click = json.loads(unescape(found[1]))
        if view.is_still or "poke" in click:
            return ' pointer-events="none"'
        clicks.append(click)
        return found[0]

    if here.parent and here.kind == "move":
        is_told = here.label.seen_by(view.seat) == here.label.text
        view = view._replace(before=state_that_goes(game, here.parent.state), move=here.move if is_told else None)
    state, width = state_that_goes(game, state), WIDE if is_wide else NARROW
    drawn = picture_of(game, state, view, width) if is_trusted else laid_out(Sight(game, state, view), width)
    return Board(_CLICK.sub(allowed, str(drawn)), clicks)
