"""What `invite` returns: a table's server, its links, and the designer's say over them."""

import atexit
import contextlib
import os
import socket
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from designkit.base.cautions import SHARING, caution
from designkit.base.errors import FileError, SettingError, whole_number
from designkit.base.files import PathLike, user_path
from designkit.bots import BotChoice, bot_name, ready_bot
from designkit.live import addresses
from designkit.live.boards import LEAKY_BOARD
from designkit.live.guest import WATCHER
from designkit.live.invitation import Invitation, file_for, kept_in
from designkit.live.records import Records
from designkit.live.room import Room
from designkit.live.server import CLOSED, REPLACED, RESTARTING, Server
from designkit.live.worker import USUAL_PACE, Post, Worker
from designkit.rules.game import Game
from designkit.rules.referee import require_game
from designkit.table.host import DESIGNER, HUMAN, Host

QUESTIONS = ("How much did you enjoy it, from 1 to 5?", "What would you change?")
_KEEP_EVERY, _PATIENCE = 600, 10
_serving: list["LiveTable"] = []


class Link(str):
    """An address with its token. Its repr leaves the token out, since a cell's output is saved with the notebook."""

    def __repr__(self) -> str:
        return f"<link to {self.rpartition('/')[0]}; print() shows it>"


def _listen(host: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((host, port))
    except OSError as error:
        raise SettingError(
            f"The table cannot listen at {host}:{port}: {os.strerror(error.errno or 0)}. "
            "Choose another port, or leave it out."
        ) from None
    listening.setblocking(False)
    return listening


class LiveTable:
    """A table that phones have been invited to. `links` has an address for each person's seat, and `close()` ends it.

    `place` tells it from the folder's other tables. One that is invited in the same place takes over its links.
    Games that were begun at an `earlier` one carry on in their own files.
    """

    def __init__(
        self,
        table: Host,
        host: str | None = None,
        port: int | None = None,
        tunnel: str | None = None,
        folder: PathLike = "playtests",
        ask: Sequence[str] | str = QUESTIONS,
        place: str | None = None,
        earlier: "LiveTable | None" = None,
    ) -> None:
        if port is not None and whole_number("port", port, 0) > 65535:
            raise SettingError(f"port must be 65,535 at most, not {port}.")
        self._tunnel = None if tunnel is None else addresses.tunnel_origin(tunnel)
        asked, self._host = [host, port, self._tunnel], table
        self._address = addresses.address_of(host or (addresses.LOOPBACK if tunnel else addresses.addresses()[0].host))
        self.folder: Path = user_path(folder).absolute()
        """Where each game is kept, for `dk.playtests`."""
        if self.folder.is_file():
            raise FileError(f"{folder} is a file. Name a folder for the playtests.")
        self.watchers: list[Callable[[], None]] = []
        self.records: Records = earlier.records if earlier and earlier.folder == self.folder else Records(self.folder)
        self._file, self._kept, self._told = file_for(place) if place else None, (0.0, ""), dict[str, Any]()
        self._invitation = Invitation(asked, self._address.host, port or 0)
        self._server: Server | None = None
        if SHARING in os.environ:  # A notebook that is run for sharing invites nobody.
            return
        stop_at(place)
        kept = earlier._invitation if earlier and earlier.is_open else None
        if earlier:
            earlier.stop()
        listening = self._listen_as_before(asked, kept) or _listen(self._address.host, port or 0)
        with contextlib.ExitStack() as failing, table.lock:
            failing.callback(listening.close)
            questions = [ask] if isinstance(ask, str) else list(map(str, ask))
            self._room = Room(table, self.records, self._invitation.names, questions)
            self._worker = Worker(self._room, self._invitation, self._deliver, self._settle)
            failing.pop_all()
            self._serve(listening)
            _serving.append(self)
            table.watchers.append(self._worker.wake)
            table.set_live(True)
            self._worker.start()

    @property
    def is_open(self) -> bool:
        return self._server is not None

    @property
    def links(self) -> dict[int, str]:
        """An address for each person's seat, counted from 0. Whoever has one plays that seat, and sees its secrets."""
        return {seat: self._link(seat) for seat, choice in enumerate(self._host.seats) if choice == HUMAN}

    @property
    def watch_link(self) -> str:
        """An address that shows only what is public, to as many as 30 people."""
        return self._link(WATCHER)

    @property
    def reach(self) -> str:
        """Who can reach the table, in a sentence."""
        if not self.is_open:
            return "Nobody can reach this table, since it is closed."
        return addresses.who_can_reach(self._address, self._invitation.port, self._tunnel)

    @property
    def pace(self) -> float:
        """Seconds between the bots' moves."""
        return self._worker.pace if self.is_open else USUAL_PACE

    @pace.setter
    def pace(self, seconds: float) -> None:
        if not isinstance(seconds, int | float) or not 0 <= seconds <= 60:
            raise SettingError(f"pace is a number of seconds from 0 to 60, not {seconds!r}.")
        if self.is_open:
            self._worker.pace = seconds
            self._worker.wake()

    def replace_link(self, seat: int | None) -> str:
        """A new link for that `seat`, or with None for watchers. The old one stops working at once."""
        seat = WATCHER if seat is None else self._checked(seat)
        with self._host.lock:
            if self._server:
                self._invitation.renew(seat)
                self._room.forget(seat)
                self._server.cut_off(seat, REPLACED, "This link has been replaced. Ask the designer for the new one.")
                self._settle()
        return self._link(seat)

    def listen_on(self, host: str) -> None:
        """Moves to another `host` address of this computer. The links change with it."""
        address = addresses.address_of(host)
        with self._host.lock:
            if self._server and address != self._address:
                listening = _listen(address.host, self._invitation.asked[1] or 0)
                self._server.stop(REPLACED, "The table has moved to another address. Scan your code again.")
                self._address = address
                self._serve(listening)

    def seat(self, seat: int, choice: BotChoice) -> None:
        """Gives that `seat` to a bot, or back to its link with the `choice` "human"."""
        if choice != HUMAN:
            ready_bot(self._host.game, choice)  # Any training is done here, while the phones play on.
        self._host.seat(DESIGNER, self._checked(seat), choice)

    def undo(self) -> None:
        """Goes back to before the last move that a person made."""
        self._host.undo(DESIGNER)

    def new_game(self, game: Game | None = None) -> None:
        """Deals again on every phone, under the rules of that `game` if one is given. The last game is kept."""
        self._host.deal(DESIGNER, game if game is None else require_game(game))

    def close(self) -> None:
        """Writes the playtests, stops the server, and ends every link."""
        if self.is_open:
            self._stop(CLOSED, "The designer has closed the table. Thank you for playing.")
            if self._file:
                with contextlib.suppress(OSError):
                    self._file.unlink()

    def stop(self) -> None:
        """Like `close`, but the links work again if the same cell or command invites within twelve hours."""
        self._stop(RESTARTING, "")

    def status(self) -> dict[str, Any]:
        """For the designer's own screen. It holds the links, so it must not be stored."""
        room, links = self._room, self.links
        present = [guest.seat for guest in room.present]
        seats = [
            {"choice": bot_name(choice), "link": links.get(seat), "name": room.names.get(seat, "")}
            | {"is_here": seat in present}
            for seat, choice in enumerate(self._host.seats)
        ]
        leaks = [
            words + " Phones are shown the default board instead." * (kind == LEAKY_BOARD)
            for kind, words in room.leaks.items()
        ]
        return {
            "reach": self.reach,
            "host": self._address.host,
            "seats": seats,
            "watch_link": self.watch_link,
            "watchers": present.count(WATCHER),
            "warnings": list(filter(None, [room.trouble, self.records.failure, *leaks])),
        }

    def __repr__(self) -> str:
        return f"<Live table of {self._host.game}. {self.reach}>"

    def __enter__(self) -> "LiveTable":
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _checked(self, seat: int) -> int:
        if type(seat) is not int or seat not in range(players := len(self._host.seats)):
            raise SettingError(f"A seat is a number from 0 to {players - 1}, not {seat!r}.")
        return seat

    def _link(self, seat: int) -> Link:
        if not self.is_open:
            return Link("(this table is closed)/")
        with self._host.lock if seat not in self._invitation.tokens else contextlib.nullcontext():
            if seat not in self._invitation.tokens:
                self._invitation.renew(seat)
        origin = self._tunnel or f"http://{self._address.host}:{self._invitation.port}"
        return Link(f"{origin}/{self._invitation.tokens[seat]}")

    def _listen_as_before(self, asked: list[Any], kept: Invitation | None) -> socket.socket | None:
        """If the address has gone or is taken, so are the old links, and there are new tokens."""
        if (kept := kept_in(self._file) if self._file else kept) and kept.asked == asked:
            with contextlib.suppress(SettingError):
                address, listening = addresses.address_of(kept.host), _listen(kept.host, kept.port)
                self._address, self._invitation = address, kept
                return listening
        return None

    def _serve(self, listening: socket.socket) -> None:
        self._invitation.host, self._invitation.port = listening.getsockname()
        self._server = Server(listening, self._worker, self._tunnel)
        self._settle()

    def _deliver(self, post: Post) -> None:
        if self._server:
            self._server.deliver(post)

    def _settle(self) -> None:
        status, now = self.status(), time.monotonic()
        if self._file and (self._kept[1] != repr(self._invitation) or now > self._kept[0] + _KEEP_EVERY):
            self._kept = now, repr(self._invitation)
            self._invitation.keep(self._file)
        if status != self._told:
            self._told = status
            self._tell()

    def _tell(self) -> None:
        for watcher in list(self.watchers):
            watcher()

    def _stop(self, code: int, reason: str) -> None:
        # A rule that is stuck holds the lock, and must not keep the server listening or Python from leaving.
        server, self._server = self._server, None
        if server is None:
            return
        _serving.remove(self)
        self._worker.stop()
        server.stop(code, reason)
        if self._host.lock.acquire(timeout=_PATIENCE):
            try:
                self._host.watchers[:] = [each for each in self._host.watchers if each != self._worker.wake]
                self.records.follow(self._host.play, self._room.names)
                self.records.write()
                self._host.set_live(False)
            finally:
                self._host.lock.release()
        if self.records.failure:
            caution(self.records.failure)
        self._tell()


def stop_at(place: str | None) -> None:
    """A table whose cell has been run again is out of sight, and must not go on listening."""
    for live in [each for each in _serving if place and each._file == file_for(place)]:
        live.stop()


@atexit.register
def _stop_all() -> None:
    for live in list(_serving):
        live.stop()
