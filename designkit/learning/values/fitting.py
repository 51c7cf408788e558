"""The weights of a value network, and fitting them to games that were played."""

import dataclasses
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from designkit.bots import packed_rows
from designkit.bots.packed_rows import WIDTH
from designkit.bots.values.judge import Ending, Units
from designkit.bots.values.network import EVERY, GAIN, LIFT, VALUE_UNIT, WEIGHT_UNIT, Network
from designkit.bots.values.outline import Outline

_BATCH, _FIRST_SPREAD, _MOST_WEIGHT = 128, 0.03, 16
_WITH_CHANCE, _BY_LABEL, _WITH_NONE = (0.5, 4e-4, 0.2), (0.5, 8e-4, 0.35), (0.7, 1e-4, 0.06)
"""How far back a surprise is credited (TD's lambda), how fast weights fade, and how fast they learn.

Luck must not be taken for a lesson. A label that learns from its own share meets less of it.
"""
_TRUSTS_RATE, _FEWEST_FEATURES = 0.5, 24
_LEAST_SIZE, _MOST_GAIN, _STEPS_A_WEIGHING = 0.003, 5, 8
_WHAT_IS_LEFT = 0.2
"""The weight of the error that labels' shares do not account for, which is mostly luck."""
_FLOOR = 0.3
"""A rare feature's steps are made larger, but only so far: this is beside the usual size of a slope."""
_SIGNS = np.array([1, -1] * (WIDTH // 2), np.float32)
_DICE = (
    np.random.default_rng(0).standard_normal((4096, WIDTH // 2)).astype(np.float32).repeat(2, axis=1) * _FIRST_SPREAD
)
"""First weights. Each lane's twin is subtracted from it, so that a new network adds nothing to a position's worth."""
_DICE[:, :2] = 0


@dataclasses.dataclass
class Weights:
    """By the names of features, in a form that can go to and from a worker."""

    outline: Outline
    units: Units
    names: list[str] = dataclasses.field(default_factory=list)
    rows: Any = dataclasses.field(default_factory=lambda: np.zeros((0, WIDTH), np.float32))

    def packed(self) -> dict[str, int]:
        return dict(zip(self.names, map(_packed, _whole(self.rows)), strict=True))

    @classmethod
    def unpacked(cls, outline: Outline, units: Units, rows: Mapping[str, int]) -> "Weights":
        lanes = np.array(list(map(packed_rows.unpacked, rows.values())), np.float32).reshape(-1, WIDTH)
        return cls(outline, units, list(rows), lanes / WEIGHT_UNIT)

    @classmethod
    def averaged(cls, copies: Sequence["Weights"]) -> "Weights":
        places = {name: at for at, name in enumerate(dict.fromkeys(name for each in copies for name in each.names))}
        totals, counts = np.zeros((len(places), WIDTH), np.float32), np.zeros((len(places), 1), np.float32)
        for each in copies:
            totals[at := [places[name] for name in each.names]] += each.rows
            counts[at] += 1
        scale, trust = np.mean([each.units[:2] for each in copies], axis=0).tolist()
        return cls(copies[0].outline, copies[0].units._replace(scale=scale, trust=trust), list(places), totals / counts)


def _whole(rows: Any) -> Any:
    return (np.rint(rows * WEIGHT_UNIT).astype(np.int64) + (1 << 31)).astype("<u4")


def _packed(lanes: Any) -> int:
    return int.from_bytes(lanes.tobytes(), "little") - packed_rows.OFFSET


class Line(NamedTuple):
    """One seat's way through one game: a row of `features` for each slot of each position."""

    features: Any
    values: Any
    counts: Any
    leads: Any
    amends: list[float]
    """After each position: what the seat lost, or was given, by moves that were made only to explore."""
    ending: Ending
    shares: Any = None
    """If the lead is a sum over a family's labels: each one's share in each position, and at the end."""


class Fitter:
    """`family` is the kind of block that learns from its own `shares`. The other blocks learn what those leave."""

    def __init__(self, network: Network, rng: Any, has_chance: bool = True, family: str | None = None) -> None:
        self._memory, self._decay, self._rate = (_BY_LABEL if family else _WITH_CHANCE) if has_chance else _WITH_NONE
        self.network, self.rng, self.units = network, rng, Units()
        self.rows, self._squares, self._means = np.zeros((0, WIDTH), np.float32), *np.zeros((2, 0), np.float32)
        self._kinds, self._is_met, self._steps, self._trust_square = np.zeros(0, int), np.zeros(0, bool), 0, 0.0
        blocks, kinds = list(network.blocks), network.kinds
        self._signs = np.array(list(network.blocks.values()), np.float32)
        self._spread = np.array(
            [[slot == block or slot[:2] == (block.kind, EVERY) for block in blocks] for slot in network.slots],
            np.float32,
        )
        self._sizes = np.array([sum(block.kind == kind for block in blocks) for kind in kinds], np.float32)
        self._shares = self._spread.sum(axis=1) / [self._sizes[kinds.index(slot.kind)] for slot in network.slots]
        self._spans = [[at for at, block in enumerate(blocks) if block.kind == kind] for kind in kinds[1:]]
        self._family = [at for at, block in enumerate(blocks) if block.kind == family]
        self._biases = np.array([network.feature(f"{kind}: always") for kind in kinds])
        self._parts: list[Any] = []
        self._gains = np.zeros(0, np.float32)
        self._blend, self._blended = self.rows, 0
        """An average of the rows as they have been, and of how many."""

    def _grow(self) -> None:
        """A new feature starts alike in every copy of a network, so that copies can be averaged."""
        names = self.network.names[len(self.rows) :]
        if names:
            self.rows = np.concatenate([self.rows, _DICE[[zlib.crc32(name.encode()) % len(_DICE) for name in names]]])
            self._squares, self._means = (np.pad(each, (0, len(names))) for each in (self._squares, self._means))
            self._is_met = np.pad(self._is_met, (0, len(names)))
            self._kinds = np.append(self._kinds, [self.network.kinds.index(name.partition(": ")[0]) for name in names])

    def take(self, weights: Weights) -> None:
        kinds = self.network.kinds
        known = [at for at, name in enumerate(weights.names) if name.partition(": ")[0] in kinds]
        ids = [self.network.feature(weights.names[at]) for at in known]
        self._grow()
        self.rows[ids], self._is_met[ids], self.units = weights.rows[known], True, weights.units
        self._blended = 0
        self.publish()

    def _filled(self) -> Any:
        return np.concatenate([self._blend, self.rows[len(self._blend) :]]) if self._blended else self.rows

    def blend(self) -> None:
        """Weights wander with the luck of the last few games, so their average is better. Later ones count for more."""
        before = self._filled()
        self._blended += 1
        self._blend = before + (self.rows - before) * (2 / (self._blended + 1))

    def weights(self, outline: Outline) -> Weights:
        met = np.flatnonzero(self._is_met)
        return Weights(outline, self.units, [self.network.names[at] for at in met], self._filled()[met])

    def publish(self) -> None:
        """A feature that has not been trained counts for nothing."""
        whole, is_met = _whole(self.rows), self._is_met.tolist()
        self.network.weigh(lambda at: _packed(whole[at]) if at < len(is_met) and is_met[at] else 0)

    def line(self, positions: list[list[int]], leads: list[float], amends: list[float], ending: Ending) -> Line:
        parts, slots = self._parts, len(self.network.slots)
        for meaning in self.network.meanings[len(parts) :]:
            entries = [(slot, *pair) for slot, ids, values in meaning for pair in zip(ids, values, strict=True)]
            parts.append(np.array(entries, np.int32).tobytes())
        packed = [b"".join(map(parts.__getitem__, codes)) for codes in positions]
        triples = np.frombuffer(b"".join(packed), np.int32).reshape(-1, 3)
        places = triples[:, 0] + np.repeat(np.arange(len(packed)) * slots, [len(each) // 12 for each in packed])
        size = (len(packed) * slots, len(self.network.names))
        rows = csr_matrix((triples[:, 2].astype(np.float32) / VALUE_UNIT, (places, triples[:, 1])), size)
        features, values = rows.indices.astype(np.min_scalar_type(size[1])), rows.data.astype(np.float16)
        return Line(
            features, values, np.diff(rows.indptr).astype(np.int32), np.array(leads, np.float32), amends, ending
        )

    def _forward(self, rows: Any, leads: Any) -> tuple[Any, Any]:
        blocks = len(self._signs)
        sums = (rows @ self.rows).reshape(len(leads), -1, WIDTH)
        lanes = sums[:, :blocks]
        for at, span in enumerate(self._spans):
            lanes[:, span[0] : span[-1] + 1] += sums[:, blocks + at, None]
        lanes[:, :, 0] += LIFT
        np.maximum(lanes, 0, out=lanes)
        return (lanes @ _SIGNS - LIFT) @ self._signs * GAIN + self.units.trust * leads, lanes

    def _by_label(self, lanes: Any) -> Any:
        return (lanes[:, self._family] @ _SIGNS - LIFT) * GAIN

    def _targets(self, guesses: Any, ends: Sequence[Any], amends: Sequence[Any]) -> Any:
        """By position: what its later ones are now thought to be worth. That is TD(lambda)."""
        targets, at = guesses.copy(), 0
        for target, line in zip(ends, amends, strict=True):
            for step in reversed(range(len(line))):
                targets[at + step] = target = target + line[step]
                target = guesses[at + step] + self._memory * (target - guesses[at + step])
            at += len(line)
        return np.array(targets, np.float32)

    def _targets_by_label(self, lines: Sequence[Line], lanes: Any) -> Any:
        """Of what each block adds to its share."""
        if not self._family or not (scale := self.units.scale):
            return None
        shares = np.concatenate([line.shares[:-1] for line in lines]) / scale
        ends, amends = [line.shares[-1] / scale for line in lines], [[0.0] * len(line.leads) for line in lines]
        return self._targets(self._by_label(lanes) + shares, ends, amends) - shares

    def _stacked(self, lines: Sequence[Line]) -> tuple[Any, Any]:
        self._grow()
        features, values, counts, leads = (
            np.concatenate([line[at] for line in lines], dtype=kind, casting="unsafe")
            for at, kind in enumerate(("int32", "float32") * 2)
        )
        ends, scale = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32), self.units.scale
        return csr_matrix(
            (values, features, ends), (len(counts), len(self.rows))
        ), leads / scale if scale else 0 * leads

    def fit(self, lines: Sequence[Line], pace: float) -> None:
        """One pass over them."""
        (rows, leads), slots = self._stacked(lines), len(self.network.slots)
        means = rows.T @ np.tile(self._shares, len(leads)).astype(np.float32) / len(leads)
        self._means += (means - self._means) * (0.3 if self._steps else 1)
        self._means[self._biases] = 0
        self._is_met[rows.indices] = True
        guesses, lanes = self._forward(rows, leads)
        ends = [line.ending.worth(self.units) for line in lines]
        targets = self._targets(guesses.tolist(), ends, [line.amends for line in lines])
        by_label = self._targets_by_label(lines, lanes)
        # A step moves every feature about as far, so the more there are in a position, the shorter it must be.
        pace *= self._rate / max(_FEWEST_FEATURES, float(np.abs(rows.data).sum()) / len(leads))
        order = self.rng.permutation(len(leads))
        rows = rows[(order[:, None] * slots + np.arange(slots)).ravel()]
        for start in range(0, max(1, len(leads) - _BATCH // 2), _BATCH):
            part, batch = order[start : start + _BATCH], rows[start * slots : (start + _BATCH) * slots]
            self._step(batch, leads[part], targets[part], None if by_label is None else by_label[part], pace)
        np.clip(self.rows, -_MOST_WEIGHT, _MOST_WEIGHT, out=self.rows)
        self.rows *= 1 - self._decay * len(leads) / _BATCH

    def _relevance(self) -> Any:
        """Most features do not matter. Steps in proportion to a feature's weights leave those at rest, and hurry the others."""
        sizes = np.abs(self.rows[:, ::2] - self.rows[:, 1::2]).mean(axis=1) + _LEAST_SIZE
        return np.minimum(_MOST_GAIN, sizes / np.average(sizes, weights=self._squares + 1e-12))

    def _step(self, rows: Any, leads: Any, wanted: Any, by_label: Any, pace: float) -> None:
        """RMSprop, on features less their means: otherwise those that are nearly always there would swamp the rest."""
        guesses, lanes = self._forward(rows, leads)
        errors = np.clip(guesses - wanted, -2, 2) / len(wanted)
        blocks = len(self._signs)
        slopes = np.empty((len(wanted), len(self.network.slots), WIDTH), np.float32)
        by_block = errors[:, None].repeat(blocks, axis=1)
        if by_label is not None:
            own = np.clip(self._by_label(lanes) - by_label, -2, 2) / len(wanted)
            by_block = _WHAT_IS_LEFT * (by_block - own.sum(axis=1, keepdims=True))
            by_block[:, self._family] = own
        np.multiply(lanes > 0, (by_block * self._signs)[:, :, None] * _SIGNS, out=slopes[:, :blocks])
        for at, span in enumerate(self._spans):
            slopes[:, blocks + at] = slopes[:, span[0] : span[-1] + 1].sum(axis=1)
        slope = rows.T @ slopes.reshape(-1, WIDTH)
        slope -= self._means[:, None] * slope[self._biases][self._kinds]
        self._steps += 1
        memory = max(0.01, 1 / self._steps)
        self._squares += memory * (np.einsum("ij,ij->i", slope, slope) / WIDTH - self._squares)
        sizes = np.sqrt(self._squares)
        if self._steps % _STEPS_A_WEIGHING == 1 or len(self._gains) != len(sizes):
            self._gains = self._relevance()
        slope *= (pace * self._gains / (sizes + _FLOOR * np.sqrt(self._squares.mean()) + 1e-9))[:, None]
        self.rows -= slope
        by_kind = (self._kinds == np.arange(len(self._biases))[:, None]) * self._means
        self.rows[self._biases] += by_kind @ slope
        if self._family:  # Its blocks take the shares at their face value.
            return
        lean = float(errors @ (leads - leads.mean()))
        self._trust_square += memory * (lean**2 - self._trust_square)
        self.units = self.units._replace(
            trust=self.units.trust - _TRUSTS_RATE * pace / self._rate * lean / (self._trust_square**0.5 + 1e-9)
        )
