"""What else a rule could be, and families of variants."""

import contextlib
import math
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from designkit.base.errors import DesignkitError, RuleError, SettingError, suggest
from designkit.base.words import capital, spoken
from designkit.rules.cell_rules import cell_named, is_cell
from designkit.rules.game import Game
from designkit.rules.naming import change_in, rule_in_words
from designkit.rules.referee import require_game
from designkit.rules.rule import Rule

MOST_VARIANTS = 400


def rule_named(game: Game, name: str) -> Rule:
    """It may be a cell of a table."""
    if is_cell(name):
        cell = cell_named(require_game(game), name)
        return cell.as_rule(game.rules[cell.rule])
    if name not in require_game(game).rules:
        raise RuleError(f'{type(game).__name__} has no rule "{name}". {suggest(name, game.rules)}')
    return game.rules[name]


def value_of(game: Game, name: str) -> Any:
    return cell_named(game, name).value if is_cell(name) else getattr(game, name)


def title_of(game: Game, name: str) -> str:
    """A rule on an axis, or at the head of a column."""
    return cell_named(game, name).title if is_cell(name) else capital(spoken(name))


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _scaled(value: Any, factor: float) -> Any:
    return round(value * factor) if type(value) is int else value * factor


def _candidates(rule: Rule, value: Any, extremes: bool) -> list[Any]:
    if rule.read or rule.choices:
        return list(rule.choices or ())
    if isinstance(value, tuple) and value and all(map(is_number, value)):
        return [tuple(_scaled(part, factor) for part in value) for factor in (0.5, 2)]
    if not is_number(value):
        return list(rule.between or ())
    low, high = rule.between or (0 if value >= 0 else -math.inf, math.inf)
    step = abs(value) / 3 or ((high - low) / 10 if math.isfinite(high - low) else 0) or 1
    step = max(1, round(step)) if rule.is_whole else float(f"{step:.2g}")
    near = [round(max(low, value - step), 9), round(min(high, value + step), 9)]
    return near + (list(rule.between or (0, 10 * value or 10)) if extremes else [])


def other_values(game: Game, name: str, extremes: bool = False) -> list[Any]:
    """A rule's other choices, or a third less and a third more; with `extremes`, its bounds too."""
    value, values = value_of(game, name), []
    for other in _candidates(rule_named(game, name), value, extremes):
        if other != value and other not in values:
            with contextlib.suppress(DesignkitError):  # Some do not go with the other rules.
                game.but(**{name: other})
                values.append(other)
    return values


def grid_of(game: Game, values: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    """Checks each value on its own."""
    if not isinstance(values, Mapping) or not values:
        raise SettingError(f'Name the rules and their values, as in {{"players": [2, 3]}}, not {values!r:.60}.')
    grid = {}
    for name, options in values.items():
        rule, cell = rule_named(game, name), is_cell(name) and cell_named(game, name)
        if isinstance(options, str) or not isinstance(options, Iterable):
            raise SettingError(f"{name} needs a list of values, such as [{options!r}].")
        accepted: list[Any] = []
        for option in options:
            value = cell.accept(option) if cell else rule.accept(f"{type(game).__name__}'s {name}", option)
            if value not in accepted:
                accepted.append(value)
            if len(accepted) > MOST_VARIANTS:
                break
        if not accepted:
            raise SettingError(f"{name} has no values to try.")
        grid[name] = accepted
    if math.prod(map(len, grid.values())) > MOST_VARIANTS:
        raise SettingError(f"That is more than {MOST_VARIANTS} variants, the most that are played at once.")
    return grid


def variants_in(game: Game, grid: Mapping[str, list[Any]]) -> dict[tuple[int, ...], Game | str]:
    """By the place of each value in its list: the variant, or why those rules do not go together."""
    variants: dict[tuple[int, ...], Game | str] = {}
    for places in product(*(range(len(values)) for values in grid.values())):
        try:
            variants[places] = game.but(**{name: grid[name][at] for name, at in zip(grid, places, strict=True)})
        except DesignkitError as error:
            variants[places] = str(error)
    if all(isinstance(variant, str) for variant in variants.values()):
        raise RuleError(f"None of these variants can be played. {next(iter(variants.values()))}")
    return variants


def shown(value: Any) -> str:
    """A rule's value in a label."""
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return (
        ("on" if value else "off") if isinstance(value, bool) else f"{value:g}" if type(value) is float else str(value)
    )


def labels_of(game: Game, name: str, values: list[Any]) -> list[str]:
    """A different one for each of a rule's values. A table goes by how it differs from the game's."""
    if not rule_named(game, name).read:
        return list(map(shown, values))
    now = game.table(name)
    labels = [
        "as now" if value == now else change_in(name, value, now, True).removeprefix(f"{name}=") for value in values
    ]
    return [f"{label} (no. {at})" if labels.count(label) > 1 else label for at, label in enumerate(labels, 1)]


def setting(
    game: Game,
    *rules: str,
    grid: Mapping[str, list[Any]] | None = None,
    base: Game | None = None,
    in_words: bool = False,
) -> str:
    """Some of a variant's rules, as its name: "capacity=8, Witch: cost 6". Tables are set beside those of `base`.

    `in_words`, it can follow "with" in a sentence.
    """

    def worded(rule: str) -> str:
        value = value_of(game, rule)
        if is_cell(rule):
            return cell_named(game, rule).worded(value)
        if base and game.rules[rule].read:
            values = (grid or {}).get(rule, [value])
            label = labels_of(base, rule, values)[values.index(value) if value in values else 0]
            return label if ": " in label or label.startswith(rule) else f"{rule} {label}"
        if in_words:
            return rule_in_words(rule, value)
        return f"{rule}={value if isinstance(value, tuple | bool) else shown(value)}"

    return (" and " if in_words else ", ").join(map(worded, rules))
