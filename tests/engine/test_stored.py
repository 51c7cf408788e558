import errno
import json
import os
import re
import shutil
import subprocess
import sys
import time
import warnings
from pathlib import Path
from random import Random

import pandas as pd
import pyarrow.parquet as pq
import pytest
from pig import Pig, hold_at_20
from tiny_games import Wait

import designkit as dk
from designkit.engine.checkpoint import Checkpoint
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.games import Fridge, HotAndFresh

TESTS = Path(__file__).parent.parent


def test_a_run_comes_back_whole(tmp_path):
    runs = dk.simulate(HotAndFresh(players=2, rounds=4), 6, ["lawful", "random"], seed=7, rotate=True)
    again = dk.load(runs.save(tmp_path / "run.parquet"))
    assert (again.game, again.bots, again.seed, again.verdict) == (runs.game, runs.bots, 7, runs.verdict)
    assert all(getattr(again, name).equals(getattr(runs, name)) for name in ("games", "seats", "counts"))
    assert again.events("drive").equals(runs.events("drive")) and again.replay(3).log() == runs.replay(3).log()
    assert list(pd.read_parquet(tmp_path / "run.parquet").turns) == [8] * 6


def test_a_comparison_and_odd_metrics_come_back(tmp_path):
    class Odd(Wait):
        def metrics(self, state):
            return {
                "pair": (state.turn, "x"),
                "huge": 2**70,
                "mixed": state.turn if state.turn % 2 else "even",
                "flag": True,
            }

    result = dk.compare(Odd(), Odd(delay=5), 20)
    again = dk.load(dk.save(result, tmp_path / "both.parquet"))
    assert again.table.equals(result.table) and again.b.games.equals(result.b.games)


def test_a_designers_own_bot_must_be_handed_back_for_replays(tmp_path):
    path = dk.simulate(Pig(), 5, hold_at_20).save(tmp_path / "run.parquet")
    with pytest.raises(dk.SettingError, match="your own bot hold_at_20"):
        dk.load(path).replay(0)
    assert dk.load(path, bots=hold_at_20).replay(0).outcome.ending == "goal"


def test_a_version_1_run_opens():
    runs = dk.load(TESTS / "samples" / "run-1.parquet")
    assert (runs.game, runs.seed, runs.bots) == (Fridge.as_written(players=3), 5, ["random"] * 3)
    assert list(runs.games.ending) == ["stalemate"] * 4


@pytest.mark.slow
def test_a_run_that_is_killed_midway_resumes(tmp_path):
    path = tmp_path / "long.parquet"
    code = f"import designkit as dk, pig; dk.simulate(pig.Pig(), 10**7, workers=1, save_to={str(path)!r})"
    with subprocess.Popen([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": str(TESTS)}) as process:
        while not path.exists() and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    kept = dk.load(path)
    assert kept.interrupted and len(kept) > 100
    resumed = dk.simulate(Pig(), len(kept) + 50, save_to=path)
    assert resumed.job.timed == 50 and len(dk.load(path)) == len(resumed)
    assert resumed.games.equals(dk.simulate(Pig(), len(resumed)).games)
    assert len(dk.simulate(Pig(), 10, save_to=path)) == 10 and len(dk.load(path)) == len(resumed)


def test_another_runs_file_is_left_as_it_is(tmp_path):
    path = dk.simulate(Wait(), 30).save(tmp_path / "run.parquet")
    before = path.read_bytes()
    edited = type("Wait", (Wait,), {"end_turn": lambda self, state: setattr(state, "turn", state.turn + 2)})
    for game, seed, message in [
        (Wait(), 2, "its seed"),
        (Wait(sides=2), 1, "its rules"),
        (edited(), 1, "code has changed"),
    ]:
        with pytest.raises(dk.FileError, match=message):
            dk.simulate(game, 60, seed=seed, save_to=path)
    assert path.read_bytes() == before


def test_a_damaged_foreign_or_newer_file_says_so(tmp_path):
    path = dk.simulate(Wait(), 3).save(tmp_path / "run.parquet")
    table, content = pq.read_table(path), path.read_bytes()
    newer = json.dumps(json.loads(table.schema.metadata[b"designkit"]) | {"version": 99})
    for spoil, message in [
        (lambda: path.write_bytes(content[:-40]), "cut short"),
        (lambda: pq.write_table(table.replace_schema_metadata(), path), "not a designkit run"),
        (lambda: pq.write_table(table.replace_schema_metadata({"designkit": newer}), path), "newer designkit"),
        (lambda: pq.write_table(table.drop_columns("turns"), path), "damaged"),
        (lambda: pq.write_table(table.slice(1), path), "rewritten by another program"),
    ]:
        spoil()
        with pytest.raises(dk.FileError, match=message):
            dk.load(path)


def test_a_version_2_run_opens():
    runs = dk.load(TESTS / "samples" / "run-2.parquet")
    assert (runs.game, runs.seed, list(runs.games.ending)) == (Fridge.as_written(players=3), 5, ["stalemate"] * 4)


@pytest.mark.slow
def test_any_flipped_bit_is_refused(tmp_path):
    whole, file, rng = (
        dk.simulate(Wait(), 30).save(tmp_path / "a.parquet").read_bytes(),
        tmp_path / "b.parquet",
        Random(1),
    )
    key = whole.rfind(b"designkit.sha256")
    for at in [*rng.sample(range(len(whole)), 300), key + 3, key + 17, key + 30]:
        spoilt = bytearray(whole)
        spoilt[at] ^= 1 << rng.randrange(8)
        file.write_bytes(spoilt)
        with pytest.raises(dk.FileError, match="damaged"):
            dk.load(file)


def test_a_version_1_run_that_would_abort_pyarrow_is_refused():
    with pytest.raises(dk.FileError, match="damaged"):
        dk.load(TESTS / "samples" / "run-1-damaged.parquet")


def defined(metric):
    names = {"__name__": "__main__", "Wait": Wait}
    exec(f"class Mine(Wait):\n    def metrics(self, state): return {{'figure': {metric}}}", names)
    return names["Mine"]()


def test_a_corrected_metric_is_never_mixed_with_the_old_one(tmp_path):
    old = dk.simulate(defined("state.turn"), 200, save_to=(path := tmp_path / "run.parquet"))
    before, longest = path.read_bytes(), old.games.figure.max()
    with pytest.raises(dk.FileError, match="code has changed"):
        dk.simulate(defined("-state.turn"), 300, save_to=path)
    rare = defined(f"state.turn * (state.turn != {longest})")  # No spot check meets it.
    with pytest.warns(UserWarning, match="code has changed"):
        new = dk.simulate(rare, 300, save_to=path)
    assert new.games.equals(dk.simulate(rare, 300).games) and "not saved" in new.verdict
    assert path.read_bytes() == before


def test_code_that_was_edited_and_plays_alike_carries_on(tmp_path):
    dk.simulate(defined("state.turn"), 50, save_to=(path := tmp_path / "run.parquet"))
    assert dk.simulate(defined("state.turn  # a remark\n"), 60, save_to=path).job.timed == 10
    assert "played anew" in dk.simulate(defined("state.turn + 0"), 70, save_to=path).verdict
    assert len(dk.load(path)) == 70


def test_a_released_run_is_carried_on(tmp_path):
    path = shutil.copy(TESTS / "samples" / "run-1.parquet", tmp_path)
    assert len(dk.simulate(Fridge.as_written(players=3), 9, seed=5, save_to=path)) == len(dk.load(path)) == 9


@pytest.mark.parametrize(("seed", "message"), [(1, "^$"), (2, "not saved.*its seed")])
def test_another_run_of_the_same_file_is_never_cut_back(tmp_path, seed, message):
    path, mine = tmp_path / "run.parquet", Job.of(Wait(), 20, "random", 1)
    checkpoint = Checkpoint(path, [mine])
    dk.simulate(Wait(), 300, seed=seed, save_to=path)
    list(Session(1).play([mine]))
    with warnings.catch_warnings(action="ignore"):
        checkpoint.write()
    assert len(dk.load(path)) == 300 and re.search(message, "".join(checkpoint.cautions))


def test_a_disk_that_fails_costs_no_game(tmp_path, monkeypatch):
    def full(_file):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="No space left"):
        patch.setattr(os, "fsync", full)
        runs = dk.simulate(Wait(), 50, save_to=tmp_path / "run.parquet")
    assert "not saved" in runs.verdict and not any(tmp_path.iterdir())
    assert len(dk.load(runs.save(tmp_path / "elsewhere.parquet"))) == 50


def test_a_run_is_not_kept_under_a_spreadsheets_name(tmp_path):
    with pytest.raises(dk.FileError, match="saved as .parquet, not as .csv. Name it e.parquet"):
        dk.simulate(Pig(), 5, save_to=tmp_path / "e.csv")
    assert not list(tmp_path.iterdir())


def test_a_comparison_is_exported_a_side_at_a_time(tmp_path):
    result = dk.compare(Pig(goal=10), Pig(goal=20), 3)
    games, seats = (pd.read_csv(result.export(tmp_path / f"{name}.csv", name)) for name in ("games", "seats"))
    assert list(games.side) == list("aaabbb") and list(games.game) == [0, 1, 2] * 2
    assert seats.query("side == 'b'").groupby("game").score.max().min() >= 20 and len(seats) == 2 * 3 * 2
