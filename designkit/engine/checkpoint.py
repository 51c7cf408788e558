"""A run's file, kept up to date as it plays, and read back to carry on."""

import contextlib
import json
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock

from designkit.base.clock import Pace
from designkit.base.errors import FileError
from designkit.base.files import PathLike, require_ending, require_writable, user_path
from designkit.engine.caches import empty_caches
from designkit.engine.job import Job
from designkit.engine.repeat_check import metrics_of, play_again
from designkit.engine.run_file import batch_in, prefixes, read_run, save_jobs, settings_of
from designkit.play.batch import Batch, joined
from designkit.play.codec import encode
from designkit.play.saved import opening_file
from designkit.play.variants import is_data_of

_SPOT_CHECKS = 5
_ADVICE = "It is left as it is. Choose another name, or delete it to start again."


def _story(batch: Batch, number: int, players: int) -> Any:
    """All that a file holds of one game, in a form in which equal figures are equal."""
    turns, decisions, ending, winners, scores = batch.record(at := number - batch.start)
    metrics = {
        key: value if isinstance(value, int | float) and value == value else json.dumps(encode(value))
        for key, value in metrics_of(batch, number, players).items()
        if value is not None
    }
    counts = {name: column[at] for name, column in batch.counts.items() if column[at]}
    return turns, decisions, str(ending), winners, [score and float(score) for score in scores or ()], metrics, counts


class Checkpoint:
    """Fills jobs from their file, if it exists, and keeps the file up to date. A failed write never ends the run."""

    def __init__(self, path: PathLike, jobs: Sequence[Job]) -> None:
        require_writable(path, overwrite=True)
        if not user_path(path).exists():
            require_ending(path, "A run", ".parquet")
        self.path, self.jobs, self.kept = user_path(path).absolute(), jobs, 0
        self.pace = Pace(first=2, every=2)
        self.remarks: list[str] = []
        self._problem = ""
        self._seen = self._stamp()
        self._unproved: list[Batch] = []
        """Games that other code played. They are played again, and the file is kept unless they are the same."""
        for job in jobs:
            job.note_code()
        if self._seen:
            self._resume()

    def _stamp(self) -> tuple[int, ...] | None:
        with contextlib.suppress(OSError):
            facts = self.path.stat()
            return facts.st_ino, facts.st_mtime_ns, facts.st_size
        return None

    def _read(self) -> tuple[list[Batch], bool]:
        """The file's games, and whether this very code played them."""
        (head, table), batches = read_run(self.path), []
        if len(head.get("runs", ())) != len(self.jobs):
            raise FileError(f"{self.path} holds another kind of run. {_ADVICE}")
        for job, saved, prefix in zip(self.jobs, head["runs"], prefixes(len(self.jobs)), strict=True):
            with opening_file(self.path):
                settings = json.loads(json.dumps(settings_of(job)))
                if is_data_of(saved["rules"], job.match.game):
                    settings["rules"] = saved["rules"]
                differing = [name for name, value in settings.items() if saved.get(name) != value]
                batches.append(Batch(0) if differing else batch_in(table, prefix, job.match.game))
            if differing:
                raise FileError(f"{self.path} holds a run that differs in its {' and '.join(differing)}. {_ADVICE}")
        return batches, all(
            saved.get("code") == job.code != "" for job, saved in zip(self.jobs, head["runs"], strict=True)
        )

    def _changed(self, number: int) -> FileError:
        return FileError(f"Game {number} of {self.path} goes differently now, so the code has changed. {_ADVICE}")

    def _resume(self) -> None:
        batches, same_code = self._read()
        empty_caches([job.match for job in self.jobs])
        for job, batch in zip(self.jobs, batches, strict=True):
            players = job.match.game.players
            for number in range(len(batch) - 1, -1, -max(1, len(batch) // _SPOT_CHECKS)):
                again = play_again(job, number)
                if not again or _story(again, number, players) != _story(batch, number, players):
                    raise self._changed(number)
        self.kept = len(batches[0])
        if same_code:
            for job, batch in zip(self.jobs, batches, strict=True):
                job.add(batch)
        else:
            self._unproved = batches
            self.remarks.append(
                f"The code has changed since {self.path.name} was written, so every game was played anew."
            )

    def _prove(self) -> None:
        for job, batch in zip(self.jobs, self._unproved, strict=False):
            players = job.match.game.players
            ours = joined(job.batches, len(batch), players)
            for number in range(len(batch)):
                if _story(ours, number, players) != _story(batch, number, players):
                    raise self._changed(number)
        self._unproved = []

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        """Two runs may share the file. The lock lies elsewhere, to leave no litter beside it."""
        name = sha256(bytes(self.path.resolve())).hexdigest()[:24]
        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError, NotImplementedError):  # Better saved with no lock than not saved.
                held.enter_context(FileLock(Path(tempfile.gettempdir(), f"designkit-{name}.lock"), timeout=60))
            yield

    def now_and_then(self) -> None:
        """Saving takes at most a tenth of the time, however large the run grows."""
        for _ in self.pace.now():
            self.write()

    def write(self) -> None:
        games = min(job.played for job in self.jobs)
        try:
            with self._alone():
                if (stamp := self._stamp()) != self._seen:  # Another run has written it, or someone has deleted it.
                    batches, same_code = self._read() if stamp else ([], True)
                    self.kept, self._unproved = len(batches[0]) if batches else 0, [] if same_code else batches
                    self._seen = stamp
                if games > self.kept or (games == self.kept and self._unproved):
                    self._prove()
                    save_jobs(self.jobs, games, self.path, overwrite=self.kept > 0)
                    self.kept, self._seen = games, self._stamp()
        except FileError as error:
            if not self._problem:
                warnings.warn(f"The run goes on, but is not being saved. {error}", stacklevel=2)
            self._problem = str(error)
        else:
            self._problem = ""

    @property
    def cautions(self) -> list[str]:
        unsaved = f"This run is not saved. {self._problem} Keep it with .save(), under another name or on another disk."
        return self.remarks + [unsaved] * bool(self._problem)
