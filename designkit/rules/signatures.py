"""That a game's methods take the arguments which they will be given."""

import inspect
from collections.abc import Callable
from functools import lru_cache
from types import MethodType
from typing import Any

from designkit.base.errors import BrokenGameError, file_name

_CALLED = (
    "setup",
    "moves",
    "play",
    "standing",
    "metrics",
    "seat_metrics",
    "label",
    "public_label",
    "prompt",
    "describe",
    "redeal",
)


def require_arguments(method: Callable[..., Any], *wanted: str) -> None:
    """Of a bound method. A call that does not fit fails in our code, so this names the designer's line."""
    try:
        inspect.signature(method).bind(*wanted)
    except TypeError:
        code = getattr(inspect.unwrap(method), "__code__", None)
        place = f", at line {code.co_firstlineno} of {file_name(code.co_filename)}," if code else ""
        name = getattr(method, "__name__", "method")
        raise BrokenGameError(
            f"{getattr(method, '__qualname__', name)}(){place} must be written def {name}({', '.join(['self', *wanted])})."
        ) from None


@lru_cache(maxsize=64)
def require_fitting_methods(kind: type, base: type) -> None:
    """Each method of a game's class that overrides one of `base`, and is called in play."""
    for name in _CALLED:
        if (method := inspect.getattr_static(kind, name)) is not getattr(base, name) and inspect.isfunction(method):
            require_arguments(MethodType(method, kind), *list(inspect.signature(getattr(base, name)).parameters)[1:])
