"""The map: a text grid that reads like the town."""

import dataclasses
import os
import re
from collections import deque
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, ClassVar

from designkit.base.assets import asset
from designkit.base.cautions import gathered_cautions
from designkit.base.errors import FileError
from designkit.base.files import PathLike, decode, read_bytes, require_ending, user_path, write_atomically
from designkit.rules.grids import HEADINGS, towards
from designkit.sheets.report import first_few

Space = tuple[int, int]
"""Column and row, from 1."""
ARROWS = {"^": "north", ">": "east", "V": "south", "<": "west"}
OBSTACLES = {"*": "light", "=": "crosswalk", "!": "stop sign"}
SHIPPED = ("standard", "harbour", "ring_road")
MOST_SPACES_A_SIDE = 200
VERSION = 1
_SPELLINGS = str.maketrans({"↑": "^", "→": ">", "↓": "V", "←": "<", "–": "-", "—": "-", "·": "."})
_SIGN = re.compile(r"[A-Z@$*=!<>^|+.~-]")


@dataclasses.dataclass(frozen=True, repr=False)
class Town:
    rows: tuple[str, ...]
    path: str = dataclasses.field(default="", compare=False)
    file: Path | None = dataclasses.field(default=None, compare=False)
    comments: tuple[tuple[int, bool, str], ...] = dataclasses.field(default=(), compare=False)
    """Each with the number of rows before it, and whether it ends the next row's line."""
    brushes: ClassVar[tuple[tuple[str, str, str], ...]] = (
        ("-", "Street", "#555b68"),
        ("*", "Light", "#1f9d5c"),
        ("=", "Crosswalk", "#8a90a0"),
        ("!", "Stop sign", "#d33a35"),
        ("A", "Address", "#fffdf8"),
        ("$", "Shop", "#ffc93a"),
        *((sign.lower(), f"One way {way}", "#3d6bb3") for sign, way in ARROWS.items()),
        (".", "Neighbourhood", "#d3e6bd"),
        ("~", "Park or water", "#a9d3e8"),
    )
    """For the editor to paint with: sign, name and colour."""

    @property
    def size(self) -> tuple[int, int]:
        return len(self.rows[0]), len(self.rows)

    @cached_property
    def signs(self) -> dict[Space, str]:
        return {(x, y): sign for y, row in enumerate(self.rows, 1) for x, sign in enumerate(row, 1)}

    @cached_property
    def streets(self) -> dict[Space, str]:
        """Each main-street space, with its obstacle or ""."""
        return {space: OBSTACLES.get(sign, "") for space, sign in self.signs.items() if sign not in ".~"}

    @cached_property
    def neighbourhood(self) -> dict[Space, None]:
        return {space: None for space, sign in self.signs.items() if sign == "."}

    @cached_property
    def shop(self) -> Space:
        return next(space for space, sign in self.signs.items() if sign == "$")

    @cached_property
    def addresses(self) -> dict[str, Space]:
        """Named by their letter; one marked @ is named by column and row, as @12/5."""
        marked = ((space, sign) for space, sign in self.signs.items() if sign == "@" or sign.isalpha())
        return dict(sorted((f"@{x}/{y}" if sign == "@" else sign, (x, y)) for (x, y), sign in marked if sign != "V"))

    @cached_property
    def doors(self) -> frozenset[Space]:
        return frozenset(self.addresses.values())

    @cached_property
    def lights(self) -> dict[Space, int]:
        """Each light's place in `state.lights`. Cards and the board number them from 1, in reading order."""
        return {space: at for at, space in enumerate(space for space, sign in self.signs.items() if sign == "*")}

    @cached_property
    def arrows(self) -> dict[Space, str]:
        return {space: ARROWS[sign] for space, sign in self.signs.items() if sign in ARROWS}

    @cached_property
    def neighbours(self) -> dict[Space, list[tuple[str, Space]]]:
        land = self.streets.keys() | self.neighbourhood.keys()
        return {space: [(way, to) for way in HEADINGS if (to := towards(space, way)) in land] for space in land}

    @cached_property
    def kerbs(self) -> dict[Space, None]:
        """The neighbourhood spaces that touch a main street."""
        return {
            space: None for space in self.neighbourhood if any(to in self.streets for _, to in self.neighbours[space])
        }

    def distances(self, start: Space) -> dict[Space, int]:
        """Spaces driven along main streets, with no delays."""
        found, queue = {start: 0}, deque([start])
        while queue:
            space = queue.popleft()
            for _, to in self.neighbours[space]:
                if to in self.streets and to not in found:
                    found[to] = found[space] + 1
                    queue.append(to)
        return found

    def name_of(self, space: Space) -> str:
        sign = self.signs.get(space, "")
        if sign == "$":
            return "the shop"
        if sign == "*":
            return f"light {self.lights[space] + 1}"
        return f"address {sign}" if sign in self.addresses else f"column {space[0]}, row {space[1]}"

    def as_data(self) -> list[str]:
        return list(self.rows)

    def as_text(self, separator: str = " ") -> str:
        lines = [f"# designkit map {VERSION}"]
        for at, row in enumerate([*self.rows, ""]):
            lines += [words for place, is_beside, words in self.comments if place == at and not is_beside]
            beside = [words for place, is_beside, words in self.comments if place == at and is_beside]
            lines.append("  ".join([separator.join(row.replace("V", "v")), *beside]))
        return "\n".join(lines)

    def save(self, path: PathLike, overwrite: bool = False) -> Path:
        ending = require_ending(path, "A map", ".txt", ".csv", ".tsv")
        return write_atomically(path, self.as_text({".csv": ",", ".tsv": "\t"}.get(ending, " ")).encode(), overwrite)

    @property
    def is_as_saved(self) -> bool:
        """Whether its path would give this map now."""
        try:
            with gathered_cautions():
                return bool(self.path) and read_town(self.path) == self
        except FileError:
            return False

    def changes_from(self, old: Any, rule: str) -> str | None:
        """What sets it apart from another version of the same map, as the value of `rule`."""
        if not isinstance(old, Town) or old.size != self.size or (self.file and old.file and self.file != old.file):
            return None
        redrawn = [(space, sign) for space, sign in self.signs.items() if old.signs[space] != sign]
        return first_few([f'{rule} with "{sign}" at {x}/{y}' for (x, y), sign in redrawn])

    def __str__(self) -> str:
        earlier = "an earlier " if self.path and not self.is_as_saved else ""
        return f"{earlier}{Path(self.path).stem or 'a map'}, {self.size[0]} by {self.size[1]}"

    def __repr__(self) -> str:
        return repr(self.path if self.is_as_saved else self.as_data())

    def __reduce__(self) -> tuple[Any, ...]:
        return Town, (self.rows, self.path, self.file, self.comments)


def read_town(source: Any) -> Town:
    """From a shipped map's name, a file's path, the text of a map or a list of its rows."""
    if isinstance(source, Town):
        return source
    if isinstance(source, list | tuple) and all(isinstance(row, str) for row in source):
        return _parsed("\n".join(source), "the map", "")
    if not isinstance(source, str | os.PathLike):
        raise FileError(
            f'A map is "standard", "harbour", "ring_road", a path or the text of a map, not {source!r:.60}.'
        )
    if isinstance(source, str) and ("\n" in source or ("$" in source and not os.path.exists(source))):
        return _parsed(source, "the map", "")
    file = asset("data", "hot_and_fresh", f"{source}.txt") if source in SHIPPED else user_path(source)
    return _parsed(decode(read_bytes(file, 1), file.name), file.name, os.fspath(source), file.absolute())


@lru_cache(maxsize=16)
def _parsed(text: str, name: str, path: str, file: Path | None = None) -> Town:
    rows: list[str] = []
    places: dict[Space, str] = {}
    comments = []
    for number, line in enumerate(text.splitlines(), 1):
        if (stated := re.match(r"\s*#\s*designkit map (\d+)", line, re.IGNORECASE)) and int(stated[1]) > VERSION:
            raise FileError(f"{name}, line {number}: this map is of version {stated[1]}, from a newer designkit.")
        drawn = line.partition("#")[0].translate(_SPELLINGS)
        cells = [
            (column, sign) for column, sign in enumerate(drawn, 1) if not sign.isspace() and sign not in ",;\u200b"
        ]
        if "#" in line and not stated:
            comments.append((len(rows), bool(cells), "#" + line.partition("#")[2].rstrip(" ,;\t")))
        if not cells:
            continue
        if max(len(cells), len(rows) + 1) > MOST_SPACES_A_SIDE:
            raise FileError(f"{name}, line {number}: a map is at most {MOST_SPACES_A_SIDE} by {MOST_SPACES_A_SIDE}.")
        if not rows and re.search(r"[a-z]{4}", drawn, re.IGNORECASE) and not re.search(r"[$*=|+~]|\.\s*\.", drawn):
            comments.append((0, False, f"# {drawn.strip().rstrip(',;')}"))  # a title
            continue
        for x, (column, sign) in enumerate(cells, 1):
            places[x, len(rows) + 1] = f"{name}, line {number}, column {column}"
            if not _SIGN.fullmatch(sign.upper()):
                raise FileError(
                    f'{places[x, len(rows) + 1]}: "{sign}" is not a sign. Use $ for the shop, a letter or @ for an address, '
                    "- | + for streets, * = ! for obstacles, < > ^ v for arrows, . for neighbourhood and ~ for park."
                )
        if rows and len(cells) != len(rows[0]):
            column = cells[len(rows[0])][0] if len(cells) > len(rows[0]) else cells[-1][0] + 1
            raise FileError(
                f"{name}, line {number}, column {column}: this row has {len(cells)} spaces, but the first has {len(rows[0])}."
            )
        rows.append("".join(sign.upper() for _, sign in cells))
    town = Town(tuple(rows), path, file, tuple(comments))
    _check(town, name, places)
    return town


def _check(town: Town, name: str, places: dict[Space, str]) -> None:
    seen: dict[str, Space] = {}
    for space, sign in town.signs.items():
        if (sign == "$" or (sign.isalpha() and sign != "V")) and seen.setdefault(sign, space) != space:
            raise FileError(f'{places[space]}: "{sign}" is already at {places[seen[sign]].removeprefix(name + ", ")}.')
    if "$" not in seen or not town.addresses:
        raise FileError(f"{name} needs a shop, written $, and at least one address, written as a letter or @.")
    reached = town.distances(town.shop)
    for address, space in town.addresses.items():
        if space not in reached:
            raise FileError(f"{places[space]}: address {address} cannot be reached from the shop by main streets.")
