"""The board of a game that draws none: the table's fields, and each seat's, laid out to a width."""

import re

from designkit.base.errors import SettingError, suggest
from designkit.base.words import capital, spoken
from designkit.draw import flow, things
from designkit.draw.fields import field_drawn, shared_track
from designkit.draw.holdings import Place
from designkit.draw.lettering import breadth, fitted
from designkit.draw.palette import ACCENT, FAINT, INK, PICKED, mix
from designkit.draw.sight import Sight
from designkit.draw.svg import Box, Svg, clickable, group, picture, rect
from designkit.draw.whereabouts import whereabouts_of
from designkit.rules.flow import PhasedState
from designkit.rules.game import Game, Move, View
from designkit.rules.state import State

WIDE, NARROW = 800, 324
_EDGE, _INSET, _APART, _MOST_BUTTONS = 10, 24, 14, 16
_ORDER = {"map": 0, "deck": 1, "pile": 2}


def _heading(sight: Sight, place: Place) -> Box:
    name = capital(spoken(place[0]))
    if place[1] is not None:  # A seat has one of the "hands".
        name = re.sub(r"(?i)\b(hand|deck|pile|bed|cup|bag|bowl|tableau|board|bid|pick|role|wall|floor)s$", r"\1", name)
    if place in sight.finished:
        return flow.label(f"{name}, just finished", 12, True, mix(PICKED, INK, 0.45))
    return flow.label(name, 12, colour=FAINT)


def _button(words: str, width: float, paint: str = ACCENT) -> Box:
    wide = min(width, 13 * breadth(words, True) + 26)
    label = fitted(words, wide - 20, 1e6, 13, True)
    tall = label.height + 18
    return Box([rect(0, 0, wide, tall, rx=17, fill=paint), label.drawn(wide / 2, tall / 2, fill="#ffffff")], wide, tall)


def _buttons(sight: Sight, moves: list[Move], width: float) -> list[Svg]:
    labelled = [(move, sight.clicks.label(move)) for move in moves[:_MOST_BUTTONS]]
    buttons = [clickable(_button(words, width), move=move, tip=words) for move, words in labelled]
    rest = f"and {len(moves) - _MOST_BUTTONS:,} more, listed under the board"
    return buttons + [flow.label(rest, 13, colour=FAINT, width=width)] * (len(moves) > _MOST_BUTTONS)


def _choices(sight: Sight, width: float) -> Box:
    """What can be done with what has been picked up."""
    buttons = _buttons(sight, sight.clicks.off_the_board, width)
    hint = len(buttons) < len(sight.clicks.chosen) and Box(
        group(flow.label("Now click a lit place.", 13, True), at=(0, 8)), 166, 34
    )
    cancel = clickable(_button("Put it back", width, FAINT), focus=None, tip="Put it back")
    return flow.wrap(hint, buttons, cancel, width=width, gap=6)


def _named(sight: Sight, place: Place, width: float) -> Box:
    heading, drawn = _heading(sight, place), field_drawn(sight, place, width)
    if sight.looks[place] == "map":
        return Box(group(drawn, at=(max(0, width - drawn.width) / 2, 0)), max(width, drawn.width), drawn.height)
    if sight.looks[place] == "words" and heading.width + drawn.width + 6 < width and drawn.height < 30:
        parts = (Box(group(part, at=(0, (22 - part.height) / 2)), part.width, 22) for part in (heading, drawn))
        return flow.row(parts, gap=4)
    return flow.column(heading, drawn, gap=6)


def _area(sight: Sight, seat: int | None, width: float) -> Box:
    """Every field of one seat, or of the table: a line of figures, any map, the piles, the rest, and then buttons."""
    places = [
        at for at, look in sight.looks.items() if at[1] == seat and look != "nothing" and at[0] not in sight.tracks
    ]
    figures = [_named(sight, place, width) for place in places if sight.looks[place] == "words"]
    places = [place for place in places if sight.looks[place] != "words"]
    places.sort(key=lambda place: _ORDER.get(sight.looks[place], len(_ORDER)))
    clicks = sight.clicks
    picked = next((target.place for target in reversed(clicks.picked) if target.place[0]), None)
    drawn = [_named(sight, place, width) for place in places]
    # Choices go under the row that has what was picked up, so that nothing above them moves.
    cut = places.index(picked) + 1 if picked in places else len(places)
    while cut < len(drawn) and _rows(drawn[: cut + 1], width) == _rows(drawn[:cut], width):
        cut += 1
    is_moving = seat == sight.state.seat
    choices = _choices(sight, width) if picked in places or (is_moving and clicks.picked and not picked) else None
    buttons = _buttons(sight, clicks.unnamed, width) if is_moving else []
    rows = [
        flow.wrap(figures, width=width, gap=12),
        flow.wrap(drawn[:cut], width=width, gap=_APART),
        choices,
        flow.wrap(drawn[cut:], width=width, gap=_APART),
        flow.wrap(buttons, width=width, gap=6),
    ]
    return flow.column((row for row in rows if row), gap=10)


def _rows(parts: list[Box], width: float) -> float:
    """How many they wrap to."""
    return flow.wrap((Box(None, part.width, 0) for part in parts), width=width, gap=_APART).height / _APART + 1


def _standing(state: State, seat: int) -> str:
    if state.outcome is not None:
        return "wins" * (seat in state.outcome.winners)
    if not isinstance(state, PhasedState):
        return ""
    return "out" if seat in state.out else "passed" if seat in state.passed else "starts" * (seat == state.first)


def _seat_panel(sight: Sight, seat: int, area: Box, width: float, height: float) -> Box:
    state, note = sight.state, _standing(sight.state, seat)
    is_active = seat == state.seat and state.outcome is None
    drawn = flow.panel(note, Box(area, area.width, height), seat=seat, active=is_active, width=width)
    target = sight.clicks.target(("", seat))
    if not sight.clicks.is_lit(target):
        return drawn
    return sight.clicks.on(target, things.lit(drawn, target in sight.clicks.picked))


def _seat_panels(sight: Sight, width: float) -> list[Box]:
    """As many to a row as fit. The viewer's own comes first, next to what is shared."""
    count, viewer = sight.game.players, sight.view.seat
    has_a_side = viewer in range(count) and sight.state._keeps_secrets
    first = viewer or 0 if has_a_side else 0
    is_halved = count > 1 and width > NARROW and not sight.state._keeps_secrets
    rows: list[list[tuple[int, Box, float]]] = []
    for seat in ((first + step) % count for step in range(count)):
        area = _area(sight, seat, ((width - flow.GAP) / 2 if is_halved else width) - _INSET)
        note = _standing(sight.state, seat)
        if not area.height and sight.tracks and not isinstance(sight.state, PhasedState):
            continue
        wide = max(width if has_a_side and seat == viewer else 0, 112 + 13 * breadth(note, True), area.width + _INSET)
        if not rows or sum(each + flow.GAP for *_, each in rows[-1]) + wide > width:
            rows.append([])
        rows[-1].append((seat, area, wide))
    panels = []
    for row in rows:
        spare = (width + flow.GAP - sum(wide for *_, wide in row)) / len(row) - flow.GAP
        tallest = max(area.height for _, area, _ in row)
        panels.append(flow.row(_seat_panel(sight, seat, area, wide + spare, tallest) for seat, area, wide in row))
    return panels


def laid_out(sight: Sight, width: float) -> Svg:
    shared = _area(sight, None, width - _INSET)
    beside = width - shared.width - _INSET - flow.GAP
    is_beside = bool(shared.height) and beside > 300 and len(sight.tracks) == 1
    tracks = {
        capital(spoken(name)): shared_track(sight, name, (beside if is_beside else width) - _INSET)
        for name in sight.tracks
    }
    top, bottom = [flow.panel("", shared, width=width)] * bool(shared.height), []
    if is_beside:
        ((name, track),) = tracks.items()
        tall = max(shared.height, track.height + 20)
        top = [
            flow.row(
                flow.panel("", Box(shared, shared.width, tall)), flow.panel(name, Box(track, track.width, tall - 20))
            )
        ]
    else:
        bottom = [flow.panel(*each) for each in tracks.items()]
    where = whereabouts_of(sight.game, sight.state)
    status = bool(where) and flow.label(where, 14, True, width=width)
    whole = flow.column(status, top, _seat_panels(sight, width), bottom)
    edge = _EDGE if width > NARROW else 4
    drawn = group(whole, at=(edge, edge), data_laid_out="", data_lingers="" if sight.finished else None)
    return picture(
        round(whole.width + 2 * edge), round(whole.height + 2 * edge), drawn, title=type(sight.game).__name__
    )


def field(game: Game, state: State, view: View, name: str, seat: int | None = None, width: float = WIDE - 24) -> Box:
    """The field of that `name` in a `state` of a `game`, as the default board draws it, within a `width`.

    It keeps the secrets of that `view`, and can be clicked. For a field with an entry a seat, give the `seat`; or none for a track.
    """
    sight = Sight(game, state, view)
    if seat is None and name in sight.tracks:
        return shared_track(sight, name, width)
    if (name, seat) in sight.values:
        if not sight.clicks.picked or sight.clicks.picked[0].place != (name, seat):
            return field_drawn(sight, (name, seat), width)
        # What the move names next may not be on the designer's board, so every move has a button.
        return flow.column(
            field_drawn(sight, (name, seat), width), flow.wrap(_buttons(sight, sight.clicks.chosen, width), width=width)
        )
    if name not in vars(state):
        raise SettingError(f'The state has no field "{name}". {suggest(name, vars(state))}')
    if seat is None:
        raise SettingError(f"state.{name} has an entry a seat, so say whose to draw, with seat=.")
    return flow.label("none", colour=FAINT)
