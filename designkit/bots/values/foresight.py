"""The part of a learned bot that plays by values: what it needs to know, and its choice of a move."""

from collections.abc import Mapping, Sequence
from math import inf, isfinite
from random import Random
from typing import Any, NamedTuple

from designkit.bots.values.judge import Judge, Units
from designkit.bots.values.network import Network
from designkit.bots.values.outline import Outline
from designkit.bots.values.thinking import MOST_MOVES, thought
from designkit.rules.game import Game, Move
from designkit.rules.state import State

THINKING = 700
_MOST_LOOKS, _MOST_BLOCKS = 100_000, 200


class Foresight(NamedTuple):
    outline: Outline
    units: Units
    looks: int = 0
    """How many positions it judges for a move, beyond those that the moves lead to."""
    thinking: int = THINKING
    """How many it judges when it is thinking."""

    def judge(self, game: Game, weights: Mapping[str, int]) -> Judge:
        judge = Judge(game, self.outline, self.units)
        names = judge.sight.network.names
        judge.sight.network.weigh(lambda at: weights.get(names[at], 0))
        return judge

    def likings(
        self, judge: Judge, temperature: float, state: State, moves: Sequence[Move], rng: Random
    ) -> list[float]:
        """The logarithm of each move's odds beside the best one's."""
        tried = range(len(moves)) if len(moves) <= MOST_MOVES else rng.sample(range(len(moves)), MOST_MOVES)
        worths = thought(judge, state, [moves[at] for at in tried], rng, self.looks)
        most, blur, likings = max(worths), 0.03 * temperature**1.5, [-inf] * len(moves)
        for at, worth in zip(tried, worths, strict=True):
            likings[at] = (worth - most) / blur
        return likings

    def as_data(self) -> dict[str, Any]:
        return {
            "outline": self.outline._asdict(),
            "units": self.units._asdict(),
            "looks": self.looks,
            "thinking": self.thinking,
        }


def foresight_from(data: Mapping[str, Any]) -> Foresight:
    outline, units, looks = Outline(**data["outline"]), Units(**data["units"]), int(data["looks"])
    thinking = int(data.get("thinking", THINKING))
    is_bounded = all(0 <= each <= _MOST_LOOKS for each in (looks, thinking))
    if not (isfinite(units.scale + units.trust) and units.scale >= 0 and is_bounded):
        raise ValueError("its units or its looks are out of range")
    if sum(map(len, outline.families.values())) > _MOST_BLOCKS:
        raise ValueError(f"its families have more than {_MOST_BLOCKS} labels")
    Network(outline, 2)
    return Foresight(outline, units, looks, thinking)
