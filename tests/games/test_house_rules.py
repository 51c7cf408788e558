"""Each rule has one owner: overriding its method changes play everywhere, and the game stays playable."""

import gc
import inspect
import re
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest
from house_rules import PAGES, always, nothing, only_small_tiles_land

import designkit as dk
from designkit.bots.simple import scratch_dealer
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn
from designkit.games.on_the_turn.state import Tile
from designkit.rules.grids import Grid
from designkit.rules.referee import legal_moves

DOCS = Path(__file__).parents[2] / "docs" / "games"
GAMES = [(game, rules) for tried in PAGES.values() for game, rules in tried]


def title(game):
    return f"{type(game).__name__}{getattr(game, 'mode', '')}"


def is_long(game, rule_number):
    """The quick tests try only the first house rule of the games that take long to play."""
    return rule_number > 0 and not isinstance(game, Fridge)


def housed(game, **methods):
    return type("Housed", (type(game),), methods)(**game.rule_values())


def played(game, seed, bot="random"):
    """The last position of a game, which must offer a move at every step and end."""
    rng, think = Random(seed), game.bots().get(bot)
    dealer = scratch_dealer(rng)
    state = game.setup(dealer)
    while moves := legal_moves(game, state):
        move = think(game, state, moves, rng) if think else rng.choice(moves)
        assert move in moves and state.turn < 5000
        game.play(state, move, dealer)
    return state


@pytest.mark.parametrize(
    ("game", "name", "method"),
    [
        pytest.param(game, *rule, id=f"{title(game)}-{rule[0]}", marks=[pytest.mark.slow] * is_long(game, at))
        for game, rules in GAMES
        for at, rule in enumerate(rules.items())
    ],
)
def test_a_house_rule_changes_play_and_leaves_the_game_playable(game, name, method):
    changed, own_bot = housed(game, **{name: method}), next(iter(game.bots()))
    trials = [(seed, bot) for seed in range(20) for bot in ("random", own_bot)]
    assert any(played(changed, *trial) != played(game, *trial) for trial in trials)
    for trial in trials[:4]:
        assert changed.board(played(changed, *trial), dk.View())


@pytest.mark.slow
@pytest.mark.parametrize(("game", "rules"), GAMES, ids=[title(game) for game, _ in GAMES])
def test_house_rules_that_change_nothing_give_the_same_games(game, rules):
    def handed_on(name):
        return lambda *arguments: getattr(type(game), name)(*arguments)

    same = housed(game, **{name: handed_on(name) for name in rules})
    for bot in ("random", *game.bots()):
        assert [played(same, seed, bot) for seed in range(4)] == [played(game, seed, bot) for seed in range(4)]


@pytest.mark.parametrize("page", PAGES)
def test_a_page_lists_just_the_rule_methods_tested_and_their_arguments(page):
    section = (DOCS / f"{page}.md").read_text(encoding="utf-8").split("## Rule methods")[1].split("\n## ")[0]
    listed = dict(re.findall(r"`(\w+)\((.*?)\)`", section))
    assert listed.keys() == {name for _, rules in PAGES[page] for name in rules}
    for name, arguments in listed.items():
        assert re.findall(r"(?:^|, )(\w+)", arguments) == list(
            inspect.signature(getattr(PAGES[page][0][0], name)).parameters
        )


def fridge_of(game, **candies):
    return dk.Playthrough(game, 1).poke(fridge=candies).state


def test_with_no_colour_barred_one_candy_is_no_stalemate():
    game = Fridge.as_written()
    free = housed(game, barred=always([]))
    assert game.is_stalemate(fridge_of(game, red=1)) and not free.is_stalemate(fridge_of(free, red=1))


def test_a_stalemate_follows_whether_house_rules_restock():
    def every_third_round(game, state, dealer):
        if state.turn % 6 == 0:
            game.refill(state, dealer)

    stocked, starved = housed(Fridge.as_written(), end_round=every_third_round), housed(Fridge(), refill=nothing)
    assert not stocked.is_stalemate(fridge_of(stocked, red=1)) and starved.is_stalemate(fridge_of(starved, red=1))


def test_a_tile_with_no_landing_is_not_for_sale():
    game = housed(OnTheTurn(stocked_shelves=0, shop_reach=6), landing=only_small_tiles_land)
    state = dk.Playthrough(game, 1).state
    small = [name for name in state.shops[0][:6] if game.larder[name].size < 3]
    assert 0 < len(small) < 6 and game.moves(state) == [("buy", name) for name in small]


def test_a_tile_that_sinks_two_rows_stops_short_of_the_floor():
    game = housed(OnTheTurn(bin_depth=2), one_row_down=lambda game, tile: tile._replace(shelf=tile.shelf + 2))
    state = dk.Playthrough(game, 1).poke(fridge=[Tile("Egg", 0, shelf=6)]).state
    game.sink(state, scratch_dealer(Random(1)))
    assert [tile.shelf for tile in state.bin] == [8]  # The floor is under row 7 + 2.


def test_a_grid_counts_squares_by_row():
    grid = Grid(4)
    corner = grid.squares(((0, 0), (0, 1), (1, 0)), row=1, column=2)
    assert [grid.count(corner & grid.top_rows(rows)) for rows in range(4)] == [0, 0, 2, 3]
    assert grid.count(corner & grid.below(2)) == 1 and grid.depth(corner) == 2 * 4 + 3


TOWN = "A - - $\n| . . |\n+ - - +"


def shut_on_odd_turns(game, state, seat, space, side):
    return not (space == (2, 1) and state.turn % 2) and HotAndFresh.is_open(game, state, seat, space, side)


def test_a_shut_street_is_shut_to_cars_routes_and_tiles():
    game = housed(HotAndFresh(map=TOWN), is_open=shut_on_odd_turns)
    state = dk.Playthrough(game, 1).poke(cars=[(3, 1)] * 4).state
    for turn, headings, points, sides in ((1, ["east"], 1 + 2 + 3 + 2, "sw"), (2, ["east", "west"], 2, "nsw")):
        state.turn = turn
        assert [move[1] for move in game.drives(state)] == headings
        assert game.routes(state, 0, "A")[0].points == points
        assert "".join(game.joining_sides(state, 0, (2, 2))) == sides


def test_a_site_needs_an_open_road_beside_it():
    def walled(game, state, seat, space, side):
        return space[1] != 1 and HotAndFresh.is_open(game, state, seat, space, side)

    plain = HotAndFresh(map="- - A\n. ~ |\n~ . $")
    state = dk.Playthrough(plain, 1).state
    assert plain.tile_sites(state, 0) == [(1, 2), (2, 3)]
    assert housed(plain, is_open=walled).tile_sites(state, 0) == [(2, 3)]


def test_routes_go_down_a_street_that_a_house_rule_makes_strictly_one_way():
    game = housed(HotAndFresh(map="A < < $"), exits=PAGES["hot-and-fresh"][0][1]["exits"])
    assert [route.points for route in game.routes(dk.Playthrough(game, 1).state, 0, "A")] == [3]


def test_the_chance_of_a_bust_follows_what_counts_as_one():
    game = housed(HotAndFresh(), is_bust=lambda game, danger_drawn: danger_drawn >= 2)
    assert game.bust_chance(danger=2, draws=2) == pytest.approx(2 / 12 * 1 / 11)


def test_the_classic_game_takes_a_house_rules_shortcut():
    game = housed(Candyland(mode="classic"), shortcut_from=lambda game, space: game.land.castle)
    assert played(game, 1).turn == 1


def test_the_bots_survey_is_a_threads_own_and_goes_with_the_game():
    game = HotAndFresh(players=2, rounds=2, map=TOWN)
    alone = [played(game, seed, "calculating") for seed in range(6)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(played, [game] * 6, range(6), ["calculating"] * 6)) == alone
        assert pool.submit(getattr, game, "survey").result() is not game.survey
    survey = weakref.ref(game.survey)
    assert survey().memo
    del game
    for _ in range(100):  # A collection does nothing while another thread has one under way.
        gc.collect()
        if survey() is None:
            break
        time.sleep(0.01)
    assert survey() is None


def test_a_game_names_its_charts_on_the_standard_library_alone():
    code = "from designkit.games import *; print(len([*Candyland().charts(), *OnTheTurn().charts()]))"
    ran = subprocess.run([sys.executable, "-S", "-c", code], cwd=DOCS.parents[1], capture_output=True, text=True)
    assert ran.stdout.split() == [str(2 + 6)], ran.stderr
