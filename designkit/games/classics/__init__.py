"""Short, well-known games, to learn from and to check the tools against."""

from designkit.games.classics.allotment import Allotment
from designkit.games.classics.kuhn_poker import KuhnPoker
from designkit.games.classics.pig import Pig
from designkit.games.classics.rock_paper_scissors import RockPaperScissors
from designkit.games.classics.snakes_and_ladders import SnakesAndLadders
from designkit.games.classics.tic_tac_toe import TicTacToe

__all__ = ["Allotment", "KuhnPoker", "Pig", "RockPaperScissors", "SnakesAndLadders", "TicTacToe"]
