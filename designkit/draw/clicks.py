"""Which things on a default board a legal move names, and so what a click on each does."""

import contextlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from designkit.base.words import seat_name, spoken
from designkit.draw.holdings import Place, handles_of, heaps_in, piece_at, pieces_of
from designkit.draw.survey import WHOLE, read, survey_of, whose
from designkit.draw.svg import clickable
from designkit.rules.game import Game, Move, View, has_secrets, overrides
from designkit.rules.piece_names import kind_of
from designkit.rules.referee import legal_moves
from designkit.rules.state import State

Slots = dict[float, Any]


class Target(NamedTuple):
    """A place, a heap in it, or a piece or a space in either. With the field "", it is a seat."""

    place: Place
    heap: Hashable = None
    piece: Hashable = None

    @property
    def key(self) -> str:
        return repr(tuple(self))


def offered(game: Game, state: State, view: View) -> list[Move]:
    if not view.is_still and (view.sees(state.seat) or not has_secrets(game, state)):
        with contextlib.suppress(Exception):  # A position with no moves still has a picture.
            return legal_moves(game, state.copy())
    return []


def rivals_named(game: Game, state: State, move: Move) -> str:
    """A default label has a rival's number as code counts it, so at a table the seat's name follows: " (Seat 2)"."""
    parts = enumerate(move) if isinstance(move, tuple) and not overrides(game, "label") else ()
    seats = [
        (at, part) for at, part in parts if at and type(part) is int and 0 <= part < game.players and part != state.seat
    ]
    return "".join(
        f" ({seat_name(seat)})" for at, seat in seats if survey_of(game).trials.names_a_rival(kind_of(move), at)
    )


class Clicks:
    """A move is made by clicking what it names, in order, until only one move fits. `view.focus` has the clicks so far.

    `shown` has the places that are drawn as pieces, and `spaces` the spaces of each grid and the routes of each map.
    """

    def __init__(
        self,
        game: Game,
        state: State,
        view: View,
        moves: list[Move],
        shown: Mapping[Place, Any],
        spaces: Mapping[Place, Iterable[Hashable]],
    ) -> None:
        self.game, self.state, self._shown, self._survey = game, state, shown, survey_of(game)
        self._spaces = {place: set(each) for place, each in spaces.items()}
        self._held = {place: _handles(value) for place, value in shown.items()}
        kinds: dict[Hashable, list[tuple[Move, Slots]]] = defaultdict(list)
        every = set().union(*self._held.values())
        for move in moves:
            kind, slots = read(game, move, every)
            kinds[kind].append((move, slots))
        self.unnamed: list[Move] = []
        """The moves that name nothing on the board."""
        ways: list[tuple[Move, list[Target]]] = []
        for kind, alike in kinds.items():
            homes = {slot: self._homes(kind, slot, [each.get(slot) for _, each in alike]) for slot in alike[0][1]}
            for move, slots in alike:
                named = self._targets(kind, slots, homes)
                self.unnamed += [move] * (not named)
                ways.append((move, named or (self._decks(kind) if len(alike) == 1 else [])))
        picked = view.focus.split("\n") if isinstance(view.focus, str) else []
        fitting = [way for way in ways if [each.key for each in way[1][: len(picked)]] == picked] if picked else []
        self.picked: list[Target] = fitting[0][1][: len(picked)] if fitting else []
        self.chosen: list[Move] = [move for move, _ in fitting]
        """The moves that name all that has been picked up."""
        self._ways = ways
        self._next, self._first = _by_target(fitting, len(self.picked)), _by_target(ways, 0)

    def _homes(self, kind: Hashable, slot: float, named: list[Any]) -> list[Place]:
        """The places whose pieces or spaces this slot of a kind of move names, the likeliest first."""
        grids = [place for place, spaces in self._spaces.items() if spaces.issuperset(named)]
        piles = [place for place, held in self._held.items() if not held.isdisjoint(named)]
        if not piles and len(grids) < 2:
            return grids
        trials = self._survey.trials

        def share(place: Place, fact: str) -> float:
            return trials.share((kind, slot, place[0], whose(place, self.state.seat)), fact)

        def is_named(place: Place) -> bool:
            if all(isinstance(each, tuple) and each[:1] == ("id",) for each in self._held[place] & set(named)):
                return True
            if not trials.tried[kind] or (slot == WHOLE and whose(place, self.state.seat) == "own"):
                return self._held[place].issuperset(named)
            return share(place, "lost") > 0.5 or (share(place, "held") == 1 and self._held[place].issuperset(named))

        def doubt(place: Place) -> tuple[Any, ...]:
            is_a_rivals = whose(place, self.state.seat) == "rival"
            return -round(share(place, "lost")), -round(share(place, "changed")), is_a_rivals, place[1] is None

        return sorted([*grids, *filter(is_named, piles)], key=doubt)

    def _targets(self, kind: Hashable, slots: Slots, homes: dict[float, list[Place]]) -> list[Target]:
        targets: list[Target] = []
        for slot, named in slots.items():
            if homes.get(slot - 0.5) or homes.get(slot - 1.5):  # It is half of a space.
                continue
            home = next(
                (at for at in homes.get(slot, ()) if named in self._spaces.get(at, self._held.get(at, ()))), None
            )
            last = targets[-1] if targets else None
            if last and last.piece is None and last.place[0] and named in _handles(self._within(last)):
                targets[-1] = last._replace(piece=named)
            elif heap := None if home and not self._is_an_index(kind, slot, home) else self._heap(kind, slot, named):
                targets.append(heap)
            elif home:
                targets.append(Target(home, None, named))
        return targets

    def _is_an_index(self, kind: Hashable, slot: float, place: Place) -> bool:
        """In a hand of numbers, a 2 may be the card 2 or the third card."""
        if place in self._spaces:
            return False
        role, trials = (kind, slot, place[0], whose(place, self.state.seat)), self._survey.trials
        return trials.share(role, "index lost") == 1 > trials.share(role, "lost")

    def _within(self, target: Target) -> Any:
        value = self._shown[target.place]
        return value if target.heap is None else value[target.heap]

    def _heap(self, kind: Hashable, slot: float, named: Any) -> Target | None:
        """The field or the heap that a slot names, or the piece or the rival that it gives the number of."""
        is_a_verb = slot == 0 and isinstance(kind, tuple) and kind[0] == named
        for place, value in self._shown.items():
            role = kind, slot, place[0], whose(place, self.state.seat)
            if role[3] == "rival":
                continue
            if not is_a_verb and isinstance(named, str) and spoken(place[0]) in (spoken(named), f"{spoken(named)}s"):
                return Target(place)
            if named in (heaps_in(value) or ()) and self._survey.trials.names_a_heap(role):
                return Target(place, named)
            if (piece := piece_at(value, named)) is not None and self._survey.trials.share(role, "index lost") == 1:
                return Target(place, None, piece)
        could_be = type(named) is int and slot > 0 and named != self.state.seat and 0 <= named < self.game.players
        return Target(("", named)) if could_be and self._survey.trials.names_a_rival(kind, slot) else None

    def _decks(self, kind: Hashable) -> list[Target]:
        """The hidden pile that this kind of move always draws from."""
        hidden = [name for name, each in self.state._fields.items() if each.kind == "hidden"]
        piles = [place for place in self._shown if place[0] in hidden and place[1] in (None, self.state.seat)]
        trials = self._survey.trials if piles else None
        return [Target(at) for at in piles if trials and 0 < trials.tried[kind] == trials.draws[kind, at[0]]][:1]

    def target(self, place: Place, heap: Hashable = None, piece: Any = None) -> Target | None:
        """What a click there is on, if that does anything. With no `piece`, it is the heap or the whole place."""
        handles = [None] if piece is None else [piece] if place in self._spaces else handles_of(piece)
        heaps = [heap] if piece is None else [heap, None]
        found = [Target(place, at, handle) for handle in handles for at in heaps]
        return next((each for known in (self.picked, self._next, self._first) for each in found if each in known), None)

    def is_lit(self, target: Target | None) -> bool:
        return target in self.picked or target in (self._next if self.picked else self._first)

    def label(self, move: Move) -> str:
        return f"{self.game.label(self.state, move)}{rivals_named(self.game, self.state, move)}"

    def on(self, target: Target | None, drawn: Any) -> Any:
        """The drawing, clickable if a move names it. Where several do, the click picks it up."""
        if target is None:
            return drawn
        if target in self.picked and target not in self._next:
            before = self.picked[: self.picked.index(target)]
            return clickable(drawn, focus="\n".join(each.key for each in before) or None, tip="Put it back")
        moves, path = (self._next[target], self.picked) if target in self._next else (self._first[target], [])
        if len(moves) == 1 and self.is_lit(target):
            return clickable(drawn, move=moves[0], tip=self.label(moves[0]))
        return clickable(drawn, focus="\n".join(each.key for each in [*path, target]), tip="Choose this")

    @property
    def off_the_board(self) -> list[Move]:
        """Of the moves that name what is picked up, those that need a button; or all, if they are few and well worded."""
        last = [move for move, named in self._ways if self.picked and named == self.picked]
        are_worded = overrides(self.game, "label") or (self.picked and all(map(self._has_a_verb, self.chosen)))
        return self.chosen if len(self.chosen) <= 6 and are_worded else last

    def _has_a_verb(self, move: Move) -> bool:
        return isinstance(move, tuple) and isinstance(move[0], str) and move[0] != self.picked[0].place[0]


def _handles(value: Any) -> set[Hashable]:
    return {handle for piece in pieces_of(value) for handle in handles_of(piece)}


def _by_target(ways: list[tuple[Move, list[Target]]], at: int) -> dict[Target, list[Move]]:
    moves: dict[Target, list[Move]] = {}
    for move, targets in ways:
        if len(targets) > at:
            moves.setdefault(targets[at], []).append(move)
    return moves
