"""A game in which no card is ever shown, so a seat may know only those that it has held. It has the default board."""

import designkit as dk

CARDS = tuple(f"zq{letter}{other}x" for letter in "abcd" for other in "abcdefghi")


class VaultState(dk.PhasedState):
    deck: list[str] = dk.hidden()
    hands: list[list[str]] = dk.private(dealt_from="deck")
    kept: list[list[str]] = dk.private(dealt_from="hands")
    picks: dict = dk.sealed()


class Vault(dk.PhasedGame):
    """All keep a card at once. Then each buries one in turn, and draws. The most cards that begin zqa wins."""

    players: int = dk.rule(3, "Seats", between=(2, 6))
    rounds: int = dk.rule(2, "Rounds", between=(1, 2))
    phases = [dk.Phase("keep", "at once"), "bury", "count"]

    def setup(self, dealer):
        deck = list(CARDS)
        hands = [dk.piles.deal(dealer, deck, 4) for _ in range(self.players)]
        return self.start(VaultState(deck=deck, hands=hands, kept=[[] for _ in hands]), dealer)

    def keep_moves(self, state):
        return [("keep", card) for card in state.hands[state.seat]]

    def play_keep(self, state, picks, dealer):
        for seat, (_, card) in picks.items():
            state.hands[seat].remove(card)
            state.kept[seat].append(card)

    def bury_moves(self, state):
        return [("bury", card) for card in state.hands[state.seat]]

    def play_bury(self, state, move, dealer):
        state.hands[state.seat].remove(move[1])
        state.kept[state.seat].append(move[1])
        state.hands[state.seat] += dk.piles.deal(dealer, state.deck, 1)
        dealer.announce("drew", seat=state.seat, secret={"card": state.hands[state.seat][-1]})

    def play_count(self, state, dealer):
        if state.round == self.rounds:
            scores = [sum(card.startswith("zqa") for card in kept) for kept in state.kept]
            state.outcome = dk.Outcome.highest("counted", scores)


def cards_in(text):
    return {card for card in CARDS if card in text.lower()}


def ever_held(play, seat):
    return {card for step in play.positions for card in step.state.hands[seat]}
