"""A designer's names keep their meaning, whatever the toolkit calls its own things."""

import inspect

import pytest
from pig import Pig

import designkit as dk
from designkit.core.game import hook
from designkit.games import Fridge


class Awkward(Pig):
    def metrics(self, state):
        return {"Seat 1 wins": 7, "ending: goal": 5, "bust events": 3, "luck wins": 2}


def test_a_metric_keeps_its_identity_whatever_it_is_called():
    runs = dk.simulate(Awkward(goal=10), 40, workers=1)
    kinds = {str(metric): metric.kind for metric in runs.metrics}
    assert kinds["Seat 1 wins"] == "seat wins" and kinds["ending: goal"] == "category"
    assert {kinds[name] for name in ("Seat 1 wins (yours)", "ending: goal (yours)", "bust events", "luck wins")} == {
        "figure"
    }
    assert runs.estimate("Seat 1 wins (yours)").value == 7
    assert runs.estimate("Seat 1 wins").value == pytest.approx(runs.won[:, 0].mean())


def test_a_metric_that_one_side_lacks_is_not_taken_for_an_event_that_never_came():
    comparison = dk.compare(Awkward(goal=10), Pig(goal=10), games=40, workers=1)
    assert "luck wins" not in comparison.table.index and "Seat 1 wins" in comparison.table.index


def test_the_signature_of_a_game_lists_its_rules():
    parameters = inspect.signature(Fridge).parameters
    assert list(parameters) == list(Fridge.rules) and parameters["players"].default == 2


def test_a_rule_may_be_called_one_action():
    class Brief(Pig):
        one_action: bool = dk.rule(True, "A turn is one roll")

        def moves(self, state):
            return ("hold",) if self.one_action and state.pot else super().moves(state)

    play = dk.Playthrough(Brief(goal=10), 1).play_on()
    assert play.outcome and play.log() and Brief(one_action=False).one_action is False
    assert hook(play.game, "one_action")(play.state, ["roll", "hold"], play.state) is None
