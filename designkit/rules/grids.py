"""Square grids: neighbours, and shapes.

A space is (x, y), with y growing southwards. A set of squares is a bit mask: bit `row * width + column`, both from 0.
"""

from collections.abc import Iterable
from functools import lru_cache

HEADINGS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
OPPOSITE = {"north": "south", "east": "west", "south": "north", "west": "east"}
Squares = int
Shape = tuple[tuple[int, int], ...]
"""Rows and columns, moved to the top left corner and sorted."""


def towards(space: tuple[int, int], heading: str) -> tuple[int, int]:
    """The next space from `space`, whose `heading` is "north", "east", "south" or "west"."""
    return space[0] + HEADINGS[heading][0], space[1] + HEADINGS[heading][1]


@lru_cache(maxsize=65_536)
def around(space: tuple[int, int]) -> tuple[tuple[int, int], ...]:
    """The eight spaces that touch `space`."""
    return tuple((space[0] + dx, space[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy)


def shape_of(squares: Iterable[tuple[int, int]]) -> Shape:
    """The shape that `squares`, each a row and a column, make."""
    squares = list(squares)
    top, left = min(row for row, _ in squares), min(column for _, column in squares)
    return tuple(sorted((row - top, column - left) for row, column in squares))


def extent(shape: Shape) -> tuple[int, int]:
    """The height and width of a `shape`."""
    return 1 + max(row for row, _ in shape), 1 + max(column for _, column in shape)


def rotations(shape: Shape) -> list[Shape]:
    """The distinct quarter turns of a `shape`, clockwise, starting with itself."""
    turns = [shape]
    while (turned := shape_of((column, -row) for row, column in turns[-1])) != shape:
        turns.append(turned)
    return turns


def is_joined(shape: Shape) -> bool:
    """Whether all the squares of a `shape` touch, side to side."""
    apart, edge = set(shape[1:]), [shape[0]]
    while edge:
        row, column = edge.pop()
        touching = apart & {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        apart -= touching
        edge += touching
    return not apart


def mask_of(shape: Shape, width: int) -> int:
    """The squares that a `shape` covers in the top left corner of a grid of that `width`."""
    return sum(1 << row * width + column for row, column in shape)


@lru_cache(maxsize=4096)
def placements(shape: Shape, rows: int, width: int) -> list[tuple[int, int, int]]:
    """Every mask, row and column at which a `shape` lies inside a grid of those `rows` and that `width`, in reading order."""
    (high, wide), mask = extent(shape), mask_of(shape, width)
    return [
        (mask << row * width + column, row, column)
        for row in range(rows - high + 1)
        for column in range(width - wide + 1)
    ]


class Grid:
    """Sets of squares on a grid of one `width` and any depth. Between sets, `&` is their overlap and `|` their union."""

    def __init__(self, width: int) -> None:
        self.width = width

    def squares(self, shape: Shape, row: int, column: int) -> Squares:
        """Those that a shape covers, with its top left corner here."""
        return mask_of(shape, self.width) << row * self.width + column

    def top_rows(self, rows: int) -> Squares:
        return (1 << rows * self.width) - 1

    def below(self, rows: int) -> Squares:
        """All that lie under that many rows, without end."""
        return ~self.top_rows(rows)

    def count(self, squares: Squares) -> int:
        return squares.bit_count()

    def depth(self, squares: Squares) -> int:
        """How far the last of them lies, in reading order."""
        return squares.bit_length()
