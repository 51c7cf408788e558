"""PDF and PNG from our SVG, by Typst, which comes whole in its wheel and needs no browser."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import typst

_PICTURE = '#set page(width: auto, height: auto, margin: 0pt)\n#image("picture.svg")'


def typeset(source: str, files: Mapping[str, str], **options: Any) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"main.typ": source, **files}.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        return typst.compile(str(Path(folder, "main.typ")), **options)


def picture_png(svg: str, scale: float) -> bytes:
    return typeset(_PICTURE, {"picture.svg": svg}, format="png", ppi=96 * scale)
