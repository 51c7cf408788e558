"""Which search may go on top of a trained bot, and how much of it fits in the time for a move."""

from dataclasses import replace
from itertools import islice
from random import Random
from statistics import median

from designkit.base import clock
from designkit.bots.learned import LearnedBot
from designkit.bots.playouts import usual_horizon
from designkit.bots.second_thoughts import MOST_PLAYOUTS, Checks
from designkit.bots.values.foresight import THINKING
from designkit.bots.values.thinking import MOST_MOVES, thought
from designkit.learning.aim import Aim
from designkit.learning.practice import Effort
from designkit.rules.dealer import in_order
from designkit.rules.game import Game, has_secrets
from designkit.rules.sampling import sample_positions

_LOOKS_A_GAME, _FEWEST_LOOKS, _MOST_LOOKS = 9000, 50, 300
"""What a quick bot may spend on a tree search, and the least and the most for a move."""
_THINKING_SECONDS, _QUICKER, _FEWEST_PLAYOUTS = 0.05, 4, 36
_STUDY, _GAMES_OF_A_STUDY = 4, 4000
_PROBED, _FEWEST_GAMES, _TIMING_SECONDS, _LEEWAY = 60, 12, 0.4, 4


def paced(bot: LearnedBot, game: Game) -> LearnedBot:
    """With as many looks as this machine makes in the time for thinking. They are saved, so it plays alike on any other."""
    if not (foresight := bot.foresight):
        return bot
    judge, began, paces = foresight.judge(game, bot.weights), clock.now(), list[float]()
    for state in islice(sample_positions(game, _PROBED, _PROBED), _PROBED):
        if (start := clock.now()) - began > _TIMING_SECONDS:
            break
        if state.outcome is None and len(moves := in_order(game.moves(state))[:MOST_MOVES]) > 1:
            looks = judge.looks
            thought(judge, state.copy(), moves, Random(0), THINKING // 2)
            paces.append((clock.now() - start) / (judge.looks - looks))
    # The first few are slow, while it meets each fact for the first time.
    looks = int(_THINKING_SECONDS / max(1e-9, median(paces[len(paces) // 2 :]))) if paces else THINKING
    return replace(bot, foresight=foresight._replace(thinking=max(THINKING // _LEEWAY, min(_LEEWAY * THINKING, looks))))


def for_a_study(bot: LearnedBot, aim: Aim, training: float) -> LearnedBot:
    """A study plays for a few times the seconds of its bot's `training`. Playouts must leave it games enough for an answer."""
    if bot.playouts.quick and _STUDY * training < _GAMES_OF_A_STUDY * aim.decisions * _THINKING_SECONDS / _QUICKER:
        return replace(bot, playouts=bot.playouts._replace(quick=0))
    return bot


def thinker_for(bot: LearnedBot, game: Game, aim: Aim, trial: Effort) -> LearnedBot | None:
    """The bot with a search on top, if there is one that suits the game and that a `trial` has time for."""
    looks = min(_MOST_LOOKS, int(_LOOKS_A_GAME / max(1, aim.decisions)))
    if (foresight := bot.foresight) and aim.sides == 2 and not has_secrets(game):
        is_of_use = not foresight.looks and looks > _FEWEST_LOOKS
        return replace(bot, foresight=foresight._replace(looks=looks)) if is_of_use else None
    if not trial.is_timed or aim.is_a_bluffing_game or bot.playouts.thinking:
        return None
    began, steps = clock.now(), 0
    for _ in islice(sample_positions(game, _PROBED, _PROBED), _PROBED):
        steps += 1
        if clock.now() - began > _THINKING_SECONDS:
            break
    playout = (clock.now() - began) / max(1, steps) * min(usual_horizon(game), aim.decisions / 2)
    count = min(MOST_PLAYOUTS, int(_THINKING_SECONDS / max(playout, 1e-6)))
    quick = max(_FEWEST_PLAYOUTS, count // _QUICKER)
    has_time = count >= quick and _FEWEST_GAMES * quick * playout * aim.decisions / aim.sides < trial.amount
    return replace(bot, playouts=Checks(quick, count)) if has_time else None
