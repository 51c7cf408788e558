import random

import networkx as nx
import pytest
from pig import hold_at_20

import designkit as dk
from designkit.games import Candyland, Fridge, Pig, SnakesAndLadders, TicTacToe

OLDER = Candyland(mode="classic", players=1, reshuffle="always", edition="older")


class Toss(dk.Game):
    """Each turn ends the game with a chance of a half."""

    players = 1

    def setup(self, dealer):
        return dk.State()

    def moves(self, state):
        return ["toss"]

    def play(self, state, move, dealer):
        if self.stops(state, dealer):
            state.outcome = dk.Outcome("heads", [0])
        else:
            self.end_turn(state)

    def stops(self, state, dealer):
        return dealer.roll(2) == 1


@pytest.mark.slow
def test_tic_tac_toe_has_5478_positions_and_958_ends():
    graph = dk.move_graph(TicTacToe(), depth=9)
    assert len(graph) == 5478 and sum(kind == "end" for _, kind in graph.nodes(data="kind")) == 958


def test_edges_carry_a_move_or_a_probability_and_equal_positions_merge():
    graph = dk.move_graph(Pig(goal=10), depth=4)
    assert isinstance(graph, nx.DiGraph) and not graph.sampled
    for node, kind in graph.nodes(data="kind"):
        edges = list(graph[node].values())
        if kind == "chance":
            assert [edge["probability"] for edge in edges] == pytest.approx([1 / 6] * 6)
        elif edges:
            assert [edge["move"] for edge in edges] == ["roll", "hold"]
    assert (
        0 in graph[next(to for to, edge in graph[0].items() if edge["move"] == "hold")]
    )  # hold, hold: turn 3 is turn 1


def test_wide_chance_is_sampled_and_says_so():
    graph = dk.move_graph(dk.Playthrough(Fridge(players=4), 1).poke(seat=3, phase="bite"), depth=1)
    assert graph.sampled and "drawn at random" in graph.verdict
    assert "one sampled deal" in dk.move_graph(Fridge(), depth=1).verdict


def test_candylands_key_is_the_space():
    graph = dk.move_graph(Candyland(mode="classic", players=1), depth=2)
    spaces = [state.pawns[0] for _, state in graph.nodes(data="state") if state]
    assert len(spaces) == len(set(spaces)) > 18


def test_the_limit_on_nodes_says_which_depth_fits():
    with pytest.raises(dk.TooLargeError, match="Use depth=2"):  # 1 + 9 + 72 positions, and then 252 more
        dk.move_graph(TicTacToe(), depth=9, max_nodes=100)


def test_rusins_figures_for_the_older_candy_land():
    solved = dk.exact(OLDER)
    assert (round(solved.mean_turns, 1), solved.median_turns, solved.turns.index[0]) == (39.2, 32, 4)


@pytest.mark.slow
def test_random_tic_tac_toe_has_its_known_odds():
    solved = dk.exact(TicTacToe())
    assert [*solved.wins, solved.endings["draw"]] == pytest.approx([737 / 1260, 121 / 420, 8 / 63])


def test_a_coin_gives_the_geometric_distribution():
    solved = dk.exact(Toss())
    assert (solved.mean_turns, *solved.turns[:3], *solved.visits.visits) == pytest.approx(
        (2, 1 / 2, 1 / 4, 1 / 8, 2, 1)
    )


@pytest.mark.parametrize(
    "is_third_turn",
    [
        lambda turn: turn >= 3,
        lambda turn: turn % 3 == 0,
        lambda turn: [0, 0, 0, 1][turn],
        lambda turn: f"{turn}" == "3",
        lambda turn: turn in {3},
    ],
)
def test_rules_that_read_the_turn_get_the_right_answer(is_third_turn):
    class Capped(Toss):
        def stops(self, state, dealer):
            return is_third_turn(state.turn) or dealer.roll(2) == 1

    assert dict(dk.exact(Capped()).turns) == pytest.approx({1: 1 / 2, 2: 1 / 4, 3: 1 / 4})


def test_a_game_that_never_ends_has_no_mean():
    solved = dk.exact(Pig(goal=10), lambda *_: "hold")
    assert solved.never_ends == 1 and solved.mean_turns == float("inf") and "never end" in solved.verdict


@pytest.mark.slow
def test_what_cannot_be_solved_is_refused():
    class Sly(Toss):
        def stops(self, state, dealer):
            return random.random() < 0.5

    for game in (Fridge(), Pig()):
        with pytest.raises(dk.TooLargeError, match="dk.simulate"):
            dk.exact(game, max_positions=3000)
    with pytest.raises(dk.BrokenGameError, match="random"):
        dk.exact(Sly())
    with pytest.raises(dk.SettingError, match="rng.choice"):
        dk.exact(Pig(goal=10), lambda game, state, moves, rng: moves[int(2 * rng.random())])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "bots"),
    [
        (OLDER, "random"),
        (OLDER.but(edition="licorice"), "random"),
        (SnakesAndLadders(players=1), "random"),
        (TicTacToe(), ["greedy", "random"]),
        (Pig(goal=25), hold_at_20),
        (Pig(goal=10), "random"),
    ],
)
def test_simulation_agrees_with_each_exact_answer(game, bots):
    solved, runs = dk.exact(game, bots), dk.simulate(game, 2000, bots)
    assert solved.turns.sum() == pytest.approx(1) and solved.turns @ solved.turns.index == pytest.approx(
        solved.mean_turns
    )
    for metric in {"turns", "Seat 1 wins"} & set(runs.table.index):
        # Nine intervals are checked in all. At 2.77 standard errors each, they hold together 95% of the time.
        estimate = runs.estimate(metric)
        assert abs(estimate.value - solved.table.exact[metric]) < estimate.margin * 2.77 / 1.96
