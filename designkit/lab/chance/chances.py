"""Chances of winning, found by playing a position out many times: after each move, and along a whole game."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import pandas as pd

from designkit import stats
from designkit.base.errors import PositionError, SettingError
from designkit.base.words import a_percent, capital, counted, number, percent, quoted, seat_name
from designkit.bots import BotChoice, Lineup, one_a_seat, ready_bot
from designkit.draw.palette import INK, seat_colour
from designkit.draw.plots import Plot, Series
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.chance.likely_deals import Reading, reading_of, rivals_have_moved
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.lab.study import Stream, study, together
from designkit.lab.withheld import unless_contradicted
from designkit.play.observers import trial_games
from designkit.play.playthrough import Playthrough, Position, fresh_seed
from designkit.play.starts import from_position
from designkit.results.figures import figure, span, with_span
from designkit.results.findings import Caption, Finding, findings_of
from designkit.rules.dealer import Dealer
from designkit.rules.game import Game, Move, has_secrets
from designkit.rules.payoff import each_alone, side_name, side_wins
from designkit.rules.state import State

_SHORT_GAME, _MOST_POINTS, _MOST_BARS = 30, 40, 24
_SWING_ALPHA = 0.01


def quick_bot(game: Game) -> BotChoice:
    """The best player that can finish thousands of games in seconds."""
    if own := next(iter(game.bots()), None):
        return own
    return "search:40" if max(decisions for _, _, decisions in trial_games(game, 5)) <= _SHORT_GAME else "greedy"


def _after_reading(reading: Reading, move: Move, game: Game, dealer: Dealer) -> State:
    game.play(guess := reading.deal(game, dealer), move, dealer)
    return guess


def _caption(runs: list[Runs], each: str) -> Caption:
    unfinished = sum(run.unfinished for run in runs)
    games = f"{counted(len(runs[0]), 'game')} played out from {each}"
    return Caption(
        games, runs[0].lineup, f"{unfinished:,} unfinished" * bool(unfinished), max(run.draws_note for run in runs)
    )


def require_playthrough(play: Any) -> None:
    if not isinstance(play, Playthrough):
        raise SettingError(
            f"This needs a Playthrough, such as table.play or runs.replay(0), not a {type(play).__name__}."
        )


class Odds(Result):
    """What `odds` returns."""

    def __init__(self, position: Position, moves: list[Move], jobs: list[Job], cut: bool, remark: str = "") -> None:
        self.seat, self.moves, self._remark = position.state.seat, moves, remark
        self._labels = [str(position.game.label(position.state, move)) for move in moves]
        self._runs = [Runs(job, min(job.size for job in jobs), cut) for job in jobs]
        self._wins = [runs.by_seat(runs.shares_with_draws)[self.seat] for runs in self._runs]
        self._is_share = not all(runs.is_by_score for runs in self._runs)
        self._paid = self._wins if self._is_share else [runs.payoff[:, self.seat] for runs in self._runs]
        self._sign = 1 if self._is_share else self._runs[0].sign
        self._worth = [
            runs.average(self._sign * each, self._is_share) for runs, each in zip(self._runs, self._paid, strict=True)
        ]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a move, best first: move, label, chance, low, high, and the share of games that nobody won.

        `chance` counts a draw as a shared win. In a game that is judged by score, the best is by `score`, which has
        `score_low` and `score_high`.
        """
        rows = [
            (move, label, *stats.share(wins, runs.z)[:3], 1 - runs.won.any(axis=1).mean())
            for move, label, wins, runs in zip(self.moves, self._labels, self._wins, self._runs, strict=True)
        ]
        table = pd.DataFrame(rows, columns=["move", "label", "chance", "low", "high", "nobody"])
        if self._is_share:
            return table.sort_values("chance", ascending=False, kind="stable")
        table[["score", "score_low", "score_high"]] = [each[:3] for each in self._worth]
        return table.sort_values("score", ascending=self._sign < 0, kind="stable")

    @property
    def _lead(self) -> str:
        top, *rest = self.table.itertuples()
        worth = self._worth[top.Index]
        gain = (
            f"{a_percent(worth.value)} chance of winning"
            if self._is_share
            else f"an average score of {number(worth.value)}"
        )
        lead = f"{quoted(top.label)} gives {seat_name(self.seat)} {gain} (probably {span(worth, self._is_share)})"
        if not rest:
            return lead
        gap = self._runs[0].difference(self._paid[top.Index] - self._paid[rest[0].Index], self._is_share)
        how = "is clearly worse" if gap.p * len(rest) <= stats.ALPHA else "may be as good"
        other = figure(self._worth[rest[0].Index].value, self._is_share)
        return f"{lead}. {quoted(rest[0].label)}{', the next best,' * (len(rest) > 1)} {how}, at {other}"

    def found(self) -> list[Finding]:
        source = _caption(self._runs, "each move").in_words(", with ")
        return findings_of(f"{self._lead}.", self._remark, source=f"From {source}.")

    @property
    def _axis(self) -> str:
        return "Chance of winning" if self._is_share else "Average score"

    def readable(self) -> pd.DataFrame:
        rows = [
            (row.label, figure(worth.value, self._is_share), span(worth, self._is_share), percent(row.nobody))
            for row in self.table.itertuples()
            for worth in [self._worth[row.Index]]
        ]
        return pd.DataFrame(rows, columns=["Move", self._axis, "95% interval", "Nobody wins"])

    def _bars(self) -> Plot:
        table = self.table[:_MOST_BARS]
        notes = [row.label + f" (nobody wins {percent(row.nobody)})" * (row.nobody > 0) for row in table.itertuples()]
        worth, low, high, _ = zip(*(self._worth[at] for at in table.index), strict=True)
        series = Series("", list(table.label), worth, low, high, None, seat_colour(self.seat), notes)
        series.sides = list(map(str, table.index))
        caption = _caption(self._runs, "each move") + f" · the best {_MOST_BARS} moves" * (len(self.moves) > _MOST_BARS)
        caption += f" · {self._remark}" * bool(self._remark)
        return Plot(self._lead, caption, "rows", [series], "", self._axis, self._is_share)

    def charts(self) -> Charts:
        return {"odds": self._bars}


class Chances(Result):
    """What `chances` returns. Positions go by their ids, for `play.go_to`."""

    def __init__(self, positions: list[Position], jobs: list[Job], cut: bool) -> None:
        self._positions = positions
        self._runs = [Runs(job, min(job.size for job in jobs), cut) for job in jobs]
        self._together = all(runs.is_together for runs in self._runs)
        is_fixed = len({runs.sides for runs in self._runs}) == 1
        sides = self._runs[0].sides if is_fixed else each_alone(positions[0].game.players)
        self._seats = {side[0]: side for side in sides}
        """Each side, by its first seat."""
        self._turns = [at.state.turn + (at.state.outcome is not None) for at in positions]

    def _wins(self, at: int, seat: int) -> Any:
        return self._runs[at].by_seat(self._runs[at].shares_with_draws)[seat]

    def _name(self, seat: int) -> str:
        return "the table" if self._together and self._positions[0].game.players > 1 else side_name(self._seats[seat])

    def _wins_of(self, seat: int) -> str:
        return "the table wins" if self._name(seat) == "the table" else side_wins(self._seats[seat])

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a side of a position, at the start of that turn: position, turn, its first seat, chance, low, high."""
        rows = []
        for at, position in enumerate(self._positions):
            for seat in self._seats:
                chance = stats.share(self._wins(at, seat), self._runs[at].z)
                ends = chance[:3] if position.state.outcome is None else [chance.value] * 3
                rows.append((position.id, self._turns[at], seat, *ends))
        return pd.DataFrame(rows, columns=["position", "turn", "seat", "chance", "low", "high"])

    @cached_property
    def turning_points(self) -> pd.DataFrame:
        """The three largest swings that are beyond chance: position (just before), turn, until, seat, before, after."""
        swings = []
        for at in range(len(self._positions) - 1):
            gains = {
                seat: stats.share_difference(self._wins(at + 1, seat) - self._wins(at, seat)) for seat in self._seats
            }
            seat = max(self._seats, key=lambda seat: abs(gains[seat].value) if self._together else gains[seat].value)
            if gains[seat].p <= _SWING_ALPHA:
                ends = (self._wins(at, seat).mean(), self._wins(at + 1, seat).mean())
                swings.append((self._positions[at].id, self._turns[at], self._turns[at + 1] - 1, seat, *ends))
        swings.sort(key=lambda swing: -abs(swing[-1] - swing[-2]))
        return pd.DataFrame(swings[:3], columns=["position", "turn", "until", "seat", "before", "after"])

    def _swings(self) -> list[str]:
        return [
            f"{f'turn {row.turn}' if row.until <= row.turn else f'turns {row.turn} to {row.until}'} took "
            f"the chance that {self._wins_of(row.seat)} from {percent(row.before)} to {percent(row.after)}"
            for row in self.turning_points.itertuples()
        ]

    @property
    def _lead(self) -> str:
        return next(
            (f"This game swung most when {swing}" for swing in self._swings()), "No one turn clearly swung this game"
        )

    def found(self) -> list[Finding]:
        rest = [f"It also swung when {', and when '.join(self._swings()[1:])}."] * (len(self._swings()) > 1)
        return findings_of(
            self._lead + ".", *rest, source=f"From {_caption(self._runs, 'each point').in_words(', with ')}."
        )

    def readable(self) -> pd.DataFrame:
        words = [with_span(row[4:], True) for row in self.table.itertuples()]
        by_seat = {capital(self._name(seat)): words[at :: len(self._seats)] for at, seat in enumerate(self._seats)}
        return pd.DataFrame({"Before turn": self._turns} | by_seat)

    def _lines(self) -> Plot:
        series, notes = [], [f"Turn {turn}" for turn in self._turns]
        for seat, rows in self.table.groupby("seat"):
            ends, ids = [list(rows[column]) for column in ("chance", "low", "high")], list(map(str, rows.position))
            series.append(
                Series(
                    capital(self._name(seat)),
                    self._turns,
                    ends[0],
                    ends[1],
                    ends[2],
                    None,
                    seat_colour(seat),
                    notes,
                    sides=ids,
                )
            )
        if len(points := self.turning_points):
            marks = Series(
                "Turning points",
                list(points.turn),
                list(points.before),
                colour=INK,
                notes=list(map(capital, self._swings())),
            )
            series.append(replace(marks, sides=list(map(str, points.position)), marks=True))
        return Plot(self._lead, _caption(self._runs, "each point"), "lines", series, "Turn", "Chance of winning", True)

    def charts(self) -> Charts:
        return {"chances": self._lines}


def _reading(play: Playthrough, bots: Lineup | None) -> tuple[Reading | None, str]:
    """Only bots that were named are taken to have made the rivals' moves."""
    game, state = play.game, play.here.state
    if not has_secrets(game, state) or not rivals_have_moved(play.history, state.seat):
        return None, ""
    blind = "Every deal of the unseen cards counts alike, whatever the rivals' moves gave away."
    if not bots:
        return None, f"{blind} Name their bots to allow for that."
    reading, is_whole = reading_of(play.history, [ready_bot(game, choice) for choice in one_a_seat(game, bots)])
    if reading is None:
        return None, blind
    if is_whole:
        return reading, "Unseen cards are dealt so that those bots would have made the rivals' moves."
    return reading, "Unseen cards are dealt to fit the rivals' latest moves, but not what earlier ones gave away."


@study
def odds(
    session: Session,
    play: Playthrough,
    games: int = 400,
    bots: Lineup | None = None,
    seed: int | None = 1,
    *,
    workers: Any = None,
    progress: bool = True,
) -> Stream[Odds]:
    """Each legal move's chance of winning for the deciding seat, from what that seat can see, if `bots` play on.

    In a game with secrets, it takes those bots to have made the rivals' latest moves, and allows for what that gives away.
    `play` is the Playthrough, and `games` are played out for each move. `seed`, `workers` and `progress` are as for
    `simulate`.
    """
    require_playthrough(play)
    if play.outcome is not None:
        raise PositionError(f"The game is over. {play.outcome}. Undo to go back.")
    lineup, seed, moves = bots or quick_bot(play.game), fresh_seed(seed), play.moves
    reading, remark = _reading(play, bots)
    starts = [
        partial(_after_reading, reading, move)
        if reading
        else partial(from_position, play.state, play.state.seat, (move,))
        for move in moves
    ]
    jobs = [Job.of(play.game, games, lineup, seed, play.max_turns).starting(start) for start in starts]
    return unless_contradicted(
        session, play.game, together(session, jobs, partial(Odds, play.here, moves, jobs, remark=remark))
    )


@study
def chances(
    session: Session,
    play: Playthrough,
    games: int = 400,
    bots: Lineup | None = None,
    seed: int | None = 1,
    *,
    workers: Any = None,
    progress: bool = True,
) -> Stream[Chances]:
    """Each seat's chance of winning at up to 40 points of a game, with all hands known, and the turning points.

    `play` is the Playthrough, and `games` are played out from each point. `bots`, `seed`, `workers` and `progress` are as
    for `simulate`.
    """
    require_playthrough(play)
    timeline, lineup, seed = play.timeline, bots or quick_bot(play.game), fresh_seed(seed)
    starts = list({position.state.turn: position for position in reversed(timeline)}.values())[::-1]
    positions = [at for at in starts[:: -(-len(starts) // _MOST_POINTS)] if at.state.outcome is None]
    positions += [timeline[-1]] * (timeline[-1].state.outcome is not None)
    jobs = [
        Job.of(at.game, games, lineup, seed, play.max_turns).starting(partial(from_position, at.state, None, ()))
        for at in positions
    ]
    return unless_contradicted(session, play.game, together(session, jobs, partial(Chances, positions, jobs)))
