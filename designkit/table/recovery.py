"""A copy of each game on a table, kept on disk so that a restart or a re-run of its cell loses nothing."""

import atexit
import contextlib
import re
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from designkit.base.errors import DesignkitError
from designkit.base.files import write_atomically, writing
from designkit.play.playthrough import Playthrough
from designkit.play.saved import load_playthrough
from designkit.play.saving import file_content

COPIES = Path(".ipynb_checkpoints", "designkit")
MOST_KEPT = 50
"""Of each game, and as many again of those that only code has played. One with a note, branch or poke always stays."""
_DELAY = 0.3
_OFFERED, _PASSED_OVER, _BY_CODE = "offered", "kept", "coded"
_waiting: set["Recovery"] = set()
_files: WeakKeyDictionary[Playthrough, Path] = WeakKeyDictionary()
"""One file for a game, however many tables show it."""


class Copy(NamedTuple):
    """Its name is the game's, the table's, a token and its standing, with ~ between them."""

    file: Path
    changed: float

    @property
    def standing(self) -> str:
        return self.file.stem.rpartition("~")[2]

    @property
    def summary(self) -> str:
        found = None
        with contextlib.suppress(OSError), self.file.open("rb") as stream:
            found = re.search(rb'"summary": "([\w ,]*)"', stream.read(300))
        return found[1].decode() if found else ""

    @property
    def is_only_moves(self) -> bool:
        return bool(re.fullmatch(r"(ended in )?turn \d+", self.summary))

    @property
    def about(self) -> str:
        when = time.strftime("%d %b, %H:%M", time.localtime(self.changed)).lstrip("0")
        return f"{when} ({summary})" if (summary := self.summary) else when


def _word(text: str) -> str:
    return re.sub(r"\W", "", text)[:40]


class Recovery:
    """`table` tells this table from the folder's others, and must be the same when its cell is run again."""

    def __init__(self, folder: Path, table: str, lock: Any, redraw: Callable[[], None]) -> None:
        write_all()  # The table that this one replaces may not have written its last click yet.
        self.folder, self._table, self._lock, self._redraw = folder, _word(table), lock, redraw
        self._changed: dict[Playthrough, bool] = {}
        self.failure = ""
        """Why the last copy could not be written, until one is."""

    def copies(self, shown: Sequence[Playthrough]) -> list[Copy]:
        """Of the first one's game, the latest first, leaving out those that are `shown`."""
        found, game = [], _word(type(shown[0].game).__name__)
        for file in set(self.folder.glob(f"{game}~*~*~*.json")) - set(map(_files.get, shown)):
            with contextlib.suppress(OSError):  # Another table may just have moved it.
                found.append(Copy(file, file.stat().st_mtime))
        return sorted(found, key=lambda copy: -copy.changed)

    def offer(self, shown: Playthrough) -> Copy | None:
        """The last game that a person left on this table, unless they have passed it over."""
        ours = (copy for copy in self.copies([shown]) if f"~{self._table}~" in copy.file.name)
        latest = next((copy for copy in ours if copy.standing != _BY_CODE), None)
        return latest if latest and latest.standing == _OFFERED and shown not in _files else None

    def has(self, play: Playthrough) -> bool:
        return play in _files

    def pass_over(self, copy: Copy) -> None:
        with contextlib.suppress(OSError):
            copy.file.rename(copy.file.with_stem(copy.file.stem.removesuffix(_OFFERED) + _PASSED_OVER))

    def recover(self, copy: Copy) -> Playthrough:
        """It moves to a file of this table's own, so that two tables never write to one."""
        play = load_playthrough(copy.file)
        play.files.clear()
        if self._write(play, file_content(play, is_sent=False), by_hand=True):
            copy.file.unlink(missing_ok=True)
        return play

    def keep(self, play: Playthrough, by_hand: bool) -> None:
        """It is written a moment later, so that a click does not wait for the disk."""
        with self._lock:
            self._changed[play] = by_hand or self._changed.get(play, False)
            if self not in _waiting:
                _waiting.add(self)
                timer = threading.Timer(_DELAY, self.write)
                timer.daemon = True
                timer.start()

    def write(self) -> None:
        with self._lock:
            _waiting.discard(self)
            changed, self._changed = self._changed, {}
            for play, by_hand in changed.items():
                try:
                    self._write(play, file_content(play, is_sent=False), by_hand)
                except DesignkitError as error:
                    self._fail(error)

    def _write(self, play: Playthrough, content: bytes, by_hand: bool) -> bool:
        game, old = _word(type(play.game).__name__), _files.get(play)
        file = old
        if file is None or file.parent != self.folder or (by_hand and not file.stem.endswith(_OFFERED)):
            file = self.folder / f"{game}~{self._table}~{secrets.token_hex(4)}~{_OFFERED if by_hand else _BY_CODE}.json"
        try:
            with writing(self.folder):
                self.folder.mkdir(parents=True, exist_ok=True)
            _files[play] = write_atomically(file, content, overwrite=True)
            if file != old:
                others = [copy for copy in self.copies([play]) if (copy.standing != _BY_CODE) == by_hand]
                oldest = [copy.file for copy in others[MOST_KEPT - 1 :] if copy.is_only_moves]
                for stale in [*oldest, *filter(None, [old])]:
                    stale.unlink(missing_ok=True)
        except (OSError, DesignkitError) as error:
            self._fail(error)
            return False
        self.failure = ""
        return True

    def _fail(self, error: Exception) -> None:
        was, self.failure = self.failure, f"No copy of this game is being kept, so a restart would lose it. {error}"
        if not was:
            self._redraw()


@atexit.register
def write_all() -> None:
    for recovery in list(_waiting):
        recovery.write()
