"""Where the bots called "learned" are kept: in the user's cache, by a game's code, the files that it reads and its rules."""

import contextlib
import dataclasses
import json
import os
import threading
import warnings
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from designkit.base.errors import DesignkitError, TooLargeError
from designkit.base.files import write_atomically
from designkit.base.words import counted
from designkit.bots.kept import STRENGTHS, KeptBot, Panel
from designkit.bots.learned import LearnedBot, Training, bot_from
from designkit.bots.saved import FORMAT, VERSION, bot_text
from designkit.bots.second_thoughts import Checks
from designkit.engine.data_files import data_digest
from designkit.engine.progress import progress_bar
from designkit.engine.session import Session
from designkit.learning.adapting import PANEL, adapted
from designkit.learning.league import League
from designkit.play.fingerprint import match_fingerprint, own_code_of
from designkit.play.match import Match
from designkit.play.variants import rule_data
from designkit.rules.game import Bot, Game
from designkit.solving.kept import solution_for

USUAL_SECONDS = 60
_MOST_FILES, _AS_LONG = 400, 0.8
_in_memory: dict[Path, LearnedBot] = {}
"""For a bot that cannot be written, and so that one which was is read only once."""
_training = threading.Lock()


def folder() -> Path:
    return Path(os.environ.get("DESIGNKIT_CACHE") or user_cache_path("designkit", appauthor=False), "bots")


def _digest(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _code(game: Game) -> str:
    return match_fingerprint(Match(game, [], 0, 1))


def files_digest(game: Game) -> str:
    """Finding the files that a game reads takes play."""
    return data_digest(game, own_code_of([Match(game, [], 0, 1)])[0])


def _file(game: Game, ending: str = "own", files: str | None = None) -> Path:
    code = _code(game) + (files_digest(game) if files is None else files)
    try:
        rules = _digest({name: rule_data(name, value) for name, value in game.rule_values().items()})
    except DesignkitError:  # A rule holds a function, which the code's fingerprint covers.
        rules = _digest([str(value) for value in game.rule_values().values() if not callable(value)])
    return folder() / f"{code}-{rules}-{ending}.json"


def _on_disk(file: Path) -> LearnedBot | None:
    """A copy that is damaged, or from a newer release, is trained again."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, DesignkitError):
        data = json.loads(file.read_text(encoding="utf-8"))
        if data["format"] == FORMAT and data["version"] <= VERSION:
            return bot_from(data)
    return None


def _read(file: Path) -> LearnedBot | None:
    if file not in _in_memory and (bot := _on_disk(file)):
        _in_memory[file] = bot
    return _in_memory.get(file)


def _write(file: Path, bot: LearnedBot, complain: Callable[[str], None] = warnings.warn) -> None:
    _in_memory[file] = bot
    if callable(bot.guide):
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, bot_text(bot).encode(), overwrite=True)
        for stale in sorted(file.parent.glob("*-*-*.*.json"), key=os.path.getmtime)[:-_MOST_FILES]:
            stale.unlink()
    except (OSError, DesignkitError) as error:
        complain(f"The learned bot is kept only until Python stops. {error}")


def _own_files(code: str) -> list[Path]:
    pattern = f"{code}-*-own.json"
    return sorted(
        {*folder().glob(pattern), *(file for file in _in_memory if file.parent == folder() and file.match(pattern))}
    )


def kept(game: Game) -> LearnedBot | None:
    """`files_digest` waits until there is a bot for its code."""
    return _read(_file(game)) if _own_files(f"{_code(game)}*") else None


def _more_training(earlier: Training, later: Training) -> str:
    """By time where both were timed, since one way of learning plays fifty games while a better one plays one."""
    if earlier.seconds and later.seconds:
        return counted(round(earlier.seconds), "second") * (later.seconds < _AS_LONG * earlier.seconds)
    return counted(earlier.games, "game") * (earlier.games > later.games)


def keep(game: Game, bot: LearnedBot, tell: Callable[[str], None] = warnings.warn, files: str | None = None) -> None:
    """Unless the one that is kept has had more training. Another kernel may have put it there."""
    file = _file(game, files=files)
    for earlier in filter(None, [_on_disk(file), _in_memory.get(file)]):
        if more := _more_training(earlier.training, bot.training):
            _in_memory[file] = earlier
            tell(f'The name "learned" still stands for an earlier bot, which had more training: {more}.')
            return
    _write(file, bot, tell)


def kept_in_passing(game: Game, seconds: float) -> LearnedBot | None:
    """One that a study trained for itself, for about that long or longer."""
    bot = _read(_file(game, "study.0"))
    return bot if bot and (bot.training.seconds or 0) >= _AS_LONG * seconds else None


def keep_in_passing(game: Game, bot: LearnedBot) -> None:
    _write(_file(game, "study.0"), bot)


def nearest(game: Game) -> LearnedBot | None:
    """Its own, or else the most trained of a variant with the same code."""
    if not _own_files(f"{_code(game)}*"):
        return None
    variants = filter(None, map(_read, _own_files((file := _file(game)).name.partition("-")[0])))
    return _read(file) or max(variants, key=lambda bot: bot.training.games, default=None)


def is_untrained(game: Game, choice: Any) -> bool:
    return isinstance(choice, str) and choice in STRENGTHS and choice not in game.bots() and nearest(game) is None


def _trained(game: Game, session: Session) -> LearnedBot | None:
    while not _training.acquire(timeout=0.2):  # Another widget may be training the very same bot.
        if not session.left:
            return None
    try:
        if (bot := nearest(game)) is None:
            has_time = session.left > 2 * USUAL_SECONDS  # A bot that was hurried is not kept.
            league = League(session.within(min(USUAL_SECONDS, session.left / 2)), game, 1, None)
            with progress_bar(f"Learning {type(game).__name__}, once") as show:
                for _ in league.train():
                    show(league.progress)
            bot = None if session.is_stopped else league.result()
            if bot and has_time:
                keep(game, bot)
        return bot
    finally:
        _training.release()


def _panel(source: LearnedBot, game: Game, session: Session) -> list[LearnedBot] | None:
    origin = _digest([source.training.games, sum(source.weights.values()) % (2**61 - 1)])
    stem = _file(game, origin)
    files = [stem.with_suffix(f".{at}.json") for at in range(PANEL)]
    members = [bot for file in files if (bot := _read(file))]
    if len(members) < PANEL:
        with progress_bar(f"Adapting to {str(game):.60}") as show:
            members = adapted(session, source, game, show)
        for file, member in zip(files, members, strict=False):
            _write(file, member)
    return members or None


def _at_strength(bot: LearnedBot, name: str) -> LearnedBot:
    if temperature := STRENGTHS[name]:
        foresight = bot.foresight and bot.foresight._replace(looks=0)
        return dataclasses.replace(
            bot, name=name, temperature=temperature, foresight=foresight, solution=None, playouts=Checks()
        )
    return dataclasses.replace(bot if name == "learned" else bot.thinking(), name=name)


def at_a_table(wanted: KeptBot, game: Game) -> Bot:
    bot = _trained(game, Session())
    assert bot
    return _at_strength(bot, wanted.name)


def best_play(game: Game) -> Bot:
    """What the name "solved" stands for. The game is solved now, if it has not been lately."""
    if (solution := solution_for(game, Session())) is None:
        raise TooLargeError(f"There was no time to solve {game}. Give dk.solve a larger budget first.")
    return solution.bot


def for_a_run(wanted: KeptBot, game: Game, session: Session) -> tuple[Bot | None, str]:
    if wanted.base is None and (own := kept(game)):
        return _at_strength(own, wanted.name), ""
    if (source := _trained(wanted.base or game, session)) is None:
        return None, ""
    if wanted.base is None and source is kept(game):
        return _at_strength(source, wanted.name), ""
    if (members := _panel(source, game, session)) is None:
        return None, ""
    account = (
        f"The bots adapted to {'each variant' if wanted.base else 'these rules'}: {PANEL} copies of the learned bot each "
        "trained a little more. The figures allow for the luck of that, but not for a strategy that all of them missed."
    )
    return Panel(tuple(_at_strength(member, wanted.name) for member in members), wanted.name), account
