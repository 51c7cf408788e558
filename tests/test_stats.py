import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as reference

from designkit import stats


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
