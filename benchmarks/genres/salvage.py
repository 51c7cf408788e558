"""Salvage: an open auction, for three dealers.

The wreck holds sixteen lots: brass, rope, silk and tea, each in sizes 2 to 5. Twelve are sold, one a round, and the next
two are always on show. Each seat starts with 30 coins and one of four patrons, who secretly wants one of the goods.

From the start player, who moves round, seats raise the bid by 2, 4 or 6 or pass for good, until one is left. That seat
pays its bid and takes the lot; if the others passed without a bid, it has the lot for nothing. Nobody may bid more than
they have. Each of the others is paid a quarter of the price, rounded down, for hauling.

At the end a lot scores its size, or twice that if your patron wants it. Two lots of the same goods score 4 more, three
score 10 and four score 18. Every 2 coins left score 1. The most points win.
"""

from collections import Counter
from random import Random

import designkit as dk

GOODS = ("brass", "rope", "silk", "tea")
LOTS = {f"{goods} {size}": (goods, size) for goods in GOODS for size in range(2, 6)}
SETS = (0, 0, 4, 10, 18)
RAISES = (2, 4, 6)

Bid = str | tuple[str, int]


def value(lots: list[str], patron: str | None) -> int:
    held = [LOTS[lot] for lot in lots]
    sets = sum(SETS[count] for count in Counter(goods for goods, _ in held).values())
    return sets + sum(size * (2 if goods == patron else 1) for goods, size in held)


class SalvageState(dk.PhasedState):
    wreck: list[str] = dk.hidden(of="lots")
    quay: list[str] = dk.shown("cards", of="lots")
    """The lot for sale, and then those to come."""
    bought: list[list[str]] = dk.per_seat(of="lots")
    absent: list[str] = dk.hidden(of="patrons")
    patrons: list[str] = dk.private(dealt_from="absent", of="patrons")
    coins: list[int] = dk.per_seat()
    bids: list[int] = dk.per_seat()


class Salvage(dk.PhasedGame[SalvageState]):
    players = 3
    sales: int = dk.rule(12, "Lots that are sold", between=(4, 16))
    purse: int = dk.rule(30, "Coins that a seat starts with", between=(10, 60))
    phases = (dk.Phase("bid", "until one is left"), "hammer")
    first_moves_round = True

    def setup(self, dealer: dk.Dealer) -> SalvageState:
        wreck, absent = list(LOTS), list(GOODS)
        state = SalvageState(
            quay=dk.piles.deal(dealer, wreck, 3),
            wreck=wreck,
            bought=[[] for _ in range(self.players)],
            patrons=dk.piles.deal(dealer, absent, self.players),
            absent=absent,
            coins=[self.purse] * self.players,
            bids=[0] * self.players,
        )
        return self.start(state, dealer)

    def bid_moves(self, state: SalvageState) -> list[Bid]:
        bids = [max(state.bids) + step for step in RAISES]
        return ["pass", *(("bid", bid) for bid in bids if bid <= state.coins[state.seat])]

    def play_bid(self, state: SalvageState, move: Bid, dealer: dk.Dealer) -> None:
        if move != "pass":
            state.bids[state.seat] = move[1]

    def play_hammer(self, state: SalvageState, dealer: dk.Dealer) -> None:
        (buyer,) = self.still_in(state)
        lot, price = state.quay[0], state.bids[buyer]
        dk.piles.move(state.quay, state.bought[buyer], lot)
        dealer.announce("sold", seat=buyer, lot=lot, price=price)
        for seat in range(self.players):
            state.coins[seat] += -price if seat == buyer else price // 4
        state.bids = [0] * self.players
        if state.round == self.sales:
            state.outcome = dk.Outcome.highest("sold out", self.standing(state))
        elif state.round + len(state.quay) < self.sales:
            state.quay.append(dealer.draw(state.wreck))

    def standing(self, state: SalvageState) -> list[int]:
        return [value(state.bought[seat], state.patrons[seat]) + state.coins[seat] // 2 for seat in range(self.players)]


def reference(game: Salvage, state: SalvageState, moves: list[Bid], rng: Random) -> Bid:
    """Raises by the least, up to what the lot adds and a little for a set to come. It pays more when it has coins to spare."""
    seat, lot = state.seat, state.quay[0]
    mine, patron, goods = state.bought[seat], state.patrons[seat], LOTS[lot][0]
    sales_left = game.sales - state.round
    gain = value([*mine, lot], patron) - value(mine, patron)
    on_show = sum(LOTS[other][0] == goods for other in state.quay[1:])
    sold = sum(LOTS[other][0] == goods for lots in state.bought for other in lots)
    unseen = 3 - sold - on_show
    gain += 1.5 * on_show + unseen * sales_left / game.sales

    # A coin that is kept scores a half, and is worth more while there is much left to buy with it.
    to_spend = 3.5 * (sales_left + 1)
    coins_a_point = min(1.7, max(0.9, 1.3 * state.coins[seat] / to_spend))
    if len(moves) > 1 and moves[1][1] <= gain * coins_a_point:
        return moves[1]
    return "pass"


GAME = Salvage()
