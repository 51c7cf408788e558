"""What the four notebooks tell their designers in prose that is not computed, and the order of each design's bots.

Run it with `python run.py test benchmarks`. Margins allow for the few games played.
"""

from itertools import pairwise

import pytest

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn


def played(game, games, bots=None):
    return dk.simulate(game, games, bots or next(iter(game.bots())), rotate=isinstance(bots, list), workers=1)


def is_ahead(runs, one, other):
    return runs.difference(runs.scored_by(one) - runs.scored_by(other), False).low > 0


def test_fridge():
    better = Fridge.recommended()
    assert not played(Fridge.as_written(), 20).won.any()
    assert played(better.but(start_passes=False), 60).won[:, 0].mean() > 0.85
    mended, scrapped = played(better, 200), played(better.but(leftovers=False), 60)
    assert set(mended.games.ending) == set(scrapped.games.ending) == {"emptied"} and 0.3 < mended.won[:, 0].mean() < 0.7
    assert scrapped.estimate("turns").low > mended.estimate("turns").high
    assert played(better, 100, ["tactician", "careless"]).estimate("tactician wins").low > 0.55
    play = dk.Playthrough(better.but(start_passes=False), 1)
    play.poke(fridge={"red": 6, "blue": 3, "yellow": 1}, bowls=[{"red": 2}, {"green": 2}], phase="bite")
    assert [move[1] for move in play.moves if play.copy().step(move).play_on("schemer").outcome.winners == (0,)] == [
        "yellow"
    ]


def test_on_the_turn():
    two, four = played(OnTheTurn(), 100), played(OnTheTurn(players=4), 60)
    assert (four.games.ending == "bin full").mean() < (two.games.ending == "bin full").mean() < 0.8
    assert (two.scores < 0).mean() > 0.25
    for players in (2, 4):
        runs = played(game := OnTheTurn.recommended(players=players), 80)
        starts = {step.state.turn: step.state for step in runs.replay(0).history[-2::-1]}
        assert sum(map(game.has_nothing_to_do, starts.values())) <= 1 and (runs.scores < 0).mean() < 0.15
        assert runs.seats.bin_points_lost.mean() > 0.1 * runs.seats.cooking_points.mean()
    assert runs.events("finish", "recipe").recipe.nunique() == len(game.recipes)


def test_candyland():
    first, mended = played(Candyland(players=3), 150), played(better := Candyland.recommended(players=3), 150)

    def wins_with_orange(runs):
        hands = (hand for n in range(len(runs)) for hand in dk.Playthrough(runs.game, 1, number=n).state.hands)
        return runs.seats.won[["orange" in hand for hand in hands]].mean()

    assert wins_with_orange(first) > 0.55 and wins_with_orange(mended) < 0.45
    met = [
        runs.events("reach", "ruler").query("ruler == 'Lord Licorice'").game.nunique() / 150 for runs in (first, mended)
    ]
    assert met[0] < 0.1 and met[1] > 0.9
    assert played(better, 30, ["pathfinder", "random", "random"]).won_by("pathfinder").mean() > 0.8

    def best(space, met, hand):
        play = dk.Playthrough(better.but(players=2), 1)
        play.poke(seat=0, order=[0, 1], pawns=[space] * 2, met=[met] * 2, hands=[hand, ["green"] * 3]).step(
            ("play", hand[1])
        )
        table = dk.odds(play, games=150, workers=1).table
        return table.move[table.chance.idxmax()]

    assert best(8, [], ["gingerbread", "yellow", "double purple"]) == ("fight",)
    assert best(101, [ruler.name for ruler in better.land.gates[:-1]], ["ice cream", "yellow", "red"]) == ("ally",)


def test_hot_and_fresh():
    better = HotAndFresh.recommended(players=2)

    @dk.bots.never_peeks
    def no_tiles(game, state, moves, rng):
        return game.bots()["local"](game, state, [move for move in moves if move[0] != "tile"], rng)

    ring, grid = (played(game, 40, ["local", no_tiles]) for game in (better, HotAndFresh(players=2)))
    assert is_ahead(ring, "local", "no_tiles") and (grid.scored_by("local") - grid.scored_by("no_tiles")).mean() < 8
    sides = [
        "west" if x < 4 else "east" if x > 14 else "north" if y < 7 else "south"
        for x, y in ring.events("lay", "space").space
    ]
    assert all(sides.count(side) > len(sides) / 20 for side in ("north", "south", "east", "west"))
    race = played(better.but(players=3), 90, ["lawful", "reckless", "calculating"])
    assert is_ahead(race, "calculating", "lawful") and is_ahead(race, "calculating", "reckless")
    assert played(better.but(bust_expires_orders=True), 10).seats.infractions.mean() > 1


@pytest.mark.parametrize("kind", [Fridge, OnTheTurn, Candyland, HotAndFresh])
def test_the_stronger_bot_beats_the_released_one(kind):
    game = kind.recommended(players=2)
    stronger, released, *_ = game.bots()
    assert played(game, 60 if kind is HotAndFresh else 200, [stronger, released]).won_by(stronger).mean() > 0.52


@pytest.mark.parametrize(
    ("game", "games", "ladder"),
    [
        (Fridge(), 400, ["tactician", "greedy", "random"]),
        (Candyland(players=2), 150, ["planner", "greedy", "random"]),
        (OnTheTurn(), 100, ["chef", "greedy", "random"]),
        (HotAndFresh(players=2), 160, ["calculating", "lawful"]),
        (HotAndFresh(players=2), 20, ["calculating", "reckless", "random"]),
        (HotAndFresh(players=2), 20, ["lawful", "random"]),
    ],
    ids=str,
)
def test_the_ladder_of_skill(game, games, ladder):
    for better, worse in pairwise(ladder):
        assert played(game, games, [better, worse]).estimate(f"{better} wins").low > 0.5
