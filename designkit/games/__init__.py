"""The designs that ship with designkit."""

from designkit.games.fridge.game import Fridge
from designkit.games.hot_and_fresh.game import HotAndFresh

__all__ = ["Fridge", "HotAndFresh"]
