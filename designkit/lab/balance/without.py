"""The same game, but that some seats must do without some rows."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random
from typing import Any, Literal, NamedTuple

from designkit.lab.balance.having import Having
from designkit.lab.balance.restocking import exchange_for, in_places, put
from designkit.rules.dealer import Dealer, Event, in_order
from designkit.rules.game import Game, Move
from designkit.rules.parts import parts_of
from designkit.rules.secrets import things_in
from designkit.rules.state import State, copied


class Lack(NamedTuple):
    game: Game
    having: Having
    names: tuple[str, ...]
    seats: tuple[int, ...]
    lesson: Literal["", "without", "with"] = ""
    """For training, the moves that take them are barred, or one is forced on each seat. In a trial the bot sees to that."""

    def count(self, state: State) -> int:
        held = self.having.held(self.game, state)
        return sum(held[seat][name] for seat in self.seats for name in self.names)

    def is_restocked_for(self, state: State) -> bool:
        return bool(self.having.display.decks) and state.seat in self.seats and not self.lesson

    def put_away(self, state: State, rng: Random) -> None:
        """A side that has no rivals learns to do without them in a game whose rows and decks have others in their place."""
        for name in self.names:
            while exchange := exchange_for(self.having, state, [name], self.names):
                exchange.make(rng)
        for deck in self.having.shared_piles(state):
            self.replace_in(deck, self.others(deck), rng)

    def replace_in(self, pile: Any, others: list[Any], rng: Random) -> None:
        for _ in range(sum(map(self.is_one, things_in(pile))) if others else 0):
            put(pile, list(map(self.is_one, in_places(pile))).index(True), rng.choice(others))

    def is_one(self, piece: Any) -> bool:
        return self.having.names.of_piece(piece) in self.names

    def others(self, pile: Any) -> list[Any]:
        name_of = self.having.names.of_piece
        return [piece for piece in things_in(pile) if name_of(piece) not in (None, *self.names)]


class _Take(Dealer):
    """One try at a move. It repeats the luck of the first, but for the draws in `swaps`, and holds back its events."""

    def __init__(self, dealer: Dealer, lack: Lack, luck: list[int], swaps: dict[Any, Any]) -> None:
        self.dealer, self.lack, self.luck, self.swaps = dealer, lack, luck, swaps
        self.picks, self.events = 0, list[Event]()
        self.suspects: dict[int, tuple[Any, list[Any]]] = {}
        """Each draw that gave one: its pile, and what else it could have given."""

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        at, self.picks = self.picks, self.picks + 1
        if at < len(self.luck) and self.luck[at] < len(options) and (weights is None or weights[self.luck[at]]):
            return self.luck[at]
        index = self.dealer.pick(verb, options, weights)
        self.luck += [index] * (at == len(self.luck))
        return index

    def _swapped(self, piece: Any, rest: Any) -> Any:
        if not self.lack.is_one(piece):
            return piece
        self.suspects[self.picks] = rest, self.lack.others(rest)
        return copied(self.swaps.get(self.picks, piece))

    def draw(self, pile: Any) -> Any:
        return self._swapped(super().draw(pile), pile)

    def choose(self, items: Iterable[Any], weights: Iterable[float] | None = None) -> Any:
        options = in_order(items)
        return self._swapped(super().choose(options, weights), options)

    def announce(self, kind: str, /, seat: int | None = None, **details: Any) -> None:
        self.events.append(Event(kind, seat, details))


def _spare_luck(dealer: Any) -> Random:
    """Seeded by the dealer's next number, which is put back. Later draws then stay in step with those of free play."""
    if not hasattr(dealer, "numbers"):
        return Random(dealer.roll(1000))
    number, numbers = dealer.numbers(), dealer.numbers

    def again() -> int:
        dealer.numbers = numbers
        return number

    dealer.numbers = again
    return Random(number)


def _dealt_without(
    lack: Lack, dealer: Dealer, before: State | None, act: Callable[[Any, Dealer], State], first: Any
) -> State:
    """Does it again with another card in place of each that chance gave those seats, so that it has no effect at all.

    Which draw went to whom is found by trying. `act` is done to `first`, and then to copies of `before`.
    """
    luck, swaps = list[int](), dict[Any, Any]()
    state = act(first, take := _Take(dealer, lack, luck, swaps))
    piles = lack.having.shared_piles(before) if before else []
    if (take.suspects or piles) and (count := lack.count(state)) > (had := lack.count(before) if before else 0):
        own, rng = _own_piles(lack, state, lack.seats), _spare_luck(dealer)
        places: dict[Any, list[Any]] = {
            at: [] if any(pile is each for each in own) else others for at, (pile, others) in take.suspects.items()
        }
        for number, pile in enumerate(piles):  # For a shuffled pile whose top card is taken.
            places |= {(number, at): lack.others(pile) for at, each in enumerate(things_in(pile)) if lack.is_one(each)}
        for place, others in places.items():
            others = others or _stand_ins(lack, state, lack.seats)  # For its own deck, or the last card of a pile.
            if count <= had or not others:
                continue
            tried, start = swaps | {place: rng.choice(others)}, before and before.copy()
            for key, other in tried.items():
                if start and isinstance(key, tuple):
                    put(lack.having.shared_piles(start)[key[0]], key[1], other)
            again = act(start, retake := _Take(dealer, lack, luck, tried))
            if lack.count(again) < count:
                state, take, swaps, count = again, retake, tried, lack.count(again)
    for event in take.events:
        dealer.announce(event.kind, event.seat, **event.details)
    return state


def _own_piles(lack: Lack, state: State, seats: Iterable[int]) -> list[Any]:
    entries = [dict(parts_of(getattr(state, field)) or ()) for field in lack.having.own]
    return [pile for seat in seats for entry in entries for pile in lack.having.names.piles_in(entry.get(seat))]


def _stand_ins(lack: Lack, state: State, seats: Iterable[int]) -> list[Any]:
    """The other cards of those seats, or failing that, of anyone."""
    everyone = _own_piles(lack, state, range(lack.game.players)) + lack.having.shared_piles(state)
    found = (
        [each for pile in piles for each in lack.others(pile)] for piles in (_own_piles(lack, state, seats), everyone)
    )
    return next(filter(None, found), [])


class _Lacking:
    _lack: Lack

    def __reduce__(self) -> tuple[Any, ...]:
        return without, (self._lack,)

    def setup(self, dealer: Dealer) -> State:
        if self._lack.lesson:
            state = self._lack.game.setup(dealer)
            if len(self._lack.seats) == self._lack.game.players and self._lack.having.restocked & {*self._lack.names}:
                self._lack.put_away(state, _spare_luck(dealer))
            return state
        lack = self._lack._replace(names=tuple(name for name in self._lack.names if name in self._lack.having.dealt))
        state = _dealt_without(lack, dealer, None, lambda _, take: lack.game.setup(take), None)
        rng = Random(_spare_luck(dealer).random())
        for seat in lack.seats:  # What is left was not drawn: it lies in the seat's own deck.
            others = _stand_ins(lack, state, [seat])
            for pile in _own_piles(lack, state, [seat]):
                lack.replace_in(pile, others, rng)
        return state

    def metrics(self, *_: Any) -> dict[str, Any]:
        """Nothing reads them, and the designer's own may not cope with a game that was spared."""
        return {}

    seat_metrics = metrics

    def moves(self, state: State) -> Sequence[Move]:
        lack, moves = self._lack, self._lack.game.moves(state)
        taken_by = partial(lack.having.taken_by, lack.game, state)
        if lack.lesson == "without":
            return [move for move in moves if set(lack.names).isdisjoint(taken_by(move))] or moves
        if lack.lesson == "with":
            due = lack.names[(state.turn // lack.game.players + state.seat) % len(lack.names)]
            if (forced := [move for move in moves if due in taken_by(move)]) and not lack._replace(
                seats=(state.seat,)
            ).count(state):
                return forced
        if lack.is_restocked_for(state):
            allowed = (
                move
                for move in moves
                if set(lack.names).isdisjoint(taken := taken_by(move))
                or exchange_for(lack.having, state, taken, lack.names)
            )
            return list(allowed) or moves
        return moves

    def play(self, state: State, move: Move, dealer: Dealer) -> None:
        lack = self._lack

        def act(position: State, with_dealer: Dealer) -> State:
            type(lack.game).play(lack.game, position, move, with_dealer)
            return position

        taken = lack.having.taken_by(lack.game, state, move) if lack.is_restocked_for(state) else ()
        if taken and (exchange := exchange_for(lack.having, state, taken, lack.names)):
            exchange.make(_spare_luck(dealer))
        elif lack.having.is_dealt_in_play and not lack.lesson:
            state.__dict__ = _dealt_without(lack, dealer, state.copy(), act, state).__dict__
        else:
            act(state, dealer)


def without(lack: Lack) -> Game:
    kind = type(lack.game)
    variant: Any = object.__new__(type(kind.__name__, (_Lacking, kind), {"_lack": lack}))
    variant.__setstate__({name: value for name, value in vars(lack.game).items() if name != "play"})
    return variant


def whole(game: Game) -> Game:
    """The game as it was written."""
    return game._lack.game if isinstance(game, _Lacking) else game
