"""What a test of a game can come to."""

from typing import Any, NamedTuple

from designkit import stats

OF_COMPONENTS, OF_MOVES = ("overpowered component", "useless component"), ("dominant move", "dead move")
ALPHA = 0.01
"""The chance of a false alarm that each kind of flaw is allowed, for a game at the very edge of having it."""


class Flaw(NamedTuple):
    kind: str
    severity: str
    message: str
    game: int
    evidence: stats.Estimate
    games: int
    side: str
    """The run that `game` is in."""
    headline: str = ""
    """The flaw in a few words, with no figures."""
    note: str = ""
    """What to look at in the game."""
    turn: int | None = None
    """The game opens at the start of this turn, or else at its end."""
    subject: Any = None
    """The move, component or faction that it is about."""

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, str(self.subject)


class Undecided(NamedTuple):
    reason: str
    more_games_help: bool = True


Answer = list[Flaw] | Undecided
"""No findings means that the game is clear of this flaw."""
TOO_FEW = Undecided("too few games")
TOO_WEAK = Undecided("the bots were too weak")


def severity(value: float, high: float, medium: float) -> str:
    return "high" if value >= high else "medium" if value >= medium else "low"
