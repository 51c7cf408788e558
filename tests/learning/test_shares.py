"""A score that is a sum over colours is learnt a colour at a time."""

import numpy as np
import pytest

import designkit as dk
from designkit.bots.values.judge import Ending, Judge, Units
from designkit.learning.values.fitting import Fitter
from designkit.learning.values.shares import shares_in
from designkit.learning.values.survey import outline_of

COLOURS = ["blue", "green", "red"]


class Heaps(dk.State):
    hands: list[list[tuple]] = dk.per_seat()
    heaps: list[dict[str, list[int]]] = dk.per_seat()


class Colours(dk.Game):
    """Lay four of your six cards on the heaps of their colours. A heap scores its total, times its size."""

    players = 2

    def setup(self, dealer):
        deck = [(colour, number) for colour in COLOURS for number in range(1, 7)]
        hands = [dk.piles.deal(dealer, deck, 6) for _ in range(2)]
        return Heaps(hands=hands, heaps=[{colour: [] for colour in COLOURS} for _ in range(2)])

    def moves(self, state):
        return [("lay", card) for card in state.hands[state.seat]]

    def play(self, state, move, dealer):
        state.hands[state.seat].remove(move[1])
        state.heaps[state.seat][move[1][0]].append(move[1][1])
        if state.turn == 8:
            state.outcome = dk.Outcome.highest("laid", self.standing(state))
        else:
            self.end_turn(state)

    def standing(self, state):
        return [sum(sum(heap) * len(heap) for heap in heaps.values()) for heaps in state.heaps]


class BestHeap(Colours):
    def standing(self, state):
        return [max(map(sum, heaps.values())) for heaps in state.heaps]


def judge_of(game):
    return Judge(game, outline_of(game), Units())


def test_each_colour_has_its_share_of_the_lead():
    shares = shares_in(judge_of(Colours()))
    heaps = [{"blue": [1, 2], "green": [], "red": [5]}, {"blue": [4], "green": [3], "red": []}]
    state = Heaps(hands=[[], []], heaps=heaps)
    assert shares.of(state, 0) == [6 - 4, -3, 5] and shares.of(state, 1) == [4 - 6, 3, -5]
    assert state.heaps[0]["blue"] == [1, 2]


def test_a_score_that_is_no_sum_has_no_shares():
    assert shares_in(judge_of(BestHeap())) is None


def test_a_colour_learns_from_its_own_result_though_the_whole_comes_to_nothing():
    judge = judge_of(Colours())
    state = Heaps(hands=[[("blue", 6)], [("red", 6)]], heaps=[{colour: [] for colour in COLOURS} for _ in range(2)])
    codes, fitter = (
        judge.sight.codes(vars(state), 0),
        Fitter(judge.sight.network, np.random.default_rng(0), family=shares_in(judge).kind),
    )
    fitter.units = Units(scale=10)
    line = fitter.line([codes], [0], [0], Ending(0, 0))
    line = line._replace(shares=np.array([[0, 0, 0], [6, 0, -6]]))
    for _ in range(300):
        fitter.fit([line] * 4, 0.2)
    assert fitter._by_label(fitter._forward(*fitter._stacked([line]))[1])[0] == pytest.approx([0.6, 0, -0.6], abs=0.15)
