"""Donald X. Vaccarino's Dominion, with ten simple kingdom cards, as a game that the learner has not been made for.

Treasures are played without being asked for. Its two bots are the best-known written strategies, and are not the
game's own, so that the learner never sees them.
"""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import designkit as dk


class Card(NamedTuple):
    cost: int
    coins: int = 0
    points: int = 0
    cards: int = 0
    actions: int = 0
    buys: int = 0


TREASURES = {"Copper": Card(0, coins=1), "Silver": Card(3, coins=2), "Gold": Card(6, coins=3)}
VICTORY = {"Estate": Card(2, points=1), "Duchy": Card(5, points=3), "Province": Card(8, points=6), "Gardens": Card(4)}
ACTIONS = {
    "Moat": Card(2, cards=2),
    "Village": Card(3, cards=1, actions=2),
    "Woodcutter": Card(3, coins=2, buys=1),
    "Smithy": Card(4, cards=3),
    "Council Room": Card(5, cards=4, buys=1),
    "Festival": Card(5, coins=2, actions=2, buys=1),
    "Laboratory": Card(5, cards=2, actions=1),
    "Market": Card(5, coins=1, cards=1, actions=1, buys=1),
    "Witch": Card(5, cards=2),
}
CARDS = TREASURES | VICTORY | ACTIONS | {"Curse": Card(0, points=-1)}
COLUMNS = dk.Schema(dk.Column("name", unique=True), *(dk.Column(name, int) for name in Card._fields))
END = ("end",)


class DominionState(dk.State):
    supply: dict[str, int]
    decks: list[list[str]] = dk.hidden(ordered=False)
    hands: list[list[str]] = dk.private(dealt_from="decks")
    discards: list[list[str]] = dk.per_seat()
    played: list[list[str]] = dk.per_seat()
    phase: str = "action"
    actions: int = 1
    buys: int = 1
    coins: int = 0


class Dominion(dk.Game):
    players: int = dk.rule(2, "Seats at the table", between=(2, 4))
    cards: Any = dk.rule([{"name": name} | card._asdict() for name, card in CARDS.items()], "The cards", read=COLUMNS)
    max_turns = 200

    @cached_property
    def card(self) -> dict[str, Card]:
        return {name: Card(*cells) for name, *cells in self.cards.cells}

    def setup(self, dealer: dk.Dealer) -> DominionState:
        seats = range(self.players)
        supply = dict.fromkeys(CARDS, 10) | dict.fromkeys(VICTORY, 8 if self.players == 2 else 12)
        supply |= {"Copper": 60 - 7 * self.players, "Silver": 40, "Gold": 30, "Curse": 10 * (self.players - 1)}
        decks = [["Copper"] * 7 + ["Estate"] * 3 for _ in seats]
        hands = [dk.piles.deal(dealer, deck, 5) for deck in decks]
        state = DominionState(
            supply=supply, decks=decks, hands=hands, discards=[[] for _ in seats], played=[[] for _ in seats]
        )
        self.start_buying(state)
        return state

    def moves(self, state: DominionState) -> list[tuple[str, ...]]:
        if state.phase == "action":
            return [*(("play", card) for card in ACTIONS if card in state.hands[state.seat]), END]
        return [
            *(("buy", card) for card, left in state.supply.items() if left and self.card[card].cost <= state.coins),
            END,
        ]

    def play(self, state: DominionState, move: tuple[str, ...], dealer: dk.Dealer) -> None:
        if move[0] == "play":
            self.play_action(state, move[1], dealer)
        elif move[0] == "buy":
            self.gain(state, state.seat, move[1])
            state.coins, state.buys = state.coins - self.card[move[1]].cost, state.buys - 1
        if state.phase == "buy" and (move == END or not state.buys):
            self.clean_up(state, dealer)
        elif state.phase == "action" and (move == END or not self.can_act(state)):
            self.start_buying(state)

    def can_act(self, state: DominionState) -> bool:
        return state.actions > 0 and not ACTIONS.keys().isdisjoint(state.hands[state.seat])

    def draw(self, state: DominionState, seat: int, count: int, dealer: dk.Dealer) -> None:
        for _ in range(count):
            if card := dk.piles.draw_from(dealer, state.decks[seat], state.discards[seat]):
                state.hands[seat].append(card)

    def gain(self, state: DominionState, seat: int, card: str) -> None:
        if state.supply[card]:
            state.supply[card] -= 1
            state.discards[seat].append(card)

    def play_action(self, state: DominionState, name: str, dealer: dk.Dealer) -> None:
        card, seat = self.card[name], state.seat
        state.hands[seat].remove(name)
        state.played[seat].append(name)
        state.actions += card.actions - 1
        state.buys += card.buys
        state.coins += card.coins
        self.draw(state, seat, card.cards, dealer)
        for rival in [(seat + step) % self.players for step in range(1, self.players)]:
            if name == "Council Room":
                self.draw(state, rival, 1, dealer)
            elif name == "Witch" and "Moat" not in state.hands[rival]:
                self.gain(state, rival, "Curse")

    def start_buying(self, state: DominionState) -> None:
        state.phase = "buy"
        state.coins += sum(self.card[card].coins for card in state.hands[state.seat] if card in TREASURES)

    def clean_up(self, state: DominionState, dealer: dk.Dealer) -> None:
        seat = state.seat
        state.discards[seat] += state.hands[seat] + state.played[seat]
        state.hands[seat], state.played[seat] = [], []
        self.draw(state, seat, 5, dealer)
        if not state.supply["Province"] or list(state.supply.values()).count(0) >= 3:
            points = self.standing(state)
            tied = [each for each in range(self.players) if points[each] == max(points)]
            # Of those who tie, any who have had a turn fewer win.
            state.outcome = dk.Outcome("piles", [each for each in tied if each > seat] or tied, points)
            return
        self.end_turn(state)
        state.phase, state.actions, state.buys, state.coins = "action", 1, 1, 0
        if not self.can_act(state):
            self.start_buying(state)

    def standing(self, state: DominionState) -> list[int]:
        owned = [cards_of(state, seat) for seat in range(self.players)]
        return [
            sum(self.card[c].points for c in cards) + cards.count("Gardens") * (len(cards) // 10) for cards in owned
        ]


def cards_of(state: DominionState, seat: int) -> list[str]:
    return state.decks[seat] + state.hands[seat] + state.discards[seat] + state.played[seat]


def _money(state: DominionState, moves: Sequence[Any], *also: Any) -> Any:
    left = state.supply["Province"]
    wanted = ["Province", *["Duchy"] * (left <= 4), *["Estate"] * (left <= 2), "Gold", *["Duchy"] * (left <= 6), *also]
    return next((move for card in [*wanted, "Silver"] if (move := ("buy", card)) in moves), END)


def big_money(game: Dominion, state: DominionState, moves: Sequence[Any], rng: Random) -> Any:
    """Province, Gold and Silver, with Duchies and Estates as the Provinces run out."""
    return _money(state, moves)


def big_money_with_smithy(game: Dominion, state: DominionState, moves: Sequence[Any], rng: Random) -> Any:
    """The same, with a Smithy for every eleven cards."""
    if ("play", "Smithy") in moves:
        return ("play", "Smithy")
    owned = cards_of(state, state.seat)
    return _money(state, moves, *["Smithy"] * (owned.count("Smithy") < max(1, len(owned) // 11)))
