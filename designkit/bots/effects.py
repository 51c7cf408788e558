"""What a move does, with middling luck, as codes for a learned bot."""

from collections.abc import Hashable, Sequence
from typing import Any

from designkit.bots.facts import piece_in
from designkit.bots.playouts import standing_leads
from designkit.bots.reading import Place, Reader, rounded
from designkit.rules.chance import BITS
from designkit.rules.dealer import Dealer, pick_with
from designkit.rules.game import Move
from designkit.rules.parts import fields_of, is_record
from designkit.rules.referee import legal_moves
from designkit.rules.secrets import is_counts
from designkit.rules.state import State, frozen

_GOLDEN, _MOST_FOLLOW_UPS, _MOST_PIECES = 0.381966, 6, 8
WINS, LOSES, GAIN_IN_LEAD = "it wins", "it loses", "the gain in its lead"


class _Middling(Dealer):
    """One sample of luck would be noise, so a move's first draw always gives the middle one of its results."""

    draws = 0

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        self.draws += 1
        # A rule that rolls again until it gets some result must get it in the end.
        return pick_with(int((0.5 + (self.draws - 1) * _GOLDEN) % 1 * 2**BITS), len(options), weights)


def _things_within(holder: Any) -> dict[str, int]:
    """How much is in the lists that its parts are, or that they have as fields."""
    parts = list(holder.values()) if isinstance(holder, dict) else holder
    if not parts or type(parts[0]) in (int, str):
        return {}
    if type(parts[0]) is list:
        return {"things": sum(len(part) for part in parts if type(part) is list)}
    fields = fields_of(parts[0]) if is_record(type(parts[0])) else {}
    names = [name for name, value in fields.items() if type(value) is list]
    return {name: sum(len(getattr(part, name, None) or ()) for part in parts) for name in names}


def _pieces_moved(place: Place, old: list[Any], new: list[Any], codes: list[int]) -> None:
    """Which records leave a pile, and which join it. One that only shifts or turns over does neither."""
    piece = place.reader.piece_of if isinstance((old or new)[0], Hashable) else piece_in
    arrivals, gone = list(new), []
    try:
        pieces = list(map(piece, new))
        for each in old:
            if (sought := piece(each)) in pieces:
                del arrivals[at := pieces.index(sought)], pieces[at]
            else:
                gone.append(each)
    except TypeError:  # A tuple with a list in it.
        return
    for name, things in (("what leaves {}", gone), ("what joins {}", arrivals)):
        if 0 < len(things) <= _MOST_PIECES:
            place.within(name).read(things, codes)


def _change(place: Place, old: Any, new: Any, codes: list[int]) -> None:
    kind = type(new)
    if kind in (int, float) and type(old) in (int, float):
        codes += place.changes["the change in", rounded(new - old)], place.changes["the new", rounded(new)]
    elif is_counts(new) and is_counts(old):
        codes.append(place.changes["the change in the total of", sum(new.values()) - sum(old.values())])
        codes.append(place.changes["the most of a kind left in", max(new.values(), default=0)])
        codes.append(place.changes["the kinds left in", sum(map(bool, new.values()))])
    elif kind in (list, dict, set) and type(old) is kind:
        codes.append(place.changes["the change in the size of", len(new) - len(old)])
        if type(new) is list and type(old) is list and (old or new) and is_record(type((old or new)[0])):
            _pieces_moved(place, old, new, codes)
        if kind is not set:
            before, after = _things_within(old), _things_within(new)
            for name in dict.fromkeys([*before, *after]):
                codes.append(place.changes[f"the change in the {name} in", after.get(name, 0) - before.get(name, 0)])
    elif kind in (str, bool, type(None)):
        codes.append(place.within("afterwards, {}").values[new])


def _differs(old: Any, new: Any) -> bool:
    try:
        return bool(old != new)
    except ValueError:  # An array.
        return frozen(old) != frozen(new)


def lead_of(reader: Reader, state: State, seat: int) -> float | None:
    ahead = standing_leads(reader.game, state)
    return ahead[seat] if ahead else None


def _tried(reader: Reader, state: State, move: Move) -> tuple[State, bool]:
    """The position after, and whether it is certain."""
    after, dealer = state.copy(), _Middling()
    reader.game.play(after, move, dealer)
    return after, not dealer.draws


def _add_changes(reader: Reader, state: State, after: State, codes: list[int]) -> None:
    seat, fields, changed = state.seat, vars(state), vars(after)
    for field, own, rival, _, _ in reader.sides[seat]:
        old, new = fields.get(field.name), changed.get(field.name)
        if not _differs(old, new):
            continue
        if not field.by_seat or type(old) is not list or type(new) is not list:
            _change(own, old, new, codes)
            continue
        for holder, (was, now) in enumerate(zip(old, new, strict=False)):
            if _differs(was, now):
                _change(own if holder == seat else rival, was, now, codes)


def add_effects(
    reader: Reader, state: State, moves: Sequence[Move], codes: list[list[int]], lead: float | None
) -> None:
    """`state` must hold no secret, since the moves are tried on it."""
    seat, flags, amounts = state.seat, reader.flags, reader.amounts
    for move, found in zip(moves, codes, strict=True):
        after, is_certain = _tried(reader, state, move)
        _add_changes(reader, state, after, found)
        reached, next_moves = [after], () if after.outcome else legal_moves(reader.game, after)
        if not is_certain:
            found.append(flags["it leads to a random draw"])
        elif after.outcome is not None:
            winners = after.outcome.winners
            found.append(flags[WINS if seat in winners else LOSES if winners else "it ends the game"])
        else:
            found.append(
                amounts[f"the moves that {'it' if after.seat == seat else 'a rival'} then has", len(next_moves)]
            )
            if (
                lead is not None
                and (after.seat, after.turn) == (seat, state.turn)
                and len(next_moves) <= _MOST_FOLLOW_UPS
            ):
                reached = [_tried(reader, after, next_move)[0] for next_move in next_moves]
        if lead is not None:  # By its best next move too, if it has one in this turn.
            best = max(lead_of(reader, each, seat) or 0 for each in reached)
            found.append(amounts[GAIN_IN_LEAD, rounded(round(best - lead, 1))])
