"""designkit beside OpenSpiel and PettingZoo, on one core, with random play and our records kept."""

import random
import sys
import time
from pathlib import Path

import numpy as np
import pyspiel
from measure import Rate, open_spiel, report, seconds, side_by_side, simulated
from open_spiel.python import games as _python_games  # noqa: F401 - registers them
from open_spiel.python.algorithms import mcts
from pettingzoo import AECEnv
from pettingzoo.classic.tictactoe import tictactoe

import designkit as dk
from designkit.bots.playouts import Playouts
from designkit.bots.search import Tree
from designkit.games import TicTacToe

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from pig import Pig  # noqa: E402

ITERATIONS = 2000


def wholly_in_cpp(name: str, games: int) -> Rate:
    """`evaluate_bots` plays a whole game without coming back to Python."""
    game, bots = pyspiel.load_game(name), [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]

    def rate() -> float:
        states = [game.new_initial_state() for _ in range(games)]
        taken = seconds(lambda: [pyspiel.evaluate_bots(state, bots, seed) for seed, state in enumerate(states)])
        return sum(step.player >= 0 for state in states for step in state.full_history()) / taken

    return rate


def petting_zoo(env: AECEnv, games: int) -> Rate:
    rng = random.Random(1)

    def rate() -> float:
        decisions, began = 0, time.perf_counter()
        for _ in range(games):
            env.reset()
            for _ in env.agent_iter():
                observation, _, over, _, _ = env.last()
                if over:
                    break
                env.step(rng.choice(np.flatnonzero(observation["action_mask"])))
                decisions += 1
        return decisions / (time.perf_counter() - began)

    return rate


def our_search() -> float:
    game, rng = TicTacToe(), random.Random(1)
    state = dk.Playthrough(game, 1).state
    tree = Tree(Playouts(game, state, rng), game.moves(state), rng)
    return ITERATIONS / seconds(lambda: [tree.iterate() for _ in range(ITERATIONS)])


def their_search() -> float:
    game, rng = pyspiel.load_game("python_tic_tac_toe"), np.random.RandomState(1)
    bot = mcts.MCTSBot(game, 2, ITERATIONS, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    began = time.perf_counter()
    return bot.mcts_search(game.new_initial_state()).explore_count / (time.perf_counter() - began)


def main() -> None:
    pig, crosses = simulated(Pig(), 5000), simulated(TicTacToe(), 40_000)
    for name, ours, theirs, target, unit in (
        ("Pig against OpenSpiel's C++ Pig in a Python loop", pig, open_spiel("pig", 2000), 1.5, "decisions"),
        ("Pig against OpenSpiel wholly in C++", pig, wholly_in_cpp("pig", 5000), None, "decisions"),
        (
            "Tic-tac-toe against OpenSpiel's Python one",
            crosses,
            open_spiel("python_tic_tac_toe", 2000),
            10,
            "decisions",
        ),
        ("Tic-tac-toe against PettingZoo's", crosses, petting_zoo(tictactoe.env(), 1000), 20, "decisions"),
        (
            "The same, with PettingZoo's wrappers taken off",
            crosses,
            petting_zoo(tictactoe.raw_env(), 2000),
            None,
            "decisions",
        ),
        ("Search on tic-tac-toe against OpenSpiel's Python MCTS", our_search, their_search, 5, "iterations"),
    ):
        ratio, mine, other = side_by_side(ours, theirs)
        report(name, ratio, target, f"{mine:,.0f} against {other:,.0f} {unit}/s")


if __name__ == "__main__":
    main()
