"""A game's component tables, edited in place and saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import traitlets

from designkit.base.cautions import gathered_cautions
from designkit.base.errors import SettingError, explain
from designkit.base.files import require_writable
from designkit.base.words import capital
from designkit.draw import faces, photos
from designkit.draw.decks import decks_of
from designkit.draw.svg import picture
from designkit.rules.cell_rules import edited
from designkit.rules.game import Game
from designkit.rules.naming import usual_table
from designkit.sheets.components import Components
from designkit.ui.panel import REPLACE, Panel, module_text, stylesheet


def _unusual_cells(table: Components, usual: Any) -> list[str]:
    """Those that are not as in the default table, each by its row's number and its column's place."""
    if not isinstance(usual, Components) or usual.header != table.header or usual == table:
        return []
    before = dict(zip(usual.names, usual.cells, strict=True))
    rows = zip(table.row_numbers, table.names, table.cells, strict=True)
    return [
        f"{number} {at}"
        for number, name, row in rows
        for at, cell in enumerate(row)
        if name not in before or before[name][at] != cell
    ]


class TableEditor(Panel):
    """Edits stay in the browser until they are applied, all together, so that a rename can span two tables."""

    _esm = module_text("editor.js")
    _css = stylesheet("editor.css")
    unapplied = traitlets.List(traitlets.Unicode())
    """The tables that have edits waiting in the browser."""

    def __init__(self, game: Game, changed: Callable[[Game], None]) -> None:
        super().__init__()
        self._changed, self._settled, self._applied = changed, 0, list[str]()
        self.show(game)

    def show(self, game: Game, notice: str = "") -> None:
        tables: dict[str, dict[str, Any]] = {}
        for name, rule in game.rules.items():
            value = game.table(name) if rule.read else None
            if isinstance(value, Components):
                tables[name] = {
                    "header": value.header,
                    "rows": [[getattr(cell, "shows", str(cell)) for cell in row] for row in value.as_typed()],
                    "numbers": list(value.row_numbers),
                    "file": f"my-{name}.csv",
                    "unusual": _unusual_cells(value, usual_table(game, name)),
                    "summary": value.summary,
                    "cautions": value.cautions,
                    "has_faces": rule.face is not False,
                }
            elif value is not None and hasattr(value, "as_text"):
                tables[name] = {
                    "text": value.as_text(),
                    "file": f"my-{name}.txt",
                    "brushes": getattr(value, "brushes", None),
                }
        with self.lock:  # The thread that watches the files also shows the game again.
            self.game = game
            self.frame = {"tables": tables, "notice": notice, "settled": self._settled, "applied": self._applied}

    def receive(self, message: dict[str, Any]) -> None:
        if message.get("do") != "preview":
            super().receive(message)
            return
        try:
            deck = next(deck for deck in decks_of(self.game) if deck.rule == message["name"])
            schema: Any = deck.table.schema
            with gathered_cautions():
                row = next(iter(schema.read_cells([deck.table.header, message["cells"]], [message["number"]])))
            self.send(
                {
                    "preview": str(
                        picture(*faces.extent(deck), faces.front(deck, row, photos.ON_A_TABLE).svg, paper=None)
                    )
                }
            )
        except Exception as error:  # A cell that is half typed.
            self.send({"preview": "", "words": explain(error)})

    def on_editing(self, names: list[str]) -> None:
        self.unapplied = names

    def act(self, action: str, arguments: dict[str, Any]) -> None:
        if action == "editing":  # Typing is no answer to an error, which stays in view.
            self.on_editing(**arguments)
            return
        with gathered_cautions():  # The table shows its own.
            super().act(action, arguments)

    def on_apply(self, edits: dict[str, Any], numbers: dict[str, list[int]] | None = None) -> None:
        """`numbers` are those that the grid shows beside each table's rows, for errors to name."""

        def source(name: str, edit: Any) -> Any:
            if isinstance(edit, str):
                return edit
            table = self.game.table(name)
            if table.schema:  # As data, a typo would turn an inferred column to text.
                shown = (numbers or {}).get(name, ())
                read = table.schema.read_cells([table.header, *edit], shown if len(shown) == len(edit) else ())
                return (
                    edited(table, read.cells, read.texts)
                    if len(read) == len(table)
                    else replace(read, hidden_columns=table.hidden_columns)
                )
            return [dict(zip(table.header, row, strict=True)) for row in edit]

        self.use(
            self.game.but(**{name: source(name, edit) for name, edit in edits.items()}),
            "Applied. See Charts for what that did.",
            list(edits),
        )

    def on_save(
        self, edits: dict[str, Any], name: str, path: str, overwrite: bool, numbers: dict[str, list[int]] | None = None
    ) -> None:
        self.on_apply(edits, numbers)
        require_writable(path.strip(), overwrite, REPLACE)
        saved = self.game.table(name).save(path.strip(), overwrite)
        self.use(self.game.but(**{name: str(saved)}), f"Saved as {saved}.", list(edits))

    def on_load(self, name: str, path: str) -> None:
        if name in self.unapplied:
            raise SettingError(f"{capital(name)} has edits that loading would drop. Apply or discard them first.")
        self.use(self.game.but(**{name: path.strip()}), f"Loaded {path}.")

    def use(self, game: Game, notice: str, applied: Sequence[str] = ()) -> None:
        """The browser drops its edits to the tables that this changes, and to those that were `applied`."""
        self._settled, self._applied = self._settled + 1, list(applied)
        self._changed(game)
        self.show(game, notice)
