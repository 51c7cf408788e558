"""Whether a game can still be won, found by trying the rules, so that it holds for house rules too."""

from collections import Counter
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

from designkit.base.errors import DrawError
from designkit.games.fridge.state import FridgeState
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer

if TYPE_CHECKING:
    from designkit.games.fridge.game import Fridge

_FULLEST_TRIED = 8
_ROUNDS_TRIED = 6


def fewest_for_a_swap(game: "Fridge") -> int:
    """With fewer candies than this in the fridge, whatever their colours, even a full bowl has no swap."""
    empty, bowl = dict.fromkeys(game.colour_names, 0), dict.fromkeys(game.colour_names, game.capacity)
    for held in range(1, _FULLEST_TRIED + 1):
        fridges = (empty | Counter(candies) for candies in combinations_with_replacement(game.colour_names, held))
        if any(game.swaps(fridge, bowl) for fridge in fridges):
            return held
    return _FULLEST_TRIED + 1


def is_ever_restocked(game: "Fridge", state: FridgeState) -> bool:
    """Whether anyone would put a candy into the fridge in the next few rounds, were it empty."""
    trial, dealer = state.copy(), SeededDealer(stream(b"outlook", 0, state.turn))
    trial.fridge = dict.fromkeys(state.fridge, 0)
    for _ in range(_ROUNDS_TRIED * game.players):
        try:
            game.tend_the_fridge(trial, dealer)
        except DrawError:  # A house rule that never meets an empty fridge: the trial shows nothing, so play goes on.
            return True
        if trial.bowls != state.bowls or any(trial.fridge.values()):
            return True
        game.end_turn(trial)
    return False
