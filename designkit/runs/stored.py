"""Runs as a Parquet file: a row a game, with the rules, bots and seed in the file's metadata."""

import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NoReturn

import pyarrow as pa
import pyarrow.parquet as pq

from designkit.bots import Lineup, find_bot, one_a_seat
from designkit.core.errors import FileError, SettingError, whole_number
from designkit.core.files import MEGABYTE, MOST_MEGABYTES, PathLike, read_bytes, require_writable, write_atomically
from designkit.core.game import Bot, Game
from designkit.play.batch import Batch, Columns, joined, play_batch
from designkit.play.codec import Decoder, encode
from designkit.play.match import Match
from designkit.play.playthrough import fresh_seed
from designkit.play.saved import check_version, opening_file
from designkit.play.variants import game_data, game_from
from designkit.runs.engine import MOST_GAMES, Job
from designkit.runs.pace import Pace

FORMAT, VERSION = "designkit run", 1
_KEY = b"designkit"
_MOST_CELLS = 400_000_000
_BASICS = {"turns": "turns", "decisions": "decisions", "ending": "endings", "winners": "winners", "scores": "scores"}
_GROUPS = {"metrics": "metric.", "seat_metrics": "seat.", "counts": "count."}
_JSON = ":json"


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
    columns = {name: pa.array(getattr(batch, field), kinds.get(name)) for name, field in _BASICS.items()}
    for field, group in _GROUPS.items():
        each = players if field == "seat_metrics" else 0
        columns.update(_column(f"{group}{name}", values, each) for name, values in getattr(batch, field).items())
    events = [json.dumps(encode(heard, "an event")) for _, heard in batch.events]
    columns["events"] = pa.array(events + [None] * (games - len(events)), pa.string())
    return {prefix + name: array for name, array in columns.items()}


def _settings(job: Job) -> dict[str, Any]:
    match = job.match
    return {
        "rules": game_data(match.game),
        "bots": job.bot_names,
        "seed": match.seed,
        "max_turns": match.max_turns,
        "rotate": match.rotate,
    }


def _prefixes(count: int) -> list[str]:
    return [""] if count == 1 else ["a.", "b."]


def save_jobs(jobs: Sequence[Job], games: int, path: PathLike, overwrite: bool) -> Path:
    columns = {"game": pa.array(range(games), pa.int64())}
    for job, prefix in zip(jobs, _prefixes(len(jobs)), strict=True):
        columns |= _columns(job, games, prefix)
    head = {"format": FORMAT, "version": VERSION, "wanted": jobs[0].wanted, "runs": [_settings(job) for job in jobs]}
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns, metadata={_KEY: json.dumps(head)}), sink, compression="zstd")
    content = sink.getvalue().to_pybytes()
    if len(content) > MOST_MEGABYTES * MEGABYTE:
        raise FileError(f"This run would take more than {MOST_MEGABYTES} MB, and could not be opened again.")
    return write_atomically(path, content, overwrite)


def _read(path: PathLike) -> tuple[dict[str, Any], Any]:
    content = read_bytes(path, MOST_MEGABYTES)
    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        head = json.loads((file.schema_arrow.metadata or {}).get(_KEY, "null"))
        check_version(path, head, FORMAT, VERSION)
        groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
        cells = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
        size = sum(group.total_byte_size for group in groups)
        if file.metadata.num_rows > MOST_GAMES or cells > _MOST_CELLS or size > 20 * MOST_MEGABYTES * MEGABYTE:
            raise FileError(f"{path} unpacks to more than designkit reads: {MOST_GAMES:,} games, or 2 GB.")
        return head, file.read()
    except (pa.ArrowException, OSError, json.JSONDecodeError, UnicodeDecodeError, RecursionError):
        problem = "is cut short or damaged" if content.startswith(b"PAR1") else "is not a Parquet file"
        raise FileError(f"{path} {problem}, so its games cannot be read.") from None


def _batch(table: Any, prefix: str, game: Game) -> Batch:
    decode, batch = Decoder(type(game)), Batch(0)
    for name, field in _BASICS.items():
        values = table[prefix + name].to_pylist()
        listed = name in ("winners", "scores")
        setattr(batch, field, [row if row is None else tuple(row) for row in values] if listed else values)
    for field, group in _GROUPS.items():
        columns: Columns = getattr(batch, field)
        for name in table.column_names:
            if name.startswith(prefix + group):
                values = table[name].to_pylist()
                values = list(chain.from_iterable(values)) if field == "seat_metrics" else values
                key = name.removeprefix(prefix + group).removesuffix(_JSON)
                columns[key] = [decode(json.loads(text)) for text in values] if name.endswith(_JSON) else values
    heard = table[prefix + "events"].drop_null().to_pylist()
    batch.events = [(number, decode(json.loads(text))) for number, text in enumerate(heard)]
    return batch


def _saved_bot(game: Game, name: str) -> Bot:
    """A file holds no code, so a designer's own bot comes back as its name alone."""

    def absent(*_: Any) -> NoReturn:
        raise SettingError(f"These games were played by your own bot {name}. To replay one: dk.load(path, bots=...).")

    try:
        return find_bot(game, name)
    except SettingError:
        return absent


def load_jobs(path: PathLike, kind: type[Game] | None = None, bots: Lineup | None = None) -> list[Job]:
    head, table = _read(path)
    jobs = []
    with opening_file(path):
        for saved, prefix in zip(head["runs"], _prefixes(len(head["runs"])), strict=True):
            game, names = game_from(saved["rules"], kind), [str(name) for name in saved["bots"]]
            playing = [_saved_bot(game, name) for name in names]
            if bots is not None:
                playing = [find_bot(game, choice) for choice in one_a_seat(game, bots)]
            limit = whole_number("max_turns", saved["max_turns"])
            match = Match(game, playing, fresh_seed(saved["seed"]), limit, bool(saved["rotate"]))
            jobs.append(Job(match, names, max(table.num_rows, whole_number("wanted", head["wanted"]))))
            jobs[-1].add(_batch(table, prefix, game))
    return jobs


class Checkpoint:
    """Fills jobs from their file, if it exists, and keeps the file up to date."""

    def __init__(self, path: PathLike, jobs: Sequence[Job]) -> None:
        self.path, self.jobs, self.kept = Path(path).expanduser(), jobs, 0
        self.pace = Pace(first=2, every=2)
        require_writable(path, overwrite=True)
        if self.path.exists():
            self._resume()

    def _resume(self) -> None:
        head, table = _read(self.path)
        advice = "It is left as it is. Choose another name, or delete it to start again."
        if len(head.get("runs", ())) != len(self.jobs):
            raise FileError(f"{self.path} holds another kind of run. {advice}")
        for job, saved, prefix in zip(self.jobs, head["runs"], _prefixes(len(self.jobs)), strict=True):
            settings = json.loads(json.dumps(_settings(job)))
            settings["rules"]["module"] = saved["rules"]["module"]  # A class may move from a cell to a file.
            if differing := [name for name, value in settings.items() if saved.get(name) != value]:
                raise FileError(f"{self.path} holds a run that differs in its {' and '.join(differing)}. {advice}")
            with opening_file(self.path):
                batch = _batch(table, prefix, job.match.game)
            for number in range(len(batch) - 1, -1, -max(1, len(batch) // 5)):
                again = play_batch(job.match, number, number + 1)
                if again.failure or again.record(0) != batch.record(number):
                    raise FileError(
                        f"Game {number} of {self.path} goes differently now, so the code has changed. {advice}"
                    )
            job.add(batch)
        self.kept = table.num_rows

    def now_and_then(self) -> None:
        """Saving takes at most a tenth of the time, however large the run grows."""
        for _ in self.pace.now():
            self.write()

    def write(self) -> None:
        if (games := min(job.played for job in self.jobs)) > self.kept:
            save_jobs(self.jobs, games, self.path, overwrite=self.kept > 0)
            self.kept = games
