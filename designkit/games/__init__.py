"""The designs that ship with designkit."""

from designkit.games.fridge.game import Fridge

__all__ = ["Fridge"]
