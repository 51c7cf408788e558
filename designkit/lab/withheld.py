"""What a tool gives in place of figures, where time ran out or games end otherwise than the game declares."""

import contextlib
from collections.abc import Generator, Iterator
from functools import partial
from typing import Any

import pandas as pd

from designkit.base.errors import EndlessTurnError
from designkit.draw.plots import Plot
from designkit.engine.session import Session
from designkit.engine.watchdog import Watch
from designkit.lab.metrics import SECONDS_TO_LOOK
from designkit.lab.result import Charts, Result
from designkit.results.findings import MORE_TIME, Finding, findings_of
from designkit.rules.contradictions import contradiction, questions
from designkit.rules.game import Game


class Withheld(Result):
    """Its verdict says why, and so does the error for any figure that is asked of it."""

    def __init__(self, why: str, kind: str = "contradiction") -> None:
        self._why, self.table = Finding(why, kind), pd.DataFrame()

    def found(self) -> list[Finding]:
        unclear = "No figures are given, since it is not clear who has done well."
        return findings_of(self._why, unclear * (self._why.kind == "contradiction"))

    def readable(self) -> pd.DataFrame:
        return self.table

    def charts(self) -> Charts:
        return {"withheld": partial(Plot, self._why.text)}

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"This result has no {name}. {vars(self).get('_why')}")


def out_of_time() -> Any:
    return Withheld("The time ran out before there was any answer. Give it longer.", MORE_TIME)


def ask_questions(session: Session, game: Game) -> None:
    """A fault in the rules is left for the study's own games to meet, since they can show where it is."""
    with contextlib.suppress(Exception), Watch(game, session.part(0.02).is_cut_off, SECONDS_TO_LOOK):
        session.questions += questions(game) if session.left else []


def contradicted(session: Session, game: Game) -> Generator[Any, None, bool]:
    """Whether random games contradict `judged_by` or `teams`. If so, it yields the result that says so. It is
    also true after the cut-off, when there is no use in going on.
    """
    line = ""
    with contextlib.suppress(EndlessTurnError), Watch(game, session.part(0.05).is_cut_off, SECONDS_TO_LOOK):
        line = contradiction(game) if session.left else ""
    if line:
        yield 1.0, partial(Withheld, line)
    else:
        ask_questions(session, game)
    return bool(line) or session.is_cut_off()


def unless_contradicted(session: Session, game: Game, stream: Iterator[Any]) -> Iterator[Any]:
    if not (yield from contradicted(session, game)):
        yield from stream
