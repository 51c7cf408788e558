"""The planner. It reads its own hand and the table, and nothing else."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Any

from designkit.bots import never_peeks
from designkit.games.candyland.land import RANK, Ruler
from designkit.games.candyland.state import Battle
from designkit.games.candyland.state import CandylandState as State
from designkit.rules.game import Move

if TYPE_CHECKING:
    from designkit.games.candyland.game import Candyland

SPACES_A_TURN = 7


@never_peeks
def planner(game: "Candyland", state: State, moves: Sequence[Move], rng: Random) -> Move:
    """Keeps high cards for the next ruler, aims for shortcuts, and weighs an alliance against a slot."""
    if len(moves) == 1:
        return moves[0]
    if state.phase == "second slot":
        return max(moves, key=lambda move: RANK[move[1]])
    if state.phase in ("ruler", "licorice"):
        slot, hand = _slot_worth(game, state), state.hands[state.seat]
        turns_lost = {
            "ally": 0.0,
            "wait": 1.0,
            "yield": slot - 1,
            "fight": _battle_turns(game, state, game.facing(state), hand) - slot,
        }
        return min(moves, key=lambda move: turns_lost[move[0]])
    if battle := game.battle_of(state, state.seat):
        return _in_battle(game, state, battle, moves)
    unmet = _ahead(game, state, -1)
    plays = [move for move in moves if move[0] == "play"] or moves
    return max(plays, key=lambda move: _card_worth(game, state, move[1], unmet))


def _ahead(game: "Candyland", state: State, space: int) -> list[Ruler]:
    """The rulers who would stop a walk from here to the castle."""
    rulers, castle = [], game.land.castle
    while (ruler := game.gate_before(state, space, castle, None)) and ruler.space > space:
        rulers.append(ruler)
        space = ruler.space
    return rulers


def _slot_worth(game: "Candyland", state: State) -> float:
    """The turns that one more card slot should save, in the battles to come and on the road."""
    space = state.pawns[state.seat]
    slots = sum(len(game.slots_of(ruler)) for ruler in _ahead(game, state, space))
    return (0.5 * slots + 0.01 * (game.land.castle - space)) / game.draw_limit(state, state.seat) ** 1.5


def _battle_turns(game: "Candyland", state: State, ruler: Ruler, hand: Sequence[str]) -> float:
    """One turn, and about as many more as it takes to draw what the hand cannot beat."""
    slots, cards = game.slots_of(ruler), game.land.cards
    for card in sorted(hand, key=lambda card: RANK.get(cards[card].colour or "", 9)):
        for slot in list(filter(game.beaten_by[card].__contains__, slots))[-1 - cards[card].double :]:
            slots.remove(slot)
    return 1 + _draws_to_beat(*slots) / game.draw_limit(state, state.seat)


@lru_cache(maxsize=4096)
def _draws_to_beat(*slots: str) -> float:
    return max(
        [1.1 * len(slots), *(6 / (6.5 - RANK[slot]) + 0.8 * above for above, slot in enumerate(reversed(slots)))]
    )


def _card_worth(game: "Candyland", state: State, card: str, unmet: list[Ruler]) -> float:
    """Where the card gets to, less the battles still to come with what is left in the hand, in spaces."""
    land, start, hand = game.land, state.pawns[state.seat], list(state.hands[state.seat])
    hand.remove(card)
    end = game.destination(start, card)
    gate = game.gate_before(state, start, end, card)
    if gate and game.ally_card(gate) not in (card, *hand):
        end, passed = gate.space, gate.space - 1
    else:
        end = passed = game.shortcut_ends.get(end, end) if game.shortcuts_skip_rulers else end
    rulers = [ruler for ruler in unmet if ruler.space > passed]
    if end == land.castle and not rulers:
        return 1e6
    turns = 1.0 * (end in land.licorice) + 4.0 * (land.hazards.get(end) == "sticky")
    for place, ruler in enumerate(rulers):
        if game.ally_card(ruler) in hand:
            turns += 0.5
        else:
            near = max(0.0, 1 - (ruler.space - end) / 30) if place == 0 else 0.0
            unarmed = 1 + 0.3 * len(ruler.slots)
            turns += (
                unarmed + near * 0.6 * (_battle_turns(game, state, ruler, hand) - _battle_turns(game, state, ruler, ()))
                if near
                else unarmed
            )
    return end - SPACES_A_TURN * turns


def _strike(
    game: "Candyland",
    battle: Battle,
    hand: Sequence[str],
    moves: Sequence[Move],
    allies: Any,
    keeps_doubles: bool = False,
) -> Move:
    """The weakest card goes first, on the highest slot that it can beat. None if it has no card to spend."""
    cards, is_forced = game.land.cards, len(hand) == 1 or battle.standing == ["purple"]

    def cost(move: Move) -> tuple[int, ...]:
        card = cards[move[1]]
        return keeps_doubles and card.double, RANK.get(card.colour or "", 9), not card.double, -RANK[move[2]]

    return min(
        (move for move in moves if move[0] == "beat" and (is_forced or move[1] not in allies)), key=cost, default=None
    )


def _in_battle(game: "Candyland", state: State, battle: Battle, moves: Sequence[Move]) -> Move:
    cards, hand = game.land.cards, state.hands[state.seat]
    allies = {game.ally_card(ruler) for ruler in _ahead(game, state, battle.space) if len(ruler.slots) > 3}
    if strike := _strike(game, battle, hand, moves, allies):
        return strike
    room = game.hand_limit(state, state.seat) - len(hand)
    spare = [card for card in hand if card not in allies] or hand[: room == 0]
    if spare and room < game.draw_limit(state, state.seat):
        return "discard", min(spare, key=lambda card: (cards[card].double, RANK.get(cards[card].colour or "", 9)))
    return ("done",)
