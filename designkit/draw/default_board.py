"""The board of a game that draws none: each field of the state, as what it seems to be."""

import math
import re
from collections import Counter
from typing import Any

from designkit.base.errors import SettingError, suggest
from designkit.base.words import capital, spoken
from designkit.draw import flow, spaces, things
from designkit.draw.clicks import Clicks, Place, named_in
from designkit.draw.decks import Deck, decks_of
from designkit.draw.lettering import breadth
from designkit.draw.palette import FAINT
from designkit.draw.pieces import button, pawn
from designkit.draw.svg import Box, Svg, clickable
from designkit.rules.game import Game, View
from designkit.rules.parts import fields_of, is_record, parts_of
from designkit.rules.secrets import Hidden, seat_fields, seen_by, things_in
from designkit.rules.state import State, frozen

WIDTH = 800
_MOST_CARDS, _MOST_SPACES, _MOST_WORDS, _MOST_BUTTONS = 48, 2500, 600, 12
_NAMES = {
    "dice": r"dice|die|rolls?|rolled|cups?",
    "track": r"scores?|points|vps?|victory|pawns?|positions?|banked|prestige|fame|glory",
    "pile": r"decks?|piles?|discards?|discarded|stock|bag|graveyard|trash|library|libraries",
    "hexes": r"hex|hexes",
    "grid": r"board|grid|cells|squares",
    "cards": r"hands?|cards|played|tableaus?|tricks?|market|row|display|offer|table|tiles",
}
_FACE_UP = r"discards?|discarded|graveyard|trash|piles?"
_GOALS = ("goal", "target", "length", "target_score", "points_to_win", "winning_score", "finish")


def _is_called(name: str, words: str) -> bool:
    return any(re.fullmatch(words, word) for word in name.lower().split("_"))


def _heading(place: Place) -> str:
    """A seat has one of the "hands"."""
    name = capital(spoken(place[0]))
    return (
        name
        if place[1] is None
        else re.sub(r"(?i)\b(hand|deck|pile|bed|cup|bag|bowl|tableau|board|bid|pick|role)s$", r"\1", name)
    )


def _is_a_space(key: Any) -> bool:
    return type(key) is tuple and len(key) == 2 and type(key[0]) is type(key[1]) is int


def _is_many(value: Any) -> bool:
    return isinstance(value, list | set | frozenset | dict) or type(value).__name__ == "deque"


class Sight:
    """What one viewer sees of a position, ready to be drawn field by field."""

    def __init__(self, game: Game, state: State, view: View) -> None:
        self.game, self.state, self.view, self.decks = game, state, view, decks_of(game)
        fields, seated = seen_by(game, state, view.seat), seat_fields(game, state)
        self.values: dict[Place, Any] = {}
        for name, value in fields.items():
            if name in seated and (entries := parts_of(value)) is not None:
                self.values |= {(name, seat): entry for seat, entry in entries}
            elif name not in ("seat", "turn", "outcome"):
                self.values[name, None] = value.tolist() if hasattr(value, "tolist") else value
        self.looks = {place: self._look(place, value) for place, value in self.values.items()}
        grids = [place for place, look in self.looks.items() if look in ("grid", "hexes")]
        self.cells = {place: self._cells(place) for place in grids}
        held = {
            place: self.cells[place]
            if place in grids
            else list(value)
            if _is_many(value) or type(value) is tuple and look == "dice"
            else [value]
            for place, value in self.values.items()
            if (look := self.looks[place]) in ("cards", "market", "dice", "grid", "hexes")
            and not isinstance(value, Hidden)
        }
        self.clicks = Clicks(game, state, view, held, grids)

    def _deck_with(self, thing: Any) -> tuple[Deck, str] | None:
        name = (
            fields_of(thing).get("name")
            if is_record(type(thing))
            else thing.get("name")
            if isinstance(thing, dict)
            else thing
        )
        return next(((deck, name) for deck in self.decks if isinstance(name, str) and name in deck.by_name), None)

    def _look(self, place: Place, value: Any) -> str:
        (name, seat), declared = place, self.state._declared.get(place[0])
        items = list(value) if _is_many(value) or type(value) is tuple else [value]
        is_rows = isinstance(value, list) and len(value) > 1 and all(isinstance(row, list | tuple) for row in value)
        can_be = {
            "grid": (is_rows and len(set(map(len, value))) == 1)
            or (isinstance(value, dict) and all(map(_is_a_space, value))),
            "hexes": isinstance(value, dict) and all(map(_is_a_space, value)),
            "track": seat is not None and type(value) in (int, float) and math.isfinite(value),
            "market": isinstance(value, dict) and all(type(count) in (int, float) for count in value.values()),
            "pile": isinstance(value, Hidden) or (_is_many(value) and not is_rows),
        }
        is_square = (
            isinstance(value, list) and not is_rows and len(value) > 3 and math.isqrt(len(value)) ** 2 == len(value)
        )
        if (asked := self.state._looks.get(name)) and (can_be.get(asked, True) or (asked == "grid" and is_square)):
            return asked
        called = next((look for look, words in _NAMES.items() if _is_called(name, words)), "")
        if declared and declared.kind == "sealed":
            return "cards" if isinstance(value, Hidden) or self._deck_with(value) else "words"
        is_dice = called == "dice" or (declared and declared.among == tuple(range(1, 7)))
        if (
            is_dice
            and all(isinstance(item, int | str | Hidden) and not isinstance(item, bool) for item in items)
            and not isinstance(value, dict)
        ):
            return "dice"
        if isinstance(value, Hidden):
            return "pile" if value.size is not None and (called == "pile" or seat is None) else "cards"
        is_tiles = can_be["grid"] and (
            isinstance(value, dict)
            and (value or called in ("grid", "hexes"))
            or is_rows
            and isinstance(value[0], list)
            and called not in ("pile", "cards")
        )
        if is_tiles or (called == "grid" and is_square):
            return "hexes" if called == "hexes" and can_be["hexes"] else "grid"
        is_secret = bool(declared and declared.is_secret)
        if called == "track" and can_be["track"] and not is_secret:
            return "track"
        if can_be["pile"] and (called == "pile" or (is_secret and seat is None and len(items) > 4)):
            return "pile"
        if can_be["market"] and value:
            return "market"
        if isinstance(value, dict) or type(value) is bool or value is None:
            return "words"
        are_cards = any(self._deck_with(item) or is_record(type(item)) for item in items)
        is_a_hand = (is_secret and (_is_many(value) or bool(declared and declared.dealt_from))) or (
            _is_many(value) and called == "cards"
        )
        return (
            "cards"
            if are_cards or is_a_hand or (_is_many(value) and items and all(isinstance(item, str) for item in items))
            else "words"
        )

    def _cells(self, place: Place) -> dict[Any, Any]:
        """A dict's spaces take in those that a move names. A flat list's go by their place in it."""
        if isinstance(value := self.values[place], dict):
            offered = (
                self.game.moves(self.state.copy())
                if self.state.outcome is None and self.view.sees(self.state.seat)
                else ()
            )
            is_theirs = place[1] in (None, self.state.seat)
            return (
                dict.fromkeys(part for move in offered for part in named_in(move) if is_theirs and _is_a_space(part))
                | value
            )
        if all(isinstance(row, list | tuple) for row in value):
            return {(y, x): cell for y, row in enumerate(value) for x, cell in enumerate(row)}
        return dict(enumerate(value))

    def _card(self, thing: Any) -> Box:
        return things.card_of(*found) if (found := self._deck_with(thing)) else things.plain_card(thing)

    def _offered(self, place: Place, thing: Any, drawn: Box) -> Box:
        if not self.clicks.is_lit(place, thing):
            return drawn
        return self.clicks.on(place, thing, things.lit(drawn, self.clicks.is_picked_up(place, thing)))

    def _back(self) -> Box:
        return things.card_back(self.decks[0] if self.decks else None)

    def _pile(self, place: Place, value: Any) -> Box:
        if isinstance(value, Hidden):
            return things.stack(self._back() if value.size != 0 else None, value.size or 1, str(value))
        cards = things_in(value)
        is_face_up = _is_called(place[0], _FACE_UP) and isinstance(value, list) and place[0] not in self._secrets
        top = cards and (things.resized(self._card(cards[-1]), things.SMALL[0]) if is_face_up else self._back())
        within = ", ".join(
            f"{count} × {words}" for words, count in Counter(map(things.words_for, cards)).most_common(40)
        )
        return things.stack(top or None, len(cards), within)

    @property
    def _secrets(self) -> list[str]:
        return [name for name, each in self.state._declared.items() if each.is_secret]

    def _cards(self, place: Place, value: Any, width: float) -> Box:
        if isinstance(value, Hidden):
            return self._pile(place, value) if value.size == 0 else things.fan(self._back(), value.size)
        cards = (
            [part for _, part in parts_of(value) or ()]
            if _is_many(value) or type(value) is tuple and len(value) > 2
            else [value]
        )
        if any(isinstance(card, list) for card in cards):
            return flow.column(self._cards(place, card, width) for card in cards[:_MOST_CARDS])
        counts, kinds = Counter(map(frozen, cards)), {frozen(card): card for card in cards}
        is_crowded = len(cards) > 7 and len(kinds) < len(cards)
        shown = [(card, counts[key]) for key, card in kinds.items()] if is_crowded else [(card, 1) for card in cards]
        drawn = [
            (self._offered(place, card, self._card(card)) if card is not None else things.stack(None, 0, ""), count)
            for card, count in shown[:_MOST_CARDS]
        ]
        more = len(shown) > _MOST_CARDS and f"and {len(shown) - _MOST_CARDS} more"
        parts = [things.with_count(card, f"× {count}") if count > 1 else card for card, count in drawn]
        return flow.wrap(parts or flow.label("none", colour=FAINT), more, width=width)

    def _market(self, place: Place, counts: dict[Any, Any], width: float) -> Box:
        stalls = [
            things.with_count(self._offered(place, name, self._card(name)), count, not count)
            if self._deck_with(name)
            else self._offered(place, name, things.token(name, count))
            for name, count in list(counts.items())[: 3 * _MOST_CARDS]
        ]
        return flow.wrap(
            stalls or flow.label("none", colour=FAINT),
            len(counts) > len(stalls) and f"and {len(counts) - len(stalls)} more",
            width=width,
        )

    def _grid(self, place: Place, width: float) -> Box:
        cells = dict(list(self.cells[place].items())[:_MOST_SPACES])
        side = math.isqrt(len(cells))
        way = (
            -1 if isinstance(self.values[place], dict) and self.looks[place] == "grid" else 1
        )  # (x, y), as in dk.grids
        keys = {key[::way] if _is_a_space(key) else divmod(key, side): key for key in cells}
        filled = [cell for cell in cells.values() if cell is not None]
        are_seats = len(filled) < len(cells) and all(
            type(cell) is int and 0 <= cell < self.game.players for cell in filled
        )

        def content(cell: Any) -> Any:
            if cell is not None and are_seats:
                return pawn(0, -1, cell, 36)
            return (
                self._card(cell)
                if self._deck_with(cell)
                else things.words_for(cell)
                if is_record(type(cell))
                else cell or None
            )

        def click(space: Any, drawn: Svg) -> Svg | None:
            return self.clicks.on(place, keys[space], drawn) if self.clicks.is_lit(place, keys[space]) else None

        draw = spaces.hexes if self.looks[place] == "hexes" else spaces.squares
        drawn = draw({space: content(cells[key]) for space, key in keys.items()}, click)
        return things.resized(drawn, width) if drawn.width > width else drawn

    def drawn(self, place: Place, width: float) -> Box:
        value, look = self.values[place], self.looks[place]
        if look == "dice":
            faces = (
                [None] * (value.size or 1)
                if isinstance(value, Hidden)
                else list(value)
                if _is_many(value) or type(value) is tuple
                else [value or 0]
            )
            dice = [self._offered(place, face, things.a_die(face)) for face in faces[:_MOST_CARDS]]
            return flow.wrap(dice or flow.label("none", colour=FAINT), width=width)
        if look in ("grid", "hexes"):
            return self._grid(place, width)
        if look in ("pile", "cards", "market"):
            return (
                self._pile(place, value)
                if look == "pile"
                else (self._cards if look == "cards" else self._market)(place, value, width)
            )
        if _is_many(value) and not value:
            return flow.label("none", colour=FAINT)
        words = things.words_for(round(value, 3) if type(value) is float else value)
        return flow.label(
            words[:_MOST_WORDS] + "…" * (len(words) > _MOST_WORDS), 20 if len(words) < 14 else 14, True, width=width
        )

    def tracks(self) -> dict[str, list[float]]:
        seats = range(self.game.players)
        names = dict.fromkeys(name for name, _ in self.values)
        return {
            name: [self.values[name, seat] for seat in seats]
            for name in names
            if all(self.looks.get((name, seat)) == "track" for seat in seats)
        }

    def track(self, scores: list[float], width: float) -> Box:
        goals = (getattr(self.game, name) for name in _GOALS if name in self.game.rules)
        return things.score_track(scores, next((goal for goal in goals if type(goal) is int and goal > 0), None), width)

    def area(self, seat: int | None, width: float) -> Box:
        """Every field of one seat, or of the table, under its name. Figures go first."""
        tracks = self.tracks()
        places = [
            place
            for place, look in self.looks.items()
            if place[1] == seat and look != "nothing" and place[0] not in tracks
        ]
        parts = [
            flow.column(flow.label(_heading(place), 12, colour=FAINT), self.drawn(place, width), gap=5)
            for place in sorted(places, key=lambda place: self.looks[place] != "words")
        ]
        return flow.wrap(parts, width=width, gap=16)

    def choices(self) -> Box | None:
        """A button for each move that names what was picked up, unless another click on the board would choose among them."""
        if not 1 < len(self.clicks.chosen) <= _MOST_BUTTONS:
            return None
        labels = [(move, self.game.label(self.state, move)) for move in self.clicks.chosen]
        sized = [(move, words, min(300.0, 13 * breadth(words, True) + 28)) for move, words in labels]
        return flow.wrap(
            [clickable(Box(button(0, 0, wide, words), wide, 28), move=move, tip=words) for move, words, wide in sized],
            width=WIDTH,
        )


def field(game: Game, state: State, view: View, name: str, seat: int | None = None, width: float = WIDTH - 24) -> Box:
    """The field of that `name` in a `state` of a `game`, as the default board draws it, within a `width`.

    It keeps the secrets of that `view`, and can be clicked. For a field with an entry a seat, give the `seat`; or none for a track.
    """
    sight = Sight(game, state, view)
    if seat is None and name in sight.tracks():
        return sight.track(sight.tracks()[name], width)
    if (name, seat) in sight.values:
        is_picked_up = str(view.focus).startswith(f"({(name, seat)!r}")
        return flow.column(sight.drawn((name, seat), width), is_picked_up and sight.choices())
    if name not in vars(state):
        raise SettingError(f'The state has no field "{name}". {suggest(name, vars(state))}')
    if seat is None:
        raise SettingError(f"state.{name} has an entry a seat, so say whose to draw, with seat=.")
    return flow.label("none", colour=FAINT)


def default_board(game: Game, state: State, view: View) -> Svg:
    sight, seats = Sight(game, state, view), range(game.players)
    shared = sight.area(None, WIDTH - 24)
    beside = WIDTH - shared.width - 34 if shared.height else 0
    is_beside = beside > 380 and len(sight.tracks()) == 1
    tracks = {
        capital(spoken(name)): sight.track(scores, (beside if is_beside else WIDTH) - 24)
        for name, scores in sight.tracks().items()
    }
    areas = [sight.area(seat, WIDTH - 24) for seat in seats]
    panels = [
        (
            seat,
            "wins" if state.outcome and seat in state.outcome.winners else "",
            seat == state.seat and state.outcome is None,
            area,
        )
        for seat, area in enumerate(areas)
    ]
    rows: list[list[Any]] = []
    for each in panels if any(area.height for area in areas) or not tracks else ():
        if not rows or sum(max(150, part[3].width + 24) + 10 for part in [*rows[-1], each]) > WIDTH + 10:
            rows.append([])
        rows[-1].append(each)
    seated = []
    for row in rows:
        widths = [max(150, area.width + 24) for *_, area in row]
        spare, tallest = (WIDTH + 10 - sum(widths)) / len(row) - 10, max(area.height for *_, area in row)
        seated.append(
            flow.row(
                flow.panel(note, Box(area, area.width, tallest), seat=seat, active=active, width=width + spare)
                for (seat, note, active, area), width in zip(row, widths, strict=True)
            )
        )
    if is_beside:
        ((name, track),) = tracks.items()
        tall = max(shared.height, track.height + 20)
        top = [
            flow.row(
                flow.panel("", Box(shared, shared.width, tall)), flow.panel(name, Box(track, track.width, tall - 20))
            )
        ]
    else:
        top = [flow.panel("", shared, width=WIDTH)] * bool(shared.height) + [
            flow.panel(*each) for each in tracks.items()
        ]
    return flow.board(top, seated, sight.choices(), title=type(game).__name__)
