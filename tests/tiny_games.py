"""Games whose figures are known from arithmetic."""

import designkit as dk


class Wait(dk.Game):
    """After `delay` turns, each turn wins with a chance of 1 in `sides`. The mean length is delay + sides."""

    sides: int = dk.rule(4, "Sides of the die", between=(1, 20), mark="assumed")
    delay: int = dk.rule(3, "Turns before anyone can win", between=(0, 30), mark="assumed")
    wasteful: bool = dk.rule(False, "Throws a die away each turn, which changes the luck and not the odds", mark="idea")
    paint: str = dk.rule("red", "Changes nothing", among=("red", "blue"))

    def check_rules(self):
        if self.sides == 13:
            raise dk.RuleError("There is no such die.")

    def setup(self, dealer):
        return dk.State()

    def moves(self, state):
        return ["roll"]

    def play(self, state, move, dealer):
        if self.wasteful:
            dealer.roll(2)
        if state.turn > self.delay and dealer.roll(self.sides) == 1:
            state.outcome = dk.Outcome("rolled", [state.seat])
        self.end_turn(state)


class Bet(dk.Game):
    """Each seat in turn names a number of tickets, 1 or 3, and then one ticket is drawn."""

    players: int = dk.rule(2, "Seats", between=(2, 3))

    def setup(self, dealer):
        state = dk.State()
        state.tickets = []
        return state

    def moves(self, state):
        return [1, 3]

    def play(self, state, move, dealer):
        state.tickets.append(move)
        if len(state.tickets) == self.players:
            state.outcome = dk.Outcome("drawn", [dealer.choose(range(self.players), state.tickets)])
        else:
            self.end_turn(state)

    def bots(self):
        return {"bold": lambda *_: 3, "timid": lambda *_: 1}


class HighScore(Bet):
    """The table scores the tickets that the first seat names. Nobody wins."""

    def play(self, state, move, dealer):
        state.outcome = dk.Outcome("scored", scores=[move] * self.players)
