import re
from collections import deque

import numpy as np
import pytest
from markets import (
    EQUAL,
    GRADED,
    ByPlace,
    Combo,
    Draft,
    FaceDownDeck,
    Fete,
    FromHand,
    HandState,
    OwnDeck,
    Raffle,
    Sale,
    SharedDeck,
    Stall,
    best_buy,
)

import designkit as dk
from designkit import stats
from designkit.bots.kept import Panel
from designkit.engine.session import Session
from designkit.games import Allotment, Fridge, Pig
from designkit.lab.balance.appraisal import Band
from designkit.lab.balance.bench import AS_IT_IS, Bench
from designkit.lab.balance.names import Names
from designkit.lab.balance.orders import Order, Trial
from designkit.lab.balance.survey import having_in
from designkit.lab.balance.without import Lack, without
from designkit.lab.diagnosis.probe_bots import ByRote
from designkit.learning.aim import aim_of
from designkit.play.variants import find_game

HERE = {"workers": 1, "progress": False}
GEM = {"name": "Gem", "cost": 2, "points": 6}


def for_score(kind, **rules):
    return type(f"Scored{kind.__name__}", (kind,), {"judged_by": "score"})(**rules)


def test_rows_are_found_by_their_whole_names():
    names = Names(["Gold", "Gold mine", "Ox"])
    assert names.in_move(("buy", "gold mine")) == ("buy", ("Gold mine",))
    assert names.in_move("buy_gold, not a box")[1] == ("Gold",)
    assert names.within({"Ox": 2, "Gold": 0}) == ["Ox", "Ox"] and names.within(["an Ox was sold"]) == []


def test_declarations_tell_how_a_card_is_had():
    bought, drafted = having_in(Allotment(), "cards"), having_in(Draft(), "wares")
    assert (bought.verbs, bought.dealt) == ((("buy", 0),), set())
    assert (drafted.verbs, drafted.own, drafted.dealt) == ((("pick", 0),), ("owned",), set())
    assert having_in(Stall(), "wares").verbs == bought.verbs
    own, shared = having_in(OwnDeck(), "wares"), having_in(SharedDeck(), "wares")
    assert not own.verbs and len(own.dealt) == 5 and not own.is_dealt_in_play and shared.is_dealt_in_play


def test_where_they_do_not_it_asks_and_gives_no_figure():
    result = dk.balance(Fridge(), "candies", **HERE)
    assert result.table.empty and 'dk.per_seat(of="candies")' in result.verdict


@pytest.mark.parametrize("kind", [OwnDeck, SharedDeck, Raffle])
def test_a_seat_without_a_card_never_has_it_or_its_effect_and_its_rival_still_does(kind):
    game = kind(wares=[*EQUAL, GEM | {"points": 100}])
    lacking = without(Lack(game, having_in(game, "wares"), ("Gem",), (0,)))
    scores = dk.simulate(lacking, 40, **HERE).scores
    assert scores[:, 0].max() < 100 < scores[:, 1].max()


@pytest.mark.parametrize("kind", [OwnDeck, SharedDeck, Raffle])
def test_doing_without_a_twin_leaves_every_other_draw_as_it_was(kind):
    game = kind()
    lacking = without(Lack(game, having_in(game, "wares"), ("Apple",), (0,)))
    assert dk.simulate(lacking, 40, **HERE).games.equals(dk.simulate(game, 40, **HERE).games)


@pytest.mark.parametrize(
    ("low", "high", "finding"),
    [(11, 30, "too strong"), (9, 30, "undecided"), (-4, 9, "fair"), (-9, -4, "undecided"), (-9, -6, "too weak")],
)
def test_a_finding_needs_the_whole_interval(low, high, finding):
    assert Band.of(0.5).finding(stats.Estimate((low + high) / 200, low / 100, high / 100)) == finding


@pytest.mark.parametrize("kind", [Fete, ByPlace])
@pytest.mark.slow
def test_a_strong_and_a_useless_card_are_named_each_with_a_game(kind):
    game = kind(wares=[*EQUAL, {"name": "Gem", "cost": 2, "points": 6}, {"name": "Dud", "cost": 2, "points": 0}])
    result = dk.balance(game, "wares", games=100, bots=best_buy, **HERE)
    table = result.table
    assert (table.finding["Gem"], table.finding["Dud"]) == ("too strong", "too weak")
    assert table.taken["Gem"] > 0.8 > 0.2 > table.taken["Dud"]
    assert table.index[0] == "Gem" and (table.low <= table.worth).all() and (table.worth <= table.high).all()
    for name in ("Gem", "Dud"):
        play = result.replay(name)
        assert name in play.here.note and name in play.redo().here.label.text


@pytest.mark.parametrize(
    ("game", "truth"),
    [
        # In each of four turns it is affordable half the time, and 4 better than the rest. It is on sale in every game.
        (for_score(Fete, players=1, wares=[*EQUAL, GEM | {"cost": 4}]), 4 * 0.5 * 4),
        # Four of a seat's six cards are turned up.
        (for_score(OwnDeck, wares=[*EQUAL, GEM]), 4 * 4 / 6),
        # The same, but only the games in which it is drawn count.
        (for_score(FaceDownDeck, wares=[*EQUAL, GEM]), 4),
        # There is one copy, and only the games in which the seat is dealt it count.
        (for_score(SharedDeck, wares=[*EQUAL, GEM, *({**EQUAL[0], "name": name} for name in "XYZ")]), 4),
        # A seat that is dealt it or can buy it gains 4 each time. Half are dealt it, and lay it in place of an Apple.
        (for_score(FromHand, players=1, wares=[EQUAL[0], GEM | {"cost": 6}]), 4 * 4 / 6 + 0.5 * 4),
    ],
    ids=["bought", "own deck", "face-down deck", "shared deck", "dealt and bought"],
)
def test_worth_is_what_the_rules_make_it(game, truth):
    gem = dk.balance(game, "wares", games=160, bots=best_buy, **HERE).table.loc["Gem"]
    assert gem.low < truth < gem.high and gem.high - gem.low < truth and gem.finding == "too strong"


def test_a_card_that_is_auctioned_is_worth_what_bidding_for_it_gains():
    """Only the seat that opens a sale can bid, which is half of those that see the Gem. It gains 6 points for 2."""
    table = dk.balance(Sale(wares=[*EQUAL[:2], GEM]), games=128, bots=lambda *given: given[2][-1], **HERE).table
    assert (
        table.worth.to_dict() == pytest.approx({"Gem": 4 / 2, "Apple": 0, "Bell": 0})
        and table.finding["Gem"] == "too strong"
    )


def test_the_luck_of_one_lesson_is_not_evened_out_as_that_of_four_bots_is():
    """The mean of four has a quarter of one bot's variance, so one more bot makes that five times as much."""
    game, taught = Fete(), Trial(Order(("Apple",), lessons=1))
    bench = Bench(game, having_in(game, "wares"), Panel((best_buy,) * 4, "four"), aim_of(game), 1, None)
    bench.retrained[taught.own], by_bot = best_buy, np.arange(64) // game.players % 4 - 1.5
    plain, with_a_lesson = (
        bench._luck_of_training(by_bot, AS_IT_IS, each) for each in (Trial(Order(("Apple",))), taught)
    )
    assert with_a_lesson == pytest.approx(5**0.5 * plain) and plain > 0


def test_a_deal_in_which_the_side_never_has_the_card_is_not_played_again():
    game, trial = (
        for_score(SharedDeck, wares=[*EQUAL, GEM, *({**EQUAL[0], "name": name} for name in "XY")]),
        Trial(Order(("Gem",))),
    )
    bench = Bench(game, having_in(game, "wares"), best_buy, aim_of(game), 1, None)
    deque(bench.play(Session(1), {AS_IT_IS: 30, trial: 30}), 0)
    # All eight wares are dealt, so just one side has the Gem, and it is 4 points better than any other.
    assert bench.games == 30 + 30 and (np.sort(bench.differences(AS_IT_IS, trial)) == [0, 4]).all()


def test_it_goes_on_when_its_first_share_of_the_time_finished_no_game(monkeypatch):
    play, calls = Bench.play, []
    monkeypatch.setattr(Bench, "play", lambda *given: play(*given) if calls else iter(calls.append(1) or ()))
    game = for_score(SharedDeck, wares=[*EQUAL, GEM, *({**EQUAL[0], "name": name} for name in "XY")])
    assert dk.balance(game, "wares", games=100, bots=best_buy, **HERE).table.finding["Gem"] == "too strong"


def test_the_verdict_and_its_table_are_in_the_same_units_and_show_no_blank_column():
    class Whole(OwnDeck):
        rounds = 2

    result = dk.balance(Whole(wares=[EQUAL[0], GEM | {"points": 100}]), "wares", games=64, **HERE)
    assert result.verdict.startswith("Gem is too strong.") and "Try a higher cost for Gem" in result.verdict
    said = re.search(r"A player wins (\d+) more games in 100 with Gem than without", result.verdict)[1]
    assert float(result.readable()["Extra wins in 100 games"][0]) == pytest.approx(int(said), abs=0.55)
    assert "taken" not in result.table and "High" not in result.verdict


def test_a_staple_is_one_because_the_designer_says_so_and_keeps_its_worth():
    class Declared(Fete):
        staples = ["Gem"]

    asked, told = (
        dk.balance(kind(wares=[EQUAL[0], GEM]), games=64, bots=best_buy, **HERE) for kind in (Fete, Declared)
    )
    assert asked.verdict.startswith("Gem is too strong") and 'staples = ["Gem"]' in asked.verdict
    assert told.table.finding["Gem"] == "staple" and told.table.worth["Gem"] == asked.table.worth["Gem"]


def test_the_interval_allows_for_bots_that_learnt_different_things(monkeypatch):
    """Two of the four never buy the Gem, so to them it is worth nothing. More games cannot settle that."""
    keen, blind = (ByRote((("buy", first), ("buy", "Apple"), ("pass",))) for first in ("Gem", "Apple"))
    lessons = iter([keen, blind] * 2)
    monkeypatch.setattr("designkit.lab.balance.panel.League.train", lambda _: iter(()))
    monkeypatch.setattr("designkit.lab.balance.panel.League.result", lambda _: next(lessons, keen))
    monkeypatch.setattr("designkit.lab.balance.ways.Repertoire.taking", lambda *_: (AS_IT_IS,))
    gem = dk.balance(for_score(Fete, players=1, wares=[EQUAL[0], GEM]), games=128, **HERE).table.loc["Gem"]
    assert gem.low < 0 and gem.high > 4 * 5 / 6 * 4


@pytest.mark.slow
def test_twins_are_not_called_weak_because_each_covers_for_the_other():
    table = dk.balance(Fete(wares=GRADED), "wares", games=400, bots=best_buy, **HERE).table
    assert set(table.finding[["Cup", "Jug"]]) == {"fair"}


@pytest.mark.slow
def test_a_card_that_winners_buy_is_not_blamed_for_it():
    class Trophy(Fete):
        def moves(self, state):
            scores = self.standing(state)
            is_sure = state.turn > 6 and scores[state.seat] > scores[1 - state.seat] + 2
            return [move for move in super().moves(state) if is_sure or move != ("buy", "Apple")]

    assert "too strong" not in set(dk.balance(Trophy(), "wares", games=300, bots=best_buy, **HERE).table.finding)


@pytest.mark.slow
def test_a_pair_that_is_strong_only_together_is_reported():
    result = dk.balance(Combo(), "wares", games=200, bots=best_buy, **HERE)
    assert [set(pair) for pair in result.pairs[["first", "second"]].to_numpy()] == [{"Lock", "Key"}]
    assert "are too strong together" in result.found()[0].text


@pytest.mark.slow
def test_learned_bots_find_the_strong_card():
    result = dk.balance(Fete(wares=[EQUAL[0], GEM]), "wares", games=40, **HERE)
    assert result.named("too strong") == ["Gem"] and all(result.plot(name) for name in result.charts())


@pytest.mark.slow
def test_the_figures_are_the_same_on_any_workers():
    game = Raffle(wares=[EQUAL[0], GEM])
    assert dk.balance(game, "wares", games=40, workers=1).table.equals(
        dk.balance(game, "wares", games=40, workers=2).table
    )


@pytest.mark.slow
def test_bots_that_play_no_better_than_chance_call_nothing_fair():
    class NoPassing(Fete):
        def moves(self, state):
            return [("buy", name) for name, _, _ in self.wares.cells]

    result = dk.balance(NoPassing(wares=EQUAL[:2]), "wares", games=40, **HERE)
    assert set(result.table.finding) == {"undecided"} and "no better than chance" in result.verdict


@pytest.mark.slow
@pytest.mark.parametrize("cost", [1, 6])
def test_the_price_of_a_twin_is_its_twins_cost(cost):
    result = dk.price(
        Fete(wares=GRADED, **{"wares.Jug.cost": cost}), "wares.Jug.cost", games=128, bots=best_buy, **HERE
    )
    assert result.low <= result.value == 3 <= result.high and result.best == Fete(wares=GRADED)


@pytest.mark.parametrize("points", [-3, 40])
@pytest.mark.slow
def test_where_no_cost_would_do_it_mends_another_number(points):
    result = dk.price(
        Fete(wares=GRADED, **{"wares.Jug.points": points}), "wares.Jug.cost", games=200, bots=best_buy, **HERE
    )
    assert result.value is None and result.verdict.startswith("No value of cost") and result.best == Fete(wares=GRADED)


class PaidToLay(FromHand):
    """Nothing is bought. The ware in hand is laid down if its cost is at most 3, or thrown away."""

    def moves(self, state):
        hand = state.hands[state.seat]
        laid = [("lay", name) for name in hand if self.wares[name]["cost"] <= 3]
        return [*laid, *(("throw", name) for name in hand)] or [("pass",)]

    def play(self, state, move, dealer):
        if move[0] == "throw":
            state.hands[state.seat].clear()
        super().play(state, ("pass",) if move[0] == "throw" else move, dealer)


def first_move(game, state, moves, rng):
    return moves[0]


@pytest.mark.slow
def test_a_cost_that_nobody_can_pay_is_no_mend():
    wares = [{"name": "Gem", "cost": 1, "points": 9}, {"name": "Pebble", "cost": 2, "points": 0}]
    result = dk.price(PaidToLay(wares=wares), "wares.Gem.cost", games=200, bots=first_move, **HERE)
    assert result.value is None and set(result.table.finding[result.table.index > 3]) == {"out of reach"}
    assert "With cost 4, the bots could hardly ever play it" in result.verdict


def test_a_card_with_no_copies_is_not_waited_for():
    rows = [{"name": name, "cost": 1, "points": 1, "count": int(name != "Ghost")} for name in ("Cup", "Jug", "Ghost")]

    class Counted(FromHand):
        wares = dk.rule(rows, read=dk.Schema(dk.Column("name"), *(dk.Column(name, int) for name in list(rows[0])[1:])))

        def setup(self, dealer):
            hands = [[dealer.choose([ware["name"] for ware in self.wares if ware["count"]])] for _ in range(2)]
            return HandState(owned=[[], []], luck=[0, 0], clans=["Bears", "Crows"], hands=hands)

        def points(self, owned):
            return len(owned)

        def moves(self, state):
            return [("lay", name) for name in state.hands[state.seat]] or [("pass",)]

    assert dk.balance(Counted(), "wares", games=32, bots=first_move, **HERE).table.note["Ghost"] == "it has no copies"


@pytest.mark.slow
def test_another_column_can_be_priced():
    game = Fete(wares=GRADED, **{"wares.Jug.points": 7})
    assert dk.price(game, "wares.Jug.points", games=128, bots=best_buy, **HERE).value == 3


@pytest.mark.parametrize("after", [0, 12])
def test_a_balance_can_be_read_at_every_moment_and_stopped(after):
    study = dk.balance.stream(Fete(), "wares", games=60, workers=1)
    for count, (_, so_far) in enumerate(study):
        assert so_far().verdict and so_far().plot() and so_far().readable() is not None
        if count == after:
            study.session.stop()
    assert so_far().interrupted and count == after


def test_bad_requests_are_refused():
    with pytest.raises(dk.SettingError, match="no component table"):
        dk.balance(Pig())
    with pytest.raises(dk.RuleError, match='Did you mean "wares"'):
        dk.balance(Fete(), "ware")
    with pytest.raises(dk.SettingError, match="only a number"):
        dk.price(Fete(), "wares.Egg.name")
    with pytest.raises(dk.SettingError, match="not both"):
        dk.balance(Fete(), "wares", 10, games=100)


def test_a_file_that_names_the_game_never_opens_as_the_game_without_a_card():
    lacking = without(Lack(game := Fete(), having_in(game, "wares"), ("Apple",), (0,)))
    assert type(lacking).__name__ == "Fete" and find_game("Fete", "") is Fete


def test_a_bot_is_asked_once_about_a_position_however_many_trials_pass_through_it():
    """No roll pays for the Gem, so a side that may not buy it plays the free games over again."""
    game, asked = Fete(wares=[EQUAL[0], GEM | {"cost": 7}]), []
    bench = Bench(game, having_in(game, "wares"), lambda *given: asked.append(1) or given[2][0], aim_of(game), 1, None)
    deque(bench.play(Session(1), {AS_IT_IS: 20}), 0)
    free, without_it = len(asked), Trial(Order(("Gem",)))
    deque(bench.play(Session(1), {without_it: 20}), 0)
    assert 0 < free == len(asked) and not bench.differences(AS_IT_IS, without_it, 1).any()


def test_bots_that_choose_by_chance_have_the_same_luck_with_a_card_and_without():
    """Its first ware is as good as any other, so an Apple is worth just nothing, unless its later coin tosses fall differently."""

    class Lucky(Fete):
        def moves(self, state):
            return [("buy", name) for name in self.wares.names] if state.turn <= 2 else [("pass",), ("buy", "Gem")]

    game = for_score(Lucky, wares=[*EQUAL[:3], GEM | {"points": 2}])
    apple = dk.balance(game, "wares", games=64, bots="random", **HERE).table.loc["Apple"]
    assert apple.worth == 0


@pytest.mark.slow
def test_a_number_that_is_0_may_be_the_mend():
    class Dear(Fete):
        """Buy one ware in each round. All cost nothing."""

        def moves(self, state):
            return [("buy", name) for name in self.wares.names]

    game = Dear(wares=[EQUAL[0], EQUAL[1] | {"points": 0}])
    assert dk.price(game, "wares.Bell.cost", games=128, bots=best_buy, **HERE).change == {"wares.Bell.points": 2}


def test_where_the_lowest_score_wins_more_points_are_worse():
    class Golf(FromHand):
        judged_by = "lowest score"

        def moves(self, state):
            return [("lay", name) for name in state.hands[state.seat]] or [("pass",)]

        def play(self, state, move, dealer):
            super().play(state, move, dealer)
            if state.outcome:
                state.outcome = dk.Outcome.lowest("closed", state.outcome.scores)

    verdict = dk.balance(Golf(wares=[EQUAL[0], GEM]), games=128, bots=first_move, **HERE).verdict
    assert "Gem is too weak" in verdict and "points worse with Gem" in verdict
