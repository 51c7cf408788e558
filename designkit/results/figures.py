"""Estimates in words."""

import math
from collections.abc import Sequence
from typing import Any

from designkit.base.words import number, percent
from designkit.stats import Estimate


def figure(value: Any, is_share: bool) -> str:
    return percent(value) if is_share and value == value else number(value)


def span(estimate: Estimate, is_share: bool) -> str:
    return f"{figure(estimate.low, is_share)} to {figure(estimate.high, is_share)}"


def with_span(estimate: Sequence[float], is_share: bool) -> str:
    """As in "12% (probably 10% to 14%)", from a value and the ends of its interval."""
    is_exact = figure(estimate[1], is_share) == figure(estimate[2], is_share)
    return figure(estimate[0], is_share) + f" (probably {span(Estimate(*estimate[:3]), is_share)})" * (not is_exact)


def result_in_words(estimate: Sequence[float], is_share: bool) -> str:
    return f"{'wins' if is_share else 'scores'} {with_span(estimate, is_share)}"


def cycle_in_words(cycle: Sequence[str]) -> str:
    return "form a cycle: {0} beats {1}, which beats {2}, which beats {0}".format(*cycle)


def gap(value: float, is_share: bool, sign: bool = False) -> str:
    """The size of a difference. One between shares is in percentage points."""
    size = f"{abs(value) * 100:.1f}" if is_share else number(abs(value))
    return ("+" if value > 0 else "−" if value < 0 else "") * sign + size + (" percentage points" if is_share else "")


def gap_span(estimate: Estimate, is_share: bool) -> str:
    """The interval of a difference, with no unit."""
    return " to ".join(signed(end, is_share) for end in estimate[1:3])


def signed(value: float, is_share: bool) -> str:
    return gap(value, is_share, True).removesuffix(" percentage points")


def size_of(difference: float, is_share: bool) -> str:
    """With no sign or unit. One between shares is a number of games in 100."""
    hundredths = abs(difference) * 100
    return (f"{hundredths:.0f}" if hundredths >= 0.95 else f"{hundredths:.1f}") if is_share else number(abs(difference))


def amount(difference: float, is_share: bool, unit: str = "point") -> str:
    """As in "6 games in 100" or "1.5 points"."""
    size = size_of(difference, is_share)
    return f"{size} {'game' if is_share else unit}{'s' * (size != '1')}" + " in 100" * is_share


def more_or_less(difference: float, is_share: bool) -> str:
    return f"{size_of(difference, is_share)} {'more' if difference >= 0 else 'fewer'}"


def probably(difference: Estimate, is_share: bool) -> str:
    """The interval of a difference whose direction has been said: "probably 4 to 9", or "probably between 2 fewer and 5 more"."""
    if not math.isfinite(difference.high - difference.low):
        return "from too few games to trust"
    if difference.low < 0 < difference.high:
        return (
            f"probably between {more_or_less(difference.low, is_share)} and {more_or_less(difference.high, is_share)}"
        )
    low, high = sorted(map(abs, difference[1:3]))
    return f"probably {size_of(low, is_share)} to {size_of(high, is_share)}"


def gain_in_words(gain: float, is_share: bool) -> str:
    """As in "wins 6 more games in 100"."""
    return f"wins {more_or_less(gain, True)} games in 100" if is_share else f"gains {more_or_less(gain, False)} points"
