"""A notebook for a co-designer."""

import os
from pathlib import Path

from designkit.core.errors import FileError
from designkit.core.files import PathLike, require_writable, user_path, write_atomically
from designkit.share.execution import SHARING, run_notebook
from designkit.share.page import page_of
from designkit.share.pictures import with_pictures


def share_notebook(
    notebook: PathLike, out: PathLike | None = None, *, show_code: bool = False, overwrite: bool = False
) -> Path:
    """Runs the notebook as it was last saved, and writes one file. By default that is its name with .html.

    An .html file works offline, with live charts and replays; an .ipynb has pictures, and reads well on GitHub.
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
    done = run_notebook(source, live)
    content = page_of(done, source, show_code) if live else with_pictures(done)
    if before is not None and target.exists() and target.stat().st_mtime_ns != before:
        raise FileError(f"{target} was saved again while the notebook ran, so it is left as it is. Share it once more.")
    return write_atomically(target, content.encode(errors="replace"), overwrite)
