"""Reading a board of marks by its short lines and small squares, each as a pattern, by its place and wherever it is."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from math import isqrt
from operator import itemgetter
from typing import Any

from designkit.base.cache import Answers
from designkit.bots.values.network import MAIN, Block, Network
from designkit.bots.values.things import word

Cell = tuple[int, int]
_LINE, _MOST_KINDS_IN_A_LINE = 4, 5
_READY = "ready"
_DIRECTIONS = {(0, 1): "across", (1, 0): "down", (1, 1): "slant", (1, -1): "slant"}


def _windows(cells: Sequence[Cell], kinds: int) -> list[tuple[str, list[Cell]]]:
    spans = [len(set(axis)) for axis in zip(*cells, strict=True)]
    length, there = (min(_LINE, max(2, min(spans))) if kinds <= _MOST_KINDS_IN_A_LINE else 2), set(cells)
    shapes = [(name, [(at * down, at * on) for at in range(length)]) for (down, on), name in _DIRECTIONS.items()]
    shapes += [("square", [(0, 0), (0, 1), (1, 0), (1, 1)])] * (length > 2) + [("cell", [(0, 0), (0, 0)])]
    placed = [
        (name, [(row + down, on + across) for down, across in shape]) for row, on in cells for name, shape in shapes
    ]
    return [(name, window) for name, window in placed if there.issuperset(window)]


def _mirrored(shape: str, pattern: tuple[str, ...]) -> tuple[str, ...]:
    return pattern[::-1] if shape == "across" else pattern[1::-1] + pattern[:1:-1] if shape == "square" else pattern


def turned(cells: Sequence[Cell], reversed_axes: Sequence[int]) -> list[Cell]:
    """A board's cells as they lie from its other side."""
    (rows, columns), (down, across) = (min(axis) + max(axis) for axis in zip(*cells, strict=True)), reversed_axes
    return [(rows - row if down else row, columns - on if across else on) for row, on in cells]


class Grid:
    """`plan` has its `form`, which is "rows", "flat" or "keys"; the seat and rank of each of its `marks`; and its `cells`."""

    def __init__(self, network: Network, name: str, plan: Mapping[str, Any], viewer: int, players: int) -> None:
        self.network, self.name, self.plan, self.viewer, self.players = network, name, plan, viewer, players
        self._kinds, self._laid_out = Answers(self._kind), Answers(self._lay_out)
        self._keys = [tuple(cell) for cell in plan["cells"]]
        self._width = max(on for _, on in self._keys) + 1

    def _kind(self, value: Any) -> str:
        seat, rank = self.plan["marks"].get(word(value), (None, None))
        return word(value) if seat is None else f"+{(seat - self.viewer) % self.players}.{rank}"

    def _cells(self, board: Any) -> tuple[tuple[int, int], list[str]]:
        """Where marks must rest on others, an empty cell that can be filled now is a kind of its own."""
        size, cells = self._as_they_lie(board)
        if supports := self._laid_out[size][2]:
            empty, below = self.plan["empty"], [*cells, ""]
            cells = [_READY if cell == empty != below[at] else cell for cell, at in zip(cells, supports, strict=True)]
        return size, cells

    def _as_they_lie(self, board: Any) -> tuple[tuple[int, int], list[str]]:
        form, kind = self.plan["form"], self._kinds.__getitem__
        if form == "keys":
            return (0, 0), list(map(kind, map(board.get, self._keys)))
        if form == "flat":
            return (isqrt(len(board)),) * 2, list(map(kind, board))
        width = max(map(len, board))
        if self.plan["is_ragged"] or width > min(map(len, board)):
            width = max(width, self._width)
            board = [[*row, *[None] * (width - len(row))] for row in board]
        return (len(board), width), list(map(kind, chain.from_iterable(board)))

    def _as_seen(self, cells: list[Cell]) -> list[Cell]:
        """Seats that face each other each read the board from their own edge, so what one learns holds for both."""
        if not (facing := self.plan.get("facing")):
            return cells
        cells = turned(cells, facing) if self.viewer else cells
        return cells if facing[0] else [(on, row) for row, on in cells]

    def _lay_out(self, size: tuple[int, int]) -> tuple[list[tuple[Any, Answers[Any, int]]], list[list[int]], list[int]]:
        """Each window's reader and codes; the windows through each cell; and the cell that each rests on, if they do."""
        cells = [(row, on) for row in range(size[0]) for on in range(size[1])] or self._keys
        lie, places = ({cell: at for at, cell in enumerate(each)} for each in (cells, self._as_seen(cells)))
        windows = list[tuple[Any, Answers[Any, int]]]()
        through: list[list[int]] = [[] for _ in cells]
        for shape, window in _windows(list(places), self.plan["kinds"]):
            for cell in set(window):
                through[places[cell]].append(len(windows))
            windows.append((itemgetter(*map(places.__getitem__, window)), Answers(partial(self._code, shape, window))))
        down, across = self.plan["rests_on"] or (0, 0)
        return windows, through, [lie.get((row + down, on + across), -1) for row, on in cells if down or across]

    def _code(self, shape: str, window: list[Cell], pattern: tuple[str, ...]) -> int:
        if set(pattern) == {self.plan["empty"]}:
            return self.network.code([])
        # Where each side starts at its own edge, a place means one thing to one seat and another to the next.
        is_facing = bool(self.plan.get("facing"))
        side = f" for seat {self.viewer}" * (self.plan["has_sides"] and not is_facing)
        shared = min(pattern, pattern[::-1]) if shape in ("across", "slant") and not side else pattern
        if is_facing:  # Left and right are alike, but forward and back are not.
            shared = min(pattern, _mirrored(shape, pattern))
        # The more widely a feature is shared, the sooner it is learnt, and so the more it is given to say.
        features = [
            (f"{shape} {window[0]} to {window[-1]} {' '.join(pattern)}", 0.15),
            (f"{shape} in row {window[0][0]} {' '.join(shared if shape == 'across' else pattern)}", 0.15),
            (f"{shape} {' '.join(shared)}", 0.2),
            (f"{'square' if shape == 'square' else len(set(window))} of {' '.join(sorted(pattern))}", 0.4),
        ]
        if not side:  # Seats may have different aims, as when one joins top to bottom, and the other left to right.
            way = "back " * (window[-1][1] < window[0][1])
            features.append((f"{way}{shape} of seat {self.viewer} {' '.join(pattern)}", 0.2))
        return self.network.code((Block(MAIN), f"{self.name}{side} {name}", value) for name, value in features)

    def codes(self, board: Any) -> list[int]:
        size, cells = self._cells(board)
        return [codes[read(cells)] for read, codes in self._laid_out[size][0]]

    def row(self, board: Any) -> int:
        size, cells = self._cells(board)
        rows = self.network.rows
        self._last = board, size, cells, [rows[codes[read(cells)]] for read, codes in self._laid_out[size][0]]
        return sum(self._last[3])

    def change(self, new: Any, old: Any) -> int:
        if self._last[0] is not old:
            self.row(old)
        (_, old_size, before, old_rows), (size, cells) = self._last, self._cells(new)
        if size != old_size:
            return self.row(new) - self.row(old)
        (windows, through, _), rows = self._laid_out[size], self.network.rows
        changed = [through[at] for at, cell in enumerate(cells) if cell is not before[at]]
        total = 0
        for at in changed[0] if len(changed) == 1 else set(chain.from_iterable(changed)):
            read, codes = windows[at]
            total += rows[codes[read(cells)]] - old_rows[at]
        return total
