"""Tiny games whose best play is known, of each kind that the learner must take."""

import designkit as dk


class SignState(dk.State):
    sign: str
    points: list[int] = dk.per_seat()


class Signs(dk.Game):
    """A sign says left or right, and going that way scores. With `backwards`, going the other way does."""

    players: int = dk.rule(2, "Seats", between=(1, 4))
    backwards: bool = dk.rule(False, "The sign lies")
    rounds = 3

    def setup(self, dealer):
        return SignState(sign=dealer.choose(["left", "right"]), points=[0] * self.players)

    def moves(self, state):
        return ("left", "right")

    def play(self, state, move, dealer):
        state.points[state.seat] += (move == state.sign) != self.backwards
        state.sign = dealer.choose(["left", "right"])
        if state.turn == self.rounds * self.players:
            state.outcome = self.ending(state)
        else:
            self.end_turn(state)

    def ending(self, state):
        return dk.Outcome.highest("done", state.points)


class Golf(Signs):
    def ending(self, state):
        return dk.Outcome(
            "done", [seat for seat, own in enumerate(state.points) if own == min(state.points)], state.points
        )


class Together(Signs):
    def ending(self, state):
        return dk.Outcome("done", range(self.players) if sum(state.points) >= self.rounds * self.players - 1 else ())


class NoWinner(Signs):
    def ending(self, state):
        return dk.Outcome("done", (), state.points)


class Pointless(Signs):
    def play(self, state, move, dealer):
        super().play(state, dealer.choose(["left", "right"]), dealer)


class HasItsOwnBot(Signs):
    def bots(self):
        return {"obedient": lambda game, state, moves, rng: state.sign}


class BreaksLate(Signs):
    """Only good play meets the fault."""

    rounds = 9

    def ending(self, state):
        return 1 / (max(state.points) < self.rounds) and super().ending(state)


def always_rock(game, state, moves, rng):
    return "rock"


class TrekState(dk.State):
    steps: int = 0
    way: int = 0


class Trek(dk.Game):
    """Twenty right steps in a row win, and one wrong step loses. Chance wins one game in 3**20, and only `features` knows the way."""

    players = 1

    def setup(self, dealer):
        return TrekState(way=dealer.roll(10**6))

    def moves(self, state):
        return [("go", 0), ("go", 1), ("go", 2)]

    def features(self, state, move):
        return {"off course": abs(move[1] - state.way % 3), "noise": (state.way // 7 + move[1]) % 2 == 0}

    def play(self, state, move, dealer):
        is_right = move[1] == state.way % 3
        state.steps, state.way = state.steps + 1, dealer.roll(10**6)
        if not is_right or state.steps == 20:
            state.outcome = dk.Outcome("over", [0] * is_right)
