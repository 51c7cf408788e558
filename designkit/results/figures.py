"""Estimates in words."""

from collections.abc import Sequence
from typing import Any

from designkit.base.words import number, percent
from designkit.stats import Estimate


def figure(value: Any, is_share: bool) -> str:
    return percent(value) if is_share and value == value else number(value)


def span(estimate: Estimate, is_share: bool) -> str:
    return f"{figure(estimate.low, is_share)} to {figure(estimate.high, is_share)}"


def with_span(estimate: Sequence[float], is_share: bool) -> str:
    """As in "12% (10% to 14%)", from a value and the ends of its interval."""
    return f"{figure(estimate[0], is_share)} ({span(Estimate(*estimate[:3]), is_share)})"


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
