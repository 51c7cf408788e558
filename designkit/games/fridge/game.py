"""The rules of Fridge.

Moves are ("swap", eaten, given), ("exchange", given, taken), ("pass",) and ("bite", colour). With `mixed_swap`
a swap is ("swap", eaten) and then one ("add", colour) for each candy.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from designkit.base.assets import asset
from designkit.base.errors import RuleError, suggest
from designkit.base.words import counted, listed, seat_name
from designkit.draw.pieces import SYMBOLS
from designkit.games.fridge import board, bots, outlook, printed, schemer
from designkit.games.fridge.state import Candies, ClosedBowlsState, FridgeState
from designkit.games.marks import Advice, advised, assumed, guess
from designkit.rules.dealer import Dealer, Event
from designkit.rules.game import Bot, Game, Move, View
from designkit.rules.piles import deal_round
from designkit.rules.rule import rule
from designkit.rules.state import Outcome
from designkit.sheets.components import Column, Components, Schema

CANDIES = Schema(
    Column("colour", aliases=("color",), unique=True), Column("paint"), Column("symbol", among=tuple(SYMBOLS))
)
ADVICE: Advice = {
    "restock": ("turn", "Restock after each turn: a round's restock leaves later seats a fridge with nothing to swap."),
    "start_passes": (True, "Pass the start on each round: whoever follows the leftovers nearly always wins."),
    "restock_takes_last": (
        True,
        "Let the restock take a last candy, and win: otherwise games stall with one in each bowl.",
    ),
}


class Fridge(Game[FridgeState]):
    """Players race to empty their own bowl of candies into a shared bowl, the fridge."""

    players: int = rule(2, "Seats at the table", between=(2, 4), group="The game")
    leftovers: bool = rule(
        True,
        "After each round, everyone eats a blind candy and adds one",
        why="The designer wonders whether it can be scrapped.",
        group="The game",
    )
    restock: str = rule(
        "round",
        "When players top the fridge up with blind candies",
        among=("round", "turn", "none"),
        mark="repaired",
        written="none",
        why="As written nothing replaces the bite, so the fridge runs dry and nobody can win.",
        group="The game",
    )
    restock_takes_last: bool = guess(
        False,
        "A restock may take a player's last candy, which wins",
        "The write-up bars the last candy only in leftovers.",
        "The game",
    )
    start_passes: bool = guess(
        False,
        "Each round is started by the next seat",
        "The write-up has one first player. This is ours, to level the seats.",
        "The game",
        mark="stated",
    )
    open_bowls: bool = guess(
        True, "Everyone sees the colours in every bowl", "The write-up allows bowls, bags and hats.", "The game"
    )
    capacity: int = rule(10, "Candies that the fridge holds", between=(3, 30), group="The game")
    bags_per_player: int = rule(2, "Bags of candy for each player", between=(1, 6), group="Candy")
    candies_per_bag: int = assumed(
        55, "Candies in a bag", "The write-up asks for regular-sized bags.", "Candy", between=(2, 150)
    )
    colours: int = assumed(
        5,
        "Colours of candy, in equal numbers",
        "The write-up gives no number. It requires red among them, and then never uses it.",
        "Candy",
        between=(2, 8),
    )
    add_without_eating: bool = assumed(
        False,
        "In leftovers, those who found the fridge empty add a candy too",
        "The write-up does not foresee an empty fridge.",
        "A turn",
    )
    mixed_swap: bool = assumed(
        False,
        "A swap may put in a mix of colours",
        "The replacements are of a different colour, which can mean one colour or any.",
        "A turn",
    )
    bite_after_exchange: bool = assumed(
        True,
        "A player who could not swap still bites",
        "The bite follows the turn's action, which may or may not take in an exchange or a pass.",
        "A turn",
    )
    candies: Components = rule(
        asset("data", "fridge", "candies.csv"),
        "The colours' names and looks",
        mark="assumed",
        why="Any bag of same-shaped candies will do.",
        read=CANDIES,
        face=False,
        group="Candy",
    )

    @classmethod
    def recommended(cls, **values: Any) -> Self:
        """The version that we would hand back to its designer. `values` are further rules, such as `players`."""
        three = {
            "candies_per_bag": (
                53,
                "With three, count 53 to a bag: with 55, the last round tends to fall to the third seat.",
            )
        }
        return advised(cls, {**ADVICE, **three} if cls(**values).players == 3 else ADVICE, values)

    def check_rules(self) -> None:
        for row in self.candies:
            if not re.fullmatch("#[0-9a-fA-F]{6}", row["paint"]):
                raise row.fault("paint", f'"{row["paint"]}" is not a colour written like #d9382f.')
        if self.colours > len(self.candies):
            raise RuleError(f"colours is {self.colours}, but the table of candies has only {len(self.candies)}.")
        if self.total_candies < self.capacity + self.players:
            raise RuleError(
                f"{self.total_candies} candies cannot fill a fridge of {self.capacity} and leave one for each player. "
                "Raise candies_per_bag or lower capacity."
            )

    @cached_property
    def colour_names(self) -> tuple[str, ...]:
        return tuple(row["colour"].lower() for row in self.candies)[: self.colours]

    @property
    def total_candies(self) -> int:
        return self.players * self.bags_per_player * self.candies_per_bag

    def setup(self, dealer: Dealer) -> FridgeState:
        names = self.colour_names
        pool = list(names * self.total_candies)[: self.total_candies]
        handfuls = deal_round(dealer, pool, self.players, keep=self.capacity)
        bowls = [{colour: handful.count(colour) for colour in names} for handful in handfuls]
        kind = FridgeState if self.open_bowls else ClosedBowlsState
        return kind(fridge={colour: pool.count(colour) for colour in names}, bowls=bowls)

    def moves(self, state: FridgeState) -> list[Move]:
        bowl = state.bowls[state.seat]
        if state.phase == "bite":
            return [("bite", colour) for colour, count in state.fridge.items() if count]
        if state.phase == "replace":
            return [("add", colour) for colour, count in bowl.items() if count and colour != state.swapped_colour]
        return self.swaps(state.fridge, bowl) or [*self.exchanges(state.fridge, bowl), ("pass",)]

    def barred(self, fridge: Candies) -> list[str]:
        """The most plentiful colour, and all that tie with it."""
        most = max(fridge.values())
        return [colour for colour, count in fridge.items() if count == most]

    def swaps(self, fridge: Candies, bowl: Candies) -> list[Move]:
        barred = self.barred(fridge)
        edible = [(colour, count) for colour, count in fridge.items() if count and colour not in barred]
        if self.mixed_swap:
            return [("swap", eaten) for eaten, count in edible if sum(bowl.values()) - bowl[eaten] >= count]
        held = bowl.items()
        return [
            ("swap", eaten, given)
            for eaten, count in edible
            for given, have in held
            if have >= count and given != eaten
        ]

    def exchanges(self, fridge: Candies, bowl: Candies) -> list[Move]:
        return [
            ("exchange", given, taken)
            for given in bowl
            if bowl[given]
            for taken in fridge
            if fridge[taken] and taken != given
        ]

    def play(self, state: FridgeState, move: Move, dealer: Dealer) -> None:
        action = move[0]
        if action == "bite":
            self.bite(state, move[1], dealer)
            self.finish_turn(state, dealer)
        elif action == "swap":
            self.eat_colour(state, move[1], dealer)
            if not self.mixed_swap:
                self.replace(state, move[2], state.to_replace, dealer)
        elif action == "add":
            self.replace(state, move[1], 1, dealer)
        else:
            state.turns_without_a_swap += 1
            if action == "exchange":
                self.exchange(state, move[1], move[2], dealer)
            if self.bite_after_exchange and any(state.fridge.values()):
                state.phase = "bite"
            else:
                self.finish_turn(state, dealer)

    def eat_colour(self, state: FridgeState, colour: str, dealer: Dealer) -> None:
        """The first half of a swap."""
        state.phase, state.swapped_colour, state.to_replace = "replace", colour, state.fridge[colour]
        state.eaten += state.fridge[colour]
        state.fridge[colour] = 0
        state.swaps += 1

    def replace(self, state: FridgeState, colour: str, count: int, dealer: Dealer) -> None:
        """The second half, which wins at once if it empties the bowl."""
        bowl = state.bowls[state.seat]
        bowl[colour] -= count
        state.fridge[colour] += count
        state.to_replace -= count
        if not state.to_replace:
            state.phase, state.swapped_colour = "bite", None
            if self.is_winning_bowl(bowl):
                state.outcome = Outcome("emptied", [state.seat], self.standing(state))

    def is_winning_bowl(self, bowl: Candies) -> bool:
        return not any(bowl.values())

    def exchange(self, state: FridgeState, given: str, taken: str, dealer: Dealer) -> None:
        bowl = state.bowls[state.seat]
        bowl[given] -= 1
        state.fridge[given] += 1
        state.fridge[taken] -= 1
        bowl[taken] += 1

    def bite(self, state: FridgeState, colour: str, dealer: Dealer) -> None:
        state.fridge[colour] -= 1
        state.eaten += 1

    def finish_turn(self, state: FridgeState, dealer: Dealer) -> None:
        state.phase = "swap"
        self.tend_the_fridge(state, dealer)
        if self.restock_takes_last and (
            emptied := [seat for seat, bowl in enumerate(state.bowls) if not any(bowl.values())]
        ):
            state.outcome = Outcome("emptied", emptied, self.standing(state))
        elif self.is_stalemate(state):
            state.outcome = Outcome("stalemate", scores=self.standing(state))
        else:
            self.end_turn(state)

    def tend_the_fridge(self, state: FridgeState, dealer: Dealer) -> None:
        """All that happens between one turn and the next."""
        if self.restock == "turn" and (colour := self.restock_one(state, state.seat, dealer)):
            dealer.announce("restock", seat=state.seat, added=[colour])
        if self.round_is_over(state):
            self.end_round(state, dealer)

    def round_is_over(self, state: FridgeState) -> bool:
        return self.place_in_round(state) == self.players - 1

    def place_in_round(self, state: FridgeState) -> int:
        return (state.turn - 1) % self.players if self.start_passes else state.seat

    def end_turn(self, state: FridgeState) -> None:
        state.seat = (state.seat + 1 + (self.start_passes and self.round_is_over(state))) % self.players
        state.turn += 1

    def end_round(self, state: FridgeState, dealer: Dealer) -> None:
        if self.leftovers:
            self.eat_leftovers(state, dealer)
        if self.restock == "round":
            self.refill(state, dealer)

    def eat_leftovers(self, state: FridgeState, dealer: Dealer) -> None:
        eaten = [dealer.draw(state.fridge) for _ in range(min(self.players, sum(state.fridge.values())))]
        state.eaten += len(eaten)
        adders = range(self.players if self.add_without_eating else len(eaten))
        added = [colour for seat in adders if (colour := self.add_blind(state, seat, dealer))]
        dealer.announce("leftovers", eaten=eaten, added=added)

    def refill(self, state: FridgeState, dealer: Dealer) -> None:
        added: list[str] = []
        room, seat, refusals = self.capacity - sum(state.fridge.values()), 0, 0
        while len(added) < room and refusals < self.players:
            if colour := self.restock_one(state, seat, dealer):
                added.append(colour)
                room *= any(state.bowls[seat].values())  # The first bowl to empty has won.
            refusals = 0 if colour else refusals + 1
            seat = (seat + 1) % self.players
        if added:
            dealer.announce("restock", added=added)

    def restock_one(self, state: FridgeState, seat: int, dealer: Dealer) -> str | None:
        bowl = state.bowls[seat]
        if not self.restock_takes_last or sum(bowl.values()) != 1 or sum(state.fridge.values()) >= self.capacity:
            return self.add_blind(state, seat, dealer)
        state.fridge[colour := dealer.draw(bowl)] += 1
        return colour

    def add_blind(self, state: FridgeState, seat: int, dealer: Dealer) -> str | None:
        """Nobody adds their last candy, nor adds to a full fridge."""
        bowl = state.bowls[seat]
        if sum(bowl.values()) <= 1 or sum(state.fridge.values()) >= self.capacity:
            return None
        colour = dealer.draw(bowl)
        state.fridge[colour] += 1
        return colour

    def is_stalemate(self, state: FridgeState) -> bool:
        """The fridge holds too few for a swap, and no rule will add to it."""
        return sum(state.fridge.values()) < self.fewest_for_a_swap and not outlook.is_ever_restocked(self, state)

    @cached_property
    def fewest_for_a_swap(self) -> int:
        return outlook.fewest_for_a_swap(self)

    @cached_property
    def _foresight(self) -> schemer.Foresight:
        return schemer.Foresight(self)

    def standing(self, state: FridgeState) -> list[int]:
        """The score is minus the candies left in the bowl."""
        return [-sum(bowl.values()) for bowl in state.bowls]

    def metrics(self, state: FridgeState) -> dict[str, int]:
        return {"swaps": state.swaps, "turns_without_a_swap": state.turns_without_a_swap, "candies_eaten": state.eaten}

    def bots(self) -> Mapping[str, Bot]:
        return {"schemer": schemer.schemer, "tactician": bots.tactician, "careless": bots.careless}

    def tidy(self, state: FridgeState) -> None:
        """A colour that a poke leaves out has no candies."""
        none = dict.fromkeys(self.colour_names, 0)
        state.fridge, state.bowls = none | state.fridge, [none | bowl for bowl in state.bowls]

    def faults(self, state: FridgeState) -> Iterator[str]:
        if len(state.bowls) != self.players:
            yield f"There must be a bowl for each of the {self.players} seats, not {len(state.bowls)}."
        heaps = {"The fridge": state.fridge} | {
            f"{seat_name(seat)}'s bowl": bowl for seat, bowl in enumerate(state.bowls)
        }
        for name, heap in heaps.items():
            for colour, count in heap.items():
                if colour not in self.colour_names:
                    yield f'{name} holds "{colour}", which is not in play. {suggest(colour, self.colour_names)}'
                if count < 0:
                    yield f"{name} cannot hold {count} {colour} candies."
            if len(heap) < self.colours:
                yield f"{name} was dealt from {len(heap)} colours, not {self.colours}."
            if heap is not state.fridge and not any(heap.values()) and state.outcome is None:
                yield f"{name} is empty, so the game would be over. Leave at least one candy in it."
        if (held := sum(state.fridge.values()) + state.to_replace) > self.capacity:
            yield f"The fridge would hold {held} candies, but its capacity is {self.capacity}."
        if state.phase == "bite" and not any(state.fridge.values()):
            yield 'There is nothing to bite in an empty fridge. Set phase to "swap" as well.'
        if min(state.eaten, state.to_replace) < 0 or (state.phase == "replace") != (state.to_replace > 0):
            yield 'Counts cannot be negative, and to_replace is above 0 in the "replace" phase alone.'
        bowl = state.bowls[state.seat]
        if state.to_replace > sum(bowl.values()) - bowl.get(state.swapped_colour or "", 0):
            yield f"{seat_name(state.seat)} has too few candies to finish the swap."

    def label(self, state: FridgeState, move: Move) -> str:
        match move:
            case ("swap", eaten, *given):
                return f"Swap {state.fridge[eaten]} {eaten} for {given[0] if given else 'a mix'}"
            case ("exchange", given, taken):
                return f"Give {given}, take {taken}"
        return super().label(state, move)

    def public_label(self, state: FridgeState, move: Move) -> str:
        """Every move is made in the open."""
        return self.label(state, move)

    def one_action(self, before: FridgeState, moves: Sequence[Move], after: FridgeState) -> str | None:
        if moves[0][0] == "swap" and all(move[0] == "add" for move in moves[1:]):
            return f"Swap {before.fridge[moves[0][1]]} {moves[0][1]} for {listed(move[1] for move in moves[1:])}"
        return None

    def prompt(self, state: FridgeState) -> str:
        if state.phase == "bite":
            return "Bite: click a candy in the fridge to eat it."
        if state.phase == "replace":
            return f"Put in {counted(state.to_replace, 'more candy', 'more candies')} from your bowl."
        if not self.swaps(state.fridge, state.bowls[state.seat]):
            return "No swap is possible. Exchange one candy, or pass."
        return "Swap: click a colour in the fridge to eat, then one in your bowl to replace it."

    def describe(self, event: Event) -> str | None:
        added = listed(event.details.get("added", ())) or "nothing"
        if event.kind == "leftovers":
            return f"Leftovers: the table eats {listed(event.details['eaten']) or 'nothing'}, and adds {added}."
        return f"Restock: {added}." if event.kind == "restock" else super().describe(event)

    def board(self, state: FridgeState, view: View) -> str:
        return board.draw(self, state, view)

    def how_to_play(self) -> Iterable[str]:
        return printed.steps(self)

    def printables(self) -> Iterable[Any]:
        return printed.sheets(self)
