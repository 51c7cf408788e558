import pytest

import designkit as dk
from designkit.games import Pig


@pytest.fixture
def run_the_cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("designkit.ui.history_tab.cell_being_run", lambda: "cell")
    benches = []
    yield lambda: benches.append(dk.Workbench(Pig(goal=20), games=10, bots="random")) or benches[-1]
    for bench in benches:
        bench.close()


def note_a_variant(bench, goal, note):
    bench.game = Pig(goal=goal)
    bench.wait()
    bench.history_tab.receive({"do": "write", "at": len(bench.history) - 1, "part": "note", "words": note})


def test_two_workbenches_with_one_cells_id_keep_each_others_notes(run_the_cell, tmp_path):
    one, two = run_the_cell(), run_the_cell()
    for bench, goal in [(one, 30), (two, 40), (one, 50)]:
        note_a_variant(bench, goal, f"To {goal}")
    assert sorted(run_the_cell().history.table.note) == ["", "To 30", "To 40", "To 50"]
    assert len(list(tmp_path.rglob("history*.toml"))) == 1


def test_a_copy_that_cannot_be_written_is_told_of_above_the_tabs(run_the_cell, tmp_path):
    (tmp_path / ".ipynb_checkpoints").touch()
    note_a_variant(bench := run_the_cell(), 30, "Hm")
    assert any("No copy of this history" in getattr(part, "value", "") for part in bench.children)


def test_figures_from_other_bots_are_marked(run_the_cell):
    note_a_variant(bench := run_the_cell(), 30, "")
    assert {row["bots"] for row in bench.history_tab.frame["rows"]} == {""}
    bench.game = Pig(goal=20)
    bench.bots.value = "greedy"
    bench.wait()
    assert [row["bots"] for row in bench.history_tab.frame["rows"]] == ["greedy bots", "random bots"]
    assert list(bench.history.readable()["Played by"]) == ["greedy bots", "random bots"]


def test_use_the_best_works_again_after_undo(run_the_cell):
    tab = (bench := run_the_cell()).tools["Tune"]
    tab.wishes[0].value = "under 3"
    tab.start()
    tab.view.work.wait()
    for _ in range(2):
        tab.use_best()
        assert bench.game.goal < 20
        bench.undo()
        assert bench.game.goal == 20
