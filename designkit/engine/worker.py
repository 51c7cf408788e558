"""What runs in a worker, whether it is one of our pool's or a cluster's."""

import atexit
import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.shared_memory import SharedMemory
from struct import Struct
from typing import Any, NamedTuple

import psutil

from designkit.engine.packing import Opened, PackedMatch
from designkit.engine.watchdog import TICK, Watch
from designkit.play.batch import play_batch, prepare_worker
from designkit.play.fingerprint import is_own_module
from designkit.play.match import Match

Task = Callable[[Any], Any]
"""Other work on a match, done in place of its games."""
GAME, BEATS, RUN = range(3)
"""Places in the pulse, which a worker shares with its parent: the game in hand or -1, signs of life, and whom it serves."""
PULSE = Struct("3q")
_MOST_OPEN = 512
_shared: Any = None
_pulse: Any = None
_at_start: set[str] = set()
_this_thread = threading.local()
"""A cluster's worker may run several threads, and a designer's bot may keep notes."""
_stops: dict[str, threading.Event] = {}


class Stretch(NamedTuple):
    """Some games of the match at that place in a list of work, or a task on it."""

    place: int
    start: int
    end: int
    task: Task | None = None
    derive: Callable[[Match], Match] | None = None

    def result(self, match: Match, pulse: Any = None) -> Any:
        if self.task:
            return self.task(match)
        return play_batch(self.derive(match) if self.derive else match, self.start, self.end, pulse)


class Surroundings(NamedTuple):
    """What a game can read of its process, which a warm worker has as it was long ago."""

    folder: str
    path: list[str]
    environment: dict[str, str]
    recursion: int

    @classmethod
    def here(cls) -> "Surroundings":
        return cls(os.getcwd(), list(sys.path), dict(os.environ), sys.getrecursionlimit())


def start(pulse: str, parent: int) -> None:
    global _shared, _pulse
    prepare_worker()
    try:
        _shared = SharedMemory(pulse)
    except FileNotFoundError:  # It was dismissed while it was starting.
        os._exit(0)
    _pulse = _shared.buf.cast("q")
    atexit.register(_pulse.release)
    _at_start.update(sys.modules)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(2 * TICK)
    os._exit(0)


def settle_in(surroundings: Surroundings) -> None:
    """Begins a run, with nothing left of the last."""
    with contextlib.suppress(OSError):
        os.chdir(surroundings.folder)
    sys.path[:] = surroundings.path
    if os.environ != surroundings.environment:
        os.environ.clear()
        os.environ.update(surroundings.environment)
    sys.setrecursionlimit(max(surroundings.recursion + 50, sys.getrecursionlimit()))
    for name in [name for name in sys.modules if name not in _at_start and is_own_module(name)]:
        del sys.modules[name]


def _opened(packed_match: PackedMatch) -> Opened:
    if getattr(_this_thread, "session", None) != packed_match.session or len(_this_thread.opened) > _MOST_OPEN:
        _this_thread.session, _this_thread.opened = packed_match.session, {}
    if packed_match.name not in _this_thread.opened:
        _this_thread.opened[packed_match.name] = Opened(packed_match)
    return _this_thread.opened[packed_match.name]


def _beat() -> None:
    _pulse[BEATS] += 1


def play_in_pool(packed_match: PackedMatch, run: int, stretch: Stretch) -> bytes:
    opened, result = _opened(packed_match), None
    sys.modules.update(opened.modules)
    with Watch(opened.match.game, lambda: _pulse[RUN] != run, beat=_beat):
        _pulse[GAME] = stretch.start
        result = stretch.result(opened.match, _pulse) if _pulse[RUN] == run else None
    _pulse[GAME] = -1
    return opened.write_batch(result)


def play_in_cluster(packed_match: PackedMatch, run: str, stretch: Stretch) -> bytes:
    opened, result = _opened(packed_match), None
    with Watch(opened.match.game, _stop_of(run).is_set):
        result = stretch.result(opened.match)
    return opened.write_batch(result)


def _stop_of(run: str) -> threading.Event:
    for old in list(_stops)[:-_MOST_OPEN]:
        _stops.pop(old, None)
    return _stops.setdefault(run, threading.Event())


def stop_in_cluster(run: str) -> None:
    _stop_of(run).set()
