"""An observer of free play: what each seat could take, took and was dealt."""

from collections import Counter
from itertools import product
from typing import Any, NamedTuple

from designkit.lab.balance.having import Holdings, Noting
from designkit.rules.dealer import Dealer
from designkit.rules.game import Move
from designkit.rules.referee import legal_moves

TALLIED, MOVES_NOTED = 400, 64
"""Games enough to know how often each is chosen, and whether it can be played."""


class Takings(NamedTuple):
    met: list[set[Any]]
    """By seat: those that it had the choice of, was dealt, or had in its own deck; and its pairs of `passed`.

    One that it had, by any of those ways, is paired with itself.
    """
    on_view: list[set[str]]
    """By seat: those that lay there to be taken, even if it could not pay."""
    offered: Counter[str]
    taken: Counter[str]
    passed: Counter[tuple[str, str]]
    """The times that the first was on offer, and the second was taken."""
    playable: set[tuple[str, str]]
    """Each verb with each dealt row that a move on offer named. It is noted only in the first games."""


class Tally:
    def __init__(self, match: Any, number: int) -> None:
        self.game, self.having, self.is_counting = match.game, match.having, number < TALLIED
        seats = range(self.game.players)
        self.found = Takings([set() for _ in seats], [set() for _ in seats], Counter(), Counter(), Counter(), set())
        self.notes_moves = bool(self.having.dealt) and number < MOVES_NOTED
        self.held: Holdings | None = None

    def _note_choice(self, state: Any, move: Move) -> None:
        moves = legal_moves(self.game, state)
        taken = set(self.having.taken_by(self.game, state, move))
        offered = self.having.offered(self.game, state, moves) if len(moves) > 1 else set()
        # What it is bound to take is no choice.
        self.found.on_view[state.seat] |= self.having.on_view(state, moves) - (taken - offered)
        if offered:
            taken &= offered
            self.found.met[state.seat].update(offered, product(offered, taken))
            if self.is_counting:
                self.found.offered.update(offered)
                self.found.taken.update(taken)
                self.found.passed.update(product(offered, taken))

    def _note_deal(self, state: Any, dealt: Any) -> None:
        before, self.held = self.held, self.having.held(self.game, state)
        for seat, held in enumerate(self.held):
            got = dealt & (held - before[seat] if before else held).keys()
            self.found.met[seat].update(got, zip(got, got, strict=True))

    def play(self, state: Any, move: Move, dealer: Dealer) -> None:
        having = self.having
        if self.held is None and having.dealt:
            self._note_deal(state, having.dealt)
        if self.notes_moves:
            named = map(having.names.in_move, legal_moves(self.game, state))
            self.found.playable.update((verb, name) for verb, names in named for name in names[:1])
        if having.is_chosen:
            self._note_choice(state, move)
        if not having.is_dealt_in_play:
            self.game.play(state, move, dealer)
            return
        piles, noting = having.in_piles(state), Noting(dealer, having.names)
        self.game.play(state, move, noting)
        self._note_deal(state, {*noting.given, *(piles - having.in_piles(state))})

    def report(self, _state: Any) -> Takings:
        return self.found
