"""Thousands of games of one variant."""

from typing import Any

from designkit.bots import Lineup
from designkit.core.game import Game
from designkit.lab.engine import Job, finish
from designkit.lab.runs import Runs


def simulate(
    game: Game,
    games: int = 2000,
    bots: Lineup = "random",
    seed: int | None = 1,
    *,
    workers: Any = None,
    max_turns: int | None = None,
    rotate: bool = False,
    progress: bool = True,
) -> Runs:
    """Plays many games. Game i depends on the seed and i alone. An interrupt returns the games so far.

    `bots` is one for all seats or one a seat; `rotate=True` moves them round the seats, to compare them.
    `workers` is a number of processes: by default all cores, if the run is long enough to gain from them.
    """
    job = Job.of(game, games, bots, seed, max_turns, rotate)
    finished = finish([job], workers, progress)
    return Runs(job, interrupted=not finished)
