"""The exhaustive dealer: runs an action again for each way that its chance can fall."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from designkit.base.errors import TooLargeError
from designkit.rules.dealer import Dealer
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
        index = self.forks[depth][self.taken[depth]][0]
        self.draws.append(options[index])
        return index

    def advance(self) -> bool:
        """Sets up the next branch; False when there is none."""
        self.draws = []
        while self.taken and self.taken[-1] + 1 == len(self.forks[-1]):
            self.taken.pop()
            self.forks.pop()
        if self.taken:
            self.taken[-1] += 1
        return bool(self.taken)


def _fork(options: Sequence[Any], weights: Sequence[float] | None) -> _Fork:
    """Equal options are one result, since a pile has no order."""
    merged: dict[Hashable, list[Any]] = {}
    for index, option in enumerate(options):
        if weight := 1 if weights is None else weights[index]:
            merged.setdefault(frozen(option), [index, 0])[1] += weight
    total = sum(weight for _, weight in merged.values())
    return [(index, weight / total) for index, weight in merged.values()]


def _too_wide(widest: int) -> TooLargeError:
    return TooLargeError(f"its chance can fall more than {widest:,} ways at once")


def branches(action: Callable[[Dealer], Any], widest: int) -> Iterator[Branch]:
    dealer = ExhaustiveDealer(widest)
    for _ in range(widest):
        result, probability = action(dealer), 1.0
        for fork, taken in zip(dealer.forks, dealer.taken, strict=True):
            probability *= fork[taken][1]
        yield Branch(probability, result, tuple(dealer.draws))
        if not dealer.advance():
            return
    raise _too_wide(widest)
