"""The records of many games, as DataFrames."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, combinations, permutations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import BrokenGameError, SettingError, suggest, whole_number
from designkit.base.files import PathLike, require_ending
from designkit.base.words import capital, counted, number, spoken
from designkit.engine.job import Job
from designkit.engine.run_file import save_jobs
from designkit.engine.watchdog import Watch
from designkit.lab.box import box
from designkit.lab.graphs import openings
from designkit.lab.graphs.openings import Openings
from designkit.lab.metrics import SECONDS_TO_LOOK
from designkit.lab.minutes import SECONDS, Minutes
from designkit.lab.players import factions
from designkit.lab.players.competence import barely_play, repeat_one_game
from designkit.lab.players.factions import Factions, factions_in
from designkit.lab.players.matchups import Matchups
from designkit.lab.result import Charts, Result
from designkit.lab.traffic.report import traffic_charts
from designkit.play.playthrough import Playthrough
from designkit.play.replay import replay
from designkit.play.rounds import turns_a_round
from designkit.results import charts as run_charts
from designkit.results.figures import figure, span
from designkit.results.findings import REPETITION, Finding, findings_of
from designkit.results.metrics import ROUNDS, SEAT_GAP
from designkit.results.records import Records
from designkit.rules.game import Game
from designkit.rules.naming import game_in_words
from designkit.rules.state import UNFINISHED, Outcome
from designkit.sheets.formats import write_sheet


class Runs(Records, Result):
    """What `simulate` returns."""

    def __init__(self, job: Job, games: int | None = None, interrupted: bool = False) -> None:
        self.job, self.interrupted = job.copy(), interrupted
        super().__init__(job.match, job.bot_names, self.job.batches, job.played if games is None else games)
        self.remarks: list[str] = []
        self.z = stats.anytime_z(self._size) if interrupted or job.is_partial else stats.Z

    def _columns(self, group: str) -> dict[str, Any]:
        return {name: pd.Series(values) for name, values in self._own(group).items()}

    @cached_property
    def reports(self) -> list[Any]:
        """What the run's observer, if it had one, made of each game."""
        return self._joined("reports")

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row a game: game, turns, ending, winner (NA unless one seat won alone), and the game's own metrics."""
        lone = np.array([won[0] if len(won) == 1 else -1 for won in self._joined("winners")], "int64")
        winner = pd.arrays.IntegerArray(lone, lone < 0)
        basics = {"game": np.arange(len(self)), "turns": self._joined("turns"), "ending": self._joined("endings")}
        return pd.DataFrame(basics | {"winner": winner} | self._columns("metrics"))

    @cached_property
    def won(self) -> Any:
        """The share of each game's win that each seat's side took, as an array of games by seats."""
        return self.shares.reshape(len(self), self.game.players)

    @cached_property
    def payoff(self) -> Any:
        """What `game.payoff` gave, as an array of games by seats."""
        return self.payoffs.reshape(len(self), self.game.players)

    @cached_property
    def seats(self) -> pd.DataFrame:
        """A row a seat of a game: game, seat, bot, score, won (by its side; a share, on a tie), and the game's seat metrics."""
        players = self.game.players
        game, seat = np.repeat(np.arange(len(self)), players), np.tile(np.arange(players), len(self))
        bot = np.fromiter(self.seated(), object)
        basics = {"game": game, "seat": seat, "bot": bot, "score": self.points, "won": self.shares}
        return pd.DataFrame(basics | self._columns("seat_metrics"))

    @cached_property
    def counts(self) -> pd.DataFrame:
        """A row a game: how often each kind of event was announced."""
        return pd.DataFrame(self._columns("counts"), index=pd.RangeIndex(len(self), name="game")).sort_index(axis=1)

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

    @staticmethod
    def _count_turns_a_round(game: Game) -> int | None:
        return turns_a_round(game, Watch(game, seconds=SECONDS_TO_LOOK))

    @cached_property
    def scores(self) -> Any:
        """As an array of games by seats, with NaN for a game that has none."""
        return self.points.reshape(self.won.shape)

    @cached_property
    def factions(self) -> list[str]:
        """The seat metrics that name something which a seat is all game, such as its clan."""
        return factions_in(self) if self._has_seat_metrics and not self.contradiction else []

    def by(self, metric: str) -> Factions:
        """Wins by each value of a seat metric, with the seats' own advantage taken out."""
        return Factions(self, metric)

    def faction_charts(self, sides: Any, names: Any) -> Charts:
        return {
            f"wins_by_{metric}": partial(factions.chart, {side: each.by(metric) for side, each in sides.items()}, names)
            for metric in self.factions
            if all(metric in each.factions for each in sides.values())
        }

    def matchups(self, metric: str) -> Matchups:
        """Each value of a seat metric against each other, with the seats' own advantage taken out."""
        return Matchups(self, metric)

    @cached_property
    def _trainings(self) -> Any:
        """Which of several learned bots played each game; None if one played them all."""
        return np.arange(len(self)) // self.game.players % self.job.panel if self.job.panel > 1 else None

    @cached_property
    def table(self) -> pd.DataFrame:
        """Indexed by metric: mean, and the low and high ends of its 95% interval."""
        rows = [self.estimate(metric)[:3] for metric in self.measures]
        return pd.DataFrame(rows, index=pd.Index(self.measures, name="metric"), columns=["mean", "low", "high"])

    @property
    def seat_gap(self) -> float:
        """The best seat's share of the wins, less the worst's."""
        self.require_payoffs()
        return float(np.ptp(self.won.mean(axis=0)))

    def _is_fairer_than(self, other: "Runs", tries: int) -> bool:
        """Whether, deal by deal, the other's widest lead of one seat over another is clearly wider than any lead here."""
        games = min(len(self), len(other))
        ours, theirs = (
            [runs.won[:games, a[0]] - runs.won[:games, b[0]] for a, b in permutations(runs.sides, 2)]
            or [np.zeros(games)]
            for runs in (self, other)
        )
        gaps = [self.difference(max(theirs, key=np.mean) - lead, False) for lead in ours]
        return all(gap.value > 0 and gap.p * tries * len(theirs) / 2 < stats.ALPHA for gap in gaps)

    def estimate(self, metric: str) -> stats.Estimate:
        if metric != SEAT_GAP or metric in self.measures:
            return super().estimate(metric)
        # Which seats are best and worst is itself in doubt, so the interval holds for every pair at once.
        gap, leads = self.seat_gap, [self.won[:, a[0]] - self.won[:, b[0]] for a, b in combinations(self.sides, 2)]
        z = stats.strict_z(len(leads), 2 * stats.beyond(self.z))
        each = [stats.across_groups(stats.share_difference(one, z), one, self._trainings, z, (-1, 1)) for one in leads]
        low = max([0.0, *(max(one.low, -one.high) for one in each)])
        return stats.Estimate(gap, min(gap, low), max([gap, *(max(one.high, -one.low) for one in each)]))

    @cached_property
    def repetition(self) -> str:
        return repeat_one_game(self)

    @property
    def doubts(self) -> list[Finding]:
        stopped = f"Interrupted after {len(self):,} of {self.job.wanted:,} games." * self.interrupted
        kinds = [(self.job.training, "caution"), (barely_play(self), "weak bots"), (self.repetition, REPETITION)]
        kinds += [*((each, "caution") for each in super().cautions), (stopped, "interrupted")]
        kinds += [(each, "caution") for each in (self.job.doubt, *self.remarks)]
        return [Finding(text, kind) for text, kind in kinds if text]

    @property
    def cautions(self) -> list[str]:
        return [each.text for each in self.doubts]

    @property
    def _has_seat_metrics(self) -> bool:
        return any(batch.seat_metrics for batch in self.job.batches)

    def found(self) -> list[Finding]:
        turns = self.estimate("turns")
        usually = "every time" if turns.low == turns.high else f"on average (probably {span(turns, False)})"
        rounds = f" That is {counted(self.estimate(ROUNDS).value, 'round')}." if self.has_rounds else ""
        lines = [f"{game_in_words(self.game)} takes {counted(turns.value, 'turn')} {usually}.{rounds}"]
        if self.contradiction:
            lines.append(self.contradiction)
        elif self.is_by_score:
            lines.append(run_charts.score_finding(self) + ".")
        elif self.game.players > 1:
            is_uneven = len(set(self.bots)) == 1 and bool(run_charts.favoured_sides(self)) and not self.repetition
            advice = ["That is more than chance. To even it out, try a handicap."] * is_uneven
            wins = [run_charts.wins_finding(self) + ".", *advice]
            lines = wins + lines if is_uneven else lines + wins
        lines += [self.by(metric).finding + "." for metric in self.factions]
        endings = set(self._joined("endings"))
        if len(endings) > 1 or self.is_together or not any(self._joined("winners")):
            lines.append(run_charts.endings_finding(self) + ".")
        return findings_of(
            *lines, source=f"From {counted(len(self), 'game')} with {self.lineup}.", cautions=self.doubts
        )

    def readable(self) -> pd.DataFrame:
        rows = [
            (capital(spoken(metric)), figure(estimate.value, is_share), span(estimate, is_share))
            for metric, (_, is_share) in self.measures.items()
            for estimate in [self.estimate(metric)]
        ]
        if self.has_rounds and ROUNDS not in self.metrics:
            rows.insert(1, ("Rounds", number((rounds := self.estimate(ROUNDS)).value), span(rounds, False)))
        return pd.DataFrame(rows, columns=["Metric", "Average", "95% interval"])

    def charts(self) -> Charts:
        own = {name: partial(chart, self) for name, chart in self.game.charts().items()}
        standard = run_charts.standard({"": self})
        if not np.ptp(self.games.turns):  # One bar is no chart to lead with.
            standard |= {"turns": standard.pop("turns")}
        return (
            standard
            | dict(traffic_charts(self))
            | own
            | ({} if self.contradiction else {"openings": own.get("openings", partial(openings.chart, self))})
        )

    def openings(self, depth: int = 6, by: str = "decision", games: int = 2000) -> Openings:
        """A networkx tree of how the first `games` began, `depth` decisions or whole turns deep, with their shares of wins."""
        return openings.openings(self, depth, by, games)

    def box(self, games: int | None = None) -> pd.DataFrame:
        """By kind and piece: the `most` in use at once in any game, and the number that is enough `in_99_of_100` games.

        It plays the run again, or only its first `games`.
        """
        return box(self.job, len(self) if games is None else min(len(self), whole_number("games", games)))

    def minutes(self, seconds: Any = SECONDS, games: int = 400) -> Minutes:
        """How long a game would take at the table: `.value`, with the `.low` and `.high` ends of its 95% interval.

        `seconds` is the time for one move; or a dict of them by kind of move, in which "other" stands for the rest; or
        what `dk.playtests` returned, whose players' own pace is then used. It plays the run's first `games` again.
        """
        return Minutes(self.job, min(len(self), whole_number("games", games)), seconds)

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
