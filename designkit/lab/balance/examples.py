"""A game that shows what a row does."""

from typing import NamedTuple

import numpy as np

from designkit.base.words import listed, seat_name
from designkit.lab.balance.experiment import Experiment
from designkit.lab.balance.orders import Trial
from designkit.lab.runs import Runs
from designkit.play.playthrough import Playthrough


class Case(NamedTuple):
    experiment: Experiment
    names: tuple[str, ...]
    having: Trial
    lacking: Trial
    way: int
    """-1 for a row that does harm."""

    def best(self, deal: int | None = None) -> tuple[int, int]:
        """The deal and the side to which it made the most difference."""
        bench = self.experiment.bench
        gains, leads = (np.nan_to_num(bench.differences(self.having, self.lacking, part)) for part in (0, 1))
        came_up = self.experiment.usage.came_up(*self.names)[: len(gains)]
        shown = np.where(came_up, self.way * (gains + 1e-4 * leads)[: len(came_up)], -np.inf)
        if (deal or 0) >= len(shown):
            return deal or 0, 0
        deal = int(shown.max(axis=1).argmax()) if deal is None else deal
        return deal, int(shown[deal].argmax())

    def open(self, deal: int) -> Playthrough:
        """Just before the side first takes it or plays it."""
        bench, side = self.experiment.bench, self.best(deal)[1]
        play, having, seats = Runs(bench.job(self.having, side)).replay(deal), bench.having, bench.sides[side]
        ending = f"In the end: {play.outcome}."
        for step in play.history[1:]:
            assert step.parent
            before = step.parent.state
            if before.seat not in seats:
                continue
            taken = having.taken_by(bench.game, before, step.move)
            played = having.names.in_move(step.move)[1] if having.dealt else ()
            if names := [name for name in self.names if name in (*taken, *played)]:
                verb = "plays" if names[0] not in taken else "is made to take" if str(self.having.own) else "takes"
                note = f"{seat_name(before.seat)} {verb} {listed(names)} here. Press Redo, and watch what it does."
                return play.go_to(step.parent).pin(f"{note} {ending}")
        note = f"Watch what {listed(self.names, 'or')} does for {seat_name(seats[0])}. {ending}"
        return play.go_to(play.history[0]).pin(note)
