"""What a tool gives in place of figures, where games end otherwise than the game declares."""

import contextlib
import threading
from functools import partial
from typing import Any

import pandas as pd

from designkit.base.errors import EndlessTurnError
from designkit.draw.plots import Drawing
from designkit.engine.watchdog import Watch
from designkit.lab.metrics import SECONDS_TO_LOOK
from designkit.lab.result import Charts, Result
from designkit.lab.study import Stream, Study
from designkit.results.findings import Finding
from designkit.rules.contradictions import contradiction
from designkit.rules.game import Game

_WITHHELD = "No figures are given, since it is not clear who has done well"


class Withheld(Result):
    """Its verdict has the line to write, and so has the error for any figure that is asked of it."""

    def __init__(self, line: str) -> None:
        self._line, self.table = line, pd.DataFrame()

    def found(self) -> list[Finding]:
        return [Finding(self._line, "contradiction"), Finding(f"{_WITHHELD}.")]

    def readable(self) -> pd.DataFrame:
        return self.table

    def charts(self) -> Charts:
        return {"withheld": partial(Drawing, _WITHHELD)}

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"This result has no {name}. {vars(self).get('_line')}")


def unless_contradicted(game: Game, study: Study[Any]) -> Study[Any]:
    """That study; or at once a `Withheld`, if random games contradict `judged_by` or `teams`."""

    def checked(stop: threading.Event) -> Stream[Any]:
        line = ""
        with contextlib.suppress(EndlessTurnError), Watch(game, seconds=SECONDS_TO_LOOK):
            line = contradiction(game)
        yield from [(1.0, partial(Withheld, line))] if line else study(stop)

    return checked
