"""A network of blocks, packed into one Python int so that adding what two things contribute is one addition.

There is a main block, one for each seat, and one for each label of a family. Blocks of a kind share their weights, so
what is learnt of one seat or one suit is learnt of all. A block's lanes count if positive, added and subtracted by turns.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from operator import mul
from typing import Any, NamedTuple

from designkit.base.cache import Answers
from designkit.bots.packed_rows import BITS, WIDTH
from designkit.bots.values.outline import Outline

MAIN, SEAT, EVERY = "main", "seat", "*"
WEIGHT_UNIT, VALUE_UNIT, BLOCK_UNIT = 1 << 11, 1 << 5, 6
LIFT = 16
"""Added to the first lane of each block, which is then always on and so counts as it is."""
GAIN = 0.25
_UNIT, _ALTERNATING = WEIGHT_UNIT * VALUE_UNIT * BLOCK_UNIT, (1 << BITS) + 1
_KNOTS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 63, 80, 100, 130, 170, 250, 400, 1e3, 1e4, 1e6)


class Block(NamedTuple):
    kind: str
    label: str = ""
    """`EVERY` stands for all the blocks of its kind."""
    seat: int | None = None
    """How far round the table."""


class View(NamedTuple):
    """Where a fact is told, and under what name."""

    block: Block
    name: str

    def named(self, more: Any) -> "View":
        return View(self.block, f"{self.name} {more}")


Feature = tuple[Block, str, float]


@lru_cache(maxsize=4096)
def _ramps(number: float) -> list[tuple[str, float]]:
    size, sign = abs(number), ">" if number > 0 else "<-"
    stretches = zip(_KNOTS, _KNOTS[1:], strict=False)
    steps = [(f"{sign}{low:g}", 0.5 * min(1, (size - low) / (high - low))) for low, high in stretches if size > low]
    return [*steps, ("amount", max(-16, min(16, number)) / 6)] if number else []


def flag(views: Iterable[View], fact: str, value: float = 1.0) -> Iterator[Feature]:
    return ((block, f"{name} {fact}", value) for block, name in views)


def amount(views: Iterable[View], fact: str, number: float) -> Iterator[Feature]:
    """A ramp for each stretch that it has passed, so that any curve of it can be learnt."""
    return ((block, f"{name} {fact} {step}", value) for block, name in views for step, value in _ramps(number))


class Network:
    """Its shape, and the codes that stand for facts. `weigh` gives it weights."""

    def __init__(self, outline: Outline, players: int) -> None:
        rivals = [seat for seat in range(1, players) if seat not in outline.partners]
        signs = [-1 / len(rivals) if seat in rivals else 1 / (players - len(rivals)) for seat in range(players)]
        self.signs = signs
        """What each seat counts for, from the viewer round."""
        self.blocks: dict[Block, float] = {Block(MAIN): 1}
        """What each one's output counts for."""
        if any(len(known) > 1 for known in outline.fields.values()):
            self.blocks |= {Block(SEAT, "", seat): sign for seat, sign in enumerate(signs)}
        for kind, labels in outline.families.items():
            seats: Any = enumerate(signs) if kind.startswith(SEAT) else [(None, 1)]
            self.blocks |= {Block(kind, label, seat): sign for seat, sign in seats for label in labels}
        self.kinds = list(dict.fromkeys(block.kind for block in self.blocks))
        self.slots = [*self.blocks, *(Block(kind, EVERY) for kind in self.kinds[1:])]
        self._slot_of = {slot: at for at, slot in enumerate(self.slots)}
        self.names: list[str] = []
        """Of the features that have been met."""
        self._ids: dict[str, int] = {}
        self.meanings: list[list[tuple[int, list[int], list[int]]]] = []
        """For each code: slots, each with features and their values."""
        self._lay_out()
        self.always = self.code(self._constants())
        self.rows = Answers(self._row)
        self._weights = Answers[int, int](int)
        self.caches: list[dict[Any, Any]] = [self.rows, self._weights]
        """All that depends on the weights."""

    def _lay_out(self) -> None:
        """A block that counts against the viewer begins at an odd lane, which turns its signs round."""
        lane, self._offset, self._lift, self._lifted = 0, 0, 0, 0
        self._placings: list[list[tuple[int, int]]] = [[] for _ in self.slots]
        for block, sign in self.blocks.items():
            lane += lane % 2 != (sign < 0)
            placing = (times := max(1, round(abs(sign) * BLOCK_UNIT)), lane * BITS)
            for slot in {block, Block(block.kind, EVERY)} & self._slot_of.keys():
                self._placings[self._slot_of[slot]].append(placing)
            lift = LIFT * WEIGHT_UNIT * VALUE_UNIT * times
            self._lift, self._lifted = self._lift + (lift << lane * BITS), self._lifted + (-lift if lane % 2 else lift)
            lane += WIDTH
        self._offset = sum(1 << (BITS * at + BITS - 1) for at in range(lane))
        self._lift += self._offset
        self._folds = []
        while lane > 8:
            lane = (lane + 3) // 4 * 2
            self._folds.append((lane * BITS, (1 << lane * BITS) - 1))

    def _constants(self) -> Iterator[Feature]:
        for block in self.blocks:
            yield block, "always", 1
            if block.label:
                yield block, f"it is {block.label}", 1
            if block.seat is not None:
                yield block, f"it is seat +{block.seat}", 1

    def feature(self, name: str) -> int:
        if name not in self._ids:
            self._ids[name] = len(self.names)
            self.names.append(name)
        return self._ids[name]

    def code(self, features: Iterable[Feature]) -> int:
        slots: dict[int, tuple[int, list[int], list[int]]] = {}
        for block, name, value in features:
            if (slot := self._slot_of.get(block)) is not None and (value := round(value * VALUE_UNIT)):
                _, ids, values = slots.setdefault(slot, (slot, [], []))
                ids.append(self.feature(f"{block.kind}: {name}"))
                values.append(value)
        self.meanings.append(list(slots.values()))
        return len(self.meanings) - 1

    def weigh(self, row_of: Callable[[int], int]) -> None:
        """`row_of` gives the packed weights of a feature, by its place in `names`."""
        self._weights.work_out = row_of
        for cache in self.caches:
            cache.clear()

    def _row(self, code: int) -> int:
        total, weights = 0, self._weights.__getitem__
        for slot, ids, values in self.meanings[code]:
            lanes = sum(map(mul, map(weights, ids), values))
            for times, shift in self._placings[slot]:
                total += lanes * times << shift
        return total

    def start(self) -> int:
        """What the rows of a position are added to."""
        return self._lift + self.rows[self.always]

    def output(self, row: int) -> float:
        signs = row & self._offset
        row &= signs - (signs >> (BITS - 1))
        for shift, mask in self._folds:
            row = (row >> shift) + (row & mask)
        # 2**BITS is -1 in this modulus, so the remainder is the lanes' sum with alternating signs.
        return ((row - self._lifted + (1 << BITS - 1)) % _ALTERNATING - (1 << BITS - 1)) * (GAIN / _UNIT)
