"""Our own worker processes. A run borrows some for itself alone, and gives them back warm.

Each is a loky executor of one process, so one can die or be killed and no other is touched.
"""

import contextlib
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from multiprocessing.shared_memory import SharedMemory
from typing import Any

import loky

from designkit.engine import worker

_lock = threading.RLock()
_idle: list["Worker"] = []
_living: set["Worker"] = set()
exiting = threading.Event()
_SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e9"}
"""A worker has one core. One that trains keeps its games from task to task, which loky would take for a leak at 300 MB."""


class Worker:
    def __init__(self) -> None:
        self._shared: Any = SharedMemory(create=True, size=worker.PULSE.size)
        worker.PULSE.pack_into(self._shared.buf, 0, -1, 0, 0)  # type: ignore[arg-type]
        self.session = ""
        """The last that it settled in for."""
        self.used = False
        """Whether it has served an earlier run."""
        self._executor = loky.ProcessPoolExecutor(
            1, initializer=worker.start, initargs=(self._shared.name, os.getpid()), env=_SETTINGS
        )
        with _lock:
            _living.add(self)
            # The process starts with its first task, and after that the memory needs no name.
            self.submit(int).add_done_callback(lambda _: self._shared.unlink())
            # loky adds a hook for each executor, which waits for its work. They run latest first, so ours ends that work.
            with contextlib.suppress(RuntimeError):  # Python is exiting already.
                threading._register_atexit(_end_all)  # type: ignore[attr-defined]

    @property
    def pulse(self) -> tuple[int, ...]:
        return worker.PULSE.unpack_from(self._shared.buf)

    def serve(self, run: int) -> None:
        """It drops the work of any other run."""
        with self._shared.buf.cast("q") as pulse:
            pulse[worker.RUN] = run

    def submit(self, task: Callable[..., Any], *arguments: Any) -> Future[Any]:
        try:
            return self._executor.submit(task, *arguments)
        except RuntimeError as error:  # It has died, or Python is exiting.
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return failed

    def notice_death(self) -> None:
        """If it died halfway through sending, loky waits for the rest for ever, unless our end of the pipe closes."""
        with contextlib.suppress(AttributeError, OSError, RuntimeError):
            if any(not process.is_alive() for process in self._executor._processes.values()):
                self._executor._result_queue._writer.close()

    def kill(self) -> None:
        with _lock:
            if self in _living:
                _living.remove(self)
                self.notice_death()
                self._executor.shutdown(wait=False, kill_workers=True)


def cores() -> int:
    return loky.cpu_count()


def is_warm() -> bool:
    return bool(_idle)


def borrow() -> Worker:
    with _lock:
        return _idle.pop() if _idle else Worker()


def give_back(workers: list[Worker]) -> None:
    with _lock:
        for each in workers:
            each.used = True
        _idle.extend(workers)
        while len(_idle) > max(len(workers), cores()):
            _idle.pop(0).kill()


def warm_workers() -> None:
    """Starts the workers, so that the first run need not wait for them."""
    with _lock, contextlib.suppress(OSError, NotImplementedError):  # The run itself will say if there can be none.
        _idle.extend(Worker() for _ in range(cores() - len(_living)))


def _end_all() -> None:
    exiting.set()
    for each in list(_living):
        each.kill()
