"""Finding a table's rows in moves, events and positions by their names, and how a seat comes by them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum
from statistics import fmean
from typing import Any

from designkit.base.cache import remembered
from designkit.base.words import spoken
from designkit.bots.facts import fields_in, verb_and_parts
from designkit.rules.game import Game, Move, overrides
from designkit.rules.parts import parts_of
from designkit.rules.pieces import kinds_in, table_of
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.secrets import is_counts, seat_fields
from designkit.rules.state import State
from designkit.sheets.components import Components, folded

_GAMES, _STEPS, _TRIED_A_VERB, _DEEPEST = 6, 150, 40, 6


class Names:
    """The rows of one table. Namesakes are one component."""

    def __init__(self, names: Sequence[str], kind: str | None = None) -> None:
        self.names, self.kind = tuple(dict.fromkeys(names)), kind
        self.spellings = {folded(spoken(name)): name for name in self.names if name.strip()}
        longest_first = sorted(self.spellings, key=len, reverse=True)
        self._pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})(?!\w)")
        self.in_text = remembered(self._in_text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Names, (self.names, self.kind)

    @classmethod
    def of(cls, table: Components, kind: str | None = None) -> "Names":
        column = table.name_column
        return cls([str(row[column]) for row in table], kind)

    def own_fields(self, game: Game, state: State) -> set[str]:
        """Where a seat has them: the fields that are declared to hold their kind, or else any of its own."""
        own = seat_fields(game, state)
        return own.intersection(kinds_in(state).get(self.kind or "", own))

    def _in_text(self, text: str) -> tuple[str, ...]:
        return tuple(self.spellings[found] for found in self._pattern.findall(folded(spoken(text))) if found)

    def within(self, value: Any, depth: int = _DEEPEST) -> list[str]:
        """As many times as each is there. A record goes by the first name in it, since the rest may be what it needs."""
        if isinstance(value, str | Enum):
            return list(self.in_text(value if isinstance(value, str) else value.name))
        if not depth or isinstance(value, int | float | None):
            return []
        if is_counts(value):
            return [name for key, count in value.items() for name in self.within(key, 1) * min(count, 1000)]
        fields = value if isinstance(value, dict) and isinstance(value.get("name"), str) else fields_in(value)
        if fields is not None:
            return next((found for part in fields.values() if (found := self.within(part, depth - 1))), [])
        parts = [*(value if isinstance(value, dict) else ()), *(part for _, part in parts_of(value) or ())]
        return [name for part in parts for name in self.within(part, depth - 1)]


class Taking:
    """Which moves take a component. With no `verbs`, none does, and it can only be dealt.

    `uses` are the verbs that put one to use and leave it with its owner, as playing a card in a deck-builder does.
    `is_also_dealt` says that a seat can come by one and profit from it with none of the `verbs`.
    """

    def __init__(
        self,
        names: Names,
        verbs: Sequence[str],
        by_label: bool,
        gains: bool,
        uses: Sequence[str] = (),
        is_also_dealt: bool = False,
    ) -> None:
        self.names, self.verbs, self.by_label, self.gains = names, tuple(verbs), by_label, gains
        self.uses, self.is_also_dealt = tuple(uses), is_also_dealt
        self._known: dict[Any, tuple[str, tuple[str, ...]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Taking, (self.names, self.verbs, self.by_label, self.gains, self.uses, self.is_also_dealt)

    def read(self, game: Game, state: State, move: Move) -> tuple[str, tuple[str, ...]]:
        """Its verb, and the components that it names."""
        key = (move, game.label(state, move)) if self.by_label else move
        if key not in self._known:
            verb, found = verb_and_parts(move)[0], self.names.within(move)
            is_only_a_name = isinstance(move, str) and folded(spoken(move)) in self.names.spellings
            found = found or (list(self.names.in_text(str(key[1]))) if self.by_label else [])
            self._known[key] = (
                "choose" if is_only_a_name or self.names.in_text(verb) else verb,
                tuple(dict.fromkeys(found)),
            )
        return self._known[key]

    def taken_by(self, game: Game, state: State, move: Move) -> tuple[str, ...]:
        verb, found = self.read(game, state, move)
        return found if verb in self.verbs else ()


def holdings(game: Game, state: State, names: Names) -> list[Counter[str]]:
    """What each seat has of them, in all its own fields."""
    held = [Counter[str]() for _ in range(game.players)]
    for field in names.own_fields(game, state):
        for seat, part in parts_of(getattr(state, field)) or ():
            if seat in range(game.players):
                held[seat].update(names.within(part))
    return held


class _Verb:
    """What random play shows of the moves with one verb."""

    def __init__(self) -> None:
        self.offers, self.names = 0, set[str]()
        self.gains: list[int] = []
        """At each try: 1 if the seat then had more of the component, and -1 if fewer."""
        self.shifts: list[bool] = []
        """At each try: whether it went from one of the seat's piles to another, as from a hand to the table."""

    def note(self, game: Game, names: Names, name: str, state: State, after: State) -> None:
        def piles(of: State) -> list[int]:
            own = (dict(parts_of(getattr(of, field)) or ()).get(state.seat) for field in names.own_fields(game, state))
            return [names.within(pile).count(name) for pile in own]

        was, now = piles(state), piles(after)
        self.gains.append((sum(now) > sum(was)) - (sum(now) < sum(was)))
        self.shifts.append(was != now)


def _survey(game: Game, taking: Taking) -> dict[str, _Verb]:
    """The verbs that offer a real choice of component, the commonest first."""
    verbs = defaultdict[str, _Verb](_Verb)
    for at, state in enumerate(sample_positions(game, _GAMES, _STEPS)):
        moves = () if state.outcome else legal_moves(game, state)
        read = [taking.read(game, state, move) for move in moves]
        for verb in dict.fromkeys(verb for verb, found in read if found and any(other != found for _, other in read)):
            kin, seen = [place for place, each in enumerate(read) if each[0] == verb and each[1]], verbs[verb]
            seen.offers += 1
            seen.names.update(read[place][1][0] for place in kin)
            if len(seen.gains) < _TRIED_A_VERB:
                place, after = kin[at % len(kin)], state.copy()
                game.play(after, moves[place], sample_dealer(at))
                seen.note(game, taking.names, read[place][1][0], state, after)
    return dict(sorted(verbs.items(), key=lambda each: -each[1].offers))


def _dealt(game: Game, taking: Taking) -> set[str]:
    """Those that reach a seat with no move naming them, apart from a starting set that is always the same."""
    openings = [holdings(game, state, taking.names) for state in sample_positions(game, 4 * _GAMES, 0)]
    pairs = [pair for held in openings for pair in zip(held, openings[0], strict=True)]
    dealt = {name for one, other in pairs for name in (one - other) + (other - one)}
    for at, state in enumerate(sample_positions(game, _GAMES, _STEPS)):
        if state.outcome is None and at % 3 == 0:
            moves, after = legal_moves(game, state), state.copy()
            game.play(after, move := moves[at // 3 % len(moves)], sample_dealer(at))
            was, now = (holdings(game, each, taking.names)[state.seat] for each in (state, after))
            dealt.update((now - was).keys() - set(taking.read(game, state, move)[1]))
    return dealt


def _by_gaining(game: Game, reading: Taking, verbs: dict[str, _Verb], gaining: list[str]) -> Taking:
    """A card that is dealt into a hand need never be bought, so laying it down is then a way to take it too."""
    others = {verb: seen for verb, seen in verbs.items() if verb not in gaining}
    dealt = _dealt(game, reading) if others else set()
    of_dealt = [verb for verb, seen in others.items() if 2 * len(seen.names & dealt) > len(seen.names)]
    uses = [verb for verb, seen in others.items() if abs(fmean(seen.gains)) <= 0.5]
    laying = [verb for verb in uses if verb in of_dealt and fmean(verbs[verb].shifts) > 0.8]
    uses = [verb for verb in uses if verb not in laying]
    return Taking(reading.names, gaining + laying, reading.by_label, True, uses, bool(of_dealt) and not laying)


def taking_in(game: Game, table: Components) -> Taking:
    """The moves that add one to a seat's own things, as buying does; or else the commonest kind that names one."""
    names = Names.of(table, next((name for name in game.rules if table_of(game, name) == table), None))
    fallback = Taking(names, (), False, False)
    for by_label in (False, True)[: 1 + overrides(game, "label")]:
        verbs = _survey(game, reading := Taking(names, (), by_label, False))
        if gaining := [verb for verb, seen in verbs.items() if fmean(seen.gains) > 0.5]:
            return _by_gaining(game, reading, verbs, gaining)
        if verbs and not fallback.verbs:
            fallback = Taking(names, list(verbs)[:1], by_label, False)
    return fallback
