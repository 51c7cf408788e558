"""A control for each rule, made from its declaration."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from designkit.core.errors import explain
from designkit.core.game import Game
from designkit.core.rule import MARKS, Rule
from designkit.core.words import plain


def _as_text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def control_for(name: str, rule: Rule, value: Any) -> Any:
    if isinstance(rule.default, bool) and rule.among is None:
        return widgets.Checkbox(value, description=name, indent=False)
    if rule.among:
        return widgets.Dropdown(
            options=[(plain(choice), choice) for choice in rule.among], index=rule.among.index(value), description=name
        )
    if rule.between and value is not None:
        low, high = rule.between
        if rule.is_whole:
            return widgets.IntSlider(value, min=low, max=high, description=name, continuous_update=False)
        return widgets.FloatSlider(
            value,
            min=low,
            max=high,
            step=(high - low) / 100,
            description=name,
            continuous_update=False,
            readout_format=".2f" if high - low >= 1 else ".3g",
        )
    return widgets.Text(_as_text(value), description=name, continuous_update=False)


class RulePanel(widgets.VBox):
    """`controls` maps each rule's name to its widget. `changed` is called with each new, valid game."""

    def __init__(self, game: Game, changed: Callable[[Game], None]) -> None:
        self.game, self._changed, self._showing = game, changed, False
        self.problem = widgets.HTML()
        self.controls: dict[str, Any] = {}
        self._rows = {}
        for name, rule in game.rules.items():
            if not rule.read:
                self.controls[name] = control = control_for(name, rule, getattr(game, name))
                control.observe(self._moved, "value")
                self._rows[name] = widgets.VBox([control, widgets.HTML(_about(rule))]).add_class("dk-rule")
        rows = widgets.VBox(list(self._rows.values()) or [widgets.HTML("This game declares no rules with dk.rule().")])
        super().__init__([self.problem, rows.add_class("dk-rule-list")])
        self.add_class("dk-rules")

    def show(self, game: Game, baseline: Game) -> None:
        """Sets the controls, and marks those that differ from the baseline."""
        self.game, self._showing, self.problem.value = game, True, ""
        try:
            for name, control in self.controls.items():
                value = getattr(game, name)
                control.value = _as_text(value) if isinstance(control, widgets.Text) else value
                differs = value != getattr(baseline, name)
                (self._rows[name].add_class if differs else self._rows[name].remove_class)("dk-changed")
        finally:
            self._showing = False

    def _value(self, name: str) -> Any:
        control, current = self.controls[name], getattr(self.game, name)
        if not isinstance(control, widgets.Text):
            return round(control.value, 10) if isinstance(control, widgets.FloatSlider) else control.value
        return current if control.value == _as_text(current) else self.game.rules[name].from_text(control.value)

    def _moved(self, _change: Any) -> None:
        if self._showing:
            return
        try:
            # Every control is read, so that two rules can be brought into agreement one after the other.
            self._changed(self.game.but(**{name: self._value(name) for name in self.controls}))
        except Exception as error:
            self.problem.value = f'<div class="dk-error" role="alert">{escape(explain(error))}</div>'


def _about(rule: Rule) -> str:
    why = f' <span class="dk-why">{escape(rule.why)}</span>' if rule.why else ""
    mark = f'<span class="dk-mark dk-{rule.mark}" title="{escape(MARKS[rule.mark])}">{rule.mark}</span>'
    return f"{mark} {escape(rule.sentence.rstrip('.'))}.{why}"
