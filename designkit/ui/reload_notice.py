"""Notices that the file of a table or a map was saved again, and offers to reload it."""

import dataclasses
import threading
import weakref
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from designkit.base.cautions import gathered_cautions
from designkit.base.errors import explain
from designkit.base.words import listed
from designkit.rules.game import Game
from designkit.sheets.formats import file_and_sheet
from designkit.ui.table_editor import TableEditor

SECONDS_BETWEEN_LOOKS = 1.0


@dataclasses.dataclass
class _Watched:
    table: Any
    """As it was read from its file, before any edits."""
    stamp: object = None
    newer: Any = None
    """What the file holds now, if that is something else."""
    problem: str = ""
    declined: bool = False

    @property
    def path(self) -> str:
        """As it was typed, while that still leads to the same file and sheet."""
        file, sheet = file_and_sheet(self.table.path)
        if file.absolute() == self.table.file or not self.table.file.is_file():
            return str(self.table.path)
        return f"{self.table.file}#{sheet}" if sheet else str(self.table.file)


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:  # Spreadsheets take a file away for a moment as they save it.
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _watch(notice: "weakref.ref[ReloadNotice]", closed: threading.Event) -> None:
    while not closed.wait(SECONDS_BETWEEN_LOOKS) and (alive := notice()) is not None:
        alive.look()
        del alive


class ReloadNotice(widgets.HBox):
    """Hidden until there is something to reload. `noticed` is called when a file has changed."""

    def __init__(self, editor: TableEditor, noticed: Callable[[], None]) -> None:
        self._editor, self._noticed, self._closed = editor, noticed, threading.Event()
        self._watched: dict[str, _Watched] = {}
        self._warned_of: list[str] = []
        self._thread: threading.Thread | None = None
        self.message = widgets.HTML()
        self.reload, self.decline = widgets.Button(description="Reload"), widgets.Button(description="Not now")
        self.reload.on_click(lambda _: self._reload())
        self.decline.on_click(lambda _: self._decline())
        super().__init__([self.message, self.reload, self.decline], layout={"display": "none"})
        for name in ("dk-reload", "tex2jax_ignore", "mathjax_ignore"):
            self.add_class(name)
        editor.observe(lambda _: self.follow(), ["frame", "unapplied"])
        self.follow()

    def follow(self) -> None:
        """A table that has been edited has no file, so the one that it came from is still watched."""
        with self._editor.lock:
            game = self._editor.game
            for name, table in game.rule_values().items():
                known = self._watched.get(name)
                has_file = game.rules[name].read and isinstance(getattr(table, "file", None), Path)
                if has_file and hasattr(table, "is_as_saved") and (known is None or known.table is not table):
                    self._watched[name] = _Watched(table)
            if self._watched and self._thread is None:
                self._thread = threading.Thread(target=_watch, args=(weakref.ref(self), self._closed), daemon=True)
                self._thread.start()
            self._show()

    def look(self) -> None:
        """Reads each file whose date or size has changed."""
        for name, watched in list(self._watched.items()):
            if self._closed.is_set() or (stamp := _stamp(watched.table.file)) in (None, watched.stamp):
                continue
            try:
                with gathered_cautions():
                    now, problem = self._editor.game.rules[name].accept(name, watched.path), ""
            except Exception as error:
                now, problem = None, explain(error)
            with self._editor.lock:
                newer = None if now == watched.table else now
                watched.stamp = stamp
                if (newer, problem) != (watched.newer, watched.problem) and not self._closed.is_set():
                    watched.newer, watched.problem, watched.declined = newer, problem, False
                    self._noticed()
                    self._show()

    def _offers(self) -> dict[str, _Watched]:
        game = self._editor.game
        return {
            name: watched
            for name, watched in self._watched.items()
            if not watched.declined and watched.newer is not None and watched.newer != getattr(game, name, None)
        }

    def _edited(self) -> list[str]:
        game, unapplied = self._editor.game, self._editor.unapplied
        return [name for name, each in self._offers().items() if name in unapplied or getattr(game, name) != each.table]

    def _show(self, failure: str = "") -> None:
        offers, self._warned_of, game = self._offers(), self._edited(), self._editor.game
        lines = [
            f"{watched.table.file.name} was saved again: "
            f"{watched.newer.changes_from(getattr(game, name), name) or f'{name}={watched.newer}'}."
            for name, watched in offers.items()
        ]
        lines += [
            f'That is from the sheet "{watched.newer.sheet}", where the table so far was from "{watched.table.sheet}".'
            for watched in offers.values()
            if getattr(watched.newer, "sheet", "") != getattr(watched.table, "sheet", "")
        ]
        lines += [doubt for watched in offers.values() for doubt in getattr(watched.newer, "cautions", ())]
        if self._warned_of:
            lines.append(
                f"Reloading drops your edits to {listed(self._warned_of)}. To keep them, save the table first."
            )
        lines += [
            f"{watched.table.file.name} was saved again, and cannot be read. {watched.problem}"
            for watched in self._watched.values()
            if watched.problem and not watched.declined
        ]
        lines += [f"Nothing was reloaded. {failure}"] * bool(failure)
        self.message.value = f'<div role="status">{"<br>".join(map(escape, lines))}</div>' if lines else ""
        self.reload.description = "Reload and drop my edits" if self._warned_of else "Reload"
        self.reload.layout.display = None if offers else "none"
        self.layout.display = None if lines else "none"

    def _reload(self) -> None:
        with self._editor.lock:
            offers = self._offers()
            if not offers or set(self._edited()) - set(self._warned_of):
                self._show()
                return
            try:
                # All at once, since a rename may span two tables.
                game: Game = self._editor.game.but(**{name: watched.newer for name, watched in offers.items()})
                files = dict.fromkeys(watched.table.file.name for watched in offers.values())
                self._editor.use(game, f"Reloaded {listed(files)}. See Charts for what that did.")
            except Exception as error:
                self._show(explain(error))

    def _decline(self) -> None:
        with self._editor.lock:
            for watched in self._watched.values():
                watched.declined = True
            self._show()

    def close(self) -> None:
        self._closed.set()
        super().close()
