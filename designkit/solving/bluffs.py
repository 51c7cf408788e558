"""A bluff is a move that a seat makes when it is probably behind, and that would be a mistake if every secret were then shown."""

from collections.abc import Callable
from typing import Any

import numpy as np

from designkit.solving.graph import Array
from designkit.solving.model import Model
from designkit.solving.open_play import OpenPlay
from designkit.solving.secret_play import SecretPlay

_CLEARLY = 1e-3


def would_be_bluffs(model: Model, policy: Array) -> Array:
    """For each option. Only a seat that holds something of its own can bluff."""
    if not isinstance(model, SecretPlay) or not any(model.graph.listing.holdings):
        return np.zeros(len(policy), bool)
    shown, margin = OpenPlay(model.graph), _CLEARLY * model.graph.spread
    *_, open_policy = shown.best_play(None)
    by_choice = shown.worths(open_policy)
    worth = model.averaged(policy, by_choice)
    best = model.for_options(np.maximum.reduceat(worth, model.first_option[:-1]))
    is_behind = np.maximum.reduceat(by_choice, shown.first_option[:-1]) < shown.values(open_policy)[shown.seat] - margin
    return (model.averaged(policy, shown.for_options(is_behind)) > 0.5 + _CLEARLY) & (worth < best - margin)


def worth_of_bluffing(model: Model, bluffs: Callable[[], Array], values: Array, time: Any) -> list[float] | None:
    """What each seat would lose by never bluffing, if its rival knew that. None where the game is too large to say."""
    if not isinstance(model, SecretPlay) or not model.is_programmed or not any(model.graph.listing.holdings):
        return None
    losses = []
    for seat in range(model.graph.game.players):
        honest = None
        if (barred := bluffs() & (model.for_options(model.seat) == seat)).any():
            for honest in model.best_play(time, barred):  # noqa: B007 - the last is the answer
                if not time.left:
                    return None
        lost = 0.0 if honest is None else float(values[seat] - model.values(honest)[seat])
        losses.append(lost if lost > 1e-7 * model.graph.spread else 0.0)
    return losses
