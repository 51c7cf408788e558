"""The best players that a study can have in its time: the kept bot, or else one trained there and then."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property

from designkit.base.errors import SettingError
from designkit.base.words import counted
from designkit.bots import BotChoice, bot_name, find_bot, ready_bot
from designkit.bots.kept import KeptBot
from designkit.bots.learned import LearnedBot
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.learning import bot_cache
from designkit.learning.aim import Aim, aim_of
from designkit.learning.league import League
from designkit.learning.searches import for_a_study
from designkit.rules.game import Bot, Game

_FEWEST_GAMES = 400


def try_the_rules(session: Session, game: Game, seed: int) -> None:
    """A fault in them is best met here, with its position."""
    deque(session.here().part(0.05).play([Job.of(game, 4, "random", seed)]), 0)


class Players:
    """`bot` is None until `train` has one. A bot trained here is kept for other studies, but is not "learned"."""

    def __init__(self, game: Game, choice: BotChoice | None, seed: int) -> None:
        self.game, self.seed = game, seed
        if isinstance(choice, list | tuple):
            raise SettingError("Give one bot, for all seats. One seat at a time then plays under an order.")
        found = None if choice is None else find_bot(game, choice)
        self.bot: Bot | None = None if choice is None or isinstance(found, KeptBot) else ready_bot(game, choice)
        self.is_given = self.bot is not None
        self.name = bot_name(choice) if choice and self.is_given else "learned"

    def train(self, session: Session, games: int | None, start: Bot | None = None) -> Iterator[None]:
        """On so many games, or else for all the session's time. With `start`, that bot adapts to this game."""
        is_for_keeping = games is None and not start
        if not self.bot and not start:
            self.bot = bot_cache.kept(self.game) or (
                bot_cache.kept_in_passing(self.game, session.left) if is_for_keeping else None
            )
        if self.bot:
            session.note_strength(self.bot)
            return
        league = League(session, self.game, self.seed, games, None, start if isinstance(start, LearnedBot) else None)
        self.aim, seconds = league.aim, session.left * session.hands
        try:
            yield from league.train()
        finally:  # It may be cut off.
            self.bot = for_a_study(league.result(), self.aim, seconds)
        session.note_strength(self.bot)
        if is_for_keeping and league.games:
            bot_cache.keep_in_passing(self.game, self.bot)

    @cached_property
    def aim(self) -> Aim:
        return aim_of(self.game)

    @property
    def is_barely_trained(self) -> bool:
        bot = self.bot
        return isinstance(bot, LearnedBot) and not (bot.guide or bot.solution) and bot.training.games < _FEWEST_GAMES

    @property
    def lineup(self) -> str:
        bot = self.bot
        if self.is_given or not isinstance(bot, LearnedBot):
            return f"{self.name} bots"
        if bot.guide and bot.is_only_advised:
            return f"{bot_name(bot.guide)} bots, which training did not better"
        return f"bots that learnt in {counted(bot.training.games, 'game')}"
