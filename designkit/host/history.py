"""A playthrough's log and branches, as the table shows them to one viewer."""

from typing import Any

from designkit.draw.palette import seat_colour
from designkit.play.playthrough import Playthrough, Position

_LOG_STEPS = 120


def log_entry(position: Position, viewer: int | None) -> dict[str, Any]:
    seat = position.label.seat if position.label.is_move else None
    return {
        "id": position.id,
        "turn": (position.parent or position).state.turn,
        "text": position.label.told_to(viewer),
        "colour": None if seat is None else seat_colour(seat),
        "lines": [words for line in position.lines if (words := line.told_to(viewer))],
        "note": position.note,
    }


def log(play: Playthrough, viewer: int | None) -> list[dict[str, Any]]:
    return [log_entry(position, viewer) for position in play.history[-_LOG_STEPS:]]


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
        rows.append(
            log_entry(first, viewer)
            | {"parent": parent, "ids": [position.id for position in stretch], "ending": str(last.state.outcome or "")}
            | {"taken": first.id in on_line, "here": play.here in stretch}
        )
        waiting += [(child, len(rows) - 1) for child in reversed(last.children)]
    return rows
