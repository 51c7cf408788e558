"""Kilns: worker placement, for three potters.

Each starts with two workers and 4 coins. In each of seven rounds the pit gains 3 clay, the bank 2 clay and the copse
2 wood, and the market is filled to three orders. Seats then take turns to place a worker until all are placed.
A space takes one worker a round, but for the odd jobs, which take any number.

    pit, bank, copse   Take all that has gathered there.
    wheel              Shape up to 4 clay into pots.
    bench              Shape up to 2.
    kiln               Burn 1 wood to fire up to 4 pots into wares.
    bonfire            Burn 2 wood to fire up to 3.
    market             Fill one order on show: hand in its wares, and take its coins.
    stall              Sell up to 2 wares for 3 coins each.
    school             Pay 4 coins for another worker from the next round on, up to four.
    gate               Take 1 coin, and go first in the next round.
    odd jobs           Take 1 coin.

The most coins win.
"""

from random import Random

import designkit as dk

ORDERS = {
    "cups": (2, 8),
    "bowls": (2, 9),
    "jugs": (3, 13),
    "plates": (3, 14),
    "lamps": (3, 15),
    "tiles": (4, 19),
    "urns": (4, 20),
    "basins": (5, 26),
    "chimneys": (5, 27),
    "fountain": (6, 34),
}
"""The wares that each takes, and the coins that it pays."""
GROWTH = {"pit": 3, "bank": 2, "copse": 2}
SHAPES = {"wheel": 4, "bench": 2}
FIRES = {"kiln": (1, 4), "bonfire": (2, 3)}
SCHOOL_FEE, MOST_WORKERS = 4, 4


class KilnsState(dk.PhasedState):
    deck: list[str] = dk.hidden(of="orders")
    market: list[str] = dk.shown("cards", of="orders", default=[])
    filled: list[list[str]] = dk.per_seat(of="orders")
    gathered: dict[str, int] = dk.shown()
    taken: dict[str, int] = dk.shown(default={})
    workers: list[int] = dk.per_seat()
    idle: list[int] = dk.per_seat()
    clay: list[int] = dk.per_seat()
    wood: list[int] = dk.per_seat()
    pots: list[int] = dk.per_seat()
    wares: list[int] = dk.per_seat()
    coins: list[int] = dk.per_seat()


class Kilns(dk.PhasedGame[KilnsState]):
    players = 3
    rounds: int = dk.rule(7, "Rounds in a game", between=(3, 10))
    phases = ("dawn", dk.Phase("place", "until all pass"), "dusk")

    def setup(self, dealer: dk.Dealer) -> KilnsState:
        state = KilnsState(
            deck=list(ORDERS),
            filled=[[] for _ in range(self.players)],
            gathered=dict.fromkeys(GROWTH, 0),
            workers=[2] * self.players,
            coins=[4] * self.players,
            **{name: [0] * self.players for name in ("idle", "clay", "wood", "pots", "wares")},
        )
        return self.start(state, dealer)

    def play_dawn(self, state: KilnsState, dealer: dk.Dealer) -> None:
        for space, growth in GROWTH.items():
            state.gathered[space] += growth
        state.market += dk.piles.deal(dealer, state.deck, 3 - len(state.market))
        state.taken, state.idle = {}, list(state.workers)

    def place_moves(self, state: KilnsState) -> list[str]:
        seat = state.seat
        if not state.idle[seat]:
            return []
        usable = {
            **dict.fromkeys(GROWTH, True),
            **dict.fromkeys(SHAPES, state.clay[seat]),
            **{space: state.pots[seat] and state.wood[seat] >= wood for space, (wood, _) in FIRES.items()},
            "market": self.sell_moves(state),
            "stall": state.wares[seat],
            "school": state.coins[seat] >= SCHOOL_FEE and state.workers[seat] < MOST_WORKERS,
            "gate": True,
        }
        return [space for space, can in usable.items() if can and space not in state.taken] + ["odd jobs"]

    def play_place(self, state: KilnsState, move: str, dealer: dk.Dealer) -> None:
        seat = state.seat
        state.idle[seat] -= 1
        if move != "odd jobs":
            state.taken[move] = seat
        if move in GROWTH:
            (state.wood if move == "copse" else state.clay)[seat] += state.gathered[move]
            state.gathered[move] = 0
        elif move in SHAPES:
            shaped = min(SHAPES[move], state.clay[seat])
            state.clay[seat] -= shaped
            state.pots[seat] += shaped
        elif move in FIRES:
            wood, room = FIRES[move]
            fired = min(room, state.pots[seat])
            state.wood[seat] -= wood
            state.pots[seat] -= fired
            state.wares[seat] += fired
        elif move == "market":
            state.ask("sell")
        elif move == "stall":
            sold = min(2, state.wares[seat])
            state.wares[seat] -= sold
            state.coins[seat] += 3 * sold
        elif move == "school":
            state.coins[seat] -= SCHOOL_FEE
            state.workers[seat] += 1
        else:
            state.coins[seat] += 1

    def sell_moves(self, state: KilnsState) -> list[str]:
        return [order for order in state.market if ORDERS[order][0] <= state.wares[state.seat]]

    def play_sell(self, state: KilnsState, move: str, dealer: dk.Dealer) -> None:
        wares, coins = ORDERS[move]
        state.wares[state.seat] -= wares
        state.coins[state.seat] += coins
        dk.piles.move(state.market, state.filled[state.seat], move)

    def play_dusk(self, state: KilnsState, dealer: dk.Dealer) -> None:
        state.first = state.taken.get("gate", state.first)
        if state.round == self.rounds:
            state.outcome = dk.Outcome.highest("last firing", state.coins)

    def standing(self, state: KilnsState) -> list[int]:
        return list(state.coins)


def reference(game: Kilns, state: KilnsState, moves: list[str], rng: Random) -> str:
    """Hires early, moves the largest batch a step along, and starts nothing that it has no time to sell."""
    if moves[0] in ORDERS:
        return max(moves, key=lambda order: ORDERS[order][1])
    seat, rounds_left = state.seat, game.rounds - state.round
    later = state.idle[seat] - 1 + rounds_left * state.workers[seat]
    clay, wood, pots, wares = (stock[seat] for stock in (state.clay, state.wood, state.pots, state.wares))
    worth = {
        "odd jobs": 1,
        "gate": 1.5,
        "school": 2 * rounds_left - SCHOOL_FEE,
        "market": max((ORDERS[order][1] for order in game.sell_moves(state)), default=0),
        "stall": min(2, wares) * (3 if later < 2 else 0.4),
        "copse": (later >= 2) * (0.5 if wood else 2 + min(pots + clay, 4) + 0.1 * state.gathered["copse"]),
    }
    for space in ("pit", "bank"):
        worth[space] = (later >= 3 + (not wood)) * min(state.gathered[space], 6 - clay) * 1.1
    for space, room in SHAPES.items():
        worth[space] = (later >= 2 + (not wood)) * min(room, clay) * 1.3
    for space, (burnt, room) in FIRES.items():
        worth[space] = (later >= 1) * (min(room, pots) * 1.8 - 0.7 * burnt)
    return max(moves, key=worth.__getitem__)


GAME = Kilns()
