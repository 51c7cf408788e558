"""The next random draw, found by trying the moves on offer, so that a designer can choose what it gives."""

import contextlib
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from designkit.base.words import listed, plain, spoken
from designkit.rules.chance import stream
from designkit.rules.dealer import Draw, ScriptedDealer
from designkit.rules.game import Game, Move
from designkit.rules.referee import legal_moves
from designkit.rules.state import State

_MOST_MOVES, _MOST_STEPS, _MOST_VALUES = 200, 40, 1000
_NOUNS = {"rolled": "The die that is rolled", "drew": "The first thing drawn", "got": "The first random choice"}


class Coming(NamedTuple):
    values: list[Any]
    """All that it can give, whichever move is made."""
    about: str


class _Lookout(ScriptedDealer):
    purpose = ""
    """The first event after the first draw, which is the rules' own name for it."""

    def announce(self, kind: str, /, seat: int | None = None, **details: Any) -> None:
        self.purpose = self.purpose or (kind if self.draws else "")


class _Found(NamedTuple):
    move: Move
    draw: Draw
    purpose: str
    at_once: bool


def _first_draws(game: Game, state: State) -> Iterator[_Found]:
    moves = legal_moves(game, state.copy())[:_MOST_MOVES]
    for number, move in enumerate(moves):
        trial, dealer, rng, next_move = state.copy(), _Lookout(stream(b"ahead", 0, 0)), Random(number), move
        with contextlib.suppress(Exception):  # A fault in the rules is reported when the move is really made.
            for step in range(_MOST_STEPS):
                game.play(trial, next_move, dealer)
                if dealer.draws:
                    yield _Found(move, dealer.draws[0], dealer.purpose, step == 0)
                    break
                next_move = rng.choice(legal_moves(game, trial))  # A finished game has none.


def what_may_come(game: Game, state: State) -> Coming:
    found = sorted(_first_draws(game, state), key=lambda each: not each.at_once)
    if not found:
        return Coming([], "Nothing is left to chance in the next few moves.")
    distinct = {repr(value): value for each in found for value in each.draw.options}.values()
    values = sorted(distinct, key=lambda value: (len(text := plain(value)) * text.isdigit(), text))
    labels = [f"“{game.label(state, each.move)}”" for each in found if each.at_once]
    when = f"on {listed(labels, 'or', most=2)}" if labels else "in a later move"
    purposes = listed(dict.fromkeys(f"“{spoken(each.purpose)}”" for each in found if each.purpose), "or", most=3)
    about = f"{_NOUNS.get(found[0].draw.verb, 'The first draw')} {when}{f', for {purposes}' * bool(purposes)}."
    if len(values) > _MOST_VALUES:
        about += f" The first {_MOST_VALUES:,} of {len(values):,} values are listed; play.force() takes any."
    return Coming(values[:_MOST_VALUES], about)
