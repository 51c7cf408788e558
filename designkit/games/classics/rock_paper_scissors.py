"""Rock-paper-scissors, to so many wins: the shortest game in which choices are made at once."""

from collections.abc import Sequence

from designkit import draw as d
from designkit.base.words import seat_name
from designkit.rules.dealer import Dealer
from designkit.rules.declarations import per_seat, sealed
from designkit.rules.game import Game, View
from designkit.rules.rule import rule
from designkit.rules.sealing import seal
from designkit.rules.state import Outcome, State

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
_SIGNS = {
    "rock": ("M-27 14L-31-4-16-22 9-26 28-11 31 12 14 24-12 25Z", "#a9afba"),
    "paper": ("M-21-28H9L22-15V28H-21ZM9-28V-15H22M-12-4H13M-12 6H13M-12 16H4", "#ffffff"),
    "scissors": ("M-18-28L9 11M18-28L-9 11M-5 19a9 9 0 1 0 0 .1M23 19a9 9 0 1 0 0 .1", "none"),
}


class ThrowState(State):
    wins: list[int] = per_seat()
    last: list[str | None] = per_seat(default=[None, None])
    picks: dict[int, str] = sealed()


class RockPaperScissors(Game[ThrowState]):
    """Both choose at once. Rock beats scissors, scissors beat paper, and paper beats rock."""

    goal: int = rule(3, "Throws to win", between=(1, 20))

    def setup(self, dealer: Dealer) -> ThrowState:
        return ThrowState(wins=[0, 0])

    def moves(self, state: ThrowState) -> Sequence[str]:
        return tuple(BEATS)

    def play(self, state: ThrowState, move: str, dealer: Dealer) -> None:
        picks = seal(self, state, move)
        if picks is None:
            return
        state.last = [picks[0], picks[1]]
        for seat in (0, 1):
            state.wins[seat] += BEATS[picks[seat]] == picks[1 - seat]
        if max(state.wins) >= self.goal:
            state.outcome = Outcome.highest("goal", state.wins)

    def standing(self, state: ThrowState) -> list[int]:
        return state.wins

    def board(self, state: ThrowState, view: View) -> str:
        seats = []
        for seat, last in enumerate(state.last):
            pick = state.picks.get(seat)
            now = pick and (_sign(206, 92, pick) if view.sees(seat) else d.badge(206, 92, "?", d.FAINT, 26))
            place = {"fill": "none", "stroke": d.FAINT, "stroke_dasharray": "4 5"}
            content = [
                _sign(86, 92, last) if last else d.circle(86, 92, 26, **place),
                now or d.circle(206, 92, 26, **place),
                d.text(86, 142, "last throw", 13, fill=d.FAINT),
                d.text(206, 142, "sealed" if pick else "next throw", 13, fill=d.FAINT),
            ]
            active = seat in state.outcome.winners if state.outcome else seat == state.seat
            seats.append(
                d.seat_panel(
                    16 + 308 * seat, 16, 292, 160, seat, f"{state.wins[seat]} of {self.goal} won", active, content
                )
            )
        offered = self.moves(state) if view.sees(state.seat) and not state.outcome else ()
        cards = [
            d.clickable(
                d.card(154 + 112 * at, 192, 100, 112, _sign(50, 44, move), d.text(50, 94, move.title(), 14), lit=True),
                move=move,
                tip=move.title(),
            )
            for at, move in enumerate(offered)
        ]
        winner = state.outcome and state.outcome.winners
        news = (
            f"{seat_name(winner[0])} wins"
            if winner
            else ""
            if state.outcome
            else f"{seat_name(state.seat)} is choosing"
        )
        return d.picture(632, 320, seats, cards or d.text(316, 248, news, 22, bold=True), title="Rock-paper-scissors")


def _sign(x: float, y: float, name: str) -> d.Svg:
    outline, fill = _SIGNS[name]
    pen = {"stroke": d.INK, "stroke_width": 3, "stroke_linejoin": "round", "stroke_linecap": "round"}
    return d.group(d.path(outline, fill=fill, **pen), at=(x, y))
