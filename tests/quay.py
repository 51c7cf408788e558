"""Smugglers' Quay, a middleweight game with phases, a reaction and a look at a hand. Lines marked # b are bookkeeping."""

import designkit as dk

GOODS = ["rum", "silk", "tea"]


class QuayState(dk.PhasedState):
    deck: list[str] = dk.hidden(of="cards")
    hands: list[list[str]] = dk.private(dealt_from="deck", of="cards")
    discards: list[str] = dk.shown("pile", of="cards", default=[])
    score: list[int] = dk.per_seat()


class Quay(dk.PhasedGame[QuayState]):
    players: int = dk.rule(3, "Seats", between=(2, 4))
    rounds: int = dk.rule(5, "Rounds", between=(3, 8))
    hand_limit: int = dk.rule(4, "Cards kept at dusk", between=(3, 6))
    duty: int = dk.rule(2, "Points paid for selling with 13 cards in hand", between=(0, 5))

    phases = ("supply", "scheme", "market", "dusk", "tide")
    first_moves_round = True

    def setup(self, dealer):
        deck = GOODS * 8 + ["spyglass", "pickpocket", "watchdog"] * 4
        hands = [dk.piles.deal(dealer, deck, 2) for _ in range(self.players)]
        return self.start(QuayState(deck=deck, hands=hands, score=[0] * self.players), dealer)  # b

    def discard(self, state, *cards):  # b
        dk.piles.move(state.hands[state.seat], state.discards, *cards)  # b

    def play_supply(self, state, dealer):
        for hand in state.hands:
            hand += [dk.piles.draw_from(dealer, state.deck, state.discards) for _ in range(2)]

    def scheme_moves(self, state):
        hand, rivals = state.hands[state.seat], [seat for seat in range(self.players) if seat != state.seat]
        looks = [("spyglass", rival) for rival in rivals if "spyglass" in hand]
        thefts = [("pickpocket", rival, good) for rival in rivals for good in GOODS if "pickpocket" in hand]
        return ["pass", *looks, *thefts]

    def play_scheme(self, state, move, dealer):
        if move != "pass":
            self.discard(state, move[0])
            state.ask("defend", move[1], state.seat, move)

    def defend_moves(self, state, schemer, scheme):
        return ["allow"] + ["watchdog"] * ("watchdog" in state.hands[state.seat])

    def play_defend(self, state, move, dealer, schemer, scheme):
        hand = state.hands[state.seat]
        if move == "watchdog":
            self.discard(state, "watchdog")
        elif scheme[0] == "spyglass":
            dk.reveal(state, "hands", state.seat, to=schemer)
        else:
            dk.piles.move(hand, state.hands[schemer], *[card for card in hand if card == scheme[2]])

    def market_moves(self, state):
        return ["pass"] + [("sell", good) for good in GOODS if good in state.hands[state.seat]]

    def play_market(self, state, move, dealer):
        if move == "pass":
            return
        hand = state.hands[state.seat]
        count = hand.count(move[1])
        if len(hand) >= 13:
            state.score[state.seat] -= self.duty
        if count >= 9:
            state.outcome = dk.Outcome("corner", [state.seat], state.score)
        state.score[state.seat] += count * (count + 1) // 2
        self.discard(state, *[move[1]] * count)

    def dusk_moves(self, state):
        hand = state.hands[state.seat]
        return [("discard", card) for card in sorted(set(hand)) if len(hand) > self.hand_limit]

    def play_dusk(self, state, move, dealer):
        self.discard(state, move[1])
        state.ask("dusk")  # b

    def play_tide(self, state, dealer):
        if state.round == self.rounds:
            state.outcome = dk.Outcome.highest("last tide", state.score)

    def standing(self, state):
        return list(state.score)
