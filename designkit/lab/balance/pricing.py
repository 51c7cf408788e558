"""The search for a value of one cell at which its row is fair."""

import contextlib
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from designkit.base.errors import DesignkitError, SettingError, SimulationError
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import OUT_OF_REACH, STRONG, WEAK, Appraisal
from designkit.lab.balance.balance import TRAINING
from designkit.lab.balance.experiment import FIRST_DEALS, Experiment, Limit
from designkit.lab.balance.having import Having
from designkit.lab.balance.panel import Trainees
from designkit.play.outgoing import count_column
from designkit.rules.cell_rules import CellRule, cell_named, number_cells
from designkit.rules.game import Game

_MOST_VALUES, _REACH, _MOST_PROOFS, _SELDOM = 33, 2, 4, 0.05
_OFTEN, _FAR_LESS, _MOST_TRIES = 0.5, 0.15, 3
_HOPELESS = 3
"""A rough worth that is so many half-bands from the middle is not worth proving."""
_A_STEP, _A_PROOF = 1 / 14, 0.55
"""Shares of the time that is left."""


def number_cell(game: Game, name: str) -> CellRule:
    if type((cell := cell_named(game, name)).value) not in (int, float):
        raise SettingError(f"{cell.name} holds {cell.value!r}, and only a number can be priced.")
    return cell


def subject_of(cell: CellRule) -> str:
    return str(cell.table.cells[cell.row][cell.table.header.index(cell.table.name_column)])


def _values_of(game: Game, cell: CellRule) -> list[Any]:
    """Those that are searched, which go with the other rules."""
    low, high = cell.usual_range
    steps = np.linspace(low, high * _REACH, _MOST_VALUES)
    values: Any = [round(each) if cell.column.kind is int else float(f"{each:.3g}") for each in steps]
    if cell.column.kind is int and high * _REACH - low < 8 * _MOST_VALUES:
        values = range(int(low), int(high) * _REACH + 1)
    playable = []
    for value in sorted({*values, cell.value}):
        with contextlib.suppress(DesignkitError):
            game.but(**{cell.name: value})
            playable.append(value)
    return playable


def _is_seldom_had(experiment: Experiment, name: str, found: Appraisal) -> bool:
    """Whether it does little just because few can pay for it. That is harmless, but it is no mend."""
    is_harmless = abs(found.worth.value) <= experiment.band.high and found.worth.margin < experiment.bench.spread / 2
    return is_harmless and not found.having.is_saving and experiment.usage.reach(name).value < _FAR_LESS


def _may_be_fair(experiment: Experiment, name: str) -> bool:
    found = experiment.appraisal(name)
    return not found.is_hard_to_get and experiment.band.finding(found.worth) not in (STRONG, WEAK)


def _offset(experiment: Experiment, name: str) -> float | None:
    """How far its worth is above the middle of the band, whose ends are at 1 and -1. What cannot be had is far below."""
    found, band, usage = experiment.appraisal(name), experiment.band, experiment.usage
    if (worth := found.worth).high > band.high >= worth.value and found.is_hard_to_get:
        return (worth.high - band.middle) / (band.high - band.middle)
    if found.finding == OUT_OF_REACH or _is_seldom_had(experiment, name, found):
        return -math.inf
    if not math.isnan(worth.value):
        is_blind = worth.low < -experiment.bench.spread and worth.high > experiment.bench.spread
        return None if is_blind else (worth.value - band.middle) / (band.high - band.middle)
    return -math.inf if usage.games >= 2 * FIRST_DEALS and usage.came_up(name).mean() < _SELDOM else None


class Pricing:
    """It halves its way to the middle of the fair band with the game's own bots, which is quick and rough.

    A value is given only once bots that learnt the game afresh at that value, as those of `balance` will, have borne it out.
    """

    def __init__(self, cell: CellRule, having: Having, trainees: Trainees, limit: Limit) -> None:
        self.cell, self.having, self.trainees, self.limit = cell, having, trainees, limit
        self.game, self.subject = trainees.game, subject_of(cell)
        self.values = _values_of(self.game, cell)
        self.experiments: dict[Any, Experiment] = {}
        self.proved: set[Any] = set()
        self.is_over = False
        """Whether the search came to its end, and not the time."""

    def offsets(self) -> dict[Any, float]:
        """By each value that has one, in order."""
        offsets = {value: _offset(each, self.subject) for value, each in sorted(self.experiments.items())}
        offsets |= dict.fromkeys(self.unplayable(), -math.inf)
        return {value: offset for value, offset in offsets.items() if offset is not None}

    def unplayable(self) -> list[Any]:
        """Values at which a way of playing it is all but gone. A dead card does no harm, but it has not been mended."""
        shares = {value: each.usage.playable(self.subject) for value, each in self.experiments.items()}
        return [
            value
            for value, own in shares.items()
            if own
            and not self.experiments[value].appraisal(self.subject).having.is_saving
            and any(
                share >= _OFTEN and own.get(verb, 0) < _FAR_LESS * share
                for other in shares.values()
                for verb, share in other.items()
            )
        ]

    def crossing(self, offsets: dict[Any, float]) -> tuple[Any, Any] | None:
        """The neighbours nearest to the present value whose worths lie on either side of the middle."""
        pairs = [pair for pair in pairwise(offsets) if (offsets[pair[0]] > 0) != (offsets[pair[1]] > 0)]
        return min(pairs, key=lambda pair: min(abs(value - self.cell.value) for value in pair), default=None)

    def _next(self) -> Any:
        """None once there is nothing between the two sides, or no other side."""
        untried = [value for value in self.values if value not in self.experiments]
        if crossing := self.crossing(self.offsets()):
            between = [value for value in untried if crossing[0] < value < crossing[1]]
            return between[(len(between) - 1) // 2] if between else None
        return next((value for value in (self.cell.value, self.values[0], self.values[-1]) if value in untried), None)

    def candidate(self) -> Any:
        """The value whose worth is nearest to the middle. The present one stands if it is well within the band."""
        offsets = self.offsets()
        if abs(offsets.get(self.cell.value, math.inf)) <= 0.5:
            return self.cell.value
        near = [value for value in self.crossing(offsets) or offsets if math.isfinite(offsets[value])]
        return min(near, key=lambda value: (round(abs(offsets[value]), 6), abs(value - self.cell.value)), default=None)

    @property
    def value(self) -> Any:
        offsets = self.offsets()
        fair = [value for value in sorted(self.proved) if abs(offsets.get(value, math.inf)) <= 1]
        return min(fair, key=lambda value: (value != self.candidate(), abs(offsets[value])), default=None)

    def _weigh(self, whole: Session, value: Any, is_a_proof: bool) -> Iterator[None]:
        """A share of the time that gives no figure has been wasted, so it gets more."""
        session = whole.part(_A_PROOF if is_a_proof else _A_STEP)
        game, players = self.game.but(**{self.cell.name: value}), self.trainees.players
        trainees = Trainees(game, players, self.trainees.seed + is_a_proof)
        if is_a_proof:
            yield from trainees.train(session.part(TRAINING), self.limit.training)
        else:
            trainees.bot = self.trainees.bot
        limit = self.limit if is_a_proof else self.limit._replace(games=min(self.limit.games, 1000))
        experiment = Experiment(self.cell.rule, self.having, trainees, limit, only=[self.subject])
        self.experiments.setdefault(value, experiment)
        try:
            yield from experiment.run(session, 0.5 if is_a_proof else 1)
            for tries in range(1, _MOST_TRIES + 1):
                if whole.left and whole.is_timed and _offset(experiment, self.subject) is None:
                    yield from experiment.run(whole.part(_A_PROOF if is_a_proof else _A_STEP * 2**tries), 1)
        except SimulationError:
            if value == self.cell.value:
                raise
            self.values.remove(value)  # The rules do not work with it.
            del self.experiments[value]
        else:
            if is_a_proof and _offset(experiment, self.subject) is not None:
                self.experiments[value] = experiment
                self.proved.add(value)

    def run(self, session: Session) -> Iterator[None]:
        finished = set[Any]()
        while session.left:
            if (value := self._next()) is not None:
                yield from self._weigh(session, value, False)
                continue
            best, offsets = self.candidate(), self.offsets()
            if self.value is None and (best in self.proved or best is None or abs(offsets[best]) > _HOPELESS):
                # Worth need not fall steadily, so any other value that looked fair has its turn.
                others = [value for value in offsets if value not in self.proved and abs(offsets[value]) <= 1]
                best = min(others, key=lambda value: abs(value - self.cell.value), default=best)
            is_hopeless = best is None or abs(offsets[best]) > _HOPELESS
            if best == self.value and best in self.proved - finished:  # The time that is left may make it sure.
                finished.add(best)
                yield from self.experiments[best].run(session.part(_A_PROOF), 0.5)
                continue
            is_stuck = best in self.proved or is_hopeless or len(self.proved) >= _MOST_PROOFS
            if is_stuck and self.value is None and (blank := self.experiments.keys() - offsets.keys() - finished):
                finished.add(value := min(blank))  # It has no figure yet, and may hold the search up.
                yield from self.experiments[value].run(session.part(_A_PROOF / len(blank)), 1)
                continue
            if is_stuck:
                self.is_over = offsets.keys() == self.experiments.keys()
                return
            yield from self._weigh(session, best, True)
            if best not in self.proved and best in self.values:
                return

    def possible(self) -> list[Any]:
        """The values that were not found too strong or too weak, the likeliest first."""
        offsets = {value: abs(offset) for value, offset in self.offsets().items() if math.isfinite(offset)}
        possible = [value for value in offsets if _may_be_fair(self.experiments[value], self.subject)]
        return sorted(possible, key=offsets.__getitem__)

    def look_again(self, session: Session) -> Iterator[None]:
        """At the nearest miss, in the time that is left over."""
        for value in self.possible()[:1]:
            if value in self.proved:
                yield from self.experiments[value].run(session.part(_A_PROOF), 0.5)
            else:
                yield from self._weigh(session, value, True)

    def others(self) -> list["Pricing"]:
        """For the row's other numbers, but for its copies. One that is 0 gives the card something new to do, so it comes last."""
        cells = [each for each in number_cells(self.game) if (each.rule, each.row) == (self.cell.rule, self.cell.row)]
        fixed = self.cell.column.name, count_column(self.game, self.cell.rule)
        cells = [each for each in cells if each.column.name not in fixed and not each.column.unique]
        cells.sort(key=lambda each: not each.value)
        return [Pricing(each, self.having, self.trainees, self.limit) for each in cells]


def mend(session: Session, pricings: list[Pricing]) -> Iterator[None]:
    """Runs the one that is there. If no value of its cell will do, it adds the row's other numbers until one does."""
    yield from pricings[0].run(session)
    for other in pricings[0].others() if pricings[0].is_over else ():
        if pricings[-1].value is None and session.left:
            pricings.append(other)
            yield from other.run(session)
    for pricing in pricings:
        if session.left and all(each.value is None for each in pricings):
            yield from pricing.look_again(session)
