"""Thousands of games of one variant, or of two on the same deals."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from designkit.base.errors import SettingError, whole_number
from designkit.base.files import PathLike
from designkit.bots import Lineup
from designkit.bots.kept import STRENGTHS, adapting
from designkit.bots.solved import SOLVED
from designkit.engine.checkpoint import Checkpoint
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.runs import Runs
from designkit.lab.study import Stream, quiet_study, together
from designkit.lab.variants import precision as precise
from designkit.lab.variants.comparison import Comparison
from designkit.play.playthrough import fresh_seed
from designkit.rules.game import Game
from designkit.rules.referee import require_game

R = TypeVar("R", Runs, Comparison)
DEFAULT_GAMES = 2000


@quiet_study
def simulate(
    session: Session,
    game: Game,
    games: int | None = None,
    bots: Lineup = "random",
    seed: int | None = 1,
    *,
    workers: Any = None,
    max_turns: int | None = None,
    rotate: bool = False,
    progress: bool = True,
    precision: precise.Precision | None = None,
    save_to: PathLike | None = None,
) -> Stream[Runs]:
    """Plays many games, 2,000 by default. Game i depends on the seed and i alone. An interrupt keeps those so far.

    `bots` is one for all seats or one a seat; `rotate=True` moves them round the seats, to compare them.
    `workers` is a number of processes or a Dask client: by default all cores, if the run is long enough to gain.
    `precision` plays until the length is known to that many turns either way, or as a dict such as
    {"wins": 0.01}, until those metrics are; `games` is then the most to play.
    `save_to` keeps the run in a Parquet file as it goes, and the same call carries on from that file.
    `game` is the variant, and `seed` fixes the deals; None takes a fresh one. A game is unfinished after `max_turns`, by
    default its class's own. `progress` shows a bar.
    """
    jobs = [Job.of(game, _most(games, precision), bots, seed, max_turns, rotate)]
    return _run(session, jobs, lambda cut: Runs(jobs[0], jobs[0].size, cut), precision, save_to)


@quiet_study
def compare(
    session: Session,
    a: Game | Runs,
    b: Game,
    games: int | None = None,
    bots: Lineup = "random",
    seed: int | None = 1,
    *,
    workers: Any = None,
    max_turns: int | None = None,
    rotate: bool = False,
    progress: bool = True,
    precision: precise.Precision | None = None,
    save_to: PathLike | None = None,
) -> Stream[Comparison]:
    """Plays both variants on the same deals. The arguments are those of `simulate`; `precision` is of differences.

    `a` is the variant before the change, and `b` after it. `games`, `bots`, `seed`, `workers`, `max_turns`, `rotate`,
    `progress` and `save_to` are as for `simulate`.
    `a` may also be an earlier run, such as one from `dk.load`. Its games are taken as they were recorded, and `b` plays
    the same deals with the same bots.
    """
    if isinstance(a, Runs):
        if precision is not None or save_to is not None or seed not in (1, a.seed):
            raise SettingError("An earlier run has its own deals, so leave out seed, precision and save_to.")
        return _since(session, a, b, games, None if bots == "random" else bots)
    if isinstance(a, str | Path):
        raise SettingError(f"To compare with a saved run, open it first: dk.compare(dk.load({str(a)!r}), game).")
    seed = fresh_seed(seed)
    jobs = [Job.of(game, _most(games, precision), adapting(bots, a), seed, max_turns, rotate) for game in (a, b)]
    return _run(session, jobs, lambda cut: Comparison(jobs[0], jobs[1], cut), precision, save_to)


def _since(session: Session, earlier: Runs, game: Game, games: int | None, bots: Lineup | None) -> Stream[Comparison]:
    then, named = earlier.match, {*require_game(game).bots(), *STRENGTHS, SOLVED}
    # A bot that goes with the game is taken from the game as it is now.
    same = [name if name in named else bot for name, bot in zip(earlier.bots, then.bots, strict=True)]
    same = same[:1] * game.players if len(set(earlier.bots)) == 1 else same
    size = len(earlier) if games is None else min(len(earlier), whole_number("games", games))
    job = Job.of(game, size, bots or same, then.seed, then.max_turns, then.rotate)
    job.match = replace(job.match, by_side=then.by_side)
    if not bots and game.players == earlier.game.players:
        job.bot_names = list(earlier.bots)
    return _run(session, [job], lambda cut: Comparison(earlier.job, job, cut, is_earlier=True), None, None)


def _most(games: int | None, precision: precise.Precision | None) -> int:
    return games if games is not None else DEFAULT_GAMES if precision is None else precise.MOST_GAMES


def _run(
    session: Session,
    jobs: Sequence[Job],
    result: Callable[[bool], R],
    precision: precise.Precision | None,
    save_to: PathLike | None,
) -> Stream[R]:
    goal, most = None if precision is None else precise.Goal(precision), jobs[0].wanted
    for job in jobs:  # First, since a file of games must know which bots played them.
        job.seat_learned_bots(session)
        job.note_code()
    checkpoint, cautions = None if save_to is None else Checkpoint(save_to, jobs), list[str]()

    def with_remarks(cut: bool) -> R:
        made = result(cut)
        made.remarks += cautions + (checkpoint.cautions if checkpoint else [])
        return made

    size, expected = min(most, precise.FEWEST_GAMES) if goal else most, float(most)
    try:
        while True:
            for job in jobs:
                job.wanted = size
            for done, so_far in together(session, jobs, with_remarks):
                if checkpoint:
                    checkpoint.now_and_then()
                yield done * size / expected, so_far
            if not goal or not (short := goal.shortfalls(size, (now := so_far()).metrics, now.estimate)):
                return
            if size == most:
                cautions.append(goal.caution(size, short))
                return
            size, expected = min(most, precise.next_size(size, short)), min(most, 1.03 * size * max(short.values()) + 1)
    finally:
        if checkpoint:
            checkpoint.write()
