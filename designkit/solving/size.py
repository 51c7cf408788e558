"""How large a game is, from a moment of random play; and which rules would make it smaller."""

import contextlib
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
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
_GAMES_FOR_NUMBERS = 200
_STILL_GROWING = 2.5
"""Twice the games give four times the estimate while no position comes up twice."""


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
    widest: float
    """The logarithm of how many ways the chance of one move, or of set-up, can fall."""

    @property
    def seconds(self) -> float:
        return self.positions * self.seconds_each


def numbers_in(state: State) -> Iterator[tuple[str, float]]:
    """The size of each number in a field, or in its entry for a seat."""
    for name, value in fields_in(state).items():
        parts = value if isinstance(value, list) else [value]
        yield from ((name, abs(part)) for part in parts if type(part) in (int, float) and name != "turn")


def _at_least(met: Counter[int]) -> float:
    """Chao's estimate of how many kinds there are, from how many were met once and how many twice."""
    times = Counter(met.values())
    return len(met) + times[1] * (times[1] - 1) / (2 * (times[2] + 1))


class _Sample:
    def __init__(self, game: Game) -> None:
        self.game, self.began = game, clock.now()
        self.by_step = defaultdict[int, Counter[int]](Counter)
        self.digits: list[float] = []
        self.largest: dict[str, float] = {}
        self.offered = self.made = 0
        self.widest = 0.0

    def play_one(self, until: float) -> None:
        game, dealer = self.game, _CountingDealer(sample_dealer(len(self.digits)).numbers)
        state, choices, chance = opening(game, dealer), 0.0, 0.0
        for step in range(_MOST_STEPS):
            self.widest, chance = max(self.widest, dealer.digits - chance), dealer.digits
            if state.turn > game.max_turns or not (moves := legal_moves(game, state)) or clock.now() > until:
                break
            self.by_step[step][digest(position_text(state, False))] += 1
            choices, self.offered, self.made = (
                choices + math.log10(len(moves)),
                self.offered + len(moves),
                self.made + 1,
            )
            for name, size in numbers_in(state) if len(self.digits) < _GAMES_FOR_NUMBERS else ():
                self.largest |= {name: size} if size > self.largest.get(name, 0) else {}
            game.play(state, moves[dealer.numbers() * len(moves) >> BITS], dealer)
        self.digits.append(choices + dealer.digits)

    def size(self) -> Size:
        """Steps are added up where their positions come up at no other step. Of the rest, only the largest counts."""
        steps_of = Counter(key for met in self.by_step.values() for key in met)
        apart, mixed = list[float](), [float(len(steps_of))]
        for met in self.by_step.values():
            (apart if all(steps_of[key] == 1 for key in met) else mixed).append(_at_least(met))
        are_few = sum(map(len, self.by_step.values())) > 1.05 * len(
            steps_of
        )  # Then a step that is apart is so by luck.
        positions = max(*mixed, *apart, 0 if are_few else sum(apart))
        seconds = (clock.now() - self.began) * self.offered / max(1, self.made) ** 2 / 2
        return Size(positions, fmean(self.digits), seconds, self.offered > self.made, self.largest, self.widest)


def size_of(game: Game, seconds: float, is_too_large: Callable[[Size], bool] | None = None) -> Size:
    """It stops once positions come up again and again, so that more games would tell little; or once it `is_too_large`."""
    sample, earlier = _Sample(game), 0.0
    for games in range(1, _MOST_GAMES):
        sample.play_one(sample.began + 2 * seconds)
        if clock.now() > sample.began + seconds:
            break
        if games & (games - 1) == 0:
            size = sample.size()
            is_enough = is_too_large and games >= 8 and clock.now() > sample.began + seconds / 5 and is_too_large(size)
            if is_enough or (games >= 128 and size.positions < _STILL_GROWING * earlier):
                return size
            earlier = size.positions
    return sample.size()


def _smaller_values(game: Game) -> Iterator[dict[str, Any]]:
    for name, rule in game.rules.items():
        value = getattr(game, name)
        if rule.between and not rule.read and value is not None:
            yield from ({name: end} for end in rule.between[:1] if end is not None and end != value)


def ways_to_shrink(game: Game, size: Size, seconds: float) -> str:
    """A sentence that names the rules which, each at its lowest value, cut the most."""
    changes, found = list(_smaller_values(game)), {}
    deadline = clock.now() + 2 * seconds
    for change in changes:
        with contextlib.suppress(DesignkitError):  # The value may not go with the other rules.
            smaller = size_of(game.but(**change), seconds / len(changes)) if clock.now() < deadline else size
            if smaller.has_choices and smaller.digits < 0.85 * size.digits:
                found[smaller.digits] = change
    # A slow game is judged from very few games, so a cut that is far smaller than the best may be luck.
    found = {digits: each for digits, each in found.items() if size.digits - digits > (size.digits - min(found)) / 2}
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


def in_digits(digits: float) -> str:
    return roughly(10**digits) if digits < 12 else f"10^{digits:.0f}"


def in_words(size: Size) -> str:
    return f"A game of it can go about {in_digits(size.digits)} ways." * (size.digits > math.log10(1 + size.positions))
