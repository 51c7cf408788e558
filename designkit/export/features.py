"""Moves as numbers and positions as vectors, for any game, by a vocabulary learnt from random play."""

import zlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any

import numpy as np

from designkit.base.errors import TooLargeError
from designkit.bots.search import require_hashable
from designkit.play.playthrough import Playthrough
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer
from designkit.rules.game import Game, Move
from designkit.rules.parts import is_record, parts_of
from designkit.rules.secrets import Hidden, Unseen, declared_unseen, masked, unseen_by
from designkit.rules.state import State

_SAMPLE_STEPS, _SAMPLE_GAMES, _SAMPLE_POSITIONS = 4000, 60, 300
_SPARE_FEATURES, _MOST_FEATURES, _LONGEST_ORDERED = 64, 8192, 32


def _features(name: str, value: Any) -> Iterator[tuple[str, float]]:
    """Numbers stand for themselves, and anything else is counted by name."""
    if isinstance(value, Real):
        yield name, float(value)
    elif isinstance(value, Hidden):
        yield (f"{name} hidden", 1.0) if value.size is None else (f"{name} size", float(value.size))
    elif isinstance(value, dict) or is_record(type(value)):
        for key, item in parts_of(value) or ():
            yield from _features(f"{name}.{key}", item)
    elif isinstance(value, list | tuple | deque) and len(value) <= _LONGEST_ORDERED:
        for at, item in enumerate(value):
            yield from _features(f"{name}[{at}]", item)
    elif isinstance(value, list | tuple | deque) and all(isinstance(item, Real | list | tuple) for item in value):
        yield from _features(name, dict(enumerate(value)))
    elif isinstance(value, list | tuple | deque | set | frozenset):
        yield from ((f"{name} has {item}", 1.0) for item in value)
    elif hasattr(value, "tolist") or (hasattr(value, "__dict__") and type(value).__repr__ is object.__repr__):
        yield from _features(name, value.tolist() if hasattr(value, "tolist") else vars(value))
    elif value is not None:
        yield f"{name}={value}", 1.0


class Vocabulary:
    """`moves` and `features` name the first actions and entries. The spare ones take what the sample never met."""

    def __init__(self, game: Game) -> None:
        self.game = game
        states: list[State] = []
        moves: dict[Move, None] = {}
        widest = 1
        for number in range(_SAMPLE_GAMES):
            play = Playthrough(game, 0, number=number)
            while len(states) < _SAMPLE_STEPS and (offered := play.moves):
                require_hashable(offered)
                moves |= dict.fromkeys(offered)
                widest = max(widest, len(offered))
                states.append(play.here.state)
                play.play_on(steps=1)
        self.moves = sorted(moves, key=lambda move: (type(move).__name__, move if type(move) is int else repr(move)))
        self.actions = len(self.moves) + 2 * widest
        self._numbers = {move: at for at, move in enumerate(self.moves)}
        states = states[:: 1 + len(states) // _SAMPLE_POSITIONS]
        self._hidden = [self._hidden_from(seat, states[:: 1 + len(states) // 8]) for seat in range(game.players)]
        seen = Counter(name for at, state in enumerate(states) for name, _ in self._seen(state, at % game.players))
        self.features = sorted(sorted(seen, key=lambda name: (-seen[name], name))[:_MOST_FEATURES])
        self.size = len(self.features) + _SPARE_FEATURES
        self._places = {name: at for at, name in enumerate(self.features)}

    def _hidden_from(self, seat: int, states: Sequence[State]) -> Unseen:
        """What a game's own `redeal` hides is found by trial, so it is gathered over many positions."""
        return {
            part for state in states for part in unseen_by(self.game, state, seat) if part[0] not in state._declared
        }

    def _seen(self, state: State, seat: int) -> Iterator[tuple[str, float]]:
        """What is hidden is shown by its size alone."""
        unseen = declared_unseen(state, seat)
        if self.game._has_own_redeal:  # In case it hides more here than in the positions that were tried.
            state = state.copy()
            self.game.redeal(state, seat, SeededDealer(stream(b"observe", 0, 0)))
            keys = {name: {None, *dict(parts_of(getattr(state, name, None)) or ())} for name, _ in self._hidden[seat]}
            unseen |= {(name, key) for name, key in self._hidden[seat] if key in keys[name]}
        yield f"observer={seat}", 1.0
        for name, value in masked(state, unseen).items():
            yield from _features(name, value)

    def vector(self, state: State, seat: int) -> Any:
        vector = np.zeros(self.size, np.float32)
        for name, amount in self._seen(state, seat):
            at = self._places.get(name)
            vector[len(self.features) + zlib.crc32(name.encode()) % _SPARE_FEATURES if at is None else at] += amount
        return vector

    def numbered(self, moves: Sequence[Move]) -> dict[int, Move]:
        """A known move always has the same number. Others take the spare numbers, in order."""
        numbered = {self._numbers[move]: move for move in moves if move in self._numbers}
        strangers = [move for move in moves if move not in self._numbers]
        if len(self.moves) + len(strangers) > self.actions:
            raise TooLargeError(
                f"This position has {len(strangers):,} moves that no action stands for. Pass spare_actions=."
            )
        return numbered | dict(enumerate(strangers, len(self.moves)))
