"""A seat looks at a secret and remembers it, for as long as what it then sees lets it be sure."""

import contextlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from designkit.base.errors import BrokenGameError, suggest
from designkit.base.words import listed
from designkit.rules.dealer import AvoidingDealer, Dealer
from designkit.rules.memory import EVERYONE, Memory, Place, memories, store
from designkit.rules.pieces import name_of, names_within
from designkit.rules.sampling import sample_dealer
from designkit.rules.secret_moves import named_by
from designkit.rules.secrets import open_fields, places_in, secret_places, things_in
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
    store(state, [*memories(state), *seen])


def _names(part: Any) -> tuple[Hashable, ...]:
    return tuple(map(name_of, things_in(part)))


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


def _in_sight(state: State, viewer: int, kind: str | None) -> Tally:
    """With a `kind`, only in the fields that hold such pieces."""
    fields = [(name, value) for name, value in open_fields(state).items() if kind or not isinstance(value, int)]
    fields += [
        (name, part) for (name, key), part in secret_places(state).items() if state._declared[name].shows(key, viewer)
    ]
    return names_within(
        [value for name, value in fields if not kind or getattr(state._fields.get(name), "of", None) == kind]
    )


class _Step:
    """A move that is made while something is remembered."""

    def __init__(self, game: "Game", state: State, move: Any, dealer: Dealer) -> None:
        self.game, self.before, self.after, self.move = game, state.copy(), state, move
        piles, noting = secret_places(state), _NotingDealer(dealer)
        type(game).play(game, state, move, noting)
        self.old, self.new, self.drawn = secret_places(self.before), secret_places(state), noting.given
        homes = {id(part): place for place, part in self.new.items() if isinstance(part, list | dict | set)}
        self.moved = {place: homes.get(id(part), place) for place, part in piles.items()}
        """Where each pile now is, since a hand may be passed on whole."""

    @cached_property
    def _with_other_luck(self) -> tuple[set[Hashable], dict[Place, Any]]:
        """A card may be given up and its like drawn. Making the move again with other cards drawn shows that."""
        known = {name for each in memories(self.before) for name in each.names} & set(map(name_of, self.drawn))
        with contextlib.suppress(Exception):  # The rules may not get by with other cards. Then we go by what happened.
            if known:
                twin, every = self.before.copy(), {name for each in memories(self.before) for name in each.names}
                dealer = AvoidingDealer(sample_dealer().numbers, lambda card: name_of(card) in every, self.drawn)
                type(self.game).play(self.game, twin, self.move, dealer)
                return known, secret_places(twin)
        return set(), {}

    @cached_property
    def _named_aloud(self) -> Tally:
        is_open = self.game.public_label(self.before, self.move) == self.game.label(self.before, self.move)
        return Counter(named_by(self.move) if is_open else ())

    def _left(self, place: Place) -> Tally:
        home, (redrawn, otherwise) = self.moved.get(place, place), self._with_other_luck
        was = Counter(_names(self.old.get(place)))
        left, left_otherwise = was - Counter(_names(self.new.get(home))), was - Counter(_names(otherwise.get(home)))
        return left | Counter({name: left_otherwise[name] for name in redrawn})

    def carried_on(self, memory: Memory) -> Memory:
        field, key = home = self.moved.get(memory.place, memory.place)
        if not (left := self._left(memory.place)):
            return memory._replace(field=field, key=key)
        kind = self.after._fields[field].of
        unseen = left - (_in_sight(self.after, memory.viewer, kind) - _in_sight(self.before, memory.viewer, kind))
        unseen = unseen and unseen - self._named_aloud
        has_gained = len(_names(self.new.get(home))) > len(_names(self.old.get(memory.place))) - left.total()
        names = () if unseen and has_gained else tuple(_without(memory.names, left - unseen))
        return Memory(memory.viewer, field, key, names, memory.gone + unseen.total())


def _without(names: Iterable[Hashable], leaving: Tally) -> Iterator[Hashable]:
    for name in names:
        leaving[name] -= 1
        if leaving[name] < 0:
            yield name


def _since_it_was_shown(memory: Memory, state: State, part: Any) -> Memory:
    """The move that showed a place may have gone on to take from it."""
    left = Counter(memory.names) - Counter(_names(part))
    unseen = left and left - _in_sight(state, memory.viewer, state._fields[memory.field].of)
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
    places = secret_places(state)
    now = [
        step.carried_on(each) if each in earlier else _since_it_was_shown(each, state, places.get(each.place))
        for each in memories(state)
    ]
    kept: list[Memory] = []
    for each in sorted(now, key=lambda each: (each.gone - len(each.names), each.viewer)):
        if not any(map(each.follows_from, kept)):
            kept.append(each)
    store(state, kept)
