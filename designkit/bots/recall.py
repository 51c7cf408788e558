"""What a seat sees and has seen, as numbers that are the same in any process. A solved bot looks its moves up by them."""

import enum
import marshal
from collections.abc import Container, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from designkit.rules.dealer import Event
from designkit.rules.game import Game, Move, overrides
from designkit.rules.parts import fields_of, is_record, parts_of
from designkit.rules.sealing import picks_in, revealed
from designkit.rules.secret_moves import may_be_secret, public_wording
from designkit.rules.secrets import Hidden, seen_by
from designkit.rules.state import State


class Step(NamedTuple):
    """One move of a game, or with nothing `before` it, the set-up."""

    before: State | None
    move: Move
    after: State
    events: Sequence[Event]


def text_of(value: Any) -> str:
    """The same for equal data, whatever order its sets and dicts are in."""
    try:
        marshal.dumps(value)  # It takes only the built-in types, whose repr says all that there is to them.
        if "{" not in (text := repr(value)):
            return text
    except ValueError:
        pass
    if type(value) is Hidden:
        return f"?{value.size}{text_of(value.known) if value.known else ''}"
    if isinstance(value, str | enum.Enum):
        return repr(value)
    if isinstance(value, dict) or is_record(type(value)):
        pairs = (value if isinstance(value, dict) else fields_of(value)).items()
        return "{" + ",".join(sorted(f"{text_of(key)}:{text_of(part)}" for key, part in pairs)) + "}"
    if isinstance(value, set | frozenset):
        return "{" + ",".join(sorted(map(text_of, value))) + "}"
    if (parts := parts_of(value)) is not None:
        return "[" + ",".join([text_of(part) for _, part in parts]) + "]"
    if hasattr(value, "tolist"):
        return text_of(value.tolist())
    return text_of(vars(value)) if hasattr(value, "__dict__") and not callable(value) else repr(value)


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode("utf-8", "replace"), digest_size=8).digest())


def position_text(state: State, with_turn: bool) -> str:
    fields = list(vars(state).values())
    if not with_turn:
        del fields[list(vars(state)).index("turn")]
    return text_of(fields)


def view_key(game: Game, state: State, seat: int, moves: Sequence[Move], with_turn: bool) -> int:
    """Of a game with secrets. The deciding seat also sees which `moves` it has."""
    seen = seen_by(game, state, seat)
    if not with_turn:
        del seen["turn"]
    offered = sorted(map(text_of, moves)) if seat == state.seat else ""
    return digest(f"{seat}{[text_of(part) for part in seen.values()]}{offered}")


def told_of(game: Game, before: State, move: Move, after: State) -> str | None:
    """What the other seats are told in place of a move; None if they see the move itself."""
    if overrides(game, "public_label"):
        public = game.public_label(before, move)
        return None if public == game.label(before, move) else str(public)
    return public_wording(game, before, move) if may_be_secret(game, before, move, after) else None


def heard(game: Game, step: Step) -> tuple[str, ...]:
    """What each seat learns from a step, apart from the position that it leads to."""
    (before, move, after, events), seats = step, range(game.players)
    said = [""] * game.players
    if before is not None:
        own, public = text_of(move), told_of(game, before, move, after)
        picks = {seat: text_of(pick) for seat, pick in picks_in(before).items()}
        shown = picks and revealed(before, after, picks | {before.seat: own}) or ""
        said = [(own if seat == before.seat or public is None else public) + shown for seat in seats]
    if events:
        said = [
            f"{said[seat]}{[*filter(None, (game.describe(each.seen_by(seat)) for each in events))]}" for seat in seats
        ]
    return tuple(said)


def recalled(earlier: int, news: str, view: int) -> int:
    return digest(f"{earlier} {view} {news}")


def recall_key(game: Game, steps: Sequence[Step], seat: int, fresh_starts: Container[int], with_turn: bool) -> int:
    """All that the seat has seen since set-up, or since the last position in which nothing was secret."""
    key = 0
    for step in steps:
        state = step.after
        view = view_key(game, state, seat, list(game.moves(state)) if seat == state.seat else (), with_turn)
        key = view if view in fresh_starts else recalled(key, heard(game, step)[seat], view)
    return key
