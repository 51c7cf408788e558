"""Breaks into a thread that is stuck in a designer's code, or that is still at work after Stop or the end of its time.

It looks at the thread's stack from outside, so the loop that plays pays nothing for being watched.
"""

import ctypes
import gc
import inspect
import os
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

TICK = 0.1
_CALLS = frozenset({"setup", "moves", "play", "metrics", "seat_metrics", "standing", "teams", "redeal", "label", "ask"})
_DEBUGGERS = ("bdb.py", "pydevd.py")
_DELICATE = (*(os.path.join(os.path.dirname(__file__), name) for name in ("session", "watchdog")), "<frozen importlib")
"""Code that holds locks or workers, and so is left to finish."""
_watches: dict[int, list["Watch"]] = {}
_changed = threading.Condition()
_patrolling = False


class Watch:
    """Within it, a call of the rules or of a bot gets `Stuck` when it has gone on too long.
    Once `is_over` is true, the block is broken into and left, and the code after it goes on.

    `beat` is called a few times a second, so long as calls keep returning.
    """

    def __init__(
        self,
        game: Game | None,
        is_over: Callable[[], bool] = bool,
        seconds: float | None = None,
        beat: Callable[[], None] = lambda: None,
    ) -> None:
        self._game, self._is_over, self._beat, self._ticks_over = game, is_over, beat, 0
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

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        with _changed:
            mine = _watches[threading.get_ident()]
            mine.remove(self)
            if not mine:
                del _watches[threading.get_ident()]
        del self._base, self._ages
        if isinstance(error, Stuck):
            raise EndlessTurnError(stuck_message(self._game) + place_of(error)) from error
        return isinstance(error, Stopped) and self._is_over()

    def _look(self, frame: FrameType | None, is_over: bool) -> type[BaseException] | None:
        calls, within_search, is_in_a_call, is_delicate = list[FrameType](), False, False, False
        while frame is not self._base:
            if frame is None or frame.f_code.co_filename.endswith(_DEBUGGERS):  # Someone is looking at a breakpoint.
                self._ages = {}
                self._beat()
                return None
            code = frame.f_code
            is_a_call = code.co_name in _CALLS and not (code.co_name == "play" and code.co_flags & inspect.CO_GENERATOR)
            is_in_a_call, is_delicate = is_in_a_call or is_a_call, is_delicate or code.co_filename.startswith(_DELICATE)
            within_search |= code is Search.__call__.__code__  # It may be slow, but its iterations run out.
            if is_a_call and not within_search:
                calls.append(frame)
            frame = frame.f_back
        self._ages = {call: self._ages.get(call, 0) + 1 for call in calls}
        age = max(self._ages.values(), default=0)
        if age <= 1:
            self._beat()
        self._ticks_over += is_over
        # Our own code gets a tick in which to end by itself.
        if self._ticks_over > (0 if is_in_a_call else 1) and (is_in_a_call or not is_delicate):
            return Stopped
        return Stuck if age > self._most_ticks else None


def _frames() -> dict[int, FrameType]:
    """In Python 3.11, a collection that begins within this call can freeze the whole process (CPython's issue 106883)."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return sys._current_frames()
    finally:
        if was_collecting:
            gc.enable()


def _look_round() -> None:
    frames = _frames()
    for thread, watches in _watches.items():
        if error := watches[-1]._look(frames.get(thread), any(each._is_over() for each in watches)):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))


def _patrol() -> None:
    while True:
        time.sleep(TICK)
        with _changed:
            _changed.wait_for(lambda: _watches)
            _look_round()
