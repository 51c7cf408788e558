"""What is being played for, found from a few random games."""

import statistics
from typing import NamedTuple

from designkit.bots.playouts import leads
from designkit.play.observers import random_ends, wins_together
from designkit.rules.game import Game, has_secrets, is_judged_by_score
from designkit.rules.secret_moves import sealed_field
from designkit.rules.state import UNFINISHED, State

_TRIALS, _BLUFFING_GAME = 16, 12


class Aim(NamedTuple):
    is_together: bool
    """A co-op, or a game for one."""
    by_score: bool
    sign: int
    """-1 where the lowest score wins."""
    max_turns: int
    """A game in training is cut off here, so that a bot that stalls wastes little time."""
    turns: float
    decisions: float
    mixes: bool
    """Whether a bot must stay hard to predict, as in poker, rather than take the move that it likes best."""

    def lead(self, game: Game, state: State, seat: int) -> float:
        scores = (state.outcome and state.outcome.scores) or game.standing(state)
        if scores is None:
            return 0.0
        sign = self.sign if state.outcome and state.outcome.scores else 1
        return sign * (statistics.fmean(scores) if self.is_together else leads(scores)[seat])

    def win(self, state: State, seat: int) -> float:
        winners = state.outcome.winners if state.outcome else ()
        return (seat in winners) / (1 if self.is_together else len(winners) or 1)


def aim_of(game: Game) -> Aim:
    ends, turns, decisions = zip(*random_ends(game, _TRIALS), strict=True)
    outcomes = [end.outcome for end in ends if end.outcome.ending != UNFINISHED]
    scored = [outcome for outcome in outcomes if outcome.scores]
    is_together = wins_together(game, ends)
    winners_leads = [leads(outcome.scores)[outcome.winners[0]] for outcome in scored if len(outcome.winners) == 1]
    sign = -1 if not is_together and sum(lead < 0 for lead in winners_leads) > 0.8 * len(winners_leads) else 1
    always_won = is_together and all(outcome.winners for outcome in outcomes)
    nobody_won = not is_together and not any(outcome.winners for outcome in outcomes)
    by_score = is_judged_by_score(game) or (len(scored) == _TRIALS and (always_won or nobody_won))
    length = statistics.fmean(decisions)
    is_short = length <= _BLUFFING_GAME * game.players
    mixes = not is_together and has_secrets(game, ends[0]) and (is_short or sealed_field(ends[0]) is not None)
    # Where lasting is the aim, good play goes on far longer than random play.
    limit = game.max_turns if is_together else min(game.max_turns, max(60, 3 * max(turns)))
    return Aim(is_together, by_score, sign, limit, statistics.median(turns), length, mixes)
