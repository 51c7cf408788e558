"""Which bot is the best that is quick enough, and whether a run's bots play the game at all, or in only one way."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from designkit.base.words import listed, number, percent
from designkit.bots import find_bot, random
from designkit.bots.solved import SolvedBot
from designkit.engine.watchdog import Stuck, Watch
from designkit.play.observers import trial_games
from designkit.rules.dealer import Dealer
from designkit.rules.game import Game, Move, overrides
from designkit.rules.referee import opening
from designkit.rules.sampling import draws_luck
from designkit.rules.state import UNFINISHED, State

if TYPE_CHECKING:
    from designkit.lab.runs import Runs

_TRIALS, _FEWEST_GAMES, _A_SLIVER = 3, 10, 0.2
_LOOKED_AT, _REPLAYED = 100, 6
_SECONDS_FOR_ITS_OWN, _SECONDS_FOR_ANY = 0.6, 0.012
"""A game. A designer's own bot is worth waiting longer for."""


class _TooSlow(Exception):
    pass


def _trial(game: Game, bot: str, seconds: float) -> Sequence[State]:
    """The ends of a few games; or none, if they take over so many seconds each, or fail."""
    player, until = find_bot(game, bot), time.thread_time() + _TRIALS * seconds

    def play(state: Any, move: Move, dealer: Dealer) -> None:
        if time.thread_time() > until:
            raise _TooSlow
        game.play(state, move, dealer)

    with contextlib.suppress(Exception, SystemExit, Stuck), Watch(game, seconds=2):
        return [end for end, _, _ in trial_games(game, _TRIALS, player, play)]
    return []


def best_quick_bot(game: Game) -> str:
    own = [(name, _SECONDS_FOR_ITS_OWN) for name in game.bots()]
    general = [("search:40", _SECONDS_FOR_ANY), ("greedy", _SECONDS_FOR_ANY * (4 + 12 * overrides(game, "standing")))]
    return next((name for name, seconds in [*own, *general] if _trial(game, name, seconds)), "random")


@lru_cache(maxsize=32)
def _benchmark(game: Game, bot: str, _code: str) -> tuple[float, float]:
    """The mean score of a seat, and the share of games that end."""
    ends = [end.outcome for end in _trial(game, bot, _SECONDS_FOR_ITS_OWN) if end.outcome]
    scores = [score for end in ends for score in end.scores or ()]
    return float(np.mean(scores)) if scores else np.nan, sum(end.ending != UNFINISHED for end in ends) / _TRIALS


def repeat_one_game(runs: "Runs") -> str:
    """Without luck, bots that always choose alike play one game, however many are asked for."""
    job = runs.job
    if job.is_partial or job.match.start is not opening or all(map(_is_exact, job.match.bots)):
        return ""
    alike = defaultdict[Any, list[int]](list)
    for at in range(0, len(runs), runs.game.players if job.match.rotate else 1)[:_LOOKED_AT]:
        alike[job.record(at)].append(at)
    commonest = max(alike.values(), key=len, default=[])
    if len(commonest) < _FEWEST_GAMES or 2 * len(commonest) <= sum(map(len, alike.values())):
        return ""
    # A run from a file may no longer have its bots, and slow ones are not waited for.
    with contextlib.suppress(Exception, SystemExit, Stuck), Watch(runs.game, seconds=2):
        lines = ([step.move for step in runs.replay(at).history] for at in commonest[:_REPLAYED])
        if not draws_luck(runs.game) and all(one == other for one, other in pairwise(lines)):
            return (
                f"The figures for {listed(dict.fromkeys(runs.bots))} bots say little, since the game has no luck and "
                'they keep playing it in one way, move for move. Try bots that vary their play, such as "search".'
            )
    return ""


def _is_exact(bot: Any) -> bool:
    """Random play is as varied as the game allows, and one game of best play is the whole answer."""
    return bot is random or isinstance(getattr(bot, "solution", bot), SolvedBot)


def barely_play(runs: "Runs") -> str:
    """Said only of the toolkit's general bots."""
    game, own = runs.game, list(runs.game.bots())
    is_general = all(bot.partition(":")[0] in ("random", "greedy", "search") and bot not in own for bot in runs.bots)
    if not is_general or len(runs) < _FEWEST_GAMES or runs.job.match.start is not opening:
        return ""
    scores = runs.scores[
        np.isfinite(runs.scores) & (runs.sign > 0)
    ]  # Where the lowest is best, 0 is no sign of idling.
    lead = f"These figures say little, since {listed(dict.fromkeys(runs.bots))} bots barely play this game"
    if not own:
        is_idle = len(scores) and np.mean(scores == 0) > 0.9
        return f'{lead}: {percent(np.mean(scores == 0))} of scores are 0. Try bots="learned".' if is_idle else ""
    score, finished = _benchmark(game, own[0], runs.job.code)
    if len(scores) and score > 0 and scores.mean() < min(_A_SLIVER * score, score - 2 * scores.std()):
        return f"{lead}: a seat scores {number(scores.mean())}, and about {number(round(score))} with {own[0]} bots."
    is_endless = finished == 1 and runs.unfinished > len(runs) / 2
    return f"{lead}: most of their games never end, and those of {own[0]} bots do." if is_endless else ""
