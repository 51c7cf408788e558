"""Snakes and Ladders, on the familiar hundred-square board."""

import math
from collections.abc import Iterator

from designkit import draw as d
from designkit.rules.dealer import Dealer
from designkit.rules.declarations import per_seat
from designkit.rules.game import Game, View
from designkit.rules.rule import rule
from designkit.rules.state import Outcome, State
from designkit.rules.tracks import advance

LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
SNAKES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
GOAL, SIDE = 100, 46


class SnakesState(State):
    pawns: list[int] = per_seat()


class SnakesAndLadders(Game[SnakesState]):
    """Roll and move, up the ladders and down the snakes. The first to the last square wins."""

    players: int = rule(2, "Seats at the table", between=(1, 4))
    exact_finish: bool = rule(True, "A roll that would pass the last square is lost")

    def setup(self, dealer: Dealer) -> SnakesState:
        return SnakesState(pawns=[0] * self.players)

    def moves(self, state: SnakesState) -> tuple[str]:
        return ("roll",)

    def play(self, state: SnakesState, move: str, dealer: Dealer) -> None:
        square = advance(state.pawns[state.seat], dealer.roll(6), GOAL, "stay" if self.exact_finish else "stop")
        if end := LADDERS.get(square) or SNAKES.get(square):
            dealer.announce("ladder" if end > square else "snake", seat=state.seat, to=end)
        state.pawns[state.seat] = end or square
        if state.pawns[state.seat] == GOAL:
            state.outcome = Outcome("home", [state.seat], state.pawns)
        else:
            self.end_turn(state)

    def standing(self, state: SnakesState) -> list[int]:
        return state.pawns

    def faults(self, state: SnakesState) -> Iterator[str]:
        if not all(0 <= square <= GOAL for square in state.pawns):
            yield f"A pawn is on a square from 1 to {GOAL}, or at 0 before it starts."

    def board(self, state: SnakesState, view: View) -> str:
        squares = [
            d.group(
                d.rect(-23, -23, SIDE, SIDE, fill=d.CARD if n % 2 else "#dcece6"),
                d.text(-20, -14, n, 10, anchor="start", fill=d.FAINT),
                at=_centre(n),
            )
            for n in range(1, GOAL + 1)
        ]
        pawns = [
            d.pawn(_centre(n)[0] - 9 + 18 * (seat % 2), _centre(n)[1] - 5 + 12 * (seat // 2), seat)
            for seat, n in enumerate(state.pawns)
        ]
        roll = not state.outcome and d.clickable(
            d.die(620, 246, 5, 64), d.text(620, 298, "Roll", 16, bold=True), move="roll", tip="Roll"
        )
        jumps = [_ladder(*ends) for ends in LADDERS.items()] + [_snake(*ends) for ends in SNAKES.items()]
        return d.picture(700, 492, squares, jumps, pawns, roll, title="Snakes and Ladders")


def _centre(square: int) -> tuple[float, float]:
    row, column = divmod(square - 1, 10) if square else (0, -1.2)
    return 100 + SIDE * (9 - column if row % 2 else column), 453 - SIDE * row


def _along(start: int, end: int) -> tuple[float, dict[str, object]]:
    (x1, y1), (x2, y2) = _centre(start), _centre(end)
    return math.hypot(x2 - x1, y2 - y1), {
        "transform": f"translate({x1} {y1})rotate({math.degrees(math.atan2(y2 - y1, x2 - x1)):.1f})"
    }


def _ladder(foot: int, top: int) -> d.Svg:
    length, placed = _along(foot, top)
    rungs = "".join(f"M{x} -6v12" for x in range(6, int(length), 13))
    return d.element(
        "g", d.path(f"M0-6H{length:.0f}M0 6H{length:.0f}{rungs}", stroke="#b07a3c", stroke_width=2.5), **placed
    )


def _snake(head: int, tail: int) -> d.Svg:
    length, placed = _along(head, tail)
    body = [(length * t / 40, 8 * math.sin(t / 40 * math.pi * max(2, round(length / 45)))) for t in range(41)]
    skin = [
        d.polyline(body, "#3a9a63", stroke_width=7),
        d.polyline(body, "#d6ee9b", stroke_width=2.5, stroke_dasharray="1 7"),
    ]
    return d.element(
        "g", skin, d.circle(0, 0, 8, fill="#3a9a63"), [d.circle(-2, y, 1.8, fill="#ffffff") for y in (-3, 3)], **placed
    )
