"""Listing hands and handfuls of dice without their order, which makes 311 million deals of five cards 2.6 million."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice
from math import comb, factorial, prod
from random import Random
from typing import Any, NamedTuple, TypeVar

from designkit.rules.dealer import Dealer, in_order
from designkit.rules.state import frozen

T = TypeVar("T")
Script = list[Any]
"""The value of each draw, in turn."""


class Source(NamedTuple):
    """A pile as it was at its first draw; or a die, which has no `pile` number and never runs out."""

    options: tuple[Any, ...]
    weights: tuple[float, ...]
    pile: int | None

    @classmethod
    def of(cls, options: Sequence[Any], weights: Sequence[float] | None, pile: int | None) -> "Source":
        merged: dict[Hashable, list[Any]] = {}
        for at, option in enumerate(options):
            if weight := 1 if weights is None else weights[at]:
                merged.setdefault(frozen(option), [option, 0])[1] += weight
        return cls(tuple(each[0] for each in merged.values()), tuple(each[1] for each in merged.values()), pile)


class Tracer(Dealer):
    """Plays by `choose_at`, and notes the source and the value of each draw."""

    def __init__(self, choose_at: Callable[[Sequence[Any], Sequence[float] | None], int]) -> None:
        self.choose_at = choose_at
        self.shape: list[Source] = []
        self.script: Script = []
        self._piles: dict[int, tuple[Any, Source]] = {}
        self._pile: Any = None

    def draw(self, pile: list[T] | dict[T, int]) -> T:
        self._pile = pile
        return super().draw(pile)

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        pile, self._pile = self._pile, None
        if pile is None:
            source = Source.of(options, weights, None)
        else:
            if id(pile) not in self._piles:
                self._piles[id(pile)] = pile, Source.of(options, weights, len(self._piles))
            source = self._piles[id(pile)][1]
            if sum(weights or [len(options)]) != sum(source.weights) - sum(each is source for each in self.shape):
                raise OffScript  # Something else was put into the pile, or taken out.
        index = self.choose_at(options, weights)
        self.shape.append(source)
        self.script.append(options[index])
        return index


class OffScript(BaseException):
    """The draws were not those of every other time. Not an Exception, which the function might swallow."""


class Reciter(Dealer):
    """Gives a script's values, and checks that each could have come."""

    values: Iterator[Any]

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        try:
            return options.index(next(self.values))
        except (ValueError, StopIteration):
            raise OffScript from None

    def draw(self, pile: list[T] | dict[T, int]) -> T:
        if type(pile) is not list:
            return super().draw(pile)
        try:
            pile.remove(item := next(self.values))
        except (ValueError, StopIteration):
            raise OffScript from None
        return item

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return list(islice(self.values, len(in_order(items))))


class Hand(NamedTuple):
    """Draws in a row from one source, whose order is taken not to matter."""

    source: Source
    size: int


def hands_in(shape: Sequence[Source], swaps_freely: Callable[[int], bool]) -> list[Hand]:
    """`swaps_freely(n)` says whether draw n and the one before it can change places."""
    hands: list[Hand] = []
    for at, source in enumerate(shape):
        is_more = bool(hands) and hands[-1].source == source and swaps_freely(at)
        hands.append(Hand(source, hands.pop().size + 1 if is_more else 1))
    return hands


def most_ways(hands: Sequence[Hand]) -> int:
    """No more than this will be listed."""
    ways, drawn = 1, dict[int, int]()
    for source, size in hands:
        kinds = comb(len(source.options) + size - 1, size)
        if source.pile is not None:
            kinds = min(kinds, comb(int(sum(source.weights)) - drawn.get(source.pile, 0), size))
            drawn[source.pile] = drawn.get(source.pile, 0) + size
        ways *= kinds
    return ways


def _rolls(source: Source, size: int) -> Iterator[tuple[Sequence[int], float]]:
    total = sum(source.weights)
    for places in combinations_with_replacement(range(len(source.options)), size):
        orders = factorial(size) // prod(factorial(places.count(at)) for at in set(places))
        yield places, orders * prod(source.weights[at] / total for at in places)


def _counted(left: Sequence[int], size: int, at: int = 0) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each hand of that size, and the number of ways to pick its cards."""
    if not size:
        yield (), 1
        return
    beyond = sum(left[at:])
    for first in range(at, len(left)):
        beyond -= left[first]
        for copies in range(max(1, size - beyond), min(size, left[first]) + 1):
            for rest, ways in _counted(left, size - copies, first + 1):
                yield (first,) * copies + rest, ways * comb(left[first], copies)
        if beyond < size:
            return


def _deals(left: Sequence[int], size: int) -> Iterator[tuple[Sequence[int], float]]:
    deals = comb(sum(left), size)
    if max(left) > 1:
        return ((places, ways / deals) for places, ways in _counted(left, size))
    return ((places, 1 / deals) for places in combinations([at for at, count in enumerate(left) if count], size))


def scripts(
    hands: Sequence[Hand], rng: Random, piles: dict[int, list[int]] | None = None
) -> Iterator[tuple[Script, float]]:
    """Every way, and its chance. Each hand comes in some random order, so that none is favoured if order does matter."""
    (source, size), rest, piles = hands[0], hands[1:], piles or {}
    left = piles.get(source.pile, list(map(int, source.weights))) if source.pile is not None else []
    orders, options = [rng.sample(range(size), size) for _ in range(61 if size > 1 else 1)], source.options
    for number, (places, chance) in enumerate(_deals(left, size) if left else _rolls(source, size)):
        script = [options[places[at]] for at in orders[number % len(orders)]]
        if not rest:
            yield script, chance
            continue
        after = left.copy()
        for at in places if left else ():
            after[at] -= 1
        if len(rest) == 1 and rest[0] == (source, sum(after)):  # All that a shuffle has left.
            yield script + [option for option, count in zip(options, after, strict=True) for _ in range(count)], chance
            continue
        for more, further in scripts(rest, rng, piles if source.pile is None else piles | {source.pile: after}):
            yield script + more, chance * further
