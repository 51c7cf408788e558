"""Bots for a variant, each carried on from a bot of the game that it varies."""

import statistics
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from designkit.bots.learned import LearnedBot
from designkit.engine.session import Session
from designkit.learning.lesson import Learner, teach
from designkit.learning.practice import Effort, Practice, task
from designkit.learning.starts import best_play
from designkit.learning.trainer import Trainer
from designkit.rules.game import Game

PANEL = 4
_SHARE, _FEWEST_SECONDS, _MOST_SECONDS = 1 / 3, 1, 20


@task
def adapt(practice: Practice, bot: LearnedBot, effort: Effort) -> LearnedBot:
    aim, is_plan = practice.aim, bot.senses.clock
    if bot.solution and (solution := best_play(practice.game, aim, Session(1).within(max(1, effort.amount)))):
        return replace(bot, solution=solution)
    learner = Learner.continuing(bot, bot.name, practice.match.seed, "rare" if is_plan else None)
    if not is_plan:
        return teach(practice, learner, [None], effort, (0.4, 1)).bot(aim.mixes)
    # A plan is shaken up, to find what the new rule has opened. That may also lose what was refined in it.
    new = teach(practice, learner, [None], effort.times(0.8), (0.05, 1)).bot(aim.mixes)
    tallies = [practice.duel(one, other, effort.times(0.1)) for one, other in ((new, bot), (bot, new))]
    ours, theirs = (statistics.fmean(each.leads if aim.by_score else each.wins) for each in tallies)
    return new if ours >= theirs else bot


def effort_to_adapt(bot: LearnedBot) -> Effort:
    seconds = bot.training.seconds
    if seconds is None:
        return Effort(max(PANEL, _SHARE * bot.training.games), False)
    return Effort(min(_MOST_SECONDS, max(_FEWEST_SECONDS, _SHARE * seconds)), True)


def adapted(session: Session, bot: LearnedBot, game: Game, show: Callable[[float], Any]) -> list[LearnedBot]:
    """Empty if it was cut off. They are trained apart, so that their spread shows the luck of training."""
    trainer = Trainer(session, game, 1, bot.guide)
    tasks = [(trainer.within(bot), trainer.each_of(PANEL, effort_to_adapt(bot)))] * PANEL
    for _ in trainer.send(adapt, tasks, "adapt"):
        show(len(trainer.arrived) / PANEL)
    arrived = trainer.arrived if len(trainer.arrived) == PANEL else {}
    past = {name: getattr(bot.training, name) for name in ("seconds", "strength", "is_weak")}
    return [trainer.finished(arrived[at], **past) for at in sorted(arrived)]
