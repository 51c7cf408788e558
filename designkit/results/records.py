"""The records of many games, and the estimates that follow from them."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, cycle, islice
from typing import Any

from designkit import stats
from designkit.base import arrays
from designkit.base.arrays import Array
from designkit.base.errors import BrokenGameError, SettingError, look_up
from designkit.base.words import counted, listed, percent, seat_name
from designkit.draw.plots import Chart
from designkit.play.batch import Batch, Columns, joined_columns, listed_field
from designkit.play.match import Match, bot_number
from designkit.play.rounds import ROUNDS_PLAYED, turns_a_round
from designkit.results.findings import Caption, Finding
from designkit.results.metrics import Measures, Metric, measures_of, mixes_kinds
from designkit.rules.contradictions import contradiction, scores_contradiction
from designkit.rules.game import Game
from designkit.rules.naming import game_in_words
from designkit.rules.payoff import (
    End,
    Sides,
    each_alone,
    has_changing_teams,
    is_judged_by_score,
    opening_sides,
    paid_by_wins,
    payoff_of,
    score_sign,
    steady_sides,
    win_shares,
)
from designkit.rules.state import UNFINISHED

_MOST_CATEGORIES, _GAMES_TO_DOUBT = 12, 2000


def _in_rounds(counts: Array | None, turns_a_round: Callable[[], int | None], turns: Array) -> tuple[Array, bool]:
    if counts is not None:
        return counts, False
    if (a_round := turns_a_round()) is None:
        raise SettingError(
            "These games have no count of rounds, and their seats do not simply take turns in rotation. Give the state "
            "a field called round, or write the game as a dk.PhasedGame, and play them again."
        )
    return arrays.each(lambda turn: turn / a_round, turns), False


class Records:
    """The first `games` in those batches. `Runs` adds DataFrames, files and the rest that a page cannot have."""

    def __init__(self, match: Match, bots: list[str], batches: Sequence[Batch], games: int) -> None:
        self.match, self.game, self.seed, self.bots = match, match.game, match.seed, bots
        self._batches, self._size = batches, games
        self.z = stats.Z
        """Standard errors in an interval: more while it runs or after a stop, since it may be looked at again and again."""

    def __len__(self) -> int:
        return self._size

    def _joined(self, field: str) -> list[Any]:
        return listed_field(self._batches, field, len(self))

    def _own(self, group: str) -> Columns:
        rows_a_game = self.game.players if group == "seat_metrics" else 1
        columns = joined_columns(self._batches, group, len(self), rows_a_game)
        return {str(name): values for name, values in columns.items() if name != ROUNDS_PLAYED}

    @cached_property
    def own_metrics(self) -> list[str]:
        """The names of the game's, and then the seats'."""
        return [*self._own("metrics"), *self._own("seat_metrics")]

    @cached_property
    def decisions(self) -> int:
        return sum(self._joined("decisions"))

    @cached_property
    def teams(self) -> list[Sides]:
        """The sides in each game. A run that was stored before the game declared any has those of its set-up."""
        if len(recorded := self._joined("teams")) == len(self):
            return recorded
        players = self.game.players
        is_contest = not self.game._has_teams and any(0 < len(won) < players for won in set(self._joined("winners")))
        return [each_alone(players) if is_contest else opening_sides(self.game)] * len(self)

    @cached_property
    def sides(self) -> Sides:
        return steady_sides(self.teams if self.game._has_teams else self.teams[:1], self.game.players)

    @property
    def is_together(self) -> bool:
        """Whether all seats are on one side, as in a co-op or a game for one."""
        return len(self.sides) == 1

    @property
    def fair_share(self) -> float:
        """Of the wins, for one side."""
        return 1 / len(self.teams[0])

    def _ends(self) -> Iterator[End]:
        teams = self.teams if self.game._has_teams else [None] * len(self)
        return map(End, self._joined("winners"), self._joined("scores"), teams)

    def _by_wins(self, worth: Callable[[Any, Sides], list[float]]) -> Array:
        ends = self._joined("winners")
        if self.game._has_teams:
            ends = list(zip(ends, self.teams, strict=True))
            rows = {end: worth(*end) for end in set(ends)}
        else:
            rows = {winners: worth(winners, self.teams[0]) for winners in set(ends)}
        return arrays.floats(chain.from_iterable(map(rows.__getitem__, ends)))

    @cached_property
    def shares(self) -> Array:
        """Each seat's side's share of the win, game after game; none where nobody won."""
        return self._by_wins(win_shares)

    @cached_property
    def shares_with_draws(self) -> Array:
        return self._by_wins(paid_by_wins)

    @cached_property
    def payoffs(self) -> Array:
        """Each seat's `payoff`, game after game. Where score counts, it is NaN for a game that gave none."""
        if not self.is_by_score:
            return self.shares_with_draws
        if not self.game._has_teams:  # The same as below, for a whole run at once.
            return arrays.each(lambda score: self.sign * score, self.points)
        unscored = [math.nan] * self.game.players
        return arrays.floats(
            chain.from_iterable(payoff_of(self.game, end) if end.scores else unscored for end in self._ends())
        )

    @property
    def sign(self) -> int:
        """A payoff times this is the figure that is shown: -1 where the lowest score is best."""
        return score_sign(self.game) if self.is_by_score else 1

    @cached_property
    def contradiction(self) -> str:
        """The line to write, if these games end otherwise than the game declares."""
        if self.game._has_teams and len(self._joined("teams")) < len(self) and has_changing_teams(self.game):
            return (
                "This run was saved before the game declared its teams, which change from game to game. Play it again."
            )
        return contradiction(self.game, lambda: islice(self._ends(), _GAMES_TO_DOUBT))

    def require_payoffs(self, metric: str | None = None) -> None:
        """For any figure, or only if that metric is one of the wins."""
        wins = [*map(Metric.seat_wins, range(self.game.players)), *map(Metric.bot_wins, self.bots)]
        if metric in (None, *wins) and self.contradiction:
            raise BrokenGameError(self.contradiction)

    @property
    def draws_note(self) -> str:
        """For under figures that are payoffs."""
        has_draws = not self.is_by_score and not self.is_together and () in self._joined("winners")
        return "a draw counts as a shared win" * has_draws

    @cached_property
    def points(self) -> Array:
        """Each seat's score, game after game."""
        unscored = (math.nan,) * self.game.players
        return arrays.floats(chain.from_iterable(row or unscored for row in self._joined("scores")))

    def by_seat(self, figures: Array) -> list[Array]:
        return [figures[seat :: self.game.players] for seat in range(self.game.players)]

    def by_side(self, figures: Array) -> dict[tuple[int, ...], Array]:
        """For figures that partners share."""
        return {side: figures[side[0] :: self.game.players] for side in self.sides}

    def seated(self) -> Iterator[str]:
        """Each seat's bot, game after game."""
        seats, bots = range(self.game.players), self.bots
        if self.match.by_side:
            return (bots[bot_number(seat, teams, game)] for game, teams in enumerate(self.teams) for seat in seats)
        a_rotation = [bots[(seat - game * self.match.rotate) % len(seats)] for game in seats for seat in seats]
        return islice(cycle(a_rotation), len(self) * len(seats))

    def _of_bot(self, figures: Array, bot: str) -> Array:
        players, blanks = self.game.players, {name: 0.0 if name == bot else math.nan for name in self.bots}
        others = arrays.floats(map(blanks.__getitem__, self.seated()))
        return arrays.row_means(arrays.minus(figures, others), players)

    def won_by(self, bot: str) -> Any:
        """In each game, the share of the win that fell to one seat with this bot, on average."""
        return self._of_bot(self.shares, bot)

    def paid_to(self, bot: str) -> Any:
        """In each game, the mean payoff of this bot's seats."""
        return self._of_bot(self.payoffs, bot)

    def scored_by(self, bot: str) -> Any:
        """In each game, the mean score of this bot's seats."""
        return self._of_bot(self.points, bot)

    def spread_of(self, metric: str) -> tuple[Array, int]:
        """Every value of a metric, and how many a game has: one, or one a seat."""
        if metric == "turns" or metric in self._own("metrics"):
            column, width = self._joined("turns") if metric == "turns" else self._own("metrics")[metric], 1
        else:
            column, width = self.points if metric == "score" else self._own("seat_metrics")[metric], self.game.players
        return next(iter(measures_of(metric, column, 0).values()), [arrays.floats([])])[0], width

    @cached_property
    def measures(self) -> dict[Any, tuple[Any, bool]]:
        """Every `Metric` that can be averaged: its value in each game, and whether it is a share."""
        players, is_mixed, turns = self.game.players, len(set(self.bots)) > 1, arrays.floats(self._joined("turns"))
        measures = Measures({Metric("turns"): (turns, False)})

        def add(more: dict[Metric, Any], suffix: str = "(yours)") -> None:
            for metric, measure in more.items():
                measures[metric.renamed(f"{metric} {suffix}") if metric in measures else metric] = measure

        if players > 1 and not self.contradiction:
            add({Metric.seat_wins(seat): (won, True) for seat, won in enumerate(self.by_seat(self.shares))})
        if is_mixed and not self.contradiction:
            add({Metric.bot_wins(bot): (self.won_by(bot), True) for bot in dict.fromkeys(self.bots)})
        if self.is_by_score and players > 1:
            scores = {seat_name(seat): points for seat, points in enumerate(self.by_seat(self.points))}
            scores |= {bot: self.scored_by(bot) for bot in self.bots} if is_mixed else {}
            add({Metric(f"{who} score", "seat score", who): (values, False) for who, values in scores.items()})
        add(measures_of("ending", list(map(str, self._joined("endings"))), 1000))
        for name, column in self._own("metrics").items():
            add(measures_of(name, column, _MOST_CATEGORIES))
        if len(arrays.known(self.points)):
            add({Metric("score"): (arrays.row_means(self.points, players), False)}, "a seat")
        for name, column in self._own("seat_metrics").items():
            for metric, (values, is_share) in measures_of(name, column, 0).items():
                add({metric: (arrays.row_means(values, players), is_share)}, "a seat")
        if not self.own_metrics:
            counts = sorted(self._own("counts").items())
            add({Metric(f"{kind} events", "events", kind): (arrays.floats(column), False) for kind, column in counts})
        measures.rounds = partial(
            _in_rounds, self._counted_rounds, partial(self._count_turns_a_round, self.game), turns
        )
        return measures

    @staticmethod
    def _count_turns_a_round(game: Game) -> int | None:
        return turns_a_round(game)

    @cached_property
    def turns_a_round(self) -> int | None:
        return self._count_turns_a_round(self.game)

    @cached_property
    def _counted_rounds(self) -> Array | None:
        """By the game's own `round`. A run that was stored before it had one has no count."""
        counts = joined_columns(self._batches, "counts", len(self)).get(ROUNDS_PLAYED)
        is_whole = all(ROUNDS_PLAYED in batch.counts for batch in self._batches if any(batch.decisions))
        return arrays.floats(counts) if counts and is_whole else None

    @property
    def has_rounds(self) -> bool:
        """Whether its rounds are known, and are something other than its turns."""
        return self._counted_rounds is not None or (self.turns_a_round or 1) > 1

    @cached_property
    def is_by_score(self) -> bool:
        """Whether the game says that score is what counts, and gave scores."""
        return is_judged_by_score(self.game) and len(arrays.known(self.points)) > 0

    @property
    def metrics(self) -> list[Metric]:
        return list(self.measures)

    def estimate(self, metric: str) -> stats.Estimate:
        if metric not in self.measures:
            self.require_payoffs(metric)
        return self.average(*look_up("metric", metric, self.measures))

    @cached_property
    def _trainings(self) -> Any:
        return None

    def average(self, values: Any, is_share: bool) -> stats.Estimate:
        """Of a figure for each game."""
        return self.widened((stats.share if is_share else stats.mean)(values, self.z), values, is_share)

    def widened(self, estimate: stats.Estimate, values: Any, is_share: bool) -> stats.Estimate:
        """To allow for the luck of training, if several learned bots played."""
        return stats.across_groups(
            estimate, values, self._trainings, self.z, (0, 1) if is_share else (-math.inf, math.inf)
        )

    def difference(self, values: Any, is_share: bool) -> stats.Estimate:
        """Of a difference for each game."""
        estimate = (stats.share_difference if is_share else stats.mean)(values, self.z)
        return stats.across_groups(
            estimate, values, self._trainings, self.z, (-1, 1) if is_share else (-math.inf, math.inf)
        )

    def faction_charts(self, sides: Any, names: Any) -> Mapping[str, Callable[[], Chart]]:
        return {}

    @cached_property
    def unfinished(self) -> int:
        return self._joined("endings").count(UNFINISHED)

    @property
    def lineup(self) -> str:
        if len(set(self.bots)) == 1:
            return f"{self.bots[0]} bots"
        if self.match.by_side:
            return f"{listed(self.bots[: len(self.teams[0])])}, a team each, in turn"
        return f"{listed(self.bots)}, {'seats rotated' if self.match.rotate else 'in seat order'}"

    @property
    def caption(self) -> Caption:
        """Goes under every figure: how many games, which bots, and any that did not finish."""
        stopped = f"{self.unfinished:,} unfinished, counted as {self.match.max_turns:,} turns"
        return Caption(counted(len(self), "game"), self.lineup, stopped * bool(self.unfinished))

    @property
    def cautions(self) -> list[str]:
        is_scored = not self.is_by_score and any(self._joined("scores"))
        doubt = self.contradiction or (
            is_scored and scores_contradiction(self.game, islice(self._ends(), _GAMES_TO_DOUBT))
        )
        cautions = [doubt] if doubt else []
        if self.unfinished:
            cautions.append(
                f"{percent(self.unfinished / len(self))} of games of {game_in_words(self.game)} were unfinished after "
                f"{self.match.max_turns:,} turns. They count at that length, so the true average is higher."
            )
        if len(self) > 1 and max(self._joined("turns")) == 1 < self.game.players < self.decisions / len(self):
            cautions.append(
                "Every game ends in its first turn. If that is not meant, call self.end_turn(state) in play()."
            )
        columns = self._own("metrics") | self._own("seat_metrics")
        if mixed := [f'"{name}"' for name, column in columns.items() if mixes_kinds(column)]:
            cautions.append(
                f"Left out of the table, for mixing numbers with other things: {listed(mixed)}. "
                "Let a metric give None where it has no figure."
            )
        return cautions

    @cached_property
    def repetition(self) -> str:
        return ""  # Only `Runs` can replay its games to tell.

    @property
    def doubts(self) -> list[Finding]:
        return [Finding(each, "caution") for each in self.cautions]
