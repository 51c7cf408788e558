"""The arguments that commands share, and the game that they name."""

import re
import runpy
from typing import Annotated, Any

import typer

import designkit.games
from designkit.base.errors import DesignkitError, FileError, RuleError, SettingError, suggest
from designkit.base.files import user_path
from designkit.export import starters
from designkit.files.variant_file import load_variant
from designkit.rules.game import Game
from designkit.sheets.components import folded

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


def bot_from(name: str | None) -> Any:
    """A name stays a name, and a file is opened."""
    if not name or not name.lower().endswith(".json"):
        return name
    if not callable(bot := designkit.load(name)):
        raise FileError(f"{name} is not a bot's file.")
    return bot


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
