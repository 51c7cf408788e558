"""Two sides that face each other across a board."""

import designkit as dk


class Board(dk.State):
    board: list[list[str]] = dk.shown("grid")


class Pawns(dk.Game):
    """A pawn steps to any of the three cells ahead that its own side does not hold. The far row wins."""

    players = 2

    def setup(self, dealer):
        return Board(board=[list(mark * 4) for mark in "XX.OO"])

    def moves(self, state):
        mark, way = "XO"[state.seat], 1 - 2 * state.seat
        pawns = [(row, on) for row in range(5) for on in range(4) if state.board[row][on] == mark]
        steps = [((row, on), (row + way, to)) for row, on in pawns for to in (on - 1, on, on + 1) if 0 <= to < 4]
        return [(pawn, (row, on)) for pawn, (row, on) in steps if state.board[row][on] != mark]

    def play(self, state, move, dealer):
        (row, on), (to_row, to) = move
        state.board[row][on], state.board[to_row][to] = ".", "XO"[state.seat]
        if to_row in (0, 4) or not any("OX"[state.seat] in each for each in state.board):
            state.outcome = dk.Outcome("through", winners=[state.seat])
        else:
            self.end_turn(state)


class Sideways(Pawns):
    """The same game, with the sides at the left and the right."""

    def setup(self, dealer):
        return across(super().setup(dealer))

    def moves(self, state):
        return super().moves(across(state.copy()))

    def play(self, state, move, dealer):
        super().play(across(state), move, dealer)
        across(state)


def across(state):
    state.board = list(map(list, zip(*state.board, strict=True)))
    return state
