"""The thread that runs a live table's rules: it takes phones' messages in turn, paces the bots, and sends frames."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from designkit.live.guest import Guest
from designkit.live.invitation import Invitation
from designkit.live.room import Room
from designkit.live.server import Connection

Post = list[tuple[Connection, dict[str, Any]]]
USUAL_PACE, _MOST_AT_ONCE, _LONGEST_REST = 0.55, 50, 600


class Worker:
    """`deliver` takes what is for phones, and `settled` is called after each round of work, under the host's lock."""

    def __init__(
        self, room: Room, invitation: Invitation, deliver: Callable[[Post], None], settled: Callable[[], None]
    ) -> None:
        self.room, self.seat_of, self._deliver, self._settled = room, invitation.seat_of, deliver, settled
        self.pace = USUAL_PACE
        """Seconds between the bots' moves."""
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._guests: dict[Connection, Guest] = {}
        self._post: Post = []
        self._shown: tuple[Any, float] = (None, 0.0)
        self._bots_due: float | None = None
        self._is_stopping = False
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()
        self.wake()

    def stop(self) -> None:
        """It does not wait, since the caller may hold the host's lock."""
        self._is_stopping = True
        self.wake()

    def wake(self) -> None:
        if threading.current_thread() is not self._thread:
            self._jobs.put(lambda: None)

    def joined(self, connection: Connection) -> None:
        self._jobs.put(lambda: self._guests.update({connection: self.room.join(connection.seat)}))

    def left(self, connection: Connection) -> None:
        self._jobs.put(lambda: self.room.leave(self._guests.pop(connection)))

    def heard(self, connection: Connection, text: str | bytes) -> None:
        self._jobs.put(partial(self._answer, connection, text))

    def _answer(self, connection: Connection, text: str | bytes) -> None:
        self._post.append((connection, {"reply": self.room.receive(self._guests[connection], text)}))

    def _next_jobs(self) -> list[Callable[[], None]]:
        now = time.monotonic()
        due = min(filter(None, [self._bots_due, self.room.records.due, now + _LONGEST_REST]))
        jobs = []
        with contextlib.suppress(queue.Empty):
            jobs.append(self._jobs.get(timeout=max(0.001, due - now)))  # Never 0, so that others get the lock.
            while len(jobs) < _MOST_AT_ONCE:
                jobs.append(self._jobs.get_nowait())
        return jobs

    def _run(self) -> None:
        room = self.room
        while True:
            jobs = self._next_jobs()
            with room.host.lock:
                if self._is_stopping:
                    return
                for work in (partial(self._work, jobs), self._keep, self._settled):
                    try:
                        work()
                    except (Exception, SystemExit) as error:  # Whatever fails, the evening goes on.
                        room.fail(error)

    def _work(self, jobs: list[Callable[[], None]]) -> None:
        room, host, bots_due = self.room, self.room.host, self._bots_due
        self._bots_due = None
        with host.together():  # Phones hear before the notebook does.
            for job in jobs:
                job()
            if bots_due and bots_due <= time.monotonic() and self._shown[0] is host.play.here:
                room.tick()
            frames = dict(room.frames())
            post, self._post = self._post, []
            self._deliver([(each, {"frame": frames[guest]}) for each, guest in self._guests.items()] + post)
        if self._shown[0] is not host.play.here:
            self._shown = host.play.here, time.monotonic()
        if host.running:  # A sealed choice shows nothing, so there is nothing to pause for.
            self._bots_due = self._shown[1] + (self.pace if len(room.awaited) < 2 else 0)

    def _keep(self) -> None:
        if (due := self.room.records.due) and due <= time.monotonic():
            self.room.records.write()
