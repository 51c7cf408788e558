"""A move is secret if it puts something of the mover's choosing out of sight."""

import pytest

import designkit as dk


class Room(dk.State):
    deck: list = dk.hidden(default=["ace", "two", "six", "ten", "ace"], ordered=True)
    hands: list = dk.private(default=[["ace", "six"], ["six", "ten"]], dealt_from="deck")
    won: list = dk.private(default=[[], []], dealt_from="deck")
    bids: list = dk.private(default=[3, 0], among=range(9))
    seas: list = dk.private(default=[[[0, 0], [0, 0]], [[0, 0], [0, 0]]])
    row: list = ["ace", "two"]
    trick: list = ["two"]
    pot: int = 2


def take_the_trick(state, pile):
    state.hands[0].remove("ace")
    pile += [*state.trick, "ace"]
    state.trick = []


def take_and_refill(state):
    dk.piles.move(state.row, state.hands[0], "ace")
    state.row.append(state.deck.pop())


def bid(state, amount, to_the_pot=0):
    state.bids[0], state.pot = amount, state.pot + to_the_pot


def bury_and_reshuffle(state):
    dk.piles.move(state.hands[0], state.won[0], "six")
    dk.piles.move(state.trick, state.deck, "two")


MOVES = {
    ("bury", "six"): (bury_and_reshuffle, "Bury, in secret"),
    ("bury", "ace"): (lambda s: dk.piles.move(s.hands[0], s.won[0], "ace"), "Bury, in secret"),
    ("give", "ace"): (lambda s: dk.piles.move(s.hands[0], s.hands[1], "ace"), "Give, in secret"),
    ("search", "two"): (lambda s: dk.piles.move(s.deck, s.hands[0], "two"), "Search, in secret"),
    ("burn", "ace"): (lambda s: s.hands[0].remove("ace"), "Burn, in secret"),
    ("bid", 1): (lambda s: bid(s, 1, to_the_pot=1), "Bid, in secret"),
    ("bid", 3): (lambda s: bid(s, 3), "Bid, in secret"),
    ("moor", 0, 0): (lambda s: s.seas[0][0].__setitem__(0, "ship"), "Moor, in secret"),
    ("crash", "ace"): (lambda s: 1 / 0, "Chooses in secret"),
    ("play", "ace"): (lambda s: dk.piles.move(s.hands[0], s.trick, "ace"), None),
    ("clear", "ace"): (lambda s: take_the_trick(s, []), None),
    ("win", "ace"): (lambda s: take_the_trick(s, s.won[1]), None),
    ("take", "ace"): (take_and_refill, None),
    ("ask for", "six"): (lambda s: dk.piles.move(s.hands[1], s.hands[0], "six"), None),
    ("hope for", "ace"): (lambda s: s.hands[0].append(s.deck.pop()), None),
    ("pay", 2): (lambda s: bid(s, 1, to_the_pot=2), None),
    "allow": (lambda s: dk.piles.move(s.hands[0], s.hands[1], "six"), None),
}


class Sampler(dk.Game):
    def setup(self, dealer):
        return Room()

    def moves(self, state):
        return list(MOVES)

    def play(self, state, move, dealer):
        MOVES[move][0](state)
        self.end_turn(state)


@pytest.mark.parametrize("move", MOVES, ids=str)
def test_the_others_are_told_a_move_unless_it_goes_out_of_sight(move):
    game = Sampler()
    assert game.public_label(Room(), move) == (MOVES[move][1] or game.label(Room(), move))
