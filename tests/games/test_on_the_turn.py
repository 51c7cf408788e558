from collections import Counter
from itertools import chain
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import designkit as dk
from designkit.games import OnTheTurn
from designkit.games.on_the_turn.state import Tile


def position(fridge=(), hand=(), seat=0, game=None, **more):
    """That seat is to cook, with these recipes, and Seat 2 ends the round."""
    hands = [{}, {}]
    hands[seat] = {name: [] for name in hand}
    fields = {"fridge": list(fridge), "hands": hands, "seat": seat, "phase": "cook"} | more
    return dk.Playthrough(game or OnTheTurn(), 1).poke(**fields)


def after_a_round(fridge, **more):
    return position(fridge, seat=1, **more).step(("pass",))


def squares(game, tile):
    return {(tile.shelf + row, tile.column + column) for row, column in game.larder[tile.name].shapes[tile.turned]}


def test_the_components_are_as_the_write_up_counts_them():
    game = OnTheTurn()
    assert (len(game.larder), len(game.cookbook)) == (18, 32)
    assert {kind.size for kind in game.larder.values()} == {1, 2, 3}
    assert {len(card.needs) for card in game.cookbook.values()} == {2, 3, 4, 5}
    assert sum(kind.penalty > 0 for kind in game.larder.values()) > 9


@pytest.mark.parametrize(
    ("shelf", "flipped", "off"), [(2, False, False), (3, True, False), (4, True, False), (5, False, True)]
)
def test_an_upright_domino_with_a_square_on_shelf_4_is_flipped(shelf, flipped, off):
    play = position([Tile("Milk", 0, shelf, 1, shelf > 4)], ["Scrambled eggs"])
    for side in ("fresh", "off"):
        (tile,) = play.copy().force(side).step(("cook", "Scrambled eggs")).state.hands[0]["Scrambled eggs"]
        assert tile.off == (side == "off" if flipped else off)


def test_a_tile_turns_off_when_its_last_square_leaves_shelf_4():
    state = after_a_round([Tile("Milk", 0, 3, 1), Tile("Carrot", 0, 4, 2)]).state
    assert [(tile.shelf, tile.off) for tile in state.fridge] == [(4, False), (5, True)]
    assert (state.wok, state.seat) == (1, 1)


def test_a_tile_goes_highest_and_then_leftmost():
    game = OnTheTurn()
    filled = game.filled([Tile("Cheese", 0, 1, 1), Tile("Egg", 0, 1, 4)])
    assert [game.landing(filled, name, 1)[2:4] for name in ("Egg", "Fish", "Chicken")] == [(1, 3), (2, 1), (1, 3)]
    assert game.landing(game.top_rows(4), "Egg", 0).off
    assert game.landing(game.top_rows(5), "Leek", 0) is None


def test_an_l_rests_on_one_square_and_leaves_a_hole():
    state = after_a_round([Tile("Steak", 0, 7, 1, True)], bin=[Tile("Egg", 1, 12, 1, True)]).state
    assert squares(OnTheTurn(), state.bin[-1]) == {(10, 1), (10, 2), (11, 1)}


def test_the_score_is_recipes_less_off_tiles_less_the_bin():
    breakfast = [Tile("Egg", 0, off=True), *(Tile(name, 0) for name in ("Bacon", "Mushroom", "Tomato", "Bread"))]
    bin = [Tile("Cheese", 0, 12, 1, True), Tile("Fish", 0, 12, 3, True)]
    play = position(cooked=[{"Full breakfast": breakfast}, {}], bin=bin)
    assert play.game.scores(play.state) == [12 - 3 - 12, 0]


def test_a_full_column_ends_the_game_and_the_other_tiles_still_move():
    column = [Tile("Leek", 0, 8, 1, True), Tile("Milk", 0, 11, 1, True)]
    play = after_a_round([Tile("Egg", 1, 7, 1, True), Tile("Lemon", 1, 7, 5, True)], bin=column)
    assert play.outcome == dk.Outcome("bin full", [1], [-15, -3])


@pytest.mark.parametrize(("game", "ending"), [(OnTheTurn(), "sold out"), (OnTheTurn.as_written(), "stalemate")])
def test_with_nothing_left_the_game_is_sold_out(game, ending):
    assert position(game=game, shops=[[], []]).step(("pass",)).outcome.ending == ending


@pytest.mark.parametrize(("wraps", "offered"), [(True, ["Lemon", "Egg", "Fish"]), (False, ["Lemon"])])
def test_skipped_tiles_come_round_only_in_a_loop(wraps, offered):
    shops = [["Egg", "Fish", "Milk", "Lemon"], []]
    play = position(game=OnTheTurn(shop_wraps=wraps), shops=shops, phase="shop").step(("buy", "Milk"))
    assert play.game.within_reach(play.state, 0) == offered


def test_the_cook_chooses_between_copies_unless_held_to_their_own():
    eggs = [Tile("Egg", 0, 1, 1), Tile("Egg", 1, 1, 2)]
    assert position(eggs, ["Shakshuka"]).step(("cook", "Shakshuka")).moves == [("take", "Egg", 0), ("take", "Egg", 1)]
    own = position(eggs, ["Shakshuka"], game=OnTheTurn(take_any_colour=False)).step(("cook", "Shakshuka"))
    assert own.state.fridge == eggs[1:]


def test_with_rotate_the_shopper_chooses_the_way_round():
    play = position(game=OnTheTurn(rotate=True), shops=[["Leek"], []], phase="shop").step(("buy", "Leek"))
    assert squares(play.game, play.step(("turn", 1)).state.fridge[0]) == {(1, 1), (1, 2), (1, 3)}


SHAPES = st.sampled_from(["X", "XX", "X/X", "XXX", "X/X/X", "XX/X.", "XX/.X", "X./XX", ".X/XX", "XX/XX", "X.X/XXX"])
OPTIONS = {name: st.sampled_from(rule.choices) for name, rule in OnTheTurn.rules.items() if rule.choices}
SIZES = {
    "players": st.integers(2, 4),
    "width": st.integers(3, 6),
    "off_shelves": st.integers(0, 3),
    "bin_depth": st.integers(1, 5),
}


@given(
    st.lists(SHAPES, min_size=3, max_size=14),
    st.fixed_dictionaries(OPTIONS | SIZES),
    st.integers(0, 99),
    st.sampled_from(["random", "chef"]),
)
@pytest.mark.slow
def test_no_tiles_overlap_and_each_is_in_exactly_one_place(shapes, rules, seed, bot):
    names = [f"T{at}" for at in range(len(shapes))]
    recipes = [
        {"name": f"R{at}", "ingredients": [names[at % len(names)], names[at * at % len(names)]], "score": 5}
        for at in range(16)
    ]
    game = OnTheTurn(ingredients=pd.DataFrame({"name": names, "shape": shapes}), recipes=recipes, **rules)
    play = dk.Playthrough(game, seed).play_on(bot)
    assert play.outcome.ending != "unfinished"
    for state in (position.state for position in play.history):
        covered = Counter(chain(*(squares(game, tile) for tile in state.fridge + state.bin)))
        assert all(
            count == 1 and 1 <= x <= game.width and 1 <= y <= game.shelves + game.bin_depth
            for (y, x), count in covered.items()
        )
        on_cards = [tile for cards in state.hands + state.cooked for tiles in cards.values() for tile in tiles]
        tiles = [tile[:2] for tile in state.fridge + state.bin + on_cards]
        tiles += [(name, seat) for seat, shop in enumerate(state.shops) for name in shop]
        assert sorted(tiles) == sorted((name, seat) for name in names for seat in range(game.players))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (
            {"recipes": [{"name": "Toast", "ingredients": "Bred", "score": 1}]},
            'row 2.*no ingredient "Bred". Did you mean "Bread"',
        ),
        ({"ingredients": [{"name": "Egg", "shape": "X"}, {"name": "EGG ", "shape": "X"}]}, "row 3.*already on row 2"),
        ({"ingredients": [{"name": "Baguette", "shape": "XXXXXX"}]}, "row 2.*cannot fit"),
        ({"ingredients": [{"name": "Peas", "shape": "X.X"}]}, "do not all touch"),
        ({"ingredients": [{"name": f"T{at}", "shape": "X"} for at in range(10_001)]}, "more than 10,000 rows"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(rules, message):
    with pytest.raises(dk.FileError, match=message):
        OnTheTurn(**rules)


def test_a_spreadsheet_as_people_keep_it_reads_like_the_clean_one(tmp_path):
    rows = [
        f" {name} ;{shape.lower()};-{penalty}.0;{icon};für später"
        for name, shape, penalty, icon in OnTheTurn().ingredients.cells
    ]
    (tmp_path / "mine.csv").write_bytes(
        "\r\n".join(["My tiles;;;;", ";;;;", "NAME;Shape;Off penalty;Icon;Notes", *rows]).encode("cp1252")
    )
    assert OnTheTurn(ingredients=tmp_path / "mine.csv").larder == OnTheTurn().larder


@pytest.mark.slow
def test_ten_thousand_rows_play_and_draw():
    ingredients = [{"name": f"T{at}", "shape": "X"} for at in range(10_000)]
    recipes = [{"name": f"R{at}", "ingredients": f"T{at}, T{at // 2}", "score": 3} for at in range(10_000)]
    play = dk.Playthrough(OnTheTurn(ingredients=ingredients, recipes=recipes), 1).play_on("chef", steps=6)
    assert play.state.turn == 4 and len(play.picture()) < 200_000


@pytest.mark.parametrize("name", ['<b>Mac & "cheese"</b>', "=1+1"])
@pytest.mark.slow
def test_an_ingredients_name_stays_text(name, tmp_path):
    recipes = [{"name": f"Dish {at}", "ingredients": name, "score": 2} for at in range(9)]
    game = OnTheTurn(ingredients=[{"name": name, "shape": "X"}], recipes=recipes, stocked_shelves=0)
    assert name in ElementTree.fromstring(dk.Playthrough(game, 1).picture()).itertext()
    assert dk.simulate(game, 5).plot("rot").data[0].y == (
        name.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
    )
    cell = openpyxl.load_workbook(game.ingredients.save(tmp_path / "tiles.xlsx")).active["A2"]
    assert (cell.value, cell.data_type) == (name, "s")
    assert game.but(ingredients=game.ingredients.save(tmp_path / "tiles.csv")) == game


@pytest.mark.slow
def test_no_recipe_is_dead_and_cooking_parts_the_players_about_as_much_as_the_bin():
    runs = dk.simulate(OnTheTurn(players=3), 200, "chef")
    assert all(min(series.y) > 0.3 and len(series.y) == 32 for series in runs.chart("recipes").series)
    spreads = runs.seats.groupby("game")[["cooking_points", "bin_points_lost"]].std().mean()
    assert 2 / 3 < spreads.cooking_points / spreads.bin_points_lost < 3 / 2
    bought = sum(link.weight for link in runs.chart("ingredient_life").links if link.start == "Bought")
    assert bought == pytest.approx(len(runs.events("buy")) / 200)
