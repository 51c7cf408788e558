"""The clock that every budget is read from. A test replaces `now`."""

import time
from collections.abc import Callable, Iterator

now: Callable[[], float] = time.perf_counter


class Pace:
    """When to show or save a result again. A slow one is made less often, to take at most a tenth of the time."""

    def __init__(self, first: float, every: float) -> None:
        self.due, self.every = now() + first, every

    def now(self) -> Iterator[None]:
        """Loop over it: the body runs once if it is time, and is timed."""
        if (began := now()) >= self.due:
            yield
            self.due = now() + max(self.every, 9 * (now() - began))
