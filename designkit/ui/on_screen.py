"""What a designer has done to a table or Workbench by hand, kept on disk so that a fresh run for sharing can do it again."""

import contextlib
import json
import os
import re
import threading
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any
from weakref import ref

from IPython import get_ipython

from designkit.base.errors import DesignkitError
from designkit.base.files import MOST_MEGABYTES, SHARING, read_bytes, write_atomically
from designkit.play.saved import check_version, opening_file, read_json
from designkit.table.recovery import COPIES
from designkit.ui.panel import cell_being_run

FORMAT, VERSION, _DELAY = "designkit screen", 2, 0.3
_made: Counter[int] = Counter()
"""How many widgets each run of a cell has made."""
_shared_run: dict[str, str] = {}
"""The notebook, and the cell in hand, when it is being run for sharing."""


def follow_a_shared_run(notebook: str, cells: Sequence[str]) -> None:
    ids, shell = iter(cells), get_ipython()
    if shell:
        shell.events.register("pre_run_cell", lambda _: _shared_run.update(notebook=notebook, cell=next(ids, "")))


def _digest(text: str) -> str:
    return sha256(text.strip().encode(errors="replace")).hexdigest()[:12]


class OnScreen:
    """The widget has `as_left()`, which gives JSON data, and `leave_as(data)`, which says in sentences what it did."""

    def __init__(self, widget: Any) -> None:
        self._widget: Any = ref(widget)
        self._is_touched = self._is_waiting = False
        self._file: Path | None = None
        cell, shell = cell_being_run() or _shared_run.get("cell"), get_ipython()
        if not cell or not shell:
            return
        run = len(sources := shell.history_manager.input_hist_raw)
        _made[run] += 1
        self._source = _digest(sources[-1])
        self._notebook = _shared_run.get("notebook") or Path(os.environ.get("JPY_SESSION_NAME", "")).name
        self._place = f"{re.sub(r'[^A-Za-z0-9]', '', cell)[:40]}~{_made[run]}"
        self._file = Path.cwd() / COPIES / "screens" / f"{self._place}~{_digest(self._notebook)}.json"
        if SHARING not in os.environ:
            with contextlib.suppress(OSError):
                self._file.unlink(missing_ok=True)

    @property
    def place(self) -> str | None:
        """It is the same when the widget's cell is run again, or after a restart. It is None where cells have no ids."""
        return self._file.stem if self._file and not self._place.startswith("any~") else None

    def changed(self, by_hand: bool = False) -> None:
        """Until a person has touched it, running the code again gives the same."""
        self._is_touched |= by_hand
        if self._file and self._is_touched and not self._is_waiting and SHARING not in os.environ:
            self._is_waiting, timer = True, threading.Timer(_DELAY, self._write, [self._file])
            timer.start()

    def _write(self, file: Path) -> None:
        self._is_waiting = False
        head = {"format": FORMAT, "version": VERSION, "notebook": self._notebook, "source": self._source}
        with contextlib.suppress(OSError, DesignkitError):  # The table says so, when it cannot keep copies.
            if widget := self._widget():
                file.parent.mkdir(parents=True, exist_ok=True)
                try:
                    left = {"left": widget.as_left()}
                except DesignkitError as error:
                    left = {"failure": str(error)}
                write_atomically(file, json.dumps(head | left).encode(), overwrite=True)

    def restore(self) -> list[str]:
        """A copy of a notebook has the same cells, so another's screen is taken only if that notebook is gone, as after a rename."""
        if self._file is None:
            return []
        files, self._file = self._file.parent.glob(f"{self._place}~*.json"), None
        lost = "What you did on screen is left out"
        for file in sorted(files, key=lambda file: not file.stem.endswith(_digest(self._notebook))):
            try:
                check_version(file, data := read_json(file, read_bytes(file, MOST_MEGABYTES)), FORMAT, VERSION)
                with opening_file("The record of it"):
                    if data["notebook"] != self._notebook and Path(data["notebook"]).is_file():
                        continue
                    if data["source"] != self._source:
                        return [
                            f"{lost}, since the cell that was run is not the one that is saved. Save the notebook, or run the cell."
                        ]
                    return (
                        [f"{lost}. {data['failure']}"] if "failure" in data else self._widget().leave_as(data["left"])
                    )
            except DesignkitError as error:
                return [f"{lost}. {error}"]
        return []


def restore(widget: Any) -> list[str]:
    """It and all within it. Returns what the sender should be told."""
    own = widget.on_screen.restore() if isinstance(getattr(widget, "on_screen", None), OnScreen) else []
    return [*own, *(words for child in getattr(widget, "children", ()) for words in restore(child))]
