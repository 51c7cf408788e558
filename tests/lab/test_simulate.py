import os
import threading

import pandas as pd
import pytest
from pig import Pig, hold_at_20

import designkit as dk
from designkit.games import Fridge


class Coin(dk.Game):
    """Each turn ends the game with a chance of 1 in `sides`, so turns are geometric with mean `sides`."""

    sides: int = dk.rule(2, "Sides of the die", between=(1, 9))

    def setup(self, dealer):
        return dk.State()

    def moves(self, state):
        return ["toss"]

    def play(self, state, move, dealer):
        if dealer.roll(self.sides) == 1:
            state.outcome = dk.Outcome("heads", [state.seat])
        self.end_turn(state)


@pytest.mark.slow
def test_estimates_agree_with_arithmetic():
    runs = dk.simulate(Coin(), 20_000)
    assert runs.estimate("turns").low < 2 < runs.estimate("turns").high
    assert runs.estimate("Seat 1 wins").low < 2 / 3 < runs.estimate("Seat 1 wins").high
    assert "Seat 1 wins 67% of games; a fair share is 50%" in runs.plot("wins").layout.title.text


@pytest.mark.slow
def test_game_i_depends_on_the_seed_and_i_alone():
    class Located(Fridge):
        def metrics(self, state):
            return {"process": os.getpid()}

    here, away = (
        dk.simulate(Located(), games, ["greedy", "random"], workers=workers) for games, workers in ((20, 1), (45, 2))
    )
    assert os.getpid() not in set(away.games.process)
    pd.testing.assert_frame_equal(here.seats, away.seats[:40])
    assert not here.seats.equals(dk.simulate(Located(), 20, ["greedy", "random"], seed=2).seats)


def test_a_replay_is_the_same_game():
    runs = dk.simulate(Pig(), 30, [hold_at_20, "random"], rotate=True)
    play = runs.replay(17)
    assert list(runs.seats.query("game == 17").score) == play.state.banked
    assert list(runs.seats.query("game == 17").bot) == ["random", "hold_at_20"]
    assert runs.counts.bust[17] == sum("bust" in line for line in play.log())


def test_a_tie_shares_the_win_and_has_no_winner():
    class Tie(Coin):
        def teams(self, state):
            return [[0], [1]]

        def play(self, state, move, dealer):
            state.outcome = dk.Outcome("tie", [0, 1])

    runs = dk.simulate(Tie(), 3)
    assert runs.games.winner.isna().all() and set(runs.seats.won) == {0.5} and set(runs.games.turns) == {1}


def test_unfinished_games_are_a_finding():
    runs = dk.simulate(Pig(), 5, lambda *_: "hold", max_turns=30)
    assert set(runs.games.ending) == {"unfinished"} and set(runs.games.turns) == {30}
    assert "100% of games of Pig were unfinished" in runs.verdict
    assert runs.replay(0).outcome.ending == "unfinished"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failing_rule_gives_the_position_just_before(workers):
    class Fragile(Pig):
        def play(self, state, move, dealer):
            if move == "hold" and state.pot > 30:
                raise ZeroDivisionError("too rich")
            super().play(state, move, dealer)

    with pytest.raises(dk.SimulationError, match=r"Game \d+ of Fragile.*played 'hold'.*too rich") as error:
        dk.simulate(Fragile(), 500, workers=workers)
    assert error.value.playthrough.state.pot > 30
    with pytest.raises(ZeroDivisionError):
        error.value.playthrough.step(error.value.move)


def test_a_bot_that_cheats_is_named():
    def cheat(game, state, moves, rng):
        return "win"

    with pytest.raises(dk.SimulationError, match="bot cheat chose 'win'"):
        dk.simulate(Pig(), 5, cheat)


def test_an_interrupt_keeps_the_finished_games():
    calls = iter(range(10**6))

    class Interrupted(Coin):
        def metrics(self, state):
            if next(calls) == 123:
                raise KeyboardInterrupt
            return {}

    runs = dk.simulate(Interrupted(), 1000, workers=1)
    assert len(runs.games) == 123 and "Interrupted after 123 of 1,000" in runs.verdict


def test_a_bot_that_cannot_be_pickled_plays_on_one_core():
    lock = threading.Lock()
    with pytest.warns(UserWarning, match="one core"):
        assert len(dk.simulate(Coin(), 5, lambda *_: lock and "toss", workers=2)) == 5


@pytest.mark.parametrize(
    "bad", [{"games": 0}, {"games": 2.5}, {"bots": "gredy"}, {"bots": ["random"]}, {"workers": 0}, {"seed": "a"}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(dk.SettingError):
        dk.simulate(Pig(), **bad)


def test_compare_finds_a_known_difference():
    result = dk.compare(Coin(), Coin(sides=4), 5000)
    turns = result.table.loc["turns"]
    assert turns.low < 4 - 2 < turns.high and turns.clear and "longer" in result.verdict
    assert (result.b.games.turns >= result.a.games.turns).all()  # the same deals: a 1 on a d4 is a 1 on a d2


def test_no_difference_comes_with_what_could_have_been_missed():
    result = dk.compare(Pig(), Pig(), 200)
    assert not result.table.clear.any() and "just as before" in result.verdict and "who wins" not in result.verdict
    assert "any difference is probably under" in dk.compare(Pig(goal=20), Pig(goal=21), 200).verdict


@pytest.mark.slow
def test_every_chart_names_the_bots_and_leads_to_real_games():
    result = dk.compare(Fridge(), Fridge(players=3, restock="turn"), 60)
    for shown in (result, result.a):
        for name in shown.charts():
            assert "60 games · random bots" in shown.plot(name).layout.title.text
    bars = result.chart("turns").series[1]
    for note, game in zip(bars.notes, bars.games, strict=True):
        if game is not None:
            assert int(note.split()[0]) <= result.open(game, "b").state.turn <= int(note.split()[-1])


def test_a_designers_text_stays_text_in_results(tmp_path):
    class Rude(Coin):
        def play(self, state, move, dealer):
            state.outcome = dk.Outcome("=<i>x</i>")

    runs = dk.simulate(Rude(), 3)
    assert "<i>x" not in runs._repr_html_() + str(runs.plot("endings").to_dict())
    assert "'=<i>x</i>" in runs.export(tmp_path / "runs.csv").read_text()
