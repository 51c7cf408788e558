"""Estimates in words."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from designkit.base.words import number, percent, spoken
from designkit.results.metrics import ROUNDS, SEAT_GAP
from designkit.rules.state import UNFINISHED
from designkit.stats import Estimate


def figure(value: Any, is_share: bool) -> str:
    return percent(value) if is_share and value == value else number(value)


def _wording(metric: str, is_share: bool = False, size: str = "") -> tuple[str, str]:
    """What a metric is called, and a clause that gives its size."""
    name, kind, of = spoken(metric), getattr(metric, "kind", "figure"), getattr(metric, "of", None)
    if metric in ("turns", ROUNDS):
        return "the game's length", f"a game takes {size} {metric[: -1 if size == '1' else None]}"
    if metric == SEAT_GAP:
        return "the gap between the seats", f"the best seat's share of the wins is {size} above the worst's"
    if metric == "score":
        return "the score", f"players score {size}"
    if kind in ("seat wins", "bot wins"):
        return f"how often {metric}", f"{metric} {size} of games"
    if kind == "seat score":
        return f"{of}'s score", f"{of} scores {size}"
    if kind == "events":
        return f"how often “{spoken(of)}” happens", f"“{spoken(of)}” happens {size} times a game"
    if kind == "category" and of == "ending":
        ending = name.partition(": ")[2]
        ends = "never finish" if ending == UNFINISHED else f'end "{ending}"'
        return f"how many games {ends}", f"{size} of games {ends}"
    return f"“{name}”", f"“{name}” is {size}" if is_share else f"“{name}” averages {size}"


def subject(metric: str) -> str:
    """As in "the game's length"."""
    return _wording(metric)[0]


def stated(metric: str, value: float, is_share: bool) -> str:
    """As in "a game takes 31 turns" or "Seat 1 wins 60% of games"."""
    return _wording(metric, is_share, figure(value, is_share))[1]


def moved(metric: str, before: float, after: float, is_share: bool) -> str:
    return f"{stated(metric, after, is_share)}, {'up' if after > before else 'down'} from {figure(before, is_share)}"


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
    return f"{hundredths:.{int(0.05 <= hundredths < 0.95)}f}" if is_share else number(abs(difference))


def amount(difference: float, is_share: bool, unit: str = "point") -> str:
    """As in "6 games in 100" or "1.5 points"."""
    size = size_of(difference, is_share)
    return f"{size} {'game' if is_share else unit}{'s' * (size != '1')}" + " in 100" * is_share


def more_or_less(difference: float, is_share: bool) -> str:
    return f"{size_of(difference, is_share)} {'more' if difference >= 0 else 'fewer'}"


def better_or_worse(gain: float, is_share: bool) -> str:
    """Points are not said to be more or fewer, since fewer may be better."""
    return more_or_less(gain, True) if is_share else f"{size_of(gain, False)} {'better' if gain >= 0 else 'worse'}"


def probably(difference: Estimate, is_share: bool, say: Callable[[float, bool], str] = more_or_less) -> str:
    """The interval of a difference whose direction has been said: "probably 4 to 9", or "probably between 2 fewer and 5 more"."""
    if not math.isfinite(difference.high - difference.low):
        return "from too few games to trust"
    if difference.low < 0 < difference.high:
        return f"probably between {say(difference.low, is_share)} and {say(difference.high, is_share)}"
    low, high = sorted(map(abs, difference[1:3]))
    return f"probably {size_of(low, is_share)} to {size_of(high, is_share)}"


def gain_in_words(gain: float, is_share: bool) -> str:
    """As in "wins 6 more games in 100", or "does 2 points worse"."""
    size, way = better_or_worse(gain, is_share).split()
    many = "s" * (size != "1")
    return f"wins {size} {way} game{many} in 100" if is_share else f"does {size} point{many} {way}"
