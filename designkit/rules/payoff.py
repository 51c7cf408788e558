"""What the end of a game is worth to each seat. `Game.payoff` and the records of a run both come here."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

from designkit.base.errors import BrokenGameError, suggest
from designkit.base.words import listed, seat_name
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.state import UNFINISHED, State

if TYPE_CHECKING:
    from designkit.rules.game import Game

Sides = tuple[tuple[int, ...], ...]
"""Every seat, grouped with those that it wins with."""
_SIGNS = {"wins": 1, "score": 1, "lowest score": -1}
_TRIAL_GAMES, _TRIAL_DECISIONS = 40, 8000


class End(NamedTuple):
    """All that a finished game's payoff depends on, and so what a run records of it."""

    winners: tuple[int, ...]
    scores: tuple[float, ...] | None
    teams: Sides | None
    """None in a game that declares none."""


def sign_of(judged_by: Any, title: str) -> int:
    if not isinstance(judged_by, str) or judged_by not in _SIGNS:
        raise BrokenGameError(
            f'{title} has judged_by = {judged_by!r:.40}, but a game is judged by "wins", "score" or "lowest score". '
            + suggest(judged_by, _SIGNS)
        )
    return _SIGNS[judged_by]


def score_sign(game: "Game") -> int:
    """What to multiply a recorded score by, so that higher is better."""
    return 1 if game._has_own_payoff else sign_of(game.judged_by, type(game).__name__)


def is_judged_by_score(game: "Game") -> bool:
    return game.judged_by != "wins" or game._has_own_payoff


def is_paid_in_points(game: "Game", outcome: Any) -> bool:
    """Whether that outcome's payoff is a score, and not a share of the win."""
    return outcome is not None and (game._has_own_payoff or (outcome.scores is not None and game.judged_by != "wins"))


def side_name(side: Sequence[int]) -> str:
    return seat_name(side[0]) if len(side) == 1 else f"Seats {listed(seat + 1 for seat in side)}"


def side_wins(side: Sequence[int]) -> str:
    return f"{side_name(side)} {'wins' if len(side) == 1 else 'win'}"


@lru_cache(maxsize=64)
def each_alone(players: int) -> Sides:
    return tuple((seat,) for seat in range(players))


@lru_cache(maxsize=1024)
def _fault_in(teams: Sides, players: int) -> str:
    seats = list(chain.from_iterable(teams))
    if not all(teams):
        return "One team is empty. Leave it out."
    for seat in seats:
        if not isinstance(seat, Integral) or type(seat) is bool or seat not in range(players):
            return f"There is no seat {seat!r}: seats run from 0 to {players - 1}."
        if seats.count(seat) > 1:
            return f"Seat number {seat} is there twice."
    missing = set(range(players)).difference(seats)
    return f"It leaves out seat number {min(missing)}. One who plays alone is a team of one." if missing else ""


def teams_in(game: "Game", state: State) -> Sides | None:
    """The game's `teams`, checked; or None if it declares none."""
    if not game._has_teams:
        return None
    given = game.teams(state)
    try:
        teams = tuple(tuple(sorted(team)) for team in given)
        fault = _fault_in(teams, game.players)
    except TypeError:
        fault = "Return a list of seats for each team, as in [[0, 2], [1, 3]]."
    if fault:
        raise BrokenGameError(f"{type(game).__name__}.teams() returned {given!r:.80}. {fault}")
    return teams


def end_of(game: "Game", state: State) -> End:
    """A game that has written its own `payoff` is recorded with that as its scores."""
    outcome: Any = state.outcome
    scores = outcome.scores
    if game._has_own_payoff and outcome.ending != UNFINISHED:
        checked_total(game, paid := game.payoff(state), "payoff()")
        scores = tuple(paid)
    return End(outcome.winners, scores, teams_in(game, state))


def checked_total(game: "Game", figures: Any, source: str) -> float:
    try:
        if len(figures) == game.players and math.isfinite(total := sum(figures)):
            return total
    except TypeError:
        pass
    raise BrokenGameError(
        f"{type(game).__name__}'s {source} gave {figures!r:.80}, where a finite number is needed for each of "
        f"{game.players} seats. For a seat that is out, use a number just below any that a seat in play can have."
    )


def sides_of(game: "Game", end: End) -> Sides:
    """A game that declares no teams is a co-op if its seats always win or lose together."""
    if end.teams:
        return end.teams
    is_coop = len(end.winners) in (0, game.players) and game._seems_a_coop
    return (tuple(range(game.players)),) if is_coop else each_alone(game.players)


def opening_sides(game: "Game") -> Sides:
    """For a tool that must know how many sides there are before it has played."""
    return sides_of(game, End((), None, teams_in(game, game.setup(sample_dealer())) if game._has_teams else None))


def steady_sides(seen: Iterable[Sides], players: int) -> Sides:
    """Those whose results can be compared over many games: the teams if they never change, and otherwise the seats."""
    distinct = {tuple(sorted(sides)) for sides in set(seen)}
    return distinct.pop() if len(distinct) == 1 else each_alone(players)


def side_means(figures: Sequence[float], sides: Sides) -> list[float]:
    """For each seat, the mean of its side."""
    means = list(figures)
    for side in sides:
        for seat in side if len(side) > 1 else ():
            means[seat] = sum(figures[partner] for partner in side) / len(side)
    return means


def win_shares(winners: Sequence[int], sides: Sides, draw: float = 0.0) -> list[float]:
    """For each seat, its side's share of the win; or `draw`, if nobody won."""
    winning = [side for side in sides if any(seat in winners for seat in side)]
    shares = [0.0 if winning else draw] * sum(map(len, sides))
    for seat in chain.from_iterable(winning):
        shares[seat] = 1 / len(winning)
    return shares


def paid_by_wins(winners: Sequence[int], sides: Sides) -> list[float]:
    """A game that nobody won is a draw between its sides. With only one side, it is a loss."""
    return win_shares(winners, sides, 1 / len(sides) if len(sides) > 1 else 0.0)


def payoff_of(game: "Game", end: End) -> list[float]:
    if end.scores is None or not is_judged_by_score(game):
        return paid_by_wins(end.winners, sides_of(game, end))
    sign = score_sign(game)
    scores = [math.nan if score is None else sign * score for score in end.scores]
    return side_means(scores, end.teams) if end.teams and not game._has_own_payoff else scores


# What random play shows of a game.


def trial_ends(game: "Game") -> Iterator[State]:
    """The last positions of those of a few random games that finish. Each is played only when it is asked for."""
    positions = sample_positions(game, _TRIAL_GAMES, _TRIAL_DECISIONS // 2)
    return (state for _, state in zip(range(_TRIAL_DECISIONS), positions, strict=False) if state.outcome is not None)


def has_changing_teams(game: "Game") -> bool:
    return len({frozenset(teams_in(game, state) or ()) for state in trial_ends(game)}) > 1


def seems_a_coop(game: "Game") -> bool:
    """Whether random games finish, and none sets one seat above another."""
    is_seen = game.players == 1
    for state in () if is_seen else trial_ends(game):
        winners, scores = state.outcome.winners, state.outcome.scores  # type: ignore[union-attr]
        if 0 < len(winners) < game.players:
            return False
        if is_judged_by_score(game) or not winners:
            standing = None if is_judged_by_score(game) else game.standing(state)
            tallies = [each for each in (scores, standing) if each is not None]
            if tallies and all(len(set(each)) > 1 for each in tallies):
                return False
        is_seen = True
    return is_seen
