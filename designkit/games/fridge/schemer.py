"""The schemer, who looks several turns ahead."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from designkit.bots.simple import best, scratch_dealer
from designkit.games.fridge import bots
from designkit.games.fridge.state import Candies, FridgeState
from designkit.rules.game import Move

if TYPE_CHECKING:
    from designkit.games.fridge.game import Fridge

Heaps = tuple[int, ...]
"""The fridge's counts in order of size. While bowls are full, which colour is which does not matter."""
Shed = list[float]
_TURNS_AHEAD, _SAMPLES, _LARGEST_FRIDGE, _PLENTY = 4, 40, 14, 99


class Weights(NamedTuple):
    """Found by benchmarks/tune_bots.py."""

    foresight: float = 0.83
    threat: float = 1.34
    late_threat: float = 1.1
    late_foresight: float = 0.2
    clutter: float = 0.65
    unevenness: float = 0.09
    last_heap: float = -0.12
    endgame: float = 18.27
    stuck: float = -2.23
    """The cost of each candy held of the fridge's commonest colour."""
    variety: float = -0.0


WEIGHTS = Weights()


class Foresight:
    """What each seat will shed from a fridge, if all play well and no bowl runs short. It asks the game's own rules.

    Seats go here by their place in the round.
    """

    def __init__(self, game: "Fridge") -> None:
        self.game = game
        self._stirs: dict[tuple[Heaps, int], list[tuple[Heaps, float]]] = {}
        self._bitten: dict[tuple[Heaps, int, int], Shed] = {}

    def _position(self, heaps: Heaps, seat: int) -> FridgeState:
        names = self.game.colour_names
        bowls = [dict.fromkeys(names, _PLENTY) for _ in range(self.game.players)]
        return FridgeState(fridge=dict(zip(names, heaps, strict=True)), bowls=bowls, seat=seat, turn=seat + 1)

    def _stirred(self, heaps: Heaps, seat: int) -> list[tuple[Heaps, float]]:
        if (heaps, seat) not in self._stirs:
            dealer, found = scratch_dealer(Random(str(heaps))), Counter[Heaps]()
            for _ in range(_SAMPLES):
                self.game.tend_the_fridge(state := self._position(heaps, seat), dealer)
                found[heaps_of(state.fridge)] += 1
            self._stirs[heaps, seat] = [(after, times / _SAMPLES) for after, times in found.items()]
        return self._stirs[heaps, seat]

    def after_the_bite(self, heaps: Heaps, seat: int, turns: int = _TURNS_AHEAD) -> Shed:
        if (key := (heaps, seat, turns)) not in self._bitten:
            following = (seat + 1) % self.game.players
            shift = self.game.start_passes and not following
            futures = [
                (self._turn(after, following, turns), chance) for after, chance in self._stirred(heaps, seat) if turns
            ]
            self._bitten[key] = [
                sum(shed[each - shift] * chance for shed, chance in futures) for each in range(self.game.players)
            ]
        return self._bitten[key]

    def _turn(self, heaps: Heaps, seat: int, turns: int) -> Shed:
        if (key := (heaps, -1 - seat, turns)) not in self._bitten:
            state, options = self._position(heaps, seat), []
            fridge = state.fridge
            swapped = {
                (fridge[eaten], heaps_of(fridge | {eaten: 0, given: fridge[given] + fridge[eaten]}))
                for _, eaten, given in self.game.swaps(fridge, state.bowls[seat])
            }
            exchanged = (
                (0, heaps_of(fridge | {given: fridge[given] + 1, taken: fridge[taken] - 1}))
                for _, given, taken in self.game.exchanges(fridge, state.bowls[seat])
            )
            for count, after in sorted(swapped or {(0, heaps), *exchanged}):
                bites = {
                    tuple(sorted(heap - (at == bite) for at, heap in enumerate(after)))
                    for bite, size in enumerate(after)
                    if size
                }
                for bitten in sorted(bites) or [after]:
                    options.append(shed := list(self.after_the_bite(bitten, seat, turns - 1)))
                    shed[seat] += count
            self._bitten[key] = max(options, key=lambda shed: lead(shed, seat))
        return self._bitten[key]


def heaps_of(fridge: Candies) -> Heaps:
    return tuple(sorted(fridge.values()))


def lead(shed: Shed, seat: int) -> float:
    return shed[seat] - (sum(shed) - shed[seat]) / (len(shed) - 1)


def schemer(game: "Fridge", state: FridgeState, moves: Sequence[Move], rng: Random, weights: Weights = WEIGHTS) -> Move:
    """Bites to starve the next seat and to feed its own next turn."""
    if len(moves) == 1 or game.mixed_swap or game.capacity > _LARGEST_FRIDGE:
        return bots.tactician(game, state, moves, rng)
    trial, seat = bots._Trial(game, state, rng), game.place_in_round(state)
    is_late = trial.rival_holds < weights.endgame
    foresight, threat = (
        (weights.late_foresight, weights.late_threat) if is_late else (weights.foresight, weights.threat)
    )
    is_short = min(trial.rival.values()) < 4

    def biting(fridge: Candies, colour: str) -> float:
        ahead = lead(game._foresight.after_the_bite(heaps_of(fridge | {colour: fridge[colour] - 1}), seat), seat)
        return foresight * ahead - (threat * trial.threat(fridge, colour) if is_short else 0)

    def swapping(move: Move) -> float:
        fridge, bowl = trial.after(move)
        if (left := sum(bowl.values())) <= (game.restock_takes_last and game.restock == "turn"):
            return bots.WIN - left
        worth = max((biting(fridge, colour) for colour in fridge if fridge[colour]), default=0) - left
        worth -= weights.stuck * bowl[max(fridge, key=fridge.__getitem__)] / max(4, left) * 4
        if left >= weights.endgame:
            return (
                worth
                - weights.variety * sum(map(bool, bowl.values()))
                - weights.unevenness * sum(count * count for count in bowl.values()) / left
            )
        return (
            worth
            - weights.clutter * sum(map(bool, bowl.values()))
            - weights.last_heap * min(filter(None, bowl.values()))
        )

    return best(moves, (lambda move: biting(state.fridge, move[1])) if state.phase == "bite" else swapping, rng)
