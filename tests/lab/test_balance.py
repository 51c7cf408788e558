import pytest
from markets import EQUAL, GRADED, ByPlace, Combo, Fete, FromHand, Raffle, Stall, best_buy

import designkit as dk
from designkit.games import Allotment, OnTheTurn, Pig
from designkit.lab.balance.mentions import Names, taking_in

HERE = {"workers": 1, "progress": False}


def test_components_are_found_by_their_whole_names_and_taken_by_the_verb_that_gains_them():
    names = Names(["Gold", "Gold mine", "Ox"])
    assert names.within(("buy", "gold mine")) == ["Gold mine"] and names.within("buy_gold, not a box") == ["Gold"]
    assert names.within({"Ox": 2, "Gold": 0}) == ["Ox", "Ox"]
    assert taking_in(Allotment(), Allotment().cards).verbs == ("buy",)
    assert taking_in(OnTheTurn(), OnTheTurn().recipes).verbs == ("recipe",)


@pytest.mark.parametrize("kind", [Fete, ByPlace, Stall])
@pytest.mark.slow
def test_a_strong_and_a_useless_card_are_named_each_with_a_game(kind):
    game = kind(wares=[*EQUAL, {"name": "Gem", "cost": 2, "points": 6}, {"name": "Dud", "cost": 2, "points": 0}])
    result = dk.balance(game, "wares", games=200, bots=best_buy, **HERE)
    table = result.table
    assert (table.finding["Gem"], table.finding["Dud"]) == ("too strong", "too weak")
    assert table.taken["Gem"] > 0.8 > 0.2 > table.taken["Dud"]
    assert table.index[0] == "Gem" and (table.low <= table.worth).all() and (table.worth <= table.high).all()
    for name in ("Gem", "Dud"):
        play = result.replay(name)
        assert name in play.here.note and name in play.redo().here.label.text


@pytest.mark.slow
def test_worth_is_what_the_rules_make_it():
    """Alone, and for score: a seat can afford the Gem in half its four turns, and it is 3 better than the rest."""

    class ForScore(Fete):
        judged_by = "score"

    game = ForScore(players=1, wares=[*EQUAL, {"name": "Gem", "cost": 4, "points": 5}])
    gem = dk.balance(game, "wares", games=400, bots=best_buy, **HERE).table.loc["Gem"]
    assert gem.low < 4 * 0.5 * 3 < gem.high < 7.5


@pytest.mark.slow
def test_a_card_is_forbidden_from_a_dealt_hand_as_well_as_from_the_market():
    """Half the seats are dealt the Gem, and one turn in six can buy it. Each time it is 3 better than an Apple, or than nothing 5."""

    class ForScore(FromHand):
        judged_by = "score"

    game = ForScore(players=1, wares=[EQUAL[0], {"name": "Gem", "cost": 6, "points": 5}])
    result = dk.balance(game, "wares", games=600, bots=best_buy, **HERE)
    by_buying = 4 / 6 * 3
    assert by_buying + 0.5 < result.table.low["Gem"] < by_buying + 0.5 * 5 and "“lay”" in result.verdict


def test_it_says_when_a_card_can_be_had_without_the_moves_that_were_forbidden():
    assert taking_in(OnTheTurn(), OnTheTurn().recipes).is_also_dealt
    assert not taking_in(Allotment(), Allotment().cards).is_also_dealt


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
    result = dk.balance(Combo(), "wares", games=400, bots=best_buy, **HERE)
    assert [set(pair) for pair in result.pairs[["first", "second"]].to_numpy()] == [{"Lock", "Key"}]
    assert "strong only together" in result.verdict


@pytest.mark.slow
def test_a_dealt_card_is_worth_what_it_adds_over_another():
    class ForScore(Raffle):
        judged_by = "score"

    table = dk.balance(ForScore(**{"wares.Egg.points": 9}), "wares", games=1500, bots="random", **HERE).table
    assert table.finding["Egg"] == "too strong" and table.worth["Egg"] == pytest.approx(9 - 2, abs=1)
    assert table.worth["Bell"] == pytest.approx(2 - (2 + 2 + 2 + 9) / 4, abs=1.2)


@pytest.mark.slow
def test_learned_bots_find_the_strong_card_alike_on_any_workers():
    game = Fete(**{"wares.Drum.points": 6})
    one, two = (dk.balance(game, "wares", games=100, workers=workers) for workers in (1, 2))
    assert one.named("too strong") == ["Drum"] and one.table.equals(two.table)
    assert all(one.plot(name) for name in one.charts())


@pytest.mark.slow
def test_bots_that_play_no_better_than_chance_call_nothing_fair():
    class NoPassing(Fete):
        def moves(self, state):
            return [("buy", name) for name, _, _ in self.wares.cells]

    result = dk.balance(NoPassing(), "wares", games=100, **HERE)
    assert set(result.table.finding) == {"undecided"} and "no better than chance" in result.verdict


@pytest.mark.slow
@pytest.mark.parametrize(("cost", "bots"), [(1, None), (6, best_buy)], ids=["bots that adapt", "a given bot"])
def test_the_price_of_a_twin_is_its_twins_cost(cost, bots):
    result = dk.price(Fete(wares=GRADED, **{"wares.Jug.cost": cost}), "wares.Jug.cost", games=300, bots=bots, **HERE)
    assert result.low <= result.value == 3 <= result.high and result.best == Fete(wares=GRADED)


@pytest.mark.parametrize(("points", "reason"), [(-3, "too weak even at 0"), (40, "straight to out of reach")])
@pytest.mark.slow
def test_it_says_when_no_price_would_do(points, reason):
    game = Fete(wares=GRADED, **{"wares.Jug.points": points})
    result = dk.price(game, "wares.Jug.cost", games=300, bots=best_buy, **HERE)
    assert result.value is None and reason in result.verdict


@pytest.mark.slow
def test_another_column_can_be_priced():
    game = Fete(wares=GRADED, **{"wares.Jug.points": 7})
    assert dk.price(game, "wares.Jug.points", games=400, bots=best_buy, **HERE).value == 3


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
