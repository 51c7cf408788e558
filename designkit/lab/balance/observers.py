"""Observers of free play: what each seat could take and took, and the luck of what it was dealt."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from designkit.bots import random
from designkit.lab.balance.mentions import Names, Taking, holdings
from designkit.play.match import DEALS, Match, play_out
from designkit.rules.chance import stream
from designkit.rules.dealer import Dealer, SeededDealer
from designkit.rules.game import Game, Move
from designkit.rules.referee import legal_moves, opening
from designkit.rules.state import fields_in

_TALLIED = 400
"""Games enough to know how often each is chosen."""


class Takings(NamedTuple):
    """Of one game, all seats together."""

    offered: Counter[str]
    taken: Counter[str]
    passed: Counter[tuple[str, str]]
    """The times that the first was on offer, and the second was taken."""
    held: set[str]
    """By any seat, at the end."""
    luck: dict[tuple[int, str], tuple[float, float]]
    """By seat and component: the times that it was dealt, less the times to be expected; and the variance of that."""


class _Deal(NamedTuple):
    name: str
    chances: dict[str, float]
    seat: int | None


class _Spy(Dealer):
    """Notes each draw that gives a component, with the chance of each other, and any seat that an event gives it to."""

    def __init__(self, dealer: Dealer, names: Names) -> None:
        self.dealer, self.names, self.deals = dealer, names, list[_Deal]()

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        index = self.dealer.pick(verb, options, weights)
        if not isinstance(options, range) and (found := self.names.within(options[index])):
            chances, total = defaultdict[str, float](float), sum(weights or [len(options)])
            for at, option in enumerate(options):
                for name in self.names.within(option)[:1]:
                    chances[name] += (weights[at] if weights else 1) / total
            self.deals.append(_Deal(found[0], chances, None))
        return index

    def announce(self, kind: str, /, seat: int | None = None, **details: Any) -> None:
        self.dealer.announce(kind, seat, **details)
        named = Counter(self.names.within([kind, *details.values()])) if seat is not None and self.deals else Counter()
        for at, deal in enumerate(self.deals):
            if deal.seat is None and named[deal.name]:
                named[deal.name] -= 1
                self.deals[at] = deal._replace(seat=seat)


class Tally:
    """Following deals is slow, so it is done only where components are not bought or drafted."""

    def __init__(self, taking: Taking, match: Match, number: int) -> None:
        self.game, self.taking, self.names = match.game, taking, taking.names
        self.found = Takings(Counter(), Counter(), Counter(), set(), {})
        if not taking.gains:
            spy = _Spy(SeededDealer(stream(DEALS, match.seed, number)), self.names)
            self._credit(spy, [Counter()] * self.game.players, opening(self.game, spy), None)

    def _credit(self, spy: _Spy, before: list[Counter[str]], state: Any, decider: int | None) -> None:
        gained = [now - was for was, now in zip(before, holdings(self.game, state, self.names), strict=True)]
        for name, chances, seat in spy.deals:
            takers = [at for at, more in enumerate(gained) if more[name] and seat in (None, at)]
            if takers:
                gained[seat := takers[0]][name] -= 1
            elif seat is None and not self.taking.verbs and name not in self._on_show(state):
                seat = decider  # It has done its work already. One that waits in a market or for the next turn is nobody's yet.
            if seat is None:
                continue
            for other, chance in chances.items():
                surprise, spread = self.found.luck.get((seat, other), (0.0, 0.0))
                self.found.luck[seat, other] = surprise + (other == name) - chance, spread + chance * (1 - chance)

    def _on_show(self, state: Any) -> list[str]:
        return self.names.within([value for value in fields_in(state).values() if not isinstance(value, list | dict)])

    def play(self, state: Any, move: Move, dealer: Dealer) -> None:
        game, taken_by = self.game, self.taking.taken_by
        if self.taking.verbs and len(moves := legal_moves(game, state)) > 1:
            takes = [taken_by(game, state, each) for each in moves]
            forced = set(takes[0]).intersection(*takes)
            offered = {name for names in takes for name in names} - forced
            taken = [name for name in takes[moves.index(move)] if name not in forced]
            self.found.offered.update(offered)
            self.found.taken.update(taken)
            self.found.passed.update(product(offered, taken))
        if self.taking.gains:
            game.play(state, move, dealer)
            return
        before, spy = state.copy(), _Spy(dealer, self.names)
        game.play(state, move, spy)
        if spy.deals:
            self._credit(spy, holdings(game, before, self.names), state, before.seat)

    def report(self, state: Any) -> Takings:
        self.found.held.update(*holdings(self.game, state, self.names))
        return self.found


class _Idle:
    def __init__(self, match: Match) -> None:
        self.play = match.game.play

    def report(self, _state: Any) -> None:
        return None


def tally_for(taking: Taking, match: Match, number: int) -> Any:
    return Tally(taking, match, number) if number < _TALLIED or not taking.gains else _Idle(match)


def is_in_play(game: Game, taking: Taking) -> bool:
    """Whether any seat ever chooses one of them, or is dealt one."""
    match = Match(game, [random] * game.players, 0, min(game.max_turns, 20 * game.players))
    if taking.verbs:
        return True
    tally = Tally(taking, match, 0)
    play_out(match, 0, SeededDealer(stream(DEALS, 0, 0)), None, tally.play)
    return bool(tally.found.luck)
