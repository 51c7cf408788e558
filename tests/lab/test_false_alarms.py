"""In a file of its own, so that it runs beside the others."""

import flawed
import pytest

import designkit as dk


@pytest.mark.slow
def test_a_fair_game_raises_an_alarm_for_at_most_3_seeds_in_30():
    diagnoses = (dk.diagnose(flawed.Fair(), 150, seed=seed, budget=3000, workers=1) for seed in range(30))
    assert sum(len(diagnosis.findings) > 0 for diagnosis in diagnoses) <= 3
