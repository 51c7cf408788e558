"""How large a game is, from a moment of random play; and which rules would make it smaller."""

import contextlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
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


def _at_least(met: Counter[int]) -> float:
    """Chao's estimate of how many kinds there are, from how many were met once and how many twice."""
    times = Counter(met.values())
    return len(met) + times[1] * (times[1] - 1) / (2 * (times[2] + 1))


def size_of(game: Game, seconds: float) -> Size:
    """Positions are counted step by step, since they seldom recur at another step in a game that is truly large."""
    by_step, digits, began, offered, made = defaultdict[int, Counter[int]](Counter), [], clock.now(), 0, 0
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
    return Size(positions, fmean(digits), (clock.now() - began) / max(1, made) * offered / max(1, made) / 2)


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
            if (
                clock.now() < deadline
                and (digits := size_of(game.but(**change), seconds / len(changes)).digits) < 0.85 * size.digits
            ):
                found[digits] = change
    best = {
        name: value for digits in sorted(found, reverse=True)[-_MOST_RULES:] for name, value in found[digits].items()
    }
    if not best:
        return "No one rule that it declares makes it much smaller. Try fewer cards, a smaller board or fewer rounds."
    settings = [f"{name}={value!r}" for name, value in reversed(best.items())]
    return f"It is made smaller by {listed(settings)}: try game.but({', '.join(settings)})."


def in_words(size: Size) -> str:
    ways = roughly(10**size.digits) if size.digits < 12 else f"10^{size.digits:.0f}"
    return f"A game of it can go about {ways} ways."
