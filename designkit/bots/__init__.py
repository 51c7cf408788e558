"""Bots for any game, and the way from a name to a bot."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from designkit.base.errors import SettingError
from designkit.bots import kept
from designkit.bots.asking import BotChoice, Lineup, as_seen, ask, bot_name, never_peeks, plain_bot, recalls
from designkit.bots.kept import STRENGTHS, seated
from designkit.bots.search import Search
from designkit.bots.simple import greedy, random
from designkit.bots.solved import unsolved
from designkit.rules.game import Bot, Game

__all__ = [
    "BotChoice",
    "Lineup",
    "as_seen",
    "ask",
    "bot_name",
    "find_bot",
    "named_bots",
    "never_peeks",
    "one_a_seat",
    "ready_bot",
    "recalls",
    "seat_names",
]


def named_bots(game: Game) -> dict[str, Bot]:
    """Every bot that can play this game, its own first."""
    own = dict(game.bots())
    general: dict[str, Bot] = {"search": Search(), "greedy": greedy, "random": random}
    return own | {name: bot for name, bot in general.items() if name not in own}


def find_bot(game: Game, choice: BotChoice) -> Bot:
    if callable(choice):
        return choice
    if isinstance(choice, str) and re.fullmatch(r"search(:\d{1,9}){1,2}", choice):
        iterations, *horizon = map(int, choice.split(":")[1:])
        return Search(iterations, horizon[0] if horizon else None)
    if hasattr(type(choice), "strategies") or hasattr(type(choice), "exploitability"):
        raise SettingError(
            f"That is what dk.{'learn' if hasattr(type(choice), 'strategies') else 'solve'} returned. Its bot is .bot."
        )
    if isinstance(choice, str) and choice.lower().endswith(".json"):
        raise SettingError(f"{choice} names a file. Open it first, with dk.load({choice!r}).")
    return named_bots(game)["search"] if choice == "search" else plain_bot(game, choice)


def ready_bot(game: Game, choice: BotChoice) -> Bot:
    """To be asked for a move outside a run. `find_bot` only checks the names "learned" and "solved", and leaves the work to the run."""
    bot = find_bot(game, choice)
    if isinstance(bot, Search) and isinstance(bot.playouts, str) and bot.playouts in STRENGTHS:
        return replace(bot, playouts=ready_bot(game, bot.playouts))
    return kept.source().best_play(game) if bot is unsolved else seated(bot, game)


def one_a_seat(game: Game, lineup: Lineup) -> list[BotChoice]:
    choices: list[Any] = list(lineup) if isinstance(lineup, list | tuple) else [lineup] * game.players
    if len(choices) != game.players:
        raise SettingError(
            f"{game} has {game.players} seats, but {len(choices)} were filled. Give one for all, or one a seat."
        )
    return choices


def seat_names(choices: Sequence[BotChoice]) -> list[str]:
    """A name for each seat's bot. Different bots never share one, so their results are never pooled."""
    # One that was given by name keeps that name.
    distinct: dict[str, list[BotChoice]] = {bot_name(each): [each] for each in choices[::-1] if isinstance(each, str)}
    names = []
    for choice in choices:
        namesakes = distinct.setdefault(name := bot_name(choice), [])
        if choice not in namesakes:
            namesakes.append(choice)
        names.append(f"{name} {rank + 1}" if (rank := namesakes.index(choice)) else name)
    return names
