"""The names that a game uses in each part of its state, learnt from its tables and from games under fixed luck."""

import enum
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from designkit.base.words import plain
from designkit.rules.game import Game
from designkit.rules.parts import is_record, parts_of
from designkit.rules.sampling import sample_positions
from designkit.rules.state import copied, fields_in
from designkit.sheets.components import Components

Place = tuple[str, ...]
"""A field, or a record's class and field; then "*" for each step into a list or a dict, or "key" for a dict's keys."""
_GAMES, _STEPS, _EVERY, _DEALS = 4, 200, 5, 20


def is_name(value: Any) -> bool:
    """What is picked whole: a word, a member of an enum, or a card such as ("hearts", 7)."""
    if type(value) is tuple:
        return any(map(is_name, value)) and all(parts_of(part) is None for part in value)
    return isinstance(value, str | enum.Enum)


def name_of(value: Any) -> str:
    return plain(value) or "(blank)"


def place_within(place: Place, value: Any, key: Any) -> Place:
    if is_record(type(value)):
        return type(value).__name__, key
    return *place, str(key) if type(value) is tuple else "*"


class Vocabulary:
    """It never looks at a real game, so it gives no secret away."""

    def __init__(self, game: Game | None = None) -> None:
        self.names: dict[Place, dict[str, Any]] = defaultdict(dict)
        self.examples: dict[Place, Any] = {}
        self.shapes: dict[Place, set[Hashable]] = defaultdict(set)
        """The lengths that a list has had, or the sets of keys that a dict has."""
        if game is None:
            return
        in_play = itertools.islice(sample_positions(game, _GAMES, _STEPS), 0, None, _EVERY)
        declared = {}
        for state in itertools.chain(in_play, sample_positions(game, _DEALS, 0)):
            declared = state._declared
            for name, value in fields_in(state).items():
                self._learn((name,), value)
        self._complete(list(_columns(game)), {name: each.dealt_from for name, each in declared.items()})

    def _learn(self, place: Place, value: Any) -> None:
        if value is not None and place not in self.examples:
            self.examples[place] = copied(value)
        if is_name(value):
            self.names[place][name_of(value)] = value
        elif (parts := parts_of(value)) is not None:
            self.shapes[place].add(frozenset(value) if isinstance(value, dict) else len(parts))
            for key, part in parts:
                if isinstance(value, dict):
                    self._learn((*place, "key"), key)
                self._learn(place_within(place, value, key), part)

    def _complete(self, columns: list[set[str]], dealt_from: dict[str, str | None]) -> None:
        """A few games do not bring every card to every place."""
        met = {place: dict(names) for place, names in self.names.items()}
        for place, names in met.items():
            for other, others in met.items():
                is_alike = 2 * len(names.keys() & others.keys()) > max(len(names), len(others))
                if is_alike or other[0] == dealt_from.get(place[0]):
                    self.names[place] |= others
            if holding := [column for column in columns if names.keys() <= column]:
                self.names[place] |= {name: name for name in min(holding, key=len)}

    def is_fixed(self, place: Place) -> bool:
        """Whether a list or a dict always has the same parts, as a grid or a dict by colour does."""
        return len(shapes := self.shapes.get(place, ())) == 1 and all(shapes)


def _columns(game: Game) -> Iterator[set[str]]:
    for name, rule in game.rules.items():
        if rule.read and isinstance(table := game.table(name), Components):
            for column in next(iter(table), ()):
                yield {row[column] for row in table if isinstance(row[column], str)}
