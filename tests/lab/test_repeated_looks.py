"""A result that is watched as it comes raises false alarms no more often than one that is looked at once."""

import flawed
import numpy as np
import pytest
from markets import Fete, best_buy
from tiny_games import Wait

import designkit as dk
from designkit import stats
from designkit.engine.job import Job
from designkit.web.in_page import LiveComparison, Trial

ALIKE = Wait(delay=0, sides=3), Wait(delay=0, sides=3, wasteful=True)


@pytest.fixture(autouse=True)
def ten_games_between_looks(monkeypatch):
    monkeypatch.setattr(Job, "batch_size", lambda *_: 10)


@pytest.mark.parametrize("alpha", [0.05, 0.01])
def test_someone_who_stops_at_the_first_clear_difference_is_seldom_fooled(alpha):
    sizes, z = np.arange(1, 3001), stats.strict_z(1, alpha)
    scores = np.abs(np.random.default_rng(1).normal(size=(1000, 3000)).cumsum(axis=1)) / np.sqrt(sizes)
    assert (scores > z).any(axis=1).mean() > 8 * alpha
    assert (scores > [stats.anytime_z(size, z) for size in sizes]).any(axis=1).mean() <= alpha


def in_a_kernel(seed):
    """As the notebook's "So far" and the Workbench have it."""
    looks = (so_far() for _, so_far in dk.compare.stream(*ALIKE, 200, seed=seed, workers=1))
    return [look for look in looks if len(look.a) < 200]


def in_a_page(seed):
    live = LiveComparison(Trial(ALIKE[0], "random", 200, seed), ALIKE[1])
    for _ in range(19):
        live._size = 10
        live.play_a_stretch()
        yield live.change()


@pytest.mark.parametrize("looks", [in_a_kernel, in_a_page])
def test_a_rule_that_changes_nothing_seems_to_at_some_look_in_at_most_one_run_of_20(looks):
    """At 19 looks, the test for one look is fooled in about a quarter of runs."""
    runs = [
        [(look.estimate("turns"), stats.mean(look.differences("turns"))) for look in looks(seed)] for seed in range(40)
    ]
    ours, for_one_look = (sum(any(look[at].p <= 0.05 for look in run) for run in runs) for at in (0, 1))
    assert ours <= 2 and for_one_look >= 5


def test_a_run_has_the_wider_interval_until_its_last_game():
    *under_way, last = (so_far() for _, so_far in dk.simulate.stream(Wait(), 30, workers=1))
    assert [runs.z for runs in under_way[:2]] == [stats.anytime_z(10), stats.anytime_z(20)] and last.z == stats.Z


def test_a_balance_that_is_stopped_on_the_same_games_is_less_sure():
    study = dk.balance.stream(Fete(), "wares", games=20, bots=best_buy, workers=1)
    *_, (_, so_far) = study
    finished, study.session.is_finished = so_far().table, False
    watched = so_far().table
    assert (watched.high - watched.low).sum() > 1.3 * (finished.high - finished.low).sum() > 0


def test_a_diagnosis_under_way_needs_more_evidence_for_a_flaw():
    study = dk.diagnose.stream(flawed.Fair(), 20, budget=3000, workers=1)
    evidence = next(iter(study))[1]().evidence
    assert evidence.strict_z(1, 0.01, 100) == stats.anytime_z(100, stats.strict_z(1, 0.01))
