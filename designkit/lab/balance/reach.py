"""How often a side that plays in some way can have a row at all, and what the row does for it then."""

from typing import NamedTuple

from designkit import stats
from designkit.base.words import percent
from designkit.lab.balance.bench import Bench
from designkit.lab.balance.orders import Trial
from designkit.lab.balance.usage import Usage
from designkit.results.figures import gain_in_words

WITHIN_REACH = 0.1
"""A share of the games in which a row comes up. One had in under a tenth would pass for fair even if it won them all."""
TIMES_TO_SAVE, _TIMES_TO_GIVE_UP = 32, 96


class Reach(NamedTuple):
    bench: Bench
    usage: Usage
    name: str

    @property
    def is_seldom(self) -> bool:
        """Whether free play surely has the choice of it too seldom to show what it is worth. To hold one is to have it."""
        return not self.bench.having.plays and self.usage.reach(self.name).high < WITHIN_REACH

    def is_in_vain(self, trial: Trial) -> bool:
        """Saving is, where it gets the row no more often than spending does."""
        if not trial.is_saving:
            return self.is_seldom
        got = self.bench.got(trial, self.name)
        times, unsaved = (each[: len(got)].sum() for each in (self.usage.came_up(self.name), self.usage.met(self.name)))
        return bool(times >= (TIMES_TO_SAVE if got.any() else _TIMES_TO_GIVE_UP) and got.sum() <= unsaved)

    def if_got(self, saving: Trial, lacking: Trial, z: float = stats.Z) -> stats.Estimate:
        """The gain in the games in which saving succeeds. A better saver might gain as much in them all."""
        return self.bench.gain(saving, lacking, z, self.bench.got(saving, self.name), is_chosen=True)

    def of_saving(self, saving: Trial, lacking: Trial) -> str:
        got = self.bench.got(saving, self.name)
        share = percent(min(1, got.sum() / max(1, self.usage.came_up(self.name)[: len(got)].sum())))
        gain = gain_in_words(self.if_got(saving, lacking).value, self.bench.is_share)
        return f"a side that saves up gets it in only {share} of games, but then {gain}"

    def of_spending(self, otherwise: str = "") -> str:
        if not (share := self.usage.reach(self.name).value):
            return f"the bots never had the choice of it{otherwise}"
        where = "came up" if self.bench.having.plays else "was on view"
        return f"the bots had the choice of it in only {percent(share)} of the games where it {where}"
