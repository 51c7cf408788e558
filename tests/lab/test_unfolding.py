import re
from random import Random
from xml.etree import ElementTree

import pytest
from twins import playing_from, twin

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, KuhnPoker, OnTheTurn, Pig, TicTacToe
from designkit.lab.graphs.unfolding import Unfolding

FOUR = pytest.mark.parametrize(
    "game", [Fridge(), OnTheTurn(), Candyland(), HotAndFresh()], ids=lambda game: type(game).__name__
)


def ways(scene, way=(0,)):
    yield way
    for to in scene.branches(way[-1], scene.shown[way]) if way in scene.shown else ():
        yield from ways(scene, (*way, to))


def unfold_all(scene):
    for way in list(ways(scene)):
        if way not in scene.shown:
            scene.on_fold(way)


def labels(scene, node=0):
    return {scene.graph.edges[node, to]["label"]: to for to in scene.branches(node, 100)}


def label_boxes(svg):
    for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text"):
        if text.get("text-anchor") == "start" and text.text:
            x, y, size = (float(text.get(name)) for name in ("x", "y", "font-size"))
            yield x, y - size, x + 0.5 * size * len(text.text), y


@pytest.mark.slow
@FOUR
@pytest.mark.parametrize(("steps", "by"), [(0, "decision"), (40, "decision"), (40, "turn")])
def test_every_path_can_be_played_and_no_labels_meet(game, steps, by):
    bot = next(iter(game.bots()))
    play = dk.Playthrough(game, 2).play_on(bot, steps)
    scene = Unfolding(play, play.state.seat, bot, by)
    assert len(list(ways(scene))) < 16
    unfold_all(scene)
    for way in list(ways(scene))[1::2]:
        facts = scene.graph.nodes[way[-1]]
        reached = scene.as_guessed(way[-1]).state
        assert facts["kind"] == "chance" or dk.seen_by(game, reached, scene.seat) == dk.seen_by(
            game, facts["state"], scene.seat
        )
    assert all(label for *_, label in scene.graph.edges(data="label"))
    boxes = list(label_boxes(scene.chart().svg))
    assert not any(
        a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for at, a in enumerate(boxes) for b in boxes[:at]
    )


@pytest.mark.parametrize("game", [Candyland(players=2), KuhnPoker()], ids=str)
def test_positions_that_look_alike_to_a_seat_have_one_tree(game):
    state = dk.Playthrough(game, 1).state
    for seat in range(2):
        one, other = (
            Unfolding(playing_from(game, each), seat, "random") for each in (state, twin(game, state, seat, Random(3)))
        )
        assert [*one.graph.edges(data="label")] == [*other.graph.edges(data="label")]


def test_a_rivals_hidden_draw_is_no_branch_but_ones_own_is():
    play = dk.Playthrough(Candyland(players=2), 1).poke(seat=0, order=[0, 1], hands=[["red"] * 3] * 2)
    own, rivals = (Unfolding(play, seat, "planner") for seat in (0, 1))
    assert own.graph.nodes[labels(own)["Play red"]]["kind"] == "chance"
    assert {rivals.graph.nodes[to]["kind"] for to in labels(rivals).values()} == {"position"}


def test_ones_own_luck_is_over_all_that_is_unseen_and_not_over_one_guess():
    """A queen who calls wins against the jack, and loses against the king."""
    play = dk.Playthrough(KuhnPoker(), 1).poke(cards=["Jack", "Queen"], deck=["King"])
    scene = Unfolding(play.step("bet"), 1, "random")
    call = labels(scene)["Call"]
    assert [scene.graph.edges[call, to]["probability"] for to in labels(scene, call).values()] == pytest.approx(
        [0.5] * 2, abs=0.1
    )
    assert {scene.as_guessed(to).outcome.winners for to in labels(scene, call).values()} == {(0,), (1,)}


def test_a_die_has_six_results_and_a_whole_turn_is_one_branch():
    scene = Unfolding(dk.Playthrough(Pig(), 1), None, "hold_at_20")
    roll = labels(scene)["Roll"]
    assert [scene.graph.edges[roll, to]["probability"] for to in labels(scene, roll).values()] == pytest.approx(
        [1 / 6] * 6
    )
    assert scene.graph.edges[0, roll]["share"] == 1
    turns = Unfolding(dk.Playthrough(Fridge(), 1), None, "tactician", "turn").graph
    assert all(len(moves) > 1 for _, _, moves in turns.out_edges(0, data="moves"))


@pytest.mark.slow
def test_colours_follow_and_the_ringed_position_is_played():
    table = dk.Table(dk.Playthrough(Pig(), 1).poke(banked=[90, 99], pot=10), seats="human")
    table.receive({"do": "lens", "name": "Moves ahead"})
    table.lenses.work.wait()
    found = labels(table.lenses.scene)
    assert table.graph.nodes[found["Hold"]]["worth"] == 1
    roll = table.graph.nodes[found["Roll"]]
    assert roll["low"] < 5 / 6 + 1 / 36 + 0.01 and roll["high"] > 5 / 6  # A 1 loses, unless the rival rolls one too.
    table.receive({"do": "scene", "name": "fold", "value": [0, found["Roll"]]})
    six = next(to for label, to in labels(table.lenses.scene, found["Roll"]).items() if "6" in label)
    table.receive({"do": "scene", "name": "fold", "value": [0, found["Roll"], six]})
    table.receive({"do": "scene", "name": "play"})
    assert table.state.pot == 16 and not table.error
    table.close()


def test_a_path_that_rests_on_a_guess_leaves_the_real_game_alone():
    table = dk.Table(Candyland(players=2), 1)
    real = table.play
    table.receive({"do": "play", "playing": False})
    table.receive({"do": "lens", "name": "Moves ahead"})
    table.receive({"do": "scene", "name": "fold", "value": max(ways(table.lenses.scene), key=len)})
    table.receive({"do": "scene", "name": "play"})
    assert not table.error and table.earlier == [real] and len(real.positions) == 1 < len(table.play.positions)
    table.close()


def test_candylands_graph_never_plays_a_card_twice():
    game = Candyland(players=2)
    battle = dk.Playthrough(game, 1).poke(
        seat=0, order=[0, 1], pawns=[41, 0], met=[["Gingerbread Tree", "Mr. Mint"], []]
    )
    battle.poke(hands=[["green", "purple", "red", "red"][:3], ["red"] * 3]).step(("play", "red")).step(("fight",))
    battle.poke(seat=0, hands=[["green", "purple", "red"], ["red"] * 3])
    graph = dk.move_graph(battle, 3, widest=2)
    for start, _, move in graph.edges(data="move"):
        assert move is None or move in game.moves(graph.nodes[start]["state"])
    for _, path in graph.nodes(data="path"):
        assert [move[1:2] for move, _ in path or ()].count(("purple",)) < 2 or ("done",) in dict(path)


@pytest.mark.slow
def test_hot_and_fresh_has_a_graph_from_its_opening():
    graph = dk.move_graph(HotAndFresh(), 2)
    assert max(depth for _, depth in graph.nodes(data="depth")) == 2 and "sampled" in graph.verdict


def test_openings_are_a_tree_of_the_runs_own_games():
    runs = dk.simulate(TicTacToe(), 300, workers=1)
    tree = runs.openings(depth=2)
    first = [runs.replay(number).history[1].label.text for number in range(300)]
    for _, to, edge in tree.out_edges(0, data=True):
        games = [number for number, label in enumerate(first) if label == edge["label"]]
        assert tree.nodes[to]["games"] == games and edge["share"] == len(games) / 300
        assert tree.nodes[to]["worth"] == pytest.approx(runs.payoff[games, 0].mean())
    view = dk.GraphView(tree)
    view.view.receive({"do": "scene", "name": "fold", "value": [0, 1]})
    view.view.receive({"do": "scene", "name": "play"})
    assert view.table.play.here.label.text == tree.edges[0, 1]["label"]


def test_a_moves_label_stays_text():
    class Marked(Pig):
        def label(self, state, move):
            return f"<b>{move}"

    assert not re.search("<b>", dk.move_graph(Marked(), 1).chart().svg)
