"""The fields that a state declares as a map or a track, and a record of what moves on them."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from designkit.rules.sampling import sample_positions

if TYPE_CHECKING:
    from designkit.rules.dealer import ListeningDealer
    from designkit.rules.game import Game

CLAIM, LANDING = "(claim)", "(landing)"
"""Among kept events: a seat has taken a route, or its pawn has come to a space."""


def travelled_fields(game: "Game") -> dict[str, str]:
    """Each with its look, maps first."""
    fields = getattr(next(sample_positions(game, 1, 0), None), "_fields", {})
    maps = {name: "map" for name, each in fields.items() if each.looks == "map"}
    return maps | {name: "track" for name, each in fields.items() if (each.looks, each.kind) == ("track", "per_seat")}


def _entries(value: Any) -> dict[Any, Any]:
    if hasattr(value, "keys"):
        return dict(value)
    return {} if value is None else dict(enumerate(value.tolist() if hasattr(value, "tolist") else value))


def noting_travel(play: Callable[..., None], fields: Mapping[str, str]) -> Callable[..., None]:
    """For one game. What stands on a map or a track after set-up has not travelled there."""
    last: dict[str, Any] = {}

    def noting(state: Any, move: Any, dealer: "ListeningDealer") -> None:
        if not last:
            last.update({name: _entries(getattr(state, name)) for name in fields})
        play(state, move, dealer)
        for name, look in fields.items():
            if (value := _entries(getattr(state, name))) != last[name]:
                before, last[name] = last[name], value
                for key, now in value.items():
                    if now is not None and now != before.get(key):
                        kind, seat, where = (CLAIM, now, key) if look == "map" else (LANDING, key, now)
                        dealer.events.append((kind, seat, {"field": name, "where": where}))

    return noting
