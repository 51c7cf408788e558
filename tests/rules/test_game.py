import pickle
import subprocess
import sys

import numpy as np
import pytest
from pig import Pig, PigState

import designkit as dk
from designkit.base.assets import asset
from designkit.games import Fridge


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"leftover": False}, 'Fridge has no rule "leftover". Did you mean "leftovers"?'),
        ({"players": 5}, "players cannot be 5. It must be a whole number from 2 to 4"),
        ({"players": 2.5}, "whole number"),
        ({"players": True}, "whole number"),
        ({"capacity": float("nan")}, "whole number"),
        ({"leftovers": "no"}, "True or False"),
        ({"restock": "never"}, '"round", "turn" or "none"'),
        ({"candies_per_bag": 2}, "Raise candies_per_bag"),
    ],
)
def test_a_bad_rule_says_what_would_be_right(rules, message):
    with pytest.raises(dk.RuleError) as error:
        Fridge(**rules)
    assert message in str(error.value)


def test_a_game_is_an_immutable_picklable_value():
    game = Fridge(players=np.int64(3))
    assert game == pickle.loads(pickle.dumps(game)) == Fridge().but(players=3.0) != Fridge()
    assert len({game, Fridge(players=3)}) == 1
    assert repr(game.but(restock="turn")) == "Fridge(players=3, restock='turn')"
    with pytest.raises(AttributeError, match=r"but\(players=4\)"):
        game.players = 4


def test_as_written_undoes_repairs_and_the_ledger_shows_them():
    row = Fridge.as_written(players=3).ledger().set_index("rule").loc["restock"]
    assert (row["value"], row["mark"]) == ("none", "repaired")


def test_a_subclass_may_change_a_default_within_its_bounds():
    class Short(Pig):
        goal = 20

    assert (Short().goal, Short(goal=30).goal, Pig().goal) == (20, 30, 100)
    with pytest.raises(dk.RuleError, match="from 10 to 200"):
        type("Shorter", (Pig,), {"goal": 5})


def test_a_copy_of_a_state_shares_nothing_that_can_change():
    class Nested(dk.State):
        piles: list = [[1], ([2],), {"a": [3]}]

    state = Nested()
    twin = state.copy()
    for pile in (twin.piles[0], twin.piles[1][0], twin.piles[2]["a"], state.copy().piles):
        pile.append(9)
    assert state.piles == Nested().piles == [[1], ([2],), {"a": [3]}]


def test_an_outcome_keeps_the_scores_as_they_were():
    state = PigState(banked=[1, 2])
    outcome = dk.Outcome("goal", winners=[1], scores=state.banked)
    state.banked[0] = 50
    assert outcome.scores == (1, 2)
    assert dk.Outcome.highest("end", [3, 5, 5]).winners == (1, 2)


def test_every_game_plays_and_draws_with_the_standard_library_alone():
    code = """
import designkit as dk, designkit.games as games
for name in games.__all__:
    game = getattr(games, name)()
    for bot in [*game.bots(), "greedy"]:
        assert "<svg" in dk.Playthrough(game, 1).play_on(bot, steps=3).picture()
"""
    done = subprocess.run([sys.executable, "-S", "-c", code], cwd=asset(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_whole_games_go_through_the_host_with_the_standard_library_alone():
    code = """
import json, designkit.games as games
from designkit.table.host import Host
from designkit.table.screen import Screen
shorter = {"HotAndFresh": {"rounds": 2}, "Fridge": {"candies_per_bag": 10}}
for name in games.__all__:
    game = getattr(games, name)(**shorter.get(name, {}))
    screen = Screen(Host(game, 1, ["human"] + [next(iter(game.bots()), "random")] * (game.players - 1)))
    while screen.play.outcome is None:
        screen.act("tick" if screen.host.running else "step", {})
    for tab in ("Log", "Branches", "Poke", "Game"):
        screen.act("tab", {"tab": tab})
        frame = json.loads(json.dumps(screen.draw()))
        assert "<svg" in frame["board"] and frame["side"] and "failure" not in frame, frame.get("failure")
"""
    done = subprocess.run([sys.executable, "-S", "-c", code], cwd=asset(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
