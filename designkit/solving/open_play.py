"""Best play where the deciding seat knows the position: backward induction, with policy iteration where positions loop."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from designkit.solving.graph import Array, Graph, passages, spans
from designkit.solving.model import Model

_IMPATIENCE = 1e-10
"""Each step round a loop loses this much of what is at stake. So a win is not put off for ever, and every loop has a value."""
_SAME, _MOST_ROUNDS, _ROUNDS_AT_ONCE = 1e-12, 300, 30


class OpenPlay(Model):
    def __init__(self, graph: Graph) -> None:
        self.graph, self.move = graph, graph.move
        self.position = np.flatnonzero(graph.seats >= 0)
        self.first_option = np.append(graph.first_choice[self.position], len(graph.move))
        listing = graph.listing
        keys = np.array(listing.views) if listing.has_secrets else np.array(listing.keys)
        self.view = keys[self.seat, self.position] if listing.has_secrets else keys[self.position]
        self._last: tuple[Array, Array] | None = None
        """The policy that was last worked out, and the values of its positions."""

    @property
    def repliers(self) -> Sequence[Sequence[int]]:
        return self.graph.sides

    def _induce(self, policy: Array, seats: Sequence[int], values: Array) -> Iterator[None]:
        """Fills in `values`, and changes the `policy` of those `seats` to their best."""
        graph, same = self.graph, _SAME * self.graph.spread
        for nodes, loops in graph.levels:
            counts = graph.first_choice[nodes + 1] - graph.first_choice[nodes]
            choices, starts = spans(graph.first_choice[nodes], counts), np.cumsum(counts) - counts
            chance, mover = graph.chance[choices], np.repeat(graph.seats[nodes], counts)
            is_free, mine = np.isin(mover, seats), (np.arange(len(choices)), mover)
            if loops:
                policy[choices] = self._settle(nodes, chance, counts, is_free, policy[choices], values)
            else:
                worth = chance @ values
                is_best = worth[mine] >= np.repeat(np.maximum.reduceat(worth[mine], starts), counts) - same
                wins_now = is_best & (chance @ (graph.seats >= 0) == 0) & (worth[mine] == graph.payoffs.max())
                is_best &= wins_now | ~np.repeat(np.logical_or.reduceat(wins_now, starts), counts)
                equal_shares = is_best / np.repeat(np.add.reduceat(is_best, starts), counts)
                policy[choices] = np.where(is_free, equal_shares, policy[choices])
                values[nodes] = np.add.reduceat(worth * policy[choices, None], starts)
            yield

    def _settle(self, nodes: Array, chance: Any, counts: Array, is_free: Array, policy: Array, values: Array) -> Array:
        """If the sides go round in circles by all changing at once, one at a time settles, as Hoffman and Karp showed."""
        graph, starts, owner = self.graph, np.cumsum(counts) - counts, np.repeat(np.arange(len(nodes)), counts)
        within, every = chance[:, nodes] * (1 - _IMPATIENCE), np.arange(len(policy))
        beyond, mine = chance @ values - graph.endless, (every, graph.seats[nodes][owner])
        side_of = {seat: at for at, side in enumerate(graph.sides) for seat in side}
        sides = np.array([side_of[seat] for seat in range(graph.game.players)])[graph.seats[nodes]]
        gain, now = np.zeros((len(nodes), values.shape[1])), np.where(is_free[starts], -np.inf, np.inf)
        for tried in range(_MOST_ROUNDS):
            worth = (beyond + within @ gain)[mine]
            best = np.maximum.reduceat(worth, starts)
            now = np.where(is_free[starts], np.add.reduceat(worth * policy, starts), np.inf) if tried else now
            changes = best > now + _SAME * graph.spread
            if tried and not changes.any():
                break
            if tried > _ROUNDS_AT_ONCE:
                changes &= sides == sides[changes].min()
            first_best = np.minimum.reduceat(np.where(worth == best[owner], every, len(every)), starts)
            policy = np.where(changes[owner], every == first_best[owner], policy)
            made = np.flatnonzero(policy)
            mixing = sparse.csr_array((policy[made], (owner[made], made)), (len(nodes), len(policy)))
            gain = splu(sparse.eye_array(len(nodes), format="csc") - (mixing @ within).tocsc()).solve(mixing @ beyond)
        values[nodes] = graph.endless + gain
        return policy

    def best_play(self, time: Any) -> Iterator[Array | None]:
        policy, values = np.zeros(len(self.move)), self.graph.known_values()
        yield from self._induce(policy, range(self.graph.game.players), values)
        self._last = policy, values
        yield policy

    def _replied(self, policy: Array, seats: Sequence[int]) -> tuple[Array, Array]:
        if self._last and self._last[0] is policy and not seats:
            return self._last
        policy, values = policy.copy(), self.graph.known_values()
        for _ in self._induce(policy, seats, values):
            pass
        return policy, values

    def reply(self, policy: Array, seats: Sequence[int]) -> tuple[Array, Array]:
        policy, values = self._replied(policy, seats)
        return policy, self.graph.start @ values

    def worths(self, policy: Array) -> Array:
        worth = self.graph.chance @ self._replied(policy, ())[1]
        return worth[np.arange(len(worth)), self.graph.seats[self.graph.source]]

    def gains(self, policy: Array, values: Array) -> Array:
        """A policy that no single change improves is its own best reply, which saves working each one out."""
        worth, starts = self.worths(policy), self.first_option[:-1]
        lost = np.maximum.reduceat(worth, starts) - np.add.reduceat(worth * policy, starts)
        is_settled = self._last and self._last[0] is policy and lost.max() <= 10 * _IMPATIENCE * self.graph.spread
        return np.zeros(len(self.repliers)) if is_settled else super().gains(policy, values)

    def visits(self, policy: Array) -> tuple[Array, Array]:
        passed = passages(self.graph.flow(policy), self.graph.start)
        return passed[self.position], passed[self.graph.ends]
