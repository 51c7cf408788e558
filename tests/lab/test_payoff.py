"""Every tool, against one table of small games whose answers are known."""

import judged_games as games
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from judged_games import KNOWN

import designkit as dk
from designkit.games import TicTacToe
from designkit.lab.graphs.unfolding import Unfolding

QUIET = {"workers": 1, "progress": False}
each_game = pytest.mark.parametrize("game", [each.game for each in KNOWN.values()], ids=list(KNOWN))
each_known = pytest.mark.parametrize(("game", "payoff"), KNOWN.values(), ids=list(KNOWN))


def ended(game, winners=(), scores=None):
    return game.payoff(games.Picks(good=[], outcome=dk.Outcome("over", winners, scores)))


def before_the_last_move(game):
    play = dk.Playthrough(game, 1)
    for _ in range(game.players - 1):
        play.step("good")
    return play


@pytest.mark.parametrize(
    ("game", "winners", "scores", "payoff"),
    [
        (games.Draws(), [1], None, [0, 1]),
        (games.Draws(), [], None, [0.5, 0.5]),
        (games.Draws(), [0, 1], None, [0.5, 0.5]),
        (games.Highest(), [0], [7, 2], [7, 2]),
        (games.Lowest(), [1], [7, 2], [-7, -2]),
        (games.Pairs(), [2, 3], None, [0, 0, 1, 1]),
        (games.Pairs(), [], None, [0.5] * 4),
        (games.OneAgainstThree(), [1, 2, 3], None, [0, 1, 1, 1]),
        (games.Coop(), [], None, [0, 0]),
        (games.UndeclaredCoop(), [], None, [0, 0]),
        (games.UndeclaredCoop(), [0, 1], None, [1, 1]),
        (games.Solitaire(), [], None, [0]),
    ],
)
def test_a_payoff_is_the_sides_share_of_the_win_or_its_score(game, winners, scores, payoff):
    assert ended(game, winners, scores) == payoff


@given(st.lists(st.integers(0, 3), min_size=4, max_size=4), st.sets(st.integers(0, 3)))
def test_partners_are_paid_alike_and_the_sides_share_one_win(team_of, winning):
    sides = [[seat for seat in range(4) if team_of[seat] == team] for team in set(team_of)]
    game = type("Dealt", (games.Pairs,), {"sides": lambda self, state: sides})()
    payoff = ended(game, [seat for seat in range(4) if team_of[seat] in winning])
    assert all(payoff[seat] == payoff[side[0]] for side in sides for seat in side)
    assert len(sides) == 1 or sum(payoff[side[0]] for side in sides) == pytest.approx(1)


@each_known
def test_exact_answers_and_runs_give_the_payoff(game, payoff):
    assert list(dk.exact(game, "good").payoff) == pytest.approx([payoff] * game.players)
    runs = dk.simulate(game, 400, "good", **QUIET)
    assert runs.payoff.mean(axis=0) == pytest.approx(payoff, abs=0.15)
    assert list(runs.payoff[3]) == game.payoff(runs.replay(3).state) and not runs.cautions[1:]
    assert all(runs.chart(name) for name in runs.charts())


@each_game
def test_search_plays_for_the_payoff_in_every_seat(game):
    play = dk.Playthrough(game, 1)
    while not play.outcome:
        assert play.advice("search:600") == "good"
        play.step("good")


@pytest.mark.parametrize("name", ["highest score", "lowest score", "draws", "solitaire for the lowest score"])
def test_greedy_takes_the_better_ending(name):
    assert before_the_last_move(KNOWN[name].game).advice("greedy") == "good"


@pytest.mark.parametrize("bot", ["greedy", "search:60:1"])
def test_a_partners_gain_counts_as_ones_own(bot):
    class Gifts(games.Pairs):
        def standing(self, state):
            return [int(not state.good[0]), 5 * state.good[0], 0, 0]

    assert dk.Playthrough(Gifts(), 1).advice(bot) == "good"


@each_game
def test_a_tournament_names_the_better_bot(game):
    result = dk.tournament(game, ["bad", "good"], 120, **QUIET)
    assert result.table.index[0] == "good" and result.plot()
    lines = result.verdict.splitlines()
    if isinstance(game, games.Draws):  # It alone rolls nothing, so these bots play one game 120 times.
        assert "the game has no luck" in lines.pop(0)
    assert lines[0].startswith(("The best bot is good", "When all seats are good"))


@pytest.mark.parametrize("game", [games.Pairs(), games.OneAgainstThree(), games.Traitor()], ids=str)
def test_a_tournament_puts_one_bot_on_each_side_in_turn(game, tmp_path):
    result = dk.tournament(game, ["bad", "good"], 400, **QUIET)
    (runs,) = result.runs.values()
    runs = dk.load(runs.save(tmp_path / "run.parquet"), type(game))
    for number in range(4):
        end, bots = runs.replay(number).state, list(runs.seats.bot[runs.seats.game == number])
        assert bots == ["good" if good else "bad" for good in end.good]
        assert [{bots[seat] for seat in team} for team in game.teams(end)][:: 1 - 2 * (number % 2)] == [
            {"bad"},
            {"good"},
        ]
    assert result.pairs.loc["good", "bad"] == pytest.approx(13 / 14, abs=0.04)


@each_game
def test_odds_and_moves_ahead_put_the_better_move_first(game):
    play = before_the_last_move(game)
    odds = dk.odds(play, 300, "good", **QUIET)
    assert odds.table.move.iloc[0] == "good" and "is clearly worse" in odds.verdict
    assert dk.chances(play, 20, "good", **QUIET).plot()
    ahead = Unfolding(play, play.state.seat, "good")
    for job in (jobs := ahead.unplayed()).values():
        job.add(dk.play.batch.play_batch(job.match, 0, job.wanted))
    ahead.take(jobs)
    worth = {move: ahead.sign * ahead.graph.nodes[to]["worth"] for _, to, move in ahead.graph.edges(0, data="move")}
    assert worth["good"] > worth["bad"] and ahead.chart()


def test_a_block_that_draws_is_better_than_a_move_that_loses():
    play = dk.Playthrough(TicTacToe(), 1)
    for square in (0, 4, 1):
        play.step(TicTacToe().moves(dk.Playthrough(TicTacToe(), 1).state)[square])
    odds = dk.odds(play, 30, "search:300", **QUIET)
    assert list(odds.table.chance) == pytest.approx([0.5, 0, 0, 0, 0, 0], abs=0.05)
    assert "is clearly worse" in odds.verdict and "a draw counts as a shared win" in odds.verdict


@each_game
def test_the_learner_finds_the_better_move(game):
    plain = type("Plain", (type(game),), {"bots": lambda self: {}})()
    learned = dk.learn(plain, games=500, **QUIET)
    runs = dk.simulate(plain, 20, learned.bot, **QUIET)
    assert np.mean([runs.replay(at).state.good for at in range(20)]) > 0.8, learned.verdict


@each_game
def test_a_diagnosis_finds_skill_and_fair_seats(game):
    found = dk.diagnose(game, 120, "good", budget=3000, **QUIET)
    assert found.checks["no skill"] == "clear" and found.ladder.index[-1] in ("bad", "random")
    assert not {"seat advantage", "contradiction"} & set(found.findings.kind)
    assert ("ties" in set(found.findings.kind)) == isinstance(game, games.Draws)


@each_game
def test_balance_finds_the_card_that_serves_the_payoff(game):
    class WithCards(type(game)):
        cards: object = dk.rule([{"name": "Good"}, {"name": "Bad"}], read=dk.Schema(dk.Column("name", unique=True)))

        def moves(self, state):
            return [("take", row["name"]) for row in self.cards]

        def play(self, state, move, dealer):
            super().play(state, move[1].lower(), dealer)

    worth = dk.balance(WithCards(), games=400, bots="random", **QUIET).table.worth
    assert worth["Good"] > 0 >= worth["Bad"]


def test_seats_that_drop_out_do_not_shorten_a_round():
    class Bids(dk.State):
        picks: dict = dk.sealed()
        left: list[int] = [0, 1, 2, 3]

    class Chairs(games.OnePickEach):
        players = 4

        def setup(self, dealer):
            return Bids()

        def play(self, state, move, dealer):
            if dk.seal(self, state, move, seats=state.left):
                state.left.pop()
                state.outcome = None if state.left[1:] else dk.Outcome("last one in", state.left)

    assert dk.simulate(Chairs(), 3, **QUIET).estimate("rounds").value == 3


@each_game
def test_pettingzoo_pays_in_the_order_of_the_payoff(game):
    env, paid = dk.to_pettingzoo(game), set()
    for seed in range(24):
        env.reset(seed)
        while not env.play.outcome:
            env.step(sorted(env.legal)[seed >> env.play.state.seat & 1])
        paid |= set(zip(game.payoff(env.play.state), env.rewards.values(), strict=True))
    payoffs, rewards = zip(*sorted(paid), strict=True)
    assert len(set(payoffs)) == len(payoffs) > 1 and list(rewards) == sorted(set(rewards))
    assert not isinstance(game, games.Draws) or rewards == (-1, 0, 1)


def test_uneven_teams_are_judged_as_sides():
    even = dk.simulate(games.OneAgainstThree(), 600, "good", **QUIET)
    assert "No team is clearly favoured" in even.verdict and even.chart("wins").series[0].x == [
        "Seat 1",
        "Seats 2, 3 and 4",
    ]
    assert (
        "Seat 1 wins 50.00% of games and Seats 2, 3 and 4 win 50.00%"
        in dk.exact(games.OneAgainstThree(), "good").verdict
    )
    roles = dk.simulate(games.Traitor(), 600, "good", **QUIET).by("role")
    assert roles.fair == pytest.approx(0.5) and not roles.outliers()


class UnsaidLowest(games.Lowest):
    judged_by = "score"


class UnsaidHighest(games.Highest):
    judged_by = "lowest score"


class HalfATeam(games.Pairs):
    def result(self, state, dealer):
        return dk.Outcome("out", dealer.roll(4) - 1)


@pytest.mark.parametrize(
    ("game", "line"),
    [
        (UnsaidLowest(), 'judged_by = "lowest score"'),
        (UnsaidHighest(), 'judged_by = "score"'),
        (games.Sides(), "def teams(self, state): return [[0, 1], [2, 3]]"),
        (HalfATeam(), "List the whole team"),
    ],
    ids=str,
)
def test_where_play_contradicts_the_declaration_the_line_is_given_and_no_figure(game, line):
    play, runs = dk.Playthrough(game, 1), dk.simulate(game, 50, **QUIET)
    results = [dk.tournament(game), dk.odds(play), dk.chances(play), dk.exact(game), dk.learn(game), dk.balance(game)]
    for result in results:
        assert line in result.verdict and "%" not in result.verdict and result.table.empty and result.plot()
    assert (
        line in runs.verdict
        and "Seat 1 wins" not in runs.metrics
        and line in Unfolding(play, 0, "good").chart().subtitle
    )
    assert line in dk.check(game, 5).verdict
    found = dk.diagnose(game, 50, **QUIET)
    assert (
        list(found.findings.kind) == ["contradiction"]
        and line in found.verdict
        and found.plot()
        and len(found.readable())
    )
    for ask in (lambda: runs.estimate("Seat 1 wins"), lambda: runs.by("bot"), lambda: dk.to_pettingzoo(game)):
        with pytest.raises(dk.BrokenGameError) as error:
            ask()
        assert line in str(error.value)


def test_scores_that_run_against_the_wins_mislead_no_bot():
    class ByWins(games.Lowest):
        judged_by = "wins"

    result = dk.tournament(ByWins(), ["search:50", "bad"], 20, **QUIET)
    assert result.table.won["search:50"] == 1 and 'judged_by = "lowest score"' in result.verdict


def test_a_contest_that_chance_always_draws_is_not_ranked_as_a_coop():
    class Needle(games.OnePickEach):
        def moves(self, state):
            return range(10**5)

        def play(self, state, move, dealer):
            state.outcome = dk.Outcome("found", [0]) if move == 7 else dk.Outcome("missed")

    result = dk.tournament(Needle(), ["random", lambda *_: 7], 4, **QUIET)
    assert "def teams(self, state): return [[0], [1]]" in result.verdict and result.table.empty


def test_bots_that_always_tie_are_not_taken_for_a_team():
    class Three(games.OnePickEach):
        players = 3

        def result(self, state, dealer):
            return dk.Outcome.highest("counted", state.good)

    assert "Seat 1 wins" in dk.simulate(Three(), 50, ["good", "good", "bad"], **QUIET).metrics


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"judged_by": "lowest"}, 'Did you mean "lowest score"'),
        ({"judged_by": None}, 'judged by "wins", "score" or "lowest score"'),
        ({"judge_by": "score"}, "Did you mean judged_by"),
        ({"teams": [[0, 1], [2, 3]]}, "def teams"),
        ({"teams": lambda self: []}, r"teams\(self, state\)"),
        ({"teams": lambda self, state: [0, 1, 0, 1]}, "a list of seats for each team"),
        ({"teams": lambda self, state: None}, "a list of seats for each team"),
        ({"teams": lambda self, state: [[1, 2], [3, 4]]}, "no seat 4"),
        ({"teams": lambda self, state: [[0, 1], [1, 2, 3]]}, "1 is there twice"),
        ({"teams": lambda self, state: [[0, 1], [2]]}, "leaves out seat number 3"),
        ({"standing": lambda self, state: [0, 1, 2, float("-inf")]}, r"standing\(\) gave .* finite"),
        ({"standing": lambda self, state: [float("nan")] * 4}, r"standing\(\) gave"),
        ({"standing": lambda self, state: [0, 1]}, r"standing\(\) gave .* each of 4 seats"),
    ],
)
@pytest.mark.parametrize("bot", ["greedy", "search:9"])
def test_a_bad_declaration_is_named(body, message, bot):
    with pytest.raises(dk.DesignkitError, match=message):
        dk.simulate(type("Bad", (games.Pairs,), body)(), 2, bot, **QUIET)


def test_check_names_a_bad_team():
    assert "no seat 4" in dk.check(type("Bad", (games.Pairs,), {"teams": lambda *_: [[1, 2], [3, 4]]})(), 2).verdict


def test_a_comparison_whose_winners_are_withheld_does_not_say_that_nothing_changed():
    class Sides(games.Sides):
        bonus = dk.rule(0)

    verdict = dk.compare(Sides(), Sides(bonus=1), 30, "random", **QUIET).verdict
    assert "def teams" in verdict.splitlines()[0] and "just as before" not in verdict


class Unsaid(games.Traitor):
    teams = dk.Game.teams


class NoWinners(games.OnePickEach):
    def result(self, state, dealer):
        return dk.Outcome("counted", scores=state.good)


class Backwards(games.Highest):
    def standing(self, state):
        return [-score for score in state.outcome.scores] if state.outcome else [0, 0]


@pytest.mark.parametrize(
    ("game", "question"),
    [(Unsaid(), "If they win as a team"), (NoWinners(), "scores and no winners"), (Backwards(), "lowest standing()")],
    ids=str,
)
def test_what_seems_left_unsaid_is_asked_about(game, question):
    results = dk.odds(dk.Playthrough(game, 1), 10, "random", **QUIET), dk.exact(game), dk.check(game, 2)
    assert all(question in result.verdict for result in results) and question not in dk.exact(games.Traitor()).verdict


def test_a_run_from_before_hidden_roles_were_declared_gives_no_wins(tmp_path):
    runs = dk.load(dk.simulate(Unsaid(), 30, **QUIET).save(tmp_path / "run.parquet"), games.Traitor)
    assert "Play it again" in runs.verdict and "Seat 1 wins" not in runs.metrics


def test_teams_that_are_numbered_from_one_are_blamed_and_not_chance():
    with pytest.raises(dk.SimulationError, match=r"(?s)\AGame 0 of Bad\(\) failed at .* no seat 4"):
        dk.simulate(type("Bad", (games.Pairs,), {"teams": lambda *_: [[1, 3], [2, 4]]})(), 2, **QUIET)
