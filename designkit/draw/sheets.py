"""What a game offers for print and play: its own drawings, and how large they really are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class Piece:
    """A drawing that reaches from the origin to `width` and `height`, and how many are needed."""

    face: Any
    width: float
    height: float
    count: int = 1


@dataclass
class Sheet:
    """Pieces of one kind. One that is larger than the paper is spread over several pages."""

    title: str
    pieces: Sequence[Piece]
    millimetres: float
    """The printed size of one unit of the drawings."""
    note: str = ""
