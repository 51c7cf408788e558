"""Finding from trial games the piles that seats build from their hands, where `standing` is the sum of those piles."""

import contextlib
from collections.abc import Mapping
from itertools import pairwise
from math import isclose
from typing import Any

from designkit.bots.values.laying import Laid, Laying, laying_of
from designkit.bots.values.outline import ORDER, Outline
from designkit.bots.values.prospects import PILES
from designkit.bots.values.things import word
from designkit.rules.game import Game, overrides
from designkit.rules.parts import parts_of
from designkit.rules.secrets import is_piles, things_in
from designkit.rules.state import State

_MOST_PILES = 12


def _explains(laying: Laying, state: State) -> bool:
    """Whether every card in hand has its pile, and the piles are in order and make up the whole of `standing`."""
    for seat, standing in enumerate(laying.game.standing(state) or ()):
        piles = [(at, tuple(getattr(state, laying.built)[seat][key])) for at, key in enumerate(laying.keys)]
        if not (
            all(laying.laid[card] for card in things_in(getattr(state, laying.hands)[seat]))
            and all(laying.follows[at, top, item] for at, pile in piles for top, item in pairwise(pile))
            and isclose(laying.start + sum(laying.score[pile] for pile in piles), standing, abs_tol=1e-6)
        ):
            return False
    return True


def _holds_such_cards(laying: Laying, values: list[Any]) -> bool:
    """In one pile, or in one for each of a seat's."""
    items: list[tuple[int, Any]] = []
    with contextlib.suppress(LookupError, TypeError):
        for value in values:
            piles = [value[key] for key in laying.keys] if is_piles(value) else [value]
            items += [(at, item) for at, pile in enumerate(piles) for item in pile[:]]
        cards = set(laying.laid)
        return bool(items) and all(Laid(at, item) in laying.cards or item in cards for at, item in items)
    return False


def with_built_piles(game: Game, outline: Outline, states: list[State], decks: Mapping[str, list[str]]) -> Outline:
    """`decks` has, for each field of hands, the fields that they are drawn from."""
    known = {name: list(each) for name, each in outline.fields.items() if name not in outline.opaque}
    plans = [(hands, built) for hands in decks for built in known if known[built] == [ORDER, ORDER]]
    for hands, built in plans if overrides(game, "standing") else ():
        parts = [part for state in states for _, part in parts_of(getattr(state, built)) or ()]
        with contextlib.suppress(Exception):  # The piles or the cards are of some other shape.
            if not all(is_piles(part) and 1 < len(part) <= _MOST_PILES for part in parts):
                continue
            laying = laying_of(game, hands, built, tuple(decks[hands]))
            if any(laying.score[at, (item,)] for at, item in laying.cards) and all(
                _explains(laying, s) for s in states
            ):
                piles = [
                    name
                    for name in known
                    if known[name] == [ORDER] and _holds_such_cards(laying, [getattr(s, name) for s in states])
                ]
                plan = {"hands": hands, "decks": decks[hands], "built": built, "piles": piles}
                return outline._replace(prospects=plan, families={PILES: list(map(word, laying.keys))}, indexed={})
    return outline
