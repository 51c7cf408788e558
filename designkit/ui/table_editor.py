"""A game's component tables, edited in place and saved."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from designkit.core.components import Components
from designkit.core.errors import FileError
from designkit.core.game import Game
from designkit.ui.panel import Panel, module_text, stylesheet


class TableEditor(Panel):
    """Edits stay in the browser until they are applied, all together, so that a rename can span two tables."""

    _esm = module_text("editor.js")
    _css = stylesheet("editor.css")

    def __init__(self, game: Game, changed: Callable[[Game], None]) -> None:
        super().__init__()
        self._changed = changed
        self.show(game)

    def show(self, game: Game, notice: str = "") -> None:
        self.game, tables = game, {}
        for name, rule in game.rules.items():
            value = game.table(name) if rule.read else None
            if isinstance(value, Components):
                tables[name] = {
                    "header": value.header,
                    "rows": [[str(cell) for cell in row] for row in value.cells],
                    "file": f"my-{name}.csv",
                }
            elif value is not None and hasattr(value, "as_text"):
                tables[name] = {"text": value.as_text(), "file": f"my-{name}.txt"}
        self.frame = {"tables": tables, "notice": notice}

    def on_apply(self, edits: dict[str, Any]) -> None:
        def source(name: str, edit: Any) -> Any:
            return (
                edit
                if isinstance(edit, str)
                else [dict(zip(self.frame["tables"][name]["header"], row, strict=True)) for row in edit]
            )

        self._use(
            self.game.but(**{name: source(name, edit) for name, edit in edits.items()}),
            "Applied. See Charts for what that did.",
        )

    def on_save(self, edits: dict[str, Any], name: str, path: str, overwrite: bool) -> None:
        self.on_apply(edits)
        if not path.strip():
            raise FileError("Give the file a name.")
        saved = self.game.table(name).save(Path(path.strip()), overwrite)
        self._use(self.game.but(**{name: str(saved)}), f"Saved as {saved}.")

    def on_load(self, name: str, path: str) -> None:
        self._use(self.game.but(**{name: path.strip()}), f"Loaded {path}.")

    def _use(self, game: Game, notice: str) -> None:
        self._changed(game)
        self.show(game, notice)
