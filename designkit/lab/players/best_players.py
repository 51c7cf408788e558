"""The best players that a study can have in its time: the kept bot, or else one trained there and then."""

import threading
import time
from collections.abc import Iterator
from numbers import Real
from typing import Any

from designkit.base.errors import SettingError
from designkit.base.words import counted
from designkit.bots import BotChoice, bot_name, find_bot
from designkit.bots.kept import KeptBot
from designkit.bots.learned import LearnedBot
from designkit.learning import bot_cache
from designkit.learning.aim import aim_of
from designkit.learning.league import League
from designkit.learning.practice import Effort
from designkit.rules.game import Bot, Game

_FEWEST_GAMES, MOST_SECONDS = 400, 86_400


def seconds_in(budget: Any) -> float:
    if isinstance(budget, bool) or not isinstance(budget, Real) or not 1 <= float(budget) <= MOST_SECONDS:
        raise SettingError(f"budget is in seconds, from 1 to {MOST_SECONDS:,}, not {budget!r}.")
    return float(budget)


class Players:
    """`bot` is None until `train` has one. A bot trained here is kept for other studies, but is not "learned"."""

    def __init__(self, game: Game, choice: BotChoice | None, seed: int) -> None:
        self.game, self.seed = game, seed
        if isinstance(choice, list | tuple):
            raise SettingError("Give one bot, for all seats. One seat at a time then plays under an order.")
        found = None if choice is None else find_bot(game, choice)
        self.bot: Bot | None = None if isinstance(found, KeptBot) else found
        self.is_given = self.bot is not None
        self.name = bot_name(choice) if choice and self.is_given else "learned"
        self.progress = 0.0

    def train(self, effort: Effort, workers: Any, stop: threading.Event, start: Bot | None = None) -> Iterator[None]:
        """With `start`, that bot adapts to this game."""
        seconds = effort.amount if effort.is_timed else None
        self.bot = self.bot or (
            None
            if start
            else bot_cache.kept(self.game) or (seconds and bot_cache.kept_in_passing(self.game, seconds)) or None
        )
        if self.bot is None:
            began = time.perf_counter()
            league = League(self.game, self.seed, effort, None, start if isinstance(start, LearnedBot) else None)
            league.began = began
            for _ in league.train(workers, stop):
                self.progress = min(1, league.progress)
                yield
            if not stop.is_set():
                self.bot = league.result(seconds)
                if seconds and not start:
                    bot_cache.keep_in_passing(self.game, self.bot)
        self.aim = aim_of(self.game)

    @property
    def is_barely_trained(self) -> bool:
        bot = self.bot
        return isinstance(bot, LearnedBot) and not bot.guide and bot.training.games < _FEWEST_GAMES

    @property
    def lineup(self) -> str:
        bot = self.bot
        if self.is_given or not isinstance(bot, LearnedBot):
            return f"{self.name} bots"
        if bot.guide and not bot.training.critic:
            return f"{bot_name(bot.guide)} bots, which training did not better"
        return f"bots that learnt in {counted(bot.training.games, 'game')}"
