"""Text with no word of where things are on this computer, for a file that will be sent."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

_START = r"(?<![\w.~/\\<…+])(?:file://)?"
_FOLDERS = re.compile(_START + r"""((?:[A-Za-z]:[\\/]+|/)(?:[^\\/\n"'<>|]{1,255}[\\/]+){1,40})""")


def _spelt(folder: Path) -> re.Pattern[str]:
    """With either slash, and with backslashes doubled as in Python's own text."""
    parts = map(re.escape, re.split(r"[\\/]", str(folder)))
    return re.compile(_START + r"(?:/|\\\\?)".join(parts) + r"(?![\w-])")


def _beyond_the_last_folder(found: re.Match[str]) -> str:
    ends = [slash.start() for slash in re.finditer(r"[\\/]+", found[1])][1:]
    end = next((end for end in reversed(ends) if os.path.isdir(found[1][:end])), None)
    return found[0] if end is None else "…" + found[1][end:]


def without_folders(data: Any, designs: Sequence[Path] = ()) -> Any:
    """Text, or JSON data. The design's own folders, `designs` or else the present one, become "."; any other "…"."""
    if isinstance(data, dict):
        return {without_folders(key, designs): without_folders(item, designs) for key, item in data.items()}
    if isinstance(data, list | tuple):
        return [without_folders(item, designs) for item in data]
    if not isinstance(text := data, str) or not re.search(_START + r"(/|[A-Za-z]:[\\/]+|\\\\)\w", text):
        return data
    own = {spelling for each in designs or [Path.cwd()] for spelling in (each.absolute(), each.resolve())}
    for folder in sorted((each for each in own if each.name), key=lambda each: len(each.parts)):
        text = _spelt(folder).sub(".", text)
    text = _FOLDERS.sub(_beyond_the_last_folder, text)
    return _spelt(Path.home()).sub("…", text) if Path.home().name else text


def as_file_name(value: Any) -> Any:
    """A rule's value, for showing: if it is a whole path, on any system, only its last part."""
    if isinstance(value, tuple | list):
        return tuple(map(as_file_name, value))
    is_path = isinstance(value, os.PathLike) or (isinstance(value, str) and re.match(r"(/|~/|\w:[/\\]|\\\\)\S", value))
    return PureWindowsPath(value).name if is_path else value  # It takes either kind of slash.
