"""How large a game is, from a moment of random play; and which rules would make it smaller."""

import contextlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from designkit.base import clock
from designkit.base.errors import DesignkitError
from designkit.base.words import listed, roughly
from designkit.bots.recall import digest, position_text, text_of
from designkit.rules.chance import BITS
from designkit.rules.dealer import Dealer, SeededDealer
from designkit.rules.game import Game
from designkit.rules.referee import legal_moves, opening
from designkit.rules.sampling import sample_dealer
from designkit.rules.state import State, fields_in

_MOST_GAMES, _MOST_STEPS, _MOST_RULES = 4000, 400, 3


class _CountingDealer(SeededDealer):
    """`digits` is the logarithm of how many ways its draws could have gone."""

    digits = 0.0
    roll, draw = Dealer.roll, Dealer.draw

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        is_short = not isinstance(options, range) and len(options) < 200
        self.digits += math.log10(len(set(map(text_of, options))) if is_short else len(options))
        return super().pick(verb, options, weights)


class Size(NamedTuple):
    positions: float
    """A figure that the true one is not much under, and may be far over."""
    digits: float
    """The logarithm of how many ways a typical game could have gone."""
    seconds_each: float
    """What trying every move of one position once would take."""
    has_choices: bool
    largest: dict[str, float]
    """The largest number that each field ended a game with, or had on the way."""


def numbers_in(state: State) -> Iterator[tuple[str, float]]:
    """The size of each number in a field, or in its entry for a seat."""
    for name, value in fields_in(state).items():
        parts = value if isinstance(value, list) else [value]
        yield from ((name, abs(part)) for part in parts if type(part) in (int, float) and name != "turn")


def _at_least(met: Counter[int]) -> float:
    """Chao's estimate of how many kinds there are, from how many were met once and how many twice."""
    times = Counter(met.values())
    return len(met) + times[1] * (times[1] - 1) / (2 * (times[2] + 1))


def size_of(game: Game, seconds: float) -> Size:
    """Positions are counted step by step, since they seldom recur at another step in a game that is truly large."""
    by_step, digits, began, offered, made = defaultdict[int, Counter[int]](Counter), [], clock.now(), 0, 0
    largest: dict[str, float] = {}
    for number in range(_MOST_GAMES):
        state = opening(game, dealer := _CountingDealer(sample_dealer(number).numbers))
        for step in range(_MOST_STEPS):
            if (
                state.turn > game.max_turns
                or not (moves := legal_moves(game, state))
                or clock.now() > began + 2 * seconds
            ):
                break
            by_step[step][digest(position_text(state, False))] += 1
            dealer.digits, offered, made = dealer.digits + math.log10(len(moves)), offered + len(moves), made + 1
            largest |= (
                {name: size for name, size in numbers_in(state) if size > largest.get(name, 0)} if number < 200 else {}
            )
            game.play(state, moves[dealer.numbers() * len(moves) >> BITS], dealer)
        digits.append(dealer.digits)
        steps = list(by_step.values())
        is_used_up = (
            number & (number - 1) == 0 and number >= 64 and sum(map(_at_least, steps)) < 2 * sum(map(len, steps))
        )
        if is_used_up or clock.now() > began + seconds:
            break
    everywhere = {key for met in by_step.values() for key in met}
    recurs = sum(map(len, by_step.values())) > 1.01 * len(everywhere)
    counts = list(map(_at_least, by_step.values()))
    positions = max([len(everywhere), *counts]) if recurs else sum(counts)
    return Size(
        positions,
        fmean(digits),
        (clock.now() - began) / max(1, made) * offered / max(1, made) / 2,
        offered > made,
        largest,
    )


def _smaller_values(game: Game) -> Iterator[dict[str, Any]]:
    for name, rule in game.rules.items():
        value = getattr(game, name)
        if rule.between and not rule.read and value is not None:
            yield from ({name: end} for end in rule.between if end is not None and end != value)
        elif isinstance(value, bool):
            yield {name: not value}
        elif rule.among:
            yield from ({name: other} for other in list(rule.among)[:4] if other != value)


def ways_to_shrink(game: Game, size: Size, seconds: float) -> str:
    """A sentence that names the changes of one rule which cut the most."""
    changes, found = list(_smaller_values(game)), {}
    deadline = clock.now() + 2 * seconds
    for change in changes:
        with contextlib.suppress(DesignkitError):  # The value may not go with the other rules.
            smaller = size_of(game.but(**change), seconds / len(changes)) if clock.now() < deadline else size
            if smaller.has_choices and smaller.digits < 0.85 * size.digits:
                found[smaller.digits] = change
    best = {
        name: value for digits in sorted(found, reverse=True)[-_MOST_RULES:] for name, value in found[digits].items()
    }
    if not best:
        return "No one rule that it declares makes it much smaller. Try fewer cards, a smaller board or fewer rounds."
    settings = [f"{name}={value!r}" for name, value in reversed(best.items())]
    return f"It is made smaller by {listed(settings)}: try game.but({', '.join(settings)})."


def runaway(size: Size, listed_so_far: Mapping[str, float], times: float) -> str:
    """A sentence on a field that the listing has taken that many `times` as far as random play does; or nothing."""
    for name, number in listed_so_far.items():
        if number > times * size.largest.get(name, math.inf):
            return (
                f"Play can take state.{name} to {number:,g}, where random play stops at about {size.largest[name]:,g}. "
                "If it can grow without end, the game has no end of positions, so give it a limit."
            )
    return ""


def in_words(size: Size) -> str:
    ways = roughly(10**size.digits) if size.digits < 12 else f"10^{size.digits:.0f}"
    return f"A game of it can go about {ways} ways." * (10**size.digits > size.positions)
