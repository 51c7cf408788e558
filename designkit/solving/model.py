"""What the two ways of solving have in common. A policy is the chance of each option, in each situation."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from designkit.solving.graph import Array, Graph, spans


class Model:
    """A situation is what a seat knows when it decides. Its options stand together, from `first_option` on."""

    graph: Graph
    first_option: Array
    move: Array
    """For each option, the number of its move."""
    position: Array
    """For each situation, one position that it may be."""
    view: Array
    recall: Array | None = None
    """For each situation, the keys by which a bot knows it."""
    fresh_starts: frozenset[int] = frozenset()

    @property
    def repliers(self) -> Sequence[Sequence[int]]:
        """The groups of seats that can change their play as one."""
        raise NotImplementedError

    def best_play(self, time: Any) -> Iterator[Array | None]:
        """Yields as it works, with a policy whenever it has a better one. `time` is a session."""
        raise NotImplementedError

    def reply(self, policy: Array, seats: Sequence[int]) -> tuple[Array, Array]:
        """The policy once those seats have changed to their best reply, and what each seat then expects."""
        raise NotImplementedError

    def worths(self, policy: Array) -> Array:
        """What each option is worth to the seat that has it, if it plays its best afterwards."""
        raise NotImplementedError

    def visits(self, policy: Array) -> tuple[Array, Array]:
        """How often a game comes to each situation, and to each of the graph's ends."""
        raise NotImplementedError

    @property
    def seat(self) -> Array:
        return self.graph.seats[self.position]

    @property
    def sizes(self) -> Array:
        return np.diff(self.first_option)

    def options_by_move(self, situation: int) -> dict[int, int]:
        return {self.move[at]: at for at in range(*self.first_option[situation : situation + 2])}

    def look_alikes(self) -> tuple[Array, Array]:
        """The first situation with each view; and for each option, its twin in the first situation with its view."""
        _, first, which = np.unique(self.view, return_index=True, return_inverse=True)
        return first, spans(self.first_option[first[which]], self.sizes)

    def for_options(self, figures: Array) -> Array:
        return np.repeat(figures, self.sizes, axis=0)

    def shares(self, weights: Array) -> Array:
        """Each option's part of its situation's total; or equal parts, where that is nothing."""
        totals = self.for_options(np.add.reduceat(weights, self.first_option[:-1]))
        return np.where(totals > 0, weights / np.where(totals > 0, totals, 1), 1 / self.for_options(self.sizes))

    def values(self, policy: Array) -> Array:
        return self.reply(policy, ())[1]

    def gains(self, policy: Array, values: Array) -> Array:
        """What a perfect reply gains, for each group of repliers."""
        gains = np.array([self.reply(policy, seats)[1][seats[0]] - values[seats[0]] for seats in self.repliers])
        return np.where(gains > 1e-12 * self.graph.spread, gains, 0.0)
