"""Looking further than one move. Effort is counted in positions judged, so a choice repeats exactly on any machine."""

from collections.abc import Hashable, Sequence
from math import isnan
from operator import add
from random import Random
from statistics import fmean
from typing import Any

from designkit.bots.simple import scratch_dealer
from designkit.bots.values.judge import Judge
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer, in_order
from designkit.rules.game import Move
from designkit.rules.payoff import teams_in
from designkit.rules.state import State, whole_position

MOST_MOVES = 300
"""Of more than this, some are taken at random."""
WORLDS = 4
_CURIOSITY, _TRIED, _DOUBT, _MOST_STEPS = 0.25, 6, 0.1, 24
_CAUTION, _WHIM = 2, 0.5
_SOONER = 0.995
"""Of two wins, the nearer is better; and of two losses, the further."""


def thought(judge: Judge, state: State, moves: Sequence[Move], rng: Random, looks: int) -> list[float]:
    """What each move is worth, after judging about so many positions."""
    until = judge.looks + looks
    worths, stops, _ = judge.worths(state, moves, rng, max(WORLDS, min(24, looks // (4 * len(moves)))))
    whims = _whims(judge, state, stops, rng)
    if judge.looks + len(moves) > until:
        return list(map(add, worths, whims))
    sides = 1 if judge.units.is_together else len(teams_in(judge.game, state) or range(judge.game.players))
    if sides == 2 and not judge.has_secrets and not all(stops):  # A tree cannot grow past chance.
        return _Tree(judge, rng).searched(state, list(map(_Branch, moves, worths, stops, whims)), until)
    return list(map(add, _played_on(judge, state, moves, worths, rng, until), whims))


def _whims(judge: Judge, state: State, stops: list[bool], rng: Random) -> list[float]:
    """With no chance to tell games apart, a bot would play the same few again and again. So it varies its openings."""
    if judge.outline.has_chance:
        return [0.0] * len(stops)
    width = _WHIM / (1 + state.turn / judge.game.players)
    return [0.0 if stop else width * (rng.random() - 0.5) for stop in stops]


class _Branch:
    __slots__ = ("after", "branches", "is_closed", "move", "visits", "whim", "worth")

    def __init__(self, move: Move, worth: float, is_closed: bool, whim: float = 0.0) -> None:
        self.move, self.worth, self.is_closed, self.visits = move, worth, is_closed, 0
        self.after: Any = None
        self.branches: list[_Branch] = []
        self.whim = whim

    @property
    def doubt(self) -> float:
        return _CURIOSITY / (1 + self.visits) ** 0.5


class _Tree:
    """Best-first minimax, for two sides that see everything. It stops at chance, which the network has learnt to allow for."""

    def __init__(self, judge: Judge, rng: Random) -> None:
        self.judge, self.dealer = judge, scratch_dealer(rng)

    def _branches(self, state: State, moves: Sequence[Move]) -> list[_Branch]:
        return list(map(_Branch, moves, *self.judge.in_a_world(state, moves, self.dealer)))

    def searched(self, state: State, branches: list[_Branch], until: int) -> list[float]:
        """A move that has hardly been looked into may only seem good, so it counts for less."""
        while self.judge.looks < until and self._grow(state, branches):
            pass
        least = min(branch.doubt for branch in branches)
        return [each.worth + (not each.is_closed) * (each.whim - _CAUTION * (each.doubt - least)) for each in branches]

    def _grow(self, state: State, branches: list[_Branch]) -> bool:
        """Whether there is more to find below."""
        judge, most, chosen = self.judge, -float("inf"), None
        for branch in branches:
            promise = branch.worth + (0 if branch.is_closed else branch.whim + branch.doubt)
            if promise > most:
                most, chosen = promise, branch
        if chosen is None or chosen.is_closed:
            return False
        chosen.visits += 1
        if chosen.after is None:
            chosen.after = state.copy()
            judge.stepper.step(chosen.after, chosen.move, state)
            chosen.branches = self._branches(chosen.after, in_order(judge.game.moves(chosen.after))[:MOST_MOVES])
        else:
            chosen.is_closed = not self._grow(chosen.after, chosen.branches)
        if chosen.branches:
            mover = chosen.after.seat
            teams = teams_in(judge.game, state) or ()
            is_ours = mover == state.seat or any(mover in team and state.seat in team for team in teams)
            chosen.worth = max([branch.worth for branch in chosen.branches]) * (1 if is_ours else -1)
            chosen.worth *= 1 if judge.units.scale else _SOONER
        return True


def _future(judge: Judge, state: State, move: Move, luck: Any, known: dict[Hashable, float]) -> float:
    """All seats play on by the network, until this one has chosen again after chance, or in a later turn.

    With dice, many futures end alike, and `known` has what those are worth.
    """
    seat, turn, state, drawn = state.seat, state.turn, state.copy(), list[int]()

    def draw() -> int:
        drawn.append(luck())
        return drawn[-1]

    dealer = SeededDealer(draw)
    judge.stepper.play(state, move, dealer)
    for step in range(4 * _MOST_STEPS):
        if state.outcome is not None:
            judge.looks += 2
            return judge.ending(state, seat).worth(judge.units)
        moves = in_order(judge.game.moves(state))[:MOST_MOVES]
        if state.seat == seat and (state.turn != turn or drawn or step > _MOST_STEPS):
            if judge.has_secrets:
                return max(judge.in_a_world(state, moves, dealer)[0])
            if (key := whole_position(state)) not in known:
                known[key] = max(judge.in_a_world(state, moves, dealer)[0])
            judge.looks += 2
            return known[key]
        worths = judge.in_a_world(state, moves, dealer)[0] if len(moves) > 1 else [0.0]
        judge.stepper.play(state, moves[worths.index(max(worths))], dealer)
        judge.looks += 1
    return float("nan")


def _played_on(
    judge: Judge, state: State, moves: Sequence[Move], worths: list[float], rng: Random, until: int
) -> list[float]:
    """The best few moves are tried in the same futures. What that shows counts for more, the less it varies."""
    tried = sorted(range(len(moves)), key=lambda at: -worths[at])[:_TRIED]
    first, seed, dealer = tried[0], rng.getrandbits(48), scratch_dealer(rng)
    gains: dict[int, list[float]] = {at: [] for at in tried[1:]}
    revised, began, known = worths[:], judge.looks, dict[Hashable, float]()
    for number in range(until - judge.looks):
        world = judge.world(state, dealer)
        results = {at: _future(judge, world, moves[at], stream(b"future", seed, number), known) for at in tried}
        for at in tried[1:]:
            if not isnan(gain := results[at] - results[first]):
                gains[at].append(gain)
        means = {at: fmean(each or [0]) for at, each in gains.items()}
        spread = [(gain - means[at]) ** 2 for at, each in gains.items() if len(each) > 1 for gain in each]
        noise = (sum(spread) + 4 * _DOUBT**2) / (1 + len(spread) * number / (number + 1))
        for at in tried[1:]:
            weight = _DOUBT**2 * len(gains[at]) / (_DOUBT**2 * len(gains[at]) + noise)
            revised[at] = worths[at] + weight * (means[at] - worths[at] + worths[first])
        if judge.looks >= until or not gains:
            break
        if len(tried) > 2 and judge.looks - began > (until - began) * (1 - len(tried) / (_TRIED + 1)):
            tried.remove(min(tried[1:], key=revised.__getitem__))
    return revised
