"""Pig: roll as often as you dare, but a 1 loses the turn's points."""

from collections.abc import Mapping, Sequence
from random import Random

from designkit import draw as d
from designkit.rules.dealer import Dealer
from designkit.rules.declarations import per_seat
from designkit.rules.game import Bot, Game, View
from designkit.rules.rule import rule
from designkit.rules.state import Outcome, State


class PigState(State):
    banked: list[int] = per_seat()
    pot: int = 0


class Pig(Game[PigState]):
    """Roll as often as you dare, and hold to bank the total. A 1 loses it."""

    players: int = rule(2, "Seats at the table", between=(2, 6))
    goal: int = rule(100, "Points that win", between=(10, 200))

    def setup(self, dealer: Dealer) -> PigState:
        return PigState(banked=[0] * self.players)

    def moves(self, state: PigState) -> tuple[str, str]:
        return ("roll", "hold")

    def play(self, state: PigState, move: str, dealer: Dealer) -> None:
        if move == "roll":
            die = dealer.roll(6)
            if die > 1:
                state.pot += die
                return
            dealer.announce("bust", seat=state.seat)
        else:
            state.banked[state.seat] += state.pot
            if state.banked[state.seat] >= self.goal:
                state.outcome = Outcome("goal", winners=[state.seat], scores=state.banked)
                return
        state.pot = 0
        self.end_turn(state)

    def standing(self, state: PigState) -> list[int]:
        return [
            banked + state.pot * (seat == state.seat and not state.outcome) for seat, banked in enumerate(state.banked)
        ]

    def bots(self) -> Mapping[str, Bot]:
        return {"hold_at_20": hold_at_20}

    def board(self, state: PigState, view: View) -> str:
        lanes = []
        for seat, (banked, hoped) in enumerate(zip(state.banked, self.standing(state), strict=True)):
            colour, safe, reach = d.seat_colour(seat), 520 * min(1, banked / self.goal), 520 * min(1, hoped / self.goal)
            bars = [(520, d.LINE), (reach, d.mix(colour, "#ffffff", 0.6)), (safe, colour)]
            track = [
                [d.rect(24, 40, max(0, width), 14, rx=7, fill=fill) for width, fill in bars],
                d.pawn(24 + reach, 44, seat, 24),
            ]
            lanes.append(
                d.seat_panel(
                    16, 112 + seat * 76, 568, 66, seat, f"{banked} of {self.goal} banked", seat == state.seat, track
                )
            )
        rolled = state.pot - view.before.pot if view.before else 0
        buttons = [
            d.clickable(d.button(344 + 124 * at, 38, 116, move.title(), height=38), move=move, tip=move.title())
            for at, move in enumerate(self.moves(state))
        ]
        pot = [d.text(130, 48, state.pot, 36, bold=True), d.text(130, 80, "in the pot", 13, fill=d.FAINT)]
        return d.picture(
            600,
            118 + 76 * self.players,
            rolled > 0 and d.die(250, 56, rolled),
            pot,
            not state.outcome and buttons,
            lanes,
            title="Pig",
        )


def hold_at_20(game: Pig, state: PigState, moves: Sequence[str], rng: Random) -> str:
    return "hold" if state.pot >= min(20, game.goal - state.banked[state.seat]) else "roll"
