"""Moves, prompts and events in plain words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from designkit.base.words import capital, counted, plain, seat_name
from designkit.games.on_the_turn.state import OnTheTurnState
from designkit.rules.dealer import Event
from designkit.rules.game import Move

if TYPE_CHECKING:
    from designkit.games.on_the_turn.game import OnTheTurn

PROMPTS = {
    "shop": "Shop: click one of the tiles after your trolley.",
    "rotate": "Click which way round it goes in.",
    "cook": "Cook: click a recipe, to take all that it lacks from the fridge.",
    "take": "The fridge has several. Click the one to take.",
    "recipe": "Dish done! Click a new recipe.",
}


def label(game: "OnTheTurn", state: OnTheTurnState, move: Move) -> str:
    match move:
        case ("take", name, owner):
            tile = next(tile for tile in game.copies(state, name) if tile.seat == owner)
            return f"Take {seat_name(owner)}'s {name} ({'on the turn' if game.is_on_the_turn(tile) else 'off' if tile.off else 'fresh'})"
        case ("turn", turned):
            return ("As printed", "A quarter turn", "A half turn", "Three quarters")[turned]
        case ("recipe", name):
            return f"Start {name}"
    return capital(plain(move))


def one_action(game: "OnTheTurn", before: OnTheTurnState, moves: Sequence[Move], after: OnTheTurnState) -> str | None:
    """Which way a tile goes in is part of buying it, and which copies to take is part of cooking."""
    follows = {"buy": "turn", "cook": "take"}.get(moves[0][0])
    return game.label(before, moves[0]) if all(move[0] == follows for move in moves[1:]) else None


def describe(event: Event) -> str | None:
    facts = event.details
    match event.kind:
        case "take":
            whose = "their own" if facts["owner"] == event.seat else f"{seat_name(facts['owner'])}'s"
            return f"Takes {whose} {facts['ingredient']}, {'flipped to ' * facts['flipped']}{'off' if facts['off'] else 'fresh'}."
        case "finish":
            return f"{facts['recipe']} is served, for {counted(facts['points'], 'point')}."
        case "bin":
            return f"{seat_name(event.seat or 0)}'s {facts['ingredient']} falls into the bin."
        case "sink":
            return "The bin is full." if facts["stuck"] else "Everything has sunk a shelf, and the wok passes."
    return None
