"""Text that is fitted to a space by wrapping and shrinking, and never cut."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from designkit.draw.svg import Svg, group, text

LEADING, _ICON = 1.24, 1.15
_PARTS = re.compile(
    r"\{[^{}\s][^{}]{0,30}\}|\[[^\[\]\s][^\[\]]{0,30}\]|[ \t]+|[\u2e80-\u9fff\uff00-\uffef]|[^ \t{\[\u2e80-\u9fff]+|."
)


@lru_cache(maxsize=65_536)
def breadth(words: str, bold: bool = False) -> float:
    """In ems. The reader's font is unknown, so this goes by the broadest that it is likely to be."""

    def of(letter: str) -> float:
        if unicodedata.combining(letter) or letter in "\u200d\ufe0f":
            return 0
        if unicodedata.east_asian_width(letter) in "WF" or ord(letter) > 0x2000:
            return 1.25 if ord(letter) > 0xFFFF else 1.0
        for letters, width in (
            ("iljI.,:;'!| ", 0.32),
            ("ftr()[]/-", 0.41),
            ("mwMW@%жмшщюыЖМШЩЮЫ", 0.98),
            ("+=<>#×&", 0.84),
        ):
            if letter in letters:
                return width
        return 0.74 if letter.isupper() else 0.63

    return sum(map(of, words)) * (1.12 if bold else 1)


class Run(NamedTuple):
    words: str
    ems: float
    is_icon: bool = False


def _wrapped(words: str, ems: float, bold: bool, icons: Container[str], may_break: bool) -> list[list[Run]] | None:
    """None if a word would have to be broken."""
    lines: list[list[Run]] = []
    for paragraph in words.split("\n"):
        lines.append([])
        parts = _PARTS.findall(paragraph.strip())[::-1]
        while parts:
            part = parts.pop()
            is_icon = part[0] in "{[" and part[1:-1].casefold() in icons
            run = Run(part[1:-1].casefold(), _ICON, True) if is_icon else Run(part, breadth(part, bold))
            if run.ems > ems and len(part) > 1 and not is_icon:
                if not may_break:
                    return None
                parts += reversed(part)
                continue
            if lines[-1] and sum(each.ems for each in lines[-1]) + run.ems > ems and not part.isspace():
                lines.append([])
            lines[-1].append(run)
    return [line[:-1] if line and line[-1].words.isspace() else line for line in lines]


def _joined(line: list[Run]) -> Iterator[Run]:
    for is_icon, group_of_runs in groupby(line, lambda run: run.is_icon):
        runs = list(group_of_runs)
        yield from runs if is_icon else [Run("".join(run.words for run in runs), sum(run.ems for run in runs))]


class Fitted(NamedTuple):
    lines: list[list[Run]]
    size: float
    bold: bool

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING

    def drawn(
        self, x: float, y: float, icon: Callable[[str, float, float, float], Svg] | None = None, **style: Any
    ) -> Svg:
        """Centred on `x` and `y`. `icon` draws one by its name, centre and size."""
        parts, size = [], self.size
        for at, line in enumerate(self.lines):
            middle = y - self.height / 2 + (at + 0.5) * size * LEADING
            if not icon or not any(run.is_icon for run in line):
                parts.append(text(x, middle, "".join(run.words for run in line), size, bold=self.bold, **style))
                continue
            left, runs = x - size * sum(run.ems for run in line) / 2, list(_joined(line))
            for place, run in enumerate(runs):  # Each in its own place, since the font decides how long a line is.
                start, left = left, left + size * run.ems
                if run.is_icon:
                    parts.append(icon(run.words, (start + left) / 2, middle, size))
                    continue
                # The outer runs lean towards the icons, so that a narrow font leaves no gap there.
                before, after = (size * breadth(" ") * run.words[end].isspace() for end in (0, -1))
                ends = {len(runs) - 1: (start + before, "start"), 0: (left - after, "end")}
                at_x, anchor = ends.get(place, ((start + before + left - after) / 2, "middle"))
                parts.append(text(at_x, middle, run.words.strip(), size, anchor=anchor, bold=self.bold, **style))
        return group(parts)


def fitted(
    words: str, width: float, height: float, largest: float, bold: bool = False, icons: Container[str] = ()
) -> Fitted:
    """At the largest size that fits. A word is broken only if that is the way to keep a third of the size."""
    if not words.strip():
        return Fitted([], largest, bold)
    size = min(largest, (width * height / LEADING / max(1.0, breadth(words, bold) * 0.5)) ** 0.5)
    while True:
        lines = _wrapped(words, width / size, bold, icons, size < largest / 3)
        if lines is not None and len(lines) * size * LEADING <= height:
            return Fitted(lines, size, bold)
        size *= 0.94
