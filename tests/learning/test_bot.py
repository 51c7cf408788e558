"""A learned bot at play. Its weights here are set by hand, so what it should do follows from them."""

import dataclasses
import json
import subprocess
import sys
from pathlib import Path
from random import Random

import invented
import pytest
import twins
from hypothesis import given
from hypothesis import strategies as st
from pig import Pig, hold_at_20

import designkit as dk
import designkit.games
from designkit.base.assets import asset
from designkit.bots import as_seen, packed_rows
from designkit.bots.learned import GAIN, SHARE, LearnedBot, Senses, read
from designkit.bots.reading import Reader
from designkit.games import Allotment, OnTheTurn
from designkit.rules.game import overrides

SAMPLES = Path(__file__).parent.parent / "samples"
ROWS = st.lists(st.integers(-(2**22), 2**22), min_size=packed_rows.WIDTH, max_size=packed_rows.WIDTH)


def row(**by_lane):
    return packed_rows.packed(
        [round(by_lane.get(f"lane{at}", 0) / GAIN * packed_rows.UNIT / SHARE) for at in range(packed_rows.WIDTH)]
    )


def holds_at_22():
    """Lane 2 is on only for holding with the pot past 21, and then outweighs a liking for rolling."""
    weights = {"the move is roll": row(lane0=10), "the move is hold": row(lane2=300), "pot >16": row(lane2=300)}
    return LearnedBot(weights | {"always": row(lane2=-570)}, temperature=0.25)


@given(ROWS, ROWS, ROWS)
def test_packed_rows_add_and_score_as_plain_arithmetic_does(position, one, other):
    def score(move):
        first, *rest = (a + b for a, b in zip(position, move, strict=True))
        return first + sum(max(0, lane) * (-1) ** at for at, lane in enumerate(rest, 1))

    assert packed_rows.unpacked(packed_rows.packed(one) + packed_rows.packed(other)) == [
        a + b for a, b in zip(one, other, strict=True)
    ]
    first, second = packed_rows.scores(packed_rows.packed(position), map(packed_rows.packed, (one, other)))
    assert first - second == score(one) - score(other)


def test_a_bot_plays_by_its_weights():
    play = dk.Playthrough(Pig(), 1)
    assert [play.poke(pot=pot).advice(holds_at_22()) for pot in (0, 21, 22, 60)] == ["roll", "roll", "hold", "hold"]


def facts(game, state, senses=Senses()):  # noqa: B008
    reader = Reader(game)
    position, moves = read(reader, state, game.moves(state), Random(1), senses, None)
    return [sorted(fact for code in codes for fact in reader.meanings[code]) for codes in (position, *moves)]


@pytest.mark.parametrize("effects", [False, True])
@pytest.mark.parametrize("game", twins.GAMES, ids=str)
def test_it_reads_nothing_that_its_seat_cannot_see(game, effects):
    for at, state in enumerate(twins.positions(game, 3, count=3)):
        other = twins.twin(game, state, state.seat, Random(at))
        assert facts(game, state, Senses(effects)) == facts(game, other, Senses(effects))


def test_a_move_is_joined_to_its_cards_row_and_to_the_piles():
    state = dk.Playthrough(Allotment(), 1).poke(coins=3, decks=[["Hen"], []], discards=[["Hen"], ["Hen"] * 5]).state
    hen = facts(Allotment(), state)[1 + Allotment().moves(state).index(("buy", "Hen"))]
    assert {("buy: cost", 3), ("buy: coins", 2), ("buy: number owned", 2), ("buy: number in rivals' discards", 5)} <= {
        fact[:2] for fact in hen
    }


def test_a_recipe_is_joined_to_its_ingredients():
    play = dk.Playthrough(OnTheTurn(), 1).poke(shops=[["Egg", "Fish"], ["Milk"]], hands=[{"Egg and soldiers": []}, {}])
    egg, fish = ({fact.name for fact in move} for move in facts(play.game, play.state)[1:])
    assert "buy: number in what its hands list" in egg - fish


def test_a_bot_is_saved_as_data_and_plays_alike_on_the_standard_library_alone(tmp_path):
    file = dk.save(holds_at_22(), tmp_path / "bot.json")
    log = dk.Playthrough(designkit.games.Pig(), 4).play_on(holds_at_22()).log()
    code = f"""
import json, designkit as dk, designkit.games
print(json.dumps(dk.Playthrough(designkit.games.Pig(), 4).play_on(dk.load({str(file)!r})).log()))
"""
    ran = subprocess.run([sys.executable, "-S", "-c", code], cwd=asset(), capture_output=True, text=True)
    assert ran.returncode == 0 and json.loads(ran.stdout) == log, ran.stderr


def test_a_version_1_file_opens():
    play = dk.Playthrough(Pig(), 1)
    assert [play.poke(pot=pot).advice(dk.load(SAMPLES / "bot-1.json")) for pot in (21, 22)] == ["roll", "hold"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-30], "cut short"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer designkit"),
        (lambda text: text.replace("[0,", '["x",', 1), "small whole numbers"),
        (lambda text: text.replace("0.25", "0"), "temperature"),
    ],
)
def test_a_damaged_file_says_how(tmp_path, damage, message):
    file = holds_at_22().save(tmp_path / "bot.json")
    file.write_text(damage(file.read_text()))
    with pytest.raises(dk.FileError, match=message):
        dk.load(file)


def test_a_designers_own_guide_is_not_saved_and_is_asked_for(tmp_path):
    file = dataclasses.replace(holds_at_22(), guide=hold_at_20).save(tmp_path / "bot.json")
    with pytest.raises(dk.FileError, match="bots=hold_at_20"):
        dk.load(file)
    assert dk.load(file, bots=hold_at_20).guide is hold_at_20


def test_search_can_play_out_with_a_bot():
    asked = []
    search = dk.Search(5, playouts=lambda game, state, moves, rng: asked.append(state.turn) or "hold")
    dk.Playthrough(Pig(), 1).advice(search)
    assert asked and dk.Search(playouts="learned").__name__ == "search with learned"


@pytest.mark.slow
def test_exact_counts_moves_that_a_bot_likes_equally():
    solved = dk.exact(designkit.games.TicTacToe(), bots=LearnedBot({}))
    assert solved.wins[0] == pytest.approx(737 / 1260)  # The first player's chance under random play.


@pytest.mark.parametrize("game", invented.GAMES, ids=str)
def test_any_shape_of_state_is_read_and_a_redeal_changes_nothing_in_it(game):
    for at, state in enumerate(twins.positions(game, 1, count=4, steps=20)):
        guess = as_seen(game, state, state.seat, Random(at))
        assert facts(game, state)[0] and (facts(game, state) == facts(game, guess) or overrides(game, "redeal"))
