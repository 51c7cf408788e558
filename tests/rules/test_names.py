"""A designer's names keep their meaning, whatever the toolkit calls its own things."""

import inspect

import pytest
from pig import Pig

import designkit as dk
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


@pytest.mark.parametrize(
    "name", [name for name, member in vars(dk.Game).items() if inspect.isfunction(member) and name[0] != "_"]
)
def test_a_rule_or_a_constant_that_is_named_like_a_hook_is_refused(name):
    with pytest.raises(dk.RuleError, match=f'A rule cannot be called "{name}".* Try "{name}_rule"'):
        type("Mine", (dk.Game,), {name: dk.rule(3)})
    with pytest.raises(dk.RuleError, match=f'Mine sets "{name}" to 3, but every game has a method of that name'):
        type("Mine", (dk.Game,), {name: 3})
