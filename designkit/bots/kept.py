"""What the name "learned" stands for: a bot that is trained when it is first needed, and then kept."""

import dataclasses
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, ClassVar

from designkit.rules.game import Bot, Game, Move
from designkit.rules.state import State

STRENGTHS = {"learned:hard": None, "learned": None, "learned:medium": 1.5, "learned:easy": 4.0}
"""The first thinks longer. The weaker ones stray further from the move that they like best, by this temperature."""
source: Callable[[], Any] = NotImplemented
"""Gives the module that trains and keeps bots. The package sets it, since that module lies above this one."""


@dataclasses.dataclass(frozen=True)
class Panel:
    """Bots that were trained alike but apart. They take a run's games in turn, which shows the luck of training."""

    members: tuple[Bot, ...]
    name: str
    never_peeks: ClassVar[bool] = True

    @property
    def __name__(self) -> str:
        return self.name

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        return self.members[0](game, state, moves, rng)


@dataclasses.dataclass(frozen=True)
class KeptBot:
    """Stands for it until a run or `ready_bot` puts the real bot in its place, before any move is asked for."""

    name: str = "learned"
    base: Game | None = None
    """The variant that others are being compared with, from whose bot they all adapt."""

    @property
    def __name__(self) -> str:
        return self.name

    def for_a_run(self, game: Game, session: Any) -> tuple[Bot | None, str]:
        """None if it was stopped; and a sentence on where the bot came from."""
        return source().for_a_run(self, game, session)

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        raise TypeError(f'"{self.name}" has not been seated. Find it with ready_bot().')


def seated(bot: Bot, game: Game) -> Bot:
    """For "learned", the nearest bot that is kept, which is trained now if there is none."""
    return source().at_a_table(bot, game) if isinstance(bot, KeptBot) else bot


def adapting(bots: Any, base: Game) -> Any:
    """A line-up in which "learned" adapts to each variant from the bot of `base`."""
    if isinstance(bots, list | tuple):
        return [adapting(choice, base) for choice in bots]
    is_kept = isinstance(bots, str) and bots in STRENGTHS and isinstance(base, Game) and bots not in base.bots()
    return KeptBot(bots, base) if is_kept else bots
