"""The lab's tools as tabs of the Workbench: a few settings, a Start button, and the result as it comes."""

import re
from functools import partial
from html import escape
from itertools import islice
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from designkit.base.errors import SettingError
from designkit.base.words import capital, counted, spoken
from designkit.bots import named_bots
from designkit.lab.balance.appraisal import STRONG, WEAK
from designkit.lab.balance.balance import balance
from designkit.lab.balance.price import price
from designkit.lab.balance.rows import cost_column
from designkit.lab.diagnosis.report import diagnose
from designkit.lab.players.learn import learn
from designkit.lab.players.learn_report import Learned
from designkit.lab.players.tournament import tournament
from designkit.lab.result import Result
from designkit.lab.study import Study, at_once
from designkit.lab.variants.sensitivity import sensitivity
from designkit.lab.variants.sweep import sweep
from designkit.lab.variants.tune import tune
from designkit.lab.variants.tune_report import Tuning
from designkit.lab.variants.variations import is_number, other_values, rule_named, shown, value_of
from designkit.learning import bot_cache
from designkit.results.findings import Finding
from designkit.results.metrics import ROUNDS, SEAT_GAP
from designkit.rules.cell_rules import changed_cells, is_cell, number_cells, tables_of
from designkit.rules.game import Game
from designkit.rules.rule import Rule
from designkit.sheets.components import Components
from designkit.table.host import DESIGNER
from designkit.ui.calls import Call, Code
from designkit.ui.result_view import Advice, ResultView

if TYPE_CHECKING:
    from designkit.ui.workbench import Workbench

_NONE, _FEW_VALUES = "(none)", 8
_MOST_CELLS, _MOST_STEPS, _SHARES = 2000, 24, ("seat wins", "bot wins", "category")


class LabTab(widgets.VBox):
    """`start()` runs the tool on the Workbench's current variant; `view.result` is what it has found."""

    about = ""

    def __init__(self, bench: "Workbench", *rows: list[Any]) -> None:
        self.bench, self.view = bench, ResultView(bench.show_game, self.about, self._use_and_show, self.advice)
        self._game: Game | None = None
        self._used: Game | None = None
        """What the controls were last set to from the result."""
        self._dated = widgets.HTML()
        self._call: Call | None = None
        """The one that made the result in view."""
        button = widgets.Button(description="Start", button_style="primary")
        button.on_click(lambda _: self.start())
        self._results: list[tuple[Game | None, Any, Call | None]] = []
        self.earlier = widgets.Dropdown(options=["Earlier results…"], layout={"display": "none"})
        self.earlier.observe(self._recall, "index")
        *above, last = rows or [[]]
        lines = [*above, [*last, button, self.earlier]]
        super().__init__([*(widgets.HBox(line).add_class("dk-settings") for line in lines), self._dated, self.view])

    def call(self, game: Game) -> Call:
        raise NotImplementedError

    @property
    def python(self) -> str:
        return str(self._call or self.call(self.bench.game))

    @property
    def is_unused(self) -> bool:
        return self._game is None

    def _games_each(self, variants: int) -> int:
        """The Workbench's effort, shared among about so many variants."""
        return max(40, self.bench.games.value // variants)

    def advice(self, result: Result, finding: Finding) -> Advice | None:
        larger = [size for _, size in self.bench.games.options if self.bench.seconds_for(size) > self.bench.seconds]
        return Advice("Give it longer", partial(self._start_with, larger[0])) if finding.wants_time and larger else None

    def _start_with(self, effort: int) -> None:
        self.bench.games.value = effort
        self.start()

    def start(self) -> None:
        with self.view.showing_errors():
            study = (call := self.call(self.bench.game)).study()
            self._keep()
            self._game, self._used, self._call = self.bench.game, None, call
            self.view.start(study, "Working on it…" * (not self.view.frame["verdict"]))
            self.follow()

    def _keep(self) -> None:
        if self.view.result is not None and all(self.view.result is not result for _, result, _ in self._results):
            self._results.append((self._game, self.view.result, self._call))
            leads = (result.found()[0].text for _, result, _ in self._results)
            self.earlier.options = [
                "Earlier results…",
                *(f"{at}. {shorten(lead, 70)}" for at, lead in enumerate(leads, 1)),
            ]
            self.earlier.index, self.earlier.layout.display = 0, None

    def _recall(self, _change: Any) -> None:
        if at := self.earlier.index:
            self.earlier.index = 0
            with self.view.showing_errors():
                self._keep()
                (self._game, result, self._call), self._used = self._results[at - 1], None
                self.view.show(result)
                self.follow()

    def _use_and_show(self, variant: Game) -> None:
        self._use(variant)
        self.bench.show_tab("Charts")

    def _use(self, variant: Game) -> None:
        """Only what the result changed is taken, so that anything edited since stays."""
        then = (self._game or self.bench.game).rule_values()
        changes: dict[str, Any] = {}
        for name, value in variant.rule_values().items():
            if value != then[name]:
                cells = isinstance(value, Components) and changed_cells(
                    name, (self._game or self.bench.game).table(name), value
                )
                changes |= cells or {name: value}
        self._used = variant
        self.bench.game = self.bench.game.but(**changes)

    def follow(self) -> None:
        """Results are kept when the rules change, and say which rules they are of."""
        words = "These results are from before you changed the rules. Start again for the current ones."
        dated = self._game is not None and self.bench.game not in (self._game, self._used)
        self._dated.value = f'<div class="dk-notice">{escape(words)}</div>' * dated


def _measured(result: Learned) -> Learned:
    _ = result.strategies  # Asking for them measures them.
    return result


class StrategiesTab(LabTab):
    about = 'Bots learn the game by playing it, and say what they found. The best becomes the bot "learned".'

    def __init__(self, bench: "Workbench") -> None:
        rivals = [(name, bot) for name, bot in bench.bot_choices if not isinstance(bot, list | tuple)]
        self.against = widgets.Dropdown(options=[("Itself", None), *rivals], index=0, description="Against")
        self.more = widgets.Button(
            description="Learn more", tooltip="Carry on from the result that is shown, or the kept bot"
        )
        self.more.on_click(lambda _: self.carry_on())
        self._start: Any = None
        self.opponent = widgets.Dropdown(options=["Play against…"], layout={"display": "none"})
        self.opponent.observe(self._seat_opponent, "index")
        super().__init__(bench, [self.against, self.more, self.opponent])
        self.view.observe(self._offer_opponents, "frame")
        self.follow()

    def follow(self) -> None:
        super().follow()
        if self._game is None:
            words = self.about
            if bot := bot_cache.nearest(self.bench.game):
                words = (
                    f'The bot "learned" has learnt {bot.training.game} in {counted(bot.training.games, "game")}. '
                    "Learn more carries on from it. Start trains a new bot, which replaces it only if it trains on more games."
                )
            self.view.frame = self.view.frame | {"empty": words}

    def call(self, game: Game) -> Call:
        where = 'bench.tools["Strategies"].view.result' if isinstance(self._start, Learned) else "'learned'"
        start, self._start = self._start and Code(self._start, where), None
        return Call(learn, game, self.bench.seconds, seed=self.bench.seed, start=start, against=self.against.value)

    def _is_measured(self, result: Any) -> bool:
        return isinstance(result, Learned) and "rivals" in result.charts()

    def advice(self, result: Result, finding: Finding) -> Advice | None:
        """A stopped result has a bot, but nobody has yet looked at how it plays."""
        if (
            isinstance(result, Learned)
            and result.interrupted
            and finding.kind == "answer"
            and not self._is_measured(result)
        ):
            return Advice(
                "Show its strategies", lambda: self.view.start(Study(partial(at_once, partial(_measured, result))))
            )
        return super().advice(result, finding)

    def _offer_opponents(self, _change: Any) -> None:
        result: Any = self.view.result
        names = ["Play against…", *(result.bots if self._is_measured(result) else ())]
        if list(self.opponent.options) != names:
            self.opponent.options, self.opponent.index = names, 0
        self.opponent.layout.display = None if len(names) > 1 and self.bench.game.players > 1 else "none"

    def _seat_opponent(self, _change: Any) -> None:
        if self.opponent.index:
            name, self.opponent.index = self.opponent.value, 0
            result: Any = self.view.result
            with self.view.showing_errors():
                for seat in range(1, self.bench.table.game.players):
                    self.bench.table.host.seat(DESIGNER, seat, result.bots[name])
                self.bench.show_tab("Play")

    def carry_on(self) -> None:
        with self.view.showing_errors():
            self._start = self.view.result if isinstance(self.view.result, Learned) else None
            self._start = self._start or bot_cache.nearest(self.bench.game)
            if self._start is None:
                raise SettingError("Nothing has been learnt yet. Press Start first.")
            self.start()


class DiagnoseTab(LabTab):
    about = "Looks for flaws such as a broken card, a favoured seat or a runaway leader, and tries changes that may mend them."

    def call(self, game: Game) -> Call:
        return Call(diagnose, game, bots=self.bench.bots.value or None, seed=self.bench.seed, budget=self.bench.seconds)


class BalanceTab(LabTab):
    about = (
        "Finds what each card is worth, by letting one side play with it and another without; or one card's fair price."
    )

    def __init__(self, bench: "Workbench") -> None:
        self.question = widgets.Dropdown(description="Find")
        super().__init__(bench, [self.question])
        self.follow()

    def follow(self) -> None:
        super().follow()
        game = self.bench.game
        tables = sorted(tables_of(game).items(), key=lambda each: not cost_column(each[1]))
        questions = [(f"The worth of all {spoken(name)}", name) for name, _ in tables]
        _offer(self.question, questions + [(f"A fair value for {title}", name) for title, name in _cells(game)])

    def call(self, game: Game) -> Call:
        tool, bots = price if is_cell(self.question.value) else balance, self.bench.bots.value or None
        bots = None if isinstance(bots, list | tuple) else bots  # Both sides of a trial have the same bot.
        return Call(tool, game, self.question.value, budget=self.bench.seconds, seed=self.bench.seed, bots=bots)

    def advice(self, result: Result, finding: Finding) -> Advice | None:
        if finding.kind in (STRONG, WEAK) and finding.example:
            rule, name = getattr(result, "rule", ""), finding.example[1]
            for cell in number_cells(self.bench.game):
                if (cell.rule, cell.row_name, cell.column.name) == (rule, name, cost_column(cell.table)):
                    return Advice("Find a fair cost", partial(self._price, cell.name))
        return super().advice(result, finding)

    def _price(self, cell: str) -> None:
        self.question.value = cell
        self.start()


def _cells(game: Game) -> list[tuple[str, str]]:
    """As a menu's options, with the costs first."""
    cells = sorted(
        islice(number_cells(game), _MOST_CELLS), key=lambda cell: cell.column.name != cost_column(cell.table)
    )
    return [(cell.title, cell.name) for cell in cells]


def _offer(menu: Any, options: list[tuple[str, str]]) -> None:
    """Keeps what is chosen, if it is still there."""
    if list(menu.options) != options:
        chosen, values = menu.value, [value for _, value in options]
        menu.options = options
        if isinstance(menu, widgets.SelectMultiple):
            menu.value = [each for each in chosen if each in values]
        else:
            menu.value = chosen if chosen in values else next(iter(values), None)


class SweepTab(LabTab):
    about = "Plays every value of one rule, or every pair of values of two, on the same deals."

    def __init__(self, bench: "Workbench") -> None:
        self.rules = [widgets.Dropdown(description=label) for label in ("Rule", "Second rule")]
        self.values = [widgets.Text(description=label) for label in ("Values", "Its values")]
        self.metric = widgets.Dropdown(
            options=[("Length", None), ("Fair seats", SEAT_GAP)], index=0, description="Look at"
        )
        super().__init__(bench, [self.rules[0], self.values[0]], [self.rules[1], self.values[1]], [self.metric])
        for rule, values in zip(self.rules, self.values, strict=True):
            rule.observe(lambda _, rule=rule, values=values: self._suggest(rule.value, values), "value")
        self.follow()
        self._suggest(self.rules[1].value, self.values[1])

    def follow(self) -> None:
        super().follow()
        names = sorted(self.bench.rules.controls, key=lambda name: name == "players")
        options = [(capital(spoken(name)), name) for name in names] + _cells(self.bench.game)
        _offer(self.rules[0], options)
        _offer(self.rules[1], [(_NONE, _NONE), *options])

    def _suggest(self, name: str | None, box: Any) -> None:
        game, box.disabled = self.bench.game, name in (None, _NONE)
        values = [value_of(game, name), *other_values(game, name)] if name and not box.disabled else []
        if values and (rule := rule_named(game, name or "")).is_whole and rule.between and not rule.choices:
            low, high = rule.between
            values = list(range(int(low), int(high) + 1)) if high - low < _FEW_VALUES else values
        values = sorted(values) if all(map(is_number, values)) else values
        box.value = ("; " if values and isinstance(values[0], tuple) else ", ").join(map(shown, values))

    def call(self, game: Game) -> Call:
        if self.rules[0].value == self.rules[1].value:
            raise SettingError("The second rule is the same as the first. Choose another, or none.")
        chosen = [
            (menu.value, box.value) for menu, box in zip(self.rules, self.values, strict=True) if menu.value != _NONE
        ]
        grid = {name: values_from(rule_named(game, name), text) for name, text in chosen}
        playing = {"games": self._games_each(4), "bots": self.bench.lineup, "seed": self.bench.seed}
        return Call(sweep, game, grid, **playing, metric=self.metric.value)


def values_from(rule: Rule, text: str) -> list[Any]:
    """As they are typed: 6, 8, 12; or 6 to 12, which is every whole number, or seven even steps."""
    values: list[Any] = []
    for part in filter(str.strip, re.split(";" if isinstance(rule.default, tuple) else "[,;]", text)):
        span = re.fullmatch(r"\s*(-?\d*\.?\d+)\s*(?:to|–|-|\.\.)\s*(-?\d*\.?\d+)\s*", part)
        if not span or not is_number(rule.default):
            values.append(rule.from_text(part))
            continue
        low, high = sorted(map(float, span.groups()))
        steps = min(int(high - low), _MOST_STEPS) if rule.is_whole else 6
        values += [
            round(low + (high - low) * at / (steps or 1), None if rule.is_whole else 6) for at in range(steps + 1)
        ]
    return values


class SensitivityTab(LabTab):
    about = "Turns each doubtful rule to its other values, to show which guesses your conclusions rest on."

    def __init__(self, bench: "Workbench") -> None:
        self.every = widgets.Dropdown(
            options=[("Assumed, repaired and ideas", False), ("All", True)], description="Rules"
        )
        super().__init__(bench, [self.every])

    def call(self, game: Game) -> Call:
        rules = list(game.rules) if self.every.value else None
        bench = self.bench
        return Call(sensitivity, game, games=self._games_each(4), bots=bench.lineup, seed=bench.seed, rules=rules)


def wish_from(text: str) -> Any:
    """A target as it is typed: 30, 25 to 35, under 5%, over 2."""
    figure = r"(-?\d*\.?\d+)\s*(%?)"

    def value(digits: str, percent: str) -> float:
        return float(digits) / (100 if percent else 1)

    words = text.strip().casefold()
    if found := re.fullmatch(rf"{figure}\s*(?:to|-|–)\s*{figure}", words):
        return value(found[1], found[2] or found[4]), value(found[3], found[4])
    if found := re.fullmatch(rf"(under|<|at most|over|>|at least|about|)\s*{figure}", words):
        amount = value(found[2], found[3])
        return (
            amount
            if found[1] in ("", "about")
            else (None, amount)
            if found[1] in ("under", "<", "at most")
            else (amount, None)
        )
    raise SettingError(f'"{text}" is not a target. Write it like 30, 25 to 35, under 5% or over 2.')


class TuneTab(LabTab):
    about = "Searches the chosen rules for a variant that meets your targets, then checks it on fresh deals."

    def __init__(self, bench: "Workbench") -> None:
        names = [name for name, rule in bench.game.rules.items() if rule.between or rule.choices]
        first = [name for name in names if name != "players" and bench.game.rules[name].between][:1]
        self._names = [(capital(spoken(name)), name) for name in names]
        options = self._names + _cells(bench.game)
        self.vary = widgets.SelectMultiple(
            options=options, value=first, rows=max(1, min(4, len(options))), description="Vary"
        )
        if not options:
            self.about = "No rule can be tuned yet. Give one its bounds or choices, as in dk.rule(8, between=(4, 12))."
        self.metrics = [
            widgets.Combobox(value, options=[value], description=label)
            for value, label in (("turns", "Metric"), (SEAT_GAP, "Second metric"))
        ]
        self.wishes = [
            widgets.Text(description=label, placeholder=hint)
            for label, hint in (("Target", "30, or 25 to 35"), ("Second target", "under 5%"))
        ]
        use = widgets.Button(description="Use the best", tooltip="Set the controls to the best variant found")
        use.on_click(lambda _: self.use_best())
        super().__init__(bench, [self.vary], *map(list, zip(self.metrics, self.wishes, strict=True)), [use])
        bench.charts.observe(self._offer_metrics, "frame")

    def follow(self) -> None:
        super().follow()
        _offer(self.vary, self._names + _cells(self.bench.game))

    def _offer_metrics(self, _change: Any) -> None:
        for box in self.metrics:
            box.options = [*getattr(self.bench.result, "metrics", ["turns"]), ROUNDS, SEAT_GAP]

    def call(self, game: Game) -> Call:
        typed = zip(self.metrics, self.wishes, strict=True)
        targets = {metric.value.strip(): wish_from(wish.value) for metric, wish in typed if wish.value.strip()}
        shares = [SEAT_GAP, *(each for each in getattr(self.bench.result, "metrics", ()) if each.kind in _SHARES)]
        for metric, wish in targets.items():  # No share is above 1, so "under 5" can only be per cent.
            ends = wish if isinstance(wish, tuple) else (wish,)
            if metric in shares and max(end for end in ends if end is not None) > 1:
                ends = tuple(end and end / 100 for end in ends)
                targets[metric] = ends if isinstance(wish, tuple) else ends[0]
        if not targets or not self.vary.value:
            raise SettingError("Choose a rule to vary, and type a target such as 30, or 25 to 35.")
        playing = {"games": self._games_each(5), "bots": self.bench.lineup, "seed": self.bench.seed}
        return Call(tune, game, list(self.vary.value), targets, **playing, trials=24)

    def use_best(self) -> None:
        with self.view.showing_errors():
            if not isinstance(self.view.result, Tuning):
                raise SettingError("Nothing has been tuned yet. Press Start first.")
            self._use_and_show(self.view.result.best)


class TournamentTab(LabTab):
    about = "Each pair of bots plays in every seat, and each bot gets a rating. The bot search is slow in long games."

    def __init__(self, bench: "Workbench") -> None:
        self._bots = dict(bench.bot_choices)
        names = [name for name, bot in self._bots.items() if not isinstance(bot, list | tuple)]
        quick = [
            name
            for name in names
            if name not in ("learned", "search:40") and (name != "search" or len(named_bots(bench.game)) == 3)
        ]
        self.bots = widgets.SelectMultiple(options=names, value=quick, rows=min(6, len(names)), description="Bots")
        super().__init__(bench, [self.bots])

    def call(self, game: Game) -> Call:
        bots = [self._bots[name] for name in self.bots.value]
        return Call(tournament, game, bots, games=self._games_each(10), seed=self.bench.seed)


TOOLS: dict[str, Any] = {
    "Strategies": StrategiesTab,
    "Diagnose": DiagnoseTab,
    "Balance": BalanceTab,
    "Sweep": SweepTab,
    "Sensitivity": SensitivityTab,
    "Tune": TuneTab,
    "Tournament": TournamentTab,
}
