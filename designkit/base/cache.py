"""A cache for a game's inner loop. A hit is one dict look-up."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")
_MOST_ANSWERS = 100_000


class Answers(dict[K, V]):
    """Works out a value when its key is first asked for."""

    def __init__(self, work_out: Callable[[K], V]) -> None:
        self.work_out = work_out

    def __missing__(self, key: K) -> V:
        if len(self) > _MOST_ANSWERS:
            self.clear()
        self[key] = answer = self.work_out(key)
        return answer


def remembered(work_out: Callable[[K], V]) -> Callable[[K], V]:
    return Answers(work_out).__getitem__
