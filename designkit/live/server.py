"""The web server. It has a thread of its own and runs no rule, so phones hear from it while a bot thinks."""

import asyncio
import contextlib
import json
import socket
import threading
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterable
from functools import partial
from typing import Any, Protocol
from urllib.parse import urlsplit

from tornado.httpserver import HTTPServer
from tornado.web import Application, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from designkit.live.guest import WATCHER
from designkit.live.invitation import TOKEN
from designkit.live.messages import MOST_BYTES, Allowance
from designkit.live.page import phone_page

MOVED, REPLACED, CLOSED = 4001, 4002, 4003
"""A phone that is cut off with one of these does not try again."""
RESTARTING, TOO_OFTEN = 1012, 1013
MOST_WATCHERS, _HEARTBEAT, _PATIENCE = 30, 2, 10
_NO_SUCH_LINK = "This link does not open a table. Ask the designer for a new one."


class Listener(Protocol):
    """Each is called on the server's thread, and must not wait."""

    def seat_of(self, token: str) -> int | None: ...
    def joined(self, connection: "Connection") -> None: ...
    def heard(self, connection: "Connection", text: str | bytes) -> None: ...
    def left(self, connection: "Connection") -> None: ...


class _Guarded(RequestHandler):
    """Without a token, every path gets the same refusal."""

    def initialize(self, server: "Server") -> None:
        self.server, self.seat = server, WATCHER

    def set_default_headers(self) -> None:
        self.clear_header("Server")
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("X-Frame-Options", "DENY")

    def prepare(self) -> None:
        seat = self.server.listener.seat_of(self.path_args[0]) if self.path_args else None
        if seat is None:
            self.set_status(403)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.finish(_NO_SUCH_LINK)
        else:
            self.seat = seat

    def log_exception(self, *_error: Any) -> None:
        """Tornado's line has the address, token and all, and would land in the notebook."""


class _Page(_Guarded):
    def get(self, _token: str) -> None:
        self.write(phone_page())

    head = get


class Connection(_Guarded, WebSocketHandler):
    """A phone is sent the whole frame when it joins, and then the parts that change."""

    def initialize(self, server: "Server") -> None:
        super().initialize(server)
        self._sent: dict[str, Any] = {}
        self._latest: dict[str, Any] = {}
        self._is_sending = False

    def check_origin(self, origin: str) -> bool:
        return origin.lower() == self.server.tunnel or urlsplit(origin).netloc.lower() == self.request.host.lower()

    def get_compression_options(self) -> dict[str, Any]:
        return {"compression_level": 1}

    def open(self, *_args: str, **_kwargs: str) -> None:
        others = [each for each in self.server.connections if each.seat == self.seat]
        if self.seat == WATCHER and len(others) >= MOST_WATCHERS:
            self.close(TOO_OFTEN, f"This table has {MOST_WATCHERS} watchers already.")
        elif self._is_allowed():
            for other in others if self.seat != WATCHER else ():
                other.end(MOVED, "This seat has been opened somewhere else.")
            self.set_nodelay(True)
            self.server.connections.add(self)
            self.server.listener.joined(self)

    def on_message(self, message: str | bytes) -> None:
        if self in self.server.connections and self._is_allowed():
            self.server.listener.heard(self, message)

    def on_close(self) -> None:
        if self in self.server.connections:
            self.server.connections.remove(self)
            self.server.listener.left(self)

    def end(self, code: int, reason: str) -> None:
        self.on_close()
        self.close(code, reason)

    def tell(self, message: dict[str, Any]) -> None:
        if "frame" in message:
            self._latest = message["frame"]
            self._send_frame()
        elif not (self._is_sending and "beat" in message):
            self._write(message)

    def _is_allowed(self) -> bool:
        if not (is_allowed := self.server.allowances[self.seat].spend()):
            self.end(TOO_OFTEN, "This link has sent too many messages too quickly.")
        return is_allowed

    def _send_frame(self) -> None:
        """A slow phone skips to the latest frame, so that none pile up for it."""
        changed = {key: part for key, part in self._latest.items() if key not in self._sent or self._sent[key] != part}
        if changed and not self._is_sending and (written := self._write({"frame": changed})):
            self._sent, self._is_sending = self._latest, True
            written.add_done_callback(self._frame_sent)

    def _frame_sent(self, _written: "asyncio.Future[None]") -> None:
        self._is_sending = False
        self._send_frame()

    def _write(self, message: dict[str, Any]) -> "asyncio.Future[None] | None":
        try:
            written = self.write_message(json.dumps(message, separators=(",", ":")))
        except WebSocketClosedError:
            return None
        written.add_done_callback(lambda done: done.cancelled() or done.exception())  # Or asyncio would log it.
        return written


class Server:
    """It serves on a `listening` socket, which it takes over. Its methods are for other threads."""

    def __init__(self, listening: socket.socket, listener: Listener, tunnel: str | None) -> None:
        self.listener, self.tunnel = listener, tunnel
        self.connections: set[Connection] = set()
        self.allowances: defaultdict[int, Allowance] = defaultdict(Allowance)
        self._loop, self._stopping = asyncio.SelectorEventLoop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=[self._serve(listening)], daemon=True)
        self._thread.start()

    def deliver(self, post: Iterable[tuple[Connection, dict[str, Any]]]) -> None:
        """It waits until they are on their way, since a busy thread would hold each write up."""
        self._call(*(partial(connection.tell, message) for connection, message in post))

    def cut_off(self, seat: int | None, code: int, reason: str) -> None:
        """With None, everyone."""

        def end() -> None:
            for connection in [each for each in self.connections if seat in (None, each.seat)]:
                connection.end(code, reason)

        self._call(end)

    def stop(self, code: int, reason: str) -> None:
        self.cut_off(None, code, reason)
        self._call(self._stopping.set)
        self._thread.join(_PATIENCE)

    def _call(self, *jobs: Callable[[], None]) -> None:
        done = threading.Event()

        def work() -> None:
            try:
                for job in jobs:
                    job()
            finally:
                done.set()

        with contextlib.suppress(RuntimeError):  # It has stopped.
            self._loop.call_soon_threadsafe(work)
            done.wait(_PATIENCE)

    def _run(self, serving: Coroutine[Any, Any, None]) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(serving)

    async def _serve(self, listening: socket.socket) -> None:
        own = {"server": self}
        application = Application(
            [(f"/({TOKEN})", _Page, own), (f"/({TOKEN})/socket", Connection, own), (".*", _Guarded, own)],
            compress_response=True,
            log_function=lambda _handler: None,
            websocket_max_message_size=MOST_BYTES,
            websocket_ping_interval=_PATIENCE,
        )
        limits: dict[str, Any] = {"max_header_size": MOST_BYTES, "max_body_size": 0, "idle_connection_timeout": 30}
        server = HTTPServer(application, **limits)
        server.add_socket(listening)
        while not self._stopping.is_set():
            for connection in self.connections:  # A page cannot see a WebSocket's own pings.
                connection.tell({"beat": True})
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), _HEARTBEAT)
        server.stop()
        await server.close_all_connections()
        await asyncio.sleep(0.05)  # For phones to hear why.
