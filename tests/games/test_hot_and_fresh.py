from collections import Counter
from math import comb
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import designkit as dk
from designkit.games import HotAndFresh
from designkit.rules.dealer import Dealer
from designkit.rules.grids import OPPOSITE, towards

CORNER = "$ - * ~\n. . | ~\n. . A ~"


def town(text, lights="red", **rules):
    play = dk.Playthrough(HotAndFresh(map=text, players=2, **rules), 1)
    return play.poke(lights=[lights] * len(play.state.lights))


def front(play, to="A", seat=0):
    return [(route.points, pytest.approx(route.bust_chance)) for route in play.game.routes(play.state, seat, to)]


def test_the_components_are_as_the_page_counts_them():
    game = HotAndFresh()
    assert (game.map.size, len(game.map.lights), len(game.tile_set), len(game.cards)) == ((23, 15), 15, 25, 60)
    assert sum(row["count"] for row in game.buildings) >= 30 and {len(card.lights) for card in game.cards.values()} == {
        1,
        2,
    }
    assert len(dk.Playthrough(game, 1).state.display) == 5


@pytest.mark.parametrize(
    ("street", "expected"),
    [
        ("$=A", [(2, 1 / 11), (3, 0)]),
        ("$!A", [(2, 21 / 66), (3, 2 / 12), (4, 0)]),
        ("$*A", [(2, 166 / 286), (3, 1 - 45 / 78), (4, 3 / 13), (5, 0)]),
        ("$<A", [(2, 21 / 66)]),
        ("$>A", [(2, 0)]),
    ],
)
def test_the_chance_of_a_bust_with_a_fresh_bag(street, expected):
    assert front(town(street)) == expected


def test_a_crosswalk_between_a_school_and_a_mall_delays_4():
    play = town("~.~\n$=A\n~.~").poke(buildings={(2, 1): "school", (2, 3): "mall"})
    assert play.game.streets(play.state, 0).edges[(1, 2), (2, 2)]["delay"] == 4
    state = play.step(("drive", "east", 0)).state
    assert (state.danger[0], state.unpaid, state.supply) == (1, 4, 49)


def test_a_green_light_stays_free_beside_a_police_station():
    play = town(CORNER, "green").poke(buildings={(2, 2): "police station"})
    assert play.game.streets(play.state, 0).edges[(2, 1), (3, 1)]["delay"] == 0


def test_a_bend_takes_its_owner_round_a_red_light_and_nobody_else():
    play = town(CORNER).poke(hands=[["bend"], []])
    assert play.game.routes(play.state, 0, "A").placements[0] == (3, "bend", (2, 2), "ne")
    play.step(("tile", "bend")).step(("site", (2, 2))).step(("rotate", "ne"))
    assert play.state.points_left == 6 and front(play) == [(4, 0)] and front(play, seat=1)[-1] == (7, 0)


@pytest.mark.parametrize(("must_connect", "offered"), [(True, False), (False, True)])
def test_a_tile_must_join_a_road(must_connect, offered):
    play = town(CORNER, tiles_must_connect=must_connect).poke(hands=[["bend"], []]).step(("tile", "bend"))
    assert (("site", (1, 3)) in play.moves) == offered


@pytest.mark.parametrize(("colour", "delays"), [("green", (0, 3)), ("yellow", (1, 3)), ("red", (3, 0))])
def test_cross_traffic_sees_the_other_colour(colour, delays):
    play = town(CORNER, colour, cross_traffic=True)
    streets = play.game.streets(play.state, 0)
    assert tuple(streets.edges[start, (3, 1)]["delay"] for start in ((2, 1), (3, 2))) == delays


@pytest.mark.parametrize(("clears", "cubes"), [("never", 3), ("after_bust", 0)])
def test_many_danger_cubes_are_one_demerit(clears, cubes):
    play = town("$*A", danger_clears=clears).step(("drive", "east", 0)).force("danger", "danger", "safe").step(("end",))
    assert (play.state.demerits, play.state.danger[0], play.state.supply) == ([1, 0], cubes, 50 - cubes)


def test_the_score_is_tips_less_demerits():
    play = town("$-A", rounds=1).poke(tips=[30, 6], demerits=[5, 0]).step(("end",)).step(("end",))
    assert play.outcome == dk.Outcome("closing time", [0, 1], [30 - (1 + 2 + 5 + 8 + 8), 6])


def test_tips_cool_a_turn_and_the_last_delivery_ends_the_game():
    play = town("$*A", "green", orders=[{"address": "a", "tips": 5, "lights": 1}], lights_from="picked").step(
        ("pick up", 1)
    )
    assert play.state.lights == ["yellow"]
    assert play.step(("end",)).game.routes(play.state, 0, "A")[-1].tips_left == 4
    for move in (("end",), ("drive", "east", 1), ("drive", "east", 0), ("deliver", 1)):
        play.step(move)
    assert play.outcome == dk.Outcome("no orders", [0], [4, 0])


def test_the_revealed_card_changes_the_lights_and_a_used_up_kind_becomes_a_house():
    orders = [{"address": "A", "tips": 5, "lights": "1", "building": "Mall"}] * 9
    play = town("$A*\n...", orders=orders, buildings=[{"building": "mall", "count": 0}])
    order = play.state.display[0]
    state = play.step(("pick up", order)).step(("drive", "east", 0)).step(("deliver", order)).state
    assert (state.lights, state.holding, len(state.display)) == (["green"], "house", 3)


def test_the_two_ideas():
    play = town("$=A", bust_expires_orders=True, traffic_tiles=1)
    play.step(play.moves[0]).step(("traffic",)).step(("jam", (2, 1))).step(("drive", "east", 0))
    assert play.state.points_left == 9 - 3 - 3
    assert play.force("danger").step(("end",)).state.carried == [{}, {}]


def brute_force(game, state, goal):
    """Drives every walk and way of paying through the rules themselves, up to the cost of paying for everything."""
    streets, found = game.streets(state, 0), set()
    ahead = nx.shortest_path_length(streets, target=goal, weight="cost")
    most = min(14, nx.shortest_path_length(streets, state.cars[0], goal, weight="lawful"))

    def clean(state):
        draws = min(state.unpaid, 10 + state.danger[0])
        return comb(10, draws) / comb(10 + state.danger[0], draws)

    def walk(state, points, clear):
        if state.cars[0] == goal:
            found.add((points, round(1 - clear * clean(state), 9)))
            return
        for way in game.exits(state, 0, state.cars[0]):
            for paid in range(min(way.delay, game.movement_points - 1) + 1):
                if points + 1 + paid + ahead[way.to] <= most:
                    after, kept = state.copy(), clear
                    if 1 + paid > after.points_left:
                        kept, after.unpaid, after.points_left = clear * clean(after), 0, game.movement_points
                    game.play(after, ("drive", way.heading, paid), Dealer())
                    walk(after, points + 1 + paid, kept)

    walk(state, 0, 1.0)
    return most, sorted(a for a in found if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in found))


@pytest.mark.slow
@given(
    st.text("-=!*<>^v", min_size=7, max_size=7), st.integers(), st.integers(4, 9), st.integers(0, 4), st.integers(0, 2)
)
def test_routes_agree_with_brute_force(signs, seed, points, danger, unpaid):
    game = HotAndFresh(
        map=["${}{}{}".format(*signs), "{}~~{}".format(*signs[3:]), "{}{}-A".format(*signs[5:])], movement_points=points
    )
    state = dk.Playthrough(game, seed).poke(danger=[danger, 0, 0, 0], unpaid=unpaid, points_left=points - 1).state
    most, expected = brute_force(game, state, (4, 3))
    assert [(r.points, round(r.bust_chance, 9)) for r in game.routes(state, 0, "A") if r.points <= most] == expected


@pytest.mark.slow
def test_routes_agree_with_networkx_in_the_middle_of_a_game():
    play = dk.Playthrough(HotAndFresh(), 2).play_on("calculating", steps=300)
    game, state = play.game, play.state
    seat = (state.seat + 1) % 4
    streets = game.streets(state, seat)
    for name, space in game.map.addresses.items():
        routes = game.routes(state, seat, name)
        assert routes[0].points == nx.shortest_path_length(streets, state.cars[seat], space, "cost")
        assert routes[-1].points == nx.shortest_path_length(streets, state.cars[seat], space, "lawful")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"map": "$-A\n. ."}, "line 2, column 4: this row has 2 spaces"),
        ({"map": "# mine\n$ ? A"}, 'line 2, column 3: "?" is not a sign'),
        ({"map": "$-.A"}, "line 1, column 4: address A cannot be reached"),
        ({"map": "$AA"}, "already at line 1, column 2"),
        ({"map": "$A" + "-" * 199}, "at most 200 by 200"),
        (
            {"orders": [{"address": "A", "tips": 3, "lights": "2, 16"}]},
            'row 2, column "lights": there is no light "16"',
        ),
        ({"orders": [{"address": "Z", "tips": 3}]}, 'row 2, column "address"'),
    ],
)
def test_bad_data_is_refused_with_its_place(rules, message):
    with pytest.raises(dk.FileError) as error:
        HotAndFresh(**rules)
    assert message in str(error.value)


@pytest.mark.slow
def test_the_largest_map_gets_a_deck_plays_and_draws():
    rows = [
        "".join("*" if x % 4 == y % 4 == 0 else "." if x % 4 and y % 4 else "-" for x in range(200)) for y in range(200)
    ]
    rows[100] = rows[100][:101] + "$" + rows[100][102:110] + "A" + rows[100][111:130] + "@" + rows[100][131:]
    play = dk.Playthrough(HotAndFresh(map=rows, rounds=4), 1).play_on("calculating")
    tips = {card.address: card.tips for card in play.game.cards.values()}
    assert tips["@131/101"] > tips["A"] and sum(play.state.tips) > 0 and len(play.picture()) < 400_000


OPTIONS = {name: st.sampled_from(rule.choices) for name, rule in HotAndFresh.rules.items() if rule.choices}
RULES = st.fixed_dictionaries(
    OPTIONS
    | {
        "players": st.integers(2, 5),
        "traffic_tiles": st.integers(0, 2),
        "map": st.sampled_from(["standard", "harbour"]),
    }
)


@pytest.mark.slow
@settings(max_examples=8)
@given(RULES, st.integers(), st.sampled_from(["random", "reckless", "calculating"]))
def test_nothing_is_lost_and_no_car_strays(rules, seed, bot):
    game = HotAndFresh(rounds=6, **rules)
    play = dk.Playthrough(game, seed).play_on(bot)
    for position in play.history[1:]:
        state, before = position.state, position.parent.state
        assert state.supply == max(0, 50 - sum(state.danger)) and state.points_left >= 0
        held = [order for orders in (*state.carried, *state.delivered) for order in orders]
        assert sorted(state.deck + state.display + state.expired + held) == list(range(1, 61))
        laid = Counter(tile.seat for tile in state.side_streets.values())
        for seat, car in enumerate(state.cars):
            assert laid[seat] + len(state.hands[seat]) + len(state.tile_piles[seat]) == 25
            assert car in game.map.streets or car in state.buildings or state.side_streets[car].seat == seat
        if position.move[0] == "drive" and (
            tile := state.side_streets.get(towards(before.cars[before.seat], position.move[1]))
        ):
            assert OPPOSITE[position.move[1]][0] in tile.openings
    for overlay in game.overlays:
        ElementTree.fromstring(play.go_to(len(play.positions) // 2).picture(overlay=overlay, focus=list(game.map.shop)))


@pytest.mark.slow
def test_it_is_a_real_game_and_its_charts_draw():
    result = dk.compare(HotAndFresh(), HotAndFresh(map="harbour"), 12, "calculating")
    seats = result.a.seats.mean(numeric_only=True)
    assert seats.tiles_laid > 1 and seats.drives_a_tile > 1 and 1 < seats.infractions < 15
    assert (
        all(result.a.plot(name).data for name in ("choke_points", "side_streets")) and result.plot("flow").layout.images
    )


def test_a_version_1_map_opens():
    town = HotAndFresh(map=Path(__file__).parent.parent / "samples" / "map-1.txt").map
    assert (town.shop, town.addresses["C"], town.lights, town.arrows) == ((3, 3), (6, 3), {(3, 1): 0}, {(4, 3): "east"})
