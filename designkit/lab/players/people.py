"""Games that people played, as a run; and their choices beside the bots'."""

from collections.abc import Sequence
from functools import cached_property, partial
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.bots import BotChoice, ask, ready_bot
from designkit.engine.job import Job
from designkit.lab.runs import Runs
from designkit.lab.study import Study, together
from designkit.play.batch import batch_of
from designkit.play.playtest import Sitting
from designkit.play.playthrough import Playthrough, Position
from designkit.play.starts import from_position
from designkit.rules.game import Game
from designkit.rules.referee import legal_moves

Choice = tuple[int, Position]
"""A game's number, and the position that a person's move made."""
_MOST_ASKED, _MOST_PLAYED_OUT = 300, 30


def by_people(values: Any, people: Sequence[Any], is_share: bool, z: float = stats.Z) -> stats.Estimate:
    """The mean of the values, with an interval that counts the people behind them, since each keeps to their habits.

    A share has Wilson's interval for Kish's effective number of people; any other figure has Student's, of their own means.
    """
    own = pd.Series(values, dtype=float).groupby(np.array(people, str))
    counts, value = own.count(), float(pd.Series(values, dtype=float).mean())
    if is_share:
        size = counts.sum() ** 2 / max(1, (counts**2).sum())
        return stats.wilson(value * size, size, z)
    apart = stats.mean(own.mean().to_numpy(), z)
    return stats.Estimate(value, value - apart.margin, value + apart.margin, apart.p)


class People(Runs):
    def __init__(self, game: Game, sittings: Sequence[Sitting]) -> None:
        self.sittings, lines = sittings, [each.line for each in sittings]
        job = Job.of(game, len(sittings), "random", 0)
        job.bot_names = ["people"] * game.players
        job.add(
            batch_of(
                game,
                [(line[-1].state, line[-2].state.turn, sum(step.kind == "move" for step in line)) for line in lines],
            )
        )
        super().__init__(job)

    @property
    def lineup(self) -> str:
        return "people"

    @cached_property
    def seats(self) -> pd.DataFrame:
        return super().seats.assign(bot=[name for each in self.sittings for name in each.seats])

    def widened(self, estimate: stats.Estimate, values: Any, is_share: bool) -> stats.Estimate:
        """With one person, only a share can be widened."""
        people = [each.person for each in self.sittings]
        if len(values) != len(people) or not (is_share or len(set(people)) > 1):
            return estimate
        wide = by_people(values, people, is_share, self.z)
        return stats.Estimate(
            estimate.value, min(estimate.low, wide.low), max(estimate.high, wide.high), max(estimate.p, wide.p)
        )

    def difference(self, values: Any, is_share: bool) -> stats.Estimate:
        """A lead is clear only if it holds from person to person."""
        own = pd.Series(values, dtype=float).groupby(np.array([each.person for each in self.sittings])).mean()
        return (stats.share_difference if is_share else stats.mean)(own.to_numpy(), self.z)

    def replay(self, game: int) -> Playthrough:
        return self.sittings[game].play.copy().go_to(self.sittings[game].line[-1].id)


def _spread(choices: Sequence[Choice], most: int) -> list[tuple[int, Position, Position, list[Any]]]:
    """An even sample of the real choices, each with the position before it and the moves that it offered."""
    offered = (
        (number, step, step.parent, legal_moves(step.game, step.parent.state.copy()))
        for number, step in choices
        if step.parent
    )
    real = [each for each in offered if len(each[3]) > 1]
    return real[:: 1 + len(real) // most]


def likeness(choices: Sequence[Choice], bots: Sequence[str], people: Sequence[str]) -> pd.DataFrame:
    """`people` has who played each game."""
    asked = _spread(choices, _MOST_ASKED)
    same = {
        bot: [
            ask(ready_bot(step.game, bot), step.game, before.state.copy(), moves, Random(at)) == step.move
            for at, (_, step, before, moves) in enumerate(asked)
        ]
        for bot in bots
    }
    choosers = [people[game] for game, *_ in asked]
    shares = {bot: by_people(each, choosers, True)[:3] for bot, each in same.items() if asked}
    shares |= {"random": (float(np.mean([1 / len(each[3]) for each in asked])),) * 3} if asked else {}
    table = pd.DataFrame.from_dict(shares, "index", columns=["same", "low", "high"]).assign(choices=len(asked))
    return table.rename_axis("bot").sort_values("same", ascending=False, kind="stable")


def costly_moves(choices: Sequence[Choice], bot: BotChoice, games: int, progress: bool) -> pd.DataFrame:
    trials = []
    for number, step, before, moves in _spread(choices, _MOST_ASKED):
        if (
            advice := ask(ready_bot(step.game, bot), step.game, before.state.copy(), moves, Random(step.id))
        ) != step.move:
            trials.append((number, before, (step.move, advice)))
    trials, jobs = trials[:: 1 + len(trials) // _MOST_PLAYED_OUT], []
    for _, before, pair in trials:
        for move in pair:
            start = partial(from_position, before.state, before.state.seat, (move,))
            jobs.append(Job.of(before.game, games, bot, 1).starting(start))

    def so_far(_cut: bool) -> Any:
        return [Runs(job, min(each.size for each in jobs)) for job in jobs]

    runs = Study(lambda session: together(session, jobs, so_far)).complete(progress) if jobs else []
    rows, z = [], stats.strict_z(max(1, len(trials)), stats.ALPHA)
    for (number, before, pair), theirs, advised in zip(trials, runs[::2], runs[1::2], strict=True):
        seat, is_share = before.state.seat, not theirs.is_by_score
        lost = (stats.share_difference if is_share else stats.mean)(advised.payoff[:, seat] - theirs.payoff[:, seat], z)
        rows.append(
            (number, before.id, before.state.turn, *(before.game.label(before.state, move) for move in pair), *lost[:3])
        )
    table = pd.DataFrame(rows, columns=["game", "position", "turn", "move", "advice", "lost", "low", "high"])
    return table.sort_values("lost", ascending=False, ignore_index=True)
