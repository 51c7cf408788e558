from pathlib import Path

import pytest
from markets import Draft, Fete, Raffle

import designkit as dk
from designkit.lab.diagnosis.probe_bots import ByRote

HERE = {"workers": 1, "progress": False}


def test_minutes_are_moves_times_seconds():
    runs = dk.simulate(Fete(), 10, ByRote((("pass",),)), **HERE)  # Two seats pass four times each.
    assert (runs.minutes(seconds=15).value, runs.minutes({"pass": 30}).high) == (2, 4)
    assert "about 1.7 minutes" in runs.minutes(12.75).verdict  # Eight moves.
    assert "about 2 minutes" in runs.minutes(15).verdict and runs.minutes().plot()
    with pytest.raises(dk.SettingError, match='no time for "buy"'):
        dk.simulate(Fete(), 10, **HERE).minutes({"pass": 5})
    with pytest.raises(dk.SettingError, match="takes a number"):
        runs.minutes(-1)


def test_choices_that_are_made_at_once_take_the_time_of_one():
    assert dk.simulate(Draft(players=3), 5, **HERE).minutes(60).value == 4


def test_minutes_go_by_the_pace_of_playtesters():
    found = dk.playtests(Path(__file__).parent.parent / "samples" / "playtest-1.json")  # One move, of 4.5 seconds.
    minutes = dk.simulate(Fete(), 10, **HERE).minutes(found)
    assert minutes.value == pytest.approx(8 * 4.5 / 60) and minutes.high == float("inf")


def test_sweep_and_tune_name_the_handicap_that_evens_the_seats():
    class Second(Raffle):
        def standing(self, state):
            first, second = super().standing(state)
            return [first, second + 3]

    sweep = dk.sweep(Second(), {"head_start": [0, 3, 6]}, 150, metric="seat gap", **HERE)
    assert sweep.fairest == Second(head_start=3) and sweep.verdict.startswith(
        "The seats are fairest with head start set to 3."
    )
    assert list(sweep.table["seat gap_low"] > 0) == [True, False, True] and all(map(sweep.plot, sweep.charts()))
    tuned = dk.tune(Second(), {"head_start": [0, 3, 6]}, {"seat gap": 0}, 60, **HERE)
    assert tuned.verdict.startswith("The seats are fairest with head start set to 3.")
    # Head starts of 2 and 4 are equally unfair, and both are fairer than none.
    lead, *rest = dk.sweep(Second(), {"head_start": [0, 2, 4]}, 150, metric="seat gap", **HERE).found()
    assert lead.text.startswith("No value is clearly the fairest") and lead.wants_time and not lead.change
    assert [each.change.head_start for each in rest if each.change] in ([2], [4])
    assert dk.tune(Second(), {"head_start": [2, 4]}, {"seat gap": 0}, 60, **HERE).found()[0].wants_time


def test_a_saved_run_is_the_baseline_for_the_code_as_it_is_now(tmp_path, monkeypatch):
    path = dk.simulate(Fete(), 30, "greedy", seed=7, **HERE).save(tmp_path / "yesterday.parquet")
    assert "every game comes out just as before" in dk.compare(dk.load(path, Fete), Fete(), **HERE).verdict
    monkeypatch.setattr(Fete, "rounds", 5)
    since = dk.compare(dk.load(path, Fete), Fete(), **HERE)
    assert list(since.table.loc["turns", ["a", "b"]]) == [8, 10] and "same code" not in since.verdict


def test_who_wins_leads_a_comparison_ahead_of_a_larger_change_in_length():
    class Longer(Raffle):
        rounds = 8

    assert dk.compare(Raffle(head_start=3), Longer(), 150, **HERE).headline.kind == "seat wins"


def test_a_large_change_that_is_not_sure_is_not_passed_off_as_none():
    assert "nothing is sure" in dk.compare(Raffle(), Raffle(head_start=6), 3, **HERE).verdict
