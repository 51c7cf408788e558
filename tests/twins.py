"""Positions that differ only in what a seat cannot see, made by hand from each game's rules.

They are the oracle for secrecy, so nothing here uses the toolkit's redeal or `seen_by`.
"""

import copy

import designkit as dk
from designkit.games import Candyland, HotAndFresh, KuhnPoker, RockPaperScissors


class DuelState(dk.State):
    deck: list[str] = dk.hidden()
    hands: list[list[str]] = dk.private(dealt_from="deck")
    points: list[int] = dk.per_seat()
    picks: dict = dk.sealed()


class Duel(dk.Game):
    """Each lays a card at once, and the latest in the alphabet scores. Hands are refilled while the deck lasts."""

    players: int = dk.rule(2, "Seats at the table", between=(2, 4))
    CARDS = ("ant", "bat", "cat", "dog", "elk", "fox", "gnu", "hen", "ibis", "jay", "kite", "lynx")

    def setup(self, dealer):
        deck = list(self.CARDS)
        hands = [dk.piles.deal(dealer, deck, 3) for _ in range(self.players)]
        return DuelState(deck=deck, hands=hands, points=[0] * self.players)

    def moves(self, state):
        return sorted(state.hands[state.seat])

    def play(self, state, move, dealer):
        picks = dk.seal(self, state, move)
        if picks is None:
            return
        dealer.announce("shown", cards=list(picks.values()))
        state.points[max(picks, key=picks.get)] += 1
        for seat, card in picks.items():
            state.hands[seat].remove(card)
            state.hands[seat] += dk.piles.deal(dealer, state.deck, 1)
        if not all(state.hands):
            state.outcome = dk.Outcome.highest("out of cards", state.points)

    def standing(self, state):
        return state.points


def _mix(rng, *piles):
    """Shuffles the piles together, and gives each as many back."""
    cards = [card for pile in piles for card in pile]
    rng.shuffle(cards)
    for pile in piles:
        pile[:] = [cards.pop() for _ in pile]


def _rivals(game, seat):
    return [other for other in range(game.players) if other != seat]


def _duel(game, state, seat, rng):
    _mix(rng, state.deck, *(state.hands[other] for other in _rivals(game, seat)))
    for other in state.picks.keys() - {seat}:
        state.picks[other] = rng.choice(state.hands[other])


def _candyland(game, state, seat, rng):
    _mix(rng, state.deck, *(state.hands[other] for other in _rivals(game, seat)))


def _hot_and_fresh(game, state, seat, rng):
    """Each seat has its own pile of tiles. One that is being laid is still in the hand, and all have seen it."""
    for other, (hand, pile) in enumerate(zip(state.hands, state.tile_piles, strict=True)):
        if other == seat:
            continue
        shown = [state.holding] if other == state.seat and state.phase in ("site", "rotate") else []
        for tile in shown:
            hand.remove(tile)
        _mix(rng, hand, pile)
        hand[:] = sorted(hand + shown)


def _kuhn_poker(game, state, seat, rng):
    if state.outcome and state.outcome.ending == "showdown":  # Both cards are face up.
        return
    held = {other: [state.cards[other]] for other in _rivals(game, seat)}
    _mix(rng, state.deck, *held.values())
    for other, (card,) in held.items():
        state.cards[other] = card


def _rock_paper_scissors(game, state, seat, rng):
    for other in state.picks.keys() - {seat}:
        state.picks[other] = rng.choice(["rock", "paper", "scissors"])


_MAKERS = {
    Duel: _duel,
    Candyland: _candyland,
    HotAndFresh: _hot_and_fresh,
    KuhnPoker: _kuhn_poker,
    RockPaperScissors: _rock_paper_scissors,
}
GAMES = [Duel(), Duel(players=3), KuhnPoker(), RockPaperScissors(), Candyland(), HotAndFresh(players=3, rounds=4)]


def twin(game, state, seat, rng):
    """A new state that looks the same to `seat`, which is -1 for a bystander. By chance it may be the same."""
    state = copy.deepcopy(state)
    next(make for kind, make in _MAKERS.items() if isinstance(game, kind))(game, state, seat, rng)
    return state


def positions(game, seed, count=6, steps=60):
    """Up to `count` positions still in play, spread over the first steps of a random game."""
    play = dk.Playthrough(game, seed).play_on(steps=steps)
    states = [position.state for position in play.history if position.state.outcome is None]
    return states[:: -(-len(states) // count) | 1]  # An odd stride, to meet both seats.


def playing_from(game, state):
    """A playthrough that starts at the position."""
    play = dk.Playthrough(game, 1)
    play.here.state, play.here.lines = copy.deepcopy(state), []
    return play
