"""The variants that `tune` may try, and how far each is from the game."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution

from designkit.base.errors import SettingError
from designkit.lab.variants.variations import grid_of, is_number, other_values, rule_named, value_of
from designkit.rules.cell_rules import cell_named, is_cell
from designkit.rules.game import Game

Vary = Iterable[str] | Mapping[str, Any]
_ANY_CHANGE, _SWITCHING_OFF = 0.1, 0.5


class Space:
    """Each rule's values. A choice is searched by its place in a list, since Optuna takes only simple values."""

    def __init__(self, game: Game, vary: Vary) -> None:
        wishes = dict(vary) if isinstance(vary, Mapping) else dict.fromkeys([vary] if isinstance(vary, str) else vary)
        if not wishes:
            raise SettingError('vary names the rules that may change, as in vary=["capacity"].')
        self.game = game
        self.choices: dict[str, list[Any]] = {}
        self.distributions = {name: self._distribution(name, wish) for name, wish in wishes.items()}

    def _distribution(self, name: str, wish: Any) -> BaseDistribution:
        rule = rule_named(self.game, name)
        bounds = cell_named(self.game, name).usual_range if is_cell(name) and is_number(rule.default) else rule.between
        wish = (list(rule.choices) if rule.choices else bounds) if wish is None else wish
        if wish is None:
            raise SettingError(f'{name} has no bounds or choices. Say what to try, as in vary={{"{name}": [...]}}.')
        if isinstance(wish, tuple) and len(wish) == 2 and all(map(is_number, wish)) and not rule.choices:
            low, high = sorted(rule.accept(f"{type(self.game).__name__}'s {name}", end) for end in wish)
            whole = rule.is_whole or (rule.default is None and type(low) is type(high) is int)
            return IntDistribution(low, high) if whole else FloatDistribution(low, high)
        values = grid_of(self.game, {name: wish})[name]
        ordered = all(map(is_number, values))
        self.choices[name] = sorted(values) if ordered else values
        return IntDistribution(0, len(values) - 1) if ordered else CategoricalDistribution(range(len(values)))

    def all_if_at_most(self, most: int) -> list[dict[str, Any]] | None:
        ranges: list[Any] = []
        each: Any
        for each in self.distributions.values():
            if isinstance(each, FloatDistribution):
                return None
            ranges.append(range(each.low, each.high + 1) if isinstance(each, IntDistribution) else each.choices)
        if math.prod(map(len, ranges)) > most:
            return None
        return [dict(zip(self.distributions, values, strict=True)) for values in product(*ranges)]

    def _place(self, name: str, value: Any) -> Any:
        """As Optuna has a value, or the nearest that it has; None if there is none."""
        if name not in self.choices:
            each: Any = self.distributions[name]
            return min(each.high, max(each.low, value)) if is_number(value) else None
        values = self.choices[name]
        if is_number(value) and all(map(is_number, values)):
            value = min(values, key=lambda other: abs(other - value))
        return values.index(value) if value in values else None

    def change(self, variant: Game) -> float:
        """How far it is from the game: for each rule, the share of its range moved. Turning one to zero counts more."""
        total = 0.0
        each: Any
        for name, each in self.distributions.items():
            old, new = value_of(self.game, name), value_of(variant, name)
            if old != new and is_number(old) and is_number(new):
                ends = [end for end in (*(self.choices.get(name) or (each.low, each.high)), old) if is_number(end)]
                total += abs(new - old) / (max(ends) - min(ends) or 1) + _ANY_CHANGE + _SWITCHING_OFF * (new == 0)
            else:
                total += old != new
        return total

    def nearer(self, variant: Game) -> Iterator[dict[str, Any]]:
        """The ways to take back one of its changes, wholly or by half; and to take back half of all."""
        here, home = (
            {name: self._place(name, value_of(game, name)) for name in self.distributions}
            for game in (variant, self.game)
        )
        halfway = dict(here)
        for name, each in self.distributions.items():
            if home[name] not in (None, here[name]):
                yield here | {name: home[name]}
                if not isinstance(each, CategoricalDistribution):
                    half = (here[name] - home[name]) / 2
                    halfway[name] = home[name] + (int(half) if isinstance(each, IntDistribution) else half)
        yield halfway
        yield from (here | {name: halfway[name]} for name in here)

    def single_changes(self) -> Iterator[dict[str, Any]]:
        """The game as it is, and then each rule alone, a little up and a little down."""
        home = {name: self._place(name, value_of(self.game, name)) for name in self.distributions}
        if None not in home.values():
            yield home
            for name in home:
                places = (self._place(name, value) for value in other_values(self.game, name))
                yield from (home | {name: place} for place in places if place is not None)

    def variant(self, params: Mapping[str, Any]) -> Game:
        values = {name: self.choices[name][at] if name in self.choices else at for name, at in params.items()}
        for name, each in self.distributions.items():
            if isinstance(each, FloatDistribution):
                values[name] = min(each.high, max(each.low, float(f"{values[name]:.3g}")))
        return self.game.but(**values)
