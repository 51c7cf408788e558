"""SVG from Python: shapes, pieces and one palette. Text passed to any of these stays text."""

from designkit.draw.default_board import field
from designkit.draw.flow import board, column, label, panel, row, wrap
from designkit.draw.layouts import grid, hand, pawns_on, track, winding
from designkit.draw.maps import network
from designkit.draw.palette import ACCENT, CARD, FAINT, INK, LINE, PAPER, ink_on, mix, seat_colour
from designkit.draw.pieces import badge, button, card, die, pawn, seat_panel, symbol
from designkit.draw.sheets import Piece, Sheet
from designkit.draw.spaces import hexes, squares
from designkit.draw.svg import (
    Box,
    Svg,
    circle,
    clickable,
    element,
    group,
    line,
    paragraph,
    path,
    picture,
    polyline,
    preview,
    rect,
    text,
)

__all__ = [
    "ACCENT",
    "Box",
    "CARD",
    "FAINT",
    "INK",
    "LINE",
    "PAPER",
    "Piece",
    "Sheet",
    "Svg",
    "badge",
    "board",
    "button",
    "card",
    "circle",
    "clickable",
    "column",
    "die",
    "element",
    "field",
    "grid",
    "group",
    "hand",
    "hexes",
    "ink_on",
    "label",
    "line",
    "mix",
    "network",
    "panel",
    "paragraph",
    "path",
    "pawn",
    "pawns_on",
    "picture",
    "polyline",
    "preview",
    "rect",
    "row",
    "seat_colour",
    "seat_panel",
    "squares",
    "symbol",
    "text",
    "track",
    "winding",
    "wrap",
]
