"""What the trials of one deal share: the bots' luck, the choices made before an order bites, and the game if none does."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from designkit.bots import ask
from designkit.lab.balance.without import whole
from designkit.rules.dealer import Dealer
from designkit.rules.game import Bot, Game, Move
from designkit.rules.state import UNFINISHED, Outcome, State

_MOST_CHOICES = 100_000


class Course:
    """One game so far."""

    def __init__(self, rng: Random) -> None:
        self.deal = self.path = rng.getrandbits(60)
        """`path` stands for the deal and every choice since, and so for the position."""
        self.pressed = Counter[tuple[int, str]]()
        self._asked: dict[tuple[int, int], int] = {}

    @classmethod
    def of(cls, rng: Random) -> "Course":
        """Each game has an rng of its own, which makes it the one place where a bot can keep count."""
        return vars(rng).get("course") or vars(rng).setdefault("course", cls(rng))

    def note(self, choice: int) -> None:
        self.path = hash((self.path, choice))

    def luck(self, state: State) -> int:
        """Common random numbers: two games that have parted are in step again at the next turn."""
        turn = state.seat, state.turn
        self._asked[turn] = asked = self._asked.get(turn, 0) + 1
        return hash((self.deal, *turn, asked))


@dataclass(frozen=True, eq=False)
class Remembered:
    """A bot that thinks once about each position of a deal, however many trials pass through it."""

    bot: Bot
    game: Game

    @cached_property
    def _choices(self) -> dict[int, int]:
        return {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Remembered, (self.bot, self.game)

    def choose(self, game: Game, state: State, moves: Sequence[Move], course: Course) -> Move:
        luck = course.luck(state)
        if game is not self.game:  # Other cards were dealt, so the same path may have led elsewhere.
            return ask(self.bot, whole(game), state, moves, Random(luck))
        if (at := self._choices.get(key := hash((course.path, luck)))) is None:
            at = moves.index(ask(self.bot, game, state, moves, Random(luck)))
            if len(self._choices) < _MOST_CHOICES:
                self._choices[key] = at
        return moves[at]


class Sparing:
    """An observer that ends a game at once if it is known to go just as in free play. It reports whether it did."""

    def __init__(self, known: frozenset[int], match: Any, number: int) -> None:
        self.game, self.is_known = match.game, number in known

    def play(self, state: State, move: Move, dealer: Dealer) -> None:
        if self.is_known:
            state.outcome = Outcome(UNFINISHED)
        else:
            self.game.play(state, move, dealer)

    def report(self, _state: State) -> bool:
        return self.is_known
