"""What one move can lead to, as its seat can know it: each kind of event, each ending, and what becomes of each number."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from designkit.base.errors import TooLargeError
from designkit.base.words import capital, number, odds_in_words, percent, plain, seat_name, spoken
from designkit.play.expand import Expansion
from designkit.play.playthrough import Position
from designkit.rules.dealer import Dealer
from designkit.rules.game import Move
from designkit.rules.secrets import seat_fields, seen_by
from designkit.rules.state import State

_A_GLANCE, _GLANCE_SAMPLES, _MOST_TOLD = 250, 120, 6
Fact = tuple[str, str]
""" "event", "ending" or "change", and its name."""


class _Listener(Dealer):
    def __init__(self, dealer: Dealer, forced: Sequence[Any]) -> None:
        self.dealer, self.forced, self.kinds = dealer, list(forced), dict[str, None]()

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        if self.forced and self.forced[0] in options:
            return options.index(self.forced.pop(0))
        return self.dealer.pick(verb, options, weights)

    def announce(self, kind: str, /, seat: int | None = None, **details: Any) -> None:
        self.kinds[kind] = None


def _changes(position: Position, before: dict[str, Any], after: Any) -> Iterator[str]:
    game, seat = position.game, position.state.seat
    seen, by_seat = seen_by(game, after, seat), seat_fields(game, after)
    for name, old in before.items():
        new = seen.get(name)
        parts: list[tuple[str, Any, Any]] = [(spoken(name), old, new)]
        if name in by_seat and isinstance(old, list) and isinstance(new, list):
            parts = [
                (f"{seat_name(at)}'s {spoken(name)}", *pair) for at, pair in enumerate(zip(old, new, strict=False))
            ]
        is_bookkeeping = name in ("seat", "turn") or getattr(after._fields.get(name), "looks", None) == "nothing"
        for place, was, now in () if is_bookkeeping else parts:
            if type(now) in (int, float) and now != was:
                yield f"{place} becomes {number(now)}"
    if after.outcome is None and after.seat != seat:
        yield "the turn passes"


def _facts(position: Position, before: dict[str, Any], move: Move, start: State, dealer: Dealer) -> list[Fact]:
    game, state, listener = position.game, start.copy(), _Listener(dealer, position.forced)
    game.redeal(state, state.seat, dealer)
    game.play(state, move, listener)
    facts = [("event", kind) for kind in listener.kinds] + [
        ("change", each) for each in _changes(position, before, state)
    ]
    return facts + ([("ending", plain(state.outcome.ending))] if state.outcome else [])


class Prospects(Expansion):
    def __init__(self, position: Position, move: Move, seed: int = 0) -> None:
        before = seen_by(position.game, position.state, position.state.seat)
        super().__init__(partial(_facts, position, before, move), lambda _: position.state, tuple, seed=seed)

    def list_if_few(self, widest: int) -> Iterator[object]:
        """One very unlikely way shows that there are far too many."""
        with contextlib.suppress(TooLargeError):
            yield from takewhile(lambda chance: chance * widest * 1000 >= 1, self.list_all(widest))

    def chances(self, *kinds: str) -> dict[Fact, float]:
        weights: Any = Counter()
        for way in self.ways.values():
            weights.update({fact: way.probability for fact in way.result if fact[0] in kinds})
        return dict(weights.most_common())


def at_a_glance(position: Position, move: Move) -> str:
    """A line for the table, made in a moment."""
    prospects = Prospects(position, move)
    for _ in (*prospects.list_if_few(_A_GLANCE), *prospects.sample(_GLANCE_SAMPLES)):
        pass
    chances = prospects.chances("event", "ending")
    if all(chance > 1 - 1e-9 for chance in chances.values()):
        chances = prospects.chances("ending", "change")  # The bare name of an event that is sure to come says nothing.
    worded = odds_in_words if prospects.listed else percent
    parts = [
        (f"the game ends: {name}" if kind == "ending" else spoken(name))
        + f" ({worded(round(chance, 3) or chance)} chance)" * (chance < 1 - 1e-9)
        for (kind, name), chance in sorted(chances.items(), key=lambda each: each[1] > 1 - 1e-9)
    ]
    more = f" · and {len(parts) - _MOST_TOLD} more" * (len(parts) > _MOST_TOLD)
    rough = f" (roughly, from {prospects.samples} tries)" * (not prospects.listed)
    label = position.game.label(position.state, move)
    return f"{label}: {capital(' · '.join(parts[:_MOST_TOLD]))}{more}{rough}" if parts else ""
