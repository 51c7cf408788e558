"""What stands round the town: orders on display, choices, and each driver's area."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from designkit import draw as d
from designkit.base.words import capital, counted, number, percent
from designkit.draw.palette import WARNING
from designkit.games.hot_and_fresh import scenery
from designkit.games.hot_and_fresh.parts import ROTATIONS, Order
from designkit.games.hot_and_fresh.routing import Route
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.rules.game import Move, View

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

WIDTH = 232
SEAT_HEIGHT = 150


def heading(y: float, words: str) -> d.Svg:
    return d.text(2, y, words, 14, anchor="start", bold=True, fit=WIDTH)


def tips_coin(x: float, y: float, tips: int) -> d.Svg:
    return d.badge(x, y, tips, "#f5c518", 11)


def order_card(card: Order, y: float, height: float, lit: bool) -> d.Svg:
    lights = " ".join(str(light + 1) for light in card.lights)
    middle = height / 2
    return d.card(
        0,
        y,
        WIDTH,
        height,
        d.group(scenery.address(card.address), at=(19, middle)),
        tips_coin(49, middle, card.tips),
        d.group(scenery.building(card.building), at=(80, middle + 1), scale=0.75),
        d.text(96, middle, capital(card.building), 12, anchor="start", fit=76),
        lights and d.rect(176, middle - 9, 8, 18, rx=3, fill=d.INK),
        lights
        and [d.circle(180, middle - 5.5 + 5.5 * at, 2, fill=paint) for at, paint in enumerate(scenery.LAMPS.values())],
        d.text(188, middle, lights, 12, anchor="start", fill=d.FAINT, fit=40),
        lit=lit,
    )


def display(game: "HotAndFresh", state: State, moves: Sequence[Move]) -> tuple[d.Svg, float]:
    pitch, cards = 38 if len(state.display) < 6 else 32, []
    for at, order in enumerate(state.display):
        move = ("pick up", order)
        card = order_card(game.cards[order], 24 + at * pitch, pitch - 6, move in moves)
        action = {"move": move, "tip": game.label(state, move)} if move in moves else {"focus": game.cards[order].space}
        cards.append(d.clickable(card, shows=f"address {game.cards[order].address}", **action))
    left = d.text(WIDTH, 10, f"{len(state.deck)} in the deck", 12, anchor="end", fill=d.FAINT)
    return d.group(heading(10, "Orders"), left, cards), 34 + len(cards) * pitch


def route_colour(route: Route) -> str:
    return d.mix("#f0a020", WARNING, min(1.0, route.bust_chance * 1.3)) if route.infractions else "#12b5a5"


def route_list(routes: Sequence[Route], top: float) -> list[d.Svg]:
    rows = []
    for at, route in enumerate(routes):
        risk = f"{percent(route.bust_chance)} bust" if route.infractions or route.bust_chance else "lawful"
        arrival = "now" if route.turns == 1 else f"turn {route.turns}"
        row = d.card(
            0,
            top + at * 28,
            WIDTH,
            24,
            d.rect(5, 5, 5, 14, rx=2, fill=route_colour(route)),
            d.text(15, 12, f"{route.points} pts", 12, anchor="start", bold=True),
            d.text(62, 12, risk, 12, anchor="start", fit=72),
            d.text(138, 12, arrival, 12, anchor="start", fill=d.FAINT),
            route.tips_left > 0 and d.text(WIDTH - 5, 12, counted(route.tips_left, "tip"), 12, anchor="end", bold=True),
        )
        moves = route.moves_by_turn[0] or [("end",)]
        tip = f"Drive the {risk} route" + " as far as this turn goes" * (route.turns > 1)
        rows.append(d.clickable(row, moves=moves, tip=tip, shows=f"route {at}"))
    return rows


def tile_face(seat: int, name: str) -> d.Svg:
    shape, _, obstacle = name.partition(" with ")
    return scenery.tile(seat, ROTATIONS[shape][0], obstacle)


def driver(
    game: "HotAndFresh", state: State, seat: int, view: View, moves: Sequence[Move], width: float
) -> list[d.Svg]:
    mine = seat == state.seat
    parts = [
        scenery.cube(17, 44, False),
        d.text(26, 44, game.safe_cubes, 13, anchor="start"),
        scenery.cube(56, 44, True),
        d.text(65, 44, state.danger[seat], 13, anchor="start"),
        d.text(
            width - 10,
            44,
            counted(state.demerits[seat], "demerit"),
            13,
            anchor="end",
            fill=WARNING if state.demerits[seat] else d.FAINT,
        ),
    ]
    pitch = min(64.0, (width - 14) / max(1, len(state.carried[seat])))
    for at, (order, tips) in enumerate(state.carried[seat].items()):
        card, move = game.cards[order], ("deliver", order)
        face = d.group(
            d.group(scenery.address(card.address), at=(16, 16)), tips_coin(42, 16, tips), scale=min(1, pitch / 64)
        )
        drawn = d.card(10 + at * pitch, 60, pitch - 5, 32, face, lit=mine and move in moves)
        action = (
            {"move": move, "tip": game.label(state, move)}
            if move in moves
            else {"focus": card.space, "tip": f"Routes to {card.address}"}
        )
        parts.append(d.clickable(drawn, shows=f"address {card.address}", **action) if mine else drawn)
    if not state.carried[seat]:
        parts.append(d.text(11, 76, "No orders in the car", 12, anchor="start", fill=d.FAINT))
    pitch = min(40.0, (width - 14) / max(1, len(state.hands[seat])))
    for at, name in enumerate(state.hands[seat]):
        playable = mine and ("tile", name) in moves
        back = d.rect(-16, -16, 32, 32, rx=4, fill=d.mix(d.seat_colour(seat), "#ffffff", 0.55))
        ring = playable and d.rect(-18, -18, 36, 36, rx=6, fill="none", stroke=d.ACCENT, stroke_width=2)
        drawn = d.group(
            tile_face(seat, name) if game.open_hands or view.sees(seat) else back, ring, at=(28 + at * pitch, 122)
        )
        parts.append(d.clickable(drawn, move=("tile", name), tip=f"Lay a {name}") if playable else drawn)
    return parts


def drivers(game: "HotAndFresh", state: State, view: View, moves: Sequence[Move], width: float) -> list[d.Svg]:
    each, panels = (width + 8) / game.players - 8, []
    for seat, score in enumerate(game.scores(state)):
        active = seat in state.outcome.winners if state.outcome else seat == state.seat
        content = driver(game, state, seat, view, moves, each)
        panels.append(
            d.seat_panel(seat * (each + 8), 0, each, SEAT_HEIGHT, seat, f"Score {number(score)}", active, content)
        )
    return panels
