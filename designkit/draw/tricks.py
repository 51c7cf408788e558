"""A trick that the last move finished and cleared, so that the board can still show it."""

from typing import Any

from designkit.draw.holdings import Place, handles_of, is_many, pieces_of, places_in, played_by, seated_fields
from designkit.draw.survey import read, survey_of, whose
from designkit.rules.game import Game, View
from designkit.rules.secrets import NOBODY, Hidden, seen_by
from designkit.rules.state import fields_in


def finished_tricks(game: Game, view: View, now: dict[Place, Any]) -> dict[Place, Any]:
    """What the places in `now` held at the moment when the last move's card had been played, for those that it cleared.

    Such a field is open to all, and is where that kind of move always puts its card, unless it clears the field.
    """
    before = view.before
    cleared = {name for name, _ in now} - {name for (name, _), value in now.items() if pieces_of(value)}
    cleared -= {name for name, each in getattr(before, "_fields", {}).items() if each.is_secret}
    if before is None or view.move is None or not cleared:
        return {}
    mover, seated = before.seat, seated_fields(game, before)
    was = places_in(seen_by(game, before, NOBODY), seated)
    if not (cleared := {name for (name, _), value in was.items() if name in cleared and pieces_of(value)}):
        return {}
    own = [value for place, value in places_in(fields_in(before), seated).items() if place[1] == mover]
    cards = {handle: card for value in own for card in pieces_of(value) for handle in handles_of(card)}
    (kind, slots), trials = read(game, view.move, cards), survey_of(game).trials
    for place in (place for place in was if place[0] in cleared and place[1] in (None, mover)):
        for slot in (slot for slot, named in slots.items() if named in cards):
            seen = trials.seen[kind, slot, place[0], whose(place, mover)]
            if seen["landed"] and seen["landed"] + seen["all cleared"] == trials.tried[kind]:
                is_public = game.public_label(before, view.move) == game.label(before, view.move)
                card = cards[slots[slot]] if is_public or view.sees(mover) else Hidden()
                whole = {each: value for each, value in was.items() if each[0] == place[0]}
                return whole | {place: _with(was[place], mover, card)}
    return {}


def _with(trick: Any, seat: int, card: Any) -> Any:
    if isinstance(trick, dict):
        return trick | {seat: card}
    if not is_many(trick):
        return card
    cards = list(trick)
    if len(cards) > seat and cards[seat] is None:
        return [card if at == seat else each for at, each in enumerate(cards)]
    return [*cards, (seat, card) if cards and played_by(cards[0]) else card]
