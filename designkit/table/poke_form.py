"""A position as a form of labelled boxes, and the form's edits as a poke."""

import ast
from collections.abc import Sequence
from typing import Any

from designkit.base.errors import PositionError, suggest
from designkit.base.words import capital, plain, seat_name, spoken
from designkit.play.poke import field_types
from designkit.play.poke_log import title_of
from designkit.rules.flow import PhasedState
from designkit.rules.game import Game
from designkit.rules.parts import is_record, with_parts
from designkit.rules.secrets import Hidden, seat_fields, seen_by
from designkit.rules.state import State, fields_in
from designkit.table.poke_parts import COLLECTIONS, MOST_PARTS, Part, is_coordinates
from designkit.table.vocabulary import Vocabulary, name_of

Path = list[int]
"""The way to a value: at each level, the place of a part among its fellows."""
Box = dict[str, Any]
Edit = tuple[Path, Any]
"""What a box now holds; or {"add": key} for a list or a dict; or {"remove": True} for one of its parts."""


def _fields(state: State, words: Vocabulary, players: int) -> list[tuple[str, Part]]:
    hints = field_types(state)
    return [(name, Part(value, hints.get(name), (name,), words, players)) for name, value in fields_in(state).items()]


def _text(value: Any) -> str:
    if is_coordinates(value):
        return ", ".join(map(str, value))
    return "" if value is None else value if isinstance(value, str) else repr(value)


def _picked(choices: dict[str, Any], value: Any) -> str:
    return next((words for words, choice in choices.items() if choice == value), name_of(value))


def _control(part: Part, values: list[Any]) -> Box:
    """For one value, or for each of a list's."""
    if choices := part.choices(*values):
        takes_others = not part.is_closed and any(type(choice) is str for choice in choices.values())
        shown = [_picked(choices, value) for value in values]
        return {"kind": "choice", "choices": list(choices), "others": takes_others, "value": shown}
    is_number = isinstance(part.filled().value, int | float)
    return {"kind": "number" if is_number else "text", "value": list(map(_text, values))}


def _single(part: Part) -> Box:
    if isinstance(part.value, bool):
        return {"kind": "checkbox", "value": part.value}
    control = _control(part, [part.value])
    return control | {"value": control["value"][0]}


def _new_key(holder: Part) -> Box:
    box = _single(holder.a_key())
    unused = [words for words, key in holder.a_key().choices().items() if key not in holder.value]
    return box | {"choices": unused, "value": unused[0]} if unused else {"kind": "text", "value": ""}


def _name(holder: Part, key: Any, part: Part) -> str:
    if isinstance(holder.value, dict) or is_record(type(holder.value)):
        return _text(key) if is_coordinates(key) else spoken(plain(key))
    return f"{key + 1}. {title_of(part.value):.40}" if is_record(type(part.value)) else str(key + 1)


def _box(label: str, part: Part, path: Path) -> Box:
    box: Box = {"label": label, "path": path}
    parts = part.parts()
    if part.value is None and is_record(type(part.filled().value)):
        return box | {"parts": [], "add": {}}
    if parts is None or len(parts) > MOST_PARTS:
        return box | _single(part)
    if part.is_flat_list:
        return box | _control(part.an_item(), [item.value for _, item in parts]) | {"several": True}
    is_pile = isinstance(part.value, COLLECTIONS) and all(is_record(type(each.value)) for _, each in parts)
    grows = is_pile or (isinstance(part.value, (dict, *COLLECTIONS)) and not part.words.is_fixed(part.place))
    boxes = [
        _box(_name(part, key, each), each, [*path, at]) | ({"removable": True} if grows else {})
        for at, (key, each) in enumerate(parts)
    ]
    if grows:
        box["add"] = _new_key(part) if isinstance(part.value, dict) else {}
    return box | {"parts": boxes} | ({"removable": True} if part.may_be_none and is_record(type(part.value)) else {})


def _unless_hidden(label: str, part: Part, seen: Any, path: Path) -> Box:
    return (
        {"label": label, "kind": "hidden", "value": str(seen)} if isinstance(seen, Hidden) else _box(label, part, path)
    )


def form(game: Game, state: State, viewer: int | None, words: Vocabulary | None = None) -> list[Box]:
    seen, by_seat, boxes = seen_by(game, state, viewer), seat_fields(game, state), []
    # A phase, its steps and its queue of seats only make sense together, so play alone changes them.
    is_phased = isinstance(state, PhasedState)
    left_out = {"outcome", *["seat", "phase", "passed", "waiting", "steps", "next_phase", "began_round"] * is_phased}
    last = ("To decide", "Turn", *["Round", "First", "Out"] * is_phased)
    for at, (name, part) in enumerate(_fields(state, words or Vocabulary(game), game.players)):
        label, parts = "To decide" if name == "seat" else capital(spoken(name)), part.parts() or []
        is_split = isinstance(seen[name], list | dict) and any(isinstance(seen[name][key], Hidden) for key, _ in parts)
        if name in left_out or (name in by_seat and not parts):
            continue
        if is_split or (name in by_seat and not isinstance(seen[name], Hidden)):
            names = [
                seat_name(key) if name in by_seat and type(key) is int else _name(part, key, part) for key, _ in parts
            ]
            each = [_unless_hidden(names[n], one, seen[name][key], [at, n]) for n, (key, one) in enumerate(parts)]
            boxes.append({"label": label, "parts": each})
        else:
            boxes.append(_unless_hidden(label, part, seen[name], [at]))
    # The game's own fields first; whose turn it is matters less often.
    return sorted(boxes, key=lambda box: box["label"] in last)


def _literal(text: str) -> Any:
    try:
        return ast.literal_eval(text.strip()) if text.strip() else None
    except (ValueError, SyntaxError, MemoryError, RecursionError):
        return text.strip()


def _typed(text: Any, part: Part, *others: Any) -> Any:
    if isinstance(text, bool):
        return text
    choices, usual = part.choices(part.value, *others), part.filled().value
    if text in choices:
        return choices[text]
    if part.is_closed:
        raise PositionError(f'{spoken(part.field)} cannot be "{text}". {suggest(text, choices)}')
    if isinstance(usual, str):
        return None if not text and part.may_be_none else text
    if text == _text(part.value):
        return part.value
    value = _literal(text)
    if (isinstance(value, str) and usual is not None) or (value is None and not part.may_be_none):
        raise PositionError(f'{spoken(part.field)}: "{text}" cannot be read. Keep to the form of {usual!r:.80}.')
    return value


def _added(part: Part, key: Any) -> Any:
    if part.value is None:
        return part.filled().value
    parts = [(key, each.value) for key, each in part.parts() or ()]
    if key == "":
        raise PositionError(f"Type what to add to {spoken(part.field)} in the box beside Add.")
    key = _typed(key, part.a_key()) if isinstance(part.value, dict) else len(parts)
    if key in dict(parts):
        raise PositionError(f"{spoken(part.field)} already has {plain(key)}. Choose another to add.")
    return with_parts(part.value, [*parts, (key, part.new_item())])


def _edited(part: Part, path: Sequence[int], edit: Any) -> Any:
    if path:
        parts = part.parts() or []
        values = [(key, each.value) for key, each in parts]
        if len(path) == 1 and edit == {"remove": True} and isinstance(part.value, (dict, *COLLECTIONS)):
            del values[path[0]]
        else:
            values[path[0]] = values[path[0]][0], _edited(parts[path[0]][1], path[1:], edit)
        return with_parts(part.value, values)
    if isinstance(edit, dict):
        return _added(part, edit["add"]) if "add" in edit else None
    if part.is_flat_list and not str(edit if isinstance(edit, str) else "").lstrip().startswith(("[", "(", "{")):
        texts = [word.strip() for word in edit.split(",") if word.strip()] if isinstance(edit, str) else edit
        return with_parts(part.value, list(enumerate(_typed(text, part.an_item(), *part.value) for text in texts)))
    return _typed(edit, part)


def changes_from(
    state: State, edits: Sequence[Edit], words: Vocabulary | None = None, players: int = 100
) -> dict[str, Any]:
    """The arguments of `poke` for the boxes that were edited."""
    fields, changes = _fields(state.copy(), words or Vocabulary(), players), {}
    for (at, *path), edit in edits:
        name, part = fields[at]
        changes[name] = _edited(part, path, edit)
        fields[at] = name, part._replace(value=changes[name])
    return changes
