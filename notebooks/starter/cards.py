import designkit as dk

CARDS = [
    {"name": "Scout", "cost": 1, "points": 1, "copies": 10},
    {"name": "Archer", "cost": 2, "points": 3, "copies": 8},
    {"name": "Knight", "cost": 4, "points": 6, "copies": 6},
    {"name": "Dragon", "cost": 7, "points": 12, "copies": 4},
]
COLUMNS = dk.Schema(dk.Column("name"), dk.Column("cost", int), dk.Column("points", int), dk.Column("copies", int))

# Which column is used for what. Put another heading in a line to change it, or None for no column.
TITLE = "name"  # The words at the top of a card.
COST = "cost"  # The coins that playing a card takes. With None, every card is free.
POINTS = "points"  # What playing a card scores. With None, each scores 1.
COPIES = "copies"  # How many are in the deck, and are printed. With None, one of each.
FACE = dk.Face(name=TITLE, cost=COST, count=COPIES or "")


class MyGameState(dk.State):
    deck: list[str] = dk.hidden(of="cards")
    discards: list[str] = dk.shown("pile", of="cards", default=[])
    hands: list[list[str]] = dk.private(dealt_from="deck", of="cards")
    coins: list[int] = dk.per_seat()
    scores: list[int] = dk.per_seat()


class MyGame(dk.Game):
    """Pay for a card from your hand and score it, or pass to save up. The highest score after the last round wins."""

    players: int = dk.rule(2, "Seats at the table", between=(2, 4))
    rounds: int = dk.rule(10, "Rounds in a game", between=(3, 30))
    hand_size: int = dk.rule(4, "Cards in a hand", between=(1, 8))
    income: int = dk.rule(2, "Coins that each turn brings", between=(0, 20))
    savings: int = dk.rule(1, "Further coins for playing no card", between=(0, 20))
    cards: object = dk.rule(CARDS, "The cards", read=COLUMNS, face=FACE)

    def cost(self, name):
        return self.cards[name][COST] if COST else 0

    def points(self, name):
        return self.cards[name][POINTS] if POINTS else 1

    def copies(self, name):
        card = self.cards[name]
        return card[COPIES] if COPIES and card.text(COPIES) else 1

    def setup(self, dealer):
        deck = [name for name in self.cards.names for _ in range(self.copies(name))]
        hands = [dk.piles.deal(dealer, deck, self.hand_size) for _ in range(self.players)]
        return MyGameState(deck=deck, hands=hands, coins=[self.income] * self.players, scores=[0] * self.players)

    def moves(self, state):
        hand, coins = dict.fromkeys(state.hands[state.seat]), state.coins[state.seat]
        return [("play", name) for name in hand if self.cost(name) <= coins] + ["pass"]

    def play(self, state, move, dealer):
        seat = state.seat
        if move == "pass":
            state.coins[seat] += self.savings
        else:
            name = move[1]
            dk.piles.move(state.hands[seat], state.discards, name)
            state.coins[seat] -= self.cost(name)
            state.scores[seat] += self.points(name)  # What a card does goes here. Its text does nothing yet.
            state.hands[seat].append(dk.piles.draw_from(dealer, state.deck, state.discards))
        state.coins[seat] += self.income
        if state.turn >= self.rounds * self.players:
            state.outcome = dk.Outcome.highest("last round", state.scores)
        else:
            self.end_turn(state)

    def standing(self, state):
        return state.scores


dk.check(MyGame())
