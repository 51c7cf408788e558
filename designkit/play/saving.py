"""Writing a Playthrough as a JSON file. It holds the positions themselves, so loading it plays nothing again."""

import json
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from designkit.base.errors import FileError
from designkit.base.files import (
    MEGABYTE,
    MOST_MEGABYTES,
    PathLike,
    require_ending,
    require_writable,
    user_path,
    write_atomically,
)
from designkit.play.codec import encode
from designkit.play.outgoing import blanked_in, withheld_cells
from designkit.play.variants import game_data

if TYPE_CHECKING:
    from designkit.play.playthrough import Playthrough, Position

FORMAT, VERSION = "designkit playthrough", 3


_written: WeakKeyDictionary["Position", str] = WeakKeyDictionary()
"""The part of each position that never changes, as JSON. A table saves its game after every click."""


def file_content(play: "Playthrough", is_sent: bool = True) -> bytes:
    """A copy that is not sent, but kept for the designer alone, has its tables whole."""
    games = list({id(position.game): position.game for position in play.positions}.values())
    index = {id(game): at for at, game in enumerate(games)}
    head = {"format": FORMAT, "version": VERSION, "summary": play.summary, "seed": play.seed, "number": play.number}
    head |= {"max_turns": play.max_turns, "here": play.here.id, "seating": play.seating and play.seating._asdict()}
    head |= {"games": [game_data(game, is_sent) for game in games]}
    positions = (_position_text(position, index[id(position.game)]) for position in play.positions)
    if is_sent and (private := withheld_cells(*games)):  # A state may hold copies of whole rows.
        positions = (
            json.dumps((saved := json.loads(text)) | {"state": blanked_in(saved["state"], private)})
            for text in positions
        )
    content = (json.dumps(head)[:-1] + ', "positions": [\n' + ",\n".join(positions) + "\n]}\n").encode()
    if len(content) > MOST_MEGABYTES * MEGABYTE:
        raise FileError(f"This playthrough would take more than {MOST_MEGABYTES} MB, and could not be opened again.")
    return content


def save(play: "Playthrough", path: PathLike, overwrite: bool, how: str = "overwrite=True") -> Path:
    """`how` is the way to ask for overwriting, for the refusal to name."""
    require_ending(path, "A playthrough", ".json", ".txt")
    content, file = file_content(play), user_path(path).resolve()
    ours = file in play.files and file.is_file() and sha256(file.read_bytes()).digest() == play.files[file]
    require_writable(path, overwrite or ours, how)
    written = write_atomically(path, content, overwrite or ours)
    play.files.pop(file, None)  # The latest goes last.
    play.files[file] = sha256(content).digest()
    return written


def _position_text(position: "Position", game: int) -> str:
    if position not in _written:
        fixed = {
            "kind": position.kind,
            "move": encode(position.move, "the move"),
            "joined": position.joined,
            "log": [position.label, *position.lines],
            "drawn": position.drawn,
            "forced": encode(list(position.forced), "the forced draw"),
            "patient": position.patient,
            "state": encode(position.state),
        }
        _written[position] = json.dumps(fixed)
    links = {"parent": position.parent and position.parent.id, "ahead": position.ahead and position.ahead.id}
    own = {seat: note for seat, note in position.notes.items() if seat is not None}
    people = {"note": position.notes.get(None, ""), "seat_notes": own, "seats": position.seats}
    return f"{json.dumps(links | {'game': game} | people)[:-1]}, {_written[position][1:]}"
