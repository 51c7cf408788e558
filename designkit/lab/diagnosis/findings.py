"""What a test of a game can come to."""

from typing import NamedTuple

from designkit import stats

SEVERITIES = ("high", "medium", "low")
ALPHA = 0.01
"""The chance of a false alarm that each kind of flaw is allowed, for a game at the very edge of having it."""


class Finding(NamedTuple):
    kind: str
    severity: str
    message: str
    game: int
    evidence: stats.Estimate
    games: int
    side: str
    """The run that `game` is in."""


class Undecided(NamedTuple):
    reason: str
    more_games_help: bool = True


Answer = list[Finding] | Undecided
"""No findings means that the game is clear of this flaw."""
TOO_FEW = Undecided("too few games")


def severity(value: float, high: float, medium: float) -> str:
    return "high" if value >= high else "medium" if value >= medium else "low"
