"""PDF and PNG from our SVG, by Typst, which comes whole in its wheel and needs no browser."""

import json
import re
import tempfile
import unicodedata
from collections.abc import Mapping, Sequence
from html import unescape
from pathlib import Path
from typing import Any

import typst

from designkit import draw as d
from designkit.base.cautions import caution
from designkit.base.errors import FileError
from designkit.base.files import writing
from designkit.base.words import listed
from designkit.draw.svg import FONT

_PICTURE = '#set page(width: auto, height: auto, margin: 0pt)\n#image("picture.svg")'
FONTS = [name.strip(" '") for name in FONT.split(",")]
_TEXT = re.compile(r"<text( [^<>]*)>([^<>]+)(?:<title>[^<>]*</title>)?</text>")
_NEEDS_SHAPING = re.compile(
    "[\u0590-\u1cff\u200d\u202b\ufb1d-\ufefc\U0001f000-\U0001ffff]|^(?=.*f[fil]).*[\u2190-\uffff]"
)
"""Scripts whose letters join or change places, emoji, and a ligature beside a letter from another font."""
_LINES = r"""
#let data = json("lines.json")
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: data.fonts, size: 100pt, top-edge: 100pt, bottom-edge: -50pt, overhang: false)
#show regex("(\p{Emoji_Presentation}|\p{Emoji}\x{FE0F})(\x{200D}\p{Emoji}|[\p{Emoji_Component}--[#*0-9\x{200D}]])*"): set text(
  font: ("Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji"))
#for (words, is_bold, is_italic) in data.lines {
  page(text(weight: if is_bold { 700 } else { 400 }, style: if is_italic { "italic" } else { "normal" }, words))
}
"""


def _line_in(text: re.Match[str]) -> tuple[str, bool, bool] | None:
    """Its words, and whether they are bold and italic, if it is one of ours that needs shaping."""
    is_ours = re.match(r' x="[\d.-]+" y="[\d.-]+" font-size="[\d.]+" fill=', text[1])
    if is_ours and _NEEDS_SHAPING.search(text[2]):
        return unescape(text[2]), 'font-weight="700"' in text[1], 'font-style="italic"' in text[1]
    return None


def _shaped(files: Mapping[str, str]) -> dict[str, str]:
    """Within an SVG, a line that needs two fonts comes out as boxes. So Typst sets those lines itself, as outlines."""
    pictures = {name: text for name, text in files.items() if name.endswith(".svg")}
    lines = list({line for svg in pictures.values() for text in _TEXT.finditer(svg) if (line := _line_in(text))})
    if not lines:
        return dict(files)
    made = _compiled(_LINES, {"lines.json": json.dumps({"fonts": FONTS, "lines": lines})}, format="svg")
    outlines = dict(zip(lines, made if isinstance(made, list) else [made], strict=True))

    def outlined(text: re.Match[str]) -> str:
        if not (line := _line_in(text)):
            return text[0]
        facts, (head, _, drawing) = (
            dict(re.findall(r'([\w-]+)="([^"]*)"', text[1])),
            outlines[line].decode().partition(">"),
        )
        width = float(re.findall(r'viewBox="0 0 ([\d.]+)', head)[0])
        left = {"middle": width / 2, "end": width}.get(facts.get("text-anchor", ""), 0)
        steps = f"translate({facts['x']} {facts['y']}) scale({float(facts['font-size']) / 100}) translate({-left} -100)"
        drawing = drawing.rpartition("</svg>")[0].replace('fill="#000000"', f'fill="{facts["fill"]}"')
        style = f'transform="{facts.get("transform", "")} {steps}" opacity="{facts.get("opacity", 1)}"'
        return f'<g xmlns:xlink="http://www.w3.org/1999/xlink" {style}>{drawing}</g>'

    return {**files, **{name: _TEXT.sub(outlined, svg) for name, svg in pictures.items()}}


def typeset(source: str, files: Mapping[str, str], **options: Any) -> bytes:
    return _compiled(source, _shaped(files), **options)


def _compiled(source: str, files: Mapping[str, str], **options: Any) -> Any:
    with writing("A temporary file for printing"), tempfile.TemporaryDirectory() as folder:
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
    letters = sorted(
        {letter for letter in words if ord(letter) > 0x24F and re.match("[LNSP]|Co", unicodedata.category(letter))}
    )
    if letters:
        texts = [d.element("text", letter, x=2, y=12, font_size=12) for letter in ["\U0010fffd", *letters]]
        samples = [d.picture(16, 16, text, paper=None) for text in texts]
        unknown, *drawn = pngs(samples, (4, 4), 100)
        if missing := [letter for letter, png in zip(letters, drawn, strict=True) if png == unknown]:
            caution(
                f"No font on this computer has {listed(missing, most=8)}, so each prints as a box. Install one that does, such as Noto."
            )
