"""Shapes on a square grid. A set of squares is a bit mask: bit `row * width + column`, both from 0."""

from collections.abc import Iterable
from functools import lru_cache

Shape = tuple[tuple[int, int], ...]
"""Rows and columns, moved to the top left corner and sorted."""


def shape_of(squares: Iterable[tuple[int, int]]) -> Shape:
    squares = list(squares)
    top, left = min(row for row, _ in squares), min(column for _, column in squares)
    return tuple(sorted((row - top, column - left) for row, column in squares))


def extent(shape: Shape) -> tuple[int, int]:
    """Height and width."""
    return 1 + max(row for row, _ in shape), 1 + max(column for _, column in shape)


def rotations(shape: Shape) -> list[Shape]:
    """The distinct quarter turns clockwise, starting with the shape itself."""
    turns = [shape]
    while (turned := shape_of((column, -row) for row, column in turns[-1])) != shape:
        turns.append(turned)
    return turns


def is_joined(shape: Shape) -> bool:
    apart, edge = set(shape[1:]), [shape[0]]
    while edge:
        row, column = edge.pop()
        touching = apart & {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        apart -= touching
        edge += touching
    return not apart


def mask_of(shape: Shape, width: int) -> int:
    return sum(1 << row * width + column for row, column in shape)


@lru_cache(maxsize=4096)
def placements(shape: Shape, rows: int, width: int) -> list[tuple[int, int, int]]:
    """Every mask, row and column at which a shape lies inside a grid, in reading order."""
    (high, wide), mask = extent(shape), mask_of(shape, width)
    return [
        (mask << row * width + column, row, column)
        for row in range(rows - high + 1)
        for column in range(width - wide + 1)
    ]
