"""A stretch of a run's games and their records. This is all that a worker process runs."""

import pickle
import signal
import time
import traceback
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from designkit.core.chance import stream
from designkit.core.dealer import ListeningDealer, SeededDealer
from designkit.core.errors import BrokenGameError
from designkit.core.game import Game, overrides
from designkit.core.state import State
from designkit.play.match import DEALS, Match, play_out

_TAKEN = frozenset({"game", "turns", "ending", "winner", "seat", "bot", "score", "won"})

Columns = dict[str, list[Any]]


@dataclass
class Batch:
    """Records by column, which are small to keep and quick to send."""

    start: int
    turns: list[int] = field(default_factory=list)
    decisions: list[int] = field(default_factory=list)
    endings: list[str] = field(default_factory=list)
    winners: list[tuple[int, ...]] = field(default_factory=list)
    scores: list[tuple[float, ...] | None] = field(default_factory=list)
    metrics: Columns = field(default_factory=dict)
    seat_metrics: Columns = field(default_factory=dict)
    counts: Columns = field(default_factory=dict)
    events: list[tuple[int, list[tuple[str, int | None, dict[str, Any]]]]] = field(default_factory=list)
    failure: str = ""
    """The traceback of the game that follows the last one recorded."""
    interrupted: bool = False
    seconds: float = 0.0

    def __len__(self) -> int:
        return len(self.turns)


def measure(game: Game, state: State) -> tuple[Any, list[Any]]:
    """A finished game's own metrics, and each seat's."""
    metrics = game.metrics(state)
    by_seat = [game.seat_metrics(state, seat) for seat in range(game.players)]
    for figures in (metrics, *by_seat):
        if not hasattr(figures, "keys"):
            raise BrokenGameError(f"Metrics must be a dict of names and figures, not {figures!r}.")
        for name in _TAKEN.intersection(figures):
            raise BrokenGameError(f'A metric cannot be called "{name}": every run has a column of that name.')
    return metrics, by_seat


def _columns(rows: list[Any], missing: Any) -> Columns:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name, missing) for row in rows] for name in names}


def play_batch(match: Match, start: int, stop: int) -> Batch:
    game, batch, began = match.game, Batch(start), time.perf_counter()
    measured = overrides(game, "metrics") or overrides(game, "seat_metrics")
    lineups = [match.thinkers(shift) for shift in range(game.players)]
    charted = game.charted_games if game.charted_events else 0
    play, seed, players = game.play, match.seed, game.players
    rows: list[tuple[Any, ...]] = []
    try:
        for number in range(start, stop):
            deals = stream(DEALS, seed, number)
            dealer = ListeningDealer(deals, game.charted_events) if number < charted else SeededDealer(deals)
            state, turns, decisions = play_out(match, number, dealer, lineups[number % players], play)
            rows.append((turns, decisions, state.outcome, dealer, measured and measure(game, state)))
            dealer.numbers = int  # Lets go of the stream.
    except KeyboardInterrupt:
        batch.interrupted = True
    except Exception:
        batch.failure = traceback.format_exc()
    if rows:
        batch.turns, batch.decisions, outcomes, dealers, measures = map(list, zip(*rows, strict=True))
        batch.endings = [outcome.ending for outcome in outcomes]
        batch.winners = [outcome.winners for outcome in outcomes]
        batch.scores = [outcome.scores for outcome in outcomes]
        batch.counts = _columns([dealer.counts for dealer in dealers], 0)
        batch.events = [(number, dealer.events) for number, dealer in zip(range(start, charted), dealers, strict=False)]
        if measured:
            batch.metrics = _columns([metrics for metrics, _ in measures], None)
            batch.seat_metrics = _columns([figures for _, by_seat in measures for figures in by_seat], None)
    batch.seconds = time.perf_counter() - began
    return batch


@lru_cache(maxsize=8)
def _unpacked(parcel: bytes) -> Match:
    return pickle.loads(parcel)


def play_parcel(parcel: bytes, start: int, stop: int) -> Batch:
    """`play_batch` for a match that the parent process has pickled."""
    return play_batch(_unpacked(parcel), start, stop)


def prepare_worker() -> None:
    """A notebook's interrupt reaches every process; the parent alone should act on it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
