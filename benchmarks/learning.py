"""How good a bot gets in a minute on all cores, from scratch, with the game's own bots withheld.

python learning.py [dominion] [others] [guided] [rate] [hot] [ppo]; all of them by default. `ppo` needs sb3-contrib.
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import psutil
from dominion import Dominion, big_money, big_money_with_smithy
from measure import report, side_by_side, simulated

import designkit as dk
from designkit import stats
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from pig import Pig, hold_at_20  # noqa: E402

FRESH = 987_654


def without_its_bots(game: dk.Game) -> dk.Game:
    return type(type(game).__name__, (type(game),), {"bots": lambda self: {}})(**game.rule_values())


def share(game: dk.Game, bot: Any, rival: Any, games: int) -> stats.Estimate:
    """Of the wins, with seats rotated. A game that nobody wins counts as half."""
    runs = dk.simulate(game, games, [bot, rival], FRESH, rotate=True, progress=False)
    return stats.share(runs.won_by(runs.bots[0]) + 0.5 * ~runs.won.any(axis=1))


def report_share(name: str, won: stats.Estimate, target: float, games: int) -> None:
    report(
        f"{name}, % won", 100 * won.value, target, f"{100 * won.low:.1f} to {100 * won.high:.1f}, in {games:,} games"
    )


def dominion() -> None:
    shares = []
    for seed in range(1, 11):
        bot = dk.learn(Dominion(), 60, seed, progress=False).bot
        shares.append([100 * share(Dominion(), bot, rival, 400).value for rival in (big_money, big_money_with_smithy)])
        print(f"Seed {seed}: {shares[-1][0]:.0f}% and {shares[-1][1]:.0f}%", file=sys.stderr, flush=True)
    spans = [f"{min(each):.0f} to {max(each):.0f}%" for each in zip(*shares, strict=True)]
    passed = sum(money >= 85 and smithy >= 60 for money, smithy in shares)
    report(
        "Dominion, seeds of 10 with 85% against Big Money and 60% with Smithy",
        passed,
        9,
        f"{' and '.join(spans)}, in 400 games each",
    )


def others() -> None:
    for game, rival, target, games in [
        (Pig(), hold_at_20, 52, 4000),
        (Fridge(players=2), "tactician", 47, 600),
        (Candyland(players=2), "planner", 47, 600),
        (OnTheTurn(players=2), "chef", 30, 400),
    ]:
        bot = dk.learn(without_its_bots(game), 60, progress=False).bot
        name = f"{type(game).__name__} against {getattr(rival, '__name__', rival)}"
        report_share(name, share(game, bot, rival, games), target, games)


def guided() -> None:
    game = OnTheTurn(players=2)
    bot = dk.learn(game, 60, start="chef", progress=False).bot
    report_share("OnTheTurn, started from chef, against it", share(game, bot, "chef", 400), 50, 400)

    def twin(*decision: Any) -> Any:
        return game.bots()["chef"](*decision)

    # A bot that only equals the chef misses 50 on half of all sets of deals. This row shows the luck of these.
    report_share("OnTheTurn, the chef against itself on those deals", share(game, twin, "chef", 400), 50, 400)


def hot() -> None:
    game = HotAndFresh(players=2)
    bot = dk.learn(without_its_bots(game), 600, progress=False).bot
    report_share("HotAndFresh, ten minutes, against calculating", share(game, bot, "calculating", 200), 30, 200)


def rate() -> None:
    game = Dominion()
    bot = dk.learn(game, 20, progress=False).bot
    ratio, ours, theirs = side_by_side(simulated(game, 40, bot), simulated(game, 40, big_money_with_smithy))
    report(
        "A learned bot's rate at Dominion, against a written one's",
        ratio,
        0.2,
        f"{ours:,.0f} against {theirs:,.0f} decisions/s",
    )


def processor_seconds() -> float:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def ppo() -> None:
    from concurrent.futures import ProcessPoolExecutor

    from maskable_ppo import share_after_training

    cases = [(Dominion(), big_money, 200), (Pig(), hold_at_20, 1000)]
    with ProcessPoolExecutor(2) as pool:
        theirs = list(pool.map(share_after_training, *zip(*cases, strict=True), [300, 300]))
    for (game, rival, games), (their_share, steps) in zip(cases, theirs, strict=True):
        began = processor_seconds()
        bot = dk.learn(game, 28, progress=False).bot
        spent = f"ours took {processor_seconds() - began:.0f} CPU-seconds; theirs 300, for {steps:,} steps"
        report(
            f"{type(game).__name__} against {rival.__name__}, % won, with MaskablePPO's as the target",
            100 * share(game, bot, rival, games).value,
            round(100 * their_share, 1),
            spent,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESIGNKIT_CACHE"]:
        for part in sys.argv[1:] or ["dominion", "others", "guided", "rate", "hot", "ppo"]:
            globals()[part]()
