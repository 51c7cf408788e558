"""Where players go, in a run or from one variant to another."""

from designkit.base.errors import SettingError
from designkit.lab.runs import Runs
from designkit.lab.traffic.report import Traffic
from designkit.lab.variants.comparison import Comparison


def traffic(
    runs: Runs | Comparison, bot: str | None = None, seat: int | None = None, part: str | None = None
) -> Traffic:
    """Where players go on the game's map or track, in the `runs` from `simulate`; or what gains and loses, in those from `compare`.

    It counts everyone, or one `bot` or `seat`. `part` is "early", "middle" or "late", for that third of each game.
    """
    if not isinstance(runs, Runs | Comparison):
        raise SettingError("traffic takes games that have been played, as in dk.traffic(dk.simulate(game)).")
    return (Traffic(runs) if isinstance(runs, Runs) else Traffic(runs.b, runs.a, runs.change)).only(bot, seat, part)
