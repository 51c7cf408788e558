"""Functions that a release offered and that designkit no longer uses. `aliases` keeps their old paths."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any


def loaded_later(module: str, *names: str) -> dict[str, Callable[..., Any]]:
    """A module's functions by name. The module, and the libraries that it needs, load at the first call."""

    def call(name: str, *arguments: Any) -> Any:
        return getattr(import_module(module), name)(*arguments)

    return {name: partial(call, name) for name in names}
