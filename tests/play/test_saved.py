import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pig import Pig

import designkit as dk
from designkit.games import Fridge
from designkit.play.codec import Decoder, encode

SAMPLES = Path(__file__).parent.parent / "samples"
KEYS = st.recursive(
    st.none() | st.integers() | st.text(max_size=3) | st.just("$"), lambda inner: st.tuples(inner, inner)
)


@pytest.mark.slow
@given(
    st.recursive(
        KEYS | st.floats(allow_nan=False), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner) | st.sets(KEYS)
    )
)
def test_plain_data_survives_json(value):
    assert Decoder()(json.loads(json.dumps(encode(value), allow_nan=False))) == value


def test_the_whole_tree_comes_back_and_plays_on_alike(tmp_path):
    play = dk.Playthrough(Fridge(), 4).play_on(steps=9).undo(3).poke(eaten=50).change_rules(leftovers=False).pin("Why?")
    again = dk.load(play.save(tmp_path / "game.json"))
    assert [(p.state, p.game, p.move, p.note) for p in again.positions] == [
        (p.state, p.game, p.move, p.note) for p in play.positions
    ]
    assert again.play_on().log() == play.play_on().log()


def test_a_version_1_file_opens():
    play = dk.load(SAMPLES / "playthrough-1.json")
    assert play.outcome.winners == (0,) and play.state.fridge["red"] == 10 and len(play.branches) == 2


def test_a_version_2_file_opens():
    table = dk.Table(dk.load(SAMPLES / "playthrough-2.json"))
    assert (table.seats, table.view, table.state.banked) == (["greedy", "human"], 1, [9, 0])
    assert [step["text"] for step in table.frame["side"][-2]["steps"]] == [
        "Seat 1: Roll",
        "Seat 1: Roll",
        "Seat 1: Hold",
    ]
    assert (table.play.here.forced, table.play.here.patient) == ((6,), True)


def test_a_version_3_file_opens_with_each_seats_note_and_who_made_each_move():
    play = dk.load(SAMPLES / "playthrough-3.json")
    assert play.positions[0].notes == {0: "Rock, surely", None: "A fair start"}
    assert [step.seats for step in play.positions[1:]] == [("human", "human"), ("human", "random")]


def test_a_file_opens_after_its_rules_are_corrected(tmp_path):
    class Corrected(Pig):
        goal: int = dk.rule(20, "Points that win", between=(10, 50))

        def play(self, state, move, dealer):
            raise NotImplementedError

    file = dk.Playthrough(Pig(), 1).force(4).step("roll").save(tmp_path / "game.json")
    with pytest.warns(UserWarning, match="goal=100 is set aside"):
        assert dk.load(file, Corrected).state.pot == 4


def test_an_edited_file_is_never_overwritten_unasked(tmp_path):
    play, file = dk.Playthrough(Pig(), 1), tmp_path / "game.json"
    play.save(file)
    play.step("hold").save(file)
    file.write_text("my notes")
    with pytest.raises(dk.FileError, match="overwrite=True"):
        play.save(file)
    assert file.read_text() == "my notes" and list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: text.replace('"version": 3', '"version": 9'), "newer designkit"),
        (lambda text: text.replace('"Pig"', '"Hog"'), "Hog, which is not defined"),
        (lambda text: text.replace('"PigState"', '"Popen"'), "needs the class Popen"),
        (lambda text: text.replace('"drawn"', '"x"'), "'drawn' is missing in position 0"),
        (lambda text: '{"a": ' + "[" * 100_000, "nested too deeply"),
        (lambda text: "{}", "not a designkit"),
    ],
)
def test_a_damaged_file_says_how(tmp_path, damage, message):
    file = dk.Playthrough(Pig(), 1).save(tmp_path / "game.json")
    file.write_text(damage(file.read_text()))
    with pytest.raises(dk.FileError, match=message):
        dk.load(file)
