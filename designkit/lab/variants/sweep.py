"""One or two rules over a grid of values."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import SettingError, look_up
from designkit.base.words import capital, counted, seat_name, spoken
from designkit.bots import Lineup
from designkit.bots.kept import adapting
from designkit.draw.palette import seat_colour
from designkit.draw.plots import Chart, Heat, Plot, Series
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.metrics import require_metric
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.lab.study import Stream, quiet_study, together
from designkit.lab.variants.variations import grid_of, is_number, labels_of, setting, title_of, value_of, variants_in
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.results.figures import figure, gain_in_words, more_or_less, probably, span, stated, subject
from designkit.results.findings import Caption, Finding, are_repetitions, doubts_of, fairest, findings_of
from designkit.results.metrics import ROUNDS, SEAT_GAP, Metric
from designkit.rules.game import Game

Places = tuple[int, ...]
_UNKNOWN = stats.Estimate(np.nan, np.nan, np.nan)


class Sweep(Result):
    """What `sweep` returns. `runs` has each variant's games, under a name such as "capacity=8"."""

    def __init__(
        self,
        grid: Mapping[str, list[Any]],
        jobs: Mapping[Places, Job],
        left_out: list[str],
        metric: str,
        cut: bool,
        base: Game | None = None,
    ) -> None:
        self.grid, self.metric, self._left_out = grid, metric, left_out
        self._base = base = base or next(iter(jobs.values())).match.game
        self._titles = [title_of(base, name) for name in grid]
        self._labels = [labels_of(base, name, values) for name, values in grid.items()]
        self._names = {places: setting(job.match.game, *grid, grid=grid, base=base) for places, job in jobs.items()}
        self._said = {
            self._names[places]: setting(job.match.game, *grid, grid=grid, base=base, in_words=True)
            for places, job in jobs.items()
        }
        games = min(job.size for job in jobs.values())
        self._at = {places: Runs(job, games, cut) for places, job in jobs.items()}
        self.runs = {self._name(places): runs for places, runs in self._at.items()}
        self._is_share = {name: share for runs in self._at.values() for name, (_, share) in runs.measures.items()}
        self._is_share |= {Metric(metric): metric == SEAT_GAP} if metric in (ROUNDS, SEAT_GAP) else {}
        if not any(job.is_partial for job in jobs.values()):  # An unknown one is refused here, not when it is shown.
            look_up("metric", metric, self._is_share)

    def _name(self, places: Places) -> str:
        return self._names.get(places, "Left out")

    def _estimate(self, places: Places, metric: str) -> stats.Estimate:
        runs = self._at.get(places)
        if runs is not None and (metric in runs.measures or metric == SEAT_GAP):
            return runs.estimate(metric)
        known = next(each for each in self._is_share if each == metric)
        if runs is None or not known.never_came_in(runs.measures):
            return _UNKNOWN
        return stats.wilson(0, len(runs), runs.z) if self._is_share[metric] else stats.Estimate(0, 0, 0)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a variant: its rules, then each metric's mean, with `_low` and `_high` ends of its 95% interval."""
        rows = []
        for places, runs in self._at.items():
            row = {name: value_of(runs.game, name) for name in self.grid} | {"games": len(runs)}
            for metric in self._is_share:
                name = f"mean {metric}" if metric in row else metric
                row |= dict(zip((name, f"{name}_low", f"{name}_high"), self._estimate(places, metric), strict=False))
            rows.append(row)
        return pd.DataFrame(rows)

    @property
    def fairest(self) -> Game:
        """The variant with the least gap between its best seat and its worst."""
        return min(self._at.values(), key=lambda runs: runs.seat_gap).game

    def _fairness(self) -> list[Finding]:
        gaps = {name: runs.estimate(SEAT_GAP) for name, runs in self.runs.items()}
        least = gaps[name := min(gaps, key=lambda name: gaps[name].value)]
        best, others = self.runs[name], [other for other in gaps if other != name]
        rivals = [other for other in others if not best._is_fairer_than(self.runs[other], len(others))]
        detail = f"With {self._said[name]}, the best seat {gain_in_words(least.value, True)} than the worst ({probably(least, True)})"
        detail += "." if least.low > 0 else ", which could be chance."
        most = gaps[worst := max(gaps, key=lambda name: gaps[name].value)]
        detail += f" With {self._said[worst]} it wins {more_or_less(most.value, True)} than the worst." * (
            most.low > least.high
        )
        detail += " None of these values makes the seats even." * all(each.low > 0 for each in gaps.values())
        lines = [fairest(self._said[name], [self._said[other] for other in rivals], best.game), Finding(detail)]
        if rivals and any(self.runs[other].game == self._base for other in others if other not in rivals):
            better = f"Even so, the seats are clearly fairer with {self._said[name]} than they are now."
            lines.append(Finding(better, change=best.game))
        return lines

    def _finding(self, metric: str) -> Finding:
        if metric == SEAT_GAP:
            return self._fairness()[0]
        is_share = look_up("metric", metric, self._is_share)
        known = {at: value for at in self._at if (value := self._estimate(at, metric).value) == value}
        least, most = min(known, key=known.__getitem__), max(known, key=known.__getitem__)
        ends = [figure(known[at], is_share) for at in (least, most)]
        metric = next(each for each in self._is_share if each == metric)
        usual = stated(metric, known[least], is_share)
        if known[least] == known[most]:
            return Finding(f"Whichever value is used, {usual}", "no change")
        low, high = (self._at[at].measures.get(metric, (np.zeros(len(self._at[at])),))[0] for at in (least, most))
        gap = self._at[most].difference(high - low, is_share)
        if gap.p * len(known) * (len(known) - 1) / 2 > stats.ALPHA:
            return Finding(
                f"These values make no clear difference to {subject(metric)}: {usual} at the least and {ends[1]} at the "
                "most, which could be chance",
                "no change",
            )
        first, last = (self._said[self._name(at)] for at in (least, most))
        return Finding(f"With {first}, {usual}; that rises to {ends[1]} with {last}", "change")

    @cached_property
    def _changed(self) -> list[str]:
        """The metric that was asked for, if the values move it; or else those that they do move, who wins first."""
        if self.metric == SEAT_GAP or self._finding(self.metric).kind == "change":
            return [self.metric]
        moved = [each for each in self._is_share if self._finding(each).kind == "change"]
        wins = [each for each in moved if each.kind == "seat wins"]
        return [*wins[:1], *(each for each in moved if each not in wins)]

    @property
    def _caption(self) -> Caption:
        runs = next(iter(self._at.values()))
        unfinished = sum(runs.unfinished for runs in self._at.values())
        return Caption(
            f"{counted(len(runs), 'game')} of each", runs.lineup, f"{unfinished:,} unfinished" * bool(unfinished)
        )

    def found(self) -> list[Finding]:
        source = f"From {counted(len(self._at), 'version')} of the rules, on the same deals: {self._caption.in_words(', with ')}."
        lead = self._finding(self._changed[0] if self._changed else self.metric)
        lines: list[str | Finding] = [lead._replace(text=f"{lead}.", kind=lead.kind if lead.wants_time else "answer")]
        if lead.kind == "change" and self.metric != SEAT_GAP and not are_repetitions(self._at.values()):
            lines.append("The other values fall between these two, whose gap is more than chance.")
        if self._changed[:1] not in ([], [self.metric]):
            lines += [f"{self._finding(each)}." for each in (self.metric, *self._changed[1:3])]
        if self.metric == SEAT_GAP:
            lines += self._fairness()[1:]
        elif any(each.kind == "seat wins" and self._finding(each).kind == "change" for each in self._is_share):
            best, detail, *better = self._fairness()
            lines += [best._replace(text=f"{best}. {detail}"), *better] * ("players" not in self.grid)
        return findings_of(*lines, source=source, cautions=[*doubts_of(self._at.values()), *self._left_out[:3]])

    def readable(self) -> pd.DataFrame:
        rows, is_share = [], self._is_share[self.metric]
        for places in self._at:
            estimate = self._estimate(places, self.metric)
            values = [labels[at] for labels, at in zip(self._labels, places, strict=True)]
            rows.append([*values, figure(estimate.value, is_share), span(estimate, is_share)])
        return pd.DataFrame(rows, columns=[*self._titles, capital(spoken(self.metric)), "95% interval"])

    def _typical(self, places: Places, metric: str) -> int | None:
        """A game near the average, or for a share, one in which it happened."""
        if places not in self._at or metric not in self._at[places].measures:
            return 0 if places in self._at and metric == SEAT_GAP else None
        values, is_share = self._at[places].measures[metric]
        return int(np.nanargmax(values) if is_share else np.nanargmin(np.abs(values - np.nanmean(values))))

    def _series(self, name: str, metric: str, rest: Places = (), colour: str | None = None) -> Series:
        values = next(iter(self.grid.values()))
        on_a_scale = all(map(is_number, values))
        order = sorted(range(len(values)), key=lambda at: values[at] if on_a_scale else at)
        line = [(at, *rest) for at in order]
        mean, low, high, _ = zip(*(self._estimate(places, metric) for places in line), strict=True)
        names, games = [self._name(places) for places in line], [self._typical(places, metric) for places in line]
        x = [values[at] if on_a_scale else self._labels[0][at] for at in order]
        return Series(name, x, mean, low, high, games, colour, names, sides=names)

    def _lines(self, title: str, series: list[Series], axis: str, is_share: bool) -> Plot:
        rule, values = self._titles[0], next(iter(self.grid.values()))
        kind: Any = "lines" if all(map(is_number, values)) else "bars"
        return Plot(title, self._caption, kind, series, rule, axis, is_share)

    def _curve(self, metric: str) -> Plot:
        if len(self.grid) == 1:
            series = [self._series("", metric)]
        else:
            rule = f"{self._titles[1]} "
            series = [self._series(rule + label, metric, (at,)) for at, label in enumerate(self._labels[1])]
        return self._lines(self._finding(metric).text, series, capital(spoken(metric)), self._is_share[metric])

    def _wins(self, metrics: list[Metric]) -> Plot:
        series = [self._series(seat_name(seat), name, colour=seat_colour(seat)) for seat, name in enumerate(metrics)]
        return self._lines(self._fairness()[0].text, series, "Share of games won", True)

    def _heat(self, metric: str) -> Heat:
        (across, down), (columns, rows) = self._titles, self._labels
        cells = [[(x, y) for x in range(len(columns))] for y in range(len(rows))]
        return Heat(
            self._finding(metric).text,
            self._caption,
            [[self._estimate(places, metric).value for places in row] for row in cells],
            columns,
            rows,
            across,
            down,
            self._is_share[metric],
            [[self._typical(places, metric) for places in row] for row in cells],
            [[self._name(places) for places in row] for row in cells],
        )

    def charts(self) -> Charts:
        draw = self._curve if len(self.grid) == 1 else self._heat
        charts: dict[str, Callable[[], Chart]] = {
            each: partial(draw, each) for each in [*self._changed[:1], self.metric]
        }
        seats = [metric for metric in self._is_share if metric.kind == "seat wins"]
        if len(self.grid) == 2:
            charts["lines"] = partial(self._curve, self.metric)
        elif seats:
            charts["wins"] = partial(self._wins, seats)
        return charts | {metric: partial(draw, metric) for metric in self._is_share if metric not in charts}

    def open(self, game: int, side: str = "") -> Playthrough:
        return look_up("variant", side, self.runs).replay(game)


@quiet_study
def sweep(
    session: Session,
    game: Game,
    values: Mapping[str, Iterable[Any]],
    games: int = 1000,
    bots: Lineup = "random",
    seed: int | None = 1,
    *,
    metric: str = "turns",
    workers: Any = None,
    max_turns: int | None = None,
    rotate: bool = False,
    progress: bool = True,
) -> Stream[Sweep]:
    """Plays `games` games of every combination of the values, on the same deals. `metric` leads the verdict,
    unless only others move.

    With "seat gap" as the `metric`, it names the values at which the seats are fairest, or says that none clearly is.
    `values` has a list for each rule that is to vary. `game`, `bots`, `seed`, `workers`, `max_turns`, `rotate` and
    `progress` are as for `simulate`.
    """
    grid, seed = grid_of(game, values), fresh_seed(seed)
    if len(grid) > 2:
        raise SettingError(f"A sweep takes one or two rules, not {len(grid)}. For more, use dk.tune or dk.sensitivity.")
    variants = variants_in(game, grid)
    left_out = [f"Left out: {reason}" for reason in dict.fromkeys(variants.values()) if isinstance(reason, str)]
    jobs = {
        places: Job.of(variant, games, adapting(bots, game), seed, max_turns, rotate)
        for places, variant in variants.items()
        if isinstance(variant, Game)
    }
    if metric != SEAT_GAP:
        require_metric(metric, list(jobs.values()))
    return together(session, list(jobs.values()), partial(Sweep, grid, jobs, left_out, metric, base=game))
