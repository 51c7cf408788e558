"""One declaration for each rule: its default, its meaning, what else it may be, and how sure we are of it."""

import dataclasses
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

from designkit.base.cautions import gathered_cautions
from designkit.base.errors import DesignkitError, RuleError, suggest
from designkit.base.words import listed
from designkit.rules.state import copied
from designkit.sheets.face import Face

MARKS = {
    "stated": "The write-up says so.",
    "assumed": "The write-up is silent, or can be read two ways.",
    "repaired": "The write-up's version does not work.",
    "idea": "The designer floated it and left it out.",
}
_SAME: Any = ...  # Ellipsis, since it is still itself after a trip to a worker.


@dataclasses.dataclass(frozen=True)
class Rule:
    default: Any
    sentence: str
    between: tuple[float, float] | None
    among: tuple[Any, ...] | None
    mark: str
    why: str
    written: Any
    read: Callable[[Any], Any] | None
    before: Any = _SAME
    group: str = ""
    face: Face | bool | None = None

    @property
    def was_added(self) -> bool:
        """Whether files that lack this rule get `before`, and not the default."""
        return self.before is not _SAME

    def accept(self, name: str, value: Any) -> Any:
        """The value as the game will hold it. `name` is what an error calls this rule."""
        if self.read:
            return self.read(value)
        if isinstance(value, Real) or type(value).__module__ == "numpy":
            value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, list):
            value = tuple(value)
        if self.among is not None:
            for choice in self.among:
                if choice == value and isinstance(choice, bool) == isinstance(value, bool):
                    return choice
            raise RuleError(f"{name} cannot be {value!r}. It must be {self.takes}.")
        if not self._fits(value):
            raise RuleError(f"{name} cannot be {value!r}. It must be {self.takes}.")
        if isinstance(value, float | int) and type(self.default) in (int, float):
            return type(self.default)(value) if self.is_whole or isinstance(self.default, float) else value
        return copied(value)

    def is_default(self, value: Any) -> bool:
        """Whether a new game would have this value. A default file may have been saved again, spoilt or moved."""
        try:
            with gathered_cautions():
                return bool(value == self.accept("", self.default))
        except (DesignkitError, OSError):
            return False

    @property
    def is_whole(self) -> bool:
        return type(self.default) is int and all(isinstance(end, int) for end in self.between or ())

    def _fits(self, value: Any) -> bool:
        if self.between or type(self.default) in (int, float):
            low, high = self.between or (float("-inf"), float("inf"))
            if value is None:
                return self.default is None
            is_number = isinstance(value, Real) and not isinstance(value, bool)
            return is_number and low <= value <= high and (not self.is_whole or value % 1 == 0)
        return not isinstance(self.default, bool | str | tuple) or isinstance(value, type(self.default))

    @property
    def takes(self) -> str:
        if self.choices:
            return listed((f'"{choice}"' if isinstance(choice, str) else choice for choice in self.choices), "or")
        if self.between or type(self.default) in (int, float):
            span = f" from {self.between[0]} to {self.between[1]}" if self.between else ""
            return ("a whole number" if self.is_whole else "a number") + span
        return "a list of values" if isinstance(self.default, tuple) else "text"

    @property
    def choices(self) -> tuple[Any, ...] | None:
        return self.among or ((True, False) if isinstance(self.default, bool) else None)

    def from_text(self, text: str) -> Any:
        """A value as someone types it on a command line or in a box: `no`, `Turn`, `12`, `1, 2, 5`."""
        word = text.strip().strip("\"'")
        for choice in self.choices or ():
            if str(choice).casefold() == word.casefold():
                return choice
        if self.read or isinstance(self.default, str):
            return word
        if isinstance(self.default, tuple):
            return tuple(_scalar(part) for part in word.strip("()[]").replace(";", ",").split(",") if part.strip())
        return _scalar(word)


def _scalar(text: str) -> Any:
    word = text.strip().strip("\"'")
    known = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "none": None}
    if word.casefold() in known:
        return known[word.casefold()]
    for kind in (int, float):
        try:
            return kind(word)
        except ValueError:
            continue
    return word


def rule(
    default: Any,
    sentence: str = "",
    *,
    between: tuple[float, float] | None = None,
    among: Iterable[Any] | None = None,
    mark: str = "stated",
    why: str = "",
    written: Any = _SAME,
    read: Callable[[Any], Any] | None = None,
    before: Any = _SAME,
    group: str = "",
    face: Face | bool | None = None,
) -> Any:
    """Declares a rule in the body of a game, with its `default` and a `sentence` that says what it is.

    `between` bounds a number, both ends included; `among` lists the choices. `written` is the value that
    `as_written()` restores. `read` turns what a designer passes, such as a file's path, into the value.
    `before` is for a rule that is added later: the value that files saved without it were played by.
    `group` is the heading that it goes under in the Workbench. `mark` says how sure you are of it, and `why` the reason.
    `face` is a `Face` for the cards of a table, or False if its rows are not cards.
    """
    if mark not in MARKS:
        raise RuleError(f'There is no mark "{mark}". {suggest(mark, MARKS)}')
    if between is not None and among is not None:
        raise RuleError(f'The rule "{sentence}" has both between= and among=. Give it one of them.')
    if between is not None and (len(between) != 2 or between[0] > between[1]):
        raise RuleError(f'The rule "{sentence}" needs between=(lowest, highest), not {between!r}.')
    if not isinstance(face, Face | bool | None) or (face and not read):
        raise RuleError(
            f'The rule "{sentence}" has a face=, which must be a dk.Face(...) for a table that it has read=.'
        )
    default = tuple(default) if isinstance(default, list) else default
    choices = None if among is None else tuple(tuple(one) if isinstance(one, list) else one for one in among)
    written = default if written is _SAME else written
    return Rule(default, sentence, between, choices, mark, why, written, read, before, group, face)
