"""Code that is found by name, or cached, gives the figures of the code as it stands, on any number of workers."""

import importlib
import os
import sys
import types

import pytest

import designkit as dk
from designkit.engine.job import Job
from designkit.games import Fridge, HotAndFresh
from designkit.play.fingerprint import fingerprint, match_fingerprint

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

NOTEBOOK = """
import functools, sys
import designkit as dk
GOLD = 3
def effect_gold(): return GOLD
class Effect: pass
class Gold(Effect):
    def worth(): return GOLD
@functools.cache
def cached(): return GOLD
class Quarry(dk.Game):
    bonus: int = dk.rule(0)
    def setup(self, dealer): return dk.State()
    def moves(self, state): return ["dig"]
    def play(self, state, move, dealer): state.outcome = dk.Outcome("dug")
    @functools.cached_property
    def kept(self): return GOLD
    def metrics(self, state):
        name = "gold"
        return {{"gold": {gold}, "bonus": self.bonus}}
"""
LOOK_UPS = [
    "globals().get('effect_' + name, int)()",
    "globals()['effect_' + name]()",
    "getattr(sys.modules['__main__'], 'effect_' + name, int)()",
    "getattr(me, 'effect_' + name, int)()",
    "eval('effect_' + name)()",
    "sum(kind.worth() for kind in Effect.__subclasses__())",
]


@pytest.fixture
def notebook(monkeypatch):
    main = types.ModuleType("__main__")
    main.me = main
    monkeypatch.setitem(sys.modules, "__main__", main)

    def run(gold):
        exec(NOTEBOOK.format(gold=gold), vars(main))
        return main

    return run


def gold(game, games=4, **options):
    return set(dk.simulate(game, games, **{"workers": 2} | options).games.gold)


@pytest.mark.parametrize("look_up", LOOK_UPS)
def test_a_look_up_by_name_is_played_here_with_a_warning(notebook, look_up):
    with pytest.warns(UserWarning, match="one core.*looks code up by name.*in a dict"):
        assert gold(notebook(look_up).Quarry()) == {3}


@pytest.mark.parametrize("look_up", LOOK_UPS)
def test_an_edit_to_what_is_looked_up_changes_the_fingerprint(notebook, look_up):
    def code():
        job = Job.of(main.Quarry(), 1, "random", 1)
        job.note_code()
        return job.code

    main = notebook(look_up)
    before = code()
    main.In, main._i7, main.runs = ["a cell"], "a cell", dk.simulate(main.Quarry(), 1, workers=1)
    assert code() == before != ""
    main.GOLD = 4
    assert code() != before


@pytest.mark.parametrize(
    "harmless", ["eval('a + 1', {'a': 2})", "{'gold': effect_gold}[name]()", "getattr(state, 'modules', 3)"]
)
def test_what_only_resembles_a_look_up_goes_to_workers(notebook, harmless):
    assert gold(notebook(harmless).Quarry()) == {3}


def test_check_does_not_blame_a_look_up_on_sets(notebook):
    main = notebook("3")
    exec("class Digs(Quarry):\n    def moves(self, state): return [globals().get('effect_gold', int)()]", vars(main))
    check = dk.check(main.Digs(), 1)
    assert check and "moves() looks code up by name, with globals()" in check.verdict


@pytest.mark.slow
def test_check_does_not_blame_another_process_on_sets(notebook):
    main = notebook("3")
    exec(
        f"import os\nclass Digs(Quarry):\n    def moves(self, state): return [os.getpid() == {os.getpid()}]", vars(main)
    )
    assert list(dk.check(main.Digs(), 1).problems.kind) == ["differs on workers"]


@pytest.mark.parametrize("use", ["cached()", "self.kept"])
def test_a_cache_does_not_outlive_an_edit(notebook, use):
    main = notebook(use)
    game = main.Quarry()
    assert gold(game, workers=1) == {3}
    main.GOLD = 4
    assert gold(game, workers=1) == gold(game) == {4}


def test_a_metric_that_workers_get_wrong_is_told(notebook, monkeypatch):
    monkeypatch.setattr(sys, "gold", 3, raising=False)
    with pytest.warns(UserWarning, match='may be wrong.*The metric "gold" comes out otherwise'):
        gold(notebook("getattr(sys, name, 0)").Quarry(), 40)


def test_a_metric_of_the_clock_is_no_fault(notebook):
    main = notebook("time.perf_counter()")
    main.time = importlib.import_module("time")
    assert gold(main.Quarry(), 40)


def test_a_game_that_fails_only_on_workers_is_played_here(notebook, monkeypatch):
    monkeypatch.setattr(sys, "gold", 3, raising=False)
    with pytest.warns(UserWarning, match="one core.*game 0 fails there, and not here .AttributeError"):
        assert gold(notebook("sys.gold").Quarry(), 40) == {3}


@pytest.mark.parametrize("use", ["GOLD", "cached()"])
def test_a_workbench_plays_its_baseline_again_after_an_edit(notebook, use):
    main = notebook(use)
    bench = dk.Workbench(main.Quarry(), games=5)
    first = bench.wait().job.batches[0]
    bench.game = main.Quarry(bonus=1)
    assert bench.wait().a.job.batches[0] is first
    main.GOLD = 4
    bench.game = main.Quarry(bonus=2)
    assert list(bench.wait().table.loc["gold", ["a", "b"]]) == [4, 4]
    bench.close()


def test_a_workbench_whose_variant_fails_gives_no_earlier_result(notebook):
    bench = dk.Workbench(notebook("6 // (1 - self.bonus)").Quarry(), games=5)
    assert set(bench.wait().games.gold) == {6}
    bench.game = bench.game.but(bonus=1)
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        assert bench.wait() is None
    assert bench.result is None
    bench.game = bench.game.but(bonus=2)
    assert set(bench.wait().b.games.gold) == {-6}
    bench.close()


def test_a_game_from_before_a_reload_is_said_to_play_the_same_code(tmp_path, monkeypatch):
    def reloaded(worth, gold="GOLD"):
        (tmp_path / "quarry.py").write_text(NOTEBOOK.format(gold=gold).replace("GOLD = 3", f"GOLD = {worth}"))
        return importlib.reload(importlib.import_module("quarry")).Quarry()

    monkeypatch.syspath_prepend(tmp_path)
    before, after = reloaded(3), reloaded(40)
    assert "Both sides play the same code" in dk.compare(before, after, 4).verdict
    assert "two definitions of Quarry" in dk.compare(before, reloaded(500, "GOLD + 1"), 4).verdict
    assert "code" not in dk.compare(after, after.but(bonus=1), 4).verdict
    del sys.modules["quarry"]


def test_what_a_shipped_games_bots_remember_is_no_change_of_code():
    game = HotAndFresh(players=2, rounds=1)
    here, there = (dk.simulate(game, 2, "lawful", workers=workers) for workers in (1, 2))
    assert here.seats.equals(there.seats) and here.job.code == there.job.code


@pytest.mark.parametrize(
    ("cell", "edit"),
    [
        ("class Card(typing.NamedTuple):\n    def worth(self): return GOLD\nTOP = Card()", "GOLD = 4"),
        ("class Card(enum.Enum):\n    ACE = 1\n    def worth(self): return GOLD\nTOP = Card.ACE", "GOLD = 4"),
        ("@dataclasses.dataclass(slots=True)\nclass Card:\n    worth: int\nTOP = Card(3)", "TOP.worth = 4"),
        ("TOP = types.SimpleNamespace(worth=3)", "TOP.worth = 4"),
        ("TOP = collections.deque([3])", "TOP[0] = 4"),
    ],
    ids=["NamedTuple", "Enum", "slots", "namespace", "deque"],
)
def test_an_edit_inside_any_usual_kind_of_constant_changes_the_fingerprint(notebook, cell, edit):
    main = notebook("TOP")
    exec(f"import collections, dataclasses, enum, types, typing\n{cell}", vars(main))
    match = Job.of(main.Quarry(), 1, "random", 1).match
    before = match_fingerprint(match)
    assert match_fingerprint(match) == before
    exec(edit, vars(main))
    assert match_fingerprint(match) != before


def test_a_dict_that_another_thread_changes_during_packing_costs_no_workers(notebook):
    upsets = [RuntimeError("dictionary changed size during iteration")]

    class Busy:
        def __reduce__(self):
            if upsets:
                raise upsets.pop()
            return int, (3,)

    main = notebook("BUSY")
    main.BUSY = Busy()
    assert gold(main.Quarry()) == {3}


def test_a_designers_module_may_share_a_name_with_anything_in_the_toolkit(tmp_path, monkeypatch):
    before = fingerprint([Fridge])
    (tmp_path / "dealer.py").write_text("roll = draw = 1")
    (tmp_path / "fridge.py").write_text("bowls = copy = 1")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("dealer", "fridge"):
        monkeypatch.setitem(sys.modules, name, importlib.import_module(name))
    try:
        assert fingerprint([Fridge]) == before
    finally:
        monkeypatch.undo()
        del sys.modules["dealer"], sys.modules["fridge"]
