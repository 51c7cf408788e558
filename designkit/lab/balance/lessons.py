"""Adapting that takes training. A whole strategy may rest on a row that seems too strong, and one that seems too weak may
be one that the bots never learnt to use.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from designkit import stats
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import STRONG, UNDECIDED, WEAK, Appraisal, Band
from designkit.lab.balance.bench import AS_IT_IS, Bench
from designkit.lab.balance.orders import FREE, Order, Trial
from designkit.lab.balance.panel import Trainees
from designkit.lab.balance.usage import Usage
from designkit.lab.balance.ways import Ways
from designkit.lab.balance.without import Lack, without

_MOST_LESSONS, _OF_TIME_LEFT = 3, 0.6


def _seems_strong(found: Appraisal, bench: Bench) -> bool:
    """Before it is sure, so that there is still time for a lesson."""
    band = Band.of(bench.spread)
    return found.finding in (STRONG, UNDECIDED) and found.worth.value > band.high and found.worth.low > band.middle


class Lessons(NamedTuple):
    bench: Bench
    usage: Usage
    given: Counter[tuple[str, ...]]
    """By the rows that shared them."""

    def _had(self, name: str) -> int:
        return sum(times for names, times in self.given.items() if name in names)

    def _gain(self, name: str, lacking: Trial, lessons: int) -> stats.Estimate:
        """For the side without, over the bots that had had so many lessons."""
        before = lacking._replace(own=lacking.own._replace(lessons=max(0, lessons)))
        return self.bench.gain(lacking, before, came_up=self.usage.came_up(name))

    def any_tried(self, deals: int) -> bool:
        """Whether bots that learnt to do without some row have played so many."""
        taught = (order for order in self.bench.retrained if order.without)
        return any(
            self.bench.played(each) >= deals for order in taught for each in self.bench.jobs if each.own == order
        )

    def may_go_on(self, name: str, lacking: Trial) -> bool:
        """One that has surely helped is followed by another."""
        had = self._had(name)
        return not had or (lacking.own.lessons == had and self._gain(name, lacking, had - 1).low > 0)

    def unlearnt(self, name: str, worth: float, lacking: Mapping[str, Trial]) -> float:
        """What one more might gain for the side without, which plays best as in `lacking`.

        That is as much as its last. With none yet, it is as large a share of its worth as lessons have won back of any other's.
        """
        if self._had(name) or not self.usage.taken[name]:
            return max(0, self._gain(name, lacking[name], lacking[name].own.lessons - 1).value)
        shares = [0.0]
        for other, trial in lacking.items():
            if (gain := self._gain(other, trial, 0).value) > 0:
                left = self.bench.gain(AS_IT_IS, trial, came_up=self.usage.came_up(other)).value
                shares.append(gain / (gain + max(0, left)))
        return max(shares) * max(0, worth)

    def _next(self, found: Mapping[str, Appraisal]) -> Lack | None:
        """Each row that seems too strong has its own, the strongest first. Those that seem too weak share one."""
        bench, usage = self.bench, self.usage
        strong = [name for name, each in found.items() if usage.taken[name] and _seems_strong(each, bench)]
        weak = tuple(name for name in found if found[name].finding == WEAK and found[name].having != AS_IT_IS)
        weak = tuple(name for name in weak if bench.having.own and not found[name].having.is_saving)
        if weak and (self.given or not strong):
            return Lack(bench.game, bench.having, weak, (), "with")
        alone = bench.sides[0] if len(bench.sides) == 1 else ()
        name = max(strong, key=lambda name: found[name].worth.value, default=None)
        return None if name is None else Lack(bench.game, bench.having, (name,), alone, "without")

    def give(
        self,
        session: Session,
        trainees: Trainees,
        games: int | None,
        found: Mapping[str, Appraisal],
        ways: dict[str, Ways],
    ) -> Iterator[None]:
        """One lesson, which is added to the `ways`. It is as long as a bot's first training, or the sides would not be equals."""
        if self.given.total() >= _MOST_LESSONS or not (lack := self._next(found)):
            return
        self.given[lack.names] += 1
        last = found[lack.names[0]].lacking.own if lack.lesson == "without" else FREE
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
