"""Adapting that takes training. A whole strategy may rest on a row that seems too strong, and one that seems too weak may
be one that the bots never learnt to use.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from designkit.engine.session import Session
from designkit.lab.balance.appraisal import UNDECIDED, WEAK, Appraisal
from designkit.lab.balance.bench import AS_IT_IS, Bench
from designkit.lab.balance.orders import FREE, Order, Trial
from designkit.lab.balance.panel import Trainees
from designkit.lab.balance.usage import Usage
from designkit.lab.balance.ways import Ways
from designkit.lab.balance.without import Lack, without

_MOST_LESSONS, _OF_TIME_LEFT = 3, 0.6
_TO_SPARE = 250
"""Two different bots share little luck, so it takes some hundreds of games to tell which does better."""


class Lessons(NamedTuple):
    bench: Bench
    usage: Usage
    given: Counter[tuple[str, ...]]
    """By the rows that shared them."""
    games_a_row: float
    """About how many the first round of the study has time for."""

    @property
    def are_over(self) -> bool:
        return self.given.total() >= _MOST_LESSONS

    def _had(self, name: str) -> int:
        return sum(times for names, times in self.given.items() if name in names)

    def _gain(self, name: str, lacking: Trial, lessons: int) -> float:
        """For the side without, over the best way of the bots that had had so many lessons."""
        if not lacking.own.lessons:
            return 0
        alike = (each for each in self.bench.jobs if isinstance(each.own, Order) and each.rivals == lacking.rivals)
        before = [each for each in alike if (each.own.without, each.own.lessons) == ((name,), lessons)]
        gains = (self.bench.gain(lacking, each, came_up=self.usage.came_up(name)).value for each in before)
        return max(0, min(gains, default=0))

    def is_relied_on(self, name: str) -> bool:
        """Bots often play without one that is only dealt, so its lesson is not worth starving the other rows for."""
        return bool(self.usage.taken[name]) or (name in self.bench.having.dealt and self.games_a_row >= _TO_SPARE)

    def any_tried(self, deals: int) -> bool:
        """Whether bots that learnt to do without some row have played so many."""
        taught = {order for order in self.bench.retrained if order.without}
        return any(self.bench.played(each) >= deals for each in self.bench.jobs if each.own in taught)

    def unlearnt(self, name: str, worth: float, lacking: Mapping[str, Trial]) -> float:
        """What one more might gain for the side without, which plays best as in `lacking`.

        That is as much as its last. With none yet, it is as large a share of its worth as lessons have won back of any other's.
        """
        if self._had(name) or not self.is_relied_on(name):
            return self._gain(name, lacking[name], lacking[name].own.lessons - 1)
        shares = [0.0]
        for other, trial in lacking.items():
            if gain := self._gain(other, trial, 0):
                left = self.bench.gain(AS_IT_IS, trial, came_up=self.usage.came_up(other)).value
                shares.append(gain / (gain + max(0, left)))
        return max(shares) * max(0, worth)

    def _may_go_on(self, name: str, found: Appraisal) -> bool:
        """One that has helped is followed by another, if the finding hangs on what that would gain."""
        return not self._had(name) or (found.lacking.own.lessons == self._had(name) and found.finding == UNDECIDED)

    def _next(self, found: Mapping[str, Appraisal], suspects: list[str]) -> Lack | None:
        """Each of the `suspects` has its own, the strongest first. Those that are too weak share one."""
        game, having, sides = self.bench.game, self.bench.having, self.bench.sides
        strong = [name for name in suspects if self.is_relied_on(name) and self._may_go_on(name, found[name])]
        weak = tuple(name for name in found if found[name].finding == WEAK and found[name].having != AS_IT_IS)
        weak = tuple(name for name in weak if having.own and not (found[name].having.is_saving or self._had(name)))
        if weak and (self.given or not strong):
            return Lack(game, having, weak, (), "with")
        if (name := max(strong, key=lambda name: found[name].worth.value, default=None)) is None:
            return None
        if name in having.dealt and not self.usage.taken[name]:
            return Lack(game, having, (name,), tuple(range(game.players)))
        return Lack(game, having, (name,), sides[0] if len(sides) == 1 else (), "without")

    def give(
        self,
        session: Session,
        trainees: Trainees,
        games: int | None,
        found: Mapping[str, Appraisal],
        suspects: list[str],
        ways: dict[str, Ways],
    ) -> Iterator[None]:
        """One lesson, which is added to the `ways`. It is as long as a bot's first training, or the sides would not be equals."""
        if not (lack := self._next(found, suspects)):
            return
        self.given[lack.names] += 1
        last = FREE if lack.lesson == "with" else found[lack.names[0]].lacking.own
        part = session.within(min(trainees.seconds, _OF_TIME_LEFT * session.left))
        bot = yield from trainees.adapted(part, without(lack), games, self.bench.retrained.get(last))
        for name in lack.names:
            having, lacking = ways[name]
            if lack.lesson == "with":
                orders = [Order(pressed=(name,), lessons=1)]
                having += (Trial(orders[0]),)
            else:  # It may have got better at the whole game, so the side with it has the same bot.
                lessons, rivals = last.lessons + 1, lacking[0].rivals
                orders = [Order(lessons=lessons, learnt_without=(name,)), Order((name,), lessons=lessons)]
                having, lacking = (*having, Trial(orders[0], rivals)), (*lacking, Trial(orders[1], rivals))
            self.bench.retrained |= dict.fromkeys(orders, bot)
            ways[name] = Ways(having, lacking)
