"""Checking a bot's favourite moves by playing each of them out, in the same imagined futures."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from designkit.bots.playouts import Playouts
from designkit.rules.game import Game, Move
from designkit.rules.state import State

MOST_PLAYOUTS = 400
_TRIED, _ROUNDS = 6, 3
_TO_OVERRULE, _A_PLACE = 0.5, 0.25
"""Standard errors by which playouts must prefer another move to the favourite, and more for each place between them."""


class Checks(NamedTuple):
    """How many playouts a bot spends on a move, and how many it spends when it is thinking."""

    quick: int = 0
    thinking: int = 0


def _case_for(gains: Sequence[float]) -> float:
    """Their mean, in standard errors."""
    mean = sum(gains) / len(gains)
    spread = sum((gain - mean) ** 2 for gain in gains) + mean**2
    return mean * len(gains) / spread**0.5 if spread else 0.0


def after_playouts(game: Game, state: State, likings: Mapping[Move, float], rng: Random, count: int) -> Move:
    """After each round, the worse half of the favourite's challengers drop out."""
    ranked = sorted(likings, key=lambda move: -likings[move])
    playouts, favourite = Playouts(game, state, rng), ranked[0]
    challengers, played = list(range(1, min(_TRIED, len(ranked)))), 0
    cases = dict.fromkeys(challengers, 0.0)
    futures: dict[int, list[tuple[float, float]]] = {at: [] for at in (0, *challengers)}
    for _ in range(_ROUNDS):
        numbers = range(played, played := played + max(2, count // _ROUNDS // (1 + len(challengers))))
        for at in (0, *challengers):
            futures[at] += [playouts.after(ranked[at], number) for number in numbers]
        worths = {
            at: [result + lead * playouts.lead_weight for result, lead in futures[at]] for at in (0, *challengers)
        }
        for at in challengers:
            gains = [theirs - ours for theirs, ours in zip(worths[at], worths[0], strict=True)]
            cases[at] = _case_for(gains) - _A_PLACE * (at - 1)
        challengers = sorted(challengers, key=lambda at: -cases[at])[: (len(challengers) + 1) // 2]
    return next((ranked[at] for at in challengers if cases[at] > _TO_OVERRULE), favourite)
