"""Each game of a live table, kept as a playtest file of its own."""

import contextlib
import json
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from designkit.base.errors import DesignkitError, explain
from designkit.base.files import MOST_MEGABYTES, read_bytes, write_atomically, writing
from designkit.engine.rules_code import code_digest
from designkit.play.playtest import Sitting, id_of, load_playtest, plays_alike, playtest_text
from designkit.play.playthrough import HUMAN, Playthrough
from designkit.play.saved import opening_file, read_json

DELAY = 3.0
"""Seconds from a change to its file, so that taps do not wait for the disk."""
_MOST_ANSWERS = 100


def code_played(play: Playthrough) -> str:
    """Empty if it was loaded, or played before a function was edited, and today's code would play it otherwise."""
    return code_digest(play.game) if all(plays_alike(play, end) for end in play.branches) else ""


def _course(play: Playthrough) -> list[Any]:
    return [(step.parent and step.parent.id, step.label, step.lines, step.seats) for step in play.positions]


class Records:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sittings: dict[Playthrough, Sitting] = {}
        self.due: float | None = None
        self.failure = ""
        self._files: dict[str, Path] = {}
        self._unwritten: dict[str, Sitting] = {}
        self._followed: dict[str, Any] = {}
        self._vouched: dict[str, Any] = {}

    def sitting(self, play: Playthrough) -> Sitting:
        if play not in self.sittings:
            self.sittings[play] = self._begun_earlier(play) or Sitting(id_of(play), play)
        return self.sittings[play]

    def by_id(self, wanted: str) -> Sitting | None:
        return next((each for each in self.sittings.values() if each.id == wanted), None)

    def follow(self, play: Playthrough, names: Mapping[int, str]) -> Sitting:
        """A game that is only looked at is not kept. Once a game has ended, its seats keep the names that they had."""
        sitting = self.sitting(play)
        contents = play.here, len(play.positions), play.here.note
        if contents != self._followed.setdefault(sitting.id, contents):
            self._followed[sitting.id] = contents
            self.changed(sitting)
        seated = [seat for seat, name in enumerate(play.here.seats) if name == HUMAN]
        for seat in {*sitting.names, *seated} if sitting.id in (*self._files, *self._unwritten) else ():
            was = sitting.names.get(seat)
            name = was if was and play.outcome else names.get(seat) or was or ""
            if name != was:
                sitting.names[seat] = name
                self.changed(sitting)
        return sitting

    def changed(self, sitting: Sitting) -> None:
        self._unwritten[sitting.id] = sitting
        self.due = self.due or time.monotonic() + DELAY

    def add_answer(self, game: str, seat: int, question: str, words: str) -> bool:
        """Whether it was kept. The game may be an earlier table's, since cells are run again while people type."""

        def add(answers: dict[str, str]) -> bool:
            has_room = question in answers or len(answers) < _MOST_ANSWERS
            answers.update({question: words} if has_room else {})
            return has_room

        if sitting := self.by_id(game):
            self.changed(sitting)
            return add(sitting.seat_answers.setdefault(seat, {}))
        for file in self.folder.glob(f"*-{game}.json") if re.fullmatch("[0-9a-f]{16}", game) else ():
            with contextlib.suppress(DesignkitError), opening_file(file):  # As text, since the code may have changed.
                data = read_json(file, read_bytes(file, MOST_MEGABYTES))
                is_added = add(data["games"][0]["seat_answers"].setdefault(str(seat), {}))
                write_atomically(file, json.dumps(data, indent=1).encode(), overwrite=True)
                return is_added
        return False

    def write(self) -> None:
        """What cannot be written is tried again."""
        unwritten, self._unwritten, self.due, failure = self._unwritten, {}, None, ""
        for sitting in unwritten.values():
            try:
                if not sitting.is_blank or sitting.id in self._files:
                    self._write(sitting)
            except Exception as error:  # Saving runs some of the game's own code.
                failure = f"This game is not being kept as a playtest. {explain(error)}"
                self.changed(sitting)
        self.failure = failure

    def _write(self, sitting: Sitting) -> None:
        play = sitting.play
        stage = play.game, sum(step.state.outcome is not None for step in play.positions)
        if self._vouched.get(sitting.id) != stage:  # It plays the whole game again, which is too slow for every move.
            self._vouched[sitting.id], sitting.code = stage, code_played(play)
        name = self._pattern(play).replace("*", time.strftime("%Y%m%d-%H%M"), 1).replace("*", sitting.id)
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        file = self._files.get(sitting.id, self.folder / name)
        self._files[sitting.id] = write_atomically(file, playtest_text("", [sitting]).encode(), overwrite=True)

    @staticmethod
    def _pattern(play: Playthrough) -> str:
        game = re.sub(r"\W", "", type(play.game).__name__)
        return f"{game}-*-deal{play.seed}-*.json"

    def _begun_earlier(self, play: Playthrough) -> Sitting | None:
        """A game that is recovered after a restart carries on in its own file, with its times and answers."""
        if len(play.positions) == 1:
            return None
        course = _course(play)
        for file in sorted(set(self.folder.glob(self._pattern(play))) - set(self._files.values()), reverse=True):
            with contextlib.suppress(DesignkitError, ValueError):
                (kept,) = load_playtest(file, type(play.game))
                begun, notes = _course(kept.play), zip(kept.play.positions, play.positions, strict=False)
                if begun == course[: len(begun)] and all(old.notes.keys() <= new.notes.keys() for old, new in notes):
                    self._files[id_of(play, kept.id)] = file
                    return Sitting(kept.id, play, kept.seconds, names=kept.names, seat_answers=kept.seat_answers)
        return None
