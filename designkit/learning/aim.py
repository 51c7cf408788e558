"""What training plays for, and the size of the game, found from a few random games."""

import contextlib
import statistics
from typing import Any, NamedTuple

from designkit.bots.playouts import final_scores, leads
from designkit.bots.recall import text_of
from designkit.learning.answers import unheeded_question
from designkit.play.observers import trial_games
from designkit.rules.game import Game, has_secrets, overrides
from designkit.rules.payoff import (
    end_of,
    is_judged_by_score,
    opening_sides,
    paid_by_wins,
    score_sign,
    sides_of,
)
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.sealing import sealed_field
from designkit.rules.secrets import seen_by
from designkit.rules.state import UNFINISHED, State

_TRIALS, _BLUFFING_GAME = 16, 12


class Aim(NamedTuple):
    sides: int
    by_score: bool
    """Also where wins can teach nothing, since nobody ever wins or everybody always does."""
    sign: int
    """-1 where the lowest score is best."""
    max_turns: int
    """A game in training is cut off here, so that a bot that stalls wastes little time."""
    turns: float
    decisions: float
    mixes: bool
    """Whether a bot must stay hard to predict, as in poker, rather than take the move that it likes best."""
    is_a_bluffing_game: bool
    """It is over in a few moves, which are bets or sealed picks. In a hand of tricks, secrets are played, not bet on."""
    question: str
    """In a game of deduction, a move whose answer the bot cannot reason from."""

    @property
    def is_together(self) -> bool:
        """A co-op, or a game for one."""
        return self.sides == 1

    def lead(self, game: Game, state: State, seat: int) -> float:
        scores = final_scores(game, state)
        figures = scores or game.standing(state)
        if figures is None:
            return 0.0
        ahead = leads(game, state, figures, "scores" if scores else "standing()")
        return statistics.fmean(figures) if self.is_together else ahead[seat]

    def win(self, game: Game, state: Any, seat: int) -> float:
        """The payoff by wins. A game that was cut off pays nothing, so that stalling is not learnt."""
        if state.outcome.ending == UNFINISHED:
            return 0.0
        return paid_by_wins(state.outcome.winners, sides_of(game, end_of(game, state)))[seat]


def _seats_know_apart(game: Game) -> bool:
    """A deck that is face down to all gives nobody anything to bluff about."""
    views = (
        {text_of(seen_by(game, state, seat)) for seat in range(game.players)}
        for state in sample_positions(game, _TRIALS, _BLUFFING_GAME * game.players)
    )
    return any(len(each) > 1 for each in views)


def _plays_its_secrets(game: Game) -> bool:
    """Whether a seat's moves are mostly ones that its rivals could not list."""
    are_secret, dealer = list[bool](), sample_dealer()
    for state in sample_positions(game, _TRIALS, _BLUFFING_GAME * game.players):
        if state.outcome is None:
            with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
                game.redeal(guess := state.copy(), (state.seat + 1) % game.players, dealer)
                are_secret.append(set(game.moves(guess)) != set(game.moves(state)))
    return 2 * sum(are_secret) > len(are_secret)


def aim_of(game: Game) -> Aim:
    ends, turns, decisions = zip(*trial_games(game, _TRIALS), strict=True)
    outcomes = [end.outcome for end in ends if end.outcome.ending != UNFINISHED]
    is_together = (sides := len(opening_sides(game))) == 1
    are_wins_alike = {bool(outcome.winners) for outcome in outcomes} == {is_together}
    by_score = is_judged_by_score(game) or (are_wins_alike and sum(bool(each.scores) for each in outcomes) == _TRIALS)
    length = statistics.fmean(decisions)
    is_short = length <= _BLUFFING_GAME * game.players
    is_sealed = sealed_field(ends[0]) is not None
    mixes = not is_together and has_secrets(game, ends[0]) and (is_sealed or (is_short and _seats_know_apart(game)))
    bluffs = mixes and is_short and (is_sealed or not _plays_its_secrets(game))
    # Where lasting is the aim, good play goes on far longer than random play.
    limit = game.max_turns if is_together else min(game.max_turns, max(60, 3 * max(turns)))
    is_helped = bool(game.bots()) or overrides(game, "features")  # The designer's own code may do the reasoning.
    question = "" if is_helped else unheeded_question(game)
    return Aim(sides, by_score, score_sign(game), limit, statistics.median(turns), length, mixes, bluffs, question)
