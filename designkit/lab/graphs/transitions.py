"""Every step that a game can take under given bots, with its chance."""

import random
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from heapq import heappop, heappush
from typing import Any, NoReturn

from designkit import bots as stock
from designkit.base.errors import SettingError
from designkit.play.expand import Action, Expansion, Way, after
from designkit.rules.dealer import Dealer
from designkit.rules.game import Bot, Game, Move
from designkit.rules.referee import check_outcome, legal_moves, opening
from designkit.rules.state import UNFINISHED, Outcome, State, whole_position

WIDEST = 3000


class TurnWasRead(BaseException):
    """Not an Exception, so that a game's own `except` cannot swallow it."""


class _HiddenTurn:
    """Stands in for `state.turn`. It can be moved on, and any other use shows that the rules depend on it."""

    def __init__(self, passed: int = 0) -> None:
        self.passed = passed

    def __add__(self, turns: Any) -> "_HiddenTurn":
        return _HiddenTurn(self.passed + turns) if type(turns) is int and turns >= 0 else self._read()

    __radd__ = __add__

    def __deepcopy__(self, _memo: Any) -> "_HiddenTurn":
        return self

    def _read(self, *_: Any) -> NoReturn:
        raise TurnWasRead

    __getattr__ = _read


_OPERATORS = "sub mul mod divmod floordiv truediv pow and or xor lshift rshift"
_OTHER_USES = "eq ne lt le gt ge hash bool int index float str repr format neg pos abs round trunc floor ceil invert"
for _use in [*_OTHER_USES.split(), *(side + name for side in ("", "r") for name in _OPERATORS.split())]:
    setattr(_HiddenTurn, f"__{_use}__", _HiddenTurn._read)


class _ListedRandom(random.Random):
    """A bot's rng whose every choice goes through the exhaustive dealer."""

    def __init__(self, dealer: Dealer) -> None:
        self.dealer = dealer

    def _randbelow(self, n: int) -> int:  # choice, randint, randrange, sample and shuffle all come here
        return self.dealer.roll(n) - 1

    def choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> list[Any]:
        return self.random() if cum_weights else [self.dealer.choose(population, weights) for _ in range(k)]

    def random(self, *_: Any) -> NoReturn:
        raise SettingError(
            "exact() cannot list the values of rng.random(). Let the bot use rng.choice() or rng.choices()."
        )

    getrandbits = random


def _ways(action: Action, state: State | None) -> Iterable[Way]:
    """None is merged, since a result may hold a turn that cannot be read."""
    return Expansion(action, lambda _: state, lambda _: object()).expand(WIDEST).ways.values()


class Transitions:
    """Positions found so far, and their steps. The likeliest are followed first."""

    def __init__(self, game: Game, bots: Sequence[Bot], with_turn: bool) -> None:
        self.game, self.bots, self.with_turn = game, bots, with_turn
        self.states: list[State] = []
        self.steps: list[tuple[int, int, float, int]] = []
        """From, to, chance, and turns that pass."""
        self.expanded = self.work = self._whole_steps = 0
        self.waiting: list[tuple[float, int]] = []
        """A heap of positions whose steps are not yet listed, by minus the chance of one way to them."""
        self._known: dict[Hashable, int] = {}
        ways = _ways(lambda _, dealer: opening(game, dealer), None)
        self.starts = [(self._index(way.result, way.probability), way.probability, way.result.turn) for way in ways]

    def _index(self, state: State, chance: float) -> int:
        key = (whole_position(state), self.with_turn and state.turn)
        index = self._known.setdefault(key, len(self.states))
        if index == len(self.states):
            self.states.append(state)
            if state.outcome is None:
                heappush(self.waiting, (-chance, index))
            else:
                check_outcome(state.outcome, self.game.players)
        return index

    def _policy(self, state: State) -> list[tuple[Move, float]]:
        moves, bot = legal_moves(self.game, state), self.bots[state.seat]
        if bot is stock.random or len(moves) == 1:
            return [(move, 1 / len(moves)) for move in moves]
        chances = [0.0] * len(moves)
        for way in _ways(
            lambda seen, dealer: stock.ask(bot, self.game, seen.copy(), moves, _ListedRandom(dealer)), state
        ):
            chances[moves.index(way.result)] += way.probability
            self.work += 1
        return [(move, chance) for move, chance in zip(moves, chances, strict=True) if chance]

    def set_aside_the_unfinished(self) -> None:
        """After an interrupt, the position that was in hand counts as not yet followed."""
        del self.steps[self._whole_steps :]
        followed = {source for source, *_ in self.steps}
        self.waiting = [(0.0, at) for at, state in enumerate(self.states) if not state.outcome and at not in followed]

    def expand_next(self) -> None:
        self._whole_steps = len(self.steps)
        unlikelihood, source = heappop(self.waiting)
        self.expanded += 1
        state: Any = self.states[source].copy()
        turn = state.turn
        if not self.with_turn:
            state.turn = _HiddenTurn()
        for move, chance in self._policy(state):
            for probability, _, result, _ in _ways(partial(after, self.game, move), state):
                if not self.with_turn:
                    if type(result.turn) is not _HiddenTurn:
                        raise TurnWasRead
                    result.turn = turn + result.turn.passed
                # A game's length is the turn of its last decision.
                passed = 0 if result.outcome else result.turn - turn
                if passed < 0:
                    raise SettingError("exact() needs state.turn never to go down.")
                if self.with_turn and result.outcome is None and result.turn > self.game.max_turns:
                    result.outcome, passed = Outcome(UNFINISHED), self.game.max_turns - turn
                target = self._index(result, -unlikelihood * chance * probability)
                self.steps.append((source, target, chance * probability, passed))
                self.work += 1
