"""Forty verdicts, from every tool, on games that are not shipped: to be read by someone with no manual and no code.

`python benchmarks/verdicts.py` prints them all as Markdown; numbers after it choose some.
"""

import contextlib
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import designkit as dk

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import declared_games  # noqa: E402
import flawed  # noqa: E402
import markets  # noqa: E402
from genres.barges import Barges  # noqa: E402
from genres.kilns import Kilns  # noqa: E402
from genres.orchards import Orchards  # noqa: E402
from genres.salvage import Salvage  # noqa: E402
from quay import Quay  # noqa: E402
from small_games import Leduc, LiarsDice, ShutTheBox  # noqa: E402

QUIET: dict[str, Any] = {"workers": 1, "progress": False}
Fete, Roads = markets.Fete, declared_games.Roads


class Pawns(dk.State):
    pawns: list[int] = dk.per_seat(looks="track")


class Causeway(dk.Game):
    goal: int = dk.rule(12, "The last space", between=(6, 30))
    stride: int = dk.rule(2, "Spaces that a walk covers", between=(1, 4))

    def setup(self, dealer: dk.Dealer) -> Pawns:
        return Pawns(pawns=[0, 0])

    def moves(self, state: Pawns) -> list[str]:
        return ["walk", "leap"]

    def play(self, state: Pawns, move: str, dealer: dk.Dealer) -> None:
        steps = self.stride if move == "walk" else dealer.choose([0, 0, 5])
        if not steps:
            dealer.announce("slip", state.seat)
        state.pawns[state.seat] = min(self.goal, state.pawns[state.seat] + steps)
        if state.pawns[state.seat] == self.goal:
            state.outcome = dk.Outcome("ashore", [state.seat])
        self.end_turn(state)

    def standing(self, state: Pawns) -> list[int]:
        return state.pawns


class LeakyQuay(Quay):
    def discard(self, state: Any, *cards: str) -> None:
        state.discards += cards
        for card in cards * (cards != ("spyglass",)):
            state.hands[state.seat].remove(card)


ABOUT = {
    Quay: "Quay: three smugglers draw goods, rob each other, and sell sets for points.",
    LeakyQuay: "Leaky Quay: a first draft of the code for a game in which smugglers play cards and sell goods.",
    Salvage: "Salvage: three dealers bid coins for lots from a wreck, and the most points win.",
    Kilns: "Kilns: worker placement for three potters.",
    Orchards: "Orchards: a card draft for three fruit growers.",
    Barges: "Barges: a co-op in which three dockers load crates for one shared score.",
    Fete: "Fete: each player is dealt a clan, rolls for coins and buys wares; the most points win.",
    Leduc: "Leduc: a tiny poker for two, played for points.",
    LiarsDice: "Liar's Dice: two players with one hidden die each bid, or call the other a liar.",
    ShutTheBox: "Shut the Box: one player rolls dice, and wins by shutting all nine tiles.",
    Causeway: "Causeway: two pawns race along a track, by a safe walk or a risky leap.",
    Roads: "Roads: two players take turns to claim roads on a map.",
    flawed.SeatAdvantage: "Seat Advantage: two players call the wind, and roll for points.",
    flawed.NeverEnds: "Never Ends: two players call the wind, and roll for points.",
    flawed.DominantMove: "Dominant Move: two players choose a call each turn, and roll for points.",
}
STRONG_EGG = Fete(**{"wares.Egg.points": 6})


def playtests(game: dk.Game) -> Any:
    """Bots stand in for the players who sent these."""
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(None):
        for seed in range(6):
            play = dk.Playthrough(game, seed).play_on("greedy", 3 if seed == 5 else None).pin("Slow" * (seed == 2))
            dk.Table(play, seats=["human", "random"]).save_playtest(f"{folder}/{seed}.json", player=f"Player {seed}")
        return dk.playtests(folder)


def compare(games: int, bots: Any, **rules: Any) -> Callable[[Any], Any]:
    return lambda game: dk.compare(game, game.but(**rules), games, bots, **QUIET)


def run(tool: Callable[..., Any], *arguments: Any, **options: Any) -> Callable[[Any], Any]:
    return lambda game: tool(game, *arguments, **options, **QUIET)


CASES: list[tuple[dk.Game, Callable[[Any], Any]]] = [
    (Quay(), run(dk.simulate, 300)),
    (Barges(), run(dk.simulate, 60)),
    (Fete(head_start=3, **{"clans.Wolves.start": 7}), run(dk.simulate, 1000, markets.best_buy)),
    (Fete(head_start=4), compare(600, markets.best_buy, head_start=0)),
    (Salvage(), compare(100, "random", purse=15)),
    (Quay(), compare(150, "random", duty=5)),
    (ShutTheBox(), compare(2000, "random", one_die=True)),
    (Fete(), run(dk.sweep, {"head_start": [0, 2, 4]}, 600, metric="seat gap")),
    (Salvage(), run(dk.sweep, {"sales": [6, 9, 12]}, 60)),
    (Quay(), run(dk.sweep, {"hand_limit": [3, 4, 6]}, 100)),
    (Causeway(), run(dk.tune, {"goal": [8, 12, 16, 20, 24]}, {"turns": (18, 22)}, 200)),
    (Causeway(), run(dk.tune, {"stride": [1, 2, 3]}, {"turns": 40}, 200)),
    (Causeway(), run(dk.sensitivity, 300)),
    (Causeway(), run(dk.tournament, ["random", "greedy"], 300)),
    (Orchards(years=1), run(dk.tournament, ["random", "greedy"], 30)),
    (Barges(rounds=6), run(dk.tournament, ["random", "greedy"], 10)),
    (Leduc(), lambda game: dk.solve(game, progress=False)),
    (ShutTheBox(), lambda game: dk.solve(game, progress=False)),
    (Causeway(), lambda game: dk.solve(game, progress=False)),
    (Leduc(), run(dk.exploitability, "random")),
    (Causeway(), run(dk.exploitability, "random")),
    (Kilns(rounds=3), lambda game: dk.check(game, 5)),
    (LeakyQuay(), lambda game: dk.check(game, 5)),
    (Quay(), lambda game: dk.coverage(game, 100, "random")),
    (Causeway(), dk.exact),
    (Causeway(), lambda game: dk.odds(dk.Playthrough(game, 1).poke(pawns=[7, 10]), 400, "greedy", **QUIET)),
    (Causeway(), lambda game: dk.chances(dk.Playthrough(game, 3).play_on("random"), 200, "random", **QUIET)),
    (Causeway(), lambda game: dk.outcomes(dk.Playthrough(game, 1).poke(pawns=[7, 10]), "leap", progress=False)),
    (ShutTheBox(), lambda _: dk.probability(lambda dealer: dealer.roll(6) + dealer.roll(6), progress=False)),
    (Causeway(), lambda game: dk.move_graph(game, 5)),
    (Quay(), lambda game: dk.simulate(game, 300, **QUIET).openings()),
    (Causeway(), lambda game: dk.traffic(dk.simulate(game, 300, **QUIET))),
    (Causeway(), lambda game: dk.traffic(compare(300, "random", stride=3)(game))),
    (Causeway(), playtests),
    (STRONG_EGG, run(dk.balance, bots=markets.best_buy, budget=8)),
    (STRONG_EGG, run(dk.price, "wares.Egg.cost", bots=markets.best_buy, budget=8)),
    (flawed.SeatAdvantage(), run(dk.diagnose, budget=8)),
    (flawed.NeverEnds(), run(dk.diagnose, budget=8)),
    (flawed.DominantMove(), run(dk.diagnose, budget=8)),
    (STRONG_EGG, run(dk.learn, 8)),
]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESIGNKIT_CACHE"]:
        for number in map(int, sys.argv[1:]) if sys.argv[1:] else range(1, len(CASES) + 1):
            game, ask = CASES[number - 1]
            said = "\n".join(f"> {line}  " for line in ask(game).verdict.splitlines())
            print(f"## {number}\n\n{ABOUT[type(game)]}\n\n{said}\n", flush=True)
