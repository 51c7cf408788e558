"""Every error that designkit raises on purpose."""

import sysconfig
import traceback
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from designkit.base.words import listed

T = TypeVar("T")


class DesignkitError(Exception):
    """Something that a designer can put right; the message says how."""

    result: Any = None
    """If it ended a run, what had been found by then."""


class RuleError(DesignkitError, ValueError):
    """A rule that does not exist, or a value that it does not take."""


class SettingError(DesignkitError, ValueError):
    """An argument of a tool, such as a bot's name or a number of games, that makes no sense."""


class IllegalMoveError(DesignkitError, ValueError):
    """A move that the position does not offer."""


class PositionError(DesignkitError, ValueError):
    """A position that the rules cannot carry on from."""


class DrawError(DesignkitError, ValueError):
    """A random draw that cannot be made."""


class FileError(DesignkitError, ValueError):
    """A file or component table that cannot be read or written."""


class MissingRowError(DesignkitError, KeyError):
    """A name that no row of a component table has."""

    __str__ = Exception.__str__  # A KeyError would show its message in quotes.


class NotebookError(DesignkitError, RuntimeError):
    """A notebook that cannot be shared, because one of its cells fails."""


class TooLargeError(DesignkitError, ValueError):
    """A game with more positions, or wider chance, than can be listed."""


class BrokenGameError(DesignkitError, RuntimeError):
    """A game whose methods do not keep their side of the bargain."""


class NoMovesError(BrokenGameError):
    """A game that offers no move, and has not ended."""


class EndlessTurnError(BrokenGameError):
    """A turn that never ends."""


class SimulationError(DesignkitError, RuntimeError):
    """A rule or bot failed in one game of a run. `playthrough` stops just before the failure."""

    game: Any = None
    """The variant that failed."""

    def __init__(self, message: str, game_number: int = 0, move: Any = None, playthrough: Any = None) -> None:
        super().__init__(message)
        self.game_number = game_number
        self.move = move
        self.playthrough = playthrough


def explain(error: BaseException) -> str:
    """An error in a line or two: ours as they are, others with the line that raised them."""
    if isinstance(error, DesignkitError):
        is_from_the_rules = isinstance(error, DrawError | MissingRowError | BrokenGameError)
        return str(error).split("\nThe error's .")[0] + place_of(error, or_ours=False) * is_from_the_rules
    return f"{type(error).__name__}: {error}{place_of(error)}"


def place_of(error: BaseException, or_ours: bool = True) -> str:
    """On a line of its own, where it was raised: in the designer's own code, if it went through any."""
    frames = traceback.extract_tb(error.__traceback__)
    libraries = (
        *(sysconfig.get_path(name) for name in ("stdlib", "purelib")),
        str(Path(__file__).parents[1]),
        "<frozen",
    )
    theirs = [each for each in frames if not each.filename.startswith(libraries)]
    if not (theirs or (frames and or_ours)):
        return ""
    frame = (theirs or frames)[-1]
    return f"\nIn {frame.name}(), line {frame.lineno} of {file_name(frame.filename)}: {frame.line}"


def file_name(path: str) -> str:
    return "a cell" if "ipykernel" in path else Path(path).name


def suggest(wrong: object, known: Iterable[object]) -> str:
    """The sentence that follows "there is no such thing": the nearest name, or else the choices."""
    names = {str(name).casefold(): f'"{name}"' if isinstance(name, str) else repr(name) for name in known}
    if nearest := get_close_matches(str(wrong).casefold(), names, n=1):
        return f"Did you mean {names[nearest[0]]}?"
    return f"Choose from {listed(names.values(), 'or', most=20)}." if names else "There are none."


def look_up(what: str, name: str, known: Mapping[str, T]) -> T:
    """The thing of that name, or an error that offers the nearest."""
    if name not in known:
        raise SettingError(f'There is no {what} "{name}". {suggest(name, known)}')
    return known[name]


def whole_number(name: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value < least:
        raise SettingError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)
