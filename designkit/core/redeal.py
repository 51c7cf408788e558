"""The redeal that follows from a state's declarations. It leaves no trace of what the seat may not know."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

from designkit.core.dealer import Dealer, SeededDealer, in_order
from designkit.core.errors import BrokenGameError
from designkit.core.parts import parts_of, walk, with_parts
from designkit.core.sampling import sample_positions
from designkit.core.secrets import entries, is_counts, is_piles, size_of
from designkit.core.state import State, copied, frozen

if TYPE_CHECKING:
    from designkit.core.game import Game

Slot = tuple[Any, Any, bool]
"""A list or dict, the key of a part of it, and whether that part is a hand, which is kept sorted."""
Step = Callable[[State, int, Dealer], None]
_SAMPLE_DEALS, _SAMPLE_GAMES, _SAMPLE_STEPS = 12, 40, 150


def things_in(value: Any) -> list[Any]:
    """The cards of a pile, a hand or a dict of counts; or the one card that it is."""
    if type(value) is list:
        return value
    if is_counts(value):
        return list(Counter(value).elements())
    return [] if value is None else [value] if size_of(value) is None or isinstance(value, dict) else list(value)


def _holding(value: Any, things: list[Any], kinds: list[Any]) -> Any:
    """Those things, in the form of that value."""
    if type(value) is list:
        return things
    if is_counts(value):
        counts = Counter(things)
        return with_parts(value, [(kind, counts[kind]) for kind in kinds])
    if size_of(value) is None or isinstance(value, dict):
        return things[0] if things else None
    return with_parts(value, list(enumerate(things)))


def _shuffle(pile: list[Any], dealer: Dealer) -> None:
    if isinstance(dealer, SeededDealer):  # Sorting by random keys runs in C, several times as fast as drawing.
        pile.sort(key=partial(next, iter(dealer.numbers, None)))
    else:
        pile[:] = dealer.shuffled(pile)


def _deal_again(hands: list[Slot], pile: Slot | None, ordered: bool, dealer: Dealer) -> None:
    slots = [*hands, pile] if pile else hands
    pool: list[Any] = []
    sizes, kinds = [], []
    for holder, key, _ in slots:
        value = holder[key]
        if type(value) is not list:
            kinds += list(value) if is_counts(value) else []
            value = things_in(value)
        pool += value
        sizes.append(len(value))
    pool.sort(key=str)
    if kinds:  # Which kinds a dict lists must not tell which it held.
        kinds = sorted(dict.fromkeys([*kinds, *pool]), key=str)
    if ordered:
        _shuffle(pool, dealer)
    for (holder, key, is_hand), size in zip(hands, sizes, strict=False):
        dealt = [pool.pop() for _ in range(size)] if ordered else [dealer.draw(pool) for _ in range(size)]
        if is_hand:
            dealt.sort(key=str)
        holder[key] = _holding(holder[key], dealt, kinds)
    if pile:
        pile[0][pile[1]] = _holding(pile[0][pile[1]], pool, kinds)


def _slots(state: State, name: str, seat: int | None) -> list[Slot]:
    """The parts of a secret field that the seat cannot see."""
    value = getattr(state, name)
    if state._declared[name].kind == "private":
        keys = range(len(value)) if type(value) is list else sorted(key for key, _ in entries(state, name))
        return [(value, key, True) for key in keys if key != seat]
    if is_piles(value):
        return [(value, key, False) for key, _ in parts_of(value) or ()]
    return [(vars(state), name, False)]


def _from_pile(name: str, takers: list[str], ordered: bool, state: State, seat: int, dealer: Dealer) -> None:
    value, hands = getattr(state, name), [slot for taker in takers for slot in _slots(state, taker, seat)]
    if not is_piles(value):
        _deal_again(hands, (vars(state), name, False), ordered, dealer)
        return
    if strays := [key for _, key, _ in hands if key not in dict(parts_of(value) or ())]:
        raise BrokenGameError(
            f"state.{name} holds several piles, so each part of {' and '.join(takers)} is dealt from the pile in the "
            f"same place, and there is none for {strays[0]!r}. Write a redeal() of your own."
        )
    for pile in _slots(state, name, seat):
        own = [hand for hand in hands if hand[1] == pile[1]]
        if own or ordered:
            _deal_again(own, pile, ordered, dealer)


def _among_seats(name: str, state: State, seat: int, dealer: Dealer) -> None:
    _deal_again(_slots(state, name, seat), None, True, dealer)


def _afresh(name: str, values: tuple[Any, ...], state: State, seat: int, dealer: Dealer) -> None:
    for holder, key, is_hand in _slots(state, name, seat):
        value = holder[key]
        if type(value) is tuple and value not in values:
            holder[key] = tuple(dealer.choose(values) for _ in value)
        elif value is not None or None in values:
            things = [dealer.choose(values) for _ in ([None] if value is None else things_in(value))]
            holder[key] = _holding(value, sorted(things, key=str) if is_hand else things, list(values))


def _like_random_play(name: str, seen: dict[Any, list[Any]], state: State, seat: int, dealer: Dealer) -> None:
    for holder, key, _ in _slots(state, name, seat):
        value, size = holder[key], size_of(holder[key])
        if alike := seen.get((key, size)) or seen.get(("any", size)):
            holder[key] = copied(dealer.choose(alike))
        elif things := seen.get("things"):
            dealt = [dealer.choose(things) for _ in things_in(value)]
            holder[key] = _holding(value, dealt, sorted(set(things), key=str) if is_counts(value) else [])


def _sealed_picks(game: "Game", name: str, state: State, seat: int, dealer: Dealer) -> None:
    """Each rival's pick becomes any that it could have made, with the cards that it has just been dealt."""
    picks, deciding = getattr(state, name), state.seat
    made = dict(picks)
    picks.clear()
    for chooser, move in made.items():
        state.seat = chooser
        picks[chooser] = move if chooser == seat else dealer.choose(in_order(game.moves(state)))
    state.seat = deciding


def _tally(things: list[Any]) -> Hashable:
    return frozenset(Counter(map(frozen, things)).items())


def _is_dealt_from_a_fixed_set(game: "Game", name: str) -> bool:
    """Whether every deal has the same things in all: like cards or roles, and unlike dice or a secret code."""
    deals = [state.copy() for state in sample_positions(game, _SAMPLE_DEALS, 0)]
    held = [[things_in(holder[key]) for holder, key, _ in _slots(state, name, None)] for state in deals]
    pooled = [[thing for part in parts for thing in part] for parts in held]
    if not deals or not pooled[0]:
        return False
    if deals[0]._declared[name].kind == "private":
        return len(set(map(_tally, pooled))) == 1 and len(set(map(frozen, held))) > 1
    if size_of(getattr(deals[0], name)) is None:
        return False
    kinds = {frozen(thing) for things in pooled for thing in things}

    def everywhere(state: State) -> list[Any]:
        parts = walk([value for field, value in vars(state).items() if field not in ("seat", "turn")])
        return [part for part in parts if frozen(part) in kinds]

    return is_counts(getattr(deals[0], name)) or len({_tally(everywhere(state)) for state in deals}) == 1


def _values_in_random_play(game: "Game", name: str) -> dict[Any, list[Any]]:
    seen: dict[Any, dict[Hashable, Any]] = defaultdict(dict)
    for state in sample_positions(game, _SAMPLE_GAMES, _SAMPLE_STEPS):
        for holder, key, _ in _slots(state, name, None):
            value = holder[key]
            if (mark := frozen(value)) not in seen[key, size_of(value)]:
                seen[key, size_of(value)][mark] = seen["any", size_of(value)][mark] = copied(value)
                seen["things"] |= {frozen(thing): thing for thing in copied(things_in(value))}
    return {key: list(values.values()) for key, values in seen.items()}


class Plan:
    """How one game's declared secrets are dealt again."""

    def __init__(self, game: "Game", state: State) -> None:
        self.steps: list[Step] = []
        self.guessed: list[str] = []
        """Fields that say nothing of where they come from, and are not a fixed set of things."""
        declared = {name: each for name, each in state._declared.items() if each.is_secret and not each.dealt_from}
        for name, each in sorted(declared.items(), key=lambda field: field[1].kind == "sealed"):
            takers = [taker for taker, other in state._declared.items() if other.dealt_from == name]
            if each.kind == "sealed":
                self.steps.append(partial(_sealed_picks, game, name))
            elif each.among and not takers:
                self.steps.append(partial(_afresh, name, each.among))
            elif not takers and not _is_dealt_from_a_fixed_set(game, name):
                self.guessed.append(name)
                self.steps.append(partial(_like_random_play, name, _values_in_random_play(game, name)))
            elif each.kind == "private":
                self.steps.append(partial(_among_seats, name))
            else:
                self.steps.append(partial(_from_pile, name, takers, each.ordered))


def plan_for(game: "Game", state: State) -> Plan:
    plans = game._redeal_plans
    if type(state) not in plans:
        plans[type(state)] = Plan(game, state)
    return plans[type(state)]
