"""What a card costs is part of its worth, however seldom it can be paid."""

import math
from collections import Counter

import pytest
from markets import EQUAL, WARES, Draft, Fete, FromHand, Stall

import designkit as dk
from designkit.bots import never_peeks
from designkit.lab.balance.bench import AS_IT_IS
from designkit.lab.balance.survey import having_in
from designkit.lab.balance.without import Lack, without
from designkit.learning.aim import aim_of

HERE = {"workers": 1, "progress": False}


class Purse(dk.State):
    shown: list[str] = dk.shown(of="wares")
    sold: list[str] = dk.shown(of="wares")
    owned: list[list[str]] = dk.per_seat(of="wares")
    coins: int = 0
    income: int = 0


class Savings(dk.Game):
    """Four turns alone, with 2 coins a turn that can be saved. One game in `odds` has 8 coins a turn.

    Buns are always on show, and a Crown in every other game.
    """

    players, judged_by, makes = 1, "score", ["wares"]
    odds: int = dk.rule(5, between=(1, 1000))
    wares = dk.rule([{"name": "Bun", "cost": 2, "points": 2}, {"name": "Crown", "cost": 8, "points": 3}], read=WARES)

    def setup(self, dealer):
        income = 8 if dealer.roll(self.odds) == 1 else 2
        return Purse(shown=["Bun", "Crown"][: dealer.roll(2)], sold=[], owned=[[]], coins=income, income=income)

    def moves(self, state):
        return [("buy", name) for name in state.shown if self.wares[name]["cost"] <= state.coins] + [("pass",)]

    def play(self, state, move, dealer):
        state.owned[0] += move[1:]
        state.sold += move[1:]
        state.coins += state.income - sum(self.wares[name]["cost"] for name in move[1:])
        if state.turn == 4:
            state.outcome = dk.Outcome("closed", [0], [sum(self.wares[name]["points"] for name in state.owned[0])])
        else:
            self.end_turn(state)


@never_peeks
def spender(game, state, moves, rng):
    return max(moves, key=lambda move: sum(game.wares[name]["points"] for name in move[1:]))


def crown(odds=5, **cells):
    game = Savings(odds=odds, **{f"wares.Crown.{column}": value for column, value in cells.items()})
    return dk.balance(game, games=600, bots=spender, **HERE)


def test_a_card_lies_on_view_where_it_is_taken_from():
    display = having_in(Savings(), "wares").display
    assert [place.field for place in display.places] == ["shown"] and not display.always
    assert [place.field for place in having_in(Stall(), "wares").display.places] == ["offer"]
    assert [place.is_by_seat for place in having_in(Draft(), "wares").display.places] == [True]
    assert "Dear" in having_in(Fete(wares=[*EQUAL, {"name": "Dear", "cost": 7, "points": 1}]), "wares").display.always


def test_games_in_which_it_cannot_be_paid_for_count():
    """The rich gain 1 point a turn by it, and are one in five. A game that does not show it is left out."""
    row = crown().table.loc["Crown"]
    assert row.low < 4 / 5 < row.high < 2 and "had the choice of it in only" in row.note


def test_a_card_that_no_bot_can_afford_is_too_strong_if_saving_up_for_it_wins():
    """It takes the place of four Buns."""
    result = crown(odds=1000, points=30)
    assert result.table.finding["Crown"] == "too strong" and result.table.worth["Crown"] == pytest.approx(22, abs=1)
    assert "A player that saves up for Crown" in result.verdict


def test_an_overpriced_card_is_too_weak_though_the_rare_rich_player_gains_by_it():
    """Saving gives 3 points in place of 8. One in 30 is rich, and has one Crown more and one Bun fewer at least."""
    row = crown(odds=30).table.loc["Crown"]
    assert row.finding == "too weak" and row.low < -5 * 29 / 30 + 4 / 30 < row.high


def test_a_dear_card_has_no_figure_until_saving_up_has_been_tried():
    game = Savings(odds=1000, **{"wares.Crown.points": 30})
    assert math.isnan(dk.balance(game, games=40, bots=spender, **HERE).table.worth["Crown"])


def test_a_card_is_not_too_strong_if_saving_up_for_another_does_as_well():
    """Four Buns make 8 points. Without them, the side saves for a Crown of 8, in the half of the games that show one."""
    bun = crown(odds=1000, points=8).table.loc["Bun"]
    assert bun.low < 8 / 2 < bun.high < 6


def test_a_card_that_saving_cannot_reach_is_out_of_reach():
    row = crown(odds=1000, cost=40, points=99).table.loc["Crown"]
    assert row.finding == "out of reach" and "no way to save up" in row.note


@pytest.mark.slow
def test_a_price_is_not_one_that_only_puts_the_card_out_of_reach():
    """At 8 coins it takes the place of four Buns, and so should score as they do."""
    game = Savings(odds=1000, **{"wares.Crown.cost": 2, "wares.Crown.points": 8})
    assert dk.price(game, "wares.Crown.cost", games=200, bots=spender, **HERE).value in (7, 8)


class Colours(Savings):
    """In place of passing, take a red gem or a blue. The Crown costs three reds, and a Bun costs nothing."""

    wares = [{"name": "Bun", "cost": 0, "points": 2}, {"name": "Crown", "cost": 3, "points": 30}]

    def setup(self, dealer):
        return Purse(shown=["Bun", "Crown"], sold=[], owned=[[]])

    def moves(self, state):
        return [*super().moves(state)[:-1], ("blue",), ("red",)]

    def play(self, state, move, dealer):
        state.coins += move == ("red",)
        super().play(state, move, dealer)


def test_a_side_that_saves_collects_what_the_card_needs():
    row = dk.balance(Colours(), games=64, bots=spender, **HERE).table.loc["Crown"]
    assert row.finding == "too strong" and row.worth == 30 - 4 * 2


class LongOdds(Colours):
    """A red gem is found one time in three, and no blue is."""

    def moves(self, state):
        return [move for move in super().moves(state) if move != ("blue",)]

    def play(self, state, move, dealer):
        super().play(state, ("blue",) if move == ("red",) and dealer.roll(3) > 1 else move, dealer)


def test_saving_that_seldom_succeeds_does_not_show_that_a_card_is_weak():
    """It succeeds in one game in 27, and then gains 22 points."""
    result = dk.balance(LongOdds(), games=1500, bots=spender, **HERE)
    row = result.table.loc["Crown"]
    assert row.finding == "undecided" and row.worth < 0 and row.high >= 22
    assert "Crown may be too strong for a player who saves better" in result.verdict


class RowState(dk.State):
    deck: list[str] = dk.hidden(of="wares")
    row: list[str] = dk.shown(of="wares")
    owned: list[list[str]] = dk.per_seat(of="wares")


class Row(dk.Game):
    """Six times each, take one of two wares for nothing, and turn up another."""

    players: int = dk.rule(1, between=(1, 2))
    wares = dk.rule(EQUAL[:3], read=WARES)

    @property
    def judged_by(self):
        return "score"

    def setup(self, dealer):
        deck = list(self.wares.names) * 8
        return RowState(row=dk.piles.deal(dealer, deck, 2), deck=deck, owned=[[] for _ in range(self.players)])

    def moves(self, state):
        return [("take", name) for name in sorted(set(state.row))] + [("pass",)]

    def play(self, state, move, dealer):
        for name in move[1:]:
            dk.piles.move(state.row, state.owned[state.seat], name)
            state.row.append(dealer.draw(state.deck))
        if state.turn == 6 * self.players:
            scores = [sum(self.wares[name]["points"] for name in owned) for owned in state.owned]
            state.outcome = dk.Outcome.highest("closed", scores)
        else:
            self.end_turn(state)


@pytest.mark.parametrize("players", [1, 2])
def test_a_card_like_all_the_rest_is_worth_nothing_though_it_would_block_the_row(players):
    assert set(dk.balance(Row(players=players), games=64, bots=spender, **HERE).table.worth) == {0}


@pytest.mark.parametrize("seed", range(5))
def test_a_side_without_a_card_never_gets_it_from_the_row_and_no_card_is_lost(seed):
    game = Row(players=2)
    play = dk.Playthrough(without(Lack(game, having_in(game, "wares"), ("Apple",), (0,))), seed)
    while (state := play.state).outcome is None:
        assert set(Counter([*state.deck, *state.row, *state.owned[0], *state.owned[1]]).values()) == {8}
        play.step(play.game.moves(state)[0])
    assert len(state.owned[0]) == 6 and "Apple" not in state.owned[0] and "Apple" in state.owned[1]


def test_a_card_that_nobody_wants_does_not_hand_the_side_without_it_a_better_row():
    game = Row(players=2, wares=[*EQUAL[:2], {"name": "Mud", "cost": 2, "points": -1}])
    result = dk.balance(game, games=64, bots=spender, **HERE)
    bench, mud = result._done.bench, result.appraisals["Mud"]
    assert mud.finding == "too weak" and not bench.differences(mud.lacking, AS_IT_IS).any()


def test_a_deck_that_is_face_down_to_all_does_not_make_a_game_of_bluff():
    assert not aim_of(Row(players=2)).mixes and aim_of(FromHand()).mixes


@pytest.mark.parametrize("seed", range(3))
def test_a_side_with_no_rivals_learns_to_do_without_a_card_in_a_game_that_has_as_many_others(seed):
    game = Row(players=1)
    name = game.wares.names[0]
    lesson = without(Lack(game, having_in(game, "wares"), (name,), (0,), "without"))
    whole, lacking = (dk.Playthrough(each, seed=seed).state for each in (game, lesson))
    assert name not in lacking.deck + lacking.row
    assert (len(lacking.deck), len(lacking.row)) == (len(whole.deck), len(whole.row))


class NumberedState(dk.State):
    deck: list[int] = dk.hidden()
    owned: list[list[str]] = dk.per_seat(of="wares")
    stall: int = 0


class Numbered(dk.Game):
    """One ware of four is turned up, by its number. Take it or pass, and add a d20."""

    players, judged_by = 1, "score"
    wares = dk.rule([{"name": name, "cost": 0, "points": 2} for name in ("Axe", "Bow", "Cog", "Drum")], read=WARES)

    def setup(self, dealer):
        deck = list(range(4))
        return NumberedState(stall=dealer.draw(deck), deck=deck, owned=[[]])

    def moves(self, state):
        return [("take", self.wares.names[state.stall]), ("pass",)]

    def play(self, state, move, dealer):
        state.owned[0] += move[1:]
        state.outcome = dk.Outcome.highest("closed", [2 * len(state.owned[0]) + dealer.roll(20)])


def test_a_card_that_is_held_by_number_is_not_called_fair_just_because_it_is_seldom_there():
    table = dk.balance(Numbered(), games=512, bots=spender, **HERE).table
    assert (table.high >= 2).all() and "fair" not in set(table.finding)


class Keyring(Row):
    """Of four wares three are turned up, and you take two. Lock and Key score only together, 12. Add a d20."""

    wares = [*EQUAL[:2], *({"name": name, "cost": 2, "points": 0} for name in ("Lock", "Key"))]

    def setup(self, dealer):
        deck = list(self.wares.names)
        return RowState(row=dk.piles.deal(dealer, deck, 3), deck=deck, owned=[[]])

    def play(self, state, move, dealer):
        for name in move[1:]:
            dk.piles.move(state.row, state.owned[0], name)
        if state.turn == 1:
            self.end_turn(state)
            return
        points = sum(self.wares[name]["points"] for name in state.owned[0])
        state.outcome = dk.Outcome.highest(
            "closed", [points + 12 * ({"Lock", "Key"} <= {*state.owned[0]}) + dealer.roll(20)]
        )


@never_peeks
def locksmith(game, state, moves, rng):
    has_both = {"Lock", "Key"} <= {*state.row, *state.owned[0]}
    return max(moves, key=lambda move: len(move) > 1 and (move[1] in ("Lock", "Key")) == has_both)


def test_a_pairs_worth_is_over_the_games_in_which_both_come_up():
    """With neither, the side is left with one ware of 2 points."""
    assert list(dk.balance(Keyring(), games=128, bots=locksmith, **HERE).pairs.worth) == [pytest.approx(12 - 2)]


class FullHand(dk.State):
    hands: list[list[str]] = dk.private(of="wares")
    coins: int = 1
    points: int = 0


class Thrift(dk.Game):
    """Hold every ware. Twice, play one that you can pay for, or discard one, or pass; and then take a coin."""

    players, judged_by = 1, "score"
    wares = dk.rule([{"name": "Apple", "cost": 1, "points": 1}], read=WARES)

    def setup(self, dealer):
        return FullHand(hands=[list(self.wares.names)])

    def moves(self, state):
        plays = [("play", ware) for ware in sorted(set(state.hands[0])) if self.wares[ware]["cost"] <= state.coins]
        return [*plays, *(("discard", ware) for ware in sorted(set(state.hands[0]))), "pass"]

    def play(self, state, move, dealer):
        if move != "pass":
            state.hands[0].remove(move[1])
        if move[0] == "play":
            state.coins -= self.wares[move[1]]["cost"]
            state.points += self.wares[move[1]]["points"]
        state.coins += 1
        if state.turn == 2:
            state.outcome = dk.Outcome("end", [], [state.points])
        self.end_turn(state)


def test_a_dealt_card_that_a_spendthrift_can_never_play_is_held_back_for():
    """Two cheap wares make 2 points. Saving the first coin for the Gem makes 10."""
    wares = [{"name": name, "cost": 1, "points": 1} for name in ("Apple", "Bell", "Cup")]
    game = Thrift(wares=[*wares, {"name": "Gem", "cost": 2, "points": 10}])
    result = dk.balance(game, games=128, bots=lambda *given: given[2][0], workers=1, progress=False)
    assert result.table.loc["Gem", ["worth", "finding"]].tolist() == [8, "too strong"]
    assert "saves up for Gem" in result.verdict
