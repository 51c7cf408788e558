"""A short look at each design's bots. benchmarks/test_designs.py plays enough games to rank them."""

import pytest

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn


@pytest.mark.parametrize(
    ("game", "bots"),
    [
        (Fridge.recommended(players=2), ["schemer", "tactician"]),
        (OnTheTurn.recommended(players=2), ["gourmet", "chef"]),
        (Candyland.recommended(players=2), ["pathfinder", "planner"]),
        (HotAndFresh.recommended(players=2, rounds=12), ["local", "calculating", "lawful", "reckless"]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_designs_own_bots_beat_random_play(game, bots):
    for bot in bots:
        assert dk.simulate(game, 10, [bot, "random"], rotate=True).estimate(f"{bot} wins").low > 0.5
