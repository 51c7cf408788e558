import pytest
from pig import Pig

import designkit as dk
from designkit.games import Fridge


def test_pig_by_its_rules_with_a_stacked_die():
    play = dk.Playthrough(Pig(goal=10), 1).force(6, 1, 5, 5)
    for move in ("roll", "roll", "roll", "Roll", "hold"):
        play.step(move)
    assert play.outcome == dk.Outcome("goal", [1], [0, 10])
    assert play.log()[2:7] == ["Seat 1: Roll", "Rolled 6.", "Seat 1: Roll", "Rolled 1.", "Seat 1: bust."]


def test_another_move_branches_and_the_same_move_does_not():
    play = dk.Playthrough(Pig(), 1).step("roll")
    rolled = play.state
    assert play.undo().step("roll").state == rolled and len(play.positions) == 2
    play.undo().step("hold")
    assert [branch.move for branch in play.branches] == ["roll", "hold"]
    assert play.undo().redo().here.move == "hold"
    assert play.go_to(1).undo().redo().state == rolled


def test_a_poke_is_a_step_that_can_be_undone():
    play = dk.Playthrough(Pig(), 1).poke(pot=99)
    play.state.banked[0] = 50
    assert (play.state.pot, play.state.banked, play.undo().state.pot) == (99, [0, 0], 0)


@pytest.mark.parametrize(
    ("game", "poke", "message"),
    [
        (Pig(), {"pott": 1}, 'Did you mean "pot"'),
        (Pig(), {"pot": "lots"}, "Pot must be a whole number"),
        (Pig(), {"banked": [1, None]}, "Seat 2's banked must be a whole number"),
        (Pig(), {"banked": [1]}, "each of the 2 seats"),
        (Pig(), {"seat": 2}, "from 0 to 1"),
        (Fridge(), {"fridge": {"red": 11}}, "capacity is 10"),
        (Fridge(), {"fridge": {"red": -1}}, "cannot hold -1"),
        (Fridge(), {"fridge": {"gren": 1}}, 'Did you mean "green"'),
        (Fridge(), {"phase": "nap"}, "cannot be 'nap'"),
    ],
)
def test_a_bad_poke_is_refused_and_changes_nothing(game, poke, message):
    play = dk.Playthrough(game, 1)
    with pytest.raises(dk.PositionError, match=message):
        play.poke(**poke)
    assert len(play.positions) == 1


def test_an_illegal_move_lists_the_legal_ones():
    with pytest.raises(dk.IllegalMoveError, match="legal moves are 'roll' and 'hold'"):
        dk.Playthrough(Pig(), 1).step("fold")


def test_an_impossible_forced_draw_leaves_the_position():
    play = dk.Playthrough(Pig(), 1).force(7)
    with pytest.raises(dk.DrawError, match="forced to be 7"):
        play.step("roll")
    assert play.force().step("roll").here.move == "roll"


def test_rules_change_in_mid_game_where_the_position_fits():
    play = dk.Playthrough(Pig(), 1).poke(pot=12).change_rules(goal=10)
    assert play.step("hold").outcome.winners == (0,)
    assert play.undo(2).game.goal == 100
    for misfit in ({"players": 3}, {"capacity": 5}, {"colours": 4}, {"colours": 6}):
        with pytest.raises(dk.PositionError, match="does not fit the new rules"):
            dk.Playthrough(Fridge(), 1).change_rules(**misfit)


@pytest.mark.slow
def test_a_game_with_no_move_and_a_turn_with_no_end_are_explained():
    class Stuck(Pig):
        def moves(self, state):
            return []

    class Endless(Pig):
        def play(self, state, move, dealer):
            pass

    with pytest.raises(dk.NoMovesError, match="Seat 1 no move on turn 1"):
        dk.Playthrough(Stuck()).play_on()
    with pytest.raises(dk.EndlessTurnError, match="end_turn"):
        dk.Playthrough(Endless()).play_on()
    for game, advice in ((Stuck(), "state.outcome"), (Endless(), "end_turn")):
        with pytest.raises(dk.SimulationError, match=advice):
            dk.simulate(game, 3)
