"""How the weights of each game's best bot were found: `tune_bots.py GAME SECONDS` prints better ones, if there are any.

It is an evolution strategy. Pairs of opposite nudges play the present weights on the same deals, in the default game and the
recommended one, and the weights move towards the nudges that won.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from random import Random

from designkit import games
from designkit.games.candyland import pathfinder
from designkit.games.fridge import schemer
from designkit.games.hot_and_fresh import local
from designkit.games.on_the_turn import bots as cooks
from designkit.play.batch import play_batch
from designkit.play.match import Match

BOTS = {
    "Fridge": (schemer.schemer, schemer.WEIGHTS, 10),
    "OnTheTurn": (cooks.gourmet, cooks.GOURMET, 24),
    "Candyland": (pathfinder.pathfinder, pathfinder.WEIGHTS, 24),
    "HotAndFresh": (local.local, local.WEIGHTS, 4),
}
PAIRS, STEP = 16, 0.5


@cache
def variants(name: str) -> list:
    kind = getattr(games, name)
    return [kind(players=2), kind.recommended(players=2)]


def lead(name: str, one: tuple, other: tuple, seed: int) -> float:
    """Of the first weights over the second, in wins and a little in score."""
    bot, _, size = BOTS[name]
    lead = 0.0
    for game in variants(name):
        for sign, order in ((1, (one, other)), (-1, (other, one))):
            seated = [partial(bot, weights=weights) for weights in order]
            for each in seated if hasattr(bot, "never_peeks") else ():
                each.never_peeks = True
            batch = play_batch(Match(game, seated, seed, 400), 0, size // 2)
            assert not batch.failure, batch.failure
            for winners, (first, second) in zip(batch.winners, (each or (0, 0) for each in batch.scores), strict=True):
                lead += sign * ((0 in winners) - (1 in winners) + (first - second) / 15)
    return lead


if __name__ == "__main__":
    name, end, rng = sys.argv[1], time.monotonic() + float(sys.argv[2]), Random(1)
    weights = BOTS[name][1]
    scales = [0.35 * abs(weight) + 0.15 for weight in weights]
    with ProcessPoolExecutor() as pool:
        while time.monotonic() < end:
            nudges = [[rng.gauss(0, scale) for scale in scales] for _ in range(PAIRS)]
            ups, downs = (
                [
                    weights._make(weight + sign * by for weight, by in zip(weights, nudge, strict=True))
                    for nudge in nudges
                ]
                for sign in (1, -1)
            )
            leads = list(pool.map(lead, [name] * PAIRS, ups, downs, [rng.randrange(10**9) for _ in nudges]))
            spread = (sum(each**2 for each in leads) / PAIRS) ** 0.5 or 1
            pulls = [
                sum(each * by for each, by in zip(leads, column, strict=True)) for column in zip(*nudges, strict=True)
            ]
            weights = weights._make(
                weight + STEP * pull / spread / PAIRS for weight, pull in zip(weights, pulls, strict=True)
            )
    print(weights._make(round(weight, 2) for weight in weights))
