"""Each reading that a rule offers, in a position worked out from the write-up."""

import pytest

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn
from designkit.games.candyland.state import Battle
from designkit.games.on_the_turn.state import Tile

BEFORE_LICORICE = [["Gingerbread Tree", "Mr. Mint", "Gum Drop"]] * 2


def candyland(hand, space=0, met=([], []), **rules):
    play = dk.Playthrough(Candyland(players=2, **rules), 1)
    return play.poke(seat=0, order=[0, 1], pawns=[space, 0], met=list(met), hands=[hand, ["red"]])


def test_arriving_by_a_rulers_own_card_offers_the_alliance():
    play = candyland(["gingerbread"]).step(("play", "gingerbread"))
    assert list(play.moves) == [("ally",), ("fight",)]
    state = play.step(("ally",)).state
    assert (state.pawns[0], state.alliances[0], state.seat, state.discards) == (9, 1, 1, ["gingerbread"])
    assert candyland(["gingerbread"], own_card_forces_alliance=True).step(("play", "gingerbread")).state.seat == 1


def test_lord_licorice_can_stop_those_who_pass():
    landing, passing = (
        candyland(["peanut"], 44, BEFORE_LICORICE, licorice_stops=way).step(("play", "peanut"))
        for way in ("landing", "passing")
    )
    assert (landing.state.pawns[0], passing.state.pawns[0], passing.state.phase) == (69, 46, "licorice")


def test_a_battle_can_start_at_once_and_refill_the_hand():
    play = candyland(["gingerbread", "red", "red"], battle_starts="at_once", battle_refills_hand=True)
    play.step(("play", "gingerbread")).step(("fight",)).step(("discard", "red")).step(("discard", "red")).step(
        ("done",)
    )
    assert (len(play.state.hands[0]), play.state.turn) == (3, 2)


def test_a_player_may_be_let_off_moving():
    assert ("discard", "gingerbread") not in candyland(["gingerbread"], 30).moves
    state = candyland(["gingerbread"], 30, must_move=False).step(("discard", "gingerbread")).state
    assert (state.pawns[0], state.seat) == (30, 1)


@pytest.mark.parametrize(
    ("rules", "space", "keeps"),
    [({}, 42, False), ({"alliance_carries_on": False}, 20, False), ({"alliance_spends_card": False}, 42, True)],
)
def test_what_an_alliance_costs_and_where_it_leaves_the_pawn(rules, space, keeps):
    play = candyland(["candy cane", "gumdrop"], 18, [["Gingerbread Tree"], []], **rules)
    state = play.step(("play", "gumdrop")).step(("ally",)).state
    assert (state.pawns[0], "candy cane" in state.hands[0]) == (space, keeps)


@pytest.mark.parametrize(("again", "met"), [(False, 3), (True, 1)])
def test_a_pawn_that_is_sent_back_meets_rulers_again_or_not(again, met):
    state = candyland(["gingerbread"], 44, BEFORE_LICORICE, rulers_stop_again=again).step(("play", "gingerbread")).state
    assert (state.pawns[0], state.met[0]) == (9, BEFORE_LICORICE[0][:met])


@pytest.mark.parametrize("kind", [Candyland, HotAndFresh])
def test_hands_can_lie_face_up(kind):
    hidden, shown = (dk.Playthrough(kind(players=2, open_hands=is_open), 1) for is_open in (False, True))
    assert dk.seen_by(hidden.game, hidden.state, 0)["hands"][1] == dk.Hidden(3)
    assert dk.seen_by(shown.game, shown.state, 0)["hands"] == hidden.state.hands
    assert shown.picture(0) != hidden.picture(0)


@pytest.mark.parametrize(("rules", "spent"), [({}, 2), ({"car_delay": 2}, 4), ({"errand_cost": 1}, 3)])
def test_other_cars_and_errands_can_cost_points(rules, spent):
    play = dk.Playthrough(HotAndFresh(players=2, map="$ - - A", **rules), 1).poke(cars=[(1, 1), (2, 1)])
    play.step(("pick up", play.state.display[0])).step(("drive", "east", 0)).step(("drive", "east", 0))
    assert play.state.points_left == 9 - spent
    assert bool(rules) == (list(play.game.how_to_play()) != list(HotAndFresh(players=2).how_to_play()))


def test_drivers_still_deliver_past_each_other_and_at_a_price():
    runs = dk.simulate(HotAndFresh(players=3, car_delay=6, errand_cost=2), 3, "local", workers=1)
    assert runs.seats.deliveries.min() >= 1


@pytest.mark.parametrize(("clears", "left"), [("never", 40), ("after_bust", 0), ("when_drawn", None)])
def test_which_danger_cubes_leave_a_bag(clears, left):
    play = dk.Playthrough(HotAndFresh(players=2, safe_cubes=1, danger_clears=clears), 1)
    state = play.poke(danger=[40, 0], supply=10, unpaid=3).step(("end",)).state
    assert state.danger[0] in ((37, 38) if left is None else (left,))  # Of three cubes, at most one is safe.
    assert (state.demerits[0], state.supply + state.danger[0]) == (1, 50)


@pytest.mark.parametrize(("rules", "battles"), [({}, 1), ({"shared_battles": False}, 2)])
def test_co_op_shares_a_battle_or_not(rules, battles):
    running = Battle("Gingerbread Tree", 9, ["red"], [], [], [1])
    play = candyland(["gingerbread"], mode="coop", **rules).poke(
        pawns=[0, 9], met=[[], [running.ruler]], battles=[running]
    )
    assert len(play.step(("play", "gingerbread")).step(("fight",)).state.battles) == battles
    assert [len(Candyland(mode="coop", players=5, players_a_deck=most).all_cards) for most in (4, 5)] == [132, 66]


@pytest.mark.parametrize(("limited", "cubes"), [(False, 2), (True, 0)])
def test_an_empty_supply_does_not_make_law_breaking_free(limited, cubes):
    play = dk.Playthrough(HotAndFresh(map="$ ! A", supply_limits_danger=limited, danger_supply=0), 1)
    assert play.step(("drive", "east", 0)).state.danger[0] == cubes


def test_green_lights_corners_and_pick_ups():
    def delay(**rules):
        play = dk.Playthrough(HotAndFresh(map="$ * A\n. . .", **rules), 1).poke(
            lights=["green"], buildings={(1, 2): "mall"}
        )
        return play.game.penalty(play.state, (2, 1), "light", "east")[0]

    assert [delay(), delay(green_is_free=False), delay(green_is_free=False, buildings_reach_corners=False)] == [0, 1, 0]
    away = [
        dk.Playthrough(HotAndFresh(map="$ - A", pick_up_at=at), 1).step(("drive", "east", 0))
        for at in ("shop", "anywhere")
    ]
    assert [any(move[0] == "pick up" for move in play.moves) for play in away] == [False, True]


def test_a_restock_can_take_the_last_candy_and_the_start_can_pass():
    def bitten(**rules):
        play = dk.Playthrough(Fridge(restock="turn", **rules), 1)
        return play.poke(fridge={"red": 5, "blue": 5}, bowls=[{"red": 1}, {"green": 5}], phase="bite").step(
            ("bite", "red")
        )

    assert bitten().outcome is None and bitten(restock_takes_last=True).outcome.winners == (0,)
    seats = {
        step.state.turn: step.state.seat
        for step in dk.Playthrough(Fridge(players=3, start_passes=True), 1).play_on(steps=30).history
    }
    assert [seats[turn] for turn in range(1, 10)] == [0, 1, 2, 1, 2, 0, 2, 0, 1]


@pytest.mark.slow
def test_closed_bowls_leak_nothing():
    game = Fridge(open_bowls=False, candies_per_bag=10)
    assert dk.check(game, games=3) and dk.seen_by(game, dk.Playthrough(game, 1).state, 0)["bowls"][1] == dk.Hidden(15)


@pytest.mark.parametrize(("reading", "sinks", "in_bin"), [("blocked", False, 1), ("no_room", True, 2)])
def test_a_blocked_column_fills_the_bin_or_not(reading, sinks, in_bin):
    game = OnTheTurn(bin_depth=1, bin_is_full=reading)
    state = dk.Playthrough(game, 1).poke(fridge=[Tile("Egg", 0, 7, 1, True)], bin=[Tile("Egg", 1, 8, 1, True)]).state
    assert (game.sink(state, dk.rules.sampling.sample_dealer()), len(state.bin)) == (sinks, in_bin)


def test_empty_turns_can_be_passed_over_and_a_late_fridge_is_all_waste():
    game = OnTheTurn(skip_empty_turns=True)
    starts = {step.state.turn: step.state for step in dk.Playthrough(game, 1).play_on("chef").history[-2::-1]}
    assert len(starts) < max(starts) and not any(map(game.has_nothing_to_do, starts.values()))
    state = dk.Playthrough(OnTheTurn(), 1).poke(fridge=[Tile("Steak", 0)], shops=[[], []], phase="cook").state
    assert [OnTheTurn(ends_with_shops=ends).bin_loss(state, 0) for ends in (False, True)] == [0, 9]


def other_readings():
    for kind in (Fridge, OnTheTurn, Candyland, HotAndFresh):
        for name, rule in kind.rules.items():
            other = next((value for value in rule.choices or () if value != rule.default), None)
            if rule.was_added and other is not None:
                base = kind(players=2, **{"mode": "coop"} if rule.group == "Co-op" else {})
                yield pytest.param(base, base.but({name: other}), id=name)


@pytest.mark.parametrize(("base", "game"), list(other_readings()))
def test_each_reading_is_played_by_the_best_bot_and_said_on_paper(base, game):
    play = dk.Playthrough(game, 1).play_on(next(iter(game.bots())), steps=120)
    assert not list(game.faults(play.history[-2].state)) and play.picture(0)
    assert list(game.how_to_play()) != list(base.how_to_play())


@pytest.mark.parametrize(("stays", "carried"), [(True, {1: 0}), (False, {})])
def test_a_cold_order_stays_or_not(stays, carried):
    play = dk.Playthrough(HotAndFresh(players=2, cold_orders_stay=stays), 1).poke(carried=[{}, {1: 1}])
    assert play.step(("end",)).state.carried[1] == carried


def test_every_tile_that_is_scored_as_waste_is_charted_as_binned():
    runs = dk.simulate(OnTheTurn.recommended(players=3), 5, "gourmet", workers=1)
    bought, taken, binned = (runs.events(kind).groupby("game").size() for kind in ("buy", "take", "bin"))
    assert set((bought - taken - binned)[runs.games.ending == "shops bare"]) == {0}
