"""The four designs: whether their best bots can be exploited, and whether the recommended versions are sound."""

import os
import sys
import tempfile

from measure import report

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn

DESIGNS = {
    Fridge: ((2, 3, 4), 1500),
    OnTheTurn: ((2, 3, 4), 1500),
    Candyland: ((2, 3, 4), 1000),
    HotAndFresh: ((2, 3, 4, 5), 600),
}
"""Each one's numbers of players, and the games to play."""


def best_bot(game: dk.Game) -> str:
    return next(iter(game.bots()))


def reply_to(game: dk.Game, games: int) -> None:
    bot = dk.learn(game, 60, against=best_bot(game), progress=False).bot
    runs = dk.simulate(game, games, [bot, best_bot(game)], seed=99, rotate=True, progress=False)
    won, low, high, _ = runs.average(runs.won_by(runs.bots[0]), True)
    notes = f"{100 * low:.1f} to {100 * high:.1f}, in {games:,} games"
    report(f"{game}: a minute's reply to {best_bot(game)}, % won", 100 * won, 55, notes, True)


def replies(kind: type, games: int) -> None:
    reply_to(kind.recommended(players=2), games * 2 // 3)


def default_replies(kind: type, games: int) -> None:
    reply_to(kind(players=2), games * 2 // 3)


def seats(kind: type, games: int) -> None:
    for players in DESIGNS[kind][0]:
        game = kind.recommended(players=players)
        runs = dk.simulate(game, games, best_bot(game), seed=7, progress=False)
        shares, stalled = runs.won.mean(axis=0), runs.games.ending.isin(["stalemate", "unfinished"]).mean()
        notes = f"{', '.join(f'{share:.0%}' for share in shares)} of {games:,} games; {stalled:.1%} stall"
        if "place_in_order" in runs.seats:
            notes += f"; by place in order, {runs.seats.groupby('place_in_order').won.mean().round(2).tolist()}"
        report(
            f"{kind.__name__}, {players} players: worst seat, points",
            100 * abs(shares - 1 / players).max(),
            6,
            notes,
            True,
        )


def flaws(kind: type, _games: int) -> None:
    for players in DESIGNS[kind][0]:
        lines = dk.diagnose(kind.recommended(players=players), budget=25, progress=False).verdict.split("\n")
        severe = [line for line in lines if line.startswith("High")]
        notes = " ".join(line[:220] for line in lines if line.startswith(("High", "Medium", "Undecided")))
        report(f"{kind.__name__}, {players} players: findings of high severity", len(severe), 0, notes, True)


if __name__ == "__main__":
    parts = [part for part in (replies, default_replies, seats, flaws) if part.__name__ in sys.argv]
    kinds = [kind for kind in DESIGNS if kind.__name__ in sys.argv]
    with tempfile.TemporaryDirectory() as os.environ["DESIGNKIT_CACHE"]:
        for part in parts or (replies, default_replies, seats, flaws):
            for kind in kinds or DESIGNS:
                part(kind, DESIGNS[kind][1])
