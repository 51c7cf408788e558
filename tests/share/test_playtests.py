import base64
import json
import zlib
from pathlib import Path

import pytest
from pig import Pig

import designkit as dk
from designkit.games import Fridge


def played(folder, name, game, seed, steps=None, note=""):
    table = dk.Table(dk.Playthrough(game, seed).play_on("tactician", steps).pin(note), seats=["human", "random"])
    table.save_playtest(folder / name, player=name[0])
    return table


def test_playtests_count_once_keep_other_rules_apart_and_name_a_damaged_file(tmp_path):
    game = Fridge(candies_per_bag=8)
    first, second = played(tmp_path, "a.json", game, 1, note="<i>Dull</i>"), played(tmp_path, "b.json", game, 2)
    first.save_playtest(tmp_path / "a again.json")
    played(tmp_path, "c.json", game.but(capacity=6), 3), played(tmp_path, "d.json", game, 4, steps=5)
    (tmp_path / "e.json").write_bytes((tmp_path / "a.json").read_bytes()[:300])
    found = dk.playtests(tmp_path)
    assert sorted(found.games.turns) == sorted(table.play.history[-2].state.turn for table in (first, second))
    assert (
        list(found.left_out) == ["e.json"]
        and len(found.table) == 4
        and len(found.versions[str(game.but(capacity=6))].games) == 1
    )
    assert found.likeness.index[0] == "tactician" and "not whether the game is balanced" in found.verdict
    assert "&lt;i&gt;Dull" in found._repr_html_() and all(found.plot(name) for name in found.charts())


def test_a_rule_that_is_moved_after_a_game_is_no_part_of_that_game(tmp_path):
    game = Fridge(candies_per_bag=8)
    table = played(tmp_path, "a.json", game, 1)
    turns = table.play.history[-2].state.turn
    table.play.change_rules(leftovers=False)
    table.save_playtest(tmp_path / "a.json", overwrite=True)
    midway = dk.Playthrough(game, 2).play_on("greedy", steps=6).change_rules(leftovers=False).play_on("greedy")
    dk.Table(midway, seats="human").save_playtest(tmp_path / "b.json")
    found = dk.playtests(tmp_path)
    assert (found.rules, list(found.games.turns)) == (game, [turns])
    assert (
        found.likeness.equals(found.versions[str(game)].likeness)
        and "1 game of people" in found.charts()["turns"]().subtitle
    )


def test_playtests_are_read_when_the_code_has_moved_on(tmp_path, monkeypatch):
    played(tmp_path, "a.json", Fridge(candies_per_bag=8), 1, note="Dull")
    monkeypatch.setattr(Fridge, "bite", lambda *_: {}["Points"])
    found = dk.playtests(tmp_path)
    assert "1 finished game" in found.verdict and "not set beside bots" in found.verdict and found.plot()


@pytest.mark.slow
def test_the_move_that_threw_the_game_away_is_found(tmp_path):
    play = dk.Playthrough(Pig(goal=10), 1).force(6, 6, 1).step("roll").step("roll").step("roll")
    dk.Table(play, seats="human").save_playtest(tmp_path / "a.json")
    worst = dk.playtests(tmp_path).costly_moves(progress=False).iloc[0]
    assert (worst.move, worst.advice) == ("Roll", "Hold") and worst.low > 0


def test_the_sample_playtest_opens_and_one_that_swells_is_refused(tmp_path):
    sample = Path(__file__).parent.parent / "samples" / "playtest-1.json"
    found = dk.playtests(sample)
    assert (list(found.notes.note), list(found.pauses.seconds)) == (["Too many colours"], [4.5])
    data = json.loads(sample.read_text())
    data["games"][0]["playthrough"] = base64.b64encode(zlib.compress(b" " * 110_000_000, 1)).decode()
    (tmp_path / "a.json").write_text(json.dumps(data))
    with pytest.raises(dk.FileError, match="over 100 MB"):
        dk.playtests(tmp_path)
