"""How good a learned bot is, in one line that goes beside every result that it played."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from designkit import stats
from designkit.base.words import counted, listed, number, percent
from designkit.bots import bot_name
from designkit.bots.learned import LearnedBot
from designkit.learning.aim import Aim
from designkit.learning.lesson import Learner, teach
from designkit.learning.practice import Effort, Practice, Tally, task
from designkit.results.figures import amount

REPLY = "a bot trained to beat it"
_TRAINING, _EASILY_BEATEN, _FEWEST_GAMES = 0.65, 0.2, 6


class Meeting(NamedTuple):
    """Game by game, higher being better."""

    results: Sequence[float]
    """The bot's share of the win, or its lead. In a co-op, it is what the other bot's table made."""
    edges: Sequence[float]
    """How much better it did than the other."""


@task
def trained_reply(practice: Practice, bot: LearnedBot, effort: Effort) -> Tally:
    """How the bot does against a copy of itself that has gone on to learn how to beat it."""
    copy = Learner.continuing(bot, "reply", practice.match.seed, "rare" if bot.senses.clock else None)
    reply = teach(practice, copy, [bot], effort.times(_TRAINING), (0.5, 1)).bot(False)
    return practice.duel(bot, reply, effort.times(1 - _TRAINING))


def meeting_of(tally: Tally, aim: Aim) -> Meeting:
    return Meeting(tally.leads, tally.leads) if aim.by_score else Meeting(tally.wins, tally.edges)


def in_words(rival: str) -> str:
    if rival.startswith("search:"):
        return "a light search"
    return {"random": "random play", "search": "a search", "greedy": "greedy play"}.get(rival, rival)


def _figure(results: Sequence[float], aim: Aim) -> str:
    mean = sum(results) / len(results)
    if not aim.by_score:
        return percent(mean)
    return number(mean * aim.sign) if aim.is_together else ahead_or_behind(mean)


def ahead_or_behind(lead: float) -> str:
    return f"{amount(lead, False)} {'ahead of' if lead >= 0 else 'behind'}"


def _record(aim: Aim, meetings: Mapping[str, Meeting], alone: Sequence[float]) -> str:
    figures = [
        (_figure(each.results, aim), in_words(name), counted(len(each.results), "game"))
        for name, each in meetings.items()
    ]
    if aim.is_together:
        verb = "scored" if aim.by_score else "won"
        others = listed(f"{figure} for {name} ({games})" for figure, name, games in figures)
        return f"{verb} {_figure(alone, aim)} ({counted(len(alone), 'game')})" + f", against {others}" * bool(others)
    if aim.by_score:
        return "finished " + listed(f"{figure} {name} ({games})" for figure, name, games in figures)
    even = f", where {percent(1 / aim.sides)} is even" * (aim.sides > 2)
    return "won " + listed(f"{figure} against {name} ({games})" for figure, name, games in figures) + even


def _weakness(aim: Aim, meetings: Mapping[str, Meeting]) -> str:
    """Any bot can be beaten a little by one that is made for it, so a reply must win by much."""
    for name, each in meetings.items():
        margin = _EASILY_BEATEN * (name == REPLY)
        if (name != REPLY or not aim.by_score) and stats.mean(each.edges).high < -margin:
            return f"it does clearly worse than {in_words(name)}"
    return ""


def with_strength(
    bot: LearnedBot, aim: Aim, meetings: Mapping[str, Meeting], alone: Sequence[float] = (), more: str = ""
) -> LearnedBot:
    """`alone` is how a table of it did, in a co-op, and `more` is said last."""
    weakness, meetings = "", {name: each for name, each in meetings.items() if len(each.results) >= _FEWEST_GAMES}
    if bot.solution:
        line = "The learned bot has solved the game, and plays as well as can be"
    elif bot.guide and bot.is_only_advised:
        line = f"The learned bot plays just as {bot_name(bot.guide)} does, which training did not better"
    elif not meetings and not len(alone):
        line = "There was time for too few games to say how good the learned bot is"
    else:
        line = f"The learned bot {_record(aim, meetings, alone)}" + f"; {more}" * bool(more)
        weakness = _weakness(aim, meetings)
    if aim.question and not (weakness or bot.solution or bot.guide):
        weakness = f"it cannot reason from answers, such as the one to “{aim.question}”, as a person would"
    doubt = f"Doubt these figures, since the bot that played is weak: {weakness}. " * bool(weakness)
    return replace(bot, training=bot.training._replace(strength=f"{doubt}{line}.", is_weak=bool(weakness)))
