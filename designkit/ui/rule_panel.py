"""A control for each rule, made from its declaration."""

import contextlib
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from designkit.base.errors import DesignkitError, explain
from designkit.base.words import capital, plain, spoken
from designkit.rules.game import Game
from designkit.rules.naming import change_in, changes_in
from designkit.rules.rule import MARKS, Rule

_BY_MARK = {"stated": "Rules", "assumed": "Guesses", "repaired": "Repairs", "idea": "Ideas"}


def _as_text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def control_for(name: str, rule: Rule, value: Any) -> Any:
    title = capital(spoken(name))
    if isinstance(rule.default, bool) and rule.among is None:
        return widgets.Checkbox(value, description=title, indent=False)
    if rule.among:
        return widgets.Dropdown(
            options=[(plain(choice), choice) for choice in rule.among], index=rule.among.index(value), description=title
        )
    if rule.between and value is not None:
        low, high = rule.between
        if rule.is_whole:
            return widgets.IntSlider(value, min=low, max=high, description=title, continuous_update=False)
        return widgets.FloatSlider(
            value,
            min=low,
            max=high,
            step=(high - low) / 100,
            description=title,
            continuous_update=False,
            readout_format=".2f" if high - low >= 1 else ".3g",
        )
    return widgets.Text(_as_text(value), description=title, continuous_update=False)


def versions_of(game: Game) -> dict[str, Game]:
    """Those that differ, for as many players."""
    kind, found = type(game), dict[str, Game]()
    makers = {"Default": kind, "As written": kind.as_written, "Recommended": getattr(kind, "recommended", None)}
    for name, make in makers.items():
        for seats in ({"players": game.players} if "players" in game.rules else {}, {}) if callable(make) else ():
            with contextlib.suppress(DesignkitError, OSError):
                if (version := make(**seats)) not in found.values():  # type: ignore[misc]
                    found[name] = version
                break
    return found


class RulePanel(widgets.VBox):
    """`controls` maps each rule's name to its widget. `changed` is called with each new, valid game."""

    def __init__(self, game: Game, changed: Callable[[Game], None], edit: Callable[[str], None] | None = None) -> None:
        self.game, self._changed, self._showing = game, changed, False
        self.problem = widgets.HTML()
        self.search = widgets.Text(placeholder="Find a rule, or “changed”").add_class("dk-search")
        self.search.observe(lambda _: self._filter(), "value")
        self.versions = widgets.Dropdown(options=["Go to…", *versions_of(game)], tooltip="Set every rule at once")
        self.versions.observe(self._pick, "index")
        self.controls: dict[str, Any] = {}
        self._rows: dict[str, Any] = {}
        self._notes: dict[str, Any] = {}
        self._groups: dict[str, tuple[Any, list[str]]] = {}
        for name, rule in game.rules.items():
            if rule.read:
                control = widgets.Button(description=f"{capital(spoken(name))}: edit…").add_class("dk-edit")
                control.on_click(lambda _, name=name: edit and edit(name))
            else:
                self.controls[name] = control = control_for(name, rule, getattr(game, name))
                control.observe(self._moved, "value")
            self._notes[name] = widgets.HTML()
            self._rows[name] = widgets.VBox([control, self._notes[name]]).add_class("dk-rule")
            group = rule.group or ("Components" if rule.read else _BY_MARK[rule.mark])
            if group not in self._groups:
                self._groups[group] = widgets.HTML(escape(group)).add_class("dk-group"), []
            self._groups[group][1].append(name)
        self._nothing = widgets.HTML().add_class("dk-hint")
        rows = [
            row for heading, names in self._groups.values() for row in (heading, *map(self._rows.__getitem__, names))
        ]
        top = widgets.HBox([self.search, self.versions] * bool(rows)).add_class("dk-finder")
        super().__init__([top, self.problem, widgets.VBox([*rows, self._nothing]).add_class("dk-rule-list")])
        self.add_class("dk-rules")

    def show(self, game: Game, baseline: Game) -> None:
        """Sets the controls, and marks those that differ from the baseline, or else from the default."""
        self.game, self._showing, self.problem.value = game, True, ""
        try:
            unusual = changes_in(game)
            for name, rule in game.rules.items():
                value, before = getattr(game, name), getattr(baseline, name, None)
                if control := self.controls.get(name):
                    control.value = _as_text(value) if isinstance(control, widgets.Text) else value
                if value != before:
                    was = (
                        change_in(name, game.table(name), baseline.table(name), True)
                        if rule.read
                        else f"was {_said(before)}"
                    )
                else:
                    was = (unusual[name] if rule.read else f"default {_said(rule.default)}") if name in unusual else ""
                self._notes[name].value = f'<b class="dk-was">{escape(was)}</b> ' * bool(was) + _about(rule)
                (self._rows[name].add_class if value != before else self._rows[name].remove_class)("dk-changed")
        finally:
            self._showing = False
        self._filter()

    def _filter(self) -> None:
        words, any_shown = spoken(self.search.value).casefold().split(), False
        for group, (heading, names) in self._groups.items():
            for name in names:
                rule, is_changed = self.game.rules[name], "dk-was" in self._notes[name].value
                text = f"{spoken(name)} {rule.sentence} {rule.mark} {group} {'changed' * is_changed}".casefold()
                self._rows[name].layout.display = None if all(word in text for word in words) else "none"
            is_shown = any(self._rows[name].layout.display is None for name in names)
            heading.layout.display, any_shown = None if is_shown else "none", any_shown or is_shown
        self._nothing.value = (
            ""
            if any_shown
            else "No rule has those words."
            if self._rows
            else "This game declares no rules with dk.rule()."
        )

    def _pick(self, _change: Any) -> None:
        if self.versions.index:
            name, self.versions.index = self.versions.value, 0
            self._try(lambda: versions_of(self.game).get(name) or versions_of(self.game)["Default"])

    def _value(self, name: str) -> Any:
        control, current = self.controls[name], getattr(self.game, name)
        if not isinstance(control, widgets.Text):
            return round(control.value, 10) if isinstance(control, widgets.FloatSlider) else control.value
        return current if control.value == _as_text(current) else self.game.rules[name].from_text(control.value)

    def _moved(self, _change: Any) -> None:
        # Every control is read, so that two rules can be brought into agreement one after the other.
        if not self._showing:
            self._try(lambda: self.game.but(**{name: self._value(name) for name in self.controls}))

    def _try(self, make: Callable[[], Game]) -> None:
        try:
            self._changed(make())
        except Exception as error:
            self.problem.value = f'<div class="dk-error" role="alert">{escape(explain(error))}</div>'


def _said(value: Any) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else _as_text(value)


def _about(rule: Rule) -> str:
    mark = f'<span class="dk-mark dk-{rule.mark}">{rule.mark}</span> ' * (rule.mark != "stated")
    sentence = f"{escape(rule.sentence.rstrip('.'))}." if rule.sentence else ""
    return f'<span title="{escape(rule.why or MARKS[rule.mark])}">{mark}{sentence}</span>'
