"""Pictures from files, written into the SVG so that it travels whole."""

import base64
import io
import os
import re
from functools import lru_cache
from html import unescape
from pathlib import Path

from designkit.base.errors import FileError
from designkit.base.files import read_bytes, user_path
from designkit.draw.svg import Svg

KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".svg": "svg+xml"}
ON_A_BOARD, ON_A_TABLE, IN_PRINT = 280, 1200, 1500
"""The most pixels a side: for a card on a board, a board's own picture, and paper."""
carried: dict[tuple[str, int], str] = {}
"""By name and size, for a shared page, which has no files."""
used: dict[tuple[str, int], str] = {}
"""The latest that boards have shown, which a page must carry."""
from_files: set[str] = set()
"""Text from saved games that could steer a picture's name to another folder. Anyone may have written it."""
from_sheets: set[str] = set()
"""What the designer's own sheets say too."""
_MOST_MEGABYTES, _MOST_USED = 50, 2000
_EDITORS_OWN = re.compile(
    rb'<!--.*?-->|<metadata\b[^>/]*>.*?</metadata>|\s(?:sodipodi:(?:docname|docbase|absref)|inkscape:export-filename)="[^"]*"',
    re.DOTALL,
)
_BY_PATH = re.compile(r'(<image\b[^>]*?\s(?:xlink:)?href=")(?!data:)([^"]+)')


def distrust(text: str) -> None:
    """For each piece of text that is read from a saved game."""
    if re.search(r"(^|\W)\.\.($|[\\/])|(^|[\"'])(~?[\\/]|[A-Za-z]:[\\/]).", text):
        from_files.add(text)


def is_a_picture(name: str) -> bool:
    return Path(name).suffix.lower() in KINDS


def _is_a_strangers_choice(name: str) -> bool:
    """It goes by the name alone, since even to look for a file on a network drive tells its owner something."""
    place = Path(os.path.abspath(os.path.expanduser(name.replace("\\", "/"))))
    return not place.is_relative_to(Path.cwd()) and any(name in text or text in name for text in from_files)


def picture_named(name: str, pixels: int, folder: Path | None = None) -> str:
    """A data: address. The file is looked for in `folder`, that of the designer's own sheet, and then from the notebook's."""
    if (key := (Path(name.replace("\\", "/")).as_posix(), pixels)) in carried:
        return carried[key]
    if "://" in name:
        raise FileError(
            f"{name} is on the web, from which nothing is fetched. Save it beside the spreadsheet, and name the file."
        )
    if folder is None and name not in from_sheets and _is_a_strangers_choice(name):
        raise FileError(
            f"{name} is named by a saved file, and is outside this design's folder, so it is not read. "
            "If it is yours, copy it beside the notebook."
        )
    address = address_of(key[0], pixels, folder)
    if pixels != IN_PRINT and len(used) < _MOST_USED:
        used[key] = address
    return address


def address_of(name: str, pixels: int, folder: Path | None = None) -> str:
    path = user_path(name)
    places = [folder / path, path] if folder else [path]
    if (file := next((place for place in places if place.is_file()), None)) is None:
        raise FileError(f"there is no picture {name} in {(folder or Path()).absolute()}.")
    if not is_a_picture(name):
        raise FileError(f"{name} is not a PNG, JPEG, GIF, WebP or SVG file.")
    return _address(file.absolute(), pixels, file.stat().st_mtime_ns, file.stat().st_size)


@lru_cache(maxsize=256)
def _address(file: Path, pixels: int, _changed: int, _size: int) -> str:
    content, kind = read_bytes(file, _MOST_MEGABYTES), KINDS[file.suffix.lower()]
    if kind == "svg+xml":  # Editors keep comments, and the names of files and folders, in what they save.
        content = _EDITORS_OWN.sub(b"", content)
    else:
        from PIL import Image, ImageOps

        try:
            with Image.open(io.BytesIO(content)) as opened:
                opened.draft(None, (pixels, pixels))
                image = ImageOps.exif_transpose(opened) or opened
                if image.mode.startswith("I"):  # Pillow clips 16-bit grey to 8 bits, and does not scale it.
                    image = image.convert("I").point(lambda grey: grey / 257).convert("L")
                kind = "png" if "A" in image.mode or "transparency" in image.info else "jpeg"
                (image := image.convert("RGBA" if kind == "png" else "RGB")).thumbnail((pixels, pixels))
                image.info.pop("comment", None)  # Pillow would copy it.
                image.save(smaller := io.BytesIO(), kind, quality=90)
        except (OSError, ValueError, Image.DecompressionBombError):
            raise FileError(f"{file.name} is damaged, too large, or not a picture.") from None
        content = smaller.getvalue()
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def with_pictures(svg: str, pixels: int = ON_A_TABLE) -> Svg:
    """With the files that its images name written in."""
    return Svg(
        _BY_PATH.sub(lambda found: found[1] + picture_named(unescape(found[2]), pixels), svg)
        if "<image" in svg
        else svg
    )
