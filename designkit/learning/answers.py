"""Finds a move that asks about a secret, where the deals that bots imagine go against the answer."""

import contextlib
from itertools import islice
from typing import Any, NoReturn

from designkit.rules.dealer import SeededDealer, in_order
from designkit.rules.game import Game, Move, has_secrets
from designkit.rules.parts import parts_of, with_parts
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.secrets import differing, is_same, seen_by, unseen_by
from designkit.rules.state import State, copied

_POSITIONS, _STEPS, _TRIED = 240, 60, 50
_COMMON = 0.1
"""A share of all moves. Many games have a rare question, as in a theft that finds nothing, and do not turn on it."""


def _no_luck() -> NoReturn:
    raise LookupError


def _after(game: Game, state: State, move: Move) -> State:
    """It fails on a move that draws on luck, whose result could differ for that reason alone."""
    game.play(after := state.copy(), move, SeededDealer(_no_luck))
    return after


def _part(state: State, name: str, key: Any) -> Any:
    value = getattr(state, name)
    return value if key is None else value[key]


def _goes_against(game: Game, before: State, move: Move, after: State, seat: int, dealer: SeededDealer) -> bool:
    """Whether the move would have shown the seat something else, had the secrets been as it now imagines them."""
    unseen = unseen_by(game, after, seat)
    if not unseen or not all(is_same(_part(before, *place), _part(after, *place)) for place in unseen):
        return False
    game.redeal(imagined := after.copy(), seat, dealer)
    earlier = before.copy()
    for name, key in unseen:
        part = copied(_part(imagined, name, key))
        if key is not None:
            value = getattr(earlier, name)
            part = with_parts(value, [(at, part if at == key else old) for at, old in parts_of(value) or ()])
        setattr(earlier, name, part)
    if move not in game.moves(earlier):
        return False
    return bool(differing(seen_by(game, after, seat), seen_by(game, _after(game, earlier, move), seat)))


def _is_unheeded(game: Game, state: State, move: Move, dealer: SeededDealer) -> bool:
    """An answer is of no use unless a choice follows it."""
    with contextlib.suppress(Exception):  # Luck, or a fault in the rules, which is reported where real play meets it.
        after = _after(game, state, move)
        if after.outcome is None and len(list(game.moves(after))) > 1:
            return any(_goes_against(game, state, move, after, seat, dealer) for seat in range(game.players))
    return False


def unheeded_question(game: Game) -> str:
    """The label of one such move, if they are common in random games; or ""."""
    dealer, questions = sample_dealer(_POSITIONS), list[str]()
    with contextlib.suppress(Exception):
        met = islice(sample_positions(game, _POSITIONS, _STEPS), _POSITIONS) if has_secrets(game) else ()
        positions = dealer.shuffled([state.copy() for state in met if state.outcome is None])[:_TRIED]
        tried = [(state, dealer.choose(in_order(game.moves(state)))) for state in positions]
        questions = [str(game.label(*each)) for each in tried if _is_unheeded(game, *each, dealer)]
    return questions[0] if questions and len(questions) >= _COMMON * len(tried) else ""
