"""The shipped games against the yardstick, and their own targets."""

import statistics
from functools import partial

from measure import report, seconds, simulated, yardsticks

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn

GAMES = 2000
"""As many as `simulate` plays by default."""


def routing_seconds(game: HotAndFresh) -> list[float]:
    state = dk.Playthrough(game, 1).poke(lights=["red"] * len(game.map.lights)).state
    return [min(seconds(partial(game.routes, state, 0, address)) for _ in range(3)) for address in game.map.addresses]


def hot_and_fresh() -> None:
    game = HotAndFresh()
    yardsticks("Hot & Fresh, 4 players", game, GAMES, 3)
    report("Hot & Fresh, four calculating bots, games/s", simulated(game, 80, "calculating", per_game=True)(), 10)
    small = routing_seconds(game)
    report("`routes`, ms", 1000 * max(small), 100, "the slowest address, with every light red", at_most=True)
    blank = ["".join("-" if sign.isalpha() or sign == "$" else sign for sign in row) for row in game.map.rows]
    rows = [row + other * 4 for row, other in zip(game.map.rows, blank, strict=True)] + [row * 5 for row in blank]
    large = routing_seconds(game.but(map=rows))
    ratio = statistics.median(big / little for big, little in zip(large, small, strict=True))
    report("`routes` on ten times the spaces, times as long", ratio, 10, "the same addresses", at_most=True)


def main() -> None:
    yardsticks("Fridge, 3 players", Fridge(players=3), GAMES, 4)
    hot_and_fresh()
    yardsticks("Candyland, rulers, 4 players", Candyland(), GAMES, 3)
    yardsticks("Candyland, classic, 4 players", Candyland(mode="classic"), GAMES, 8)
    yardsticks("On the Turn, 3 players", OnTheTurn(players=3), GAMES, 2)
    report("On the Turn, three chef bots, games/s", simulated(OnTheTurn(players=3), 600, "chef", per_game=True)(), 100)
    solo = Candyland(mode="classic", players=1, reshuffle="always")
    report(
        "`exact` on one-player classic, s",
        min(seconds(lambda: dk.exact(solo).turns) for _ in range(3)),
        1,
        at_most=True,
    )


if __name__ == "__main__":
    main()
