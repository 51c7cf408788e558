"""Timing side by side, and the yardstick."""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import psutil

import designkit as dk

Rate = Callable[[], float]


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def side_by_side(ours: Rate, theirs: Rate, rounds: int = 11) -> tuple[float, float, float]:
    """The median ratio and rates, measured turn about so that both meet the same machine."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    return statistics.median(a / b for a, b in pairs), *map(statistics.median, zip(*pairs, strict=True))


def report(name: str, value: float, target: float | None, note: str = "", at_most: bool = False) -> None:
    missed = target is not None and bool(value > target if at_most else value < target)
    aim = "none" if target is None else f"{'≤' if at_most else '≥'} {target:g}"
    print(f"| {name} | {aim} | {value:.3g}{' (missed)' * missed} | {note} |", flush=True)


def peak_megabytes(code: str) -> tuple[float, str]:
    """Of a new process and all its workers together, and what it printed."""
    process, peak = psutil.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True), 0
    while process.poll() is None:
        try:
            peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.05)
    return peak / 1e6, process.stdout.read()


def simulated(game: dk.Game, games: int, bots: str = "random", workers: int = 1, per_game: bool = False) -> Rate:
    """Decisions or games a second, with the records kept and made into a DataFrame."""

    def rate() -> float:
        began = time.perf_counter()
        runs = dk.simulate(game, games, bots, workers=workers, progress=False)
        played = len(runs.games)
        return (played if per_game else runs.decisions) / (time.perf_counter() - began)

    return rate


def open_spiel(name: str, games: int) -> Rate:
    """Decisions a second of random play, driven from Python. Chance is sampled and not counted."""
    import pyspiel
    from open_spiel.python import games as _python_games  # noqa: F401 - registers them

    game, rng = pyspiel.load_game(name), random.Random(1)

    def rate() -> float:
        decisions, began = 0, time.perf_counter()
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                decisions += not state.is_chance_node()
                state.apply_action(rng.choice(state.legal_actions()))  # All chance in these games is uniform.
        return decisions / (time.perf_counter() - began)

    return rate


def yardsticks(name: str, game: dk.Game, games: int, target: float) -> None:
    ratio, ours, theirs = side_by_side(simulated(game, games), open_spiel("python_tic_tac_toe", 1500))
    report(f"{name}, yardsticks", ratio, target, f"{ours:,.0f} against {theirs:,.0f} decisions/s")
