"""PDF and PNG from our SVG, by Typst, which comes whole in its wheel and needs no browser."""

import tempfile
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import typst

from designkit import draw as d
from designkit.core.cautions import caution
from designkit.core.errors import FileError
from designkit.core.words import listed

_PICTURE = '#set page(width: auto, height: auto, margin: 0pt)\n#image("picture.svg")'


def typeset(source: str, files: Mapping[str, str], **options: Any) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"main.typ": source, **files}.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        try:
            return typst.compile(str(Path(folder, "main.typ")), **options)
        except typst.TypstError as error:
            raise FileError(f"A drawing or picture cannot be printed: {error}") from None


def picture_png(svg: str, scale: float) -> bytes:
    return typeset(_PICTURE, {"picture.svg": svg}, format="png", ppi=96 * scale)


def pngs(pictures: Sequence[str], millimetres: tuple[float, float], dpi: float) -> list[bytes]:
    files = {f"{at}.svg": picture for at, picture in enumerate(pictures)}
    page = f"#set page(width: {millimetres[0]}mm, height: {millimetres[1]}mm, margin: 0pt)\n"
    source = page + f'#for at in range({len(files)}) {{ page(image(str(at) + ".svg", width: 100%, height: 100%)) }}'
    made: Any = typeset(source, files, format="png", ppi=dpi)
    return made if isinstance(made, list) else [made]


def doubt_the_letters(words: str) -> None:
    """Warns of those that no font here has, found by their looking just like one that no font can have."""
    letters = sorted({letter for letter in words if ord(letter) > 0x24F and unicodedata.category(letter)[0] in "LNSP"})
    if letters:
        samples = [d.picture(16, 16, d.text(8, 8, letter, 12), paper=None) for letter in ["\U0010fffd", *letters]]
        unknown, *drawn = pngs(samples, (4, 4), 100)
        if missing := [letter for letter, png in zip(letters, drawn, strict=True) if png == unknown]:
            caution(
                f"No font on this computer has {listed(missing, most=8)}, so each prints as a box. Install one that does, such as Noto."
            )
