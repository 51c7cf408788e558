"""The command line."""

import contextlib
import io
import keyword
import os
import re
import runpy
import shutil
import sys
import tempfile
import time
import unicodedata
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import designkit.games
from designkit.core.assets import INSTALLED, asset
from designkit.core.components import folded
from designkit.core.errors import DesignkitError, FileError, RuleError, SettingError, SimulationError, explain, suggest
from designkit.core.files import require_ending, require_writable, user_path, write_atomically
from designkit.core.game import Game
from designkit.core.words import counted
from designkit.export import starters
from designkit.files.variant_file import load_variant

if TYPE_CHECKING:
    from designkit.lab.runs import Runs

TOUR = "tour.ipynb"
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    help="A workbench for tabletop game designers.",
)
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
GameName = Annotated[str, typer.Argument(help="A shipped game such as fridge, a variant's file, or FILE.py:CLASS.")]
GameOrCards = Annotated[
    str, typer.Argument(help="A spreadsheet of cards; or a shipped game, a variant's file or FILE.py:CLASS.")
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", help="rule=value, or table.row.column=value; may be repeated.")
]
OwnClass = Annotated[str | None, typer.Option("--class", help="FILE.py:CLASS, for a variant of a game of your own.")]
Bleed = Annotated[float, typer.Option(help="Millimetres of colour beyond each card's edge.")]
AsWritten = Annotated[bool, typer.Option("--as-written", help="Undo every repair.")]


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
    home = user_path(folder or ("designkit-notebooks" if INSTALLED else asset("notebooks"))).resolve()
    copy_notebooks(home)
    LabApp.launch_instance(
        [f"--ServerApp.root_dir={home}", "--ServerApp.ip=127.0.0.1", f"--LabApp.default_url=/lab/tree/{TOUR}", *options]
    )


def game_named(name: str) -> type[Game]:
    """A shipped game, however it is spelt, or FILE.py:CLASS."""
    file, _, wanted = name.rpartition(":")
    if file and not user_path(file).is_file():
        raise FileError(f"There is no file {file}.")
    members = runpy.run_path(str(user_path(file))) if file else vars(designkit.games)
    games = {title: kind for title, kind in members.items() if isinstance(kind, type) and issubclass(kind, Game)}
    for title, kind in games.items():
        if folded(title) == "".join(filter(str.isalnum, folded(wanted).replace("&", "and"))) or title == wanted:
            return kind
    raise SettingError(f'There is no game "{wanted}". {suggest(wanted, games)} For your own, write FILE.py:CLASS.')


def _names_a_variant(game: str) -> bool:
    """A shipped game's name wins over a file that happens to share it."""
    if game.lower().endswith(".toml"):
        return True
    if ".py:" in game.lower() or not user_path(game).is_file() or game.lower().endswith(".py"):
        return False
    try:
        game_named(game)
    except DesignkitError:
        return True
    return False


def _variant(path: str, own_class: str | None) -> Game:
    try:
        return load_variant(path, game_named(own_class) if own_class else None)
    except FileError as error:
        # A terminal has no cells to run.
        raise FileError(
            re.sub(r"Run the cell that defines it, then load again", "Name it with --class FILE.py:CLASS", str(error))
        ) from None


def configured(game: str, settings: list[str], as_written: bool, own_class: str | None = None) -> Game:
    if game.lower().endswith(".ipynb"):
        raise SettingError(
            f"{game} is a notebook, and this command takes a game. Use its Workbench's Share tab, or name FILE.py:CLASS."
        )
    if starters.is_a_spreadsheet(game):
        raise SettingError(
            f'{game} is a table, and this command takes a game. Make one: designkit new "My game" --cards {game}'
        )
    if own_class and not _names_a_variant(game):
        raise SettingError(
            f"--class goes with a variant's .toml file. For the game itself, put {own_class} in place of {game}."
        )
    saved = _variant(game, own_class) if _names_a_variant(game) else None
    kind, values = (type(saved), saved.changed_rules()) if saved else (game_named(game), {})
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise RuleError(f'--set takes rule=value, such as --set players=3, not "{setting}".')
        values[name] = kind.rules[name].from_text(text) if name in kind.rules else text
    variant = kind.as_written(**values) if as_written else kind(**values)
    if saved:
        object.__setattr__(variant, "author_note", saved.author_note)
    return variant


def _to_print(game: str, settings: list[str], as_written: bool, own_class: str | None) -> Game:
    """A spreadsheet will do, as a game that is nothing but its cards."""
    if not starters.is_a_spreadsheet(game):
        return configured(game, settings, as_written, own_class)
    return starters.only_cards(game).but(
        {name.strip(): text for name, _, text in (each.partition("=") for each in settings)}
    )


def _bot(name: str | None) -> Any:
    """A name stays a name, and a file is opened."""
    if not name or not name.lower().endswith(".json"):
        return name
    if not callable(bot := designkit.load(name)):
        raise FileError(f"{name} is not a bot's file.")
    return bot


def _rescue(runs: "Runs") -> str:
    """Saves a run whose own file cannot be written, and says where."""
    for folder in (Path(), Path(tempfile.gettempdir())):
        with contextlib.suppress(FileError):
            saved = runs.save(folder / f"designkit-run-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.parquet")
            return f"The games are kept in {saved.absolute()}, which dk.load opens."
    return "Nor could the games be kept anywhere else."


def _write(runs: "Runs", out: Path, by_seat: bool, force: bool) -> Path:
    try:
        if out.suffix.lower() == ".parquet":
            return runs.save(out, force)
        return runs.export(out, "seats" if by_seat else "games", force)
    except FileError as error:
        raise FileError(f"{str(error).replace('overwrite=True', '--force')} {_rescue(runs)}") from None


@app.command()
def simulate(
    game: GameName,
    games: Annotated[int, typer.Option(help="How many games to play.")] = 2000,
    settings: Settings = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="A .csv, .tsv, .xlsx or .parquet file, with a row a game.")
    ] = None,
    bots: Annotated[str, typer.Option(help="One bot for all seats, or one a seat with commas between.")] = "random",
    seed: int = 1,
    workers: Annotated[int | None, typer.Option(help="Processes; all cores by default.")] = None,
    max_turns: int | None = None,
    rotate: Annotated[bool, typer.Option("--rotate", help="Move the bots round the seats.")] = False,
    as_written: AsWritten = False,
    by_seat: Annotated[bool, typer.Option("--by-seat", help="Write a row for each seat of each game.")] = False,
    force: Force = False,
    own_class: OwnClass = None,
) -> None:
    """Play many games, say what happened, and write the records."""
    variant = configured(game, settings or [], as_written, own_class)
    if out:
        require_ending(out, "A run", ".csv", ".tsv", ".xlsx", ".parquet", ".txt", ".tab")
        require_writable(out, force, "--force")
    lineup = [_bot(name.strip()) for name in bots.split(",")] if "," in bots else _bot(bots)
    try:
        runs = designkit.simulate(variant, games, lineup, seed, workers=workers, max_turns=max_turns, rotate=rotate)
    except SimulationError as error:
        typer.echo(f"designkit: {explain(error)}", err=True)
        if out and (before := error.result) is not None:
            typer.echo(f"Wrote the {counted(len(before), 'game')} before it to {_write(before, out, by_seat, force)}.")
        raise typer.Exit(1) from None
    try:
        typer.echo(runs.verdict)
    finally:  # A closed pipe is no reason to lose the run.
        written = out and _write(runs, out, by_seat, force)
    if written:
        typer.echo(f"Wrote {written}.")


@app.command()
def learn(
    game: GameName,
    budget: Annotated[float | None, typer.Option(help="Seconds; 60 by default.")] = None,
    games: Annotated[
        int | None, typer.Option(help="Train on about this many games instead, which repeats exactly.")
    ] = None,
    settings: Settings = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="A .json file for the bot.")] = None,
    start: Annotated[str | None, typer.Option(help="A bot's name or file, to carry on from.")] = None,
    against: Annotated[str | None, typer.Option(help="A bot's name or file, to find the best reply to.")] = None,
    seed: int = 1,
    workers: Annotated[int | None, typer.Option(help="Processes; all cores by default.")] = None,
    as_written: AsWritten = False,
    force: Force = False,
    own_class: OwnClass = None,
) -> None:
    """Find a game's strategies by self-play. The best is kept, as the bot "learned"."""
    variant = configured(game, settings or [], as_written, own_class)
    if out:
        require_ending(out, "A bot", ".json", ".txt")
        require_writable(out, force, "--force")
    learned = designkit.learn(
        variant, budget, seed, games=games, start=_bot(start), against=_bot(against), workers=workers
    )
    written = out and learned.save(out, force)
    typer.echo(
        f"{learned.verdict}\n\n{learned.readable().to_string(index=False)}"
        if len(learned.readable())
        else learned.verdict
    )
    if written:
        typer.echo(f"Wrote {written}.")


@app.command()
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
        designkit.share_notebook(notebook, target, show_code=show_code, **options)


@app.command("print")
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
    written = designkit.print_and_play(variant, out, paper, overwrite=force, backs=backs, bleed=bleed, since=earlier)
    typer.echo(f"Wrote {written}. Print it at 100%{', on both sides, turned on the long edge' * backs}.")


@app.command()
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


def class_name(title: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", title).replace("&", " and ").replace("'", ""))
    name = "".join(word[0].upper() + word[1:] for word in words)
    if not name or not f"Game{name}".isidentifier():
        raise SettingError(f'"{title}" cannot name a game. Use letters and digits, as in "Lantern Race".')
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"Game{name}"


@app.command()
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


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console that lacks a character should not cost a finished run.
        sys.stdout.reconfigure(errors="replace")
    warnings.formatwarning = lambda message, *_where, **_line: f"designkit: {message}\n"
    try:
        app(prog_name="designkit")
    except DesignkitError as error:
        typer.echo(f"designkit: {error}", err=True)
        sys.exit(1)
