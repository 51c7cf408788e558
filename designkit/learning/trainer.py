"""What every kind of training needs: the game's aim, the bots that may be seated, and workers."""

import dataclasses
import zlib
from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

from designkit.bots import BotChoice, random, ready_bot
from designkit.bots.learned import LearnedBot
from designkit.engine.session import Session
from designkit.engine.strengths import rules_digest
from designkit.learning.aim import Aim, aim_of
from designkit.learning.practice import Effort, Failure, Tally
from designkit.play.match import Match
from designkit.rules.game import Game, overrides

GUIDE, YARDSTICK = 0, 1
"""Places among the match's bots."""


class Trainer:
    def __init__(
        self, session: Session, game: Game, seed: int, guide: BotChoice | None, against: BotChoice | None = None
    ) -> None:
        self.game, self.seed, self.guide, self.against = game, seed, guide, against
        self.aim: Aim = aim_of(game)
        fallback = "greedy" if overrides(game, "standing") else "random"
        self.yardstick = against or guide or next(iter(game.bots()), fallback)
        bots = [ready_bot(game, guide) if guide else random, ready_bot(game, self.yardstick)]
        self.match = Match(game, bots, seed, game.max_turns)
        self.session, self._code = session, rules_digest(game)
        self.arrived: dict[int, Any] = {}
        """The results so far of the tasks last sent, by their places."""

    def send(
        self, work: Any, tasks: Sequence[tuple[Any, ...]], *label: Any, alike: int = 1
    ) -> Generator[None, None, list[Any] | None]:
        """Does `work` on each task's arguments, and returns the results, or None if it was cut off.

        So many tasks in a row have their luck `alike`.
        """
        seeds = [zlib.crc32(repr((self.seed, label, at // alike)).encode()) + 2**32 for at in range(len(tasks))]
        self.arrived = {}
        calls = [
            partial(work, self.aim, seed, any(isinstance(part, Effort) and part.is_timed for part in task), task)
            for seed, task in zip(seeds, tasks, strict=True)
        ]
        for _ in self.session.map(self.match, calls, self.arrived):
            for failure in (result for result in self.arrived.values() if isinstance(result, Failure)):
                raise failure.as_error(self.game)
            yield
        return [self.arrived[at] for at in range(len(tasks))] if len(self.arrived) == len(tasks) else None

    def each_of(self, tasks: int, effort: Effort) -> Effort:
        """What each of so many tasks gets, for them all to take that effort."""
        return effort.times(1 / (-(-tasks // self.session.hands) if effort.is_timed else tasks))

    def within(self, bot: LearnedBot) -> LearnedBot:
        """As it goes to a worker, where the guide is among the match's bots."""
        return dataclasses.replace(bot, guide=bot.guide and "guide")

    def finished(self, bot: LearnedBot, name: str = "learned", **training: Any) -> LearnedBot:
        """As it plays outside training."""
        past = bot.training._replace(game=str(self.game), code=self._code, **training)
        return dataclasses.replace(bot, guide=self.guide if bot.guide else None, name=name, training=past)

    def edge(self, tally: Tally) -> list[float]:
        """Game by game, how far above a fair result it did, in wins or else in points."""
        return tally.leads if self.aim.by_score else tally.edges
