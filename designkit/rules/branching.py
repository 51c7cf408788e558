"""The exhaustive dealer: runs an action again for each way that its chance can fall."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, Self

from designkit.base.errors import TooLargeError
from designkit.rules.dealer import Dealer, Event
from designkit.rules.state import frozen

_Fork = list[tuple[int, float]]
"""The distinct results of one draw: the index of each, and its chance."""


class Branch(NamedTuple):
    probability: float
    result: Any
    draws: tuple[Any, ...]


class ExhaustiveDealer(Dealer):
    """Follows `taken` through the forks that it knows, and takes the first way at any new one."""

    def __init__(self, widest: int) -> None:
        self.widest = widest
        self.forks: list[_Fork] = []
        self.taken: list[int] = []
        self.draws: list[Any] = []
        self.events: list[Event] = []
        self.chance = 1.0
        """Of the draws so far."""

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        depth = len(self.draws)
        if depth == len(self.forks):
            # Each way not yet taken is at least one more branch, so a long chain of draws is refused early.
            if (
                len(options) > 100 * self.widest
                or sum(len(fork) - 1 - at for fork, at in zip(self.forks, self.taken, strict=True)) > self.widest
                or depth > self.widest
            ):
                raise _too_wide(self.widest)
            self.forks.append(_fork(options, weights))
            self.taken.append(0)
        index, chance = self.forks[depth][self.taken[depth]]
        self.chance *= chance
        self.draws.append(options[index])
        return index

    def announce(self, kind: str, /, seat: int | None = None, **details: Any) -> None:
        self.events.append(Event(kind, seat, details))

    def each_way(self) -> Iterator[Self]:
        """Itself, set up for each branch in turn. The same action is to be run with it every time."""
        taken, forks = self.taken, self.forks
        for _ in range(self.widest):
            yield self
            while taken and taken[-1] + 1 == len(forks[-1]):
                del taken[-1], forks[-1]
            if not taken:
                return
            taken[-1] += 1
            self.draws, self.events, self.chance = [], [], 1.0
        raise _too_wide(self.widest)


def _fork(options: Sequence[Any], weights: Sequence[float] | None) -> _Fork:
    """Equal options are one result, since a pile has no order."""
    if type(options) is range and weights is None:
        return [(index, 1 / len(options)) for index in range(len(options))]
    merged: dict[Hashable, list[Any]] = {}
    for index, option in enumerate(options):
        if weight := 1 if weights is None else weights[index]:
            merged.setdefault(frozen(option), [index, 0])[1] += weight
    total = sum(weight for _, weight in merged.values())
    return [(index, weight / total) for index, weight in merged.values()]


def _too_wide(widest: int) -> TooLargeError:
    return TooLargeError(f"its chance can fall more than {widest:,} ways at once")


def branches(action: Callable[[Dealer], Any], widest: int) -> Iterator[Branch]:
    for dealer in ExhaustiveDealer(widest).each_way():
        result = action(dealer)
        yield Branch(dealer.chance, result, tuple(dealer.draws))
