"""Streams of random numbers that depend on a seed and a game's number alone.

A stream is SHAKE-128 of its name and a counter. It starts several times faster than a Mersenne Twister, can
be entered at any point, and is the same on every machine and Python version.
"""

from collections.abc import Callable, Iterator
from hashlib import shake_128
from itertools import chain, islice
from struct import Struct

from designkit.base.errors import EndlessTurnError

BITS = 32
MOST_DRAWS = 10_000_000
_PER_BLOCK = 42  # what one round of SHAKE-128 yields
_BLOCK = Struct(f"<{_PER_BLOCK}I")


def _blocks(purpose: bytes, seed: int, game: int, first: int) -> Iterator[tuple[int, ...]]:
    for block in range(first, first + MOST_DRAWS // _PER_BLOCK):
        yield _BLOCK.unpack(shake_128(b"%b %d %d %d" % (purpose, seed, game, block)).digest(_BLOCK.size))
    raise EndlessTurnError(
        f"The game made {MOST_DRAWS:,} random draws without ending. Look for a loop in play() that never stops."
    )


def stream(purpose: bytes, seed: int, game: int, skip: int = 0) -> Callable[[], int]:
    """A function that gives the next number below 2**BITS. `next() * n >> BITS` picks one of n."""
    numbers = chain.from_iterable(_blocks(purpose, seed, game, skip // _PER_BLOCK))
    return (islice(numbers, skip % _PER_BLOCK, None) if skip else numbers).__next__
