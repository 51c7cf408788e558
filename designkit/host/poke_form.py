"""A position as a form of labelled boxes, and the form's edits as a poke."""

import ast
import dataclasses
import enum
import typing
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from designkit.core.chance import stream
from designkit.core.dealer import Draw, ScriptedDealer
from designkit.core.errors import PositionError
from designkit.core.game import Game
from designkit.core.referee import legal_moves
from designkit.core.state import State
from designkit.core.words import capital, plain, seat_name, spoken
from designkit.draw.position import is_per_seat, without_secrets
from designkit.play.codec import fields_of
from designkit.play.poke import field_types

_MOST_BOXES = 80
Path = list[int]
"""The way to a value: at each level, the place of a part among its fellows."""


def _parts(value: Any) -> list[tuple[Any, Any]] | None:
    """The keys and values that get a box each, or None for a value that is typed whole."""
    if isinstance(value, dict):
        parts = list(value.items())
    elif dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        parts = list(fields_of(value).items())
    elif isinstance(value, list) and any(isinstance(item, list | dict) or hasattr(item, "__dict__") for item in value):
        parts = list(enumerate(value))
    else:
        return None
    return parts if 0 < len(parts) <= _MOST_BOXES and not isinstance(value, enum.Enum) else None


def _is_word_list(value: Any) -> bool:
    words = isinstance(value, list) and all(
        type(item) is str and item == item.strip() and "," not in item for item in value
    )
    return words and all(value) or (isinstance(value, list) and all(type(item) is int for item in value))


def _choices(value: Any, hint: Any) -> list[Any] | None:
    if isinstance(value, enum.Enum):
        return list(type(value))
    return list(typing.get_args(hint)) if typing.get_origin(hint) is typing.Literal else None


def _part_hint(hint: Any) -> Any:
    return typing.get_args(hint)[-1] if typing.get_origin(hint) in (list, dict) else None


def _box(label: str, value: Any, hint: Any, path: Path, parts: list[tuple[Any, Any]] | None = None) -> dict[str, Any]:
    if parts := parts or _parts(value):
        names = [
            str(key + 1) if isinstance(value, list) and type(key) is int else spoken(plain(key)) for key, _ in parts
        ]
        boxes = [_box(names[at], part, _part_hint(hint), [*path, at]) for at, (_, part) in enumerate(parts)]
        return {"label": label, "parts": boxes}
    box = {"label": label, "path": path}
    if choices := _choices(value, hint):
        return box | {"kind": "choice", "value": plain(value), "choices": [plain(choice) for choice in choices]}
    if isinstance(value, bool):
        return box | {"kind": "checkbox", "value": value}
    if isinstance(value, int | float):
        return box | {"kind": "number", "value": str(value)}
    text = "" if value is None else value if isinstance(value, str) else repr(value)
    return box | {"kind": "text", "value": ", ".join(map(str, value)) if _is_word_list(value) else text}


def form(game: Game, state: State, viewer: int | None) -> list[dict[str, Any]]:
    hints, seen = field_types(state), without_secrets(game, state, viewer)
    boxes = []
    for at, (name, value) in enumerate(vars(state).items()):
        label = capital(spoken(name))
        if name == "seat":
            seats = [seat_name(seat) for seat in range(game.players)]
            boxes.append(
                {"label": "To decide", "path": [at], "kind": "choice", "value": seat_name(value), "choices": seats}
            )
        elif is_per_seat(game, value) and seen[name] != "hidden":
            shown = [seat for seat in range(game.players) if seen[name][seat] != "hidden"]
            parts = [_box(seat_name(seat), value[seat], _part_hint(hints.get(name)), [at, seat]) for seat in shown]
            boxes.append({"label": label, "parts": parts})
        elif name != "outcome" and seen[name] != "hidden":
            boxes.append(_box(label, value, hints.get(name), [at]))
    # The game's own fields first; whose turn it is matters less often.
    return sorted(boxes, key=lambda box: box["label"] in ("To decide", "Turn"))


def _typed(text: Any, old: Any, hint: Any, place: str) -> Any:
    if isinstance(text, bool):
        return text
    if choices := _choices(old, hint):
        return next(choice for choice in choices if plain(choice) == text)
    if isinstance(old, str):
        return None if not text and type(None) in typing.get_args(hint) else text
    if _is_word_list(old) and not text.lstrip().startswith(("[", "(")):
        words = [word.strip() for word in text.split(",") if word.strip()]
        return words if _part_hint(hint) is str or (old and type(old[0]) is str) else [_literal(word) for word in words]
    value = _literal(text)
    if isinstance(value, str) and old is not None:
        raise PositionError(f'{place}: "{text}" cannot be read. It was {old!r:.80}; keep to that form.')
    return value


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text.strip()) if text.strip() else None
    except (ValueError, SyntaxError, MemoryError, RecursionError):
        return text.strip()


def _with(value: Any, path: Sequence[int], text: Any, hint: Any, place: str) -> Any:
    if not path:
        return _typed(text, value, hint, place)
    key, part = (_parts(value) or list(enumerate(value)))[path[0]]
    new = _with(part, path[1:], text, _part_hint(hint), place)
    if hasattr(value, "_replace"):
        return value._replace(**{key: new})
    if isinstance(value, list | dict):
        value[key] = new
        return value
    return dataclasses.replace(value, **{key: new})


def changes_from(state: State, edits: Sequence[tuple[Path, Any]]) -> dict[str, Any]:
    """The arguments of `poke` for the boxes that were edited."""
    fields, hints, changes = vars(state.copy()), field_types(state), {}
    for (at, *path), text in edits:
        name = list(fields)[at]
        edited = int(text.split()[-1]) - 1 if name == "seat" else _with(fields[name], path, text, hints.get(name), name)
        fields[name] = changes[name] = edited
    return changes


def coming_draw(game: Game, state: State) -> Draw | None:
    """The next random draw, found by playing on a little, to offer its possible values."""
    return next(_draws_ahead(game, state), None)


def _draws_ahead(game: Game, state: State) -> Iterator[Draw]:
    rng = Random(0)
    for depth in (1, 40):
        for move in legal_moves(game, state.copy())[:12]:
            trial, dealer = state.copy(), ScriptedDealer(stream(b"ahead", 0, 0))
            for _ in range(depth):
                game.play(trial, move, dealer)
                yield from dealer.draws
                if trial.outcome is not None:
                    break
                move = rng.choice(legal_moves(game, trial))
