"""Two variants on the same deals: what changed, and how sure we are."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from designkit import stats
from designkit.base import arrays
from designkit.base.errors import SettingError, suggest
from designkit.base.words import capital, counted, number, percent, spoken
from designkit.draw.palette import ACCENT, BASELINE
from designkit.draw.plots import Chart, Plot, Series
from designkit.play.poke import rule_changes
from designkit.results import charts as run_charts
from designkit.results.figures import amount, figure, gap, moved, signed, size_of
from designkit.results.findings import CARD_CHANGED, Finding, Verdict, are_repetitions, findings_of
from designkit.results.metrics import ROUNDS, Measures, Metric
from designkit.results.records import Records
from designkit.rules.cell_rules import tables_of
from designkit.rules.state import UNFINISHED

R = TypeVar("R", bound=Records)
_NOTICEABLE = 0.25
"""In standard deviations from game to game."""


class Row(NamedTuple):
    a: float
    b: float
    difference: float
    low: float
    high: float
    clear: bool


def paired(a: Records, b: Records) -> dict[Any, tuple[Any, Any, bool]]:
    """The metrics that both runs have, game by game. A category that one run never met counts as never."""
    pairs = Measures()
    for metric in dict.fromkeys([*a.measures, *b.measures]):
        known = [runs.measures.get(metric) for runs in (a, b)]
        if all(metric in runs.measures or metric.never_came_in(runs.measures) for runs in (a, b)):
            first, second = (measure[0] if measure else arrays.floats([0.0] * len(a)) for measure in known)
            pairs[metric] = (first, second, all(measure[1] for measure in known if measure))
    pairs.rounds = lambda: (a.measures[ROUNDS][0], b.measures[ROUNDS][0], False)
    return pairs


class Change(Verdict, Generic[R]):
    """From `a` to `b`. `Comparison` adds DataFrames, files and the rest that a page cannot have."""

    def __init__(self, a: R, b: R) -> None:
        self.a, self.b = a, b
        self.remarks: list[str] = []
        self.change = rule_changes(a.game, b.game)
        self._names = {"a": f"Before: {rule_changes(b.game, a.game)}", "b": f"After: {self.change}"}
        if max(map(len, self._names.values())) >= 40:  # A legend would cut them off, perhaps where they differ.
            self._names = {"a": "Before", "b": "After"}

    @cached_property
    def _pairs(self) -> dict[Any, tuple[Any, Any, bool]]:
        return paired(self.a, self.b)

    @cached_property
    def metrics(self) -> list[Metric]:
        return [metric for metric, (a, b, _) in self._pairs.items() if len(arrays.known(arrays.minus(b, a)))]

    def estimate(self, metric: str) -> stats.Estimate:
        """Of b less a, game by game."""
        if metric not in self._pairs:
            self.b.require_payoffs(metric)
            raise SettingError(f'There is no metric "{metric}". {suggest(metric, self.metrics)}')
        return self.b.difference(self.differences(metric), self._pairs[metric][2])

    def differences(self, metric: str) -> Any:
        a, b, _ = self._pairs[metric]
        return arrays.minus(b, a)

    @cached_property
    def rows(self) -> dict[Metric, Row]:
        """Each side's mean is of the games in which both have the metric."""
        estimates, rows = list(map(self.estimate, self.metrics)), {}
        for metric, estimate, clear in zip(
            self.metrics, estimates, stats.holm([each.p for each in estimates]), strict=True
        ):
            a, b, _ = self._pairs[metric]
            means = [arrays.mean(arrays.each(lambda own, other: own + 0 * other, *pair)) for pair in ((a, b), (b, a))]
            rows[metric] = Row(means[0], means[1], *estimate[:3], clear)
        return rows

    def _effect(self, metric: Metric) -> float:
        """The difference, in units of how much the metric varies from game to game."""
        a, b, _ = self._pairs[metric]
        both = [arrays.known(a), arrays.known(b)]
        centre = sum(map(arrays.total, both)) / (size := sum(map(len, both)))
        spread = math.sqrt(sum(arrays.squares(side, centre) for side in both) / size)
        return abs(self.rows[metric].difference) / (spread or 1)

    def _weight(self, metric: Metric) -> float:
        """Whether a game ends matters most, then who wins and how long it takes. Fewer seats each win more, which is no news."""
        if metric.kind == "category" and metric.of == "ending" and metric.category in (UNFINISHED, "stalemate"):
            return 5
        if metric.is_wins:
            return 3 if self.a.game.players == self.b.game.players else 0
        return 2.5 if metric == "turns" else 1.5 if metric == "score" or metric.of == "ending" else 1

    @cached_property
    def ranked(self) -> list[Metric]:
        """The clear changes, the one that matters most first. Of two that mirror each other, the one that rose.

        A noticeable change in who wins, or in whether games end, comes before any other, however large.
        """
        clear = [metric for metric in self.metrics if self.rows[metric].clear]

        def rank(metric: Metric) -> tuple[bool, float, bool]:
            weight, effect = self._weight(metric), self._effect(metric)
            decides = weight >= 3 and metric.kind != "seat score" and effect >= _NOTICEABLE
            return not decides, -round(weight * effect, 6), self.rows[metric].difference < 0

        return sorted(clear, key=rank)

    @property
    def headline(self) -> Metric | None:
        """The metric whose change matters most, or None if none is clear."""
        return next(iter(self.ranked), None)

    @property
    def _length(self) -> str:
        """Nothing, where the change has no say in it."""
        turns = self.rows[Metric("turns")]
        if turns.clear:
            way = "longer" if turns.difference > 0 else "shorter"
            return f"a game is {counted(abs(turns.difference), 'turn')} {way}: {self._from_to(Metric('turns'), ' turns')}{self._in_rounds}"
        missed = max(-turns.low, turns.high)
        is_told = 0.05 <= missed < math.inf
        return f"the length is the same, to within about {counted(missed, 'turn')}" if is_told else ""

    def _from_to(self, metric: Metric, unit: str = "") -> str:
        row, is_share = self.rows[metric], self._pairs[metric][2]
        return (
            f"{figure(row.b, is_share)}{unit}, {'up' if row.difference > 0 else 'down'} from {figure(row.a, is_share)}"
        )

    def _how_sure(self, metric: Metric) -> str:
        row, is_share = self.rows[metric], self._pairs[metric][2]
        low, high = (size_of(end, is_share) for end in sorted((abs(row.low), abs(row.high))))
        unit = (
            " turns"
            if metric == "turns"
            else " games in 100" * (is_share and (metric.is_wins or metric.of == "ending"))
        )
        unit = unit or " in 100" * is_share
        return f"That is more than chance: the change is probably {low} to {high}{unit}." * (
            low != high and row.low * row.high > 0
        )

    def _headline(self, metric: Metric | None) -> str:
        if metric is None:
            if self._effect(largest := max(self.metrics, key=self._effect)) < 2 * _NOTICEABLE:
                return f"With {self.change}, nothing that was measured clearly changes. More games may show a small change."
            doubt = (
                "bots that were trained apart disagree" if self.b._trainings is not None else "the games are too few"
            )
            return f"With {self.change}, nothing is sure. It seems that {self.moved(largest)}, but {doubt}."
        if metric == "turns":
            return f"With {self.change}, {self._length}."
        words, by = self.moved(metric), self.rows[metric].difference
        if metric == "score":
            words = f"players score {amount(by, False)} {'more' if by > 0 else 'less'}: {self._from_to(metric)}"
        return f"With {self.change}, {words}."

    def found(self) -> list[Finding]:
        source = f"From {counted(len(self.a), 'game')} each way, on the same deals, with {self.b.lineup}."
        cautions: list[str | Finding] = [*self.a.doubts, *self.b.doubts, *self._shared_code, *self.remarks]
        return findings_of(*self._lines(), self._cards, source=source, cautions=cautions)

    @property
    def _cards(self) -> Finding:
        before, after = tables_of(self.a.game), tables_of(self.b.game)
        words = "This does not show whether a changed card is now fair: see Strong and weak cards, in the Workbench."
        is_changed = any(before.get(name, table) != table for name, table in after.items())
        return Finding(words * is_changed, CARD_CHANGED)

    def _lines(self) -> list[str]:
        top, rest = self.headline, self.ranked[1:]
        withheld = self.b.contradiction or self.a.contradiction  # Who wins may be all that has changed.
        if not withheld and not any(arrays.squares(self.differences(each)) for each in self.metrics):
            why = "Perhaps the rule never comes into play for these bots: try a larger change, or better bots."
            return [f"With {self.change}, every game comes out just as before.", why * (self.a.game != self.b.game)]
        lines = [withheld, self._headline(top) * (top is not None)] if withheld else [self._headline(top)]
        lines += [self._how_sure(top)] if top and not are_repetitions([self.a, self.b]) else []
        if top != "turns" and (length := self._length):
            lines.append(capital(length) + ".")
        if top and top.kind == "seat wins" and len(self.b.sides) == 2:  # What one side gains, the other loses.
            size = abs(self.rows[top].difference)
            rest = [
                each
                for each in rest
                if each.kind != top.kind or not math.isclose(abs(self.rows[each].difference), size)
            ]
        if clear := [metric for metric in rest if metric != "turns"]:
            more = f"; and {len(clear) - 4} more in the table" if len(clear) > 4 else ""
            lines.append(f"Other clear changes: {'; '.join(map(self.moved, clear[:4]))}{more}.")
        by_score = self.a.is_by_score and self.b.is_by_score
        unclear = [row for each, row in self.rows.items() if each.is_wins and (each.kind == "seat score") == by_score]
        if unclear and not any(row.clear for row in unclear):
            missed = max(max(-row.low, row.high) for row in unclear)
            what = f"which {'team' if self.b.game._has_teams else 'seat'} {'scores most' if by_score else 'wins'}"
            what = what if len(self.b.sides) > 1 else "the score" if by_score else "how often the game is won"
            is_vague = not math.isfinite(missed) or (not by_score and missed > 0.25)
            lines.append(
                f"There are too few games to tell whether it changes {what}."
                if is_vague
                else f"It makes no clear difference to {what}; any difference is probably under {amount(missed, not by_score)}."
            )
        lines += self._factions
        if (before := self.a.fair_share) != (now := self.b.fair_share):
            who = "side" if self.a.game._has_teams or self.b.game._has_teams else "seat"
            lines.append(f"A {who}'s fair share of the wins goes from {percent(before)} to {percent(now)} too.")
        return lines

    @property
    def _in_rounds(self) -> str:
        if not (self.a.has_rounds and self.b.has_rounds):
            return ""
        after, before = (number(runs.estimate(ROUNDS).value) for runs in (self.b, self.a))
        return f". That is {after} rounds in place of {before}" * (after != before)

    @property
    def _factions(self) -> list[str]:
        return []

    @property
    def _shared_code(self) -> list[str]:
        return []

    def moved(self, metric: Metric) -> str:
        return moved(metric, self.rows[metric].a, self.rows[metric].b, self._pairs[metric][2])

    def in_words(self) -> list[list[str]]:
        """The table, under its header."""
        rows = []
        for metric, row in self.rows.items():
            is_share = self._pairs[metric][2]
            finding = ("Higher" if row.difference > 0 else "Lower") if row.clear else "No clear difference"
            interval = f"{signed(row.low, is_share)} to {gap(row.high, is_share, True)}"
            before, after = figure(row.a, is_share), figure(row.b, is_share)
            rows.append(
                [capital(spoken(metric)), before, after, gap(row.difference, is_share, True), interval, finding]
            )
        return [["Metric", *self._names.values(), "Difference", "95% interval", "Finding"], *rows]

    def _differences(self) -> Plot:
        """Shares move in percentage points, and everything else in per cent of its old value."""
        scales = {metric: 1 if self._pairs[metric][2] else abs(row.a) for metric, row in self.rows.items()}
        series = []
        for clear, name, colour in ((True, "Clear", ACCENT), (False, "Could be chance", BASELINE)):
            metrics = [metric for metric, row in self.rows.items() if scales[metric] > 0 and row.clear == clear]
            widest = [arrays.largest_at(arrays.each(abs, self.differences(metric))) for metric in metrics]
            labels, notes = [capital(spoken(metric)) for metric in metrics], list(map(self.moved, metrics))
            ends = [
                [getattr(self.rows[metric], end) / scales[metric] for metric in metrics]
                for end in ("difference", "low", "high")
            ]
            series.append(Series(name, labels, ends[0], ends[1], ends[2], widest, colour, notes, "b"))
        title = f"With {self.change}, {len(self.ranked)} of {len(self.rows)} metrics clearly change"
        axis = "Change (for shares, in percentage points)"
        return Plot(title, run_charts.caption(self._sides), "ranges", series, "", axis, True, (0, ""))

    @property
    def _sides(self) -> dict[str, R]:
        return {"a": self.a, "b": self.b}

    def charts(self) -> Mapping[str, Callable[[], Chart]]:
        standard = run_charts.standard(self._sides, self._names)
        charts = {"turns": standard["turns"], "differences": self._differences} | standard
        first = self._chart_of(self.headline)
        first = first if first in charts else "differences"
        return {first: charts[first]} | charts

    def _chart_of(self, metric: Metric | None) -> str:
        if metric is None or metric.kind == "category":
            return "differences" if metric is None else "endings" if metric.of == "ending" else str(metric.of)
        return {"seat wins": "wins", "bot wins": "bots", "seat score": "score_by_seat"}.get(
            metric.kind, "scores" if metric == "score" else metric
        )
