"""A game with secrets, unrolled into trees in which each seat recalls all that it has seen.

Where every seat can tell the position from any other, the past no longer matters. Each such position begins a stage of
its own, so a game of sealed bids is many small trees, and not one huge one.
"""

from array import array
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from designkit.base.errors import TooLargeError
from designkit.base.words import roughly
from designkit.bots.recall import recalled
from designkit.solving.graph import Array, Graph
from designkit.solving.listing import OutOfTimeError

MOST_HISTORIES = 4_000_000
_BETWEEN_LOOKS = 20_000


def known_to(graph: Graph) -> Array:
    """For each seat and position: whether no other position looks the same to it."""
    rows = []
    for views in graph.listing.views:
        _, which, counts = np.unique(np.array(views), return_inverse=True, return_counts=True)
        rows.append(counts[which] == 1)
    return np.array(rows)


class _History(NamedTuple):
    position: int
    stage: int
    chance: float
    keys: tuple[int, ...]
    taken: tuple[int, ...]
    depths: tuple[int, ...]
    """For each seat: what it recalls, its sequence, and how many moves it has made."""
    trail: Any
    """The trail before, the last move, the position and the news."""


class Stages:
    """A seat's sequence is the last option that it took in this stage, or -1 for none. Stage 0 begins at set-up."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.is_plain = known_to(graph).all(axis=0) & (graph.seats >= 0)
        self.roots = np.flatnonzero(self.is_plain)
        """The first position of each later stage."""
        self.position, self.stage, self.parent, self.depth = array("i"), array("i"), array("i"), array("i")
        self.first_option, self.recall = array("i", [0]), array("Q")
        self._trails: list[Any] = []
        """These are of situations."""
        self.turns, self.turn_chance = array("i"), array("d")
        """For each history at which a seat decides: its position, its situation and each seat's sequence; and its chance."""
        self.leaves, self.leaf_chance = array("i"), array("d")
        """For each history that leaves its stage: the position, the stage and each seat's sequence; and its chance."""

    def _steps(self) -> tuple[list[int], list[tuple[int, float, int]]]:
        """Where each choice's steps begin, and each step's position, chance and news."""
        listing = self.graph.listing
        choice = self.graph.place_of[np.array(listing.step_choice)]
        order = np.argsort(choice, kind="stable")
        columns = (np.array(each)[order].tolist() for each in (listing.step_to, listing.step_chance, listing.step_news))
        first = np.searchsorted(choice[order], np.arange(len(self.graph.move) + 1))
        return first.tolist(), list(zip(*columns, strict=True))

    def unroll(self, time: Any) -> Iterator[None]:
        self._refuse_loops()
        graph, listing = self.graph, self.graph.listing
        views, news, seats, players = listing.views, list(listing.news), listing.seats, range(graph.game.players)
        is_a_leaf, first_choice, moves = (
            (self.is_plain | (graph.seats < 0)).tolist(),
            graph.first_choice.tolist(),
            graph.move.tolist(),
        )
        (first_step, steps), nothing, zeros = self._steps(), (-1,) * len(players), (0,) * len(players)
        waiting: list[_History] = []

        def arrive(ways: Any, last: _History, move: int, taken: tuple[int, ...], depths: tuple[int, ...]) -> None:
            for to, chance, told in ways:
                if is_a_leaf[to]:
                    self.leaves.extend((to, last.stage, *taken))
                    self.leaf_chance.append(last.chance * chance)
                else:
                    keys = tuple([recalled(last.keys[seat], news[told][seat], views[seat][to]) for seat in players])
                    waiting.append(
                        _History(
                            to, last.stage, last.chance * chance, keys, taken, depths, (last.trail, move, to, told)
                        )
                    )

        for stage, root in enumerate([-1, *self.roots.tolist()]):
            situations: dict[int, int] = {}
            if stage:
                waiting.append(_History(root, stage, 1.0, tuple(each[root] for each in views), nothing, zeros, ()))
            else:
                arrive(listing.starts, _History(root, stage, 1.0, zeros, nothing, zeros, ()), -1, nothing, zeros)
            while waiting:
                at, _, chance, keys, taken, depths, _ = history = waiting.pop()
                seat, choices = seats[at], range(first_choice[at], first_choice[at + 1])
                if (situation := situations.setdefault(keys[seat], len(self.position))) == len(self.position):
                    self._add_situation(history, seat, len(choices))
                self.turns.extend((at, situation, *taken))
                self.turn_chance.append(chance)
                deeper = (*depths[:seat], depths[seat] + 1, *depths[seat + 1 :])
                for option, choice in enumerate(choices, self.first_option[situation]):
                    ways = steps[first_step[choice] : first_step[choice + 1]]
                    arrive(ways, history, moves[choice], (*taken[:seat], option, *taken[seat + 1 :]), deeper)
                if len(self.turn_chance) % _BETWEEN_LOOKS == 0:
                    self._require_room(time)
                    yield

    def _add_situation(self, history: _History, seat: int, options: int) -> None:
        self.position.append(history.position)
        self.stage.append(history.stage)
        self.parent.append(history.taken[seat])
        self.depth.append(history.depths[seat])
        self.recall.append(history.keys[seat])
        self.first_option.append(self.first_option[-1] + options)
        self._trails.append(history.trail)

    def path_to(self, situation: int) -> tuple[int, list[Any]]:
        """The first position of its stage, or -1 for set-up; and each move, position and news of one way on from there."""
        path, trail, stage = [], self._trails[situation], self.stage[situation]
        while trail:
            trail, *step = trail
            path.append(tuple(step))
        return int(self.roots[stage - 1]) if stage else -1, path[::-1]

    def _refuse_loops(self) -> None:
        """And trees that are too large, which can be counted without unrolling them."""
        graph, inner = self.graph, ~self.is_plain & (self.graph.seats >= 0)
        ways = graph.chance.copy()
        ways.data[:] = 1
        links = graph.flow(np.ones(len(graph.move)), ways)
        histories, count = np.zeros(len(inner)), self.is_plain + inner * np.ceil(graph.start)
        for _ in range(inner.sum() + 1):
            histories, onward = histories + count, links.T @ count
            if not (count := onward * inner).any() and histories.sum() <= MOST_HISTORIES:
                return
            if histories.sum() + onward.sum() > MOST_HISTORIES:
                raise TooLargeError(
                    f"a seat would have to recall over {roughly(MOST_HISTORIES)} ways that a game can go while something is secret"
                )
        raise TooLargeError(
            "it can go on for ever while something is secret, so there is no end to what a seat may recall"
        )

    def _require_room(self, time: Any) -> None:
        if not time.left:
            raise OutOfTimeError(
                f"it can go over {roughly(len(self.leaf_chance))} ways, which is more than the budget has time for"
            )
