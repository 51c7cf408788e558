"""The progress bar of work in a cell or at the command line."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

from tqdm.auto import tqdm

from designkit.base import clock

QUIET_SECONDS = 2.0


@contextlib.contextmanager
def progress_bar(words: str = "") -> Iterator[Callable[[float], None]]:
    """Gives a function of how far the work is. Short work gets no bar, nor does a widget's, and none is left behind."""
    bar: Any = None
    due, is_hidden = clock.now() + QUIET_SECONDS, threading.current_thread().daemon

    def show(done: float) -> None:
        nonlocal bar
        steps = int(1000 * min(1, done))
        if bar is not None:
            bar.update(steps - bar.n)
        elif clock.now() > due and not is_hidden:
            # With disable=None it shows only in a terminal or a notebook; a log would fill with copies.
            shape = "{l_bar}{bar}| {remaining} left"
            bar = tqdm(desc=words, total=1000, initial=steps, leave=False, bar_format=shape, disable=None)

    try:
        yield show
    finally:
        if bar is not None:
            bar.n = bar.total  # In a notebook, tqdm leaves an unfinished bar behind, in red.
            bar.close()
