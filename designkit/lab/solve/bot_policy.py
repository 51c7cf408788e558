"""A bot's play in every situation of a listed game: listed where its chance can be, and otherwise sampled."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from designkit import stats
from designkit.base.errors import TooLargeError
from designkit.bots import ask
from designkit.bots.solved import SolvedBot
from designkit.rules.game import Bot, Game, Move
from designkit.rules.referee import legal_moves
from designkit.rules.state import State
from designkit.solving.bot_chances import UnlistableError, bot_chances
from designkit.solving.graph import Array
from designkit.solving.model import Model

_WIDEST, _TRIES_AT_A_WIN, _RESAMPLES = 300, 16, 16


class Asker:
    def __init__(self, game: Game, bots: Sequence[Bot], seed: int) -> None:
        self.game, self.bots, self.rng = game, bots, Random(seed)
        self._unlistable: set[int] = set()

    def listed(self, state: State, moves: Sequence[Move]) -> list[float] | None:
        if state.seat not in self._unlistable or len(moves) == 1:
            try:
                return bot_chances(self.bots[state.seat], self.game, state, moves, _WIDEST)[0]
            except (
                UnlistableError,
                TooLargeError,
                TypeError,
            ):  # A fault of the bot's own is met again when it is sampled.
                self._unlistable.add(state.seat)
        return None

    def sampled(self, state: State, moves: Sequence[Move]) -> int:
        return moves.index(ask(self.bots[state.seat], self.game, state.copy(), moves, self.rng))

    def roughly(self, state: State, moves: Sequence[Move]) -> list[float]:
        """Enough to tell which moves it makes where it could win at once."""
        if (chances := self.listed(state, moves)) is not None:
            return chances
        made = [self.sampled(state, moves) for _ in range(_TRIES_AT_A_WIN)]
        return [made.count(at) / len(made) for at in range(len(moves))]


class BotPolicy:
    """A bot knows only what it sees now, so it is asked once for all the situations that look alike."""

    def __init__(self, model: Model, asker: Asker) -> None:
        self.model, self.asker, self.listing = model, asker, model.graph.listing
        self._first, self._twin = model.look_alikes()
        self._known, self._counts = np.zeros(len(model.move)), np.zeros((2, len(model.move)))
        self.to_sample: list[int] = []
        self.samples = 0
        """In each of those situations, so far."""

    def _asked(self, situation: int) -> tuple[State, list[Move], list[int]]:
        """The position, its moves, and the option of each: -1 for one that was too seldom made to be followed."""
        state = self.listing.as_read((self.listing.states or {})[int(self.model.position[situation])])
        places = self.model.options_by_move(situation)
        moves = legal_moves(self.listing.game, state)
        return state, moves, [places.get(self.listing.moves.get(move, -1), -1) for move in moves]

    def list_it(self) -> Iterator[None]:
        for done, situation in enumerate(self._first.tolist()):
            state, moves, options = self._asked(situation)
            if (chances := self.asker.listed(state, moves)) is None:
                self.to_sample.append(situation)
            for option, chance in zip(options, chances or (), strict=False):
                self._known[option] += chance * (option >= 0)
            if done % 200 == 0:
                yield

    def sample_more(self) -> Iterator[float]:
        """Doubles the sample, and yields how far it has got. Half of it finds the reply, and the other half judges it."""
        more, counts = max(1, self.samples // 2), self._counts.copy()
        for done, situation in enumerate(self.to_sample):
            state, moves, options = self._asked(situation)
            for half in (0, 1):
                for _ in range(more):
                    option = options[self.asker.sampled(state, moves)]
                    counts[half, option] += option >= 0
            yield (done + 1) / len(self.to_sample)
        self._counts, self.samples = counts, self.samples + 2 * more

    def _policy(self, counts: Array) -> Array:
        model, policy = self.model, self.model.shares((self._known + counts)[self._twin])
        texts = self.listing.move_texts
        for seat, bot in enumerate(self.asker.bots):
            if isinstance(bot, SolvedBot) and bot.recalls and model.recall is not None:
                for situation in np.flatnonzero(model.seat == seat).tolist():
                    if (at := bot.by_recall.get(int(model.recall[situation]))) is not None:
                        options, mix = slice(*model.first_option[situation : situation + 2]), dict(bot.mixes[at])
                        policy[options] = [mix.get(texts[move], 0) for move in model.move[options]]
        return model.shares(policy)

    def gains(self) -> Array:
        """What a perfect reply gains, for each group of repliers. On a sample, luck makes it too high."""
        policy = self._policy(self._counts.sum(axis=0))
        return self.model.gains(policy, self.model.values(policy))

    def fair_gains(self, seed: int) -> tuple[Array, float]:
        """The same for replies that are judged on the half of the sample that they were not fitted to; and the margin of their mean."""
        model, draw = self.model, np.random.default_rng(seed)
        owners: list[Any] = [model.for_options(np.isin(model.seat, seats)) for seats in model.repliers]
        replies = [[model.reply(self._policy(half), seats)[0] for seats in model.repliers] for half in self._counts]

        def judged(halves: Array) -> Array:
            gains = np.zeros((2, len(owners)))
            for half, (fitted, policy) in enumerate(zip(replies, map(self._policy, halves[::-1]), strict=True)):
                values = model.values(policy)
                for at, (seats, is_own, reply) in enumerate(zip(model.repliers, owners, fitted, strict=True)):
                    gains[half, at] = (model.values(np.where(is_own, reply, policy)) - values)[seats[0]]
            return gains

        is_sampled = model.for_options(np.isin(np.arange(len(model.position)), self.to_sample))
        unmet = is_sampled / model.for_options(model.sizes)  # A move that the sample lacks may still be made.
        means = [judged(draw.gamma(self._counts + unmet)).mean(axis=1) for _ in range(_RESAMPLES)]
        # The two judgements share their luck, so their mean is taken to be no surer than either.
        return judged(self._counts).mean(axis=0), stats.Z * float(np.std(means, axis=0, ddof=1).mean())
