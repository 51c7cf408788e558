"""An observer of free play: what each seat could take, took and was dealt."""

from collections import Counter
from collections.abc import Sequence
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
    """By seat: those that it had the choice of, was dealt, or drew from its own deck; and its pairs of `passed`.

    One that it had, by any of those ways, is paired with itself. Where there are `plays`, to have the choice of one is to be
    able to play it.
    """
    on_view: list[set[str]]
    """By seat: those that lay there to be taken, or that it held, even if it could not pay."""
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
        self.held: Holdings = []
        self.at_first: Holdings = []

    def _note_choice(self, state: Any, moves: Sequence[Move], move: Move) -> None:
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

    def _note_gains(self, more: Holdings, less: Holdings, dealt: Any) -> None:
        for seat, (one, other) in enumerate(zip(more, less, strict=True)):
            got = dealt & (one - other).keys()
            self.found.on_view[seat] |= got
            self.found.met[seat].update(() if self.having.plays else got, zip(got, got, strict=True))

    def _note_draws(self, state: Any) -> None:
        """Of what the seats began with."""
        having = self.having
        self._note_gains(self.at_first, having.held(self.game, state, having.own_decks), having.dealt)

    def play(self, state: Any, move: Move, dealer: Dealer) -> None:
        having = self.having
        if not self.held and having.dealt:
            self.held = self.at_first = having.held(self.game, state)
            self._note_draws(state)
        moves = legal_moves(self.game, state) if self.notes_moves or having.plays or having.is_chosen else ()
        if self.notes_moves:
            named = map(having.names.in_move, moves)
            self.found.playable.update((verb, name) for verb, names in named for name in names[:1])
        if having.plays:
            for rows in map(having.played_by, moves):
                self.found.met[state.seat].update(self.found.on_view[state.seat].intersection(rows))
        if having.is_chosen:
            self._note_choice(state, moves, move)
        if having.is_dealt_in_play:
            piles, noting = having.in_piles(state), Noting(dealer, having.names)
            self.game.play(state, move, noting)
            before, self.held = self.held, having.held(self.game, state)
            self._note_gains(self.held, before, {*noting.given, *(piles - having.in_piles(state))})
        else:
            self.game.play(state, move, dealer)
        if having.own_decks and having.dealt:
            self._note_draws(state)

    def report(self, _state: Any) -> Takings:
        return self.found
