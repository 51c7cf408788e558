"""Games played for learning, in a worker: who may sit at them, and how much is played."""

import contextlib
import math
import threading
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from random import Random
from typing import Any, NamedTuple

from designkit.base import clock
from designkit.base.errors import SimulationError
from designkit.bots import ask, never_peeks
from designkit.bots.learned import LearnedBot, Rows, chosen
from designkit.bots.reading import Reader
from designkit.learning.aim import Aim
from designkit.play.batch import Stuck
from designkit.play.match import DEALS, Match, play_out
from designkit.play.playthrough import Playthrough
from designkit.play.replay import explain_failure
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer
from designkit.rules.game import Bot, Game, Move
from designkit.rules.payoff import teams_in
from designkit.rules.state import UNFINISHED, State

Player = LearnedBot | int
"""A learned bot, or the place of another among the match's bots. The first of those is the guide."""
_MOST_CODES = 50_000
_this_thread = threading.local()


class Effort(NamedTuple):
    """A number of games, which repeats exactly, or of seconds."""

    amount: float
    is_timed: bool

    def times(self, share: float) -> "Effort":
        return self._replace(amount=self.amount * share)


class Failure(NamedTuple):
    """A game that went wrong, in a form that can come home from a worker."""

    message: str
    seed: int
    number: int
    moves: list[Move] | None
    move: Move

    def as_error(self, game: Game) -> SimulationError:
        play = None if self.moves is None else Playthrough(game, self.seed, number=self.number)
        for move in self.moves if play and self.moves else ():
            play.step(move)  # type: ignore[union-attr]
        return SimulationError(self.message, self.number, self.move, play)


class _Overdue(Exception):
    pass


class _Failed(Exception):
    pass


def _warm_reader(match: Match) -> Reader:
    """Its codes come in the order in which this worker met them, so sums differ in their last places from run to run."""
    if getattr(_this_thread, "match", None) is not match or len(_this_thread.reader.meanings) > _MOST_CODES:
        _this_thread.match, _this_thread.reader = match, Reader(match.game)
    return _this_thread.reader


def task(work: Any) -> Any:
    """Makes a function of a `Practice` one of a match, which gives back a `Failure` if a game goes wrong."""

    @wraps(work)
    def run(aim: Aim, seed: int, is_timed: bool, arguments: tuple[Any, ...], match: Match) -> Any:
        try:
            return work(Practice(match, aim, seed, _warm_reader(match) if is_timed else Reader(match.game)), *arguments)
        except _Failed as failed:
            return failed.args[0]
        except Exception:  # As from a `standing` that fails on a finished game.
            return Failure(f"Learning {match.game} failed.\n{traceback.format_exc()}", seed, 0, None, None)

    return run


@dataclass
class Tally:
    """How a bot did in each game: its share of the win, how far that was above an equal share, and its lead."""

    wins: list[float] = field(default_factory=list)
    edges: list[float] = field(default_factory=list)
    leads: list[float] = field(default_factory=list)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.wins + other.wins, self.edges + other.edges, self.leads + other.leads)


class Practice:
    def __init__(self, match: Match, aim: Aim, seed: int, reader: Reader) -> None:
        self.match, self.game, self.aim = replace(match, seed=seed, max_turns=aim.max_turns), match.game, aim
        self.reader, self.guide, self.played = reader, match.bots[0], 0
        self.rng, self._due = Random(seed), math.inf

    def meter(self, effort: Effort) -> Iterator[float]:
        """Yields the share that has been spent, at least once and until it is all."""
        began, first, spent = clock.now(), self.played, 0.0
        while spent < 1:
            yield spent
            spent = (clock.now() - began if effort.is_timed else self.played - first) / max(effort.amount, 1e-9)

    @contextlib.contextmanager
    def no_longer_than(self, effort: Effort) -> Iterator[None]:
        """For work that wants a least number of games. Once it has well overrun its time, the rest is dropped."""
        self._due = clock.now() + 1.2 * effort.amount if effort.is_timed else math.inf
        with contextlib.suppress(_Overdue):
            yield
        self._due = math.inf

    def seat(self, player: Player) -> Bot:
        """Learned bots share one reader, so that each code is worked out once."""
        if isinstance(player, int):
            return self.match.bots[player]
        if player.foresight or player.solution or player.playouts.quick:
            return replace(player, guide=self.guide if player.guide else None)
        rows, guide = Rows.of(self.reader, player.weights), self.guide if player.guide else None

        def bot(_game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
            return moves[len(moves) > 1 and chosen(player.likings(self.reader, rows, guide, state, moves, rng), rng)]

        return never_peeks(bot)

    def play(self, bots: list[Bot], deal: int | None = None, max_turns: int | None = None) -> State:
        """`deal` is the number of an earlier game, whose luck this one has again."""
        if clock.now() > self._due:
            raise _Overdue
        number, self.played = self.played if deal is None else deal, self.played + 1
        try:
            dealer = SeededDealer(stream(DEALS, self.match.seed, number))
            match = replace(self.match, max_turns=min(max_turns, self.aim.max_turns)) if max_turns else self.match
            return play_out(match, number, dealer, bots, self.game.play)[0]  # type: ignore[arg-type]
        except (Exception, SystemExit, Stuck) as error:
            fate: Any = "frozen" if isinstance(error, Stuck) else ""
            explained = explain_failure(replace(self.match, bots=bots), number, traceback.format_exc(), fate)
            play = explained.playthrough
            moves = play and [step.move for step in play.history[1:]]
            raise _Failed(Failure(str(explained), self.match.seed, number, moves, explained.move)) from None

    def seats_for(self, bot: Bot, rival: Bot | None) -> tuple[int, list[Bot]]:
        """One seat and its team, a different seat each game, against rivals in the rest; with no rival, it has them all."""
        seat, players = self.played % self.game.players, self.game.players
        if rival is None or not self.game._has_teams:
            return seat, [bot if rival is None or at == seat else rival for at in range(players)]

        def by_side(game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
            is_ours = any(seat in team and state.seat in team for team in teams_in(game, state) or ())
            return ask(bot if is_ours else rival, game, state, moves, rng)

        return seat, [never_peeks(by_side)] * players

    def duel(self, player: Player, rival: Player | None, effort: Effort, in_duplicate: bool = False) -> Tally:
        """`in_duplicate`, each deal is played from every side, so that good cards cancel out."""
        tally, bot = Tally(), self.seat(player)
        other = None if rival is None or self.aim.is_together else self.seat(rival)
        for _ in self.meter(effort):
            for _ in range(self.game.players):
                seat, bots = self.seats_for(bot, other)
                end = self.play(bots, self.played - len(tally.wins) % self.aim.sides * in_duplicate)
                tally.wins.append(self.aim.win(self.game, end, seat))
                is_shared_out = not self.aim.is_together and end.outcome and end.outcome.ending != UNFINISHED
                tally.edges.append(tally.wins[-1] - bool(is_shared_out) / self.aim.sides)
                tally.leads.append(self.aim.lead(self.game, end, seat))
        return tally


@task
def duel(practice: Practice, player: Player, rival: Player | None, effort: Effort) -> Tally:
    return practice.duel(player, rival, effort, in_duplicate=True)
