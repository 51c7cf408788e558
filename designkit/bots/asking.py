"""What a bot is called, and how it is asked for a move without being shown a secret."""

from collections.abc import Sequence
from random import Random
from typing import Any

from designkit.base.errors import SettingError, suggest
from designkit.bots.kept import STRENGTHS, KeptBot
from designkit.bots.recall import Step
from designkit.bots.simple import greedy, random, scratch_dealer
from designkit.bots.solved import SOLVED, SolvedBot, unsolved
from designkit.rules.game import Bot, Game, Move, has_secrets
from designkit.rules.referee import illegal
from designkit.rules.state import State

BotChoice = str | Bot


Lineup = BotChoice | Sequence[BotChoice]


def bot_name(choice: BotChoice) -> str:
    if isinstance(choice, str):
        return choice
    if hasattr(choice, "func") and hasattr(choice, "keywords"):
        settings = ", ".join(f"{name}={value!r}" for name, value in choice.keywords.items())
        return f"{bot_name(choice.func)}({settings})"
    return getattr(choice, "__name__", type(choice).__name__).replace("<lambda>", "your bot")


def never_peeks(bot: Any) -> Any:
    """Marks a bot that reads nothing hidden from its seat, which saves redealing before each choice."""
    bot.never_peeks = True
    return bot


def as_seen(game: Game, state: State, seat: int, rng: Random) -> State:
    """A copy of the position in which all that `seat` cannot see has been dealt again."""
    guess = state.copy()
    game.redeal(guess, seat, scratch_dealer(rng))
    return guess


def recalls(bot: Any) -> bool:
    """Whether it wants the game so far, as a bot of a solved game may."""
    return isinstance(bot, SolvedBot) and bot.recalls


def ask(bot: Bot, game: Game, state: State, moves: Sequence[Move], rng: Random, history: Sequence[Step] = ()) -> Move:
    """A bot's choice, made from what its seat can see, and checked."""
    if history and isinstance(bot, SolvedBot):
        move = bot(game, state, moves, rng, history)
    elif not hasattr(bot, "never_peeks") and has_secrets(game, state):
        move = bot(game, as_seen(game, state, state.seat, rng), moves, rng)
    else:
        move = bot(game, state, moves, rng)
    try:
        return moves[moves.index(move)]
    except ValueError:
        raise illegal(move, moves, state, bot_name(bot)) from None


def plain_bot(game: Game, name: Any) -> Bot:
    """By name, any but the search."""
    known: dict[str, Bot] = {
        "greedy": greedy,
        "random": random,
        SOLVED: unsolved,
        **{each: KeptBot(each) for each in STRENGTHS},
        **game.bots(),
    }
    if not isinstance(name, str) or name not in known:
        choices = [*dict.fromkeys([*game.bots(), "search", "greedy", "random"]), "learned", SOLVED]
        raise SettingError(f"{type(game).__name__} has no bot {name!r}. {suggest(name, choices)}")
    return known[name]
