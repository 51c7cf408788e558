"""How often to show or save work in progress."""

import time
from collections.abc import Iterator


class Pace:
    """When to show or save a result again. A slow one is made less often, to take at most a tenth of the time."""

    def __init__(self, first: float, every: float) -> None:
        self.due, self.every = time.perf_counter() + first, every

    def now(self) -> Iterator[None]:
        """Loop over it: the body runs once if it is time, and is timed."""
        if (began := time.perf_counter()) >= self.due:
            yield
            self.due = time.perf_counter() + max(self.every, 9 * (time.perf_counter() - began))
