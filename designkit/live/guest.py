"""Whoever holds a link, and how they are looking at the table."""

import time
from dataclasses import dataclass, field
from typing import Any

from designkit.play.playthrough import Position
from designkit.rules.game import Move
from designkit.rules.secrets import NOBODY
from designkit.rules.state import State

WATCHER = NOBODY
TABS, LOG_PAGE = ("Log", "Rules"), 30


@dataclass
class Question:
    """A decision that has been put to a seat."""

    key: Any
    """It stays the same while other seats make their sealed choices."""
    state: State
    moves: list[Move]
    since: float = field(default_factory=time.monotonic)


@dataclass(eq=False)
class Guest:
    """A seat has one for the whole evening, whichever connection it comes by. Each watcher has their own."""

    seat: int
    tab: str = TABS[0]
    overlay: str | None = None
    is_wide: bool = False
    focus: Any = None
    log_length: int = LOG_PAGE
    question: Question | None = None
    drawn: int = field(default_factory=lambda: time.time_ns() // 1000)
    """The question's number, which a tap must name. It starts from the clock, so that none recurs after a restart."""
    clicks: list[dict[str, Any]] = field(default_factory=list)
    """Those of the board that it was last sent."""
    notes: dict[Position, str] = field(default_factory=dict)
    """What was typed on this link. A seat's other notes may be the designer's, from before the invitation."""

    def ask(self, question: Question | None) -> None:
        if question and self.question and question.key == self.question.key:
            self.question.state = question.state
        elif question or self.question:
            self.question, self.focus, self.clicks = question, None, []
            self.drawn += 1
