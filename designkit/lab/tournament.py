"""Bots against each other in every seat, and their ratings."""

import math
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special

from designkit import stats
from designkit.bots import BotChoice, named_bots, seat_names
from designkit.core.errors import SettingError, look_up, whole_number
from designkit.core.game import Game
from designkit.core.referee import require_game
from designkit.core.words import counted, number, percent
from designkit.draw.palette import ACCENT
from designkit.draw.plots import Heat, Plot, Series
from designkit.lab.result import Charts, Result, span
from designkit.lab.runs import Runs
from designkit.lab.study import Study, complete, together
from designkit.play.observers import random_ends, wins_together
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.runs.job import Job

_ELO = 400 / math.log(10)


class Tournament(Result):
    """What `tournament` returns. `runs` has each line-up's games, and `pairs` each bot's share against each other."""

    def __init__(self, bots: list[str], jobs: dict[str, Job], cut: bool) -> None:
        self.bots = bots
        self.runs = {
            name: Runs(job, job.size - job.size % job.match.game.players or job.size, cut) for name, job in jobs.items()
        }
        self._any = next(iter(self.runs.values()))
        self._alone = len(set(self._any.bots)) == 1

    def meetings(self, bot: str, other: str) -> list[str]:
        return [name for name, runs in self.runs.items() if set(runs.bots) == {bot, other}]

    def shares(self, bot: str, other: str) -> Any:
        """Game by game, the part of the win that went to this bot's seats. A game that nobody won is shared."""
        shares = []
        for runs in map(self.runs.__getitem__, self.meetings(bot, other)):
            seats = runs.bots.count(bot)
            shares.append(np.where(runs.won.any(axis=1), runs.won_by(bot) * seats, seats / len(runs.bots)))
        return np.concatenate([share[: min(map(len, shares))] for share in shares])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        order = list(self.table.index)
        shares = [[np.nan if a == b or self._alone else self.shares(a, b).mean() for b in order] for a in order]
        return pd.DataFrame(shares, index=order, columns=order)

    def _ratings(self) -> tuple[Any, Any]:
        """Bradley and Terry's strengths, and their errors, from "random" or else the weakest.

        Each pair is given one imagined draw, so that a bot that never lost still has a finite rating.
        """
        meetings = list(combinations(range(len(self.bots)), 2))
        shares = [self.shares(self.bots[a], self.bots[b]) for a, b in meetings]
        wins, games = np.array([share.sum() + 0.5 for share in shares]), np.array([len(share) + 1 for share in shares])
        seats = np.eye(len(self.bots))
        design = np.array([seats[a] - seats[b] for a, b in meetings])
        anchor = self.bots.index("random") if "random" in self.bots else int(np.argmin(design.T @ (wins / games - 0.5)))
        design = np.delete(design, anchor, axis=1)

        def information(strengths: Any) -> Any:
            chance = special.expit(design @ strengths)
            return design.T @ (design * (games * chance * (1 - chance))[:, None])

        def slope(strengths: Any) -> Any:
            return design.T @ (games * special.expit(design @ strengths) - wins)

        strengths = optimize.root(slope, np.zeros(design.shape[1]), jac=information).x
        errors = np.sqrt(np.diag(np.linalg.inv(information(strengths))))
        return np.insert(strengths, anchor, 0) * _ELO, np.insert(errors, anchor, 0) * _ELO

    @cached_property
    def table(self) -> pd.DataFrame:
        """By bot, best first: Elo `rating`, `low`, `high`, and the share `won`. In a co-op: `won`, `score`, `turns`."""
        if self._alone:
            rows = [
                (
                    *stats.share(runs.won.sum(axis=1), runs.z)[:3],
                    runs.seats.score.mean(),
                    runs.games.turns.mean(),
                    len(runs),
                )
                for runs in self.runs.values()
            ]
            table = pd.DataFrame(
                rows, pd.Index(self.bots, name="bot"), ["won", "low", "high", "score", "turns", "games"]
            )
            return table.round(12).sort_values(["won", "score", "turns"], ascending=[False, False, True])
        rating, error = self._ratings()
        shares = [np.concatenate([self.shares(a, b) for b in self.bots if b != a]) for a in self.bots]
        columns = {"rating": rating, "low": rating - self._any.z * error, "high": rating + self._any.z * error}
        columns |= {"won": [share.mean() for share in shares], "games": [len(share) for share in shares]}
        return pd.DataFrame(columns, pd.Index(self.bots, name="bot")).sort_values("rating", ascending=False)

    @property
    def _lead(self) -> str:
        first, second = self.table.index[:2]
        if self._alone:
            top, under = self.table.loc[first], self.table.loc[second]
            if top.won == under.won and top.score > under.score:
                return f"A table of {first} bots scores {number(top.score)} on average; of {second} bots, {number(under.score)}"
            return (
                f"A table of {first} bots wins {percent(top.won)} of games, in {number(top.turns)} turns; "
                f"of {second} bots, {percent(under.won)} in {number(under.turns)}"
            )
        shares = self.shares(first, second)
        clear = stats.share_difference(2 * shares - 1, self._any.z).p * math.comb(len(self.bots), 2) <= stats.ALPHA
        share = stats.share(shares, self._any.z)
        result = f"{percent(share.value)} of the wins ({span(share, True)}) against {second}"
        if clear and share.value > 0.5:
            return f"The best bot is {first}, with {result}"
        return f"No bot is clearly best: {first} has {result}" + ", which among so many pairs could be chance" * (
            share.low > 0.5
        )

    @property
    def _caption(self) -> str:
        how = "each bot in every seat" if self._alone else "two bots to a table, seats rotated"
        return f"{counted(sum(map(len, self.runs.values())), 'game')} · {how}"

    @property
    def verdict(self) -> str:
        scale = "" if self._alone else " A rating 200 higher takes about three wins in four."
        cautions = dict.fromkeys(caution for runs in self.runs.values() for caution in runs.cautions)
        source = f"From {self._caption.replace(' · ', ', ')}.{scale}"
        return "\n".join([self._lead + ".", source, *list(cautions)[:3]])

    def readable(self) -> pd.DataFrame:
        rows: list[tuple[str, ...]]
        if self._alone:
            rows = [
                (r.Index, percent(r.won), f"{percent(r.low)} to {percent(r.high)}", number(r.score), number(r.turns))
                for r in self.table.itertuples()
            ]
            return pd.DataFrame(rows, columns=["Bot", "Wins", "95% interval", "Score", "Turns"])
        rows = [
            (r.Index, number(round(r.rating)), f"{number(round(r.low))} to {number(round(r.high))}", percent(r.won))
            for r in self.table.itertuples()
        ]
        return pd.DataFrame(rows, columns=["Bot", "Rating", "95% interval", "Share of wins"])

    def _ladder(self) -> Plot:
        table, bots = self.table, list(self.table.index)
        sides = [next(name for name, runs in self.runs.items() if bot in runs.bots) for bot in bots]
        games = [int(self.runs[side].won_by(bot).argmax()) for bot, side in zip(bots, sides, strict=True)]
        series = Series("", bots, list(table.iloc[:, 0]), list(table.low), list(table.high), games, ACCENT, sides=sides)
        return Plot(
            self._lead, self._caption, "ranges", [series], "", "Games won" if self._alone else "Rating", self._alone
        )

    def _head_to_head(self) -> Heat:
        bots = list(self.pairs.index)
        sides = [["" if a == b else self.meetings(a, b)[0] for b in bots] for a in bots]
        games = [
            [int(self.runs[side].won_by(a).argmax()) if side else None for side in row]
            for a, row in zip(bots, sides, strict=True)
        ]
        return Heat(
            self._lead, self._caption, self.pairs.to_numpy(), bots, bots, "Against", "Wins of", True, games, sides
        )

    def charts(self) -> Charts:
        return {"ratings": self._ladder} if self._alone else {"ratings": self._ladder, "pairs": self._head_to_head}

    def open(self, game: int, side: str = "") -> Playthrough:
        return look_up("line-up", side, self.runs).replay(game)


def _is_cooperative(game: Game) -> bool:
    return wins_together(game, [end for end, _, _ in random_ends(game, 40)])


def tournament_jobs(
    game: Game, entrants: dict[str, BotChoice], games: int, seed: int, max_turns: int | None, is_cooperative: bool
) -> dict[str, Job]:
    players, jobs = game.players, {}
    if is_cooperative:
        lineups = [[name] * players for name in entrants]
    else:  # At an odd table, each bot has the extra seat half of the time.
        orders = [pair[::way] for pair in combinations(entrants, 2) for way in (1, -1)[: 1 + players % 2]]
        lineups = [[order[seat % 2] for seat in range(players)] for order in orders]
        games = math.ceil(games / (1 + players % 2) / players) * players
    for names in lineups:
        jobs[", ".join(names)] = job = Job.of(game, games, [entrants[name] for name in names], seed, max_turns, True)
        job.bot_names = names
    return jobs


def stream_tournament(
    game: Game,
    bots: Sequence[BotChoice] | None,
    games: int,
    seed: int | None,
    workers: Any = None,
    max_turns: int | None = None,
    cooperative: bool | None = None,
) -> Study[Tournament]:
    choices = list(named_bots(require_game(game))) if bots is None else [bots] if isinstance(bots, str) else list(bots)
    entrants, seed = dict(zip(seat_names(choices), choices, strict=True)), fresh_seed(seed)
    require_game(game)
    if not 2 <= len(entrants) <= 20:
        raise SettingError(f"A tournament takes 2 to 20 different bots, not {len(entrants)}.")
    is_cooperative = _is_cooperative(game) if cooperative is None else cooperative
    jobs = tournament_jobs(game, entrants, whole_number("games", games), seed, max_turns, is_cooperative)
    return together(list(jobs.values()), partial(Tournament, list(entrants), jobs), workers)


def tournament(
    game: Game,
    bots: Sequence[BotChoice] | None = None,
    games: int = 200,
    seed: int | None = 1,
    *,
    cooperative: bool | None = None,
    workers: Any = None,
    max_turns: int | None = None,
    progress: bool = True,
) -> Tournament:
    """Each pair of bots plays `games` games, in alternate seats that rotate. By default, every bot that has a name.

    In a co-op, each bot fills the table in turn. `cooperative` says so, where random play does not show it.
    """
    return complete(stream_tournament(game, bots, games, seed, workers, max_turns, cooperative), progress)
