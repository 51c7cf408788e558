"""Playing by a value network, and teaching it from each game."""

import threading
from collections.abc import Sequence
from functools import partial
from random import Random
from statistics import fmean, pstdev
from typing import Any

import numpy as np

from designkit.bots import ask, never_peeks
from designkit.bots.values.judge import Glimpse, Judge
from designkit.bots.values.network import Memo
from designkit.bots.values.thinking import MOST_MOVES
from designkit.learning.practice import Effort, Practice
from designkit.learning.values.fitting import Fitter, Line, Weights, P
from designkit.rules.game import Bot, Game, Move
from designkit.rules.sealing import picks_in
from designkit.rules.state import State

_LOOKS_AN_UPDATE, _REPLAYS, _KEPT = P("UPD", 5000), P("REPLAY", 6), P("KEPT", 20_000)
_SLIPS, _SLIPS_WITH_NO_CHANCE, _WHIM, _WHIMSICAL = P("EPS", 0.03), P("EPS2", 0.12), P("WHIM", 0.3), 0.3
_WORLDS, _MOST_CODES, _SCALED_BY = int(P("WORLDS", 3)), 300_000, 200
_this_thread = threading.local()


class SelfPlay:
    never_peeks = True

    def __init__(self, practice: Practice, weights: Weights) -> None:
        self.practice, self.judge = practice, Judge(practice.game, weights.outline, weights.units)
        self.fitter = Fitter(self.judge.sight.network, np.random.default_rng(practice.match.seed))
        self._lines: list[Line] = []
        self._leads: list[float] = []
        self._slips = 0.0
        self._whims: list[dict[str, float]] = []
        self._trails: list[list[tuple[Glimpse, float]]] = []
        self._sealed: dict[int, float] = {}

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        if len(moves) == 1:
            return moves[0]
        judge, seat = self.judge, state.seat
        moves = moves if len(moves) <= MOST_MOVES else rng.sample(list(moves), MOST_MOVES)
        worths, world = judge.worths(state, moves, rng, _WORLDS)
        whims, verbs = self._whims[seat], judge.stepper.verbs
        liked = [worth + whims[verbs[move]] + 1e-3 * rng.random() for worth, move in zip(worths, moves, strict=True)]
        taken = rng.randrange(len(moves)) if rng.random() < self._slips else liked.index(max(liked))
        move, regret = moves[taken], max(worths) - worths[taken]
        if state._sealed_field and judge.is_risky(move):
            self._sealed[seat] = regret
        else:  # What a risky move led to is learnt from what really happened.
            self._note(state if judge.is_risky(move) else world, move, seat, regret)
        return move

    def _note(self, state: State, move: Move, seat: int, regret: float) -> None:
        if glimpse := self.judge.glimpse(state, move, seat):
            self._trails[seat].append((glimpse, regret))

    def _watching_picks(self, bot: Bot, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        """A sealed pick leads to the position in which all have picked."""
        move = ask(bot, game, state, moves, rng)
        if self._sealed:
            self.judge.stepper.step(after := state.copy(), move, state)
            if not picks_in(after):
                for seat, regret in self._sealed.items():
                    self._note(state, move, seat, regret)
                self._sealed.clear()
        return move

    def _play(self, rival: Bot | None, progress: float) -> list[Line]:
        """A whim for some kinds of move lasts a whole game, so that a way of playing that starts badly is seen through."""
        practice, judge, rng, players = self.practice, self.judge, self.practice.rng, self.practice.game.players
        self._slips = (_SLIPS if judge.outline.has_chance else _SLIPS_WITH_NO_CHANCE) * (1 - 0.7 * progress)
        spreads = [_WHIM * (rng.random() < _WHIMSICAL * (1 - progress)) for _ in range(players)]
        self._whims = [Memo(lambda _, spread=spread: rng.gauss(0, spread)) for spread in spreads]  # type: ignore[misc]
        self._trails, self._sealed = [[] for _ in range(players)], {}
        bots = practice.seats_for(self, rival)[1]
        if judge.has_secrets and judge.outline.risky:
            bots = [never_peeks(partial(self._watching_picks, bot)) for bot in bots]
        end, lines = practice.play(bots), []
        for seat, trail in enumerate(self._trails):
            if trail:
                glimpses, regrets = zip(*trail, strict=True)
                codes, leads = zip(*glimpses, strict=True)
                lines.append(self.fitter.line(list(codes), list(leads), list(regrets), judge.ending(end, seat)))
        return lines

    def _update(self, fresh: list[Line], progress: float) -> None:
        fitter, lines, rng = self.fitter, self._lines, self.practice.rng
        lines += fresh
        while len(lines) > 200 and sum(len(line.regrets) for line in lines[::10]) > _KEPT / 10:
            del lines[: len(lines) // 10]
        self._leads = [*self._leads, *(line.ending.lead for line in fresh)][-_SCALED_BY:]
        if spread := max(pstdev(self._leads), abs(fmean(self._leads)) / 4):
            scale = fitter.units.scale
            fitter.units = fitter.units._replace(scale=scale + 0.05 * (spread - scale) if scale else spread)
        fitter.fit(fresh + rng.choices(lines, k=min(len(lines), int(_REPLAYS * len(fresh)))), 1 - 0.9 * progress)
        self._publish()

    def _publish(self) -> None:
        self.fitter.publish()
        self.judge.units = self.fitter.units

    def train(self, weights: Weights, effort: Effort, rivals: Sequence[Bot | None], stage: tuple[float, float]) -> Weights:
        practice, judge, fresh = self.practice, self.judge, list[Line]()
        self.fitter.take(weights)
        self._publish()
        due = judge.looks + _LOOKS_AN_UPDATE
        for spent in practice.meter(effort):
            progress = stage[0] + spent * (stage[1] - stage[0])
            fresh += self._play(rivals[practice.played // practice.game.players % len(rivals)], progress)
            if judge.looks >= due and len(fresh) >= 4:
                self._update(fresh, progress)
                fresh, due = [], judge.looks + _LOOKS_AN_UPDATE
        if fresh:
            self._update(fresh, stage[1])
        return self.fitter.weights(weights.outline)


def taught(
    practice: Practice, weights: Weights, effort: Effort, rivals: Sequence[Bot | None], stage: tuple[float, float]
) -> Weights:
    """Under a time limit, a worker keeps its games from one lesson to the next. Otherwise training must repeat exactly."""
    warm: Any = getattr(_this_thread, "self_play", None) if effort.is_timed else None
    is_same = warm and warm.practice.reader is practice.reader and warm.judge.outline == weights.outline
    if not is_same or len(warm.judge.sight.network.meanings) > _MOST_CODES:
        warm = SelfPlay(practice, weights)
    warm.practice, _this_thread.self_play = practice, warm if effort.is_timed else None
    return warm.train(weights, effort, rivals, stage)
