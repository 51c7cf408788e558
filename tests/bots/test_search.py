from random import Random

import pytest
from pig import Pig

import designkit as dk
from designkit.games import Candyland, Fridge, TicTacToe


@pytest.mark.slow
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_never_loses_at_tic_tac_toe_whatever_the_other_side_plays(seat, seed):
    play, search, games = dk.Playthrough(TicTacToe(), seed), dk.Search(2000), 0
    waiting = [0]
    while waiting:
        here = play.go_to(waiting.pop()).here
        if play.outcome:
            games += 1
            assert play.outcome.winners in ((), (seat,)), play.log()
        for move in [] if play.outcome else [play.advice(search)] if play.state.seat == seat else play.moves:
            waiting.append(play.go_to(here).step(move).here.id)
    assert games > 40


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "games"),
    [
        (Fridge(candies_per_bag=15), 40),
        (Pig(goal=20), 80),
        (TicTacToe(), 40),
    ],
    ids=str,
)
def test_it_beats_random(game, games):
    runs = dk.simulate(game, games, ["search:24:10", "random"], rotate=True)
    assert runs.estimate("search:24:10 wins").low > 0.5


@pytest.mark.slow
def test_it_repeats_exactly_on_any_number_of_cores():
    one, two = (dk.simulate(Pig(goal=10), 12, "search:30", workers=workers).games for workers in (1, 2))
    assert one.equals(two)


class Guess(dk.Game):
    """Name the hidden card for a sure win, or take a chance of 2 in 3."""

    players = 1

    def setup(self, dealer):
        state = dk.State()
        state.card = dealer.roll(3)
        return state

    def moves(self, state):
        return (1, 2, 3, "gamble")

    def play(self, state, move, dealer):
        won = dealer.roll(3) > 1 if move == "gamble" else move == state.card
        state.outcome = dk.Outcome("over", [0] * won)

    def redeal(self, state, seat, dealer):
        state.card = dealer.roll(3)


def test_it_cannot_see_a_hidden_card():
    assert {dk.Playthrough(Guess(), seed).advice("search:600") for seed in range(10)} == {"gamble"}


def test_redealing_the_hidden_cards_changes_no_choice():
    play = dk.Playthrough(Candyland(players=2), 1).play_on("planner", 9)
    state, other = play.state, dk.bots.as_seen(play.game, play.state, play.state.seat, Random(5))
    assert state != other
    for seed in range(5):
        assert len({dk.Search(20)(play.game, seen, play.moves, Random(seed)) for seen in (state, other)}) == 1


def test_in_a_coop_it_plays_for_the_team():
    class Lock(dk.Game):
        players = 3

        def setup(self, dealer):
            return dk.State()

        def moves(self, state):
            return (1, 2, 3)

        def play(self, state, move, dealer):
            if move != state.turn or move == 3:
                state.outcome = dk.Outcome("over", range(3 * (move == state.turn)))
            self.end_turn(state)

    assert dk.simulate(Lock(), 10, "search").won.all()
