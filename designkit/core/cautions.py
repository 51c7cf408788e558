"""Warnings about a file that was read, but may not say what its author meant."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

_gathering: ContextVar[list[str] | None] = ContextVar("cautions", default=None)


def caution(message: str) -> None:
    if (gathered := _gathering.get()) is not None:
        gathered.append(message)
        return
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("designkit."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


@contextmanager
def gathered_cautions() -> Iterator[list[str]]:
    """Lists this thread's cautions instead of warning. `warnings.catch_warnings` would take every thread's."""
    messages: list[str] = []
    token = _gathering.set(messages)
    try:
        yield messages
    finally:
        _gathering.reset(token)
