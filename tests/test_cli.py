import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from designkit.cli import copy_notebooks


def designkit(*arguments):
    return subprocess.run([sys.executable, "-m", "designkit", *map(str, arguments)], capture_output=True, text=True)


def test_simulate_writes_csv_and_overwrites_nothing(tmp_path):
    command = (
        "simulate",
        "fridge",
        "--games",
        20,
        "--set",
        "restock=None",
        "--set",
        "leftovers=no",
        "--out",
        tmp_path / "a.csv",
    )
    assert designkit(*command).returncode == 0
    assert list(pd.read_csv(tmp_path / "a.csv").ending) == ["stalemate"] * 20
    assert "--force" in designkit(*command).stderr


def test_simulate_plays_a_game_from_a_file():
    assert (
        "Pig(goal=10) takes"
        in designkit("simulate", f"{Path(__file__).parent / 'pig.py'}:Pig", "--set", "goal=10", "--workers", 2).stdout
    )


@pytest.mark.parametrize(
    ("arguments", "message"), [(["frige"], '"Fridge"'), (["fridge", "--set", "players=9"], "from 2 to 4")]
)
def test_a_mistake_gets_a_sentence_and_no_traceback(arguments, message):
    done = designkit("simulate", *arguments)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


def test_copying_the_notebooks_overwrites_nothing(tmp_path):
    (tmp_path / "tour.ipynb").write_text("mine")
    copy_notebooks(tmp_path)
    assert (tmp_path / "tour.ipynb").read_text() == "mine" and (tmp_path / "fridge.ipynb").exists()
