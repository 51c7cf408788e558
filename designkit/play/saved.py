"""Opening a saved Playthrough, and the checks that every saved file goes through."""

import contextlib
import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from designkit.base.cautions import caution
from designkit.base.errors import DesignkitError, FileError, whole_number
from designkit.base.files import (
    MOST_MEGABYTES,
    PathLike,
    decode,
    read_bytes,
    user_path,
)
from designkit.base.words import listed
from designkit.play.codec import Decoder
from designkit.play.log import Line
from designkit.play.playthrough import Playthrough, Position, Seating, fresh_seed
from designkit.play.saving import FORMAT, VERSION
from designkit.play.variants import game_from
from designkit.rules.game import Game
from designkit.rules.state import State


def check_version(name: object, data: Any, kind: str, newest: int) -> None:
    if not isinstance(data, dict) or data.get("format") != kind:
        raise FileError(f"{name} is not a {kind} file.")
    version: Any = data.get("version")
    if type(version) not in (int, float) or version < 1:
        raise FileError(f"{name} is damaged: its version is {version!r:.40}, where a number is needed.")
    if version > newest:
        raise FileError(
            f"{name} is of version {version}, from a newer designkit; this one reads up to {newest}. Upgrade."
        )


def read_json(path: PathLike, content: bytes) -> Any:
    try:
        return json.loads(decode(content, str(path)))
    except json.JSONDecodeError as error:
        raise FileError(
            f"{path} is cut short or damaged: it stops being JSON at line {error.lineno}, column {error.colno}."
        ) from None
    except ValueError:
        raise FileError(f"{path} is damaged: a number in it is too long.") from None
    except RecursionError:
        raise FileError(f"{path} is nested too deeply to be a saved game.") from None


def playthrough_in(name: PathLike, content: bytes, game: type[Game] | None) -> Playthrough:
    data = read_json(name, content)
    check_version(name, data, FORMAT, VERSION)
    with opening_file(name):
        return _restore(data, game)


def load_playthrough(path: PathLike, game: type[Game] | None = None) -> Playthrough:
    content = read_bytes(path, MOST_MEGABYTES)
    play = playthrough_in(path, content, game)
    play.files[user_path(path).resolve()] = sha256(content).digest()
    return play


@contextlib.contextmanager
def opening_file(path: PathLike) -> Iterator[None]:
    """Blames the file for whatever goes wrong in making sense of it."""
    try:
        yield
    except DesignkitError as error:
        raise FileError(f"{path} cannot be opened: {str(error).rstrip('.')}.".replace("?.", "?")) from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise FileError(f"{path} is damaged: {_reason(error)}.") from None


def _reason(error: Exception) -> str:
    reason = f"{error} is missing" if isinstance(error, KeyError) else str(error)
    return " ".join([reason, *getattr(error, "__notes__", ())])


def _decoder(game: Game) -> Decoder:
    """Plays a little, to meet classes that no module holds, such as those defined inside a function."""
    samples: list[Any] = []
    with contextlib.suppress(Exception):  # Rules that fail today must not keep a saved game shut.
        trial = Playthrough(game, 0)
        for _ in range(30):
            samples += [trial.state, trial.moves]
            trial.play_on(steps=1)
    return Decoder(type(game), samples)


def _restore(data: dict[str, Any], kind: type[Game] | None) -> Playthrough:
    games = [game_from(saved, kind) for saved in data["games"]]
    decoders = {shape: _decoder(game) for shape, game in {(type(game), game.players): game for game in games}.items()}
    positions: list[Position] = []
    for at, saved in enumerate(data["positions"]):
        try:
            game = games[saved["game"]]
            positions.append(_position(saved, positions, game, decoders[type(game), game.players]))
        except Exception as error:
            error.add_note(f"in position {at}")
            raise
    for position, saved in zip(positions, data["positions"], strict=True):
        position.ahead = next((child for child in position.children if child.id == saved["ahead"]), None)
    if added := sorted({name for decoder in decoders.values() for name in decoder.added}):
        caution(f"The saved game has no {listed(added)}, so every position has what a new game starts with.")
    settings = whole_number("number", data["number"], 0), whole_number("max_turns", data["max_turns"])
    play = Playthrough.from_positions(positions, fresh_seed(data["seed"]), *settings).go_to(data["here"])
    if seating := data.get("seating"):  # Version 1 has none.
        play.seating = play.saved_seating = Seating(tuple(map(str, seating["seats"])), seating["view"])
        play.credit(play.seating.seats)  # Before version 3, no move has seats of its own.
    return play


def _position(saved: dict[str, Any], earlier: list[Position], game: Game, read: Decoder) -> Position:
    if earlier and saved["parent"] not in range(len(earlier)):
        raise ValueError("a position follows none before it")
    state = read(saved["state"])
    if not isinstance(state, State) or type(state.seat) is not int or type(state.turn) is not int:
        raise ValueError("a state has no seat and turn")
    label, *lines = (
        Line(str(text), None if public is None else str(public), None if seat is None else int(seat), bool(is_move))
        for text, public, seat, is_move in saved["log"]
    )
    parent = earlier[saved["parent"]] if earlier else None
    position = Position(len(earlier), parent, game, state, str(saved["kind"]), label, lines, read(saved["move"]))
    position.drawn, position.forced = whole_number("drawn", saved["drawn"], 0), tuple(read(saved["forced"]))
    position.pin(str(saved["note"]), None)
    for seat, note in saved.get("seat_notes", {}).items():
        position.pin(str(note), int(seat))
    position.seats = tuple(map(str, saved.get("seats", ())))
    position.joined, position.patient = bool(saved.get("joined")), bool(saved.get("patient"))
    if parent:
        parent.children.append(position)
    return position
