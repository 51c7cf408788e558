"""A seat looks at a secret and remembers it, for as long as what it then sees lets it be sure."""

import contextlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from types import MethodType
from typing import TYPE_CHECKING, Any

from designkit.base.errors import BrokenGameError, suggest
from designkit.base.words import listed
from designkit.rules.dealer import AvoidingDealer, Dealer
from designkit.rules.memory import EVERYONE, Memory, Place, store
from designkit.rules.pieces import name_of, names_within
from designkit.rules.sampling import sample_dealer
from designkit.rules.sealing import picks_in
from designkit.rules.secret_moves import named_by, put_out_of_reach
from designkit.rules.secrets import is_same, open_fields, places_in, secret_places, things_in
from designkit.rules.state import State

if TYPE_CHECKING:
    from designkit.rules.game import Game

Tally = Counter[Hashable]


def reveal(
    state: State,
    field: str,
    whose: Any = None,
    *,
    to: int | Iterable[int] | None = None,
    only: Iterable[Any] | None = None,
) -> None:
    """Shows a secret `field` of the `state`, as it is now, `to` a seat, to several, or by default to all. They remember it.

    `whose` is the seat whose entry is shown, or the key of one of several piles; by default every one is.
    `only` lists the cards that are shown, if the rest are not.
    """
    secret = [name for name, each in state._declared.items() if each.kind in ("hidden", "private")]
    if field not in secret:
        raise BrokenGameError(
            f"dk.reveal takes the name of a field that is declared as dk.hidden() or dk.private(), not {field!r:.40}. "
            + suggest(field, secret)
        )
    places = places_in(state, field)
    if whose is not None and whose not in places:
        keys = "It is one pile, so leave that out." if None in places else f"It has {listed(map(repr, places))}."
        raise BrokenGameError(f"dk.reveal was asked for entry {whose!r:.40} of state.{field}. {keys}")
    viewers = [EVERYONE] if to is None else [to] if isinstance(to, int) else list(to)
    seen = []
    for key in places if whose is None else [whose]:
        names = _names(places[key])
        shown = names if only is None else _names([only] if isinstance(only, str) else list(only))
        if missing := Counter(shown) - Counter(names):
            raise BrokenGameError(f"dk.reveal cannot show {listed(map(repr, missing))}: that is not in state.{field}.")
        seen += [Memory(viewer, field, key, shown) for viewer in viewers]
    store(state, [*map(Memory._make, state._memory), *seen])


def _names(part: Any) -> tuple[Hashable, ...]:
    return tuple([thing if type(thing) is str else name_of(thing) for thing in things_in(part)])


class _NotingDealer(Dealer):
    def __init__(self, dealer: Dealer) -> None:
        self.dealer, self.announce = dealer, dealer.announce  # type: ignore[method-assign]
        self.given: list[Any] = []

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        self.given.append(options[index := self.dealer.pick(verb, options, weights)])
        return index

    def draw(self, pile: Any) -> Any:
        self.given.append(card := self.dealer.draw(pile))
        return card


def _open_gains(before: State | None, after: State, kind: str | None) -> Tally:
    """How many more of each thing lie in the open, or fewer. With a `kind`, only the fields that hold such pieces count."""
    more: Tally = Counter()
    for name, now in open_fields(after).items():
        counts = getattr(after._fields.get(name), "of", None) == kind if kind else not isinstance(now, int)
        if counts and not is_same(was := getattr(before, name, None), now):
            more.update(names_within(now))
            more.subtract(names_within(was))
    return more


def _part(state: State, place: Place) -> Any:
    value, key = getattr(state, place[0]), place[1]
    try:
        return value if key is None else value[key]
    except (LookupError, TypeError):
        return None


class _Step:
    """A move that is made while something is remembered."""

    def __init__(self, game: "Game", state: State, move: Any, dealer: Dealer) -> None:
        self.game, self.before, self.after, self.move = game, state.copy(), state, move
        self._piles, noting = secret_places(state), _NotingDealer(dealer)
        type(game).play(game, state, move, noting)
        self._left, self._open_gains = dict[Place, tuple[Place, Tally, bool]](), dict[str | None, Tally]()
        self._by_the_dealer = noting.given
        self.drawn = list(map(name_of, noting.given))
        """What the dealer gave, and what the rules took out of a hidden pile."""
        for place in self._piles if not self.drawn else ():
            was, now = _part(self.before, place), _part(state, place)
            if state._declared[place[0]].kind == "hidden" and type(was) is list and was != now:
                self.drawn += _without(_names(was), Counter(_names(now)))

    def leaves_alone(self, place: Place) -> bool:
        now = _part(self.after, place)
        return now is self._piles.get(place) and not self.drawn and is_same(now, _part(self.before, place))

    def _home_of(self, place: Place) -> Place:
        """A hand may be passed on whole."""
        if (pile := self._piles.get(place)) is _part(self.after, place) or not isinstance(pile, list | dict | set):
            return place
        return next((other for other, part in secret_places(self.after).items() if part is pile), place)

    @cached_property
    def _with_other_luck(self) -> State | None:
        """A card may be given up and its like drawn. Making the move again with other cards drawn shows that."""
        known = {name for each in self.before._memory for name in each[3]}
        self._redrawn = known.intersection(self.drawn)
        with contextlib.suppress(Exception):  # The rules may not get by with other cards. Then we go by what happened.
            if self._redrawn:
                dealer = AvoidingDealer(
                    sample_dealer().numbers, lambda card: name_of(card) in known, self._by_the_dealer
                )
                put_out_of_reach(twin := self.before.copy(), known)
                type(self.game).play(self.game, twin, self.move, dealer)
                return twin
        return None

    @cached_property
    def _named_aloud(self) -> Tally:
        is_open = not picks_in(self.before) and self.game.public_label(self.before, self.move) == self.game.label(
            self.before, self.move
        )
        return Counter(named_by(self.move) if is_open else ())

    @cached_property
    def _changes(self) -> dict[Place, tuple[Place, Tally]]:
        """For each pile that moved or changed: where it now is, and how many more of each thing it has, or fewer."""
        found = {}
        for place in self._piles:
            home, was = self._home_of(place), _part(self.before, place)
            if not is_same(now := _part(self.after, home), was) or home != place:
                (more := Counter(_names(now))).subtract(_names(was))
                found[place] = home, more
        return found

    def _come_into_sight(self, memory: Memory) -> Tally:
        """What the viewer sees more of. A hand that is passed to it or from it brings nothing new but what it gained."""
        fields, kind = self.after._fields, self.after._fields[memory.field].of
        if kind not in self._open_gains:
            self._open_gains[kind] = _open_gains(self.before, self.after, kind)
        more = dict(self._open_gains[kind])
        for place, (home, change) in self._changes.items():
            if place != memory.place and any(fields[name].shows(key, memory.viewer) for name, key in (place, home)):
                more |= {name: more.get(name, 0) + count for name, count in change.items() if count}
        return Counter({name: count for name, count in more.items() if count > 0})

    def _leaving(self, place: Place) -> tuple[Place, Tally, bool]:
        """Where the pile now is, what left it, and whether anything arrived."""
        home, was = self._home_of(place), _names(_part(self.before, place))
        now = _names(_part(self.after, home))
        left = Counter(_without(was, Counter(now)))
        if self.drawn and self.after._declared[home[0]].kind == "private" and (twin := self._with_other_luck):
            left |= Counter(name for name in _without(was, Counter(_names(_part(twin, home)))) if name in self._redrawn)
        return home, left, len(now) > len(was) - left.total()

    def carried_on(self, memory: Memory) -> Memory:
        if self.leaves_alone(place := memory.place):
            return memory
        if place not in self._left:
            self._left[place] = self._leaving(place)
        home, left, has_gained = self._left[place]
        if not left:
            return Memory(memory.viewer, *home, *memory[3:])
        unseen = left - self._come_into_sight(memory)
        unseen = unseen and unseen - self._named_aloud
        names = () if unseen and has_gained else tuple(_without(memory.names, left - unseen))
        return Memory(memory.viewer, *home, names, memory.gone + unseen.total())


def _without(names: Iterable[Hashable], leaving: Tally) -> Iterator[Hashable]:
    for name in names:
        leaving[name] -= 1
        if leaving[name] < 0:
            yield name


def _since_it_was_shown(memory: Memory, state: State) -> Memory:
    """The move that showed a place may have gone on to take from it."""
    if (now := _names(_part(state, memory.place))) == memory.names:
        return memory
    left = Counter(memory.names) - Counter(now)
    unseen = left and left - +_open_gains(None, state, state._fields[memory.field].of)
    return memory._replace(names=tuple(_without(memory.names, left - unseen)), gone=unseen.total())


def play_and_remember(game: "Game", state: State, move: Any, dealer: Dealer) -> None:
    """Stands in for a game's `play`, and keeps what seats remember true."""
    if earlier := state._memory:
        step = _Step(game, state, move, dealer)
    else:
        type(game).play(game, state, move, dealer)
        if not state._memory:
            if not state._keeps_secrets:  # Such a game never needs it, and so pays nothing.
                vars(game).pop("play", None)
            return
    remembered = list(map(Memory._make, state._memory))
    if state._memory is earlier and all(step.leaves_alone(each.place) for each in remembered):
        return
    now = [step.carried_on(each) if each in earlier else _since_it_was_shown(each, state) for each in remembered]
    kept: list[Memory] = []
    for each in sorted(now, key=lambda each: (each.gone - len(each.names), each.viewer, repr(each))):
        if not any(map(each.follows_from, kept)):
            kept.append(each)
    store(state, kept)


def play_in_imagination(game: "Game") -> Callable[[Any, Any, Dealer], None]:
    """The game's own `play`, for a bot that plays a guess out. Nobody asks what is remembered there, so it is not kept true."""
    return MethodType(type(game).play, game)
