"""Reading what a move keeps back from chance, such as dice that are not rolled again, by what it may come to.

Each use of a whole roll is tried on every roll there is. What is kept is then read as what it would gain, on average, by
each use that is still open. A network is slow to find such odds for itself.
"""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations_with_replacement, compress, islice
from math import comb
from operator import mul
from statistics import fmean
from typing import Any

from designkit.base.cache import Answers
from designkit.bots.values.network import flag
from designkit.bots.values.outline import Outline
from designkit.bots.values.spots import Glossary, main_view
from designkit.bots.values.stepping import Extreme, verb_of
from designkit.bots.values.things import is_atom, word
from designkit.rules.dealer import in_order
from designkit.rules.game import Game, overrides
from designkit.rules.knowledge import play_in_imagination
from designkit.rules.sampling import sample_positions
from designkit.rules.state import State

Fields = Mapping[str, Any]
Roll = tuple[int, ...]
"""The numbers of its faces, in order."""
_SAMPLED, _MOST_ROLLS, _MOST_USES, _MOST_TRIES, _FINENESS = 2000, 1300, 30, 12_000, 32


def marks_in(outline: Outline, path: str, value: Any, name: str) -> Iterator[str]:
    """The plainest facts of a field."""
    if is_atom(value):
        yield f"{name} is {word(value)}"
    elif isinstance(value, dict) or (isinstance(value, list | tuple) and path in outline.places):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from marks_in(outline, f"{path}/{key if type(key) is str else '*'}", part, f"{name} {word(key)}")
    elif isinstance(value, list | tuple | set | frozenset):
        yield from (f"{name} has {word(thing)}" for thing in value if is_atom(thing))


def own_marks(outline: Outline, fields: Fields, name: str, seat: int) -> set[str]:
    return set(marks_in(outline, name, fields[name][seat] if len(outline.fields[name]) > 1 else fields[name], name))


class Odds:
    """Of a `pile` that moves of the kinds in `keeps` keep from. Any other move is a use of it."""

    def __init__(self, game: Game, pile: str, keeps: tuple[str, ...]) -> None:
        self.game, self.pile, self.keeps = game, pile, keeps
        sizes, faces, first = Counter[int](), Counter[Any](), dict[str, State]()
        for state in islice(sample_positions(game, _SAMPLED, _SAMPLED // 10), _SAMPLED):
            sizes[len(getattr(state, pile))] += 1
            faces.update(getattr(state, pile))
            if state.outcome is None and len(first) < _MOST_USES:
                first |= {name: state.copy() for name in self._uses(state) if name not in first}
        self.size = max(sizes, key=lambda size: size * sizes[size], default=0)
        self.faces = {face: at for at, face in enumerate(sorted(faces, key=word))}
        self._chances = [faces[face] / faces.total() for face in self.faces]
        is_small = faces and comb(self.size + len(faces) - 1, self.size) <= _MOST_ROLLS
        self._gains = self._tried(first) if is_small else {}
        self.expected = Answers(self._expected)
        self.uses = list(self._gains)

    def _uses(self, state: State) -> dict[str, Any]:
        return {word(move): move for move in in_order(self.game.moves(state)) if verb_of(move) not in self.keeps}

    def _gain(self, state: State, move: Any) -> float:
        """Where there is no `standing`, it counts for something that the move can be made at all."""
        if not overrides(self.game, "standing"):
            return 1
        play_in_imagination(self.game)(after := state.copy(), move, Extreme(False))
        return self.game.standing(after)[state.seat] - self.game.standing(state)[state.seat]  # type: ignore[index]

    def _tried(self, first: dict[str, State]) -> dict[str, dict[Roll, float]]:
        """Each use is tried in the `first` position that offered it. Gains are in units of their mean."""
        faces, gains, tries = list(self.faces), dict[str, dict[Roll, float]](), 0
        rolls = list(combinations_with_replacement(range(len(faces)), self.size))
        for name, state in first.items():
            found: dict[str, dict[Roll, float]] = defaultdict(dict)
            for roll in rolls if name not in gains and tries < _MOST_TRIES else ():
                setattr(state, self.pile, type(getattr(state, self.pile))(faces[at] for at in roll))
                with contextlib.suppress(Exception):  # The rules need not allow for a position that is made up.
                    for use, move in self._uses(state).items():
                        if use in first and use not in gains:
                            found[use][roll], tries = self._gain(state, move), tries + 1
                tries += 1
            gains |= found
        gains = {use: each for use, each in gains.items() if len({each.get(roll, 0) for roll in rolls}) > 1}
        unit = fmean([sum(map(abs, each.values())) / len(rolls) for each in gains.values()] or [1])
        return {use: {roll: gain / unit for roll, gain in each.items()} for use, each in gains.items()}

    def _expected(self, kept: Roll) -> list[float]:
        """By use, once chance has filled up what is kept."""
        if len(kept) >= self.size:
            return [gains.get(kept, 0.0) for gains in self._gains.values()]
        with_one_more = [self.expected[tuple(sorted((*kept, face)))] for face in range(len(self.faces))]
        return [sum(map(mul, self._chances, gains)) for gains in zip(*with_one_more, strict=True)]


odds_of = lru_cache(maxsize=16)(Odds)


class Keeping:
    """`plan` names the `pile` and the kinds of move that `keeps` from it.

    Its `marks` show which uses are open: for each, a field, a mark of it, and whether that holds while the use is open.
    """

    def __init__(self, glossary: Glossary, plan: Mapping[str, Any], viewer: int) -> None:
        self.outline, self.network, self.pile, self.viewer = glossary.outline, glossary.network, plan["pile"], viewer
        self._odds = odds_of(glossary.game, self.pile, tuple(plan["keeps"]))
        self._marks = [plan["marks"].get(use) for use in self._odds.uses]
        self._marked = list(dict.fromkeys(mark[0] for mark in self._marks if mark))
        self._facts, self._codes = Answers(self._fact), Answers(self._coded)

    def _fact(self, fact: tuple[str, int]) -> int:
        return self.network.code(flag([main_view(self.pile)], f"may gain by {fact[0]}", fact[1] / _FINENESS))

    def _coded(self, kept: tuple[Any, ...]) -> list[int]:
        odds = self._odds
        gains = (
            odds.expected[tuple(sorted(odds.faces[face] for face in kept if face in odds.faces))] if odds.uses else []
        )
        sizes = [round(_FINENESS * max(-16, min(16, gain))) for gain in gains]
        return [self._facts[fact] for fact in zip(odds.uses, sizes, strict=True)]

    def _open(self, fields: Fields) -> list[bool]:
        held = {mark for name in self._marked for mark in own_marks(self.outline, fields, name, self.viewer)}
        return [mark is None or (mark[1] in held) == mark[2] for mark in self._marks]

    def _kept(self, fields: Fields) -> list[int]:
        """What a rival has kept is not for this seat's use."""
        return self._codes[tuple(kept)] if (kept := fields[self.pile]) and fields["seat"] == self.viewer else []

    def codes(self, fields: Fields) -> list[int]:
        return list(compress(kept, self._open(fields))) if (kept := self._kept(fields)) else []

    def rows_near(self, base: Fields) -> Callable[[Fields], int]:
        were_open, row_of, marked = self._open(base), self.network.rows.__getitem__, self._marked

        def row(fields: Fields) -> int:
            if not (kept := self._kept(fields)):
                return 0
            for name in marked:
                if fields[name] != base[name]:
                    return sum(map(row_of, compress(kept, self._open(fields))))
            return sum(map(row_of, compress(kept, were_open)))

        return row
