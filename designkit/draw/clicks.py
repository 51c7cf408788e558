"""Which thing on a default board a legal move names, and so what a click on it does."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from designkit.draw.svg import Svg, clickable
from designkit.rules.game import Game, Move, View
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_dealer
from designkit.rules.secrets import size_of
from designkit.rules.state import State, frozen

Place = tuple[str, int | None]
"""A field, and the seat whose entry it is."""


def named_in(move: Move) -> list[Any]:
    """The move, its parts, and any two whole numbers that stand together."""
    parts = list(move) if type(move) is tuple else []
    pairs = [pair for pair in zip(parts, parts[1:], strict=False) if type(pair[0]) is type(pair[1]) is int]
    return [move, *pairs[-1:], *parts]


def _verb(move: Move) -> Any:
    return (
        move[0]
        if type(move) is tuple and len(move) > 1 and isinstance(move[0], str)
        else type(move) is tuple and len(move)
    )


def _counted(value: Any) -> Counter[Any]:
    return Counter(value) if size_of(value) is not None and isinstance(value, dict) else Counter(map(frozen, value))


class Clicks:
    """`things` has what each place shows. A kind of move belongs to a place only if all such moves name something there."""

    def __init__(
        self, game: Game, state: State, view: View, things: Mapping[Place, Iterable[Any]], spaces: Iterable[Place]
    ) -> None:
        self.game, self.state, self.focus = game, state, view.focus
        self.moves: dict[tuple[Place, Hashable], list[Move]] = defaultdict(list)
        kinds: dict[Any, list[Move]] = defaultdict(list)
        with contextlib.suppress(Exception):  # A position with no moves still has a picture.
            for move in (
                legal_moves(game, state.copy())
                if view.sees(state.seat) or not state._keeps_secrets and not game._has_own_redeal
                else ()
            ):
                kinds[_verb(move)].append(move)
        held, grids = {place: set(map(frozen, each)) for place, each in things.items()}, set(spaces)
        for verb, moves in kinds.items():
            moves = [
                move
                for move in moves
                if verb or any(move in each for each in held.values()) or not isinstance(move, str)
            ]
            fitting = [
                place
                for place, each in held.items()
                if moves and all(not each.isdisjoint(named_in(move)) for move in moves)
            ]
            piles = self._touched([place for place in fitting if place not in grids], moves)
            for place in [*piles, *[place for place in fitting if place in grids][:1]]:
                for move in moves:
                    self.moves[place, next(part for part in named_in(move) if part in held[place])].append(move)
        self.chosen = next((moves for key, moves in self.moves.items() if repr(key) == view.focus), [])
        """The moves that name what the last click picked up."""

    def _touched(self, places: list[Place], moves: list[Move]) -> list[Place]:
        """Of several that hold the same card, the one that the move changes least, but does change."""
        if len(places) < 2:
            return places

        def change(place: Place) -> tuple[bool, bool, int]:
            name, seat = place
            was, now = (
                getattr(each, name) if seat is None else getattr(each, name)[seat] for each in (self.state, after)
            )
            lost = _counted(was) - _counted(now)
            return seat not in (None, self.state.seat), lost.keys().isdisjoint(named_in(moves[0])), lost.total()

        with contextlib.suppress(Exception):
            self.game.play(after := self.state.copy(), moves[0], sample_dealer())
            return [min(places, key=change)]
        return places[:1]

    def is_picked_up(self, place: Place, thing: Any) -> bool:
        return repr((place, frozen(thing))) == self.focus

    def _offered(self, place: Place, thing: Any) -> list[Move]:
        moves = self.moves.get((place, frozen(thing)), [])
        is_second = self.chosen and any(
            move in self.chosen
            for key, each in self.moves.items()
            if key[0] == place
            for move in each
            if repr(key) != self.focus
        )
        return [move for move in moves if move in self.chosen] if is_second else moves

    def is_lit(self, place: Place, thing: Any) -> bool:
        return bool(self._offered(place, thing))

    def on(self, place: Place, thing: Any, drawn: Svg) -> Any:
        """The drawing, clickable if a move names it. Where several do, the first click picks it up."""
        if len(moves := self._offered(place, thing)) == 1:
            return clickable(drawn, move=moves[0], tip=self.game.label(self.state, moves[0]))
        key = None if self.is_picked_up(place, thing) else repr((place, frozen(thing)))
        return clickable(drawn, focus=key, tip="Put it back" if key is None else "Choose this") if moves else drawn
