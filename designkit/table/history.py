"""A playthrough's log and branches, as the table shows them to one viewer."""

from typing import Any, NotRequired, TypedDict
from weakref import WeakKeyDictionary

from designkit.base.words import counted, seat_name
from designkit.draw.clicks import rivals_named
from designkit.draw.palette import seat_colour
from designkit.play.playthrough import Playthrough, Position

LOG_PAGE = 120
_actions: WeakKeyDictionary[Position, tuple[int, str | None]] = WeakKeyDictionary()
"""For each step, how many steps its action has had so far, and the game's words for them."""


class Entry(TypedDict):
    id: int
    turn: int
    text: str
    colour: str | None
    lines: list[str]
    note: str
    steps: NotRequired[list["Entry"]]
    """Of an action that took several."""


def log_entry(position: Position, viewer: int | None) -> Entry:
    seat = position.label.seat if position.label.is_move else None
    is_told = position.kind == "move" and position.label.seen_by(viewer) == position.label.text
    rivals = rivals_named(position.game, position.parent.state, position.move) if is_told and position.parent else ""
    return {
        "id": position.id,
        "turn": (position.parent or position).state.turn,
        "text": position.label.told_to(viewer) + rivals,
        "colour": None if seat is None else seat_colour(seat),
        "lines": [words for line in position.lines if (words := line.told_to(viewer))],
        "note": position.note_for(viewer),
    }


def _last_steps(position: Position, count: int) -> list[Position]:
    steps = [position]
    while len(steps) < count and steps[-1].parent:
        steps.append(steps[-1].parent)
    return steps[::-1]


def _action_so_far(step: Position) -> tuple[int, str | None]:
    last = step.parent
    if not last or not step.kind == last.kind == "move" or step.label.seat != last.label.seat:
        return 1, None
    before, *steps = _last_steps(step, _actions[last][0] + 2)
    words = None
    if before.state.turn == last.state.turn and all(each.label.public is None for each in steps):
        moves = [each.move for each in steps]
        words = step.game.one_action(before.state.copy(), moves, step.state.copy())
    return (len(steps), words and str(words)) if words or step.joined else (1, None)


def action_ending_at(position: Position) -> tuple[list[Position], str | None]:
    unknown, step = [], position
    while step not in _actions:
        unknown.append(step)
        if not step.parent:
            break
        step = step.parent
    for step in reversed(unknown):
        _actions[step] = _action_so_far(step)
    count, words = _actions[position]
    return _last_steps(position, count), words


def action_entry(position: Position, viewer: int | None) -> Entry:
    """One line for all that a person thinks of as one action, up to this step of it."""
    steps, words = action_ending_at(position)
    entries = [log_entry(step, viewer) for step in steps]
    if len(steps) == 1:
        return entries[0]
    first, second, *rest = (step.label.seen_by(viewer) for step in steps)
    words = words or f"{first}, then {counted(len(rest) + 1, 'more step') if rest else second}"
    return {
        **entries[0],
        "id": position.id,
        "text": f"{seat_name(position.label.seat or 0)}: {words}",
        "lines": [line for entry in entries for line in entry["lines"]],
        "note": "\n".join(entry["note"] for entry in entries if entry["note"]),
        "steps": entries,
    }


def log(play: Playthrough, viewer: int | None, most: int = LOG_PAGE) -> list[Entry]:
    """The last `most` actions."""
    entries: list[Entry] = []
    position: Position | None = play.here
    while position and len(entries) < most:
        entries.append(action_entry(position, viewer))
        position = action_ending_at(position)[0][0].parent
    return entries[::-1]


def _first_action(stretch: list[Position]) -> Position:
    for last, step in zip(stretch, stretch[1:], strict=False):
        if len(action_ending_at(step)[0]) == 1:
            return last
    return stretch[-1]


def branches(play: Playthrough, viewer: int | None) -> list[dict[str, Any]]:
    """The tree, depth first, with each unbranched stretch as one row."""
    on_line = {position.id for position in play.history}
    rows: list[dict[str, Any]] = []
    waiting: list[tuple[Position, int | None]] = [(play.positions[0], None)]
    while waiting:
        first, parent = waiting.pop()
        stretch = [first]
        while len(stretch[-1].children) == 1:
            stretch.append(stretch[-1].children[0])
        last = stretch[-1]
        notes = [{"id": at.id, "turn": at.state.turn, "note": note} for at in stretch if (note := at.note_for(viewer))]
        rows.append(
            {**log_entry(first, viewer), "text": action_entry(_first_action(stretch), viewer)["text"]}
            | {"parent": parent, "ids": [position.id for position in stretch], "ending": str(last.state.outcome or "")}
            | {"taken": first.id in on_line, "here": play.here in stretch}
            | {"notes": notes}
        )
        waiting += [(child, len(rows) - 1) for child in reversed(last.children)]
    return rows
