"""The picture of Fridge: an open fridge with a shelf a colour, and each seat's bowl beside it."""

import math
from random import Random
from typing import TYPE_CHECKING, Any

from designkit import draw as d
from designkit.base.words import counted
from designkit.draw.palette import WARNING
from designkit.games.fridge.state import Candies, FridgeState
from designkit.rules.game import Move, View
from designkit.rules.referee import legal_moves

if TYPE_CHECKING:
    from designkit.games.fridge.game import Fridge

WIDTH, HEIGHT = 800, 460
FRIDGE_WIDTH, SEATS_LEFT = 316, 348
MOST_IN_A_HEAP = 130

Looks = dict[str, tuple[str, str]]
Actions = dict[str, dict[str, Any]]


def looks_of(game: "Fridge") -> Looks:
    return {row["colour"].lower(): (row["paint"], row["symbol"]) for row in game.candies}


def draw(game: "Fridge", state: FridgeState, view: View) -> d.Svg:
    looks = looks_of(game)
    sees = [game.open_bowls or view.sees(seat) or state.outcome is not None for seat in range(game.players)]
    moves = legal_moves(game, state) if sees[state.seat] else []
    in_fridge, in_bowl = _actions(game, state, moves, view.focus)
    across = 2 if game.players == 4 else 1
    width = (WIDTH - SEATS_LEFT - 4) / across - 12
    height = (HEIGHT - 20) / math.ceil(game.players / across) - 12
    seats = []
    for seat, bowl in enumerate(state.bowls):
        active = seat == state.seat and state.outcome is None
        won = state.outcome is not None and seat in state.outcome.winners
        note = "Empty: the winner!" if won else counted(sum(bowl.values()), "candy", "candies") + " left"
        content = (
            _bowl(bowl, seat, looks, width, height, in_bowl if active else {})
            if sees[seat]
            else _bag(seat, width, height)
        )
        x, y = SEATS_LEFT + seat % across * (width + 12), 16 + seat // across * (height + 12)
        seats.append(d.seat_panel(x, y, width, height, seat, note, active or won, content))
    passing = ("pass",) in moves and d.clickable(d.button(224, 409, 84, "Pass", height=24), move=("pass",), tip="Pass")
    return d.picture(WIDTH, HEIGHT, fridge(game, state, looks, in_fridge, view.focus), seats, passing, title="Fridge")


def _actions(game: "Fridge", state: FridgeState, moves: list[Move], focus: Any) -> tuple[Actions, Actions]:
    """What a click on each colour does, in the fridge and in the bowl. A swap or exchange takes one of each."""
    in_fridge: Actions = {}
    in_bowl: Actions = {}
    for move in moves:
        play = {"move": move, "tip": game.label(state, move)}
        if len(move) == 2:
            (in_bowl if move[0] == "add" else in_fridge)[move[1]] = play
        elif len(move) == 3:
            taken, given = move[1:] if move[0] == "swap" else move[:0:-1]
            verb = "Eat the" if move[0] == "swap" else "Take one"
            in_fridge[taken] = {"focus": None if focus == taken else taken, "tip": f"{verb} {taken}"}
            if focus == taken:
                in_bowl[given] = play
    return in_fridge, in_bowl


def candy(x: float, y: float, radius: float, look: tuple[str, str]) -> d.Svg:
    paint, symbol = look
    return d.group(
        d.circle(x, y + radius * 0.12, radius, fill=d.mix(paint, d.INK, 0.4)),
        d.circle(x, y, radius, fill=paint),
        d.symbol(x, y, symbol, radius, d.mix(paint, d.ink_on(paint), 0.85)),
    )


def fridge(
    game: "Fridge", state: FridgeState, looks: Looks, actions: Actions, focus: Any, counts: bool = True
) -> d.Svg:
    held = sum(state.fridge.values())
    barred = game.barred(state.fridge) if held and state.phase == "swap" and state.outcome is None else []
    pitch = 320 / len(state.fridge)
    shelves = []
    for at, (colour, count) in enumerate(state.fridge.items()):
        radius = min(16.0, pitch * 0.34)
        room = 132 if colour in barred else 182
        step = min(radius * 2.15, (room - 2 * radius) / max(1, count - 1))
        lit = {"stroke": d.ACCENT, "stroke_width": 3.5 if colour == focus else 1.5} if colour in actions else {}
        fill = "#d2f1ec" if colour == focus else "#fbe9e7" if colour in barred else "#ffffff"
        middle = pitch / 2 - 4
        shelf = d.group(
            d.rect(0, 0, 268, pitch - 9, rx=8, fill=fill, fill_opacity=0.9 if count else 0.4, **lit),
            d.rect(-8, pitch - 7, 284, 4, rx=2, fill="#a9cbd9"),
            d.text(10, middle - 7, count, 16, anchor="start", bold=True, fill=d.INK if count else d.FAINT)
            if counts
            else candy(20, middle - 8, 8, looks[colour]),
            d.text(10, middle + 9, colour, 12, anchor="start", fill=d.FAINT, fit=60),
            [candy(76 + radius + n * step, middle - 1, radius, looks[colour]) for n in range(count)],
            colour in barred and _barred_sign(238, middle),
            at=(24, 62 + at * pitch),
        )
        shelves.append(d.clickable(shelf, **actions[colour]) if colour in actions else shelf)
    return d.group(
        [d.rect(x, 420, 34, 12, rx=4, fill="#6f8f9c") for x in (24, FRIDGE_WIDTH - 58)],
        d.rect(0, 0, FRIDGE_WIDTH, 426, rx=24, fill="#bfe0dc", stroke="#7fb0ac", stroke_width=2),
        d.rect(14, 50, FRIDGE_WIDTH - 28, 338, rx=12, fill="#e7f4f9", stroke="#9cc3cf"),
        d.path("M140 51h36a18 9 0 0 1-36 0z", fill="#ffe9a3"),
        d.text(24, 27, "The fridge", 19, anchor="start", bold=True),
        d.text(
            FRIDGE_WIDTH - 24,
            28,
            f"{held} of {game.capacity}" if counts else f"holds {game.capacity}",
            15,
            anchor="end",
        ),
        shelves,
        counts and d.text(24, 407, f"{state.eaten} eaten so far", 13, anchor="start"),
        at=(16, 14),
    )


def _barred_sign(x: float, y: float) -> d.Svg:
    return d.group(
        d.element("title", "The most plentiful colour cannot be swapped"),
        d.circle(0, -7, 7, fill="none", stroke=WARNING, stroke_width=2.2),
        d.line(-5, -12, 5, -2, WARNING, stroke_width=2.2),
        d.text(0, 9, "barred", 11, fill=WARNING, bold=True),
        at=(x, y),
    )


def _bowl(bowl: Candies, seat: int, looks: Looks, width: float, height: float, actions: Actions) -> list[d.Svg]:
    """The bowl from above, and the count of each colour: beside it in a wide panel, under it in a narrow one."""
    wide = width > 300
    radius = (height - 44) / 2 if wide else (height - 112) / 2
    centre = (18 + radius, 35 + radius) if wide else (width / 2, 33 + radius)
    left, top = (2 * radius + 32, 36.0) if wide else (8.0, height - 76)
    across = math.ceil(len(bowl) / 2) if not wide or height > 160 else len(bowl)
    down = math.ceil(len(bowl) / across)
    cell_width, cell_height = (width - left - 8) / across, (height - top - 6) / down
    parts = [heap(bowl, seat, looks, centre, radius)]
    for at, (colour, count) in enumerate(bowl.items()):
        lit = colour in actions
        w, h = cell_width - 5, min(cell_height - 5, 78)
        size = min(15.0, w * (0.34 if wide else 0.2))
        chip = d.group(
            d.rect(
                0, 0, w, h, rx=9, fill="#d2f1ec" if lit else d.PAPER, stroke=d.ACCENT if lit else None, stroke_width=2
            ),
            candy(w / 2, h * 0.3, size, looks[colour]) if wide else candy(size + 5, h / 2, size, looks[colour]),
            d.text(w / 2 if wide else w / 2 + size + 1, h * (0.64 if wide else 0.5), count, 15, bold=True, fit=w * 0.6),
            wide and d.text(w / 2, h * 0.85, colour, 11, fill=d.FAINT, fit=w - 2),
            at=(left + at % across * cell_width, top + at // across * cell_height + (cell_height - 5 - h) / 2),
            opacity=None if count else 0.4,
        )
        parts.append(d.clickable(chip, **actions[colour]) if lit else chip)
    return parts


def _bag(seat: int, width: float, height: float) -> list[d.Svg]:
    cloth = d.path(
        "M-14-22L-24-42Q0-34 24-42L14-22Q44 4 36 30Q0 44-36 30Q-44 4-14-22Z",
        fill=d.mix(d.seat_colour(seat), "#ffffff", 0.45),
    )
    tie = d.rect(-17, -25, 34, 6, rx=3, fill=d.seat_colour(seat))
    return [d.group(cloth, tie, at=(width / 2, height / 2 + 14), scale=(height - 50) / 90)]


def heap(bowl: Candies, seat: int, looks: Looks, centre: tuple[float, float], radius: float) -> d.Svg:
    """Candies lie on a sunflower spiral, in an order that changes little as the bowl empties."""
    scale = min(1.0, MOST_IN_A_HEAP / max(1, sum(bowl.values())))
    places = []
    for colour, count in bowl.items():
        rng = Random(f"{seat} {colour}")
        places += [(n + 3 * rng.random(), colour) for n in range(math.ceil(count * scale))]
    size = radius * 0.82 / math.sqrt(max(36, len(places))) * 0.98
    candies = []
    for at, (_, colour) in enumerate(sorted(places)):
        distance, angle = size * 1.03 * math.sqrt(at + 0.3), at * 2.39996
        candies.append(
            d.circle(distance * math.cos(angle), distance * math.sin(angle), size * 0.92, fill=looks[colour][0])
        )
    rim = d.seat_colour(seat)
    return d.group(
        d.circle(0, 3, radius, fill=d.INK, opacity=0.15),
        d.circle(0, 0, radius, fill=d.mix(rim, "#ffffff", 0.25)),
        d.circle(0, 0, radius * 0.92, fill=d.mix(rim, "#ffffff", 0.88)),
        d.group(candies[::-1], stroke="#ffffff", stroke_width=0.7),
        at=centre,
    )
