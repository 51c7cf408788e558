import pytest
from hypothesis import given
from hypothesis import strategies as st
from pig import Pig, hold_at_20
from screens import press, screen_of

import designkit as dk
from designkit.games import Fridge, HotAndFresh
from designkit.table.host import DESIGNER


def test_previous_game_reaches_every_game_and_drops_none():
    screen = screen_of(Pig())
    games = []
    for number in range(3):
        games.append(screen.play)
        press(screen, "choose", index=1) if number else press(screen, "pin", note="Only a note")
        if number < 2:
            press(screen, "new")
    visited = []
    for _ in range(3):
        press(screen, "back")
        visited.append(screen.play)
    assert visited == [games[1], games[0], games[2]]
    press(screen, "back")
    press(screen, "new")
    assert len({play.seed for play in [screen.play, *screen.earlier]}) == 4


def test_a_route_is_one_click_one_line_and_one_undo():
    screen = screen_of(HotAndFresh(players=2), view="all")
    screen.play.poke(cars=[(13, 8), (4, 1)], lights=["green"] * 15)
    start = screen.play.here
    line = press(screen, "move", moves=[repr(move) for move in drive_west(screen.play, 3)])["side"][-1]
    assert line["text"].startswith("Seat 1: Drive 3 spaces") and len(line["steps"]) == 3
    press(screen, "undo")
    assert screen.play.here is start
    press(screen, "redo")
    assert screen.state.cars[0] == (10, 8)


def drive_west(play, spaces):
    trial = play.copy()
    for _ in range(spaces):
        trial.step(next(move for move in trial.moves if trial.game.label(trial.state, move).startswith("Drive west")))
        yield trial.here.move


def test_a_tile_is_one_line_though_it_takes_three_clicks():
    screen = screen_of(HotAndFresh(players=2), view="all")
    screen.play.poke(hands=[["bend"], []])
    screen.host.move(0, ("tile", "bend"))
    while screen.state.phase != "drive":
        screen.host.choose(0, 0)
    line = screen.draw()["side"][-1]
    assert line["text"].startswith("Seat 1: Lay a bend at") and line["steps"][0]["text"] == "Seat 1: Lay a bend"


def test_play_after_undo_leaves_the_humans_move_to_them():
    screen = screen_of(Pig(), seats=["human", hold_at_20])
    press(screen, "choose", index=1)
    press(screen, "undo")
    frame = press(screen, "play", playing=True)
    assert not frame["running"] and "your decision" in frame["notice"]
    assert press(screen, "tick")["at"] == 0
    press(screen, "go", position=0)  # From the timeline, it is a replay.
    press(screen, "play", playing=True)
    assert press(screen, "tick")["at"] == 1


def test_notes_are_found_edited_and_never_erased_by_an_empty_box():
    screen = screen_of(Pig())
    press(screen, "choose", index=1)
    press(screen, "pin", note="Too timid")
    assert press(screen, "pin", note=" ")["note"] == "Too timid"
    assert press(screen, "tab", tab="Game")["side"]["note"] == "Too timid"
    assert press(screen, "undo")["marks"] == [{"at": 1, "id": 1, "note": "Too timid"}]
    press(screen, "choose", index=0)
    rows = press(screen, "tab", tab="Branches")["side"]
    assert [note["note"] for row in rows for note in row["notes"]] == ["Too timid"]
    press(screen, "go", position=1)
    assert press(screen, "unpin")["marks"] == []


def test_the_whole_log_can_be_read():
    screen = screen_of(Pig())
    for _ in range(200):
        screen.play.step("hold")
    assert screen.draw()["side"][0]["id"] == 81
    assert len(press(screen, "earlier")["side"]) == 201


def test_save_goes_to_the_last_file_and_its_refusal_names_the_control(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen = screen_of(Pig())
    press(screen, "tab", tab="Game")
    for name in ("a.json", "b.json", "a.json"):
        assert press(screen, "save", path=name, overwrite=False)["side"]["file"] == name
    assert press(screen, "load", path="b.json")["side"]["file"] == "b.json"
    with pytest.raises(dk.FileError, match="Replace a file of that name"):
        press(screen, "save", path="a.json", overwrite=False)


@pytest.mark.parametrize("players", [2, 3])
def test_no_forced_draw_stops_the_game_and_none_is_left_out(players):
    game = Fridge(players=players)
    offered = press(screen_of(game), "tab", tab="Poke")["side"]["draws"]
    assert sorted(offered) == sorted(game.colour_names)
    for index in range(len(offered)):
        for move in range(len(dk.Playthrough(game, 1).moves)):
            screen = screen_of(game)
            press(screen, "force", index=index)
            screen.host.choose(DESIGNER, move)
            assert screen.play.here.kind == "move"


def test_a_forced_value_waits_for_a_draw_that_can_give_it_and_shows_meanwhile():
    class TwoDice(Pig):
        def moves(self, state):
            return (4, 8)

        def play(self, state, move, dealer):
            state.pot = dealer.roll(move)

    screen = screen_of(TwoDice())
    side = press(screen, "tab", tab="Poke")["side"]
    assert side["draws"] == list("12345678") and side["about"] == "The die that is rolled on “4” or “8”."
    press(screen, "force", index=6)
    assert press(screen, "choose", index=0)["side"]["forced"] == ["7"] and screen.state.pot <= 4
    assert press(screen, "choose", index=1)["side"]["forced"] == [] and screen.state.pot == 7


@given(st.lists(st.sampled_from(["choose", "undo", "redo", "new", "back", "step", "tick", "pin"]), max_size=30))
def test_no_sequence_of_clicks_loses_a_position_or_a_note(actions):
    screen, made = screen_of(Pig(), seats=["human", "random"]), {}
    for action in actions:
        if action != "back" or screen.earlier:
            press(screen, action, **{"choose": {"index": 0}, "pin": {"note": "kept"}}.get(action, {}))
        made |= {step: step.note for step in screen.play.positions if step.parent or step.note}
        held = {step: step.note for play in [screen.play, *screen.earlier] for step in play.positions}
        assert made.items() <= held.items()


def test_an_old_game_does_not_change_what_is_dealt():
    screen = screen_of(Pig())
    press(screen, "choose", index=1)
    screen.change_rules(Pig(players=3))
    assert "other rules than New game deals" in press(screen, "back")["notice"] and screen.game.players == 2
    press(screen, "new")
    assert screen.game.players == 3


def test_an_unplayed_deal_is_kept_and_a_file_loaded_twice_is_there_once(tmp_path):
    screen = screen_of(Pig())
    press(screen, "new")
    press(screen, "save", path=str(tmp_path / "a.json"), overwrite=False)
    for _ in range(2):
        press(screen, "load", path=str(tmp_path / "a.json"))
    assert [play.seed for play in [*screen.earlier, screen.play]] == [1, 2]


def test_a_game_opens_after_a_field_with_an_entry_a_seat_is_added(tmp_path):
    def defined(**fields):
        state = type("HerdState", (dk.State,), {"__annotations__": dict.fromkeys(fields, list), **fields})
        return type("Herd", (Pig,), {"setup": lambda self, _: state(**{name: [0] * self.players for name in fields})})

    dk.Playthrough(defined(goats=dk.per_seat())(players=3), 1).poke(goats=[1, 2, 3]).save(tmp_path / "a.json")
    screen = screen_of(defined(goats=dk.per_seat(), camels=dk.per_seat())())
    assert "has no camels" in press(screen, "load", path=str(tmp_path / "a.json"))["notice"]
    assert (screen.state.goats, screen.state.camels) == ([1, 2, 3], [0, 0, 0])
