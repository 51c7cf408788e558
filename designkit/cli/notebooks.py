"""The commands that open JupyterLab and start a design."""

import keyword
import os
import re
import shutil
import unicodedata
from pathlib import Path
from typing import Annotated

import typer

from designkit.base.assets import INSTALLED, asset
from designkit.base.errors import FileError, SettingError
from designkit.base.files import require_writable, user_path, write_atomically
from designkit.cli.arguments import Force
from designkit.export import starters

TOUR = "tour.ipynb"


def copy_notebooks(folder: Path) -> None:
    """Adds the notebooks that the folder lacks, and leaves the others as they are."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in asset("notebooks").glob("*.*"):
            if notebook.is_file() and not os.path.lexists(folder / notebook.name):
                shutil.copyfile(notebook, folder / notebook.name)
    except OSError as error:
        raise FileError(f"The notebooks cannot be copied to {folder}: {error.strerror}.") from None


def lab(
    context: typer.Context, folder: Annotated[str | None, typer.Argument(help="Where your notebooks live.")] = None
) -> None:
    """Open JupyterLab on the tour. Further options, such as --port=9000, go to JupyterLab."""
    from jupyterlab.labapp import LabApp

    options = list(context.args)
    if folder and folder.startswith("-"):
        options.insert(0, folder)
        folder = None
    home = user_path(folder or ("designkit-notebooks" if INSTALLED else asset("notebooks"))).resolve()
    copy_notebooks(home)
    LabApp.launch_instance(
        [f"--ServerApp.root_dir={home}", "--ServerApp.ip=127.0.0.1", f"--LabApp.default_url=/lab/tree/{TOUR}", *options]
    )


def class_name(title: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).replace("&", " and ").replace("'", ""))
    name = "".join(word[0].upper() + word[1:] for word in words)
    if not name or not f"Game{name}".isidentifier():
        raise SettingError(f'"{title}" cannot name a game. Use letters and digits, as in "Lantern Race".')
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"Game{name}"


def new(
    name: Annotated[str, typer.Argument(help='Your game\'s name, such as "Lantern Race".')],
    force: Force = False,
    kind: Annotated[str | None, typer.Option(help="race, cards (hidden hands) or bids (sealed bids).")] = None,
    cards: Annotated[str | None, typer.Option(help="Your spreadsheet of cards, to make a card game of.")] = None,
) -> None:
    """Write a notebook with a small working game in it, to turn into your own."""
    parent = user_path(name).parent if name.strip() else Path()
    folder = parent if parent.is_dir() or name.endswith(".ipynb") else Path()
    title = (name if folder == Path() else Path(name).name).removesuffix(".ipynb").strip()
    stem = re.sub(r"[^\w-]+", "-", title.replace("'", "")).strip("-")
    path = Path(name) if name.endswith(".ipynb") else folder / f"{stem.lower()}.ipynb"
    require_writable(path, force, "--force")
    text = starters.notebook(class_name(title), title, path, kind, cards)
    typer.echo(f"Wrote {write_atomically(path, text.encode(), force)}. Open it in JupyterLab, and run all its cells.")
    if cards:
        typer.echo(starters.columns_taken(cards))
