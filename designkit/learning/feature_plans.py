"""Plans that go by a game's own `features`: a weight for each of them, and for each kind of move.

Where a point takes dozens of right moves in a row, trial and error never meets one. A plan follows a feature all game, and so does.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from designkit.base.cache import remembered
from designkit.bots import never_peeks
from designkit.bots.facts import Fact, features_of, verb_and_parts
from designkit.bots.learned import own_features
from designkit.bots.reading import kind_of
from designkit.bots.simple import best, scratch_dealer
from designkit.learning.breeding import SCALE, Breeding
from designkit.learning.network import Network
from designkit.learning.practice import Practice
from designkit.rules.game import Bot, Game, Move
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_positions
from designkit.rules.state import State

_MOST_GENES, _LEAST_SPREAD, _LARGEST = 200, 0.5, 1e6
_HEAVIEST = 200
"""Of a weight, so that a move's score fits its lane."""
Reading = list[tuple[int, float]]
"""A move's genes by their places, each with its value. The first is that of its kind."""


def _ramps(name: str, kind: str) -> dict[str, int]:
    """The network's features that one gene weighs, each with its sign."""
    sides = (1, -1) if kind == "amount" else (1,)
    return {ramp: sign for sign in sides for ramp, _ in features_of(Fact(name, sign * _LARGEST, kind))}


class FeatureBreed(Breeding):
    """A gene is in units of its feature's spread, from its usual value for the kind of move, both as in random play."""

    def __init__(self, practice: Practice, network: Network) -> None:
        super().__init__(practice, network)
        self._places: dict[tuple[str, str], int] = {}
        self._of_code, self._of_move = remembered(self._read_code), remembered(self._read_move)
        self.mean, self._spreads, self._usual = np.zeros((1, 0)), np.ones(_MOST_GENES + 1), np.eye(_MOST_GENES + 1)
        by_kind = defaultdict[int, list[Any]](list)
        for state in sample_positions(practice.game, 4, 400):
            for reading in () if state.outcome else self._readings(state, legal_moves(practice.game, state)):
                places, values = zip(*reading, strict=True)
                by_kind[places[0]].append(np.bincount(places, values, _MOST_GENES + 1))
        for kind, rows in by_kind.items():
            self._usual[kind] = np.mean(rows, axis=0)
        spreads = [np.std(rows, axis=0) for rows in by_kind.values()]
        self._spreads = np.max([np.full(_MOST_GENES + 1, _LEAST_SPREAD), *spreads], axis=0)
        np.fill_diagonal(self._usual, 0)
        learnt = self._padded([self._learnt(*key) for key in self._places])
        self.mean[0] = ((learnt + self._usual @ learnt) * self._spreads)[: len(self._places)]

    def _learnt(self, name: str, kind: str) -> float:
        return self.network.linear(next(iter(_ramps(name, kind)))) / SCALE

    def _padded(self, genes: Any) -> Any:
        return np.pad(np.asarray(genes, float), (0, _MOST_GENES + 1 - len(genes)))

    def _place(self, name: str, kind: str) -> int:
        """Past the limit, all share a place that has no weight."""
        if (name, kind) not in self._places and len(self._places) < _MOST_GENES:
            self._places[name, kind] = at = len(self._places)
            self.mean = np.column_stack([self.mean, [self._learnt(name, kind) * self._spreads[at]]])
        return self._places.get((name, kind), _MOST_GENES)

    def _read_move(self, move: Move) -> tuple[int, float]:
        return self._place(kind_of(verb_and_parts(move)[0]), "flag"), 1

    def _read_code(self, code: int) -> tuple[int, float]:
        for fact in self.reader.meanings[code]:
            return self._place(fact.name, fact.kind), sum(value for _, value in features_of(fact)) * np.sign(fact.value)
        return _MOST_GENES, 0

    def _readings(self, state: State, moves: Sequence[Move]) -> Iterator[Reading]:
        for move, codes in zip(moves, own_features(self.reader, state, moves), strict=True):
            yield [self._of_move(move), *map(self._of_code, codes)]

    def _weights(self, genes: Any) -> list[float]:
        weights = self._padded(genes[0]) / self._spreads
        return (weights - self._usual @ weights).tolist()

    def plan(self, genes: Any) -> Bot:
        weights, has_secrets = self._weights(genes), self.reader.layout.has_secrets

        @never_peeks
        def follow(game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
            if len(moves) == 1:
                return moves[0]
            if has_secrets:
                state = state.copy()
                game.redeal(state, state.seat, scratch_dealer(rng))
            worths = [sum(weights[at] * value for at, value in each) for each in self._readings(state, moves)]
            return best(moves, dict(zip(moves, worths, strict=True)).__getitem__, rng)

        return follow

    def write(self) -> None:
        weights = SCALE * np.array(self._weights(self.mean))
        weights /= max(1, np.abs(weights).max() / _HEAVIEST)
        genes = zip(self._places, weights.tolist(), strict=False)
        self.network.make_linear({ramp: sign * weight for key, weight in genes for ramp, sign in _ramps(*key).items()})
