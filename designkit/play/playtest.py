"""What a playtester sends back: their games, notes, answers and time taken, as one small file."""

import base64
import json
import math
import secrets
import warnings
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from designkit.base.errors import DesignkitError, FileError
from designkit.base.files import MEGABYTE, MOST_MEGABYTES, PathLike, read_bytes
from designkit.base.words import seat_name
from designkit.play.playthrough import HUMAN, Playthrough, Position
from designkit.play.saved import check_version, opening_file, playthrough_in, read_json
from designkit.play.saving import file_content
from designkit.play.variants import game_data, game_from
from designkit.rules.game import Game
from designkit.rules.state import frozen

FORMAT, VERSION = "designkit playtest", 3
FINISHED = "finished"
_ids: WeakKeyDictionary[Playthrough, str] = WeakKeyDictionary()


def id_of(play: Playthrough, known: str = "") -> str:
    """So that a game which is saved twice counts once."""
    if known or play not in _ids:
        _ids[play] = known or secrets.token_hex(8)
    return _ids[play]


def mover(step: Position) -> str:
    return step.seats[step.label.seat or 0] if step.seats else ""


def plays_alike(play: Playthrough, end: Position, game: Game | None = None) -> bool:
    """Whether today's code gives the same positions from the same moves, as far as the first poke.

    With a `game`, the whole line is played by those rules.
    """
    try:
        again = Playthrough(game or end.line[0].game, play.seed, number=play.number, max_turns=play.max_turns)
        for step in end.line:
            if step.kind in ("poke", "force"):
                break
            if step.kind == "move":
                again.step(step.move)
            elif step.kind == "rules" and not game:
                again.change_rules(step.game)
            if frozen(vars(again.here.state)) != frozen(vars(step.state)):
                return False
    except Exception:  # Today's code may refuse an old move in any way.
        return False
    return True


@dataclass
class Sitting:
    """One deal that people played, with all its branches."""

    id: str
    play: Playthrough
    seconds: dict[int, float] = field(default_factory=dict)
    """For each position that a person's move made, by its id: how long they thought."""
    answers: dict[str, str] = field(default_factory=dict)
    player: str = ""
    code: str = ""
    """The digest of the code that it was played by, if that is known."""
    person: str = ""
    """What tells its player from others, with or without a name."""
    refused: dict[int, str] = field(default_factory=dict)
    """By position: the values in force there that the game no longer takes, in words. Defaults stand in for them."""
    end: Position | None = None
    """Of the line that counts. By default it is the one that was left on the table."""
    names: dict[int, str] = field(default_factory=dict)
    """At a live table: each seat that a person had, with the name that they gave, if any."""
    seat_answers: dict[int, dict[str, str]] = field(default_factory=dict)

    def thought(self, before: Position, seconds: float) -> None:
        """Times the click that has just led on from `before`. If it made several moves, the first has the time."""
        history = self.play.history
        steps = history[history.index(before) + 1 :]
        self.seconds |= {step.id: 0.0 if at else seconds for at, step in enumerate(steps)}

    def player_at(self, seat: int | None) -> str:
        if not self.names and not self.seat_answers:
            return self.player
        return "the designer" if seat is None else self.names.get(seat) or seat_name(seat)

    def person_at(self, seat: int | None) -> str:
        """At live tables, all who sit in one seat and give no name count as one person."""
        return self.player_at(seat).casefold() if self.names else self.person

    @cached_property
    def line(self) -> list[Position]:
        """The game as it was played. A rule that was moved after its last move is no part of it."""
        line = self.end.line if self.end else self.play.timeline
        while line[-1].kind == "rules":
            line.pop()
        return line

    @property
    def rules(self) -> Game:
        return self.line[-1].game

    @cached_property
    def seats(self) -> tuple[str, ...]:
        """Who made most of each seat's moves. A person who made half of them has the seat."""
        moves = [step for step in self.line if step.seats]
        names = list(moves[-1].seats if moves else ())
        for seat in range(len(names)):
            if made := Counter(mover(step) for step in moves if step.label.seat == seat):
                names[seat] = (
                    HUMAN
                    if 2 * made[HUMAN] >= made.total()
                    else max(made.keys() - {HUMAN}, key=lambda bot: (made[bot], bot))
                )
        return tuple(names)

    @cached_property
    def status(self) -> str:
        line, kinds = self.line, {step.kind for step in self.line}
        if kinds & {"poke", "force"}:
            return "poked"
        is_by_other_rules = any(mover(step) == HUMAN and step.game != self.rules for step in line)
        if is_by_other_rules or ("rules" in kinds and not plays_alike(self.play, line[-1], self.rules)):
            return "with the rules changed in play"
        if not line[-1].state.outcome or len(line) == 1:
            return "unfinished"
        return FINISHED if HUMAN in self.seats else "played by bots"

    @property
    def games(self) -> list["Sitting"]:
        """The first ending that was reached with each set of rules and seats. Later ones were played knowing it."""
        ends = [replace(self, end=step) for step in self.play.positions if step.kind == "move" and step.state.outcome]
        first: dict[Any, Sitting] = {}
        for each in ends:
            if each.status == FINISHED:
                first.setdefault((each.rules, tuple(name == HUMAN for name in each.seats)), each)
        return list(first.values()) or ends[:1] or [self]

    @property
    def choices(self) -> list[Position]:
        """The positions that people's moves made."""
        return [step for step in self.play.positions if mover(step) == HUMAN]

    @property
    def is_blank(self) -> bool:
        return not (self.choices or self.all_answers or any(position.note for position in self.play.positions))

    @property
    def all_answers(self) -> list[tuple[str, str, str]]:
        """Each with its player and question."""
        given = [(self.player, self.answers), *((self.player_at(at), own) for at, own in self.seat_answers.items())]
        return [(player, *answer) for player, answers in given for answer in _given(answers).items()]


def _given(answers: dict[str, str]) -> dict[str, str]:
    return {question: words for question, words in answers.items() if words.strip()}


def playtest_text(player: str, sittings: Iterable[Sitting]) -> str:
    games = [
        {
            "id": each.id,
            "code": each.code,
            "answers": _given(each.answers),
            "names": each.names,
            "seat_answers": {seat: _given(answers) for seat, answers in each.seat_answers.items()},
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


def _text(value: Any) -> str:
    """A browser can leave half an emoji in what was typed."""
    return str(value).encode(errors="replace").decode()


def _answers(saved: dict[Any, Any]) -> dict[str, str]:
    return {_text(question): _text(words) for question, words in saved.items()}


def _refused(saved: dict[str, Any], kind: type[Game]) -> str:
    try:
        game_from(saved, kind, strict=True)
    except DesignkitError:
        taken = game_data(game_from(saved, kind))["rules"]
        tables = [name for name, rule in kind.rules.items() if rule.read]
        values = (
            f"{name}={value!r:.40}"
            for name, value in saved["rules"].items()
            if name not in tables and (name not in taken or taken[name] != value)
        )
        return ", ".join(values) or "a table"
    return ""


def _sitting(saved: dict[str, Any], content: bytes, data: dict[str, Any], kind: type[Game] | None) -> Sitting:
    play = playthrough_in("a game in it", content, kind)
    seconds = {int(at): float(taken) for at, taken in saved["seconds"].items()}
    if not all(0 <= taken < math.inf for taken in seconds.values()):
        raise ValueError("a time is no number of seconds")
    answers = _answers(saved["answers"])
    sitting = Sitting(str(saved["id"]), play, seconds, answers, _text(data["player"]), str(saved.get("code", "")))
    sitting.names = {int(seat): _text(name) for seat, name in saved.get("names", {}).items()}
    sitting.seat_answers = {int(seat): _answers(own) for seat, own in saved.get("seat_answers", {}).items()}
    if sitting.names:
        sitting.player = ", ".join(map(sitting.player_at, sorted(sitting.names)))
    reader = sitting.id.rpartition("-")[0]  # A page begins each id with its browser's own.
    sitting.person = sitting.player.strip().casefold() or reader
    tree = read_json("a game in it", content)
    refused = [_refused(game, type(play.game)) for game in tree["games"]]
    sitting.refused = {at: words for at, step in enumerate(tree["positions"]) if (words := refused[step["game"]])}
    for step in play.positions:
        step.notes = {seat: _text(note) for seat, note in step.notes.items()}
        if data["version"] == 1 and seconds and step.seats:  # It has only the last seats, but it timed people's moves.
            by = HUMAN if step.id in seconds else "a bot" if mover(step) == HUMAN else mover(step)
            step.seats = tuple(by if seat == step.label.seat else name for seat, name in enumerate(step.seats))
    return sitting


def load_playtest(path: PathLike, kind: type[Game] | None = None) -> list[Sitting]:
    data, sittings, room = read_json(path, read_bytes(path, MOST_MEGABYTES)), [], MOST_MEGABYTES * MEGABYTE
    check_version(path, data, FORMAT, VERSION)
    with opening_file(path), warnings.catch_warnings(action="ignore"):  # Of refused values, which sittings name.
        for saved in data["games"]:
            room -= len(content := _unzipped(saved["playthrough"], room))
            sittings.append(_sitting(saved, content, data, kind))
    return sittings
