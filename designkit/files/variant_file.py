"""A variant as a short TOML file: its base game, what it changes, and a note."""

import contextlib
import json
import os
import re
import tomllib
import warnings
from collections.abc import Container, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import tomlkit

from designkit.base.assets import asset
from designkit.base.cautions import gathered_cautions, told_of
from designkit.base.errors import DesignkitError, FileError, suggest
from designkit.base.files import (
    MEGABYTE,
    MOST_MEGABYTES,
    PathLike,
    decode,
    read_bytes,
    require_ending,
    write_atomically,
)
from designkit.base.words import listed
from designkit.play.outgoing import account_of
from designkit.play.saved import check_version, opening_file
from designkit.play.variants import find_game, game_from, rule_data, rules_added_since, written_rule
from designkit.rules.game import Game
from designkit.rules.referee import require_game
from designkit.rules.rule import Rule

FORMAT, VERSION = "designkit variant", 2
_KEYS = ("format", "version", "game", "defaults", "note", "rules", "tables")
_END = "# end"
"""A TOML file that is cut short is often still TOML, so the last line shows that it is whole."""
_NONE = {"$": "none"}


class Rows(list[Any]):
    """A table, which is written a row a line, so that a diff shows which card changed."""


def _reads_own_file(rule: Rule) -> bool:
    """Whether its default is a designer's file, which will be edited, and which a variant's reader may not have."""
    if not rule.read or not isinstance(rule.default, str | os.PathLike):
        return False
    try:
        with gathered_cautions():
            file = getattr(rule.read(rule.default), "file", None)
    except (DesignkitError, OSError):
        return True
    return isinstance(file, Path) and not file.is_relative_to(asset("data"))


def _own_tables(kind: type[Game]) -> list[str]:
    return [name for name, rule in kind.rules.items() if _reads_own_file(rule)]


def _fingerprint(kind: type[Game], without: Container[str] = ()) -> str:
    rules = {name: rule for name, rule in kind.rules.items() if name not in without}
    with gathered_cautions():
        defaults = {name: rule_data(name, rule.accept(name, rule.default)) for name, rule in rules.items()}
    return sha256(json.dumps(defaults, sort_keys=True).encode()).hexdigest()[:8]


def _toml(data: Any, whole_rule: bool = False) -> Any:
    """TOML has no null. A rule's own tuple is a plain array, since a rule takes either."""
    if whole_rule and isinstance(data, dict) and data.get("$") == "tuple":
        data = data["items"]
    if isinstance(data, list):
        array = tomlkit.array()
        array.extend(map(_toml, data))
        return array
    if data is None or isinstance(data, dict):
        table = tomlkit.inline_table()
        table.update({key: _toml(item) for key, item in (_NONE if data is None else data).items()})
        return table
    return data


def _data(value: Any) -> Any:
    if isinstance(value, dict):
        return None if value == _NONE else {key: _data(item) for key, item in value.items()}
    return [_data(item) for item in value] if isinstance(value, list) else value


def line(key: str, value: Any) -> str:
    return f"{tomlkit.key(key).as_string()} = {tomlkit.item(value).as_string()}"


def variant_text(game: Game, note: str) -> str:
    kind = type(game)
    own = _own_tables(kind)
    head = {"format": FORMAT, "version": VERSION, "game": kind.__name__, "defaults": _fingerprint(kind, own)}
    lines = [line(key, value) for key, value in (head | ({"note": note} if note else {})).items()]
    rules, tables = rule_lines(saved_rules(game, is_sent=True))
    return as_text([*lines, "", "[rules]", *rules, *["", "[tables]", *tables] * bool(tables)])


def saved_rules(game: Game, is_sent: bool = False) -> dict[str, Any]:
    """As data. A rule that is not at its before= is among them, since a file that lacks it is taken to be older than it."""
    own = _own_tables(type(game))
    added = {
        name: value
        for name, value in game.rule_values().items()
        if name in own or (game.rules[name].was_added and value != game.rules[name].before)
    }
    values = game.changed_rules() | added
    return {name: saved_rule(game, name, is_sent) for name in values}


def saved_rule(game: Game, name: str, is_sent: bool = False) -> Any:
    data = written_rule(game, name, is_sent)
    return Rows(data) if hasattr(getattr(game, name), "as_data") else data


def rule_lines(saved: dict[str, Any]) -> tuple[list[str], list[str]]:
    """Of the plain rules, and of the tables."""
    rules, tables = [], []
    for name, data in saved.items():
        if isinstance(data, Rows):
            rows = (f"  {tomlkit.item(_toml(row)).as_string()}," for row in data)
            tables += [f"{tomlkit.key(name).as_string()} = [", *rows, "]"]
        else:
            rules.append(line(name, _toml(data, whole_rule=True)))
    return rules, tables


def rules_in(data: dict[str, Any]) -> dict[str, Any]:
    return _data(data.get("rules", {})) | {name: Rows(rows) for name, rows in _data(data.get("tables", {})).items()}


def as_text(lines: list[str]) -> str:
    text = "\n".join([*lines, "", _END, ""])
    return re.sub(r"(?<!\\)((?:\\\\)*)\\e", r"\1\\u001b", text)  # tomlkit writes an escape that tomllib cannot read.


def save_variant(game: Game, path: PathLike, note: str | None = None, overwrite: bool = False) -> Path:
    require_ending(path, "A variant", ".toml", ".txt")
    content = variant_text(require_game(game), game.author_note if note is None else str(note)).encode()
    if len(content) > MOST_MEGABYTES * MEGABYTE:
        raise FileError(f"This variant would take more than {MOST_MEGABYTES} MB, and could not be opened again.")
    rules = saved_rules(game)
    held = (
        f"It holds your setting of {listed(rules)}, and no code." if rules else "It changes no rule, and holds no code."
    )
    return told_of(write_atomically(path, content, overwrite), [held, *account_of(game, rules)])


def parsed(path: PathLike, kind: str = FORMAT, newest: int = VERSION) -> dict[str, Any]:
    text = decode(read_bytes(path, MOST_MEGABYTES), str(path))
    try:
        data = tomllib.loads(text)
    except ValueError as error:
        curly = " Use straight quotation marks." * bool(re.search("= *[“”‘’]", text))
        spaces = " Replace its no-break spaces with plain ones." * bool(re.search("\xa0 *=|= *\xa0", text))
        raise FileError(f"{path} is cut short or damaged: {error}.{curly}{spaces}") from None
    except RecursionError:
        raise FileError(f"{path} is nested too deeply to be a {kind.removeprefix('designkit ')}.") from None
    whole = re.search(r"^\s*#\s*end\s*$", text, re.MULTILINE | re.IGNORECASE)
    data = {key.casefold(): value for key, value in data.items()}
    if whole or "version" in data or data.keys() - {"format"}:
        check_version(path, data, kind, newest)
    if not whole:
        raise FileError(f'{path} is cut short: its last line, "{_END}", is missing. If it is whole, add that line.')
    return data


def _fingerprints(kind: type[Game], saved: Container[str]) -> Iterator[str]:
    """Those that a file with these rules may have, if its base game is this one."""
    added, held = rules_added_since(kind, saved), [name for name in _own_tables(kind) if name in saved]
    for without in (held, held + added, [], added):
        with contextlib.suppress(FileError, OSError):  # A table that the variant holds need not be on this disk.
            yield _fingerprint(kind, without)


def load_variant(path: PathLike, kind: type[Game] | None = None) -> Game:
    data = parsed(path)
    with opening_file(path):
        for key in data.keys() - set(_KEYS):
            raise FileError(f'a variant has no "{key}". Rules go under [rules]. {suggest(key, _KEYS)}')
        kind = kind or find_game(str(data["game"]))
        values = _data({**data.get("rules", {}), **data.get("tables", {})})
        game = game_from({"rules": values}, kind, strict=True)
    if "defaults" in data and data["defaults"] not in _fingerprints(kind, values):
        warnings.warn(
            f"{kind.__name__} has other defaults here than where {path} was saved, so rules that the file does not "
            "name may differ from its author's.",
            stacklevel=3,
        )
    object.__setattr__(game, "author_note", str(data.get("note", "")))
    return game
