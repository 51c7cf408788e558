"""Where `standing` is a sum over the labels of a family, such as colours: what each label adds to a seat's lead.

Each label's block can then learn from its own share of the result, without the luck of all the others.
"""

import contextlib
from collections.abc import Sequence
from math import isclose
from typing import Any, NamedTuple

from designkit.bots.values.judge import Judge
from designkit.bots.values.prospects import PILES
from designkit.bots.values.things import word
from designkit.rules.sampling import sample_positions
from designkit.rules.state import State, frozen

_GAMES, _STEPS, _EVERY = 6, 120, 9
_EMPTIED = list, dict, set, tuple, int, float


class Shares(NamedTuple):
    judge: Judge
    kind: str
    fields: Sequence[str]
    """Those from which a label's things are taken out, to see what `standing` then loses."""

    def _less(self, value: Any, label: str) -> Any:
        if type(value) is dict:
            return {
                key: type(part)() if word(key) == label and type(part) in _EMPTIED else self._less(part, label)
                for key, part in value.items()
            }
        if type(value) is not list:
            return value
        if all(type(part) in (list, dict) for part in value):
            return [self._less(part, label) for part in value]
        traits = self.judge.sight.glossary.traits
        return [thing for thing in value if label not in traits(frozen(thing), thing).values()]

    def of(self, state: State, seat: int) -> list[float]:
        judge, twin, found = self.judge, object.__new__(type(state)), []
        whole, fields = judge.lead(state, seat), vars(state)
        for label in judge.outline.families[self.kind]:
            vars(twin).update(fields, **{name: self._less(fields[name], label) for name in self.fields})
            found.append(whole - judge.lead(twin, seat, whole))
        return found


class SharesOfPiles(NamedTuple):
    """With what each of the piles that seats build may yet gain."""

    judge: Judge
    kind: str = PILES

    def of(self, state: State, seat: int) -> list[float]:
        prospects, goes_on = self.judge.sight.prospects[seat], state.outcome is None
        found = dict(zip(map(word, prospects.laying.keys), prospects.read(vars(state))[1], strict=True))
        each = map(found.get, self.judge.outline.families[self.kind])
        return [pile.lead + goes_on * pile.promise if pile else 0.0 for pile in each]


def shares_in(judge: Judge) -> Shares | SharesOfPiles | None:
    """Of the first family whose labels' shares add up to the lead in every position that is tried."""
    if judge.outline.prospects:
        return SharesOfPiles(judge)
    kinds = [kind for kind in judge.outline.families if kind not in judge.outline.indexed.values()]
    positions = sample_positions(judge.game, _GAMES, _STEPS) if kinds else ()
    states = [state.copy() for at, state in enumerate(positions) if at % _EVERY == 0 or state.outcome is not None]
    leads = [judge.lead(state, 0) for state in states]
    for kind in kinds if any(leads) else ():
        with contextlib.suppress(Exception):  # The state is of a shape that cannot be taken apart so.
            each = {name: Shares(judge, kind, [name]) for name in judge.outline.fields}
            shares = Shares(judge, kind, [name for name in each if any(any(each[name].of(s, 0)) for s in states)])
            if all(isclose(sum(shares.of(s, 0)), lead, abs_tol=1e-6) for s, lead in zip(states, leads, strict=True)):
                return shares
    return None
