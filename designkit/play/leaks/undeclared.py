"""Signs of a secret that the state does not declare."""

import re
from collections import Counter
from collections.abc import Iterator

from designkit.draw.position import picture_of
from designkit.play.leaks.findings import DECLARE, Leak, things_named
from designkit.play.leaks.lookalikes import tried
from designkit.rules.game import Game, Move, View, overrides
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_positions
from designkit.rules.secrets import differing, is_same
from designkit.rules.state import State

_WORDS = re.compile(r">([^<]+)</text>")


def undeclared_secrets(game: Game, state: State, move: Move) -> Iterator[Leak]:
    """For a game that has no secrets, as far as the toolkit knows."""
    told = f"keeps something from a seat, but nothing in the state is secret, so bots see it all. {DECLARE}"
    if any("secret" in event.details for event in tried(game, state, move)[1].events):
        yield "undeclared secret", f"An event {told}"
    if overrides(game, "board"):
        # The deciding seat's board is the one to ask, since another's may only lack the buttons.
        whole, own = (
            Counter(_WORDS.findall(picture_of(game, state.copy(), View(seat)))) for seat in (None, state.seat)
        )
        if any("Seat" not in words for words in whole - own):
            yield "undeclared secret", f"board() {told}"


def _only_notes_the_move(game: Game, state: State) -> str | None:
    """The one open field in which the move is put by, with no other effect, while the next seat chooses."""
    moves = legal_moves(game, state)
    if len(moves) < 2:
        return None
    one, other = tried(game, state, moves[0])[0], tried(game, state, moves[-1])[0]
    fields = differing(vars(one), vars(other))
    if len(fields) != 1 or fields[0] in state._declared or one.outcome is not None or one.seat == state.seat:
        return None
    is_noted = (things_named(moves[-1]) - things_named(moves[0])) & things_named(getattr(other, fields[0]))
    if not is_noted or legal_moves(game, one) != legal_moves(game, other):
        return None
    for _ in range(game.players - 1):
        if other.outcome is None:
            other = tried(game, other, legal_moves(game, other)[-1])[0]
    is_wiped = is_same(getattr(other, fields[0]), getattr(state, fields[0], None))
    return fields[0] if is_wiped or other.outcome is not None else None


def undeclared_choices(game: Game) -> Iterator[Leak]:
    """Choices that are written as if made at once, with nothing to say whether they are secret."""
    if game.players == 1 or any(overrides(game, method) for method in ("public_label", "redeal", "board")):
        return
    for state in sample_positions(game, 1, 12):
        if state.turn < game.max_turns - game.players and (name := _only_notes_the_move(game, state)):
            yield (
                "undeclared secret",
                f"state.{name} holds one seat's choice, for every seat and bot to see, while the next chooses. If "
                "they choose at once, use dk.sealed() and dk.seal(). If not, say so with a public_label() that "
                "returns the label.",
            )
            return
