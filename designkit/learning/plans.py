"""Whole-game plans, bred by the cross-entropy method: an order of preference among moves, which shifts as a game goes on.

A plan reads only the turn and what its seat owns, so its games cost a tenth of a network's. It is the same all through
a game, so it finds strategies whose steps pay only together. It is kept as the weights of a network that plays just as it does.
"""

from collections import Counter
from collections.abc import Sequence
from math import log
from random import Random
from statistics import fmean, pstdev
from typing import Any

import numpy as np

from designkit.bots import never_peeks
from designkit.bots.facts import Fact, features_of, name_in, verb_and_parts
from designkit.bots.reading import TURNS_A_UNIT, by_turn, identity, owned_fact, roles_of
from designkit.learning.breeding import SCALE, Breeding
from designkit.learning.network import Network
from designkit.learning.practice import Effort, Practice
from designkit.rules.game import Bot, Game, Move
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_positions
from designkit.rules.state import State

_MOST_KINDS, _MOST_OWNED, _TIRING = 300, 200, 0.25
_AUDITION_AT, _AN_AUDITION, _WATCHED, _MOST_CANDIDATES = 0.45, 0.16, 8, 30
_STRETCHES = [sum(value for _, value in features_of(Fact("", owned, "amount"))) for owned in range(_MOST_OWNED + 1)]


def _features(move: Move) -> tuple[str, str, list[str]]:
    """Those that hold a move's three genes."""
    verb, parts = verb_and_parts(move)
    owned = features_of(owned_fact(roles_of(verb, 1)[0], name_in(parts[0]), _MOST_OWNED)) if len(parts) == 1 else ()
    return identity(move), by_turn(move), [name for name, _ in owned]


class Plan:
    """A move's genes are its worth at half time, how that drifts, and how it falls with the number owned."""

    never_peeks = True

    def __init__(self, breed: "Breed", genes: Any) -> None:
        self.breed, self.genes = breed, genes
        self._worth, self._drift, self._tiring = (part.tolist() for part in breed.weights(genes))

    def __call__(self, _game: Game, state: State, moves: Sequence[Move], _rng: Random) -> Move:
        if len(moves) == 1:
            return moves[0]
        breed, worth, drift, tiring, turn = self.breed, self._worth, self._drift, self._tiring, state.turn
        kinds, known, owned, most = breed.kinds, len(worth) - 1, None, -np.inf
        for move in moves:
            kind, name = kinds.get(move) or breed.meet(move)
            kind = kind if kind < known else known
            value = worth[kind] + drift[kind] * turn
            if name is not None and (value > most or tiring[kind] < 0):
                owned = breed.reader.own_things(state) if owned is None else owned
                value -= tiring[kind] * _STRETCHES[min(owned.count(name), _MOST_OWNED)]
            if value > most:
                most, best = value, move
        return best


class Breed(Breeding):
    """With `rarity`, a new plan prefers the moves that are least often on offer, as dear things are."""

    def __init__(self, practice: Practice, network: Network, rarity: bool) -> None:
        super().__init__(practice, network)
        self.turns, self._has_auditioned = max(1.0, practice.aim.turns / 2), False
        positions = (state for state in sample_positions(practice.game, 4, 400) if state.outcome is None)
        offers = Counter(move for state in positions for move in legal_moves(practice.game, state))
        centre, spread = fmean(map(log, offers.values() or [1])), pstdev(map(log, offers.values() or [1])) or 1
        self._prior = lambda move: rarity * min(3, (centre - log(offers[move] or 1)) / spread)
        self.kinds: dict[Move, tuple[int, Any]] = {}
        """Each move's place among the genes, and the name of what it is counted by."""
        self.mean = np.zeros((3, 0))
        for move in sorted(offers, key=lambda move: (-offers[move], repr(move))):
            self.meet(move)

    def meet(self, move: Move) -> tuple[int, Any]:
        parts = verb_and_parts(move)[1]
        self.kinds[move] = kind = len(self.kinds), name_in(parts[0]) if len(parts) == 1 else None
        if kind[0] < _MOST_KINDS:
            self.mean = np.column_stack([self.mean, self._genes_of(move)])
        return kind

    def _genes_of(self, move: Move) -> list[float]:
        worth, drift, tiring = _features(move)
        if worth not in self.network.names:
            return [self._prior(move), 0, 0]
        opening, slope, fall = (self.network.linear(name) / SCALE for name in (worth, drift, *(tiring[:1] or [""])))
        slope *= self.turns / TURNS_A_UNIT
        return [opening + slope / 2, slope, -fall / _TIRING]

    def weights(self, genes: Any) -> tuple[Any, Any, Any]:
        """Each ends in a zero, for the moves that have no genes yet."""
        worth, drift, tiring = np.column_stack([genes, np.zeros(3)])
        return worth - drift / 2, drift / self.turns, tiring * _TIRING

    def plan(self, genes: Any) -> Bot:
        return Plan(self, genes)

    def write(self) -> None:
        linear: dict[str, float] = {}
        for move, opening, drift, tiring in zip(
            self.kinds, *(part[:-1] for part in self.weights(self.mean)), strict=False
        ):
            worth, by_turns, owned = _features(move)
            linear |= {worth: opening, by_turns: drift * TURNS_A_UNIT} | dict.fromkeys(owned, -tiring)
        self.network.make_linear({name: weight * SCALE for name, weight in linear.items()})

    def between_generations(self, spent: float, effort: Effort, rival: Bot | None) -> None:
        if not self._has_auditioned and spent >= _AUDITION_AT:
            self._has_auditioned = True
            self._audition(effort.times(_AN_AUDITION), rival)

    def _neglected(self, rival: Bot | None) -> list[Any]:
        """For each move that the plan passes over, genes that make it first choice for a while, and put it to use."""
        plan, offers, takes = Plan(self, self.mean), Counter[Move](), Counter[Move]()

        @never_peeks
        def counting(game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
            offers.update(moves)
            takes[move := plan(game, state, moves, rng)] += 1
            return move

        for _ in range(_WATCHED):
            self.practice.play(self.practice.seats_for(counting, rival)[1])
        known = {move: kind for move, kind in self.kinds.items() if kind[0] < self.mean.shape[1]}
        used = [self.mean[0, known[move][0]] + abs(self.mean[1, known[move][0]]) / 2 for move in takes if move in known]
        candidates = []
        for move, _ in offers.most_common() if used else ():
            if move in known and known[move][1] is not None and takes[move] < _WATCHED / 2 <= offers[move] / 2:
                genes, (at, name) = self.mean.copy(), known[move]
                genes[:, at] = max(used), 0, (max(used) - min(used) + 1) / _TIRING / 3
                for kin, (place, other) in known.items():
                    if other == name and kin != move and offers[kin] < _WATCHED:
                        genes[:, place] = max(used), 0, 0
                candidates.append(genes)
        return candidates[:_MOST_CANDIDATES]

    def _audition(self, effort: Effort, rival: Bot | None) -> None:
        """Small steps never reach a move that the plan has given up, so each is tried outright, by successive halving."""
        practice, aim, usual = self.practice, self.practice.aim, Plan(self, self.mean)
        plans = [usual, *(Plan(self, genes) for genes in self._neglected(rival))]
        results: dict[Plan, list[tuple[float, float]]] = {plan: [] for plan in plans}
        for kept in (max(2, len(plans) // 3), 2, 1) if len(plans) > 1 else ():
            for _ in practice.meter(effort.times(1 / 3)):
                for plan in (plan for plan in plans for _ in range(practice.game.players)):
                    seat, bots = practice.seats_for(plan, None if aim.is_together else rival or usual)
                    end = practice.play(bots)
                    results[plan].append(
                        (aim.win(practice.game, end, seat) * (not aim.by_score), aim.lead(practice.game, end, seat))
                    )
            spread = pstdev(lead for each in results.values() for _, lead in each) or 1
            fitness = {plan: [win + lead / spread for win, lead in results[plan]] for plan in plans}
            plans = [usual, *sorted(plans[1:], key=lambda plan: -fmean(fitness[plan]))[:kept]]
        if len(plans) > 1:
            before, after = (fitness[plan] for plan in plans)
            if (
                fmean(after) - fmean(before)
                > 2 * sum(pstdev(each) ** 2 / len(each) + 1e-9 for each in (before, after)) ** 0.5
            ):
                self.mean[:, : plans[1].genes.shape[1]] = plans[1].genes
