import difflib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn

SAMPLE = Path(__file__).parent.parent / "samples" / "variant-1.toml"


class Free(Fridge):
    extra: object = dk.rule(None, "Any value")


def dearer_egg():
    rows = OnTheTurn().ingredients.as_data()
    rows[0]["penalty"] = 9
    return OnTheTurn(ingredients=rows, spoil_chance=0.25)


@pytest.mark.parametrize(
    "game",
    [
        Fridge(),
        Fridge.as_written(players=3),
        dearer_egg(),
        HotAndFresh(map="harbour", demerit_costs=(0, 2.5)),
        Candyland(king_slots=("red", "blue")),
    ],
    ids=str,
)
def test_a_variant_comes_back_with_its_note(game, tmp_path):
    again = dk.load(dk.save(game, tmp_path / "v.toml", note='Try "this",\nthen that.'))
    assert (again, again.author_note) == (game, 'Try "this",\nthen that.')


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-99, 99) | st.text(),
    lambda inner: st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
)


@pytest.mark.slow
@given(st.text() | st.sampled_from(["\x1b", "\\e", "a\r\n# end\n"]), VALUES)
def test_any_note_and_plain_value_survive(tmp_path_factory, note, value):
    again = dk.load(dk.save(Free(extra=value), tmp_path_factory.mktemp("v") / "v.toml", note=note))
    assert (again.extra, again.author_note) == (value, note)


def test_a_version_1_variant_opens_and_the_base_games_defaults_are_as_they_were(recwarn):
    game = dk.load(SAMPLE)
    assert (game.players, game.demerit_costs, game.tile_set) == (
        3,
        (0, 1, 6),
        ["bend"] * 20 + ["tee with stop sign"] * 5,
    )
    assert game.author_note == "Kinder fines, and mostly bends." and not recwarn


def test_the_file_is_short_and_one_changed_card_is_one_changed_line(tmp_path):
    assert len(dk.save(Fridge(capacity=12), tmp_path / "a.toml").read_text().splitlines()) < 10
    rows = dearer_egg().ingredients.as_data()
    rows[5]["shape"] = "XX"
    texts = [
        dk.save(game, tmp_path / f"{at}.toml").read_text().splitlines()
        for at, game in enumerate([dearer_egg(), dearer_egg().but(ingredients=rows)])
    ]
    assert [line[0] for line in difflib.ndiff(*texts) if line[0] in "+-"] == ["-", "+"]


def test_a_file_cut_short_anywhere_is_refused(tmp_path):
    content, path = SAMPLE.read_bytes().rstrip(), tmp_path / "cut.toml"
    for length in range(len(content)):
        path.write_bytes(content[:length])
        with pytest.raises(dk.FileError, match="cut short"):
            dk.load(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 3", "newer designkit"),
        ('"HotAndFresh"', '"os.system"', "not defined"),
        ("players = 3", "player = 3", 'Did you mean "players"'),
        ("players = 3", "players = 9", "from 2 to 5"),
        ("players = 3", 'orders = "/etc/passwd"', "written out in full"),
        ("[rules]", "[rule]", 'Did you mean "rules"'),
        ("players = 3", "players = " + "[" * 5000, "nested too deeply|damaged"),
    ],
    ids=range(7),
)
def test_a_bad_file_says_what_is_wrong(tmp_path, old, new, message):
    (tmp_path / "v.toml").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(dk.FileError, match=message):
        dk.load(tmp_path / "v.toml")


def test_a_file_over_100_mb_is_refused_and_none_is_overwritten(tmp_path):
    with (tmp_path / "v.toml").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(dk.FileError, match="larger than 100 MB"):
        dk.load(tmp_path / "v.toml")
    with pytest.raises(dk.FileError, match="already exists"):
        dk.save(Fridge(), tmp_path / "v.toml")


def test_other_defaults_are_warned_of(tmp_path):
    path = dk.save(Fridge(players=3), tmp_path / "v.toml")
    with pytest.warns(UserWarning, match="other defaults"):
        assert dk.load(path, type("Roomier", (Fridge,), {"capacity": 12})).capacity == 12


def test_differences_name_the_rule_and_the_cell(tmp_path):
    table = dk.differences(OnTheTurn(), dk.save(dearer_egg(), tmp_path / "v.toml"))
    assert table.to_numpy().tolist() == [["spoil_chance", "", 0.5, 0.25], ["ingredients", "Egg: penalty", 3, 9]]
    assert dk.differences(Fridge(), Fridge()).empty


def test_a_pinned_note_travels_with_its_position(tmp_path):
    play = dk.Playthrough(Fridge(), 1).play_on(steps=2).pin("<b>Here</b>").play_on(steps=2)
    assert [position.note for position in dk.load(dk.save(play, tmp_path / "p.json")).history] == [
        "",
        "",
        "<b>Here</b>",
        "",
        "",
    ]


@pytest.mark.parametrize(
    ("retyped", "encoding"),
    [
        (lambda text: text.replace("\n", "\r\n"), "utf-16"),
        (lambda text: f"```toml\n{text}```\n", "utf-8-sig"),
        (lambda text: text.replace("HotAndFresh", "hot and fresh").replace("[rules]", "[Rules]"), "cp1252"),
    ],
)
def test_a_file_as_people_save_or_paste_it_reads_like_the_clean_one(tmp_path, retyped, encoding):
    (tmp_path / "v.toml").write_bytes(retyped(SAMPLE.read_text()).encode(encoding))
    assert dk.load(tmp_path / "v.toml") == dk.load(SAMPLE)
