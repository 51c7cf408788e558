"""What a designer is told of a file: a doubt about one that was read, and what went into one that will be sent."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import FrameType

SHARING = "DESIGNKIT_SHARING"
"""Set in the kernel of a notebook that is being run for sharing."""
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


def told_of(file: Path, account: Iterable[str]) -> Path:
    """Says what went into a file that has been written. That is for its sender, and never part of a shared notebook."""
    size = file.stat().st_size
    lines = [f"Wrote {file} ({f'{size / 1e6:.1f} MB' if size > 1e5 else f'{max(1, size / 1e3):.0f} kB'}).", *account]
    if (gathered := _gathering.get()) is not None:
        gathered += lines
    elif SHARING not in os.environ:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # A console may lack a letter of a card's name.
        print("\n".join(lines).encode(encoding, "replace").decode(encoding))
    return file


@contextmanager
def gathered_cautions() -> Iterator[list[str]]:
    """Lists this thread's cautions instead of warning. `warnings.catch_warnings` would take every thread's."""
    messages: list[str] = []
    token = _gathering.set(messages)
    try:
        yield messages
    finally:
        _gathering.reset(token)
