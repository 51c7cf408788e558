"""Breaks into a thread that is stuck in a designer's code, or that was told to stop and is still in it.

It looks at the thread's stack from outside, so the loop that plays pays nothing for being watched.
"""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Self

from designkit.base.errors import EndlessTurnError, place_of
from designkit.bots import Search
from designkit.play.batch import Stopped, Stuck
from designkit.rules.game import Game
from designkit.rules.referee import stuck_message

TICK = 0.2
_CALLS = frozenset({"setup", "moves", "play", "metrics", "seat_metrics", "standing", "redeal", "label", "ask"})
_DEBUGGERS = ("bdb.py", "pydevd.py")
_watches: dict[int, list["Watch"]] = {}
_changed = threading.Condition()
_patrolling = False


class Watch:
    """Within it, a call of the rules or of a bot gets `Stuck` when it has gone on too long, or `Stopped` on `stop`.

    `beat` is called a few times a second, so long as calls keep returning.
    """

    def __init__(
        self,
        game: Game | None,
        stop: threading.Event | None = None,
        seconds: float | None = None,
        beat: Callable[[], None] = lambda: None,
    ) -> None:
        self._game, self._stop, self._beat = game, stop, beat
        self._most_ticks = (seconds or (game or Game).stuck_after) / TICK
        self._ages: dict[FrameType, int] = {}
        """In ticks and not by the clock, which runs on while a laptop sleeps."""

    def __enter__(self) -> Self:
        global _patrolling
        self._base = sys._getframe(1)
        with _changed:
            _watches.setdefault(threading.get_ident(), []).append(self)
            if not _patrolling:
                _patrolling = True
                threading.Thread(target=_patrol, name="designkit watchdog", daemon=True).start()
            _changed.notify()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        with _changed:
            mine = _watches[threading.get_ident()]
            mine.remove(self)
            if not mine:
                del _watches[threading.get_ident()]
        del self._base, self._ages
        if isinstance(error, Stuck):
            raise EndlessTurnError(stuck_message(self._game) + place_of(error)) from error

    def _look(self, frame: FrameType | None) -> type[BaseException] | None:
        calls, within_search, busy = list[FrameType](), False, False
        while frame is not None and frame is not self._base:
            code = frame.f_code
            if code.co_filename.endswith(_DEBUGGERS):  # Someone is looking at a breakpoint.
                calls, busy = [], False
                break
            busy |= code.co_name in _CALLS
            within_search |= code is Search.__call__.__code__  # It may be slow, but its iterations run out.
            if code.co_name in _CALLS and not within_search:
                calls.append(frame)
            frame = frame.f_back
        self._ages = {call: self._ages.get(call, 0) + 1 for call in calls}
        age = max(self._ages.values(), default=0)
        if age <= 1:
            self._beat()
        if busy and self._stop and self._stop.is_set():
            return Stopped
        return Stuck if age > self._most_ticks else None


def _look_round() -> None:
    frames = sys._current_frames()
    for thread, watches in _watches.items():
        if error := watches[-1]._look(frames.get(thread)):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))


def _patrol() -> None:
    while True:
        time.sleep(TICK)
        with _changed:
            _changed.wait_for(lambda: _watches)
            _look_round()
