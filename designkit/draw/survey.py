"""What moves are seen to do in sample play. That places a click on the board, and tells nothing of any real game."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import Any

from designkit.draw.holdings import (
    Place,
    heaps_in,
    is_a_space,
    is_rows,
    piece_at,
    pieces_of,
    places_in,
    seated_fields,
    tally,
)
from designkit.rules.dealer import in_order
from designkit.rules.game import Game, Move
from designkit.rules.piece_names import kind_of
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.secrets import is_same, size_of
from designkit.rules.state import State, fields_in, frozen

_GAMES, _STEPS, _TRIES_A_KIND, _TRIES_A_GAME = 3, 120, 16, 150
_MOST_PIECES = 100_000
"""Looked at in all, so that a huge board is not slow to open."""
WHOLE = -1
"""The slot of a move that is itself a piece, such as ("9", "clubs")."""
Role = tuple[Hashable, float, str, str]
"""A kind of move, a slot in it, a field, and whose entry: "own", "rival" or "shared"."""


def whose(place: Place, mover: int) -> str:
    return "shared" if place[1] is None else "own" if place[1] == mover else "rival"


def read(game: Game, move: Move, held: Any) -> tuple[Hashable, dict[float, Hashable]]:
    """A move's kind, and what each of its slots names. `held` has the handles of the pieces that there are.

    Two whole numbers that stand together may be a space, which has a slot just before them.
    """
    if type(move) is not int and (whole := frozen(move)) in held:
        return "a piece", {WHOLE: whole}
    kind, parts = kind_of(move), move if isinstance(move, tuple) else (move,)
    ids = game._id_slots if any(("id", frozen(part)) in held for part in parts) else ()
    slots: dict[float, Hashable] = {
        at: ("id", part) if (kind, at) in ids else frozen(part) for at, part in enumerate(parts)
    }
    at = len(parts) - 2
    while at >= 0:
        if is_a_pair := is_a_space(tuple(parts[at : at + 2])):
            slots[at - 0.5] = tuple(parts[at : at + 2])
        at -= 1 + is_a_pair
    is_a_word = len(parts) == 1 and isinstance(parts[0], str)
    return ("word", parts[0]) if is_a_word and (kind, 0) not in ids else kind, dict(sorted(slots.items()))


class Trials:
    """For each role, how often each thing came about when a move was tried."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.tried: Counter[Hashable] = Counter()
        self.seen: dict[Role, Counter[str]] = defaultdict(Counter)
        self.draws: Counter[tuple[Hashable, str]] = Counter()
        """How often a kind of move took from a hidden field, and gave the mover more."""
        self.ragged: set[str] = set()
        """Fields whose rows were of different lengths."""
        self.beyond_seats: set[str] = set()
        """Dicts that held a value which is no seat's number."""
        self.not_rivals: set[tuple[Hashable, float]] = set()
        """Slots that held something other than the number of a rival's seat."""
        self.rivals: dict[tuple[Hashable, float], set[Hashable]] = defaultdict(set)
        self._looked_at = 0
        tried, last = Counter[Hashable](), None
        with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
            for step, state in enumerate(sample_positions(game, _GAMES, _STEPS)):
                tried, last = tried if state is last else Counter(), state
                if self._looked_at > _MOST_PIECES:
                    break
                if state.outcome is None and tried.total() < _TRIES_A_GAME:
                    self._look_at(state, step, tried)

    def _look_at(self, state: State, step: int, tried: Counter[Hashable]) -> None:
        seated = seated_fields(self.game, state)
        places = places_in(fields_in(state), seated)
        for (name, _), value in places.items():
            if is_rows(value) and len(set(map(len, value))) > 1:
                self.ragged.add(name)
            if isinstance(value, dict) and not all(each in range(self.game.players) for each in value.values()):
                self.beyond_seats.add(name)
        tallies = {place: tally(value) for place, value in places.items()}
        self._looked_at += sum(len(pieces_of(value)) for value in places.values())
        held, kinds = set().union(*tallies.values()), defaultdict(list)
        for move in in_order(self.game.moves(state)):
            kind, slots = read(self.game, move, held)
            kinds[kind].append((move, slots))
        for kind, moves in kinds.items():
            if tried[kind] < _TRIES_A_KIND and tried.total() < _TRIES_A_GAME:
                move, slots = moves[step * 7919 % len(moves)]
                with contextlib.suppress(Exception):
                    self.game.play(after := state.copy(), move, sample_dealer(step))
                    self._note(state, kind, slots, places, places_in(fields_in(after), seated), tallies)
                    self.tried[kind] += 1
                tried[kind] += 1

    def _note(self, state: State, kind: Hashable, slots: dict[float, Any], was: Any, now: Any, tallies: Any) -> None:
        facts: dict[Role, set[str]] = defaultdict(set)
        changed = {place for place in was if not is_same(was[place], now.get(place))}
        cleared = {name for name, _ in changed} - {name for (name, _), value in now.items() if pieces_of(value)}
        for place, value in was.items():
            before, after = tallies[place], tally(now.get(place)) if place in changed else tallies[place]
            heaps, later = heaps_in(value) or {}, heaps_in(now.get(place)) or {}
            moved = {key for key in heaps if place in changed and not is_same(heaps[key], later.get(key))}
            for slot, named in slots.items():
                happened = {
                    "held": named in before,
                    "changed": place in changed,
                    "lost": after[named] < before[named],
                    "landed": after[named] > before[named],
                    "all cleared": place[0] in cleared,
                    "index lost": (there := piece_at(value, named)) is not None and after[there] < before[there],
                    "key changed": named in moved,
                    "most changed": named in heaps and 2 * len(moved - {named}) > len(heaps) - 1,
                }
                facts[kind, slot, place[0], whose(place, state.seat)] |= {fact for fact in happened if happened[fact]}
        for role, each in facts.items():
            self.seen[role].update(each)
        for slot, named in slots.items():
            self.rivals[kind, slot].add(named)
            if type(named) is not int or named == state.seat or named not in range(self.game.players):
                self.not_rivals.add((kind, slot))
        growth = {place: _size(now.get(place)) - _size(was[place]) for place in changed}
        if any(more > 0 and place[1] == state.seat for place, more in growth.items()):
            piles = [place for place in was if getattr(state._fields.get(place[0]), "kind", "") == "hidden"]
            # A deck that had run out may have been made anew from the discards.
            drawn = [place for place in piles if growth.get(place, 0) < 0 or not _size(was[place])]
            self.draws.update({(kind, name) for name, seat in drawn if seat in (None, state.seat)})

    def share(self, role: Role, fact: str) -> float:
        return self.seen[role][fact] / self.tried[role[0]] if role in self.seen and self.tried[role[0]] else 0.0

    def names_a_heap(self, role: Role) -> bool:
        """Whether the heap under the key that this slot holds is changed by the move, and the others are not."""
        return self.share(role, "key changed") > max(0.5, self.share(role, "most changed") + 0.3)

    def names_a_rival(self, kind: Hashable, slot: float) -> bool:
        return (kind, slot) not in self.not_rivals and len(self.rivals.get((kind, slot), ())) == self.game.players


def _size(value: Any) -> int:
    return size_of(value) or 0 if heaps_in(value) is None and size_of(value) is not None else len(pieces_of(value))


class Survey:
    """Each part is worked out when a board first needs it."""

    def __init__(self, game: Game) -> None:
        self.game = game

    @cached_property
    def trials(self) -> Trials:
        return Trials(self.game)

    @cached_property
    def opening(self) -> dict[Place, Any]:
        state = next(sample_positions(self.game, 1, 0), None)
        return places_in(fields_in(state), seated_fields(self.game, state)) if state else {}


def survey_of(game: Game) -> Survey:
    if not (kept := game._surveys):
        kept.append(Survey(game))
    return kept[0]
