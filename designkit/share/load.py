"""One way to open whatever designkit has saved."""

import designkit.games  # noqa: F401 - defines the shipped games, so that their files open anywhere
from designkit.core.files import PathLike
from designkit.core.game import Game
from designkit.play.playthrough import Playthrough
from designkit.play.saved import load_playthrough


def load(path: PathLike, game: Game | type[Game] | None = None) -> Playthrough:
    """Opens a saved file, and runs no code from it. `game` stands in for a class that has been renamed."""
    return load_playthrough(path, type(game) if isinstance(game, Game) else game)
