"""Games in which score is what counts, and other answers that must not mislead."""

import flawed
import pytest

import designkit as dk
from designkit.games import KuhnPoker, OnTheTurn, Pig, RockPaperScissors
from designkit.play.observers import is_a_choice

AMPLE = {"budget": 3000, "workers": 1}


def always_bets(game, state, moves, rng):
    return moves[1]


def bets_kings(game, state, moves, rng):
    return moves[state.cards[state.seat] == "King"]


def dealt(*cards):
    return dk.Playthrough(KuhnPoker(), 1).poke(cards=list(cards), deck=list({"Jack", "Queen", "King"} - set(cards)))


def test_kuhns_first_seat_loses_an_eighteenth_of_a_chip():
    solved = dk.exact(KuhnPoker(), "equilibrium")
    assert (
        list(solved.scores) == pytest.approx([-1 / 18, 1 / 18])
        and solved.table.exact["Seat 1 score"] == solved.scores[0]
    )
    low, high = dk.simulate(KuhnPoker(), 4000, "equilibrium", workers=1).table.loc["Seat 1 score"][["low", "high"]]
    assert low < -1 / 18 < high


def test_the_best_bot_is_the_one_that_takes_chips_not_hands():
    result = dk.tournament(KuhnPoker(), [always_bets, "equilibrium"], 6000, workers=1)
    assert result.table.won["always_bets"] > 0.6 and result.verdict.startswith("The best bot is equilibrium")


@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_bots_take_the_larger_score_over_the_win(bot):
    class Pot(Pig):
        judged_by = "score"

        def play(self, state, move, dealer):
            state.outcome = dk.Outcome("paid", [0], [1, 0]) if move == "roll" else dk.Outcome("paid", [1], [5, -5])

    assert dk.Playthrough(Pot(), 1).advice(bot) == "hold"


def test_odds_allow_for_what_a_bet_gives_away_or_say_that_they_do_not():
    play = dealt("King", "Queen").step("bet")
    read = dk.odds(play, 100, bets_kings, workers=1)
    assert list(read.table.move) == ["fold", "call"] and list(read.table.score) == [-1, -2]
    assert "whatever the rivals' moves gave away" in dk.odds(play, 20, workers=1).verdict


@pytest.mark.slow
def test_a_diagnosis_of_poker_goes_by_chips():
    class Ante(KuhnPoker):
        def pay(self, state, winner, ending):
            super().pay(state, winner, ending)
            state.outcome = dk.Outcome(ending, [0], [state.outcome.scores[0] - 1, state.outcome.scores[1] + 1])

    message = dk.diagnose(Ante(), 300, **AMPLE).findings.set_index("kind").message["seat advantage"]
    assert "Seat 2 is favoured" in message and "scores" in message


def test_a_tournament_sees_a_cycle():
    bots = [lambda game, state, moves, rng, at=at: moves[at] for at in range(3)]
    result = dk.tournament(RockPaperScissors(), bots, 20, workers=1)
    assert result.cycle and "cycle" in result.verdict.split("\n")[0]


def test_a_bot_that_never_wins_does_not_blur_the_others():
    def holds_at(most):
        return lambda game, state, moves, rng: "roll" if state.pot < most else "hold"

    table = dk.tournament(Pig(), [holds_at(20), holds_at(6), holds_at(0)], 300, workers=1).table
    assert table.won.iloc[2] == 0 and table.low.iloc[0] > table.high.iloc[1]


def test_length_is_given_in_rounds_too():
    runs = dk.simulate(flawed.ForcedTurns(), 5)
    assert "8 turns" in runs.verdict and "4 rounds" in runs.verdict and runs.estimate("rounds").value == 4
    assert dk.simulate(RockPaperScissors(), 5).turns_a_round == 1


@pytest.mark.parametrize("tool", [dk.sweep, dk.sensitivity])
def test_a_misspelt_metric_is_refused_before_any_game(tool):
    def no_bot(game, state, moves, rng):
        raise AssertionError("It played.")

    with pytest.raises(dk.SettingError, match='Did you mean "turns"'):
        tool(Pig(), *[{"goal": [10]}] * (tool is dk.sweep), 10, no_bot, metric="trns")


def test_a_turn_with_nothing_to_buy_or_take_has_no_choice():
    state = dk.Playthrough(OnTheTurn(), 1).state
    state.phase = "cook"
    needs = {name for recipe in state.hands[0] for name in OnTheTurn().cookbook[recipe].needs}
    assert is_a_choice(OnTheTurn(), state, OnTheTurn().moves(state)) == any(tile.name in needs for tile in state.fridge)
    state.fridge = [tile for tile in state.fridge if tile.name not in needs]
    assert len(moves := OnTheTurn().moves(state)) == 3 and not is_a_choice(OnTheTurn(), state, moves)
