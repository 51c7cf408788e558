"""Leaks by a line of the log or an open field that, time after time, names a card which went from one secret place to another."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from designkit.play.leaks.events import sample_steps
from designkit.play.leaks.findings import Leak, words_in
from designkit.play.leaks.lookalikes import lookalike
from designkit.rules.dealer import Event
from designkit.rules.game import Game, Move, overrides
from designkit.rules.parts import walk
from designkit.rules.secrets import NOBODY, differing, seen_by, things_in, unseen_by
from designkit.rules.state import State, frozen

_SURE_AFTER, _FEWEST_CARDS, _MOST_STEPS = 10, 3, 300


def _secret_piles(game: Game, state: State) -> dict[tuple[str, Any], list[Any]]:
    fields = vars(state)
    return {
        (name, key): things_in(fields[name] if key is None else fields[name][key])
        for name, key in unseen_by(game, state, NOBODY)
    }


def _slipped(game: Game, before: State, after: State) -> list[Any]:
    """The cards that one secret place lost and another gained. A bare number is too often there by chance."""
    old, new = _secret_piles(game, before), _secret_piles(game, after)
    gained, lost = dict[Hashable, Any](), set[Hashable]()
    for place in old.keys() & new.keys():
        was, now = Counter(map(frozen, old[place])), Counter(map(frozen, new[place]))
        gained |= {frozen(card): card for card in new[place] if now[frozen(card)] > was[frozen(card)]}
        lost.update(was - now)
    return [card for mark, card in gained.items() if mark in lost and not isinstance(card, int | float)]


def _tells(game: Game, before: State, move: Move, after: State, events: list[Event]) -> Iterator[tuple[str, Any]]:
    """Each kind of line and each field that changed, with a slipped card that it names, or None."""
    cards, was, now = _slipped(game, before, after), seen_by(game, before, NOBODY), seen_by(game, after, NOBODY)
    played = [card for card in cards if words_in(card) <= words_in(move)]
    if played and (overrides(game, "public_label") or lookalike(game, before, move, with_events=False) is None):
        cards = [card for card in cards if card not in played]  # It was played for all to see, and then put back.
    for event in events:
        if words := game.describe(event.seen_by(NOBODY)):
            named = (card for card in cards if words_in(card) <= words_in(words))
            yield f'The event "{event.kind.partition(" ")[0]}"', next(named, None)
    for name in differing(was, now):
        if name not in before._declared or not before._declared[name].is_secret:
            held = {frozen(part) for part in walk(now[name])} - {frozen(part) for part in walk(was[name])}
            if held:
                yield f"state.{name}", next((card for card in cards if frozen(card) in held), None)


def leaks_by_telltales(game: Game) -> Iterator[Leak]:
    named: dict[str, list[Any]] = defaultdict(list)
    steps = (step for step in sample_steps(game) if step[0] is not None)
    for _, (before, move, after, events) in zip(range(_MOST_STEPS), steps, strict=False):
        for teller, card in _tells(game, before, move, after, events):  # type: ignore[arg-type]
            named[teller].append(card)
    for teller, cards in named.items():
        found = [frozen(card) for card in cards if card is not None]
        if len(found) >= max(_SURE_AFTER, 0.9 * len(cards)) and len(set(found)) >= _FEWEST_CARDS:
            told = f"{teller} shows every seat a card that went from one secret place to another."
            if teller.startswith("state."):
                yield "leak in the position", f"{told} Declare it with dk.private(), or leave it out."
            else:
                yield (
                    "leak in an event",
                    f"{told} Put the card under secret={{...}} in dealer.announce(), and not in the event's name.",
                )
