"""A game as data, a name and its rules' values, and the way back to a game that is already defined."""

import sys
import warnings
from collections.abc import Container, Mapping
from typing import Any

from designkit.core.errors import DesignkitError, FileError, suggest
from designkit.core.game import Game
from designkit.play.codec import Decoder, encode, subclasses


def rule_data(name: str, value: Any) -> Any:
    return encode(value.as_data() if hasattr(value, "as_data") else value, name)


def game_data(game: Game) -> dict[str, Any]:
    """Holds every rule and table, so that a change of defaults does not change the saved game."""
    rules = {name: rule_data(name, value) for name, value in game.rule_values().items()}
    return {"name": type(game).__name__, "module": type(game).__module__, "rules": rules}


def find_game(name: str, module: str = "") -> type[Game]:
    """The class of that name: the one that its module holds now, or else the latest defined."""
    current = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    if isinstance(current, type) and issubclass(current, Game):
        return current
    games = list(subclasses(Game))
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


def game_from(data: Mapping[str, Any], kind: type[Game] | None = None, strict: bool = False) -> Game:
    """Unless `strict`, a saved value that the game no longer takes gives way to the default, with a warning."""
    kind = kind or find_game(data["name"], data.get("module", ""))
    decode, values = Decoder(kind), {name: kind.rules[name].before for name in rules_added_since(kind, data["rules"])}
    for name, saved in data["rules"].items():
        try:
            if name not in kind.rules:
                raise FileError(f'{kind.__name__} has no rule "{name}". {suggest(name, kind.rules)}')
            rule, value = kind.rules[name], decode(saved)
            if rule.read and isinstance(value, str):
                raise FileError(f"{name} must be written out in full, not named as another file.")
            values[name] = rule.accept(f"{kind.__name__}'s {name}", value)
        except DesignkitError as error:
            if strict:
                raise
            warnings.warn(f"The saved {name}={saved!r:.40} is set aside. {error}", stacklevel=2)
    return kind(**values)
