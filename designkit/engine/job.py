"""A run in the making."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from designkit.base.errors import SettingError, whole_number
from designkit.bots import Lineup, Search, find_bot, one_a_seat, seat_names
from designkit.bots.kept import KeptBot
from designkit.bots.solved import SolvedBot, unsolved
from designkit.engine.watchdog import Watch
from designkit.play.batch import Batch
from designkit.play.fingerprint import match_fingerprint
from designkit.play.match import Match
from designkit.play.playthrough import fresh_seed
from designkit.play.replay import explain_failure
from designkit.rules.game import Game
from designkit.rules.referee import require_game

MOST_GAMES = 20_000_000
_SECONDS_TO_FIND_A_LOOP_AGAIN = 2


@dataclass
class Job:
    match: Match
    bot_names: list[str]
    wanted: int
    batches: list[Batch] = field(default_factory=list)
    played: int = 0
    seconds: float = 0.0
    timed: int = 0
    """The games that took those seconds; not the ones read from a file."""
    code: str = ""
    """A fingerprint of the code that plays it, if that was noted."""
    audited: bool = False
    doubt: str = ""
    """Why its games cannot be played again, if an audit found that."""
    training: str = ""
    """Where its learned bots came from."""
    strengths: dict[str, bool] = field(default_factory=dict)
    """How good they are, and whether that is too weak to trust."""
    panel: int = 1
    """How many of them, trained apart, take its games in turn."""
    derived: tuple[Match, Callable[[Match], Match]] | None = None
    """Another match, and how this one is made from it. Many such jobs share one bot in a worker."""
    is_partial: bool = False
    """Whether it is being looked at before all the games that were asked for are in."""

    @classmethod
    def of(
        cls, game: Game, games: int, bots: Lineup, seed: int | None, max_turns: int | None = None, rotate: bool = False
    ) -> "Job":
        choices = one_a_seat(require_game(game), bots)
        if whole_number("games", games) > MOST_GAMES:
            raise SettingError(f"A run holds at most {MOST_GAMES:,} games, not {games:,}.")
        limit = whole_number("max_turns", game.max_turns if max_turns is None else max_turns)
        match = Match(game, [find_bot(game, choice) for choice in choices], fresh_seed(seed), limit, rotate)
        return cls(match, seat_names(choices), int(games))

    @classmethod
    def between(cls, game: Game, games: int, bots: Lineup, seed: int | None, max_turns: int | None = None) -> "Job":
        """For telling bots apart: they rotate through the seats or, where there are teams, take a team each."""
        job = cls.of(game, games, bots, seed, max_turns, rotate=True)
        job.match = replace(job.match, by_side=game._has_teams)
        return job

    def starting(self, start: Callable[..., Any]) -> "Job":
        """From a position, which that function of a game and a dealer gives, in place of set-up."""
        return replace(self, match=replace(self.match, start=start))

    @property
    def size(self) -> int:
        """The games that count. A resumed file may hold more than are wanted."""
        return min(self.played, self.wanted)

    def copy(self) -> "Job":
        return replace(self, batches=list(self.batches))

    def seat_learned_bots(self, session: Any) -> bool:
        """Trains them, or solves the game, if need be. False if there was no time for that."""
        for search in [bot for bot in self.match.bots if isinstance(bot, Search) and isinstance(bot.playouts, str)]:
            # Here and once, not in every worker.
            if isinstance(kept := find_bot(self.match.game, search.playouts), KeptBot):  # type: ignore[arg-type]
                if (playouts := kept.for_a_run(self.match.game, session)[0]) is None:
                    return False
                ready = replace(search, playouts=playouts)
                self.match = replace(self.match, bots=[ready if each is search else each for each in self.match.bots])
        for other in self.match.bots:
            if isinstance(other, SolvedBot) and other.game != str(self.match.game):
                self.training = (
                    f"The bot {other.name} was solved for {other.game}, so this is not best play at {self.match.game}. "
                    'For that, give the name "solved" in its place.'
                )
        if any(bot is unsolved for bot in self.match.bots) and not self._seat_the_solved_bot(session):
            return False
        for wanted in dict.fromkeys(bot for bot in self.match.bots if isinstance(bot, KeptBot)):
            bot, self.training = wanted.for_a_run(self.match.game, session)
            if bot is None:
                return False
            self.match = replace(self.match, bots=[bot if each == wanted else each for each in self.match.bots])
            self.panel, self.code = self.match.panel, ""
        return True

    def _seat_the_solved_bot(self, session: Any) -> bool:
        from designkit.solving import kept, summary  # They bring scipy, which a worker should not wait for.

        if (solution := kept.solution_for(self.match.game, session)) is None:
            return False
        self.match = replace(self.match, bots=[solution.bot if bot is unsolved else bot for bot in self.match.bots])
        self.training, self.code = summary.account_of(solution), ""
        return True

    def note_code(self) -> None:
        with contextlib.suppress(Exception):  # Code that cannot be read counts as changed.
            self.code = self.code or match_fingerprint(self.match)

    def add(self, batch: Batch) -> None:
        """Keeps a batch's games, and then raises whatever cut it short."""
        if len(batch):
            self.batches.append(batch)
            self.timed += len(batch) if batch.seconds else 0
            self.played, self.seconds = batch.start + len(batch), self.seconds + batch.seconds
        if batch.interrupted:
            raise KeyboardInterrupt
        if batch.failure:
            with Watch(self.match.game, seconds=_SECONDS_TO_FIND_A_LOOP_AGAIN if batch.fate else None):
                failure = explain_failure(self.match, self.played, batch.failure, batch.fate)
            failure.game = self.match.game
            raise failure

    def batch_size(self, seconds: float) -> int:
        """About that long, but never many times what has been timed so far."""
        return max(1, min(int(seconds * self.timed / self.seconds), 8 * self.timed)) if self.seconds else 1

    def batch_of(self, number: int) -> Batch:
        return next(batch for batch in self.batches if batch.start + len(batch) > number)

    def record(self, number: int) -> tuple[object, ...]:
        batch = self.batch_of(number)
        return batch.record(number - batch.start)
