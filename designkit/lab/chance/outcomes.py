"""What one move in a position can lead to."""

from itertools import chain, islice
from typing import Any

import pandas as pd

from designkit import stats
from designkit.base.errors import PositionError, whole_number
from designkit.base.words import capital, counted, listed, quoted, seat_name, spoken
from designkit.engine.session import Session
from designkit.lab.chance.chances import require_playthrough
from designkit.lab.chance.distribution import Chanced
from designkit.lab.result import Charts
from designkit.lab.study import Stream, study
from designkit.play.playthrough import Playthrough, Position, fresh_seed
from designkit.play.prospects import Prospects
from designkit.results.findings import Finding, findings_of
from designkit.rules.game import Move, has_secrets

_WIDEST, SAMPLES = 50_000, 10_000


class Outcomes(Chanced):
    """What `outcomes` returns. `table` is by kind of event or ending, and `changes` by what becomes of a number.

    One move may lead to several, so the chances need not add up to 1.
    """

    def __init__(self, position: Position, move: Move, prospects: Prospects, cut: bool) -> None:
        game, state, samples = position.game, position.state, prospects.samples or None
        self.label, z = str(game.label(state, move)), stats.anytime_z(samples or 0) if cut else stats.Z
        self.source = (
            f"Sampled {counted(samples, 'time')}"
            if samples
            else f"Exact, from {counted(prospects.listed, 'way')} that chance can fall"
        )
        self.source += f", as far as {seat_name(state.seat)} can know" * has_secrets(game, state)
        self._changes = Chanced()
        self._changes.source = self.source
        self._changes._fill(
            {name: chance for (_, name), chance in prospects.chances("change").items()}, samples, "change", z
        )
        self.changes = self._changes.table
        chances = prospects.chances("event", "ending")
        names = {
            (kind, name): f"ending: {name}" if kind == "ending" and ("event", name) in chances else name
            for kind, name in chances
        }
        self._endings = {names[fact]: fact[1] for fact in chances if fact[0] == "ending"}
        self._fill({names[fact]: chance for fact, chance in chances.items()}, samples, "outcome", z)

    @property
    def _lead(self) -> str:
        told = self if len(self.table) else self._changes
        rows = sorted(told.table.itertuples(), key=lambda row: row.chance > 1 - 1e-9)
        parts = [
            f"{self._name(row.Index)} ({'always' if row.low > 1 - 1e-9 else self._chance_of(row)})" for row in rows
        ]
        if not rows:
            return f"{self.label} announces nothing, and changes no number"
        return f"What can come of {quoted(self.label)}: {listed(parts, most=4)}"

    def _name(self, outcome: str) -> str:
        return f"the game ends “{self._endings[outcome]}”" if outcome in self._endings else spoken(outcome)

    def found(self) -> list[Finding]:
        return findings_of(f"{self._lead}.", source=f"{self.source}.")

    def readable(self) -> pd.DataFrame:
        rows = chain(self.table.itertuples(), self.changes.itertuples())
        return pd.DataFrame(
            [(capital(self._name(row.Index)), self._worded(row)) for row in rows], columns=["Outcome", "Chance"]
        )

    def charts(self) -> Charts:
        changes = {"changes": lambda: self._changes._bars(f"What {self.label} changes")}
        return ({"outcomes": lambda: self._bars(self._lead)} if len(self.table) else {}) | changes


@study
def outcomes(
    session: Session,
    play: Playthrough,
    move: Any,
    *,
    samples: int = SAMPLES,
    seed: int | None = 1,
    progress: bool = True,
) -> Stream[Outcomes]:
    """The chance of each kind of event and each ending that a move, or its label, leads to at once.

    It goes by what the deciding seat can see, and is exact if there are at most 50,000 ways to list.
    `move` is made where `play` stands. Beyond that many ways, it takes that many `samples`, from `seed`; `progress` shows
    a bar.
    """
    require_playthrough(play)
    if play.outcome is not None:
        raise PositionError(f"The game is over. {play.outcome}. Undo to go back.")
    position, move, samples = play.here, play.legal(move), whole_number("samples", samples)
    prospects = Prospects(position, move, fresh_seed(seed))

    def so_far() -> Outcomes:
        return Outcomes(position, move, prospects, not session.is_finished)

    steps = chain(prospects.sample(1), prospects.list_if_few(_WIDEST), prospects.sample(samples))
    return ((prospects.samples / samples, so_far) for _ in islice(steps, 0, None, 200))
