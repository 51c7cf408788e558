"""From a game's rules to its best play, and a bot that plays it."""

import math
import random
from array import array
from collections.abc import Callable, Generator, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from designkit.base.errors import BrokenGameError, TooLargeError
from designkit.base.words import roughly
from designkit.bots.solved import Lookup, Mix, SolvedBot
from designkit.rules.game import Game
from designkit.solving.bluffs import worth_of_bluffing, would_be_bluffs
from designkit.solving.graph import Array, Graph
from designkit.solving.listing import WIDEST, Listing, OutOfTimeError
from designkit.solving.model import Model
from designkit.solving.open_play import OpenPlay
from designkit.solving.secret_play import SecretPlay
from designkit.solving.size import Size, in_digits, in_words, runaway, size_of, ways_to_shrink
from designkit.solving.stages import Stages, known_to
from designkit.solving.tripwires import TurnWasRead

MOST_POSITIONS = 5_000_000
_MOST_WITH_TURNS = 500_000
_SECONDS_TO_LOOK, _SECONDS_TO_ADVISE = 5.0, 1.0
_FAR, _ENDLESSLY_FAR = 5, 1000
_LISTING = 0.85
"""Its share of the time. The rest is for solving, or else for saying why not."""


def _model(listing: Listing, size: Size, time: Any) -> Generator[Listing, None, Model]:
    for _ in listing.run(time):
        if runaway(size, listing.largest_numbers(), _ENDLESSLY_FAR):
            raise TooLargeError(f"it has over {roughly(len(listing.seats))} positions, and no end is in sight")
        yield listing
    graph, game = Graph(listing), listing.game
    is_affordable = len(graph.seats) * game.max_turns <= _MOST_WITH_TURNS
    if (
        not listing.with_turn
        and game.max_turns < Game.max_turns
        and is_affordable
        and graph.may_outlast(game.max_turns)
    ):
        raise TurnWasRead
    in_play = np.flatnonzero(graph.seats >= 0)
    if not len(in_play):
        raise BrokenGameError(f"{game} is over at set-up, so there is nothing to choose.")
    if not listing.has_secrets or known_to(graph)[graph.seats[in_play], in_play].all():
        return OpenPlay(graph)
    stages = Stages(graph)
    yield from (listing for _ in stages.unroll(time))
    return SecretPlay(stages)


def model_of(
    game: Game, time: Any, listing: Callable[[bool], Listing], with_turn: bool = False, with_advice: bool = True
) -> Generator[Listing, None, Model]:
    """Yields the listing as it grows. A TooLargeError says how large the game is, and what would shrink it."""

    def refusal(size: Size) -> TooLargeError | None:
        has = f"it has at least {roughly(size.positions)} positions, which is more than"
        if size.widest > math.log10(10 * WIDEST):
            return TooLargeError(f"its chance can fall about {in_digits(size.widest)} ways at once")
        if size.positions > MOST_POSITIONS:
            return TooLargeError(f"{has} fits in 2 GB")
        return OutOfTimeError(f"{has} the budget has time for") if size.seconds > 2 * time.left + 1 else None

    before = random.getstate()
    size = size_of(game, min(_SECONDS_TO_LOOK, time.left / 10), lambda size: bool(refusal(size)))
    latest = listing(with_turn)
    try:
        if reason := refusal(size):
            raise reason
        try:
            model = yield from _model(latest, size, time.part(_LISTING))
        except TurnWasRead:
            model = yield from _model(latest := listing(True), size, time.part(_LISTING))
    except TooLargeError as error:
        advice = [runaway(size, latest.largest_numbers(), _FAR)]
        if with_advice and not advice[0]:
            advice = [in_words(size), ways_to_shrink(game, size, min(_SECONDS_TO_ADVISE, time.left / 4))]
            if isinstance(error, OutOfTimeError):
                advice.append(
                    f"It needs a budget of {roughly(max(size.seconds, 2 * time.spent))} seconds at the very least."
                )
        raise type(error)(" ".join(filter(None, [f"{game} is too large to solve: {error}.", *advice]))) from None
    if random.getstate() != before:
        raise BrokenGameError(
            "The rules used Python's own `random`, which cannot be listed. Take chance from the dealer."
        )
    return model


class Solution:
    def __init__(self, model: Model, policy: Array, is_final: bool = False) -> None:
        self.model, self.policy, self.graph, self.game = model, policy, model.graph, model.graph.game
        self.is_final = is_final
        self.worth_of_bluffing: list[float] | None = None

    @cached_property
    def values(self) -> Array:
        return np.round(self.model.values(self.policy), 12) + 0.0

    @cached_property
    def exploitability(self) -> float:
        return float(self.model.gains(self.policy, self.values).mean())

    @property
    def is_guaranteed(self) -> bool:
        """Whether the value is one that each side can be sure of, whatever the others do."""
        is_open = isinstance(self.model, OpenPlay)
        return (len(self.graph.sides) == 1 or self.graph.is_a_duel) and (
            is_open or len(self.graph.sides) == self.game.players
        )

    @property
    def is_settled(self) -> bool:
        return self.exploitability <= 1e-3 * self.graph.spread

    @cached_property
    def bluffs(self) -> Array:
        return would_be_bluffs(self.model, self.policy)

    @cached_property
    def visits(self) -> tuple[Array, Array]:
        return self.model.visits(self.policy)

    @cached_property
    def worths(self) -> Array:
        return self.model.worths(self.policy)

    @cached_property
    def costs(self) -> Array:
        """What each option loses against the best one; 0 where that is within the solution's own error."""
        lost = self.model.for_options(np.maximum.reduceat(self.worths, self.model.first_option[:-1])) - self.worths
        is_exact = self.exploitability <= 1e-7 * self.graph.spread
        doubt = (1e-8 if isinstance(self.model, OpenPlay) else 1e-4 if is_exact else 0.01) * self.graph.spread
        return np.where((lost > doubt + 10 * self.exploitability) & (self.policy < 0.01), lost, 0.0)

    def _by_view(self) -> Array:
        """One policy for all situations that look alike now, each weighed by how often it comes up."""
        model = self.model
        first, twin = model.look_alikes()
        if len(first) == len(model.view):
            return self.policy
        pooled = np.bincount(twin, self.policy * model.for_options(self.visits[0] + 1e-30), len(twin))
        return model.shares(pooled[twin])

    @cached_property
    def bot(self) -> SolvedBot:
        model, listing, by_view = self.model, self.graph.listing, self._by_view()
        texts, mixes = listing.move_texts, dict[Mix, int]()

        def lookup(keys: Array, policy: Array, situations: Array) -> Lookup:
            keys, first = np.unique(keys[situations], return_index=True)
            starts, ends = model.first_option[situations[first]], model.first_option[situations[first] + 1]
            made = np.flatnonzero(policy > 1e-9)
            starts, ends = np.searchsorted(made, starts), np.searchsorted(made, ends)
            numbers, is_mixed = np.zeros(len(keys), np.uint32), ends - starts > 1
            sure, which = np.unique(model.move[made[starts[~is_mixed]]], return_inverse=True)
            numbers[~is_mixed] = np.array([mixes.setdefault(((texts[move], 1.0),), len(mixes)) for move in sure], int)[
                which
            ]
            pairs = (
                list(zip(map(texts.__getitem__, model.move[made]), np.round(policy[made], 12).tolist(), strict=True))
                if is_mixed.any()
                else []
            )
            numbers[is_mixed] = [
                mixes.setdefault(tuple(pairs[start:end]), len(mixes))
                for start, end in zip(starts[is_mixed].tolist(), ends[is_mixed].tolist(), strict=True)
            ]
            return Lookup(array("Q", keys.astype(np.uint64).tobytes()), array("I", numbers.tobytes()))

        differs = np.maximum.reduceat(np.abs(by_view - self.policy), model.first_option[:-1]) > 1e-9
        tables = (
            lookup(model.view, by_view, np.flatnonzero(model.sizes > 1)),
            lookup(model.view if model.recall is None else model.recall, self.policy, np.flatnonzero(differs)),
        )
        return SolvedBot(
            str(self.game), list(mixes), *tables, model.fresh_starts, listing.has_secrets, listing.with_turn
        )


def solving(game: Game, time: Any) -> Iterator[Listing | Solution | None]:
    """Yields the listing as it grows, and then each better solution. `time` is a session."""
    model = yield from model_of(game, time, lambda with_turn: Listing(game, with_turn))
    yield model.graph.listing
    for policy in model.best_play(time):
        yield None if policy is None else Solution(model, policy)
    solution = Solution(model, policy, is_final=True)
    solution.worth_of_bluffing = worth_of_bluffing(model, lambda: solution.bluffs, solution.values, time.part(0.9))
    yield solution
