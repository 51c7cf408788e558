"""Best play, against published answers and against plain solvers that are written here."""

import functools
import itertools
import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quay import Quay
from scipy.optimize import linprog
from small_games import ConnectFour, Leduc, LiarsDice, ShutTheBox

import designkit as dk
from designkit.games import Allotment, KuhnPoker, Pig, RockPaperScissors, TicTacToe
from designkit.lab.solve import move_worth
from designkit.solving import secret_play

SAMPLE = Path(__file__).parents[1] / "samples" / "solved-bot-1.json"


@functools.cache
def solved(game):
    return dk.solve(game, progress=False)


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (KuhnPoker(), -1 / 18),  # Kuhn, 1950
        (Leduc(), -0.085606),  # OpenSpiel's tests of its linear program
        (ShutTheBox(), 0.071432),
        (ShutTheBox(one_die=True), 0.097614),
        (TicTacToe(), 0.5),
        (RockPaperScissors(goal=1), 0.5),
    ],
    ids=str,
)
def test_the_first_seats_value_is_the_published_one(game, value):
    best = solved(game)
    assert best.value[0] == pytest.approx(value, abs=1e-6)
    assert best.exploitability < 1e-8 and best.is_guaranteed


def test_regret_minimising_agrees_with_the_linear_program(monkeypatch):
    game = LiarsDice(sides=3)
    exact = solved(game).value[0]
    monkeypatch.setattr(secret_play, "MOST_OPTIONS_PROGRAMMED", 0)
    best = dk.solve(game, progress=False)
    assert abs(best.value[0] - exact) <= 2 * best.exploitability + 1e-9 < 1e-4


def test_kuhn_poker_is_told_as_a_designer_would_tell_it():
    best = solved(KuhnPoker())
    for line in (
        "With best play, Seat 1 loses 1 point in 18 games on average.",
        "So the rules favour Seat 2. If that is too much, give the others some help, and solve it again.",
        "Holding Jack, after Check, Seat 2 bluffs with Bet one time in three.",
        "Holding King, Fold is never right.",
    ):
        assert line in best.verdict.splitlines()
    assert best.bluffing[0] == 0 < best.bluffing[1]  # Kuhn's first seat has a best strategy with no bluff.
    assert best.table.comes_up.is_monotonic_decreasing and best.table.comes_up.iloc[0] == pytest.approx(1 / 3)
    assert best.chart().rows[0].startswith("Seat 1 holding") and best.plot("value").data


def test_a_move_that_wins_at_once_is_not_called_never_right():
    assert "never right" not in solved(Pig(goal=10)).verdict


class Nim(dk.State):
    node: int = 0


def random_graph(seed, players, loops):
    """For each of six positions: who decides, and for each move its equally likely targets. One of 6 or more is an end."""
    rng = Random(seed)
    targets = [[node for node in range(9) if loops or node > at] for at in range(6)]
    return [
        (rng.randrange(players), [rng.choices(targets[at], k=rng.randint(1, 2)) for _ in range(2)]) for at in range(6)
    ]


def graph_game(graph, seats):
    class Maze(dk.Game):
        players = seats

        def setup(self, dealer):
            return Nim(seat=graph[0][0])

        def moves(self, state):
            return [0, 1]

        def play(self, state, move, dealer):
            state.node = 6 if state.node == 5 and move else dealer.choose(graph[state.node][1][move])
            state.turn += 1
            if state.node >= 6:
                state.outcome = dk.Outcome("out", [[0], [1][: seats - 1], [2] * (seats > 2)][state.node - 6])
            else:
                state.seat = graph[state.node][0]

    return Maze()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 2), st.booleans())
def test_an_open_game_has_the_value_that_trying_every_pair_of_strategies_gives(seed, players, loops):
    graph, draw = random_graph(seed, players, loops), 0.5 * (players - 1)
    graph[0][1][0].append(5)  # So that it can end.
    worst = {}
    for moves in itertools.product((0, 1), repeat=6):
        onward = np.diag([0.0] * 6 + [1] * 3)
        for node, move in enumerate(moves):
            way = [6] if (node, move) == (5, 1) else graph[node][1][move]
            np.add.at(onward[node], way, 1 / len(way))
        value = np.linalg.matrix_power(onward, 2**16)[0] @ ([draw] * 6 + [1, 0, draw])
        own = tuple(move for move, (seat, _) in zip(moves, graph, strict=True) if seat == 0)
        worst[own] = min(value, worst.get(own, 1))
    best = dk.solve(game := graph_game(graph, players), progress=False)
    assert best.value[0] == pytest.approx(max(worst.values()), abs=1e-6)
    assert dk.exploitability(game, best.bot, progress=False) < 1e-6


class Hands(dk.State):
    hands: list[int] = dk.private(among=(0, 1))
    last: str = ""


def signalling_game(pay):
    class Signals(dk.Game):
        """Each is dealt 0 or 1. Seat 1 speaks, Seat 2 answers, and Seat 1 speaks again. The state shows only the last word."""

        judged_by = "score"

        def setup(self, dealer):
            return Hands(hands=[dealer.roll(2) - 1, dealer.roll(2) - 1])

        def moves(self, state):
            return ["a", "b"]

        def play(self, state, move, dealer):
            if state.turn == 3:
                won = pay[(*state.hands, state.last, move)]
                state.outcome = dk.Outcome.highest("paid", [won, -won])
            state.last = move
            self.end_turn(state)

    return Signals()


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_a_game_with_secrets_has_the_value_of_its_table_of_whole_strategies(seed):
    rng, hands = Random(seed), list(itertools.product((0, 1), repeat=2))
    pay = {(*hand, *words): rng.randint(-5, 5) for hand in hands for words in itertools.product("ab", repeat=2)}
    firsts = list(
        itertools.product(itertools.product("ab", repeat=3), repeat=2)
    )  # By hand: a word, and one for each answer.
    seconds = list(itertools.product(itertools.product("ab", repeat=2), repeat=2))  # By hand: an answer to each word.

    def paid(first, second, mine, theirs):
        answer = second[theirs]["ab".index(first[mine][0])]
        return pay[mine, theirs, answer, first[mine][1 + "ab".index(answer)]]

    matrix = np.array(
        [[np.mean([paid(first, second, *hand) for hand in hands]) for second in seconds] for first in firsts]
    )
    value = 1 / linprog(np.ones(len(firsts)), -(matrix + 6).T, -np.ones(len(seconds))).fun - 6
    best = dk.solve(game := signalling_game(pay), progress=False)
    assert best.value[0] == pytest.approx(value, abs=1e-7)
    assert dk.exploitability(game, best.bot, progress=False) < 1e-7


def test_a_bot_recalls_what_the_state_has_forgotten():
    game = LiarsDice(sides=3)
    bot, asked = solved(game).bot, []
    assert bot.recalls and dk.exploitability(game, bot, progress=False) < 1e-8

    class Watched(type(bot)):
        def mix_for(self, view, recall=None):
            asked.append((view, recall))
            return super().mix_for(view, recall)

    runs = dk.simulate(game, 30, [Watched(**vars(bot)), "random"], workers=1)
    for play in map(runs.replay, range(30)):
        play.undo().advice(Watched(**vars(bot)))
    recalled = {recall for _, recall in asked}
    assert len(recalled) > 10 and recalled <= set(solved(game)._solution.model.recall.tolist())


def test_three_sides_are_told_what_is_not_guaranteed():
    best = dk.solve(graph_game(random_graph(3, 3, False), 3), progress=False)
    assert not best.is_guaranteed and "three or more sides" in best.verdict and "With best play" not in best.verdict


class Coin(dk.State):
    seen: list = dk.private(among=(0, 1))
    sign: int = 0


class Wink(dk.Game):
    """Seat 1 sees a coin and makes one of two signs, and Seat 2 guesses the coin."""

    def teams(self, state):
        return [[0, 1]]

    def setup(self, dealer):
        return Coin(seen=[dealer.roll(2) - 1, None])

    def moves(self, state):
        return [0, 1]

    def play(self, state, move, dealer):
        if state.seat:
            state.outcome = dk.Outcome("guessed", [0, 1] * (move == state.seen[0]))
        state.sign = move
        self.end_turn(state)


def test_partners_agree_on_a_signal_and_are_not_told_that_none_could_help():
    assert solved(Wink()).value[0] == 1 and not solved(Wink()).is_guaranteed
    assert "Partners who change together" in dk.exploitability(Wink(), "random", progress=False).verdict


def test_a_clue_that_is_only_announced_tells_two_situations_apart():
    class Barks(Wink):
        teams = dk.Game.teams

        def play(self, state, move, dealer):
            if state.seat:
                state.outcome = dk.Outcome("guessed", [int(move == state.seen[0])])
            dealer.announce(dealer.choose(["silence", ("bark", "purr")[state.seen[0]]]))
            self.end_turn(state)

    best = solved(Barks())
    assert best.value[1] == pytest.approx(0.75)  # It is sure half of the time, and otherwise guesses.
    made = best.table.query("seat == 1 and chance == 1")
    assert {row.move for row in made.itertuples() if "Purr" in row.situation} == {1}
    assert not best.table.duplicated(["seat", "situation", "move"]).any() and "case" not in "".join(
        best.table.situation
    )


def test_no_move_is_called_never_right_where_both_can_gain():
    class Hunt(RockPaperScissors):
        judged_by = "score"

        def moves(self, state):
            return ["stag", "hare"]

        def play(self, state, move, dealer):
            if picks := dk.seal(self, state, move):
                scores = [3 if pick == "hare" else 5 * (picks[1 - seat] == "stag") for seat, pick in picks.items()]
                state.outcome = dk.Outcome.highest("home", scores)

    assert not solved(Hunt()).is_guaranteed and "never right" not in solved(Hunt()).verdict


def test_a_run_says_that_a_bot_was_solved_for_other_rules():
    runs = dk.simulate(LiarsDice(sides=3), 2, solved(LiarsDice(sides=2)).bot, workers=1)
    assert "this is not best play at LiarsDice(sides=3)" in runs.verdict


def test_a_score_that_can_grow_without_end_is_named():
    class Greed(dk.Game):
        players, judged_by = 1, "score"

        def setup(self, dealer):
            return Nim()

        def moves(self, state):
            return ["more", "stop"]

        def play(self, state, move, dealer):
            state.node += move == "more"
            state.outcome = dk.Outcome("stopped", [0], [state.node]) if move == "stop" else None

    with pytest.raises(dk.TooLargeError, match="Play can take state.node to .* give it a limit"):
        dk.solve(Greed(), progress=False)


def test_a_game_that_is_too_large_is_told_its_size_and_what_would_shrink_it():
    with pytest.raises(
        dk.TooLargeError, match=r"at least .* positions.*can go about 10\^\d+ ways.*game.but\(.*(width|height)=4"
    ):
        dk.solve(ConnectFour(), budget=10)


def test_a_wide_deal_is_refused_before_any_of_it_is_listed():
    with pytest.raises(dk.TooLargeError, match="its chance can fall about .* ways at once"):
        dk.solve(Quay())


def test_a_payoff_that_reads_the_turn_makes_it_part_of_the_position():
    class Dawdle(dk.Game):
        players = 1

        def setup(self, dealer):
            return Nim()

        def moves(self, state):
            return [2, 1][state.node == 3 :]

        def play(self, state, move, dealer):
            state.node += move
            self.end_turn(state)
            state.outcome = dk.Outcome("home", [0]) if state.node == 4 else None

        def payoff(self, state):
            return [state.turn]

    assert dk.solve(Dawdle(), progress=False).value[0] == 5  # Four steps of one, from turn 1.


def test_a_short_limit_of_turns_is_part_of_the_game():
    class Hurried(TicTacToe):
        max_turns = 5

    # In five turns only the first seat can make three, so nothing that it does can lose.
    assert not dk.solve(Hurried(), progress=False).table.query("seat == 0").cost.any()


def test_the_bot_is_saved_and_the_first_version_of_its_file_opens(tmp_path):
    for file in (solved(KuhnPoker()).bot.save(tmp_path / "kuhn.json"), SAMPLE):
        assert dk.exploitability(KuhnPoker(), dk.load(file), progress=False) < 1e-9
    (tmp_path / "cut.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | {"mixes": []}))
    with pytest.raises(dk.FileError, match="damaged: its table is cut short"):
        dk.load(tmp_path / "cut.json")
    with pytest.raises(dk.SettingError, match="knows best play at KuhnPoker"):
        dk.Playthrough(TicTacToe()).advice(dk.load(SAMPLE))


def test_studies_solve_each_variant_for_the_name_solved():
    result = dk.compare(LiarsDice(sides=2), LiarsDice(sides=3), 20, "solved", workers=1)
    assert all(f"With best play at Liars Dice (with sides set to {sides})" in result.verdict for sides in (2, 3))
    assert dk.simulate(solved(TicTacToe()).game, 20, ["random", "solved"], workers=1).won[:, 0].sum() == 0


def test_the_name_solved_serves_outside_a_run_and_replays_a_saved_one(tmp_path):
    game = LiarsDice(sides=2)
    assert dk.Playthrough(game, seed=1).play_on("solved").outcome
    runs = dk.simulate(game, 3, "solved", workers=1)
    assert dk.load(runs.save(tmp_path / "run.parquet"), bots="solved").replay(2).log() == runs.replay(2).log()


def test_a_diagnosis_goes_by_best_play():
    solved(KuhnPoker())
    report = dk.diagnose(KuhnPoker(), 300, "solved", budget=20, workers=1, progress=False)
    assert report.readable().columns[0] == "With solved bots" and "learned" not in report.verdict


def test_a_table_shows_what_each_move_is_worth_and_marks_a_mistake():
    solution = solved(KuhnPoker())._solution
    play = dk.Playthrough(KuhnPoker(), seed=1).poke(cards=["Jack", "King"], deck=["Queen"]).step("bet")
    (series,) = move_worth.chart(solution, play, dk.View(1)).series
    assert dict(zip(series.x, series.y, strict=True)) == pytest.approx({"Call": 2, "Fold (a mistake)": -1})
    assert not hasattr(move_worth.chart(solution, play, dk.View(0)), "series")
    assert move_worth.chart(solution, play.step("fold"), dk.View(1)).title.startswith("Seat 2 made a mistake with Fold")
    assert "Fold" not in move_worth.chart(solution, play, dk.View(0)).title


def test_random_play_is_exploitable_by_the_published_amounts():
    assert dk.exploitability(Leduc(), "random", progress=False) == pytest.approx(2.373611, abs=1e-6)
    found = dk.exploitability(KuhnPoker(), lambda game, state, moves, rng: moves[rng.random() < 0.5], progress=False)
    assert (found.method, found.value) == ("exact", pytest.approx(11 / 24)) and "This is exact" in found.verdict


def test_a_bot_that_reads_no_secret_is_listed_however_many_deals_there_are():
    class Wide(KuhnPoker):
        def setup(self, dealer):
            state = super().setup(dealer)
            state.deck += list("abcdefghij")
            return state

    # Against one who always bets or calls, a reply wins 2 with the King, 0 with the Queen, and folds the Jack for 1.
    found = dk.exploitability(Wide(), lambda game, state, moves, rng: moves[1], progress=False)
    assert found.is_exact and found == pytest.approx(1 / 3)


@pytest.mark.parametrize(("bot", "truth"), [("equilibrium", 0), ("random", 11 / 24)])
def test_the_luck_of_a_sample_does_not_pass_for_a_weakness(bot, truth):
    def unlistable(game, state, moves, rng):
        return dk.bots.find_bot(game, bot)(game, state, moves, Random(rng.getrandbits(30)))

    found = dk.exploitability(KuhnPoker(), unlistable, budget=2.5, progress=False)
    assert found.method == "sampled" and found.low <= truth <= found.high


@pytest.mark.slow
def test_a_large_game_gets_a_trained_reply_and_a_lower_bound():
    found = dk.exploitability(Allotment(rounds=5), "random", budget=5, workers=1, progress=False)
    assert found.method == "trained reply" and "A perfect player may gain much more" in found.verdict
    assert 0 < found.low < found.value < found.high
