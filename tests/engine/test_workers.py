"""Workers play the code that the notebook holds now, and nothing that happens to one costs a game."""

import contextlib
import gc
import importlib
import itertools
import os
import random
import subprocess
import sys
import threading
import time
from pathlib import Path

import joblib
import psutil
import pytest
from pig import Pig

import designkit as dk
from designkit.engine.job import Job
from designkit.games import SnakesAndLadders
from designkit.games.classics import snakes_and_ladders

HOME, TESTS = os.getpid(), Path(__file__).parent.parent
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SAYS = """
import designkit as dk
class Says(dk.Game):
    def setup(self, dealer): return dk.State()
    def moves(self, state): return ["say"]
    def play(self, state, move, dealer): state.outcome = dk.Outcome(str(self.word()))
    def word(self): return "inherited"
"""


def cell(source, names=None):
    names = {"__name__": "__main__"} if names is None else names
    exec(source, names)
    return names


def said(game):
    return set(dk.simulate(game, 12, workers=2).games.ending)


def eventually(condition, seconds=20):
    until = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < until
        time.sleep(0.02)


def has_ended(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    return True


def test_a_constant_that_is_changed_and_changed_back_is_played_as_it_stands():
    names = cell(SAYS + "class Mine(Says):\n    def word(self): return WORD")
    for word in ("one", "two", "one"):
        names["WORD"] = word
        assert said(names["Mine"]()) == {word}


def test_a_method_that_is_deleted_is_gone_in_the_workers():
    mine = cell(SAYS + "class Mine(Says):\n    def word(self): return 'own'")["Mine"]
    assert said(mine()) == {"own"}
    del mine.word
    assert said(mine()) == {"inherited"}


def test_two_definitions_of_one_class_are_compared_as_they_are():
    first, second = (cell(SAYS + f"class Mine(Says):\n    def word(self): return {n}")["Mine"] for n in (1, 2))
    both = dk.compare(first(), second(), 12, workers=2)
    assert (set(both.a.games.ending), set(both.b.games.ending)) == ({"1"}, {"2"})


@pytest.mark.parametrize(
    "use",
    [
        "import house\nclass Mine(Says):\n    def word(self): return house.word()",
        "class Mine(Says):\n    def word(self):\n        import house\n        return house.word()",
        "import house\nclass Mine(Says):\n    def word(self): return house.cached()",
    ],
    ids=["imported", "imported as it runs", "cached"],
)
def test_a_designers_module_is_played_as_the_notebook_has_it(use, tmp_path, monkeypatch):
    source = "from functools import cache\nWORD = {!r}\ndef word(): return WORD\n@cache\ndef cached(): return WORD\n"
    file = tmp_path / "house.py"
    file.write_text(source.format("first"))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "house", raising=False)
    house, game = importlib.import_module("house"), cell(SAYS + use)["Mine"]()
    assert said(game) == {"first"}
    file.write_text(source.format("saved, not reloaded"))
    assert said(game) == {"first"}
    importlib.reload(house)
    assert said(game) == {"saved, not reloaded"}
    house.WORD = "set in a cell"
    assert said(game) == {"set in a cell"}


def test_workers_follow_the_notebooks_folder_and_environment(tmp_path, monkeypatch):
    source = "import os\nclass Mine(Says):\n    def word(self): return os.path.basename(os.getcwd()) + os.environ['W']"
    game = cell(SAYS + source)["Mine"]()
    for name in "ab":
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        monkeypatch.setenv("W", name.upper())
        assert said(game) == {name + name.upper()}


def test_a_shipped_games_constant_that_is_changed_in_place_is_played_here(monkeypatch):
    for square in range(1, 7):
        monkeypatch.setitem(snakes_and_ladders.LADDERS, square, 100)
    with pytest.warns(UserWarning, match="one core.*changed in place"):
        assert set(dk.simulate(SnakesAndLadders(), 12, workers=2).games.turns) == {1}


def test_a_record_of_a_notebooks_class_comes_home_and_leaves_that_class_alone():
    names = cell(
        SAYS + "from typing import NamedTuple\nclass Prize(NamedTuple):\n    def worth(self): return WORTH\n"
        "class Mine(Says):\n    def metrics(self, state): return {'prize': Prize()}\nWORTH = 1"
    )
    prize = dk.simulate(names["Mine"](), 4, workers=2).games.prize[0]
    names["WORTH"] = 2
    assert type(prize) is names["Prize"] and prize.worth() == 2


def faulty(deed, **members):
    """Pig, in which the first game whose die shows a 1 does this deed."""

    def setup(self, dealer):
        if dealer.roll(60) == 1:
            deed()
        return Pig.setup(self, dealer)

    return type("Faulty", (Pig,), {"setup": setup, **members})(goal=10)


def first_faulty_game():
    met = []
    return next(n for n in itertools.count() if dk.Playthrough(faulty(lambda: met.append(1)), 1, number=n) and met)


@pytest.mark.slow
def test_a_dead_workers_games_are_played_again(tmp_path):
    def die_once():
        if os.getpid() != HOME and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            psutil.Process().kill()

    runs = dk.simulate(faulty(die_once), 500, workers=2)
    assert (tmp_path / "died").exists() and runs.seats.equals(dk.simulate(faulty(int), 500, workers=1).seats)


def test_an_interrupt_keeps_what_workers_have_played(monkeypatch):
    add = Job.add

    def add_and_interrupt(job, batch):
        add(job, batch)
        if job.played > 5:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Job, "add", add_and_interrupt)
        runs = dk.simulate(Pig(goal=10), 10**6, workers=2)
    assert runs.interrupted and runs.seats.equals(dk.simulate(Pig(goal=10), len(runs), workers=1).seats)


def spin():
    while True:
        pass


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deed", "workers", "message"),
    [
        (lambda: os._exit(1), 2, "ended its worker process twice"),
        (sys.exit, 1, "called sys.exit"),
        (sys.exit, 2, "called sys.exit"),
        (spin, 1, r"stuck in a loop(.|\n)*In spin\(\), line"),
        (spin, 2, r"stuck in a loop(.|\n)*In spin\(\), line"),
        (lambda: max(itertools.count()), 2, "stuck in a loop"),
    ],
    ids=["fatal", "exit here", "exit there", "loop here", "loop there", "loop in C"],
)
def test_a_game_that_cannot_end_is_named_and_those_before_it_are_kept(deed, workers, message, monkeypatch):
    monkeypatch.setattr("designkit.engine.job._SECONDS_TO_FIND_A_LOOP_AGAIN", 0.5)
    number = first_faulty_game()
    with pytest.raises(dk.SimulationError, match=f"Game {number} of Faulty.*{message}") as error:
        dk.simulate(faulty(deed, stuck_after=0.5), 500, workers=workers)
    assert error.value.result.seats.equals(dk.simulate(faulty(int), number, workers=1).seats)


@pytest.mark.slow
def test_a_slow_search_is_not_taken_for_a_loop():
    class Hasty(Pig):
        stuck_after = 0.3

    assert len(dk.simulate(Hasty(goal=10), 1, "search:8000", workers=1, max_turns=1)) == 1


@pytest.mark.slow
def test_stop_ends_a_worker_that_is_stuck_in_c_behind_a_workbench(tmp_path):
    def get_stuck():
        if os.getpid() != HOME:
            (tmp_path / str(os.getpid())).touch()
            max(itertools.count())

    bench = dk.Workbench(faulty(get_stuck, stuck_after=600), games=5000)
    eventually(lambda: any(tmp_path.iterdir()) and bench._baseline_job.played)
    bench.charts.receive({"do": "stop"})
    assert 0 < len(bench.wait(20)) <= first_faulty_game() and bench.charts.frame["progress"] is None
    eventually(lambda: all(has_ended(file.name) for file in tmp_path.iterdir()))
    assert len(dk.simulate(Pig(goal=10), 20, workers=2)) == 20


def test_stop_breaks_into_a_loop_in_a_game_that_cannot_leave_this_process():
    stuck, home = threading.Event(), threading.current_thread()

    def get_stuck():
        if threading.current_thread() is not home:
            stuck.set()
            spin()

    with pytest.warns(UserWarning, match="one core"):
        bench = dk.Workbench(faulty(get_stuck, stuck_after=600), games=5000)
        assert stuck.wait(20)
    bench.charts.receive({"do": "stop"})
    assert len(bench.wait(20)) == first_faulty_game() and not bench.charts.error


@pytest.mark.slow
def test_runs_and_other_users_of_joblib_go_side_by_side_and_each_stops_alone(tmp_path):
    def held_up(game, state, moves, rng):
        while not (tmp_path / "go").exists():
            time.sleep(0.02)
        return rng.choice(moves)

    kept, stopped = (dk.Workbench(Pig(goal=10), games=40, bots=held_up) for _ in range(2))
    assert joblib.Parallel(2)(joblib.delayed(abs)(-n) for n in range(3)) == [0, 1, 2]
    assert len(dk.simulate(Pig(goal=10), 30, workers=2)) == 30
    stopped.charts.receive({"do": "stop"})
    stopped.wait(20)
    (tmp_path / "go").touch()
    assert kept.wait(60).games.equals(dk.simulate(Pig(goal=10), 40, held_up, workers=1).games)
    assert not kept.charts.error and not stopped.charts.error and stopped.result is None
    assert stopped.charts.frame["empty"] == "It was stopped before there was anything to show."


def python(code, **options):
    command = [sys.executable, "-c", f"import designkit as dk, os, pig\n{code}"]
    path = os.pathsep.join([str(TESTS), str(Path(dk.__file__).parent.parent)])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": path}, **pipes, **options)


@pytest.mark.slow
def test_workers_end_with_a_parent_that_is_killed():
    code = """
class Located(pig.Pig):
    def metrics(self, state): return {"process": os.getpid()}
print(*set(dk.simulate(Located(), 50, workers=2).games.process), flush=True)
input()
"""
    with python(code, stdin=subprocess.PIPE) as parent:
        workers = parent.stdout.readline().split()
        parent.kill()
        assert len(workers) == 2
        eventually(lambda: all(map(has_ended, workers)))


@pytest.mark.slow
def test_python_exits_quietly_while_a_workbench_is_running():
    code = "bench = dk.Workbench(pig.Pig(), games=10**7)\nwhile bench.result is None: bench.wait(0.05)"
    with python(code) as process:
        assert process.communicate(timeout=60) == (b"", b"") and process.returncode == 0


@pytest.mark.slow
def test_no_progress_bar_goes_into_a_log():
    code = "import designkit.engine.progress as progress\nprogress.QUIET_SECONDS = 0\ndk.simulate(pig.Pig(), 500, workers=1)"
    with python(code) as process:
        assert process.communicate(timeout=60) == (b"", b"") and process.returncode == 0


def test_the_collector_stays_on_while_bots_think():
    assert len(dk.simulate(Pig(goal=10), 3, lambda *_: "roll" if gc.isenabled() else None, workers=1, max_turns=3)) == 3


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("source", "cause"), [(random, "the random module"), (random.Random(), "from elsewhere")])
def test_chance_from_outside_the_dealer_is_told_and_opens_no_wrong_game(source, cause, workers):
    class Wild(Pig):
        def setup(self, dealer):
            state = super().setup(dealer)
            state.banked[0] = source.random()
            return state

    with pytest.warns(UserWarning, match=f"do not repeat.*{cause}"):
        runs = dk.simulate(Wild(goal=10), 100, workers=workers)
    assert "may be wrong" in runs.verdict
    with pytest.raises(dk.BrokenGameError, match=cause):
        runs.open(0)


def test_a_harmless_use_of_random_is_no_fault():
    def whimsical(game, state, moves, rng):
        random.random()
        return rng.choice(moves)

    assert not dk.simulate(Pig(goal=10), 50, whimsical, workers=1).cautions
