"""The picture of any position: the game's own board, or else a tidy table of its state."""

import inspect
from collections.abc import Iterator
from typing import Any

from designkit.core.game import Game, View
from designkit.core.parts import parts_of
from designkit.core.secrets import seat_fields, seen_by
from designkit.core.state import State
from designkit.core.words import capital, plain, spoken
from designkit.draw.palette import CARD, FAINT, LINE
from designkit.draw.pieces import seat_panel
from designkit.draw.svg import Svg, group, paragraph, picture, rect, text

_WIDTH, _MARGIN, _ROW = 640, 16, 26


def picture_of(game: Game, state: State, view: View | None = None) -> Svg:
    view = view or View()
    wants_view = len(inspect.signature(game.board).parameters) > 1
    drawn = game.board(state, view) if wants_view else game.board(state)  # type: ignore[call-arg]
    return _state_table(game, state, view) if drawn is None else Svg(drawn)


def _rows(fields: dict[str, Any], top: float, width: float) -> Iterator[tuple[Svg, float]]:
    """Each field's name and value, with the height reached after it."""
    left = min(150, width * 0.42)
    for name, value in fields.items():
        grid = isinstance(value, list) and value and all(isinstance(row, list) for row in value)
        yield text(14, top + 13, capital(spoken(name)), 13, fill=FAINT, anchor="start", fit=left - 20), top
        for words in [plain(row) for row in value[:40]] if grid else [plain(value)]:
            room = width - left - 14
            lines = min(6, int(len(words) * 14 * 0.62 / room) + 1)
            drawn = paragraph(left, top + 13, words, room, 14, most=lines, anchor="start", bold=True)
            top += _ROW + (lines - 1) * 17.5
            yield drawn, top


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
    seats = [
        list(_rows({name: value.get(seat, "–") for name, value in by_seat.items()}, 36, width))
        for seat in range(game.players)
    ]
    height = max((rows[-1][1] + 8 for rows in seats if rows), default=36)
    for seat, rows in enumerate(seats):
        x, y = _MARGIN + seat % across * (width + _MARGIN), top + seat // across * (height + _MARGIN)
        note = "wins" if state.outcome and seat in state.outcome.winners else ""
        active = seat == state.seat and state.outcome is None
        parts.append(seat_panel(x, y, width, height, seat, note, active, [row for row, _ in rows]))
    return picture(_WIDTH, top + -(-game.players // across) * (height + _MARGIN), parts, title=type(game).__name__)
