"""Fridge on paper: its rules in words, the fridge, the bowls, and counters for those with no candy."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from designkit import draw as d
from designkit.base.words import seat_name
from designkit.games.fridge import board
from designkit.games.fridge.state import FridgeState

if TYPE_CHECKING:
    from designkit.games.fridge.game import Fridge


def steps(game: "Fridge") -> Iterator[str]:
    yield (
        f"Mix {game.total_candies} candies of {game.colours} colours. Draw them blind in turn into your own bowls, "
        f"until {game.capacity} are left. Those are the fridge. "
        + ("Keep your bowl in view. " if game.open_bowls else "Keep your colours hidden, but not how many you have. ")
        + "Seat 1 starts, and play passes left. A turn is a swap and then a bite."
    )
    if game.start_passes:
        yield "A round is a turn each. Each new round is started by the player to the left of the last round's first."
    last = ". If it is your last, you win" if game.restock_takes_last else ", but never your last"
    given = "of any other colours" if game.mixed_swap else "of one other colour"
    yield (
        f"Swap: eat all of one colour in the fridge, and put in as many {given} from your bowl. "
        "The most plentiful colour, and any that tie with it, cannot be eaten. If you can swap, you must."
    )
    yield "If you cannot swap, you may give one candy and take one of another colour, or pass."
    yield f"Bite: eat any one candy from the fridge, unless it is empty{'' if game.bite_after_exchange else ' or you did not swap'}."
    if game.restock == "turn":
        yield f"Then add a blind candy from your bowl if there is room{last}."
    if game.leftovers:
        adders = "everyone" if game.add_without_eating else "everyone who ate"
        eating = "After each round, everyone from Seat 1 on eats a blind candy from the fridge."
        yield f"{eating} Then {adders} adds one blind, if there is room, but never their last."
    if game.restock == "round":
        yield f"Last in each round, from Seat 1 on and round again until the fridge is full, add one blind candy{last}."
    yield "Whoever empties their bowl with a swap wins at once. If no swap can ever be made again, nobody wins."


def sheets(game: "Fridge") -> Iterator[d.Sheet]:
    looks, empty = board.looks_of(game), dict.fromkeys(game.colour_names, 0)
    fridge = board.fridge(game, FridgeState(fridge=empty, bowls=[]), looks, {}, None, counts=False)
    yield d.Sheet("The fridge", [d.Piece(fridge, board.FRIDGE_WIDTH + 32, board.HEIGHT)], 0.52)
    bowls = [
        d.Piece(
            [board.heap(empty, seat, looks, (90, 88), 86), d.text(90, 88, seat_name(seat), 16, bold=True)], 180, 180
        )
        for seat in range(game.players)
    ]
    yield d.Sheet("Bowls", bowls, 0.5, "A real bowl or bag is better for drawing blind.")
    candies = Counter((game.colour_names * game.total_candies)[: game.total_candies])
    counters = [d.Piece(board.candy(15, 14.2, 13, looks[colour]), 30, 30, count) for colour, count in candies.items()]
    yield d.Sheet("Candies", counters, 0.4, "Only if you have no real ones.")
