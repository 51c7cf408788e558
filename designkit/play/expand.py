"""The ways that a move's chance can fall: all of them where they can be listed, and otherwise a sample."""

import contextlib
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from designkit import stats
from designkit.base.errors import TooLargeError
from designkit.rules.branching import Branch, branches
from designkit.rules.chance import stream
from designkit.rules.dealer import Dealer, ScriptedDealer
from designkit.rules.game import Game, Move
from designkit.rules.state import State

Action = Callable[[Any, Dealer], Any]
"""From a position, which it leaves as it is, to a result."""


class Way(NamedTuple):
    probability: float
    before: Any
    """The position, with the hidden things as they were for this way."""
    result: Any
    draws: tuple[Any, ...]


class BlindDealer(ScriptedDealer):
    """Picks alike whatever order the options are in, since a designer's own redeal may leave the real order."""

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        order = sorted(range(len(options)), key=lambda at: repr(options[at]))
        return order[super().pick(verb, [options[at] for at in order], weights and [weights[at] for at in order])]


def after(game: Game, move: Move, state: State, dealer: Dealer) -> State:
    game.play(result := state.copy(), move, dealer)
    return result


class Expansion:
    """Ways whose results have the same `key` are one. It grows a step at a time, so that long work can be stopped.

    `world` gives the position that each sample starts from, by its number. Listing starts from world 0.
    """

    def __init__(
        self,
        action: Action,
        world: Callable[[int], Any],
        key: Callable[[Any], Hashable],
        is_blind: bool = False,
        seed: int = 0,
    ) -> None:
        self.action, self.world, self.key, self._is_blind, self._seed = action, world, key, is_blind, seed
        self._found: dict[Hashable, Way] = {}
        self.listed = self.samples = 0
        """How many ways there were in all, once they are listed; or else how many have been sampled."""

    def _add(self, found: dict[Hashable, Way], way: Way, most: float) -> None:
        first = found.get(key := self.key(way.result))
        found[key] = first._replace(probability=first.probability + way.probability) if first else way
        if len(found) > most:
            raise TooLargeError(f"its chance has more than {most:,} results at once")

    def list_all(self, widest: int, most: float = math.inf) -> Iterator[float]:
        """Yields the chance of each way. Raises TooLargeError beyond `widest` ways, or `most` different results."""
        found, before, count = dict[Hashable, Way](), self.world(0), 0
        ways: Iterable[Branch] = branches(partial(self.action, before), widest)
        if self._is_blind:  # The order of a hidden pile must not show.
            ways = sorted(ways, key=lambda way: repr(way.draws))
        for chance, result, draws in ways:
            self._add(found, Way(chance, before, result, draws), most)
            count += 1
            yield chance
        self._found, self.listed, self.samples = found, count, 0

    def sampled(self, number: int) -> Way:
        before = self.world(number)
        dealer = (BlindDealer if self._is_blind else ScriptedDealer)(stream(b"sample", self._seed, number))
        return Way(1, before, self.action(before, dealer), tuple(draw.value for draw in dealer.draws))

    def sample(self, until: int, most: float = math.inf) -> Iterator[None]:
        while not self.listed and self.samples < until:
            self._add(self._found, self.sampled(self.samples), most)
            self.samples += 1
            yield

    @property
    def ways(self) -> dict[Hashable, Way]:
        return {
            key: way._replace(probability=way.probability / (self.samples or 1)) for key, way in self._found.items()
        }

    def expand(self, widest: int, samples: int = 0, most: float = math.inf, most_sampled: float = math.inf) -> Self:
        """All at once. With no `samples` to fall back on, chance that is too wide raises TooLargeError."""
        with contextlib.suppress(*[TooLargeError] * bool(samples)):
            list(self.list_all(widest, most))
        list(self.sample(samples, most_sampled))
        return self


def chance_and_interval(probability: float, samples: int) -> dict[str, float]:
    """What an edge of a graph says of a way."""
    low, high = stats.wilson(probability * samples, samples)[1:3] if samples else (probability, probability)
    return {"probability": probability, "low": low, "high": high}
