"""The games behind a diagnosis."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from designkit import stats
from designkit.bots.solved import SOLVED
from designkit.lab.balance.report import Balance
from designkit.lab.diagnosis.recipe import Recipe
from designkit.lab.runs import Runs
from designkit.rules.game import Game

RANDOM, PROBES, AS_WRITTEN = "random play", "the positions tried", "the game as written"
_OUTCLASSED = 0.3


@dataclass
class RuleTrial:
    """A rule at its other values. It is `alive` once any game has gone differently."""

    values: list[Any]
    same: int = 0
    alive: bool = False
    finished: bool = False


class Mend(NamedTuple):
    """What came of looking for one rule change that ends a finding. `changes` is empty if none did."""

    changes: dict[str, Any]
    words: str
    is_final: bool = True
    """False if the time ran out."""


def counted_in(runs: Runs) -> tuple[Any, float]:
    """What counts, by game and seat, higher being better; and what is as large a part of it as a whole win is."""
    if not runs.is_by_score:
        return runs.won, 1.0
    return np.nan_to_num(runs.payoff), 2 * float(np.nanstd(runs.payoff)) or 1.0


def difference_in(runs: Runs, values: Any, z: float) -> stats.Estimate:
    estimate = (stats.mean if runs.is_by_score else stats.share_difference)(values, z)
    return stats.across_groups(estimate, values, runs._trainings, z)


def _edge_of(runs: Runs, bot: str, unit: float, z: float) -> stats.Estimate:
    """How far the one side with that bot is above the mean of all sides."""
    lead = np.nan_to_num(runs.paid_to(bot) - runs.paid_to(runs.bots[-1]))
    return difference_in(runs, lead * (1 - runs.fair_share) / unit, z)


@dataclass
class Evidence:
    game: Game
    surveys: dict[str, Runs] = field(default_factory=dict)
    """Equal bots in every seat, the weakest first."""
    surveyed_by: dict[str, str] = field(default_factory=lambda: {RANDOM: "random"})
    """The bot of each survey."""
    duels: dict[str, Runs] = field(default_factory=dict)
    """By bot: one seat against random ones, or in a co-op, the whole table."""
    probes: Runs | None = None
    as_written: Runs | None = None
    rules: dict[str, RuleTrial] = field(default_factory=dict)
    search: str = "search"
    tally: str | None = None
    remarks: list[str] = field(default_factory=list)
    rungs: dict[tuple[str, str], Runs] = field(default_factory=dict)
    """One seat of each bot on the ladder, against a table of the next one down."""
    balances: dict[str, Balance | None] = field(default_factory=dict)
    """For each table whose rows seats choose or are dealt; None until it has been weighed."""
    recipe: Recipe | None = None
    mends: dict[tuple[str, str], "Mend"] = field(default_factory=dict)
    """By a finding's key."""
    trusted: str | None = None
    """The bot that the designer named."""
    is_a_bluffing_game: bool = False
    learned: str = ""
    """Where the learned bot came from."""
    is_watched: bool = False
    """Whether the diagnosis is under way or was stopped, so that this is one look of many."""

    def strict_z(self, tests: int, alpha: float, games: int) -> float:
        z = stats.strict_z(tests, alpha)
        return stats.anytime_z(games, z) if self.is_watched else z

    @property
    def chance(self) -> Runs:
        return self.surveys[RANDOM]

    @property
    def has_choices(self) -> bool:
        return any(course.choices for runs in self.surveys.values() for course in runs.reports)

    @property
    def sides(self) -> dict[str, Runs]:
        others = {f"{bot} against chance": runs for bot, runs in self.duels.items()}
        return (
            self.surveys
            | others
            | {name: runs for name, runs in ((PROBES, self.probes), (AS_WRITTEN, self.as_written)) if runs}
        )

    @cached_property
    def is_a_contest(self) -> bool:
        """Whether any seat was ever seen to do better than another."""
        return any(np.ptp(counted_in(runs)[0], axis=1).any() for runs in [*self.surveys.values(), *self.duels.values()])

    def edge(self, bot: str, z: float = stats.Z) -> stats.Estimate:
        """How much more often a bot wins than chance would; or, where score counts, its lead on the same scale."""
        runs = self.duels[bot]
        (results, _), (usual, unit) = counted_in(runs), counted_in(self.chance)
        if len(set(runs.bots)) > 1:
            return _edge_of(runs, bot, unit, z)
        games = min(len(runs), len(self.chance))
        return difference_in(runs, (results[:games].mean(axis=1) - usual[:games].mean(axis=1)) / unit, z)

    def changes_the_game(self, bot: str, z: float = stats.Z) -> bool:
        """In a co-op or a game for one, skill may still show in the score or the length."""
        runs, chance = self.duels[bot], self.chance
        games, metrics = min(len(runs), len(chance)), {"turns", "score"} & runs.measures.keys() & chance.measures.keys()
        changes = [stats.mean(runs.measures[name][0][:games] - chance.measures[name][0][:games], z) for name in metrics]
        return chance.is_together and any(change.low > 0 or change.high < 0 for change in changes)

    def step_up(self, bot: str, below: str) -> stats.Estimate:
        """Its edge over a table of that other bot, as `edge` has it."""
        runs = self.rungs[bot, below]
        return _edge_of(runs, bot, counted_in(runs)[1], stats.Z)

    def is_skilled(self, bot: str) -> bool:
        """It clearly does better than chance, and no bot was seen to outclass it."""
        outclassed = any(self.step_up(*pair).low > _OUTCLASSED / 2 for pair in self.rungs if pair[1] == bot)
        return bot in self.duels and (self.edge(bot).low > 0 or self.changes_the_game(bot)) and not outclassed

    @property
    def best_played_first(self) -> list[tuple[str, Runs]]:
        """The surveys. Later bots should be better, but one that was not seen to play well goes behind those that were."""

        def rank(survey: tuple[str, Runs]) -> tuple[bool, bool, int]:
            bot = self.surveyed_by[survey[0]]
            return (
                bot != SOLVED,
                not (bot == self.trusted or self.is_skilled(bot)),
                -list(self.surveys).index(survey[0]),
            )

        return sorted(self.surveys.items(), key=rank)
