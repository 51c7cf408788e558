from collections import Counter
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

import designkit as dk
from designkit.games import Candyland
from designkit.rules.dealer import ScriptedDealer

TREE, MINT = "Gingerbread Tree", "Mr. Mint"
ALL_MET = [TREE, MINT, "Gum Drop", "Nanna Nut", "Lolli", "Queen Frost"]


def at(space, hand, met=ALL_MET, other=0, **rules):
    play = dk.Playthrough(Candyland(players=2, **rules), 1)
    return play.poke(seat=0, order=[0, 1], pawns=[space, other], hands=[hand, ["red"] * 3], met=[list(met), []])


def fighting(hand, standing=("red", "orange", "yellow"), **rules):
    return at(9, hand, [TREE], **rules).poke(battles=[(TREE, 9, list(standing), [], [], [0])])


def test_the_path_and_deck_are_the_pages():
    land = Candyland().land
    assert (land.castle, len(land.deck), land.shortcuts, land.licorice) == (134, 66, {5: 59, 35: 45}, [46, 86, 117])
    assert land.shows[1:11] == [
        "red",
        "purple",
        "yellow",
        "blue",
        "orange",
        "green",
        "red",
        "purple",
        "gingerbread",
        "yellow",
    ]
    assert list(land.pictures.values()) == [9, 20, 42, 69, 92, 102]


@pytest.mark.parametrize(
    ("start", "card", "end"),
    [(0, "red", 1), (0, "double red", 7), (0, "orange", 59), (100, "gumdrop", 42), (130, "double red", 134)],
)
def test_a_classic_move(start, card, end):
    play = dk.Playthrough(Candyland(mode="classic", players=1), 1).poke(pawns=[start])
    assert play.force(card).step(("draw",)).state.pawns == [end]


def test_licorice_costs_a_turn_and_a_sticky_space_holds_for_its_colour():
    game = Candyland(mode="classic", players=1)
    assert dk.Playthrough(game, 1).poke(pawns=[45]).force(game.land.shows[46]).step(("draw",)).state.turn == 3
    play = (
        dk.Playthrough(game.but(edition="older"), 1)
        .poke(pawns=[48])
        .force("ice cream", game.but(edition="older").land.shows[48])
    )
    assert [play.step(("draw",)).state.pawns[0] for _ in range(2)] == [48, 54]


def test_order_of_play_is_by_colour_with_doubles_first():
    dealer = ScriptedDealer(lambda: 0, ["purple", "red", "green", "double red"])
    assert Candyland().order_of_play(dealer) == [3, 1, 2, 0]


def test_which_cards_beat_red_orange_yellow():
    play = fighting(["green", "orange", "double yellow"])
    beats = {card: [move[2] for move in play.moves if move[:2] == ("beat", card)] for card in ("green", "orange")}
    assert beats == {"green": ["red", "orange", "yellow"], "orange": ["red", "orange"]}
    assert play.step(("beat", "double yellow", "yellow")).moves == [("also", "red"), ("also", "orange")]


@pytest.mark.parametrize(("second", "offered"), [("any", ["red", "yellow"]), ("lower", ["red"])])
def test_a_doubles_second_slot(second, offered):
    play = fighting(["double yellow"], double_second_slot=second).step(("beat", "double yellow", "orange"))
    assert [move[1] for move in play.moves] == offered


def test_a_win_gains_a_slot_draws_two_and_returns_the_cards_to_the_deck():
    play = (
        fighting(["lollipop", "blue", "red"], ["purple"]).step(("discard", "blue")).step(("beat", "lollipop", "purple"))
    )
    state = play.state
    assert (state.slots_gained[0], len(state.hands[0]), state.discards, state.battles, state.seat) == (1, 3, [], [], 1)


def test_a_ruler_stops_a_move_and_an_alliance_carries_it_on_for_no_slot():
    play = at(18, ["double red", "candy cane"], [TREE]).step(("play", "double red"))
    assert play.state.pawns[0] == 20 and play.moves == [("ally",), ("fight",)]
    state = play.step(("ally",)).state
    assert (state.pawns[0], state.slots_gained[0], state.battles) == (21 + 6, 0, [])  # reds stand at 1, 7, 14, 21, 27


@pytest.mark.parametrize(
    ("card", "rules", "end"),
    [
        ("orange", {}, 59),
        ("orange", {"shortcuts_skip_rulers": False}, 9),
        ("peanut", {}, 9),
        ("peanut", {"pictures_skip_rulers": True}, 69),
    ],
)
def test_what_skips_rulers(card, rules, end):
    assert at(0, [card], [], **rules).step(("play", card)).state.pawns[0] == end


def test_nobody_stops_a_move_backwards():
    assert at(60, ["gingerbread"], []).step(("play", "gingerbread")).state.pawns[0] == 9


def at_licorice(**rules):
    colour = Candyland().land.shows[86]
    return at(85, [colour], **rules).step(("play", colour))


def test_lord_licorices_three_choices():
    assert at_licorice(hand_size=1).moves == [("wait",), ("fight",)]
    yielded = at_licorice().force("lollipop").step(("yield",)).state
    assert (yielded.pawns[0], yielded.slots_gained[0]) == (92, -1)
    waited = at_licorice().step(("wait",)).step(("play", "red")).state
    assert (waited.seat, waited.turn) == (1, 4)


@pytest.mark.parametrize(("levels", "slots"), [("encounter", ["yellow"] * 4), ("space", ["green"] * 5)])
def test_lord_licorices_strength(levels, slots):
    assert at_licorice(licorice_levels=levels).step(("fight",)).state.battles[0].standing == slots


def test_king_candy_fights_only_if_he_has_slots():
    assert at(133, ["red"]).step(("play", "red")).outcome.winners == (0,)
    play = at(133, ["red", "purple"], king_slots="P").step(("play", "red")).step(("fight",)).step(("play", "red"))
    assert play.outcome is None and play.step(("beat", "purple", "purple")).outcome.winners == (0,)


def test_in_coop_a_battle_is_doubled_shared_and_restored_by_the_candy_master():
    play = (
        at(8, ["yellow"], [], other=8, mode="coop")
        .step(("play", "yellow"))
        .step(("fight",))
        .step(("play", "red"))
        .step(("fight",))
    )
    (battle,) = play.state.battles
    assert (Counter(battle.standing), battle.seats) == ({"red": 2, "orange": 2, "yellow": 2}, [0, 1])
    play.poke(
        seat=1,
        battles=[battle._replace(standing=["yellow"], beaten=["red", "red", "orange"])],
        hands=[["purple"] * 3, ["blue"] * 3],
    )
    assert play.force("double red").step(("done",)).state.battles[0].standing == ["red", "red", "yellow"]
    assert play.undo(2).step(("beat", "blue", "yellow")).state.slots_gained == [1, 1]
    assert "Oh, snap." in play.log()[-2]


def test_the_usurper_wins_by_arriving_first():
    play = (
        at(0, ["red"], mode="coop", usurper_race=True)
        .poke(usurper=133, seat=1)
        .force("blue", "red")
        .step(("play", "red"))
    )
    assert (play.outcome.ending, play.outcome.winners) == ("usurped", ())


def test_eight_full_hands_cannot_deadlock_on_an_empty_deck():
    play = dk.Playthrough(Candyland(mode="coop", players=8, hand_size=8), 1, max_turns=3000)
    cards = play.game.all_cards
    play.poke(hands=[cards[seat::8] for seat in range(8)], deck=[], slots_gained=[9] * 8)
    assert not play.state.deck and play.play_on("planner").outcome.winners == tuple(range(8))


OPTIONS = {
    name: st.sampled_from(rule.choices) for name, rule in Candyland.rules.items() if rule.choices and name != "mode"
}
RULES = st.fixed_dictionaries(OPTIONS | {"hand_size": st.integers(1, 5), "king_slots": st.sampled_from([None, "R G"])})


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "players"), [("rulers", 3), ("coop", 5), ("classic", 2)])
@given(rules=RULES, seed=st.integers(), bot=st.sampled_from(["random", "planner"]))
def test_every_card_is_always_in_exactly_one_place(mode, players, rules, seed, bot):
    game = Candyland(mode=mode, players=players, **rules)
    for state in (position.state for position in dk.Playthrough(game, seed, max_turns=150).play_on(bot).history):
        assert sorted(
            chain(state.deck, state.discards, *state.hands, *(battle.cards for battle in state.battles))
        ) == sorted(game.all_cards)
        assert all(len(hand) <= game.hand_limit(state, seat) for seat, hand in enumerate(state.hands))


def test_a_seats_log_and_table_keep_other_hands_secret():
    play = at(0, ["red"]).force("ice cream").step(("play", "red"))
    assert "ice cream" in " ".join(play.log(0)) and "ice cream" not in " ".join(play.log(1))
    table = dk.Table(play, view=1)
    for tab in ("Log", "Branches", "Poke"):
        table.receive({"do": "tab", "tab": tab})
        assert "ice cream" not in str(table.frame)


def test_every_bot_is_handed_a_redealt_position():
    play, seen = at(0, ["blue"]), []
    for _ in range(5):
        play.force().advice(lambda game, state, moves, rng: seen.append(state.hands) or moves[0])
    assert all(hands[0] == ["blue"] and hands[1] != ["red"] * 3 for hands in seen)


def test_a_designers_own_ruler_and_mistakes():
    rulers = Candyland().rulers.as_data()
    game = Candyland(rulers=[*rulers, {"ruler": "Toffee", "space": 120, "slots": "blue, P"}])
    assert game.path_graph().nodes[120]["ruler"] == "Toffee"
    assert game.battle_lengths(["double purple"], "Toffee", battles=20).series[0].y == (1,)
    with pytest.raises(dk.FileError, match='row 11, column "slots": "pink" is not a colour'):
        Candyland(rulers=[*rulers, {"ruler": "Toffee", "space": 120, "slots": "pink"}])
    with pytest.raises(dk.RuleError, match="from 2 to 4"):
        Candyland(players=5)


def test_its_charts_draw():
    runs = dk.simulate(Candyland(), 20, "planner")
    assert all(runs.plot(name).data for name in ("encounters", "walls", "winner_played"))
