"""Long work as a stream of results, so that a cell and a widget can both show it, and stop it without loss."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

from tqdm.auto import tqdm

from designkit.base.errors import SimulationError
from designkit.engine.job import Job
from designkit.engine.pace import Pace
from designkit.engine.scheduler import advance
from designkit.lab.result import Result

R = TypeVar("R", bound=Result)
Stream = Generator[tuple[float, Callable[[], R]], None, None]
"""Yields how far the work is, from 0 to 1, and how to get the result so far."""
Study = Callable[[threading.Event], Stream[R]]
"""Work that has not begun. Setting the event stops it."""
_QUIET_SECONDS = 2.0


def together(jobs: Sequence[Job], result: Callable[[bool], R], workers: Any = None) -> Study[R]:
    """Plays jobs side by side. `result` is told whether they were stopped short."""

    def study(stop: threading.Event) -> Stream[R]:
        def so_far() -> R:
            return result(stop.is_set() and any(job.played < job.wanted for job in jobs))

        for _ in advance(jobs, workers, stop):
            if all(job.played for job in jobs):
                yield sum(job.played for job in jobs) / sum(job.wanted for job in jobs), so_far
        if all(job.played for job in jobs):
            yield 1.0, so_far

    return study


class _Meter:
    """A progress bar and, in a notebook, the verdict so far. Neither is left behind."""

    def __init__(self, verdicts: bool) -> None:
        self.bar: Any = None
        self.shown: Any = None
        self.began, self.pace = time.perf_counter(), Pace(_QUIET_SECONDS, 1.5)
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self.verdicts = verdicts and hasattr(shell, "kernel")

    def update(self, done: float, result: Callable[[], Result]) -> None:
        if self.bar is None and time.perf_counter() - self.began > _QUIET_SECONDS:
            self.bar = tqdm(
                total=1000,
                initial=int(1000 * done),
                leave=False,
                bar_format="{l_bar}{bar}| {remaining} left",
                disable=None,  # Only a terminal or a notebook can redraw it; a log would fill with copies.
            )
        if self.bar is not None:
            self.bar.update(int(1000 * done) - self.bar.n)
        for _ in self.pace.now() if self.verdicts else ():
            from IPython.display import display

            words = {"text/html": f'<div style="opacity:.6">So far:{result().verdict_html()}</div>'}
            if self.shown:
                self.shown.update(words, raw=True)
            else:
                self.shown = display(words, raw=True, display_id=True)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.n = self.bar.total  # In a notebook, tqdm leaves an unfinished bar behind, in red.
            self.bar.close()
        if self.shown:
            self.shown.update({}, raw=True)


def _if_any(so_far: Callable[[], R] | None) -> R | None:
    """The failure that is being reported may also spoil the result, and is the more useful news."""
    with contextlib.suppress(Exception):
        return so_far() if so_far else None
    return None


def complete(study: Study[R], progress: bool = True, verdicts: bool = True) -> R:
    """Runs a study here and now. An interrupt returns the result so far, and an error holds it as `.result`."""
    stop, latest = threading.Event(), None
    try:
        with contextlib.closing(_Meter(verdicts)) as meter, contextlib.closing(study(stop)) as updates:
            for done, latest in updates:
                if progress:
                    meter.update(done, latest)
    except KeyboardInterrupt:
        stop.set()
        if latest is None:
            raise
    except SimulationError as error:
        stop.set()
        error.result = _if_any(latest)
        if error.result is not None:
            error.args = (f"{error}\nThe error's .result has the games before it: sys.last_value.result",)
        raise
    assert latest
    return latest()
