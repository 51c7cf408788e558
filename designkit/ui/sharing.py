"""A notebook, or just a game, for a co-designer."""

import os
from collections.abc import Sequence
from pathlib import Path

from designkit.base.cautions import told_of
from designkit.base.errors import FileError
from designkit.base.files import SHARING, PathLike, require_writable, user_path, write_atomically
from designkit.base.folders import without_folders
from designkit.bots import BotChoice
from designkit.rules.game import Game
from designkit.rules.referee import require_game
from designkit.ui.table import Table
from designkit.ui.widget_parts import parts_of
from designkit.web.document import QUESTIONS, Playing, page_path, write_game_page
from designkit.web.notebook_cells import account_of, outgoing_notebook, refreshed
from designkit.web.notebook_copy import with_pictures
from designkit.web.notebook_page import page_of
from designkit.web.notebook_run import run_notebook


def _playing(pyodide: PathLike | None, questions: Sequence[str]) -> Playing:
    return Playing(pyodide, [questions] if isinstance(questions, str) else list(dict.fromkeys(map(str, questions))))


def share_notebook(
    notebook: PathLike,
    out: PathLike | None = None,
    *,
    show_code: bool = False,
    overwrite: bool = False,
    play: bool = True,
    questions: Sequence[str] = QUESTIONS,
    pyodide: PathLike | None = None,
) -> Path:
    """Runs the notebook as it was last saved, and writes one file. By default that is its name with .html.

    An .html file works offline, with live charts and games to play; an .ipynb has pictures, and reads well on GitHub.
    Without `play`, games are only replays. `questions` are asked of each player, and `pyodide` is a folder that holds it.
    `notebook` is its path and `out` the file; `show_code` leaves the code unfolded. `overwrite` replaces a file of that
    name.
    """
    source = user_path(notebook)
    if source.is_dir():
        raise FileError(f"{source} is a folder, not a notebook.")
    target = source.with_suffix(".html") if out is None else user_path(out)
    if target.suffix.lower() not in (".html", ".htm", ".ipynb"):
        raise FileError(f"A shared notebook's name ends in .html or .ipynb, and {target} does not.")
    if os.environ.get(SHARING):
        return target
    require_writable(target, overwrite)
    live = target.suffix.lower() != ".ipynb"
    before = target.stat().st_mtime_ns if target.exists() else None
    done, folder = run_notebook(source, live, play), source.absolute().parent
    if before is not None and target.samefile(source):
        content = with_pictures(refreshed(done, folder))
        account = [
            "It is your own notebook, so every cell and comment is still in it. To send it, share it under another name."
        ]
    elif live:
        content, tables = page_of(outgoing_notebook(done, folder), source, show_code, _playing(pyodide, questions))
        account = [account_of(done), *tables]
    else:
        going, account = outgoing_notebook(done, folder), [account_of(done)]
        for cell in going.cells:
            cell.source = without_folders(cell.source, [folder])
        content = with_pictures(going)
    if before is not None and target.exists() and target.stat().st_mtime_ns != before:
        raise FileError(f"{target} was saved again while the notebook ran, so it is left as it is. Share it once more.")
    return told_of(write_atomically(target, content.encode(errors="replace"), overwrite), account)


def share_game(
    game: Game,
    out: PathLike,
    seats: Sequence[BotChoice] | None = None,
    *,
    overwrite: bool = False,
    play: bool = True,
    questions: Sequence[str] = QUESTIONS,
    pyodide: PathLike | None = None,
) -> Path:
    """Writes a page, `out`, with one table at which the reader plays the `game`.

    `seats` are as for `Table`; `overwrite`, `play`, `questions` and `pyodide` as for `share_notebook`.
    """
    target = page_path(out)
    if os.environ.get(SHARING):
        return target
    require_writable(target, overwrite)
    table = Table(require_game(game), 1, seats)
    try:
        parts = list(parts_of(table, True, play))
    finally:
        table.close()
    return write_game_page(target, game, game.author_note, parts, _playing(pyodide, questions), overwrite)
