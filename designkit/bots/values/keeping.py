"""Reading what a move keeps back from chance, such as dice that are not rolled again, beside what it may be kept for.

Two threes are worth keeping only while there is a use for threes. A network is slow to find such pairs of facts for
itself, so each pair is a feature.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from designkit.base.cache import Answers
from designkit.bots.facts import is_number
from designkit.bots.values.network import MAIN, PAIRED, Block
from designkit.bots.values.outline import Outline
from designkit.bots.values.spots import Glossary
from designkit.bots.values.things import is_atom, sets_and_runs, word

Fields = Mapping[str, Any]
_MOST_KEPT = 20_000


def marks_in(outline: Outline, path: str, value: Any, name: str) -> Iterator[str]:
    """The plainest facts of a field."""
    if is_atom(value):
        yield f"{name} is {word(value)}"
    elif isinstance(value, dict) or (isinstance(value, list | tuple) and path in outline.places):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from marks_in(outline, f"{path}/{key if type(key) is str else '*'}", part, f"{name} {word(key)}")
    elif isinstance(value, list | tuple | set | frozenset):
        yield from sorted({f"{name} has {word(thing)}" for thing in value if is_atom(thing)})


def own_part(outline: Outline, fields: Fields, name: str, seat: int) -> Any:
    return fields[name][seat] if len(outline.fields[name]) > 1 else fields[name]


def _facts_of(things: tuple[Any, ...]) -> list[str]:
    facts = [f"{word(thing)} >{number}" for thing, count in Counter(things).items() for number in range(count)]
    figures = sets_and_runs(list(things)) if things and all(map(is_number, things)) else {}
    return facts + [f"{name} >{number}" for name, figure in figures.items() for number in range(int(figure))]


class Keeping:
    """`plan` names the field of the `pile` that is kept from, and lists by field the `marks` that it is read beside."""

    def __init__(self, glossary: Glossary, plan: Mapping[str, Any], viewer: int) -> None:
        self.outline, self.network, self.pile, self.viewer = glossary.outline, glossary.network, plan["pile"], viewer
        self._wanted = {name: set(marks) for name, marks in plan["marks"].items()}
        self._facts, self._codes = Answers(_facts_of), Answers(self._code)
        self._of_atoms = Answers[Any, Any](lambda key: self._read(*key))
        self._rows = Answers[Any, int](lambda key: sum([self.network.rows[self._codes[key[0], m]] for m in key[1]]))
        self.network.caches.append(self._rows)

    def _code(self, pair: tuple[str, str]) -> int:
        return self.network.code([(Block(MAIN), f"{PAIRED} {self.pile} {pair[0]} and {pair[1]}", 1)])

    def _read(self, name: str, value: Any) -> tuple[str, ...]:
        return tuple(filter(self._wanted[name].__contains__, marks_in(self.outline, name, value, name)))

    def _marks(self, fields: Fields, name: str) -> tuple[str, ...]:
        value = own_part(self.outline, fields, name, self.viewer)
        return self._of_atoms[name, value] if type(value) is int else self._read(name, value)

    def _kept(self, fields: Fields) -> list[str]:
        """What a rival has kept is not for this seat's use."""
        return self._facts[tuple(fields[self.pile])] if fields["seat"] == self.viewer else []

    def codes(self, fields: Fields) -> list[int]:
        marks = [mark for name in self._wanted for mark in self._marks(fields, name)]
        return [self._codes[fact, mark] for fact in self._kept(fields) for mark in marks]

    def rows_near(self, base: Fields) -> Callable[[Fields], int]:
        before, rows = {name: self._marks(base, name) for name in self._wanted}, self._rows
        for cache in self._facts, self._of_atoms, rows:
            if len(cache) > _MOST_KEPT:
                cache.clear()

        def row(fields: Fields) -> int:
            facts, total = self._kept(fields), 0
            for name, marks in before.items() if facts else ():
                now = marks if fields[name] == base[name] else self._marks(fields, name)
                total += sum([rows[fact, now] for fact in facts])
            return total

        return row
