"""Tracks: spaces numbered from 0, the start, to `last`."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from designkit.base.errors import RuleError, suggest

OVERSHOOTS = ("stop", "stay", "bounce", "wrap")


def advance(space: int, steps: int, last: int, overshoot: str = "stop") -> int:
    """Where a pawn lands. Past the end it may "stop" there, "stay" put, "bounce" back, or "wrap" round to 0.

    It goes that many `steps` from `space`, on a track that ends at `last`; `overshoot` is one of those four.
    """
    if overshoot not in OVERSHOOTS:
        raise RuleError(f'There is no overshoot "{overshoot}". {suggest(overshoot, OVERSHOOTS)}')
    aim = space + steps
    if overshoot == "wrap":
        return aim % (last + 1)
    if aim <= last:
        return max(0, aim)
    return last if overshoot == "stop" else space if overshoot == "stay" else max(0, 2 * last - aim)


def jumps(track: Sequence[Any], sign: Any, nth: int = 1) -> list[int]:
    """From each space, the nth one ahead that shows `sign`; with too few ahead, the last space.

    `track` lists what each space shows, and `nth` counts from 1.
    """
    stops = [space for space, shows in enumerate(track) if shows == sign] + [len(track) - 1]
    return [stops[min(len(stops) - 1, bisect_right(stops, space) + nth - 1)] for space in range(len(track))]
