import designkit as dk


class MyGameState(dk.State):
    prize: list[int] = dk.shown("cards")
    prizes: list[int] = dk.hidden()
    hands: list[list[int]] = dk.per_seat()
    scores: list[int] = dk.per_seat()
    bids: dict = dk.sealed(reveal=True)


class MyGame(dk.Game):
    """All bid a card at once for the prize. The highest bid that nobody matched takes it, and every bid is spent."""

    players: int = dk.rule(3, "Seats at the table", between=(2, 5))
    rounds: int = dk.rule(8, "Prizes, and cards in a hand", between=(3, 13))
    carries_over: bool = dk.rule(True, "A prize that nobody takes joins the next")

    def setup(self, dealer):
        prizes = list(range(1, self.rounds + 1))
        hands = [list(prizes) for _ in range(self.players)]
        return MyGameState(prize=[dealer.draw(prizes)], prizes=prizes, hands=hands, scores=[0] * self.players)

    def moves(self, state):
        return [("bid", card) for card in state.hands[state.seat]]

    def play(self, state, move, dealer):
        picks = dk.seal(self, state, move)
        if picks is None:  # The next seat is being asked.
            return
        bids = [card for _, card in picks.values()]
        for seat, (_, card) in picks.items():
            state.hands[seat].remove(card)
        alone = {card: seat for seat, (_, card) in picks.items() if bids.count(card) == 1}
        if alone:
            state.scores[alone[max(alone)]] += sum(state.prize)
            dealer.announce("takes", seat=alone[max(alone)], points=sum(state.prize))
        if alone or not self.carries_over:
            state.prize = []
        if state.prizes:
            state.prize.append(dealer.draw(state.prizes))
        else:
            state.outcome = dk.Outcome.highest("last prize", state.scores)

    def standing(self, state):
        return state.scores


dk.check(MyGame())
