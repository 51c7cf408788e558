"""The command line."""

import os
import runpy
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

import designkit.games
from designkit.core.assets import INSTALLED, asset
from designkit.core.components import folded
from designkit.core.errors import DesignkitError, FileError, RuleError, SettingError, suggest
from designkit.core.files import refuse_to_overwrite
from designkit.core.game import Game

TOUR = "tour.ipynb"
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    help="A workbench for tabletop game designers.",
)
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]


def copy_notebooks(folder: Path) -> None:
    """Adds the notebooks that the folder lacks, and leaves the others as they are."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in asset("notebooks").glob("*.*"):
            if notebook.is_file() and not os.path.lexists(folder / notebook.name):
                shutil.copyfile(notebook, folder / notebook.name)
    except OSError as error:
        raise FileError(f"The notebooks cannot be copied to {folder}: {error.strerror}.") from None


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context, folder: Annotated[str | None, typer.Argument(help="Where your notebooks live.")] = None
) -> None:
    """Open JupyterLab on the tour. Further options, such as --port=9000, go to JupyterLab."""
    from jupyterlab.labapp import LabApp

    options = list(context.args)
    if folder and folder.startswith("-"):
        options.insert(0, folder)
        folder = None
    home = Path(folder or ("designkit-notebooks" if INSTALLED else asset("notebooks"))).expanduser().resolve()
    copy_notebooks(home)
    LabApp.launch_instance(
        [f"--ServerApp.root_dir={home}", "--ServerApp.ip=127.0.0.1", f"--LabApp.default_url=/lab/tree/{TOUR}", *options]
    )


def game_named(name: str) -> type[Game]:
    """A shipped game, however it is spelt, or FILE.py:CLASS."""
    file, _, wanted = name.rpartition(":")
    if file and not Path(file).is_file():
        raise FileError(f"There is no file {file}.")
    members = runpy.run_path(file) if file else vars(designkit.games)
    games = {title: kind for title, kind in members.items() if isinstance(kind, type) and issubclass(kind, Game)}
    for title, kind in games.items():
        if folded(title) == "".join(filter(str.isalnum, folded(wanted).replace("&", "and"))) or title == wanted:
            return kind
    raise SettingError(f'There is no game "{wanted}". {suggest(wanted, games)} For your own, write FILE.py:CLASS.')


def configured(kind: type[Game], settings: list[str], as_written: bool) -> Game:
    values = {}
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise RuleError(f'--set takes rule=value, such as --set players=3, not "{setting}".')
        values[name] = kind.rules[name].from_text(text) if name in kind.rules else text
    return kind.as_written(**values) if as_written else kind(**values)


@app.command()
def simulate(
    game: Annotated[str, typer.Argument(help="A shipped game, such as fridge, or FILE.py:CLASS.")],
    games: Annotated[int, typer.Option(help="How many games to play.")] = 2000,
    settings: Annotated[list[str] | None, typer.Option("--set", help="rule=value; may be repeated.")] = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="A .csv or .xlsx file, with a row a game.")] = None,
    bots: Annotated[str, typer.Option(help="One bot for all seats, or one a seat with commas between.")] = "random",
    seed: int = 1,
    workers: Annotated[int | None, typer.Option(help="Processes; all cores by default.")] = None,
    max_turns: int | None = None,
    rotate: Annotated[bool, typer.Option("--rotate", help="Move the bots round the seats.")] = False,
    as_written: Annotated[bool, typer.Option("--as-written", help="Undo every repair.")] = False,
    by_seat: Annotated[bool, typer.Option("--by-seat", help="Write a row for each seat of each game.")] = False,
    force: Force = False,
) -> None:
    """Play many games, say what happened, and write the records."""
    variant = configured(game_named(game), settings or [], as_written)
    if out and not force:
        refuse_to_overwrite(out, "--force")
    if out and not out.resolve().parent.is_dir():
        raise FileError(f"{out} cannot be written: there is no folder {out.parent}.")
    lineup = [name.strip() for name in bots.split(",")] if "," in bots else bots
    runs = designkit.simulate(variant, games, lineup, seed, workers=workers, max_turns=max_turns, rotate=rotate)
    typer.echo(runs.verdict)
    if out:
        typer.echo(f"Wrote {runs.export(out, 'seats' if by_seat else 'games', force)}.")


def main() -> None:
    try:
        app(prog_name="designkit")
    except DesignkitError as error:
        typer.echo(f"designkit: {error}", err=True)
        sys.exit(1)
