import json
import os

from pig import Pig
from screens import press, screen_of

from designkit.table import recovery


def table_in(folder, cell="one", game=None):
    screen = screen_of(game or Pig())
    screen.keep_copies(folder, cell)
    return screen


def left_with_a_game(folder):
    screen = table_in(folder)
    for action, arguments in [
        ("choose", {"index": 0}),
        ("undo", {}),
        ("choose", {"index": 1}),
        ("pin", {"note": "Hm"}),
    ]:
        press(screen, action, **arguments)
    return screen


def test_a_game_is_offered_again_with_its_branches_and_notes(tmp_path):
    old, new = left_with_a_game(tmp_path), table_in(tmp_path)
    assert "(turn 2, 2 branches, 1 note)" in new.draw()["offer"]
    assert press(new, "recover")["note"] == "Hm" and new.draw()["offer"] == ""
    assert [step.state for step in new.play.positions] == [step.state for step in old.play.positions]
    assert press(new, "tab", tab="Game")["side"]["file"] == "pig-1.json"
    press(new, "choose", index=1)
    assert "turn 3" in table_in(tmp_path).draw()["offer"] and len(list(tmp_path.iterdir())) == 1


def test_a_game_that_is_passed_over_or_from_another_cell_is_listed_and_not_offered(tmp_path):
    left_with_a_game(tmp_path)
    assert table_in(tmp_path, "two").draw()["offer"] == ""
    press(table_in(tmp_path), "dismiss")
    frame = press(screen := table_in(tmp_path), "tab", tab="Game")
    [(name, _)] = frame["side"]["copies"]
    assert frame["offer"] == "" and press(screen, "recover", name=name)["note"] == "Hm"


def test_what_code_made_is_kept_but_a_rerun_is_not_asked_about_it(tmp_path):
    table_in(tmp_path).play.step("hold")
    frame = press(table_in(tmp_path), "tab", tab="Game")
    assert frame["offer"] == "" and len(frame["side"]["copies"]) == 1


def test_looking_makes_no_copy_and_the_same_game_is_not_offered_to_itself(tmp_path):
    press(table_in(tmp_path), "tab", tab="Poke")
    recovery.write_all()
    assert not list(tmp_path.iterdir())
    assert table_in(tmp_path, game=left_with_a_game(tmp_path).play).draw()["offer"] == ""


def test_only_the_oldest_copies_go_and_never_one_with_a_note_a_branch_or_a_poke(tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "MOST_KEPT", 2)
    extras = [lambda play: play.pin("Hm"), lambda play: play.undo().step("roll"), lambda play: play.force(3)]
    for seed, extra in enumerate([*extras, *[lambda play: play] * 3]):
        (screen := screen_of(Pig(), seed)).keep_copies(tmp_path, "one")
        press(screen, "choose", index=1)
        extra(screen.play)
        recovery.write_all()
        for file in tmp_path.iterdir():
            os.utime(file, (0, file.stat().st_mtime - 10))
    assert sorted(json.loads(file.read_text())["seed"] for file in tmp_path.iterdir()) == [0, 1, 2, 4, 5]


def test_a_copy_that_cannot_be_written_is_told_of(tmp_path):
    (tmp_path / "taken").touch()
    screen = left_with_a_game(tmp_path / "taken")
    recovery.write_all()
    assert "No copy of this game is being kept" in screen.draw()["notice"]
    assert "No copy" in press(screen, "choose", index=1)["notice"]
    (tmp_path / "taken").unlink()
    recovery.write_all()
    assert screen.draw()["notice"] == ""
