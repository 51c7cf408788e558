"""One small game for each way of being judged. Each seat moves once, and "good" always serves its side better than "bad"."""

from typing import NamedTuple

import designkit as dk


class Picks(dk.State):
    good: list[bool] = dk.per_seat()


class OnePickEach(dk.Game):
    def setup(self, dealer):
        return Picks(good=[False] * self.players)

    def moves(self, state):
        return ("bad", "good")

    def play(self, state, move, dealer):
        state.good[state.seat] = move == "good"
        if state.seat + 1 < self.players:
            self.end_turn(state)
        else:
            state.outcome = self.result(state, dealer)

    def bots(self):
        return {"good": lambda *_: "good", "bad": lambda *_: "bad"}


class Highest(OnePickEach):
    judged_by = "score"

    def result(self, state, dealer):
        return dk.Outcome.highest("counted", [dealer.roll(2) + 4 * good for good in state.good])


class Lowest(OnePickEach):
    judged_by = "lowest score"

    def result(self, state, dealer):
        return dk.Outcome.lowest("counted", [dealer.roll(2) + 4 * (not good) for good in state.good])


class Draws(OnePickEach):
    """A good move is never better than a draw against another."""

    def result(self, state, dealer):
        return dk.Outcome("level") if state.good[0] == state.good[1] else dk.Outcome("won", state.good.index(True))


class Sides(OnePickEach):
    """Each side holds a ticket, and up to twelve more as its seats move well. One ticket is drawn."""

    players = 4

    def sides(self, state):
        return [[0, 1], [2, 3]]

    def result(self, state, dealer):
        tickets = [1 + 12 * sum(state.good[seat] for seat in side) // len(side) for side in self.sides(state)]
        return dk.Outcome("drawn", self.sides(state)[dealer.choose([0, 1], tickets)])


class Pairs(Sides):
    def teams(self, state):
        return self.sides(state)


class OneAgainstThree(Pairs):
    def sides(self, state):
        return [[0], [1, 2, 3]]


class Roles(Picks):
    roles: list[str] = dk.private(dealt_from="box")
    box: list[str] = dk.hidden()


class Traitor(Pairs):
    def setup(self, dealer):
        box = ["traitor", "loyal", "loyal", "loyal"]
        return Roles(good=[False] * 4, roles=dk.piles.deal(dealer, box, 4), box=box)

    def sides(self, state):
        return [[seat for seat, each in enumerate(state.roles) if each == role] for role in ("traitor", "loyal")]

    def seat_metrics(self, state, seat):
        return {"role": state.roles[seat]}


class UndeclaredCoop(OnePickEach):
    """Won with a chance of one in four, and a quarter more for each good move."""

    def result(self, state, dealer):
        is_won = dealer.roll(4) <= 1 + sum(state.good)
        return dk.Outcome("won", range(self.players)) if is_won else dk.Outcome("lost")


class Coop(UndeclaredCoop):
    def teams(self, state):
        return [[0, 1]]


class Solitaire(UndeclaredCoop):
    players = 1


class LowSolitaire(Lowest):
    players = 1


class OwnPayoff(Highest):
    """The winners are of no account, and each point costs two."""

    def result(self, state, dealer):
        return dk.Outcome("counted", [], [dealer.roll(2) + 4 * (not good) for good in state.good])

    def payoff(self, state):
        return [-2 * score for score in state.outcome.scores]


class Known(NamedTuple):
    game: dk.Game
    payoff: float
    """Each seat's expected payoff, when all move well."""


KNOWN = {
    "highest score": Known(Highest(), 5.5),
    "lowest score": Known(Lowest(), -1.5),
    "draws": Known(Draws(), 0.5),
    "two against two": Known(Pairs(), 0.5),
    "one against three": Known(OneAgainstThree(), 0.5),
    "hidden roles": Known(Traitor(), 0.5),
    "co-op": Known(Coop(), 0.75),
    "undeclared co-op": Known(UndeclaredCoop(), 0.75),
    "solitaire": Known(Solitaire(), 0.5),
    "solitaire for the lowest score": Known(LowSolitaire(), -1.5),
    "its own payoff": Known(OwnPayoff(), -3),
}
