"""The lab's own targets: how soon a diagnosis speaks and ends, how often it cries wolf, and a million games."""

import sys
import time
from pathlib import Path

from measure import peak_megabytes, report

import designkit as dk
import designkit.games

TESTS = Path(__file__).parent.parent / "tests"
sys.path.insert(0, str(TESTS))
from flawed import Fair  # noqa: E402

MILLION = f"""
import sys, time
sys.path.insert(0, {str(TESTS)!r})
import designkit as dk, pig

def rate(games):
    began = time.perf_counter()
    dk.simulate(pig.Pig(), games, progress=False).table
    return games / (time.perf_counter() - began)

rate(20_000)
before, million, after = rate(100_000), rate(1_000_000), rate(100_000)
print(million, (before + after) / 2)
"""


def diagnosis_times(game: dk.Game) -> tuple[float, float, int]:
    """Seconds until some kind of flaw is found or ruled out, seconds in all, and the kinds left undecided."""
    began, first = time.perf_counter(), None
    for _, so_far in dk.diagnose.stream(game):
        if first is None and so_far().checks.isin(["found", "clear"]).any():
            first = time.perf_counter() - began
    undecided = len(so_far().undecided)
    return first, time.perf_counter() - began, undecided


def main() -> None:
    times = {name: diagnosis_times(getattr(designkit.games, name)()) for name in designkit.games.__all__}
    for at, (what, target) in enumerate([("first verdict", 5), ("done", 60)]):
        slowest = max(times, key=lambda name: times[name][at])
        report(
            f"`diagnose`, {what}, s", times[slowest][at], target, f"the slowest of {len(times)} games, {slowest}", True
        )
    print("Undecided kinds:", {name: figures[2] for name, figures in times.items()})
    megabytes, printed = peak_megabytes(MILLION)
    million, fewer = map(float, printed.split())
    report("A million games of Pig, MB", megabytes, 1000, "workers included", at_most=True)
    report(
        "A million games of Pig, rate against 100,000",
        million / fewer,
        0.95,
        f"{million:,.0f} against {fewer:,.0f} games/s",
    )
    alarms = sum(len(dk.diagnose(Fair(), seed=seed, progress=False).findings) > 0 for seed in range(100))
    report("False alarms on a fair game, in 100 seeds", alarms, 10, "default settings", at_most=True)


if __name__ == "__main__":
    main()
