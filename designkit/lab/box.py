"""How many of each piece the box must hold."""

from typing import Any

import numpy as np
import pandas as pd

from designkit.base.errors import SettingError
from designkit.base.words import plain
from designkit.engine.job import Job
from designkit.lab.rerun import observed_again
from designkit.play.peaks import Peaks
from designkit.rules.pieces import census
from designkit.rules.sampling import sample_positions


def _in_order(piece: tuple[str, Any]) -> tuple[str, float, str]:
    kind, name = piece
    return kind, name if isinstance(name, int | float) else 0, str(name)


def box(played: Job, games: int) -> pd.DataFrame:
    """Plays the first games of a run again, and counts their pieces."""
    game = played.match.game
    if not any(map(census, sample_positions(game, 1, 0))):
        raise SettingError(
            f'{type(game).__name__} declares no pieces. Say what its fields hold, as in dk.per_seat(of="coins").'
        )
    peaks = observed_again(played, games, Peaks)
    pieces = sorted({piece for each in peaks for piece in each}, key=_in_order)
    counts = np.array([[each.get(piece, 0) for piece in pieces] for each in peaks]).reshape(len(peaks), len(pieces))
    names = [(kind, name if isinstance(name, str | int) else plain(name)) for kind, name in pieces]
    names = [(kind, "" if name == kind else name) for kind, name in names]  # Coins are all alike, and have no names.
    frame = pd.DataFrame(names, columns=["kind", "piece"]).assign(most=counts.max(axis=0))
    frame["in_99_of_100"] = np.quantile(counts, 0.99, axis=0, method="inverted_cdf")
    return frame.set_index(["kind", "piece"])
