"""The one rule that turns a worth into a finding."""

import math
from typing import NamedTuple

from designkit import stats
from designkit.lab.balance.bench import AS_IT_IS
from designkit.lab.balance.orders import Trial
from designkit.rules.game import Game

STRONG, WEAK, FAIR, STAPLE, UNDECIDED = "too strong", "too weak", "fair", "staple", "undecided"
OUT_OF_REACH, UNMEASURED = "out of reach", "not measured"
"""The findings that come with no figure."""
UNKNOWN = stats.Estimate(math.nan, math.nan, math.nan)
_WEAK_MARK, _STRONG_MARK = -0.1, 0.2
"""In standard deviations of a side's result: for two sides, 5 and 10 percentage points."""


def staples_of(game: Game) -> list[str]:
    return [game.staples] if isinstance(game.staples, str) else list(game.staples)


class Band(NamedTuple):
    """The worths that are fair."""

    low: float
    high: float

    @classmethod
    def of(cls, spread: float) -> "Band":
        return cls(_WEAK_MARK * spread, _STRONG_MARK * spread)

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def finding(self, worth: stats.Estimate) -> str:
        if worth.low > self.high:
            return STRONG
        if worth.high < self.low:
            return WEAK
        return FAIR if self.low <= worth.low and worth.high <= self.high else UNDECIDED

    def excess(self, value: float) -> float:
        """How far outside it a worth lies."""
        return max(0.0, value - self.high, self.low - value)


class Appraisal(NamedTuple):
    worth: stats.Estimate
    finding: str
    note: str = ""
    having: Trial = AS_IT_IS
    """The way in which a side did best with it."""
    lacking: Trial = AS_IT_IS
    is_hard_to_get: bool = False
    """It looks too strong for a side that gets it, and no way was found to get it often."""
