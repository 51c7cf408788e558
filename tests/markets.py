"""Small games with components and factions whose worth follows from their rules."""

import designkit as dk
from designkit.bots import never_peeks

WARES = dk.Schema(dk.Column("name", unique=True), dk.Column("cost", int), dk.Column("points", int))
EQUAL = [{"name": name, "cost": 2, "points": 2} for name in ("Apple", "Bell", "Coin", "Drum", "Egg")]
GRADED = [
    {"name": name, "cost": cost, "points": cost} for name, cost in {"Pin": 1, "Cup": 3, "Jug": 3, "Rug": 5}.items()
]
CLANS = dk.Schema(dk.Column("name", unique=True), dk.Column("start", int))
FIVE = [{"name": name, "start": 3} for name in ("Bears", "Crows", "Foxes", "Otters", "Wolves")]


class FairState(dk.State):
    owned: list[list[str]] = dk.per_seat()
    luck: list[int] = dk.per_seat()
    clans: list[str] = dk.per_seat()
    coins: int = 0


class Fete(dk.Game):
    """Roll for coins, and buy one ware or pass. Most points win, and a coin breaks a tie."""

    players: int = dk.rule(2, between=(1, 4))
    rounds = 4
    head_start: int = dk.rule(0, "Points for Seat 1", between=(0, 6))
    wares = dk.rule(EQUAL, read=WARES)
    clans = dk.rule(FIVE, read=CLANS)

    def setup(self, dealer):
        rows = dk.piles.deal(dealer, [(row["name"], row["start"]) for row in self.clans], self.players)
        luck = [dealer.roll(6) + start + self.head_start * (seat == 0) for seat, (_, start) in enumerate(rows)]
        return FairState(owned=[[] for _ in rows], luck=luck, clans=[name for name, _ in rows], coins=dealer.roll(6))

    def moves(self, state):
        return [("buy", name) for name, cost, _ in self.wares.cells if cost <= state.coins] + [("pass",)]

    def points(self, owned):
        return sum(points * owned.count(name) for name, _, points in self.wares.cells)

    def standing(self, state):
        return [luck + self.points(owned) for luck, owned in zip(state.luck, state.owned, strict=True)]

    def play(self, state, move, dealer):
        state.owned[state.seat] += move[1:]
        if state.turn == self.rounds * self.players:
            scores = self.standing(state)
            state.outcome = dk.Outcome("closed", [dealer.choose(dk.Outcome.highest("", scores).winners)], scores)
        else:
            state.coins = dealer.roll(6)
            self.end_turn(state)

    def seat_metrics(self, state, seat):
        return {"clan": state.clans[seat], "wares": len(state.owned[seat])}


@never_peeks
def best_buy(game, state, moves, rng):
    """It takes what adds most points now, as "greedy" would in ten times as long."""
    owned = state.owned[state.seat]
    wares = [move[1:] if isinstance(move, tuple) else game.wares.names[move : move + 1] for move in moves]
    points = [game.points([*owned, *ware]) for ware in wares]
    return rng.choice([move for move, each in zip(moves, points, strict=True) if each == max(points)])


class Combo(Fete):
    """A lock and a key are worth nothing apart, and 12 points together."""

    wares = [*EQUAL[:2], {"name": "Lock", "cost": 2, "points": 0}, {"name": "Key", "cost": 2, "points": 0}]

    def points(self, owned):
        return super().points(owned) + 12 * min(owned.count("Lock"), owned.count("Key"))


class Raffle(Fete):
    """Each turn, chance gives the seat a ware."""

    def moves(self, state):
        return ["draw"]

    def play(self, state, move, dealer):
        super().play(state, ("buy", dealer.choose([name for name, _, _ in self.wares.cells])), dealer)


class StallState(FairState):
    offer: list[str] = []


class Stall(Fete):
    """Chance lays out three wares for the next seat, and one that is bought is scored and not kept."""

    def setup(self, dealer):
        return StallState(**vars(super().setup(dealer)), offer=dk.piles.deal(dealer, list(self.wares.names), 3))

    def moves(self, state):
        return [move for move in super().moves(state) if move[-1] in (*state.offer, "pass")]

    def play(self, state, move, dealer):
        state.luck[state.seat] += self.points(move[1:])
        state.offer = dk.piles.deal(dealer, list(self.wares.names), 3)
        super().play(state, ("pass",), dealer)


class ByPlace(Fete):
    """Its moves hold a place in the table, and only their labels name a ware."""

    def moves(self, state):
        return [at for at, (_, cost, _) in enumerate(self.wares.cells) if cost <= state.coins] + [-1]

    def label(self, state, move):
        return f"Buy {self.wares.cells[move][0]}" if move >= 0 else "Pass"

    def play(self, state, move, dealer):
        super().play(state, ("buy", self.wares.cells[move][0]) if move >= 0 else ("pass",), dealer)


class HandState(FairState):
    hands: list[list[str]] = dk.private()


class FromHand(Fete):
    """A seat may also lay down, for nothing, the one ware that it was dealt."""

    def setup(self, dealer):
        state = super().setup(dealer)
        return HandState(**vars(state), hands=[[dealer.choose(self.wares.names)] for _ in state.owned])

    def moves(self, state):
        return [*(("lay", name) for name in state.hands[state.seat]), *super().moves(state)]

    def play(self, state, move, dealer):
        if move[0] == "lay":
            state.hands[state.seat].clear()
        super().play(state, move, dealer)


class DeckState(FairState):
    decks: list[list[str]] = dk.per_seat()
    deck: list[str] = dk.hidden()


class OwnDeck(Fete):
    """Each turn, a seat turns up a ware from its own deck, and scores it at once."""

    def setup(self, dealer):
        state = super().setup(dealer)
        return DeckState(**vars(state), decks=[list(self.wares.names) for _ in state.owned], deck=[])

    def moves(self, state):
        return ["draw"]

    def drawn(self, state, dealer):
        return dealer.draw(state.decks[state.seat])

    def play(self, state, move, dealer):
        state.luck[state.seat] += Fete.points(self, [ware := self.drawn(state, dealer)])
        super().play(state, ("buy", ware), dealer)

    def standing(self, state):
        return list(state.luck)


class FaceDownState(DeckState):
    decks: list[list[str]] = dk.hidden(of="wares")
    hands: list[list[str]] = dk.private(dealt_from="decks", of="wares")


class FaceDownDeck(OwnDeck):
    def setup(self, dealer):
        return FaceDownState(**vars(super().setup(dealer)), hands=[[] for _ in range(self.players)])


class SharedDeck(OwnDeck):
    """The same, from the top of one shuffled deck, which has at least eight wares."""

    def setup(self, dealer):
        state, names = Fete.setup(self, dealer), list(self.wares.names)
        return DeckState(
            **vars(state), decks=[[] for _ in state.owned], deck=dealer.shuffled(names * -(-8 // len(names)))
        )

    def drawn(self, state, dealer):
        return state.deck.pop()


class SaleState(dk.PhasedState):
    block: list[str] = dk.shown("cards", of="wares")
    owned: list[list[str]] = dk.per_seat(of="wares")
    bids: list[int] = dk.per_seat()


class Sale(dk.PhasedGame):
    """Each ware is auctioned in turn. The one bid is its cost, which comes off the buyer's score; with none, nobody gets it."""

    players, judged_by = 2, "score"
    wares = dk.rule(EQUAL, read=WARES)
    phases = (dk.Phase("bid", "until one is left"), "hammer")
    first_moves_round = True

    def setup(self, dealer):
        return self.start(SaleState(block=dealer.shuffled(self.wares.names), owned=[[], []], bids=[0, 0]), dealer)

    def bid_moves(self, state):
        return ["pass"] + ["bid"] * (not any(state.bids))

    def play_bid(self, state, move, dealer):
        state.bids[state.seat] = int(move == "bid")

    def play_hammer(self, state, dealer):
        (buyer,), lot = self.still_in(state), state.block.pop()
        if state.bids[buyer]:
            state.owned[buyer].append(lot)
        state.bids = [0, 0]
        if not state.block:
            nets = [sum(self.wares[name]["points"] - self.wares[name]["cost"] for name in own) for own in state.owned]
            state.outcome = dk.Outcome.highest("sold", nets)


class DraftState(FairState):
    packs: list[list[str]] = dk.private()
    picks: dict = dk.sealed()


class Draft(Fete):
    """All pick a ware from their packs at once, and pass the rest on."""

    def setup(self, dealer):
        state = super().setup(dealer)
        return DraftState(
            **vars(state), packs=[[dealer.choose(self.wares.names) for _ in range(5)] for _ in state.owned]
        )

    def moves(self, state):
        return [("pick", name) for name in sorted(set(state.packs[state.seat]))]

    def play(self, state, move, dealer):
        if picks := dk.seal(self, state, move):
            for seat, (_, name) in picks.items():
                dk.piles.move(state.packs[seat], state.owned[seat], name)
            dk.piles.pass_on(state, "packs")
            if len(state.packs[0]) == 1:
                state.outcome = dk.Outcome.highest("closed", self.standing(state))
