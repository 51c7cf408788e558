"""A stretch of a run's games and their records. This is all that a worker process runs."""

import gc
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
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
    reports: list[Any] = field(default_factory=list)
    """What the match's observer made of each game."""
    failure: str = ""
    """The traceback of the game that follows the last one recorded."""
    interrupted: bool = False
    seconds: float = 0.0

    def __len__(self) -> int:
        return len(self.turns)

    def record(self, at: int) -> tuple[Any, ...]:
        """Enough of one game to tell it from another."""
        return self.turns[at], self.decisions[at], self.endings[at], self.winners[at], self.scores[at]


def listed_field(batches: Sequence[Batch], name: str, games: int) -> list[Any]:
    return list(islice(chain.from_iterable(getattr(batch, name) for batch in batches), games))


def joined_columns(batches: Sequence[Batch], group: str, games: int, rows_a_game: int = 1) -> Columns:
    missing = 0 if group == "counts" else None
    columns = {}
    for name in dict.fromkeys(name for batch in batches for name in getattr(batch, group)):
        parts = (getattr(batch, group).get(name) or [missing] * (len(batch) * rows_a_game) for batch in batches)
        values = list(islice(chain.from_iterable(parts), games * rows_a_game))
        if any(value is not missing for value in values):
            columns[name] = values
    return columns


def joined(batches: Sequence[Batch], games: int, players: int) -> Batch:
    """The first games of a run as one batch."""
    whole = Batch(0)
    for name in ("turns", "decisions", "endings", "winners", "scores", "events"):
        setattr(whole, name, listed_field(batches, name, games))
    for group, rows_a_game in (("metrics", 1), ("seat_metrics", players), ("counts", 1)):
        setattr(whole, group, joined_columns(batches, group, games, rows_a_game))
    return whole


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


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Records pile up without being garbage, and searching them for cycles took a tenth of a run's time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def play_batch(match: Match, start: int, stop: int) -> Batch:
    game, batch, began = match.game, Batch(start), time.perf_counter()
    measured = overrides(game, "metrics") or overrides(game, "seat_metrics")
    lineups = [match.thinkers(shift) for shift in range(game.players)]
    charted = game.charted_games if game.charted_events else 0
    play, seed, players, observe = game.play, match.seed, game.players, match.observer
    rows: list[tuple[Any, ...]] = []
    try:
        for number in range(start, stop):
            deals = stream(DEALS, seed, number)
            dealer = ListeningDealer(deals, game.charted_events) if number < charted else SeededDealer(deals)
            observer = observe(match, number) if observe else None
            state, turns, decisions = play_out(
                match, number, dealer, lineups[number % players], observer.play if observer else play
            )
            if observer:
                batch.reports.append(observer.report(state))
            rows.append((turns, decisions, state.outcome, dealer, measured and measure(game, state)))
            dealer.numbers = int  # Lets go of the stream.
    except KeyboardInterrupt:
        batch.interrupted = True
    except Exception:
        batch.failure = traceback.format_exc()
    del batch.reports[len(rows) :]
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


@lru_cache(maxsize=64)
def _unpacked(parcel: bytes, _thread: int) -> Match:
    """A cluster's worker may run several threads, and a designer's bot may keep notes."""
    return pickle.loads(parcel)


def play_parcel(parcel: bytes, start: int, stop: int) -> Batch:
    """`play_batch` for a match that the parent process has pickled."""
    return play_batch(_unpacked(parcel, threading.get_ident()), start, stop)


def prepare_worker() -> None:
    """A notebook's interrupt reaches every process; the parent alone should act on it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
