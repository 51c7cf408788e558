"""What the rules say of laying a card from a hand on a seat's own piles: where it goes, what it may follow, what that scores.

They are asked in a made-up position, so nothing is assumed of suits, ranks or which way a pile runs.
"""

import contextlib
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from designkit.base.cache import Answers
from designkit.bots.values.stepping import Extreme
from designkit.bots.values.things import word
from designkit.rules.dealer import in_order
from designkit.rules.game import Game
from designkit.rules.knowledge import play_in_imagination
from designkit.rules.parts import parts_of
from designkit.rules.sampling import sample_positions
from designkit.rules.secrets import things_in
from designkit.rules.state import State

Pile = tuple[Any, ...]
_GAMES, _STEPS = 4, 40


class Laid(NamedTuple):
    at: int
    """Which of the seat's piles."""
    item: Hashable
    """What the rules put there: the card, or perhaps only its number."""


class Laying:
    """`built` is the field of the seats' own piles."""

    def __init__(self, game: Game, hands: str, built: str, decks: tuple[str, ...]) -> None:
        self.game, self.hands, self.built = game, hands, built
        self.cards: dict[Laid, Any] = {}
        self.laid, self.follows, self.score = Answers(self._laid), Answers(self._follows), Answers(self._score)
        self._blank: Any = next(filter(self._allows_laying, sample_positions(game, _GAMES, _STEPS)), None)
        self.keys = [key for key, _ in self._own_piles(self._blank)] if self._blank else []
        """Of a seat's piles."""
        self.start = self._standing(self._blank) if self._blank else 0.0
        for state in sample_positions(game, _GAMES, _STEPS):
            held = [hand for _, hand in parts_of(getattr(state, hands)) or ()]
            for pile in held + [getattr(state, name) for name in decks]:
                for card in things_in(pile):
                    self.laid[card]
        self.known = frozenset(self.cards)
        """Fixed, so that how a position is read does not depend on what has been met before."""
        self.items = [
            sorted((item for at, item in self.cards if at == each), key=word) for each in range(len(self.keys))
        ]
        self.room = Answers[Any, int](lambda top: sum(self.follows[*top, item] for item in self.items[top[0]]))
        """How many kinds of card may follow one."""

    def _own_piles(self, state: State) -> list[tuple[Any, Any]]:
        return parts_of(getattr(state, self.built)[state.seat]) or []

    def _allows_laying(self, state: State) -> bool:
        is_blank = state.outcome is None and not any(pile for _, pile in self._own_piles(state))
        return is_blank and any(self._ways(state))

    def _ways(self, state: State) -> Iterator[Laid]:
        """That the moves on offer have of adding one thing to the mover's piles."""
        with contextlib.suppress(Exception):  # The rules need not allow for a position that is made up.
            for move in in_order(self.game.moves(state)):
                play_in_imagination(self.game)(after := state.copy(), move, Extreme(False))
                piles = getattr(after, self.built)[state.seat]
                for at, (key, before) in enumerate(self._own_piles(state)):
                    if len(piles[key]) == len(before) + 1:
                        yield Laid(at, piles[key][-1])

    def _with(self, at: int, pile: Pile) -> Any:
        """The blank position with one pile. It shares all else, so it must not be changed."""
        state, seat = object.__new__(type(self._blank)), self._blank.seat
        built = getattr(self._blank, self.built).copy()
        built[seat] = built[seat].copy()
        built[seat][self.keys[at]] = list(pile)
        vars(state).update(vars(self._blank), **{self.built: built})
        return state

    def _ways_with(self, at: int, pile: Pile, card: Any) -> set[Laid]:
        hands = getattr(state := self._with(at, pile).copy(), self.hands)
        hands[state.seat] = type(hands[state.seat])([card])
        return set(self._ways(state))

    def _laid(self, card: Any) -> Laid | None:
        """None for a card that cannot begin a pile, or that may go on several."""
        ways = self._ways_with(0, (), card) if self._blank else set()
        if len(ways) != 1:
            return None
        self.cards.setdefault(laid := ways.pop(), card)
        return laid

    def _follows(self, pair: tuple[int, Hashable, Hashable]) -> bool:
        at, top, item = pair
        return Laid(at, item) in self._ways_with(at, (top,), self.cards[Laid(at, item)])

    def _score(self, place: tuple[int, Pile]) -> float:
        """What the pile adds to `standing`."""
        at, pile = place
        with contextlib.suppress(Exception):  # It may be longer than the rules allow.
            return self._standing(self._with(at, pile)) - self.start
        return self.score[at, pile[:-1]] if pile else 0.0

    def _standing(self, state: State) -> float:
        return self.game.standing(state)[state.seat]  # type: ignore[index]


laying_of = lru_cache(maxsize=16)(Laying)
