"""The players of an experiment: several bots that were trained apart, so that their spread shows the luck of training."""

from collections.abc import Generator, Iterator
from typing import Any

from designkit.bots.kept import Panel
from designkit.bots.learned import LearnedBot
from designkit.engine.session import Session
from designkit.lab.players.best_players import Players
from designkit.learning import bot_cache
from designkit.learning.league import League
from designkit.learning.searches import for_a_study
from designkit.rules.game import Bot, Game

MEMBERS = 4


class Trainees:
    """`bot` is None until all are trained. A bot that the designer named plays alone, as it is."""

    def __init__(self, game: Game, players: Players, seed: int) -> None:
        self.game, self.players, self.seed = game, players, seed
        self.bot: Bot | None = players.bot if players.is_given else None
        self.members: list[Bot] = []
        self.seconds = 0.0
        """The most that one of them had for its training."""
        self.lineup = players.lineup if players.is_given else f"{MEMBERS} bots that learnt the game separately"

    def train(self, session: Session, games: int | None) -> Iterator[None]:
        """Each on so many games, or else for its share of the time. They carry on from the kept bot, if there is one."""
        if self.bot:
            session.note_strength(self.players.bot)
            return
        if kept := bot_cache.kept(self.game):
            self.lineup = f"{MEMBERS} bots that each learnt further from the learned bot"
        for at in range(len(self.members), MEMBERS):
            part = session.part(1 / (MEMBERS - at))
            self.seconds = max(self.seconds, part.left)
            league = League(part, self.game, MEMBERS * self.seed + at, games, None, kept)
            yield from league.train()
            self.members.append(self._made(league))
        self.bot = Panel(tuple(self.members), "learned")

    def _made(self, league: League) -> Bot:
        bot = league.result()
        return for_a_study(bot, league.aim, self.seconds * league.session.hands) if isinstance(bot, LearnedBot) else bot

    def adapted(self, session: Session, game: Game, games: int | None, earlier: Any) -> Generator[None, None, Bot]:
        """To a game that is much like theirs. Old habits may be hard to break, so fresh starts are tried too,
        unless it carries on from an `earlier` lesson. One bot has all the time, since a hurried one adapts badly.
        """
        start = (earlier.members if earlier else self.members)[0]
        league = League(session, game, MEMBERS * self.seed, games, None, start, has_had_heats=bool(earlier))
        yield from league.train()
        return Panel((self._made(league),) * MEMBERS, "learned")
