"""How a learned bot does against a plain written player, at five games of five genres.

python strength.py [kilns] [orchards] [salvage] [strongroom] [barges] [--budget 120] [--seeds 1 2 3] [--games 200]
"""

import argparse
import os
import statistics
import sys
import tempfile
from typing import Any

from genres import GENRES
from measure import report

import designkit as dk

FRESH = 987_654
COOP_TARGET = 80


def in_each_seat(game: dk.Game, bot: Any, reference: Any, games: int) -> float:
    """The bot's share of the wins, over that many games in each seat, with references in the others."""
    shares = []
    for seat in range(game.players):
        lineup = [bot if other == seat else reference for other in range(game.players)]
        runs = dk.simulate(game, games, lineup, FRESH + seat, progress=False)
        shares.append(runs.won[:, seat].mean())
    return statistics.fmean(shares)


def team_score(game: dk.Game, lineups: list[Any], games: int) -> float:
    runs = [dk.simulate(game, games, lineup, FRESH + at, progress=False) for at, lineup in enumerate(lineups)]
    return statistics.fmean(each.scores.mean() for each in runs)


def part_of_the_score(game: dk.Game, bot: Any, reference: Any, games: int) -> tuple[float, float]:
    """Of what references score on the same deals: with the bot in each seat in turn, and in all of them."""
    seats = range(game.players)
    mixed = [[bot if other == seat else reference for other in seats] for seat in seats]
    theirs = team_score(game, [reference] * game.players, games)
    return team_score(game, mixed, games) / theirs, team_score(game, [bot] * game.players, games) / theirs


def report_median(name: str, parts: list[float], target: float, games: int) -> None:
    each = ", ".join(f"{100 * part:.1f}" for part in parts)
    report(name, 100 * statistics.median(parts), round(target, 1), f"by seed: {each}, in {games:,} games each")


def measure(name: str, budget: float, seeds: list[int], games: int) -> None:
    game, reference = GENRES[name].GAME, GENRES[name].reference
    is_coop = len(game.teams(dk.Playthrough(game, 1).state) or ()) == 1
    judge, results = part_of_the_score if is_coop else in_each_seat, []
    for seed in seeds:
        print(f"{name}, seed {seed}", file=sys.stderr, flush=True)
        results.append(judge(game, dk.learn(game, budget, seed, progress=False).bot, reference, games))
    played = games * game.players
    if is_coop:
        beside, alone = map(list, zip(*results, strict=True))
        report_median(f"{name}, beside references, % of their score", beside, COOP_TARGET, played)
        report_median(f"{name}, in every seat, % of the references' score", alone, COOP_TARGET, played)
    else:
        report_median(f"{name}, % won, with an even share as the target", results, 100 / game.players, played)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(GENRES)}; all by default")
    parser.add_argument("--budget", type=float, default=120, help="seconds of training for each seed")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--games", type=int, default=200, help="games played in each seat")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in GENRES]:
        parser.error(f"no game is called {unknown[0]}; choose from {', '.join(GENRES)}")
    with tempfile.TemporaryDirectory() as os.environ["DESIGNKIT_CACHE"]:
        for name in options.names or GENRES:
            measure(name, options.budget, options.seeds, options.games)
