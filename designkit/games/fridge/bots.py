"""Fridge's own bots. Both swap well; only the tactician also bites well, so the two measure the bite."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from designkit.bots.simple import best, scratch_dealer
from designkit.games.fridge.state import Candies, FridgeState
from designkit.rules.game import Move

if TYPE_CHECKING:
    from designkit.games.fridge.game import Fridge

WIN = 100.0
ENDGAME = 12


class _Trial:
    """Moves tried out by the game's own rules, on a spare position."""

    def __init__(self, game: "Fridge", state: FridgeState, rng: Random) -> None:
        self.game, self.state, self.spare, self.dealer = game, state, state.copy(), scratch_dealer(rng)
        following = (state.seat + 1) % game.players
        self.rival = state.bowls[following]
        self.rival_holds = sum(self.rival.values())
        # Blind draws stir the fridge between rounds, so the last seat's bite counts for less.
        self.weight = 1.0 if game.place_in_round(state) < game.players - 1 else 0.0 if game.start_passes else 0.5

    def threat(self, fridge: Candies, bite: str) -> float:
        """What the next seat could make of the fridge after this bite: the candies they would shed, or the game."""
        self.spare.fridge = bitten = fridge.copy()
        self.game.bite(self.spare, bite, self.dealer)
        most = 0
        for swap in self.game.swaps(bitten, self.rival):
            if (size := bitten[swap[1]]) == self.rival_holds:
                return self.weight * WIN / 2
            if size > most:
                most = size
        return self.weight * most

    def after(self, move: Move) -> tuple[Candies, Candies]:
        game, state, spare, dealer = self.game, self.state, self.spare, self.dealer
        spare.fridge, spare.to_replace = state.fridge.copy(), state.to_replace
        spare.bowls[state.seat] = bowl = state.bowls[state.seat].copy()
        if move[0] == "swap":
            game.eat_colour(spare, move[1], dealer)
            if not game.mixed_swap:
                game.replace(spare, move[2], spare.to_replace, dealer)
            for _ in range(spare.to_replace):
                others = (colour for colour in bowl if bowl[colour] and colour != move[1])
                game.replace(spare, min(others, key=bowl.__getitem__, default=move[1]), 1, dealer)
        elif move[0] == "add":
            game.replace(spare, move[1], 1, dealer)
        elif move[0] == "exchange":
            game.exchange(spare, move[1], move[2], dealer)
        return spare.fridge, bowl

    def worth(self, move: Move) -> float:
        fridge, bowl = self.after(move)
        if self.game.is_winning_bowl(bowl):
            return WIN
        left = sum(bowl.values())
        # The last swap must be of one colour, so near the end each colour still held is a turn's delay.
        clutter = sum(map(bool, bowl.values())) * (1.0 if left < ENDGAME else 0.1)
        threats = [self.threat(fridge, colour) for colour in fridge if fridge[colour]]
        return -left - clutter - 0.8 * min(threats or [0])


def tactician(game: "Fridge", state: FridgeState, moves: Sequence[Move], rng: Random) -> Move:
    """Sheds all it can, leaves the next seat the least, and works towards a bowl of one colour."""
    if len(moves) == 1:
        return moves[0]
    trial = _Trial(game, state, rng)
    if state.phase == "bite":
        return best(moves, lambda move: -trial.threat(state.fridge, move[1]), rng)
    return best(moves, trial.worth, rng)


def careless(game: "Fridge", state: FridgeState, moves: Sequence[Move], rng: Random) -> Move:
    """Swaps as the tactician does, and bites at random."""
    return rng.choice(moves) if state.phase == "bite" else tactician(game, state, moves, rng)
