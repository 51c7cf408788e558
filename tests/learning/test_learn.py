from functools import partial

import numpy as np
import pytest
from learnable import BreaksLate, Golf, HasItsOwnBot, NoWinner, Pointless, Signs, Together, Trek, always_rock
from typer.testing import CliRunner

import designkit as dk
from designkit import cli, stats
from designkit.bots.effects import add_effects
from designkit.bots.reading import Reader
from designkit.games import Allotment, KuhnPoker, OnTheTurn, RockPaperScissors
from designkit.games.on_the_turn.state import Tile
from designkit.learning import bot_cache
from designkit.learning.rules_of_thumb import Condition, Decision, Pick, Rule, Sample, rules_for

slow = pytest.mark.slow


def learn(game, games=500, **more):
    return dk.learn(game, games=games, **{"workers": 1} | more)


def follows_the_sign(game, bot):
    play = dk.Playthrough(game, 1)
    return np.mean([play.poke(sign=sign).advice(bot) == sign for sign in ["left", "right"] * 10])


@slow
@pytest.mark.parametrize(
    ("game", "share"),
    [(Signs(), 1), (Signs(players=3), 1), (Signs(players=1), 1), (Golf(), 0), (Together(), 1), (NoWinner(), 1)],
    ids=str,
)
def test_each_kind_of_game_is_learnt_from_its_three_methods(game, share):
    learned = learn(game, 900)
    assert abs(follows_the_sign(game, learned.bot) - share) <= 0.1 and "learnt little" not in learned.verdict
    assert list(learned.strategies.columns[:5]) == ["name", "description", "won", "low", "high"]
    assert learned.replay().outcome and all(learned.plot(name) for name in learned.charts())


@slow
def test_a_games_own_features_lead_to_a_goal_that_chance_never_meets(tmp_path):
    bot = dk.load(dk.save(learn(Trek(), 1500).bot, tmp_path / "bot.json"))
    assert dk.simulate(Trek(), 50, bot, workers=1).won.mean() > 0.9


def test_trying_a_move_shows_whose_pieces_it_takes():
    game = OnTheTurn()
    tiles = [Tile("Egg", 0, 1, 1), Tile("Egg", 1, 1, 2)]
    recipe = next(name for name, card in game.cookbook.items() if card.needs.count("Egg") == 1)
    state = dk.Playthrough(game, 1).state
    state.fridge, state.hands[0], state.phase, state.cooking = tiles, {recipe: []}, "take", recipe
    reader, codes = Reader(game), [[], []]
    add_effects(reader, state, [("take", "Egg", 0), ("take", "Egg", 1)], codes, None)
    own, rivals = ({fact.name for code in each for fact in reader.meanings[code]} for each in codes)
    assert (
        "Egg in what leaves fridge (its own)" in own - rivals
        and "Egg in what leaves fridge (a rival's)" in rivals - own
    )


def test_it_says_when_it_has_learnt_little():
    assert "learnt little" in learn(Pointless(), 100).verdict


@slow
def test_with_games_it_repeats_on_any_workers_and_the_bot_is_the_best_strategy_for_that_game():
    one, two = (learn(Allotment(rounds=4), 60, workers=workers) for workers in (1, 2))
    assert one.bot.weights == two.bot.weights and one.verdict == two.verdict
    assert one.bots[one.strategies.name[0]].weights == one.bot.weights
    with pytest.raises(dk.SettingError, match="learnt Allotment.*none of Signs's moves"):
        dk.Playthrough(Signs()).advice(one.bot)


def test_another_seed_learns_another_bot_and_a_result_is_not_taken_for_its_bot():
    one, other = (learn(Signs(), 200, seed=seed) for seed in (1, 2))
    assert one.bot.weights != other.bot.weights
    with pytest.raises(dk.SettingError, match=r"Its bot is \.bot"):
        dk.simulate(Signs(), 2, one)


@slow
def test_the_best_reply_to_rock_is_paper():
    game = RockPaperScissors()
    reply = learn(game, 400, against=always_rock)
    assert (
        "learnt little" not in reply.verdict and reply.table.won["always_rock"] > 0.95 and bot_cache.kept(game) is None
    )
    assert (
        tuple(reply.departures.iloc[0][["theirs", "ours"]]) == ("Rock", "Paper")
        and "“Paper” for “Rock”" in reply.verdict
    )


@slow
def test_in_kuhn_poker_it_calls_with_the_king_and_folds_the_jack():
    bot, play = learn(KuhnPoker(), 6000).bot, dk.Playthrough(KuhnPoker(), 1).step("bet")
    for card, rest, move in (("King", "Jack", "call"), ("Jack", "King", "fold")):
        assert np.mean([play.poke(cards=["Queen", card], deck=[rest]).advice(bot) == move for _ in range(40)]) > 0.8


def test_it_is_never_worse_than_the_bot_that_it_starts_from():
    learned = learn(HasItsOwnBot(), 60, start="obedient")
    assert follows_the_sign(HasItsOwnBot(), learned.bot) == 1 and "plays just as obedient does" in learned.verdict


@slow
def test_a_stop_keeps_the_best_so_far_and_more_carries_on_from_it():
    study = dk.learn.stream(Signs(), games=2000, workers=2)
    for _, so_far in study:
        if so_far().bot.training.games:
            study.session.stop()
    stopped = so_far()
    assert "stopped" in stopped.verdict and len(stopped.curve) and bot_cache.kept(Signs()) is not None
    more = learn(Signs(), 900, start=stopped)
    assert more.bot.training.games > stopped.bot.training.games and follows_the_sign(Signs(), more.bot) >= 0.9


@slow
def test_a_fault_that_only_good_play_meets_is_shown_with_its_game():
    with pytest.raises(dk.SimulationError, match="ZeroDivisionError") as raised:
        learn(BreaksLate(), 3000, workers=2)
    assert max(raised.value.playthrough.state.points) >= BreaksLate.rounds - 1


@pytest.mark.parametrize(
    "settings", [{"budget": 0}, {"budget": "60"}, {"games": 0}, {"budget": 5, "games": 5}, {"start": "nobody"}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(dk.SettingError):
        dk.learn(Signs(), **settings)


@slow
def test_learned_names_the_kept_bot_which_adapts_to_a_rule_that_turns_the_game_round(tmp_path):
    game = Signs()
    bot = learn(game, 1200).bot
    bot_cache._in_memory.clear()
    assert dk.simulate(game, 60, "learned").seats.score.equals(dk.simulate(game, 60, bot).seats.score)
    assert "adapted to these rules" in dk.simulate(game.but(players=3), 12, "learned", workers=1).verdict
    comparison = dk.compare(game, game.but(backwards=True), 80, "learned", workers=1)
    assert comparison.b.seats.score.mean() > 2.4 and "The bots adapted to each variant" in comparison.verdict
    assert comparison.b.replay(5).outcome and dk.load(comparison.save(tmp_path / "c.parquet")).table.equals(
        comparison.table
    )
    scores = [dk.simulate(game, 100, name).seats.score.mean() for name in ("learned", "learned:medium", "learned:easy")]
    assert scores[0] >= scores[1] > scores[2] > 1.4


@slow
def test_an_edit_to_the_code_does_not_find_the_old_bot():
    class Edited(Signs):
        pass

    learn(Edited(), 40)
    assert bot_cache.kept(Edited()) is not None
    Edited.rounds = 4
    assert bot_cache.nearest(Edited()) is None


def test_bots_that_disagree_widen_an_interval():
    groups, values = np.repeat(range(4), 500), np.repeat([0.0, 0.0, 0.0, 4.0], 500)
    wide = stats.across_groups(stats.mean(values), values, groups)
    assert (
        stats.mean(values).low > 0.9 and wide.margin == pytest.approx(3.182, abs=0.001) and wide.p > 0.3
    )  # t with 3 degrees


def test_rules_of_thumb_find_a_threshold_and_an_order():
    rng = np.random.default_rng(1)
    pots = [
        Decision({"pot": pot}, ["roll", "hold"], [{}, {}], int(pot >= 21)) for pot in rng.integers(0, 35, 600).tolist()
    ]
    rules = rules_for(pots)
    assert Sample(pots).follow(rules)[0].mean() == 1
    assert rules[0] in (Rule(Pick("hold"), Condition("pot", 21, True)), Rule(Pick("roll"), Condition("pot", 20, False)))
    offers = [[card for card in "abc" if rng.random() < 0.6] + ["pass"] for _ in range(600)]
    buys = [Decision({}, moves, [{}] * len(moves), 0) for moves in offers if len(moves) > 1]
    assert [rule.pick.move for rule in rules_for(buys)] == ["a", "b", "c"]


@slow
def test_the_command_writes_a_bot_that_simulate_can_seat(tmp_path):
    file = str(tmp_path / "bot.json")
    learning = CliRunner().invoke(
        cli.app, ["learn", "pig", "--set", "goal=10", "--games", "80", "--workers", "1", "-o", file]
    )
    assert "The learned bot wins" in learning.output
    assert (
        "learned and random"
        in CliRunner().invoke(cli.app, ["simulate", "pig", "--games", "4", "--bots", f"{file},random"]).output
    )


@slow
def test_the_workbench_learns_and_the_table_seats_the_result(monkeypatch):
    stream = partial(dk.learn.stream, games=100, workers=1)
    monkeypatch.setattr(dk.learn, "stream", lambda game, _budget, **more: stream(game, **more))
    bench = dk.Workbench(Signs(), games=10)
    tab = bench.tools["Strategies"]
    tab.start()
    tab.view.work.wait()
    assert not tab.view.error and "random" in tab.view.frame["verdict"][0]["text"]
    tab.view.receive(
        {
            "do": "open",
            **dict(
                zip(
                    ("game", "side"),
                    next(each["example"] for each in tab.view.frame["verdict"] if "example" in each),
                    strict=True,
                )
            ),
        }
    )
    assert bench.table.play.outcome
    for message in (
        {"do": "seat", "seat": 1, "choice": "learned:easy"},
        {"do": "new"},
        {"do": "choose", "index": 0},
        {"do": "tick"},
    ):
        bench.table.receive(message)
    assert not bench.table.error and bench.table.state.turn == 3


def test_a_co_op_has_nobody_to_reply_to():
    with pytest.raises(dk.SettingError, match="nobody to play against"):
        learn(Signs(players=1), 10, against="random")


@pytest.mark.slow
def test_a_learned_bot_that_is_chosen_at_the_table_is_trained_and_then_seated(monkeypatch):
    monkeypatch.setattr(dk.learn, "stream", partial(dk.learn.stream, games=40, workers=1))
    table = dk.Table(dk.games.Pig(goal=10), 1, ["human", "random"])
    table.receive({"do": "seat", "seat": 1, "choice": "learned:easy"})
    assert table.seats[1] == "random" and "learning this game" in table.frame["notice"]
    table._training.wait()
    assert table.seats[1] == "learned:easy" and not table.error
