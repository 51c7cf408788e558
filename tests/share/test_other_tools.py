import copy
from random import Random

import networkx as nx
import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import designkit as dk
import designkit.games
from designkit.bots import as_seen
from designkit.games import Candyland, HotAndFresh, OnTheTurn, Pig, TicTacToe


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")  # Advice on observations that are dicts, as masks need.
@pytest.mark.parametrize("name", designkit.games.__all__)
def test_every_shipped_game_passes_pettingzoos_own_tests(name):
    env = dk.to_pettingzoo(getattr(designkit.games, name)())
    twin = copy.deepcopy(env)
    api_test(env, num_cycles=60)
    seed_test([env, twin].pop, num_cycles=20)


def test_actions_are_moves_and_the_winner_is_rewarded():
    env = dk.to_pettingzoo(TicTacToe())
    env.reset(seed=1)
    for square in (0, 3, 1, 4):
        env.step(square)
    assert list(np.flatnonzero(env.last()[0]["action_mask"])) == [2, 5, 6, 7, 8]
    with pytest.raises(dk.IllegalMoveError, match="masked out"):
        env.step(0)
    env.step(2)
    assert env.rewards == {"player_0": 1, "player_1": -1} and all(env.terminations.values())


@pytest.mark.slow
def test_an_observation_shows_a_seats_own_hand_and_no_other():
    vocabulary = dk.to_pettingzoo(Candyland(players=2)).vocabulary
    state = dk.Playthrough(Candyland(players=2), 1).state
    other = as_seen(Candyland(players=2), state, 0, Random(1))
    assert (vocabulary.vector(state, 0) == vocabulary.vector(other, 0)).all()
    assert (vocabulary.vector(state, 1) != vocabulary.vector(other, 1)).any()


@pytest.mark.parametrize(
    "graph",
    [
        lambda: dk.move_graph(Pig(goal=10), 2),
        lambda: HotAndFresh().streets(dk.Playthrough(HotAndFresh(), 1).state, 0),
        Candyland().path_graph,
        OnTheTurn().recipe_graph,
    ],
)
def test_a_graph_reads_back_from_graphml(graph, tmp_path):
    graph = graph()
    again = nx.read_graphml(dk.save(graph, tmp_path / "g.graphml"))
    assert (len(again), again.size(), again.is_directed()) == (len(graph), graph.size(), graph.is_directed())


def test_graphml_keeps_chances_and_the_fields_of_positions(tmp_path):
    again = nx.read_graphml(dk.save(dk.move_graph(Pig(goal=10), 1), tmp_path / "g.graphml"))
    assert [chance for *_, chance in again.edges(data="probability") if chance] == pytest.approx([1 / 6] * 6)
    assert {pot for _, pot in again.nodes(data="state.pot")} == {None, 0, 2, 3, 4, 5, 6}
