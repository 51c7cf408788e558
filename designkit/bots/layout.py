"""The shape of a game's state, and which of its secrets a seat can still count, found once from trial games."""

from collections import defaultdict
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from designkit.bots.facts import TableFacts
from designkit.rules.declarations import source_of
from designkit.rules.game import Game, has_secrets, overrides
from designkit.rules.parts import parts_of
from designkit.rules.redeal import plan_for
from designkit.rules.sampling import sample_positions
from designkit.rules.secrets import has_entry_a_seat, is_counts, is_piles, seat_fields
from designkit.rules.state import fields_in

_GAMES, _STEPS, _MOST_SQUARES = 3, 80, 400


class Field(NamedTuple):
    name: str
    by_seat: bool
    is_board: bool
    """It always has the same places, so which place a thing is in matters."""
    secrecy: str
    """ "open"; "hidden" from all; "private" to each seat; or "outward", for all but that seat."""
    pool: str | None
    """The field whose contents, with the unseen parts of this one, can be worked out by counting; if any."""
    is_own_pile: bool
    """Each seat has a pile in it, whose contents that seat knows."""


class Layout(NamedTuple):
    fields: list[Field]
    table_facts: TableFacts
    has_features: bool
    has_secrets: bool
    needs_redeal: bool
    """Whether it must be read from a redealt copy, since the declarations do not say how to count some secret."""


def _shape(value: Any) -> Any:
    is_sized = isinstance(value, list | dict) and 0 < len(value) <= _MOST_SQUARES
    return (frozenset(value) if isinstance(value, dict) else len(value)) if is_sized else None


def _is_plain(secret: Any) -> bool:
    """A tuple or a dict might be one card or a hand, and counting it the wrong way would show what it holds."""
    return isinstance(secret, list | set | str | int | Enum | None) or is_counts(secret)


@lru_cache(maxsize=16)
def layout_of(game: Game) -> Layout:
    shapes: dict[str, set[Any]] = defaultdict(set)
    seated: set[str] = set()
    is_countable = True
    for at, state in enumerate(sample_positions(game, _GAMES, _STEPS)):
        if not at:
            first, seated = state.copy(), seat_fields(game, state)
        for name, value in fields_in(state).items():
            parts = [part for _, part in parts_of(value) or ()] if name in seated else [value]
            shapes[name].update(map(_shape, parts))
            if (each := state._declared.get(name)) and each.kind in ("hidden", "private"):
                is_countable &= all(map(_is_plain, parts))
    if not shapes:
        return Layout([], TableFacts(game), overrides(game, "features"), has_secrets(game), True)
    declared, fields = first._declared, []
    guessed = plan_for(game, first).guessed if first._keeps_secrets else []
    for name in [name for name in shapes if name not in ("seat", "turn", "outcome")]:
        each = declared.get(name)
        secrecy = "open" if each is None or not each.is_secret else "hidden" if each.kind == "hidden" else "private"
        secrecy = "outward" if each and each.seen_by == "others" else secrecy
        pool = None
        if each and each.is_secret and each.kind != "sealed":
            source = source_of(declared, name) or name
            pool = None if source in guessed or declared[source].among else source
        value = getattr(first, name, ())
        by_seat = name in seated or (secrecy == "hidden" and is_piles(value) and has_entry_a_seat(value, game.players))
        is_board = secrecy == "open" and len(shapes[name]) == 1 and None not in shapes[name]
        is_known = secrecy != "outward" and (secrecy != "hidden" or pool is not None)
        is_own_pile = by_seat and is_known and is_piles(value) and has_entry_a_seat(value, game.players)
        fields.append(Field(name, by_seat, is_board, secrecy, pool, is_own_pile))
    return Layout(
        fields,
        TableFacts(game),
        overrides(game, "features"),
        has_secrets(game, first),
        game._has_own_redeal or not is_countable,
    )
