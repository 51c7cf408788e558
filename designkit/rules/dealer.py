"""All chance, and all news of what happened, goes through the dealer."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from designkit.base.errors import BrokenGameError, DrawError, suggest
from designkit.rules.chance import BITS

T = TypeVar("T")


class Event(NamedTuple):
    """Something that the rules announced. What is under the detail `secret` is seen by `seat` alone.

    `kind` is its name, and `details` the keywords given to `announce`.
    """

    kind: str
    seat: int | None
    details: dict[str, Any]

    def seen_by(self, viewer: int | None) -> "Event":
        details = dict(self.details)
        secret = details.pop("secret", {})
        return Event(self.kind, self.seat, details | secret if viewer in (None, self.seat) else details)


def in_order(items: Iterable[T]) -> list[T]:
    """A set's own order differs between processes, so a set is sorted."""
    return sorted(items, key=repr) if isinstance(items, set | frozenset) else list(items)


class Dealer:
    """What the rules may ask for. A kind of dealer says how one option is picked."""

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        raise NotImplementedError

    def roll(self, sides: int = 6) -> int:
        """A die numbered from 1."""
        if sides < 1:
            raise DrawError(f"A die needs at least one side, not {sides}.")
        return 1 + self.pick("rolled", range(1, sides + 1))

    def choose(self, items: Iterable[T], weights: Iterable[float] | None = None) -> T:
        """One of the items, which stay as they are."""
        options = in_order(items)
        if not options:
            raise DrawError("dealer.choose() was given nothing to choose from.")
        if weights is not None:
            weights = list(weights)
            if len(weights) != len(options) or min(weights) < 0 or not 0 < sum(weights) < float("inf"):
                raise DrawError(
                    f"dealer.choose() needs a weight for each of its {len(options)} items, none negative and "
                    f"not all zero, but got {weights}."
                )
        return options[self.pick("got", options, weights)]

    def draw(self, pile: list[T] | dict[T, int]) -> T:
        """Takes one item, at random, out of a list, or out of a dict of counts."""
        if isinstance(pile, dict) and any(pile.values()):
            item = list(pile)[self.pick("drew", list(pile), list(pile.values()))]
            pile[item] -= 1
            return item
        if isinstance(pile, list) and pile:
            return pile.pop(self.pick("drew", pile))
        if isinstance(pile, list | dict):
            raise DrawError("dealer.draw() was given an empty pile. Refill it first, or end the game.")
        raise DrawError(f"dealer.draw() takes from a list or a dict of counts, not a {type(pile).__name__}.")

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A new list of the items in random order."""
        pile = in_order(items)
        return [self.draw(pile) for _ in range(len(pile))]

    def announce(self, kind: str, /, seat: int | None = None, **details: Any) -> None:
        """Tells the log and the counts that something happened."""


class SeededDealer(Dealer):
    """Plays from a stream of numbers, and counts events. Its shortcuts pick exactly what `pick` would."""

    def __init__(self, numbers: Callable[[], int]) -> None:
        self.numbers = numbers
        self.counts: dict[str, int] = {}

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        return pick_with(self.numbers(), len(options), weights)

    def roll(self, sides: int = 6) -> int:
        return (self.numbers() * sides >> BITS) + 1 if sides > 0 else super().roll(sides)

    def draw(self, pile: list[T] | dict[T, int]) -> T:
        if type(pile) is list and pile:
            return pile.pop(self.numbers() * len(pile) >> BITS)
        if type(pile) is dict and (total := sum(pile.values())):
            target = self.numbers() * total >> BITS
            for item, count in pile.items():
                target -= count
                if target < 0:
                    pile[item] = count - 1
                    return item
        return super().draw(pile)

    def announce(self, kind: str, /, seat: int | None = None, **details: Any) -> None:
        self.counts[kind] = self.counts.get(kind, 0) + 1


NEW_TURN = "(turn)"
"""Among kept events, the mark of one."""


class ListeningDealer(SeededDealer):
    """A seeded dealer that also keeps the events of some kinds, whole."""

    def __init__(self, numbers: Callable[[], int], kinds: Iterable[str]) -> None:
        super().__init__(numbers)
        self.kinds = frozenset(kinds)
        self.events: list[tuple[str, int | None, dict[str, Any]]] = []

    def announce(self, kind: str, /, seat: int | None = None, **details: Any) -> None:
        self.counts[kind] = self.counts.get(kind, 0) + 1
        if kind in self.kinds:
            self.events.append((kind, seat, details))


class Draw(NamedTuple):
    verb: str
    value: Any
    options: list[Any]
    """What it could have been. Kept for the first draw and for forced ones."""


class ScriptedDealer(Dealer):
    """Gives the forced values first and then plays from its numbers, keeping a record of everything.

    If it is `patient`, a forced value that a draw cannot give waits for one that can.
    """

    def __init__(self, numbers: Callable[[], int], forced: Iterable[Any] = (), patient: bool = False) -> None:
        self.numbers = numbers
        self.patient = patient
        self.forced = list(forced)
        self.draws: list[Draw] = []
        self.events: list[Event] = []

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        index = pick_with(self.numbers(), len(options), weights)
        # Listing the options of every draw would make a shuffle quadratic.
        listed = range(len(options) if self.forced or not self.draws else 0)
        possible = [at for at in listed if weights is None or weights[at] > 0]
        values = [options[at] for at in possible]
        if self.forced and (not self.patient or self.forced[0] in values):
            wanted = self.forced.pop(0)
            if wanted not in values:
                raise DrawError(
                    f"The next draw was forced to be {wanted!r}, which it cannot be. {suggest(wanted, values)}"
                )
            index = possible[values.index(wanted)]
        self.draws.append(Draw(verb, options[index], values))
        return index

    def announce(self, kind: str, /, seat: int | None = None, **details: Any) -> None:
        if isinstance(seat, str):
            raise BrokenGameError(
                f"The second argument of announce() is a seat, not {seat!r}. Give details by name, as in "
                f"dealer.announce({kind!r}, state.seat, what={seat!r})."
            )
        self.events.append(Event(kind, seat, details))


class AvoidingDealer(SeededDealer):
    """For trying a move out. It gives the values of `script` again, but draws no card that `avoids` if it can help it."""

    def __init__(self, numbers: Callable[[], int], avoids: Callable[[Any], bool], script: Iterable[Any] = ()) -> None:
        super().__init__(numbers)
        self.avoids, self.script = avoids, iter(script)
        self.given: list[Any] = []

    roll, draw = Dealer.roll, Dealer.draw

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        index = super().pick(verb, options, weights)
        possible = (at for at in range(len(options)) if weights is None or weights[at] > 0)
        for wanted in islice(self.script, 1):
            index = next((at for at in possible if options[at] == wanted), index)
        if verb == "drew" and self.avoids(options[index]):
            others = (at for at, each in enumerate(options) if (not weights or weights[at]) and not self.avoids(each))
            index = next(others, index)
        self.given.append(options[index])
        return index


def pick_with(number: int, options: int, weights: Sequence[float] | None) -> int:
    if weights is None:
        return number * options >> BITS
    target = number * sum(weights) / 2**BITS
    for index, weight in enumerate(weights):
        target -= weight
        if target < 0:
            return index
    return max(index for index, weight in enumerate(weights) if weight)  # rounding left a sliver over
