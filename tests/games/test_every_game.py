"""What the tools rely on, for each shipped game."""

from random import Random
from xml.etree import ElementTree

import pytest
from twins import twin

import designkit as dk
import designkit.games
from designkit.bots import as_seen
from designkit.rules.game import has_secrets

GAMES = [getattr(designkit.games, name)() for name in designkit.games.__all__]
pytestmark = pytest.mark.parametrize("game", GAMES, ids=lambda game: type(game).__name__)


def test_a_game_saves_loads_and_plays_on_alike(game, tmp_path):
    play = dk.Playthrough(game, 1).play_on(next(iter(game.bots()), "random"), steps=60)
    again = dk.load(play.save(tmp_path / "game.json"))
    assert (again.game, again.state) == (game, play.state)
    assert again.play_on(steps=30).log() == play.play_on(steps=30).log()


def test_every_position_draws_and_passes_the_games_own_check(game):
    play = dk.Playthrough(game, 2).play_on(steps=400)
    for position in play.history[:: 1 + len(play.history) // 40]:
        assert not list(game.faults(position.state))
        assert ElementTree.fromstring(play.go_to(position).picture()).tag.endswith("svg")
        assert len({game.label(position.state, move) for move in play.moves}) == len(play.moves)


def test_every_part_of_the_table_opens(game):
    table = dk.Table(dk.Playthrough(game, 1).play_on(steps=4), view="all")
    actions = [{"do": "tab", "tab": tab} for tab in ("Branches", "Poke", "Game")]
    for action in actions + [{"do": "lens", "name": name} for name in table.frame["lenses"]]:
        table.receive(action)
        assert not table.error and table.frame["side"]


@pytest.mark.slow
def test_what_a_seat_cannot_see_changes_neither_its_picture_nor_a_bots_choice(game):
    play = dk.Playthrough(game, 3).play_on(next(iter(game.bots()), "random"), steps=120)
    for position in play.history[:-1:6]:
        state = position.state
        other, moves = as_seen(game, state, state.seat, Random(position.id)), list(game.moves(state))
        assert has_secrets(game) or other == state
        if has_secrets(game):  # The redeal is no judge of itself.
            other = twin(game, state, state.seat, Random(position.id))
        assert game.board(state, dk.View(state.seat)) == game.board(other, dk.View(state.seat))
        for bot in game.bots().values():
            assert bot(game, state, moves, Random(1)) == bot(game, other, moves, Random(1))


@pytest.mark.slow
def test_the_workbench_opens_and_every_chart_draws(game):
    bench = dk.Workbench(game, games=8)
    for name in bench.wait().charts():
        bench.charts.receive({"do": "chart", "name": name})
        figure = bench.charts.frame["figures"][name]
        assert not bench.charts.error and (figure["data"] or figure["layout"]["meta"]["drawing"])
