"""A stretch of a run's games and their records. This is all that a worker process runs."""

import random
import signal
import sys
import traceback
from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, Literal

from designkit.base import clock
from designkit.base.errors import BrokenGameError
from designkit.play.match import DEALS, Match, play_out
from designkit.play.rounds import counting_rounds
from designkit.rules.chance import stream
from designkit.rules.dealer import NEW_TURN, ListeningDealer, SeededDealer
from designkit.rules.game import Game, overrides
from designkit.rules.payoff import Sides, end_of
from designkit.rules.state import State
from designkit.rules.travel import noting_travel

_TAKEN = frozenset({"game", "turns", "ending", "winner", "seat", "bot", "score", "won"})

Columns = dict[str, list[Any]]
Fate = Literal["", "stuck", "frozen", "fatal"]
"""Of a game that raised nothing: it was broken out of a loop, could not be, or ended its process."""


class Stuck(BaseException):
    """Raised from outside in a call that does not return. Not an Exception, which the rules might swallow."""


class Stopped(KeyboardInterrupt):
    """Raised from outside in a call that is still going after Stop, or the end of its time."""


@dataclass
class Batch:
    """Records by column, which are small to keep and quick to send."""

    start: int
    turns: list[int] = field(default_factory=list)
    decisions: list[int] = field(default_factory=list)
    endings: list[str] = field(default_factory=list)
    winners: list[tuple[int, ...]] = field(default_factory=list)
    scores: list[tuple[float, ...] | None] = field(default_factory=list)
    teams: list[Sides] = field(default_factory=list)
    """Empty for a game that declares none."""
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
    fate: Fate = ""
    outside_chance: bool = False
    """Whether anything in the process drew from the `random` module meanwhile."""

    def __len__(self) -> int:
        return len(self.turns)

    def record(self, at: int) -> tuple[Any, ...]:
        """Enough of one game to tell it from another."""
        scores = tuple(score if score == score else None for score in self.scores[at] or ())
        return self.turns[at], self.decisions[at], self.endings[at], self.winners[at], scores or None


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
    for name in ("turns", "decisions", "endings", "winners", "scores", "teams", "events"):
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


def outside_chance() -> Any:
    """Changes whenever the `random` module, or numpy's, is drawn from."""
    numpy = sys.modules.get("numpy.random")
    state = getattr(numpy, "get_state", None) and numpy.get_state()  # type: ignore[union-attr]
    return random.getstate(), state and (state[1][:4].tolist(), state[2])


def _marking_turns(play: Any) -> Any:
    turn = None

    def marking(state: State, move: Any, dealer: ListeningDealer) -> None:
        nonlocal turn
        if state.turn != turn:
            dealer.events.append((NEW_TURN, state.seat, {"turn": (turn := state.turn)}))
        play(state, move, dealer)

    return marking


def play_batch(match: Match, start: int, stop: int, pulse: MutableSequence[int] | None = None) -> Batch:
    """`pulse[0]` is kept at the number of the game in hand, for a parent that may outlive this process."""
    game, batch, began, chance = match.game, Batch(start), clock.now(), outside_chance()
    measured = overrides(game, "metrics") or overrides(game, "seat_metrics")
    lineups = [match.thinkers(shift) for shift in range(game.players * match.panel)]
    travelled = game._travelled_fields
    charted = game.charted_games if game.charted_events or travelled else 0
    marks_turns = bool(game._story_events or travelled or game._has_own_traffic)
    kept = (*game.charted_events, *game._story_events)
    play, seed, cycle, observe = game.play, match.seed, len(lineups), match.observer
    is_declared, by_side = game._has_teams or game._has_own_payoff, match.by_side
    pulse = [0] if pulse is None else pulse
    # One flat list, and no object that outlives its game, leave the collector little to search.
    cells: list[Any] = []
    try:
        for number in range(start, stop):
            pulse[0] = number
            deals = stream(DEALS, seed, number)
            dealer = ListeningDealer(deals, kept) if number < charted else SeededDealer(deals)
            observer = observe(match, number) if observe else None
            step = observer.play if observer else play
            step = noting_travel(step, travelled) if number < charted and travelled else step
            step = _marking_turns(step) if number < charted and marks_turns else step
            step = counting_rounds(step) if game._numbers_its_rounds else step
            thinkers = match.thinkers(number) if by_side else lineups[number % cycle]
            state, turns, decisions = play_out(match, number, dealer, thinkers, step)
            if observer:
                batch.reports.append(observer.report(state))
            if number < charted:
                batch.events.append((number, dealer.events))  # type: ignore[attr-defined]
            end: Any = state.outcome
            scores, figures = end.scores, measured and measure(game, state)
            if is_declared:
                _, scores, teams = end_of(game, state)
                batch.teams += [teams] if teams else []
            cells += (turns, decisions, end.ending, end.winners, scores, dealer.counts, figures)
    except KeyboardInterrupt:
        batch.interrupted = True
    except BaseException as error:  # Even sys.exit() in a rule is that game's failure, and no end of the run.
        batch.failure, batch.fate = traceback.format_exc(), "stuck" if isinstance(error, Stuck) else ""
    columns = [cells[at::7] for at in range(7)]
    batch.turns, batch.decisions, batch.endings, batch.winners, batch.scores, counts, measures = columns
    del batch.reports[len(batch) :], batch.events[len(batch) :], batch.teams[len(batch) :]
    batch.counts = _columns(counts, 0)
    if measured:
        batch.metrics = _columns([metrics for metrics, _ in measures], None)
        batch.seat_metrics = _columns([figures for _, by_seat in measures for figures in by_seat], None)
    batch.outside_chance = outside_chance() != chance
    batch.seconds = clock.now() - began
    return batch


def batch_of(game: Game, ends: Sequence[tuple[Any, int, int]]) -> Batch:
    """Of games that were played elsewhere: each one's last position, turns and decisions."""
    results, measures = [end_of(game, state) for state, _, _ in ends], [measure(game, state) for state, _, _ in ends]
    batch = Batch(0, [turns for _, turns, _ in ends], [decisions for _, _, decisions in ends])
    batch.endings = [state.outcome.ending for state, _, _ in ends]
    batch.winners, batch.scores = [each.winners for each in results], [each.scores for each in results]
    batch.teams = [each.teams for each in results if each.teams]
    batch.metrics = _columns([metrics for metrics, _ in measures], None)
    batch.seat_metrics = _columns([figures for _, by_seat in measures for figures in by_seat], None)
    return batch


def prepare_worker() -> None:
    """A notebook's interrupt reaches every process; the parent alone should act on it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
