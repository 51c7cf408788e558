"""The picture of any position: the game's own board, or else a tidy table of its state."""

import contextlib
import inspect
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from designkit.core.game import Game, Move, View
from designkit.core.parts import fields_of, is_record, parts_of
from designkit.core.referee import legal_moves
from designkit.core.secrets import NOBODY, Hidden, seat_fields, seen_by
from designkit.core.state import State
from designkit.core.words import capital, labelled, plain, spoken
from designkit.draw.palette import CARD, FAINT, LINE
from designkit.draw.pieces import card, seat_panel
from designkit.draw.svg import Svg, clickable, group, paragraph, picture, rect, text

_WIDTH, _MARGIN, _ROW = 640, 16, 26
_BACK, _MOST_CARDS = "#55708a", 20


def picture_of(game: Game, state: State, view: View | None = None) -> Svg:
    view = view or View()
    drawn = None
    if len(inspect.signature(game.board).parameters) < 2:
        drawn = game.board(state)  # type: ignore[call-arg]
    elif view.seat != NOBODY:
        drawn = game.board(state, view)
    else:
        # As -1, a bystander would get the last seat's cards from a board that says state.hands[view.seat].
        with contextlib.suppress(LookupError):
            drawn = game.board(state, view._replace(seat=game.players))
    return _state_table(game, state, view) if drawn is None else Svg(drawn)


def _words(value: Any) -> str:
    """A named tuple has its fields named, as a dataclass does, unless it has wording of its own."""
    if isinstance(value, tuple) and hasattr(value, "_fields") and type(value).__str__ is tuple.__str__:
        return labelled(fields_of(value))
    return (
        ", ".join(map(_words, value))
        if isinstance(value, list) and value and is_record(type(value[0]))
        else plain(value)
    )


def _backs(left: float, top: float, room: float, hidden: Hidden) -> Svg:
    count, spare = min(hidden.size or 1, 8), max(0.0, room - 95)
    pitch = min(9.0, spare / count)
    backs = [rect(left + at * pitch, top + 2, 15, 21, rx=3, fill=_BACK, stroke=CARD) for at in range(count)]
    after = left + (count - 1) * pitch + 21
    return group(backs, text(after, top + 13, hidden, 13, fill=FAINT, anchor="start", fit=left + room - after))


def _cards(left: float, top: float, room: float, cards: list[Any], moves: Sequence[Move]) -> tuple[Svg, float]:
    """In as many rows as they need. A card that is itself a move can be clicked."""
    drawn, x = [], 0.0
    for each in cards:
        words = _words(each)
        width = min(room, 14 + 8 * len(words))
        if x and x + width > room:
            x, top = 0.0, top + _ROW
        face = card(
            left + x, top + 2, width, 21, text(width / 2, 10.5, words, 13, bold=True, fit=width - 6), lit=each in moves
        )
        drawn.append(clickable(face, move=moves[moves.index(each)], tip=words) if each in moves else face)
        x += width + 4
    return group(drawn), top + _ROW


def _rows(
    fields: dict[str, Any], top: float, width: float, hands: Collection[str] = (), moves: Sequence[Move] = ()
) -> Iterator[tuple[Svg, float]]:
    """Each field's name and value, with the height reached after it."""
    left = min(150, width * 0.42, 30 + 8 * max(map(len, fields), default=0))
    room = width - left - 14
    for name, value in fields.items():
        yield text(14, top + 13, capital(spoken(name)), 13, fill=FAINT, anchor="start", fit=left - 20), top
        if isinstance(value, Hidden) and value.size != 0:
            yield _backs(left, top, room, value), (top := top + _ROW)
        elif isinstance(value, list) and 0 < len(value) <= _MOST_CARDS and (name in hands or is_record(type(value[0]))):
            drawn, top = _cards(left, top, room, value, moves if name in hands else ())
            yield drawn, top
        else:
            grid = isinstance(value, list) and value and all(isinstance(row, list) for row in value)
            for words in [_words(row) for row in value[:40]] if grid else [_words(value)]:
                lines = min(6, int(len(words) * 14 * 0.62 / room) + 1)
                drawn = paragraph(left, top + 13, words, room, 14, most=lines, anchor="start", bold=True)
                top += _ROW + (lines - 1) * 17.5
                yield drawn, top


def _cards_to_play(game: Game, state: State, hands: list[str]) -> list[Move]:
    """The moves, if each is a card of the deciding seat's one hand. A bid of 3 is not the card 3."""
    if len(hands) != 1 or state.outcome is not None:
        return []
    with contextlib.suppress(Exception):  # A position with no moves still has a picture.
        moves = legal_moves(game, state.copy())
        return moves if all(move in getattr(state, hands[0])[state.seat] for move in moves) else []
    return []


def _state_table(game: Game, state: State, view: View) -> Svg:
    fields, seated = seen_by(game, state, view.seat), seat_fields(game, state)
    fields = {name: value for name, value in fields.items() if name not in ("seat", "turn", "outcome")}
    by_seat = {
        name: dict(each) for name, value in fields.items() if name in seated and (each := parts_of(value)) is not None
    }
    shared = {"turn": state.turn} | {name: value for name, value in fields.items() if name not in by_seat}
    rows = list(_rows(shared, 10, _WIDTH - 2 * _MARGIN))
    top = rows[-1][1] + 10
    panel = rect(0, 0, _WIDTH - 2 * _MARGIN, top, rx=12, fill=CARD, stroke=LINE)
    parts = [group(panel, [row for row, _ in rows], at=(_MARGIN, _MARGIN))]
    top += 2 * _MARGIN
    across = game.players if game.players <= 3 else 2 if game.players == 4 else 3
    width = (_WIDTH - _MARGIN) / across - _MARGIN
    hands = [name for name, each in state._declared.items() if each.kind == "private" and not each.among]
    moves = _cards_to_play(game, state, hands) if view.sees(state.seat) else []
    seats = [
        list(_rows(own, 36, width, hands, moves if seat == state.seat else ()))
        for seat in range(game.players)
        for own in [{name: value.get(seat, "–") for name, value in by_seat.items()}]
    ]
    height = max((rows[-1][1] + 8 for rows in seats if rows), default=36)
    for seat, rows in enumerate(seats):
        x, y = _MARGIN + seat % across * (width + _MARGIN), top + seat // across * (height + _MARGIN)
        note = "wins" if state.outcome and seat in state.outcome.winners else ""
        active = seat == state.seat and state.outcome is None
        parts.append(seat_panel(x, y, width, height, seat, note, active, [row for row, _ in rows]))
    return picture(_WIDTH, top + -(-game.players // across) * (height + _MARGIN), parts, title=type(game).__name__)
