import enum
import gc
import weakref

import ipywidgets
import numpy as np
import pytest
from pig import Pig
from tiny_games import Bet, Wait

import designkit as dk
from designkit.charts import figure_data
from designkit.games import Fridge, KuhnPoker, TicTacToe
from designkit.ui.lab_tabs import wish_from


def press(widget, action, **arguments):
    widget.receive({"do": action, **arguments})
    return widget.frame


def test_bots_answer_and_undo_returns_to_the_humans_decision():
    table = dk.Table(Pig(), 1, ["human", lambda *_: "hold"])
    assert press(table, "choose", index=1)["running"]
    assert not press(table, "tick")["running"] and table.state.turn == 3
    assert press(table, "undo")["at"] == 0
    assert press(table, "redo")["at"] == 2


def test_a_click_on_a_stale_picture_is_ignored():
    table = dk.Table(Pig(), 1, "human")
    seen = table.frame["drawn"]
    for _ in range(2):
        press(table, "choose", index=1, on=seen)
    assert table.state.turn == 2


def test_the_table_follows_its_playthrough():
    table = dk.Table(Pig(), 1)
    table.play.poke(pot=77)
    assert ">77<" in table.frame["board"] and ">77<" in table._repr_mimebundle_()[0]["image/svg+xml"]


def test_the_poke_form_edits_fields_and_forces_draws():
    table = dk.Table(Pig(), 1)
    side = press(table, "tab", tab="Poke")["side"]
    assert side["draws"] == list("123456")
    press(table, "poke", edits=[(side["boxes"][0]["parts"][1]["path"], "40")])
    press(table, "force", index=4)
    press(table, "choose", index=0)
    assert (table.state.banked, table.state.pot) == ([0, 40], 5)


def test_an_error_in_a_rule_shows_in_the_widget():
    class Broken(Pig):
        def play(self, state, move, dealer):
            return {}["oops"]

    bench = dk.Workbench(Broken(), games=10)
    with pytest.warns(UserWarning, match="oops"):
        assert bench.wait() is None
    press(bench.table, "choose", index=0)
    assert "KeyError: 'oops'\nIn play()" in bench.table.error
    assert "Game 0 of Broken() failed" in bench.charts.error and bench.charts.frame["failed"]


@pytest.mark.slow
def test_a_control_changes_the_variant_and_a_newer_change_wins():
    bench = dk.Workbench(Fridge(), games=40)
    bench.rules.controls["capacity"].value = 20
    bench.rules.controls["leftovers"].value = False
    assert bench.code == "Fridge(leftovers=False, capacity=20)"
    assert bench.wait().table.equals(dk.compare(Fridge(), bench.game, 40, "schemer").table)
    bench.pin()
    assert bench.wait().game == bench.baseline == bench.table.game


def test_rules_that_do_not_go_together_show_why():
    bench = dk.Workbench(Fridge(), games=10)
    bench.rules.controls["candies_per_bag"].value = 2
    assert "cannot fill a fridge" in bench.rules.problem.value and bench.game == Fridge()


def test_a_game_in_progress_is_kept_when_new_rules_do_not_fit_it():
    bench = dk.Workbench(Fridge(), games=10)
    press(bench.table, "choose", index=0)
    bench.rules.controls["players"].value = 3
    assert "new game has been dealt" in bench.table.frame["notice"]
    assert press(bench.table, "back")["at"] == 1


def test_a_table_refuses_seats_that_do_not_fit():
    with pytest.raises(dk.SettingError, match="2 seats"):
        dk.Table(Pig(), seats=["human"])


@pytest.mark.parametrize(
    ("title", "words"), [("Sweep", "Sides"), ("Sensitivity", "Delay set to 13"), ("Tournament", "greedy")]
)
def test_a_tab_of_the_lab_runs_on_the_current_rules_and_says_when_they_have_changed(title, words):
    bench = dk.Workbench(Wait(sides=1, delay=10) if title != "Tournament" else Bet(), games=10)
    tab = bench.tools[title]
    tab.start()
    tab.view.work.wait()
    assert not tab.view.error and tab.view.frame["progress"] is None and words in str(tab.view.frame["table"])
    bench.game = bench.game.but(**{"players": 3} if title == "Tournament" else {"delay": 1})
    assert "Start again" in tab.children[-2].value


@pytest.mark.parametrize(
    ("text", "wish"),
    [("30", 30), ("25 to 35", (25, 35)), ("45-55%", (0.45, 0.55)), ("Under 5%", (None, 0.05)), ("> -2", (-2, None))],
)
def test_a_target_as_it_is_typed(text, wish):
    assert wish_from(text) == wish


def test_the_share_tab_saves_and_opens_a_variant_and_shows_its_errors(tmp_path):
    bench = dk.Workbench(Fridge(capacity=12), games=10)
    bench.share.variant_file.value, bench.share.note.value = str(tmp_path / "v.toml"), "Roomy"
    save, load = bench.share.buttons["Save variant"], bench.share.buttons["Open variant"]
    save.click()
    save.click()
    assert "already exists" in bench.share.status.value
    bench.game, bench.share.note.value = Fridge(), ""
    load.click()
    assert (bench.rules.controls["capacity"].value, bench.share.note.value) == (12, "Roomy")


def test_a_game_with_secrets_may_hold_arrays_and_enums():
    class Odd(Pig):
        def setup(self, dealer):
            state = super().setup(dealer)
            state.grid = np.zeros((2, 2))
            return state

        def moves(self, state):
            return list(enum.Enum("Move", ["STAND_PAT"]))

        def redeal(self, state, seat, dealer):
            state.pot = dealer.roll(6)

    table = dk.Table(Odd(), 1)
    assert not table.error and table.frame["moves"] == ["Stand pat"] and ">hidden<" in table.frame["board"]


def test_a_closed_table_stops_following_and_a_closed_workbench_is_freed():
    gc.collect()
    open_before = set(ipywidgets.widgets.widget._instances)
    bench = dk.Workbench(Fridge(), games=10)
    bench.wait()
    play, drawn, freed = bench.table.play, bench.table.frame["drawn"], weakref.ref(bench)
    bench.close()
    play.play_on(steps=1)
    assert bench.table.frame["drawn"] == drawn and not play.watchers
    del bench
    gc.collect()
    assert freed() is None and set(ipywidgets.widgets.widget._instances) <= open_before


def test_a_move_with_no_chance_can_be_clicked_in_the_odds():
    play = dk.Playthrough(TicTacToe(), 1)
    squares = play.moves
    for square in (0, 3, 1, 4):  # Any move but a win or a block now loses.
        play.step(squares[square])
    odds = dk.odds(play, 20, "greedy")
    hopeless = [str(index) for index in odds.table.index[odds.table.chance == 0]]
    dots = figure_data(odds.chart())["data"][-1]
    assert hopeless and dots["mode"] == "markers" and [side for _, side in dots["customdata"]] == hopeless


def test_a_seat_sees_the_moves_ahead_in_a_game_with_secrets():
    table = dk.Table(KuhnPoker(), 1)
    assert press(table, "lens", name="Moves ahead")["figure"]
    press(table, "scene", name="fold", value=[0, 1])
    press(table, "scene", name="play")
    assert not table.error and [step.kind for step in table.play.positions] == ["start", "move"]
