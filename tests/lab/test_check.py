import random

import pytest
from pig import Pig, PigState

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn


class RollsItsOwn(Pig):
    def end_turn(self, state):
        state.seat, state.turn = random.randrange(2), state.turn + 1


class KeepsItsOwnGenerator(Pig):
    def setup(self, dealer):
        return PigState(banked=[0, 0], pot=random.Random().randrange(10**9))


class MovesMeddles(Pig):
    def moves(self, state):
        state.pot += 1
        return super().moves(state)


class SharesItsBank(Pig):
    bank = [0, 0]

    def setup(self, dealer):
        return PigState(banked=self.bank)


class HasTwins(Pig):
    def setup(self, dealer):
        state = super().setup(dealer)
        state.hands = [[]] * self.players
        return state


class ListsAsMoves(Pig):
    def moves(self, state):
        return ["roll", ["hold"]]


class LoopsOverASet(Pig):
    def moves(self, state):
        return list({"roll", "hold"})


class Fails(Pig):
    def end_turn(self, state):
        state.banked[7] = 0


class Endless(Pig):
    max_turns = 5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "kind", "words"),
    [
        (RollsItsOwn, "outside chance", "play() takes chance from the random module"),
        (KeepsItsOwnGenerator, "does not repeat", "setup()"),
        (MovesMeddles, "changes the state", "moves() changes state.pot"),
        (SharesItsBank, "shared state", "state.banked"),
        (HasTwins, "one list twice", "state.hands"),
        (ListsAsMoves, "unhashable move", "['hold']"),
        pytest.param(LoopsOverASet, "set order", "moves() depends on the order of a set", marks=pytest.mark.set_orders),
        (Fails, "error", "In end_turn()"),
        (Endless, "never ends", "state.outcome"),
    ],
)
def test_each_usual_mistake_is_explained(game, kind, words):
    check = dk.check(game(), 3)
    assert not check and list(check.problems.kind) == [kind] and words in check.verdict


@pytest.mark.slow
@pytest.mark.parametrize("game", [Pig(), Fridge(), OnTheTurn(), Candyland(), HotAndFresh(rounds=3)], ids=str)
def test_a_sound_game_passes(game):
    check = dk.check(game, 2)
    assert check and check.verdict.count("\n") == 1 and "none of the usual mistakes" in check.verdict, check.verdict
