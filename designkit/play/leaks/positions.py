"""Leaks that show when a position is set beside a twin, which should look the same to a seat."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from designkit.base.words import seat_name
from designkit.draw.position import picture_of
from designkit.play.leaks.findings import Leak, field_names
from designkit.rules.game import Game, Move, View, overrides
from designkit.rules.redeal import plan_for
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.secret_usage import SecretUsage
from designkit.rules.secrets import differing
from designkit.rules.state import State

_TRIES, _MOST_LABELS, _SURE_AFTER = 2, 20, 6
Show = Callable[[State], Any]


def _redealt(redeal: Callable[..., None], state: State, seat: int, luck: int) -> State:
    twin = state.copy()
    redeal(twin, seat, sample_dealer(luck))
    return twin


def _blamed(state: State, twin: State, show: Show) -> str:
    """The fields that, each on its own, change what is shown."""
    changed, guilty = differing(vars(state), vars(twin)), []
    for name in changed:
        mixed = state.copy()
        setattr(mixed, name, getattr(twin.copy(), name))
        with contextlib.suppress(Exception):  # Half a redeal may be no position at all.
            if show(mixed) != show(state.copy()):
                guilty.append(name)
    return field_names(guilty or changed)


def _offered(game: Game, state: State) -> list[str]:
    return sorted(map(repr, legal_moves(game, state)))


def _shown(game: Game, state: State, twin: State, move: Move, seat: int, nth: int) -> Iterator[tuple[str, Show, str]]:
    """Each method that the seat hears from, how to call it, and how to mend it."""
    if overrides(game, "board"):  # Boards are slow to draw, so the overlays take turns.
        overlay = (None, *game.overlays)[nth % (1 + len(game.overlays))]
        advice = "Draw a seat's secrets only if view.sees(seat), and move what all have seen to an open field."
        yield "board", partial(picture_of, game, view=View(seat, None, overlay)), advice
    if seat == state.seat:
        moves, advice = legal_moves(game, state)[:_MOST_LABELS], "Word it from what that seat can see."
        yield "prompt", game.prompt, advice
        yield "label", lambda at: [game.label(at, each) for each in moves], advice
    elif move in legal_moves(game, twin):
        if overrides(game, "public_label"):
            yield "public_label", lambda at: game.public_label(at, move), "Word it from what all can see."
        elif game.public_label(state, move) == game.label(state, move):
            advice = "The log shows a move's label to all; write a public_label() for the other seats."
            yield "label", lambda at: game.label(at, move), advice


def leaks_in_a_position(game: Game, state: State, move: Move, seat: int, luck: int) -> Iterator[Leak]:
    twins = (_redealt(game.redeal, state, seat, luck * _TRIES + attempt) for attempt in range(_TRIES))
    if (twin := next((each for each in twins if differing(vars(state), vars(each))), None)) is None:
        return
    if seat == state.seat and _offered(game, twin) != _offered(game, state):
        if game._has_own_redeal:
            yield "redeal", "redeal() changes the moves of the seat that is looking. Leave what it can see."
        else:
            fields = _blamed(state, twin, partial(_offered, game))
            yield "leak in moves", f"moves() depends on a part of {fields} that the deciding seat cannot see."
        return
    for method, show, advice in _shown(game, state, twin, move, seat, luck):
        if show(state.copy()) != show(twin.copy()):
            part = f"a part of {_blamed(state, twin, show)} that it may not know"
            yield f"leak in {method}", f"{method}() shows {seat_name(seat)} {part}. {advice}"


def _left_by_own_redeal(game: Game) -> list[str]:
    """The seats' secrets that the game's `redeal` never changes, though the declarations would."""
    changed, due = set[str](), Counter[str]()
    for luck, state in enumerate(sample_positions(game, 8, 12)):
        seat = (state.seat + luck // 2) % game.players
        changed.update(differing(vars(state), vars(_redealt(game.redeal, state, seat, luck))))
        due.update(differing(vars(state), vars(_redealt(partial(Game.redeal, game), state, seat, luck))))
        changed.update(name for name, each in state._declared.items() if each.kind == "hidden")
    return [name for name, times in due.items() if times >= _SURE_AFTER and name not in changed]


def leaks_in_the_redeal(game: Game, state: State) -> Iterator[Leak]:
    if not state._keeps_secrets:
        return
    if not game._has_own_redeal:
        for name in plan_for(game, state).guessed:
            if pile := SecretUsage(game, type(state)).seems_dealt_from(name):
                told = f"state.{name} comes out of state.{pile}, so bots can tell it from what is left there."
                yield "leak in redeal", f'{told} Declare it with dealt_from="{pile}".'
    elif names := _left_by_own_redeal(game):
        told = f"redeal() never deals {field_names(names)} again, so bots see it."
        yield "leak in redeal", f"{told} Call super().redeal(state, seat, dealer), or remove the method."
