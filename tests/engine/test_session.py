"""Budgets, on a clock that moves only when a game does."""

import inspect
import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from learnable import Signs
from markets import Fete

import designkit as dk
from designkit.base import clock
from designkit.engine.job import Job
from designkit.engine.session import Session

STUDIES = {"diagnose": (), "learn": (), "balance": ("wares",), "price": ("wares.Egg.cost",)}


class Clock:
    """Past `allowed`, time stands still and whoever spends it is held, so only a call that breaks in can return."""

    def __init__(self):
        self.time, self.allowed, self.held = 0.0, float("inf"), 0

    def spend(self, seconds):
        self.time = min(self.time + seconds, self.allowed)
        self.held += self.time == self.allowed
        while self.time == self.allowed:
            time.sleep(0.005)


@pytest.fixture
def watch(monkeypatch):
    replaced = Clock()
    monkeypatch.setattr(clock, "now", lambda: replaced.time)
    return replaced


def taking(seconds, watch, kind=Fete):
    class Slow(kind):
        def play(self, state, move, dealer):
            watch.spend(seconds)
            super().play(state, move, dealer)

    return Slow()


@given(st.floats(1, 1000), st.floats(0, 1), st.floats(0, 1))
def test_a_part_is_a_share_of_what_is_left_and_ends_within_the_whole(budget, gone, share):
    now = 0.0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "now", lambda: now)
        (session := Session(1)).limit(budget)
        now = gone * budget
        part = session.part(share)
        assert part.left == pytest.approx(share * (1 - gone) * budget, abs=1e-9)
        assert part.deadline <= part.cut_off <= session.cut_off <= 1.1 * budget + 1
        session.stop()
        assert part.is_cut_off() and not part.left


@pytest.mark.parametrize("a_move", [0.01, 0.2, 100], ids=["quick", "slow", "one move is too long"])
@pytest.mark.parametrize("study", STUDIES)
def test_a_budget_holds_however_slow_the_game(study, a_move, watch):
    watch.allowed = 1.1 * 20 + 1
    result = getattr(dk, study)(taking(a_move, watch), *STUDIES[study], budget=20, workers=1)
    assert watch.held <= 1 and result.verdict and result.plot() and result.readable() is not None
    assert a_move < 100 or "time ran out" in result.verdict


def test_no_figure_can_be_read_from_a_budget_that_allowed_no_answer(watch):
    watch.allowed = 6
    with pytest.raises(AttributeError, match="no findings. The time ran out"):
        dk.diagnose(taking(100, watch), budget=5, workers=1).findings  # noqa: B018


def test_one_slow_move_of_a_bot_costs_a_part_its_games_and_not_the_whole_its_time(watch):
    def ponders(game, state, moves, rng):
        watch.time = part.cut_off + 0.1
        while True:
            time.sleep(0.005)

    (session := Session(1)).limit(100)
    part, slow, quick = session.part(0.2), Job.of(Signs(), 5, ponders, 1), Job.of(Signs(), 5, "random", 1)
    list(part.play([slow]))
    list(session.play([quick]))
    assert (slow.played, quick.played) == (0, 5) and session.left > 50


def test_set_up_work_that_never_calls_the_rules_is_broken_into(watch):
    def steps():
        yield "begun"
        watch.time = 100
        while True:
            pass

    (session := Session(1)).limit(10)
    assert list(session.run(steps())) == ["begun"]


def test_a_rule_that_swallows_errors_cannot_outstay_the_budget(watch):
    class Careless(Fete):
        def play(self, state, move, dealer):
            with suppress(Exception):
                watch.spend(100)

    watch.allowed = 6
    assert "time ran out" in dk.learn(Careless(), 5, workers=1).verdict


@pytest.mark.slow
def test_a_worker_that_is_cut_off_leaves_its_game_and_serves_the_next_run(watch, tmp_path):
    def ponders(game, state, moves, rng):
        (tmp_path / "begun").touch()
        while True:
            pass

    (session := Session(2)).limit(10)
    for _ in session.play([job := Job.of(Signs(), 50, ponders, 1)]):
        watch.time = 12 * (tmp_path / "begun").exists()
    assert job.played == 0 and len(dk.simulate(Signs(), 20, workers=2)) == 20


def test_a_slow_game_is_still_measured_within_the_budget(watch):
    watch.allowed = 1.1 * 60 + 1
    learned = dk.learn(taking(0.02, watch, Signs), 60, workers=1)
    assert "of games against random" in learned.verdict and watch.held <= 1


def test_a_stopped_bot_is_credited_with_the_time_that_it_had(watch):
    study = dk.learn.stream(taking(0.2, watch, Signs), 600, workers=1)
    for _, so_far in study:
        if so_far().bot.training.games:
            study.session.stop()
    stopped_at, bot = watch.time, so_far().bot
    assert bot.training.seconds == pytest.approx(stopped_at, rel=0.05) and stopped_at < 100


def test_check_gives_a_slow_game_seconds_and_does_not_call_it_endless(watch):
    watch.allowed = 12
    result = dk.check(taking(1, watch))
    assert result and "no time to finish a game" in result.verdict and watch.held <= 1


@pytest.mark.parametrize("name", ["simulate", "price", "learn", "odds", "probability"])
def test_a_study_shows_its_own_arguments_and_result_under_shift_tab(name):
    call = getattr(dk, name)
    signature = inspect.signature(call)
    assert "session" not in signature.parameters and signature.parameters["progress"].default is True
    assert inspect.isclass(signature.return_annotation) and call.__name__ == name and call.__doc__
