"""What a search for rules found."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from designkit import stats
from designkit.base.errors import look_up
from designkit.base.words import capital, counted, listed
from designkit.draw.palette import ACCENT, BASELINE
from designkit.draw.plots import Plot, Series
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.lab.variants.targets import Target
from designkit.lab.variants.variations import is_number, setting, shown, title_of, value_of
from designkit.play.playthrough import Playthrough
from designkit.results.figures import figure, span, stated, subject
from designkit.results.findings import MORE_TIME, Finding, fairest, findings_of
from designkit.results.metrics import SEAT_GAP
from designkit.rules.game import Game

_FRESH = ", fresh deals"


@dataclass
class Measured:
    """One variant, its games, and an estimate for each target."""

    name: str
    runs: Runs
    estimates: list[stats.Estimate]
    miss: float
    is_met: bool = False
    change: float = 0.0
    """How far it is from the game that is being tuned."""

    def rank(self) -> tuple[bool, float, float]:
        """Those that meet every target come first, by how little they change."""
        return not self.is_met, self.change * self.is_met, self.miss


class Tuning(Result):
    """What `tune` returns: `best`, a game; `reached`; `table`, the finalists; and `trials`, all that were tried."""

    def __init__(
        self, rules: list[str], targets: list[Target], tried: list[Measured], finalists: list[Measured], whole: bool
    ) -> None:
        self.rules, self.targets, self._tried, self._whole = rules, targets, list(tried), whole
        self.confirmed = bool(finalists)
        """Whether the figures come from fresh deals. They do unless the search was stopped."""
        self._ranked = sorted(finalists or tried, key=Measured.rank)[:5]
        self._top = self._ranked[0]
        self.best: Game = self._top.runs.game
        self.statuses = {t.name: t.status(estimate) for t, estimate in zip(targets, self._top.estimates, strict=True)}
        self.reached = self.confirmed and set(self.statuses.values()) == {"met"}

    def _frame(self, variants: list[Measured]) -> pd.DataFrame:
        rows = []
        for variant in variants:
            row = {rule: value_of(variant.runs.game, rule) for rule in self.rules} | {"games": len(variant.runs)}
            for target, estimate in zip(self.targets, variant.estimates, strict=True):
                name = f"mean {target.name}" if target.name in row else target.name
                row |= dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=False))
            rows.append(row | {"miss": variant.miss})
        return pd.DataFrame(rows)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self._frame(self._ranked)

    @cached_property
    def trials(self) -> pd.DataFrame:
        return self._frame(self._tried)

    def _figure(self, variant: Measured, at: int) -> str:
        return figure(variant.estimates[at].value, self.targets[at].is_share(variant.runs)) + self._doubt(variant, at)

    def _doubt(self, variant: Measured, at: int) -> str:
        estimate, is_share = variant.estimates[at], self.targets[at].is_share(variant.runs)
        return f" (probably {span(estimate, is_share)})" * (estimate.low < estimate.high)

    def _metric(self, target: Target) -> str:
        return next((each for each in self._top.runs.measures if each == target.name), target.name)

    def _said(self, variant: Measured) -> str:
        has_tables = any(rule in self.best.rules and self.best.rules[rule].read for rule in self.rules)
        return variant.name if has_tables else setting(variant.runs.game, *self.rules, in_words=True)

    @property
    def _fairness(self) -> Finding | None:
        """The answer, if even seats were all that was asked for."""
        if not self.confirmed or [(each.name, each.aim) for each in self.targets] != [(SEAT_GAP, 0)]:
            return None
        others = [each for each in self._ranked if each is not self._top]
        rivals = [each for each in others if not self._top.runs._is_fairer_than(each.runs, len(others))]
        return fairest(self._said(self._top), list(map(self._said, rivals)))

    @property
    def _lead(self) -> str:
        best = self._said(self._top)
        missed = [subject(self._metric(target)) for target in self.targets if self.statuses[target.name] == "missed"]
        if not self.confirmed:
            return f"The nearest so far is with {best}, but the search has not ended"
        if fairness := self._fairness:
            return fairness.text
        if missed:
            wish = "The targets" if len(self.targets) > 1 else "The target"
            how = "cannot be reached with these values" if self._whole else "could not be reached by any values tried"
            return f"{wish} {how}; the nearest is with {best}" + f", which misses on {listed(missed)}" * (
                len(self.targets) > 1
            )
        aim = "every target" if len(self.targets) > 1 else "the target"
        smallest = ". That is the smallest change found that does" * (
            sum(each.is_met for each in self._tried) > 1 and self._top.change > 0
        )
        if self.reached:
            return f"With {best}, the game meets {aim}{smallest}"
        return f"With {best}, the game comes near {aim}, but it takes more games to tell whether it gets there"

    def found(self) -> list[Finding]:
        runs, fairness = self._top.runs, self._fairness
        is_close = fairness is not None and fairness.wants_time
        lines: list[str | Finding] = [Finding(self._lead + ".", MORE_TIME if is_close else "answer")]
        for at, target in enumerate(self.targets):
            is_share = target.is_share(runs)
            found = stated(self._metric(target), self._top.estimates[at].value, is_share) + self._doubt(self._top, at)
            _, low, high, _ = self._top.estimates[at]
            is_unsure = self.statuses[target.name] == "met" and (low < target.low or high > target.high)
            doubt = " It takes more games to be sure of that." * is_unsure
            lines.append(
                f"With {self._said(self._top) if is_close else 'that'}, {found}; you asked for {target.wanted(is_share)}.{doubt}"
            )
        is_missed = self.confirmed and "missed" in self.statuses.values() and any(t.aim != 0 for t in self.targets)
        lines += ["Try a wider range of values, or vary another rule."] * is_missed
        tried = f"It tried {'all ' * self._whole}{counted(len(self._tried), 'version')} of the rules with {runs.lineup}"
        again = f", and played the best {len(self._ranked)} again on {len(runs):,} fresh deals" * self.confirmed
        return findings_of(*lines, source=f"{tried}{again}.", cautions=runs.doubts)

    def readable(self) -> pd.DataFrame:
        places = range(len(self.targets))
        rows = [
            [capital(self._said(variant)), *(self._figure(variant, at) for at in places)] for variant in self._ranked
        ]
        return pd.DataFrame(rows, columns=["Variant", *(capital(target.title) for target in self.targets)])

    def _chart(self, at: int) -> Plot:
        """Against the rule if there is only one, and otherwise in the order tried."""
        target, rule = self.targets[at], self.rules[0]
        order: dict[str, Any] = {variant.name: place for place, variant in enumerate(self._tried, 1)}
        by_rule = len(self.rules) == 1
        if by_rule:
            order = {each.name: value_of(each.runs.game, rule) for each in self._tried}
            order = (
                order
                if all(map(is_number, order.values()))
                else {
                    name: shown(each) if isinstance(each, bool) else name.removeprefix(f"{rule}=")
                    for name, each in order.items()
                }
            )
        series = []
        groups = [
            ("Tried", self._tried, BASELINE, ""),
            ("On fresh deals", self._ranked * self.confirmed, ACCENT, _FRESH),
        ]
        for name, variants, colour, suffix in (group for group in groups if group[1]):
            x = [order[each.name] for each in variants]
            value, low, high, _ = zip(*(each.estimates[at] for each in variants), strict=True)
            names = [each.name for each in variants]
            ends = (low, high) if suffix else (None, None)
            series.append(
                Series(name, x, value, ends[0], ends[1], [0] * len(x), colour, names, sides=[n + suffix for n in names])
            )
        is_share, axis = (
            target.is_share(self._top.runs),
            title_of(self.best, rule) if by_rule else "Variants, in the order tried",
        )
        caption = f"{counted(len(self._tried[0].runs), 'game')} of each · {self._top.runs.lineup}"
        band = (target.low, target.high, f"wanted: {target.wanted(is_share)}")
        return Plot(self._lead, caption, "dots", series, axis, capital(target.title), is_share, band=band)

    def charts(self) -> Charts:
        return {target.name: partial(self._chart, at) for at, target in enumerate(self.targets)}

    def open(self, game: int, side: str = "") -> Playthrough:
        variants = {"": self._top} | {variant.name: variant for variant in self._tried}
        variants |= {variant.name + _FRESH: variant for variant in self._ranked}
        return look_up("variant", side, variants).runs.replay(game)
