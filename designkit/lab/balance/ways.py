"""The ways of playing that a side tries, with a row and without it."""

from collections.abc import Mapping
from typing import NamedTuple

from designkit.lab.balance.bench import AS_IT_IS
from designkit.lab.balance.having import Having
from designkit.lab.balance.orders import EVERY_CHANCE, FREE, Order, Trial
from designkit.lab.balance.reach import WITHIN_REACH
from designkit.lab.balance.rows import Rows
from designkit.lab.balance.saving import Habit
from designkit.lab.balance.usage import Usage

LIKEST, _WORTH_SAVING = 2, 0.5
_SAVES_FROM = 0, 0.25, 0.5
"""Shares of a usual game's length."""


class Ways(NamedTuple):
    """Those that are still in the running."""

    having: tuple[Trial, ...]
    lacking: tuple[Trial, ...]


class Repertoire(NamedTuple):
    having: Having
    rows: Rows
    usage: Usage
    habits: Mapping[str, Habit]

    def lacking(self, name: str, stand_ins: int = LIKEST, rivals: Order = FREE) -> tuple[Trial, ...]:
        """A bot has no second choice ready for what it always takes, so it also tries the likest that it could have had."""
        usage = self.usage
        others = [other for other in self.having.names.names if 4 * usage.passed[other, name] >= usage.taken[name]]
        likest = self.rows.nearest(name, others)[: stand_ins * usage.is_regular(name, usage.taken[name])]
        orders = [Order((name,)), *(Order((name,), swap=(name, other)) for other in likest)]
        return tuple(Trial(order, rivals) for order in orders)

    def taking(self, name: str) -> tuple[Trial, ...]:
        """Only ways in which it really has it. A bot may have passed it over without ever learning what it does."""
        usage, eager = self.usage, Trial(Order(pressed=(name,), copies=EVERY_CHANCE))
        if not usage.offered[name] or usage.taken[name] == usage.offered[name]:
            return (AS_IT_IS,)
        if name in self.having.dealt or usage.is_regular(name, usage.taken[name]):
            return AS_IT_IS, eager
        preferred = [other for other in usage.taken if usage.is_regular(name, usage.passed[name, other])]
        swaps = [Trial(Order(swap=(other, name))) for other in self.rows.nearest(name, sorted(preferred))[:LIKEST]]
        return Trial(Order(pressed=(name,))), eager, *swaps

    def is_dear(self, name: str) -> bool:
        return self.usage.reach(name).value < _WORTH_SAVING

    def saving(self, name: str) -> tuple[Trial, ...]:
        """A bot that spends as it goes may never have met a dear one. Its income may have to be built up first."""
        shares = _SAVES_FROM if self.usage.reach(name).low < WITHIN_REACH else _SAVES_FROM[:1]
        turns = [int(self.usage.length * share) for share in shares]
        is_never_played = self.having.plays and not self.usage.met(name).any()
        turns = turns if self.is_dear(name) or is_never_played else []
        orders = (Order(pressed=(name,), saves_from=turn, habit=self.habits[name]) for turn in dict.fromkeys(turns))
        return tuple(map(Trial, orders))

    def saving_instead(self, name: str, rivals: Order) -> tuple[Trial, ...]:
        """Without it, the best use of the money may be a dearer row that the bots never needed."""
        dear = [other for other in self.having.names.names if other != name and self.is_dear(other)]
        orders = (self.saving(other)[0].own for other in self.rows.nearest(name, dear)[:LIKEST])
        return tuple(Trial(order._replace(without=(name,)), rivals) for order in orders)

    def first(self, name: str) -> Ways:
        return Ways(self.taking(name) + self.saving(name), self.lacking(name))
