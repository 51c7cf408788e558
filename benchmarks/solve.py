"""`solve` beside OpenSpiel's CFR+, and on the games with published answers that are too slow for the tests."""

import json
import statistics
import sys
import time
from pathlib import Path

from measure import peak_megabytes, report, seconds

import designkit as dk

TESTS = Path(__file__).parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from small_games import Leduc  # noqa: E402

KNOWN = {
    "Liar's Dice": ("LiarsDice()", -1 / 9, 1e-4, 120),
    "Liar's Dice, sixes wild": ("LiarsDice(wild=True)", -7 / 258, 1e-4, 120),
    "Liar's Dice, with every bid in the state": ("LoggedLiarsDice()", -1 / 9, 1e-4, 120),
    "Pig to 100": ("Pig(goal=100)", 0.5306, 5e-5, 120),
    "Connect Four, 4 by 4": ("ConnectFour(width=4, height=4)", 0.5, 1e-9, None),
}
_SOLVE = """
import json, sys, time
sys.path.insert(0, {tests!r})
import designkit as dk
from designkit.games import Pig
from small_games import ConnectFour, LiarsDice, LoggedLiarsDice
began = time.perf_counter()
best = dk.solve({game}, budget=900, progress=False)
print(json.dumps([best.value[0], best.exploitability, best.positions, best.bot.name, time.perf_counter() - began]))
"""


def cfr_plus_seconds() -> float:
    """To an exploitability of 0.001. The time that it takes to measure that is left out."""
    import pyspiel

    solver, taken = pyspiel.CFRPlusSolver(game := pyspiel.load_game("leduc_poker")), 0.0
    while True:
        began = time.perf_counter()
        for _ in range(25):
            solver.evaluate_and_update_policy()
        taken += time.perf_counter() - began
        if pyspiel.exploitability(game, solver.average_policy()) <= 0.001:
            return taken


def leduc() -> None:
    assert dk.solve(Leduc(), progress=False).exploitability <= 0.001
    pairs = [(seconds(lambda: dk.solve(Leduc(), progress=False).exploitability), cfr_plus_seconds()) for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    ratio = statistics.median(a / b for a, b in pairs)
    report("Leduc, time against OpenSpiel's C++ CFR+", ratio, 1, f"{ours:.2f} against {theirs:.1f} s", at_most=True)


def known(name: str, game: str, answer: float, tolerance: float, most_seconds: float | None) -> bool:
    megabytes, printed = peak_megabytes(_SOLVE.format(tests=str(TESTS), game=game))
    value, exploitability, positions, _, taken = json.loads(printed)
    note = f"{megabytes:,.0f} MB; {positions:,} positions; value {value:.6f}, published {answer:.6f}; exploitability {exploitability:.1g}"
    report(f"{name}, s", taken, most_seconds, note, at_most=True)
    return abs(value - answer) <= tolerance and megabytes <= 2000


if __name__ == "__main__":
    leduc()
    are_right = [known(name, *case) for name, case in KNOWN.items()]
    sys.exit(not all(are_right))
