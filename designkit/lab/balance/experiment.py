"""Which orders are played for each component, and for how long."""

import copy
from collections.abc import Iterator, Sequence

from designkit import stats
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import ALPHA, FAIR_FLOOR, STRONG, STRONG_MARK, Appraisal, Market, Plan, appraised
from designkit.lab.balance.bench import Bench
from designkit.lab.balance.dealt import appraised_by_luck
from designkit.lab.balance.orders import FREE, Order
from designkit.lab.balance.usage import Rows, Usage
from designkit.sheets.components import Components

_FIRST_GAMES, _STAND_INS, _MOST_STAND_INS = 48, 2, 7
_SELDOM, _USUAL, _A_REAL_SWAP = 0.02, 0.5, 0.6
"""Times that a seat does it in a game."""


class Experiment:
    def __init__(self, bench: Bench, table: Components, only: Sequence[str] | None = None) -> None:
        self.bench, self.rows, self.usage = bench, Rows(table), Usage(bench)
        self.names = list(bench.taking.names.names)
        self.subjects = list(only or self.names)
        self.plans: dict[str, Plan] = {}
        self._looked_hard: set[str] = set()

    def copy(self, is_watched: bool) -> "Experiment":
        """As it stands, while this one plays on."""
        twin = copy.copy(self)
        twin.bench, twin.plans = self.bench.copy(is_watched), dict(self.plans)
        return twin

    def _forbidding(self, name: str, stand_ins: int = _STAND_INS) -> list[Order]:
        """A bot has no second choice ready for what it always takes, so the likest that it could have had stand in too."""
        usage = self.usage
        others = self.rows.nearest(
            name, [other for other in self.names if 2 * usage.passed[other, name] >= usage.taken[name]]
        )
        orders = [Order((name,), other, uses_first=False) for other in (None, *others[:stand_ins])]
        return orders * (usage.copies(name) >= _SELDOM)

    def _pressing(self, name: str, needed: Sequence[str]) -> list[Order]:
        """Once, early; and in place of the likest one that it could have been had for, and the likest that costs less."""
        usage, rows = self.usage, self.rows
        needed = [other for other in needed if usage.a_seat(usage.passed[name, other]) >= _A_REAL_SWAP]
        cheaper = [other for other in needed if rows.cost(other) < rows.cost(name)]
        displaced = [
            *rows.nearest(name, [other for other in needed if other not in cheaper])[:1],
            *rows.nearest(name, cheaper)[:1],
        ]
        swaps = [Order((other,), name, is_a_swap=True, uses_first=other in cheaper) for other in displaced]
        return [Order(pressed=(name,)), *swaps]

    def _plan(self, session: Session, games: int) -> Iterator[None]:
        """Only what a seat would miss is worth displacing, so the forbidding comes first."""
        bench, usual = self.bench, [name for name in self.names if self.usage.copies(name) >= _USUAL]
        yield from bench.play(session, [self._forbidding(name)[0] for name in usual], games)
        needed = [name for name in usual if bench.gain(FREE, self._forbidding(name)[0]).low > 0]
        waiting = [name for name in self.subjects if self.usage.offered[name] and name not in self.plans]
        peers = {name: group for name in waiting if name not in needed and (group := self._peers(name, needed))}
        yield from bench.play(session, map(Order, peers.values()), games)
        for name in waiting:
            pressing = [] if name in needed else self._pressing(name, needed or usual)
            if name in peers and self._are_missed(peers[name]):
                pressing.append(Order(tuple(each for each in peers[name] if each != name), name, is_a_swap=True))
            self.plans[name] = Plan(list(dict.fromkeys(pressing)), self._forbidding(name))

    def _are_missed(self, names: tuple[str, ...]) -> bool:
        """Or may be, since a twin that is called weak is the worse mistake."""
        bench, loss = self.bench, self.bench.gain(FREE, Order(names))
        return bench.played(Order(names)) < _FIRST_GAMES or loss.low > 0 or loss.value > FAIR_FLOOR * bench.spread

    def _peers(self, name: str, needed: Sequence[str]) -> tuple[str, ...]:
        """It, and those of its cost that are taken in its place. Twins cover for each other, so only all of them are missed."""
        usage, cost = self.usage, self.rows.cost
        others = [
            other
            for other in self.names
            if other not in (name, *needed)
            and cost(other) == cost(name)
            and usage.a_seat(usage.passed[name, other]) >= _SELDOM
        ]
        is_a_real_swap = usage.a_seat(sum(usage.passed[name, other] for other in others)) >= _A_REAL_SWAP / 2
        return tuple(sorted([name, *others])) if is_a_real_swap else ()

    def _orders(self, name: str) -> list[Order]:
        """Those that are still worth playing. One that is surely worse than another of its kind is dropped."""
        kinds, gain = self.plans.get(name, ()), self.bench.gain
        return [one for kind in kinds for one in kind if not any(gain(one, other).high < 0 for other in kind)]

    def run(self, session: Session, most: int, to_the_end: bool = False) -> Iterator[None]:
        """Doubles the games of all that is undecided, up to `most` an order.

        `to_the_end` plays on at what is near even, too, to place it closely.
        """
        bench, games, waiting = self.bench, _FIRST_GAMES, self.subjects
        while session.left:
            games = min(most, games)
            free = session.part(0.5 if self.usage.games else 0.15)
            yield from bench.play(free, [FREE], min(most, max(games, 3 * _FIRST_GAMES)))
            self.usage = Usage(bench)
            if not self.usage.is_dealt:
                if any(self.usage.offered[name] and name not in self.plans for name in self.subjects):
                    yield from self._plan(session.part(0.2), min(most, 2 * _FIRST_GAMES))
                yield from bench.play(session, [order for name in waiting for order in self._orders(name)], games)
            found, mark = self.appraisals(), STRONG_MARK * bench.spread
            suspects = [name for name in self.plans.keys() - self._looked_hard if found[name].finding == STRONG]
            for name in suspects:
                self.plans[name] = self.plans[name]._replace(
                    forbidding=self._forbidding(name, _MOST_STAND_INS) or self.plans[name].forbidding
                )
            self._looked_hard.update(suspects)
            waiting = [
                name
                for name, each in found.items()
                if each.is_open or name in suspects or (to_the_end and each.worth.low < mark)
            ]
            if not waiting or (games >= most and not suspects):
                return
            games *= 1 if suspects else 2

    def appraisals(self, for_costs: bool = True) -> dict[str, Appraisal]:
        z = stats.strict_z(len(self.subjects), ALPHA)
        if self.usage.is_dealt:
            return appraised_by_luck(self.subjects, self.bench, self.usage, self.bench.z(z, self.usage.games))
        found = {name: appraised(name, self.plans.get(name), self.bench, self.usage, z) for name in self.subjects}
        market = Market(found, self.bench, self.rows, self.usage)
        return {name: market.for_its_cost(name) for name in found} if for_costs else found
