"""Best play where a seat must decide without knowing the position: stage by stage, from the last back to the first."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from designkit.solving.graph import Array, levels_of, passages, spans
from designkit.solving.model import Model
from designkit.solving.sequence_form import Forest
from designkit.solving.stages import Stages

MOST_OPTIONS_PROGRAMMED = 4000
"""Up to here the linear program is the quicker, and it is exact. Small stages are put together up to this size."""
_CLOSE_ENOUGH, _ROUNDS_WITH_NO_GUARANTEE, _ROUNDS_BETWEEN_LOOKS = 1e-5, 5000, 25
_TRIES_AT_AGREEING = 100
_SETTLED, _MOST_SWEEPS, _TREMBLE = 1e-11, 2000, 1e-7


class _Part(NamedTuple):
    forest: Forest
    stages: Array
    options: Array
    """Their numbers in the whole game."""
    leads_to: Array
    """For each leaf, its position."""
    turns: Array
    turns_taken: Array
    """The histories at which a seat decides, and each seat's sequence there."""


class SecretPlay(Model):
    def __init__(self, stages: Stages) -> None:
        self.graph, self.stages = (graph := stages.graph), stages
        self.position, self.first_option, self.recall = map(
            np.array, (stages.position, stages.first_option, stages.recall)
        )
        self.move = graph.move[spans(graph.first_choice[self.position], self.sizes)]
        views = np.array(graph.listing.views)
        self.view, self.fresh_starts = (
            views[self.seat, self.position],
            frozenset(views[:, stages.roots].ravel().tolist()),
        )
        width = 2 + graph.game.players
        self._turns, self._leaves = (np.array(each).reshape(-1, width) for each in (stages.turns, stages.leaves))
        self._turn_chance, self._leaf_chance = np.array(stages.turn_chance), np.array(stages.leaf_chance)
        self._stage = np.array(stages.stage)
        self._root = np.append(len(graph.seats), stages.roots)
        """Each stage's first position. Set-up has a row of values after the last position's."""
        self._stage_at = np.full(len(graph.seats), -1)
        self._stage_at[stages.roots] = np.arange(1, len(self._root))

    @property
    def repliers(self) -> Sequence[Sequence[int]]:
        return [[seat] for seat in range(self.graph.game.players)]

    def _onward(self, weights: Array) -> Any:
        """From stage to stage."""
        target = self._stage_at[self._leaves[:, 0]]
        goes_on = target >= 0
        return sparse.csr_array((weights[goes_on], (self._leaves[goes_on, 1], target[goes_on])), (len(self._root),) * 2)

    @cached_property
    def _levels(self) -> list[tuple[list[_Part], bool]]:
        every = np.arange(len(self._root) + 1)
        firsts = [
            np.searchsorted(each, every) for each in (self._stage, self._leaves[:, 1], self._stage[self._turns[:, 1]])
        ]
        options, levels = np.diff(self.first_option[firsts[0]]), []
        columns = np.array(self.stages.depth), np.array(self.stages.parent), self.seat, self.sizes
        for stages, loops in levels_of(self._onward(self._leaf_chance)):
            groups, size = [list[int]()], 0
            for stage in stages.tolist():
                if groups[-1] and size + options[stage] > MOST_OPTIONS_PROGRAMMED:
                    groups, size = [*groups, []], 0
                groups[-1].append(stage)
                size += options[stage]
            levels.append(([self._part(np.array(group), firsts, *columns) for group in groups], loops))
        return levels

    def _part(
        self, stages: Array, firsts: list[Array], depth: Array, parent: Array, seat: Array, sizes: Array
    ) -> _Part:
        situations, leaves, turns = (spans(first[stages], first[stages + 1] - first[stages]) for first in firsts)
        options, players = spans(self.first_option[situations], sizes[situations]), self.graph.game.players

        def local(sequence: Array, stage: Array, seat: Array) -> Array:
            empty = len(options) + np.searchsorted(stages, stage) * players + seat
            return np.where(sequence < 0, empty, np.searchsorted(options, sequence))

        parents, seats = local(parent[situations], self._stage[situations], seat[situations]), np.arange(players)
        taken = local(self._leaves[leaves, 2:], self._leaves[leaves, 1:2], seats)
        forest = Forest(
            seat[situations],
            depth[situations],
            sizes[situations],
            parents,
            len(stages),
            self._leaf_chance[leaves],
            np.asfortranarray(taken),
        )
        turns_taken = local(self._turns[turns, 2:], self._stage[self._turns[turns, 1:2]], seats)
        return _Part(forest, stages, options, self._leaves[leaves, 0], turns, turns_taken)

    def _sweep(
        self, policy: Array, values: Array, choose: Callable[[_Part, Array, bool], Iterator[Any]]
    ) -> Iterator[Any]:
        """Fills in `values`, once `choose` has had its say on each part's `policy`. Loops go round until they settle."""
        for parts, loops in self._levels:
            is_final = not loops
            for sweep in range(_MOST_SWEEPS + 1):
                moved = 0.0
                for part in parts:
                    yield from choose(part, paid := values[part.leads_to], is_final)
                    new = part.forest.values(policy[part.options], paid)
                    moved = max(moved, np.abs(new - values[self._root[part.stages]]).max())
                    values[self._root[part.stages]] = new
                if is_final:
                    break
                is_final = moved <= _SETTLED * self.graph.spread or sweep == _MOST_SWEEPS - 1

    def _known_values(self) -> Array:
        return np.vstack([self.graph.known_values(), self.graph.endless])

    @property
    def is_programmed(self) -> bool:
        is_small = all(len(part.options) <= MOST_OPTIONS_PROGRAMMED for parts, _ in self._levels for part in parts)
        return is_small and self.graph.game.players == 2 and self.graph.is_a_duel

    def best_play(self, time: Any, barred: Array | None = None) -> Iterator[Array | None]:
        graph, policy = self.graph, self.shares(np.ones(len(self.move)))
        if graph.game.players == 1:
            yield self.reply(policy, [0])[0]
            return
        is_a_duel, options_left = graph.game.players == 2 and graph.is_a_duel, len(policy)

        def choose(part: _Part, paid: Array, is_final: bool) -> Iterator[Array | None]:
            nonlocal options_left
            forest, options = part.forest, part.options
            share = time.part(len(options) / max(1, options_left) * (0.9 if is_final else 0.02))
            options_left -= len(options) * is_final
            if not len(options):
                return
            weights = None
            if is_a_duel and len(options) <= MOST_OPTIONS_PROGRAMMED:
                weights = forest.programmed(paid, None if barred is None else barred[options], is_final)
            if len(graph.sides) == 1:
                weights = self._best_agreed(part, paid, share)
            for rounds, average in enumerate(forest.regret_minimised(paid) if weights is None else (), 1):
                if rounds % _ROUNDS_BETWEEN_LOOKS == 0 or not share.left:
                    policy[options] = forest.shares(weights := average)
                    is_done = forest.worst_gain(policy[options], paid) <= _CLOSE_ENOUGH * graph.spread
                    if is_done or not share.left or (rounds >= _ROUNDS_WITH_NO_GUARANTEE and not is_a_duel):
                        break
                    yield None if options_left else policy.copy()
            policy[options] = forest.shares(weights)
            if is_final:
                self._mend_the_unreached(part, policy, paid)
            yield None

        yield from self._sweep(policy, self._known_values(), choose)
        yield policy

    def _best_agreed(self, part: _Part, paid: Array, time: Any) -> Array:
        """For each stage, the best of several tries."""
        forest, luck = part.forest, np.random.default_rng(0)
        stage = np.searchsorted(part.stages, self.for_options(self._stage)[part.options])
        best, most = np.ones(forest.options), np.full(len(part.stages), -np.inf)
        for _ in range(_TRIES_AT_AGREEING):
            values = forest.values(policy := forest.agreed(paid, luck), paid)[:, 0]
            best, most = np.where((values > most + _SETTLED)[stage], policy, best), np.maximum(values, most)
            if not time.left:
                break
        return best

    def _mend_the_unreached(self, part: _Part, policy: Array, paid: Array) -> None:
        """A seat's own play never leads there, so any move would do. A person may, and should then be shown the best."""
        forest, own = part.forest, policy[part.options]
        plan, best = forest.plan(own), own.copy()
        for seat in range(forest.players):
            forest.sums(self._trembling(forest, own), paid, seat, best, True)
        policy[part.options] = np.where(np.repeat(plan[forest.parents], forest.counts) > 0, own, best)

    @staticmethod
    def _trembling(forest: Forest, policy: Array) -> Array:
        """A plan in which anything may happen, so that a seat has a belief even where best play never goes."""
        return forest.plan(policy + _TREMBLE * (forest.shares(np.ones(len(policy))) - policy))

    def _replied(self, policy: Array, seats: Sequence[int]) -> tuple[Array, Array]:
        policy, values = policy.copy(), self._known_values()

        def choose(part: _Part, paid: Array, _is_final: bool) -> Iterator[None]:
            for seat in seats:
                own = policy[part.options]
                part.forest.sums(part.forest.plan(own), paid, seat, own, True)
                policy[part.options] = own
                yield

        for _ in self._sweep(policy, values, choose):
            pass
        return policy, values

    def reply(self, policy: Array, seats: Sequence[int]) -> tuple[Array, Array]:
        policy, values = self._replied(policy, seats)
        return policy, values[-1]

    def _parts(self) -> Iterator[_Part]:
        return (part for parts, _ in self._levels for part in parts)

    def _beliefs(self, policy: Array) -> Array:
        """For each history at which a seat decides, how likely chance and the rivals make it."""
        beliefs, movers = np.zeros(len(self._turns)), self.graph.seats[self._turns[:, 0]]
        for part in self._parts():
            plan = self._trembling(part.forest, policy[part.options])
            for seat in range(part.forest.players):
                is_own = movers[part.turns] == seat
                turns = part.turns[is_own]
                beliefs[turns] = part.forest.rivals_reach(
                    plan, seat, self._turn_chance[turns], part.turns_taken[is_own]
                )
        return beliefs

    def _by_belief(self, sums: Array, beliefs: Array) -> Array:
        return sums / self.for_options(np.maximum(np.bincount(self._turns[:, 1], beliefs, len(self.position)), 1e-300))

    def worths(self, policy: Array) -> Array:
        values, sums = self._replied(policy, ())[1], np.zeros(len(policy))
        for part in self._parts():
            forest, own = part.forest, policy[part.options]
            plan = self._trembling(forest, own)
            for seat in range(forest.players):
                is_own = np.repeat(forest.seats == seat, forest.counts)
                found = forest.sums(plan, values[part.leads_to], seat, own.copy(), True)
                sums[part.options[is_own]] = found[: forest.options][is_own]
        return self._by_belief(sums, self._beliefs(policy))

    def averaged(self, policy: Array, by_choice: Array) -> Array:
        """A figure for each of the graph's choices, as the deciding seat expects it in each situation."""
        beliefs, (position, situation) = self._beliefs(policy), self._turns[:, :2].T
        counts = self.sizes[situation]
        options, choices = spans(self.first_option[situation], counts), spans(self.graph.first_choice[position], counts)
        return self._by_belief(
            np.bincount(options, np.repeat(beliefs, counts) * by_choice[choices], len(policy)), beliefs
        )

    def visits(self, policy: Array) -> tuple[Array, Array]:
        plan = np.ones(len(policy) + 1)  # The last is for the sequence -1.
        for part in self._parts():
            plan[part.options] = part.forest.plan(policy[part.options])[: len(part.options)]
        left_by = self._leaf_chance * plan[self._leaves[:, 2:]].prod(axis=1)
        begun = passages(self._onward(left_by), (np.arange(len(self._root)) == 0).astype(float))
        reached = np.bincount(
            self._turns[:, 1], self._turn_chance * plan[self._turns[:, 2:]].prod(axis=1), len(self.position)
        )
        ended = np.bincount(self._leaves[:, 0], left_by * begun[self._leaves[:, 1]], len(self.graph.seats))
        return reached * begun[self._stage], ended[self.graph.ends]
