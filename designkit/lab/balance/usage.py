"""What free players did with a table's rows."""

from collections import Counter
from typing import Any

import numpy as np

from designkit import stats
from designkit.lab.balance.bench import Bench
from designkit.lab.balance.tally import MOVES_NOTED, TALLIED, Takings
from designkit.play.batch import listed_field

_OF_CHANCES, _A_GAME, _FEWEST_GAMES = 0.1, 0.5, 5
_TO_TIME = 16
"""The games that tell how long one is. It is always the same few, so that an order that goes by it stays the same."""


class Usage:
    """Of the free games so far."""

    def __init__(self, bench: Bench) -> None:
        self.length = float(np.median(listed_field(bench.free.batches, "turns", _TO_TIME)[: bench.free.played] or [0]))
        self.games, self._sides, self._has_plays = bench.free.played, bench.sides, bool(bench.having.plays)
        self._reports: list[Takings] = listed_field(bench.free.batches, "reports", self.games)
        self.offered, self.taken, self.passed = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
        for report in self._reports[:TALLIED]:
            self.offered.update(report.offered)
            self.taken.update(report.taken)
            self.passed.update(report.passed)
        self._among: dict[tuple[str, Any], Any] = {}
        self._reaches: dict[str, stats.Estimate] = {}

    def _is_among(self, part: str, name: Any) -> Any:
        if (part, name) not in self._among:
            seats = np.array([[name in each for each in getattr(report, part)] for report in self._reports], bool)
            seats = seats.reshape(self.games, sum(map(len, self._sides)))
            self._among[part, name] = np.column_stack([seats[:, list(side)].any(axis=1) for side in self._sides])
        return self._among[part, name]

    def met(self, name: str | tuple[str, str]) -> Any:
        """By deal and side: whether it had the choice of it, or was dealt it."""
        return self._is_among("met", name)

    def came_up(self, *names: str) -> Any:
        """By deal and side: whether it met each of them, or had it on view."""
        return np.all([self.met(name) | self._is_among("on_view", name) for name in names], axis=0)

    def reach(self, name: str) -> stats.Estimate:
        """The share of the games in which it came up, that the side could have it or play it.

        One that is dealt, and that no move ever plays, may work just by being held.
        """
        if self._has_plays and not self.met(name).any():
            return stats.Estimate(1.0, 1.0, 1.0)
        if name not in self._reaches:
            self._reaches[name] = stats.share(self.met(name)[self.came_up(name)].astype(float))
        return self._reaches[name]

    def is_regular(self, name: str, times: int) -> bool:
        """Whether taking it so many times would be more than a slip: at one chance in ten, or in every other game."""
        return times >= max(1, min(_OF_CHANCES * self.offered[name], _A_GAME * self.met(name)[:TALLIED].sum()))

    def playable(self, name: str) -> dict[str, float]:
        """By verb: the share of the games in which it came up, that had such a move of it on offer."""
        reports = [report for report in self._reports[:MOVES_NOTED] if any(name in each for each in report.on_view)]
        verbs = Counter(verb for report in reports for verb, each in report.playable if each == name)
        return {verb: times / len(reports) for verb, times in verbs.items()} if len(reports) >= _FEWEST_GAMES else {}

    def share_taken(self, name: str) -> float:
        return self.taken[name] / self.offered[name] if self.offered[name] else float("nan")
