"""SVG elements. Attributes are keywords, with _ for -: `rect(0, 0, 9, 9, stroke_width=2)`."""

import json
import re
import textwrap
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, Self

from designkit.draw.palette import INK, PAPER

FONT = "Inter, 'Segoe UI', 'Helvetica Neue', 'Noto Sans', Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
_LETTER_WIDTH = 0.56
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Svg(str):
    """Finished markup. Any other string inside an element is escaped."""

    def _repr_svg_(self) -> str | None:
        return str(self) if self.startswith("<svg") else None


class Box(Svg):
    """A `drawing` that reaches from the origin to `width` and `height`, and so can be laid out."""

    width: float
    height: float

    def __new__(cls, drawing: Any, width: float, height: float) -> Self:
        box = super().__new__(cls, _markup(drawing))
        box.width, box.height = width, height
        return box

    def __getnewargs__(self) -> tuple[Any, ...]:
        return Svg(self), self.width, self.height

    def _repr_svg_(self) -> str:
        return str(picture(self.width + 20, self.height + 20, group(self, at=(10, 10))))


def xml_safe(value: Any) -> str:
    """Without the control characters that XML forbids."""
    return _NOT_XML.sub("", str(value))


def _escaped(value: Any) -> str:
    return escape(xml_safe(value))


def _markup(child: Any) -> str:
    if isinstance(child, Svg):
        return child
    if child is None or child is False:
        return ""
    if isinstance(child, str) or not isinstance(child, Iterable):
        return _escaped(child)
    return "".join(map(_markup, child))


def element(tag: str, *children: Any, **attributes: Any) -> Svg:
    """An SVG `tag` with `attributes`. `children` may be elements, text, lists of them, or None and False, which are left out."""
    written = ""
    for name, value in attributes.items():
        if value is not None:
            shown = value if type(value) is int else round(value, 2) if type(value) is float else _escaped(value)
            written += f' {name.rstrip("_").replace("_", "-")}="{shown}"'
    return Svg(f"<{tag}{written}>{_markup(children)}</{tag}>" if children else f"<{tag}{written}/>")


def picture(width: float, height: float, *children: Any, title: str = "Game board", paper: str | None = PAPER) -> Svg:
    """A whole board of that `width` and `height`, with `children` drawn on `paper`. `title` names it for a screen reader."""
    return element(
        "svg",
        paper and rect(0, 0, width, height, rx=14, fill=paper),
        children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:g} {height:g}",
        width=width,
        height=height,
        font_family=FONT,
        role="img",
        aria_label=title,
    )


def group(
    *children: Any, at: tuple[float, float] | None = None, scale: float = 1, turn: float = 0, **style: Any
) -> Svg:
    """`children` as one drawing, moved to `at`, at a `scale`, and with a `turn` in degrees.

    `style` is any SVG attributes, with _ for -.
    """
    steps = [
        f"translate({at[0]:.1f} {at[1]:.1f})" if at else "",
        f"scale({scale:.3f})" if scale != 1 else "",
        f"rotate({turn:.1f})" if turn else "",
    ]
    return element("g", children, transform="".join(steps) or None, **style)


def rect(x: float, y: float, width: float, height: float, **style: Any) -> Svg:
    """A rectangle of that `width` and `height`, with its top left corner at `x`, `y`. `style` is any SVG attributes, with _ for -."""
    return element("rect", x=x, y=y, width=width, height=height, **style)


def circle(x: float, y: float, radius: float, **style: Any) -> Svg:
    """A circle of that `radius` round `x`, `y`. `style` is any SVG attributes, with _ for -."""
    return element("circle", cx=x, cy=y, r=radius, **style)


def line(x1: float, y1: float, x2: float, y2: float, stroke: str = INK, **style: Any) -> Svg:
    """A line from `x1`, `y1` to `x2`, `y2`, in the colour `stroke`. `style` is any SVG attributes, with _ for -."""
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **style)


def path(steps: str, **style: Any) -> Svg:
    """An outline, whose `steps` are SVG path data. `style` is any SVG attributes, with _ for -."""
    return element("path", d=steps, **style)


def polyline(points: Iterable[tuple[float, float]], stroke: str = INK, **style: Any) -> Svg:
    """A line through `points`, in the colour `stroke`. `style` is any SVG attributes, with _ for -."""
    style = {"fill": "none", "stroke_linejoin": "round", "stroke_linecap": "round"} | style
    return element("polyline", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), stroke=stroke, **style)


def text(
    x: float,
    y: float,
    words: object,
    size: float = 14,
    *,
    fill: str = INK,
    anchor: str = "middle",
    bold: bool = False,
    fit: float | None = None,
    **style: Any,
) -> Svg:
    """One line, centred on `y`. With `fit`, it shrinks, and at last is cut, to stay within that width.

    `words` have that `size` and `fill`, and may be `bold`. `anchor` puts their "start", "middle" or "end" at `x`. `style`
    is any SVG attributes, with _ for -.
    """
    shown, whole = str(words), None
    if fit and shown:
        letter = _LETTER_WIDTH * (1.08 if bold else 1)
        size = max(size * 0.7, min(size, fit / (len(shown) * letter)))
        if len(shown) > (room := max(2, int(fit / (size * letter) + 0.01))):
            shown, whole = shown[: room - 1] + "…", element("title", shown)
    weight = 700 if bold else None
    return element(
        "text",
        shown,
        whole,
        x=x,
        y=y + size * 0.35,
        font_size=size,
        fill=fill,
        text_anchor=anchor,
        font_weight=weight,
        **style,
    )


def paragraph(x: float, y: float, words: str, width: float, size: float = 12, most: int = 3, **style: Any) -> Svg:
    """Text wrapped to a `width`, from `y` down, on at most `most` lines. `words`, `x`, `size` and `style` are as for `text`."""
    lines = textwrap.wrap(words, max(4, int(width / (size * _LETTER_WIDTH))), break_long_words=False)
    lines[most - 1 :] = [" ".join(lines[most - 1 :])] if len(lines) >= most else []
    return group(text(x, y + at * size * 1.25, part, size, fit=width, **style) for at, part in enumerate(lines))


def clickable(
    *children: Any,
    move: Any = None,
    moves: Iterable[Any] = (),
    focus: Any = None,
    poke: Mapping[str, Any] | None = None,
    tip: str = "",
    shows: str | None = None,
) -> Svg:
    """A part of the board that plays a move (or several), sets `view.focus`, or pokes fields when clicked.

    `focus` and `poke` must be JSON data. Pointing at the part reveals every `preview` that is named by `shows`.
    `children` are the drawing, `move` or `moves` what it plays, and `tip` the words under the pointer.
    """
    sequence = list(moves) if move is None else [move]
    action = {"moves": [repr(one) for one in sequence]} if sequence else {"poke": poke} if poke else {"focus": focus}
    drawn = element(
        "g",
        tip and element("title", tip),
        children,
        data_click=json.dumps(action),
        data_shows=shows,
        aria_label=tip or None,
    )
    return (
        Box(drawn, children[0].width, children[0].height)
        if len(children) == 1 and isinstance(children[0], Box)
        else drawn
    )


def preview(name: str, *children: Any) -> Svg:
    """`children`, hidden until the pointer is on a clickable part that `shows` this `name`."""
    return element("g", children, data_preview=name, visibility="hidden", pointer_events="none")
