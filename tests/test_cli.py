import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pandas as pd
import pypdf
import pytest
from small_sizes import small_copy

import designkit as dk
from designkit.cli import main
from designkit.cli.notebooks import copy_notebooks
from designkit.games import Fridge


@pytest.fixture
def designkit(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, in an empty folder, for its exit code and what it says."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["designkit", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, "".join(capsys.readouterr())

    return run


def test_simulate_writes_csv_and_overwrites_nothing(simulate):
    command = "fridge --games 20 --set restock=None --set leftovers=no --out a.csv"
    assert simulate(command)[0] == 0 and list(pd.read_csv("a.csv").ending) == ["stalemate"] * 20
    assert "--force" in simulate(command)[1]


@pytest.mark.slow
def test_simulate_plays_a_game_from_a_file():
    arguments = ["simulate", f"{Path(__file__).parent / 'pig.py'}:Pig", "--set", "goal=10", "--workers", "2"]
    assert "Pig (with goal set to 10) takes" in subprocess.check_output(
        [sys.executable, "-m", "designkit", *arguments], text=True
    )


@pytest.mark.parametrize(
    ("arguments", "message"), [(["frige"], '"Fridge"'), (["fridge", "--set", "players=9"], "from 2 to 4")]
)
def test_a_mistake_gets_a_sentence_and_no_traceback(arguments, message, simulate):
    code, said = simulate(" ".join(arguments))
    assert code == 1 and message in said


def test_copying_the_notebooks_overwrites_nothing(tmp_path):
    (tmp_path / "tour.ipynb").write_text("mine")
    copy_notebooks(tmp_path)
    assert (tmp_path / "tour.ipynb").read_text() == "mine" and (tmp_path / "fridge.ipynb").exists()


def test_a_variant_file_is_simulated_to_parquet_and_printed(designkit, tmp_path):
    variant = dk.save(Fridge(capacity=5), tmp_path / "v.toml")
    designkit("simulate", variant, "--games", 3, "--set", "players=3", "-o", tmp_path / "run.parquet")
    assert dk.load(tmp_path / "run.parquet").game == Fridge(capacity=5, players=3)
    designkit("print", variant, "--paper", "letter", "-o", tmp_path / "v.pdf")
    assert "until 5 are left" in pypdf.PdfReader(tmp_path / "v.pdf").pages[0].extract_text()


@pytest.mark.slow
def test_new_writes_a_notebook_that_runs_and_shares_and_overwrites_nothing(designkit, tmp_path):
    assert designkit("new", '2 "Kings" & Me')[0] == 0 and "--force" in designkit("new", '2 "Kings" & Me')[1]
    notebook = small_copy(Path("2-kings-me.ipynb"), Path("small.ipynb"))
    assert designkit("share", notebook, "-o", "out.html", "--show-code", "--no-play")[0] == 0
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert " shows none of the usual mistakes" in page and '<details class="code" open' in page


OWN = """
import designkit as dk
class Count(dk.Game):
    to: int = dk.rule(2)
    fails: bool = dk.rule(False)
    def setup(self, dealer): return dk.State()
    def moves(self, state): return ["on"]
    def play(self, state, move, dealer):
        if self.fails and dealer.roll(200) == 1: raise ValueError("No.")
        if state.turn == self.to: state.outcome = dk.Outcome("counted")
        self.end_turn(state)
"""


@pytest.fixture
def simulate(designkit):
    Path("own.py").write_text(OWN)
    return lambda arguments: designkit("simulate", "--workers", 1, *arguments.split())


def test_a_variant_of_ones_own_game_is_given_its_class(simulate):
    Path("v.toml").write_text('format = "designkit variant"\nversion = 1\ngame = "Tally"\n[rules]\nto = 5\n# end\n')
    assert "Name it with --class FILE.py:CLASS" in simulate("v.toml")[1]
    assert "takes 5 turns every time" in simulate("v.toml --class own.py:Count --games 3")[1].replace("5.0", "5")
    assert "--class goes with a variant" in simulate("fridge --class own.py:Count")[1]


def test_the_games_before_a_failure_are_written(simulate):
    code, said = simulate("own.py:Count --set fails=yes -o a.csv")
    games = len(pd.read_csv("a.csv"))
    assert code == 1 and f"Game {games} of Count" in said and f"Wrote the {games} games before it" in said
    assert "sys.last_value" not in said


def test_games_that_cannot_be_written_where_asked_are_kept_elsewhere(simulate, monkeypatch):
    def replace(draft, target):
        if target.suffix == ".csv":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        os.replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace)
    code, said = simulate("pig --games 7 -o a.csv")
    (kept,) = Path().glob("*.parquet")
    assert code == 1 and "a.csv cannot be written" in said and kept.name in said and len(dk.load(kept)) == 7


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a process these signals")
def test_a_share_that_is_ended_by_a_signal_says_nothing_and_leaves_no_kernel(tmp_path):
    """Ctrl-C takes the same way out, but a test run in the background hands on that it is ignored."""
    cell = "import os, time\nopen('new', 'w').write(str(os.getpid())); os.rename('new', 'pid'); time.sleep(60)"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)]), tmp_path / "n.ipynb")
    command = [sys.executable, "-m", "designkit", "share", "n.ipynb", "--no-play"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as share:
        while not (tmp_path / "pid").exists() and share.poll() is None:
            time.sleep(0.05)
        share.terminate()
        assert "Traceback" not in share.communicate()[1] and share.returncode == 128 + signal.SIGTERM
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
    assert not (tmp_path / "n.html").exists()
