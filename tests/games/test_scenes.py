import pytest

import designkit as dk
from designkit.games import Candyland, HotAndFresh

TOWN = """
# Two ways round
$ * A
| . |  # the block
- - -
"""


def scene_of(game, name, state=None):
    state = state or dk.Playthrough(game, 1).state
    return game.scenes()[name](game, state, dk.View(0), [state])


def test_a_light_a_side_street_and_a_building_change_the_journey():
    game = HotAndFresh(map=TOWN, red_delay=6)
    state = dk.Playthrough(game, 1).poke(lights=["green"]).state
    scene, said = scene_of(game, "street_network", state), []
    for name, value in [("space", (2, 1)), ("space", (2, 1)), ("tool", "street"), ("space", (2, 2)), ("reset", None)]:
        scene.act(name, value)
        said.append(int(scene.chart().title.split(" takes ")[1].split()[0]))
    assert said == [2 + 1, 6, 6, 4, 2]  # Yellow; red, so round the block; through it; as it was.
    for name, value in [("space", (2, 1)), ("building", "police station"), ("space", (2, 2))]:
        scene.act(name, value)
    assert f"takes {min(4, 3 + game.building_kinds['police station']['light'])} points" in scene.chart().title
    assert state.lights == ["green"] and not state.buildings


def test_a_journey_is_priced_over_every_setting_of_the_lights():
    game = HotAndFresh(map=TOWN, red_delay=6)
    row = game.journeys(dk.Playthrough(game, 1).state, lights="any").loc["A"]
    assert (row.lawful, row.low, row.least, row.most, row.quickest) == pytest.approx([(2 + 3 + 6) / 3] * 2 + [2, 6, 2])


def test_a_map_keeps_its_comments(tmp_path):
    town = HotAndFresh(map=TOWN).map
    for name in ("town.txt", "town.csv"):
        again = HotAndFresh(map=town.save(tmp_path / name)).map
        assert again == town and "# Two ways round\n$ * A\n| . |  # the block\n" in again.as_text()


def test_the_player_has_a_frame_a_round():
    game = HotAndFresh(rounds=3, players=2)
    runs = dk.simulate(game, 3, "calculating")
    assert [name for name, _ in runs.chart("round_by_round").frames] == ["Round 1", "Round 2", "Round 3"]
    assert len(runs.plot("round_by_round").layout.sliders[0].steps) == 3
    states = [position.state for position in runs.replay(0).timeline]
    assert len(game.scenes()["round_by_round"](game, states[0], dk.View(), states).chart().frames) == 1 + 3


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{}, {"pictures_skip_rulers": True}])
def test_the_path_graph_goes_where_play_goes(rules):
    game = Candyland(players=2, **rules)
    start = dk.Playthrough(game, 1).state
    for space, end, card in game.path_graph().edges(keys=True):
        if card != "shortcut" and end not in game.shortcut_ends:
            state = start.copy()
            state.pawns[state.seat], state.hands[seat := state.seat] = space, [card]
            state.met[seat] = [ruler.name for ruler in game.land.gates if ruler.space <= space]
            game.play(state, ("play", card), dk.rules.dealer.SeededDealer(lambda: 0))
            assert state.pawns[seat] == end, (space, card)


def test_ice_cream_from_space_9_stops_at_mr_mint():
    assert Candyland().path_graph().edges[9, 20, "ice cream"]["gates"] == "Mr. Mint"
    scene = scene_of(Candyland(), "path_map")
    for name, value in [("space", 9), ("0", "ice cream")]:
        scene.act(name, value)
    assert "Mr. Mint stops it at 20" in scene.chart().svg


def test_dragging_a_ruler_changes_the_workbenchs_rules():
    bench = dk.Workbench(Candyland(), games=4)
    bench.table.receive({"do": "play", "playing": False})
    bench.table.receive({"do": "lens", "name": "Path map"})
    bench.table.receive({"do": "scene", "name": "ruler", "value": ["Mr. Mint", 25]})
    assert bench.game.land.gate_at[25].name == "Mr. Mint" and bench.table.game == bench.game
    bench.table.receive({"do": "play", "playing": False})
    bench.table.receive({"do": "scene", "name": "ruler", "value": ["Mr. Mint", 9]})
    assert "cannot stand at space 9" in bench.table.error
    bench.undo()
    assert bench.game == Candyland()
    bench.close()


@pytest.mark.parametrize("mode", ["rulers", "coop"])
def test_encounters_are_weighted_by_the_run(mode):
    runs = dk.simulate(game := Candyland(players=2, mode=mode), 12, "planner")
    graph = game.encounters(runs)
    for stage, kind in {"met": "reach", "allied": "ally", "fought": "battle"}.items():
        weights = [facts["weight"] for _, facts in graph.nodes(data=True) if facts["stage"] == stage]
        assert sum(weights) == pytest.approx(runs.counts.get(kind, runs.counts.move * 0).mean())
    assert {graph.nodes[start]["stage"] for start, end in graph.edges if end.startswith("Beat")} == {"fought"}
    assert all(graph.out_degree(node, "share") < 1 + 1e-9 for node in graph)
