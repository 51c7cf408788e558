"""One game from set-up to outcome, as fast as Python goes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, Protocol

from designkit.bots import ask, random, recalls
from designkit.bots.kept import Panel
from designkit.bots.recall import Step
from designkit.rules.chance import BITS, stream
from designkit.rules.dealer import Dealer, Event
from designkit.rules.game import Bot, Game, Move
from designkit.rules.payoff import teams_in
from designkit.rules.referee import MOST_DECISIONS_A_TURN, check_outcome, endless_turn, legal_moves, opening
from designkit.rules.state import UNFINISHED, Outcome, State

DEALS, PICKS = b"deal", b"pick"
_DECISIONS = range(MOST_DECISIONS_A_TURN)


class Observer(Protocol):
    """Makes each move of one game on its behalf, and reports on it at the end."""

    def play(self, state: Any, move: Move, dealer: Dealer) -> None: ...

    def report(self, state: Any) -> Any: ...


@dataclass(frozen=True)
class BySide:
    """Stands in every seat, and lets each team be played by one bot, even where the teams are dealt."""

    bots: Sequence[Bot]
    shift: int
    never_peeks: ClassVar[bool] = True
    __name__ = "of that team"

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        teams: Any = teams_in(game, state)
        return ask(self.bots[bot_number(state.seat, teams, self.shift)], game, state, moves, rng)


def bot_number(seat: int, teams: Sequence[Sequence[int]], shift: int) -> int:
    """Which bot of a line-up plays for that seat. Each moves on one team a game."""
    return (next(at for at, team in enumerate(teams) if seat in team) - shift) % len(teams)


@dataclass(frozen=True)
class Match:
    """Everything but its number that decides how a game of a run goes."""

    game: Game
    bots: Sequence[Bot]
    seed: int
    max_turns: int
    rotate: bool = False
    start: Callable[[Game, Dealer], State] = opening
    observer: "Callable[[Match, int], Observer] | None" = None
    """Makes an observer for the game of that number."""
    by_side: bool = False
    """Whether the first bots take a team each, and rotate among the teams, in place of a seat each."""

    def seated(self, number: int) -> list[Bot]:
        """With rotation, each bot moves on one seat a game."""
        bots = [bot.members[self.member(number)] if isinstance(bot, Panel) else bot for bot in self.bots]
        if self.by_side:
            return [BySide(bots, number)] * len(bots)
        shift = -number % len(bots) if self.rotate else 0
        return [*bots[shift:], *bots[:shift]]

    @property
    def panel(self) -> int:
        """How many bots take it in turn to fill a seat."""
        return max(len(bot.members) if isinstance(bot, Panel) else 1 for bot in self.bots)

    def member(self, number: int) -> int:
        return number // len(self.bots) % self.panel

    def thinkers(self, number: int) -> list[Bot | None] | None:
        """The seated bots, with None for each random one, or None if all are."""
        bots = [None if bot is random else bot for bot in self.seated(number)]
        return bots if any(bots) else None


def _recorded(
    match: Match, dealer: Dealer, play: Callable[..., Any], history: list[Step]
) -> tuple[State, Callable[..., Any]]:
    """The opening, and a `play` that keeps each step in the `history`."""
    events, announce = list[Event](), dealer.announce

    def listen(kind: str, /, seat: int | None = None, **details: Any) -> None:
        events.append(Event(kind, seat, details))
        announce(kind, seat, **details)

    def note(before: State | None, move: Move, state: State) -> None:
        history.append(Step(before, move, state.copy(), events[:]))
        events.clear()

    def recording(state: State, move: Move, dealer: Dealer) -> None:
        play(state, move, dealer)
        note(history[-1].after, move, state)

    dealer.announce = listen  # type: ignore[method-assign]
    note(None, None, state := match.start(match.game, dealer))
    return state, recording


def play_out(
    match: Match,
    number: int,
    dealer: Dealer,
    thinkers: list[Bot | None] | None,
    play: Callable[[Any, Move, Dealer], Any],
) -> tuple[State, int, int]:
    """The last position, the turns taken and the decisions made. `play` is the game's, or wraps it."""
    game, max_turns = match.game, match.max_turns
    offered, pick = game.moves, stream(PICKS, match.seed, number)
    rng = Random(f"{match.seed} {number}") if thinkers else None
    history: list[Step] = []
    if thinkers and any(map(recalls, thinkers)):
        state, play = _recorded(match, dealer, play, history)
    else:
        state = match.start(game, dealer)
    turn = decisions = 0
    while True:
        checked_at = state.turn
        for made in _DECISIONS:
            if state.outcome is not None:
                check_outcome(state.outcome, game.players)
                return state, turn, decisions + made
            turn = state.turn
            if turn > max_turns:
                state.outcome = Outcome(UNFINISHED)
                return state, max_turns, decisions + made
            moves = offered(state)
            if (type(moves) is not tuple and type(moves) is not list) or not moves:
                moves = legal_moves(game, state)
            if rng and thinkers and (bot := thinkers[state.seat]):
                play(state, ask(bot, game, state, moves, rng, history), dealer)
            else:
                play(state, moves[pick() * len(moves) >> BITS], dealer)
        if state.turn == checked_at and state.outcome is None:
            raise endless_turn(game, state)
        decisions += MOST_DECISIONS_A_TURN
