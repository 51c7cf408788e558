"""Functions that a release offered and that designkit no longer uses. `aliases` keeps their old paths."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from designkit.core.game import Game
from designkit.core.parts import parts_of, with_parts
from designkit.core.secrets import Hidden, seen_by
from designkit.core.state import State


def loaded_later(module: str, *names: str) -> dict[str, Callable[..., Any]]:
    """A module's functions by name. The module, and the libraries that it needs, load at the first call."""

    def call(name: str, *arguments: Any) -> Any:
        return getattr(import_module(module), name)(*arguments)

    return {name: partial(call, name) for name in names}


def is_per_seat(game: Game, value: Any) -> bool:
    return isinstance(value, list) and len(value) == game.players


def without_secrets(game: Game, state: State, seat: int | None) -> dict[str, Any]:
    """`seen_by`, with the word "hidden" for each part that is."""

    def worded(value: Any) -> Any:
        if isinstance(value, list | dict) and (parts := parts_of(value)):
            return with_parts(value, [(key, "hidden" if isinstance(part, Hidden) else part) for key, part in parts])
        return "hidden" if isinstance(value, Hidden) else value

    return {name: worded(value) for name, value in seen_by(game, state, seat).items()}
