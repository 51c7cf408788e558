"""What `balance` found, in words, a table and charts."""

import math
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import look_up
from designkit.base.words import capital, counted, listed, percent, spoken
from designkit.draw.palette import ACCENT, BASELINE, WARNING
from designkit.draw.plots import Plot, Series
from designkit.engine.session import Session
from designkit.lab.balance import examples
from designkit.lab.balance.appraisal import (
    FAIR,
    OUT_OF_REACH,
    STAPLE,
    STRONG,
    UNDECIDED,
    UNMEASURED,
    WEAK,
    Appraisal,
    staples_of,
)
from designkit.lab.balance.experiment import WEAK_BOTS, Experiment
from designkit.lab.balance.pairs import PairSearch, Synergy
from designkit.lab.balance.rows import cost_column
from designkit.lab.balance.words import (
    fair_in_words,
    nothing_measured,
    who_plays,
    worth_axis,
    worth_in_words,
    worth_table,
)
from designkit.lab.result import Charts, Result
from designkit.play.playthrough import Playthrough
from designkit.results.figures import better_or_worse
from designkit.results.findings import MORE_TIME, Caption, Finding, findings_of
from designkit.rules.game import Game

PAIR, _MOST_BARS, _MOST_TOLD = "pair", 40, 4
_COLOURS = {STRONG: WARNING, WEAK: "#3b7dd8", FAIR: ACCENT, STAPLE: "#8a63d2", UNDECIDED: BASELINE}


class Balance(Result):
    """What `balance` returns: `table`, `pairs`, and `replay(name)`."""

    def __init__(
        self,
        game: Game,
        rule: str,
        session: Session,
        experiment: Experiment | None,
        pairs: PairSearch | None = None,
        is_watched: bool = False,
    ) -> None:
        self.game, self.rule, self.interrupted = game, rule, session.is_stopped
        self._is_over = session.is_finished
        self._unmeasured, self._experiment = nothing_measured(session), experiment
        self.appraisals: dict[str, Appraisal] = {}
        self.synergies: dict[str, Synergy] = {}
        self._pairs_tried = (pairs.tried, pairs.possible) if pairs else (0, 0)
        if experiment:
            self._done = done = experiment.copy(is_watched)
            self.is_share, self.band, self.has_weak_bots = done.bench.is_share, done.band, done.has_weak_bots
            self.appraisals = {name: done.appraisal(name) for name in done.names}
            self.synergies = {" with ".join(each.names): each for each in (pairs.synergies(done) if pairs else ())}

    @cached_property
    def table(self) -> pd.DataFrame:
        """By name, the most worth first: `taken`, as a share of the chances; `worth`, `low`, `high`; `finding`, and a `note`.

        Worth is a side's share of the wins with it, less its share without; in a game judged by score, its lead. Rows that
        nobody chooses have no `taken`.
        """
        notes = {
            (one, finding): f"{words} with {other}"
            for pair in self.synergies.values()
            for one, other in permutations(pair.names)
            for finding, words in ((STRONG, "only"), (UNDECIDED, "too strong together"))
        }
        rows = {
            name: (
                self._done.usage.share_taken(name),
                *each.worth[:3],
                each.finding,
                notes.get((name, each.finding), each.note),
            )
            for name, each in self.appraisals.items()
        }
        table = pd.DataFrame.from_dict(rows, "index", columns=["taken", "worth", "low", "high", "finding", "note"])
        if rows and not self._done.having.is_chosen:
            del table["taken"]
        return table.rename_axis("name").sort_values("worth", ascending=False, kind="stable")

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Those that are strong only together: first, second, their `worth` with `low` and `high`, and each one's alone."""
        rows = [(*each.names, *each.together[:3], *each.alone) for each in self.synergies.values()]
        return pd.DataFrame(rows, columns=["first", "second", "worth", "low", "high", "first_alone", "second_alone"])

    def named(self, finding: str) -> list[str]:
        """The most marked first."""
        names = list(self.table.index[self.table.finding == finding])
        return names[::-1] if finding == WEAK else names

    def worth_of(self, name: str) -> stats.Estimate:
        """Of a row, or of a pair."""
        return self.appraisals[name].worth if name in self.appraisals else self.synergies[name].together

    @property
    def _paired(self) -> list[str]:
        return [name for each in self.synergies.values() for name in each.names]

    @cached_property
    def flaws(self) -> dict[str, str]:
        """Each row or pair with its finding, the one that matters most first. A pair speaks for its two rows.

        What is too strong comes before what is too weak, since it may be the cause of that.
        """
        paired = self._paired
        strong = dict.fromkeys(self.synergies, PAIR) | {n: STRONG for n in self.named(STRONG) if n not in paired}
        flaws = dict(sorted(strong.items(), key=lambda each: -self.worth_of(each[0]).value))
        return flaws | {name: kind for kind in (WEAK, OUT_OF_REACH) for name in self.named(kind) if name not in paired}

    def headline(self, name: str) -> str:
        if self.flaws[name] == PAIR:
            return f"{listed(self.synergies[name].names)} are too strong together"
        return f"{name} is {self.flaws[name]}"

    def evidence_for(self, name: str) -> str:
        """Of a flaw."""
        who = who_plays(self.game)
        if self.flaws[name] == OUT_OF_REACH:
            return f"In {counted(self._done.usage.games, 'game')}, {self.appraisals[name].note}."
        if self.flaws[name] == PAIR:
            pair = self.synergies[name]
            first, second = (better_or_worse(value, self.is_share) for value in pair.alone)
            return (
                f"A {who} {worth_in_words(pair.together, self.is_share, 'both', 'with neither')}. Beside having neither, "
                f"{pair.names[0]} alone gives {first}, and {pair.names[1]} alone {second}."
            )
        each, taken = self.appraisals[name], self._done.usage.share_taken(name)
        if order := str(each.having.own):
            words = f"A {who} that {order} {worth_in_words(each.worth, self.is_share)}."
        else:
            words = f"A {who} {worth_in_words(each.worth, self.is_share, name)}."
        habit = {0.0: "never take it", 1.0: "take it whenever they can"}.get(taken) or (
            taken > 0 and f"take it at {percent(taken)} of their chances"
        )
        if each.note:
            return f"{words} {capital(each.note)}."
        return words + f" Left to themselves, the bots {habit}." * bool(habit)

    def account_of(self, name: str) -> str:
        return f"{self.headline(name)}. {self.evidence_for(name)}"

    def _advice(self, name: str) -> str:
        """For the flaw that matters most."""
        kind, cost = self.flaws[name], spoken(cost_column(self.game.table(self.rule)) or "")
        if kind == PAIR:
            step = f"Try weakening what {listed(self.synergies[name].names)} do together"
        elif kind == OUT_OF_REACH:
            step = f"If you see no way to get {name} either, try making that easier"
        elif cost:
            step = f"Try a {'higher' if kind == STRONG else 'lower'} {cost} for {name}"
        else:
            step = f"Try making {name} {'less' if kind == STRONG else 'more'} useful to its owner"
        why = ", since what is too strong makes the rest look weaker" * bool(
            kind in (STRONG, PAIR) and self.named(WEAK)
        )
        return f"{step}, and then measure again{why}."

    def question_about(self, names: list[str]) -> str:
        """Of those that are too strong."""
        chosen = [name for name in names if self.flaws.get(name) == STRONG and self._done.usage.offered[name]]
        line = f"staples = {[*staples_of(self.game), *chosen[:1]]!r}".replace("'", '"')
        return (
            f"Is every seat meant to want {listed(chosen, 'or', _MOST_TOLD)}, because that is how the game is won? If so, name it "
            f"in the game's class, as in {line}."
        ) * bool(chosen)

    @property
    def suspects(self) -> list[str]:
        """The undecided rows whose estimates lie beyond a mark, the most worth first."""
        return [name for name in self.named(UNDECIDED) if self.band.excess(self.table.worth[name]) > 0]

    @property
    def suspicion(self) -> str:
        """Of the first that surely does some good."""
        names = [name for name in self.suspects if self.table.low[name] > 0 and name not in self._paired]
        return f"{names[0]} may be too strong, but there were too few games to be sure" if names else ""

    @property
    def _lead(self) -> str:
        if self.flaws:
            return self.headline(next(iter(self.flaws)))
        fair, every = len(self.named(FAIR)), len(self.table)
        if self.suspicion:
            return self.suspicion
        if not fair:
            return f"None of the {spoken(self.rule)} could be judged"
        if fair == every:
            return f"All {every} {spoken(self.rule)} are fair"
        return f"{fair} of the {every} {spoken(self.rule)} {'is' if fair == 1 else 'are'} fair, and none was found too strong or too weak"

    def _doubts(self) -> Finding:
        """An undecided row may still be clear of one of the marks."""
        groups: dict[str, list[str]] = {}
        for row in self.table[self.table.finding == UNDECIDED].drop(index=self._paired, errors="ignore").itertuples():
            if row.Index in self._hard_to_get:
                continue
            if row.note == WEAK_BOTS:
                words = f"{{}} could not be judged, since {row.note}."
            elif row.high <= self.band.high:
                words = "{} may be too weak, though not too strong."
            elif row.low >= self.band.low:
                words = "{} may be too strong, though not too weak."
            else:
                words = "There were too few games to judge {}."
            groups.setdefault(words, []).append(row.Index)
        told = [words.format(listed(names, most=8)) for words, names in sorted(groups.items(), reverse=True)]
        advice = "It was stopped early." if self.interrupted else "Give it longer to find out."
        return Finding(" ".join([*told, advice]) * bool(told), MORE_TIME)

    @property
    def _hard_to_get(self) -> list[str]:
        return [name for name in self.named(UNDECIDED) if self.appraisals[name].is_hard_to_get]

    def left_out(self) -> list[str]:
        """The rows that could not be measured, and why."""
        groups = self.table[self.table.finding == UNMEASURED].groupby("note", sort=False)
        return [
            f"{listed(rows.index, most=8)} could not be measured{'. In each case,' if len(rows) > 1 else ', since'} {note}."
            for note, rows in groups
        ] + [
            f"{name} may be too strong for a player who saves better than the bots: {self.appraisals[name].note}."
            for name in self._hard_to_get
        ]

    def found(self) -> list[Finding]:
        if not self._experiment:
            return findings_of(Finding(f"{self._unmeasured}.", MORE_TIME if self._is_over else "answer"))
        flaws = list(self.flaws)
        lines: list[str | Finding] = [
            f"{self._lead}." + f" That is the worst of {len(flaws)} flaws." * (len(flaws) > 1)
        ]
        for name in flaws[:_MOST_TOLD]:
            kind, words = self.flaws[name], self.evidence_for(name) if name == flaws[0] else self.account_of(name)
            lines.append(Finding(words, kind, example=None if kind == OUT_OF_REACH else (self.example(name), name)))
        for kind in dict.fromkeys(map(self.flaws.__getitem__, flaws[_MOST_TOLD:])):
            names = listed((name for name in flaws[_MOST_TOLD:] if self.flaws[name] == kind), most=8)
            lines.append(f"Also {'too strong together' if kind == PAIR else kind}: {names}.")
        fair = self.named(FAIR) if len(self.named(FAIR)) < len(self.table) else []
        lines += map(self._advice, flaws[:1])
        lines.append(f"{listed(fair, most=8)} {'is' if len(fair) == 1 else 'are'} fair." * bool(fair))
        lines += [self._doubts(), *self.left_out(), fair_in_words(self.band, self.is_share)]
        return findings_of(*lines, source=self._source, cautions=[Finding(self.question_about(flaws), "question")])

    @property
    def games(self) -> int:
        return self._done.bench.games if self._experiment else 0

    @property
    def _caption(self) -> Caption:
        return Caption(counted(self.games, "game"), self._done.trainees.lineup)

    @property
    def _source(self) -> str:
        having, (tried, possible) = self._done.having, self._pairs_tried
        ways = ["was not allowed to choose it"] * bool(having.verbs) + ["was not allowed to bid for it"] * bool(
            having.auctions
        )
        ways += ["was dealt another in its place"] * bool(having.dealt)
        ways[:1] = ["found another on offer in its place"] if having.display.decks else ways[:1]
        pairs = f" There was time to try {tried:,} of {counted(possible, 'pair')}." * (tried < possible)
        return f"From {self._caption.in_words(' between ')}. To play without a piece, a {who_plays(self.game)} {listed(ways, 'or')}.{pairs}"

    def readable(self) -> pd.DataFrame:
        return worth_table(self.table, "Name", not self._experiment or self.is_share)

    def _series(self, finding: str, names: list[str], places: list[Any], is_named: bool) -> Series:
        rows, games = self.table.loc[names], [self.example(name) for name in names]
        series = Series(
            capital(finding),
            places,
            list(rows.worth),
            list(rows.low),
            list(rows.high),
            games,
            _COLOURS[finding],
            names,
            sides=names,
        )
        series.labels = names if is_named else None
        return series

    def _measured(self, finding: str) -> list[str]:
        return [name for name in self.named(finding) if math.isfinite(self.table.worth[name])]

    def _against_cost(self) -> Plot:
        costs, column = self._done.rows.costs, cost_column(self.game.table(self.rule)) or ""
        step = min(np.diff(sorted(set(costs.values()))))
        alike: dict[float, list[str]] = {}
        for name in self.table.dropna(subset="worth").index:
            alike.setdefault(costs[name], []).append(name)
        # Those of one cost stand a little apart, so that their intervals can be told apart.
        places = {
            name: cost + step * min(0.12, 0.6 / len(names)) * (at - (len(names) - 1) / 2)
            for cost, names in alike.items()
            for at, name in enumerate(names)
        }
        series = [
            self._series(
                finding, names, [places[name] for name in names], finding in (STRONG, WEAK) or len(places) <= 14
            )
            for finding in _COLOURS
            if (names := self._measured(finding))
        ]
        across = capital(spoken(column))
        axis, fair = worth_axis(self.is_share), (*self.band, FAIR)
        return Plot(self._lead, self._caption, "dots", series, across, axis, self.is_share, band=fair)

    def _worths(self) -> Plot:
        table = self.table.dropna(subset="worth")
        shown = set(table.worth.abs().nlargest(_MOST_BARS).index)
        names = [name for name in table.index if name in shown]
        series = self._series(FAIR, names, names, False)
        series.name, series.colour = "", [_COLOURS[table.finding[name]] for name in names]
        caption = f"{self._caption} · red is too strong, blue too weak, teal fair, purple a staple and grey undecided"
        axis, fair = worth_axis(self.is_share), (*self.band, FAIR)
        return Plot(self._lead, caption, "rows", [series], "", axis, self.is_share, band=fair)

    def _takings(self) -> Plot:
        taken = self.table.taken.dropna().sort_values(ascending=False)[:_MOST_BARS]
        names = list(taken.index)
        series = Series("", names, list(taken), games=[self.example(name) for name in names], sides=names)
        title = f"Players take {names[0]} most readily, at {percent(taken.iloc[0])} of their chances"
        return Plot(title, self._caption, "rows", [series], "", "Taken when on offer", True)

    def charts(self) -> Charts:
        taken = {"taken": self._takings} if "taken" in self.table and self.table.taken.notna().any() else {}
        if not self.table.worth.notna().any():
            return taken | {"worth": lambda: Plot(self._lead if self._experiment else "Nothing has been measured yet")}
        has_costs = len(set(self._done.rows.costs.values())) > 1
        charts = {"worth_and_cost": self._against_cost} if has_costs else {}
        return charts | {"worth": self._worths} | taken

    def _case(self, name: str) -> examples.Case:
        if name not in self.appraisals and (pair := self.synergies.get(name)):
            return examples.Case(self._done, pair.names, pair.having, pair.lacking, 1)
        each = look_up("component", name, self.appraisals)
        return examples.Case(self._done, (name,), each.having, each.lacking, -1 if each.worth.value < 0 else 1)

    def example(self, name: str) -> int:
        """The game in which having a row or a pair made the most difference."""
        return self._case(name).best()[0]

    def open(self, game: int, side: str = "") -> Playthrough:
        return self._case(side).open(game)

    def replay(self, name: str) -> Playthrough:
        """A game that shows what that component does, at the moment when it is taken."""
        return self.open(self.example(name), name)
