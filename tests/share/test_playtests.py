import base64
import json
import runpy
import zlib
from pathlib import Path

import pytest
from pig import Pig

import designkit as dk
from designkit import stats
from designkit.engine.rules_code import code_digest
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn, TicTacToe
from designkit.table.page_table import PageTable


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
    assert found.likeness.index[0] == "tactician" and "too few games to judge balance" in found.verdict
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
    assert "with other code" in found.verdict and not len(dk.playtests(tmp_path, found.rules).games)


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


RACE = """
import designkit as dk

STRIDE = 2

class RaceState(dk.State):
    at: list[int]

def run(game):
    return STRIDE + game.bonus()

class Race(dk.Game):
    length: int = dk.rule(6, between=(2, 100))

    def setup(self, dealer):
        return RaceState(at=[0, 0])

    def moves(self, state):
        return ("walk", "run")

    def bonus(self):
        return 0

    def play(self, state, move, dealer):
        state.at[state.seat] += 1 if move == "walk" else run(self)
        if state.at[state.seat] >= self.length:
            state.outcome = dk.Outcome("home", (state.seat,))
        self.end_turn(state)

    def label(self, state, move):
        return move

    def bots(self):
        return {"walker": lambda game, state, moves, rng: "walk"}
"""
WALK, RUN = ({"do": "choose", "index": index, "seconds": 1} for index in (0, 1))
TICK = {"do": "tick"}


@pytest.fixture
def race(tmp_path_factory):
    """Defines Race again, in another folder, with one edit."""

    def define(old="", new=""):
        (file := tmp_path_factory.mktemp("code") / "race.py").write_text(RACE.replace(old, new))
        return runpy.run_path(str(file), run_name="race")["Race"]

    return define


def sent_back(file, game, messages, seats=("human", "walker")):
    """From a page that was reloaded after these messages."""
    first, again = (PageTable(game, list(seats), {}, [], 1, file.stem, code_digest(game)) for _ in range(2))
    replies = [json.loads(first.answer(json.dumps(message))) for message in messages]
    assert not any(reply["error"] for reply in replies)
    again.catch_up(json.dumps([reply["record"] for reply in replies if reply["record"]]))
    file.write_text(json.loads(again.answer('{"do": "send_back"}'))["message"]["file"])
    return file


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        (
            "    def play(self, state, move, dealer):",
            '    # Hm.\n    def play(self, state, move: str, dealer):\n        "Doc"',
            True,
        ),
        ('("walk", "run")', "(\n'walk',\n'run',\n)", True),
        ("return move\n", "return move.upper()\n", True),
        ('rng: "walk"', 'rng: "run"', True),
        ("STRIDE = 2", "STRIDE = 3", False),
        ("return 0", "return 1", False),
        (">= self", "> self", False),
        ("at=[0, 0]", "at=[0, 1]", False),
    ],
)
def test_only_an_edit_to_how_the_game_plays_is_other_code(race, old, new, is_same):
    assert old in RACE and (code_digest(race()()) == code_digest(race(old, new)())) == is_same


@pytest.mark.parametrize("kind", [Fridge, OnTheTurn, Candyland, HotAndFresh])
def test_play_and_the_values_of_rules_do_not_change_the_code(kind):
    before = code_digest(kind(players=2))
    dk.Playthrough(game := kind(players=3), 1).play_on(steps=40).picture()
    assert code_digest(game) == before


def test_other_code_and_a_value_that_is_no_longer_taken_are_named_and_kept_apart(race, tmp_path):
    sent_back(tmp_path / "long.json", race()(length=8), [RUN, TICK] * 4)
    sent_back(tmp_path / "old.json", race("STRIDE = 2", "STRIDE = 3")(), [WALK, TICK] * 6)  # Nobody ran.
    sent_back(tmp_path / "new.json", (today := race("(2, 100)", "(2, 7)"))(), [RUN, TICK] * 3)
    for found in dk.playtests(tmp_path), dk.playtests(tmp_path, today()):
        assert list(found.games.turns) == [5] and found.likeness.choices.iloc[0] == 3
        assert "length=8, which it no longer takes" in found.verdict and "with other code" in found.verdict
        assert sorted(each.games.turns[0] for each in found.versions.values()) == [5, 7, 11]


def test_a_file_that_has_no_code_is_judged_by_playing_its_moves_again(race, tmp_path):
    for name, game in [("old", race("STRIDE = 2", "STRIDE = 3")()), ("new", race()())]:
        data = json.loads(
            (file := sent_back(tmp_path / f"{name}.json", game, [RUN, TICK] * (2 + (name == "new")))).read_text()
        )
        del data["games"][0]["code"]
        file.write_text(json.dumps(data | {"version": 1}))
    found = dk.playtests(tmp_path)
    assert list(found.games.turns) == [5] and "other code (not recorded)" in found.verdict


@pytest.mark.parametrize(
    "next_steps",
    [
        [{"do": "seat", "seat": 0, "choice": "random"}, {"do": "seat", "seat": 1, "choice": "human"}, {"do": "new"}],
        [{"do": "undo"}],
        [{"do": "undo"}, WALK],
        [{"do": "undo"}, WALK, TICK, RUN],
        [{"do": "undo"}, {"do": "set", "fields": {"at": [5, 0]}}, WALK],
        [{"do": "undo"}, {"do": "rule", "name": "length", "text": "5"}, WALK],
        [{"do": "rule", "name": "length", "text": "9"}, {"do": "new"}],
    ],
)
def test_a_finished_game_counts_as_it_was_played_whatever_comes_next(race, tmp_path, next_steps):
    found = dk.playtests(sent_back(tmp_path / "a.json", race()(), [RUN, TICK, RUN, TICK, RUN, *next_steps]))
    assert (found.rules.length, list(found.games.turns), list(found.seats.bot)) == (6, [5], ["human", "walker"])
    assert found.replay(0).outcome.winners == (0,)


def test_a_rule_that_is_changed_before_a_persons_first_move_holds_for_the_whole_game(race, tmp_path):
    shorter = {"do": "rule", "name": "length", "text": "4"}
    found = dk.playtests(
        sent_back(tmp_path / "a.json", race()(), [TICK, shorter, *[TICK, RUN] * 2], ["walker", "human"])
    )
    assert (found.rules.length, list(found.games.turns), len(found.table)) == (4, [4], 1)


def test_one_deal_that_is_finished_under_two_rules_is_two_games_with_its_note_once(race, tmp_path):
    again = [{"do": "pin", "note": "Long"}, {"do": "go", "position": 0}, {"do": "rule", "name": "length", "text": "2"}]
    found = dk.playtests(sent_back(tmp_path / "a.json", race()(), [RUN, TICK, RUN, TICK, RUN, *again, RUN]))
    assert sorted(each.games.turns[0] for each in found.versions.values()) == [1, 5] and len(found.notes) == 1


def test_a_game_that_bots_played_for_a_person_does_not_count(race, tmp_path):
    found = dk.playtests(sent_back(tmp_path / "a.json", race()(), [RUN, *[{"do": "step"}] * 8]))
    assert list(found.table.status) == ["played by bots"]


def test_a_note_that_is_only_typed_comes_back_where_it_was_begun(race, tmp_path):
    typed = [
        {"do": "jot", "note": "Too"},
        TICK,
        {"do": "jot", "note": "Too slow \ud83d"},
        RUN,
        {"do": "jot", "note": "Ah"},
    ]
    found = dk.playtests(sent_back(tmp_path / "a.json", race()(), [RUN, *typed]))
    assert list(zip(found.notes.position, found.notes.note, strict=True)) == [(1, "Too slow ?"), (3, "Ah")]


def test_intervals_count_people_however_much_each_plays(race, tmp_path):
    game = race()(length=12)
    for name, move in zip("abcd", [WALK, WALK, RUN, RUN], strict=True):
        sent_back(tmp_path / f"{name}.json", game, [*[move, TICK] * 5, {"do": "new"}] * 3)
    assert tuple(dk.playtests(tmp_path).likeness.loc["walker"]) == pytest.approx((*stats.wilson(2, 4)[:3], 60))


def test_a_tie_against_a_bot_is_in_the_line_on_peoples_wins(tmp_path):
    play = dk.Playthrough(TicTacToe(), 1)
    for space in (4, 0, 8, 2, 1, 7, 3, 5, 6):
        play.step(dk.Playthrough(TicTacToe(), 1).moves[space])
    dk.Table(play, seats=["human", "random"]).save_playtest(tmp_path / "a.json")
    assert len(play.outcome.winners) != 1 and "In 1 game against bots, a person won" in dk.playtests(tmp_path).verdict


def test_each_bad_file_is_named_and_the_rest_are_read(race, tmp_path):
    good = sent_back(tmp_path / "a.json", race()(), [RUN, TICK] * 3).read_text()
    game = json.loads(good)["games"][0]["playthrough"]
    no_such_seat = zlib.decompress(base64.b64decode(game)).replace(b"0, true]", b"7, true]")
    bad = ["1" * 5000, "[" * 100_000, "", good.replace('"seconds": {', '"seconds": {"1e9": 1,')]
    bad.append(good.replace(game, base64.b64encode(zlib.compress(no_such_seat)).decode()))
    for at, text in enumerate(bad):
        (tmp_path / str(at)).mkdir()
        (tmp_path / f"{at}/a.json").write_text(text)
    found = dk.playtests(tmp_path)
    assert len(found.games) == 1 and sorted(found.left_out) == [f"{at}/a.json" for at in range(5)]


def test_a_version_2_sample_opens():
    found = dk.playtests(Path(__file__).parent.parent / "samples" / "playtest-2.json")
    assert (list(found.notes.note), list(found.answers.answer)) == (["Rock, surely"], ["Yes"])
    assert (list(found.table.status), list(found.seats.bot)) == (["finished"], ["human", "random"])
