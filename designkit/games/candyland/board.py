"""The picture of Candyland: the path, and beside it the deciding seat's hand and choices."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from designkit import draw as d
from designkit.base.words import counted, seat_name
from designkit.games.candyland import art
from designkit.games.candyland.land import RANK, Land, Ruler
from designkit.games.candyland.state import CandylandState as State
from designkit.rules.chance import stream
from designkit.rules.dealer import ListeningDealer
from designkit.rules.game import Move, View
from designkit.rules.referee import legal_moves

if TYPE_CHECKING:
    from designkit.games.candyland.game import Candyland

SIDE = 250
_DOMAINS = ("#f6dfc0", "#fbd5d5", "#cdeedd", "#f3e6b8", "#f9d3ea", "#d2ebfa", "#e4d8f5")


def name_plate(land: Land, ruler: Ruler, times: int = 1) -> d.Svg:
    ruler = ruler._replace(name=f"{ruler.name}, {times} ×") if times > 1 else ruler
    stretches, width = art.trail(land.castle)
    x, y = stretches[ruler.space][2]
    wide = min(190.0, 14 + 6.2 * len(ruler.name) + 11 * len(ruler.slots))
    slots = [art.chip(wide - 9 - 11 * at, 8, slot, 10) for at, slot in enumerate(reversed(ruler.slots))]
    plate = [
        d.rect(0, 0, wide, 16, rx=8, fill=d.INK),
        d.text(7, 8, ruler.name, 10.5, fill="#ffffff", anchor="start", fit=wide - 11 * len(slots) - 10),
        slots,
    ]
    return d.group(plate, at=(min(max(4, x - wide / 2), art.WIDTH - wide), y + 21 * width / 30))


@lru_cache(maxsize=8)
def scenery(land: Land, with_rulers: bool, times: int = 1) -> d.Svg:
    stretches, width = art.trail(land.castle)
    ends = sorted({*(ruler.space for ruler in land.gates), land.castle})
    scale, domains, tiles, marks = width / 30, [], [], []
    for at, (first, last) in enumerate(zip([0, *ends], ends, strict=False)):
        points = [point for space in range(first, last + 1) for point in stretches[space]]
        domains.append(d.polyline(points, _DOMAINS[at % len(_DOMAINS)], stroke_width=width * 2.2))
    for space, shows in enumerate(land.shows[1:], 1):
        paint, (x, y) = art.PAINTS.get(shows, art.PINK), stretches[space][2]
        tiles.append(d.polyline(stretches[space], paint, stroke_width=width, stroke_linecap="butt"))
        if shows in art.PAINTS:
            tiles.append(d.symbol(x, y - 5 * scale, art.SHAPES[shows], 10 * scale, d.ink_on(paint)))
            tiles.append(d.text(x, y + 8 * scale, space, 9 * scale, fill=d.ink_on(paint)))
        if shows in land.pictures:
            marks.append(
                d.group(
                    d.circle(0, 0, 21, fill=art.PINK, stroke="#ffffff", stroke_width=3),
                    art.sweet(shows),
                    at=(x, y),
                    scale=scale,
                )
            )
        if hazard := land.hazards.get(space):
            sticky = d.circle(0, 0, 15, fill="none", stroke=art.LICORICE_BLACK, stroke_width=4, stroke_dasharray="3 3")
            marks.append(
                d.group(art.sweet("licorice") if hazard == "licorice" else sticky, at=(x, y), scale=scale * 0.95)
            )
    for start, end in land.shortcuts.items():
        (x1, y1), (x2, y2) = stretches[start][2], stretches[end][2]
        bridge = f"M{x1:.0f} {y1 - 12 * scale:.0f}Q{(x1 + x2) / 2 + 30:.0f} {(y1 + y2) / 2:.0f} {x2:.0f} {y2 + 14 * scale:.0f}"
        strands = [("#8a5a2b", 11, None), ("#ffe9b8", 8, "5 2")]
        marks[:0] = [
            d.path(bridge, fill="none", stroke=paint, stroke_width=thick * scale, stroke_dasharray=dashes)
            for paint, thick, dashes in strands
        ]
    marks += [name_plate(land, ruler, times) for ruler in land.gates if with_rulers]
    whole = [point for stretch in stretches for point in stretch]
    start_x, start_y = stretches[0][2]
    return d.group(
        domains,
        d.polyline(whole, "#ffffff", stroke_width=width + 5),
        tiles,
        d.text(start_x - 4, start_y + 27 * scale, "Start", 12, bold=True),
        d.group(art.sweet("castle"), at=stretches[-1][3], scale=1.9),
        marks,
    )


def _pawns(game: "Candyland", state: State) -> Iterator[d.Svg]:
    if game.mode == "coop" and game.usurper_race:
        x, y = art.centre(state.usurper, game.land.castle)
        yield d.group(
            d.path("M-12 8L-14-10-6-3 0-13 6-3 14-10 12 8Z", fill=art.LICORICE_BLACK, stroke="#ffffff", stroke_width=2),
            at=(x, y + 10),
        )
    yield from d.pawns_on(state.pawns, [stretch[2] for stretch in art.trail(game.land.castle)[0]])


def _landing(game: "Candyland", state: State, card: str) -> tuple[d.Svg, str]:
    """Where a card would go, as a picture and in words. It is played on a copy, so the two cannot differ."""
    land, start, after = game.land, state.pawns[state.seat], state.copy()
    dealer = ListeningDealer(stream(b"preview", 0, 0), ("move", "shortcut", "reach", "ally"))
    game.play(after, ("play", card), dealer)
    events = {kind: facts for kind, seat, facts in reversed(dealer.events) if seat == state.seat}
    walked, end = events.get("move", {}).get("end", start), after.pawns[state.seat]
    words = f"to {walked}, and a shortcut to {end}" if "shortcut" in events else f"to {end}"
    if "ally" in events:
        words = f"ally with {events['ally']['ruler']} at {end}"
    elif "reach" in events and end not in land.licorice:
        ruler = events["reach"]["ruler"]
        words = f"{'a shortcut, but ' * ('shortcut' in events)}{ruler} stops you at {end}"
        words = f"to {end}: ally with {ruler}, or fight" if game.may_ally(after) else words
    elif end in land.hazards:
        words += f", {land.hazards[end]}"
    x, y = art.centre(end, land.castle)
    way = [art.centre(space, land.castle) for space in range(start, walked, 1 if start < walked else -1)]
    way += [art.centre(walked, land.castle), (x, y)]
    flag = d.button(min(max(4, x - 150), art.WIDTH - 304), max(2, y - 54), 300, words[0].upper() + words[1:], d.INK, 24)
    return d.group(
        d.polyline(way, d.INK, stroke_width=5, stroke_dasharray="1 9"),
        d.circle(x, y, 22, fill="none", stroke=d.INK, stroke_width=4),
        flag,
    ), words


def _slots(
    standing: Sequence[str], beaten: Sequence[str], actions: dict[str, Any], previews: dict[str, list[str]]
) -> tuple[list[d.Svg], float]:
    slots = sorted([(RANK[slot], slot, done) for done, some in ((False, standing), (True, beaten)) for slot in some])
    across = 6 if len(slots) <= 12 else 8
    pitch, parts = (SIDE - 22) / across, []
    for at, (rank, slot, done) in enumerate(slots):
        x, y = 11 + pitch * (at % across + 0.5), 58 + pitch * (at // across)
        ring = d.rect(
            x - pitch / 2 + 1, y - pitch / 2 + 1, pitch - 2, pitch - 2, rx=8, fill="none", stroke=d.INK, stroke_width=3
        )
        face = d.group(
            art.chip(x, y, slot, pitch - 8),
            d.badge(x + pitch / 2 - 8, y + pitch / 2 - 8, rank + 1, d.CARD, 6.5),
            opacity=0.25 if done else None,
        )
        if done:
            parts += [face, d.path(f"M{x - 8:.0f} {y:.0f}l6 7 11-15", fill="none", stroke=d.INK, stroke_width=3)]
        else:
            parts.append(d.clickable(face, ring, **actions[slot]) if slot in actions else face)
            parts += [d.preview(card, ring) for card, targets in previews.items() if slot in targets]
    return parts, 46 + pitch * -(-len(slots) // across)


def _encounter(game: "Candyland", state: State, moves: Sequence[Move], focus: Any) -> tuple[list[Any], float]:
    """The battle, the ruler who bars the way, or the next one ahead."""
    battle, seat = game.battle_of(state, state.seat), state.seat
    ahead = game.gate_before(state, state.pawns[seat], game.land.castle, None)
    ruler = game.facing(state) if state.phase in ("ruler", "licorice") else ahead
    if battle:
        strikes = {move[-1]: move for move in moves if move[0] == "also" or move[:2] == ("beat", focus)}
        actions = {slot: {"move": move, "tip": game.label(state, move)} for slot, move in strikes.items()}
        previews = {card: game.targets(battle, card) for card in state.hands[seat]} if moves else {}
        title, (slots, top) = f"Battle: {battle.ruler}", _slots(battle.standing, battle.beaten, actions, previews)
    elif ruler:
        title, (slots, top) = (
            f"{'Ahead: ' * (state.phase == 'turn')}{ruler.name}",
            _slots(game.slots_of(ruler), (), {}, {}),
        )
    else:
        title, slots, top = "The way to the castle is clear", [], 40
    choices = [move for move in moves if (len(move) == 1 and move[0] != "draw") or move == ("discard", focus)]
    buttons = [
        d.clickable(
            d.button(12, top + 34 * at, SIDE - 24, game.label(state, move)), move=move, tip=game.label(state, move)
        )
        for at, move in enumerate(choices)
    ]
    height = top + 34 * len(choices) + 6
    return [
        d.card(0, 0, SIDE, height, d.text(SIDE / 2, 20, title, 15, bold=True, fit=SIDE - 16), slots, buttons)
    ], height + 14


def _hand(
    game: "Candyland", state: State, holder: int, moves: Sequence[Move], focus: Any, top: float
) -> Iterator[d.Svg]:
    hand, battle = state.hands[holder], game.battle_of(state, holder)
    across = 4 if len(hand) <= 8 else 5 if len(hand) <= 15 else 7
    pitch = SIDE / across
    yield d.text(2, top + 6, f"{seat_name(holder)}'s hand", 14, anchor="start", bold=True)
    for at, card in enumerate(hand):
        useful = ("play", card) in moves or any(move[:2] == ("beat", card) for move in moves)
        face = d.card(
            0,
            0,
            52,
            72,
            art.card_face(card, game.land.cards[card]),
            lit=useful,
            fill="#d2f1ec" if card == focus else d.CARD,
        )
        drawn = d.group(
            face, at=(at % across * pitch + 2, top + 22 + at // across * pitch * 1.36), scale=(pitch - 6) / 52
        )
        if ("play", card) in moves:
            drawn = d.clickable(
                drawn, move=("play", card), shows=card, tip=f"Play {card}: {_landing(game, state, card)[1]}"
            )
        elif battle and ("discard", card) in moves:
            drawn = d.clickable(drawn, focus=card, shows=card, tip=f"Choose {card}")
        yield drawn


def _piles(game: "Candyland", state: State, moves: Sequence[Move], top: float) -> list[Any]:
    back = d.card(0, 0, 52, 72, d.group(art.sweet("castle"), at=(26, 40)), lit=("draw",) in moves, fill="#fbd5e6")
    last = state.discards and d.card(
        126, 0, 52, 72, art.card_face(state.discards[-1], game.land.cards[state.discards[-1]])
    )
    counts = [
        d.text(x, 36 + dy, words, 12, anchor="start", fill=d.FAINT)
        for x, size, name in ((60, len(state.deck), "in the deck"), (186, len(state.discards), "discarded"))
        for dy, words in ((-8, size), (8, name))
    ]
    return [
        d.group(
            d.clickable(back, move=("draw",), tip="Draw") if ("draw",) in moves else back, last, counts, at=(0, top)
        )
    ]


def _seats(game: "Candyland", state: State, view: View) -> Iterator[d.Svg]:
    across = min(4, game.players)
    width = min(340.0, (art.WIDTH + SIDE + 22) / across) - 8
    for place, seat in enumerate(state.order):
        battle, hand = game.battle_of(state, seat), state.hands[seat]
        doing = (
            f"fights {battle.ruler}"
            if battle
            else "loses a turn"
            if state.waiting[seat]
            else "at the castle"
            if game.is_home(state, seat)
            else f"on {state.pawns[seat]}"
        )
        pitch, face_up = min(24.0, (width - 80) / max(1, len(hand))), game.open_hands or view.sees(seat)
        cards = [
            d.group(
                d.card(
                    0,
                    0,
                    52,
                    72,
                    face_up and art.card_face(card, game.land.cards[card]),
                    fill=d.CARD if face_up else "#fbd5e6",
                ),
                at=(10 + at * pitch, 34),
                scale=0.42,
            )
            for at, card in enumerate(hand)
        ]
        size = game.mode != "classic" and d.text(
            width - 10, 50, counted(game.hand_limit(state, seat), "slot"), 12, anchor="end"
        )
        active = seat in state.outcome.winners if state.outcome else seat == state.seat
        yield d.seat_panel(
            12 + place % across * (width + 8),
            art.HEIGHT + 10 + place // across * 80,
            width,
            72,
            seat,
            doing,
            active,
            cards,
            size,
        )


def draw(game: "Candyland", state: State, view: View) -> d.Svg:
    moves = legal_moves(game, state) if view.sees(state.seat) or game.mode == "classic" else []
    side: list[Any] = []
    if game.mode != "classic":
        side, top = _encounter(game, state, moves, view.focus)
        holder = state.seat if view.seat is None else view.seat
        side += _hand(game, state, holder, moves, view.focus, top) if holder in range(game.players) else ()
    return d.picture(
        art.WIDTH + SIDE + 38,
        art.HEIGHT + 14 + 80 * -(-game.players // 4),
        scenery(game.land, game.mode != "classic", 2 if game.mode == "coop" else 1),
        _pawns(game, state),
        [d.preview(move[1], _landing(game, state, move[1])[0]) for move in moves if move[0] == "play"],
        d.group(side, _piles(game, state, moves, art.HEIGHT - 92 if side else 230), at=(art.WIDTH + 24, 14)),
        _seats(game, state, view),
        title="Candyland",
    )
