"""Pieces laid out on pages, at true size and with cut marks. All lengths are in millimetres."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from designkit import draw as d
from designkit.base.errors import TooLargeError
from designkit.draw.sheets import Piece, Sheet
from designkit.draw.svg import FONT

MOST_PAGES = 300
_MARGIN, _HEADING, _FOOT, _GAP, _TICK = 10.0, 9.0, 3.0, 5.0, 2.0
Size = tuple[float, float]


@dataclass
class _Page:
    parts: list[d.Svg] = field(default_factory=list)
    y: float = _MARGIN


def _cut_marks(x: float, y: float, width: float, height: float) -> d.Svg:
    corners = [(x, y, -1, -1), (x + width, y, 1, -1), (x, y + height, -1, 1), (x + width, y + height, 1, 1)]
    ticks = "".join(
        f"M{cx + dx * 0.4:.2f} {cy:.2f}h{dx * _TICK}M{cx:.2f} {cy + dy * 0.4:.2f}v{dy * _TICK}"
        for cx, cy, dx, dy in corners
    )
    return d.path(ticks, stroke="#000000", stroke_width=0.15, fill="none")


def _placed(face: object, at: Size, size: Size, scale: float, offset: Size = (0, 0)) -> d.Svg:
    """A window of that size on a drawing."""
    view = " ".join(f"{length / scale:.3f}" for length in (*offset, *size))
    window = d.element("svg", face, x=at[0], y=at[1], width=size[0], height=size[1], viewBox=view)
    return d.group(window, _cut_marks(*at, *size))


class Imposer:
    def __init__(self, paper: Size) -> None:
        self.paper, self.pages = paper, list[_Page]()
        self.room = (paper[0] - 2 * _MARGIN, paper[1] - 2 * _MARGIN - _HEADING - _FOOT)

    def _parts_needed(self, width: float, height: float) -> tuple[int, int]:
        return math.ceil(width / self.room[0] - 1e-9), math.ceil(height / self.room[1] - 1e-9)

    def _make_room(self, height: float) -> bool:
        """True if that took a new page."""
        if self.pages and self.pages[-1].y + height <= self.paper[1] - _MARGIN - _FOOT + 1e-6:
            return False
        if len(self.pages) == MOST_PAGES:
            raise TooLargeError(
                f"This would take more than {MOST_PAGES} pages. Print a variant with fewer or smaller parts."
            )
        self.pages.append(_Page())
        return True

    def _heading(self, title: str, note: str) -> None:
        page = self.pages[-1]
        page.parts.append(d.text(_MARGIN, page.y + 0.6, title, 3.6, anchor="start", bold=True, fit=self.room[0]))
        page.parts.append(d.text(_MARGIN, page.y + 4.2, note, 2.6, anchor="start", fill=d.FAINT, fit=self.room[0]))
        page.y += _HEADING

    def add(self, sheet: Sheet) -> None:
        scale, small = sheet.millimetres, []
        for piece in sheet.pieces:
            if self._parts_needed(piece.width * scale, piece.height * scale) == (1, 1):
                small.append(piece)
            else:
                for _ in range(piece.count):
                    self._spread(sheet, piece)
        for number, row in enumerate(self._rows(small, scale)):
            height, x = max(piece.height for piece in row) * scale, _MARGIN
            if self._make_room(height + _HEADING * (number == 0)) or number == 0:
                self._heading(sheet.title, sheet.note)
            page = self.pages[-1]
            for piece in row:
                page.parts.append(_placed(piece.face, (x, page.y), (piece.width * scale, piece.height * scale), scale))
                x += piece.width * scale + _GAP
            page.y += height + _GAP

    def _rows(self, pieces: Sequence[Piece], scale: float) -> Iterator[list[Piece]]:
        row: list[Piece] = []
        used = 0.0
        for piece in sorted(pieces, key=lambda piece: -piece.height):
            for _ in range(piece.count):
                if row and used + piece.width * scale > self.room[0] + 1e-6:
                    yield row
                    row, used = [], 0.0
                row.append(piece)
                used += piece.width * scale + _GAP
        yield from [row] if row else ()

    def _spread(self, sheet: Sheet, piece: Piece) -> None:
        """In equal parts, turned on its side if that takes fewer."""
        scale, face = sheet.millimetres, piece.face
        width, height = piece.width * scale, piece.height * scale
        if math.prod(self._parts_needed(height, width)) < math.prod(self._parts_needed(width, height)):
            face, width, height = d.group(face, at=(piece.height, 0), turn=90), height, width
        across, down = self._parts_needed(width, height)
        size = (width / across, height / down)
        for row in range(down):
            for column in range(across):
                self._make_room(self.room[1] + _HEADING)
                place = (
                    f"Row {row + 1} of {down}, column {column + 1} of {across}. Cut at the marks and join edge to edge."
                )
                self._heading(sheet.title, f"{place} {sheet.note}" if across * down > 1 else sheet.note)
                page = self.pages[-1]
                page.parts.append(_placed(face, (_MARGIN, page.y), size, scale, (column * size[0], row * size[1])))
                page.y += size[1] + _GAP

    def pictures(self, title: str) -> list[d.Svg]:
        width, height = self.paper
        y = height - _MARGIN + 1
        ruler = d.path(f"M{_MARGIN} {y - 1}v2m0-1h50m0-1v2", stroke=d.INK, stroke_width=0.2, fill="none")
        check = d.text(_MARGIN + 52, y, "50 mm, if printed at 100%", 2.6, anchor="start", fill=d.FAINT)
        return [
            d.element(
                "svg",
                page.parts,
                ruler,
                check,
                d.text(
                    width - _MARGIN,
                    y,
                    f"{title} · {number} of {len(self.pages)}",
                    2.6,
                    anchor="end",
                    fill=d.FAINT,
                    fit=90,
                ),
                xmlns="http://www.w3.org/2000/svg",
                viewBox=f"0 0 {width} {height}",
                width=f"{width}mm",
                height=f"{height}mm",
                font_family=FONT,
            )
            for number, page in enumerate(self.pages, 1)
        ]
