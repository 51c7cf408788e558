"""What a game's rules do with its secret fields, learnt from play under fixed luck, so that a redeal can do the same."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from designkit.rules.dealer import SeededDealer, in_order
from designkit.rules.parts import parts_of, walk
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.sealing import picks_in, sealed_field
from designkit.rules.secrets import differing, entries, is_counts, is_piles, size_of, things_in
from designkit.rules.state import State, copied, fields_in, frozen

if TYPE_CHECKING:
    from designkit.rules.game import Game

_DEALS, _GAMES, _STEPS = 12, 4, 100
_GAMES_FOR_GUESSING, _STEPS_FOR_GUESSING = 40, 150


def secret_parts(state: State, name: str) -> list[tuple[Any, Any]]:
    """Each seat's entry or each pile, under its key; or else the whole field, under its name."""
    value = getattr(state, name)
    if state._declared[name].kind == "private":
        return entries(state, name)
    return (parts_of(value) or []) if is_piles(value) else [(name, value)]


def _things(state: State, name: str) -> list[Any]:
    return [thing for _, part in secret_parts(state, name) for thing in things_in(part)]


def _tally(things: list[Any]) -> Hashable:
    return frozenset(Counter(map(frozen, things)).items())


class _WatchedDealer(SeededDealer):
    def __init__(self, number: int) -> None:
        super().__init__(sample_dealer(number).numbers)
        self.piles: list[Any] = []

    def draw(self, pile: Any) -> Any:
        self.piles.append(pile)
        return super().draw(pile)


class SecretUsage:
    def __init__(self, game: "Game", kind: type[State]) -> None:
        self.game, self.kind = game, kind
        self.deals = self._sample(_DEALS, 0)
        self.positions = self.deals + self._sample(_GAMES, _STEPS)

    def _sample(self, games: int, steps: int) -> list[State]:
        return [state.copy() for state in sample_positions(self.game, games, steps) if isinstance(state, self.kind)]

    def _parts(self, name: str) -> list[tuple[Any, Any]]:
        return [part for state in self.positions for part in secret_parts(state, name)]

    def _tried(self, state: State, nth: int, luck: int) -> tuple[State, _WatchedDealer] | None:
        with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
            after, dealer, moves = state.copy(), _WatchedDealer(luck), in_order(self.game.moves(state))
            self.game.play(after, moves[nth % len(moves)], dealer)
            return after, dealer
        return None

    @cached_property
    def _steps(self) -> list[tuple[int, State, State, _WatchedDealer]]:
        in_play = [(at, state) for at, state in enumerate(self.positions) if state.outcome is None]
        return [(at, state, *step) for at, state in in_play if (step := self._tried(state, at, at))]

    def draws_at_random(self, name: str) -> bool:
        """Whether cards leave the pile, and only ever by `dealer.draw`, so that its order means nothing."""
        by_chance = [
            any(pile is part for pile in dealer.piles for _, part in secret_parts(after, name))
            for _, before, after, dealer in self._steps
            if len(_things(after, name)) < len(_things(before, name))
        ]
        return bool(by_chance) and all(by_chance)

    def keeps_sorted(self, name: str) -> bool:
        hands = [list(part) for _, part in self._parts(name) if type(part) in (list, tuple) and len(part) > 1]
        with contextlib.suppress(TypeError):  # Its cards may have no order.
            return bool(hands) and all(hand == sorted(hand) for hand in hands)
        return False

    def keeps_lists(self, name: str) -> bool:
        return all(type(part) is list for _, part in self._parts(name))

    def holds_text(self, name: str) -> bool:
        """By its annotation too, since a card of another kind may come only late in a game."""
        annotation = str(self.kind.__dataclass_fields__[name].type)
        kinds = {type(thing) for _, part in self._parts(name) for thing in things_in(part)}
        return annotation in ("list[str]", "list[list[str]]") and kinds <= {str}

    def kinds_listed(self, name: str) -> dict[Any, list[Any]]:
        """For each part that is a dict of counts and always has the same keys, those keys."""
        listings = defaultdict(list)
        for key, part in self._parts(name):
            if is_counts(part):
                listings[key].append(part)
        return {
            key: list(seen[0]) for key, seen in listings.items() if all(one.keys() == seen[0].keys() for one in seen)
        }

    def has_tuples_for_hands(self, name: str, pile: str | None, among: tuple[Any, ...] | None) -> bool:
        """A tuple may be one card, as ("hearts", 7) is, or it may hold several."""
        cards = among or [thing for state in self.positions if pile for thing in _things(state, pile)]
        known = set(map(frozen, cards))
        tuples = [frozen(part) for _, part in self._parts(name) if type(part) is tuple]
        return known.isdisjoint(tuples) and any(not known.isdisjoint(part) for part in tuples)  # type: ignore[arg-type]

    def deals_vary(self, name: str) -> bool:
        return len({frozen(getattr(state, name)) for state in self.deals}) > 1

    def is_a_fixed_set(self, name: str, *takers: str) -> bool:
        """Whether every deal has the same things in all: like cards or roles, and unlike dice or a secret code."""
        dealt = [[thing for each in (name, *takers) for thing in _things(state, each)] for state in self.deals]
        if not dealt or not dealt[0]:
            return False
        if self.kind._declared[name].kind == "private":
            return len(set(map(_tally, dealt))) == 1 and self.deals_vary(name)
        if size_of(getattr(self.deals[0], name)) is None:
            return False
        kinds = {frozen(thing) for things in dealt for thing in things}

        def everywhere(state: State) -> Hashable:
            parts = walk([value for field, value in fields_in(state).items() if field not in ("seat", "turn")])
            return _tally([part for part in parts if frozen(part) in kinds])

        return is_counts(getattr(self.deals[0], name)) or len(set(map(everywhere, self.deals))) == 1

    def seems_dealt_from(self, name: str) -> str | None:
        """A hidden pile that has other things in each deal, and the same once this field's are put back."""
        for pile in (other for other, each in self.kind._declared.items() if each.kind == "hidden" and other != name):
            together = {_tally(_things(state, pile) + _things(state, name)) for state in self.deals}
            if len(together) == 1 < len({_tally(_things(state, pile)) for state in self.deals}):
                return pile
        return None

    def values_met(self, name: str) -> dict[Any, list[Any]]:
        """By key and size, by "any" and size, and under "things" one by one."""
        met: dict[Any, dict[Hashable, Any]] = defaultdict(dict)
        for state in sample_positions(self.game, _GAMES_FOR_GUESSING, _STEPS_FOR_GUESSING):
            for key, part in secret_parts(state, name) if isinstance(state, self.kind) else ():
                if part is not None and (mark := frozen(part)) not in met[key, size_of(part)]:
                    met[key, size_of(part)][mark] = met["any", size_of(part)][mark] = copied(part)
                    met["things"] |= {frozen(thing): thing for thing in copied(things_in(part))}
        return {key: list(values.values()) for key, values in met.items()}

    def changed_by_a_sealed_pick(self) -> list[str]:
        """The fields that depend on what a seat picks, before all have chosen."""
        for at, before, after, _ in self._steps:
            if len(picks_in(after)) > len(picks_in(before)) and (other := self._tried(before, at + 1, at)):
                fields = [name for name in differing(vars(after), vars(other[0])) if name != sealed_field(after)]
                if fields and picks_in(other[0]).keys() == picks_in(after).keys():
                    return fields
        return []
