"""Student's t distribution. A shared page has no scipy, and must give the notebook's intervals."""

import math
from functools import lru_cache

_TINY, _CLOSE, _MOST_TERMS = 1e-300, 1e-15, 2000


def _beta_share(a: float, b: float, x: float, rest: float) -> float:
    """The regularised incomplete beta function, by the continued fraction of DLMF 8.17.22. `rest` is 1 - x, unrounded."""
    if x <= 0:
        return 0.0
    if x > (a + 1) / (a + b + 2):
        return 1 - _beta_share(b, a, rest, x)
    fraction, above, below = 1.0, 1.0, 0.0
    for term in range(1, _MOST_TERMS):
        half = term // 2
        part = -(a + half) * (a + b + half) if term % 2 else half * (b - half)
        part *= x / ((a + term - 1) * (a + term))
        above, below = (1 + part / above) or _TINY, 1 / ((1 + part * below) or _TINY)
        fraction *= above * below
        if abs(above * below - 1) < _CLOSE:
            break
    front = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log(rest)
    return math.exp(front) / a / fraction


def two_tails(t: float, freedom: int) -> float:
    """The chance of falling further than `t` from zero."""
    spread = freedom + t * t
    return _beta_share(freedom / 2, 0.5, freedom / spread, t * t / spread) if math.isfinite(spread) else 0.0


@lru_cache(maxsize=4096)
def reach(tails: float, freedom: int) -> float:
    """The `t` beyond which lies that chance, by Newton's method, which climbs to it from below."""
    peak = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(freedom * math.pi)
    t = 1 - tails
    for _ in range(100):
        t += (step := (two_tails(t, freedom) - tails) / (2 * peak * (1 + t * t / freedom) ** (-(freedom + 1) / 2)))
        if step < 1e-9 * t:
            break
    return t
