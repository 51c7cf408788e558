"""Outcomes and metrics as designers get them wrong, and work that is interrupted early."""

import itertools
from fractions import Fraction

import pytest
from pig import Pig

import designkit as dk
from designkit.charts import figure_data
from designkit.draw.plots import Plot, Series
from designkit.games import TicTacToe


def ending_with(outcome, metric=lambda state: 1):
    class Odd(Pig):
        def play(self, state, move, dealer):
            state.pot, state.outcome = dealer.roll(2), outcome()

        def metrics(self, state):
            return {"figure": metric(state)}

    return dk.simulate(Odd(), 30)


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (lambda: dk.Outcome.highest("end", [float("nan"), 1]), r"cannot rank \[nan, 1\]"),
        (lambda: dk.Outcome.highest("end", ["9", "10"]), "cannot rank"),
        (lambda: dk.Outcome("end", [0], ["a", "b"]), "scores must be numbers"),
        (lambda: dk.Outcome("end", [True, False]), "lists the seats that won"),
        (lambda: dk.Outcome("end", [1.0]), "lists the seats that won"),
    ],
)
def test_an_outcome_that_makes_no_sense_fails_in_the_game_that_made_it(outcome, message):
    with pytest.raises(dk.SimulationError, match=f"Game 0 .*{message}"):
        ending_with(outcome)


def test_fractions_and_flags_are_figures(tmp_path):
    runs = ending_with(lambda: dk.Outcome("end", [0], [Fraction(1, 2), True]), lambda s: [True, Fraction(1)][s.pot - 1])
    again = dk.load(runs.save(tmp_path / "run.parquet"))
    assert (again.estimate("score").value, again.estimate("figure").value) == (0.75, 1)


def test_a_metric_that_mixes_numbers_and_text_is_named():
    runs = ending_with(lambda: dk.Outcome("end"), lambda state: [3, "none"][state.pot - 1])
    assert 'mixing numbers with other things: "figure"' in runs.verdict


def interrupted_at(move, base, **rules):
    made = itertools.count()

    class Interrupted(base):
        def play(self, *arguments):
            if next(made) == move:
                raise KeyboardInterrupt
            super().play(*arguments)

    return Interrupted(**rules)


def test_a_tune_interrupted_in_its_first_trial_returns_that_trial():
    tuned = dk.tune(interrupted_at(2000, Pig), {"goal": (20, 40)}, {"turns": 20}, games=5000, workers=1)
    assert not tuned.reached and 0 < tuned.trials.games[0] < 5000 and "Interrupted" in tuned.verdict


@pytest.mark.parametrize("move", [9000, 11_000, 13_000])
def test_a_study_of_many_runs_says_once_that_it_was_stopped(move):
    swept = dk.sweep(interrupted_at(move, Pig), {"goal": [20, 30, 40]}, games=500, workers=1)
    assert [each.kind for each in swept.all_findings()].count("interrupted") == 1


def test_a_line_chart_labels_each_point_only_if_the_labels_have_room():
    def ticks(places):
        plot = Plot("Title", "", "lines", [Series("A", places, places)], "x", "y")
        return figure_data(plot)["layout"]["xaxis"].get("tickvals")

    assert list(ticks([10, 20, 30])) == [10, 20, 30] and ticks([22, 68, 222, 1668]) is None


def test_an_interrupted_move_graph_is_whole_to_its_last_depth():
    graph = dk.move_graph(interrupted_at(9 + 72 + 5, TicTacToe), depth=4)
    assert (len(graph), graph.number_of_edges()) == (1 + 9 + 72, 9 + 72) and "Interrupted" in graph.verdict


@pytest.mark.parametrize("move", [0, 5000, 16_000])
@pytest.mark.slow
def test_an_interrupted_exact_gives_bounds_that_hold(move):
    bounds = dk.exact(interrupted_at(move, TicTacToe))
    low, high = bounds.table.loc["Seat 1 wins"]
    assert low <= 737 / 1260 <= high and low < high and (move == 0 or high - low < 1)
    assert "Interrupted" in bounds.verdict and bounds.plot() and len(bounds.readable())
    with pytest.raises(AttributeError, match="interrupted"):
        _ = bounds.mean_turns
