"""A small fair game, and copies of it with one flaw each."""

import designkit as dk


class DuelState(dk.State):
    points: list[int]
    wind: int


class Fair(dk.Game):
    """Two rounds of calling the wind, which is in plain view. The seats are alike, and a coin breaks a tie."""

    rounds = 2
    prize: int = dk.rule(3, "Points for calling the wind", between=(0, 6))

    def setup(self, dealer):
        return DuelState(points=[0, 0], wind=dealer.roll(2))

    def moves(self, state):
        return (1, 2)

    def gain(self, state, move, dealer):
        return dealer.roll(6) + self.prize * (move == state.wind)

    def play(self, state, move, dealer):
        state.points[state.seat] += self.gain(state, move, dealer)
        state.wind = dealer.roll(2)
        if state.turn >= 2 * self.rounds and state.seat == 1:
            self.finish(state, dealer)
        if state.outcome is None:
            self.end_turn(state)

    def finish(self, state, dealer):
        leaders = dk.Outcome.highest("", state.points).winners
        state.outcome = dk.Outcome("scored", [dealer.choose(leaders)], state.points)

    def standing(self, state):
        return state.points


class NeverEnds(Fair):
    max_turns = 12

    def finish(self, state, dealer):
        if state.turn == 4 and dealer.roll(3) > 1:
            super().finish(state, dealer)


class SeatAdvantage(Fair):
    def setup(self, dealer):
        return DuelState(points=[0, 3], wind=dealer.roll(2))


class RunawayLeader(Fair):
    rounds = 7

    def play(self, state, move, dealer):
        if state.seat == 0 and state.points[0] != state.points[1]:
            state.points[state.points.index(max(state.points))] += 5
        super().play(state, move, dealer)


class NoSkill(Fair):
    def gain(self, state, move, dealer):
        return dealer.roll(6) + self.prize * (move == dealer.roll(2))


class DominantMove(Fair):
    def moves(self, state):
        return (1, 2, "cheat")

    def gain(self, state, move, dealer):
        return super().gain(state, move, dealer) + 5 * (move == "cheat")


class DeadMove(Fair):
    def moves(self, state):
        return (1, 2, "nap")

    def gain(self, state, move, dealer):
        return super().gain(state, move, dealer) - (move == "nap")


class DeadRule(Fair):
    hand_limit: int = dk.rule(30, "A cap on points that nobody reaches", between=(20, 40))

    def gain(self, state, move, dealer):
        return min(self.hand_limit, super().gain(state, move, dealer))


class ForcedTurns(Fair):
    rounds = 4

    def moves(self, state):
        return (1, 2) if state.turn > 6 else (1,)


class Ties(Fair):
    def finish(self, state, dealer):
        state.outcome = dk.Outcome.highest("scored", [points // 8 for points in state.points])


class LongTail(Fair):
    def finish(self, state, dealer):
        if dealer.roll(4) > 1 if state.turn == 4 else dealer.roll(12) == 1:
            super().finish(state, dealer)
