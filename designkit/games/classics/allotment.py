"""Allotment: a small deck-builder of our own, with its cards in a CSV file and no known strategy."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from designkit.base.assets import asset
from designkit.base.errors import RuleError, suggest
from designkit.base.words import counted, seat_name
from designkit.games.classics import allotment_board
from designkit.rules import piles
from designkit.rules.dealer import Dealer, Event
from designkit.rules.declarations import per_seat, shown
from designkit.rules.game import Game, Move, View
from designkit.rules.rule import rule
from designkit.rules.state import Outcome, State
from designkit.sheets.components import Column, Components, Row, Schema
from designkit.sheets.face import Face

CARDS = Schema(
    Column("name", unique=True),
    *(Column(name, int, default=0, between=(0, 99)) for name in ("cost", "coins", "draws", "weeds", "compost")),
    Column("points", int, default=0, between=(-99, 99)),
    *(Column(name, int, default=0, between=(0, 99)) for name in ("start", "copies")),
)
PASS, KEEP = ("pass",), ("keep",)


def _in_the_box(game: "Allotment", card: Row) -> int:
    """With enough spare weeds for each rival to take two a round."""
    has_weeds = card["name"] == game.weed and any(row["weeds"] for row in game.cards)
    return card["copies"] + card["start"] * game.players + has_weeds * 2 * game.rounds * (game.players - 1)


FACE = Face(numbers=("coins", "draws", "weeds", "compost", "points"), count=_in_the_box)


class AllotmentState(State):
    stall: dict[str, int] = shown(of="cards")
    decks: list[list[str]] = per_seat(of="cards")
    discards: list[list[str]] = per_seat(of="cards")
    beds: list[list[str]] = per_seat(of="cards")
    """The cards turned up this turn."""
    coins: int = 0
    may_compost: int = 0


class Allotment(Game[AllotmentState]):
    """Turn up five cards, and spend their coins on one better card. The most points at the village show win."""

    players: int = rule(2, "Seats at the table", between=(1, 4))
    rounds: int = rule(16, "Rounds until the show", between=(4, 40))
    hand: int = rule(5, "Cards turned up each turn", between=(2, 9))
    cards: Components = rule(
        asset("data", "allotment", "cards.csv"), "The cards, and how many of each", read=CARDS, face=FACE
    )

    makes = destroys = ("cards",)  # Weeds come from a pile that never runs out, and compost is gone for good.
    staples = ("Marrow", "Giant pumpkin")  # The ways to score.

    def check_rules(self) -> None:
        if not any(row["start"] for row in self.cards):
            raise RuleError('Some card needs a number under "start", or nobody has a deck.')

    @cached_property
    def card(self) -> dict[str, Row]:
        return {row["name"]: row for row in self.cards}

    @cached_property
    def weed(self) -> str:
        """What a weed gives each rival: the card that is worth least."""
        return min(self.card, key=lambda name: (self.card[name]["points"], self.card[name]["coins"]))

    def setup(self, dealer: Dealer) -> AllotmentState:
        seats = range(self.players)
        state = AllotmentState(
            stall={name: card["copies"] for name, card in self.card.items() if card["copies"]},
            decks=[[name for name, card in self.card.items() for _ in range(card["start"])] for _ in seats],
            discards=[[] for _ in seats],
            beds=[[] for _ in seats],
        )
        self.turn_up(state, dealer)
        return state

    def turn_up(self, state: AllotmentState, dealer: Dealer) -> None:
        seat, due = state.seat, self.hand
        while due and (name := piles.draw_from(dealer, state.decks[seat], state.discards[seat])):
            card = self.card[name]
            state.beds[seat].append(name)
            state.coins += card["coins"]
            state.may_compost += card["compost"]
            due += card["draws"] - 1
            for rival in range(self.players) if card["weeds"] else ():
                if rival != seat:
                    state.discards[rival] += [self.weed] * card["weeds"]
                    dealer.announce("weed", seat=rival, count=card["weeds"])

    def moves(self, state: AllotmentState) -> Sequence[Move]:
        if state.may_compost:
            return [*(("compost", name) for name in self.card if name in state.beds[state.seat]), KEEP]
        affordable = (name for name, left in state.stall.items() if left and self.card[name]["cost"] <= state.coins)
        return [*(("buy", name) for name in affordable), PASS]

    def play(self, state: AllotmentState, move: Move, dealer: Dealer) -> None:
        seat = state.seat
        if move[0] == "compost":  # Its coins are still spent this turn.
            state.beds[seat].remove(move[1])
            state.may_compost -= 1
        elif move == KEEP:
            state.may_compost = 0
        else:
            if move != PASS:
                state.stall[move[1]] -= 1
                state.discards[seat].append(move[1])
            self.finish_turn(state, dealer)

    def finish_turn(self, state: AllotmentState, dealer: Dealer) -> None:
        state.discards[state.seat] += state.beds[state.seat]
        state.beds[state.seat], state.coins = [], 0
        if state.turn >= self.rounds * self.players:
            state.outcome = Outcome.highest("the show", self.standing(state))
        else:
            self.end_turn(state)
            self.turn_up(state, dealer)

    def standing(self, state: AllotmentState) -> Sequence[int]:
        owned = zip(state.decks, state.discards, state.beds, strict=True)
        return [sum(self.card[name]["points"] for name in deck + discards + bed) for deck, discards, bed in owned]

    def faults(self, state: AllotmentState) -> Iterable[str]:
        for name in {*state.stall, *(name for pile in state.decks + state.discards + state.beds for name in pile)}:
            if name not in self.card:
                yield f'There is no card "{name}". {suggest(name, self.card)}'

    def seat_metrics(self, state: AllotmentState, seat: int) -> Mapping[str, Any]:
        return {"deck_size": len(state.decks[seat]) + len(state.discards[seat])}

    def label(self, state: AllotmentState, move: Move) -> str:
        return "Keep them all" if move == KEEP else super().label(state, move)

    def prompt(self, state: AllotmentState) -> str:
        if state.may_compost:
            return "Click a card in your bed to compost it for good, or keep them all."
        return f"Buy one card with your {counted(state.coins, 'coin')}, or pass."

    def describe(self, event: Event) -> str | None:
        if event.kind != "weed":
            return super().describe(event)
        return f"{seat_name(event.seat or 0)} gets {counted(event.details['count'], self.weed)}."

    def board(self, state: AllotmentState, view: View) -> str:
        return allotment_board.draw(self, state)

    def printables(self) -> Iterable[Any]:
        """The cards are all that it needs."""
        return ()

    def how_to_play(self) -> Iterable[str]:
        start = ", ".join(f"{card['start']} × {name}" for name, card in self.card.items() if card["start"])
        return [
            f"Each player starts with a shuffled deck of {start}. Put any spare {self.weed} cards aside. The other cards make the stall.",
            f"On your turn, turn up {self.hand} cards, and more for each that draws. Shuffle your discards when the deck runs out.",
            f"For each weed turned up, every rival adds a spare {self.weed} to their discards (a slip of paper, if none is left).",
            "For each compost, you may take a turned-up card out of the game.",
            "Spend the coins of all that you turned up on one card from the stall, or pass. Discard it with the rest.",
            f"After {self.rounds} rounds, the most points on all your cards win.",
        ]
