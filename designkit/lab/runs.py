"""The records of many games, as DataFrames."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, partial
from itertools import chain
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.core.errors import BrokenGameError, SettingError, look_up, suggest
from designkit.core.files import PathLike, require_ending
from designkit.core.game import Game, is_judged_by_score
from designkit.core.sheets import write_sheet
from designkit.core.state import UNFINISHED, Outcome, win_together
from designkit.core.words import capital, counted, listed, number, percent, seat_name, spoken
from designkit.lab import openings, run_charts
from designkit.lab.competence import barely_play
from designkit.lab.factions import Factions, factions_in
from designkit.lab.matchups import Matchups
from designkit.lab.metrics import ROUNDS, Measures, Metric, turns_a_round
from designkit.lab.openings import Openings
from designkit.lab.result import Charts, Result, figure, span
from designkit.play.batch import joined_columns, listed_field
from designkit.play.playthrough import Playthrough
from designkit.play.replay import replay
from designkit.runs.job import Job
from designkit.runs.stored import save_jobs
from designkit.runs.watchdog import Watch

_MOST_CATEGORIES = 12


class Runs(Result):
    """What `simulate` returns."""

    def __init__(self, job: Job, games: int | None = None, interrupted: bool = False) -> None:
        self.job, self.interrupted = job.copy(), interrupted
        self.game, self.seed, self.bots = job.match.game, job.match.seed, job.bot_names
        self._size = job.played if games is None else games
        self.z = stats.anytime_z(self._size) if interrupted else stats.Z
        """Standard errors in an interval: more if the run was stopped, since that may have been on a whim of chance."""
        self.remarks: list[str] = []

    def __len__(self) -> int:
        return self._size

    def _joined(self, field: str) -> list[Any]:
        return listed_field(self.job.batches, field, len(self))

    def _columns(self, group: str, rows_a_game: int = 1) -> dict[str, Any]:
        columns = joined_columns(self.job.batches, group, len(self), rows_a_game)
        return {str(name): pd.Series(values) for name, values in columns.items()}

    @cached_property
    def reports(self) -> list[Any]:
        """What the run's observer, if it had one, made of each game."""
        return self._joined("reports")

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row a game: game, turns, ending, winner (NA unless one seat won alone), and the game's own metrics."""
        alone = self.won.max(axis=1) == 1
        winner = pd.arrays.IntegerArray(self.won.argmax(axis=1).astype("int64"), ~alone)
        basics = {"game": np.arange(len(self)), "turns": self._joined("turns"), "ending": self._joined("endings")}
        return pd.DataFrame(basics | {"winner": winner} | self._columns("metrics"))

    @cached_property
    def won(self) -> Any:
        """Each seat's share of each game's win, as an array of games by seats."""
        winners = self._joined("winners")
        sizes = np.fromiter(map(len, winners), int, len(winners))
        won = np.zeros((len(self), self.game.players))
        rows = np.repeat(np.arange(len(self)), sizes)
        won[rows, np.fromiter(chain.from_iterable(winners), int, len(rows))] = 1 / sizes[rows]
        return won

    @cached_property
    def seats(self) -> pd.DataFrame:
        """A row a seat of a game: game, seat, bot, score, won (a share, on a tie), and the game's seat metrics."""
        players = self.game.players
        game, seat = np.repeat(np.arange(len(self)), players), np.tile(np.arange(players), len(self))
        bot = np.array(self.bots, dtype=object)[(seat - game * self.job.match.rotate) % players]
        unscored = (np.nan,) * players
        scores = np.fromiter(chain.from_iterable(row or unscored for row in self._joined("scores")), float, len(game))
        basics = {"game": game, "seat": seat, "bot": bot, "score": scores, "won": self.won.ravel()}
        return pd.DataFrame(basics | self._columns("seat_metrics", players))

    @cached_property
    def counts(self) -> pd.DataFrame:
        """A row a game: how often each kind of event was announced."""
        return pd.DataFrame(self._columns("counts"), index=pd.RangeIndex(len(self), name="game")).sort_index(axis=1)

    @cached_property
    def decisions(self) -> int:
        return sum(self._joined("decisions"))

    @property
    def charted(self) -> int:
        """How many games `events` covers."""
        return min(len(self), self.game.charted_games)

    @property
    def charted_caption(self) -> str:
        return self.caption if self.charted == len(self) else f"The first {self.charted:,} of {self.caption}"

    def stories(self) -> Iterator[list[tuple[str, int | None, dict[str, Any]]]]:
        """For each game, its `charted_events` in order: kind, seat and details."""
        return (events for batch in self.job.batches for game, events in batch.events if game < len(self))

    def events(self, kind: str, *details: str) -> pd.DataFrame:
        """A row for each event of one of the game's `charted_events`. Naming details makes sure of their columns."""
        if kind not in self.game.charted_events:
            raise SettingError(
                f'"{kind}" is not among the game\'s charted_events. {suggest(kind, self.game.charted_events)}'
            )
        games = (game for batch in self.job.batches for game in batch.events if game[0] < len(self))
        rows = [
            {"game": at, "seat": seat, **rest} for at, events in games for name, seat, rest in events if name == kind
        ]
        return pd.DataFrame(rows, columns=list(dict.fromkeys(["game", "seat", *details, *chain.from_iterable(rows)])))

    @cached_property
    def measures(self) -> dict[Any, tuple[Any, bool]]:
        """Every `Metric` that can be averaged: its value in each game, and whether it is a share."""
        games, players = self.games, self.game.players
        measures = Measures({Metric("turns"): (games["turns"].to_numpy(float), False)})

        def add(more: dict[Metric, Any], suffix: str = "(yours)") -> None:
            for metric, measure in more.items():
                measures[metric.renamed(f"{metric} {suffix}") if metric in measures else metric] = measure

        if players > 1:
            add({Metric.seat_wins(seat): (self.won[:, seat], True) for seat in range(players)})
        if len(set(self.bots)) > 1:
            add({Metric(f"{bot} wins", "bot wins", bot): (self.won_by(bot), True) for bot in self.bots})
        if self.is_by_score and players > 1:
            scores = {seat_name(seat): self.scores[:, seat] for seat in range(players)}
            scores |= {bot: self.scored_by(bot) for bot in self.bots} if len(set(self.bots)) > 1 else {}
            add({Metric(f"{who} score", "seat score", who): (values, False) for who, values in scores.items()})
        add(_measures_of("ending", games["ending"], 1000))
        for name in games.columns[4:]:
            add(_measures_of(name, games[name], _MOST_CATEGORIES))
        for name in ["score", *self.seats.columns[5:]]:
            for metric, (values, is_share) in _measures_of(name, self.seats[name], 0).items():
                add({metric: (pd.DataFrame(values.reshape(-1, players)).mean(axis=1).to_numpy(), is_share)}, "a seat")
        if len(games.columns) == 4 and len(self.seats.columns) == 5:
            add(
                {
                    Metric(f"{kind} events", "events", kind): (self.counts[kind].to_numpy(float), False)
                    for kind in self.counts
                }
            )
        measures.rounds = partial(_in_rounds, self.game, measures["turns"][0])
        return measures

    @cached_property
    def turns_a_round(self) -> int:
        return turns_a_round(self.game)

    @cached_property
    def scores(self) -> Any:
        """As an array of games by seats, with NaN for a game that has none."""
        return self.seats["score"].to_numpy().reshape(self.won.shape)

    @cached_property
    def is_by_score(self) -> bool:
        """Whether the game says that score is what counts, and gave scores."""
        return is_judged_by_score(self.game) and bool(np.isfinite(self.scores).any())

    def scored_by(self, bot: str) -> Any:
        """In each game, the mean score of this bot's seats."""
        mine = (self.seats["bot"] == bot).to_numpy().reshape(self.won.shape)
        return (self.scores * mine).sum(axis=1) / mine.sum(axis=1)

    @cached_property
    def factions(self) -> list[str]:
        """The seat metrics that name something which a seat is all game, such as its clan."""
        return factions_in(self) if self._has_seat_metrics else []

    def by(self, metric: str) -> Factions:
        """Wins by each value of a seat metric, with the seats' own advantage taken out."""
        return Factions(self, metric)

    def matchups(self, metric: str) -> Matchups:
        """Each value of a seat metric against each other, with the seats' own advantage taken out."""
        return Matchups(self, metric)

    def won_by(self, bot: str) -> Any:
        """In each game, the share of the win that fell to one seat with this bot, on average."""
        mine = (self.seats["bot"] == bot).to_numpy().reshape(self.won.shape)
        return (self.won * mine).sum(axis=1) / mine.sum(axis=1)

    @property
    def metrics(self) -> list[Metric]:
        return list(self.measures)

    def estimate(self, metric: str) -> stats.Estimate:
        return self.average(*look_up("metric", metric, self.measures))

    @cached_property
    def _trainings(self) -> Any:
        """Which of several learned bots played each game; None if one played them all."""
        return np.arange(len(self)) // self.game.players % self.job.panel if self.job.panel > 1 else None

    def average(self, values: Any, is_share: bool) -> stats.Estimate:
        """Of a figure for each game."""
        return self.widened((stats.share if is_share else stats.mean)(values, self.z), values, is_share)

    def widened(self, estimate: stats.Estimate, values: Any, is_share: bool) -> stats.Estimate:
        """To allow for the luck of training, if several learned bots played."""
        return stats.across_groups(estimate, values, self._trainings, self.z, (0, 1) if is_share else (-np.inf, np.inf))

    def difference(self, values: Any, is_share: bool) -> stats.Estimate:
        """Of a difference for each game."""
        estimate = (stats.share_difference if is_share else stats.mean)(values, self.z)
        return stats.across_groups(
            estimate, values, self._trainings, self.z, (-1, 1) if is_share else (-np.inf, np.inf)
        )

    @cached_property
    def table(self) -> pd.DataFrame:
        """Indexed by metric: mean, and the low and high ends of its 95% interval."""
        rows = [self.estimate(metric)[:3] for metric in self.measures]
        return pd.DataFrame(rows, index=pd.Index(self.measures, name="metric"), columns=["mean", "low", "high"])

    @cached_property
    def is_together(self) -> bool:
        """Whether all seats always won or lost alike, as in a co-op or a game for one."""
        return win_together(self._joined("winners"), self.game.players)

    @property
    def seat_gap(self) -> float:
        """The best seat's share of the wins, less the worst's."""
        return float(np.ptp(self.won.mean(axis=0)))

    @property
    def unfinished(self) -> int:
        return int((self.games["ending"] == UNFINISHED).sum())

    @property
    def lineup(self) -> str:
        if len(set(self.bots)) == 1:
            return f"{self.bots[0]} bots"
        return f"{listed(self.bots)}, {'seats rotated' if self.job.match.rotate else 'in seat order'}"

    @property
    def caption(self) -> str:
        """Goes under every figure: how many games, which bots, and any that did not finish."""
        stopped = f" · {self.unfinished:,} unfinished, counted as {self.job.match.max_turns:,} turns"
        return f"{counted(len(self), 'game')} · {self.lineup}{stopped if self.unfinished else ''}"

    @property
    def cautions(self) -> list[str]:
        cautions = []
        if self.unfinished:
            cautions.append(
                f"{percent(self.unfinished / len(self))} of games of {self.game} were unfinished after "
                f"{self.job.match.max_turns:,} turns. They count at that length, so the true average is higher."
            )
        if (
            len(self) > 1
            and self.games.turns.max() == 1 < self.game.players
            and self.decisions > len(self) * self.game.players
        ):
            cautions.append(
                "Every game ends in its first turn. If that is not meant, call self.end_turn(state) in play()."
            )
        if self.interrupted:
            cautions.append(f"Interrupted after {len(self):,} of {self.job.wanted:,} games.")
        columns = {**self.games.iloc[:, 4:], **(self.seats.iloc[:, 5:] if self._has_seat_metrics else {})}
        if mixed := [f'"{name}"' for name, column in columns.items() if _mixes_kinds(column)]:
            cautions.append(
                f"Left out of the table, for mixing numbers with other things: {listed(mixed)}. "
                "Let a metric give None where it has no figure."
            )
        return [*filter(None, [self.job.schooling, barely_play(self), *cautions, self.job.doubt]), *self.remarks]

    @property
    def _has_seat_metrics(self) -> bool:
        return any(batch.seat_metrics for batch in self.job.batches)

    @property
    def verdict(self) -> str:
        turns = self.estimate("turns")
        usually = "every time" if turns.low == turns.high else f"on average ({span(turns, False)})"
        games = f"{counted(len(self), 'game')} with {self.lineup}"
        rounds = f" That is {counted(round(turns.value / self.turns_a_round, 1), 'round')}." * (self.turns_a_round > 1)
        lines = [f"{self.game} takes {counted(turns.value, 'turn')} {usually}, over {games}.{rounds}"]
        if self.is_by_score:
            lines.append(run_charts.score_finding(self) + ".")
        elif self.game.players > 1:
            lines.append(run_charts.wins_finding(self) + ".")
        lines += [self.by(metric).finding + "." for metric in self.factions]
        return "\n".join([*lines, run_charts.endings_finding(self) + ".", *self.cautions])

    def readable(self) -> pd.DataFrame:
        rows = [
            (capital(spoken(metric)), figure(estimate.value, is_share), span(estimate, is_share))
            for metric, (_, is_share) in self.measures.items()
            for estimate in [self.estimate(metric)]
        ]
        if self.turns_a_round > 1 and ROUNDS not in self.metrics:
            rows.insert(1, ("Rounds", number((rounds := self.estimate(ROUNDS)).value), span(rounds, False)))
        return pd.DataFrame(rows, columns=["Metric", "Average", "95% interval"])

    def charts(self) -> Charts:
        own = {name: partial(chart, self) for name, chart in self.game.charts().items()}
        standard = run_charts.standard({"": self})
        if not np.ptp(self.games.turns):  # One bar is no chart to lead with.
            standard |= {"turns": standard.pop("turns")}
        return standard | own | {"openings": own.get("openings", partial(openings.chart, self))}

    def openings(self, depth: int = 6, by: str = "decision", games: int = 2000) -> Openings:
        """A networkx tree of how the first `games` began, `depth` decisions or whole turns deep, with their shares of wins."""
        return openings.openings(self, depth, by, games)

    def replay(self, game: int) -> Playthrough:
        """That game, move for move, standing at its last position."""
        if game not in range(len(self)):
            raise SettingError(f"There is no game {game} in this run. They are numbered 0 to {len(self) - 1}.")
        if self.job.doubt:
            raise BrokenGameError(self.job.doubt)
        with Watch(self.game):
            play, length = replay(self.job.match, int(game))
        end = play.outcome or Outcome(UNFINISHED)
        if (*length, str(end.ending), end.winners) != _in_words(self.job.record(int(game))):
            raise BrokenGameError(
                f"Game {game} went differently when played again. Either its code has changed since the run, or the "
                "rules or a bot take chance from somewhere other than the dealer and rng."
            )
        return play

    def open(self, game: int, side: str = "") -> Playthrough:
        return self.replay(game)

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        """Writes a Parquet file that `dk.load` opens again, with its rules, bots and seed."""
        require_ending(path, "A run", ".parquet")
        return save_jobs([self.job], len(self), path, overwrite)

    def export(self, path: PathLike, table: str = "games", overwrite: bool = False) -> Path:
        """Writes `games` or `seats` as .csv or .xlsx, in which no text turns into a formula."""
        return write_sheet(path, cells_of(table_of(self, table)), overwrite)


def _in_rounds(game: Game, turns: Any) -> tuple[Any, bool]:
    return turns / turns_a_round(game), False


def table_of(runs: Runs, table: str) -> pd.DataFrame:
    if table not in ("games", "seats"):
        raise SettingError(f'There is no table "{table}". Choose "games" or "seats".')
    return getattr(runs, table)


def cells_of(frame: pd.DataFrame) -> Iterator[Sequence[Any]]:
    yield list(frame.columns)
    yield from frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)


def _in_words(record: tuple[Any, ...]) -> tuple[Any, ...]:
    turns, decisions, ending, winners, _ = record
    return turns, decisions, str(ending), winners


def _kinds_are_numbers(column: pd.Series) -> set[bool]:
    return {issubclass(kind, Real | Decimal | np.bool_) for kind in set(map(type, column.dropna()))}


def _mixes_kinds(column: pd.Series) -> bool:
    return column.dtype == object and len(_kinds_are_numbers(column)) > 1


def _measures_of(name: str, column: pd.Series, most_categories: int) -> dict[Metric, Any]:
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if column.isna().all():
        return {}
    if kind in ("boolean", "integer", "floating", "mixed-integer-float") or (
        column.dtype == object and _kinds_are_numbers(column) == {True}
    ):
        return {Metric(name): (column.astype(float).to_numpy(), kind == "boolean")}
    if kind != "string" or len(values := sorted(column.dropna().unique())) > most_categories:
        return {}
    return {Metric.category_of(name, value): ((column == value).to_numpy(float), True) for value in values}
