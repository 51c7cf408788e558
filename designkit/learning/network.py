"""The network as it is trained: a policy and a critic, improved by proximal policy optimisation (Schulman and others, 2017).

Only sparse products and sums are used, and no BLAS, whose threads would make the figures differ from run to run.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import shake_128
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from designkit.bots import packed_rows
from designkit.bots.effects import GAIN_IN_LEAD, LOSES, WINS
from designkit.bots.learned import ADVICE, GAIN, SHARE, Rows
from designkit.bots.reading import Reader

Array = Any
H = packed_rows.WIDTH
_SIGNS = np.where(np.arange(H) % 2, -GAIN, GAIN).astype(np.float32)
_PRECISION = packed_rows.UNIT // SHARE
_CLIP, _EPOCHS, _BATCH = 0.2, 2, 150
_MOVE_RATE, _POSITION_RATE, _CRITIC_RATE = 0.008, 0.002, 0.001
"""Most of a position has nothing to do with a given choice, so its features learn slowly."""
_USUAL_CROWDS = np.array([250, 40])
"""The features that hold in a position and of a move, for which those rates are right."""
_MOMENTUM, _SMOOTHING, _LEAST_SPREAD = 0.8, 0.98, 1e-3


class Experience(NamedTuple):
    """A row a decision, but in `moves` a row a move on offer."""

    positions: Any
    moves: Any
    offered: Array
    chosen: Array


def matrix(rows: list[list[int]], width: int) -> Any:
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    codes = np.fromiter(chain.from_iterable(rows), np.int32, ends[-1])
    return sparse.csr_matrix((np.ones(len(codes), np.float32), codes, ends), (len(rows), width))


def _output(hidden: Array) -> tuple[Array, Array]:
    """The score of each row, and its slope in each lane."""
    is_on = hidden > 0
    is_on[:, 0] = True
    slope = is_on * _SIGNS
    return np.einsum("ij,ij->i", hidden, slope), slope


def _first_opinion(name: str) -> float:
    """In log odds. With these, a start plays as greedy does, or as its guide does."""
    if name.startswith(GAIN_IN_LEAD):
        return 1 if ">" in name else -1
    return {ADVICE: 4, WINS: 4, LOSES: -4}.get(name, 0)


@dataclass
class Network:
    seed: int
    names: dict[str, int] = field(default_factory=dict)
    weights: Array = field(default_factory=lambda: np.zeros((0, 2 * H), np.float32))
    """A row a feature: the policy's lanes, and then the critic's."""
    spread: Array = field(default_factory=lambda: np.zeros((0, 2 * H), np.float32))
    """Adam's running square of each gradient."""
    steps: int = 0

    def grow(self, names: list[str]) -> None:
        """Lanes start in equal pairs, whose outputs cancel, so that chance gives a new network no opinions."""
        is_young = "always" not in self.names or 0 < self.steps < 50
        # By the name alone, so that copies which meet a feature apart begin it alike.
        noise = b"".join(shake_128(f"{self.seed} {name}".encode(errors="replace")).digest(H) for name in names)
        sizes = np.array([0.3 if name.startswith("the move is") else 0.05 for name in names], np.float32)
        pairs = np.frombuffer(noise, np.int8).reshape(-1, H) / np.float32(74 if is_young else 740) * sizes[:, None]
        rows = np.repeat(pairs, 2, axis=1)
        rows[:, [0, 1, H, H + 1]] = 0
        rows[:, 0] = [_first_opinion(name) / GAIN for name in names]
        self.names |= {name: at for at, name in enumerate(names, len(self.names))}
        self.weights = np.concatenate([self.weights, rows])
        self.spread = np.concatenate([self.spread, np.zeros_like(rows)])

    def linear(self, name: str) -> float:
        """What a feature of a move adds to its score in any position."""
        return float(self.weights[self.names[name], 0]) if name in self.names else 0.0

    def make_linear(self, weights: Mapping[str, float]) -> None:
        """Begins again, with these as its only opinions."""
        self.names, self.weights, self.spread, self.steps = {}, self.weights[:0], self.spread[:0], 0
        self.grow(list(weights))
        self.weights[:, 0] = list(weights.values())

    def packed(self) -> tuple[dict[str, int], dict[str, int]]:
        """The policy's rows and the critic's, as a bot holds them."""
        policy, critic = (as_rows(np.rint(half * _PRECISION)) for half in np.hsplit(self.weights, 2))
        return {name: policy[at] for name, at in self.names.items()}, {
            name: critic[at] for name, at in self.names.items()
        }

    @classmethod
    def unpacked(cls, seed: int, policy: Mapping[str, int], critic: Mapping[str, int]) -> "Network":
        rows = [packed_rows.unpacked(row) + packed_rows.unpacked(critic.get(name, 0)) for name, row in policy.items()]
        weights = np.array(rows, np.float32).reshape(-1, 2 * H) / _PRECISION
        return cls(seed, {name: at for at, name in enumerate(policy)}, weights, np.zeros_like(weights))

    @classmethod
    def averaged(cls, copies: Sequence["Network"]) -> "Network":
        """Of copies of one network that have been trained apart."""
        names = {name: at for at, name in enumerate(dict.fromkeys(name for each in copies for name in each.names))}
        totals, counts = np.zeros((2, len(names), 2 * H), np.float32), np.zeros((len(names), 1), np.float32)
        for each in copies:
            places = [names[name] for name in each.names]
            totals[:, places] += np.stack([each.weights, each.spread])
            counts[places] += 1
        return cls(copies[0].seed, names, totals[0] / counts, totals[1] / counts, max(each.steps for each in copies))


def as_rows(values: Array) -> Rows:
    content = (values.astype(np.int64) + 2**31).astype("<u4").tobytes()
    return Rows(lambda at: int.from_bytes(content[4 * H * at : 4 * H * (at + 1)], "little") - packed_rows.OFFSET)


class _Batch(NamedTuple):
    """Some decisions. `starts` is where each one's moves begin, and `owner` is each move's decision."""

    decisions: Array
    starts: Array
    owner: Array
    taken: Array
    positions: Any
    moves: Any

    def forward(self, rows: Array) -> tuple[Array, Array, Array]:
        """The critic's lanes; and each move's log chance, and the slope of its score."""
        hidden = self.positions @ rows
        logs, slope = _output(hidden[self.owner, :H] + self.moves @ np.ascontiguousarray(rows[:, :H]))
        logs -= np.maximum.reduceat(logs, self.starts)[self.owner]
        logs -= np.log(np.add.reduceat(np.exp(logs), self.starts))[self.owner]
        return hidden[:, H:], logs, slope

    def gradient(
        self, rows: Array, before: Array, advantages: Array, returns: Array, curiosity: float
    ) -> tuple[Array, Array]:
        """For each code's row, and for what all positions share."""
        critic, logs, slope = self.forward(rows)
        chances, gain, ratio = (
            np.exp(logs),
            advantages[self.decisions],
            np.exp(np.minimum(logs[self.taken] - before, 2)),
        )
        pull = gain * ratio * np.where(gain > 0, ratio < 1 + _CLIP, ratio > 1 - _CLIP)
        entropy = -np.add.reduceat(chances * logs, self.starts)
        upward = -chances * (pull[self.owner] + curiosity * (logs + entropy[self.owner]))
        upward[self.taken] += pull
        slope *= upward[:, None]
        value, value_slope = _output(critic)
        value_slope *= (returns[self.decisions] - value)[:, None]
        by_position = np.concatenate([np.add.reduceat(slope, self.starts), value_slope], axis=1)
        by_position[:, 0] = 0
        by_code = self.positions.T @ by_position
        by_code[:, :H] += self.moves.T @ slope
        return by_code / len(pull), by_position.mean(axis=0)


def _batches(seen: Experience, rng: Any) -> Iterator[_Batch]:
    count, firsts = len(seen.chosen), np.cumsum(seen.offered) - seen.offered
    for part in np.array_split(rng.permutation(count), max(min(2, count), round(count / _BATCH))):
        offered = seen.offered[part]
        starts, owner = np.cumsum(offered) - offered, np.repeat(np.arange(len(part)), offered)
        moves = seen.moves[(firsts[part] - starts)[owner] + np.arange(len(owner))]
        yield _Batch(part, starts, owner, starts + seen.chosen[part], seen.positions[part], moves)


def _rates(means: Array, of_a_move: float, rate: float) -> Array:
    """Every feature that holds takes a step, so where few do, each may take a longer one."""
    crowd = float(np.abs(means).sum())
    few_in_a_position, few_in_a_move = np.clip(np.sqrt(_USUAL_CROWDS / [crowd + 1, abs(of_a_move) + 1]), 1, 8)
    policy = rate * np.where(means != 0, _POSITION_RATE * few_in_a_position, _MOVE_RATE * few_in_a_move)
    return np.hstack([np.tile(policy, H), np.full((len(means), H), _CRITIC_RATE * few_in_a_position)]).astype(
        np.float32
    )


class Trainer:
    """Joins a network to a reader's codes, for one lesson."""

    def __init__(self, network: Network, reader: Reader) -> None:
        self.network, self.reader = network, reader
        network.grow([ADVICE] * (ADVICE not in network.names))
        self._expansion = sparse.csr_matrix((0, len(network.names)), dtype=np.float32)
        """Each code's features."""
        self._momentum = np.zeros_like(network.weights)

    def rows(self) -> Rows:
        """For playing with the weights as they are now."""
        network, reader, known = self.network, self.reader, self._expansion.shape[0]
        policy = network.weights[:, :H] * packed_rows.UNIT
        by_code, by_feature = as_rows(self._expansion @ policy).work_out, as_rows(np.rint(policy / SHARE))

        def row(code: int) -> int:
            if code < known:
                return by_code(code)
            places = ((network.names.get(name), value) for name, value in reader.features(code))
            return sum(by_feature[at] * round(value * SHARE) for at, value in places if at is not None)

        return Rows(row)

    def values(self, seen: Experience) -> Array:
        """The critic's guesses. Codes that are new become part of the network."""
        network, codes = self.network, range(self._expansion.shape[0], len(self.reader.meanings))
        features = [list(self.reader.features(code)) for code in codes]
        pairs = list(chain.from_iterable(features))
        new = [name for name in dict.fromkeys(name for name, _ in pairs) if name not in network.names]
        network.grow(new)
        self._momentum = np.concatenate([self._momentum, np.zeros((len(new), 2 * H), np.float32)])
        cells = (
            [value for _, value in pairs],
            [network.names[name] for name, _ in pairs],
            np.cumsum([0, *map(len, features)]),
        )
        more = sparse.csr_matrix(cells, (len(features), len(network.names)), np.float32)
        self._expansion.resize(self._expansion.shape[0], len(network.names))
        self._expansion = sparse.vstack([self._expansion, more], format="csr")
        return _output(seen.positions @ (self._expansion @ network.weights[:, H:]))[0]

    def improve(
        self, seen: Experience, advantages: Array, returns: Array, rate: float, curiosity: float, rng: Any
    ) -> None:
        network = self.network
        codes = np.flatnonzero(seen.positions.getnnz(axis=0) + seen.moves.getnnz(axis=0))
        features = np.unique(self._expansion[codes].indices)
        expansion = self._expansion[codes][:, features]
        seen = seen._replace(positions=seen.positions[:, codes], moves=seen.moves[:, codes])
        weights, spread, momentum = network.weights[features], network.spread[features], self._momentum[features]
        # Each feature learns from how it differs from its mean, and "always" makes up for the means. That is far quicker.
        always = int(np.searchsorted(features, network.names["always"]))
        means = (expansion.T @ (seen.positions.getnnz(axis=0) / len(seen.chosen))).astype(np.float32)[:, None]
        means[always] = 0
        of_a_move = float((expansion.T @ seen.moves.getnnz(axis=0)).sum()) / seen.moves.shape[0]
        rates = _rates(means, of_a_move, rate)
        batches, rows = list(_batches(seen, rng)), expansion @ weights
        befores = [batch.forward(rows)[1][batch.taken] for batch in batches]
        for batch, before in list(zip(batches, befores, strict=True)) * _EPOCHS:
            by_code, shared = batch.gradient(expansion @ weights, before, advantages, returns, curiosity)
            gradient = expansion.T @ by_code - means * shared
            network.steps += 1
            momentum += (1 - _MOMENTUM) * (gradient - momentum)
            spread += (1 - _SMOOTHING) * (gradient * gradient - spread)
            step = rates * momentum / (np.sqrt(spread / (1 - _SMOOTHING**network.steps)) + _LEAST_SPREAD)
            weights += step
            weights[always] -= (means * step).sum(axis=0)
        network.weights[features], network.spread[features], self._momentum[features] = weights, spread, momentum
