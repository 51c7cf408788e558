from random import Random

import pytest
from twins import GAMES, Duel, playing_from, positions, twin

import designkit as dk
from designkit.games import Pig, RockPaperScissors
from designkit.lab.graphs.moves import explore


def chart(game, state, seat):
    return explore(playing_from(game, state), 3, 80, 12, False, seat=seat).chart()


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_twins_have_the_same_chart(game):
    rng = Random(1)
    for state in positions(game, 1, count=3):
        for seat in (-1, 0, 1):
            assert chart(game, state, seat) == chart(game, twin(game, state, seat, rng), seat)


def test_with_no_seat_twins_have_different_charts():
    game, state = Duel(), positions(Duel(), 1)[0]
    state.seat = 1
    assert chart(game, state, None) != chart(game, twin(game, state, 0, Random(1)), None)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_a_path_is_the_seats_own_to_play(game):
    for state in positions(game, 2, count=2):
        graph = explore(playing_from(game, state), 3, 150, 12, False, seat=state.seat)
        for path in {path for _, path in graph.nodes(data="path") if path}:
            play = playing_from(game, state)
            for move, draws in path:
                assert not draws and play.state.seat == state.seat
                play.step(move)


def test_it_says_that_it_guesses_and_words_a_rivals_move_as_the_seat_would_hear_it():
    graph = dk.move_graph(dk.Playthrough(RockPaperScissors(), 1), 1, seat=1)
    assert "guess at what Seat 2 cannot see" in graph.verdict
    assert {label for *_, label in graph.edges(data="label")} == {"Chooses in secret"}
    assert "rock" not in repr(graph.chart()).lower()


def test_a_seat_changes_nothing_in_an_open_game():
    assert dk.move_graph(Pig(), 2, seat=1).chart() == dk.move_graph(Pig(), 2).chart()
    with pytest.raises(dk.SettingError, match="seat must be from 0 to 1"):
        dk.move_graph(Pig(), 2, seat=2)
