"""The commands that write a page, a print or cards."""

import signal
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import designkit
from designkit.base.errors import FileError, SettingError
from designkit.base.files import require_writable, user_path
from designkit.cli.arguments import AsWritten, Bleed, Force, GameOrCards, OwnClass, Settings, configured
from designkit.export import starters
from designkit.rules.game import Game


def _to_print(game: str, settings: list[str], as_written: bool, own_class: str | None) -> Game:
    """A spreadsheet will do, as a game that is nothing but its cards."""
    if not starters.is_a_spreadsheet(game):
        return configured(game, settings, as_written, own_class)
    return starters.only_cards(game).but(
        {name.strip(): text for name, _, text in (each.partition("=") for each in settings)}
    )


def share(
    notebook: Annotated[
        Path, typer.Argument(help="The notebook to run; or a game, such as fridge, a variant's file or FILE.py:CLASS.")
    ],
    out: Annotated[Path | None, typer.Option("--out", "-o", help="An .html or .ipynb file.")] = None,
    show_code: Annotated[bool, typer.Option("--show-code", help="Leave the code unfolded.")] = False,
    force: Force = False,
    play: Annotated[bool, typer.Option(help="With --no-play, games are only replays, in a far smaller file.")] = True,
    ask: Annotated[list[str] | None, typer.Option(help="A question for each player; may be repeated.")] = None,
    pyodide: Annotated[
        Path | None, typer.Option(help="A folder that holds Pyodide, so that it is not fetched.")
    ] = None,
    settings: Settings = None,
    own_class: OwnClass = None,
) -> None:
    """Write one file to send: HTML that works offline, with games to play, or a notebook with pictures."""
    options: dict[str, Any] = {"overwrite": force, "play": play, "pyodide": pyodide} | (
        {"questions": ask} if ask else {}
    )
    is_a_file = user_path(notebook).exists() and notebook.suffix.lower() not in (".toml", ".txt", ".py")
    if notebook.suffix.lower() != ".ipynb" and not is_a_file:
        game = configured(str(notebook), settings or [], False, own_class)
        require_writable(target := out or Path(f"{type(game).__name__.lower()}.html"), force, "--force")
        designkit.share_game(game, target, **options)
    elif user_path(notebook).is_dir():
        raise FileError(f"{notebook} is a folder, not a notebook.")
    elif settings or own_class:
        raise SettingError("--set and --class go with a game. A notebook sets its own rules.")
    else:
        require_writable(target := out or notebook.with_suffix(".html"), force, "--force")
        usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that its kernel is ended.
        try:
            designkit.share_notebook(notebook, target, show_code=show_code, **options)
        finally:
            signal.signal(signal.SIGTERM, usual)


def print_and_play(
    game: GameOrCards,
    out: Annotated[Path, typer.Option("--out", "-o", help="A .pdf file.")],
    paper: Annotated[str, typer.Option(help="A4 or Letter.")] = "A4",
    settings: Settings = None,
    as_written: AsWritten = False,
    force: Force = False,
    own_class: OwnClass = None,
    backs: Annotated[
        bool, typer.Option("--backs", help="Follow each page of cards with their backs, to print on both sides.")
    ] = False,
    bleed: Bleed = 0,
    since: Annotated[
        str | None,
        typer.Option(help="An earlier variant's file or spreadsheet: print only the cards that have changed."),
    ] = None,
) -> None:
    """Write a rules sheet and every piece at true size, to print and play."""
    variant = _to_print(game, settings or [], as_written, own_class)
    require_writable(out, force, "--force")
    earlier = starters.only_cards(since) if since and starters.is_a_spreadsheet(since) else since
    designkit.print_and_play(variant, out, paper, overwrite=force, backs=backs, bleed=bleed, since=earlier)


def cards(
    game: GameOrCards,
    out: Annotated[Path, typer.Option("--out", "-o", help="A folder.")],
    table: Annotated[str | None, typer.Option(help="One table's name; all by default.")] = None,
    bleed: Bleed = 0,
    address: Annotated[
        str | None,
        typer.Option(help="Where Tabletop Simulator will find the sheets: a web folder, or the one given to -o."),
    ] = None,
    settings: Settings = None,
    force: Force = False,
    own_class: OwnClass = None,
) -> None:
    """Write a PNG a card, deck sheets for a virtual tabletop, and a Tabletop Simulator saved object."""
    variant = _to_print(game, settings or [], False, own_class)
    try:
        written = designkit.export_cards(variant, out, table, bleed=bleed, address=address, overwrite=force)
    except FileError as error:
        raise FileError(str(error).replace("overwrite=True", "--force")) from None
    typer.echo(f"Wrote the cards, their sheets and tabletop-simulator.json to {written}.")
    if not address:
        typer.echo(f'For Tabletop Simulator, add --address with a web folder, or with "{written}" for this computer.')
