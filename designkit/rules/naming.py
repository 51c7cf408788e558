"""A variant's two names: the Python that makes it, and what changed, in words."""

from typing import TYPE_CHECKING, Any

from designkit.base.cautions import gathered_cautions
from designkit.base.errors import DesignkitError
from designkit.base.words import listed, plain, spoken, title_of
from designkit.rules.cell_rules import changed_cells
from designkit.sheets.components import Components

if TYPE_CHECKING:
    from designkit.rules.game import Game


def usual_table(game: "Game", name: str) -> Any:
    """What a table's rule would hold if it were left out."""
    try:
        with gathered_cautions():
            usual = game.rules[name].accept("", game.rules[name].default)
            return usual or game.but(**{name: game.rules[name].default}).table(name)
    except (DesignkitError, OSError):
        return None


def code_of(game: "Game") -> str:
    arguments, cells = [], dict[str, Any]()
    for name, value in game.changed_rules().items():
        if isinstance(value, Components) and not value.is_as_saved:
            if few := changed_cells(name, usual_table(game, name), value):
                cells |= few
                continue
            if (file := value.edited_from) and file.is_as_saved and (few := changed_cells(name, file, value)):
                cells, value = cells | few, file
        arguments.append(f"{name}={value!r}")
    return f"{type(game).__name__}({', '.join([*arguments, *[f'**{cells!r}'] * bool(cells)])})"


def change_in(name: str, value: Any, before: Any, is_table: bool) -> str:
    """As in "capacity=8" or "Witch: cost 6"."""
    if not is_table:
        return f"{name}={value!r}"
    file = getattr(value, "edited_from", None)
    if file and file.path and file not in (before, getattr(before, "edited_from", None)):
        return f"{name}={file}, {value.changes_from(file, name)}"
    return (hasattr(value, "changes_from") and value.changes_from(before, name)) or f"{name}={value}"


def rule_in_words(name: str, value: Any) -> str:
    """To follow "with", as in "leftovers off" or "hand size set to 5"."""
    if isinstance(value, bool):
        return f"{spoken(name)} {'on' if value else 'off'}"
    words = (
        ", ".join(map(plain, value))
        if isinstance(value, tuple)
        else f"{value:g}"
        if type(value) is float
        else plain(value)
    )
    return f"{spoken(name)} set to " + (f"“{words}”" if isinstance(value, str | tuple) else words)


def table_in_words(name: str, value: Any, before: Any) -> str:
    words = change_in(name, value, before, True)
    return f"{spoken(name)} set to {words.removeprefix(f'{name}=')}" if words.startswith(f"{name}=") else words


def changes_in(game: "Game") -> dict[str, str]:
    """For each rule that is not at its default."""
    return {
        name: change_in(name, value, is_table and usual_table(game, name), is_table)
        for name, value in game.changed_rules().items()
        for is_table in [bool(game.rules[name].read)]
    }


def changes_in_words(game: "Game", tables: dict[str, str] | None = None) -> str:
    """From the default rules. `tables` has other words for their changes."""
    words = {
        name: table_in_words(name, value, usual_table(game, name))
        if game.rules[name].read
        else rule_in_words(name, value)
        for name, value in game.changed_rules().items()
    }
    return listed(filter(None, (words | (tables or {})).values()))


def game_in_words(game: "Game", tables: dict[str, str] | None = None) -> str:
    """As in "Fridge (with leftovers off)"."""
    changes = changes_in_words(game, tables)
    return title_of(type(game).__name__) + f" (with {changes})" * bool(changes)
