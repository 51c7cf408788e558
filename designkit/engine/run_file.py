"""Runs as a Parquet file: a row a game, with the rules, bots and seed in the file's metadata."""

import json
import subprocess
import sys
from collections.abc import Sequence
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Any, NoReturn

import pyarrow as pa
import pyarrow.parquet as pq

from designkit.base.errors import FileError, SettingError, whole_number
from designkit.base.files import MEGABYTE, MOST_MEGABYTES, PathLike, read_bytes, write_atomically
from designkit.bots import Lineup, find_bot, one_a_seat, ready_bot
from designkit.bots.kept import KeptBot
from designkit.engine.job import MOST_GAMES, Job
from designkit.play.batch import Batch, Columns, joined
from designkit.play.codec import Decoder, encode
from designkit.play.match import Match
from designkit.play.playthrough import fresh_seed
from designkit.play.saved import check_version, opening_file
from designkit.play.variants import game_data, game_from
from designkit.rules.game import Bot, Game

FORMAT, VERSION = "designkit run", 3
_KEY, _CHECKSUM = b"designkit", b"designkit.sha256"
_BLANK = b"0" * 64
_MOST_CELLS = 400_000_000
_BASICS = {"turns": "turns", "decisions": "decisions", "ending": "endings", "winners": "winners", "scores": "scores"}
_GROUPS = {"metrics": "metric.", "seat_metrics": "seat.", "counts": "count."}
_JSON = ":json"
_TRIAL_READ = f"""
import os, sys, pyarrow, pyarrow.parquet
file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(sys.stdin.buffer.read()))
groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
if sum(group.column(at).num_values for group in groups for at in range(group.num_columns)) <= {_MOST_CELLS}:
    file.read(use_threads=False)
os._exit(0)
"""


def _column(name: str, values: list[Any], each: int = 0) -> tuple[str, Any]:
    """Numbers, flags and text are stored as such, and anything else as JSON. With `each`, in lists of that many."""
    kinds = set(map(type, values)) - {type(None)}
    plain = kinds <= {int, float} or kinds in ({bool}, {str})
    try:
        array = pa.array(values) if plain else None
    except (OverflowError, pa.ArrowException):
        array = None
    if array is None:
        name, array = name + _JSON, pa.array([json.dumps(encode(value, name)) for value in values], pa.string())
    return name, pa.ListArray.from_arrays(range(0, len(values) + 1, each), array) if each else array


def _columns(job: Job, games: int, prefix: str) -> dict[str, Any]:
    batch, players = joined(job.batches, games, job.match.game.players), job.match.game.players
    kinds = {"winners": pa.list_(pa.int64()), "scores": pa.list_(pa.float64())}
    batch.endings = list(map(str, batch.endings))
    batch.scores = [row and tuple(None if score is None else float(score) for score in row) for row in batch.scores]
    columns = {name: pa.array(getattr(batch, field), kinds.get(name)) for name, field in _BASICS.items()}
    if len(batch.teams) == games:
        columns["teams"] = pa.array(batch.teams, pa.list_(pa.list_(pa.int64())))
    for field, group in _GROUPS.items():
        each = players if field == "seat_metrics" else 0
        columns.update(_column(f"{group}{name}", values, each) for name, values in getattr(batch, field).items())
    events = {number: json.dumps(encode(heard, "an event")) for number, heard in batch.events}
    columns["events"] = pa.array(list(map(events.get, range(games))), pa.string())
    return {prefix + name: array for name, array in columns.items()}


def settings_of(job: Job) -> dict[str, Any]:
    match = job.match
    return {
        "rules": game_data(match.game),
        "bots": job.bot_names,
        "seed": match.seed,
        "max_turns": match.max_turns,
        "rotate": match.rotate,
    } | ({"by_side": True} if match.by_side else {})


def prefixes(count: int) -> list[str]:
    return [""] if count == 1 else ["a.", "b."]


def save_jobs(jobs: Sequence[Job], games: int, path: PathLike, overwrite: bool) -> Path:
    columns = {"game": pa.array(range(games), pa.int64())}
    for job, prefix in zip(jobs, prefixes(len(jobs)), strict=True):
        columns |= _columns(job, games, prefix)
    runs = [
        settings_of(job)
        | {"code": job.code, "doubt": job.doubt, "panel": job.panel, "schooling": job.training}
        | {"strengths": job.strengths}
        for job in jobs
    ]
    head = {"format": FORMAT, "version": VERSION, "wanted": jobs[0].wanted, "runs": runs}
    table, sink = pa.table(columns, metadata={_KEY: json.dumps(head), _CHECKSUM: _BLANK}), pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    content = _sealed(sink.getvalue().to_pybytes())
    if len(content) > MOST_MEGABYTES * MEGABYTE:
        raise FileError(f"This run would take more than {MOST_MEGABYTES} MB, and could not be opened again.")
    return write_atomically(path, content, overwrite)


def _checksum_place(content: bytes) -> slice | None:
    """In the footer, a key is followed by two bytes of framing and then its value."""
    at = content.rfind(_CHECKSUM) + len(_CHECKSUM) + 2
    return slice(at, at + len(_BLANK)) if _CHECKSUM in content else None


def _sealed(content: bytes) -> bytes:
    """With the SHA-256 of the whole file, taken with its own place blank, written into that place."""
    place: Any = _checksum_place(content)
    blank = content[: place.start] + _BLANK + content[place.stop :]
    return content[: place.start] + sha256(blank).hexdigest().encode() + content[place.stop :]


def _aborts_pyarrow(content: bytes) -> bool:
    """A file of version 1 has no checksum, so it is first read in a process that can be spared."""
    trial = subprocess.run([sys.executable, "-P", "-c", _TRIAL_READ], input=content, capture_output=True)
    return trial.returncode not in (0, 1)


def read_run(path: PathLike) -> tuple[dict[str, Any], Any]:
    content = read_bytes(path, MOST_MEGABYTES)
    damaged = FileError(
        f"{path} is damaged, or was rewritten by another program: its checksum is wrong, so its figures cannot be "
        "trusted. Use another copy, or play it again."
    )
    # This comes first, since pyarrow can abort the process on a damaged file.
    if (is_sealed := _checksum_place(content) is not None) and _sealed(content) != content:
        raise damaged if content.endswith(b"PAR1") else _unreadable(path, content)
    if not is_sealed and content.startswith(b"PAR1") and _aborts_pyarrow(content):
        raise _unreadable(path, content)
    try:
        # pyarrow's threads get a copy of their own: one that lets go of Python's bytes at exit aborts the process.
        buffer = pa.allocate_buffer(len(content))
        pa.FixedSizeBufferWriter(buffer).write(content)
        file = pq.ParquetFile(pa.BufferReader(buffer))
        head = json.loads((file.schema_arrow.metadata or {}).get(_KEY, "null"))
        check_version(path, head, FORMAT, VERSION)
        if head["version"] > 1 and not is_sealed:
            raise damaged
        groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
        cells = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
        size = sum(group.total_byte_size for group in groups)
        if file.metadata.num_rows > MOST_GAMES or cells > _MOST_CELLS or size > 20 * MOST_MEGABYTES * MEGABYTE:
            raise FileError(f"{path} unpacks to more than designkit reads: {MOST_GAMES:,} games, or 2 GB.")
        return head, file.read(use_threads=False)
    except (pa.ArrowException, OSError, json.JSONDecodeError, UnicodeDecodeError, RecursionError):
        raise _unreadable(path, content) from None


def _unreadable(path: PathLike, content: bytes) -> FileError:
    problem = "is cut short or damaged" if content.startswith(b"PAR1") else "is not a Parquet file"
    return FileError(f"{path} {problem}, so its games cannot be read.")


def batch_in(table: Any, prefix: str, game: Game) -> Batch:
    decode, batch = Decoder(type(game)), Batch(0)
    for name, field in _BASICS.items():
        values = table[prefix + name].to_pylist()
        listed = name in ("winners", "scores")
        setattr(batch, field, [row if row is None else tuple(row) for row in values] if listed else values)
    if prefix + "teams" in table.column_names:
        batch.teams = [tuple(map(tuple, teams)) for teams in table[prefix + "teams"].to_pylist()]
    for field, group in _GROUPS.items():
        columns: Columns = getattr(batch, field)
        for name in table.column_names:
            if name.startswith(prefix + group):
                values = table[name].to_pylist()
                values = list(chain.from_iterable(values)) if field == "seat_metrics" else values
                key = name.removeprefix(prefix + group).removesuffix(_JSON)
                columns[key] = [decode(json.loads(text)) for text in values] if name.endswith(_JSON) else values
    heard = table[prefix + "events"].to_pylist()
    batch.events = [(number, decode(json.loads(text))) for number, text in enumerate(heard) if text is not None]
    return batch


def _saved_bot(game: Game, name: str) -> Bot:
    """A file holds no code, so a designer's own bot comes back as its name alone."""

    def absent(*_: Any) -> NoReturn:
        raise SettingError(f"These games were played by your own bot {name}. To replay one: dk.load(path, bots=...).")

    absent.__name__ = name

    def unkept(*_: Any) -> NoReturn:
        raise SettingError(
            "The file does not hold the learned bots that played. If one played them all: dk.load(path, bots=it)."
        )

    try:
        return unkept if isinstance(bot := find_bot(game, name), KeptBot) else bot
    except SettingError:
        return absent


def load_jobs(path: PathLike, kind: type[Game] | None = None, bots: Lineup | None = None) -> list[Job]:
    head, table = read_run(path)
    jobs = []
    with opening_file(path):
        for saved, prefix in zip(head["runs"], prefixes(len(head["runs"])), strict=True):
            game, names = game_from(saved["rules"], kind), [str(name) for name in saved["bots"]]
            playing = [_saved_bot(game, name) for name in names]
            if bots is not None:
                playing = [ready_bot(game, choice) for choice in one_a_seat(game, bots)]
            limit = whole_number("max_turns", saved["max_turns"])
            match = Match(
                game, playing, fresh_seed(saved["seed"]), limit, bool(saved["rotate"]), by_side="by_side" in saved
            )
            jobs.append(Job(match, names, max(table.num_rows, whole_number("wanted", head["wanted"]))))
            jobs[-1].code, jobs[-1].doubt = str(saved.get("code", "")), str(saved.get("doubt", ""))
            jobs[-1].panel, jobs[-1].training = (
                whole_number("panel", saved.get("panel", 1)),
                str(saved.get("schooling", "")),
            )
            jobs[-1].strengths = {line: bool(is_weak) for line, is_weak in dict(saved.get("strengths", {})).items()}
            jobs[-1].add(batch_in(table, prefix, game))
    return jobs
