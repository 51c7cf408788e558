import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as reference

from designkit import games, stats
from designkit.base import arrays, student
from designkit.charts import figure_data
from designkit.web.in_page import LiveComparison, Trial


@given(st.integers(0, 300), st.integers(1, 300))
def test_wilson_agrees_with_scipy(hits, misses):
    expected = reference.binomtest(hits, hits + misses).proportion_ci(method="wilson")
    assert stats.wilson(hits, hits + misses)[1:3] == pytest.approx(tuple(expected), abs=1e-9)


def test_the_paired_interval_agrees_with_scipy():
    a, b = np.random.default_rng(1).normal(size=(2, 30))
    expected = reference.ttest_rel(b, a)
    assert stats.mean(b - a)[1:] == pytest.approx((*expected.confidence_interval(), expected.pvalue))


def test_an_event_never_seen_still_has_room_to_differ():
    assert stats.share_difference(np.zeros(100)).high == pytest.approx(1.96 / 102, rel=1e-3)


def test_holm_steps_down():
    assert stats.holm([0.04, 0.012, 0.016, 0.03]) == [False, True, True, False]


@given(st.floats(0, 40), st.sampled_from([1, 2, 3, 9, 30, 1999, 1_000_000]))
def test_students_t_agrees_with_scipy(t, freedom):
    from scipy import special

    assert student.two_tails(t, freedom) == pytest.approx(2 * special.stdtr(freedom, -t), rel=1e-7, abs=1e-290)
    assert student.reach(0.05, freedom) == pytest.approx(special.stdtrit(freedom, 0.975), rel=1e-7)


@pytest.mark.parametrize(
    ("name", "change"), [("Fridge", {"leftovers": False}), ("KuhnPoker", {}), ("Pig", {"players": 3})]
)
def test_a_comparison_is_the_same_without_numpy(name, change, monkeypatch):
    game = getattr(games, name)()

    def shown():
        live = LiveComparison(Trial(game, "random", 30, 1), game.but(**change))
        while not live.is_over:
            live.play_a_stretch()
        found = live.change()
        return found.verdict, found.in_words(), [figure_data(chart()) for chart in found.charts().values()]

    with_numpy = shown()
    monkeypatch.setattr(arrays, "np", None)
    assert shown() == with_numpy
