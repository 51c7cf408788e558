"""A listed game as arrays."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from designkit.base.errors import BrokenGameError
from designkit.rules.payoff import is_judged_by_score, payoff_of
from designkit.solving.listing import Listing

Array = Any
_MOST_STEPS_FOLLOWED, _NEGLIGIBLE = 20_000, 1e-11


def spans(starts: Array, counts: Array) -> Array:
    """The numbers from each start, that many of each, in one array."""
    ends = np.cumsum(counts)
    return np.repeat(starts - ends + counts, counts) + np.arange(ends[-1] if len(ends) else 0)


def levels_of(links: Any) -> Iterator[tuple[Array, bool]]:
    """Groups of nodes whose links lead only to earlier groups, or round in loops within the group; and whether any do."""
    count, loop_of = csgraph.connected_components(links, connection="strong")
    pairs = links.tocoo()
    source, target = loop_of[pairs.row], loop_of[pairs.col]
    is_inner = source == target
    has_loop = np.bincount(source[is_inner], minlength=count) > 0
    into = sparse.csr_array((np.ones((~is_inner).sum(), bool), (target[~is_inner], source[~is_inner])), (count, count))
    del pairs, source, target, is_inner
    members = sparse.csr_array((np.ones(len(loop_of), bool), (loop_of, np.arange(len(loop_of)))))
    waiting_for = np.bincount(into.indices, minlength=count)
    ready = np.flatnonzero(waiting_for == 0)
    while len(ready):
        for loops in (False, True):
            if len(some := ready[has_loop[ready] == loops]):
                yield np.sort(members[some].indices), loops
        freed, times = np.unique(into[ready].indices, return_counts=True)
        waiting_for[freed] -= times
        ready = freed[waiting_for[freed] == 0]


def passages(flow: Any, start: Array) -> Array:
    """How often each node is passed, where `flow[a, b]` is the chance of going from a to b."""
    onward, total, mass = flow.T.tocsr(), start.copy(), start
    for _ in range(_MOST_STEPS_FOLLOWED):
        mass, earlier = onward @ mass, mass
        total += mass
        if mass.sum() < _NEGLIGIBLE or np.array_equal(mass, earlier):
            return total + _MOST_STEPS_FOLLOWED * np.where(mass.sum() < _NEGLIGIBLE, 0, mass)
    return total


class Graph:
    """Each position's choices stand together, in the order of their moves' numbers."""

    def __init__(self, listing: Listing) -> None:
        self.listing, self.game, self.seats = listing, listing.game, np.array(listing.seats)
        size, source, move = len(self.seats), np.array(listing.choice_from), np.array(listing.choice_move)
        order = np.lexsort((move, source))
        self.source, self.move = source[order], move[order]
        self.first_choice = np.searchsorted(self.source, np.arange(size + 1))
        self.place_of = np.argsort(order).astype(np.int32)
        """Of each choice, by its number in the listing."""
        steps = self.place_of[np.array(listing.step_choice)], np.array(listing.step_to)
        self.chance = sparse.csr_array((np.array(listing.step_chance), steps), (len(order), size))
        """Of each position, after each choice."""
        self.start = np.bincount([at for at, _, _ in listing.starts], [each for _, each, _ in listing.starts], size)
        self.ends = np.array(list(listing.ends), int)
        paid = [payoff_of(self.game, end) for _, end in listing.ends.values()]
        self.payoffs = np.array(paid, float).reshape(len(paid), self.game.players)
        if not len(paid):
            raise BrokenGameError(f"No way of playing {self.game} comes to an end. Does play() ever set state.outcome?")
        if not np.isfinite(self.payoffs).all():
            raise BrokenGameError(f"{self.game} can end with a score that is no number, so best play has no meaning.")
        self.spread = float(np.ptp(self.payoffs, axis=0).max()) or 1.0

    @cached_property
    def sides(self) -> list[list[int]]:
        """Seats that are paid alike at every end."""
        alike: dict[bytes, list[int]] = {}
        for seat, column in enumerate(self.payoffs.T):
            alike.setdefault((column + 0.0).tobytes(), []).append(seat)
        if len(alike) == 1 and self.game.players > 1 and not self.game._has_teams and not self.game._seems_a_coop:
            return [[seat] for seat in range(self.game.players)]
        return list(alike.values())

    @cached_property
    def is_a_duel(self) -> bool:
        """Whether there are two sides, and what one gains the other loses."""
        if len(self.sides) != 2:
            return False
        ours, theirs = (self.payoffs[:, side[0]] - self.payoffs[0, side[0]] for side in self.sides)
        rate = -(ours @ theirs) / (ours @ ours) if ours.any() else 1
        return bool(rate > 0 and np.abs(rate * ours + theirs).max() <= 1e-9 * self.spread)

    @cached_property
    def endless(self) -> Array:
        """What a game that never ends is worth: a draw between sides, and the worst result to a side that is alone."""
        players, by_score = self.game.players, is_judged_by_score(self.game)
        if len(self.sides) == 1:
            return np.full(players, self.payoffs.min() - self.spread if by_score else 0.0)
        if not by_score:
            return np.full(players, 1 / len(self.sides))
        return np.full(players, self.payoffs[0].mean() if self.is_a_duel else self.payoffs.mean())

    def known_values(self) -> Array:
        """For each position and seat: the payoff at an end, and elsewhere that of a game that never ends."""
        values = np.tile(self.endless, (len(self.seats), 1))
        values[self.ends] = self.payoffs
        return values

    def flow(self, policy: Array, chance: Any = None) -> Any:
        """From position to position, if each choice is made with that chance."""
        made = np.flatnonzero(policy)
        choosing = sparse.csr_array((policy[made], (self.source[made], made)), self.chance.shape[::-1])
        return choosing @ (self.chance if chance is None else chance)

    @cached_property
    def levels(self) -> list[tuple[Array, bool]]:
        """Of the positions in play, those nearest to an end first."""
        found = (
            (nodes[self.seats[nodes] >= 0], loops) for nodes, loops in levels_of(self.flow(np.ones(len(self.move))))
        )
        return [(nodes, loops) for nodes, loops in found if len(nodes)]

    def may_outlast(self, turns: int) -> bool:
        """Whether some way of playing goes on for more than that many."""
        if any(loops for _, loops in self.levels):
            return True
        listing, longest = self.listing, np.zeros(len(self.seats))
        source = np.array(listing.choice_from)[np.array(listing.step_choice)]
        order, target, passed = np.argsort(source), np.array(listing.step_to), np.array(listing.step_passed)
        first = np.searchsorted(source[order], np.arange(len(longest) + 1))
        for nodes, _ in self.levels:
            steps = order[spans(first[nodes], first[nodes + 1] - first[nodes])]
            np.maximum.at(longest, source[steps], longest[target[steps]] + passed[steps])
        return bool(longest.max() + 1 > turns)
