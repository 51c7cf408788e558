"""A game as data, a name and its rules' values, and the way back to a game that is already defined."""

import sys
import warnings
from collections.abc import Container, Mapping
from typing import Any

from designkit.base.cautions import gathered_cautions
from designkit.base.errors import DesignkitError, FileError, suggest
from designkit.base.folders import without_folders
from designkit.play.codec import Decoder, encode, subclasses
from designkit.play.outgoing import outgoing_tables
from designkit.play.rejoining import outgoing_rows, rejoined
from designkit.rules.game import Game
from designkit.sheets.components import Components


def rule_data(name: str, value: Any) -> Any:
    """Its values alone, by which two rules are told apart."""
    return encode(value.as_data() if hasattr(value, "as_data") else value, name)


def written_rule(game: Game, name: str, is_sent: bool) -> Any:
    """A table also has what its cells show. In a file that may be sent, it has only what may go."""
    if not isinstance(value := getattr(game, name), Components):
        return without_folders(rule_data(name, value)) if is_sent else rule_data(name, value)
    return encode(outgoing_rows(game, name) if is_sent else value.as_written(), name)


def game_data(game: Game, is_sent: bool = True) -> dict[str, Any]:
    """Holds every rule and table, so that a change of defaults does not change the saved game."""
    rules = {name: written_rule(game, name, is_sent) for name in game.rules}
    return {"name": type(game).__name__, "module": type(game).__module__, "rules": rules}


def find_game(name: str, module: str = "") -> type[Game]:
    """The class of that name: the one that its module holds now, or else the latest defined."""
    current = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    if isinstance(current, type) and issubclass(current, Game):
        return current
    # A study may make a namesake of its own, such as the game without one card.
    games = [kind for kind in subclasses(Game) if not kind.__module__.startswith("designkit.lab.")]
    namesakes = [kind for kind in games if kind.__name__ == name]
    namesakes = namesakes or [kind for kind in games if kind.__name__.casefold() == name.replace(" ", "").casefold()]
    if not namesakes:
        raise FileError(
            f"it is of a game called {name}, which is not defined. Run the cell that defines it, then load again. "
            + suggest(name, [kind.__name__ for kind in games]).replace("Choose from", "Defined now:").rstrip(".")
        )
    return ([kind for kind in namesakes if kind.__module__ == module] or namesakes)[-1]


def rules_added_since(kind: type[Game], saved: Container[str]) -> list[str]:
    """The rules that say what they were before, and that a file lacks."""
    return [name for name, rule in kind.rules.items() if rule.was_added and name not in saved]


def _usual(kind: type[Game]) -> Game | None:
    """The game at its defaults, if its own sheets are on this disk."""
    try:
        with gathered_cautions():
            return kind() if any(rule.read for rule in kind.rules.values()) else None
    except (DesignkitError, OSError, TypeError):
        return None


def game_from(data: Mapping[str, Any], kind: type[Game] | None = None, strict: bool = False) -> Game:
    """Unless `strict`, a saved value that the game no longer takes gives way to the default, with a warning."""
    kind = kind or find_game(data["name"], data.get("module", ""))
    decode, values = Decoder(kind), {name: kind.rules[name].before for name in rules_added_since(kind, data["rules"])}
    usual = _usual(kind)
    for name, saved in data["rules"].items():
        try:
            if name not in kind.rules:
                raise FileError(f'{kind.__name__} has no rule "{name}". {suggest(name, kind.rules)}')
            rule, value = kind.rules[name], decode(saved)
            if rule.read and isinstance(value, str):
                raise FileError(f"{name} must be written out in full, not named as another file.")
            if rule.read:
                value = rejoined(value, usual, name)
            values[name] = rule.accept(f"{kind.__name__}'s {name}", value)
        except DesignkitError as error:
            if strict:
                raise
            warnings.warn(f"The saved {name}={saved!r:.40} is set aside. {error}", stacklevel=2)
    return kind(**values)


def same_rules(one: Game, other: Game) -> bool:
    """Whether their rules are the same, but for the notes and spare rows of their tables."""
    return one == other or (
        type(one).__name__ == type(other).__name__
        and one.rule_values() | outgoing_tables(one) == other.rule_values() | outgoing_tables(other)
    )


def is_data_of(data: Mapping[str, Any], game: Game) -> bool:
    try:
        return data["name"] == type(game).__name__ and same_rules(game_from(data, type(game), strict=True), game)
    except DesignkitError:
        return False
