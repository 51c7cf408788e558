"""The README's kind of game: three methods and no board."""

import designkit as dk


class PigState(dk.State):
    banked: list[int]
    pot: int = 0


class Pig(dk.Game):
    players: int = dk.rule(2, "Seats at the table", between=(2, 6))
    goal: int = dk.rule(100, "Points that win", between=(10, 200))

    def setup(self, dealer):
        return PigState(banked=[0] * self.players)

    def moves(self, state):
        return ("roll", "hold")

    def play(self, state, move, dealer):
        if move == "roll":
            die = dealer.roll(6)
            if die > 1:
                state.pot += die
                return
            dealer.announce("bust", seat=state.seat)
        else:
            state.banked[state.seat] += state.pot
            if state.banked[state.seat] >= self.goal:
                state.outcome = dk.Outcome("goal", winners=[state.seat], scores=state.banked)
                return
        state.pot = 0
        self.end_turn(state)


def hold_at_20(game, state, moves, rng):
    return "hold" if state.pot >= 20 else "roll"
