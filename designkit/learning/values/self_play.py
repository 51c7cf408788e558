"""Playing by a value network, and teaching it from each game."""

import threading
from collections import deque
from collections.abc import Sequence
from functools import partial
from random import Random
from statistics import fmean, pstdev

import numpy as np

from designkit.bots import ask, never_peeks
from designkit.bots.values.judge import Glimpse, Judge
from designkit.bots.values.thinking import MOST_MOVES
from designkit.learning.practice import Effort, Practice
from designkit.learning.values.fitting import Fitter, Line, Weights
from designkit.learning.values.shares import shares_in
from designkit.rules.game import Bot, Game, Move
from designkit.rules.payoff import each_alone, teams_in
from designkit.rules.sealing import picks_in
from designkit.rules.state import UNFINISHED, State

_LOOKS_AN_UPDATE, _SCALED_BY = 5000, 200
_REPLAYS = {True: 10, False: 3}
"""Old games for each new one, by whether there is chance, which only many games even out."""
_KEPT, _AT_A_TIME = 14_000_000, 1_000_000
"""Features of past positions, at four bytes each."""
_SLIPS = 0.15
"""The share of moves that are made only to explore, at first."""
_WHIM, _WHIMSICAL = 1.2, 0.5
_DARING, _HASTE = 0.05, 3
"""A liking for chance, which breaks circles; and what the moves of a game cost in all, when no game ends."""
_SETTLING = 0.5
"""From this far through training, a lesson ends with the average of its weights."""
_TIMED_BY, _FEWEST_TURNS = 12, 60
_WORLDS, _MOST_CODES = 3, 300_000
_this_thread = threading.local()


def _slip(liked: list[float], verbs: list[str], best: int, rng: Random) -> int:
    """A move that nearly was the best of its kind teaches more than a foolish one. Rare kinds get their turn."""
    others = sorted((at for at in range(len(liked)) if at != best), key=liked.__getitem__, reverse=True)
    kinds = [verbs[at] for at in others]
    verb = rng.choice(kinds if rng.random() < 0.5 else sorted(set(kinds)))
    others = [at for at in others if verbs[at] == verb]
    return rng.choices(others, [1 / place for place in range(1, len(others) + 1)])[0]


class SelfPlay:
    never_peeks = True

    def __init__(self, practice: Practice, weights: Weights) -> None:
        self.practice, self.judge = practice, Judge(practice.game, weights.outline, weights.units)
        self.shares, rng = shares_in(self.judge), np.random.default_rng(practice.match.seed)
        family = self.shares.kind if self.shares else None
        self.fitter = Fitter(self.judge.sight.network, rng, weights.outline.has_chance, family)
        self._lines: list[Line] = []
        self._leads: list[float] = []
        self._slips = self._daring = 0.0
        self._whims: list[tuple[str, float]] = []
        self._neglect: dict[str, tuple[float, float]] = {}
        """For each kind of move: how far short of the best it usually falls, and how often it is the best."""
        self._trails: list[list[Glimpse]] = []
        self._amends: list[list[float]] = []
        self._lengths = deque[int](maxlen=_TIMED_BY)
        self._sealed: list[int] = []
        self._stalling = 0.0
        """The share of recent games that never ended."""

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        if len(moves) == 1:
            return moves[0]
        judge, seat = self.judge, state.seat
        moves = moves if len(moves) <= MOST_MOVES else rng.sample(list(moves), MOST_MOVES)
        worths, stops, world = judge.worths(state, moves, rng, _WORLDS)
        verbs, (favoured, whim) = list(map(judge.stepper.verbs.__getitem__, moves)), self._whims[seat]
        self._note_neglect(verbs, worths)
        liked = [
            worth + whim * (verb == favoured) + self._daring * stop + 1e-3 * rng.random()
            for worth, verb, stop in zip(worths, verbs, stops, strict=True)
        ]
        best = liked.index(max(liked))
        taken = _slip(liked, verbs, best, rng) if rng.random() < self._slips else best
        move = moves[taken]
        # Labels learn best from play as it was. With amends, they come to prefer putting things off.
        if not self.shares:
            self._make_amends(state, max(worths) - worths[taken])
        if state._sealed_field and judge.is_risky(move):
            self._sealed.append(seat)
        else:  # What a risky move led to is learnt from what really happened.
            self._note(state if judge.is_risky(move) else world, move, seat)
        return move

    def _note_neglect(self, verbs: list[str], worths: list[float]) -> None:
        most, best = max(worths), dict[str, float]()
        for verb, worth in zip(verbs, worths, strict=True):
            best[verb] = max(worth, best.get(verb, worth))
        for verb, worth in best.items() if len(best) > 1 else ():
            gap, taken = self._neglect.get(verb, (most - worth, 0.5))
            self._neglect[verb] = gap + 0.01 * (most - worth - gap), taken + 0.002 * ((worth == most) - taken)

    def _whim(self, progress: float) -> tuple[str, float]:
        """A kind of move that is seldom made, and enough of a liking to make it now and then."""
        rng, neglect = self.practice.rng, self._neglect
        if not neglect or rng.random() > _WHIMSICAL * (1 - progress):
            return "", 0.0
        (verb,) = rng.choices(list(neglect), [1 / (taken + 0.05) for _, taken in neglect.values()])
        return verb, _WHIM * rng.random() * neglect[verb][0]

    def _make_amends(self, state: State, regret: float) -> None:
        """Rivals' slips are allowed for too. Otherwise a longer game, with more of them, would seem good for everyone."""
        game = self.practice.game
        sides = teams_in(game, state) or each_alone(game.players)
        for side in sides:
            is_ours = state.seat in side or self.judge.units.is_together
            for seat in (seat for seat in side if self._amends[seat]):
                self._amends[seat][-1] += regret if is_ours else -regret / (len(sides) - 1)

    def _note(self, state: State, move: Move, seat: int) -> None:
        if glimpse := self.judge.glimpse(state, move, seat):
            self._trails[seat].append(glimpse)
            hurry = self._stalling * _HASTE * self.practice.game.players / self.practice.aim.decisions
            self._amends[seat].append(-hurry)

    def _watching_picks(self, bot: Bot, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        """A sealed pick leads to the position in which all have picked."""
        move = ask(bot, game, state, moves, rng)
        if self._sealed:
            self.judge.stepper.step(after := state.copy(), move, state)
            if not picks_in(after):
                for seat in self._sealed:
                    self._note(state, move, seat)
                self._sealed.clear()
        return move

    def _play(self, rival: Bot | None, progress: float) -> list[Line]:
        """A whim for some kinds of move lasts a whole game, so that a way of playing that starts badly is seen through."""
        practice, judge, players = self.practice, self.judge, self.practice.game.players
        self._slips = _SLIPS * (1 - 0.7 * progress)
        self._daring = _DARING * ((1 - progress) ** 2 + 4 * self._stalling)
        self._whims = [self._whim(progress) for _ in range(players)]
        self._trails, self._amends, self._sealed = [[] for _ in range(players)], [[] for _ in range(players)], []
        bots = practice.seats_for(self, rival)[1]
        if judge.has_secrets and judge.outline.risky:
            bots = [never_peeks(partial(self._watching_picks, bot)) for bot in bots]
        end = practice.play(bots, max_turns=self._patience())
        is_unfinished = bool(end.outcome and end.outcome.ending == UNFINISHED)
        self._stalling += 0.05 * (is_unfinished - self._stalling)
        self._lengths += [] if is_unfinished else [end.turn]
        return [self._line(seat, end) for seat, trail in enumerate(self._trails) if trail]

    def _patience(self) -> int | None:
        """The turns after which a game is taken to have stalled. Where lasting is the aim, none is."""
        is_known = len(self._lengths) == _TIMED_BY and not self.judge.units.is_together
        return max(_FEWEST_TURNS, 2 * sorted(self._lengths)[-_TIMED_BY // 4]) if is_known else None

    def _line(self, seat: int, end: State) -> Line:
        codes, leads, positions = zip(*self._trails[seat], strict=True)
        line = self.fitter.line(list(codes), list(leads), self._amends[seat], self.judge.ending(end, seat))
        if not self.shares:
            return line
        shares = np.array([self.shares.of(each, seat) for each in (*positions, end)], np.float32)
        return line._replace(shares=shares)

    def _update(self, fresh: list[Line], progress: float) -> None:
        fitter, lines, rng = self.fitter, self._lines, self.practice.rng
        lines += fresh
        while len(lines) > 100 and sum(len(line.values) for line in lines[::10]) > _KEPT / 10:
            del lines[: len(lines) // 10]
        self._leads = [*self._leads, *(line.ending.lead for line in fresh)][-_SCALED_BY:]
        if spread := max(pstdev(self._leads), abs(fmean(self._leads)) / 4):
            scale = fitter.units.scale
            fitter.units = fitter.units._replace(scale=scale + 0.05 * (spread - scale) if scale else spread)
        chosen = fresh + rng.choices(lines, k=min(len(lines), _REPLAYS[self.judge.outline.has_chance] * len(fresh)))
        parts = min(len(chosen), 1 + sum(len(line.values) for line in chosen) // _AT_A_TIME)
        for part in range(parts):
            fitter.fit(chosen[part::parts], 1 - 0.9 * progress)
        if self.judge.outline.has_chance and progress > _SETTLING:
            fitter.blend()
        self._publish()

    def _publish(self) -> None:
        self.fitter.publish()
        self.judge.units = self.fitter.units

    def train(
        self, weights: Weights, effort: Effort, rivals: Sequence[Bot | None], stage: tuple[float, float]
    ) -> Weights:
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
    course = practice.reader, weights.outline, [rival is None for rival in rivals]
    earlier, self_play = vars(_this_thread).pop("warm", (None, None))
    if not effort.is_timed or earlier != course or len(self_play.judge.sight.network.meanings) > _MOST_CODES:
        self_play = SelfPlay(practice, weights)
    self_play.practice = practice
    if effort.is_timed and stage[1] < 1:
        _this_thread.warm = course, self_play
    return self_play.train(weights, effort, rivals, stage)
