"""Orchards: a card draft, for three growers.

In each of three years, each seat is dealt seven cards. All plant one at once and pass the rest on, to the left in odd
years and to the right in even ones, until none is left. What is planted stays for the whole game.

    apple, pear, plum   Trees. At each harvest a watered apple scores 1, a pear 2 and a plum 3, and they drink 1, 2
                        and 3 water. The thirstiest are watered first, as far as the water goes.
    well                Gives 4 water at each harvest. Rain gives every seat 2 more.
    hive                At each harvest, scores 1 for each kind of tree that you watered.
    press               At each harvest, one press doubles your watered apples, and a second trebles them.
    hedge               After each harvest but the last comes a gale. Those with the fewest hedges lose their
                        thirstiest tree, unless all have as many.
    stall               Scores 2 at once, and nothing afterwards.

A harvest ends each year. After the third, the most points win.
"""

from collections import Counter
from random import Random

import designkit as dk

CARDS = {"apple": 16, "pear": 10, "plum": 8, "well": 11, "hive": 6, "press": 5, "hedge": 6, "stall": 10}
THIRST = {"plum": 3, "pear": 2, "apple": 1}
RAIN, WELL, STALL = 2, 4, 2


def harvest(orchard: list[str]) -> int:
    has, watered = Counter(orchard), {}
    water = RAIN + WELL * has["well"]
    for tree, thirst in THIRST.items():
        watered[tree] = min(has[tree], water // thirst)
        water -= watered[tree] * thirst
    fruit = sum(THIRST[tree] * count for tree, count in watered.items())
    return fruit + has["hive"] * sum(map(bool, watered.values())) + min(has["press"], 2) * watered["apple"]


class OrchardsState(dk.PhasedState):
    deck: list[str] = dk.hidden(of="cards")
    hands: list[list[str]] = dk.private(dealt_from="deck", of="cards")
    orchards: list[list[str]] = dk.per_seat(of="cards")
    felled: list[str] = dk.shown("pile", of="cards", default=[])
    points: list[int] = dk.per_seat()
    picks: dict = dk.sealed(reveal=True)


class Orchards(dk.PhasedGame[OrchardsState]):
    players = 3
    years: int = dk.rule(3, "Years in a game", between=(1, 3))
    hand: int = dk.rule(7, "Cards dealt to a seat each year", between=(3, 8))
    phases = ("deal", dk.Phase("plant", "at once"), "harvest")

    def setup(self, dealer: dk.Dealer) -> OrchardsState:
        state = OrchardsState(
            deck=list(Counter(CARDS).elements()),
            hands=[[] for _ in range(self.players)],
            orchards=[[] for _ in range(self.players)],
            points=[0] * self.players,
        )
        return self.start(state, dealer)

    def play_deal(self, state: OrchardsState, dealer: dk.Dealer) -> None:
        for hand in state.hands:
            hand += dk.piles.deal(dealer, state.deck, self.hand)

    def plant_moves(self, state: OrchardsState) -> list[str]:
        return sorted(set(state.hands[state.seat]))

    def play_plant(self, state: OrchardsState, picks: dict[int, str], dealer: dk.Dealer) -> None:
        for seat, card in picks.items():
            dk.piles.move(state.hands[seat], state.orchards[seat], card)
            if card == "stall":
                state.points[seat] += STALL
        if state.hands[0]:
            dk.piles.pass_on(state, "hands", 1 if state.round % 2 else -1)
            state.end_phase(then="plant")

    def play_harvest(self, state: OrchardsState, dealer: dk.Dealer) -> None:
        for seat, orchard in enumerate(state.orchards):
            state.points[seat] += harvest(orchard)
        if state.round == self.years:
            state.outcome = dk.Outcome.highest("last harvest", state.points)
            return
        hedges = [orchard.count("hedge") for orchard in state.orchards]
        for seat, orchard in enumerate(state.orchards):
            trees = [tree for tree in THIRST if tree in orchard]
            if trees and hedges[seat] == min(hedges) < max(hedges):
                dk.piles.move(orchard, state.felled, trees[0])
                dealer.announce("gale", seat=seat, tree=trees[0])

    def standing(self, state: OrchardsState) -> list[int]:
        return list(state.points)


def reference(game: Orchards, state: OrchardsState, moves: list[str], rng: Random) -> str:
    """Takes what adds most to the harvests to come, and counts on a few more cards while there is time to draft them."""
    orchard, harvests = state.orchards[state.seat], game.years - state.round + 1
    picks_left = len(state.hands[state.seat]) - 1 + game.hand * (harvests - 1)
    hopes = [[], ["well"], ["apple", "apple"], ["pear", "plum"], ["well", "apple", "pear"]]
    futures = [orchard + hope for hope in hopes if 2 * len(hope) <= picks_left]
    fewest_hedges = min(other.count("hedge") for other in state.orchards)

    def worth(card: str) -> float:
        if card == "stall":
            return STALL
        if card == "hedge":
            return 1.5 * (harvests - 1) * (orchard.count("hedge") == fewest_hedges)
        return harvests * sum(harvest([*future, card]) - harvest(future) for future in futures) / len(futures)

    return max(moves, key=worth)


GAME = Orchards()
