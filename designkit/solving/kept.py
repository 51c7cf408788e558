"""The games that were solved lately. The name "solved" and a table's Best play come here."""

import contextlib
from typing import Any

from designkit.play.fingerprint import fingerprint
from designkit.rules.game import Game
from designkit.solving.listing import OutOfTimeError
from designkit.solving.solution import Solution, solving

USUAL_SECONDS = 60
_MOST_GAMES, _MOST_POSITIONS = 16, 1_000_000
_kept: dict[Game, tuple[str, Solution]] = {}


def _code_of(game: Game) -> str:
    """A function that the rules call may have been edited since."""
    return fingerprint([type(game)])


def keep(solution: Solution) -> None:
    _kept.pop(solution.game, None)
    while _kept and (
        len(_kept) >= _MOST_GAMES or sum(len(each.graph.seats) for _, each in _kept.values()) > _MOST_POSITIONS
    ):
        del _kept[next(iter(_kept))]
    _kept[solution.game] = _code_of(solution.game), solution


def kept(game: Game) -> Solution | None:
    code, solution = _kept.get(game, ("", None))
    return solution if solution and code == _code_of(game) else None


def solution_for(game: Game, session: Any) -> Solution | None:
    """None if the session ended first."""
    if not (solution := kept(game)):
        time = session.within(min(USUAL_SECONDS, session.left / 2))
        # A study that has a budget of its own leaves out what it has no time for.
        with contextlib.suppress(*[OutOfTimeError] * session.is_timed):
            for found in time.run(solving(game, time), game) if time.left else ():
                solution = found if isinstance(found, Solution) else solution
        if solution and solution.is_final:
            keep(solution)
    return solution
