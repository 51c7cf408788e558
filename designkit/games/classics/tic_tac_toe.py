"""Tic-tac-toe. Squares are numbered 0 to 8 in reading order."""

from collections.abc import Iterator

from designkit import draw as d
from designkit.rules.dealer import Dealer
from designkit.rules.game import Game, View
from designkit.rules.state import Outcome, State

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
PARTNERS = [
    [tuple(other for other in line if other != square) for line in LINES if square in line] for square in range(9)
]
NAMES = ("Top left", "Top", "Top right", "Left", "Centre", "Right", "Bottom left", "Bottom", "Bottom right")
EMPTY = "."
WINS, DRAW = [Outcome("three in a row", [seat]) for seat in (0, 1)], Outcome("draw")


class TicTacToeState(State):
    squares: list[str]
    free: list[int]


class TicTacToe(Game[TicTacToeState]):
    """Take turns to mark a square. Three in a line win."""

    def setup(self, dealer: Dealer) -> TicTacToeState:
        return TicTacToeState(squares=[EMPTY] * 9, free=[0, 1, 2, 3, 4, 5, 6, 7, 8])

    def moves(self, state: TicTacToeState) -> tuple[int, ...]:
        return tuple(state.free)

    def play(self, state: TicTacToeState, move: int, dealer: Dealer) -> None:
        squares = state.squares
        squares[move] = mark = "XO"[state.seat]
        state.free.remove(move)
        for one, other in PARTNERS[move]:
            if squares[one] == mark == squares[other]:
                state.outcome = WINS[state.seat]
                return
        if state.free:
            self.end_turn(state)
        else:
            state.outcome = DRAW

    def tidy(self, state: TicTacToeState) -> None:
        state.free = [square for square, mark in enumerate(state.squares) if mark == EMPTY]

    def faults(self, state: TicTacToeState) -> Iterator[str]:
        if len(state.squares) != 9 or set(state.squares) - {"X", "O", EMPTY}:
            yield 'There are nine squares, each "X", "O" or ".".'

    def label(self, state: TicTacToeState, move: int) -> str:
        return NAMES[move]

    def board(self, state: TicTacToeState, view: View) -> str:
        pen = {"fill": "none", "stroke_width": 11, "stroke_linecap": "round"}
        marks = {
            "X": d.path("M28 28L72 72M72 28L28 72", stroke=d.seat_colour(0), **pen),
            "O": d.circle(50, 50, 25, stroke=d.seat_colour(1), **pen),
        }
        won = {square for line in LINES if {state.squares[at] for at in line} in ({"X"}, {"O"}) for square in line}
        cells = []
        for square, mark in enumerate(state.squares):
            cell = d.card(162 + square % 3 * 108, 16 + square // 3 * 108, 100, 100, marks.get(mark), lit=square in won)
            cells.append(
                d.clickable(cell, move=square, tip=NAMES[square]) if mark == EMPTY and not state.outcome else cell
            )
        return d.picture(640, 348, cells, title="Tic-tac-toe")
