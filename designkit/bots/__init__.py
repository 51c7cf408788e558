"""Bots for any game, and the way from a name to a bot."""

import re
from collections.abc import Sequence
from random import Random
from typing import Any

from designkit.bots.kept import STRENGTHS, KeptBot
from designkit.bots.search import Search
from designkit.bots.simple import greedy, random, scratch_dealer
from designkit.core.errors import SettingError, suggest
from designkit.core.game import Bot, Game, Move, has_secrets
from designkit.core.referee import illegal
from designkit.core.state import State

BotChoice = str | Bot
Lineup = BotChoice | Sequence[BotChoice]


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
    if hasattr(type(choice), "strategies"):
        raise SettingError("That is what dk.learn returned. Its bot is .bot.")
    if isinstance(choice, str) and choice.lower().endswith(".json"):
        raise SettingError(f"{choice} names a file. Open it first, with dk.load({choice!r}).")
    known = {name: KeptBot(name) for name in STRENGTHS} | named_bots(game)
    if not isinstance(choice, str) or choice not in known:
        raise SettingError(
            f"{type(game).__name__} has no bot {choice!r}. {suggest(choice, [*named_bots(game), 'learned'])}"
        )
    return known[choice]


def bot_name(choice: BotChoice) -> str:
    if isinstance(choice, str):
        return choice
    if hasattr(choice, "func") and hasattr(choice, "keywords"):
        settings = ", ".join(f"{name}={value!r}" for name, value in choice.keywords.items())
        return f"{bot_name(choice.func)}({settings})"
    return getattr(choice, "__name__", type(choice).__name__).replace("<lambda>", "your bot")


def one_a_seat(game: Game, lineup: Lineup) -> list[BotChoice]:
    choices: list[Any] = list(lineup) if isinstance(lineup, list | tuple) else [lineup] * game.players
    if len(choices) != game.players:
        raise SettingError(
            f"{game} has {game.players} seats, but {len(choices)} were filled. Give one for all, or one a seat."
        )
    return choices


def seat_names(choices: Sequence[BotChoice]) -> list[str]:
    """A name for each seat's bot. Different bots never share one, so their results are never pooled."""
    distinct: dict[str, list[BotChoice]] = {}
    names = []
    for choice in choices:
        namesakes = distinct.setdefault(name := bot_name(choice), [])
        if choice not in namesakes:
            namesakes.append(choice)
        names.append(f"{name} {rank + 1}" if (rank := namesakes.index(choice)) else name)
    return names


def never_peeks(bot: Any) -> Any:
    """Marks a bot that reads nothing hidden from its seat, which saves redealing before each choice."""
    bot.never_peeks = True
    return bot


def as_seen(game: Game, state: State, seat: int, rng: Random) -> State:
    """A copy of the position in which all that `seat` cannot see has been dealt again."""
    guess = state.copy()
    game.redeal(guess, seat, scratch_dealer(rng))
    return guess


def ask(bot: Bot, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
    """A bot's choice, made from what its seat can see, and checked."""
    if not hasattr(bot, "never_peeks") and has_secrets(game, state):
        move = bot(game, as_seen(game, state, state.seat, rng), moves, rng)
    else:
        move = bot(game, state, moves, rng)
    try:
        return moves[moves.index(move)]
    except ValueError:
        raise illegal(move, moves, state, bot_name(bot)) from None
