"""Some stages as arrays, and the two ways to solve them: a linear program, and discounted regret minimisation."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from designkit.solving.graph import Array, spans

_SLACK = 1e-9


class Layer(NamedTuple):
    """One seat's situations that follow as many of its own moves."""

    options: Array
    starts: Array
    counts: Array
    parents: Array


class Forest:
    """Its sequences are its options, and then an empty one for each stage and seat.

    `chance` and `taken` are of its leaves. `paid` has what each leaf is worth to each seat.
    """

    def __init__(
        self, seats: Array, depths: Array, counts: Array, parents: Array, stages: int, chance: Array, taken: Array
    ) -> None:
        self.chance, self.taken, self.players = chance, taken, taken.shape[1]
        self.counts, self.starts, self.seats, self.parents = counts, np.cumsum(counts) - counts, seats, parents
        self.options = int(counts.sum())
        self.size = self.options + stages * self.players
        self.layers: list[list[Layer]] = [[] for _ in range(self.players)]
        for seat, depth in sorted(set(zip(seats.tolist(), depths.tolist(), strict=True))):
            which = np.flatnonzero((seats == seat) & (depths == depth))
            sizes = counts[which]
            self.layers[seat].append(
                Layer(spans(self.starts[which], sizes), np.cumsum(sizes) - sizes, sizes, parents[which])
            )

    def empty(self, seat: int) -> slice:
        return slice(self.options + seat, None, self.players)

    def plan(self, policy: Array, seats: Sequence[int] | None = None, plan: Array | None = None) -> Array:
        """For each sequence, the chance that its own seat's moves lead to it."""
        plan = np.ones(self.size) if plan is None else plan
        for layer in (
            layer for seat in (range(self.players) if seats is None else seats) for layer in self.layers[seat]
        ):
            plan[layer.options] = policy[layer.options] * np.repeat(plan[layer.parents], layer.counts)
        return plan

    def rivals_reach(self, plan: Array, seat: int, chance: Array, taken: Array) -> Array:
        for other in range(self.players):
            chance = chance if other == seat else chance * plan[taken[:, other]]
        return chance

    def sums(self, plan: Array, paid: Array, seat: int, policy: Array, is_free: bool) -> Array:
        """What follows each of a seat's sequences, weighed by chance and the rivals. A free seat's `policy` becomes its best."""
        reach = self.rivals_reach(plan, seat, self.chance, self.taken)
        sums = np.bincount(self.taken[:, seat], reach * paid[:, seat], self.size).astype(float)
        for layer in reversed(self.layers[seat]):
            worth = sums[layer.options]
            if is_free:
                best = np.repeat(np.maximum.reduceat(worth, layer.starts), layer.counts)
                is_best = worth >= best - 1e-12 * np.abs(best)
                policy[layer.options] = is_best / np.repeat(np.add.reduceat(is_best, layer.starts), layer.counts)
            np.add.at(sums, layer.parents, np.add.reduceat(worth * policy[layer.options], layer.starts))
        return sums

    def values(self, policy: Array, paid: Array) -> Array:
        """For each stage and seat."""
        weight = self.chance * self.plan(policy)[self.taken].prod(axis=1)
        return self._leaves_by_stage @ (weight[:, None] * paid)

    @cached_property
    def _leaves_by_stage(self) -> Array:
        root = np.arange(self.size)
        for layer in self.layers[0]:
            root[layer.options] = np.repeat(root[layer.parents], layer.counts)
        stage, leaves = (root[self.taken[:, 0]] - self.options) // self.players, np.arange(len(self.chance))
        return sparse.csr_array(
            (np.ones(len(leaves)), (stage, leaves)), ((self.size - self.options) // self.players, len(leaves))
        )

    def shares(self, weights: Array) -> Array:
        totals = np.repeat(np.add.reduceat(weights, self.starts), self.counts)
        return np.where(totals > 0, weights / np.where(totals > 0, totals, 1), 1 / np.repeat(self.counts, self.counts))

    def worst_gain(self, policy: Array, paid: Array) -> float:
        """The most that any seat's best reply gains, in any stage."""
        plan, values = self.plan(policy), self.values(policy, paid)
        replies = (self.sums(plan, paid, seat, policy.copy(), True)[self.empty(seat)] for seat in range(self.players))
        return max(float((each - values[:, seat]).max()) for seat, each in enumerate(replies))

    def regret_minimised(self, paid: Array) -> Iterator[Array]:
        """The average policy after each round of discounted CFR (Brown and Sandholm, 2019), at their 1.5, 0 and 2."""
        policy, regrets, average = self.shares(np.ones(self.options)), np.zeros(self.options), np.zeros(self.options)
        own = [np.repeat(self.seats == seat, self.counts) for seat in range(self.players)]
        plan, rounds = self.plan(policy), 0
        while rounds := rounds + 1:
            for seat, is_own in enumerate(own):
                worth = self.sums(plan, paid, seat, policy, False)[: self.options]
                regrets += is_own * (worth - np.repeat(np.add.reduceat(worth * policy, self.starts), self.counts))
                regrets *= np.where(is_own, np.where(regrets > 0, rounds**1.5 / (rounds**1.5 + 1), 0.5), 1)
                policy = self.shares(np.maximum(regrets, 0))
                self.plan(policy, [seat], plan)
            average += rounds**2 * plan[: self.options]
            yield average

    def agreed(self, paid: Array, luck: np.random.Generator) -> Array:
        """For seats that are all paid alike: from a random way of playing, each takes its best reply until none gains.

        Playing evenly would be stable too, but could never come to mean anything as a signal.
        """
        policy, value = self.shares(luck.random(self.options) ** 8), -np.inf
        while True:
            for seat in luck.permutation(self.players):
                self.sums(self.plan(policy), paid, seat, policy, True)
            earlier, value = value, self.values(policy, paid)[:, 0].sum()
            if value <= earlier + _SLACK:
                return policy

    def _constraints(self, seat: int) -> tuple[Array, Array, Array]:
        """The seat's sequences; and a matrix and its totals, which say that each situation's options add up to its parent."""
        which, empties = np.flatnonzero(self.seats == seat), np.arange(self.size)[self.empty(seat)]
        options = spans(self.starts[which], self.counts[which])
        rows = np.concatenate(
            [np.repeat(np.arange(len(which)), self.counts[which]), np.arange(len(which) + len(empties))]
        )
        signs = np.concatenate([np.ones(len(options)), -np.ones(len(which)), np.ones(len(empties))])
        matrix = sparse.csc_array(
            (signs, (rows, np.concatenate([options, self.parents[which], empties]))), (rows[-1] + 1, self.size)
        )
        sequences = np.concatenate([options, empties])
        return sequences, matrix[:, sequences], np.repeat([0.0, 1.0], [len(which), len(empties)])

    def programmed(self, paid: Array, barred: Array | None = None, is_final: bool = True) -> Array | None:
        """Best play for two seats of which one loses what the other gains (Koller, Megiddo and von Stengel, 1994).

        Of all such ways to play, it takes the one that does best against random play, so no slip goes unpunished.
        `barred` options are never taken. It is None if HiGHS finds no answer.
        """
        plan, by_chance = np.zeros(self.size), self.plan(self.shares(np.ones(self.options)))
        scale = float(np.abs(paid).max(initial=0)) or 1.0
        for seat in (0, 1):
            (own, own_rows, own_totals), (other, other_rows, other_totals) = map(self._constraints, (seat, 1 - seat))
            places = self.taken[:, 1 - seat], self.taken[:, seat]
            gains = sparse.csr_array((self.chance * paid[:, seat] / scale, places), (self.size,) * 2)[other][:, own]
            is_open = (
                np.ones(self.size, bool)
                if barred is None
                else np.append(~barred, np.ones(self.size - self.options, bool))
            )
            limits = sparse.hstack([-gains, other_rows.T]).tocsr()[np.flatnonzero(is_open[other])]
            sums = sparse.hstack([own_rows, sparse.csr_array((len(own_totals), len(other_totals)))])
            bounds = [(0, None if each else 0) for each in is_open[own]] + [(None, None)] * len(other_totals)
            sure = np.concatenate([np.zeros(len(own)), -other_totals])
            found = linprog(sure, limits, np.zeros(limits.shape[0]), sums, own_totals, bounds)
            if not found.success:
                return None
            if is_final:
                hoped = np.concatenate([-(by_chance[other] @ gains), np.zeros(len(other_totals))])
                as_sure, most = sparse.vstack([limits, sparse.csr_array([sure])]), np.zeros(limits.shape[0] + 1)
                most[-1] = found.fun
                sharper = linprog(hoped, as_sure, most, sums, own_totals, bounds)
                found = sharper if sharper.success else found
            plan[own] = np.where(found.x[: len(own)] > _SLACK, found.x[: len(own)], 0)
        return plan[: self.options]
