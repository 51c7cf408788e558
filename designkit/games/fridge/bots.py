"""Fridge's own bots. Both swap well; only the tactician also bites well, so the two measure the bite."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from designkit.bots.simple import best
from designkit.core.game import Move
from designkit.games.fridge.state import Candies, FridgeState

if TYPE_CHECKING:
    from designkit.games.fridge.game import Fridge

WIN = 100.0
ENDGAME = 12


def _best_swap(game: "Fridge", fridge: Candies, bowl: Candies) -> float:
    """What a player could make of this fridge: the candies they would shed, or the game."""
    sizes = {fridge[move[1]] for move in game.swaps(fridge, bowl)}
    return WIN / 2 if sum(bowl.values()) in sizes else max(sizes, default=0)


def _threat(game: "Fridge", state: FridgeState, fridge: Candies, bite: str) -> float:
    """What the next seat could do after this bite."""
    following = (state.seat + 1) % game.players
    threat = _best_swap(game, fridge | {bite: fridge[bite] - 1}, state.bowls[following])
    # Blind draws stir the fridge between rounds, so the last seat's bite counts for less.
    return threat if following else threat / 2


def _after(state: FridgeState, move: Move) -> tuple[Candies, Candies]:
    fridge, bowl = dict(state.fridge), dict(state.bowls[state.seat])
    match move:
        case ("swap", eaten, *given):
            for _ in range(fridge[eaten]):
                colour = given[0] if given else min((c for c in bowl if bowl[c] and c != eaten), key=bowl.__getitem__)
                bowl[colour] -= 1
                fridge[colour] += 1
            fridge[eaten] = 0
        case ("add", given, *_) | ("exchange", given, _):
            bowl[given] -= 1
            fridge[given] += 1
            for taken in move[2:]:
                fridge[taken] -= 1
                bowl[taken] += 1
    return fridge, bowl


def _action_worth(game: "Fridge", state: FridgeState, move: Move) -> float:
    fridge, bowl = _after(state, move)
    left = sum(bowl.values())
    if not left:
        return WIN
    # The last swap must be of one colour, so near the end each colour still held is a turn's delay.
    clutter = sum(map(bool, bowl.values())) * (1.0 if left < ENDGAME else 0.1)
    threat = min((_threat(game, state, fridge, colour) for colour in fridge if fridge[colour]), default=0)
    return -left - clutter - 0.8 * threat


def tactician(game: "Fridge", state: FridgeState, moves: Sequence[Move], rng: Random) -> Move:
    """Sheds all it can, leaves the next seat the least, and works towards a bowl of one colour."""
    if state.phase == "bite":
        return best(moves, lambda move: -_threat(game, state, state.fridge, move[1]), rng)
    return best(moves, lambda move: _action_worth(game, state, move), rng)


def careless(game: "Fridge", state: FridgeState, moves: Sequence[Move], rng: Random) -> Move:
    """Swaps as the tactician does, and bites at random."""
    return rng.choice(moves) if state.phase == "bite" else tactician(game, state, moves, rng)
