"""The value of one cell at which its component breaks even, found by halving, with the bots adapting at each step."""

import contextlib
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from designkit.base.errors import DesignkitError, SettingError, look_up
from designkit.base.words import capital, counted, number, spoken
from designkit.bots import BotChoice
from designkit.draw.palette import ACCENT
from designkit.draw.plots import Plot, Series
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import (
    FAIR_FLOOR,
    NEVER_OFFERED,
    OUT_OF_REACH,
    RARELY_OFFERED,
    STRONG_MARK,
    WEAK_MARK,
    Appraisal,
)
from designkit.lab.balance.mentions import taking_in
from designkit.lab.balance.report import (
    ALSO_DEALT,
    TRAINING_GAMES,
    Balance,
    Weighing,
    most_games,
    nothing_measured,
    worth_table,
)
from designkit.lab.balance.usage import cost_column
from designkit.lab.players.best_players import Players, try_the_rules
from designkit.lab.result import Charts, Result
from designkit.lab.study import Stream, study
from designkit.lab.withheld import contradicted
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.results.figures import gap, gap_span
from designkit.results.findings import Caption, Finding, findings_of
from designkit.rules.cell_rules import CellRule, cell_named
from designkit.rules.game import Bot, Game
from designkit.rules.referee import require_game

BUDGET = 90
_TRAINING, _ADAPTING, _STEPS, _MOST_VALUES = 0.22, 0.6, 6, 33
OVER, EVEN, UNDER, AWAY = "worth having", "even", "not worth having", "out of reach"


class Step(NamedTuple):
    appraisal: Appraisal
    standing: str
    weighing: Weighing


def values_of(game: Game, cell: CellRule, reach: int = 1) -> list[Any]:
    """Those that are searched, which go with the other rules."""
    low, high = cell.usual_range
    values: Any = np.linspace(low, high * reach, _MOST_VALUES)
    values = (
        [int(each) for each in values.round()] if cell.column.kind is int else [float(f"{each:.3g}") for each in values]
    )
    playable = []
    for value in sorted({*values, cell.value}):
        with contextlib.suppress(DesignkitError):
            game.but(**{cell.name: value})
            playable.append(value)
    return playable


class Pricing:
    """`values` run from the one that makes the component strongest. Its price is the first at which a seat can do without it."""

    def __init__(self, game: Game, name: str, players: Players, seed: int) -> None:
        self.game, self.cell, self.players, self.seed = game, cell_named(require_game(game), name), players, seed
        if type(self.cell.value) not in (int, float):
            raise SettingError(f"{self.cell.name} holds {self.cell.value!r}, and only a number can be priced.")
        self.subject = str(
            self.cell.table.cells[self.cell.row][self.cell.table.header.index(self.cell.table.name_column)]
        )
        self.is_a_cost = self.cell.column.name == cost_column(self.cell.table)
        self.values = values_of(game, self.cell)[:: 1 if self.is_a_cost else -1]
        self.weighings: dict[Any, Weighing] = {}
        self._has_gone_further = False

    def steps(self, is_watched: bool = False) -> dict[Any, Step]:
        """In the order of `values`."""
        steps = {}
        for value in (value for value in self.values if value in self.weighings):
            experiment = self.weighings[value].experiment.copy(is_watched)
            each, spread = experiment.appraisals(for_costs=False)[self.subject], experiment.bench.spread
            if each.reason in (NEVER_OFFERED, RARELY_OFFERED, OUT_OF_REACH):
                steps[value] = Step(each, AWAY, self.weighings[value])
            elif each.worth.value == each.worth.value:
                is_over = each.worth.low > 0 and each.worth.value > WEAK_MARK * spread
                is_under = each.worth.high < 0 and each.worth.value < -FAIR_FLOOR * spread
                steps[value] = Step(each, OVER if is_over else UNDER if is_under else EVEN, self.weighings[value])
        return steps

    def _next(self) -> Any:
        """None once two neighbours have the turning point between them, or it is past an end."""
        steps, values = self.steps(), self.values
        if self.cell.value not in self.weighings:
            return self.cell.value
        if not self.is_a_cost:  # More of it may be better or worse.
            if untried := [value for value in (values[0], values[-1]) if value not in self.weighings]:
                return untried[0]
            first, last = (
                np.nan_to_num(steps[value].appraisal.worth.value) if value in steps else 0
                for value in (values[0], values[-1])
            )
            self.values = values = values[:: 1 if first >= last else -1]
        above, below = turning_point(values, steps)
        if self.is_a_cost and above == len(values) - 1 and not self._has_gone_further:
            self._has_gone_further = True
            self.values = values = [
                *values,
                *(each for each in values_of(self.game, self.cell, 2) if each > values[-1]),
            ]
            below = len(values)
        between = [value for value in values[above + 1 : below] if value not in self.weighings]
        return between[(len(between) - 1) // 2] if between else None

    def _weigh(self, session: Session, value: Any, most: int, training: int | None = None) -> Iterator[None]:
        if value not in self.weighings:
            game, players = self.game.but(**{self.cell.name: value}), self.players
            if value != self.cell.value and not players.is_given:
                players = Players(game, None, self.seed)
                yield from players.train(session.part(_ADAPTING), training, self._nearest_bot(value))
            self.weighings[value] = Weighing(
                game, self.cell.rule, self._taking, players, self.seed, only=[self.subject]
            )
        yield from self.weighings[value].experiment.run(session, most, to_the_end=True)

    @cached_property
    def _taking(self) -> Any:
        cheapest = self.game.but(**{self.cell.name: self.values[0]})
        return taking_in(cheapest, cheapest.table(self.cell.rule))

    def _nearest_bot(self, value: Any) -> Bot | None:
        return self.weighings[min(self.weighings, key=lambda other: abs(other - value))].players.bot

    def run(self, session: Session, most: int, by_games: bool) -> Iterator[None]:
        """Time that the search leaves over goes to the values on either side of the turning point."""
        while session.left and (value := self._next()) is not None:
            to_come = max(2, _STEPS + 1 + 2 * (not self.is_a_cost) - len(self.weighings))
            yield from self._weigh(session.part(1 / to_come), value, min(most, 1500), 2 * most if by_games else None)
            if self._next() is None:
                ends = [at for at in turning_point(self.values, self.steps()) if at in range(len(self.values))]
                for done, at in enumerate(ends):
                    yield from self._weigh(session.part(1 / (len(ends) - done + 1)), self.values[at], most)


def turning_point(values: list[Any], steps: dict[Any, Step]) -> tuple[int, int]:
    """The places of the last value at which it is worth having, and of the next that was tried. Either may be past an end."""
    tried = [at for at, value in enumerate(values) if value in steps]
    above = max((at for at in tried if steps[values[at]].standing == OVER), default=-1)
    return above, min((at for at in tried if at > above), default=len(values))


class Price(Result):
    """What `price` returns. `value` is None if no value would do; `low` to `high` are the values that may be fair."""

    def __init__(self, pricing: Pricing, session: Session, is_watched: bool = False) -> None:
        self.game, self.cell, self.interrupted, self._pricing = pricing.game, pricing.cell, session.is_stopped, pricing
        self._session = session
        self._steps, values = pricing.steps(is_watched), list(pricing.values)
        self._is_share = all(step.weighing.bench.is_share for step in self._steps.values())
        above, below = turning_point(values, self._steps)
        self.is_decided = bool(self._steps) and below == above + 1
        """Whether the search got as far as two neighbouring values."""
        self._ends: list[Any] = [values[at] if at in range(len(values)) else None for at in (above, below)]
        self.value: Any = self._fairest() if self.is_decided else None
        possible = [value for value in self._steps if self._may_be_fair(value)]
        possible += [self.value] * (self.value is not None) + ([] if self.is_decided else values[above + 1 : below])
        self.low: Any = min(possible, default=None)
        self.high: Any = max(possible, default=None)

    def _in_spreads(self, value: Any) -> float:
        step = self._steps[value]
        return step.appraisal.worth.value / step.weighing.bench.spread

    def _fairest(self) -> Any:
        """The first that is even; or, where one step goes right past even, the nearer side, if that is fair."""
        above, below = self._ends
        if below is not None and self._steps[below].standing == EVEN:
            return below
        return above if above is not None and self._in_spreads(above) < STRONG_MARK else None

    def _may_be_fair(self, value: Any) -> bool:
        step = self._steps[value]
        worth, spread = step.appraisal.worth, step.weighing.bench.spread
        return step.standing != AWAY and worth.low < STRONG_MARK * spread and worth.high > -WEAK_MARK * spread

    @property
    def best(self) -> Game:
        """The game with that value."""
        if self.value is None:
            raise SettingError(f"{self._lead}.")
        return self.game.but(**{self.cell.name: self.value})

    @cached_property
    def table(self) -> pd.DataFrame:
        """By each value that was tried: taken, worth, low, high, and whether it is worth having."""
        rows = {
            value: (
                step.weighing.experiment.usage.share_taken(self._pricing.subject),
                *step.appraisal.worth[:3],
                step.standing,
            )
            for value, step in self._steps.items()
        }
        table = pd.DataFrame.from_dict(rows, "index", columns=["taken", "worth", "low", "high", "finding"])
        return table.rename_axis(self.cell.column.name).sort_index()

    def at(self, value: Any) -> str:
        step = self._steps[value]
        if step.standing == AWAY:
            return f"at {number(value)} these bots hardly ever get the choice of it"
        worth = step.appraisal.worth
        return f"at {number(value)} it is worth {gap(worth.value, self._is_share, True)} ({gap_span(worth, self._is_share)})"

    @property
    def _lead(self) -> str:
        name, column, values = self.cell.row_name, spoken(self.cell.column.name), self._pricing.values
        if not self._steps:
            return nothing_measured(self._session)
        if not self.is_decided:
            return f"If {name} can be made fair, it is with {column} from {number(self.low)} to {number(self.high)}"
        if self.value is not None:
            now = ", as it is now" if self.value == self.cell.value else f", where it now has {number(self.cell.value)}"
            if self._steps[self.value].standing == OVER:
                return f"No {column} makes {name} break even; the last at which it is worth having is {number(self.value)}{now}"
            step = self._steps[self.value]
            is_sure = step.appraisal.worth.high < STRONG_MARK * step.weighing.bench.spread
            return f"{name} {'breaks' if is_sure else 'may break'} even at {column} {number(self.value)}{now}"
        above, below = self._ends
        lead = f"No {column} from {number(min(values))} to {number(max(values))} makes {name} fair"
        if all(step.standing == AWAY for step in self._steps.values()):
            return f"{lead}: these bots never get the choice of it"
        if above is None or below is None:
            return f"{lead}: it is too {'weak' if above is None else 'strong'} even at {number(below if above is None else above)}"
        return f"{lead}: it goes from too strong straight to {self._steps[below].standing}"

    @property
    def _is_uneven(self) -> bool:
        worths = [step.appraisal.worth for step in self._steps.values() if step.standing == OVER]
        return any(later.low > earlier.high for earlier, later in combinations(worths, 2))

    @property
    def _caption(self) -> Caption:
        games = sum(job.played for step in self._steps.values() for job in step.weighing.bench.jobs.values())
        players = self._pricing.players
        adapting = ", the same at every value" if players.is_given else " and adapted to each value"
        return Caption(counted(games, "game"), players.lineup + adapting)

    def found(self) -> list[Finding]:
        change = None if self.value in (None, self.cell.value) else self.best
        lines: list[str | Finding] = [Finding(self._lead + ".", "answer", change=change)]
        if self._steps:
            told = sorted({self.cell.value, *self._ends, self.value} & self._steps.keys())
            lines.append(capital("; ".join(map(self.at, told))) + ".")
            if self.value is not None and self.low < self.high:
                most = gap(STRONG_MARK * self._steps[self.value].weighing.bench.spread, self._is_share, True)
                lines.append(
                    f"Any of {number(self.low)} to {number(self.high)} may be fair, which allows a worth of up to {most}. "
                    "What every seat is meant to want, such as the way to score, should be cheaper than even."
                )
            elif self.value is None:
                lines.append("Change something else about it." if self.is_decided else "A larger budget narrows that.")
            lines += [ALSO_DEALT] * any(step.weighing.bench.taking.is_also_dealt for step in self._steps.values())
            if self._is_uneven:
                lines.append(
                    "Its worth does not fall steadily, so the bots adapted unevenly. Doubt this until it has had a larger budget."
                )
            elif self._pricing.players.is_barely_trained:
                lines.append("The bots had little training, so doubt this until it has had a larger budget.")
            luck = "Worth is to these bots, and the intervals leave out the luck of their training."
            lines.append(Finding(f"From {self._caption.in_words(' of ')}. {luck}", "source"))
        return findings_of(*lines)

    def readable(self) -> pd.DataFrame:
        return worth_table(self.table.rename(index=number), capital(spoken(self.cell.column.name)), self._is_share)

    def _balance_at(self, value: Any) -> Balance:
        weighing = self._steps[value].weighing
        return Balance(weighing.bench.game, self.cell.rule, weighing, self._session)

    def _curve(self) -> Plot:
        table = self.table.dropna(subset="worth")
        if table.empty:
            return Plot(self._lead)
        values = table.index.tolist()
        games = [self._balance_at(value).example(self._pricing.subject)[1] for value in values]
        names = list(map(self.cell.worded, values))
        series = Series(
            "", values, list(table.worth), list(table.low), list(table.high), games, ACCENT, names, sides=names
        )
        axis = "Worth: wins with it, less wins without" if self._is_share else "Worth, in score"
        return Plot(self._lead, self._caption, "lines", [series], self.cell.title, axis, self._is_share, (0, "even"))

    def charts(self) -> Charts:
        return {"worth": self._curve}

    def open(self, game: int, side: str = "") -> Playthrough:
        value = look_up("value", side, {self.cell.worded(value): value for value in self._steps})
        return self._balance_at(value).open(game, self._pricing.subject)


@study
def price(
    session: Session,
    game: Game,
    cell: str,
    budget: float | None = None,
    seed: int | None = 1,
    *,
    games: int | None = None,
    bots: BotChoice | None = None,
    workers: Any = None,
    progress: bool = True,
) -> Stream[Price]:
    """The value of a cell, such as "cards.Witch.cost", at which a seat does as well without that component as with it.

    The arguments are those of `balance`, with 90 seconds by default. Learned bots adapt to each value that is tried.
    `cell` is one of the `game`'s. `budget`, `seed`, `games`, `bots`, `workers` and `progress` are as for `balance`.
    """
    session.limit_unless(games, budget, BUDGET)
    most, seed = most_games(games), fresh_seed(seed)
    pricing = Pricing(game, cell, Players(require_game(game), bots, seed), seed)
    try_the_rules(session, game, seed)
    if (yield from contradicted(session, game)):
        return

    def so_far() -> Price:
        return Price(pricing, session, not session.is_finished)

    yield 0.0, so_far
    training = pricing.players.train(session.part(_TRAINING), games and TRAINING_GAMES * games)
    for _ in chain(training, pricing.run(session, most, games is not None)):
        yield session.progress, so_far
