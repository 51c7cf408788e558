"""A game of piles that run downwards, and begin at a loss."""

import designkit as dk

SHAFTS = "ABC"
DEPTHS = range(1, 9)
TO_BEGIN = 10


class Shafts(dk.State):
    deck: list = dk.hidden()
    hands: list = dk.private(dealt_from="deck")
    shafts: list = dk.per_seat()
    spoil: list


class Descents(dk.Game):
    """Lay a card below the last of its shaft, or throw it away; then draw. A shaft scores its numbers, less ten."""

    players = dk.rule(2, "Seats at the table")

    def setup(self, dealer):
        deck = [f"{shaft}{depth}" for shaft in SHAFTS for depth in DEPTHS]
        hands = [dk.piles.deal(dealer, deck, 3) for _ in range(self.players)]
        return Shafts(deck=deck, hands=hands, shafts=[[[] for _ in SHAFTS] for _ in hands], spoil=[])

    def _shaft(self, state, card):
        return state.shafts[state.seat][SHAFTS.index(card[0])]

    def moves(self, state):
        hand = list(enumerate(state.hands[state.seat]))
        fits = [("lay", at) for at, card in hand if all(card < above for above in self._shaft(state, card))]
        return fits + [("throw", at) for at, _ in hand]

    def play(self, state, move, dealer):
        card = state.hands[state.seat].pop(move[1])
        (self._shaft(state, card) if move[0] == "lay" else state.spoil).append(card)
        if state.deck:
            state.hands[state.seat].append(dealer.draw(state.deck))
            self.end_turn(state)
        else:
            state.outcome = dk.Outcome.highest("no cards", self.standing(state))

    def standing(self, state):
        return [sum(sum(int(card[1]) for card in pile) - TO_BEGIN for pile in own if pile) for own in state.shafts]
