"""Which guesses the conclusions rest on: each doubtful rule, turned to its other values."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import SettingError, look_up
from designkit.base.words import capital, counted, listed, spoken
from designkit.bots import Lineup
from designkit.bots.kept import adapting
from designkit.draw.palette import ACCENT, BASELINE
from designkit.draw.plots import Plot, Series
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.metrics import require_metric
from designkit.lab.result import Charts, Result
from designkit.lab.study import Stream, quiet_study, together
from designkit.lab.variants.comparison import Comparison
from designkit.lab.variants.variations import other_values, rule_named, setting, value_of
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.results.figures import figure, gap, moved, size_of, subject
from designkit.results.findings import Finding, doubts_of, findings_of
from designkit.results.metrics import ROUNDS, Metric
from designkit.rules.game import Game
from designkit.rules.referee import require_game

_MOST_BARS = 30


class Sensitivity(Result):
    """What `sensitivity` returns. `comparisons` has each change against the game, under a name such as "colours=7"."""

    def __init__(self, base: Job, jobs: list[tuple[str, Job]], untried: list[str], metric: str, cut: bool) -> None:
        self.game, self.metric, self.untried = base.match.game, metric, untried
        self._rules = {setting(job.match.game, rule): rule for rule, job in jobs}
        self.comparisons = {name: Comparison(base, job, cut) for name, (_, job) in zip(self._rules, jobs, strict=True)}
        self.base = min((comparison.a for comparison in self.comparisons.values()), key=len)
        if not base.is_partial:  # An unknown one is refused here, not when it is shown.
            self.base.estimate(metric)

    def effects(self, metric: str) -> pd.DataFrame:
        """`table`, for any metric."""
        self.base.estimate(metric)
        rows, p_values = {}, []
        for name, comparison in self.comparisons.items():
            if metric in (*comparison.metrics, ROUNDS):
                rule, change = self._rules[name], comparison.estimate(metric)
                before, value = comparison.a.estimate(metric).value, value_of(comparison.b.game, rule)
                rows[name] = (rule, rule_named(self.game, rule).mark, value, before, before + change.value, *change[:3])
                p_values.append(change.p)
        columns = ["rule", "mark", "value", "a", "b", "difference", "low", "high"]
        table = pd.DataFrame.from_dict(rows, orient="index", columns=columns).assign(clear=stats.holm(p_values))
        return table.rename_axis("change").sort_values("difference", key=abs, ascending=False, kind="stable")

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a change, largest effect first: rule, mark, value, a, b, difference, low, high and clear."""
        return self.effects(self.metric)

    def _finding(self, metric: str) -> str:
        table, is_share = self.effects(metric), self.base.measures[metric][1]
        metric = next((each for each in self.base.measures if each == metric), metric)
        if not table.clear.any():
            return f"None of these rules clearly changes {subject(metric)}"
        change, row = next(table[table.clear].iterrows())
        return (
            f"The rule that matters most to {subject(metric)} is {spoken(row.rule)}: with {self.comparisons[change].change}, "
            + moved(metric, row.a, row.b, is_share)
        )

    def found(self) -> list[Finding]:
        table, lines = self.table, [self._finding(self.metric) + "."]
        matter = list(dict.fromkeys(table.rule[table.clear]))
        rest = table[~table.rule.isin(matter)]
        if matter:
            names = listed(map(spoken, matter), most=8)
            lines.append(
                f"It clearly depends on {names}, so decide on {'those' if matter[1:] else 'that'} before you trust the figure."
            )
        if len(rest) and np.isfinite(missed := max(-rest.low.min(), rest.high.max())):
            is_share, names = self.base.measures[self.metric][1], listed(map(spoken, rest.rule.unique()), "or", 8)
            unit = " in 100" if is_share else " turns" * (self.metric == "turns")
            by = f"moves it by no more than about {size_of(missed, is_share)}{unit}"
            lines.append(f"Changing {names} {by if missed else 'does not move it at all'}.")
        wins = Metric.seat_wins(0)
        if wins != self.metric and wins in self.base.measures:  # Fewer seats each win more, which is no news.
            seats = self.effects(wins).query("clear and rule != 'players'")
            for row in seats[:1].itertuples():
                effect = f"with {self.comparisons[row.Index].change}, {moved(wins, row.a, row.b, True)}"
                lines.append(f"Who wins depends on {spoken(row.rule)}: {effect}.")
        if self.untried:
            lines.append(f"Not tried, since they have no other values to hand: {listed(map(spoken, self.untried))}.")
        source = f"From {counted(len(self.base), 'game')} for each change, on the same deals, with {self.base.lineup}."
        cautions = doubts_of([self.base, *(each.b for each in self.comparisons.values())])
        return findings_of(*lines, source=source, cautions=cautions)

    def readable(self) -> pd.DataFrame:
        is_share = self.base.measures[self.metric][1]
        rows = [
            (
                capital(self.comparisons[row.Index].change),
                row.mark,
                figure(row.b, is_share),
                gap(row.difference, is_share, True),
            )
            + (
                f"{gap(row.low, is_share, True)} to {gap(row.high, is_share, True)}",
                "Clear" if row.clear else "Could be chance",
            )
            for row in self.table.itertuples()
        ]
        columns = ["Change", "Mark", capital(spoken(self.metric)), "Difference", "95% interval", "Finding"]
        return pd.DataFrame(rows, columns=columns)

    def _tornado(self, metric: str) -> Plot:
        whole, (_, is_share) = self.effects(metric), self.base.measures[metric]
        table, names = whole[:_MOST_BARS], list(whole.index[:_MOST_BARS])
        games = [int(np.nanargmax(np.abs(self.comparisons[name].differences(metric)))) for name in names]
        colours = [ACCENT if clear else BASELINE for clear in table.clear]
        ends = [table[column].tolist() for column in ("difference", "low", "high")]
        series = Series(
            "",
            [capital(self.comparisons[name].change) for name in names],
            ends[0],
            ends[1],
            ends[2],
            games,
            colours,
            sides=names,
        )
        caption = f"{self.base.caption} · grey could be chance" + f" · the largest {_MOST_BARS}" * (
            len(whole) > _MOST_BARS
        )
        now = (0, f"now {figure(self.base.estimate(metric).value, is_share)}")
        return Plot(self._finding(metric), caption, "rows", [series], "", f"Change in {spoken(metric)}", is_share, now)

    def charts(self) -> Charts:
        return {metric: partial(self._tornado, metric) for metric in dict.fromkeys([self.metric, *self.base.measures])}

    def open(self, game: int, side: str = "") -> Playthrough:
        return look_up("change", side, self.comparisons).b.replay(game)


@quiet_study
def sensitivity(
    session: Session,
    game: Game,
    games: int = 500,
    bots: Lineup = "random",
    seed: int | None = 1,
    *,
    rules: Iterable[str] | None = None,
    metric: str = "turns",
    workers: Any = None,
    max_turns: int | None = None,
    progress: bool = True,
) -> Stream[Sensitivity]:
    """Turns each assumed, repaired or idea rule to its other values; a number goes a third down and a third up.

    A game with no such marks has all its rules turned. `rules` names others, and `metric` leads the verdict.
    `game`, `games`, `bots`, `seed`, `workers`, `max_turns` and `progress` are as for `simulate`.
    """
    doubtful = [name for name, rule in require_game(game).rules.items() if rule.mark != "stated"]
    names = doubtful or list(game.rules) if rules is None else [rules] if isinstance(rules, str) else list(rules)
    values = {name: other_values(game, name) for name in names if rule_named(game, name)}
    if isinstance(bots, list | tuple):  # A bot for each seat fits one number of seats.
        values.pop("players", None)
    if not any(values.values()):
        raise SettingError(f"{game} has no rule with other values to try. Declare some with dk.rule(), or name them.")
    bots = adapting(bots, game)
    base = Job.of(game, games, bots, fresh_seed(seed), max_turns)
    require_metric(metric, [base])
    jobs = [
        (name, Job.of(game.but(**{name: value}), games, bots, base.match.seed, max_turns))
        for name, others in values.items()
        for value in others
    ]
    untried = [name for name, others in values.items() if not others]
    return together(session, [base, *(job for _, job in jobs)], partial(Sensitivity, base, jobs, untried, metric))
