import math

import pytest
from tiny_games import Bet, HighScore, Wait

import designkit as dk
from designkit.games import Candyland, TicTacToe


def every_point_opens(result):
    for name in result.charts():
        for trace in result.plot(name).data:
            data = trace.customdata or []
            for game, side in data[0] if trace.type == "heatmap" else data:
                assert game is None or result.open(game, side).number == game
    return True


def test_a_sweep_of_one_rule():
    sweep = dk.sweep(Wait(), {"sides": [6, 1, 13, 2]}, 3000)
    assert list(sweep.table.sides) == [6, 1, 2]
    assert list(sweep.table.turns) == pytest.approx([9, 4, 5], rel=0.04)
    assert "With sides set to 1, a game takes 4 turns;" in sweep.verdict and "no such die" in sweep.verdict
    assert every_point_opens(sweep)


def test_a_sweep_of_two_rules_is_a_heat_map():
    sweep = dk.sweep(Wait(sides=1), {"delay": range(3), "paint": ["red", "blue"]}, 10)
    assert [list(row) for row in sweep.plot().data[0].z] == [[1, 2, 3], [1, 2, 3]]
    assert every_point_opens(sweep)


def test_a_sweep_claims_no_difference_that_chance_explains():
    assert "no clear difference" in dk.sweep(Wait(), {"wasteful": [False, True]}).verdict


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"side": [2]}, 'Did you mean "sides"'),
        ({"sides": [99]}, "from 1 to 20"),
        ({"sides": 4}, "a list"),
        ({"sides": [13]}, "None of these"),
        ({"sides": [1], "delay": [1], "paint": ["red"]}, "one or two"),
        ({"sides": range(1, 21), "delay": range(31)}, "more than 400"),
    ],
)
def test_a_bad_sweep_is_refused(values, message):
    with pytest.raises(dk.DesignkitError, match=message):
        dk.sweep(Wait(), values)


@pytest.mark.slow
def test_sensitivity_turns_the_doubtful_rules_and_ranks_them():
    result = dk.sensitivity(Wait(sides=3, delay=12), 2000)
    table = result.table
    assert list(table.rule) == ["delay", "delay", "sides", "sides", "wasteful"]
    assert dict(table.difference[:4]) == pytest.approx(
        {"delay=8": -4, "delay=16": 4, "sides=2": -1, "sides=4": 1}, abs=0.15
    )
    assert list(table.clear) == [True] * 4 + [False]
    assert every_point_opens(result)


@pytest.mark.slow
def test_tune_finds_the_value_that_arithmetic_gives_and_measures_it_afresh():
    tuned = dk.tune(Wait(sides=2), ["delay"], {"turns": 20}, 200)
    assert (tuned.best, tuned.reached) == (Wait(sides=2, delay=18), True)
    assert tuned.open(0).seed != 1 and tuned.table.games[0] == 600
    assert every_point_opens(tuned)


@pytest.mark.slow
def test_tune_takes_ranges_and_a_designers_own_function():
    def shortest(runs):
        return runs.games.turns.min()

    tuned = dk.tune(Wait(), {"delay": (0, 8), "sides": [2, 5, 13]}, {shortest: (5, 5), "turns": (8, None)}, 100)
    assert (tuned.best, tuned.reached) == (Wait(delay=4, sides=5), True)


def test_an_unreachable_target_is_called_so():
    tuned = dk.tune(Wait(sides=1), {"delay": (0, 5)}, {"turns": 50}, 10)
    assert not tuned.reached and tuned.best.delay == 5
    assert "cannot be reached" in tuned.verdict and "a game takes 6 turns;" in tuned.verdict


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ({"turn": 3}, 'Did you mean "turns"'),
        ({"turns": (9, 3)}, "lowest, highest"),
        ({}, "what you want"),
        ({repr: 1}, "a number"),
    ],
)
def test_a_bad_target_is_refused(targets, message):
    with pytest.raises(dk.SettingError, match=message):
        dk.tune(Wait(), ["delay"], targets, 10)


def test_ratings_follow_from_the_odds():
    result = dk.tournament(Bet(), ["timid", "bold"], 6000)
    bold, error = result.table.loc["bold"], 400 / math.log(10) / math.sqrt(6000 * 3 / 4 * 1 / 4)
    assert bold.rating == pytest.approx(400 * math.log10(3), abs=3 * error)
    assert bold.high - bold.low == pytest.approx(2 * 1.96 * error, rel=0.03)
    assert result.pairs.at["bold", "timid"] == pytest.approx(3 / 4, abs=0.02)
    assert result.verdict.startswith("The best bot is bold") and every_point_opens(result)


def test_at_an_odd_table_each_bot_has_the_extra_seat_as_often():
    result = dk.tournament(Bet(players=3), ["timid", "bold"], 6000)
    assert result.pairs.at["bold", "timid"] == pytest.approx((6 / 7 + 3 / 5) / 2, abs=0.02)


@pytest.mark.slow
def test_in_a_coop_each_bot_fills_the_table():
    table = dk.tournament(Candyland(mode="coop", players=2), ["random", "planner"], 10).table
    assert list(table.index) == ["planner", "random"] and list(table.won) == [1, 1]


@pytest.mark.slow
def test_the_odds_of_each_move():
    table = dk.odds(dk.Playthrough(Bet(), 1).step(1), 3000).table
    assert list(table.move) == [3, 1]
    assert all(table.low < [3 / 4, 1 / 2]) and all(table.high > [3 / 4, 1 / 2])


@pytest.mark.slow
def test_chances_over_time_find_the_blunder():
    play = dk.Playthrough(TicTacToe(), 1)
    for move in ("Centre", "Top", "Top left", "Bottom right", "Left", "Right", "Bottom left"):
        play.step(move)
    chances = dk.chances(play, 30, "search:500")
    assert tuple(chances.turning_points.iloc[0][["turn", "seat", "after"]]) == (2, 0, 1)  # An edge loses to the centre.
    assert chances.table.chance.iloc[-2:].tolist() == [1, 0]


@pytest.mark.slow
def test_where_nobody_wins_skill_shows_in_the_score():
    table = dk.tournament(HighScore(), ["timid", "bold"], 10, cooperative=True).table
    assert dict(table.score) == {"bold": 3, "timid": 1} and table.index[0] == "bold"
    assert dk.diagnose(HighScore(), 100).checks["no skill"] == "clear"
