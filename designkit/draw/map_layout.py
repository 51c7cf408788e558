"""Where the towns of a map go, when nobody has said. It needs the standard library alone, since a shared page runs it."""

import heapq
import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from random import Random

from designkit.base.errors import TooLargeError

Point = tuple[float, float]
Link = tuple[int, int, float]
MOST_TOWNS = 500
_ROUNDS, _MOST_STARTS, _WORK = 40, 16, 300_000


def _distances(count: int, links: Sequence[Link]) -> list[list[float]]:
    near: list[list[tuple[int, float]]] = [[] for _ in range(count)]
    for one, other, length in links:
        near[one].append((other, length))
        near[other].append((one, length))
    rows = []
    for start in range(count):
        found, waiting = dict[int, float](), [(0.0, start)]
        while waiting:
            far, town = heapq.heappop(waiting)
            if town not in found:
                found[town] = far
                for other, length in near[town]:
                    heapq.heappush(waiting, (far + length, other))
        rows.append(found)
    apart = 1.5 + 0.6 * max(far for found in rows for far in found.values())  # Between islands.
    return [[found.get(town, apart) for town in range(count)] for found in rows]


def _settled(distances: list[list[float]], rounds: int, rng: Random) -> list[Point]:
    """Stress is lowered by stochastic gradient descent: each pair in turn is moved towards its distance by road."""
    pairs = [(one, other, distances[one][other]) for one, other in combinations(range(len(distances)), 2)]
    xs, ys = ([rng.random() for _ in distances] for _ in "xy")
    step = max(far for *_, far in pairs) ** 2
    fading = round((0.05 / step) ** (1 / (rounds - 1)), 4)
    for _ in range(rounds):
        rng.shuffle(pairs)
        for one, other, far in pairs:
            dx, dy = xs[one] - xs[other], ys[one] - ys[other]
            now = math.sqrt(dx * dx + dy * dy) or 1e-9
            pull = min(1.0, step / (far * far)) * (now - far) / (2 * now)
            xs[one], ys[one] = xs[one] - pull * dx, ys[one] - pull * dy
            xs[other], ys[other] = xs[other] + pull * dx, ys[other] + pull * dy
        step *= fading
    return list(zip(xs, ys, strict=True))


def gap(point: Point, start: Point, end: Point) -> float:
    """From a point to a straight road."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    along = min(1.0, max(0.0, ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)))
    return math.dist(point, (start[0] + along * dx, start[1] + along * dy))


def _clutter(points: list[Point], links: Sequence[Link]) -> float:
    """Roads that cross, and towns that lie on another's road."""

    def side(a: int, b: int, c: int) -> float:
        (ax, ay), (bx, by), (cx, cy) = points[a], points[b], points[c]
        return (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)

    crossings = sum(
        len({a, b, c, d}) == 4 and side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b, _), (c, d, _) in combinations(links, 2)
    )
    gaps = (gap(at, points[a], points[b]) for a, b, _ in links for town, at in enumerate(points) if town not in (a, b))
    return round(crossings + sum(4 * max(0.0, 0.8 - each) ** 2 for each in gaps), 2)


def _lying_flat(points: list[Point]) -> list[Point]:
    """Turned so that it is wider than it is tall."""
    mx, my = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    points = [(x - mx, y - my) for x, y in points]
    turn = math.atan2(2 * sum(x * y for x, y in points), sum(x * x - y * y for x, y in points)) / 2
    cos, sin = math.cos(turn), math.sin(turn)
    return [(round(x * cos + y * sin, 3), round(y * cos - x * sin, 3)) for x, y in points]


@lru_cache(maxsize=16)
def laid_out(count: int, links: tuple[Link, ...]) -> list[Point]:
    """A point for each town, so that roads are about as long as `links` say. The shortest should be about 1."""
    if count > MOST_TOWNS:
        raise TooLargeError(f"A map is laid out for at most {MOST_TOWNS} places, not {count:,}. Say where each lies.")
    if count < 2:
        return [(0.0, 0.0)] * count
    distances, pairs = _distances(count, links), count * (count - 1) // 2
    rounds = max(10, min(_ROUNDS, _WORK // pairs))
    starts = min(_MOST_STARTS, _WORK // (pairs * rounds + len(links) ** 2))
    tries = [_settled(distances, rounds, Random(seed)) for seed in range(max(1, starts))]
    return _lying_flat(min(tries, key=lambda points: _clutter(points, links)) if starts > 1 else tries[0])
