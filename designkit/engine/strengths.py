"""The lines that say how good a job's learned bots are."""

from collections.abc import Sequence
from typing import Any

from designkit.bots.kept import Panel
from designkit.bots.learned import LearnedBot
from designkit.engine.rules_code import code_digest
from designkit.engine.watchdog import Watch
from designkit.results.findings import LEARNED_BOT
from designkit.rules.game import Game

_OTHER_RULES = " That was under other rules, and it may play these less well."


def rules_digest(game: Game) -> str:
    with Watch(game):  # It plays a little, to see which files the rules read.
        return code_digest(game)
    return ""


def learnt_these_rules(bot: LearnedBot, game: Game) -> bool:
    """A rule may have been changed by its value, or in the code."""
    past = bot.training
    return past.game == str(game) and (not past.code or past.code == rules_digest(game))


def strength_of(bot: Any, game: Game | None = None) -> dict[str, bool]:
    """Its line, if it has one, and whether it is too weak to trust."""
    bot = bot.members[0] if isinstance(bot, Panel) else bot
    if not (isinstance(bot, LearnedBot) and bot.training.strength and bot.name in ("learned", "learned:hard")):
        return {}
    is_a_stranger = game is not None and bool(bot.training.game) and not learnt_these_rules(bot, game)
    return {bot.training.strength + _OTHER_RULES * is_a_stranger: bot.training.is_weak}


def strengths_of(bots: Sequence[Any], names: Sequence[str], game: Game) -> dict[str, bool]:
    """Where bots with different lines meet, each line names its bot."""
    seated = dict(zip(names, bots, strict=False))
    told = [(name, *each) for name, bot in seated.items() for each in strength_of(bot, game).items()]
    are_several = len({line for _, line, _ in told}) > 1
    return {
        line.replace(LEARNED_BOT, f"{LEARNED_BOT} “{name}”", 1) if are_several else line: is_weak
        for name, line, is_weak in told
    }
