"""The experiment that defines worth: a side with a row against the same side without, each in the best way that it finds."""

import copy
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from designkit import stats
from designkit.base.cache import Answers
from designkit.bots import random
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import (
    FAIR,
    OUT_OF_REACH,
    STAPLE,
    STRONG,
    UNDECIDED,
    UNKNOWN,
    UNMEASURED,
    Appraisal,
    Band,
    staples_of,
)
from designkit.lab.balance.bench import AS_IT_IS, Bench
from designkit.lab.balance.having import Having
from designkit.lab.balance.lessons import Lessons
from designkit.lab.balance.orders import FREE, Order, Trial
from designkit.lab.balance.panel import Trainees
from designkit.lab.balance.reach import TIMES_TO_SAVE, WITHIN_REACH, Reach
from designkit.lab.balance.rows import Rows
from designkit.lab.balance.saving import habit_for
from designkit.lab.balance.usage import Usage
from designkit.lab.balance.ways import Repertoire, Ways
from designkit.play.outgoing import count_column

WEAK_BOTS = "the bots play no better than chance"
FIRST_DEALS, _FEWEST_TIMES, _DEALS_TO_SEE_ALL, _DEALS_TO_CHOOSE, _DEALS_FOR_SKILL = 16, 16, 96, 128, 512
_MOST_STAND_INS, _FINALISTS = 7, 2
_FIRST_LOOK = FIRST_DEALS // 2
"""Every row has so many deals before any has more."""
_FOR_A_FLAW = 4
"""A row that is surely a flaw may have so many times the games of one that is surely none."""
Z_TO_STOP = 3.0
"""Stricter than the table's, since a row is looked at after each doubling of its games."""
_BY_CHANCE = Trial(random)


class Limit(NamedTuple):
    games: int
    """The most for each trial."""
    training: int | None
    """Games for each bot, or None to train by the clock."""


class Experiment:
    def __init__(
        self,
        rule: str,
        having: Having,
        trainees: Trainees,
        limit: Limit,
        max_turns: int | None = None,
        only: Sequence[str] | None = None,
    ) -> None:
        assert trainees.bot
        self.game, self.rule, self.having, self.trainees, self.limit = trainees.game, rule, having, trainees, limit
        self.bench = Bench(self.game, having, trainees.bot, trainees.players.aim, trainees.seed, max_turns)
        self.most = max(_FEWEST_TIMES, limit.games // len(self.bench.sides))
        self.rows, self.names = Rows(self.game.table(rule)), list(only or having.names.names)
        table, count = self.game.table(rule), count_column(self.game, rule)
        self._spare = {str(row[table.name_column]) for row in table if count and row[count] == 0 and row.text(count)}
        self.ways: dict[str, Ways] = {}
        self._usage = Usage(self.bench)
        self._widened, self._lessons_given = set[str](), Counter[tuple[str, ...]]()
        self._games_a_row = 0.0
        self._out_of_reach, self._habits = set[str](), Answers(partial(habit_for, self.game, having))

    def copy(self, is_watched: bool) -> "Experiment":
        """As it stands, while this one plays on."""
        twin = copy.copy(self)
        twin._usage, twin.bench, twin.ways = self.usage, self.bench.copy(is_watched), dict(self.ways)
        twin._out_of_reach, twin._lessons_given = set(self._out_of_reach), self._lessons_given.copy()
        return twin

    @property
    def usage(self) -> Usage:
        if self._usage.games != self.bench.free.played:
            self._usage = Usage(self.bench)
        return self._usage

    @property
    def band(self) -> Band:
        return Band.of(self.bench.spread)

    # The ways of playing that each side tries.

    @property
    def _repertoire(self) -> Repertoire:
        return Repertoire(self.having, self.rows, self.usage, self._habits)

    def adopt(self, name: str, order: Order) -> None:
        """What clearly beats the bots' own play is taken up by every seat, so that the side without faces it too."""
        self.ways[name] = Ways((Trial(order, order),), self._repertoire.lacking(name, rivals=order))

    def beats_free_play(self, trial: Trial) -> bool:
        """For these bots taken together. If only some of them have found it, the others have all the more need of it."""
        if trial.rivals != FREE or trial.own.lessons:
            return False
        return stats.mean(self.bench.differences(trial, AS_IT_IS).mean(axis=1), Z_TO_STOP).low > self.band.middle

    def _leaders(self, trials: tuple[Trial, ...]) -> tuple[Trial, ...]:
        """Less each that is surely no better than one ahead of it."""
        bench, kept = self.bench, list[Trial]()
        if min(map(bench.played, trials)) < min(self.most, 2 * FIRST_DEALS):
            return trials
        for trial in sorted(trials, key=lambda trial: -bench.gain(trial, trials[0]).value):
            is_late = len(kept) >= _FINALISTS and bench.played(trial) >= _DEALS_TO_CHOOSE
            is_beaten = (bench.gain(trial, each).high < self.band.middle / 2 for each in kept)
            is_same = (not bench.differences(trial, each).any() for each in kept)
            if not (is_late or any(is_beaten) or any(is_same)):
                kept.append(trial)
        return tuple(kept)

    def _reach(self, name: str) -> Reach:
        return Reach(self.bench, self.usage, name)

    def _if_got(self, name: str, trial: Trial, z: float = stats.Z) -> stats.Estimate:
        return self._reach(name).if_got(trial, self._best(self.ways[name].lacking), z)

    def _revise(self, name: str) -> None:
        choices = self.ways[name].having, self._repertoire.saving(name)
        useful = (tuple(trial for trial in each if not self._reach(name).is_in_vain(trial)) for each in choices)
        if not (having := next(filter(None, useful), ())) and self._reach(name).is_seldom:
            del self.ways[name]
            self._out_of_reach.add(name)
            return
        having = having or self._repertoire.taking(name)
        hopeful = [each for each in having if each.is_saving and self._if_got(name, each).value > self.band.high]
        having = tuple(dict.fromkeys([*self._leaders(having), *hopeful]))
        ways = self.ways[name] = Ways(having, self._leaders(self.ways[name].lacking))
        if self.beats_free_play(ways.having[0]):
            self.adopt(name, ways.having[0].own)
        elif name not in self._widened and self._worth(name).value > self.band.high:
            self._widened.add(name)
            more = self._repertoire.lacking(name, _MOST_STAND_INS, ways.lacking[0].rivals)
            more += self._repertoire.saving_instead(name, ways.lacking[0].rivals)
            self.ways[name] = ways._replace(lacking=(*ways.lacking, *(t for t in more if t not in self.bench.jobs)))

    @property
    def _lessons(self) -> Lessons:
        return Lessons(self.bench, self.usage, self._lessons_given, self._games_a_row)

    def _has_an_untried_way(self, name: str) -> bool:
        """Of doing without it."""
        return len(self._ready(name).lacking) < len(self.ways[name].lacking)

    def _awaits_a_lesson(self, name: str) -> bool:
        if not self.trainees.members or not self._lessons.is_relied_on(name):
            return False
        untried = set(self.ways[name].lacking).difference(self._ready(name).lacking)
        return any(each.own.lessons for each in untried) or not self._lessons.any_tried(FIRST_DEALS)

    def _seems_strong(self, name: str) -> bool:
        """Before it is sure, so that there is still time for a lesson."""
        if not all(ways := self._ready(name)):
            return False
        worth = self._shown(name, ways, stats.Z)
        return worth.value > self.band.high and worth.low > self.band.middle

    def _retrain(self, session: Session) -> Iterator[None]:
        if not session.left or not self.trainees.members or self._lessons.are_over:
            return
        found = {name: self.appraisal(name) for name in self.ways}
        suspects = [name for name in found if found[name].finding in (STRONG, UNDECIDED) and self._seems_strong(name)]
        yield from self._lessons.give(session, self.trainees, self.limit.training, found, suspects, self.ways)

    # Playing.

    def _deals_wanted(self, name: str, closeness: float) -> dict[Trial, int]:
        """Twice as many as it has had, unless it is settled."""
        trials = [trial for kind in self.ways[name] for trial in kind]
        played = min(map(self.bench.played, trials))
        if (name,) in self.bench.failures or played >= self.most:
            return {}
        if played >= FIRST_DEALS and not self._has_an_untried_way(name):
            if self._hard_way(name, Z_TO_STOP):
                return {}
            strict = self._worth(name, Z_TO_STOP)
            is_decided = self.band.finding(strict) != UNDECIDED
            is_close = strict.margin <= closeness * (self.band.high - self.band.middle)
            if (is_decided and self.band.excess(strict.value)) or (is_close if closeness else is_decided):
                return {}
        return dict.fromkeys(trials, min(self.most, max(_FIRST_LOOK, 2 * played)))

    def _claim(self, name: str) -> float:
        """What more games for it are worth. A likely flaw comes first, and a finding that only wants confirming last."""
        worth, band = self._worth(name), self.band
        beyond = max(worth.value - band.high, band.low - worth.value)
        doubt = stats.beyond(-stats.Z * beyond / worth.margin) if 0 < worth.margin < math.inf else 0
        return _FOR_A_FLAW**doubt / (1 if band.finding(worth) == UNDECIDED else _FOR_A_FLAW)

    def _next_round(self, session: Session, closeness: float) -> dict[Trial, int]:
        """The rows with most claim for each game that they need. So one that lies on a mark cannot starve the rest."""
        bench, wanted = self.bench, dict[Trial, int]()
        needs = {name: deals for name in self.ways if (deals := self._deals_wanted(name, closeness))}
        games = {name: bench.games_to_reach(deals) for name, deals in needs.items()}
        first = [name for name in needs if max(needs[name].values()) <= _FIRST_LOOK]
        merits = {name: self._claim(name) / max(1, games[name]) for name in needs if name not in first}
        affordable, chosen = session.left / 3 * session.hands / bench.pace, list(first)
        for name in sorted(merits, key=merits.__getitem__, reverse=True):
            if chosen and (
                2 * merits[name] < max(merits.values())
                or games[name] + sum(games[each] for each in chosen) > affordable
            ):
                break
            chosen.append(name)
        for name in chosen:
            wanted |= {trial: max(each, wanted.get(trial, 0)) for trial, each in needs[name].items()}
        return wanted

    def _can_be_weighed(self, name: str) -> bool:
        if name in self.having.otherwise or name in self._out_of_reach:
            return False
        is_for_sale = name not in self._spare and name not in self.having.starting
        return bool((self.usage.came_up(name) if is_for_sale or self.having.plays else self.usage.met(name)).any())

    def _test_skill(self, session: Session) -> Iterator[None]:
        deals = 2 * FIRST_DEALS
        while self.has_weak_bots and session.left and deals <= _DEALS_FOR_SKILL:
            yield from self.bench.play(session, dict.fromkeys([AS_IT_IS, _BY_CHANCE], min(self.most, deals)))
            deals *= 2

    def run(self, session: Session, closeness: float = 0) -> Iterator[None]:
        """Doubles the games of each row until it is decided.

        With a `closeness`, one that is fair goes on until its margin is within that share of half the band.
        """
        bench = self.bench
        yield from bench.play(
            session.part(0.15),
            {AS_IT_IS: min(self.most, _DEALS_TO_CHOOSE if self.having.is_chosen else 2 * FIRST_DEALS)},
        )
        self._games_a_row = max(self._games_a_row, session.left * session.hands / bench.pace / len(self.names))
        yield from self._test_skill(session.part(0.1))
        while session.left:
            for name in self.names:
                if name not in self.ways and self._can_be_weighed(name):
                    self.ways[name] = self._repertoire.first(name)
            wanted = self._next_round(session, closeness)
            if not wanted and any(
                self.appraisal(name).finding == UNDECIDED for name in set(self.names) - self.ways.keys()
            ):
                more = min(self.most, max(FIRST_DEALS, 2 * bench.free.played))
                wanted = {AS_IT_IS: more} if bench.free.played < more else {}
            if not wanted:
                return
            yield from bench.play(session, wanted | {AS_IT_IS: max(wanted.values())})
            for name in [name for name, ways in self.ways.items() if not wanted.keys().isdisjoint(ways.lacking)]:
                if session.left:
                    self._revise(name)
                    yield
            yield from self._retrain(session)

    # What was found.

    def _came_up(self, name: str, trial: Trial) -> Any:
        """What it loses to take it is judged by the games in which the side could; or would have taken what it replaces."""
        if trial.is_saving or self.having.plays or self.bench.differences(trial, self.ways[name].lacking[0]).sum() >= 0:
            return self.usage.came_up(name)
        swap = trial.own.swap if trial.rivals == FREE and not trial.own.without else None
        return self.usage.met((name, swap[0]) if swap else name)

    def _ready(self, name: str) -> Ways:
        """The ways that have been played enough to count."""

        def is_ready(trial: Trial) -> bool:
            times = self._came_up(name, trial)[: self.bench.played(trial)].sum()
            return bool(times >= (TIMES_TO_SAVE if trial.is_saving else _FEWEST_TIMES))

        ways = self.ways.get(name, Ways((), ()))
        if not all(is_ready(trial) for trial in ways.having if trial.is_saving):
            return Ways((), ())  # Without those, a row that is seldom had would seem to do nothing.
        having, lacking = (tuple(filter(is_ready, kind)) for kind in ways)
        return Ways(tuple(trial for trial in having if not self._reach(name).is_in_vain(trial)), lacking)

    def _shown(self, name: str, ways: Ways, z: float) -> stats.Estimate:
        """With no allowance for a side that saves or adapts better."""
        worth = self.bench.best_gain({each: self._came_up(name, each) for each in ways.having}, ways.lacking, z)
        if self.usage.taken[name] and any(each.own.lessons for each in ways.lacking):  # It could always leave the row.
            return stats.Estimate(*(max(0.0, each) for each in worth[:3]))
        return worth

    def _worth(self, name: str, z: float = stats.Z) -> stats.Estimate:
        if not all(ways := self._ready(name)):
            return UNKNOWN
        worth = self._shown(name, ways, z)
        hopes = [self._if_got(name, each, z).high for each in ways.having if each.is_saving]
        if self.having.display.may_hide or (self.having.plays and self.usage.met(name).any()):
            having, lacking = map(self._best, ways)
            hopes.append(self.bench.gain(having, lacking, z, self.usage.met(name), is_chosen=True).high)
        taught = {each: self._best(self.ways[each].lacking) for each, *_ in self._lessons_given if each in self.ways}
        unlearnt = self._lessons.unlearnt(name, worth.low, taught | {name: self._best(ways.lacking)})
        most = 1 if self.bench.is_share else math.inf
        low = max(min(0, worth.low), worth.low - unlearnt)
        return worth._replace(low=low, high=min(most, max([worth.high, *hopes])))

    def _hard_way(self, name: str, z: float = stats.Z) -> Trial | None:
        """One that surely wins by it when it gets it, where no way gets it often enough to be too strong."""
        ways = self._ready(name)
        saving = [each for each in ways.having if each.is_saving and self._if_got(name, each, z).low > self.band.high]
        if not saving or not ways.lacking:
            return None
        return self._best(tuple(saving)) if self._shown(name, ways, z).high < self.band.high else None

    @property
    def has_weak_bots(self) -> bool:
        """Bots that were named are the designer's to trust. Where nobody chooses the rows, skill is not the question."""
        if not self.trainees.members or not self.having.is_chosen:
            return False
        lead = stats.mean(self.bench.differences(AS_IT_IS, _BY_CHANCE, 1).mean(axis=1))
        return not (self.bench.gain(AS_IT_IS, _BY_CHANCE).low > 0 or lead.low > 0)

    def appraisal(self, name: str) -> Appraisal:
        if name in self.having.otherwise:
            return Appraisal(UNKNOWN, UNMEASURED, "players mostly get it without choosing it or being dealt it")
        if failure := self.bench.failures.get((name,)):
            return Appraisal(UNKNOWN, UNMEASURED, f"the rules fail with another card in its place: {failure}")
        if name in self._spare and not self.usage.met(name).any():
            return Appraisal(UNKNOWN, UNMEASURED, "it has no copies")
        if name in self._out_of_reach:
            return Appraisal(
                UNKNOWN, OUT_OF_REACH, f"{self._reach(name).of_spending()}, and found no way to save up for it"
            )
        if self.usage.games >= _DEALS_TO_SEE_ALL and name not in self.having.dealt and not self._can_be_weighed(name):
            if name in self.having.starting:
                return Appraisal(UNKNOWN, UNMEASURED, "it is only ever a starting card")
            return Appraisal(UNKNOWN, OUT_OF_REACH, "nobody was dealt it, or had the choice of it")
        if not all(ways := self._ready(name)):
            return Appraisal(UNKNOWN, UNDECIDED)
        worth = self._worth(name)
        finding, best, reach = self.band.finding(worth), self._best(ways.having), self.usage.reach(name)
        note = self._reach(name).of_spending(" unless made to save up") if self._repertoire.is_dear(name) else ""
        if hard := self._hard_way(name):
            note = self._reach(name).of_saving(hard, self._best(ways.lacking))
        if finding == FAIR and not best.is_saving and reach.low < WITHIN_REACH:
            finding = UNDECIDED
        if name in staples_of(self.game) and worth.value > self.band.middle:
            finding = STAPLE
        elif finding != STRONG and self.has_weak_bots:  # That it wins games even for them would still be so.
            finding, note = UNDECIDED, WEAK_BOTS
        elif finding == STRONG and self._awaits_a_lesson(name):
            finding, note = UNDECIDED, "the bots had no time to learn to play without it"
        return Appraisal(worth, finding, note, best, self._best(ways.lacking), hard is not None)

    def _best(self, trials: tuple[Trial, ...]) -> Trial:
        return max(trials, key=lambda trial: self.bench.gain(trial, trials[0]).value)
