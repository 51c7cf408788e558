"""Text that is fitted to a space by wrapping and shrinking, and never cut."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from designkit.draw.svg import Svg, group, text

LEADING, _ICON = 1.24, 1.15
_ICON_WORD = re.compile(r"(\{[^{}\s][^{}]{0,30}\}|\[[^\[\]\s][^\[\]]{0,30}\])")
_JOINS_ON = re.compile("[\u200c\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_UNSPACED = re.compile("[\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U0001f000-\U0003ffff]")
"""Burmese, Khmer, Chinese, Japanese and emoji, in which a line may end between two letters."""
_STARTS_A_SYLLABLE, _ENDS_A_SYLLABLE = "เแโใไເແໂໃໄ", "ะำๆ์ະຳໆ"
"""In Thai and Lao. Only a dictionary could find the words."""
_NEVER_FIRST = ".,:;!?%)]}…、。，．：；！？）」』】》〉・ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョะาำๆະາຳ"
_NEVER_LAST = "([{（「『【《〈"


def letters_in(words: str) -> list[str]:
    """As a reader counts them: a letter with its marks is one, and so is a flag or a joined emoji."""
    letters: list[str] = []
    for sign in words:
        last = letters[-1] if letters else ""
        is_mark = unicodedata.category(sign)[0] == "M" or _JOINS_ON.match(sign)
        if last and (is_mark or last[-1] in "\u200d\u17d2" or _FLAG.fullmatch(last + sign)):
            letters[-1] += sign
        else:
            letters.append(sign)
    return letters


def _may_part(before: str, after: str) -> bool:
    if before.isspace() or after.isspace():
        return "\xa0" not in before + after and "\u202f" not in before + after
    if after[0] in _NEVER_FIRST or before in _NEVER_LAST:
        return False
    if after in _STARTS_A_SYLLABLE or before[-1] in _ENDS_A_SYLLABLE:
        return True
    return bool(_UNSPACED.match(before) or _UNSPACED.match(after)) or (before in "/-–—,;|" and after[0].isalpha())


@lru_cache(maxsize=4096)
def _unbroken_parts(words: str) -> tuple[str, ...]:
    parts, before = list[str](), ""
    for letter in letters_in(words):
        if not before or _may_part(before, letter):
            parts.append("")
        parts[-1], before = parts[-1] + letter, letter
    return tuple(parts)


@lru_cache(maxsize=65_536)
def breadth(words: str, bold: bool = False) -> float:
    """In ems. The reader's font is unknown, so this goes by the broadest that it is likely to be."""

    def of(letter: str) -> float:
        if unicodedata.category(letter[0]) in ("Mn", "Cf"):
            return 0
        if ord(letter[0]) > 0xFFFF or "\ufe0f" in letter:
            return 1.25
        if unicodedata.east_asian_width(letter[0]) in "WF" or ord(letter[0]) > 0x2000:
            return 1.0
        if len(letter) > 1:
            return sum(of(sign) for sign in letter)
        for letters, width in (
            ("iljI.,:;'!| ", 0.32),
            ("ftr()[]/-", 0.41),
            ("mwMW@%жмшщюыЖМШЩЮЫ", 0.98),
            ("+=<>#×&", 0.84),
        ):
            if letter in letters:
                return width
        return 0.74 if letter.isupper() else 0.63

    return sum(map(of, letters_in(words))) * (1.12 if bold else 1)


class Run(NamedTuple):
    words: str
    ems: float
    is_icon: bool = False
    is_leftward: bool = False
    """Whether its paragraph runs from right to left."""

    @property
    def directed(self) -> str:
        """With the marks that put its figures and punctuation on the right side."""
        return f"\u202b{self.words.strip()}\u202c" if self.is_leftward else self.words.strip()


def _runs(paragraph: str, bold: bool, icons: Container[str]) -> list[Run]:
    runs = []
    for piece in _ICON_WORD.split(paragraph):
        if _ICON_WORD.fullmatch(piece) and piece[1:-1].casefold() in icons:
            runs.append(Run(piece[1:-1].casefold(), _ICON, True))
        else:
            runs += [Run(part, breadth(part, bold)) for part in _unbroken_parts(piece)]
    ways = (unicodedata.bidirectional(sign) for run in runs if not run.is_icon for sign in run.words)
    is_leftward = next((way for way in ways if way in ("L", "R", "AL")), "L") != "L"  # As a browser's dir="auto".
    return [run._replace(is_leftward=True) for run in runs] if is_leftward else runs


def _wrapped(words: str, ems: float, bold: bool, icons: Container[str], may_break: bool) -> list[list[Run]] | None:
    """None if a word would have to be broken."""
    lines: list[list[Run]] = []
    for paragraph in words.split("\n"):
        lines.append([])
        runs = _runs(paragraph.strip(), bold, icons)[::-1]
        while runs:
            run = runs.pop()
            if run.ems > ems and not run.is_icon and len(letters := letters_in(run.words)) > 1:
                if not may_break:
                    return None
                runs += (run._replace(words=letter, ems=breadth(letter, bold)) for letter in reversed(letters))
                continue
            may_start = not run.words.isspace() and (run.is_icon or run.words not in _NEVER_FIRST)
            if lines[-1] and sum(each.ems for each in lines[-1]) + run.ems > ems and may_start:
                lines.append([])
            lines[-1].append(run)
    return [line[:-1] if line and line[-1].words.isspace() else line for line in lines]


def _joined(line: list[Run]) -> Iterator[Run]:
    for is_icon, group_of_runs in groupby(line, lambda run: run.is_icon):
        runs = list(group_of_runs)
        whole = runs[0]._replace(words="".join(run.words for run in runs), ems=sum(run.ems for run in runs))
        yield from runs if is_icon else [whole]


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
            runs = list(_joined(line if icon else [run._replace(is_icon=False) for run in line]))
            if not icon or not any(run.is_icon for run in line):
                parts += [text(x, middle, run.directed, size, bold=self.bold, **style) for run in runs]
                continue
            left, way = x - size * sum(run.ems for run in line) / 2, -1 if line[0].is_leftward else 1
            runs = runs[::way]
            for place, run in enumerate(runs):  # Each in its own place, since the font decides how long a line is.
                start, left = left, left + size * run.ems
                if run.is_icon:
                    parts.append(icon(run.words, (start + left) / 2, middle, size))
                    continue
                # The outer runs lean towards the icons, so that a narrow font leaves no gap there.
                before, after = (size * breadth(" ") * run.words[end].isspace() for end in (0, -1)[::way])
                ends = {len(runs) - 1: (start + before, "start"), 0: (left - after, "end")}
                at_x, anchor = ends.get(place, ((start + before + left - after) / 2, "middle"))
                parts.append(text(at_x, middle, run.directed, size, anchor=anchor, bold=self.bold, **style))
        return group(parts)


def fitted(
    words: str, width: float, height: float, largest: float, bold: bool = False, icons: Container[str] = ()
) -> Fitted:
    """At the largest size that fits. A long word is broken sooner than make all the words small; a bold one, later."""
    if not words.strip():
        return Fitted([], largest, bold)
    size = min(largest, (width * height / LEADING / max(1.0, breadth(words, bold) * 0.5)) ** 0.5)
    while True:
        lines = _wrapped(words, width / size, bold, icons, size < largest * (0.33 if bold else 0.7))
        if lines is not None and len(lines) * size * LEADING <= height:
            return Fitted(lines, size, bold)
        size *= 0.94
