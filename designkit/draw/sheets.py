"""What a game offers for print and play: its own drawings, and how large they really are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class Piece:
    """A drawing that reaches from the origin to `width` and `height`, and how many are needed.

    `face` is the drawing, and `count` how many.
    """

    face: Any
    width: float
    height: float
    count: int = 1


@dataclass
class Sheet:
    """Pieces of one kind. One that is larger than the paper is spread over several pages.

    `pieces` go under a `title` and a `note`. `millimetres` is the printed size of one unit of the drawings.
    """

    title: str
    pieces: Sequence[Piece]
    millimetres: float
    """The printed size of one unit of the drawings."""
    note: str = ""
