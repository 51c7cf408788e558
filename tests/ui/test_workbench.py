from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markets import Fete
from tiny_games import Wait

import designkit as dk
from designkit.files.history import History
from designkit.games import Candyland, Fridge, HotAndFresh, Pig


def press(widget, action, **arguments):
    widget.receive({"do": action, **arguments})
    return widget.frame


@pytest.fixture
def bench():
    bench = dk.Workbench(Fete(), games=40, bots="random")
    yield bench
    bench.close()


def test_the_headline_and_the_first_chart_are_of_what_changed():
    result = dk.compare(Fete(), Fete(head_start=4), 400, workers=1)
    assert result.verdict.startswith("With head start set to 4, Seat 1 wins") and "turns" not in result.verdict
    assert next(iter(result.charts())) == "wins"


def test_bots_that_barely_play_are_not_started_with_and_are_named():
    bench = dk.Workbench(HotAndFresh(), games=1)
    assert bench.lineup == "local"
    bench.close()
    assert "barely play" in dk.simulate(HotAndFresh(), 12).verdict
    assert "barely play" not in dk.simulate(Pig(goal=30), 50, "greedy").verdict + dk.simulate(Fridge(), 20).verdict


def test_a_crash_names_its_line_and_a_turn_that_never_passes_is_hinted_at():
    class Stuck(Pig):
        def end_turn(self, state):
            pass

    class Crash(Pig):
        def end_turn(self, state):
            state.seat = 1 // (state.turn - 1)

    assert "takes 1 turn every time" in (verdict := dk.simulate(Stuck(), 20).verdict) and "end_turn" in verdict
    with pytest.raises(dk.SimulationError, match=r"In end_turn\(\), line \d+ of test_workbench.py: state.seat = 1 //"):
        dk.simulate(Crash(), 5)


def test_a_games_own_charts_stay_as_before_after_and_difference():
    result = dk.compare(Candyland(players=2), Candyland(players=2, hand_size=6), 12, "planner")
    before, after = (
        dict(zip(each.x, each.y, strict=True))
        for name in ("walls before", "walls")
        for each in result.chart(name).series
    )
    [change] = result.chart("walls difference").series
    assert list(change.y) == pytest.approx([after[name] - before[name] for name in change.x])
    assert all(result.plot(name) for name in result.charts()) and result.chart("walls before").series[0].side == "a"


def test_rules_are_searched_and_marked(bench):
    def shown():
        return [name for name, row in bench.rules._rows.items() if row.layout.display is None]

    bench.rules.search.value = "POINTS seat"
    assert shown() == ["head_start"]
    bench.rules.search.value, bench.game = "changed", Fete(players=3, **{"wares.Egg.cost": 1})
    assert shown() == ["players", "wares"] and "Egg: cost 1" in bench.rules._notes["wares"].value


def test_a_version_can_be_picked_and_a_loaded_variant_is_set_against_the_default(tmp_path):
    bench = dk.Workbench(dk.load(dk.save(Fridge(players=3), tmp_path / "v.toml")), games=4, bots="random")
    assert bench.baseline == Fridge()
    bench.rules.versions.value = "As written"
    assert bench.game == Fridge.as_written(players=3)
    bench.close()


def test_undo_takes_back_a_control_an_edit_and_a_return_to_the_baseline(bench):
    bench.rules.controls["head_start"].value = 2
    bench.game = edited = bench.game.but(**{"wares.Egg.cost": 1})
    bench.game = bench.baseline
    for expected in (edited, Fete(head_start=2), Fete(), Fete()):
        bench.undo()
        assert bench.game == bench.table.game == expected
    bench.redo()
    assert bench.rules.controls["head_start"].value == 2 and len(bench.history) == 3


def test_any_variant_is_restored_compared_named_and_saved(bench, tmp_path):
    for points in (2, 5):
        bench.game = Fete(head_start=points)
        bench.wait()
    tab, file = bench.history_tab, tmp_path / "h.toml"
    press(tab, "write", at=1, part="name", words="Two")
    press(tab, "compare", at=1)
    assert (bench.wait().a.game, bench.result.b.game) == (Fete(head_start=2), Fete(head_start=5))
    press(tab, "save", path=str(file), overwrite=False)
    before = file.read_text().splitlines()
    press(tab, "write", at=2, part="note", words="Too much")
    press(tab, "save", path=str(file), overwrite=False)
    assert [line for line in file.read_text().splitlines() if line not in before] == ['note = "Too much"']
    opened = dk.load(file)
    assert opened["Two"] == Fete(head_start=2) and opened.table.equals(bench.history.table)
    assert opened.table["Seat 1 wins"][2] == pytest.approx(dk.simulate(Fete(head_start=5), 40).won[:, 0].mean())
    file.write_text(file.read_text().replace("Too much", "Mine"))
    press(tab, "save", path=str(file), overwrite=False)
    assert "already exists" in tab.error and "Mine" in file.read_text()
    press(tab, "open", path=str(file))
    assert bench.history.entries[2].note == "Too much Mine" and len(bench.history) == 3


@given(name=st.text(st.characters(codec="utf-8")), note=st.text(st.characters(codec="utf-8")), cost=st.integers(0, 9))
def test_a_history_comes_back_as_it_was(tmp_path_factory, name, note, cost):
    history, game = History("Fete"), Fete(**{"wares.Egg.cost": cost})
    history.entry(game).name, history.entry(game).note = name, note
    opened = dk.load(history.save(tmp_path_factory.mktemp("history") / "h.toml"))
    assert (opened[0], opened.entries[0].name, opened.entries[0].note) == (game, name, note)


def test_the_sample_history_opens_and_keeps_a_variant_that_no_longer_fits(tmp_path):
    sample = Path(__file__).parent.parent / "samples" / "history-1.toml"
    assert dk.load(sample)["Roomy"] == Fridge(capacity=12) and dk.load(sample).table.turns[1] == 60.5
    (tmp_path / "h.toml").write_text(sample.read_text().replace("capacity = 12", "shelves = 12"))
    opened = dk.load(tmp_path / "h.toml")
    assert "shelves = 12" in opened.as_text()
    with pytest.raises(dk.SettingError, match="no longer takes"):
        opened["Roomy"]


def test_a_finished_result_outlasts_a_new_start():
    bench = dk.Workbench(Wait(sides=2), games=10, bots="random")
    tab = bench.tools["Sweep"]
    tab.start()
    tab.view.work.wait()
    finished = tab.view.result
    tab.start()
    tab.view.work.stop()
    tab.earlier.index = 1
    assert finished is not None and tab.view.result is finished
    bench.close()


def test_loading_a_table_asks_about_edits_that_it_would_drop(bench, tmp_path):
    Fete(**{"wares.Egg.cost": 5}).wares.save(tmp_path / "w.csv")
    press(bench.tables, "editing", names=["wares"])
    press(bench.tables, "load", name="wares", path=str(tmp_path / "w.csv"))
    assert "Apply or discard" in bench.tables.error and bench.game == Fete()
