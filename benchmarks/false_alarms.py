"""How often the toolkit is wrong about games whose answer is known. These need too many games for the tests."""

import os
import sys
import tempfile
from pathlib import Path

from measure import report

import designkit as dk

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
import flawed  # noqa: E402
from tiny_games import Wait  # noqa: E402

ALIKE = Wait(delay=0, sides=3), Wait(delay=0, sides=3, wasteful=True)


def main() -> None:
    diagnoses = (dk.diagnose(flawed.Fair(), 150, seed=seed, budget=3000, workers=1) for seed in range(30))
    report(
        "Diagnoses of a fair game with a finding, of 30",
        sum(len(each.findings) > 0 for each in diagnoses),
        3,
        at_most=True,
    )
    checks = dk.diagnose(flawed.Fair(), 6000, budget=3000).checks
    report("Kinds of flaw not ruled out in it by 6,000 games", (checks != "clear").sum(), 0, at_most=True)
    gaps = [dk.compare(*ALIKE, seed=seed, precision=0.35, workers=1).estimate("turns") for seed in range(300)]
    report("Intervals by `precision=` that hold the truth, of 300", sum(gap.low <= 0 <= gap.high for gap in gaps), 274)
    runs = (dk.compare.stream(*ALIKE, seed=seed, workers=1) for seed in range(200))
    alarms = sum(any(now.a.job.is_partial and now.headline for now in (make() for _, make in run)) for run in runs)
    report("Running comparisons of equal rules that were ever clear, of 200", alarms, 10, at_most=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESIGNKIT_CACHE"]:
        main()
