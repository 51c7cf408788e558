"""Games whose best play is published."""

from itertools import combinations

import designkit as dk


class Table(dk.State):
    deck: list[int] = dk.hidden()
    cards: list[int] = dk.private(dealt_from="deck")
    staked: list[int] = dk.per_seat(default=[1, 1])
    said: list[str] = []
    flop: int | None = None


class Leduc(dk.Game):
    """Two cards each of three ranks, one to a hand and one turned up. Raises are of 2 and then 4, two at most in a round."""

    judged_by = "score"

    def setup(self, dealer):
        deck = [1, 1, 2, 2, 3, 3]
        return Table(cards=dk.piles.deal(dealer, deck, 2), deck=deck)

    def moves(self, state):
        return ["fold"] * (state.staked[0] != state.staked[1]) + ["call"] + ["raise"] * (state.said.count("raise") < 2)

    def play(self, state, move, dealer):
        if move == "fold":
            self.pay(state, 1 - state.seat)
            return
        state.staked[state.seat] = max(state.staked) + (move == "raise") * (4 if state.flop else 2)
        state.said.append(move)
        self.end_turn(state)
        if move == "call" and len(state.said) > 1:
            if not state.flop:  # The first round's bids are not kept, so a seat must recall them.
                state.flop, state.said, state.seat = dealer.draw(state.deck), [], 0
                return
            hands = [(card == state.flop, card) for card in state.cards]
            self.pay(state, None if hands[0] == hands[1] else hands.index(max(hands)))

    def pay(self, state, winner):
        won = 0 if winner is None else state.staked[1 - winner] * (-1) ** winner
        state.outcome = dk.Outcome.highest("paid", [won, -won])


class Cups(dk.State):
    dice: list[int] = dk.private(among=range(1, 7))
    bid: tuple | None = None


class LiarsDice(dk.Game):
    """One die each. Only the last bid is kept in the state."""

    judged_by = "score"
    sides: int = dk.rule(6, "Faces of a die", between=(2, 6))
    wild: bool = dk.rule(False, "The highest face counts as any")

    def setup(self, dealer):
        return Cups(dice=[dealer.roll(self.sides), dealer.roll(self.sides)])

    def moves(self, state):
        bids = [(count, face) for count in (1, 2) for face in range(1, self.sides + 1)]
        return [bid for bid in bids if bid > state.bid] + ["liar"] if state.bid else bids

    def play(self, state, move, dealer):
        if move != "liar":
            state.bid = move
            self.end_turn(state)
            return
        count, face = state.bid
        is_true = sum(die == face or (self.wild and die == self.sides) for die in state.dice) >= count
        state.outcome = dk.Outcome.highest("called", [1 if (seat == state.seat) != is_true else -1 for seat in (0, 1)])


class Tiles(dk.State):
    up: tuple = tuple(range(1, 10))
    total: int = 0


class ShutTheBox(dk.Game):
    players = 1
    one_die: bool = dk.rule(False, "One die may be rolled once the open tiles total 6 or less")

    def setup(self, dealer):
        return Tiles()

    def moves(self, state):
        if not state.total:
            return [2, 1] if self.one_die and sum(state.up) <= 6 else [2]
        return [some for size in range(1, 5) for some in combinations(state.up, size) if sum(some) == state.total]

    def play(self, state, move, dealer):
        if state.total:
            state.up, state.total = tuple(tile for tile in state.up if tile not in move), 0
            state.outcome = None if state.up else dk.Outcome("shut", [0])
            self.end_turn(state)
            return
        state.total = sum(dealer.roll(6) for _ in range(move))
        if not self.moves(state):
            state.outcome = dk.Outcome("stuck")


class Columns(dk.State):
    columns: tuple


class ConnectFour(dk.Game):
    width: int = dk.rule(7, "Columns", between=(4, 7))
    height: int = dk.rule(6, "Rows", between=(4, 6))

    def setup(self, dealer):
        return Columns(columns=("",) * self.width)

    def moves(self, state):
        return [at for at, column in enumerate(state.columns) if len(column) < self.height]

    def play(self, state, move, dealer):
        mark, columns, row = "xo"[state.seat], list(state.columns), len(state.columns[move])
        columns[move] += mark
        state.columns = tuple(columns)
        slopes = (
            "".join(
                column[y : y + 1] or " " if (y := row + rise * (x - move)) >= 0 else " "
                for x, column in enumerate(columns)
            )
            for rise in (-1, 0, 1)
        )
        if any(mark * 4 in line for line in (columns[move], *slopes)):
            state.outcome = dk.Outcome("four", [state.seat])
        elif not self.moves(state):
            state.outcome = dk.Outcome("full")
        self.end_turn(state)


class LoggedCups(Cups):
    bids: list[tuple] = []


class LoggedLiarsDice(LiarsDice):
    """With every bid kept in the state, it has 147,000 positions to the other's 866."""

    def setup(self, dealer):
        return LoggedCups(dice=super().setup(dealer).dice)

    def play(self, state, move, dealer):
        state.bids.append(move)
        super().play(state, move, dealer)
