"""What the Workbench's screens and the table say, and that their buttons do what they say."""

import ast

import pytest
from markets import Fete
from tiny_games import Wait

import designkit as dk
from designkit.charts import figure_data
from designkit.draw.plots import Plot, Series
from designkit.games import Candyland, Fridge, HotAndFresh
from designkit.games.hot_and_fresh.state import SideStreet
from designkit.games.hot_and_fresh.street_scene import StreetScene
from designkit.lab.graphs.unfolding import Unfolding
from designkit.lab.result import Result
from designkit.lab.withheld import out_of_time
from designkit.play.prospects import at_a_glance
from designkit.results.findings import MORE_TIME, Finding
from designkit.table.host import DESIGNER
from designkit.ui.places import PLACES


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bench = dk.Workbench(Fete(), games=40, bots="random")
    yield bench
    bench.close()


class Unsure(Result):
    def found(self):
        return [Finding("Give it longer.", MORE_TIME)]


def test_a_double_click_on_give_it_longer_raises_the_effort_by_one_step(bench, monkeypatch):
    view = bench.tools["Diagnose"].view
    monkeypatch.setattr(view.work, "start", lambda _study: None)
    monkeypatch.setattr(bench.charts.work, "start", lambda _study: None)
    view._in_view = Unsure()
    for _ in range(2):
        view.receive({"do": "advice", "line": 0})
    assert (view.error, bench.seconds) == ("", 60)


def test_every_screens_python_is_python_and_the_tables_seats_the_same_bots(bench, monkeypatch):
    monkeypatch.setattr(bench.tools["Diagnose"], "start", lambda: None)
    bench.tools["Tune"].wishes[0].value = "8"
    bench.table.host.seat(DESIGNER, 1, bot := dk.Search(5))
    for name in (name for place in PLACES.values() for name in place if bench.tabs.has(name)):
        bench.show_tab(name)
        ast.parse(bench.python)
    bench.show_tab("Play")
    assert eval(bench.python, {"dk": dk, "Fete": Fete, "bench": bench}).seats[1] is bot


def test_try_every_value_tries_them_all_leads_with_who_wins_and_its_python_says_the_same(bench):
    bench.games.value, tab = 200, bench.tools["Sweep"]
    assert tab.values[0].value == "0, 1, 2, 3, 4, 5, 6"
    tab.values[0].value = "0, 6"
    tab.start()
    tab.view.work.wait()
    frame = tab.view.frame
    assert frame["verdict"][0]["text"].startswith("With head start set to 0, Seat 1 wins")
    assert frame["figures"][frame["chart"]]["layout"]["meta"]["title"] == ""  # It would repeat the line above.
    assert eval(tab.python).verdict == tab.view.result.verdict


def test_a_file_that_exists_is_refused_in_the_screens_words(bench):
    for _ in range(2):
        bench.share.buttons["Save variant"].click()
    assert "Replace a file of that name" in bench.share.status.value and "=True" not in bench.share.status.value


def test_after_a_failure_nothing_says_that_games_are_being_played():
    class Broken(Wait):
        def play(self, state, move, dealer):
            raise ValueError("Broken")

    bench = dk.Workbench(Broken(), games=4, bots="random", seats="human")
    bench.charts.work.wait()
    bench.show_tab("Openings")
    assert all(view.error and not view.frame["empty"] for view in (bench.charts, bench.looks["Openings"]))
    bench.close()


def test_an_axis_of_shares_stops_near_all_and_an_open_target_covers_the_intervals():
    always = Plot("", "", "lines", [Series("", [1, 2], [1.0, 1.0])], percent=True)
    assert figure_data(always)["layout"]["yaxis"]["range"][1] < 1.1
    dots = Plot("", "", "dots", [Series("", [1], [0.05], [0.0], [0.2])], band=(float("-inf"), 0.1, ""))
    [shade] = figure_data(dots)["layout"]["shapes"]
    assert (shade["y0"], shade["y1"]) == (0, 0.1)


def test_pointing_at_a_move_tells_nothing_of_the_games_bookkeeping():
    play = dk.Playthrough(HotAndFresh(), 1)
    assert play.game.label(play.state, play.moves[0]).startswith("Pick up")
    assert "peak" not in (words := at_a_glance(play.here, play.moves[0]).lower()) and ": light" not in words


def test_a_refused_poke_names_the_seat_and_not_the_code():
    with pytest.raises(dk.PositionError, match=r"^[^\[]*Seat 1's bowls[^\[]*$"):
        dk.Playthrough(Fridge(), 1).poke(bowls=[{"red": "many"}, {}])


def test_a_battle_of_one_turn_is_not_said_to_take_1_turns():
    play = dk.Playthrough(game := Candyland.recommended(), 1)
    assert "1 turns" not in game.position_charts()["next_battle"](game, play.state, dk.View(None)).title


def test_a_rivals_side_street_is_drawn_in_the_street_network_and_a_click_on_it_is_answered():
    play = dk.Playthrough(game := HotAndFresh(), 1)
    space = min(
        game.map.neighbourhood, key=lambda space: abs(space[0] - game.map.shop[0]) + abs(space[1] - game.map.shop[1])
    )
    state = play.state.copy()
    bare = StreetScene(game, state, dk.View(0)).chart().svg
    state.side_streets[space] = SideStreet(1, "nesw")
    assert (scene := StreetScene(game, state, dk.View(0))).chart().svg != bare
    with pytest.raises(dk.SettingError, match="Seat 2's"):
        scene.on_space(space)


def test_moves_ahead_says_why_a_positions_figure_is_unlike_those_under_it():
    scene = Unfolding(dk.Playthrough(Fete(), 1), 0, "random")
    for node in [0, *scene.graph[0]]:
        worth = 0.45 if node else 0.2
        scene.graph.nodes[node].update(worth=worth, low=worth - 0.03, high=worth + 0.03, games=300)
    assert "the first figure is unlike those after it" in scene.chart().subtitle


def test_a_graphs_title_is_shown_once():
    frame = dk.GraphView(dk.move_graph(Wait(), 2)).view.frame
    assert str([frame["verdict"], frame["figures"]]).count("play can reach") == 1


def test_the_bots_that_are_chosen_play_on_every_screen_that_finds_problems():
    bench = dk.Workbench(Fete(), games=4)
    assert bench.bots.label == "automatic" and "bots=" not in bench.tools["Balance"].python
    for bot in ("random", "greedy", bench.usual_bot):
        bench.bots.value = bot
        assert all(f"bots={bot!r}" in bench.tools[name].python for name in PLACES["Find problems"])
    bench.close()


class Unmeasured(Result):
    def found(self):
        return [Finding("The time ran out before anything was measured.", MORE_TIME)]

    def charts(self):
        return {"worth": lambda: Plot("The time ran out before anything was measured")}

    def readable(self):
        return out_of_time().readable()


@pytest.mark.parametrize("result", [Unmeasured(), out_of_time()])
def test_a_result_whose_time_ran_out_offers_more_and_draws_nothing(bench, result):
    for tab in bench.tools.values():
        tab.view.show(result)
        [line] = tab.view.frame["verdict"]
        assert line["advice"] == "Give it longer" and "budget" not in line["text"]
        assert not any(tab.view.frame["figures"].values())
    assert result.plot().layout.yaxis.visible is False


def test_a_changed_card_is_named_in_words_and_leads_to_strong_and_weak_cards(bench):
    bench.game = Fete(head_start=1, **{"wares.Egg.cost": 1})
    result = bench.wait()
    assert "Egg: cost 1" in bench._code.value and "**" not in bench._code.value
    assert [series.name for series in result.chart("turns").series] == ["Before", "After"]
    [at] = [at for at, line in enumerate(bench.charts.frame["verdict"]) if "Strong and weak cards" in line["text"]]
    bench.charts.receive({"do": "advice", "line": at})
    assert bench.tabs.screen == "Balance"


def test_a_line_across_bars_is_named_in_the_legend_and_not_over_them():
    layout = figure_data(Plot("", "", "bars", [Series("", ["a"], [0.6])], reference=(0.5, "fair share")))["layout"]
    assert not layout.get("annotations") and layout["showlegend"] and layout["shapes"][0]["name"] == "fair share"
