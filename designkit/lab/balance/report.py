"""What `balance` found, in words, a table and charts."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import SettingError, look_up, whole_number
from designkit.base.words import capital, counted, listed, number, percent, seat_name, spoken
from designkit.bots import BotChoice, random
from designkit.draw.palette import ACCENT, BASELINE, WARNING
from designkit.draw.plots import Plot, Series
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import (
    FAIR,
    FAIR_FLOOR,
    OUT_OF_REACH,
    STRONG,
    STRONG_MARK,
    TOO_FEW,
    UNDECIDED,
    WEAK,
    Appraisal,
)
from designkit.lab.balance.bench import Bench
from designkit.lab.balance.dealt import game_with
from designkit.lab.balance.experiment import Experiment
from designkit.lab.balance.mentions import Taking, taking_in
from designkit.lab.balance.orders import FREE, Order
from designkit.lab.balance.pairs import PairSearch
from designkit.lab.balance.usage import cost_column
from designkit.lab.players.best_players import Players, try_the_rules
from designkit.lab.result import Charts, Result
from designkit.lab.study import Stream, study
from designkit.lab.withheld import contradicted
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.results.figures import gap, gap_span, signed
from designkit.results.findings import Caption, Finding, findings_of
from designkit.rules.cell_rules import table_named, tables_of
from designkit.rules.game import Game
from designkit.rules.referee import legal_moves, require_game

BUDGET, MOST_GAMES, TRAINING_GAMES = 60, 6000, 5
_TRAINING, _PAIRS, _MOST_BARS = 0.4, 0.18, 40
_COLOURS = {STRONG: WARNING, WEAK: "#3b7dd8", FAIR: ACCENT, UNDECIDED: BASELINE}
ALSO_DEALT = (
    "A seat can also be dealt one, which was not forbidden. Worth is only that of choosing it, and may be too low."
)
WEAK_BOTS = "the bots play no better than chance, so either choices matter little or they need more budget"


class Weighing:
    """The work behind a `Balance`, once there are players."""

    def __init__(
        self,
        game: Game,
        rule: str,
        taking: Taking,
        players: Players,
        seed: int,
        max_turns: int | None = None,
        only: list[str] | None = None,
    ) -> None:
        assert players.bot
        self.rule, self.players = rule, players
        self.bench = Bench(game, taking, players.bot, players.name, players.aim, seed, max_turns)
        self.experiment = Experiment(self.bench, game.table(rule), only)
        self.pairs = PairSearch(self.experiment)

    def run(self, session: Session, most: int, with_pairs: bool = True) -> Iterator[None]:
        yield from self.bench.play(session.part(0.06), [FREE, random], min(most, 96))
        if self.bench.gain(FREE, random).low <= 0:
            yield from self.bench.play(session.part(0.1), [FREE, random], min(most, 800))
        yield from self.experiment.run(session.part(1 - 2 * _PAIRS * with_pairs), most)
        if with_pairs and not self.experiment.usage.is_dealt:
            yield from self.pairs.run(session.part(0.8), most)
            yield from self.experiment.run(session, most)


class Balance(Result):
    """What `balance` returns: `table`, `pairs`, and `replay(name)`."""

    def __init__(
        self, game: Game, rule: str, weighing: Weighing | None, session: Session, is_watched: bool = False
    ) -> None:
        self.game, self.rule, self.interrupted, self._weighing = game, rule, session.is_stopped, weighing
        self._unmeasured = nothing_measured(session)
        self.appraisals: dict[str, Appraisal] = {}
        self.synergies: dict[str, Any] = {}
        if weighing:
            self._experiment = experiment = weighing.experiment.copy(is_watched)
            self._bench, self.is_share = experiment.bench, experiment.bench.is_share
            self.appraisals = {name: self._doubted(each) for name, each in experiment.appraisals().items()}
            self.synergies = {
                f"{each.first} with {each.second}": each for each in weighing.pairs.synergies(self._bench)
            }
            self.spread = self._bench.spread
            self._pairs_tried = weighing.pairs.tried, weighing.pairs.possible

    @cached_property
    def has_weak_bots(self) -> bool:
        """Bots that were named are the designer's to trust. Where nobody chooses them, skill is not the question."""
        assert self._weighing
        bench, players = self._bench, self._weighing.players
        if players.is_given or self._experiment.usage.is_dealt:
            return False
        margin = stats.mean(bench.differences(FREE, random, 1))
        return players.is_barely_trained or not (bench.gain(FREE, random).low > 0 or margin.low > 0)

    def _doubted(self, each: Appraisal) -> Appraisal:
        """Poor players may miss what a component is good for. That it wins games even for them is still so."""
        return (
            each._replace(finding=UNDECIDED, reason=WEAK_BOTS)
            if each.finding in (FAIR, WEAK) and self.has_weak_bots
            else each
        )

    @cached_property
    def table(self) -> pd.DataFrame:
        """By name, the most worth first: `taken`, as a share of the chances; `worth`, `low`, `high`; `finding`, and a `note`.

        Worth is a seat's share of the wins with it, less its share without; in a game judged by score, its lead.
        """
        rows = {
            name: (self._experiment.usage.share_taken(name), *each.worth[:3], each.finding, each.reason)
            for name, each in self.appraisals.items()
        }
        table = pd.DataFrame.from_dict(rows, "index", columns=["taken", "worth", "low", "high", "finding", "note"])
        return table.rename_axis("name").sort_values("worth", ascending=False, kind="stable")

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Those that are strong only together: first, second, their `worth` with `low` and `high`, and each one's alone."""
        rows = [(each.first, each.second, *each.together[:3], *each.alone) for each in self.synergies.values()]
        return pd.DataFrame(rows, columns=["first", "second", "worth", "low", "high", "first_alone", "second_alone"])

    def named(self, finding: str) -> list[str]:
        """The most marked first."""
        names = list(self.table.index[self.table.finding == finding])
        return sorted(names, key=lambda name: np.nan_to_num(self.table.worth[name])) if finding == WEAK else names

    def _amount(self, estimate: stats.Estimate) -> str:
        unit = "" if self.is_share else " in score"
        return f"{gap(estimate.value, self.is_share, True)}{unit} ({gap_span(estimate, self.is_share)})"

    def account_of(self, name: str) -> str:
        """Why it has its finding."""
        each, bench = self.appraisals[name], self._bench
        if each.reason == OUT_OF_REACH:
            return f"{name} is out of reach: in {counted(self._experiment.usage.games, 'game')}, no seat had it or the choice of it"
        if self._experiment.usage.is_dealt:
            return f"{name}, dealt in place of another, is worth {self._amount(each.worth)}"

        order, other = (each.lacking, each.having) if each.having == FREE else (each.having, each.lacking)
        games, who = min(map(bench.played, (order, other))), "a table" if bench.aim.is_together else "a seat"
        sign = bench.aim.sign if bench.aim.is_together and not self.is_share else 1
        under_it, otherwise = (
            (percent if self.is_share else number)(sign * bench.results(one).counted[:games].mean())
            for one in (order, other)
        )
        does = "wins" if self.is_share else "scores" if bench.aim.is_together else "leads by"
        result = f"{does} {under_it}" + f", against {otherwise} on the same deals" * (order != other)
        missed = ". The bots had missed this, so more budget may change the rest" * (
            each.finding == STRONG and each.having != FREE
        )
        taken = f"players take it at {percent(self.table.taken[name])} of their chances"
        return f"{name} is worth {self._amount(each.worth)}: {taken}, and {who} that {order} {result}{missed}"

    def pair_in_words(self, name: str) -> str:
        each = self.synergies[name]
        alone = listed(signed(value, self.is_share) for value in each.alone)
        return (
            f"{each.first} and {each.second} are strong only together: {self._amount(each.together)}, and alone {alone}"
        )

    @property
    def _lead(self) -> str:
        strong, weak = self.named(STRONG), self.named(WEAK)
        parts = [
            f"{listed(names, most=4)} {'is' if len(names) == 1 else 'are'} {finding}"
            for names, finding in ((strong, STRONG), (weak, WEAK))
            if names
        ]
        if parts:
            return "; ".join(parts)
        fair, every = len(self.named(FAIR)), len(self.table)
        if not fair:
            return f"None of the {spoken(self.rule)} could be judged"
        if fair == every:
            return f"All {every} {spoken(self.rule)} are fair{' on their own' * bool(self.synergies)}"
        return f"None of the {spoken(self.rule)} was found too strong or too weak; {fair} of {every} are surely fair"

    def found(self) -> list[Finding]:
        if not self._weighing:
            return findings_of(f"{self._unmeasured}.")
        flaws = [(f"Too strong: {self.account_of(name)}.", STRONG, "high", name) for name in self.named(STRONG)[:4]]
        flaws += [(f"{self.pair_in_words(name)}.", "pair", "high", name) for name in self.synergies]
        flaws += [(f"Too weak: {self.account_of(name)}.", WEAK, "low", name) for name in self.named(WEAK)[:3]]
        lines: list[str | Finding] = [self._lead + "."]
        lines += [Finding(text, kind, level, (self.example(side)[1], side)) for text, kind, level, side in flaws]
        if self.named(WEAK) and not self._experiment.usage.is_dealt:
            lines.append("A weak one may be meant as a burden, or suit a strategy that these players did not find.")
        if self.named(FAIR):
            low, high = (
                signed(-FAIR_FLOOR * self.spread, self.is_share),
                gap(STRONG_MARK * self.spread, self.is_share, True),
            )
            lines.append(f"Fair is not equal: it is a worth from {low} to {high}, or more for what every seat needs.")
        lines += [ALSO_DEALT] * self._bench.taking.is_also_dealt
        undecided = self.table[self.table.finding == UNDECIDED]
        for note, rows in undecided.groupby("note", sort=False):
            more = " It was stopped early." if self.interrupted else " A larger budget decides more."
            why = "" if note == TOO_FEW else f" ({note})"
            lines.append(f"Undecided{why}: {listed(rows.index, most=8)}.{more * (not why)}")
        if (cost := cost_column(self.game.table(self.rule))) and (flawed := [*self.named(STRONG), *self.named(WEAK)]):
            lines.append(f'For a fair {cost}: dk.price(game, "{self.rule}.{flawed[0]}.{cost}").')
        return findings_of(*lines, source=self._source)

    @property
    def games(self) -> int:
        return sum(job.played for job in self._bench.jobs.values()) if self._weighing else 0

    @property
    def _caption(self) -> Caption:
        assert self._weighing
        return Caption(counted(self.games, "game"), self._weighing.players.lineup)

    @property
    def _source(self) -> str:
        how = "Chance deals them, and each seat's result is set against its luck"
        if not self._experiment.usage.is_dealt:
            verbs = listed((f"“{spoken(verb)}”" for verb in self._bench.taking.verbs), "or")
            how = f"One seat at a time was forbidden to {verbs} each, or made to"
            tried, possible = self._pairs_tried
            how += (
                ("; every pair was tried" if tried == possible else f"; {tried} of {possible} pairs were tried")
                if tried
                else "; no pairs were tried"
            )
        return f"From {self._caption.in_words(' of ')}. {how}."

    def readable(self) -> pd.DataFrame:
        return worth_table(self.table, "Name", not self._weighing or self.is_share)

    def _series(self, finding: str, names: list[str], places: list[Any], is_named: bool) -> Series:
        rows, games = self.table.loc[names], [self.example(name)[1] for name in names]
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

    @property
    def _axis(self) -> str:
        return "Worth: wins with it, less wins without" if self.is_share else "Worth, in score"

    def _measured(self, finding: str) -> list[str]:
        return [name for name in self.named(finding) if math.isfinite(self.table.worth[name])]

    def _against_cost(self) -> Plot:
        costs, column = self._experiment.rows.costs, cost_column(self.game.table(self.rule)) or ""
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
        return Plot(
            self._lead, self._caption, "dots", series, capital(spoken(column)), self._axis, self.is_share, (0, "")
        )

    def _worths(self) -> Plot:
        table = self.table.dropna(subset="worth")
        shown = set(table.worth.abs().nlargest(_MOST_BARS).index)
        names = [name for name in table.index if name in shown]
        series = self._series(FAIR, names, names, False)
        series.name, series.colour = "", [_COLOURS[table.finding[name]] for name in names]
        caption = f"{self._caption} · red is too strong, blue too weak, teal fair and grey undecided"
        return Plot(self._lead, caption, "rows", [series], "", self._axis, self.is_share, (0, ""))

    def _takings(self) -> Plot:
        taken = self.table.taken.dropna().sort_values(ascending=False)[:_MOST_BARS]
        names = list(taken.index)
        series = Series("", names, list(taken), games=[self.example(name)[1] for name in names], sides=names)
        title = f"Players take {names[0]} most readily, at {percent(taken.iloc[0])} of their chances"
        return Plot(title, self._caption, "rows", [series], "", "Taken when on offer", True)

    def charts(self) -> Charts:
        taken = {"taken": self._takings} if self.table.taken.notna().any() else {}
        if not self.table.worth.notna().any():
            return taken | {"worth": lambda: Plot(self._lead if self._weighing else "Nothing has been measured yet")}
        has_costs = len(set(self._experiment.rows.costs.values())) > 1
        charts = {"worth_and_cost": self._against_cost} if has_costs else {}
        return charts | {"worth": self._worths} | taken

    def example(self, side: str) -> tuple[Order, int]:
        """An order, and a game under it in which having the component made the most difference."""
        bench = self._bench
        if side not in self.appraisals and (pair := self.synergies.get(side)):
            having, lacking, way = pair.order, Order((pair.first, pair.second)), 1
        else:
            each = look_up("component", side, self.appraisals)
            having, lacking, way = each.having, each.lacking, -1 if each.worth.value < 0 else 1
            if having == lacking:
                return FREE, game_with(side, way, bench, self._experiment.usage)
        margins = np.nan_to_num(bench.differences(having, lacking, 1))
        return having, int(np.argmax(way * (bench.differences(having, lacking) + 1e-4 * margins)))

    def open(self, game: int, side: str = "") -> Playthrough:
        order, names = self.example(side)[0], [side] if side in self.appraisals else self.synergies[side][:2]
        play, taking, bench = self._bench.runs(order).replay(game), self._bench.taking, self._bench
        ending = f"In the end: {play.outcome}."
        for step in () if self._experiment.usage.is_dealt else play.history[1:]:
            assert step.parent
            before, is_own = (
                step.parent.state,
                bench.aim.is_together or step.parent.state.seat == game % bench.game.players,
            )
            if (
                is_own
                and (taken := set(names).intersection(taking.taken_by(self.game, before, step.move)))
                and len(legal_moves(self.game, before)) > 1
            ):
                verb = "takes" if order == FREE else "is made to take"
                note = f"{seat_name(before.seat)} {verb} {listed(taken)} here. Press Redo, and watch what it does. {ending}"
                return play.go_to(step.parent).pin(note)
        shown = (
            step
            for step in play.history
            if any(set(names) & set(taking.names.in_text(line.text)) for line in (step.label, *step.lines))
        )
        return play.go_to(next(shown, play.history[0])).pin(
            f"Watch what {listed(names)} does for whoever has it. {ending}"
        )

    def replay(self, name: str) -> Playthrough:
        """A game that shows what that component does, at the moment when it is taken."""
        look_up("component", name, self.appraisals)
        return self.open(self.example(name)[1], name)


def worth_table(table: pd.DataFrame, heading: str, is_share: bool) -> pd.DataFrame:
    """A balance's or a price's, in words."""
    rows = [
        (
            row.Index,
            percent(row.taken) if row.taken == row.taken else "",
            signed(row.worth, is_share) if row.worth == row.worth else "",
            gap_span(stats.Estimate(*row[2:5]), is_share) if row.worth == row.worth else "",
            capital(row.finding) + (f": {row.note}" if getattr(row, "note", "") else ""),
        )
        for row in table.itertuples()
    ]
    worth = "Worth, in percentage points" if is_share else "Worth, in score"
    return pd.DataFrame(rows, columns=[heading, "Taken when on offer", worth, "95% interval", "Finding"])


def table_to_weigh(game: Game, table: str | None) -> tuple[str, Taking]:
    """By default the first whose rows are bought or drafted, or else named in moves at all."""
    if table is not None:
        rule, components = table_named(require_game(game), table)
        return rule, taking_in(game, components)
    takings = {rule: taking_in(game, components) for rule, components in tables_of(require_game(game)).items()}
    if not takings:
        raise SettingError(
            f"{type(game).__name__} has no component table. Declare one as a rule, as in "
            'cards = dk.rule("cards.csv", read=dk.Schema.of("cards.csv")).'
        )
    return max(takings.items(), key=lambda each: (each[1].gains, bool(each[1].verbs)))


def nothing_measured(session: Session) -> str:
    if session.is_finished:
        return "The time ran out before anything was measured. Give it a larger budget"
    return "It was stopped before anything was measured" if session.is_stopped else "The bots are learning the game"


def most_games(games: int | None) -> int:
    """Under one order."""
    return MOST_GAMES if games is None else whole_number("games", games, 20)


@study
def balance(
    session: Session,
    game: Game,
    table: str | None = None,
    budget: float | None = None,
    seed: int | None = 1,
    *,
    games: int | None = None,
    bots: BotChoice | None = None,
    workers: Any = None,
    progress: bool = True,
) -> Stream[Balance]:
    """What each row of a component table is worth, found by forbidding it to one seat, or pressing it on one.

    `budget` is in seconds, 60 by default; or `games` is the most for each trial, which repeats exactly. The players are
    the kept "learned" bot, or one trained in the first 40% of the budget, unless `bots` names another.
    `table` is the name of one of the `game`'s tables, if it has several. `seed`, `workers` and `progress` are as for
    `simulate`.
    """
    session.limit_unless(games, budget, BUDGET)
    most, seed, weighing = most_games(games), fresh_seed(seed), None
    players = Players(require_game(game), bots, seed)
    try_the_rules(session, game, seed)
    if (yield from contradicted(session, game)):
        return
    rule, taking = table_to_weigh(game, table)

    def so_far() -> Balance:
        return Balance(game, rule, weighing, session, not session.is_finished)

    yield 0.0, so_far
    for _ in players.train(session.part(_TRAINING), games and TRAINING_GAMES * games):
        yield session.progress, so_far
    weighing = Weighing(game, rule, taking, players, seed)
    for _ in weighing.run(session, most):
        yield session.progress, so_far
