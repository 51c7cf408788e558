"""Games in which one seat plays under an order, each beside the same deal played freely."""

import copy
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from designkit import stats
from designkit.bots import bot_name
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.balance.mentions import Taking
from designkit.lab.balance.orders import FREE, FreeMatch, Order, under
from designkit.lab.runs import Runs
from designkit.learning.aim import Aim
from designkit.rules.game import Bot, Game
from designkit.rules.payoff import Sides, side_means


class Results(NamedTuple):
    """Game by game, for the seat under orders."""

    counted: Any
    """Its payoff; or its lead, where score is what counts."""
    margins: Any
    """Its lead in score, which goes on telling when it hardly ever wins. NaN in a game with no scores."""


def results_of(job: Job, aim: Aim, games: int) -> Results:
    """As arrays of games by seats."""
    runs = Runs(job, games)
    scores = aim.sign * runs.scores
    if runs.game._has_teams:
        margins = np.array([_margins(row, teams) for row, teams in zip(scores, runs.teams, strict=True)])
    else:
        margins = scores - (0 if aim.is_together else (scores.sum(axis=1, keepdims=True) - scores) / (aim.sides - 1))
    margins, wins = margins.reshape(scores.shape), runs.shares_with_draws.reshape(scores.shape)
    return Results(np.nan_to_num(margins) if aim.by_score else wins, margins)


def _margins(scores: Any, teams: Sides) -> Any:
    means = np.array(side_means(scores, teams))
    return means - (sum(means[team[0]] for team in teams) - means) / max(1, len(teams) - 1)


class Bench:
    """In a co-op, every seat is under the order. Otherwise it passes round the table, a seat a game."""

    def __init__(
        self, game: Game, taking: Taking, bot: Bot, name: str, aim: Aim, seed: int, max_turns: int | None
    ) -> None:
        self.game, self.taking, self.bot, self.name, self.aim = game, taking, bot, name, aim
        self.is_share = not aim.by_score
        self.match = FreeMatch(
            game, [bot] * game.players, seed, max_turns or game.max_turns, not aim.is_together, taking=taking
        )
        self.jobs: dict[Any, Job] = {}
        """By order; or by the bot that plays in the seat's place."""
        self._results: dict[Any, Results] = {}
        self.is_watched = False
        """Whether it may be looked at again, which its intervals then allow for."""
        self.job(FREE)

    def copy(self, is_watched: bool) -> "Bench":
        """As it stands, while this one plays on."""
        twin = copy.copy(self)
        twin.jobs, twin._results = {order: job.copy() for order, job in self.jobs.items()}, dict(self._results)
        twin.is_watched = is_watched
        return twin

    def job(self, order: Any) -> Job:
        if order not in self.jobs:
            match = under(order, self.match)
            name = "under orders" if isinstance(order, Order) else bot_name(order)
            self.jobs[order] = Job(
                match, [self.name if bot is self.bot else name for bot in match.bots], 1, audited=True
            )
            if isinstance(order, Order):
                job, free = self.jobs[order], self.jobs[FREE]  # Its first batch is sized by the pace of free play.
                job.derived, job.timed, job.seconds = (self.match, partial(under, order)), free.timed, free.seconds
        return self.jobs[order]

    def play(self, session: Session, orders: Iterable[Any], games: int) -> Iterator[None]:
        """Brings those up to so many games, side by side."""
        jobs = [self.job(order) for order in dict.fromkeys(orders)]
        for job in jobs:
            job.wanted = games
        return session.play(jobs)

    def played(self, order: Any) -> int:
        """In whole turns round the table."""
        games = self.jobs[order].played if order in self.jobs else 0
        return games - games % self.game.players

    def results(self, order: Any) -> Results:
        games = self.played(order)
        if order not in self._results or len(self._results[order].counted) != games:
            own = np.arange(games), np.arange(games) % self.game.players
            self._results[order] = Results(*(each[own] for each in results_of(self.job(order), self.aim, games)))
        return self._results[order]

    def differences(self, one: Any, other: Any, part: int = 0) -> Any:
        games = min(self.played(one), self.played(other))
        return self.results(one)[part][:games] - self.results(other)[part][:games] if games else np.zeros(0)

    def z(self, usual: float, games: int) -> float:
        return stats.anytime_z(games, usual) if self.is_watched else usual

    def gain(self, one: Any, other: Any, z: float = stats.Z) -> stats.Estimate:
        """How much better the seat does under the one order than under the other."""
        if one == other:
            return stats.Estimate(0.0, 0.0, 0.0)
        differences = self.differences(one, other)
        return (stats.share_difference if self.is_share else stats.mean)(differences, self.z(z, len(differences)))

    def best_gain(self, ones: Iterable[Any], others: Iterable[Any], z: float = stats.Z) -> stats.Estimate:
        """Of the best of the ones over the best of the others."""
        gains = np.array([[self.gain(one, other, z)[:3] for other in others] for one in ones])
        return stats.Estimate(*map(float, gains.min(axis=1).max(axis=0)))

    @property
    def spread(self) -> float:
        """How much a seat's result varies from game to game, which is the scale of what matters."""
        if self.is_share and not self.aim.is_together:
            return (self.aim.sides - 1) ** 0.5 / self.aim.sides
        spread = float(np.std(self.results(FREE).counted)) if self.played(FREE) else 0.0
        return max(spread, 0.25) if self.is_share else spread or 1.0

    def runs(self, order: Any) -> Runs:
        return Runs(self.jobs[order])
