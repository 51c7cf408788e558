"""A card that the bots lean on is not too strong just because they never learnt to do without it."""

import pytest
from markets import Fete

import designkit as dk
from designkit.lab.balance.bench import AS_IT_IS
from designkit.lab.balance.orders import Order, Trial
from designkit.lab.diagnosis.probe_bots import ByRote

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
