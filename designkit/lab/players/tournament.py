"""Bots against each other in every seat, and their ratings."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special

from designkit import stats
from designkit.base.errors import SettingError, look_up, whole_number
from designkit.base.words import counted, number, percent
from designkit.bots import BotChoice, named_bots, seat_names
from designkit.draw.palette import ACCENT
from designkit.draw.plots import Heat, Plot, Series
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.lab.study import Stream, study, together
from designkit.lab.withheld import Withheld, unless_contradicted
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.results.figures import cycle_in_words, more_or_less, probably, span
from designkit.results.findings import REPETITION, Caption, Finding, are_repetitions, findings_of
from designkit.rules.game import Game
from designkit.rules.payoff import opening_sides, score_sign
from designkit.rules.referee import require_game

_ELO = 400 / math.log(10)


def _quasi_variances(covariance: Any) -> Any:
    """Firth's: one for each bot, so that any two add up to about the variance of the gap between them.

    Variances from the anchor would all be as wide as the anchor is uncertain, and part nobody.
    """
    if len(covariance) < 3:
        return np.diag(covariance)
    a, b = np.triu_indices(len(covariance), 1)
    gaps = np.log(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b])
    start = np.full(len(covariance), gaps.min())
    return np.exp(optimize.least_squares(lambda logs: np.logaddexp(logs[a], logs[b]) - gaps, start).x)


def evenly(results: list[Any]) -> Any:
    return np.concatenate([each[: min(map(len, results))] for each in results])


def _share_of(runs: Runs, bot: str) -> Any:
    """Partners hold one share between them, so only the first of each side is counted."""
    counted = np.fromiter(runs.seated(), object).reshape(runs.won.shape) == bot
    if runs.game._has_teams:
        counted &= [
            [any(seat == team[0] for team in teams) for seat in range(runs.game.players)] for teams in runs.teams
        ]
    shares = runs.shares_with_draws.reshape(runs.won.shape)
    return (shares * counted).sum(axis=1) if not runs.is_together else np.full(len(runs), counted.mean())


class Tournament(Result):
    """What `tournament` returns. `runs` has each line-up's games, and `pairs` each bot's share against each other."""

    def __init__(self, bots: list[str], jobs: dict[str, Job], cut: bool, by_score: bool = False) -> None:
        """With `by_score`, score counts even in a game that is judged by wins."""
        self.bots = bots
        self.runs = {
            name: Runs(job, job.size - job.size % job.match.game.players or job.size, cut) for name, job in jobs.items()
        }
        self._any = next(iter(self.runs.values()))
        self._alone = len(set(self._any.bots)) == 1
        self._by_score = by_score or all(runs.is_by_score for runs in self.runs.values())

    def meetings(self, bot: str, other: str) -> list[str]:
        return [name for name, runs in self.runs.items() if set(runs.bots) == {bot, other}]

    def shares(self, bot: str, other: str) -> Any:
        """Game by game, the part of the win that went to this bot's sides. A game that nobody won is shared."""
        return evenly([_share_of(self.runs[name], bot) for name in self.meetings(bot, other)])

    def leads(self, bot: str, other: str) -> Any:
        """Game by game, how far this bot's seats did better in score than the other's."""
        meetings = [self.runs[name] for name in self.meetings(bot, other)]
        return evenly([score_sign(runs.game) * (runs.scored_by(bot) - runs.scored_by(other)) for runs in meetings])

    def results(self, bot: str, other: str) -> Any:
        """Its `leads` or its `shares`, whichever counts."""
        return self.leads(bot, other) if self._by_score else self.shares(bot, other)

    def beats(self, bot: str, other: str) -> bool:
        """Clearly, allowing for the number of pairs."""
        results, z = self.results(bot, other), self._any.z
        edge = stats.mean(results, z) if self._by_score else stats.share_difference(2 * results - 1, z)
        return edge.value > 0 and edge.p * math.comb(len(self.bots), 2) <= stats.ALPHA

    @cached_property
    def cycle(self) -> tuple[str, str, str] | None:
        """Three bots of which each clearly beats the next, if there are such."""
        return None if self._alone else self.cycle_among(self.table.index)

    def cycle_among(self, bots: Sequence[str]) -> tuple[str, str, str] | None:
        return stats.cycle_in(pair for pair in permutations(bots, 2) if self.beats(*pair))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        order = list(self.table.index)
        shares = [[np.nan if a == b or self._alone else np.nanmean(self.results(a, b)) for b in order] for a in order]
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
        covariance = np.insert(np.insert(np.linalg.inv(information(strengths)), anchor, 0, 0), anchor, 0, 1)
        return np.insert(strengths, anchor, 0) * _ELO, np.sqrt(_quasi_variances(covariance)) * _ELO

    def _mean_leads(self) -> tuple[Any, Any]:
        """All pairs play the same deals, so a bot's leads are averaged deal by deal."""
        leads = [[self.leads(a, b) for b in self.bots if b != a] for a in self.bots]
        means = [stats.mean(np.mean([lead[: min(map(len, each))] for lead in each], axis=0)) for each in leads]
        return np.array([each.value for each in means]), np.array([each.margin / stats.Z for each in means])

    @cached_property
    def table(self) -> pd.DataFrame:
        """By bot, best first: Elo `rating`, `low`, `high`, and the share `won`. In a co-op: `won`, `score`, `turns`.

        In a game that is judged by score, `rating` is a bot's mean lead over the others.
        """
        if self._alone:
            rows = [
                (
                    *stats.share(runs.won.mean(axis=1), runs.z)[:3],
                    runs.seats.score.mean(),
                    runs.games.turns.mean(),
                    len(runs),
                )
                for runs in self.runs.values()
            ]
            table = pd.DataFrame(
                rows, pd.Index(self.bots, name="bot"), ["won", "low", "high", "score", "turns", "games"]
            )
            order = ["score", "won", "turns"] if self._by_score else ["won", "score", "turns"]
            is_less_better = {"won": False, "score": self._any.sign < 0, "turns": True}
            return table.round(12).sort_values(order, ascending=[is_less_better[name] for name in order])
        rating, error = self._mean_leads() if self._by_score else self._ratings()
        shares = [np.concatenate([self.shares(a, b) for b in self.bots if b != a]) for a in self.bots]
        columns = {"rating": rating, "low": rating - self._any.z * error, "high": rating + self._any.z * error}
        columns |= {"won": [share.mean() for share in shares], "games": [len(share) for share in shares]}
        return pd.DataFrame(columns, pd.Index(self.bots, name="bot")).sort_values("rating", ascending=False)

    @property
    def _lead(self) -> str:
        first, second = self.table.index[:2]
        if self._alone:
            top, under = self.table.loc[first], self.table.loc[second]
            if self._by_score or (top.won == under.won and top.score > under.score):
                ours, theirs = number(top.score), number(under.score)
                return f"When all seats are {first} bots, they score {ours} on average; {second} bots score {theirs}"
            return (
                f"When all seats are {first} bots, they win {percent(top.won)} of games, in {number(top.turns)} turns; "
                f"{second} bots win {percent(under.won)}, in {number(under.turns)}"
            )
        if self.cycle and first in self.cycle:
            return f"No bot is best. They {cycle_in_words(self.cycle)}"
        estimate = (stats.mean if self._by_score else stats.share)(self.results(first, second), self._any.z)
        if self._by_score:
            points = stats.mean(self._any.sign * self.results(first, second), self._any.z)
            result = f"{more_or_less(points.value, False)} points a game than {second} ({probably(points, False)})"
        else:
            result = f"{percent(estimate.value)} of the wins (probably {span(estimate, True)}) against {second}, where 50% would be even"
        if upset := next((other for other in self.table.index[1:] if self.beats(other, first)), None):
            return f"No bot is best against all: {first} does best on average, but clearly loses to {upset}"
        if self.beats(first, second):
            return f"The best bot is {first}, with {result}"
        is_near = estimate.low > (0 if self._by_score else 0.5)
        return f"No bot is clearly best: {first} has {result}" + ", which among so many pairs could be chance" * is_near

    def _how_sure(self) -> str:
        if are_repetitions(self.runs.values()):
            return ""
        first, second = self.table.index[:2]
        if not self._alone:
            is_open = not self.cycle and not any(self.beats(other, first) for other in self.table.index[1:])
            return "More games may tell them apart." * (is_open and not self.beats(first, second))
        paid = [runs.payoff.mean(axis=1) for runs in self.runs.values()]
        top, under = (paid[self.bots.index(bot)][: min(map(len, paid))] for bot in (first, second))
        is_clear = (
            self._any.difference(top - under, not self._any.is_by_score).p * math.comb(len(paid), 2) <= stats.ALPHA
        )
        what = "score" if self._any.is_by_score else "wins"
        return f"The difference in {what} " + (
            "is more than chance." if is_clear else "could be chance. More games may tell."
        )

    @property
    def _caption(self) -> Caption:
        how = "each bot in every seat" if self._alone else "two bots at a time, swapping seats"
        how = (
            "two bots at a time, each playing every team in turn"
            if self._any.match.by_side and not self._alone
            else how
        )
        return Caption(counted(sum(map(len, self.runs.values())), "game"), how)

    def found(self) -> list[Finding]:
        scale = " The lowest score is best." * (self._any.sign < 0)
        is_told = not self.cycle or (not self._alone and self.table.index[0] in self.cycle)
        cycle = [] if is_told else [f"They {cycle_in_words(self.cycle or ())}. Ratings hide that."]
        doubts = dict.fromkeys(doubt for runs in self.runs.values() for doubt in runs.doubts)
        # A weak bot is here to be ranked, and each pair's own count of games would only muddle the total.
        cautions = [each for each in doubts if each.kind not in ("interrupted", "weak bots")]
        if len(self.runs) > 1:  # One pair's repeated game leaves the other pairs' figures standing.
            cautions = [each._replace(kind="caution") if each.kind == REPETITION else each for each in cautions]
        stopped = ", and then stopped" * any(runs.interrupted for runs in self.runs.values())
        source = f"From {self._caption.in_words()}{stopped}.{scale}"
        return findings_of(self._lead + ".", self._how_sure(), *cycle, source=source, cautions=cautions[:3])

    def readable(self) -> pd.DataFrame:
        rows: list[tuple[str, ...]]
        if self._alone:
            rows = [
                (r.Index, percent(r.won), f"{percent(r.low)} to {percent(r.high)}", number(r.score), number(r.turns))
                for r in self.table.itertuples()
            ]
            return pd.DataFrame(rows, columns=["Bot", "Wins", "95% interval", "Score", "Turns"])
        rows = [
            (r.Index, number(r.rating), f"{number(r.low)} to {number(r.high)}", percent(r.won))
            for r in self.table.round(dict.fromkeys(["rating", "low", "high"], 9 if self._by_score else 0)).itertuples()
        ]
        return pd.DataFrame(
            rows, columns=["Bot", "Lead a game" if self._by_score else "Rating", "95% interval", "Share of wins"]
        )

    def _ladder(self) -> Plot:
        table, bots = self.table, list(self.table.index)
        sides = [next(name for name, runs in self.runs.items() if bot in runs.bots) for bot in bots]
        games = [int(self.runs[side].won_by(bot).argmax()) for bot, side in zip(bots, sides, strict=True)]
        values, low, high = (list(table[column]) for column in (table.columns[0], "low", "high"))
        axis = (
            "Games won"
            if self._alone
            else "Lead in score a game"
            if self._by_score
            else "Rating (200 higher wins three games in four)"
        )
        if self._alone and self._by_score:
            scores = (self.runs[side].estimate("score")[:3] for side in sides)
            (values, low, high), axis = map(list, zip(*scores, strict=True)), "Score"
        series = Series("", bots, values, low, high, games, ACCENT, sides=sides)
        return Plot(self._lead, self._caption, "ranges", [series], "", axis, self._alone and not self._by_score)

    def _head_to_head(self) -> Heat:
        bots = list(self.pairs.index)
        sides = [["" if a == b else self.meetings(a, b)[0] for b in bots] for a in bots]
        games = [
            [int(self.runs[side].won_by(a).argmax()) if side else None for side in row]
            for a, row in zip(bots, sides, strict=True)
        ]
        what, values = "Lead of" if self._by_score else "Wins of", self.pairs.to_numpy()
        return Heat(self._lead, self._caption, values, bots, bots, "Against", what, not self._by_score, games, sides)

    def charts(self) -> Charts:
        charts = {"ratings": self._ladder} if self._alone else {"ratings": self._ladder, "pairs": self._head_to_head}
        return {"pairs": self._head_to_head} | charts if self.cycle else charts

    def open(self, game: int, side: str = "") -> Playthrough:
        return look_up("line-up", side, self.runs).replay(game)


def tournament_jobs(
    game: Game, entrants: dict[str, BotChoice], games: int, seed: int, max_turns: int | None, sides: int
) -> dict[str, Job]:
    players, jobs = game.players, {}
    if sides == 1:
        lineups = [[name] * players for name in entrants]
    else:  # With an odd number of sides, each bot has the extra one half of the time.
        orders = [pair[::way] for pair in combinations(entrants, 2) for way in (1, -1)[: 1 + sides % 2]]
        lineups = [[order[seat % 2] for seat in range(players)] for order in orders]
        a_rotation = math.lcm(players, sides)
        games = math.ceil(games / (1 + sides % 2) / a_rotation) * a_rotation
    for names in lineups:
        jobs[", ".join(names)] = job = Job.between(game, games, [entrants[name] for name in names], seed, max_turns)
        job.bot_names = names
    return jobs


@study
def tournament(
    session: Session,
    game: Game,
    bots: Sequence[BotChoice] | None = None,
    games: int = 200,
    seed: int | None = 1,
    *,
    cooperative: bool | None = None,
    workers: Any = None,
    max_turns: int | None = None,
    progress: bool = True,
) -> Stream[Tournament]:
    """Each pair of bots plays `games` games, in alternate seats that rotate. By default, every bot that has a name.

    Where there are `teams`, each is played by one bot. In a co-op, each bot fills the table in turn; `cooperative` says
    that a game is one, if it declares no teams and random play does not show it.
    `bots` lists those who take part. `game`, `seed`, `workers`, `max_turns` and `progress` are as for `simulate`.
    """
    choices = list(named_bots(require_game(game))) if bots is None else [bots] if isinstance(bots, str) else list(bots)
    entrants, seed = dict(zip(seat_names(choices), choices, strict=True)), fresh_seed(seed)
    require_game(game)
    if not 2 <= len(entrants) <= 20:
        raise SettingError(f"A tournament takes 2 to 20 different bots, not {len(entrants)}.")
    is_overruled = cooperative is not None and not game._has_teams
    sides = (1 if cooperative else game.players) if is_overruled else len(opening_sides(game))
    jobs = tournament_jobs(game, entrants, whole_number("games", games), seed, max_turns, sides)

    def so_far(cut: bool) -> Any:
        result = Tournament(list(entrants), jobs, cut)
        if (
            sides == 1
            and not cooperative
            and any((np.ptp(runs.payoff, axis=1) > 0).any() for runs in result.runs.values())
        ):
            return Withheld(
                "In random play all seats win or lose together, as in a co-op, but with these bots they do not. If each "
                f"plays alone, add to the game's class: def teams(self, state): return {[[seat] for seat in range(game.players)]}"
            )
        return result

    return unless_contradicted(session, game, together(session, list(jobs.values()), so_far))
