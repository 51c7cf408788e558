"""A study running behind a widget, while the notebook stays usable."""

import atexit
import contextlib
import threading
import weakref
from collections.abc import Callable
from typing import Any

from designkit.base.clock import Pace
from designkit.base.errors import SimulationError
from designkit.lab.result import Result
from designkit.lab.study import Study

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
        self._study: Study[Any] | None = None
        self._thread: threading.Thread | None = None

    def start(self, study: Study[Any]) -> None:
        """Takes the place of any work that is under way."""
        with self._lock:
            self.abandon()
            self._study, self._thread = study, threading.Thread(target=self._run, args=(study,), daemon=True)
            self._thread.start()
            _under_way.add(self)

    def stop(self) -> None:
        """What has been done so far is still shown."""
        if study := self._study:
            study.session.stop()

    @property
    def is_stopped(self) -> bool:
        return bool(self._study and self._study.session.is_stopped)

    def abandon(self) -> None:
        self.stop()
        self._study = None

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def _run(self, study: Study[Any]) -> None:
        pace, latest = Pace(first=0.1, every=0.4), None
        try:
            with contextlib.closing(study.__iter__()) as updates:
                for done, latest in updates:
                    for _ in pace.now():
                        self._deliver(latest, done, study)
            self._deliver(latest, None, study)
        except (Exception, SystemExit) as error:
            if latest and isinstance(error, SimulationError):
                study.session.stop()
                with contextlib.suppress(Exception):  # The failure is the more useful news.
                    self._deliver(latest, None, study)
            with self._lock:
                if study is self._study:
                    self._fail(error)

    def _deliver(self, make: Callable[[], Result] | None, progress: float | None, study: Study[Any]) -> None:
        # The last result is made even if nobody wants it, since making it is what keeps a trained bot.
        result = make() if make and (study is self._study or progress is None) else None
        if study is self._study:
            frame = self._draw(result, progress)
            with self._lock:
                if study is self._study:
                    self._show(result, frame)


@atexit.register
def _stop_all() -> None:
    """A thread that is still in pandas or pyarrow while Python exits can abort the process."""
    for work in list(_under_way):
        work.abandon()
    for work in list(_under_way):
        work.wait(2)
