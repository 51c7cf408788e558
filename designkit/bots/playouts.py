"""Imagined futures of one position, as its deciding seat can know them, and what each is worth."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

from designkit.rules.chance import BITS, stream
from designkit.rules.dealer import SeededDealer
from designkit.rules.game import Game, Move, has_secrets, overrides
from designkit.rules.knowledge import play_in_imagination
from designkit.rules.payoff import Sides, checked_total, is_paid_in_points, side_means, teams_in
from designkit.rules.referee import legal_moves
from designkit.rules.state import State

WIN, LOSS = 1.0, -1.0
_LEVEL = 0.05
"""All winning is this much above nobody winning: little beside a win, but all there is to play for in a co-op."""
_HORIZON, _HORIZON_WITH_NO_STANDING = 40, 1000

Numbers = Callable[[], int]
Player = Callable[[State, Sequence[Move], Random], Move]


class Worth(NamedTuple):
    """For each seat: how the game came out for it, and how much its lead grew."""

    results: Sequence[float]
    leads: Sequence[float]


def leads(game: Game, state: State, figures: Sequence[float], source: str = "standing()") -> list[float]:
    """How far each seat's side is ahead of the other sides.

    Rivals weigh a little less than oneself, so that in an undeclared co-op, where all stand alike, progress still counts.
    """
    total, rivals = checked_total(game, figures, source), game.players - 1
    if game._has_teams and (teams := teams_in(game, state)):
        figures = side_means(figures, teams)
        total, rivals = sum(figures[team[0]] for team in teams), len(teams) - 1
    weight = 0.99 / (rivals or 1)
    return [own - weight * (total - own) for own in figures]


def standing_leads(game: Game, state: State) -> list[float] | None:
    standing = game.standing(state)
    return None if standing is None else leads(game, state, standing)


def final_scores(game: Game, state: State) -> Sequence[float] | None:
    """Higher being better. Where wins are what count, scores still tell a near miss, unless they run against the wins."""
    if is_paid_in_points(game, outcome := state.outcome):
        return game.payoff(state)
    return outcome.scores if outcome and outcome.scores and not game._scores_mislead else None


def usual_horizon(game: Game) -> int:
    return _HORIZON if overrides(game, "standing") else _HORIZON_WITH_NO_STANDING


def _results(game: Game, state: Any) -> list[float]:
    """Payoffs by wins, spread from LOSS to WIN."""
    payoff = game.payoff(state)
    if min(payoff) == max(payoff):
        return [_LEVEL if state.outcome.winners else -_LEVEL] * game.players
    return [WIN * share or LOSS for share in payoff]


class Playouts:
    """Future number n has the same hidden cards and the same luck whichever move is tried in it."""

    def __init__(
        self, game: Game, state: State, rng: Random, horizon: int | None = None, player: Player | None = None
    ) -> None:
        self.player = player
        self.game, self.state, self.seed = game, state, rng.getrandbits(48)
        self.secret, self.judged = has_secrets(game, state), overrides(game, "standing")
        self.horizon = horizon or usual_horizon(game)
        self.last_turn = max(game.max_turns, state.turn + 100)
        self._worlds: list[State] = []
        self._zeros = [0.0] * game.players
        self._known: dict[tuple[tuple[int, ...], Sides | None], list[float]] = {}
        self._results = [0.0, 0.0]
        self._leads = [0.0, 0.0]
        self._first_leads = standing_leads(game, self.world(0)) or self._zeros
        self.lead_weight = self.spread = 0.0
        """What a point of lead counts for beside a result, and how far apart the two together have been seen."""

    def world(self, number: int) -> Any:
        """A copy of the position, with all that the seat cannot see dealt again."""
        if not self.secret:
            return self.state.copy()
        while len(self._worlds) <= number:
            guess = self.state.copy()
            self.game.redeal(guess, guess.seat, SeededDealer(self.luck(b"world", len(self._worlds))))
            self._worlds.append(guess)
        return self._worlds[number].copy()

    def luck(self, purpose: bytes, number: int) -> Numbers:
        return stream(purpose, self.seed, number)

    def finish(self, state: Any, number: int) -> Worth:
        """Plays on at random, or by the `player`, to the end or the horizon."""
        game, last_turn = self.game, self.last_turn
        if state.outcome is None:
            offered, play = game.moves, play_in_imagination(game)
            dealer, pick = SeededDealer(self.luck(b"deal", number)), self.luck(b"pick", number)
            player, rng = self.player, Random(pick()) if self.player else None
            for _ in range(self.horizon):
                moves = offered(state)
                if (type(moves) is not tuple and type(moves) is not list) or not moves:
                    moves = legal_moves(game, state)
                play(state, player(state, moves, rng) if player and rng else moves[pick() * len(moves) >> BITS], dealer)
                if state.outcome is not None or state.turn > last_turn:
                    break
        return self._worth(state)

    def _worth(self, state: State) -> Worth:
        game, outcome, results, gains = self.game, state.outcome, self._zeros, self._zeros
        is_paid = is_paid_in_points(game, outcome)
        if outcome is not None and not is_paid:
            if (end := (outcome.winners, teams_in(game, state))) not in self._known:
                self._known[end] = _results(game, state)
                self._widen(self._results, self._known[end])
            results = self._known[end]
        if self.judged and not is_paid:
            ahead = standing_leads(game, state)
        else:
            ahead = (scores := final_scores(game, state)) and leads(game, state, scores, "scores")  # type: ignore[assignment]
        if ahead:
            gains = [now - first for now, first in zip(ahead, self._first_leads, strict=True)]
            self._widen(self._leads, gains)
        return Worth(results, gains)

    def _widen(self, ends: list[float], values: Sequence[float]) -> None:
        """Leads come in the game's own units. They are scaled to count half as much as results."""
        ends[:] = min(ends[0], *values), max(ends[1], *values)
        results, gains = self._results[1] - self._results[0], self._leads[1] - self._leads[0]
        self.lead_weight = (results / 2 or 1) / gains if gains else 0.0
        self.spread = results + gains * self.lead_weight

    def after(self, move: Move, number: int) -> tuple[float, float]:
        """The deciding seat's result and its gain in lead, in one future."""
        state, seat = self.world(number), self.state.seat
        self.game.play(state, move, SeededDealer(self.luck(b"move", number)))
        worth = self.finish(state, number)
        return worth.results[seat], worth.leads[seat]

    def values(self, moves: Sequence[Move], futures: int) -> list[float]:
        """What each move is worth to the deciding seat, tried in the same futures."""
        totals = []
        for move in moves:
            result = lead = 0.0
            for number in range(futures):
                more = self.after(move, number)
                result, lead = result + more[0], lead + more[1]
            totals.append((result, lead))
        return [(result + lead * self.lead_weight) / futures for result, lead in totals]
