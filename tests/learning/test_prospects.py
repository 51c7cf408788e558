"""Piles that seats build from their hands are read by what they stand to score."""

from random import Random

import pytest
from descents import Descents, Shafts

from designkit.bots.learned import LearnedBot
from designkit.bots.values.foresight import Foresight
from designkit.bots.values.judge import Units
from designkit.learning.values.shares import shares_in
from designkit.learning.values.survey import outline_of


class Cheap(Descents):
    def standing(self, state):
        return [sum(map(len, own)) for own in state.shafts]


class Deepest(Descents):
    def standing(self, state):
        return [max(map(len, own)) for own in state.shafts]


class Short(Descents):
    """A shaft has room for two cards, and no score is listed for more."""

    def moves(self, state):
        hand = state.hands[state.seat]
        return [move for move in super().moves(state) if move[0] != "lay" or len(self._shaft(state, hand[move[1]])) < 2]

    def standing(self, state):
        return [sum([0, -1, 5][len(pile)] for pile in own) for own in state.shafts]


def position(hand=("A5", "A8", "B7")):
    shafts = [[["A7"], [], []], [[], [], ["C4"]]]
    return Shafts(deck=["A6", "A1", "C3", "C8"], hands=[list(hand), ["B1", "B2", "B3"]], shafts=shafts, spoil=[])


def untrained(game):
    return Foresight(outline_of(Descents()), Units(10)).judge(game, {})


def test_the_rules_say_where_a_card_goes_what_it_may_follow_and_what_it_scores():
    assert outline_of(Descents()).prospects == {
        "hands": "hands",
        "decks": ["deck"],
        "built": "shafts",
        "piles": ["spoil"],
    }
    laying = untrained(Descents()).sight.prospects[0].laying
    assert laying.laid["B6"] == (1, "B6")
    assert laying.follows[1, "B6", "B5"] and not laying.follows[1, "B6", "B7"]
    assert laying.score[1, ("B6", "B5")] == 6 + 5 - 10


def test_a_score_that_is_no_sum_of_piles_has_no_prospects():
    assert outline_of(Deepest()).prospects is None


def test_a_pile_is_worth_its_score_what_is_held_for_it_and_a_share_of_what_is_unseen():
    # Of the seven unseen cards, two will be ours, which rounds to 0.3, and half of those are taken to come in time.
    ours = 7 - 10 + 5 + (6 + 1) * 0.3 / 2
    # Two will be theirs, with half of the three that they hold. Only the 3 may follow their 4.
    theirs = 4 - 10 + 3 * 3.5 / 7
    assert shares_in(untrained(Descents())).of(position(), 0) == pytest.approx([ours, 0, -theirs])


def test_a_bot_that_is_taken_to_other_rules_asks_those():
    assert shares_in(untrained(Cheap())).of(position(), 0) == pytest.approx([1 + 1 + 2 * 0.3 / 2, 0, -1 - 3.5 / 7])


def test_a_pile_that_would_be_longer_than_the_rules_allow_gains_no_more():
    assert outline_of(Short()).prospects
    assert untrained(Short()).sight.prospects[0].read(vars(position(["A5", "A4", "A3"])))[1][
        0
    ].promise == pytest.approx(6 + (6 + 6) * 0.3 / 2)


def test_before_any_training_it_neither_throws_away_nor_skips_a_card_that_it_can_use():
    game, state = Descents(), position(["A3", "A5", "A4"])
    bot = LearnedBot({}, temperature=0.25, foresight=Foresight(outline_of(game), Units(10)))
    assert bot(game, state, game.moves(state), Random(0)) == ("lay", 1)
