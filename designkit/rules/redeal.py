"""The redeal that follows from a state's declarations. It leaves no trace of what the seat may not know."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from designkit.base.errors import BrokenGameError
from designkit.base.words import listed
from designkit.rules.dealer import Dealer, SeededDealer
from designkit.rules.declarations import source_of
from designkit.rules.memory import Place, keep_only, memories_of, sure_of
from designkit.rules.parts import with_parts
from designkit.rules.pieces import name_of
from designkit.rules.sealing import pick_again
from designkit.rules.secret_usage import SecretUsage, secret_parts
from designkit.rules.secrets import NOBODY, is_counts, is_piles, knows_whole, size_of, things_in
from designkit.rules.state import State, copied

if TYPE_CHECKING:
    from designkit.rules.game import Game

Slot = tuple[Any, Any, "Field"]
"""A list or dict, the key of a part of it that is to be dealt again, and the field that it belongs to."""
Step = Callable[[State, int, Dealer], None]


class Field:
    """A secret field, and the form in which the rules keep its things."""

    def __init__(self, name: str, usage: SecretUsage) -> None:
        declared = usage.kind._declared
        self.name, self.is_private, self.among = name, declared[name].kind == "private", declared[name].among
        self.faces_out = declared[name].seen_by == "others"
        self.pool = source_of(declared, name) or name
        self.kinds = usage.kinds_listed(name)
        self.has_tuples = usage.has_tuples_for_hands(name, source_of(declared, name), self.among)
        in_own_order = usage.keeps_sorted(name)
        self.is_sorted = in_own_order or (self.is_private and not self.among and not self.faces_out)
        self.is_lists = usage.keeps_lists(name)
        self.key = None if usage.holds_text(name) else str
        self.order = None if in_own_order else self.key

    def slots(self, state: State, seat: int) -> list[Slot]:
        """The parts that the seat cannot see."""
        value = getattr(state, self.name)
        if self.faces_out:
            return [(value, key, self) for key, _ in secret_parts(state, self.name) if key == seat]
        if self.is_private and type(value) is list:
            return [(value, key, self) for key in range(len(value)) if key != seat]
        if self.is_private:
            return [(value, key, self) for key in sorted(dict(secret_parts(state, self.name))) if key != seat]
        if is_piles(value):
            return [(value, key, self) for key in (range(len(value)) if type(value) is list else value)]
        return [(vars(state), self.name, self)]

    def things(self, part: Any) -> Sequence[Any]:
        return part if self.has_tuples and type(part) is tuple else things_in(part)

    def holding(self, key: Any, part: Any, things: list[Any]) -> Any:
        """Those things, in the form of that part."""
        if is_counts(part):  # Which kinds a dict lists, and in what order, must not tell which it held.
            counts = dict.fromkeys(self.kinds.get(key, ()), 0) | Counter(sorted(things, key=str))
            return with_parts(part, list(counts.items()))
        if size_of(part) is None and not (self.has_tuples and type(part) is tuple):
            return things[0] if things else None
        return with_parts(part, list(enumerate(things)))

    def put(self, holder: Any, key: Any, things: list[Any]) -> None:
        if self.is_sorted:
            things.sort(key=self.order)
        holder[key] = things if type(holder[key]) is list else self.holding(key, holder[key], things)


def _shuffle(pile: list[Any], dealer: Dealer) -> None:
    if isinstance(dealer, SeededDealer):  # Sorting by random keys runs in C, several times as fast as drawing.
        pile.sort(key=partial(next, iter(dealer.numbers, None)))
    else:
        pile[:] = dealer.shuffled(pile)


def _deal_again(hands: list[Slot], pile: Slot | None, ordered: bool, dealer: Dealer) -> None:
    pool: list[Any] = []
    held = []
    for holder, key, field in hands:
        held.append(things := holder[key] if type(holder[key]) is list else field.things(holder[key]))
        pool += things
    if pile:
        pool += things_in(pile[0][pile[1]])
    pool.sort(key=str)
    draw = dealer.draw
    for (holder, key, field), things in zip(hands, held, strict=True):
        field.put(holder, key, [draw(pool) for _ in things])
    if pile:
        holder, key, field = pile
        if ordered and not is_counts(holder[key]):
            _shuffle(pool, dealer)
        holder[key] = pool if type(holder[key]) is list else field.holding(key, holder[key], pool)


def _from_pile(source: Field, takers: list[Field], ordered: bool, state: State, seat: int, dealer: Dealer) -> None:
    hands: list[Slot] = []
    for taker in takers:
        hands += taker.slots(state, seat)
    piles = source.slots(state, seat)
    if not source.is_private and piles[0][0] is state.__dict__:
        _deal_again(hands, piles[0], ordered, dealer)
        return
    by_key: dict[Any, list[Slot]] = {key: [] for _, key, _ in piles}
    for hand in hands:
        if hand[1] not in by_key:
            raise BrokenGameError(
                f"state.{source.name} holds several piles, so each part of state.{hand[2].name} is dealt from the pile "
                f"in the same place, and there is none for {hand[1]!r}. Write a redeal() of your own."
            )
        by_key[hand[1]].append(hand)
    for pile in piles:
        _deal_again(by_key[pile[1]], pile, ordered, dealer)


def _from_lists(source: Field, taker: Field, state: State, seat: int, dealer: Dealer) -> None:
    """The commonest case, at speed: hands that are lists, drawn at random from one list of cards or from one a seat."""
    hands, deck, draw = getattr(state, taker.name), getattr(state, source.name), dealer.draw
    seats = range(len(hands)) if type(hands) is list else sorted(hands)
    is_shared = type(deck) is list and not (deck and type(deck[0]) is list)
    if is_shared:
        for other in seats:
            if other != seat:
                deck += hands[other]
        deck.sort(key=source.key)
        for other in seats:
            if other != seat:
                hands[other] = sorted([draw(deck) for _ in hands[other]], key=taker.order)
    elif type(deck) is list and seats == range(len(deck)):
        for other, pile in enumerate(deck):
            if other != seat:  # The seat's own pile has no order, and it knows what is in it.
                pile += hands[other]
                pile.sort(key=source.key)
                hands[other] = sorted([draw(pile) for _ in hands[other]], key=taker.order)
    else:
        _from_pile(source, [taker], False, state, seat, dealer)


def _among_seats(fields: list[Field], state: State, seat: int, dealer: Dealer) -> None:
    _deal_again([slot for field in fields for slot in field.slots(state, seat)], None, False, dealer)


def _afresh(field: Field, values: tuple[Any, ...], state: State, seat: int, dealer: Dealer) -> None:
    for holder, key, _ in field.slots(state, seat):
        places = [None] if holder[key] is None and None in values else field.things(holder[key])
        field.put(holder, key, [copied(values[dealer.roll(len(values)) - 1]) for _ in places])


def _like_random_play(field: Field, met: dict[Any, list[Any]], state: State, seat: int, dealer: Dealer) -> None:
    for holder, key, _ in field.slots(state, seat):
        if (part := holder[key]) is None:
            continue
        if alike := met.get((key, size_of(part))) or met.get(("any", size_of(part))):
            holder[key] = copied(dealer.choose(alike))
        elif things := met.get("things"):
            field.put(holder, key, [copied(dealer.choose(things)) for _ in things_in(part)])


def _sealed_picks(game: "Game", state: State, seat: int, dealer: Dealer) -> None:
    pick_again(game, state, seat, dealer.choose)


def _set_aside(plan: "Plan", state: State, seat: int, dealer: Dealer) -> list[tuple[Slot, Any, list[Any], bool]]:
    """Takes out of each unseen place what the seat remembers to be there, so that only the rest is dealt again.

    For each such place it gives what was there, the things taken, and whether the seat knows it exactly.
    """
    slots = {
        (field.name, None if holder is vars(state) else key): (holder, key, field)
        for each in plan.fields.values()
        for holder, key, field in each.slots(state, seat)
    }
    forms = {place: holder[key] for place, (holder, key, _) in slots.items()}
    rest = {place: list(slots[place][2].things(part)) for place, part in forms.items()}
    taken = {place: list[Any]() for place in slots if memories_of(state, seat, place)}

    def take(name: Hashable, place: Place, source: Place) -> bool:
        at = next((at for at, thing in enumerate(rest[source]) if name_of(thing) == name), None)
        if at is None or not rest[place]:
            return False
        taken[place].append(rest[source].pop(at))
        if source != place:
            rest[source].append(rest[place].pop())
        return True

    for place in taken:
        for name in sure_of(state, seat, place).elements():
            take(name, place, place)
    for place in taken:  # Where some have gone unseen, which ones is dealt again too.
        vague = max(memories_of(state, seat, place), key=lambda each: len(each.names) - each.gone)
        names = sorted((Counter(vague.names) - Counter(map(name_of, taken[place]))).elements(), key=repr)
        pool = [place, *(other for other in slots if slots[other][2].pool == slots[place][2].pool)]
        spare = vague.gone
        while len(names) > spare:
            name = dealer.draw(names)
            spare -= not any(take(name, place, source) for source in pool) and spare > 0
    kept = [(slots[at], forms[at], things, knows_whole(state, seat, at, forms[at])) for at, things in taken.items()]
    for place, (holder, key, field) in slots.items() if taken else ():
        holder[key] = field.holding(key, forms[place], rest[place])
    keep_only(state, lambda each: each.viewer in (seat, NOBODY) or each.place not in slots)
    return kept


class Plan:
    """How one game's declared secrets are dealt again."""

    def __init__(self, game: "Game", kind: type[State]) -> None:
        self.guessed: list[str] = []
        """Fields that say nothing of where they come from, and are not a fixed set of things."""
        usage, declared = SecretUsage(game, kind), kind._declared
        fields = {name: Field(name, usage) for name, each in declared.items() if each.kind in ("hidden", "private")}
        self.fields = fields
        self.steps: list[Step] = []
        for name, field in fields.items():
            if not declared[name].dealt_from:
                self._add(field, [fields[other] for other in fields if source_of(declared, other) == name], usage)
        self.last_steps: list[Step] = []
        if any(each.kind == "sealed" for each in declared.values()):
            if not game._has_own_redeal and (early := usage.changed_by_a_sealed_pick()):
                raise BrokenGameError(
                    f"A sealed pick changes {listed(f'state.{name}' for name in early)} before all have chosen, which "
                    "gives it away. Call dk.seal first in play(), and act on the picks once it returns them."
                )
            self.last_steps.append(partial(_sealed_picks, game))  # A pick depends on the hand that was dealt.

    def deal_again(self, state: State, seat: int, dealer: Dealer) -> None:
        kept = _set_aside(self, state, seat, dealer) if state._memory else ()
        for step in self.steps:
            step(state, seat, dealer)
        for (holder, key, field), form, things, is_whole in kept:
            if is_whole:
                holder[key] = form
                continue
            things += field.things(holder[key])
            if not field.is_sorted:
                things.sort(key=str)
                _shuffle(things, dealer)
            holder[key] = form
            field.put(holder, key, things)
        for step in self.last_steps:
            step(state, seat, dealer)

    def _add(self, field: Field, takers: list[Field], usage: SecretUsage) -> None:
        name, ordered = field.name, usage.kind._declared[field.name].ordered
        is_pile = not field.is_private or (all(taker.is_private for taker in takers) and not usage.deals_vary(name))
        if field.among and not takers:
            self.steps.append(partial(_afresh, field, field.among))
        elif is_pile and (takers or usage.is_a_fixed_set(name)):
            ordered = not (field.is_private or usage.draws_at_random(name)) if ordered is None else ordered
            is_plain = [(each.is_lists, each.is_private) for each in (field, *takers)] == [(True, False), (True, True)]
            quick = is_plain and not ordered and not takers[0].faces_out
            self.steps.append(
                partial(_from_lists, field, takers[0]) if quick else partial(_from_pile, field, takers, ordered)
            )
        elif usage.is_a_fixed_set(name, *(taker.name for taker in takers)):
            self.steps.append(partial(_among_seats, [field, *takers]))
        else:  # Mixing up what is there would tell what it is.
            self.guessed.append(name)
            self.steps += [partial(_like_random_play, each, usage.values_met(each.name)) for each in (field, *takers)]


def plan_for(game: "Game", state: State) -> Plan:
    plans, kind = game._redeal_plans, type(state)
    if kind not in plans:
        plans[kind] = Plan(game, kind)
    return plans[kind]
