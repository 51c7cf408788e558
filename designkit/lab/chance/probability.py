"""The chance of each result of anything that a dealer can do: exact where it can be listed, and otherwise sampled."""

import contextlib
import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from random import Random
from typing import Any, TypeVar

from scipy.stats import binom

from designkit import stats
from designkit.base.errors import BrokenGameError, SettingError, TooLargeError, whole_number
from designkit.base.words import counted
from designkit.engine.session import Session
from designkit.lab.chance.distribution import Distribution, as_value
from designkit.lab.study import Stream, study
from designkit.play.playthrough import fresh_seed
from designkit.rules.branching import ExhaustiveDealer
from designkit.rules.chance import BITS
from designkit.rules.dealer import Dealer, SeededDealer, pick_with
from designkit.rules.unordered import Hand, OffScript, Reciter, Script, Tracer, hands_in, most_ways, scripts

T = TypeVar("T")
Action = Callable[[Dealer], Any]
SAMPLES, MOST_WAYS = 100_000, 3_000_000
_TRACES, _QUICK_WAYS, _FIRST_SAMPLES, _WITNESSES, _SWAPS_A_PLACE = 200, 60_000, 20_000, 12, 400
_NEGLIGIBLE, _LEFT_OUT, _ORDERED_COST = 1e-14, 1e-9, 8


class _Lender(Dealer):
    """Passes draws on, and afterwards puts back what was taken, so that a deck made outside the function stays whole."""

    def __init__(self) -> None:
        self.dealer: Dealer
        self._lent: dict[int, tuple[Any, Any]] = {}

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        return self.dealer.pick(verb, options, weights)

    def shuffled(self, items: Any) -> list[Any]:
        return self.dealer.shuffled(items)

    def draw(self, pile: list[T] | dict[T, int]) -> T:
        if id(pile) not in self._lent and isinstance(pile, list | dict):
            self._lent[id(pile)] = pile, pile.copy()
        return self.dealer.draw(pile)

    def result(self, action: Action, dealer: Dealer) -> Hashable:
        self.dealer = dealer
        try:
            return as_value(action(self))
        finally:
            for pile, before in self._lent.values():
                pile.clear()
                pile.extend(before) if isinstance(pile, list) else pile.update(before)
            self._lent.clear()


class _Negligible(BaseException):
    pass


class _Pruning(ExhaustiveDealer):
    """Gives up a line that is too unlikely to matter, so that dice which explode can be listed."""

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        if self.chance < _NEGLIGIBLE:
            raise _Negligible
        return super().pick(verb, options, weights)


class _Reckoner:
    def __init__(self, session: Session, action: Action, samples: int, most: int, seed: int) -> None:
        self.run, self.samples, self.most, self.rng = partial(_Lender().result, action), samples, most, Random(seed)
        self.seen: Counter[Hashable] = Counter()
        self.listed: Distribution | None = None
        self.session = session
        self.reciter = Reciter()

    def result(self) -> Distribution:
        count = self.seen.total()
        why = "it was stopped" if self.session.is_stopped else "there are too many ways to list"
        source = f"Sampled {counted(count, 'time')}, since {why}; a rarer result may be missing"
        z = stats.Z if self.session.is_finished else stats.anytime_z(count)
        return self.listed or Distribution(
            {value: times / count for value, times in self.seen.items()}, count, source, z
        )

    def _sample(self, until: int) -> Iterator[None]:
        dealer = SeededDealer(partial(self.rng.getrandbits, BITS))
        for _ in range(until - self.seen.total()):
            self.seen[self.run(dealer)] += 1
            yield

    def _trace(self) -> tuple[Tracer, Hashable]:
        tracer = Tracer(lambda options, weights: pick_with(self.rng.getrandbits(BITS), len(options), weights))
        return tracer, self.run(tracer)

    def _recite(self, script: Script) -> Hashable:
        self.reciter.values = values = iter(script)
        result = self.run(self.reciter)
        for _ in values:
            raise OffScript
        return result

    def _in_order(self, most: int) -> Iterator[None]:
        """Every way that the draws can fall, which assumes nothing."""
        chances = defaultdict[Hashable, float](float)
        with contextlib.suppress(TooLargeError):
            for ways, dealer in enumerate(_Pruning(most).each_way(), 1):
                value: Hashable = _Negligible
                with contextlib.suppress(_Negligible):
                    value = self.run(dealer)
                chances[value] += dealer.chance
                is_hopeless = ways % 1000 == 0 and ways > 20 * most * sum(chances.values())
                if is_hopeless or chances.get(_Negligible, 0) > _LEFT_OUT:
                    return
                yield
            rest = ", but for lines with a total chance under one in a billion" * bool(chances.pop(_Negligible, 0))
            self.listed = Distribution(chances, None, f"Exact, from {counted(ways, 'way')} that chance can fall{rest}")

    def _swaps_freely(self, witnesses: Sequence[tuple[Script, Hashable]], at: int) -> bool:
        return all(
            self._recite([*script[: at - 1], script[at], script[at - 1], *script[at + 1 :]]) == value
            for script, value in witnesses
        )

    def _hands(self) -> list[Hand]:
        """Raises OffScript unless it always makes the same draws. Each result is tried, the rare as much as the common."""
        traces = [self._trace() for _ in range(_TRACES)]
        if any(tracer.shape != traces[0][0].shape for tracer, _ in traces) or not traces[0][0].shape:
            raise OffScript
        witnesses = [(tracer.script, value) for tracer, value in traces]
        return hands_in(traces[0][0].shape, partial(self._swaps_freely, witnesses))

    def _without_order(self, hands: list[Hand]) -> Iterator[None]:
        chances, witnesses, ways = defaultdict[Hashable, float](float), defaultdict[Hashable, list[Script]](list), 0
        for ways, (script, chance) in enumerate(scripts(hands, self.rng), 1):
            chances[value := self._recite(script)] += chance
            if len(witnesses[value]) < _WITNESSES or not ways % 997:
                witnesses[value].append(script)
            yield
        rarest = sorted(chances, key=chances.__getitem__)
        tried = [(script, value) for value in rarest for script in witnesses[value][: 5 * _WITNESSES]][:_SWAPS_A_PLACE]
        shape = [hand.source for hand in hands for _ in range(hand.size)]
        again = hands_in(shape, partial(self._swaps_freely, tried))
        is_inner = {sum(hand.size for hand in again[:at]) for at in range(len(again))} <= {
            sum(hand.size for hand in hands[:at]) for at in range(len(hands))
        }
        # With one result there was nothing to try the order on.
        if is_inner and len(chances) > 1 and self._fits_the_sample(chances):
            source = f"Exact, from {counted(ways, 'way')} that chance can fall, if order does not matter, as no trial found it to"
            self.listed = Distribution(chances, None, source)

    def _fits_the_sample(self, chances: dict[Hashable, float]) -> bool:
        values = list(dict.fromkeys([*chances, *self.seen]))
        seen, expected = [self.seen[value] for value in values], [min(1, chances.get(value, 0)) for value in values]
        tails = (
            binom.cdf(seen, self.seen.total(), expected),
            binom.sf([n - 1 for n in seen], self.seen.total(), expected),
        )
        return bool(min(tail.min() for tail in tails) > 1e-6 / len(values))

    def _stages(self) -> Iterator[tuple[Iterator[None], int]]:
        """Each with about how many steps it has."""
        yield self._sample(min(self.samples, _TRACES)), _TRACES
        yield self._in_order(min(self.most, _QUICK_WAYS)), _QUICK_WAYS
        yield self._sample(min(self.samples, _FIRST_SAMPLES)), _FIRST_SAMPLES
        with contextlib.suppress(OffScript):
            if (ways := most_ways(hands := self._hands())) <= self.most:
                yield self._without_order(hands), ways
        if (most := self.most // _ORDERED_COST) > _QUICK_WAYS:
            yield self._in_order(most), most
        yield self._sample(self.samples), self.samples

    def stream(self) -> Stream[Distribution]:
        for stage, steps in self._stages():
            with contextlib.suppress(OffScript):
                for step, _ in enumerate(stage):
                    if not step % 500:
                        yield min(1, step / steps), self.result
            if self._takes_outside_chance():
                raise BrokenGameError(
                    "The same draws gave different results. Take all chance from the dealer, and keep nothing between calls."
                )
            if self.listed:
                break
        yield 1.0, self.result

    def _takes_outside_chance(self) -> bool:
        """Whether the same draws give different results."""
        twice = [[self.run(SeededDealer(partial(Random(at).getrandbits, BITS))) for at in range(20)] for _ in range(2)]
        return twice[0] != twice[1]


@study
def probability(
    session: Session,
    action: Action,
    *,
    samples: int = SAMPLES,
    max_ways: int = MOST_WAYS,
    seed: int | None = 1,
    progress: bool = True,
) -> Stream[Distribution]:
    """The chance of each value that a function of the dealer gives. An interrupt keeps a sample.

    It is exact if there are at most `max_ways` ways to list, and otherwise from that many `samples`.
    `action` is the function. `seed` and `progress` are as for `simulate`.
    """
    if not callable(action) or (inspect.isfunction(action) and not inspect.signature(action).parameters):
        raise SettingError(
            f"This needs a function of the dealer, as in lambda dealer: dealer.roll(6) + dealer.roll(6), not {action!r:.60}."
        )
    return _Reckoner(
        session, action, whole_number("samples", samples), whole_number("max_ways", max_ways), fresh_seed(seed)
    ).stream()
