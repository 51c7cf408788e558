"""How a seat comes by a table's rows. Declarations say whose each field is, and play shows how rows get there."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from designkit.lab.balance.display import Display
from designkit.lab.balance.names import Names
from designkit.rules.dealer import Dealer
from designkit.rules.flow import Phase
from designkit.rules.game import Game, Move
from designkit.rules.parts import parts_of
from designkit.rules.sampling import sample_dealer
from designkit.rules.state import State

Holdings = list[Counter[str]]
"""What each seat has."""


class Noting(Dealer):
    """Notes each row that chance gives, with all that it could have given."""

    def __init__(self, dealer: Dealer, names: Names) -> None:
        self.dealer, self.names, self.announce = dealer, names, dealer.announce  # type: ignore[method-assign]
        self.given: dict[str, list[Any]] = {}

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        index = self.dealer.pick(verb, options, weights)
        if name := self.names.of_piece(options[index]):
            self.given[name] = max(self.given.get(name, []), list(options), key=len)
        return index


class Auction(NamedTuple):
    """A phase that goes "until one is left", and where the row lies that the one who is left gets."""

    phase: Phase
    field: str
    place: int

    def lot(self, names: Names, state: State) -> tuple[str, ...]:
        """Empty unless the seat to move is bidding."""
        rows = names.within(getattr(state, self.field)) if is_bidding(self.phase, state) else ()
        return (rows[self.place],) if rows else ()


def is_bidding(phase: Phase, state: Any) -> bool:
    return state.phase == phase.name and [name for name, _, _ in state.steps] == [phase.name]


@dataclass(frozen=True)
class Having:
    names: Names
    own: tuple[str, ...] = ()
    """The fields in which a seat has them. A pack that is passed round is not one."""
    piles: tuple[str, ...] = ()
    """The hidden fields that are nobody's."""
    own_decks: tuple[str, ...] = ()
    """Those of `own` that are face down. A row that lies there has not come up yet."""
    verbs: tuple[tuple[str, int], ...] = ()
    """Of the moves that take one, each with its place among the rows that the move names; or -1, if it names none."""
    auctions: tuple[Auction, ...] = ()
    display: Display = Display()  # noqa: RUF009
    uses: tuple[str, ...] = ()
    """Of the moves that put one to use and leave it with its owner."""
    plays: tuple[str, ...] = ()
    """Where rows are only dealt: the verbs that are allowed for just some of those that a seat holds, as when they cost."""
    dealt: frozenset[str] = frozenset()
    """Those that a seat can be dealt, or has in its own deck."""
    starting: frozenset[str] = frozenset()
    is_dealt_in_play: bool = False
    otherwise: frozenset[str] = frozenset()
    """Those that come mostly by neither choice nor deal, as a token or a curse does."""
    has_choices: bool = True
    question: str = ""
    """What to declare, if it cannot be told what having one is."""

    @property
    def is_chosen(self) -> bool:
        return bool(self.verbs or self.auctions)

    @cached_property
    def restocked(self) -> frozenset[str]:
        """Those that come to a face-up row from a deck."""
        return frozenset[str]().union(*self.display.decks)

    def held(self, game: Game, state: State, fields: tuple[str, ...] | None = None) -> Holdings:
        held = [Counter[str]() for _ in range(game.players)]
        for field in self.own if fields is None else fields:
            for seat, part in parts_of(getattr(state, field)) or ():
                if seat in range(game.players):
                    held[seat].update(self.names.within(part))
        return held

    def shared_piles(self, state: State) -> list[Any]:
        return [pile for field in self.piles for pile in self.names.piles_in(getattr(state, field))]

    def in_piles(self, state: State) -> Counter[str]:
        return Counter(name for field in self.piles for name in self.names.within(getattr(state, field)))

    def lot(self, state: State) -> tuple[str, ...]:
        return next(filter(None, (auction.lot(self.names, state) for auction in self.auctions)), ())

    def taken_by(self, game: Game, state: State, move: Move) -> tuple[str, ...]:
        """To bid for one counts as taking it."""
        for auction in self.auctions:
            if lot := auction.lot(self.names, state):
                return () if move in (auction.phase.passing, (auction.phase.passing,)) else lot
        verb, named = self.names.in_move(move)
        if named:
            return tuple(name for place, name in enumerate(named) if (verb, place) in self.verbs)
        if (verb, -1) not in self.verbs:
            return ()
        game.play(after := state.copy(), move, sample_dealer())
        return tuple(self.held(game, after)[state.seat] - self.held(game, state)[state.seat])

    def offered(self, game: Game, state: State, moves: Sequence[Move]) -> set[str]:
        """Those that the seat may take or leave."""
        takes = [self.taken_by(game, state, move) for move in moves]
        return set[str]().union(*takes) - set(takes[0]).intersection(*takes)

    def on_view(self, state: State, moves: Sequence[Move]) -> set[str]:
        return {*self.lot(state), *self.display.rows(self.names, state, moves)}

    def used_by(self, move: Move) -> tuple[str, ...]:
        verb, named = self.names.in_move(move)
        return named if verb in self.uses else ()

    def played_by(self, move: Move) -> tuple[str, ...]:
        verb, named = self.names.in_move(move)
        return named[:1] if verb in self.plays else ()
