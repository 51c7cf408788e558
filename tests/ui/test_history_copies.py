import pytest

import designkit as dk
from designkit.games import Pig


@pytest.fixture
def run_the_cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("designkit.ui.history_tab.cell_being_run", lambda: "cell")
    benches = []
    yield lambda game=None: benches.append(dk.Workbench(game or Pig(goal=20), games=10, bots="random")) or benches[-1]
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


def race(goal, bonus=0, **more):
    """A game as a cell defines it. Each turn scores 1 and the bonus, so the first seat wins."""

    def play(self, state, move, dealer):
        state.banked[state.seat] += 1 + bonus
        if state.banked[state.seat] >= self.far:
            state.outcome = dk.Outcome.highest("home", state.banked)
        self.end_turn(state)

    return type("Race", (Pig,), {"far": dk.rule(goal, between=(1, 9)), "play": play, **more})


def test_a_row_keeps_its_values_and_figures_when_a_default_or_the_code_changes(run_the_cell):
    def rows_after(kind, **change):
        (bench := run_the_cell(kind())).wait()
        bench.game = kind(**change)
        bench.wait()
        return bench, [(row["change"], row["old"]) for row in bench.history_tab.frame["rows"]]

    rows_after(race(3, spare=dk.rule(1), pick=dk.rule(max)), goal=50)
    bench, rows = rows_after(race(2))
    assert rows == [("Far set to 3", True), ("Goal set to 50 and far set to 3", True), ("The default rules", False)]
    bench.history_tab.receive({"do": "restore", "at": 1})
    assert (bench.game.far, bench.game.goal) == (3, 50)
    for _ in range(2):  # Running the same code again adds no row.
        bench, rows = rows_after(race(2, bonus=1))
        assert rows[2:] == [("The default rules", True), ("The default rules", False)]
        assert list(bench.history.table.turns) == [5, 5, 3, 1]
