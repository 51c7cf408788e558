"""What the toolkit itself costs: records, cores and memory."""

import random
import sys
import time
from pathlib import Path

from measure import peak_megabytes, report, side_by_side, simulated

from designkit.games import Fridge

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from pig import Pig  # noqa: E402


class BareDealer:
    def __init__(self, rng: random.Random) -> None:
        self.random = rng.random

    def roll(self, sides: int) -> int:
        return int(self.random() * sides) + 1

    def announce(self, kind: str, **details: object) -> None:
        pass


def bare_pig() -> float:
    game, rng, began = Pig(), random.Random(1), time.perf_counter()
    dealer, uniform = BareDealer(rng), rng.random
    for _ in range(3000):
        state = game.setup(dealer)
        while state.outcome is None:
            moves = game.moves(state)
            game.play(state, moves[int(uniform() * len(moves))], dealer)
    return 3000 / (time.perf_counter() - began)


def main() -> None:
    ratio, ours, bare = side_by_side(simulated(Pig(), 3000, per_game=True), bare_pig)
    report("Pig, `simulate` against a bare loop", ratio, 0.6, f"{ours:,.0f} against {bare:,.0f} games/s")
    game = Fridge(players=3)
    simulated(game, 50, workers=2)()
    ratio, two, one = side_by_side(
        simulated(game, 18_000, workers=2, per_game=True), simulated(game, 10_000, per_game=True), 5
    )
    report("Fridge, two cores against one", ratio, 1.7, f"{two:,.0f} against {one:,.0f} games/s")
    code = (
        "import designkit as dk, designkit.games as g; dk.simulate(g.Fridge(players=3), 100_000, progress=False).table"
    )
    report("100,000 games of Fridge, MB", peak_megabytes(code)[0], 500, "workers included", at_most=True)


if __name__ == "__main__":
    main()
