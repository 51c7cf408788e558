"""A position as one viewer sees it: what each place holds, how it looks, and what can be clicked."""

from functools import cached_property
from typing import Any

from designkit.draw import maps, plain_cards, things
from designkit.draw.clicks import Clicks, offered
from designkit.draw.decks import deck_with
from designkit.draw.holdings import (
    Place,
    cells_of,
    heaps_in,
    is_a_space,
    is_many,
    pieces_of,
    places_in,
    played_by,
    seated_fields,
)
from designkit.draw.looks import look_of
from designkit.draw.plain_cards import TILE, rank_and_suit
from designkit.draw.survey import read, survey_of
from designkit.draw.tricks import finished_tricks
from designkit.rules.game import Game, View
from designkit.rules.piece_names import names_by_id
from designkit.rules.pieces import kinds_in
from designkit.rules.secrets import Hidden, seen_by
from designkit.rules.state import State, frozen

OF_PIECES = ("cards", "tiles", "dice", "market", "pile", "deck")
_GOALS = ("goal", "target", "length", "target_score", "points_to_win", "winning_score", "finish")


def _face_down(piles: Any) -> Any:
    return dict.fromkeys(heaps_in(piles) or (), Hidden(1)) or Hidden(1)


class Sight:
    def __init__(self, game: Game, state: State, view: View) -> None:
        self.game, self.state, self.view = game, state, view
        fields = seen_by(game, state, view.seat)
        self.values, self.names = places_in(fields, seated_fields(game, state)), names_by_id(fields)
        self.looks = {place: look_of(game, state, place, value) for place, value in self.values.items()}
        shown = {place: self._listed(place) for place, look in self.looks.items() if look in OF_PIECES}
        moves = offered(game, state, view)
        self.cells = {place: self._cells_of(place, moves) for place in self._open("grid", "hexes")}
        self.routes = {at: maps.routes_in(game, state, at[0], self.values[at]) for at in self._open("map")}
        named = {place: [route.name for route in routes] for place, routes in self.routes.items()}
        face_down = {at: _face_down(shown[at]) for at in shown if self.looks[at] == "deck"}
        self.clicks = Clicks(game, state, view, moves, shown | face_down, {**self.cells, **named})
        may_be_tricks = {at: value for at, value in self.values.items() if self.looks[at] in ("cards", "words")}
        self.finished = finished_tricks(game, view, may_be_tricks)
        for place, trick in self.finished.items():
            is_told = getattr(state._fields.get(place[0]), "looks", None)
            self.looks[place], shown[place] = is_told or "cards", trick
        self.values |= shown
        self._sizes: dict[str, tuple[float, float]] = {}

    def _open(self, *looks: str) -> list[Place]:
        places = [place for place, look in self.looks.items() if look in looks]
        return [place for place in places if not isinstance(self.values[place], Hidden | None)]

    def _listed(self, place: Place) -> Any:
        """A tuple is several pieces, unless it is one card."""
        value = self.values[place]
        is_one = self.looks[place] == "cards" and (rank_and_suit(value) or played_by(value))
        return list(value) if type(value) is tuple and not is_one else value

    def _cells_of(self, place: Place, moves: list[Any]) -> dict[Any, Any]:
        """A dict's spaces take in those that a move names."""
        cells = cells_of(self.values[place])
        if not isinstance(self.values[place], dict) or place[1] not in (None, self.state.seat):
            return cells
        named = (part for move in moves for part in read(self.game, move, ())[1].values())
        return dict.fromkeys(filter(is_a_space, named)) | cells

    @cached_property
    def paints(self) -> dict[str, str]:
        """They go by the pieces of a sample opening, and so do not change in play."""
        opening = survey_of(self.game).opening
        pieces = (each for value in opening.values() if is_many(value) for each in pieces_of(value))
        return plain_cards.paints_for(each for each in pieces if not deck_with(self.game, each))

    def kind(self, place: Place) -> str | None:
        return getattr(self.state._fields.get(place[0]), "of", None)

    def _could_hold(self, name: str) -> list[Any]:
        """The pieces of its kind in a sample opening."""
        fields, kind = self.state._fields, self.kind((name, None))
        alike = {name, getattr(fields.get(name), "dealt_from", None), *kinds_in(self.state).get(kind or "", ())}
        opening = survey_of(self.game).opening.items()
        return list(
            {frozen(each): each for at, value in opening if at[0] in alike for each in pieces_of(value)}.values()
        )

    def size(self, place: Place) -> tuple[float, float]:
        """One size serves a field, in every seat's hands."""
        name, kind = place[0], self.kind(place)
        if name not in self._sizes:
            pieces = [each for at, value in self.values.items() if at[0] == name for each in pieces_of(value)]
            pieces += self._could_hold(name)
            pieces = [played[1] if (played := played_by(each)) else each for each in pieces]
            pieces = [each for each in pieces if not isinstance(each, Hidden)]
            found = next(filter(None, (deck_with(self.game, each, kind) for each in pieces)), None)
            self._sizes[name] = things.card_size(found[0]) if found else plain_cards.size_for(pieces)
        return TILE if self.looks[place] == "tiles" else self._sizes[name]

    @property
    def goal(self) -> int | None:
        goals = (getattr(self.game, name) for name in _GOALS if name in self.game.rules)
        return next((goal for goal in goals if type(goal) is int and goal > 0), None)

    @cached_property
    def tracks(self) -> dict[str, list[float]]:
        """The fields in which every seat's figure is in sight, and shares one track."""
        seats = range(self.game.players)
        return {
            name: [self.values[name, seat] for seat in seats]
            for name in dict.fromkeys(name for name, _ in self.values)
            if all(
                self.looks.get((name, at)) == "track" and type(self.values[name, at]) in (int, float) for at in seats
            )
        }
