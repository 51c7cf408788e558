"""The log in plain words, and who may read what."""

from typing import NamedTuple

from designkit.base.words import capital, listed, plain, seat_name
from designkit.rules.dealer import ScriptedDealer
from designkit.rules.game import Game, has_secrets, overrides
from designkit.rules.state import State

_STRANGER = -1


class Line(NamedTuple):
    text: str
    public: str | None = None
    """What seats other than `seat` read instead, if that differs. Empty hides the line."""
    seat: int | None = None
    is_move: bool = False

    @classmethod
    def of(cls, text: str, public: str, seat: int | None = None, is_move: bool = False) -> "Line":
        return cls(str(text), None if public == text else str(public), seat, is_move)

    def seen_by(self, viewer: int | None) -> str:
        return self.text if self.public is None or viewer in (None, self.seat) else self.public

    def told_to(self, viewer: int | None) -> str:
        words = self.seen_by(viewer)
        return f"{seat_name(self.seat)}: {words}" if self.is_move and self.seat is not None else words


def narrate(game: Game, dealer: ScriptedDealer, with_draws: bool = True, state: State | None = None) -> list[Line]:
    """What a step's events say. A game that describes nothing itself also has its draws told."""
    lines = []
    if with_draws and dealer.draws and not overrides(game, "describe"):
        draws = listed((f"{draw.verb} {plain(draw.value)}" for draw in dealer.draws), most=6)
        lines.append(Line(f"{capital(draws)}.", "" if has_secrets(game, state) else None))
    for event in dealer.events:
        if words := game.describe(event.seen_by(None)):
            lines.append(Line.of(words, game.describe(event.seen_by(_STRANGER)) or "", event.seat))
    return lines
