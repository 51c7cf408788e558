"""Leaks by an event whose detail, time after time, names what then lies in the same secret place."""

import contextlib
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from designkit.play.leaks.findings import Leak, field_names, things_named
from designkit.rules.dealer import Event, ScriptedDealer
from designkit.rules.game import Game, Move
from designkit.rules.parts import walk
from designkit.rules.referee import legal_moves
from designkit.rules.sampling import sample_dealer
from designkit.rules.secrets import NOBODY, is_counts, masked, size_of, things_in, unseen_by
from designkit.rules.state import State, frozen

_GAMES, _LONG_GAMES, _STEPS = 30, 10, 60
_SURE_AFTER, _ENOUGH = 10, 30


@dataclass
class _Suspect:
    """One detail of one kind of event."""

    events: list[Event] = field(default_factory=list)
    places: set[tuple[str, Any]] | None = None
    """The secret places that held it every time."""
    looks: int = 0

    @property
    def is_settled(self) -> bool:
        return self.places == set() or len(self.events) >= _ENOUGH or self.looks >= 2 * _ENOUGH


def sample_steps(game: Game) -> Iterator[tuple[State | None, Move, State, list[Event]]]:
    """Of random games: the position before, which set-up lacks; the move; the position after; and the events."""
    for number in range(_GAMES):
        with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
            dealer = ScriptedDealer(sample_dealer(number).numbers)
            state = game.setup(dealer)
            yield None, None, state, dealer.events
            for _ in range(_STEPS if number < _LONG_GAMES else 0):
                before, dealer = state.copy(), ScriptedDealer(dealer.numbers)
                game.play(state, move := dealer.choose(legal_moves(game, state)), dealer)
                if state.outcome is not None:
                    break
                yield before, move, state, dealer.events


def _places(game: Game, state: State, value: Any, event: Event) -> set[tuple[str, Any]]:
    """A seat's secret that has it, or a common one that is just that: a deck has a copy of almost any card."""
    places: set[tuple[str, Any]] = set()
    for name, key in unseen_by(game, state, NOBODY):
        part = getattr(state, name) if key is None else getattr(state, name)[key]
        is_common = key is None or (name in state._declared and state._declared[name].kind == "hidden")
        held = things_named(things_in(part) if is_counts(part) else part)
        if frozen(part) == frozen(value) or (not is_common and things_named(value) <= held):
            places.add((name, key))
            if key is not None and key == event.seat:
                places.add((name, "its own"))
            # Unlike one number, a name or a whole hand is not there by coincidence.
            if isinstance(value, str | tuple) or (size_of(value) and size_of(value) == size_of(part)):
                places.add((name, "any"))
        if frozen(getattr(state, name)) == frozen(value):
            places.add((name, None))
    return places


def _in_the_open(game: Game, state: State | None, move: Move) -> set[Hashable]:
    fields = masked(state, unseen_by(game, state, NOBODY)) if state else {}
    return {frozen(part) for part in walk([move, *(value for name, value in fields.items() if name != "turn")])}


def _is_worded(game: Game, detail: str, events: list[Event]) -> bool:
    first = events[0]
    swapped = (first._replace(details=first.details | {detail: other.details[detail]}) for other in events)
    with contextlib.suppress(Exception):  # Its details may not go together.
        return any(game.describe(event) != game.describe(first) for event in swapped)
    return True


def leaks_in_events(game: Game) -> Iterator[Leak]:
    suspects: dict[tuple[str, str], _Suspect] = defaultdict(_Suspect)
    for before, move, after, events in sample_steps(game):
        for event in (each.seen_by(NOBODY) for each in events):
            for detail, value in event.details.items():
                if (suspect := suspects[event.kind, detail]).is_settled or not things_named(value):
                    continue
                suspect.looks += 1
                places = _places(game, after, value, event)
                if not places or frozen(value) not in _in_the_open(game, before, move):
                    suspect.places = places if suspect.places is None else suspect.places & places
                    suspect.events.append(event)
    for (kind, detail), suspect in suspects.items():
        if suspect.places and len(suspect.events) >= _SURE_AFTER and _is_worded(game, detail, suspect.events):
            yield (
                "leak in an event",
                f'The event "{kind}" tells every seat its {detail}, which is still secret in '
                f"{field_names({name for name, _ in suspect.places})}. With "
                f'dealer.announce("{kind}", seat=..., secret={{"{detail}": ...}}) only that seat sees it. '
                "If all may know it, move it to an open field.",
            )
