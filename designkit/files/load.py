"""One way to open whatever designkit has saved, and one to save it."""

import re
from pathlib import Path
from typing import Any

import designkit.games  # noqa: F401 - defines the shipped games, so that their files open anywhere
from designkit.base.errors import FileError, SettingError
from designkit.base.files import MOST_MEGABYTES, PathLike, read_bytes, user_path
from designkit.bots import Lineup, solved
from designkit.bots import saved as saved_bot
from designkit.bots.learned import bot_from
from designkit.play.saved import check_version, load_playthrough, opening_file, read_json
from designkit.rules.game import Game


def _format_of(content: bytes) -> str | None:
    """A name may mislead, so it counts only where the content is too damaged to tell."""
    start = content[:20_000].replace(b"\0", b"")
    if start.startswith(b"PAR1"):
        return ".parquet"
    if re.match(rb"[^\w#]*(json\s*)?\{", start):
        return ".json"
    return ".toml" if re.search(rb"(?i)format\W*=\W*designkit (variant|history)", start) else None


def load(path: PathLike, game: Game | type[Game] | None = None, bots: Lineup | None = None) -> Any:
    """Opens a playthrough, a variant, a history, a run or a learned bot, and runs no code from it.

    `game` stands in for a class that has been renamed. `bots` gives a run back a designer's own bots, for replays, or a
    learned bot the one that it was started from.
    `path` is the file, which is known by its content.
    """
    kind, suffix = type(game) if isinstance(game, Game) else game, user_path(path).suffix.lower()
    content = read_bytes(path, MOST_MEGABYTES)
    form = _format_of(content) or suffix
    if form == ".json" and re.search(rb'"format"\s*:\s*"designkit bot"', content.replace(b"\0", b"")):
        data = read_json(path, content)
        check_version(path, data, saved_bot.FORMAT, saved_bot.VERSION)
        with opening_file(path):
            return bot_from(data, bots if callable(bots) else None)
    if form == ".json" and re.search(rb'"format"\s*:\s*"designkit solved bot"', content.replace(b"\0", b"")):
        check_version(path, data := read_json(path, content), solved.FORMAT, solved.VERSION)
        with opening_file(path):
            return solved.solved_bot_from(data)
    if form == ".json" and re.search(rb'"format"\s*:\s*"designkit playtest"', content[:200]):
        raise FileError(f"{path} is a playtest. Read it, or a folder of them, with dk.playtests.")
    if form == ".parquet":
        from designkit.engine.run_file import load_jobs
        from designkit.lab.runs import Runs
        from designkit.lab.variants.comparison import Comparison

        jobs = load_jobs(path, kind, bots)
        cut = jobs[0].played < jobs[0].wanted
        result = Runs(jobs[0], None, cut) if len(jobs) == 1 else Comparison(jobs[0], jobs[1], cut)
        result.strengths = tuple(each for job in jobs for each in job.strengths.items())
        return result
    if form == ".json":
        return load_playthrough(path, kind)
    if re.search(rb"(?im)^\W*format\W*=\W*designkit history", content[:20_000].replace(b"\0", b"")):
        from designkit.files.history import load_history

        return load_history(path, kind)
    from designkit.files.variant_file import load_variant  # Playthroughs and bots open with the standard library alone.

    return load_variant(path, kind)


def save(thing: Any, path: PathLike, *, note: str | None = None, overwrite: bool = False) -> Path:
    """Writes a variant as TOML, a playthrough or a learned bot as JSON, a run as Parquet, or a networkx graph as GraphML.

    `thing` goes to `path`, with a `note` if it is a variant. `overwrite` replaces a file of that name.
    """
    if isinstance(thing, Game):
        from designkit.files.variant_file import save_variant

        return save_variant(thing, path, note, overwrite)
    if note is not None:
        raise SettingError("note= is for a variant. A playthrough takes notes with play.pin(...).")
    if hasattr(thing, "is_multigraph"):
        from designkit.files.graphml import save_graph

        return save_graph(thing, path, overwrite)
    if not hasattr(thing, "save"):
        raise SettingError(
            f"A game, playthrough, run, learned bot or graph can be saved, but not a {type(thing).__name__}."
        )
    return thing.save(path, overwrite)
