"""The pathfinder: the planner's reckoning, corrected, and a card further ahead. It reads its own hand and the table."""

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from designkit.bots import never_peeks
from designkit.games.candyland import bots
from designkit.games.candyland.land import RANK, Ruler
from designkit.games.candyland.state import Battle
from designkit.games.candyland.state import CandylandState as State
from designkit.rules.game import Move

if TYPE_CHECKING:
    from designkit.games.candyland.game import Candyland


class Weights(NamedTuple):
    """Found by benchmarks/tune_bots.py. A card's are in spaces, and a meeting's in turns."""

    rank: float = 0.23
    picture: float = 0.15
    picture_ahead: float = 0.99
    double: float = 1.5
    next_card: float = -0.07
    next_shortcut: float = 0.36
    arrival: float = 7.11
    readiness: float = -0.09
    slot: float = 0.98
    fight: float = 0.32
    carried_on: float = 0.59
    yielding: float = -0.01
    keeps_allies_above: float = 0.54


WEIGHTS = Weights()


@never_peeks
def pathfinder(game: "Candyland", state: State, moves: Sequence[Move], rng: Random, weights: Weights = WEIGHTS) -> Move:
    """Lines up shortcuts and rulers two cards ahead, and spends every card that a battle can use."""
    if len(moves) == 1 or state.phase == "second slot":
        return bots.planner(game, state, moves, rng)
    if state.phase in ("ruler", "licorice"):
        slot = weights.slot * bots._slot_worth(game, state)
        turns_lost = {
            "ally": -weights.carried_on * (state.heading_for - state.pawns[state.seat]) * game.alliance_carries_on,
            "wait": 1.0,
            "yield": slot - 1 + weights.yielding,
            "fight": bots._battle_turns(game, state, game.facing(state), state.hands[state.seat])
            - slot
            + weights.fight,
        }
        return min(moves, key=lambda move: turns_lost[move[0]])
    if battle := game.battle_of(state, state.seat):
        return _in_battle(game, state, battle, moves, weights)
    unmet = bots._ahead(game, state, -1)
    return max(moves, key=lambda move: _card_worth(game, state, move, unmet, weights))


def _reach(game: "Candyland", state: State, start: int, card: str) -> tuple[int, Ruler | None]:
    end = game.destination(start, card)
    gate = game.gate_before(state, start, end, card)
    if not gate and end in game.shortcut_ends:
        far = game.shortcut_ends[end]
        gate, end = None if game.shortcuts_skip_rulers else game.gate_before(state, end, far, None), far
    return gate.space if gate else end, gate


def _card_worth(game: "Candyland", state: State, move: Move, unmet: list[Ruler], weights: Weights) -> float:
    card, start, rest = move[1], state.pawns[state.seat], list(state.hands[state.seat])
    if move[0] == "discard":  # Better only than going back.
        return (
            start - bots.SPACES_A_TURN * sum(1 + 0.3 * len(ruler.slots) for ruler in unmet if ruler.space > start) - 5
        )
    rest.remove(card)
    (colour, is_double), (end, gate) = game.land.cards[card], _reach(game, state, start, card)
    worth = bots._card_worth(game, state, card, unmet) - weights.double * is_double
    worth -= (
        weights.rank * RANK[colour]
        if colour
        else weights.picture + weights.picture_ahead * (game.land.pictures[card] > end)
    )
    if gate:
        return worth + weights.arrival - weights.readiness * bots._battle_turns(game, state, gate, rest)
    onward = max((_reach(game, state, end, other)[0] - end for other in rest), default=0)
    return worth + weights.next_card * max(3, min(12, onward)) + weights.next_shortcut * max(0, onward - 12)


def _in_battle(game: "Candyland", state: State, battle: Battle, moves: Sequence[Move], weights: Weights) -> Move:
    hand, ahead = state.hands[state.seat], bots._ahead(game, state, battle.space)
    allies = {game.ally_card(ruler) for ruler in ahead if len(ruler.slots) > weights.keeps_allies_above}
    # With one slot left, a double is worth more on the road.
    if strike := bots._strike(game, battle, hand, moves, allies, keeps_doubles=len(battle.standing) == 1):
        return strike
    spare = [card for card in hand if card not in allies]
    if game.battle_refills_hand and spare:
        return "discard", spare[0]
    return bots._in_battle(game, state, battle, moves)
