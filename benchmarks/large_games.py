"""Games that are large in one way each."""

import designkit as dk


class Scored(dk.Game):
    players = 2

    def finish_turn(self, state):
        if state.turn >= 20:
            state.outcome = dk.Outcome.highest("end", state.scores)
        else:
            self.end_turn(state)

    def standing(self, state):
        return state.scores


class Position(dk.State):
    board: list[list]
    owned: list[list[str]] = dk.per_seat()
    coins: list[int] = dk.per_seat()
    scores: list[int] = dk.per_seat()


def start(side=0):
    return Position(board=[[None] * side for _ in range(side)], owned=[[], []], coins=[3, 3], scores=[0, 0])


class WideBoard(Scored):
    def setup(self, dealer):
        return start(32)

    def moves(self, state):
        return [(r, c) for r, row in enumerate(state.board) for c, cell in enumerate(row) if cell is None]

    def play(self, state, move, dealer):
        state.board[move[0]][move[1]] = state.seat
        state.scores[state.seat] += sum(move) % 3 + dealer.roll(3)
        self.finish_turn(state)


class ManyMoves(Scored):
    def setup(self, dealer):
        return start()

    def moves(self, state):
        return [("bid", high, low) for high in range(100) for low in range(100)]

    def play(self, state, move, dealer):
        state.scores[state.seat] += (move[1] + move[2]) % 3 + dealer.roll(3)
        self.finish_turn(state)


class ManyCards(Scored):
    cards: object = dk.rule(
        [{"name": f"Card {n}x", "cost": 1 + n % 5, "points": 1 + n % 5 + n % 3} for n in range(500)],
        "The cards",
        read=dk.Schema(dk.Column("name"), dk.Column("cost", int), dk.Column("points", int)),
    )

    def setup(self, dealer):
        return start()

    def moves(self, state):
        return [("buy", name) for name, cost, _ in self.cards.cells if cost <= state.coins[state.seat]] + ["pass"]

    def play(self, state, move, dealer):
        if move != "pass":
            name, cost, points = next(card for card in self.cards.cells if card[0] == move[1])
            state.owned[state.seat].append(name)
            state.coins[state.seat] -= cost
            state.scores[state.seat] += points
        state.coins[state.seat] += dealer.roll(4)
        self.finish_turn(state)
