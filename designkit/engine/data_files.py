"""The files that a designer's rules read for themselves, which are as much a part of the game as its code."""

import contextlib
import os
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path
from types import FunctionType
from typing import Any

from designkit.play.fingerprint import Cached, is_installed, is_own_module, read_code
from designkit.rules.game import Game
from designkit.rules.sampling import sample_positions

_GAMES, _STEPS = 2, 300
_opened: dict[int, list[tuple[Any, ...]]] = {}
"""By the thread that is watching: the path, mode and flags of each file that it opens."""


@cache
def _watch_for_opening() -> None:
    def note(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and threading.get_ident() in _opened:
            _opened[threading.get_ident()].append(details)

    sys.addaudithook(note)


def _opened_in_play(game: Game) -> dict[Path, bool]:
    """Each with whether it was only read."""
    _watch_for_opening()
    opened = _opened[threading.get_ident()] = list[tuple[Any, ...]]()
    try:
        deque(sample_positions(game.but(), _GAMES, _STEPS), 0)
    finally:
        del _opened[threading.get_ident()]
    files: dict[Path, bool] = {}
    for name, _, flags in opened:
        if not isinstance(name, int):
            file = Path(os.fsdecode(name)).absolute()
            files[file] = files.get(file, True) and not flags & (os.O_WRONLY | os.O_RDWR)
    return files


def _named_in(function: FunctionType) -> Iterator[Path]:
    """A few games may never come to the rule that reads it."""
    code = function.__code__
    for value in (*code.co_consts, *map(function.__globals__.get, read_code(code)[1])):
        if isinstance(value, str | Path) and Path(value).suffix:
            yield from (Path(value).absolute(), Path(code.co_filename).absolute().parent / value)


def data_digest(game: Game, reached: Iterable[Any]) -> str:
    """Of what those files hold, wherever they are; empty if there are none. `reached` is all that the game's code reaches."""
    own = [each for each in reached if isinstance(each, FunctionType | Cached) and is_own_module(each.__module__)]
    files = {file: True for each in own if isinstance(each, FunctionType) for file in _named_in(each)}
    for each in own:
        if isinstance(each, Cached):
            each.cache_clear()  # Otherwise it would not open its file again.
    contents = set()
    for file, is_only_read in (files | _opened_in_play(game) if own else {}).items():
        with contextlib.suppress(OSError):
            if is_only_read and file.suffix not in (".py", ".pyc") and file.is_file() and not is_installed(file):
                with file.open("rb") as stream:
                    contents.add(file_digest(stream, "sha256").digest())
    return sha256(b"".join(sorted(contents))).hexdigest()[:16] if contents else ""
