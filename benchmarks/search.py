"""Whether a small search beats random play at each shipped design."""

import sys

import designkit as dk
from designkit.games import Candyland, HotAndFresh, OnTheTurn, Pig

BOT = "search:24:10"
GAMES = {OnTheTurn(): 20, Candyland(players=2): 20, HotAndFresh(players=2, rounds=8): 30, Pig(goal=30): 40}

if __name__ == "__main__":
    wins = {
        game: dk.simulate(game, count, [BOT, "random"], rotate=True).estimate(f"{BOT} wins")
        for game, count in GAMES.items()
    }
    for game, won in wins.items():
        print(f"{game}: {won.value:.0%} ({won.low:.0%} to {won.high:.0%})")
    sys.exit(any(won.low <= 0.5 for won in wins.values()))
