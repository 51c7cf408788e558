"""A study running behind a widget, while the notebook stays usable."""

import atexit
import contextlib
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any

from designkit.base.errors import SimulationError
from designkit.engine.pace import Pace
from designkit.engine.watchdog import Watch
from designkit.lab.result import Result
from designkit.lab.study import Study
from designkit.play.batch import Stopped

Frame = dict[str, Any]
_under_way: weakref.WeakSet["Background"] = weakref.WeakSet()


class Background:
    """`draw` makes a frame of each result so far, with the progress or None at the end; `show` then takes both."""

    def __init__(
        self,
        lock: Any,
        draw: Callable[[Result | None, float | None], Frame],
        show: Callable[[Result | None, Frame], None],
        fail: Callable[[BaseException], None],
    ) -> None:
        self._lock, self._draw, self._show, self._fail = lock, draw, show, fail
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, study: Study[Any]) -> None:
        """Takes the place of any work that is under way."""
        with self._lock:
            self.abandon()
            self._thread = threading.Thread(target=self._run, args=(study, self._stop), daemon=True)
            self._thread.start()
            _under_way.add(self)

    def stop(self) -> None:
        """What has been done so far is still shown."""
        self._stop.set()

    def abandon(self) -> None:
        self._stop.set()
        self._stop = threading.Event()

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def _run(self, study: Study[Any], stop: threading.Event) -> None:
        pace, latest = Pace(first=0.1, every=0.4), None
        try:
            with contextlib.suppress(Stopped), Watch(None, stop), contextlib.closing(study(stop)) as updates:
                for done, latest in updates:
                    for _ in pace.now():
                        self._deliver(latest, done, stop)
            self._deliver(latest, None, stop)
        except (Exception, SystemExit) as error:
            if latest and isinstance(error, SimulationError):
                stop.set()
                with contextlib.suppress(Exception):  # The failure is the more useful news.
                    self._deliver(latest, None, stop)
            with self._lock:
                if stop is self._stop:
                    self._fail(error)

    def _deliver(self, make: Callable[[], Result] | None, progress: float | None, stop: threading.Event) -> None:
        if stop is self._stop:
            result = make() if make else None
            frame = self._draw(result, progress)
            with self._lock:
                if stop is self._stop:
                    self._show(result, frame)


@atexit.register
def _stop_all() -> None:
    """A thread that is still in pandas or pyarrow while Python exits can abort the process."""
    for work in list(_under_way):
        work.abandon()
    until = time.perf_counter() + 2
    for work in list(_under_way):
        work.wait(max(0, until - time.perf_counter()))
