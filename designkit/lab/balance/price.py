"""A value of one cell at which `balance` finds its row fair."""

import math
from functools import cached_property
from itertools import chain
from typing import Any

import pandas as pd

from designkit.base.errors import SettingError, look_up
from designkit.base.words import capital, counted, listed, number, spoken
from designkit.bots import BotChoice
from designkit.draw.palette import ACCENT
from designkit.draw.plots import Plot, Series
from designkit.engine.session import Session
from designkit.lab.balance.appraisal import FAIR, OUT_OF_REACH, UNMEASURED, staples_of
from designkit.lab.balance.balance import limit_of, prepared
from designkit.lab.balance.pricing import Pricing, mend, number_cell
from designkit.lab.balance.report import Balance
from designkit.lab.balance.words import (
    fair_in_words,
    nothing_measured,
    who_plays,
    worth_axis,
    worth_in_words,
    worth_table,
)
from designkit.lab.players.best_players import Players
from designkit.lab.result import Charts, Result
from designkit.lab.runs import Runs
from designkit.lab.study import Stream, study
from designkit.play.playthrough import Playthrough, fresh_seed
from designkit.results.findings import MORE_TIME, Caption, Finding, findings_of
from designkit.rules.game import Game
from designkit.rules.referee import require_game

BUDGET, _TRAINING = 90, 0.2
_NEAR = 2
"""In half-bands from the middle of the fair range."""


class Price(Result):
    """What `price` returns. `value` is None if none was found; `low` to `high` are the values tried that measured fair.

    `change` is a dict for `but`: that value, or else one of another of the row's numbers that mends it.
    """

    def __init__(self, pricings: list[Pricing], session: Session, is_watched: bool = False) -> None:
        self._pricing = pricing = pricings[0]
        self.game, self.cell, self.interrupted = pricing.game, pricing.cell, session.is_stopped
        self._unmeasured, self._offsets, self._proved = (
            nothing_measured(session),
            pricing.offsets(),
            set(pricing.proved),
        )
        self._unplayable, self._is_over = pricing.unplayable(), session.is_finished
        self._steps = {
            value: Balance(each.game, self.cell.rule, session, each, None, is_watched)
            for value, each in sorted(pricing.experiments.items())
        }
        self._found = {value: step.appraisals[pricing.subject] for value, step in self._steps.items()}
        self._is_share = all(step.is_share for step in self._steps.values())
        self._others = [Price([other], session, is_watched) for other in pricings[1:]]
        self.value: Any = pricing.value
        self.is_decided = self.value is not None or pricing.is_over
        self._possible = pricing.possible()
        likely = [value for value in self._possible if abs(self._offsets[value]) <= 1]
        self.low: Any = min(likely, default=None)
        self.high: Any = max(likely, default=None)
        self._mend = next((each for each in (self, *self._others) if each.value is not None), None)
        self.change: dict[str, Any] = {self._mend.cell.name: self._mend.value} if self._mend else {}

    @property
    def best(self) -> Game:
        """The game with that `change`."""
        if not self.change:
            raise SettingError(f"{self._lead}.")
        return self.game.but(**self.change)

    @cached_property
    def table(self) -> pd.DataFrame:
        """By each value that was tried: taken, worth, low, high, finding and note, as in `balance`."""
        rows = {value: step.table.loc[self._pricing.subject] for value, step in self._steps.items()}
        columns = ["taken"] * self._pricing.having.is_chosen + ["worth", "low", "high", "finding", "note"]
        table = pd.DataFrame.from_dict(rows, "index", columns=columns)
        rough = [value for value in rows if value not in self._proved and not table.note[value]]
        table.loc[[value for value in rough if value in self._offsets], "note"] = "a rough first look"
        table.loc[[value for value in rough if value not in self._offsets], "note"] = "too few games"
        table.loc[[value for value in self._offsets if self._offsets[value] == -math.inf], "finding"] = OUT_OF_REACH
        table.loc[self._unplayable, ["finding", "note"]] = OUT_OF_REACH, "the bots could hardly ever play it"
        return table.rename_axis(self.cell.column.name)

    def at(self, value: Any) -> str:
        worth, setting = self._found[value].worth, f"with {spoken(self.cell.column.name)} {number(value)}"
        if self._found[value].is_hard_to_get:
            return f"{setting}, {self._found[value].note}"
        if not math.isnan(worth.value) and self._offsets.get(value) == -math.inf and value not in self._unplayable:
            return f"{setting}, it does little only because {self._found[value].note}"
        if math.isnan(worth.value) or self._offsets.get(value) == -math.inf:
            return f"{setting}, the bots could hardly ever {'play' if value in self._unplayable else 'get'} it"
        return f"{setting}, a {who_plays(self.game)} {worth_in_words(worth, self._is_share)}"

    @property
    def _near_miss(self) -> list[Any]:
        return [value for value in self._possible[:1] if abs(self._offsets[value]) <= _NEAR]

    @property
    def _is_sure(self) -> bool:
        mend = self._mend
        return bool(mend and mend._steps[mend.value].band.finding(mend._found[mend.value].worth) == FAIR)

    @property
    def is_surely_better(self) -> bool:
        """Whether the interval with the `change` is clear of the one without."""
        if not self._mend or self.cell.value not in self._found:
            return False
        now, then = self._found[self.cell.value].worth, self._mend._found[self._mend.value].worth
        return self._is_sure or then.high < now.low or then.low > now.high

    @property
    def proof(self) -> str:
        """What was measured with the `change`."""
        return self._mend.at(self._mend.value) if self._mend else ""

    @property
    def runs(self) -> Runs:
        """Free play with the `change`."""
        if not self._mend:
            raise SettingError(f"{self._lead}.")
        return Runs(self._mend._pricing.experiments[self._mend.value].bench.free)

    @property
    def _lead(self) -> str:
        name, column, now = self.cell.row_name, spoken(self.cell.column.name), self.cell.value
        if now in self._found and self._found[now].finding == UNMEASURED:
            return f"{name} cannot be priced, since {self._found[now].note}"
        if not self._offsets:
            return self._unmeasured
        if self.value is not None:
            since = "as it has now" if self.value == now else f"where it now has {number(now)}"
            return f"{name} {'is' if self._is_sure else 'may be'} fair with {column} {number(self.value)}, {since}"
        if not self.is_decided:
            return f"No value of {column} that makes {name} fair has been found {'so far' if self.interrupted else 'in the time'}"
        span = f"from {number(min(self._offsets))} to {number(max(self._offsets))}"
        lead = f"No value of {column} {span} {'was shown to make' if self._possible else 'makes'} {name} fair"
        if mend := self._mend:
            other = f"its {spoken(mend.cell.column.name)} from {number(mend.cell.value)} to {number(mend.value)}"
            return f"{lead}, but changing {other} {'does' if self._is_sure else 'may'}"
        return lead

    @property
    def _caption(self) -> Caption:
        games = sum(step.games for each in (self, *self._others) for step in each._steps.values())
        return Caption(counted(games, "game"), self._pricing.trainees.lineup)

    def found(self) -> list[Finding]:
        change = self.best if self.change and self.best != self.game else None
        kind = MORE_TIME if self._is_over and not self._offsets and not self.is_decided else "answer"
        lines: list[str | Finding] = [Finding(self._lead + ".", kind, change=change)]
        if not self._offsets:
            return findings_of(*lines)
        told = [self.value] if self.value is not None else self._pricing.crossing(self._offsets) or self._offsets
        values = sorted((v for v in self._offsets if v in (self.cell.value, *told)), key=lambda v: v != self.value)
        values = values if self.change else [value for value in values if value not in self._near_miss]
        lines.append(" ".join(f"{capital(self.at(value))}." for value in values))
        if self._mend and self._mend is not self:
            lines.append(capital(self.proof) + ".")
        if self.change and not self._is_sure:
            lines.append(
                Finding("There were too few games to be sure that this is fair. Give it longer to find out.", MORE_TIME)
            )
        missed = [each for each in self._others if each.is_decided and not each.change]
        if failed := [spoken(each.cell.column.name) for each in missed if not each._possible]:
            lines.append(f"No value of its {listed(failed, 'or')} makes it fair either.")
        for each in () if self.change else (self, *missed):
            lines += [f"{capital(each.at(value))}, which may yet be fair." for value in each._near_miss]
        if not self.change and not all(each.is_decided and not each._possible for each in (self, *self._others)):
            lines.append(Finding("Give it longer, and it tries more values.", MORE_TIME))
        if self._pricing.subject in staples_of(self.game):
            lines.append(f"{self.cell.row_name} is a staple, so you may want it to be worth more than is fair.")
        band = next(iter(self._steps.values())).band
        lines.append(fair_in_words(band, self._is_share))
        afresh = " The answer was measured again, with bots that learnt the game at that value."
        afresh *= bool(self.change and self._pricing.trainees.members)
        return findings_of(*lines, source=f"From {self._caption.in_words(' between ')}.{afresh}")

    def readable(self) -> pd.DataFrame:
        return worth_table(self.table.rename(index=number), capital(spoken(self.cell.column.name)), self._is_share)

    def _curve(self) -> Plot:
        table = self.table.dropna(subset="worth")
        if table.empty:
            return Plot(self._lead)
        values = [value for value in self._steps if value in table.index]
        games = [self._steps[value].example(self._pricing.subject) for value in values]
        names = list(map(self.cell.worded, values))
        series = Series(
            "", values, list(table.worth), list(table.low), list(table.high), games, ACCENT, names, sides=names
        )
        axis, fair = worth_axis(self._is_share), (*self._steps[values[0]].band, FAIR)
        return Plot(self._lead, self._caption, "lines", [series], self.cell.title, axis, self._is_share, band=fair)

    def charts(self) -> Charts:
        return {"worth": self._curve}

    def open(self, game: int, side: str = "") -> Playthrough:
        step = look_up("value", side, {self.cell.worded(value): step for value, step in self._steps.items()})
        return step.open(game, self._pricing.subject)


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
    """A value of a cell, such as "cards.Witch.cost", at which `balance` finds that component fair.

    If there is none, it tries the component's other numbers. `cell` is one of the `game`'s. `budget` is 90 seconds by
    default, and it, `seed`, `games`, `bots`, `workers` and `progress` are as for `balance`.
    """
    session.limit_unless(games, budget, BUDGET)
    limit, priced = limit_of(games), number_cell(require_game(game), cell)
    if not (ready := (yield from prepared(session, Players(game, bots, fresh_seed(seed)), [priced.rule]))):
        return
    _, having, trainees = ready
    pricings = [Pricing(priced, having, trainees, limit)]

    def so_far() -> Price:
        return Price(pricings, session, not session.is_finished)

    yield 0.0, so_far
    for _ in chain(trainees.train(session.part(_TRAINING), limit.training), mend(session, pricings)):
        yield session.progress, so_far
