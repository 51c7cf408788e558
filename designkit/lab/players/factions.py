"""Results by clan, role or any other seat metric, with the seats' own advantage taken out."""

import contextlib
from collections.abc import Mapping
from enum import Enum
from functools import cached_property, lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import EndlessTurnError, SettingError, suggest
from designkit.base.words import capital, number, plain, spoken
from designkit.draw.palette import ACCENT, BASELINE
from designkit.draw.plots import Plot, Series
from designkit.engine.watchdog import Watch
from designkit.lab.metrics import SECONDS_TO_LOOK
from designkit.lab.result import Charts, Result
from designkit.play.playthrough import Playthrough
from designkit.results.figures import amount, figure, result_in_words, span
from designkit.results.findings import Caption, Finding, findings_of
from designkit.rules.game import Game
from designkit.rules.sampling import sample_positions

if TYPE_CHECKING:
    from designkit.lab.runs import Runs

MOST_VALUES, _MOST_NUMBERS, _RANGES = 60, 12, 5
_TRIALS, _STEPS = 5, 150


@lru_cache(maxsize=64)
def _is_fixed(game: Game, metric: str) -> bool:
    """Whether a seat's value stays as it is from early on. A number must be there from set-up, and differ by seat."""
    games: list[list[tuple[Any, ...]]] = []
    latest = None
    with contextlib.suppress(EndlessTurnError), Watch(game, seconds=SECONDS_TO_LOOK):
        for state in sample_positions(game, _TRIALS, _STEPS):
            games += [[]] * (state is not latest)
            latest = state
            with contextlib.suppress(Exception):  # It was written for finished games.
                games[-1].append(tuple(game.seat_metrics(state, seat).get(metric) for seat in range(game.players)))
    games = [seen for seen in games if seen]
    if all(isinstance(value, Real) for seen in games for value in seen[-1]):
        return bool(games) and all(len(seen) > 1 and len(set(seen)) == 1 and len(set(seen[0])) > 1 for seen in games)
    return all(len(set(map(repr, seen[min(len(seen) // 2, 4 * game.players) :]))) == 1 for seen in games)


def factions_in(runs: "Runs") -> list[str]:
    """A value that goes with one seat in every game is left out: that is the seat's own advantage."""
    found = []
    for metric in runs.seats.columns[5:]:
        column = runs.seats[metric].dropna()
        if len(column) and isinstance(column.iloc[0], str | Enum | np.integer | np.bool_):
            if (
                not all(isinstance(value, str | Enum | Real) for value in column[:200])
                or not 1 < column.nunique() <= 24
            ):
                continue
            if _is_fixed(runs.game, metric) and column.groupby(runs.seats.seat).nunique().max() > 1:
                found.append(metric)
    return found


def values_of(runs: "Runs", metric: str) -> tuple[Any, list[Any]]:
    """Which value each seat of each game has, or -1 for none; and the values."""
    known = ["bot", *runs.seats.columns[5:]]
    if metric not in known:
        how = (
            suggest(metric, known)
            if known[1:]
            else 'A game gives them in seat_metrics(), as in {"clan": state.clans[seat]}.'
        )
        raise SettingError(f'There is no seat metric "{metric}". {how}')
    column = runs.seats[metric]
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > _MOST_NUMBERS:
        ends = column.groupby(pd.qcut(column, _RANGES, labels=False, duplicates="drop")).agg(["min", "max"])
        places = np.where(column.isna(), -1, np.searchsorted(ends["max"], column))
        return places.reshape(runs.won.shape), [f"{number(low)} to {number(high)}" for low, high in ends.to_numpy()]
    if column.dtype == object:
        column = column.map(lambda value: value if isinstance(value, str | Real | None) else plain(value))
    places, values = pd.factorize(column, sort=len(set(map(type, column.dropna()[:2000]))) == 1)
    if not 0 < len(values) <= MOST_VALUES:
        raise SettingError(f'"{metric}" has {len(values):,} values, and from 1 to {MOST_VALUES} can be compared.')
    return places.reshape(runs.won.shape), list(values)


def from_influence(runs: "Runs", value: float, influence: Any, count: int, is_share: bool, z: float) -> stats.Estimate:
    """`influence` is how far each game moved the estimate. Seats of one game are not independent, but games are."""
    variance = float((influence**2).sum()) * count / max(1, count - 1)
    if is_share:
        value = min(1.0, max(0.0, value))
        trials = min(count, value * (1 - value) / variance) if variance > 1e-18 and 0 < value < 1 else count
        estimate = stats.wilson(value * trials, trials, z)
    else:
        margin = z * variance**0.5 if count > 1 else np.inf
        estimate = stats.Estimate(value, value - margin, value + margin)
    return runs.widened(estimate, value + influence * len(influence), is_share)


class _Fit:
    """Least squares of each seat's result on its value, its seat and its bot."""

    def __init__(self, runs: "Runs", places: Any, values: int, others: list[Any], results: Any) -> None:
        self.runs, self.is_known = runs, ((places >= 0) & np.isfinite(results)).ravel()
        factors = [each.ravel()[self.is_known] for each in (places, *others)]
        sizes = [values, *(int(each.max()) + 1 for each in others)]
        kinds, self.cell = np.unique(np.ravel_multi_index(factors, sizes), return_inverse=True)
        self.design = np.hstack(
            [np.eye(size)[at] for size, at in zip(sizes, np.unravel_index(kinds, sizes), strict=True)]
        )
        self.results, counts = results.ravel()[self.is_known], np.bincount(self.cell)
        information = self.design.T @ (self.design * counts[:, None])
        self.inverse = np.linalg.pinv(information, 1e-11, hermitian=True)
        self.effects = self.inverse @ self.design.T @ np.bincount(self.cell, self.results)
        usual = counts @ self.design / counts.sum()
        self.at_an_average_seat = np.hstack([np.eye(values), np.tile(usual[values:], (values, 1))])
        self.present = usual[:values] > 0
        asked = self.at_an_average_seat[self.present]
        self.is_separable = np.allclose(asked @ self.inverse @ information, asked, atol=1e-6)
        self.games = np.repeat(np.arange(len(runs)), runs.game.players)[self.is_known]

    def estimate(self, at: int, count: int, is_share: bool, z: float) -> stats.Estimate:
        wanted = self.at_an_average_seat[at]
        pull = (self.design @ self.inverse @ wanted)[self.cell] * (
            self.results - (self.design @ self.effects)[self.cell]
        )
        influence = np.bincount(self.games, pull, len(self.runs))
        return from_influence(self.runs, float(wanted @ self.effects), influence, count, is_share, z)


class Factions(Result):
    """What `runs.by` returns."""

    def __init__(self, runs: "Runs", metric: str) -> None:
        self.runs, self.metric = runs, metric
        self._places, self.values = values_of(runs, metric)
        self.is_share = not runs.is_by_score
        runs.require_payoffs()
        self._won, self._counted = runs.won, runs.sign * runs.payoff
        self.fair = self._fair()
        self._games = [int((self._places == at).any(axis=1).sum()) for at in range(len(self.values))]
        self.is_adjusted = True
        """False where the values cannot be told from the seats or the bots."""
        self._fit = self._fitted(self._counted)

    def _fair(self) -> float:
        """The mean of the seats; or of the sides, where each value goes with a size of team, as a traitor does."""
        is_known, weights = (self._places >= 0) & np.isfinite(self._counted), np.ones(self._places.shape)
        if self.runs.game._has_teams:
            seats = range(self.runs.game.players)
            sizes = np.array(
                [[len(team) for seat in seats for team in teams if seat in team] for teams in self.runs.teams]
            )
            if all(np.ptp(sizes[self._places == at]) == 0 for at in range(len(self.values))):
                weights = 1 / sizes
        return float(np.average(self._counted[is_known], weights=weights[is_known])) if is_known.any() else np.nan

    def _fitted(self, results: Any) -> _Fit:
        runs = self.runs
        seats, bots = (pd.factorize(runs.seats[name])[0] for name in ("seat", "bot"))
        fit = _Fit(runs, self._places, len(self.values), [seats, *[bots] * (self.metric != "bot")], results)
        self.is_adjusted = fit.is_separable
        return fit if fit.is_separable else _Fit(runs, self._places, len(self.values), [], results)

    def estimates(self, z: float | None = None) -> dict[Any, stats.Estimate]:
        """Of what counts: wins, or else score."""
        return {
            value: self._fit.estimate(at, self._games[at], self.is_share, z or self.runs.z)
            for at, value in enumerate(self.values)
        }

    @cached_property
    def _usual(self) -> dict[Any, stats.Estimate]:
        return dict(sorted(self.estimates().items(), key=lambda each: -self.runs.sign * each[1].value))

    @cached_property
    def table(self) -> pd.DataFrame:
        """By value, best first: games, won, low, high; and in a game judged by score, score, score_low and score_high."""
        rows, wins = [], self._fit if self.is_share else self._fitted(self._won)
        for value, estimate in self._usual.items():
            games = self._games[at := self.values.index(value)]
            won = () if self.is_share else wins.estimate(at, games, True, self.runs.z)[:3]
            rows.append((games, *won, *estimate[:3]))
        columns = ["games", "won", "low", "high", *([] if self.is_share else ["score", "score_low", "score_high"])]
        return pd.DataFrame(rows, pd.Index(list(self._usual), name=self.metric), columns)

    def outliers(self, z: float | None = None) -> list[Any]:
        """The values that are clearly off a fair share, the farthest first."""
        strict = self.estimates(z or stats.strict_z(len(self.values), stats.ALPHA) * self.runs.z / stats.Z)
        clear = [value for value, each in strict.items() if not each.low <= round(self.fair, 9) <= each.high]
        return sorted(clear, key=lambda value: -round(abs(strict[value].value - self.fair), 9))

    def result_of(self, value: Any) -> str:
        name = f"{spoken(self.metric)} " * (type(value) in (int, float, bool)) + plain(value)
        return f"{name} {result_in_words(self._usual[value], self.is_share)}"

    @property
    def extremes(self) -> str:
        order = list(self._usual)
        return " and ".join(map(self.result_of, dict.fromkeys([order[0], order[-1]])))

    @cached_property
    def finding(self) -> str:
        name, fair = spoken(self.metric), "a fair share" if self.is_share else "the average"
        if self.outliers():
            ends = (
                f"Of each {name}'s own games"
                if len(self.values) < 3
                else f"The best and the worst {name}, in their own games"
            )
            return f"{ends}: {self.extremes}; {fair} is {figure(self.fair, self.is_share)}"
        missed = max(abs(end - self.fair) for each in self._usual.values() for end in each[1:3])
        return (
            f"No {name} is clearly ahead or behind: each is probably within {amount(missed, self.is_share)} of {fair}"
        )

    def found(self) -> list[Finding]:
        name, runs = spoken(self.metric), self.runs
        lines = [self.finding + "."]
        if not self.is_adjusted:
            lines.append(
                f"Each {name} keeps to its own seats or bots, so their advantage cannot be taken out. Deal them at random."
            )
        elif self.metric != "bot" and self.metric not in runs.factions:
            lines.append(f"A seat's {name} comes of how it played, so it may be a sign of winning and not a cause.")
        taken_out = " The seats' own advantage is taken out." * (self.is_adjusted and runs.game.players > 1)
        source = f"From {Caption(*runs.caption.parts, runs.draws_note).in_words()}.{taken_out}"
        return findings_of(*lines, source=source, cautions=runs.doubts)

    def readable(self) -> pd.DataFrame:
        rows = [
            (plain(value), f"{games:,}", figure(each.value, self.is_share), span(each, self.is_share))
            for (value, each), games in zip(self._usual.items(), self.table.games, strict=True)
        ]
        return pd.DataFrame(
            rows, columns=[capital(spoken(self.metric)), "Games", "Wins" if self.is_share else "Score", "95% interval"]
        )

    def example(self, value: Any) -> tuple[int, int]:
        """A game, and the seat in it, where that value did well if it is above a fair share, and otherwise badly."""
        way = 1 if self._usual[value].value >= self.fair else -1
        results = np.where(self._places == self.values.index(value), way * np.nan_to_num(self._counted), -np.inf)
        return divmod(int(results.argmax()), self.runs.game.players)

    def series(self, name: str, side: str) -> Series:
        value, low, high, _ = zip(*self._usual.values(), strict=True)
        games, labels = [self.example(each)[0] for each in self._usual], list(map(plain, self._usual))
        return Series(name, labels, value, low, high, games, BASELINE if side == "a" else ACCENT, side=side)

    def charts(self) -> Charts:
        return {"wins": lambda: chart({"": self}, {"": ""})}

    def open(self, game: int, side: str = "") -> Playthrough:
        return self.runs.replay(game)


def chart(sides: Mapping[str, Factions], names: Mapping[str, str]) -> Plot:
    last = list(sides.values())[-1]
    series = [each.series(names[side], side) for side, each in sides.items()]
    caption = last.runs.caption + " · the seats' own advantage taken out" * last.is_adjusted
    axis, fair = ("Share of games won", "fair share") if last.is_share else ("Score a game", "average")
    kind: Any = "bars" if len(last.values) <= 8 else "ranges"
    return Plot(last.finding, caption, kind, series, "", axis, last.is_share, (last.fair, fair))
