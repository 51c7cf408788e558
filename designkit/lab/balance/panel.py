"""The players of an experiment: several bots that were trained apart, so that their spread shows the luck of training."""

from collections.abc import Iterator, Sequence

from designkit.bots.kept import Panel
from designkit.engine.session import Session
from designkit.lab.players.best_players import Players
from designkit.learning import bot_cache
from designkit.learning.league import League
from designkit.rules.game import Bot, Game

MEMBERS = 4


class Trainees:
    """`bot` is None until all are trained. A bot that the designer named plays alone, as it is."""

    def __init__(self, game: Game, players: Players, seed: int) -> None:
        self.game, self.players, self.seed = game, players, seed
        self.bot: Bot | None = players.bot if players.is_given else None
        self.members: list[Bot] = []
        self.lineup = players.lineup if players.is_given else f"{MEMBERS} bots that learnt the game separately"

    def train(self, session: Session, games: int | None, starts: Sequence[Bot] = ()) -> Iterator[None]:
        """Each on so many games, or else for its share of the time. They carry on from `starts`, or from the kept bot."""
        if self.bot:
            session.note_strength(self.players.bot)
            return
        if not starts and (kept := bot_cache.kept(self.game)):
            starts, self.lineup = [kept] * MEMBERS, f"{MEMBERS} bots that each learnt further from the learned bot"
        for at in range(len(self.members), MEMBERS):
            part = session.part(1 / (MEMBERS - at))
            league = League(part, self.game, MEMBERS * self.seed + at, games, None, starts[at] if starts else None)
            yield from league.train()
            self.members.append(league.result())
        self.bot = Panel(tuple(self.members), "learned")
