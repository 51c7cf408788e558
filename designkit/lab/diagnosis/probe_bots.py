"""Bots that a diagnosis makes for its tests. Workers import this, so it stays clear of numpy and pandas."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar

from designkit.bots import ask, bot_name
from designkit.lab.balance.orders import among
from designkit.rules.game import Bot, Game, Move
from designkit.rules.state import State

UNSTEADY, _SLIPS = "unsteady ", 5


@dataclass(frozen=True)
class Unsteady:
    """It makes one move in five at random."""

    bot: Bot
    never_peeks: ClassVar[bool] = True

    @property
    def __name__(self) -> str:
        return UNSTEADY + bot_name(self.bot)

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        return ask(self.bot, game, state, moves, rng) if rng.randrange(_SLIPS) else rng.choice(moves)


@dataclass(frozen=True)
class ByRote:
    """The first of its moves that is on offer."""

    moves: tuple[Move, ...]
    never_peeks: ClassVar[bool] = True
    __name__ = "the fixed list"

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        return next((move for move in self.moves if move in moves), rng.choice(moves))


@dataclass(frozen=True)
class Shunning:
    bot: Bot
    move: Move
    never_peeks: ClassVar[bool] = True
    __name__ = "another way"

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        move = ask(self.bot, game, state, moves, rng)
        others = [each for each in moves if each != self.move]
        return among(self.bot, game, state, others, rng) if move == self.move and others else move
