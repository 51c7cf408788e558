"""What a playtester sends back: their games, notes, answers and time taken, as one small file."""

import base64
import json
import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from designkit.core.errors import FileError
from designkit.core.files import MEGABYTE, MOST_MEGABYTES, PathLike, read_bytes
from designkit.core.game import Game
from designkit.play.playthrough import Playthrough, Position
from designkit.play.saved import check_version, file_content, opening_file, playthrough_in, read_json

FORMAT, VERSION = "designkit playtest", 1


@dataclass
class Sitting:
    """One game that people played."""

    id: str
    play: Playthrough
    seconds: dict[int, float] = field(default_factory=dict)
    """For each position that a person's move made, by its id: how long they thought."""
    answers: dict[str, str] = field(default_factory=dict)
    player: str = ""

    @property
    def line(self) -> list[Position]:
        """The game as it was played. A rule that was moved after its last move is no part of it."""
        line = list(self.play.timeline)
        while line[-1].kind == "rules":
            line.pop()
        return line

    @property
    def choices(self) -> list[Position]:
        """The positions that people's moves made. A notebook's table keeps no times, so there it goes by the seats."""
        seats = self.play.seating.seats if self.play.seating else ()
        people = [seat for seat, name in enumerate(seats) if name == "human"]
        moves = (each for each in self.play.positions if each.kind == "move")
        return [each for each in moves if (each.id in self.seconds if self.seconds else each.label.seat in people)]

    @property
    def is_blank(self) -> bool:
        return not (
            self.choices or any(self.answers.values()) or any(position.note for position in self.play.positions)
        )


def playtest_text(player: str, sittings: Iterable[Sitting]) -> str:
    games = [
        {
            "id": each.id,
            "answers": {question: words for question, words in each.answers.items() if words.strip()},
            "seconds": {str(at): round(seconds, 1) for at, seconds in each.seconds.items()},
            "playthrough": base64.b64encode(zlib.compress(file_content(each.play), 9)).decode(),
        }
        for each in sittings
        if not each.is_blank
    ]
    return json.dumps({"format": FORMAT, "version": VERSION, "player": player, "games": games}, indent=1) + "\n"


def _unzipped(text: str, most: int) -> bytes:
    try:
        content = (reader := zlib.decompressobj()).decompress(base64.b64decode(text), max(1, most))
    except zlib.error:
        raise ValueError("a game in it cannot be unpacked") from None
    if not reader.eof:
        raise FileError(f"a game in it is cut short, or they take over {MOST_MEGABYTES} MB unpacked")
    return content


def load_playtest(path: PathLike, kind: type[Game] | None = None) -> list[Sitting]:
    data, sittings, room = read_json(path, read_bytes(path, MOST_MEGABYTES)), [], MOST_MEGABYTES * MEGABYTE
    check_version(path, data, FORMAT, VERSION)
    with opening_file(path):
        for saved in data["games"]:
            room -= len(content := _unzipped(saved["playthrough"], room))
            seconds = {int(at): float(taken) for at, taken in saved["seconds"].items()}
            if not all(0 <= taken < math.inf for taken in seconds.values()):
                raise ValueError("a time is no number of seconds")
            answers = {str(question): str(words) for question, words in saved["answers"].items()}
            sittings.append(
                Sitting(
                    str(saved["id"]),
                    playthrough_in("a game in it", content, kind),
                    seconds,
                    answers,
                    str(data["player"]),
                )
            )
    return sittings
