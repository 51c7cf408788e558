"""What the searches for leaks have in common."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

from designkit.base.words import listed, plain
from designkit.rules.parts import parts_of, walk
from designkit.rules.state import frozen

Leak = tuple[str, str]
"""A kind of problem, and its message."""
DECLARE = "Declare the secret on the state's field, with dk.sealed(), dk.private() or dk.hidden()."


def field_names(names: Iterable[str]) -> str:
    return listed(f"state.{name}" for name in sorted(names)) or "the state"


def things_named(value: Any) -> set[Hashable]:
    """The texts, numbers and cards within a value."""
    return {
        frozen(part) for part in walk(value) if part is not None and (isinstance(part, tuple) or parts_of(part) is None)
    }


def words_in(value: Any) -> set[str]:
    return {word for part in walk(value) if parts_of(part) is None for word in re.findall(r"\w+", plain(part).lower())}
