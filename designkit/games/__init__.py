"""The designs that ship with designkit."""

from designkit.games.candyland.game import Candyland
from designkit.games.classics import Allotment, KuhnPoker, Pig, RockPaperScissors, SnakesAndLadders, TicTacToe
from designkit.games.fridge.game import Fridge
from designkit.games.hot_and_fresh.game import HotAndFresh
from designkit.games.on_the_turn.game import OnTheTurn

__all__ = [
    "Allotment",
    "Candyland",
    "Fridge",
    "HotAndFresh",
    "KuhnPoker",
    "OnTheTurn",
    "Pig",
    "RockPaperScissors",
    "SnakesAndLadders",
    "TicTacToe",
]
