"""A row of small whole numbers packed side by side in one Python int, so that adding two rows is one addition.

That makes a small network quick with the standard library alone, and gives the same sums on every machine.
"""

import struct
from collections.abc import Iterable, Sequence

WIDTH = 32
"""Lanes in a row. Lane 0 is added to a score as it is. The others count if positive, added and subtracted by turns."""
UNIT = 1 << 18
"""What stands for 1."""
BITS = 32
OFFSET = sum(1 << (BITS * lane + BITS - 1) for lane in range(WIDTH))
"""Adding it leaves no lane negative, and a lane's top bit then says whether it was."""
_LIFT, _ALTERNATING = 1 << (BITS - 3), (1 << BITS) + 1


def packed(lanes: Sequence[int]) -> int:
    return sum(value << (BITS * lane) for lane, value in enumerate(lanes))


def unpacked(row: int) -> list[int]:
    in_twos_complement = (row + OFFSET) ^ OFFSET
    return list(struct.unpack(f"<{WIDTH}i", in_twos_complement.to_bytes(WIDTH * BITS // 8, "little")))


def scores(position: int, moves: Iterable[int]) -> list[int]:
    """Each move's, in UNITs, give or take a constant."""
    position += OFFSET + _LIFT
    found = []
    for move in moves:
        row = position + move
        signs = row & OFFSET
        # 2**BITS is -1 in this modulus, so the remainder is the lanes' sum with alternating signs.
        found.append((row & (signs - (signs >> (BITS - 1)))) % _ALTERNATING)
    return found
