"""Barges: a co-op with hidden hands, for three dockers.

There are forty crates, eight of each weight from 1 to 5. Each seat carries a stack of four on its back, so that it sees
the others' crates and never its own. Three barges lie at the quay, each with room for a weight of 7 to 12.
On your turn, do one of these:

    call       Name a partner and a weight that they carry. They set down all their crates of that weight, in the open.
    load       Put one crate that you have set down on a barge that has room for it.
    heave      Put the top crate of your stack on a barge, unseen. If it has no room for it, the barge sinks.
    cast off   Send away a barge that has cargo. It scores half its load, rounded down.
    wait       Do nothing.

A barge that is exactly full sails, and scores its load and 3 more. A new barge takes the place of one that has gone, and
a seat that has put a crate on a barge takes another at the bottom of its stack, while there are any.

The tide turns after fifteen rounds, and the third sinking ends the game at once. All share the score, and 125 is a win.
"""

from random import Random

import designkit as dk

WEIGHTS, SIZES, BERTHS = range(1, 6), range(7, 13), range(3)
FULL_BONUS, SINKINGS = 3, 3

Action = tuple


class BargesState(dk.PhasedState):
    warehouse: list[int] = dk.hidden(of="crates")
    stacks: list[list[int]] = dk.private(seen_by="others", dealt_from="warehouse", of="crates")
    set_down: list[list[int]] = dk.per_seat(of="crates")
    cargo: list[list[int]] = dk.shown(of="crates")
    gone: list[int] = dk.shown("pile", of="crates", default=[])
    sizes: list[int] = dk.shown()
    sunk: int = 0
    score: int = 0


def room(state: BargesState, berth: int) -> int:
    return state.sizes[berth] - sum(state.cargo[berth])


class Barges(dk.PhasedGame[BargesState]):
    players = 3
    rounds: int = dk.rule(15, "Rounds before the tide turns", between=(5, 20))
    goal: int = dk.rule(125, "The score that wins", between=(10, 200))
    judged_by = "score"
    phases = ("work", "tide")

    def teams(self, state: BargesState) -> list[list[int]]:
        return [list(range(self.players))]

    def setup(self, dealer: dk.Dealer) -> BargesState:
        warehouse = list(WEIGHTS) * 8
        state = BargesState(
            stacks=[dk.piles.deal(dealer, warehouse, 4) for _ in range(self.players)],
            warehouse=warehouse,
            set_down=[[] for _ in range(self.players)],
            cargo=[[] for _ in BERTHS],
            sizes=[dealer.choose(SIZES) for _ in BERTHS],
        )
        return self.start(state, dealer)

    def work_moves(self, state: BargesState) -> list[Action]:
        seat, known = state.seat, sorted(set(state.set_down[state.seat]))
        partners = [other for other in range(self.players) if other != seat]
        return [
            *(("call", partner, weight) for partner in partners for weight in sorted(set(state.stacks[partner]))),
            *(("load", weight, berth) for weight in known for berth in BERTHS if weight <= room(state, berth)),
            *(("heave", berth) for berth in BERTHS if state.stacks[seat]),
            *(("cast off", berth) for berth in BERTHS if state.cargo[berth]),
            ("wait",),
        ]

    def play_work(self, state: BargesState, move: Action, dealer: dk.Dealer) -> None:
        action, seat = move[0], state.seat
        if action == "call":
            _, partner, weight = move
            dk.piles.move(
                state.stacks[partner], state.set_down[partner], *[weight] * state.stacks[partner].count(weight)
            )
        elif action == "cast off":
            self.replace(state, move[1], sum(state.cargo[move[1]]) // 2, dealer)
        elif action != "wait":
            berth = move[-1]
            pile, weight = (
                (state.set_down[seat], move[1]) if action == "load" else (state.stacks[seat], state.stacks[seat][0])
            )
            dk.piles.move(pile, state.cargo[berth], weight)
            state.stacks[seat] += dk.piles.deal(dealer, state.warehouse, 1)
            if room(state, berth) == 0:
                self.replace(state, berth, state.sizes[berth] + FULL_BONUS, dealer)
            elif room(state, berth) < 0:
                state.sunk += 1
                dealer.announce("sinking", seat=seat)
                self.replace(state, berth, 0, dealer)
                if state.sunk == SINKINGS:
                    self.finish(state, "quay blocked")

    def replace(self, state: BargesState, berth: int, points: int, dealer: dk.Dealer) -> None:
        state.score += points
        dk.piles.move(state.cargo[berth], state.gone, *state.cargo[berth])
        state.sizes[berth] = dealer.choose(SIZES)

    def play_tide(self, state: BargesState, dealer: dk.Dealer) -> None:
        if state.round == self.rounds:
            self.finish(state, "tide")

    def finish(self, state: BargesState, ending: str) -> None:
        winners = list(range(self.players)) if state.score >= self.goal else []
        state.outcome = dk.Outcome(ending, winners, self.standing(state))

    def standing(self, state: BargesState) -> list[int]:
        return [state.score] * self.players


def reference(game: Barges, state: BargesState, moves: list[Action], rng: Random) -> Action:
    """Fills a barge, calls a crate that would fill one, or heaves where nothing can sink. In the last round it casts off."""
    rooms = [room(state, berth) for berth in BERTHS]
    known = {weight for crates in state.set_down for weight in crates}
    is_last_round = state.round == game.rounds

    def worth(move: Action) -> float:
        if move[0] == "load":
            left = rooms[move[2]] - move[1]
            return 20 if left == 0 else 5 + move[1] / 10 if left in known else 2 if rooms[move[2]] > 5 else -1
        if move[0] == "call":
            _, partner, weight = move
            crates = state.stacks[partner].count(weight)
            if is_last_round and partner < state.seat:
                return -1
            return 10 + crates if weight in rooms and weight not in known else crates / 2
        if move[0] == "heave":
            return 4 if rooms[move[1]] >= max(WEIGHTS) else -2
        if move[0] == "cast off":
            return 5 + sum(state.cargo[move[1]]) / 3 if is_last_round else -1
        return 0

    return max(moves, key=worth)


GAME = Barges()
