"""How each seat reads a board."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pawns import Board, Pawns, Sideways, across

from designkit.bots.values.grid import Grid
from designkit.bots.values.network import Network
from designkit.learning.values.survey import outline_of

OUTLINES = {kind: outline_of(kind()) for kind in (Pawns, Sideways)}
BOARDS = st.lists(st.lists(st.sampled_from("XO."), min_size=4, max_size=4), min_size=5, max_size=5)


def features(kind, board, seat):
    outline = OUTLINES[kind]
    grid = Grid(network := Network(outline, 2), "board", outline.grids["board"], seat, 2)
    return Counter(
        network.names[at] for code in grid.codes(board) for _, ids, _ in network.meanings[code] for at in ids
    )


def for_any_seat(found):
    return {name: times for name, times in found.items() if "seat" not in name}


def from_the_other_side(board):
    return [[{"X": "O", "O": "X"}.get(mark, mark) for mark in row] for row in reversed(board)]


@settings(max_examples=20, derandomize=True, deadline=None)
@given(BOARDS)
def test_seats_that_face_each_other_read_the_same_position_alike_whichever_way_the_board_lies(board):
    theirs = from_the_other_side(board)
    first = for_any_seat(features(Pawns, board, 0))
    assert for_any_seat(features(Pawns, theirs, 1)) == first
    assert for_any_seat(features(Sideways, across(Board(board=theirs)).board, 1)) == first


def test_forward_is_told_from_back_and_one_seat_from_the_other():
    board = [list(row) for row in ("....", "X...", "O...", "....", "....")]
    passed = [list(row) for row in ("....", "O...", "X...", "....", "....")]
    assert for_any_seat(features(Pawns, board, 0)) != for_any_seat(features(Pawns, passed, 0))
    assert features(Pawns, board, 0) != features(Pawns, from_the_other_side(board), 1)


@pytest.mark.parametrize(("rows", "facing"), [("XX.OO", [1, 0]), ("XX..O", None)])
def test_only_sides_that_begin_alike_are_taken_to_face_each_other(rows, facing):
    class Uneven(Pawns):
        def setup(self, dealer):
            return Board(board=[list(mark * 4) for mark in rows])

    assert outline_of(Uneven()).grids["board"]["facing"] == facing
