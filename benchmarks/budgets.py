"""Time taken against the budget, on games that are large in one way each.

python budgets.py [seconds] [names of studies or games]; 10 seconds and all of them by default.
"""

import os
import sys
import tempfile
import time
from functools import partial

from large_games import ManyCards, ManyMoves, WideBoard
from measure import report

import designkit as dk


def main(budget: float, wanted: set[str]) -> None:
    for game in (WideBoard(), ManyCards(), ManyMoves()):
        studies = {
            "diagnose": dk.diagnose,
            "learn": dk.learn,
            "exploitability": partial(dk.exploitability, bot="random"),
        }
        if isinstance(game, ManyCards):
            studies |= {"balance": dk.balance, "price": partial(dk.price, cell="cards.Card 7x.cost")}
        calls = {name: partial(study, game, budget=budget, progress=False) for name, study in studies.items()}
        for name, call in (calls | {"check": partial(dk.check, game)}).items():
            if wanted <= {name, type(game).__name__}:
                with tempfile.TemporaryDirectory() as os.environ["DESIGNKIT_CACHE"]:
                    began = time.perf_counter()
                    lead = call().found()[0].text
                    taken = time.perf_counter() - began
                if name == "check":
                    report(f"check of {game}, seconds", taken, 8, lead, at_most=True)
                else:
                    report(f"{name} of {game}, time to budget", taken / budget, 1.1 + 1 / budget, lead, at_most=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10, set(sys.argv[2:]))
