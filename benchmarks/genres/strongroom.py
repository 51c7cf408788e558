"""Strongroom: deduction, for two safe-breakers.

There are eighteen keys, numbered from 1. For each of three jobs, each seat is dealt four in secret, two go face down
into each of three drawers, and the rest are put away unseen. The start player alternates. On your turn, do one of these:

    ask    Say a number. Your rival says aloud how many of the four keys that they were dealt are below it.
    look   Look privately in a drawer that you have not yet looked in.
    name   Name a key. If your rival holds it, they lay it open and you go again. If not, you must lay open one of yours.

A job ends when a seat has no key left in hand. The other scores 2, and 1 for each key that it still holds.
After the third job, the most points win.
"""

from collections import Counter
from itertools import combinations
from random import Random

import designkit as dk

KEYS, HAND, DRAWERS = range(1, 19), 4, ("top", "middle", "bottom")

Action = tuple[str, int | str]


class StrongroomState(dk.PhasedState):
    box: list[int] = dk.hidden(of="keys")
    drawers: dict[str, list[int]] = dk.hidden(dealt_from="box", of="keys")
    hands: list[list[int]] = dk.private(dealt_from="box", of="keys")
    opened: list[list[int]] = dk.per_seat(of="keys")
    answers: list[dict[int, int]] = dk.per_seat()
    """How many of its keys each seat has said are below a number."""
    denied: list[list[int]] = dk.per_seat()
    looked: list[list[str]] = dk.per_seat()
    points: list[int] = dk.per_seat()


class Strongroom(dk.PhasedGame[StrongroomState]):
    players = 2
    jobs: int = dk.rule(3, "Jobs in a game", between=(1, 5))
    phases = ("deal", dk.Phase("probe", "until all pass"), "score")
    first_moves_round = True

    def setup(self, dealer: dk.Dealer) -> StrongroomState:
        state = StrongroomState(
            box=list(KEYS),
            drawers={drawer: [] for drawer in DRAWERS},
            answers=[{}, {}],
            points=[0, 0],
            **{name: [[], []] for name in ("hands", "opened", "denied", "looked")},
        )
        return self.start(state, dealer)

    def play_deal(self, state: StrongroomState, dealer: dk.Dealer) -> None:
        state.box = list(KEYS)
        state.hands = [sorted(dk.piles.deal(dealer, state.box, HAND)) for _ in range(2)]
        state.drawers = {drawer: dk.piles.deal(dealer, state.box, 2) for drawer in DRAWERS}
        state.opened, state.denied, state.looked, state.answers = [[], []], [[], []], [[], []], [{}, {}]

    def probe_moves(self, state: StrongroomState) -> list[Action]:
        seat, rival = state.seat, 1 - state.seat
        ruled_out = {*state.hands[seat], *state.opened[0], *state.opened[1], *state.denied[rival]}
        return [
            *(("ask", number) for number in KEYS[1:] if number not in state.answers[rival]),
            *(("look", drawer) for drawer in DRAWERS if drawer not in state.looked[seat]),
            *(("name", key) for key in KEYS if key not in ruled_out),
        ]

    def play_probe(self, state: StrongroomState, move: Action, dealer: dk.Dealer) -> None:
        (action, what), seat, rival = move, state.seat, 1 - state.seat
        if action == "ask":
            count = sum(key < what for key in state.hands[rival] + state.opened[rival])
            state.answers[rival][what] = count
            dealer.announce("answer", seat=rival, count=count)
        elif action == "look":
            state.looked[seat].append(what)
            dk.reveal(state, "drawers", what, to=seat)
        elif what in state.hands[rival]:
            dk.piles.move(state.hands[rival], state.opened[rival], what)
            if state.hands[rival]:
                state.ask("probe")
            else:
                state.end_phase()
        else:
            state.denied[rival].append(what)
            state.ask("forfeit")

    def forfeit_moves(self, state: StrongroomState) -> list[Action]:
        return [("open", key) for key in sorted(state.hands[state.seat])]

    def play_forfeit(self, state: StrongroomState, move: Action, dealer: dk.Dealer) -> None:
        dk.piles.move(state.hands[state.seat], state.opened[state.seat], move[1])
        if not state.hands[state.seat]:
            state.end_phase()

    def play_score(self, state: StrongroomState, dealer: dk.Dealer) -> None:
        for seat, hand in enumerate(state.hands):
            if hand:
                state.points[seat] += 2 + len(hand)
        if state.round == self.jobs:
            state.outcome = dk.Outcome.highest("last job", state.points)

    def standing(self, state: StrongroomState) -> list[int]:
        return [points + len(hand) for points, hand in zip(state.points, state.hands, strict=True)]


def possible_hands(state: StrongroomState) -> list[tuple[int, ...]]:
    """What the rival may hold, by all that the seat to move has seen and heard."""
    seat, rival = state.seat, 1 - state.seat
    seen = [key for drawer in state.looked[seat] for key in state.drawers[drawer]]
    ruled_out = {*state.hands[seat], *state.opened[0], *state.opened[1], *state.denied[rival], *seen}
    hands = list(combinations([key for key in KEYS if key not in ruled_out], len(state.hands[rival])))
    for number, count in state.answers[rival].items():
        in_hand = count - sum(key < number for key in state.opened[rival])
        hands = [hand for hand in hands if sum(key < number for key in hand) == in_hand]
    return hands


def reference(game: Strongroom, state: StrongroomState, moves: list[Action], rng: Random) -> Action:
    """Names a key that is three in four likely. Otherwise it asks what leaves fewest hands, or looks if that is better."""
    if moves[0][0] == "open":
        return moves[0]
    hands = possible_hands(state)
    key, count = Counter(key for hand in hands for key in hand).most_common(1)[0]
    if count >= 0.75 * len(hands):
        return ("name", key)

    def share_left(move: Action) -> float:
        if move[0] == "look":
            return 0.55
        replies = Counter(sum(key < move[1] for key in hand) for hand in hands)
        return sum((count / len(hands)) ** 2 for count in replies.values())

    return min((move for move in moves if move[0] != "name"), key=share_left)


GAME = Strongroom()
