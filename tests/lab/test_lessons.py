"""A card that the bots lean on is not too strong just because they never learnt to do without it."""

import pytest
from markets import EQUAL, Fete, FromHand, best_buy

import designkit as dk
from designkit.bots.learned import LearnedBot
from designkit.bots.second_thoughts import Checks
from designkit.lab.balance.bench import AS_IT_IS
from designkit.lab.balance.orders import Order, Trial
from designkit.lab.diagnosis.probe_bots import ByRote
from designkit.learning.aim import aim_of
from designkit.learning.searches import for_a_study

HERE = {"workers": 1, "progress": False}
POINTS = {"Apple": 3, "Pear": 3, "Gem": 4}
"""Every roll pays for any of them, in each of four rounds."""


class Alone(Fete):
    judged_by = "score"
    players = 1
    wares = [{"name": name, "cost": 1, "points": points} for name, points in POINTS.items()]


@pytest.fixture
def apple(monkeypatch):
    """Its row, where the bots know only Apples, and each lesson teaches one to buy `taught`."""

    def measured(taught, lessons=3):
        bots = iter([ByRote((("buy", "Apple"), ("pass",)))] * 4)
        monkeypatch.setattr("designkit.lab.balance.panel.League.train", lambda _: iter(()))
        monkeypatch.setattr("designkit.lab.balance.panel.League.result", lambda _: next(bots, ByRote((taught,))))
        monkeypatch.setattr("designkit.lab.balance.ways.Repertoire.taking", lambda *_: (AS_IT_IS,))
        monkeypatch.setattr("designkit.lab.balance.ways.Repertoire.lacking", lambda _, n, *__: (Trial(Order((n,))),))
        monkeypatch.setattr("designkit.lab.balance.lessons._MOST_LESSONS", lessons)
        return dk.balance(Alone(), games=128, **HERE).table.loc["Apple"]

    return measured


def test_one_that_nothing_replaces_keeps_its_worth(apple):
    row = apple(("pass",))
    assert row.finding == "too strong" and row.worth == pytest.approx(4 * 3)


def test_one_whose_twin_the_bots_learn_to_buy_is_worth_nothing(apple):
    row = apple(("buy", "Pear"))
    assert row.finding == "fair" and row.worth == 0


def test_a_lesson_that_makes_a_better_player_does_not_make_the_card_weak(apple):
    assert apple(("buy", "Gem")).worth == 0


def test_with_no_lesson_it_is_not_called_too_strong(apple):
    row = apple(("buy", "Pear"), lessons=0)
    assert row.finding == "undecided" and "no time to learn" in row.note


class Dealt(FromHand):
    judged_by = "score"
    wares = [row | {"points": 9} for row in EQUAL]

    def moves(self, state):
        return [*(("lay", name) for name in state.hands[state.seat]), ("pass",)]


def test_a_dealt_card_is_not_too_strong_because_the_bots_can_play_no_other(monkeypatch):
    """All wares are alike, but the first bots lay only Apples."""
    bots = iter([ByRote((("lay", "Apple"), ("pass",)))] * 4)
    monkeypatch.setattr("designkit.lab.balance.panel.League.train", lambda _: iter(()))
    monkeypatch.setattr("designkit.lab.balance.panel.League.result", lambda _: next(bots, best_buy))
    row = dk.balance(Dealt(), games=128, **HERE).table.loc["Apple"]
    assert row.worth == 0 and row.finding != "too strong"


def test_a_study_does_without_playouts_that_would_leave_it_too_few_games():
    bot, aim = LearnedBot({}, playouts=Checks(100, 400)), aim_of(Alone())
    assert [for_a_study(bot, aim, seconds).playouts for seconds in (1, 1000)] == [(0, 400), (100, 400)]
