"""Several starts, trained side by side. They play each other, and the weaker give their time to the stronger."""

import copy
import dataclasses
from collections.abc import Generator, Iterator, Sequence
from itertools import combinations, permutations
from operator import truediv
from statistics import fmean, pstdev, pvariance
from typing import Any

from designkit.bots import BotChoice, bot_name, packed_rows
from designkit.bots.learned import ADVICE, GAIN, SHARE, LearnedBot, Training
from designkit.bots.solved import SolvedBot
from designkit.engine.session import Session
from designkit.engine.strengths import learnt_these_rules
from designkit.learning.lesson import Learner, lesson
from designkit.learning.network import Network
from designkit.learning.practice import Effort, Player, Tally, duel
from designkit.learning.searches import paced, thinker_for
from designkit.learning.starts import MOST_STARTS, best_play, can_try_moves, starts_for
from designkit.learning.strength import meeting_of, with_strength
from designkit.learning.trainer import GUIDE, YARDSTICK, Trainer
from designkit.learning.values.fitting import Weights
from designkit.rules.game import Game, overrides

_STAGES, _CARRYING_ON = (0.22, 0.22, 0.4), (0.44, 0.44)
"""Each one's share of the effort. After each comes a league, and fewer starts go on."""
_A_LEAGUE, _ROUND_SECONDS = 0.04, 6
_LIKELY, _FAIRLY_SURE, _CLEARLY = 0.5, 1, 2
"""In standard errors."""
_OUTLOOKS = {2: (1000, 10), 1: (1, 3)}
"""By the stages to come: how far behind a start with room to grow may be, and how many times its games it would end with."""
_SOLVING, _SECONDS_IF_SOLVED, _SECONDS_TO_PACE = 0.2, 10, 10
_MANY_GAMES = 20_000
"""From here, training by games is shared out four ways, not two. Fewer copies learn more from as many games."""


def as_advised() -> LearnedBot:
    """It makes its guide's move every time."""
    weights = {ADVICE: packed_rows.packed([round(8 / GAIN * packed_rows.UNIT / SHARE)])}
    return LearnedBot(weights, guide="guide", temperature=0.25, name="as advised")


class League(Trainer):
    """It trains on so many `games`, or else for all its session's time.

    `others` are strategies that are no longer trained, and are still played against.
    """

    def __init__(
        self,
        session: Session,
        game: Game,
        seed: int,
        games: int | None,
        against: BotChoice | None = None,
        start: BotChoice | None = None,
        others: Sequence[LearnedBot] = (),
        has_had_heats: bool = True,
    ) -> None:
        own = against if isinstance(against, str) and against in game.bots() else next(iter(game.bots()), None)
        super().__init__(session, game, seed, start.guide if isinstance(start, LearnedBot) else start or own, against)
        self.effort = Effort(session.left, True) if games is None else Effort(games, False)
        self.games, self._seconds = 0, 0.0
        self.others = [self.within(other) for other in others if other.guide in (None, self.guide)]
        self.benchmark = as_advised() if self.guide else None
        """What the result must not be worse than."""
        self._stages: Sequence[float] = _STAGES
        self._done = 0.0
        first_lesson = self.each_of(MOST_STARTS, self.effort.times(_STAGES[0]))
        self.can_try_moves = can_try_moves(game, self.aim, first_lesson)
        self.learners = starts_for(game, self.aim, seed, bool(self.guide), bool(against), self.can_try_moves)
        """Those still in training, the best first."""
        if isinstance(start, LearnedBot):
            carried_on = [Learner.continuing(start, "carried on", seed)]
            carried_on += [Learner.continuing(start, "its plan, carried on", seed, "rare")] * start.senses.clock
            self.benchmark, self._stages = self.within(start), _CARRYING_ON if has_had_heats else _STAGES
            # A bot from an early stop is only the first start that finished a lesson, and may be the worst.
            self.learners = carried_on if has_had_heats else [carried_on[-1], *self.learners[:3]]
        self.has_had_heats = isinstance(start, LearnedBot) and has_had_heats
        self.everyone = {learner.name: learner for learner in self.learners}
        self.best = self.benchmark or self.learners[0].bot(self.aim.mixes)
        self.earlier: LearnedBot | None = None
        """The best bot before the last stage."""
        self._passed_over: LearnedBot | None = None
        """One that led, but gave its time to a start with more room to grow."""
        self.solution: SolvedBot | None = None
        self._has_the_same_rules = isinstance(start, LearnedBot) and learnt_these_rules(start, game)
        if isinstance(start, LearnedBot) and self._has_the_same_rules and not against:
            self.solution = start.solution

    @property
    def progress(self) -> float:
        return self.session.progress if self.effort.is_timed else min(1, self.games / self.effort.amount)

    @property
    def had_no_time_for_values(self) -> bool:
        """And has nothing of the designer's, and no solution, to make up for that."""
        is_helped = self.guide or self.solution or overrides(self.game, "features")
        is_afresh = self._stages is _STAGES and self.effort.is_timed
        return is_afresh and not (self.can_try_moves or self.aim.is_a_bluffing_game or is_helped)

    def result(self) -> LearnedBot:
        """The best bot so far, credited with all the training that led to it."""
        before = self.benchmark.training if self.benchmark else Training()
        seconds = self._seconds + (before.seconds or 0) if self.effort.is_timed else None
        best = dataclasses.replace(self.best, solution=self.solution)
        bot = self.finished(best, games=before.games + self.games, seconds=seconds)
        if self.best is self.benchmark and before.strength and self._has_the_same_rules:
            return bot
        lessons = self.everyone[best.name].curve[-1:] if best.name in self.everyone else []
        met = {bot_name(self.yardstick): meeting_of(tally, self.aim) for _, tally in lessons}
        alone = [result for each in met.values() for result in each.results] * self.aim.is_together
        return with_strength(bot, self.aim, {} if alone else met, alone, "it was trained only briefly")

    def is_a_contender(self, bot: LearnedBot) -> bool:
        """A start that never got as good as a bot with no idea of the game has found no strategy."""
        learner = self.everyone.get(bot.name)
        if bot is self.best or not learner or not learner.curve or self.yardstick not in ("greedy", "random"):
            return bot is not self.best
        return self.aim.is_together or fmean(self.edge(learner.curve[-1][1])) > 0

    def train(self) -> Iterator[None]:
        if self.effort.is_timed and not self.against:
            self.solution = self.solution or best_play(self.game, self.aim, self.session.part(_SOLVING))
            # The rest is then only for the positions that best play does not list, as after a poke or a change of rules.
            self.session = self.session.within(_SECONDS_IF_SOLVED) if self.solution else self.session
            self.effort = Effort(self.session.left, True)
        for at, share in enumerate(self._stages):
            to_come = len(self._stages) - 1 - at
            if not to_come:
                self.earlier = self.learners[0].bot(self.aim.mixes)
                self.learners += [_polished(learner) for learner in self.learners if learner.plan]
            if not (yield from self._stage(at, share)) or not (yield from self._sort_out(at, to_come)):
                return
        yield from self._try_thinking()

    def _next(self, share: float) -> Effort:
        """So much more of the effort. Time that has been overrun is taken off all that is to come."""
        to_come, self._done = max(share, 1 - self._done), self._done + share
        return Effort(self.session.left * share / to_come, True) if self.effort.is_timed else self.effort.times(share)

    def _stage(self, at: int, share: float) -> Generator[None, None, bool]:
        """Whether it was finished."""
        is_heats, seconds = len(self.learners) > 2, share * self.effort.amount
        rounds = 1 if is_heats else 3
        if self.effort.is_timed:
            rounds = max(1, min(rounds, int(seconds / 3)), round(seconds / _ROUND_SECONDS / (3 if is_heats else 1)))
        hands = self.session.hands if self.effort.is_timed else 4 if self.effort.amount >= _MANY_GAMES else 2
        for number in range(rounds):
            head_start = 0.0 if self._stages is _STAGES else 0.4
            stage = tuple(head_start + (1 - head_start) * done for done in (self._done, self._done + share / rounds))
            # Hands that would stand idle go to the first starts.
            count = len(self.learners)
            owners = sorted(at % count for at in range(-(-count // hands) * hands))
            effort = self.each_of(len(owners), self._next(share / rounds))
            tasks = [(self.learners[at], self._rivals(self.learners[at]), YARDSTICK, effort, stage) for at in owners]
            before, games, shown = self.learners, self.games, 0
            for _ in self.send(lesson, tasks, at, number):
                if len(self.arrived) > shown:
                    shown = len(self.arrived)
                    taught = [
                        [self.arrived[task] for task in sorted(self.arrived) if owners[task] == at]
                        for at in range(len(before))
                    ]
                    self.learners = list(map(_merged, before, taught))
                    self.games = games + sum(
                        new.games - old.games for new, old in zip(self.learners, before, strict=True)
                    )
                    self._seconds = self.session.spent
                    self._take_stock(is_ranked=at > 0)
                yield
            if len(self.arrived) < len(tasks):
                return False
        return True

    def _take_stock(self, is_ranked: bool) -> None:
        """Chooses what a stop would keep. A benchmark is left only after a league."""
        self.everyone |= {learner.name: learner for learner in self.learners}
        measured = [learner for learner in self.learners if learner.curve]
        if measured and self.best is not self.benchmark:
            best = (
                measured[0] if is_ranked else max(measured, key=lambda learner: self._merit(learner.curve[-1][1], 1e-3))
            )
            self.best = best.bot(self.aim.mixes)

    def _rivals(self, learner: Learner) -> list[Player | None]:
        if self.aim.is_together or self.against:
            return [None if self.aim.is_together else YARDSTICK]
        if learner.by_values:  # What a position is worth depends on the rivals, and it cannot tell one from another.
            return [None]
        league: list[Player] = [*self.others[:1], *[GUIDE] * bool(self.guide)] if learner.games else []
        # Mostly itself, since then every seat's choices teach it.
        return [rival for other in league for rival in (None, None, None, None, other)] or [None]

    def _merit(self, tally: Tally, a_point: float) -> float:
        return fmean(self.edge(tally)) + a_point * fmean(tally.leads)

    def _meet(self, entrants: list[LearnedBot], label: Any, both_ways: bool = True) -> Generator[None, None, Any]:
        """Tallies by pair, or None if it was cut off. Hands that would stand idle play the same pairs on other deals."""
        pairs: list[Any] = [(one, None) for one in range(len(entrants))]
        if not self.aim.is_together and not self.against:
            pairs = list((permutations if both_ways and self.game.players > 2 else combinations)(range(len(pairs)), 2))
        times = max(1, self.session.hands // len(pairs)) if self.effort.is_timed else 1
        effort = self.each_of(len(pairs) * times, self._next(_A_LEAGUE))
        tasks = [(entrants[one], YARDSTICK if other is None else entrants[other], effort) for one, other in pairs]
        tallies = yield from self.send(duel, tasks * times, "league", label, alike=len(pairs))
        return tallies and {pair: sum(tallies[at :: len(pairs)], Tally()) for at, pair in enumerate(pairs)}

    def _sort_out(self, at: int, to_come: int) -> Generator[None, None, bool]:
        """As many starts go on as there are stages to come."""
        bots = [learner.bot(self.aim.mixes) for learner in self.learners]
        # The last stage may have done harm.
        fallback = self.benchmark if self.benchmark and to_come < 2 else None if to_come else self._fallback
        entrants = [*bots, fallback] if fallback else bots
        if len(entrants) == 1:
            return True
        if (results := (yield from self._meet(entrants, at))) is None:
            return False
        merits = self._merits(results, len(entrants))
        order = sorted((at for at, bot in enumerate(entrants) if bot is not self.benchmark), key=lambda at: -merits[at])
        # More training seldom does harm, so a lead that may be luck does not undo it.
        if entrants[order[0]] is self.earlier and truediv(*self._gap(results, order[0], order[1])) < _FAIRLY_SURE:
            order.append(order.pop(0))
        leader = order[0]
        is_best = self.benchmark is None or (to_come < 2 and self._beats_the_benchmark(results, leader, len(bots)))
        self.best = entrants[leader] if is_best or self.benchmark is None else self.benchmark
        going_on = self._going_on(results, order, to_come) if to_come else []
        self._passed_over = None if leader in going_on else entrants[leader]
        left = [bots[at] for at in order if at not in going_on and at < len(bots)]
        self.others = [bot for bot in dict.fromkeys([*left, *self.others]) if to_come or bot.name != self.best.name]
        self.learners, self.has_had_heats = [self.learners[at] for at in going_on], True
        return True

    @property
    def _fallback(self) -> LearnedBot | None:
        return self._passed_over or self.earlier

    def _going_on(self, results: dict[Any, Tally], order: list[int], to_come: int) -> list[int]:
        """By how far each is behind the leader, in standard errors, less an allowance for its room to grow."""
        leader, (patience, growth) = order[0], _OUTLOOKS[to_come]
        behind = {at: max(0, truediv(*self._gap(results, leader, at))) if at != leader else 0 for at in order}
        room = {at: self.learners[at].room(growth) for at in order}
        first, *rest = sorted(order, key=lambda at: behind[at] - max(room[at], patience * room[at]))[:to_come]
        return [first, *(at for at in rest if room[leader] <= 0 or behind[at] < _FAIRLY_SURE)]

    def _try_thinking(self) -> Iterator[None]:
        """A search on a poor guide makes play worse, so it is kept only if it measures better."""
        if self.effort.is_timed and self.effort.amount > _SECONDS_TO_PACE and self.best is not self.benchmark:
            is_earlier, self.best = self.earlier is self.best, paced(self.best, self.game)
            self.earlier = None if is_earlier else self.earlier
        best, trial = self.best, self.effort._replace(amount=self.session.left * self.session.hands)
        if self.solution or (thinker := thinker_for(best, self.game, self.aim, trial)) is None:
            return
        if (results := (yield from self._meet([thinker, best], "thinking", both_ways=False))) is None:
            return
        ahead = truediv(*self._gap(results, 0, 1))
        if ahead > (_CLEARLY if thinker.playouts.quick else 0):
            self.best = thinker
        elif ahead > _LIKELY and not best.foresight:  # Values have a way of thinking of their own.
            self.best = dataclasses.replace(best, playouts=thinker.playouts._replace(quick=0))
        if earlier := self.earlier:
            looks = self.best.foresight.looks if self.best.foresight else 0
            foresight = earlier.foresight and earlier.foresight._replace(looks=looks)
            self.earlier = (
                self.best
                if earlier is best
                else dataclasses.replace(earlier, foresight=foresight, playouts=self.best.playouts)
            )

    def _merits(self, results: dict[Any, Tally], entrants: int) -> list[float]:
        """In a few games, leads tell more than wins do."""
        spread = pstdev(lead for tally in results.values() for lead in tally.leads) or 1
        merits = [list[float]() for _ in range(entrants)]
        for (one, other), tally in results.items():
            merit = self._merit(tally, 0.1 / spread) / (spread if self.aim.by_score else 1)
            merits[one].append(merit)
            if other is not None:
                merits[other].append(-merit)
        return list(map(fmean, merits))

    def _beats_the_benchmark(self, results: dict[Any, Tally], best: int, benchmark: int) -> bool:
        """A written bot is left only for one that is clearly better; a learned one, for any that is not clearly worse."""
        gap, error = self._gap(results, best, benchmark)
        return gap > (_CLEARLY if not self.benchmark or self.benchmark.is_only_advised else -_FAIRLY_SURE) * error

    def _gap(self, results: dict[Any, Tally], best: int, benchmark: int) -> tuple[float, float]:
        """With its standard error."""
        ours, theirs = (
            next((self.edge(results[pair]) for pair in ((one, other), (one, None)) if pair in results), None)
            for one, other in ((best, benchmark), (benchmark, best))
        )
        sides = [self._by_deal(each) for each in (ours, theirs) if each]
        gap = fmean(ours or [0]) - fmean(theirs or [0])
        error = sum(pvariance(each) / len(each) + 1 / (self.aim.sides * len(each)) ** 2 for each in sides) ** 0.5
        return gap, error

    def _by_deal(self, edges: list[float]) -> list[float]:
        return [fmean(edges[at : at + self.aim.sides]) for at in range(0, len(edges), self.aim.sides)]


def _polished(plan: Learner) -> Learner:
    """A network that begins as the plan, and can learn what a plan is blind to."""
    return dataclasses.replace(
        plan, name="the best plan, refined", network=copy.deepcopy(plan.network), plan=None, curve=plan.curve[-1:]
    )


def _merged(before: Learner, copies: list[Learner]) -> Learner:
    if len(copies) < 2:
        return copies[0] if copies else before
    games = before.games + sum(each.games - before.games for each in copies)
    curve = [*before.curve, (games, sum((each.curve[-1][1] for each in copies), Tally()))]
    if values := [each.values for each in copies if each.values]:
        return dataclasses.replace(copies[0], values=Weights.averaged(values), games=games, curve=curve)
    network = Network.averaged([each.network for each in copies])
    return dataclasses.replace(copies[0], network=network, games=games, curve=curve)
