import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from itertools import permutations
from pathlib import Path

import pytest
from phones import LOOPBACK, CutOff, Phone, fetch, play_out, until
from vault import Vault

import designkit as dk
from designkit import stats
from designkit.games import Fridge, Pig, RockPaperScissors, TicTacToe
from designkit.live import invitation, records
from designkit.live.live_table import QUESTIONS, LiveTable
from designkit.table.host import Host

SAMPLES = Path(__file__).parent.parent / "samples"


def test_sealed_choices_are_made_in_any_order_from_the_frames_first_sent(invite):
    table, live, phones = invite()
    for order in permutations(range(3)):
        hands, numbers = table.state.hands, [phone.look()["drawn"] for phone in phones]
        for done, seat in enumerate(order, 1):
            assert phones[seat].do("choose", on=numbers[seat], index=seat) is None
            awaited = [at for at, each in enumerate(phones[0].look()["people"]) if each["is_awaited"]]
            assert awaited == (sorted(order[done:]) or [0])
        assert table.state.kept == [[hand[seat]] for seat, hand in enumerate(hands)]
        live.new_game()


def test_an_early_pick_shows_on_its_own_board_and_lapses_with_an_undo(invite):
    table, live, (first, second) = invite(RockPaperScissors())
    assert [first.choose("Rock"), second.choose("Paper"), second.choose("Scissors")] == [None] * 3
    assert "sealed" in second.frame["board"] and second.frame["prompt"] == "Waiting for Seat 1."
    live.undo()
    assert table.state.last == ["rock", "paper"] and second.look()["moves"]


@pytest.mark.parametrize("order", [(0,), (2,), (1, 0), (0, 2), (2, 1, 0), (0, 1, 2)])
def test_undo_reopens_the_whole_sealed_round_whatever_the_order(invite, order):
    table, live, phones = invite()
    for seat in order:
        assert phones[seat].do("choose", on=phones[seat].look()["drawn"], index=0) is None
    live.undo()
    assert len(table.host.play.history) == 1 and all(phone.look()["moves"] for phone in phones)


def test_inviting_again_outside_a_notebook_keeps_the_links(invite):
    table, live, _ = invite()
    links = live.links
    with table.invite(LOOPBACK) as again:
        assert again.links == links and not live.is_open


def test_a_repeated_or_stale_tap_does_nothing(invite):
    table, live, (phone,) = invite(Fridge(players=2), ["human", "random"])
    first = phone.frame["drawn"]
    assert phone.do("choose", on=first, index=0) is None
    assert "did nothing" in phone.do("choose", on=first, index=0)
    phone.until(lambda frame: frame["moves"])
    live.undo()
    assert "did nothing" in phone.do("choose", on=first, index=0) and table.play.here.id == 0
    assert len(table.play.branches) == 1 and "gone back" in phone.look()["notice"]


def test_a_lost_connection_keeps_the_seat_and_the_newest_one_wins(invite):
    _, live, (first, second) = invite(TicTacToe())
    assert second.write("name", "  Bo\n<i>\ud83d ") is None
    second.drop()
    first.until(lambda frame: frame["people"][1]["is_away"])
    assert first.choose() is None and first.frame["prompt"] == "Waiting for Seat 2 (Bo <i>?)."
    assert len(second.connect()["moves"]) == 8 and second.frame["since"][-1].startswith("Seat 1: ")
    newer = Phone(live.links[1])
    with pytest.raises(CutOff, match="opened somewhere else"):
        second.until(lambda _: False)
    assert newer.choose() is None and newer.frame["since"] == []


def test_a_seat_goes_to_a_bot_and_back(invite):
    table, live, (first, second) = invite(TicTacToe())
    assert [first.choose(), second.choose()] == [None, None]
    live.undo()
    live.seat(1, "random")
    first.look()
    assert first.choose() is None and list(live.links) == [0]
    first.until(lambda frame: frame["moves"])
    live.seat(1, "human")
    assert first.choose() is None and second.until(lambda frame: frame["moves"])["who"] == "Your turn"
    assert [step.seats[1] for step in table.play.history[1:] if step.label.seat == 1] == ["random", "random"]


def test_a_new_game_under_other_rules_reaches_every_phone(invite):
    table, live, phones = invite()
    assert phones[2].choose() is None
    live.new_game(Vault(players=2, rounds=1))
    frames = [phone.until(lambda frame: "rounds set to 1" in frame["changes"]) for phone in phones]
    assert [len(frame["moves"]) for frame in frames] == [4, 4, 0] and "no seat for you" in frames[2]["notice"]
    play_out(phones[:2])
    assert table.state.round == 1


def test_every_game_is_a_playtest_with_each_persons_times_notes_and_answers(invite):
    table, live, (ann, bo) = invite(Vault(rounds=1), ["human", "random", "human"])
    assert ann.write("name", "Ann") is None and bo.note("Which is best?") is None
    time.sleep(0.2)
    play_out([bo, ann])
    ended = ann.frame["playtest"]["ended"]
    live.new_game()
    assert ann.write("answer", "4", game=ended, question=QUESTIONS[0]) is None
    assert bo.write("answer", "2", game=ended, question=QUESTIONS[0]) is None
    live.close()
    table.save_playtest("playtests/again.json")
    found = dk.playtests("playtests")
    assert found.table[["player", "status"]].values.tolist() == [["Ann, Seat 3", "finished"]]
    assert found.notes[["player", "note"]].values.tolist() == [["Seat 3", "Which is best?"]]
    assert found.answers[["player", "answer"]].values.tolist() == [["Ann", "4"], ["Seat 3", "2"]]
    assert len(found.pauses) == 4 and found.pauses.seconds[1] >= 0.2
    assert list(found.seats.bot) == ["human", "random", "human"]


def test_words_that_arrive_after_a_new_table_has_taken_over_go_to_their_own_game(invite):
    _, live, phones = invite(RockPaperScissors(goal=1))
    assert [phones[0].choose("Rock"), phones[1].choose("Paper")] == [None, None]
    ended = phones[1].frame["playtest"]["ended"]
    live.stop()
    _, _, (_, late) = invite(RockPaperScissors(goal=2))
    assert late.write("answer", "5", game=ended, question=QUESTIONS[0]) is None
    assert late.write("note", "Quick", game=ended, position=2) is None
    assert dk.playtests("playtests").answers.values.tolist() == [
        [0, "Seat 2", QUESTIONS[0], "5"],
        [0, "Seat 2", "Note at position 2", "Quick"],
    ]


def test_friends_who_share_games_are_counted_once_each(invite):
    _, live, phones = invite(TicTacToe())
    for names in ("AB", "AC", "BC", "DE"):
        for phone, name in zip(phones, names, strict=True):
            assert phone.write("name", name) is None
        play_out(phones)
        live.new_game()
    live.close()
    found = dk.playtests("playtests")
    assert sorted(found.table.player) == ["A, B", "A, C", "B, C", "D, E"] and "by 5 people" in found.verdict
    # The first three games are one circle's, and the last another's: Kish's number is 4² / (3² + 1²).
    assert found.runs.widened(stats.wilson(4, 4), [1] * 4, True).low == pytest.approx(stats.wilson(1.6, 1.6).low)


def test_a_folder_that_cannot_be_written_is_told_of_and_tried_again(invite, monkeypatch):
    monkeypatch.setattr(records, "DELAY", 0.01)
    Path("blocked").write_text("")
    _, live, (first, _) = invite(TicTacToe(), folder="blocked/games")
    assert first.choose() is None
    assert "not being kept" in until(lambda: live.status()["warnings"])[0]
    Path("blocked").unlink()
    until(lambda: not live.status()["warnings"])
    assert list(dk.playtests("blocked/games").table.status) == ["unfinished"]


def test_links_outlast_a_new_table_in_the_same_place_but_not_a_close_or_a_night():
    def invited():
        return LiveTable(Host(Pig(), 1, "human"), LOOPBACK, place="a cell")

    first = invited()
    links, second = first.links, invited()
    assert not first.is_open and second.links == links and fetch(links[0])[0] == 200
    second.close()
    third = invited()
    tokens = [link[-22:] for link in (links[0], third.links[0])]
    third.stop()
    os.utime(invitation.file_for("a cell"), (0, time.time() - 13 * 3600))
    with invited() as fourth:
        assert len({*tokens, fourth.links[0][-22:]}) == 3


def test_the_samples_of_each_format_open(tmp_path):
    kept = invitation.kept_in(Path(shutil.copy(SAMPLES / "invitation-1.json", tmp_path)))
    assert (kept.port, kept.seat_of("sample-token-of-seat-1"), kept.names) == (8765, 0, {0: "Ann"})
    found = dk.playtests(SAMPLES / "playtest-3.json")
    assert found.answers[["player", "answer"]].values.tolist() == [["Ann", "5"], ["Bo", "2"]]
    assert (list(found.notes.player), list(found.seats.won), len(found.pauses)) == (["Bo"], [1, 0], 2)


@pytest.mark.slow
def test_the_command_is_killed_and_its_game_resumed_on_the_same_links(tmp_path):
    def start():
        command = [sys.executable, "-m", "designkit", "host", "tic-tac-toe", "--host", LOOPBACK]
        process = subprocess.Popen(command, cwd=tmp_path, stdin=-1, stdout=-1, text=True, encoding="utf-8")
        said = "".join(iter(lambda: process.stdout.readline().replace("Here: nobody.\n", ""), ""))
        return process, re.findall(r"Seat \d: (http\S+)", said), said

    def order(process, line):
        process.stdin.write(f"{line}\n")
        process.stdin.flush()

    process, links, _ = start()
    try:
        first, second = map(Phone, links)
        assert [first.write("name", "Ann"), first.choose(), second.choose()] == [None] * 3
        until(lambda: list(tmp_path.glob("playtests/*.json")))
        process.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
        process.communicate()
        process, again, said = start()
        assert again == links and 'Type "recover"' in said
        order(process, "seat 9 random")
        order(process, "recover")
        first.connect(), second.connect()
        first.until(lambda frame: len(frame["moves"]) == 7)
        play_out([first, second])
        process.communicate("quit\n", 30)
    finally:
        process.kill()
    (file,) = tmp_path.glob("playtests/*.json")
    found = dk.playtests(file)
    assert process.returncode == 0 and json.loads(file.read_text())["version"] == 3
    assert list(found.table.player) == ["Ann, Seat 2"] and len(found.pauses) == len(found.replay(0).history) - 1
