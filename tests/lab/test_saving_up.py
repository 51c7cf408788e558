"""What a card costs is part of its worth, however seldom it can be paid."""

import pytest
from markets import EQUAL, WARES, Draft, Fete, Stall

import designkit as dk
from designkit.bots import never_peeks
from designkit.lab.balance.survey import having_in

HERE = {"workers": 1, "progress": False}


class Purse(dk.State):
    shown: list[str] = dk.shown(of="wares")
    sold: list[str] = dk.shown(of="wares")
    owned: list[list[str]] = dk.per_seat(of="wares")
    coins: int = 0
    income: int = 0


class Savings(dk.Game):
    """Four turns alone, with 2 coins a turn that can be saved. One game in `odds` has 8 coins a turn.

    Buns are always on show, and a Crown in every other game.
    """

    players, judged_by, makes = 1, "score", ["wares"]
    odds: int = dk.rule(5, between=(1, 1000))
    wares = dk.rule([{"name": "Bun", "cost": 2, "points": 2}, {"name": "Crown", "cost": 8, "points": 3}], read=WARES)

    def setup(self, dealer):
        income = 8 if dealer.roll(self.odds) == 1 else 2
        return Purse(shown=["Bun", "Crown"][: dealer.roll(2)], sold=[], owned=[[]], coins=income, income=income)

    def moves(self, state):
        return [("buy", name) for name in state.shown if self.wares[name]["cost"] <= state.coins] + [("pass",)]

    def play(self, state, move, dealer):
        state.owned[0] += move[1:]
        state.sold += move[1:]
        state.coins += state.income - sum(self.wares[name]["cost"] for name in move[1:])
        if state.turn == 4:
            state.outcome = dk.Outcome("closed", [0], [sum(self.wares[name]["points"] for name in state.owned[0])])
        else:
            self.end_turn(state)


@never_peeks
def spender(game, state, moves, rng):
    return max(moves, key=lambda move: sum(game.wares[name]["points"] for name in move[1:]))


def crown(odds=5, **cells):
    game = Savings(odds=odds, **{f"wares.Crown.{column}": value for column, value in cells.items()})
    return dk.balance(game, games=600, bots=spender, **HERE)


def test_a_card_lies_on_view_where_it_is_taken_from():
    display = having_in(Savings(), "wares").display
    assert [place.field for place in display.places] == ["shown"] and not display.always
    assert [place.field for place in having_in(Stall(), "wares").display.places] == ["offer"]
    assert [place.is_by_seat for place in having_in(Draft(), "wares").display.places] == [True]
    assert "Dear" in having_in(Fete(wares=[*EQUAL, {"name": "Dear", "cost": 7, "points": 1}]), "wares").display.always


def test_games_in_which_it_cannot_be_paid_for_count():
    """The rich gain 1 point a turn by it, and are one in five. A game that does not show it is left out."""
    row = crown().table.loc["Crown"]
    assert row.low < 4 / 5 < row.high < 2 and "had the choice of it in only" in row.note


def test_a_card_that_no_bot_can_afford_is_too_strong_if_saving_up_for_it_wins():
    """It takes the place of four Buns."""
    result = crown(odds=1000, points=30)
    assert result.table.finding["Crown"] == "too strong" and result.table.worth["Crown"] == pytest.approx(22, abs=1)
    assert "A player that saves up for Crown" in result.verdict


def test_an_overpriced_card_is_too_weak_though_the_rare_rich_player_gains_by_it():
    """Saving gives 3 points in place of 8. One in 30 is rich, and has one Crown more and one Bun fewer at least."""
    row = crown(odds=30).table.loc["Crown"]
    assert row.finding == "too weak" and row.low < -5 * 29 / 30 + 4 / 30 < row.high


def test_a_card_that_saving_cannot_reach_is_out_of_reach():
    row = crown(odds=1000, cost=40, points=99).table.loc["Crown"]
    assert row.finding == "out of reach" and "saving up for it hardly helped" in row.note


@pytest.mark.slow
def test_a_price_is_not_one_that_only_puts_the_card_out_of_reach():
    """At 8 coins it takes the place of four Buns, and so should score as they do."""
    game = Savings(odds=1000, **{"wares.Crown.cost": 2, "wares.Crown.points": 8})
    assert dk.price(game, "wares.Crown.cost", games=200, bots=spender, **HERE).value in (7, 8)
