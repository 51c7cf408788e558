import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import designkit as dk
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer


@pytest.mark.parametrize(("overshoot", "end"), [("stop", 10), ("stay", 8), ("bounce", 7), ("wrap", 2)])
def test_passing_the_end_of_a_track(overshoot, end):
    assert (dk.tracks.advance(8, 5, 10, overshoot), dk.tracks.advance(8, 2, 10, overshoot)) == (end, 10)


def test_jumps_lead_to_the_next_space_of_a_sign_or_else_to_the_end():
    assert (dk.tracks.jumps(".abab!", "a"), dk.tracks.jumps(".abab!", "a", 2)) == (
        [1, 3, 3, 5, 5, 5],
        [3, 5, 5, 5, 5, 5],
    )


@given(st.lists(st.integers(), min_size=3), st.integers(1, 5), st.integers(0, 3))
def test_dealing_round_loses_no_card_and_favours_early_seats_by_one_at_most(cards, seats, keep):
    deck = list(cards)
    hands = dk.piles.deal_round(SeededDealer(stream(b"test", 0, 0)), deck, seats, keep)
    assert len(deck) == keep and sorted(sum(hands, deck)) == sorted(cards) and 0 <= len(hands[0]) - len(hands[-1]) <= 1


@pytest.mark.parametrize(("squares", "turns"), [([(0, 0)], 1), ([(0, 0), (0, 1)], 2), ([(0, 0), (0, 1), (1, 0)], 4)])
def test_a_shape_has_its_distinct_quarter_turns(squares, turns):
    assert len(dk.grids.rotations(dk.grids.shape_of(squares))) == turns


def test_a_grid_and_a_hand_make_only_their_legal_parts_clickable():
    d = dk.draw
    parts = [
        d.grid(0, 0, [["<", None]], moves={(0, 1): 0}),
        d.hand(0, 60, ["a", "b"], {"b": "b"}),
        d.hand(0, 0, ["secret"], hidden=True),
    ]
    board = ElementTree.fromstring(d.picture(300, 300, parts, d.track(0, 0, 300, 200, 9, [0, 99])))
    assert [json.loads(part.get("data-click"))["moves"] for part in board.iter() if part.get("data-click")] == [
        ["0"],
        ["'b'"],
    ]
    assert "<" in board.itertext() and "secret" not in board.itertext()
