"""Small games with secrets, each kept in a form that a designer might choose."""

import enum
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import designkit as dk


class TrickState(dk.State):
    deck: list = dk.hidden()
    hands: list = dk.private(dealt_from="deck")
    played: list = []
    points: list[int] = dk.per_seat()


class Tricks(dk.Game):
    """Play a card face up and draw. Its subclasses keep the same cards in other ways."""

    players: int = dk.rule(3, "Seats at the table", between=(2, 4))

    def card(self, number):
        return number

    def cards(self):
        return [self.card(number) for number in range(1, 13)]

    def held(self, state, seat):
        return list(state.hands[seat])

    def everything(self, state):
        return [*state.deck, *state.played, *(card for seat in range(self.players) for card in self.held(state, seat))]

    def setup(self, dealer):
        deck = self.cards()
        hands = [dk.piles.deal(dealer, deck, 2) for _ in range(self.players)]
        return TrickState(deck=deck, hands=hands, points=[0] * self.players)

    def moves(self, state):
        held = self.held(state, state.seat)
        return [("play", number) for number in range(1, 13) if self.card(number) in held]

    def swap(self, state, card, dealer):
        state.hands[state.seat].remove(card)
        state.hands[state.seat].extend(dk.piles.deal(dealer, state.deck, 1))

    def play(self, state, move, dealer):
        self.swap(state, self.card(move[1]), dealer)
        state.played.append(self.card(move[1]))
        state.points[state.seat] += move[1] * state.turn % 5
        self.end_turn(state)
        if state.turn > 2 * self.players:
            state.outcome = dk.Outcome.highest("over", state.points)

    def standing(self, state):
        return state.points


class HandsInADict(Tricks):
    def setup(self, dealer):
        state = super().setup(dealer)
        state.hands = dict(enumerate(state.hands))
        return state


class TupleCards(Tricks):
    def card(self, number):
        return ("red" if number % 2 else "blue", number)


class Card(NamedTuple):
    suit: str
    rank: int


class NamedCards(Tricks):
    def card(self, number):
        return Card("red", number)


class Suit(enum.Enum):
    RED = 1


@dataclass
class Creature:
    suit: Suit
    power: int


class DataclassCards(Tricks):
    def card(self, number):
        return Creature(Suit.RED, number)


class RowsForCards(Tricks):
    def card(self, number):
        return {"name": f"card {number}", "cost": number}


class TuplesForHands(Tricks):
    def setup(self, dealer):
        state = super().setup(dealer)
        state.hands = [tuple(hand) for hand in state.hands]
        return state

    def swap(self, state, card, dealer):
        kept = [other for other in state.hands[state.seat] if other != card]
        state.hands[state.seat] = (*kept, *dk.piles.deal(dealer, state.deck, 1))


class SetsForHands(Tricks):
    def setup(self, dealer):
        state = super().setup(dealer)
        state.hands = [set(hand) for hand in state.hands]
        return state

    def swap(self, state, card, dealer):
        state.hands[state.seat] ^= {card, *dk.piles.deal(dealer, state.deck, 1)}


class SortedHands(Tricks):
    def setup(self, dealer):
        state = super().setup(dealer)
        state.hands = [sorted(hand) for hand in state.hands]
        return state

    def swap(self, state, card, dealer):
        super().swap(state, card, dealer)
        state.hands[state.seat].sort()

    def moves(self, state):
        assert state.hands[state.seat] == sorted(state.hands[state.seat])
        return super().moves(state)


class FromTheTop(Tricks):
    def setup(self, dealer):
        state = super().setup(dealer)
        state.deck = dealer.shuffled(state.deck)
        return state

    def swap(self, state, card, dealer):
        state.hands[state.seat].remove(card)
        state.hands[state.seat].append(state.deck.pop())


class Counts(Tricks):
    """The deck lists every kind, and a hand only those that it has."""

    def cards(self):
        return [1, 2, 3, 4] * 3

    def held(self, state, seat):
        assert all(state.hands[seat].values())
        return list(state.hands[seat].elements())

    def everything(self, state):
        return [*Counter(state.deck).elements(), *state.played, *sum(state.hands, Counter()).elements()]

    def setup(self, dealer):
        deck = dict(Counter(self.cards()))
        hands = [Counter([dealer.draw(deck), dealer.draw(deck)]) for _ in range(self.players)]
        return TrickState(deck=deck, hands=hands, points=[0] * self.players)

    def swap(self, state, card, dealer):
        state.hands[state.seat] += Counter([dealer.draw(state.deck)])
        state.hands[state.seat] -= Counter([card])


class ADeckASeat(Tricks):
    def everything(self, state):
        return [card for pile in (*state.deck, *state.hands, state.played) for card in pile]

    def setup(self, dealer):
        decks = [self.cards()[seat :: self.players] for seat in range(self.players)]
        hands = [dk.piles.deal(dealer, deck, 2) for deck in decks]
        return TrickState(deck=decks, hands=hands, points=[0] * self.players)

    def swap(self, state, card, dealer):
        state.hands[state.seat].remove(card)
        state.hands[state.seat] += dk.piles.deal(dealer, state.deck[state.seat], 1)


class BurntState(TrickState):
    burnt: int = dk.hidden(dealt_from="deck")
    buried: list = dk.private(dealt_from="hands")


class FaceDown(Tricks):
    """A subclassed state: one card is burnt, and each seat's first is buried."""

    def everything(self, state):
        return [*super().everything(state), state.burnt, *filter(None, state.buried)]

    def setup(self, dealer):
        state = super().setup(dealer)
        return BurntState(burnt=dealer.draw(state.deck), buried=[None] * self.players, **vars(state))

    def play(self, state, move, dealer):
        if state.buried[state.seat]:
            super().play(state, move, dealer)
        else:
            self.swap(state, move[1], dealer)
            state.buried[state.seat] = move[1]
            self.end_turn(state)


class OpenState(dk.State):
    deck: list
    hands: list
    played: list = []
    points: list


class OnlyRedeal(Tricks):
    def setup(self, dealer):
        return OpenState(**vars(super().setup(dealer)))

    def redeal(self, state, seat, dealer):
        dk.piles.deal_again(dealer, state.deck, *(state.hands[other] for other in range(self.players) if other != seat))


class OnlyRedealInADict(OnlyRedeal, HandsInADict):
    pass


class DraftState(dk.State):
    hands: list = dk.private()
    kept: list = dk.private(dealt_from="hands")
    picks: dict = dk.sealed()


class Draft(Tricks):
    """All keep a card at once, face down, and pass the rest on."""

    def everything(self, state):
        return [card for pile in state.hands + state.kept for card in pile]

    def setup(self, dealer):
        hands = dk.piles.deal_round(dealer, self.cards(), self.players)
        return DraftState(hands=hands, kept=[[] for _ in hands])

    def play(self, state, move, dealer):
        if (picks := dk.seal(self, state, move)) is None:
            return
        for seat, (_, card) in picks.items():
            state.hands[seat].remove(card)
            state.kept[seat].append(card)
        state.hands.append(state.hands.pop(0))
        if not state.hands[0]:
            state.outcome = dk.Outcome.highest("drafted", self.standing(state))

    def standing(self, state):
        return [sum(kept) for kept in state.kept]


class DiceState(dk.State):
    dice: list[list[int]] = dk.private(among=range(1, 7))
    bid: tuple[int, int] | None = None


class LiarsDice(dk.Game):
    def setup(self, dealer):
        return DiceState(dice=[[dealer.roll(6) for _ in range(3)] for _ in range(2)])

    def moves(self, state):
        bids = [(count, face) for count in range(1, sum(map(len, state.dice)) + 1) for face in range(1, 7)]
        return [bid for bid in bids if not state.bid or bid > state.bid][:8] + ["liar"] * bool(state.bid)

    def roll_again(self, state, seat, count, dealer):
        state.dice[seat] = [dealer.roll(6) for _ in range(count)]
        dealer.announce("rolled", seat=seat, count=count, secret={"dice": list(state.dice[seat])})

    def play(self, state, move, dealer):
        if move == "liar":
            count, face = state.bid
            dealer.announce("shown", dice=[list(cup) for cup in state.dice])
            loser = state.seat if sum(cup.count(face) for cup in state.dice) >= count else 1 - state.seat
            for seat in (0, 1):
                self.roll_again(state, seat, len(state.dice[seat]) - (seat == loser), dealer)
            if not state.dice[loser]:
                state.outcome = dk.Outcome("out of dice", [1 - loser])
        state.bid = None if move == "liar" else move
        self.end_turn(state)


class RoleState(dk.State):
    roles: list[str | None] = dk.private()
    unmasked: dict[int, str] = {}
    votes: dict = dk.sealed(reveal=True)


class Traitor(dk.Game):
    """The living vote one out, twice. A role that is unmasked moves to an open field."""

    players = 4

    def setup(self, dealer):
        roles = dealer.shuffled(["traitor", "loyal", "loyal", "loyal"])
        for seat, role in enumerate(roles):
            dealer.announce("dealt", seat=seat, secret={"role": role})
        return RoleState(roles=roles)

    def living(self, state):
        return [seat for seat in range(4) if seat not in state.unmasked]

    def moves(self, state):
        return [("accuse", seat) for seat in self.living(state) if seat != state.seat]

    def play(self, state, move, dealer):
        if (votes := dk.seal(self, state, move, seats=self.living(state))) is None:
            return
        (((_, out), _),) = Counter(votes.values()).most_common(1)
        traitor = state.roles.index("traitor")
        state.unmasked[out], state.roles[out] = state.roles[out], None
        dealer.announce("unmasked", seat=out, role=state.unmasked[out])
        state.seat = self.living(state)[0]
        if out == traitor or len(state.unmasked) == 2:
            state.outcome = dk.Outcome("over", [seat for seat in range(4) if (seat == traitor) != (out == traitor)])


class AuctionState(dk.State):
    coins: list[int] = dk.per_seat()
    lots: list[int] = dk.per_seat()
    bids: dict = dk.sealed()


class Auction(dk.Game):
    """Three lots by sealed bid among those who have coins. The highest bidder pays, and a die breaks a tie."""

    players: int = dk.rule(2, "Bidders", between=(2, 4))

    def setup(self, dealer):
        return AuctionState(coins=[5] * self.players, lots=[0] * self.players)

    def bidders(self, state):
        return [seat for seat, coins in enumerate(state.coins) if coins]

    def moves(self, state):
        return range(state.coins[state.seat] + 1)

    def play(self, state, move, dealer):
        if (bids := dk.seal(self, state, move, seats=self.bidders(state))) is not None:
            self.sell(state, bids, dealer)

    def sell(self, state, bids, dealer):
        buyer = dealer.choose([seat for seat, bid in bids.items() if bid == max(bids.values())])
        state.coins[buyer] -= bids[buyer]
        state.lots[buyer] += 1
        if sum(state.lots) == 3 or not self.bidders(state):
            state.outcome = dk.Outcome.highest("sold", state.lots)
        else:
            state.seat = self.bidders(state)[0]

    def standing(self, state):
        return [3 * lots + coins for lots, coins in zip(state.lots, state.coins, strict=True)]


class CodeState(dk.State):
    code: list[str] = dk.hidden()
    clues: list[tuple[str, int]] = []


class Codebreaker(dk.Game):
    """It does not say what the code can be, so bots must not be told which letters it has."""

    players = 1

    def setup(self, dealer):
        return CodeState(code=[dealer.choose("ab") for _ in range(2)])

    def moves(self, state):
        return ["aa", "ab", "ba", "bb"]

    def play(self, state, move, dealer):
        state.clues.append((move, right := sum(map(str.__eq__, move, state.code))))
        self.end_turn(state)
        if right == 2 or state.turn > 2:
            state.outcome = dk.Outcome("over", [0] * (right == 2))


CARD_GAMES = [kind() for kind in (Tricks, *Tricks.__subclasses__(), OnlyRedealInADict)]
GAMES = [*CARD_GAMES, LiarsDice(), Traitor(), Auction(), Auction(players=3), Codebreaker()]
