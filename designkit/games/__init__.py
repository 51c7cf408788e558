"""The designs that ship with designkit."""

from designkit.games.candyland.game import Candyland
from designkit.games.classics import Pig, SnakesAndLadders, TicTacToe
from designkit.games.fridge.game import Fridge
from designkit.games.hot_and_fresh.game import HotAndFresh

__all__ = ["Candyland", "Fridge", "HotAndFresh", "Pig", "SnakesAndLadders", "TicTacToe"]
