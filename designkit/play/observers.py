"""Observers that a diagnosis seats beside its games: one follows the race, and one tries every move of a position."""

import zlib
from collections.abc import Sequence
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from designkit.bots import ask, random
from designkit.bots.playouts import Playouts
from designkit.bots.search import require_hashable
from designkit.play.match import DEALS, Match, play_out
from designkit.rules.chance import stream
from designkit.rules.dealer import Dealer, ScriptedDealer, SeededDealer
from designkit.rules.game import Bot, Game, Move, overrides
from designkit.rules.payoff import Sides, each_alone, side_means, teams_in
from designkit.rules.referee import legal_moves
from designkit.rules.state import State, frozen

MARKS = tuple(tenth / 10 for tenth in range(1, 10))
"""How far through a game the leader is noted."""
_PLAYOUTS_A_PROBE, _LUCKS = 120, 12


def trial_games(game: Game, games: int, bot: Bot = random, play: Any = None) -> list[tuple[State, int, int]]:
    """The last position, turns and decisions of a few games, for a first idea of one. `play` stands in for its own."""
    match, play = Match(game, [bot] * game.players, 0, game.max_turns), play or game.play
    return [play_out(match, at, SeededDealer(stream(DEALS, 0, at)), match.thinkers(at), play) for at in range(games)]


def tally_field(game: Game) -> str | None:
    """For a game with no `standing`: a field with a number a seat, in which winners always end ahead of the rest."""
    if overrides(game, "standing"):
        return None
    ends = [state for state, _, _ in trial_games(game, 24)]
    decided = [(vars(end), end.outcome.winners) for end in ends if end.outcome and len(end.outcome.winners) == 1]

    def tells(value: Any, winner: int) -> bool:
        numbers = isinstance(value, list) and len(value) == game.players and all(isinstance(n, Real) for n in value)
        return numbers and _leader(value) == winner

    names = decided[0][0] if len(decided) >= 8 else ()
    return next((name for name in names if all(tells(end.get(name), won[0]) for end, won in decided)), None)


def _leader(standing: Sequence[float], teams: Sides | None = None) -> int | None:
    """A team goes by its first seat."""
    means = side_means(standing, sides := teams or each_alone(len(standing)))
    leaders = [side[0] for side in sides if means[side[0]] == max(means)]
    return leaders[0] if len(leaders) == 1 else None


class Course(NamedTuple):
    """How one game went. The last three are None for a game that cannot say who leads."""

    choices: int
    """Decisions with more than one move."""
    options: int
    """The moves on offer in those."""
    forced_share: float
    """Of its turns, those with no choice in them."""
    lead_changes: int | None
    leaders: tuple[int | None, ...] | None
    """The seat alone in the lead at each of MARKS."""
    settled: float | None
    """How far through the game a lone winner took the lead for good."""
    first_forced: int | None = None
    """The first turn with no choice in it."""
    path: int = 0
    """A checksum of its moves, which tells one game from another."""


def is_a_choice(game: Game, state: State, moves: Sequence[Move]) -> bool:
    """Not if every move comes to the same, as when there is nothing to be had whichever is named."""

    def after(move: Move, luck: int) -> tuple[Any, bool]:
        trial, dealer = state.copy(), ScriptedDealer(stream(b"choice", state.turn, luck))
        game.play(trial, move, dealer)
        return frozen(vars(trial)), bool(dealer.draws)

    for luck in range(_LUCKS if len(moves) > 1 else 0):
        first, has_chance = after(moves[0], luck)
        for move in moves[1:]:
            other, drew = after(move, luck)
            if other != first:
                return True
            has_chance |= drew
        if not has_chance:
            break
    return False


class Watcher:
    """Notes the leader between rounds, when every seat has had as many turns."""

    def __init__(self, tally: str | None, match: Match, _number: int) -> None:
        self.game, self.tally = match.game, tally
        self.choices = self.options = self.path = 0
        self.turns: dict[int, bool] = {}
        self.leaders: list[int | None] = []
        self.round = -1

    def play(self, state: Any, move: Move, dealer: Dealer) -> None:
        game = self.game
        if (reached := state.round if game._numbers_its_rounds else (state.turn - 1) // game.players) != self.round:
            self.round = reached
            standing = getattr(state, self.tally) if self.tally else game.standing(state)
            if standing is not None:
                self.leaders.append(_leader(standing, teams_in(game, state)) if self.leaders else None)
        offered = len(moves := legal_moves(game, state))
        self.turns[state.turn] = self.turns.get(state.turn) or is_a_choice(game, state, moves)
        self.path = zlib.crc32(repr(move).encode(errors="replace"), self.path)
        if offered > 1 and self.turns[state.turn]:
            self.choices, self.options = self.choices + 1, self.options + offered
        game.play(state, move, dealer)

    def report(self, state: Any) -> Course:
        forced = 1 - sum(self.turns.values()) / max(1, len(self.turns))
        rest = next((turn for turn, has_choice in self.turns.items() if not has_choice), None), self.path
        if not self.leaders or self.game.players == 1:
            return Course(self.choices, self.options, forced, None, None, None, *rest)
        rounds, sides = len(self.leaders), teams_in(self.game, state) or each_alone(self.game.players)
        winners = tuple(side[0] for side in sides if side[0] in state.outcome.winners)
        led = [seat for seat in self.leaders if seat is not None] + list(winners if len(winners) == 1 else ())
        changes = sum(before != after for before, after in zip(led, led[1:], strict=False))
        behind = max(at for at, seat in enumerate(self.leaders) if not at or (seat,) != winners)
        marks = tuple(self.leaders[int(rounds * mark + 1e-9)] for mark in MARKS)
        settled = (behind + 1) / rounds if len(winners) == 1 else None
        return Course(self.choices, self.options, forced, changes, marks, settled, *rest)


class Trial(NamedTuple):
    """One position with a choice in it."""

    decision: int
    moves: list[Move]
    labels: list[str]
    best: list[int]
    """Which moves did best, when each was tried in the same imagined futures."""
    advised: int | None
    """Which the seated bot chose, unless it plays at random."""


class Probe:
    """Picks one of a game's choices at random."""

    def __init__(self, match: Match, number: int) -> None:
        self.match, self.number, self.rng = match, number, Random(f"probe {match.seed} {number}")
        self.decisions = self.choices = 0
        self.picked: tuple[int, State] | None = None

    def play(self, state: Any, move: Move, dealer: Dealer) -> None:
        if len(legal_moves(self.match.game, state)) > 1:
            self.choices += 1
            if not self.rng.randrange(self.choices):
                self.picked = (self.decisions, state.copy())
        self.decisions += 1
        self.match.game.play(state, move, dealer)

    def report(self, _state: Any) -> Trial | None:
        if not self.picked:
            return None
        game, (decision, state) = self.match.game, self.picked
        moves, bot = legal_moves(game, state), self.match.seated(self.number)[state.seat]
        require_hashable(moves)
        values = Playouts(game, state, self.rng).values(moves, max(2, _PLAYOUTS_A_PROBE // len(moves)))
        best = [at for at, value in enumerate(values) if value >= max(values) - 1e-9]
        advised = None if bot is random else moves.index(ask(bot, game, state, moves, self.rng))
        return Trial(decision, moves, [str(game.label(state, move)) for move in moves], best, advised)
